"""How much work goes into a plan."""

from dataclasses import dataclass

from tellwise.solver.boards import Sample
from tellwise.solver.cfr import Goal


@dataclass(frozen=True, slots=True, kw_only=True)
class Effort:
    """Tuples are for a decision on the flop, the turn and the river."""

    samples: tuple[Sample | None, Sample | None, None]
    sound: tuple[Goal, Goal, Goal]
    response: tuple[Goal, Goal, Goal]
    rich: bool
    """Whether the tree has more sizes now, and raises on the next street."""
    deals: int
    """For each hand that is simulated in a pot of three or more."""
    threads: int | None


def _iterations(flop: int, turn: int, river: int) -> tuple[Goal, Goal, Goal]:
    return Goal(0, iterations=flop), Goal(0, iterations=turn), Goal(0, iterations=river)


FULL = Effort(
    samples=(Sample(26, 4), None, None),
    sound=_iterations(70, 70, 200),
    response=_iterations(50, 50, 150),
    rich=True,
    deals=240,
    threads=None,
)
QUICK = Effort(
    samples=(Sample(13, 3), Sample(0, 13), None),
    sound=_iterations(36, 48, 100),
    response=_iterations(24, 32, 64),
    rich=False,
    deals=32,
    threads=1,
)
"""For a first answer, the first pass of a review, and a bot; always for earlier streets' ranges."""
