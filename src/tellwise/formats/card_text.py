"""Cards as hand histories write them."""

import re

from tellwise.cards.card import CARD_BY_NAME, Card, parse_cards
from tellwise.errors import InputError
from tellwise.formats.limits import LONGEST_LINE
from tellwise.formats.skips import UnreadableError
from tellwise.game.draft import SeatDraft

_HIDDEN_CARD = re.compile(r"[Xx?*_-]{1,2}")
_SUIT_FIRST = {
    (suit + written).upper(): card
    for (rank, suit), card in ((tuple(name), card) for name, card in CARD_BY_NAME.items())
    for written in {rank, rank.replace("T", "10")}
}


def read_cards(text: str) -> list[Card]:
    """Read cards in any spelling, leaving out those that are written face down."""
    try:
        return list(map(CARD_BY_NAME.__getitem__, text.split()))
    except KeyError:
        try:
            return list(parse_cards(_HIDDEN_CARD.sub("", text[:LONGEST_LINE])))
        except InputError:
            raise _not_cards(text) from None


def read_suit_first(text: str) -> list[Card]:
    """Read cards as iPoker writes them, such as ``C10 DA``. ``X`` is a hidden one."""
    try:
        return [_SUIT_FIRST[name] for name in text.upper().split() if name != "X"]
    except KeyError:
        raise _not_cards(text) from None


def _not_cards(text: str) -> UnreadableError:
    return UnreadableError("bad_cards", f"These are not cards: {text.strip()[:40]}")


def add_cards(seat: SeatDraft, cards: list[Card]) -> None:
    """Note hole cards. A record may give them several times, and one at a time."""
    seat.cards = list(dict.fromkeys([*seat.cards, *cards])) if seat.cards else cards
    if len(cards) <= 2 < len(seat.cards):
        raise UnreadableError("bad_cards", f"{seat.name} is given two different hands.")
