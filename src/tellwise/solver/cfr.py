"""Discounted counterfactual regret minimisation (Brown and Sandholm, 2019), and when to stop it."""

import math
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tellwise.errors import InputError
from tellwise.solver.engine import Engine
from tellwise.solver.traversal import EVALUATE, LEARN, RESPOND, Pass

MAX_ITERATIONS = 10_000
"""By then 16-bit storage has reached its limit, which is about 0.001% of the pot."""

# After t iterations, regrets keep t² / (t² + delay) of their size and negative ones are dropped, and
# iteration t counts t⁶ in the average. That is faster than the paper's exponents of 1.5 and 2. Early regrets
# are as large as the stacks, so the delay grows with the root of the most that can be won, in pots.
_REGRET_DELAY, _DELAYS, _AVERAGE_POWER = 3.0, (5.0, 11.0), 6
# Every hand reaches every node a little. So the other player learns an answer to lines that nobody takes, and
# a hand's average in such a line goes on improving. After so many iterations it fades, or it would cost
# accuracy.
_TREMBLE, _TREMBLING = 3e-4, 50
_GOLDEN_STEP = 40503  # 2**16 / φ: its multiples spread evenly
# By the number of players. Exploitability falls about as this power of the iterations.
_USUAL_RATE, _FIRST_MEASURE = {2: 2.0, 3: 2.3}, {2: 20, 3: 28}
_ROUGH_ITERATIONS = 200  # by then the rough sweep's own error is most of what is left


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
    """As a share of the pot: the exploitability of two players, or the most that any of three can gain."""
    seconds: float = math.inf
    iterations: int = MAX_ITERATIONS

    def check(self) -> None:
        if not 0 <= self.accuracy < math.inf:
            raise InputError(f"The accuracy is a share of the pot, such as 0.005, not {self.accuracy:g}.")
        if not (self.seconds > 0 and self.iterations > 0):
            raise InputError("The time and the number of iterations must be above 0.")


class Minimiser:
    """Improves all strategies of an engine.

    With ``trust``, player ``hero`` meets the rivals behind their ``gradient`` with that chance, and else
    the other players here. That is the restricted Nash response of Johanson, Zinkevich and Bowling (2007).
    """

    def __init__(self, engine: Engine, *, hero: int = 0, trust: float = 0.0) -> None:
        self.engine, self.iterations = engine, 0
        self._began = time.perf_counter()
        self._latest: float | None = None
        self._hero, self._trust = hero, trust
        self._delay = float(np.clip(_REGRET_DELAY * math.sqrt(engine.unit / engine.tree.stake), *_DELAYS))
        self._measured: dict[tuple[int, bool], list[float]] = {}
        self._learning = [self.task(player, LEARN)[:4] for player in engine.tree.players]
        self._rough_until = _ROUGH_ITERATIONS * engine.may_be_rough

    def go_on_from(self, other: "Minimiser") -> None:
        """Count another's iterations as these, once the engine has been given its strategies."""
        self.iterations, self._latest, self._measured = other.iterations, other._latest, {}

    def task(self, player: int, mode: int) -> Pass:
        """Return a pass for what the player is trying to win."""
        trust = float(self._trust) if player == self._hero else 0.0
        return Pass(player, mode, 1 - trust, trust)

    def step(self) -> None:
        """Update each player in turn."""
        done, self._measured = self.iterations, {}
        regret_decay = done**2 / (done**2 + self._delay)
        average_decay = (done / (done + 1)) ** (_AVERAGE_POWER + 1)
        dither, rough = (done + 1) * _GOLDEN_STEP % 2**16, done < self._rough_until
        tremble = _TREMBLE * min(1.0, _TREMBLING / (done + 1)) ** 3
        for task in self._learning:
            self.engine.learn(Pass(*task, regret_decay, average_decay, dither, tremble, rough=rough))
        self.iterations += 1

    def values(self, mode: int, *, rough: bool = False) -> list[float]:
        """Return each player's mean value less their centre, by the strategies so far."""
        if (mode, rough) not in self._measured:
            tasks = (self.task(player, mode)._replace(rough=rough) for player in self.engine.tree.players)
            self._measured[mode, rough] = list(map(self.engine.run, tasks))
        return self._measured[mode, rough]

    def exploitability(self) -> float:
        """Return the mean of what the players gain by a best response, as a share of the pot."""
        if self._trust or not self.engine.constant_sum:
            return statistics.fmean(self._gains())
        return max(0.0, statistics.fmean(self.values(RESPOND)) / self.engine.tree.stake)  # the values cancel

    def _gains(self, *, rough: bool = False) -> list[float]:
        pairs = zip(self.values(RESPOND, rough=rough), self.values(EVALUATE, rough=rough), strict=True)
        return [
            max(0.0, best - value) * (1 if player == self._hero else 1 - self._trust) / self.engine.tree.stake
            for player, (best, value) in enumerate(pairs)
        ]

    def distance(self, accuracy: float) -> float:
        """Measure what ``Goal.accuracy`` bounds. Only an exact figure can say that the goal is met."""
        if len(self.engine.weights) == 2:
            return self.exploitability()
        rough = max(self._gains(rough=True)) if self.iterations < self._rough_until else 0
        return rough if rough > accuracy else max(self._gains())

    def run(self, goal: Goal, go_on: Callable[[Progress], bool] | None = None) -> bool:
        """Iterate until the goal is met, or ``go_on`` says no. Tell whether the accuracy was reached.

        Iterations and seconds count from the minimiser's start. An accuracy of 0 is never measured.
        """
        due = self._next_measure(goal.accuracy)
        while self.iterations < goal.iterations:
            self.step()
            reached = False
            if goal.accuracy and self.iterations >= due:
                self._latest = self.distance(goal.accuracy)
                reached = self._latest <= goal.accuracy
                due = self._next_measure(goal.accuracy)
            done, seconds = self.iterations, time.perf_counter() - self._began
            stopped = go_on is not None and not go_on(Progress(done, seconds, self._latest))
            if stopped or seconds * (done + 1) / done > goal.seconds:
                return False
            if reached:
                return True
        return False

    def _next_measure(self, accuracy: float) -> int:
        """A measurement costs most of an iteration, so the next is when the goal may be in reach."""
        players = len(self.engine.weights)
        if self._latest is None or not accuracy:
            return _FIRST_MEASURE[players]
        further = min(1.5, (self._latest / accuracy) ** (1 / _USUAL_RATE[players]) - 1)
        return self.iterations + max(2, round(self.iterations * further))
