"""Answering a known opponent from one decision of a solved game on: the restricted Nash response."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tellwise.cards.combos import N_COMBOS, Weights
from tellwise.solver.boards import Runout
from tellwise.solver.cfr import Goal, Minimiser
from tellwise.solver.engine import Engine
from tellwise.solver.lanes import aligned_zeros
from tellwise.solver.layout import live_range
from tellwise.solver.traversal import DIFFERENTIATE, EVALUATE, RESPOND, Pass
from tellwise.solver.tree import Tree
from tellwise.solver.walk import Place

Chances = Callable[[Runout, NDArray[np.uint16]], NDArray[Any]]
"""For a board and some combos: a row for each of the rival's plays there, with each combo's chance of it."""

_LEFT_OUT = 0.005  # of a range: its least likely combos, which would cost as much time as any others


def trimmed(weights: Weights) -> Weights:
    """Return a range without its least likely combos. Equal weights stay or go together."""
    rising = np.sort(weights)
    return weights * (weights >= rising[np.searchsorted(np.cumsum(rising), _LEFT_OUT * rising.sum())])


@dataclass(frozen=True, slots=True, eq=False)
class KnownRival:
    """All that the hero needs of a rival who never changes: what each of the hero's plays gains from them."""

    gradient: NDArray[np.float32]
    reach: Weights
    """Their range, in the scale of ``gradient``."""


class Answer(NamedTuple):
    """Arrays are ``[play, combo]`` at the decision. Amounts are means over the hero's range."""

    frequencies: NDArray[np.float64]
    values: NDArray[np.float64]
    """Against the known rival, with later play by this answer."""
    gain: float
    max_gain: float
    risk: float


class Subgame:
    """The game from a place on the first street, with the ranges that get there. Its actor is the hero."""

    def __init__(self, place: Place, *, threads: int) -> None:
        whole = place.engine
        self.hero, self._threads = place.node.turn, threads
        self.tree = Tree.from_node(whole.tree, place.node)
        ranges = [each if player == self.hero else trimmed(each) for player, each in enumerate(place.reach)]
        self._engine = Engine(self.tree, whole.boards, [each / each.max() for each in ranges], threads)
        self._sound = [whole.averages_below(place.node, self._engine, player) for player in (0, 1)]
        self._root = Place.root(self._engine)
        self._frequencies = place.strategy

    def know(self, weights: Weights, chances: Chances) -> KnownRival:
        """Work out what is to be gained from a rival with this range and this strategy."""
        engine, hero, rival = self._engine, self.hero, 1 - self.hero
        first = engine.boards[0][0]
        orbits = first.orbits()
        alike = (np.bincount(orbits, weights, N_COMBOS) / np.bincount(orbits, None, N_COMBOS).clip(1))[orbits]
        ranges = list(engine.weights)
        ranges[rival] = live_range(alike, first.cards)
        fixed = Engine(self.tree, engine.boards, ranges, self._threads)
        for dealt, boards in enumerate(engine.boards):
            for board in boards if self.tree.rows[dealt, rival] else ():
                fixed.set_strategy(rival, board, chances(board, fixed.combos[rival]))
        gradient = aligned_zeros(len(fixed.tables[hero].regrets), np.float32)
        fixed.tables[hero] = fixed.tables[hero]._replace(gradient=gradient)
        fixed.run(Pass(hero, DIFFERENTIATE))
        gradient *= engine.deals / fixed.deals
        return KnownRival(gradient, ranges[rival] * engine.deals / fixed.deals)

    def answer(self, rival: KnownRival, trust: float, anchor: float, goal: Goal) -> Answer:
        """Find the best strategy if the rival is the known one with chance ``trust``, and else adapts.

        With chance ``anchor`` the decision itself is taken as in the solved game.
        """
        engine, hero, node = self._engine, self.hero, self.tree.root
        self._meet(rival)
        for tables, averages in zip(engine.tables, self._sound, strict=True):
            tables.averages[:], tables.regrets[:], tables.lock_of_row[:] = averages, 0, 0
        usual, most = (engine.run(Pass(hero, mode, 0.0, 1.0)) for mode in (EVALUATE, RESPOND))
        if not trust:
            return Answer(self._frequencies, self.values(rival), 0.0, most - usual, 0.0)
        conceded = engine.run(Pass(1 - hero, RESPOND))
        engine.lock(self._root.board, node, anchor * self._frequencies)
        Minimiser(engine, hero=hero, trust=trust).run(goal)
        return Answer(
            frequencies=engine.strategy(self._root.board, node),
            values=self.values(rival),
            gain=engine.run(Pass(hero, EVALUATE, 0.0, 1.0)) - usual,
            max_gain=most - usual,
            risk=max(0.0, engine.run(Pass(1 - hero, RESPOND)) - conceded),
        )

    def values(self, rival: KnownRival) -> NDArray[np.float64]:
        """Return what each play gains from a rival, with later play by the latest answer."""
        self._meet(rival)
        return self._root.values(Pass(self.hero, EVALUATE, 0.0, 1.0), [rival.reach])

    def _meet(self, rival: KnownRival) -> None:
        tables = self._engine.tables
        tables[self.hero] = tables[self.hero]._replace(gradient=rival.gradient)
