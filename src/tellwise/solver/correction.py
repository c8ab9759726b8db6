"""For two players, all the showdowns that correct a branch of sampled rivers as one matrix.

They share their reach, so their sum is linear in it. That is several times as fast as a sweep of each.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tellwise.cards.combos import COMBO_CARDS, N_COMBOS
from tellwise.cards.evaluator import card_bit
from tellwise.cards.showdown import order_combos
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
def _add_board(
    labels: Any, survival: Any, own_levels: Any, holding: Any, shares: Any, levels: Any, matrix: Any
) -> None:
    """Add a showdown. The first three are by the player's hand, and the next by the rival's.

    ``holding`` is by label: the share of a rival's hand that holds any one such card. A hand ties with its
    twin, so it does not matter that this is taken off twice.
    """
    one = np.float32(1)
    for hand in range(len(labels)):
        row, high, low = matrix[hand], holding[labels[hand, 0]], holding[labels[hand, 1]]
        level, kept = own_levels[hand], survival[hand]
        for other in range(np.uint64(len(levels))):
            sign = max(-one, min(one, level - levels[other]))
            row[other] += kept * shares[other] * (one - high[other] - low[other]) * sign


@kernel
def _fill(rivers: Rivers, first: int, weights: Any, own: Any, rival: Any, sizes: Any, matrix: Any) -> None:
    """The showdowns are the ``rivers`` from ``first`` on, with these ``weights``. Hands are families."""
    ours, theirs = np.zeros((2, len(own)), np.float32), np.zeros((2, len(rival)), np.float32)
    labels, holding = np.zeros((len(own), 2), np.int64), np.zeros((N_LABELS, len(rival)), np.float32)
    for board in range(first, first + len(weights)):
        left, survival, levels = rivers.left[board], rivers.survival[board], rivers.levels[board]
        for hand, family in enumerate(own):
            labels[hand, 0], labels[hand, 1] = divmod(family, N_LABELS)
            ours[0, hand], ours[1, hand] = survival[family], levels[family]
        for other, family in enumerate(rival):
            theirs[0, other] = weights[board - first] * sizes[other] * survival[family]
            theirs[1, other] = levels[family]
            high, low = divmod(family, N_LABELS)
            for label in (high, low):
                holding[label, other] = (1 + (high == low)) / max(1, left[label])
        _add_board(labels, ours[0], ours[1], holding, theirs[0], theirs[1], matrix)


@kernel
def _fill_exactly(turn: int, weight: float, own: Any, rival: Any, either: Any, matrix: Any) -> None:
    """``turn`` is the mask of its cards. Hands are combos, and ``either`` has each of them once."""
    ours, theirs = np.zeros((2, len(own)), np.float32), np.zeros((2, len(rival)), np.float32)
    cards, holding = np.zeros((len(own), 2), np.int64), np.zeros((52, len(rival)), np.float32)
    levels = np.zeros(N_COMBOS, np.uint16)
    for side in range(2):
        for hand, combo in enumerate(own):
            cards[hand, side] = COMBO_CARDS[combo, side]
        for other, combo in enumerate(rival):
            holding[COMBO_CARDS[combo, side], other] = 1
    for card in range(52):
        if not turn & card_bit(card):
            order_combos(turn | card_bit(card), either, levels)
            for hand, combo in enumerate(own):
                ours[0, hand], ours[1, hand] = levels[combo] > 0, levels[combo]
            for other, combo in enumerate(rival):
                theirs[0, other], theirs[1, other] = weight * (levels[combo] > 0), levels[combo]
            _add_board(cards, ours[0], ours[1], holding, theirs[0], theirs[1], matrix)


def list_corrections(deal: Deal, own: Seating, rival: Seating) -> Corrections:
    shapes = np.zeros((len(deal.branches), 3), np.int64)
    if not deal.showdowns:
        return Corrections(np.zeros(0, np.float32), shapes)
    rows = -(-own.counts[deal.branch_suits] // _TOGETHER) * _TOGETHER
    shapes[:, 1] = rows * [bool(branch.showdowns or branch.turn) for branch in deal.branches]
    shapes[:, 2] = rival.counts[deal.branch_suits]
    sizes = shapes[:, 1] * shapes[:, 2]
    shapes[:, 0] = sizes.cumsum() - sizes
    matrices = np.zeros(sizes.sum(), np.float32)
    either = np.union1d(own.combos, rival.combos)
    for branch, (start, height, width) in zip(deal.branches, shapes.tolist(), strict=True):
        matrix, suit = matrices[start : start + height * width].reshape(height, width), branch.suit
        if branch.turn:
            _fill_exactly(branch.turn.mask, branch.turn.weight, own.combos, rival.combos, either, matrix)
        elif branch.showdowns:
            weights = np.array([board.weight for board in branch.showdowns], np.float32)
            hands = own.families[suit, : own.counts[suit]], rival.families[suit, :width], rival.sizes[suit]
            _fill(deal.rivers, branch.showdowns[0].index - deal.n_exact, weights, *hands, matrix)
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
