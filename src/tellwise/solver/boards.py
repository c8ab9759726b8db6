"""The boards that a solve visits: all of them or a sample, and only one of those that differ by a suit."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import cycle, islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tellwise.cards.card import Card
from tellwise.cards.combos import COMBO_CARDS
from tellwise.cards.runouts import SUIT_SWAPS, SWAPPED_COMBOS

SWAPPED_CARDS: list[list[Card]] = ((np.arange(52) & ~3) + SUIT_SWAPS[:, np.arange(52) & 3]).tolist()
# Steps of five ranks and one suit pass through the whole deck, and any stretch of them is evenly spread.
_SPREAD_DECK = [4 * (5 * index % 13) + index % 4 for index in range(52)]
_MOST_CORRECTION = 2.0


class Sample(NamedTuple):
    """How many turn cards to deal, and how many rivers after each. At least 3 of either."""

    turns: int
    rivers: int


@dataclass(slots=True, eq=False)
class Runout:
    """One board."""

    index: int
    """Boards are numbered street by street."""
    dealt: int
    """How many cards have come since the first board."""
    cards: tuple[Card, ...]
    weight: float
    """How many boards it stands for."""
    swaps: Sequence[int]
    """The swaps of suits that change nothing here, as rows of ``SUIT_SWAPS``."""
    children: dict[Card, "Runout"] = field(default_factory=dict)

    def next(self, card: Card) -> tuple["Runout", int]:
        """Return the board that stands for this one and ``card``, and the swap that leads to it."""
        swap = min(self.swaps, key=lambda each: SWAPPED_CARDS[each][card])
        return self.children[SWAPPED_CARDS[swap][card]], swap

    def orbits(self) -> NDArray[np.int16]:
        """Return for each combo the first that is the same to it here."""
        return SWAPPED_COMBOS[self.swaps].min(axis=0)

    def chances(self, players: int = 2) -> tuple[float, NDArray[np.float64]]:
        """Return the chance of a next card, given all players' hands, and a factor on it for each combo.

        The factors are 1 unless cards are sampled. Then they make up for those that a combo holds itself.
        """
        shares = np.zeros(52)
        for card, child in self.children.items():
            alike = list({SWAPPED_CARDS[swap][card] for swap in self.swaps})
            shares[alike] = child.weight / self.weight / len(alike)
        left, dealt = 52 - len(self.cards), shares.sum()
        possible = np.maximum(dealt - shares[COMBO_CARDS].sum(axis=1), dealt / _MOST_CORRECTION)
        return left / (left - 2 * players) / dealt, dealt / possible * (left - 2) / left


def deal_boards(cards: Sequence[Card], swaps: Sequence[int], sample: Sample | None) -> list[list[Runout]]:
    """List the boards by the number of cards dealt. ``swaps`` must leave ``cards`` and the ranges alone."""
    streets = [[Runout(0, 0, tuple(cards), 1.0, list(swaps))]]
    deck, count = cycle(_SPREAD_DECK), 1
    for size in range(len(cards), 5):
        streets.append([])
        wanted = min(52 - size, sample[size - 3]) if sample else 52 - size
        for board in streets[-2]:
            drawn = islice((card for card in deck if card not in board.cards), wanted)
            stand_ins = Counter(min(SWAPPED_CARDS[swap][card] for swap in board.swaps) for card in drawn)
            for card, times in sorted(stand_ins.items()):
                kept = [swap for swap in board.swaps if SWAPPED_CARDS[swap][card] == card]
                child = Runout(count, board.dealt + 1, (*board.cards, card), board.weight * times, kept)
                board.children[card] = child
                streets[-1].append(child)
                count += 1
    return streets
