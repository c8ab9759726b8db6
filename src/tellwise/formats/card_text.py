"""Cards as hand histories write them."""

import re

from tellwise.cards.card import CARD_BY_NAME, Card, parse_cards
from tellwise.errors import InputError
from tellwise.formats.limits import LONGEST_LINE
from tellwise.formats.skips import UnreadableError
from tellwise.game.draft import SeatDraft

_HIDDEN_CARD = re.compile(r"[Xx?*_-]{1,2}")


def read_cards(text: str) -> list[Card]:
    """Read cards in any spelling, leaving out those that are written face down."""
    try:
        return list(map(CARD_BY_NAME.__getitem__, text.split()))
    except KeyError:
        try:
            return list(parse_cards(_HIDDEN_CARD.sub("", text[:LONGEST_LINE])))
        except InputError:
            raise UnreadableError("bad_cards", f"These are not cards: {text.strip()[:40]}") from None


def add_cards(seat: SeatDraft, cards: list[Card]) -> None:
    """Note hole cards. A record may give them several times, and one at a time."""
    seat.cards = list(dict.fromkeys([*seat.cards, *cards])) if seat.cards else cards
    if len(cards) <= 2 < len(seat.cards):
        raise UnreadableError("bad_cards", f"{seat.name} is given two different hands.")
