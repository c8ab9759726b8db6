"""A solved decision of push or fold, and its response to the read. Arrays run over the 169 hands."""

import dataclasses
import functools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tellwise.analysis.spots.spot import Spot
from tellwise.analysis.strategy.sound import Response
from tellwise.game.payoff import Payoff
from tellwise.game.play import FOLD, Play
from tellwise.models.policy.node import Node
from tellwise.solver.preflop.response import LockableGame, RivalNode
from tellwise.solver.preflop.tables import COMBOS, ONE_COMBO
from tellwise.solver.pushfold import PushFold, PushFoldDecision, subgame_at

_WORTH_ASKING = 0.0005  # the chance of a decision; at rarer ones the others keep to the equilibrium


class Width(NamedTuple):
    """The share of all hands with which an opponent has gone all-in or, if ``behind``, would call."""

    seat: int
    behind: bool
    read: float
    sound: float


class PushOrFold:
    """A ``Responder``, for a table whose players and posts are those of ``dealt``."""

    def __init__(self, dealt: Spot, payoff: Payoff, solution: PushFold, decision: PushFoldDecision) -> None:
        hand, subgame = subgame_at(dealt.hand, payoff, solution, decision)
        self.spot = dataclasses.replace(
            dealt, hand=dataclasses.replace(dealt.hand, seats=hand.seats, actions=hand.actions)
        )
        self._game, self._pushers = LockableGame(subgame), list(map(hand.positions.index, decision.after))
        # First in, real players also limp and make small raises, so the model is asked only about calling.
        self._nodes = [
            node
            for node in self._game.rival_nodes(least=_WORTH_ASKING)
            if decision.after or any(play.choice != FOLD for play in node.path)
        ]
        self._locks, self._read = _locks(self.spot.node, self._nodes), self.spot.node.ranges[:, ONE_COMBO]

    def respond(self, trust: float, anchor: float) -> Response:
        answer = self._game.respond(self._locks, trust=trust, ranges=self._read)
        return Response(
            frequencies=answer.frequencies,
            values=answer.model_values,
            gain=answer.gain,
            max_gain=answer.max_gain,
            risk=answer.risk,
        ).anchored(answer.sound_frequencies, anchor)

    def widths(self) -> list[Width]:
        game, read = self._game, self._read
        pushed = [
            Width(seat, False, share_of(read[seat] / read[seat].max()), share_of(game.ranges[seat]))
            for seat in self._pushers
        ]
        return pushed + [
            Width(node.seat, True, share_of(self._locks[node.node][1]), share_of(game.sound_at(node.node)[1]))
            for node in self._nodes
            if node.path[0] == game.plays[1] and set(node.path[1:]) <= {Play(FOLD)}
        ]


def share_of(chances: NDArray[np.floating]) -> float:
    return float(np.average(chances, weights=COMBOS))


def _locks(root: Node, nodes: list[RivalNode]) -> dict[int, NDArray[np.floating]]:
    """Whoever does not fold to an all-in is taken to go all-in too."""

    @functools.cache
    def node_after(path: tuple[Play, ...]) -> Node:
        return node_after(path[:-1]).after(path[-1], narrowing=False) if path else root

    folds = (node_after(each.path).strategy.choices[ONE_COMBO, FOLD] for each in nodes)
    return {each.node: np.array([fold, 1 - fold]).clip(0) for each, fold in zip(nodes, folds, strict=True)}
