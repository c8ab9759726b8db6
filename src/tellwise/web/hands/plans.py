"""The plan at a decision of the lab or a replay: for the hero's hand, and for the whole range."""

import dataclasses
import functools
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from tellwise.analysis.advice.advise import advice_from
from tellwise.analysis.advice.planning import Planning
from tellwise.analysis.advice.records import Advice, Plan
from tellwise.analysis.spots.spot import Spot
from tellwise.errors import InputError
from tellwise.report.strategy import RangeStrategy, range_strategy
from tellwise.web.hands import spots
from tellwise.web.hands.answers import raked_spot
from tellwise.web.hands.spots import Lab
from tellwise.web.queries import PlanQuery, SpotQuery
from tellwise.web.workspace import Workspace

Answer = TypeVar("Answer")

_PLANNINGS_KEPT = 6  # each holds a solved game


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class PlanByCombo(Plan):
    hands: RangeStrategy
    """The plan's arrays, by combo. Values are in big blinds, against the read."""


class PlanRequest:
    """One question to the plan. Its answers are kept until the library changes."""

    def __init__(self, work: Workspace, query: PlanQuery) -> None:
        self._work, self._query = work, query
        self.lab = lab = spots.resolve(
            work, SpotQuery(**query.model_dump(include=set(SpotQuery.model_fields)))
        )
        self.spot = _as_stored(work, lab, raked_spot(work, lab))
        if self.spot.node.actor is None:
            raise InputError("The betting is over, so there is nothing to decide.")
        self.has_cards = self.spot.node.actor == lab.hero and None not in lab.slots()

    def advice(self) -> Advice:
        if self.spot.node.actor != self.lab.hero:
            raise InputError("It is not the hero's turn.")
        if not self.has_cards:
            raise InputError("Choose the hero's two cards and the board first.")
        return self._answer(advice_from, with_cards=True)

    def plan(self) -> PlanByCombo:
        if None in self.lab.slots()[2:]:
            raise InputError("Choose the board first.")
        return self._answer(_plan_by_combo, with_cards=self.has_cards)

    def _answer(self, ask: Callable[[Planning, float | None], Answer], *, with_cards: bool) -> Answer:
        trust, quick, cards = self._query.trust, self._query.quick, self.lab.cards if with_cards else ()
        key = self.lab.query, with_cards, quick

        def compute() -> Answer:
            slot = self._work.kept("plannings", lambda: functools.lru_cache(_PLANNINGS_KEPT)(_Slot))(key)
            with slot.lock:
                slot.planning = slot.planning or Planning(self.spot, cards=cards, quick=quick)
                return ask(slot.planning, trust)

        return self._work.kept((ask, key, trust), compute)


class _Slot:
    """Holds a ``Planning``, which one thread may use at a time."""

    def __init__(self, key: object) -> None:
        self.lock = threading.Lock()
        self.planning: Planning | None = None


def _plan_by_combo(planning: Planning, trust: float | None) -> PlanByCombo:
    plan = planning.plan(trust)
    hands = range_strategy(
        plan.range.weights, plan.strategy, plan.board, sound=plan.sound_strategy, values=plan.values_bb
    )
    return PlanByCombo(
        **{each.name: getattr(plan, each.name) for each in dataclasses.fields(plan)}, hands=hands
    )


def _as_stored(work: Workspace, lab: Lab, spot: Spot) -> Spot:
    """Where the lab's spot is still a stored hand's, let that hand go on, so that what was played counts."""
    if not lab.query.hand or lab.guests:
        return spot
    hand, record = lab.hand, work.hand(lab.query.hand, lab.query.site).hand
    step = len(hand.decisions)
    money = [[(seat.stack, seat.ante) for seat in each.seats] for each in (hand, record)]
    same = money[0] == money[1] and record.board[: len(hand.board)] == hand.board
    if not (same and record.decisions[:step] == hand.decisions and step < len(record.decisions)):
        return spot
    return dataclasses.replace(spot, hand=record, step=step)
