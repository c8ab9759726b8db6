"""Solving a ``PostflopSpot``."""

import math
import threading
from collections.abc import Callable, Mapping

from numpy.typing import ArrayLike

from tellwise.solver.boards import Sample
from tellwise.solver.cfr import MAX_ITERATIONS, Goal, Progress
from tellwise.solver.line import Line, follow_line
from tellwise.solver.locks import lay_out_spot
from tellwise.solver.solution import Solution, values_of
from tellwise.solver.solution_file import Outcome
from tellwise.solver.spot import PostflopSpot, cards_of, chip_of, players_of, rules_of, tree_of
from tellwise.solver.stages import solve_in_stages
from tellwise.solver.traversal import EVALUATE, RESPOND
from tellwise.solver.turns import Turns

ACCURACY = 0.005
QUICK = {2: Sample(turns=49, rivers=4, coarse=True), 3: Sample(turns=13, rivers=4, coarse=True)}
"""By the number of players."""


def solve(
    spot: PostflopSpot,
    *,
    accuracy: float = ACCURACY,
    seconds: float = math.inf,
    iterations: int = MAX_ITERATIONS,
    quick: bool = False,
    locks: Mapping[str, ArrayLike] | None = None,
    threads: int | None = None,
    progress: Callable[[Progress], object] | None = None,
    stop: threading.Event | None = None,
) -> Solution:
    """Solve until the exploitability is ``accuracy`` times the pot, or for so many seconds or iterations.

    Three players are solved until none of them gains more than that by a best response.

    Ctrl-C, or setting ``stop``, ends it early with the result so far. ``quick`` solves a flop on a sample of
    boards; turns and rivers are always exact. ``progress`` is called after each iteration.

    ``locks`` give, for a line such as ``"check, bet 330"``, the least chance of each action after it: one
    number an action, or 1326. Whatever a combo's chances leave short of 1, the solver chooses.
    """
    goal, sample, locks = Goal(accuracy, seconds, iterations), _sample(spot, quick), dict(locks or {})
    goal.check()

    def go_on(so_far: Progress) -> bool:
        if progress:
            progress(so_far)
        return not (stop and stop.is_set())

    minimiser = solve_in_stages(lay_out_spot(spot, locks, sample), goal, threads, go_on)
    engine, chip = minimiser.engine, chip_of(spot)
    values, best = (values_of(engine, minimiser.values(mode), chip) for mode in (EVALUATE, RESPOND))
    exploitability = minimiser.exploitability() * engine.tree.stake * chip
    outcome = Outcome(values, exploitability, minimiser.iterations, best)
    return Solution(spot, locks, sample, outcome, engine)


def memory_needed(
    spot: PostflopSpot, *, quick: bool = False, locks: Mapping[str, ArrayLike] | None = None
) -> int:
    """Return how many bytes ``solve`` would take. It checks the spot too, and takes no memory itself."""
    return lay_out_spot(spot, locks or {}, _sample(spot, quick)).bytes


def check_line(spot: PostflopSpot, line: Line, *, quick: bool = False) -> None:
    """Raise the error that the solution would, if the line is not in its tree."""
    sampled = _sample(spot, quick) is not None
    tree = tree_of(spot, quick=sampled)
    turns = Turns(tree, rules_of(spot) if sampled else None)
    follow_line(tree.root, cards_of(spot), line, chip_of(spot), turns.after_card)


def _sample(spot: PostflopSpot, quick: bool) -> Sample | None:
    return QUICK[len(players_of(spot))] if quick and len(cards_of(spot)) == 3 else None
