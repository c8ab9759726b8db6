"""Locks as a user gives them, and the layout of a spot that has them."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tellwise.cards.combos import N_COMBOS
from tellwise.errors import InputError
from tellwise.solver.boards import Sample
from tellwise.solver.layout import Layout, Lock, lay_out
from tellwise.solver.line import follow_line, steps_at
from tellwise.solver.spot import PostflopSpot, cards_of, chip_of, ranges_of, tree_of
from tellwise.solver.tree import DEAL, Tree

_ROUNDING = 1e-4


def lay_out_spot(spot: PostflopSpot, locks: Mapping[str, ArrayLike], sample: Sample | None) -> Layout:
    board, ranges, tree = cards_of(spot), ranges_of(spot), tree_of(spot, quick=bool(sample))
    read = [_read_lock(spot, tree, line, least) for line, least in locks.items()]
    if sample and any(lock.dealt for lock in read):
        raise InputError("A quick solve can be locked on the flop alone.")
    return lay_out(tree, board, ranges, sample=sample, locks=read)


def is_a_lock(least: NDArray[np.float64]) -> bool:
    return bool((least >= 0).all() and (least.sum(axis=0) <= 1 + _ROUNDING).all())


def _read_lock(spot: PostflopSpot, tree: Tree, line: str, chances: ArrayLike) -> Lock:
    node, dealt = tree.root, []
    for before, choice in follow_line(tree.root, cards_of(spot), line, chip_of(spot)):
        node = before.children[0 if before.turn == DEAL else choice]
        dealt += [choice] * (before.turn == DEAL)
    if not node.plays:
        raise InputError(f"Nobody is to act after {line!r}, so nothing can be locked there.")
    least, count = np.asarray(chances, np.float64), len(node.plays)
    if least.shape not in ((count,), (count, N_COMBOS)):
        steps = ", ".join(steps_at(node, chip_of(spot)))
        raise InputError(
            f"A lock after {line!r} needs a chance, or {N_COMBOS} of them, for each of: {steps}."
        )
    if not is_a_lock(least):
        raise InputError(f"The chances locked after {line!r} must be 0 or more, and add up to at most 1.")
    return Lock(node, tuple(dealt), np.broadcast_to(least.reshape(count, -1), (count, N_COMBOS)))
