"""How much work goes into a plan."""

from dataclasses import dataclass, replace

from tellwise.solver.boards import ALL_COARSE, Sample
from tellwise.solver.cfr import Goal


@dataclass(frozen=True, slots=True, kw_only=True)
class Effort:
    """Tuples are for a decision on the flop, the turn and the river."""

    samples: tuple[Sample | None, Sample | None, None]
    sound: tuple[Goal, Goal, Goal]
    response: tuple[Goal, Goal, Goal]
    rich: bool
    """Whether the tree has more sizes now, and raises on the next street."""
    threads: int | None
    for_three: "Effort | None" = None

    def for_players(self, count: int) -> "Effort":
        return self.for_three if count > 2 and self.for_three else self


def iterations(flop: int, turn: int, river: int) -> tuple[Goal, Goal, Goal]:
    return Goal(0, iterations=flop), Goal(0, iterations=turn), Goal(0, iterations=river)


FULL = Effort(
    samples=(Sample(49, 2, coarse=True), ALL_COARSE, None),
    sound=iterations(44, 60, 160),
    response=iterations(28, 44, 120),
    rich=True,
    threads=None,
    for_three=Effort(
        samples=(Sample(13, 3, coarse=True), ALL_COARSE, None),
        sound=iterations(50, 70, 200),
        response=iterations(30, 40, 120),
        rich=True,
        threads=None,
    ),
)
QUICK = Effort(
    samples=(Sample(26, 2, coarse=True), ALL_COARSE, None),
    sound=iterations(32, 44, 90),
    response=iterations(20, 28, 56),
    rich=False,
    threads=1,
    for_three=Effort(
        samples=(Sample(13, 1, coarse=True), ALL_COARSE, None),
        sound=iterations(24, 36, 100),
        response=iterations(16, 24, 64),
        rich=False,
        threads=1,
    ),
)
"""For a first answer and a bot; always for earlier streets' ranges."""
ROUGH = Effort(
    samples=(Sample(13, 1, coarse=True), ALL_COARSE, None),
    sound=iterations(30, 56, 160),
    response=iterations(12, 20, 48),
    rich=False,
    threads=1,
    for_three=Effort(
        samples=(Sample(13, 1, coarse=True), Sample(49, 4, coarse=True), None),
        sound=iterations(28, 36, 100),
        response=iterations(10, 16, 40),
        rich=False,
        threads=1,
    ),
)
"""For the many decisions of a review. Fewer iterations make false charges."""
FOR_RANGES = replace(
    ROUGH,
    sound=iterations(18, 30, 80),
    for_three=replace(ROUGH.for_players(3), sound=iterations(14, 36, 100)),
)
"""Where only whole ranges matter: on the streets before those decisions, and in line research."""
