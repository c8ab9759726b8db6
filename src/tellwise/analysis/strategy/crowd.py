"""An estimate for four or more after the flop: the actor against two teams.

A bet gets through only if the best hand among the rivals folds, and a call has to beat that hand. So the
rivals are split in two, and each team is one player who holds the best of its members' hands. That game of
three is solved from the decision on. It leaves out what a team's second-best hand pays, and its outs.
"""

import dataclasses
import functools
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from tellwise.analysis.strategy.after_flop import AfterFlop
from tellwise.analysis.strategy.line import StreetSoFar, sound_ranges
from tellwise.analysis.strategy.sound import Question
from tellwise.cards.combos import Weights
from tellwise.models.policy.node import Node
from tellwise.solver.equities import against_one

ESTIMATE = (
    "With four or more players this is an estimate: the opponents are solved as two teams, each of which "
    "plays its best hand."
)


class Crowd(AfterFlop):
    """A ``SoundPlay``."""

    method: ClassVar[str] = "estimate"

    def __init__(self, question: Question, ranges: NDArray[np.float64] | None = None) -> None:
        """``ranges`` are each seat's in sound play, if they are known already."""
        node = question.spot.node
        self._teams = teams_at(node)
        ranges = sound_ranges(question.spot, question.steps) if ranges is None else ranges
        self._each_range = ranges * ~node.board.blocked
        against = self._each_range[node.rivals].sum(axis=0)
        self._strengths = np.nan_to_num(
            against_one(np.where(node.board.blocked, 0.0, 1.0), against, node.board.cards)
        )
        super().__init__(question)
        seat = int(node.state["actor"])
        self._each_range[seat] = self.ranges[seat]
        self.ranges = self._each_range

    def _street(self, question: Question) -> StreetSoFar:
        node = self._as_solved(dataclasses.replace(question.spot.node, ranges=self._each_range))
        return StreetSoFar.of(node, [], node.ranges, question.spot.payoff())

    def _as_solved(self, node: Node) -> Node:
        for leader, *others in self._teams:
            best = best_of(node.ranges[[leader, *others]], self._strengths)
            node = _with_deepest_stack(node.with_range(leader, best), leader, others)
            node = functools.reduce(Node.after_leaving, others, node)
        return node


def _with_deepest_stack(node: Node, leader: int, others: list[int]) -> Node:
    """Let a team's leader change stacks with its deepest member, so that the actor's options stay."""
    betting = node.betting.copy()
    stacks, totals = betting["state"]["stack"], node.state["stack"] + node.state["street_bet"]
    deepest = max([leader, *others], key=lambda seat: totals[seat])
    stacks[leader] += totals[deepest] - totals[leader]
    stacks[deepest] -= totals[deepest] - totals[leader]
    return dataclasses.replace(node, betting=betting)


def teams_at(node: Node) -> list[list[int]]:
    """Split the rivals in two. Each team's first seat plays for it: the one with most in, or most behind."""
    state, actor, count = node.state, int(node.state["actor"]), len(node.ranges)
    rivals = sorted(node.rivals, key=lambda seat: (seat - actor) % count)
    splits = (
        [seat for seat in rivals if not state["stack"][seat]],
        [seat for seat in rivals if state["waiting"] >> seat & 1 and state["stack"][seat]],
        rivals[: len(rivals) // 2],
    )
    some = next(split for split in splits if 0 < len(split) < len(rivals))
    return [
        sorted(team, key=lambda seat: (state["street_bet"][seat], state["stack"][seat], seat), reverse=True)
        for team in (some, [seat for seat in rivals if seat not in some])
    ]


def best_of(ranges: NDArray[np.float64], strengths: Weights) -> Weights:
    """Return the range of the strongest of several hands, one from each range. They may share cards."""
    _, levels = np.unique(strengths.round(6), return_inverse=True)
    chances = ranges / ranges.sum(axis=1, keepdims=True)
    at_level = np.array([np.bincount(levels, each) for each in chances])
    best_at_level = np.diff(at_level.cumsum(axis=1).prod(axis=0), prepend=0).clip(0)
    return chances.sum(axis=0) * (best_at_level / at_level.sum(axis=0).clip(1e-300))[levels]
