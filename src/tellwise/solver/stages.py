"""Solving an exact game by way of its coarse one, whose iterations cost about a fifth.

A coarse strategy is a strategy of the exact game too, and mostly good enough. The exact best response says
whether it is. If not, the iterations go on in the exact game, from the same regrets.
"""

import contextlib
import math
from collections.abc import Callable

from tellwise.solver.carrying import carry
from tellwise.solver.cfr import Goal, Minimiser, Progress
from tellwise.solver.engine import Engine
from tellwise.solver.layout import Layout

# Of the pot. From here it shows what families lose, and strategies have not yet settled, so they change soon.
_FIRST_LOOK = 0.015
_LEAST_LOSS = 0.002  # of the pot, even where the first look shows less
_LEAST_AIM, _MARGIN = 0.65, 0.95  # shares of the accuracy. Below the first, exact iterations gain more.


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
        accuracy, aim = goal.accuracy, max(goal.accuracy, _FIRST_LOOK)
        while True:
            reached = coarse.run(goal._replace(accuracy=aim), go_on)
            hand_over()
            if not reached or (distance := exact.distance(accuracy)) <= accuracy:
                return False
            # What the families lose and what iterations can still mend add up about as their squares do.
            left = coarse.distance(aim)
            room = accuracy**2 - max(distance**2 - left**2, _LEAST_LOSS**2)
            if room <= 0 or left <= _LEAST_AIM * accuracy:
                break
            aim = max(_LEAST_AIM * accuracy, _MARGIN * math.sqrt(room))
        _carry(coarse.engine, exact.engine, "regrets")
    except KeyboardInterrupt:
        hand_over()
        return False
    return True


def _carry(coarse: Engine, exact: Engine, table: str) -> None:
    for player, (source, target) in enumerate(zip(coarse.tables, exact.tables, strict=True)):
        carry(coarse, getattr(source, table), coarse.tree.root, exact, getattr(target, table), player)
