"""The plan at a decision of the lab or a replay: for the hero's hand, and for the whole range."""

import functools
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from tellwise.analysis.advice.advise import Advice, Option, advice_from
from tellwise.analysis.advice.planning import Plan, Planning, plays_asked
from tellwise.analysis.advice.sound_line import is_heads_up
from tellwise.cards.classes import range_classes
from tellwise.errors import InputError
from tellwise.game.hand import Action, Move
from tellwise.game.table import Table
from tellwise.report.strategy import RangeStrategy, range_strategy
from tellwise.report.words import percent, short
from tellwise.solver.tree import all_in_total
from tellwise.web.hands import spots
from tellwise.web.hands.answers import raked_spot
from tellwise.web.hands.spots import Lab
from tellwise.web.queries import PlanQuery, SpotQuery
from tellwise.web.workspace import Workspace

Answer = TypeVar("Answer")

_SECONDS = 2.0
_PLANNINGS_KEPT = 6  # each holds a solved game


@dataclass(frozen=True, slots=True, kw_only=True)
class OptionView:
    action: str
    to_bb: float
    all_in: bool
    """By the effective stack."""
    label: str
    frequency: float
    """How often the plan does this with the hero's cards."""
    sound_frequency: float
    ev_bb: float
    """Against the read. Folding now is 0."""
    error_bb: float
    """Half the width of a 95% interval for the sampling error."""
    sound_ev_bb: float | None
    pool_ev_bb: float | None
    """The value if the opponents were like the pool."""
    close: bool
    """The plan mixes it in, or at trust 1 it cannot be told from the best."""
    familiar: bool
    """The model has seen enough of this size to be trusted with it."""
    fold_chance: float | None
    equity_when_called: float | None
    callers: dict[str, float] | None
    """The hands that call, as shares of value, marginal, draw and air."""
    taken: bool
    """This is what happened in the stored hand."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Grounds:
    trust: float
    evidence_trust: float
    """What the evidence supports. The default is lower where that would risk too much."""
    method: str
    money_per_bb: float | None
    """In prizes, the money that a big blind of any value stands for; null in chips."""
    reasons: list[str]
    cautions: list[str]


@dataclass(frozen=True, slots=True, kw_only=True)
class AdviceView(Grounds):
    equity: float
    exact: bool
    best: int
    """An index into ``options``."""
    pool_best: int | None
    """The best if the opponents were like the pool; None if nothing is known of them."""
    options: list[OptionView]


@dataclass(frozen=True, slots=True, kw_only=True)
class ActionView:
    action: str
    to_bb: float
    label: str
    frequency: float
    sound_frequency: float


@dataclass(frozen=True, slots=True, kw_only=True)
class PlanView(Grounds):
    seat: int
    pot_bb: float
    gain_bb: float
    """Against the read, over sound play."""
    max_gain_bb: float
    risk_bb: float | None
    """Against an opponent who knows the plan, under sound play; null with three or more players."""
    actions: list[ActionView]
    hands: RangeStrategy
    """Values are in big blinds, against the read."""


class PlanRequest:
    """One question to the plan. Its answers are kept until the library changes."""

    def __init__(self, work: Workspace, query: PlanQuery) -> None:
        self._work, self._query = work, query
        self.lab = lab = spots.resolve(
            work, SpotQuery(**query.model_dump(include=set(SpotQuery.model_fields)))
        )
        self._table = Table(lab.hand)
        if self._table.actor is None:
            raise InputError("The betting is over, so there is nothing to decide.")
        self._spot = raked_spot(work, lab)
        self.has_cards = self._table.actor == lab.hero and None not in lab.slots()

    @property
    def is_simulated(self) -> bool:
        """Then the whole range takes far more work than one hand, and has a ``Planning`` of its own."""
        return bool(self._spot.node.street) and not is_heads_up(self._spot.node)

    def advice(self) -> AdviceView:
        if self._table.actor != self.lab.hero:
            raise InputError("It is not the hero's turn.")
        if not self.has_cards:
            raise InputError("Choose the hero's two cards and the board first.")
        advice, grounds = self._answer("advice", True, functools.partial(advice_from, seconds=_SECONDS))
        real = _real_action(self._work, self.lab)
        return AdviceView(
            **_grounds(advice, grounds),
            equity=advice.equity,
            exact=advice.exact,
            best=advice.best,
            pool_best=advice.pool_best,
            options=[self._option_view(option, real) for option in advice.options],
        )

    def plan(self) -> PlanView:
        if None in self.lab.slots()[2:]:
            raise InputError("Choose the board first.")
        plan, grounds = self._answer("plan", self.has_cards and not self.is_simulated, Planning.plan)
        actions = [
            ActionView(
                action=each.action,
                to_bb=each.to / self.lab.hand.big_blind,
                label=self._label(each.action, each.to),
                frequency=each.frequency,
                sound_frequency=each.sound_frequency,
            )
            for each in plan.actions
        ]
        return PlanView(
            **_grounds(plan, grounds),
            seat=plan.seat,
            pot_bb=plan.pot_bb,
            gain_bb=plan.gain_bb,
            max_gain_bb=plan.max_gain_bb,
            risk_bb=plan.risk_bb,
            actions=actions,
            hands=range_strategy(
                plan.range.weights,
                plan.strategy,
                plan.board,
                sound=plan.sound_strategy,
                values=plan.values_bb,
            ),
        )

    def _answer(
        self, name: str, with_cards: bool, ask: Callable[[Planning, float | None], Answer]
    ) -> tuple[Answer, tuple[float, list[str]]]:
        """Return the answer, the trust that the evidence supports, and what the read cannot vouch for."""
        trust, key = self._query.trust, (self.lab.query, with_cards, self._query.quick)

        def compute() -> tuple[Answer, tuple[float, list[str]]]:
            slot = self._work.kept("plannings", lambda: functools.lru_cache(_PLANNINGS_KEPT)(_Slot))(key)
            with slot.lock:
                planning = slot.planning = slot.planning or self._new_planning(with_cards)
                return ask(planning, trust), (planning.evidence.trust, planning.notes(trust))

        return self._work.kept((name, key, trust), compute)

    def _new_planning(self, with_cards: bool) -> Planning:
        real, (low, high) = _real_action(self._work, self.lab), self._table.raise_bounds or (1, 0)
        sizes = [real.to] if real and real.move >= Move.BET and low <= real.to <= high else []
        cards = self.lab.cards if with_cards else ()
        return Planning(
            self._spot, cards=cards, extra=plays_asked(self._spot, sizes), quick=self._query.quick
        )

    def _is_all_in(self, action: str, to: int) -> bool:
        seat = self._table.actor or 0
        own = self._table.bets[seat] + self._table.stacks[seat]
        return to >= (all_in_total(self._spot.node.state) if action in ("bet", "raise") else own)

    def _label(self, action: str, to: int) -> str:
        if action not in ("bet", "raise"):
            return action.capitalize()
        blind = self.lab.hand.big_blind
        if self._is_all_in(action, to):
            return f"All-in {short(all_in_total(self._spot.node.state) / blind)}"
        if action == "raise":
            return f"Raise to {short(to / blind)}"
        return f"Bet {short(to / blind)} ({percent(to / self._table.pot)})"

    def _option_view(self, option: Option, real: Action | None) -> OptionView:
        hand = self.lab.hand
        callers = option.calling_range if hand.board else None
        most = all_in_total(self._spot.node.state)
        return OptionView(
            action=option.action,
            to_bb=option.to / hand.big_blind,
            all_in=self._is_all_in(option.action, option.to),
            label=self._label(option.action, option.to),
            frequency=option.frequency,
            sound_frequency=option.sound_frequency,
            ev_bb=option.ev_bb,
            error_bb=option.error_bb,
            sound_ev_bb=option.sound_ev_bb,
            pool_ev_bb=option.pool_ev_bb,
            close=option.close,
            familiar=option.familiar,
            fold_chance=option.fold_chance,
            equity_when_called=option.equity_when_called,
            callers=None if callers is None else range_classes(callers, hand.board).groups,
            taken=real is not None
            and (option.action, min(option.to, most)) == (real.move.name.lower(), min(real.to, most)),
        )


class _Slot:
    """Holds a ``Planning``, which one thread may use at a time."""

    def __init__(self, key: object) -> None:
        self.lock = threading.Lock()
        self.planning: Planning | None = None


def _grounds(answer: Advice | Plan, grounds: tuple[float, list[str]]) -> dict[str, Any]:
    evidence_trust, cautions = grounds
    return {
        "trust": answer.trust,
        "evidence_trust": evidence_trust,
        "method": answer.method,
        "money_per_bb": answer.money_per_bb,
        "reasons": list(answer.reasons),
        "cautions": cautions,
    }


def _real_action(work: Workspace, lab: Lab) -> Action | None:
    """What was done here in the stored hand, if the spot is still that hand's."""
    if not lab.query.hand or lab.query.player:
        return None
    hand, record = lab.hand, work.hand(lab.query.hand, lab.query.site).hand
    step = len(hand.decisions)
    same_cards = record.board[: len(hand.board)] == hand.board and record.seats[lab.hero].cards == lab.cards
    same = same_cards and record.decisions[:step] == hand.decisions and step < len(record.decisions)
    return record.decisions[step] if same else None
