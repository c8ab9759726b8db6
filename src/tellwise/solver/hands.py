"""The players' hands as the kernels see them: numbered from 0, and in order of strength on each board."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tellwise.cards.combos import COMBO_CARDS, N_COMBOS
from tellwise.cards.evaluator import card_mask
from tellwise.cards.showdown import order_combos
from tellwise.game.batch import Records
from tellwise.jit import kernel
from tellwise.solver.boards import Runout
from tellwise.solver.lanes import LANES

RANKED = np.dtype(
    [
        ("hand", "u2"),
        ("twin", "u2"),  # the same two cards among the first rival's hands, or a place that stays empty
        ("high", "u1"),
        ("low", "u1"),
        ("level", "u2"),  # 0 if the board blocks it; else its strength, from 1
    ]
)
_NO_LEVEL = 1000  # above the number of different strengths on any board


class Hands(NamedTuple):
    blocks: int
    """A row of one number a hand is so many vectors long."""
    ranked: Records
    """By board: the hands that it blocks, the others from the weakest, and one entry past all levels."""
    levels: NDArray[np.int64]
    """By board: the top level of all players' hands."""
    factors: NDArray[np.float32]
    """A row for each board before the river: see ``Runout.chances``."""
    orbits: NDArray[np.uint16]
    """By board before the river: for each hand, a number that it shares with those of its pool."""


def blocks_for(count: int) -> int:
    return -(-count // LANES)


@kernel
def _rank(
    masks: NDArray[np.int64],
    either: NDArray[np.uint16],
    combos: NDArray[np.uint16],
    plain: Records,
    out: Hands,
) -> None:
    """Sort by counting. Before the river hands end by a fold alone, so any order serves."""
    level_of = np.zeros(N_COMBOS, np.uint16)
    for board in range(len(masks)):
        out.levels[board] = order_combos(masks[board], either, level_of)
        places = np.zeros(out.levels[board] + 2, np.int64)
        for combo in combos:
            places[level_of[combo] + 1] += 1
        for level in range(1, len(places)):
            places[level] += places[level - 1]
        for hand in range(len(combos)):
            level = level_of[combos[hand]]
            out.ranked[board, places[level]] = plain[hand]
            out.ranked[board, places[level]].level = level
            places[level] += 1


def number_hands(
    combos: NDArray[np.uint16], rivals: Sequence[NDArray[np.uint16]], boards: Sequence[Runout]
) -> Hands:
    """Describe a player's ``combos``, which like those of the ``rivals`` are in rising order."""
    plain = np.zeros(len(combos), RANKED)
    twins = np.full(N_COMBOS, LANES * blocks_for(len(rivals[0])))
    twins[rivals[0]] = np.arange(len(rivals[0]))
    plain["hand"], plain["twin"] = np.arange(len(combos)), twins[combos]
    plain["high"], plain["low"] = COMBO_CARDS[combos].T
    early = [board for board in boards if board.children]
    factors = np.zeros((len(early), LANES * blocks_for(len(combos))), np.float32)
    orbits = np.zeros((len(early), len(combos)), np.uint16)
    for board in early:
        factors[board.index, : len(combos)] = board.chances()[1][combos]
        if board.pooled or len(board.swaps) > 1:
            orbits[board.index] = np.unique(board.pools()[combos], return_inverse=True)[1]
    hands = Hands(
        blocks=blocks_for(len(combos)),
        ranked=np.empty((len(boards), len(combos) + 1), RANKED),
        levels=np.empty(len(boards), np.int64),
        factors=factors.ravel(),
        orbits=orbits,
    )
    masks = np.array([card_mask(board.cards) for board in boards], np.int64)
    _rank(masks, np.unique(np.concatenate([combos, *rivals])), combos, plain, hands)
    hands.ranked["level"][:, -1] = _NO_LEVEL
    return hands
