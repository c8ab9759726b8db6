"""Sound play for two or three after the flop, and its response with the opponents locked to the model."""

import dataclasses
import functools
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from tellwise.analysis.spots.spot import Spot
from tellwise.analysis.strategy.line import StreetSoFar, street_at
from tellwise.analysis.strategy.sound import Question, Response, without_noise
from tellwise.cards.combos import N_COMBOS, Weights
from tellwise.features.betting import advance_play
from tellwise.game.batch import Record
from tellwise.game.hand import Street
from tellwise.game.play import FOLD
from tellwise.models.policy.node import Node
from tellwise.models.policy.tree_strategy import Decisions, chances_at
from tellwise.parallel import cores
from tellwise.solver.response import KnownRivals, Subgame
from tellwise.solver.traversal import EVALUATE, Pass
from tellwise.solver.tree import DEAL, TreeNode

_CLEARLY_WORSE = 0.04  # of the pot: a play that loses so much is left over from early iterations
_LEFT_SOUND_PLAY = (0.55, 0.85)
"""The share of a read range that lies outside the sound one, from which and at which it takes its place. The
model's ranges are smoother than a solver's, so half is usual."""
_FIRM = (0.3, 0.6)
"""Between these trusts a river plan goes from being anchored in sound play to being firm: a hand's usual play
is not one that the read has clearly behind. The backtest proves the read's values on the river alone."""
_FINE = 0.2  # of the pot: how much safety firmness is worth


class AfterFlop:
    """A ``SoundPlay``."""

    method: ClassVar[str] = "solver"

    def __init__(self, question: Question, street: StreetSoFar | None = None) -> None:
        """``street`` is the betting up to the decision with the ranges before it, if they are known."""
        self._spot, street = question.spot, street or self._street(question)
        self._start = question.steps[-len(street.line)].node if street.line else self._spot.node
        self._effort = question.effort.for_players(street.players)
        self._place = place = street.solve(question.effort, question.totals, question.cards)
        self.plays = place.node.plays
        self.values = place.values(Pass(place.node.turn, EVALUATE))
        self.frequencies = _settled(place.strategy, self.values / int(place.node.state["pot"]))
        self.ranges = np.zeros_like(self._spot.node.ranges)
        self.ranges[list(place.engine.tree.seats)] = place.reach

    def folds(self, index: int) -> float | None:
        after, chance = self._place.after(index), 1.0
        while after.node.plays and after.node.turn != self._place.node.turn:
            chance *= float(after.strategy[FOLD] @ after.shares(after.node.turn))
            after = after.after(FOLD)
        return chance

    def respond(self, trust: float, anchor: float) -> Response:
        goal = self._effort.response[self._spot.node.street - 1]
        firmness = float(np.interp(trust, _FIRM, (0, 1))) * (self._spot.node.street == Street.RIVER)
        if firmness and trust < 1:
            answer = self._game.firm_answer(
                self._read, trust, anchor * (1 - firmness), goal, _FINE * firmness
            )
        else:
            answer = self._game.answer(self._read, trust, anchor, goal)
        return Response(
            frequencies=without_noise(answer.frequencies),
            values=answer.values,
            gain=answer.gain,
            max_gain=answer.max_gain,
            risk=answer.risk,
        )

    def values_against(self, other: Spot, trust: float) -> NDArray[np.float64]:
        return self._game.values(self._know(other))

    def _street(self, question: Question) -> StreetSoFar:
        return street_at(question.spot, question.steps)

    def _as_solved(self, node: Node) -> Node:
        """Return the model's node with the players that the solver has."""
        return node

    @functools.cached_property
    def _game(self) -> Subgame:
        """A rival who has left sound play adapts with what they could really have brought to this street."""
        place, engine = self._place, self._place.engine
        reach, read = list(place.reach), self._as_solved(self._start).ranges
        for rival in engine.tree.rivals(place.node.turn):
            alike = engine.deal.root.orbits()
            reach[rival] = reach[rival] * _towards(
                engine.weights[rival], read[engine.tree.seats[rival]], alike
            )
        guarded = dataclasses.replace(place, reach=tuple(reach))
        threads = self._effort.threads or cores()
        return Subgame(guarded, threads=threads, frequencies=self.frequencies, values=self.values)

    @functools.cached_property
    def _read(self) -> KnownRivals:
        return self._know(self._spot)

    @functools.cached_property
    def _decisions(self) -> dict[tuple[int, int], Decisions]:
        """By rival and the number of cards dealt."""
        tree = self._game.tree
        bettings: dict[TreeNode, Record] = {}

        def walk(node: TreeNode, betting: Record) -> None:
            bettings[node] = betting
            if node.turn == DEAL:
                walk(node.children[0], betting)
            for play, child in zip(node.plays, node.children, strict=False):
                after = betting.copy()
                advance_play(after, play.choice, play.to)
                walk(child, after)

        walk(tree.root, self._as_solved(self._spot.node).betting)
        return {
            (rival, dealt): Decisions.of(
                [(bettings[node], node.plays) for node in nodes if node.turn == rival]
            )
            for rival in self._game.rivals
            for dealt, nodes in enumerate(tree.decisions)
        }

    def _know(self, spot: Spot) -> KnownRivals:
        node, decisions = self._as_solved(spot.node), self._decisions
        return self._game.know(
            list(node.ranges[node.rivals]),
            lambda rival, board, combos: chances_at(
                node.policy, node.reads, decisions[rival, board.dealt], board.cards, combos
            ),
        )


def _towards(sound: Weights, read: Weights, alike: NDArray[np.integer]) -> Weights:
    """Return the factors that move a sound range towards the read one, if the two are far apart.

    Whoever has played soundly keeps the sound range. ``alike`` numbers the combos that must share a weight.
    """
    read = (np.bincount(alike, read, N_COMBOS) / np.bincount(alike, None, N_COMBOS).clip(1))[alike]
    sound = sound / sound.sum()
    strayed = np.interp(np.abs(read - sound).sum() / 2, _LEFT_SOUND_PLAY, (0, 1))
    return 1 - strayed + strayed * np.divide(read, sound, out=np.zeros(N_COMBOS), where=sound > 0)


def _settled(strategy: NDArray[np.float64], values: NDArray[np.float64]) -> NDArray[np.float64]:
    """Move each hand's chance of a clearly worse play to its best one. ``values`` are in pots."""
    known = np.nan_to_num(values)
    kept = strategy * (known >= known.max(axis=0) - _CLEARLY_WORSE)
    kept[known.argmax(axis=0), np.arange(kept.shape[1])] += (strategy - kept).sum(axis=0)
    return without_noise(kept)
