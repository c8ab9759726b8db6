"""Sound play for two players after the flop, and its response with the opponent locked to the model."""

import functools
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from tellwise.analysis.spots.spot import Spot
from tellwise.analysis.strategy.line import sound_place
from tellwise.analysis.strategy.sound import Question, Response, without_noise
from tellwise.features.betting import advance_play
from tellwise.game.batch import Record
from tellwise.game.play import FOLD
from tellwise.models.policy.tree_strategy import Decisions, chances_at
from tellwise.parallel import cores
from tellwise.solver.response import KnownRival, Subgame
from tellwise.solver.traversal import EVALUATE, Pass
from tellwise.solver.tree import DEAL, TreeNode


class HeadsUp:
    """A ``SoundPlay``."""

    method: ClassVar[str] = "solver"
    for_all_hands: ClassVar[bool] = True

    def __init__(self, question: Question) -> None:
        self._spot, self._effort = question.spot, question.effort
        self._place = place = sound_place(question)
        self.plays = place.node.plays
        self.frequencies = without_noise(place.strategy)
        self.ranges = np.zeros_like(self._spot.node.ranges)
        self.ranges[list(place.engine.tree.seats)] = place.reach

    @functools.cached_property
    def values(self) -> NDArray[np.float64]:
        return self._place.values(Pass(self._place.node.turn, EVALUATE))

    def folds(self, index: int) -> float | None:
        after = self._place.after(index)
        return float(after.strategy[FOLD] @ after.shares(after.node.turn))

    def respond(self, trust: float, anchor: float) -> Response:
        goal = self._effort.response[self._spot.node.street - 1]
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

    @functools.cached_property
    def _game(self) -> Subgame:
        return Subgame(self._place, threads=self._effort.threads or cores())

    @functools.cached_property
    def _read(self) -> KnownRival:
        return self._know(self._spot)

    @functools.cached_property
    def _decisions(self) -> list[Decisions]:
        """The rival's, by the number of cards dealt."""
        tree, rival = self._game.tree, 1 - self._game.hero
        bettings: dict[TreeNode, Record] = {}

        def walk(node: TreeNode, betting: Record) -> None:
            bettings[node] = betting
            if node.turn == DEAL:
                walk(node.children[0], betting)
            for play, child in zip(node.plays, node.children, strict=False):
                after = betting.copy()
                advance_play(after, play.choice, play.to)
                walk(child, after)

        walk(tree.root, self._spot.node.betting)
        return [
            Decisions.of([(bettings[node], node.plays) for node in street if node.turn == rival])
            for street in tree.decisions
        ]

    def _know(self, spot: Spot) -> KnownRival:
        node, decisions = spot.node, self._decisions
        return self._game.know(
            node.ranges[node.rivals[0]],
            lambda board, combos: chances_at(
                node.policy, node.reads, decisions[board.dealt], board.cards, combos
            ),
        )
