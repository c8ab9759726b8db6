"""Answering known opponents from one decision of a solved game on: the restricted Nash response."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tellwise.cards.combos import N_COMBOS, Weights
from tellwise.solver.boards import Runout
from tellwise.solver.carrying import carry
from tellwise.solver.cfr import Goal, Minimiser
from tellwise.solver.engine import Engine
from tellwise.solver.lanes import aligned_zeros
from tellwise.solver.layout import live_range
from tellwise.solver.removal import meeting
from tellwise.solver.traversal import DIFFERENTIATE, EVALUATE, RESPOND, Pass
from tellwise.solver.tree import Tree
from tellwise.solver.walk import Place

Chances = Callable[[int, Runout, NDArray[np.uint16]], NDArray[Any]]
"""For a rival, a board and some combos: a row for each of their plays there, with each combo's chance."""

_USUAL_CALLS = 0.25  # of a whole flop range, on the river
_WORSE_EITHER_WAY, _FINE = (0.02, 0.04), 0.5  # in pots: from a rounding error to a clear loss, and its fine
_BEHIND_THE_READ = (0.04, 0.05)  # in pots: from a play that is near the best against known rivals, to not
_MAJORITY = 0.51
_LEFT_OUT = 0.005  # of a range: its least likely combos, which would cost as much time as any others


def trimmed(weights: Weights) -> Weights:
    """Return a range without its least likely combos. Equal weights stay or go together."""
    rising = np.sort(weights)
    return weights * (weights >= rising[np.searchsorted(np.cumsum(rising), _LEFT_OUT * rising.sum())])


@dataclass(frozen=True, slots=True, eq=False)
class KnownRivals:
    """All that the hero needs of rivals who never change: what each of the hero's plays gains from them."""

    gradient: NDArray[np.float32]
    reach: list[Weights]
    """Their ranges, in the scale of ``gradient``."""


class Answer(NamedTuple):
    """Arrays are ``[play, combo]`` at the decision. Amounts are means over the hero's range."""

    frequencies: NDArray[np.float64]
    values: NDArray[np.float64]
    """Against the known rivals, with later play by this answer."""
    gain: float
    max_gain: float
    risk: float
    """What a rival's best response gains, beyond what it gains from sound play. Two rivals' are added."""
    adapted_values: NDArray[np.float64] | None = None
    """If asked for: like ``values``, but against the rivals who adapt."""


class Subgame:
    """The game from a place on the first street, with the ranges that get there. Its actor is the hero.

    ``frequencies`` are the hero's sound play at the place, by default the solution's own. With the
    ``values`` of the plays against sound play, an answer shuns any that does worse than another both by those
    and against the known rivals. Such a play could only guard against a rival whom nobody expects.
    """

    def __init__(
        self,
        place: Place,
        *,
        threads: int,
        frequencies: NDArray[np.float64] | None = None,
        values: NDArray[np.float64] | None = None,
    ) -> None:
        whole = place.engine
        self.hero, self._threads = place.node.turn, threads
        self.tree = Tree.from_node(whole.tree, place.node)
        self.rivals = self.tree.rivals(self.hero)
        ranges = [each if player == self.hero else trimmed(each) for player, each in enumerate(place.reach)]
        self._engine = Engine(self.tree, whole.deal, [each / each.max() for each in ranges], threads)
        self._sound = [np.empty_like(each.averages) for each in self._engine.tables]
        for player, averages in enumerate(self._sound):
            carry(whole, whole.tables[player].averages, place.node, self._engine, averages, player)
        self._root = Place.root(self._engine)
        self._frequencies = place.strategy if frequencies is None else frequencies
        self._sound_values = values

    def know(self, weights: Sequence[Weights], chances: Chances) -> KnownRivals:
        """Work out what is to be gained from rivals with these ranges and these strategies."""
        engine, hero = self._engine, self.hero
        first, ranges = engine.deal.root, list(engine.weights)
        orbits = first.orbits()
        for rival, each in zip(self.rivals, weights, strict=True):
            alike = np.bincount(orbits, each, N_COMBOS) / np.bincount(orbits, None, N_COMBOS).clip(1)
            ranges[rival] = live_range(alike[orbits], first.cards)
        calling = max(self._river_calls(rival, ranges[rival], chances) for rival in self.rivals)
        share = min(1.0, calling / _USUAL_CALLS)
        fixed = Engine(self.tree, engine.deal, ranges, self._threads)
        for board in (board for street in engine.boards for board in street):
            for rival in self.rivals:
                if self.tree.rows[board.dealt, rival]:
                    fixed.set_strategy(rival, board, chances(rival, board, fixed.stand_ins(rival, board)))
        gradient = aligned_zeros(len(fixed.tables[hero].regrets), np.float32)
        fixed.tables[hero] = fixed.tables[hero]._replace(gradient=gradient)
        fixed.run(Pass(hero, DIFFERENTIATE, showdown_share=share))
        gradient *= engine.deals / fixed.deals
        one, *other = (ranges[rival] for rival in self.rivals)
        return KnownRivals(gradient, [one * engine.deals / fixed.deals, *other])

    def answer(
        self,
        known: KnownRivals,
        trust: float,
        anchor: float,
        goal: Goal,
        *,
        held: NDArray[np.float64] | None = None,
        adapted: bool = False,
        fine: float = 0.0,
    ) -> Answer:
        """Find the best strategy if the rivals are the known ones with chance ``trust``, and else adapt.

        With chance ``anchor`` the decision itself is taken as in the solved game; or each play has at least
        the chance ``held``. A play that is clearly behind against the known rivals pays a ``fine``, in pots.
        """
        engine, hero, node = self._engine, self.hero, self.tree.root
        self._meet(known)
        self._play_soundly(self.tree.players)
        usual, most = (engine.run(Pass(hero, mode, 0.0, 1.0)) for mode in (EVALUATE, RESPOND))
        if not trust:
            return Answer(self._frequencies, self.values(known), 0.0, most - usual, 0.0)
        conceded = self._conceded_by_sound_play
        gains = engine.rows(known.gradient, hero, self._root.board)[
            : len(node.plays), : len(engine.combos[hero])
        ]
        true_gains, fines = gains.copy(), self._fines(known, fine)
        engine.lock(self._root.board, node, anchor * self._frequencies if held is None else held)
        try:
            gains -= fines / trust
            Minimiser(engine, hero=hero, trust=trust).run(goal)
        finally:
            gains[:] = true_gains
        adapted_values = self._root.values(Pass(hero, EVALUATE)) if adapted else None
        self._play_soundly(self.rivals)
        return Answer(
            frequencies=engine.strategy(self._root.board, node),
            values=self.values(known),
            gain=engine.run(Pass(hero, EVALUATE, 0.0, 1.0)) - usual,
            max_gain=most - usual,
            risk=max(0.0, self._conceded() - conceded),
            adapted_values=adapted_values,
        )

    def firm_answer(self, known: KnownRivals, trust: float, anchor: float, goal: Goal, fine: float) -> Answer:
        """Like ``answer``, but a hand's usual play is seldom one that is clearly behind against known rivals.

        A first answer, in which those plays pay the ``fine``, chooses each hand's usual play. A second keeps
        that just over half the time, and is free to guard with the rest. That risks far less than the first.
        """
        first = self.answer(known, trust, anchor, goal, fine=fine)
        values = np.nan_to_num(first.values) / int(self.tree.root.state["pot"])
        near = values.max(axis=0) - values < _BEHIND_THE_READ[1]
        chances, anchored = first.frequencies * near, anchor * self._frequencies
        usual = np.arange(len(near))[:, None] == chances.argmax(axis=0)
        usual &= (chances.sum(axis=0) > 0.5) & ~near.all(axis=0)
        return self.answer(known, trust, anchor, goal, held=np.maximum(anchored, _MAJORITY * usual))

    def values(self, known: KnownRivals) -> NDArray[np.float64]:
        """Return what each play gains from known rivals, with later play by the latest answer."""
        self._meet(known)
        return self._root.values(Pass(self.hero, EVALUATE, 0.0, 1.0), known.reach)

    def _fines(self, known: KnownRivals, fine: float) -> NDArray[np.float64] | float:
        """Return what to take off the gradient of the plays that are to be shunned."""
        if self._sound_values is None:
            return 0.0
        engine, pot = self._engine, int(self.tree.root.state["pot"])
        against_them = self._root.values(Pass(self.hero, RESPOND, 0.0, 1.0), known.reach)
        both = np.nan_to_num([against_them, self._sound_values]) / pot
        behind = (both[:, :, None] - both[:, None]).min(axis=0).max(axis=0)
        fines = np.interp(behind, _WORSE_EITHER_WAY, (0, _FINE))
        fines += np.interp(both[0].max(axis=0) - both[0], _BEHIND_THE_READ, (0, fine))
        return (fines * pot * meeting(*known.reach) / engine.unit)[:, engine.combos[self.hero]]

    def _river_calls(self, rival: int, weights: Weights, chances: Chances) -> float:
        """Return about how much of a range goes on against a bet on a sampled river.

        Against those who always fold, a value owes nothing to the showdown, and correcting it would add luck.
        """
        facing = (
            node for node in self.tree.decisions[-1] if node.turn == rival and node.state["n_bets"] == 1
        )
        rows, combos = [node.row for node in facing], np.flatnonzero(weights).astype(np.uint16)
        if not (rows and self._engine.deal.showdowns):
            return 1.0
        folds = chances(rival, self._engine.boards[-1][0], combos)[rows].mean(axis=0)
        return 1 - float(np.average(folds, weights=weights[combos]))

    def _meet(self, known: KnownRivals) -> None:
        tables = self._engine.tables
        tables[self.hero] = tables[self.hero]._replace(gradient=known.gradient)

    def _play_soundly(self, players: Sequence[int]) -> None:
        engine = self._engine
        for player in players:
            tables = engine.tables[player]
            tables.averages[:], tables.regrets[:], tables.lock_of_row[:] = self._sound[player], 0, 0
            if player == self.hero:
                engine.set_strategy(player, self._root.board, self._frequencies[:, engine.combos[player]])

    def _conceded(self) -> float:
        """Return what the rivals get, each by their own best response to the strategies now."""
        engine = self._engine
        return sum(engine.run(Pass(rival, RESPOND, rough=engine.may_be_rough)) for rival in self.rivals)

    @functools.cached_property
    def _conceded_by_sound_play(self) -> float:
        return self._conceded()
