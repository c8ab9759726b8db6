"""Dealing a solve's boards: all of them or a sample, and only one of those that differ by a suit."""

import functools
import math
from collections.abc import Iterator, Sequence
from itertools import count, cycle, islice

import numpy as np
from numpy.typing import NDArray

from tellwise.cards.card import Card
from tellwise.cards.combos import COMBO_CARDS
from tellwise.solver.boards import (
    BOARDS_KEPT,
    SWAPPED_CARDS,
    SWAPPED_DECK,
    Branch,
    Deal,
    Runout,
    Sample,
    suit_counts,
)
from tellwise.solver.families import EVERY_SUIT, LABELS, N_LABELS, NO_SUIT

_LABELS: list[list[int]] = LABELS.tolist()
_HIGH, _LOW = COMBO_CARDS.T.astype(np.intp)
# Steps of five ranks and one suit pass through the whole deck, and any stretch of them is evenly spread.
_SPREAD_DECK = [4 * (5 * index % 13) + index % 4 for index in range(52)]
_MOST_CORRECTION = 2.0
_ONES = np.ones(len(COMBO_CARDS))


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
                board.branches = list(_coarse_branches(board, sample, place, numbers, branch_numbers))
                if sample.blockers:
                    board.branches += [Branch(next(branch_numbers), EVERY_SUIT, _ONES, [], turn=board)]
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
    shares = np.bincount(list(dealt), list(dealt.values()), 52)[SWAPPED_DECK[board.swaps]].mean(axis=0)
    left, drawn = 52 - len(board.cards), shares.sum()
    possible = np.maximum(drawn - shares[_HIGH] - shares[_LOW], drawn / _MOST_CORRECTION)
    return drawn / possible * (left - 2) / left


def _coarse_branches(
    turn: Runout, sample: Sample, place: int, numbers: Iterator[int], branch_numbers: Iterator[int]
) -> Iterator[Branch]:
    """Merge the rivers of one label. Families tell the suit of a flush draw even where it misses, since
    it then makes the bluffs. The rivers that complete a second draw are a branch with that suit instead."""
    counts = suit_counts(turn.cards)
    draws = [suit for size in (3, 4) for suit, held in enumerate(suit_counts(turn.cards[:size])) if held > 1]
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
        wanted = min(len(merged), math.ceil(len(merged) * sample.rivers / 13))
        start = place * wanted % len(merged)
        merged = merged[start:] + merged[:start]
        scale = sum(map(len, merged)) / sum(map(len, merged[:wanted]))
        for index, cards in enumerate(merged):
            weight, share = turn.weight * len(alike) * len(cards), scale * (index < wanted)
            river = turn.dealt + 1, (*turn.cards, cards[0])
            if share:
                branch.boards.append(Runout(next(numbers), *river, share * weight, (), suit))
                turn.children |= dict.fromkeys(cards, branch.boards[-1])
            if missing := (not sample.blockers) - share:
                branch.showdowns.append(Runout(0, *river, missing * weight, (), suit))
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


def _by_rank(flop: Sequence[Card], wanted: int) -> dict[Card, float]:
    """Draw one or two turn cards of each rank, each with the number of cards that it stands for.

    With two, every card that can make a flush is among them.
    """
    counts = suit_counts(flop)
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
