"""What every reader shares: how far it looks, how it reads cards, and how it gives up on a hand."""

import re

from tellwise.cards.card import CARD_BY_NAME, Card, parse_cards
from tellwise.errors import InputError
from tellwise.formats.grammar import LONGEST_LINE
from tellwise.game.draft import SeatDraft, Skip

OPENING = 20_000
"""How far into a file its first hand may start, as below the preamble of an e-mail."""
LONGEST_HAND = 60_000
"""Characters that are read of a hand and whatever trails it."""

_HIDDEN_CARD = re.compile(r"[Xx?*_-]{1,2}")


class UnreadableError(InputError):
    """A hand cannot be read. ``reason`` is that of its ``Skip``."""

    def __init__(self, reason: str, detail: str) -> None:
        super().__init__(detail)
        self.reason = reason


def skip_for(error: InputError, *, line: int, hand_id: str = "") -> Skip:
    reason = error.reason if isinstance(error, UnreadableError) else "malformed"
    return Skip(reason, str(error), line=line, hand_id=hand_id)


def not_holdem(game: str) -> UnreadableError:
    return UnreadableError("not_holdem", f"The game is not Texas hold'em: {game.strip(' :-')[-80:]}")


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
