"""Exact results of combos against a range over every way that the board can come.

Where swapping suits changes neither the range nor the known cards, one board stands for all its swaps.
That leaves 134,459 of the 2,598,960 boards before the flop.
"""

import math
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from tellwise.cards.combos import COMBO_CARDS, COMBO_INDEX, N_COMBOS, Weights
from tellwise.cards.evaluator import ALL_CARDS, ALL_RANKS, count_bits
from tellwise.cards.showdown import order_combos, sweep
from tellwise.jit import kernel

SUIT_SWAPS = np.array(list(permutations(range(4))))
_swapped_cards = (COMBO_CARDS & ~3) + SUIT_SWAPS[:, COMBO_CARDS & 3]
SWAPPED_COMBOS = COMBO_INDEX[_swapped_cards[..., 0], _swapped_cards[..., 1]]
_BOARDS_A_CALL = 20_000  # a kernel cannot be interrupted, so Ctrl-C acts between calls


@kernel
def _swap_suits(mask: int, swaps: NDArray[np.int64], swap: int) -> int:
    swapped = 0
    for suit in range(4):
        swapped |= (mask >> 16 * suit & ALL_RANKS) << 16 * swaps[swap, suit]
    return swapped


@kernel
def _list_runouts(live: int, count: int, swaps: NDArray[np.int64], runouts: NDArray[np.int64]) -> int:
    """List the sets of ``count`` live cards that no swap makes smaller; return their number."""
    listed = runout = 0
    while True:
        # Count up through the subsets of the live cards, skipping those of the wrong size.
        while count_bits(runout) < count and runout != live:
            free = live & ~runout
            runout |= free & -free
        swap = 0
        while swap < len(swaps) and _swap_suits(runout, swaps, swap) >= runout:
            swap += 1
        if swap == len(swaps):
            runouts[listed] = runout
            listed += 1
        runout = ((runout | ~live) + (runout & -runout)) & live
        if not runout:
            return listed


@kernel
def _sweep_runouts(
    board: int,
    runouts: NDArray[np.int64],
    swaps: NDArray[np.int64],
    combos: NDArray[np.uint16],
    against: Weights,
    totals: NDArray[np.float64],
) -> None:
    levels = np.zeros(N_COMBOS, np.uint16)
    for runout in runouts:
        unchanged = 0
        for swap in range(len(swaps)):
            unchanged += _swap_suits(runout, swaps, swap) == runout
        top = order_combos(board | runout, combos, levels)
        sweep(combos, levels, top, against, 1 / unchanged, totals)


def symmetries(weights: Weights, board: int, dead: int) -> list[int]:
    """The swaps of suits that leave a range and two masks as they are."""
    return [
        swap
        for swap in range(len(SUIT_SWAPS))
        if _swap_suits(board, SUIT_SWAPS, swap) == board
        and _swap_suits(dead, SUIT_SWAPS, swap) == dead
        and (np.abs(weights[SWAPPED_COMBOS[swap]] - weights) <= 1e-12 * weights).all()
    ]


def showdown_totals(
    wanted: NDArray[np.bool_], against: Weights, board: int, dead: int
) -> NDArray[np.float64]:
    """Sum ``showdown.sweep`` over all complete boards. Only the rows of the ``wanted`` combos are valid.

    ``board`` and ``dead`` are masks, and ``against`` gives no weight to their cards.
    """
    kept = symmetries(against, board, dead)
    swaps, swapped = SUIT_SWAPS[kept], SWAPPED_COMBOS[kept]
    combos = np.flatnonzero(wanted[swapped].any(axis=0) | (against > 0)).astype(np.uint16)
    live, to_come = ALL_CARDS & ~board & ~dead, 5 - board.bit_count()
    runouts = np.empty(math.comb(live.bit_count(), to_come), np.int64)
    runouts = runouts[: _list_runouts(live, to_come, swaps, runouts)]
    totals = np.zeros((N_COMBOS, 3))
    for start in range(0, len(runouts), _BOARDS_A_CALL):
        _sweep_runouts(board, runouts[start : start + _BOARDS_A_CALL], swaps, combos, against, totals)
    return totals[swapped].sum(axis=0)
