"""The work on one flop: learning what the plan does, and valuing rules beside it. Workers run it."""

import dataclasses
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tellwise.analysis.advice.trust import anchor_for
from tellwise.analysis.flops.boards import Board, chance_of
from tellwise.analysis.flops.planned import BoardPlan, PlanStudy
from tellwise.analysis.gameplan.rules import Lesson, Rules, chances_by
from tellwise.analysis.gameplan.traits import traits_on
from tellwise.analysis.strategy.after_flop import AfterFlop
from tellwise.analysis.strategy.effort import QUICK
from tellwise.game.play import Play
from tellwise.solver.boards import Sample
from tellwise.solver.cfr import Goal
from tellwise.solver.response import Answer

_EFFORT = dataclasses.replace(QUICK, samples=(Sample(13, 2, coarse=True), None, None))
"""Rules are for classes of hands on many flops, in which the luck of a small sample of runouts cancels."""
_TRIAL = Goal(0, iterations=30)  # more than a quick plan's: later play settles slowly where ranges are fixed


class _Holdable(AfterFlop):
    def learned(self, trust: float) -> Answer:
        return self._game.answer(self._read, trust, anchor_for(trust), _EFFORT.response[0], adapted=True)

    def tried(self, trust: float, held: NDArray[np.float64] | None = None) -> Answer:
        return self._game.answer(self._read, trust, anchor_for(trust), _TRIAL, held=held)


class Outcome(NamedTuple):
    """Beside sound play, in big blinds."""

    gain: float
    risk: float
    alone: float
    """The gain if all later play is sound."""


class Trial(NamedTuple):
    weight: float
    trust: float
    plan: Outcome
    rules: list[Outcome]


class _Flop:
    def __init__(self, study: PlanStudy, flop: Board) -> None:
        self.plan = plan = BoardPlan(study.on(flop), None, _EFFORT, _Holdable)
        assert isinstance(plan.sound, _Holdable)
        self.game, self.traits = plan.sound, traits_on(flop)
        self.trust = plan.dial.evidence.trust
        self.weight = chance_of(flop, study.ranges) * plan.chance


def learn(study: PlanStudy, flop: Board) -> tuple[Sequence[Play], Lesson]:
    at = _Flop(study, flop)
    answer = at.game.learned(at.trust)
    assert answer.adapted_values is not None
    values = at.trust * answer.values + (1 - at.trust) * answer.adapted_values
    held = (at.plan.shares > 0) & np.isfinite(values).all(axis=0)
    pot = int(at.plan.spot.node.state["pot"])
    whole = Lesson(
        traits=at.traits,
        weights=at.weight * at.plan.shares,
        frequencies=answer.frequencies,
        values=values / pot,
        read_values=answer.values / pot,
    )
    return at.game.plays, Lesson(
        **{name: rows[..., held] for name, rows in dataclasses.asdict(whole).items()}
    )


def try_out(study: PlanStudy, tried: Sequence[Rules], flop: Board) -> Trial:
    """Hold the decision to each set of rules, and solve the plan for the rest of the hand anew."""
    at = _Flop(study, flop)
    shares, blind = at.plan.shares, study.spot.hand.big_blind
    then_soundly = np.nan_to_num(at.game.tried(0.0).values)

    def outcome(held: NDArray[np.float64] | None) -> Outcome:
        answer = at.game.tried(at.trust, held)
        alone = ((answer.frequencies - at.game.frequencies) * then_soundly).sum(axis=0) @ shares
        return Outcome(answer.gain / blind, answer.risk / blind, float(alone) / blind)

    return Trial(
        at.weight,
        at.trust,
        outcome(None),
        [outcome(chances_by(rules, at.traits)) for rules in tried],
    )
