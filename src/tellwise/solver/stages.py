"""Solving an exact game by way of its coarse one, whose iterations cost about a fifth.

A coarse strategy is a strategy of the exact game too, and mostly good enough. The exact best response says
whether it is. If not, the iterations go on in the exact game, from the same regrets.
"""

import contextlib
from collections.abc import Callable

from tellwise.solver.carrying import carry
from tellwise.solver.cfr import Goal, Minimiser, Progress
from tellwise.solver.engine import Engine
from tellwise.solver.layout import Layout

_AIMS = (0.85, 0.6)  # shares of the accuracy, to leave room for what the families lose
_USUAL_LOSS = 0.003  # of the pot, so coarse iterations gain little below it


def solve_in_stages(
    layout: Layout, goal: Goal, threads: int | None = None, go_on: Callable[[Progress], bool] | None = None
) -> Minimiser:
    """Iterate until the goal is met in the layout's own game, ``go_on`` says no, or Ctrl-C is pressed."""
    exact = Minimiser(layout.build(threads))
    if not layout.may_be_coarse or _solve_coarsely(layout, exact, goal, threads, go_on):
        with contextlib.suppress(KeyboardInterrupt):
            exact.run(goal, go_on)
    return exact


def _solve_coarsely(
    layout: Layout,
    exact: Minimiser,
    goal: Goal,
    threads: int | None,
    go_on: Callable[[Progress], bool] | None,
) -> bool:
    """Give ``exact`` the coarse game's strategies, and tell whether it has to go on from them."""
    coarse = Minimiser(layout.coarse().build(threads))

    def hand_over() -> None:
        _carry(coarse.engine, exact.engine, "averages")
        exact.go_on_from(coarse)

    try:
        for aim in sorted({max(share * goal.accuracy, _USUAL_LOSS) for share in _AIMS}, reverse=True):
            reached = coarse.run(goal._replace(accuracy=aim), go_on)
            hand_over()
            if not reached or exact.distance(goal.accuracy) <= goal.accuracy:
                return False
        _carry(coarse.engine, exact.engine, "regrets")
    except KeyboardInterrupt:
        hand_over()
        return False
    return True


def _carry(coarse: Engine, exact: Engine, table: str) -> None:
    for player, (source, target) in enumerate(zip(coarse.tables, exact.tables, strict=True)):
        carry(coarse, getattr(source, table), coarse.tree.root, exact, getattr(target, table), player)
