"""A plan for three or more after the flop: strong players' play, moved towards what earns most.

Each play's chance is the baseline's times exp(value / λ), as in Jacob and others (2022).
"""

import functools
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tellwise.analysis.spots.spot import Spot
from tellwise.analysis.strategy.line import sound_ranges
from tellwise.analysis.strategy.menu import legal_total, usual_totals, with_totals
from tellwise.analysis.strategy.simulation import Simulation
from tellwise.analysis.strategy.sound import Question, Response, without_noise
from tellwise.analysis.strategy.strong_players import as_strong
from tellwise.cards.combos import COMBO_CARDS, COMBO_INDEX, N_COMBOS
from tellwise.game.play import CALL, FOLD, RAISE, Play
from tellwise.game.rules import call_price, can_raise
from tellwise.models.policy.node import Node

_TEMPERATURE = 0.1  # λ in pots, at a trust of one half
_GROUPS = 20


class _Simulated(NamedTuple):
    values: NDArray[np.float64]
    errors: NDArray[np.float64]
    deals: int


class Multiway:
    """A ``SoundPlay``. With the question's ``cards`` it values those alone; else one hand of each group."""

    method: ClassVar[str] = "simulation"
    for_all_hands: ClassVar[bool] = False

    def __init__(self, question: Question) -> None:
        self._question, node = question, question.spot.node
        state, self._seat = node.state, int(node.state["actor"])
        self.plays = [Play(FOLD), Play(CALL)] if call_price(state) else [Play(CALL)]
        if can_raise(state):
            totals = with_totals(usual_totals(state, rich=question.effort.rich), question.totals)
            self.plays += sorted({Play(RAISE, legal_total(state, total)) for total in totals})
        self._strong = as_strong(node, sound_ranges(question.spot, question.steps))
        self.ranges = self._strong.ranges
        self._baseline = self._strong.strategy.over(self.plays).astype(np.float64)
        self.frequencies = without_noise(self._baseline)

    @functools.cached_property
    def values(self) -> NDArray[np.float64]:
        return self._simulate(self._strong).values

    def folds(self, index: int) -> float | None:
        after, chance = self._strong.after(self.plays[index], narrowing=False), 1.0
        while after.actor not in (None, self._seat):
            chance *= float(after.strategy.frequencies[FOLD])
            after = after.after(Play(FOLD), narrowing=False)
        return chance

    def respond(self, trust: float, anchor: float) -> Response:
        """The temperature keeps it near the baseline, so it needs no ``anchor``."""
        values, errors, deals = self._read
        known, frequencies = np.isfinite(values[0]), self.frequencies.copy()
        behind = values[:, known] - values[:, known].max(axis=0)
        if trust:
            # The simulation's own error cools the choice too, or luck would move the plan.
            pot = int(self._strong.state["pot"])
            temperature = (1 - trust) / trust * (_TEMPERATURE * pot + errors[:, known].mean(axis=0) / 2)
            moved = (self._baseline[:, known] + 1e-6) * np.exp(behind / np.maximum(temperature, 1e-9))
            frequencies[:, known] = without_noise(moved / moved.sum(axis=0))
        weights = self.ranges[self._seat, known] + 1e-12  # sound play may never have the cards asked about
        weights /= weights.sum()
        usual = (self.frequencies[:, known] * behind).sum(axis=0) @ weights
        return Response(
            frequencies=frequencies,
            values=values,
            errors=errors,
            deals=deals,
            gain=float((frequencies[:, known] * behind).sum(axis=0) @ weights - usual),
            max_gain=float(-usual),
            risk=None,
        )

    def values_against(self, other: Spot, trust: float) -> NDArray[np.float64]:
        return self._simulate(other.node).values

    @functools.cached_property
    def _read(self) -> _Simulated:
        return self._simulate(self._question.spot.node)

    @functools.cached_property
    def _stand_ins(self) -> NDArray[np.intp]:
        """For each combo, the one that is simulated for it; -1 for none."""
        stand_ins, cards = np.full(N_COMBOS, -1), self._question.cards
        if cards:
            stand_ins[COMBO_INDEX[cards]] = COMBO_INDEX[cards]
            return stand_ins
        # Each next one is the likeliest hand that the model sees as far from all chosen so far.
        weights, seen = self.ranges[self._seat], self._strong.board.embeddings
        distances = np.full(N_COMBOS, 1e9)
        for _ in range(_GROUPS):
            chosen = int(np.argmax(weights * np.sqrt(distances)))
            from_it = np.square(seen - seen[chosen]).sum(axis=1)
            stand_ins[(from_it < distances) & (weights > 0)] = chosen
            distances = np.minimum(distances, from_it)
        return stand_ins

    def _simulate(self, node: Node) -> _Simulated:
        question, blind = self._question, int(node.state["big_blind"])
        values, errors = np.full((2, len(self.plays), N_COMBOS), np.nan)
        deals = 0
        for combo in set(self._stand_ins.tolist()) - {-1}:
            simulation = Simulation(
                node,
                COMBO_CARDS[combo].tolist(),
                self.plays,
                payoff=question.spot.payoff(whole_chips=True),
                seed=question.seed,
                own_reads=self._strong.reads,
            )
            found = simulation.run(question.effort.deals * (4 if question.cards else 1))
            group = self._stand_ins == combo
            values[:, group], errors[:, group] = blind * found.means[:, None], blind * found.errors[:, None]
            deals += simulation.deals
        return _Simulated(values, errors, deals)
