"""Cards as ints: ``4 * rank + suit``, from 0 for the deuce of clubs to 51 for the ace of spades."""

import re
from collections.abc import Iterable
from itertools import chain
from typing import TypeAlias

from tellwise.errors import InputError

Card: TypeAlias = int
Cards: TypeAlias = str | Iterable[Card]

RANKS = "23456789TJQKA"
SUITS = "cdhs"
NO_CARD: Card = -1
CARD_NAMES = tuple(rank + suit for rank in RANKS for suit in SUITS)
CARD_BY_NAME = {name: card for card, name in enumerate(CARD_NAMES)}

SUIT_SIGNS = str.maketrans("♣♦♥♠♧♢♡♤", SUITS * 2, "\ufe0e\ufe0f")
_SEPARATORS = re.compile(r"""[\s\u200b\ufeff,;.\[\]()/|"'“”‘’–—-]+""")


def parse_cards(text: str) -> tuple[Card, ...]:
    """Read cards as people type them: ``AsKd``, ``as-kd``, ``[10h J♠]``. No card may come twice."""
    packed = _SEPARATORS.sub("", text).translate(SUIT_SIGNS).replace("10", "T")
    cards: list[Card] = []
    for start in range(0, len(packed), 2):
        name = packed[start : start + 2].capitalize()
        if name not in CARD_BY_NAME:
            raise InputError(f"{name!r} in {text!r} is not a card. Write a rank and a suit, like As or Td.")
        if CARD_BY_NAME[name] in cards:
            raise InputError(f"{name} comes twice in {text!r}.")
        cards.append(CARD_BY_NAME[name])
    return tuple(cards)


def as_cards(*groups: Cards) -> tuple[tuple[Card, ...], ...]:
    """Read each group of cards from text or ints, and check that no card comes twice among them."""
    read = tuple(parse_cards(group) if isinstance(group, str) else tuple(map(int, group)) for group in groups)
    seen: set[Card] = set()
    for card in chain(*read):
        if not 0 <= card < 52:
            raise InputError(f"{card} is not a card: cards run from 0 to 51.")
        if card in seen:
            raise InputError(f"{CARD_NAMES[card]} comes twice.")
        seen.add(card)
    return read


def format_cards(cards: Iterable[Card], *, separator: str = "") -> str:
    """Write cards as ``AsKd``."""
    return separator.join(CARD_NAMES[card] for card in cards)
