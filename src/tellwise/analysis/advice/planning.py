"""A plan for the whole range at a decision. Advice, review, drills and the bots all read theirs from it."""

import dataclasses
import functools
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tellwise.analysis.advice.options import action_fields, is_familiar, played_at
from tellwise.analysis.advice.reasons import plan_reasons
from tellwise.analysis.advice.records import Plan, PlanAction
from tellwise.analysis.advice.trust import Dial
from tellwise.analysis.spots.pressure import pressure_at
from tellwise.analysis.spots.spot import Spot
from tellwise.analysis.strategy.crowd import ESTIMATE, Crowd
from tellwise.analysis.strategy.effort import FULL, QUICK
from tellwise.analysis.strategy.menu import legal_play
from tellwise.analysis.strategy.solvers import solver_for
from tellwise.analysis.strategy.sound import Question, SoundPlay, steps_to
from tellwise.cards.card import Card, Cards, as_cards
from tellwise.cards.combos import COMBO_INDEX, N_COMBOS
from tellwise.cards.range import Range
from tellwise.errors import InputError
from tellwise.game.play import FOLD, Play

_HELD = 1e-3  # of the likeliest combo's weight: the others are in a range by a slip alone


class Figures(NamedTuple):
    """``[play, combo]``, for all of a ``Planning``'s plays. Values are in big blinds."""

    frequencies: NDArray[np.float64]
    sound_frequencies: NDArray[np.float64]
    values: NDArray[np.float64]


class Planning:
    """One decision, which can be answered at any trust. Sound play is worked out once, when first needed.

    ``extra`` plays are weighed besides the usual ones, and so is the play on record, if the spot's hand goes
    on. With ``cards`` there is sure to be an answer for those. One thread may use it at a time.
    """

    def __init__(
        self, spot: Spot, *, cards: Cards = (), extra: Sequence[Play] = (), quick: bool = False
    ) -> None:
        if spot.node.actor is None:
            raise InputError("The betting is over, so there is nothing to decide.")
        held, _ = as_cards(cards, spot.node.board.cards)
        if len(held) not in (0, 2):
            raise InputError(f"A player holds two cards, not {len(held)}.")
        self.spot, self.seat, self.played = spot, spot.node.actor, played_at(spot)
        self.solver = solver_for(spot.node)
        asked = sorted({legal_play(spot.node.state, play) for play in (*extra, self.played) if play})
        self.guesses = [play for play in asked if not is_familiar(spot, play)]
        """Plays that are valued, but that the plan never makes."""
        planned = tuple(play for play in asked if play not in self.guesses)
        self.question = Question(spot, steps_to(spot), QUICK if quick else FULL, planned, held)
        self.dial = Dial(spot, self.question.steps, lambda: self.sound)
        self._against_the_pool: dict[float, NDArray[np.float64]] = {}

    @functools.cached_property
    def sound(self) -> SoundPlay:
        return self.solver(self.question)

    @functools.cached_property
    def plays(self) -> list[Play]:
        return sorted({*self.sound.plays, *self.guesses})

    def for_cards(self, cards: tuple[Card, ...]) -> "Planning":
        """Return a planning that has the answer for some cards: this one, if it can be."""
        question = self.question
        if cards == question.cards or self._weights[COMBO_INDEX[cards]]:
            return self
        extra, quick = (*question.extra, *self.guesses), question.effort is QUICK
        return Planning(self.spot, cards=cards, extra=extra, quick=quick)

    def figures(self, trust: float) -> Figures:
        return Figures(
            frequencies=self._by_play(self.dial.respond(trust).frequencies),
            sound_frequencies=self._by_play(self.sound.frequencies),
            values=self._valued(lambda _, dial: dial.respond(trust).values),
        )

    @functools.cached_property
    def sound_values(self) -> NDArray[np.float64]:
        return self._valued(lambda sound, _: sound.values)

    def pool_values(self, trust: float) -> NDArray[np.float64]:
        """Return the values if the opponents played just like their pool."""

        def values(sound: SoundPlay, dial: Dial) -> NDArray[np.float64]:
            dial.respond(trust)
            return sound.values_against(self.spot.like_the_pool(keep=self.seat), trust)

        if trust not in self._against_the_pool:
            self._against_the_pool = {trust: self._valued(values)}
        return self._against_the_pool[trust]

    def plan(self, trust: float | None = None) -> Plan:
        spot, setting, blind = self.spot, self.dial.setting(trust), self.spot.hand.big_blind
        response, figures, weights = self.dial.respond(setting), self.figures(setting), self._weights
        held, shares = weights > 0, weights / weights.sum()
        frequencies = figures.frequencies @ shares
        actions = tuple(
            PlanAction(**self.fields_of(play), frequency=float(planned), sound_frequency=float(sound))
            for play, planned, sound in zip(
                self.plays, frequencies, figures.sound_frequencies @ shares, strict=True
            )
        )
        risk_bb = response.risk / blind
        grounds = self.grounds(trust)
        return Plan(
            **grounds,
            reasons=plan_reasons(self.question, self.sound, response.frequencies @ shares),
            notes=grounds["cautions"],
            gain_bb=response.gain / blind,
            max_gain_bb=response.max_gain / blind,
            risk_bb=risk_bb,
            gain_money=spot.money(response.gain / blind),
            risk_money=spot.money(risk_bb),
            actions=actions,
            range=Range(weights),
            strategy=figures.frequencies * held,
            sound_strategy=figures.sound_frequencies * held,
            values_bb=np.where(held, figures.values, np.nan),
        )

    def fields_of(self, play: Play) -> dict[str, Any]:
        """Return the fields of a ``PlanAction`` that say what a play is."""
        return action_fields(self.spot, play) | {"familiar": play in self.sound.plays}

    def grounds(self, trust: float | None) -> dict[str, Any]:
        """Return the fields of ``Grounds`` that are the same for any cards."""
        spot, estimate = self.spot, [ESTIMATE] * (self.solver is Crowd)
        return {
            "seat": self.seat,
            "board": spot.node.board.cards,
            "pot_bb": spot.node.pot_bb,
            "method": self.solver.method,
            "trust": self.dial.setting(trust),
            "evidence_trust": self.dial.evidence.trust,
            "rake": spot.rake,
            "unit": spot.payoff().unit,
            "money_per_bb": spot.money(),
            "pressure": pressure_at(spot),
            "cautions": (*estimate, *self.dial.notes(trust), *spot.predict().cautions, *spot.notes),
        }

    @functools.cached_property
    def _weights(self) -> NDArray[np.float64]:
        weights = self.sound.ranges[self.seat] / self.sound.ranges[self.seat].max()
        return weights * (weights >= _HELD)

    @functools.cached_property
    def _wider(self) -> tuple[SoundPlay, Dial]:
        """A second solve, which values the plays that the plan is not to use."""
        extra = (*self.question.extra, *(play for play in self.guesses if play.choice != FOLD))
        sound = self.solver(dataclasses.replace(self.question, extra=extra))
        return sound, Dial(self.spot, self.question.steps, lambda: sound)

    def _by_play(self, rows: NDArray[np.float64]) -> NDArray[np.float64]:
        table = np.zeros((len(self.plays), N_COMBOS))
        table[list(map(self.plays.index, self.sound.plays))] = rows
        return table

    def _valued(self, chips: Callable[[SoundPlay, Dial], NDArray[np.float64]]) -> NDArray[np.float64]:
        table = self._by_play(chips(self.sound, self.dial))
        for play in self.guesses:
            if play.choice != FOLD:
                table[self.plays.index(play)] = chips(*self._wider)[self._wider[0].plays.index(play)]
        return table / self.spot.hand.big_blind
