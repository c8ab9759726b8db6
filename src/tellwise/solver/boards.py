"""The boards that a solve visits: all of them or a sample, and only one of those that differ by a suit."""

import functools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count, cycle, islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tellwise.cards.card import Card
from tellwise.cards.combos import COMBO_CARDS, COMBO_MASKS
from tellwise.cards.evaluator import card_mask
from tellwise.cards.runouts import SUIT_SWAPS, SWAPPED_COMBOS
from tellwise.solver.families import EVERY_SUIT, LABELS, N_LABELS, NO_SUIT, describe_rivers

_SWAPPED = (np.arange(52) & ~3) + SUIT_SWAPS[:, np.arange(52) & 3]
SWAPPED_CARDS: list[list[Card]] = _SWAPPED.tolist()
_LABELS: list[list[int]] = LABELS.tolist()
_HIGH, _LOW = COMBO_CARDS.T.astype(np.intp)
# Steps of five ranks and one suit pass through the whole deck, and any stretch of them is evenly spread.
_SPREAD_DECK = [4 * (5 * index % 13) + index % 4 for index in range(52)]
BOARDS_KEPT = 4
"""So many first boards keep their deal, for the next decisions of the same hand."""
_MOST_CORRECTION = 2.0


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
        counts, (ranks, suits) = (
            np.array(_suit_counts(self.cards)),
            np.divmod(COMBO_CARDS.astype(np.int64), 4),
        )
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
        self.branches = branches = [branch for board in self.early for branch in board.branches]
        self.branch_suits = np.array([branch.suit for branch in branches], np.int64)
        self.factors = np.array([branch.factors for branch in branches]).reshape(-1, len(COMBO_CARDS))
        """By branch and combo."""
        self.pools = {board.index: board.pools() for board in self.early if board.symmetric}


def deal_boards(cards: Sequence[Card], swaps: Sequence[int], sample: Sample | None) -> Deal:
    """``swaps`` must leave ``cards`` and the ranges alone."""
    return _deal(tuple(cards), tuple(swaps), sample)


@functools.lru_cache(BOARDS_KEPT)
def _deal(cards: tuple[Card, ...], swaps: tuple[int, ...], sample: Sample | None) -> Deal:
    streets = [[Runout(0, 0, cards, 1.0, list(swaps))]]
    deck, numbers, branch_numbers = cycle(_SPREAD_DECK), count(1), count()
    for size in range(len(cards), 5):
        wanted = min(52 - size, sample[size - 3]) if sample else 52 - size
        for place, board in enumerate(streets[-1]):
            if sample and sample.coarse and size == 4:
                board.branches = list(_coarse_branches(board, wanted, place, numbers, branch_numbers))
                board.drawn = 52 - size
                continue
            board.pooled = bool(sample and sample.coarse and wanted < 52 - size)
            in_a_row = islice((card for card in deck if card not in board.cards), wanted)
            dealt = _by_rank(board.cards, wanted) if board.pooled else dict.fromkeys(in_a_row, 1.0)
            board.children = {child.cards[-1]: child for child in _following(board, dealt, numbers)}
            board.drawn, board.symmetric = sum(dealt.values()), board.pooled or len(board.swaps) > 1
            following = list(board.children.values())
            board.branches = [Branch(next(branch_numbers), EVERY_SUIT, _factors(board, dealt), following)]
        streets.append([each for board in streets[-1] for branch in board.branches for each in branch.boards])
    branches = (branch for street in streets for board in street for branch in board.branches)
    showdowns = [each for branch in branches for each in branch.showdowns]
    for showdown in showdowns:
        showdown.index = next(numbers)
    return Deal(streets, showdowns)


def _following(board: Runout, weights: dict[Card, float], numbers: Iterator[int]) -> Iterator[Runout]:
    """Give the boards after some cards, one for all those that differ only by a suit."""
    stand_ins: dict[Card, float] = {}
    for card, weight in weights.items():
        stand_in = min(SWAPPED_CARDS[swap][card] for swap in board.swaps)
        stand_ins[stand_in] = stand_ins.get(stand_in, 0) + weight
    for card, weight in sorted(stand_ins.items()):
        kept = [swap for swap in board.swaps if SWAPPED_CARDS[swap][card] == card]
        yield Runout(next(numbers), board.dealt + 1, (*board.cards, card), board.weight * weight, kept)


def _factors(board: Runout, dealt: dict[Card, float]) -> NDArray[np.float64]:
    """They are 1 unless cards are sampled. Then they make up for those that a combo holds itself."""
    shares = np.bincount(list(dealt), list(dealt.values()), 52)[_SWAPPED[board.swaps]].mean(axis=0)
    left, drawn = 52 - len(board.cards), shares.sum()
    possible = np.maximum(drawn - shares[_HIGH] - shares[_LOW], drawn / _MOST_CORRECTION)
    return drawn / possible * (left - 2) / left


def _coarse_branches(
    turn: Runout, played: int, place: int, numbers: Iterator[int], branch_numbers: Iterator[int]
) -> Iterator[Branch]:
    """Merge the rivers of one label. Families tell the suit of a flush draw even where it misses, since
    it then makes the bluffs. The rivers that complete a second draw are a branch with that suit instead."""
    counts = _suit_counts(turn.cards)
    draws = [suit for size in (3, 4) for suit, held in enumerate(_suit_counts(turn.cards[:size])) if held > 1]
    main = draws[0] if draws and len(_alike(draws[0], turn.swaps)) == 1 else NO_SUIT
    by_suit: dict[int, dict[int, list[Card]]] = {}
    for card in _SPREAD_DECK:
        if card not in turn.cards:
            suit = card & 3 if counts[card & 3] == 2 else main
            by_suit.setdefault(suit, {}).setdefault(_LABELS[suit][card], []).append(card)
    for suit, by_label in by_suit.items():
        alike = _alike(suit, turn.swaps)
        if suit != min(alike):
            turn.symmetric = True
            continue
        merged = list(by_label.values())
        branch = Branch(next(branch_numbers), suit, _coarse_factors(turn, suit, merged), [])
        wanted = min(len(merged), math.ceil(len(merged) * played / 13))
        start = place * wanted % len(merged)
        merged = merged[start:] + merged[:start]
        scale = sum(map(len, merged)) / sum(map(len, merged[:wanted]))
        for index, cards in enumerate(merged):
            weight, share = turn.weight * len(alike) * len(cards), scale * (index < wanted)
            river = turn.dealt + 1, (*turn.cards, cards[0])
            if share:
                branch.boards.append(Runout(next(numbers), *river, share * weight, (), suit))
                turn.children |= dict.fromkeys(cards, branch.boards[-1])
            if share != 1:
                branch.showdowns.append(Runout(0, *river, (1 - share) * weight, (), suit))
        yield branch


def _alike(suit: int, swaps: Sequence[int]) -> set[int]:
    return {suit} if suit == NO_SUIT else {SWAPPED_CARDS[swap][suit] for swap in swaps}


def _coarse_factors(turn: Runout, suit: int, merged: list[list[Card]]) -> NDArray[np.float64]:
    """Return how many of some rivers each combo leaves, over how many its family leaves on average."""
    coming, free = np.zeros(52), np.ones(52)
    coming[[card for cards in merged for card in cards]], free[list(turn.cards)] = 1, 0
    labels, total = LABELS[suit], coming.sum()
    usual = (np.bincount(labels, coming, N_LABELS) / np.bincount(labels, free, N_LABELS).clip(1))[labels]
    left = (total - coming[_HIGH] - coming[_LOW]) / (total - usual[_HIGH] - usual[_LOW])
    return free[_HIGH] * free[_LOW] * left


def _suit_counts(cards: Sequence[Card]) -> list[int]:
    suits = [card & 3 for card in cards]
    return [suits.count(suit) for suit in range(4)]


def _by_rank(flop: Sequence[Card], wanted: int) -> dict[Card, float]:
    """Draw one or two turn cards of each rank, each with the number of cards that it stands for.

    With two, every card that can make a flush is among them.
    """
    counts = _suit_counts(flop)
    flushing = [suit for suit in range(4) if counts[suit] > 1]

    def draw(turn: int) -> dict[Card, float]:
        drawn: dict[Card, float] = {}
        for first in _SPREAD_DECK[:13]:
            of_rank = (first & ~3 | (first + turn + step) & 3 for step in (0, 2, 1, 3))
            left = [card for card in of_rank if card not in flop]
            own = [card for card in left if wanted > 13 and card & 3 in flushing]
            others = [card for card in left if card not in own]
            some = others[: 2 if wanted > 13 and not flushing else 1]
            drawn |= {card: len(others) / len(some) for card in some} | dict.fromkeys(own, 1.0)
        return drawn

    def miss(drawn: dict[Card, float]) -> float:
        """How far the cards that can make a flush are from their true number."""
        totals = (sum(weight for card, weight in drawn.items() if card & 3 == suit) for suit in flushing)
        return sum(abs(total - 13 + counts[suit]) for suit, total in zip(flushing, totals, strict=True))

    return min(map(draw, range(4)), key=miss)
