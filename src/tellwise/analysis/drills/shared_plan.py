"""One full plan, and from it the advice for several hands of its range."""

import copy
import dataclasses
from collections.abc import Sequence
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from tellwise.analysis.advice.advise import Advice, advice_from
from tellwise.analysis.advice.planner import Planner
from tellwise.analysis.advice.planning import Planning
from tellwise.analysis.spots.spot import Spot
from tellwise.cards.card import Card
from tellwise.cards.combos import COMBO_INDEX
from tellwise.game.play import Play


class SharedPlan:
    """With ``cards``, the plan is made for those. One thread may use it at a time."""

    def __init__(self, spot: Spot, extra: Sequence[Play], cards: tuple[Card, ...] = ()) -> None:
        self._planning = Planning(spot, cards=cards, extra=extra)
        self.is_solved = self._planning.method != "simulation"
        """A solver answers for every hand at once. A simulation does not, so each hand costs a new one."""
        if not (self.is_solved or cards):
            self._planning = Planning(spot, extra=extra, quick=True)
        self.plan, self.plays = self._planning.plan(), list(self._planning.planner.plays)
        self._planner = cast("Planner", _OnceAgainstThePool(self._planning.planner))

    def advice(self, cards: tuple[Card, ...]) -> Advice:
        planning, question = copy.copy(self._planning), self._planning.question
        if cards != question.cards and not (self.is_solved and self.plan.range.weights[COMBO_INDEX[cards]]):
            return advice_from(Planning(planning.spot, cards=cards, extra=question.extra))
        planning.question, planning.planner = dataclasses.replace(question, cards=cards), self._planner
        return advice_from(planning)


class _OnceAgainstThePool:
    """A planner whose ``values_against`` is worked out once: advice asks the same for every hand."""

    def __init__(self, planner: Planner) -> None:
        self._planner = planner
        self._values: NDArray[np.float64] | None = None

    def __getattr__(self, name: str) -> Any:
        return getattr(self._planner, name)

    def values_against(self, other: Spot, trust: float) -> NDArray[np.float64]:
        if self._values is None:
            self._values = self._planner.values_against(other, trust)
        return self._values
