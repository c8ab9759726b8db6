"""Carrying stored strategies from one engine into another: into a part of its tree, or onto finer boards."""

import numpy as np
from numpy.typing import NDArray

from tellwise.jit import kernel
from tellwise.solver.engine import Engine
from tellwise.solver.lanes import LANES
from tellwise.solver.tree import TreeNode


@kernel
def _copy(
    source: NDArray[np.uint16],
    target: NDArray[np.uint16],
    jobs: NDArray[np.int64],
    columns: NDArray[np.uint16],
) -> None:
    for job in jobs:
        start, stride, at, width, rows, taken = job[0], job[1], job[2], job[3], job[4], columns[job[5]]
        for row in range(rows):
            given, filled = source[start + row * stride :], target[at + row * width :]
            for hand in range(np.uint64(width)):
                filled[hand] = given[taken[hand]]


def carry(
    whole: Engine,
    source: NDArray[np.uint16],
    node: TreeNode,
    part: Engine,
    target: NDArray[np.uint16],
    player: int,
) -> None:
    """Fill one of the player's tables in ``part`` from the same table in ``whole``.

    The part has the tree from ``node`` on, and no further hands. Its boards are the same, or else they are
    exact where those of the whole are coarse.
    """
    origins = {part.deal.root: whole.deal.root}
    for street in part.boards[:-1]:
        for board in street:
            origins |= {child: origins[board].children[card] for card, child in board.children.items()}
    # Rows are numbered depth first, so those below a node follow each other.
    first_rows = [
        next((each.row for each in decisions if each.turn == player and each.follows(node)), 0)
        for decisions in whole.tree.decisions
    ]
    suits = sorted({(board.suit, origin.suit) for board, origin in origins.items()})
    ours, theirs = part.seatings[player], whole.seatings[player]
    columns = np.zeros((len(suits), part.width(player)), np.uint16)
    for row, (suit, before) in zip(columns, suits, strict=True):
        row[ours.hand_of[suit, ours.combos]] = theirs.hand_of[before, ours.combos]
    index, origin, dealt, kind = np.array(
        [(new.index, old.index, new.dealt, suits.index((new.suit, old.suit))) for new, old in origins.items()]
    ).T
    new, old = ours.places[index], theirs.places[origin]
    starts = old["first_vector"] + np.take(first_rows, dealt) * old["blocks"]
    spans = LANES * np.array([starts, old["blocks"], new["first_vector"], new["blocks"]])
    _copy(source, target, np.column_stack([*spans, part.tree.rows[dealt, player], kind]), columns)
