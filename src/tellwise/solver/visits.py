"""The order in which a pass goes through the boards. It is the same for every tree and player."""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np

from tellwise.game.batch import Records
from tellwise.solver.boards import BOARDS_KEPT, Branch, Runout

DOWN, OPENING, CLOSING, UP, SHOWDOWN = range(5)
"""The parts of a street's steps: before the next card, around each branch of cards, and after them all. A
showdown is a river that everyone checks through."""

VISIT = np.dtype(
    [
        ("board", "i8"),
        ("street", "i8"),  # by the number of cards dealt
        ("part", "i8"),
        ("weight", "f4"),  # of the board; to close a branch, the chance of each of its cards
        ("symmetric", "?"),
        ("branch", "i8"),  # to open, correct or close; the board is then its first
    ],
    align=True,
)
_Visits = list[tuple[Any, ...]]


@functools.lru_cache(BOARDS_KEPT)
def all_visits(root: Runout, players: int, threads: int) -> list[Records]:
    """Return all visits as one list or, for threads: the first, each thread's share, and the last."""
    if threads == 1:
        return visits_to(root, root, players)
    shares: list[_Visits] = [[] for _ in range(threads)]
    for branch in root.branches:
        for thread in range(threads if branch.boards else 1):
            some = branch.boards[thread::threads], branch.showdowns[thread::threads]
            min(shares, key=len).extend(_through(root, branch, *some, root, players))
    return [np.array(each, VISIT) for each in ([_at(root, DOWN)], *shares, [_at(root, UP)])]


def visits_to(root: Runout, goal: Runout, players: int) -> list[Records]:
    """Return the visits to the boards that lead to ``goal``, which is not coarse, and to those after it."""
    return [np.array(_from(root, goal, players), VISIT)]


def _from(board: Runout, goal: Runout, players: int) -> _Visits:
    if not board.branches:
        return [_at(board, DOWN)]
    visits = [_at(board, DOWN)]
    for branch in board.branches:
        played, showdowns = branch.boards, branch.showdowns
        if goal.dealt > board.dealt:
            played = [board.children[goal.cards[len(board.cards)]]]
        visits += _through(board, branch, played, showdowns, goal, players)
    return [*visits, _at(board, UP)]


def _through(
    board: Runout,
    branch: Branch,
    played: Sequence[Runout],
    showdowns: Sequence[Runout],
    goal: Runout,
    players: int,
) -> _Visits:
    first, chance = (branch.boards[0] if branch.boards else board).index, board.chance(players)
    at_once = players == 2 and any(each is branch.showdowns[0] for each in showdowns)
    corrected = at_once or branch.turn is not None
    return [
        (first, board.dealt, OPENING, chance, False, branch.index),
        *(visit for each in played for visit in _from(each, goal, players)),
        *(_at(each, SHOWDOWN) for each in showdowns if players > 2),
        *[(first, board.dealt + 1, SHOWDOWN, 1, False, branch.index)] * corrected,
        (first, board.dealt, CLOSING, chance, False, branch.index),
    ]


def _at(board: Runout, part: int) -> tuple[Any, ...]:
    return board.index, board.dealt, part, board.weight, board.symmetric, 0
