"""For two players, all the showdowns that correct a branch of sampled rivers as one matrix.

They share their reach, so their sum is linear in it. That is five times as fast as a sweep of each.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tellwise.jit import kernel
from tellwise.solver.boards import Deal
from tellwise.solver.families import N_LABELS, Rivers
from tellwise.solver.lanes import load, splat, store
from tellwise.solver.seating import Seating
from tellwise.solver.sweep import inner

_TOGETHER = 4  # rows that are multiplied at once, to fill the registers


class Corrections(NamedTuple):
    matrices: NDArray[np.float32]
    """For each of the player's hands, its wins less its losses to each of the rival's."""
    shapes: NDArray[np.int64]
    """By branch: where its matrix begins, its rows and its columns."""


@kernel(fastmath=True)
def _fill(
    rivers: Rivers, first: int, weights: Any, own: Any, rival: Any, sizes: Any, matrix: NDArray[np.float32]
) -> None:
    """The showdowns are the ``rivers`` from ``first`` on, with these ``weights``."""
    levels, shares = np.zeros(len(rival), np.float32), np.zeros(len(rival), np.float32)
    left = np.ones(N_LABELS, np.float32)  # before the river
    for board in range(first, first + len(weights)):
        for label in range(N_LABELS):
            left[label] = max(left[label], rivers.left[board, label])
        for other in range(len(rival)):
            levels[other] = rivers.levels[board, rival[other]]
            shares[other] = weights[board - first] * sizes[other] * rivers.survival[board, rival[other]]
        for hand in range(len(own)):
            row, level = matrix[hand], np.float32(rivers.levels[board, own[hand]])
            survival, one = rivers.survival[board, own[hand]], np.float32(1)
            for other in range(np.uint64(len(rival))):
                row[other] += survival * shares[other] * max(-one, min(one, level - levels[other]))
    holding = np.zeros((N_LABELS, len(rival)), np.float32)  # any one card of a label
    for other in range(len(rival)):
        for label in divmod(rival[other], N_LABELS):
            holding[label, other] += 1 / left[label]
    for hand in range(len(own)):  # a hand ties with its own family, so that needs no more care
        row, high, low = matrix[hand], holding[own[hand] // N_LABELS], holding[own[hand] % N_LABELS]
        for other in range(np.uint64(len(rival))):
            row[other] *= np.float32(1) - high[other] - low[other]


def list_corrections(deal: Deal, own: Seating, rival: Seating) -> Corrections:
    shapes = np.zeros((len(deal.branches), 3), np.int64)
    if not deal.showdowns:
        return Corrections(np.zeros(0, np.float32), shapes)
    rows = -(-own.counts[deal.branch_suits] // _TOGETHER) * _TOGETHER
    shapes[:, 1] = rows * [bool(branch.showdowns) for branch in deal.branches]
    shapes[:, 2] = rival.counts[deal.branch_suits]
    sizes = shapes[:, 1] * shapes[:, 2]
    shapes[:, 0] = sizes.cumsum() - sizes
    matrices = np.zeros(sizes.sum(), np.float32)
    for branch, (start, height, width) in zip(deal.branches, shapes.tolist(), strict=True):
        if height:
            suit, first = branch.suit, branch.showdowns[0].index - deal.n_exact
            weights = np.array([board.weight for board in branch.showdowns], np.float32)
            hands = own.families[suit, : own.counts[suit]], rival.families[suit, :width], rival.sizes[suit]
            _fill(
                deal.rivers,
                first,
                weights,
                *hands,
                matrices[start : start + height * width].reshape(-1, width),
            )
    return Corrections(matrices, shapes)


@inner
def correct(corrections: Corrections, branch: int, stakes: Any, arriving: Any, worth: Any) -> None:
    """Fill ``worth``. The ``stakes`` are half of what lies between winning and losing."""
    start, height, width = (
        corrections.shapes[branch, 0],
        corrections.shapes[branch, 1],
        corrections.shapes[branch, 2],
    )
    for hand in range(0, height, _TOGETHER):
        one = corrections.matrices[start + hand * width :]
        two, three, four = one[width:], one[2 * width :], one[3 * width :]
        first = second = third = fourth = splat(0)
        for other in range(np.uint64(width)):
            reach = load(arriving, other)
            first += splat(one[other]) * reach
            second += splat(two[other]) * reach
            third += splat(three[other]) * reach
            fourth += splat(four[other]) * reach
        store(worth, hand, stakes * first)
        store(worth, hand + 1, stakes * second)
        store(worth, hand + 2, stakes * third)
        store(worth, hand + 3, stakes * fourth)
