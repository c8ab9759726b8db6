"""Discounted counterfactual regret minimisation (Brown and Sandholm, 2019), and when to stop it."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from tellwise.errors import InputError
from tellwise.solver.engine import Engine
from tellwise.solver.traversal import EVALUATE, LEARN, RESPOND, Pass

MAX_ITERATIONS = 10_000
"""By then 16-bit storage has reached its limit, which is about 0.001% of the pot."""

# After t iterations, regrets keep t² / (t² + 8) of their size and negative ones are dropped, and iteration t
# counts t⁵ in the average. On other spots than the benchmark's that needs a fifth fewer iterations than the
# paper's exponents of 1.5 and 2.
_REGRET_DELAY, _AVERAGE_POWER = 8, 5
_GOLDEN_STEP = 40503  # 2**16 / φ: its multiples spread evenly
_FIRST_MEASURE = 16
_USUAL_RATE = 1.7  # exploitability falls about as this power of the iterations


@dataclass(frozen=True, slots=True)
class Progress:
    """How far a solve is."""

    iterations: int
    seconds: float
    exploitability: float | None
    """As last measured, as a share of the pot; None before the first measurement."""


class Goal(NamedTuple):
    """Solving ends at whichever comes first."""

    accuracy: float
    """Exploitability, as a share of the pot."""
    seconds: float = math.inf
    iterations: int = MAX_ITERATIONS

    def check(self) -> None:
        if not 0 <= self.accuracy < math.inf:
            raise InputError(f"The accuracy is a share of the pot, such as 0.005, not {self.accuracy:g}.")
        if not (self.seconds > 0 and self.iterations > 0):
            raise InputError("The time and the number of iterations must be above 0.")


class Minimiser:
    """Improves both strategies of an engine.

    With ``trust``, player ``hero`` meets the rival behind their ``gradient`` with that chance, and else
    the other player here. That is the restricted Nash response of Johanson, Zinkevich and Bowling (2007).
    """

    def __init__(self, engine: Engine, *, hero: int = 0, trust: float = 0.0, iterations: int = 0) -> None:
        self.engine, self.iterations = engine, iterations
        self._hero, self._trust = hero, trust
        self._measured = -1, math.inf

    def task(self, player: int, mode: int) -> Pass:
        """Return a pass for what the player is trying to win."""
        trust = float(self._trust) if player == self._hero else 0.0
        return Pass(player, mode, 1 - trust, trust)

    def step(self) -> None:
        """Update each player in turn."""
        done = self.iterations
        for player in (0, 1):
            self.engine.run(
                self.task(player, LEARN)._replace(
                    regret_decay=done**2 / (done**2 + _REGRET_DELAY),
                    average_decay=(done / (done + 1)) ** (_AVERAGE_POWER + 1),
                    dither=(done + 1) * _GOLDEN_STEP % 2**16,
                )
            )
        self.iterations += 1

    def exploitability(self) -> float:
        """Return the mean of what the players gain by a best response, as a share of the pot."""
        if self._measured[0] != self.iterations:
            engine, total = self.engine, 0.0
            for player in (0, 1):
                gain = engine.run(self.task(player, RESPOND))
                if self._trust or not engine.constant_sum:  # otherwise the two values cancel
                    gain -= engine.run(self.task(player, EVALUATE))
                total += gain if player == self._hero else gain * (1 - self._trust)
            self._measured = self.iterations, max(0.0, total / 2 / engine.tree.stake)
        return self._measured[1]

    def run(self, goal: Goal, go_on: Callable[[Progress], bool] | None = None) -> None:
        """Iterate until the goal is met, or ``go_on`` says no. An accuracy of 0 is never measured."""
        start, first = time.perf_counter(), self.iterations
        due, latest = first + _FIRST_MEASURE, None
        while self.iterations - first < goal.iterations:
            self.step()
            done = self.iterations - first
            if goal.accuracy and self.iterations >= due:
                latest = self.exploitability()
                # A measurement costs most of an iteration, so the next is when the goal may be in reach.
                due += max(2, round(done * min(1.5, (latest / goal.accuracy) ** (1 / _USUAL_RATE) - 1)))
            seconds = time.perf_counter() - start
            stopped = go_on is not None and not go_on(Progress(done, seconds, latest))
            if stopped or seconds * (done + 1) / done > goal.seconds:
                return
            if latest is not None and latest <= goal.accuracy:
                return
