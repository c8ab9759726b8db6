"""The boards that a solve visits, and what each stands for."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tellwise.cards.card import Card
from tellwise.cards.combos import COMBO_CARDS, COMBO_MASKS
from tellwise.cards.evaluator import card_mask
from tellwise.cards.runouts import SUIT_SWAPS, SWAPPED_COMBOS
from tellwise.solver.families import EVERY_SUIT, describe_rivers

SWAPPED_DECK = (np.arange(52) & ~3) + SUIT_SWAPS[:, np.arange(52) & 3]
SWAPPED_CARDS: list[list[Card]] = SWAPPED_DECK.tolist()
BOARDS_KEPT = 4
"""So many first boards keep their deal, for the next decisions of the same hand."""


class Sample(NamedTuple):
    """How many turn cards to deal, and how many rivers after each."""

    turns: int
    rivers: int
    coarse: bool = False
    """Whether rivers are played by families. Else the cards are drawn in a row, at least 3.

    Every coarse river is dealt, and ``rivers`` in 13 are played out. With few, turn play would know whether
    a draw will come. So a showdown on the others gives most of their value, and those that are played give
    what betting adds: a control variate. Each rank of turn comes alike, so ``turns`` is 13, 26 or 49.
    """
    blockers: bool = False
    """For two players: whether the showdowns go by combos, which gives back a third of what families lose."""


ALL_COARSE = Sample(49, 13, coarse=True)


@dataclass(slots=True, eq=False)
class Branch:
    """The next boards that have the same hands: all of them, unless they are coarse and follow two draws."""

    index: int
    suit: int
    """The one that their families tell from the others."""
    factors: NDArray[np.float64]
    """For each combo, on its chance of the boards. It makes up for cards that only stand for others."""
    boards: list["Runout"]
    showdowns: list["Runout"] = field(default_factory=list)
    """Rivers without betting, which correct the luck of the others. Some have a weight below 0."""
    turn: "Runout | None" = None
    """If given, the branch plays no board, and is an exact showdown on every river after this one."""


@dataclass(slots=True, eq=False)
class Runout:
    """One board."""

    index: int
    """Boards are numbered street by street, and showdowns come last."""
    dealt: int
    """How many cards have come since the first board."""
    cards: tuple[Card, ...]
    weight: float
    """How many boards it stands for."""
    swaps: Sequence[int]
    """The swaps of suits that change nothing here, as rows of ``SUIT_SWAPS``."""
    suit: int = EVERY_SUIT
    """As in its ``Branch``."""
    branches: Sequence[Branch] = ()
    children: dict[Card, "Runout"] = field(default_factory=dict)
    """By next card, unless a swap of suits leads to another."""
    drawn: float = 0.0
    """How many next cards the branches stand for."""
    pooled: bool = False
    """Whether hands that differ only by suits that hardly matter share their luck with the next card."""
    symmetric: bool = False
    """Whether some next cards stand for those of other suits, so that hands must share their values."""

    @property
    def mask(self) -> int:
        return card_mask(self.cards)

    def next(self, card: Card) -> tuple["Runout", int]:
        """Return the board that stands for this one and ``card``, and the swap that leads to it."""
        swap = min(self.swaps, key=lambda each: SWAPPED_CARDS[each][card])
        return self.children[SWAPPED_CARDS[swap][card]], swap

    def orbits(self) -> NDArray[np.int16]:
        """Return for each combo the first that is the same to it here."""
        return SWAPPED_COMBOS[self.swaps].min(axis=0)

    def pools(self) -> NDArray[np.int64]:
        """Return a number for each combo. Those of one number get their mean value here."""
        if not self.pooled:
            return self.orbits().astype(np.int64)
        counts = np.array(suit_counts(self.cards))
        ranks, suits = np.divmod(COMBO_CARDS.astype(np.int64), 4)
        backdoor = (suits[:, 0] == suits[:, 1]) & (counts[suits[:, 0]] == 1)
        kinds = np.sort(5 * ranks + np.where(counts[suits] > 1, suits, 4), axis=1)
        blocked = COMBO_MASKS & self.mask != 0
        return np.where(blocked, -1, 2 * (65 * kinds[:, 0] + kinds[:, 1]) + backdoor)

    def chance(self, players: int) -> float:
        """Return the chance of a next card of weight 1, given all players' hands."""
        left = 52 - len(self.cards)
        return left / (left - 2 * players) / self.drawn


class Deal:
    """All boards of a solve. Arrays go by their ``index``, in which the coarse ones come last."""

    def __init__(self, streets: list[list[Runout]], showdowns: list[Runout]) -> None:
        self.streets, self.showdowns = streets, showdowns
        self.root = streets[0][0]
        self.early = [board for street in streets[:-1] for board in street]
        every = [*self.early, *streets[-1], *showdowns]
        self.street_of = np.repeat(np.arange(len(streets) + 1), [*map(len, streets), len(showdowns)])
        """The number of cards dealt, and one more for showdowns."""
        self.suits = np.array([board.suit for board in every])
        self.distinct_suits = {board.suit for board in every}
        self.masks = np.array([board.mask for board in every if board.suit == EVERY_SUIT], np.int64)
        """Of the boards that are not coarse."""
        self.n_exact = len(self.masks)
        self.rivers = describe_rivers(
            [board.cards for board in every[self.n_exact :]], self.suits[self.n_exact :]
        )
        self.branches = [branch for board in self.early for branch in board.branches]
        self.branch_suits = np.array([branch.suit for branch in self.branches], np.int64)
        self.factors = np.array([branch.factors for branch in self.branches]).reshape(-1, len(COMBO_CARDS))
        """By branch and combo."""
        self.pools = {board.index: board.pools() for board in self.early if board.symmetric}


def suit_counts(cards: Sequence[Card]) -> list[int]:
    suits = [card & 3 for card in cards]
    return [suits.count(suit) for suit in range(4)]
