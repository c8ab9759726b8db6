"""The players' hands as the kernels see them: numbered from 0, and in order of strength on each board."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tellwise.cards.combos import COMBO_CARDS, N_COMBOS
from tellwise.cards.showdown import order_combos
from tellwise.game.batch import Records
from tellwise.jit import kernel
from tellwise.solver.boards import Deal
from tellwise.solver.lanes import LANES, blocks_for
from tellwise.solver.seating import Seating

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


_JOIN = np.dtype([("hand", "u4"), ("down", "f4"), ("up", "f4")])


class Hands(NamedTuple):
    blocks: int
    """The length of a row on any board but a coarse one."""
    places: Records
    ranked: Records
    """By board, up to the coarse ones: the hands that it blocks, the others from the weakest, and one entry
    past all levels."""
    levels: NDArray[np.int64]
    """For the same boards, the top level of all players' hands."""
    joins: Records
    """By branch and hand: the hand that it becomes, with the factors on its reach and on its value."""
    orbits: NDArray[np.uint16]
    """By board before the river: for each hand, a number that it shares with those of its pool."""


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


def number_hands(deal: Deal, seating: Seating, rivals: Sequence[NDArray[np.uint16]]) -> Hands:
    """Describe a player's hands. The combos of the ``rivals`` are in rising order."""
    combos = seating.combos
    plain = np.zeros(len(combos), RANKED)
    twins = np.full(N_COMBOS, LANES * blocks_for(len(rivals[0])))
    twins[rivals[0]] = np.arange(len(rivals[0]))
    plain["hand"], plain["twin"] = np.arange(len(combos)), twins[combos]
    plain["high"], plain["low"] = COMBO_CARDS[combos].T
    joins, suits = np.zeros((len(deal.factors), len(combos)), _JOIN), deal.branch_suits[:, None]
    joins["hand"], joins["up"] = seating.hand_of[suits, combos], deal.factors[:, combos]
    joins["down"] = joins["up"] / seating.sizes[suits, joins["hand"]]  # a family has its combos' mean reach
    orbits = np.zeros((len(deal.early), len(combos)), np.uint16)
    for index, pools in deal.pools.items():
        orbits[index] = np.unique(pools[combos], return_inverse=True)[1]
    hands = Hands(
        blocks=blocks_for(len(combos)),
        places=seating.places,
        ranked=np.empty((deal.n_exact, len(combos) + 1), RANKED),
        levels=np.empty(deal.n_exact, np.int64),
        joins=joins,
        orbits=orbits,
    )
    either = np.flatnonzero(np.bincount(np.concatenate([combos, *rivals]))).astype(np.uint16)
    _rank(deal.masks, either, combos, plain, hands)
    hands.ranked["level"][:, -1] = _NO_LEVEL
    return hands
