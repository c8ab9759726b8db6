"""Which boards a report goes over, and how much each one counts."""

import functools
import itertools
import re
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from tellwise.cards.card import Card, Cards, as_cards, format_cards
from tellwise.cards.combos import COMBO_MASKS, Weights
from tellwise.cards.evaluator import card_mask
from tellwise.cards.runouts import SUIT_SWAPS
from tellwise.errors import InputError
from tellwise.game.hand import Street
from tellwise.library.questions.textures import NAMES, TEXTURES, textures_of
from tellwise.solver.removal import meeting

Board: TypeAlias = tuple[Card, ...]

ALL_FLOPS = 1755
"""That differ by more than a swap of suits."""
_SWAPPED = (np.arange(52) & ~3) + SUIT_SWAPS[:, np.arange(52) & 3]
_FLOP_TEXTURES = sum(len(names) for street, names in TEXTURES.values() if street == Street.FLOP)
_LIKENESS = 6.0  # the squared distance at which two flops count as 1/e alike


def representative_flops(count: int) -> list[Board]:
    """Return flops that, weighted by ``copies``, are like the whole deck's. A larger set begins with these.

    Each is the one that brings the set nearest to all flops in ranks, suits and straights (kernel herding;
    Chen, Welling and Smola, 2010). So an unfinished report is a fair sample too.
    """
    if not 1 <= count <= ALL_FLOPS:
        raise InputError(f"Ask for 1 to {ALL_FLOPS:,} flops, not {count:,}.")
    return list(_in_order()[:count])


@functools.cache
def _in_order() -> tuple[Board, ...]:
    every = np.array(list(itertools.combinations(range(52), 3)))
    codes = (np.sort(_SWAPPED[:, every]) @ 52 ** np.arange(3)).max(axis=0)
    distinct, counts = np.unique(codes, return_counts=True)
    flops = distinct[:, None] // 52 ** np.arange(3)[::-1] % 52
    traits = _traits(flops)
    lengths = (traits**2).sum(axis=1)
    alike = np.exp((2 * traits @ traits.T - lengths - lengths[:, None]) / _LIKENESS)
    to_all = alike @ counts / counts.sum()
    to_chosen, order = np.zeros(len(flops)), list[int]()
    within = across = total = 0.0
    for _ in flops:
        withins = within + 2 * counts * to_chosen + counts**2
        acrosses, totals = across + counts * to_all, total + counts
        distances = withins / totals**2 - 2 * acrosses / totals
        distances[order] = np.inf
        best = int(distances.round(10).argmin())  # rounded, so that every machine breaks a tie alike
        within, across, total = withins[best], acrosses[best], totals[best]
        to_chosen += counts[best] * alike[best]
        order.append(best)
    # The suits take turns, so that a range that favours one is not met on one side alone.
    turned = (_SWAPPED[7 * place % len(_SWAPPED), flops[index]] for place, index in enumerate(order))
    return tuple(tuple(sorted(cards.tolist(), reverse=True)) for cards in turned)


def _traits(flops: NDArray[np.int64]) -> NDArray[np.float64]:
    ranks, suits = flops >> 2, flops & 3
    return np.column_stack(
        [
            (ranks[:, :, None] == np.arange(13)).sum(axis=1) * 0.7,
            ranks / 4,
            (suits == np.roll(suits, 1, axis=1)) * 0.6,
            _texture_bits(flops)[:, None] >> np.arange(_FLOP_TEXTURES) & 1,
        ]
    )


def _texture_bits(boards: NDArray[np.int64]) -> NDArray[np.int32]:
    return textures_of(np.pad(boards, ((0, 0), (0, 5 - boards.shape[1]))).astype(np.int8))


def textures(boards: Sequence[Board]) -> list[tuple[str, ...]]:
    """Name the textures of some flops, or of the last card of some longer boards."""
    street = Street(len(boards[0]) - 2)
    names = [name for each, some in TEXTURES.values() if each == street for name in some]
    bits = _texture_bits(np.array(boards)).tolist()
    return [tuple(name for name in names if each >> NAMES.index(name) & 1) for each in bits]


def copies(flop: Board) -> int:
    """Return how many of the 22,100 flops are this one but for a swap of suits."""
    return len({frozenset(cards) for cards in _SWAPPED[:, flop].tolist()})


def chance_of(board: Board, ranges: Sequence[Weights]) -> float:
    """Return a number in proportion to the chance of a board, given that the players hold these ranges."""
    first, *others = (each / each.sum() * (COMBO_MASKS & card_mask(board) == 0) for each in ranges)
    if not ((first > 0) & (meeting(*(each > 0 for each in others)) > 0)).any():
        return 0.0
    return float(first @ meeting(*others)) * (copies(board) if len(board) == 3 else 1)


def next_cards(board: Board) -> list[Board]:
    """Return a board with each card that can come, from the highest."""
    return [(*board, card) for card in reversed(range(52)) if card not in board]


def read_flops(boards: str | Sequence[Cards]) -> list[Board]:
    """Read flops such as ``Ad9d5s, 8h 7h 6c``, or one to a line."""
    if isinstance(boards, str):
        pieces = [piece for piece in re.split(r"[,;|/\n]", boards) if piece.strip()]
        if len(pieces) == 1 and all(len(word) > 5 for word in boards.split()):
            pieces = boards.split()
        boards = pieces
    flops = [as_cards(each)[0] for each in boards]
    if not flops:
        raise InputError("Give at least one flop, like Ad9d5s.")
    seen = set()
    for flop in flops:
        if len(flop) != 3:
            raise InputError(f"A flop is three cards, but {format_cards(flop)} has {len(flop)}.")
        if frozenset(flop) in seen:
            raise InputError(f"The flop {format_cards(flop)} is listed twice.")
        seen.add(frozenset(flop))
    return flops
