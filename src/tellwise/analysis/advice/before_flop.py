"""A plan before the flop: the solver over the 169 hands, with the other seats locked to the model."""

import functools

import numpy as np
from numpy.typing import NDArray

from tellwise.analysis.advice.menu import with_totals
from tellwise.analysis.advice.planner import Question, Response, anchor_for
from tellwise.analysis.spots.spot import Spot
from tellwise.cards.combos import COMBO_CLASS
from tellwise.features.betting import advance_play
from tellwise.game.batch import Record
from tellwise.game.play import CALL, FOLD, RAISE, Play
from tellwise.models.policy.tree_strategy import Decisions, chances_at
from tellwise.solver.preflop.options import situation, usual_plays
from tellwise.solver.preflop.response import LockableGame, PreflopResponse, RivalNode
from tellwise.solver.preflop.sound import PreflopLine, solve_subgame
from tellwise.solver.preflop.tables import ONE_COMBO, bundled_tables

_WORTH_ASKING = 0.001  # the chance of a node; at rarer ones the others play soundly


class BeforeFlopPlanner:
    """A ``Planner``."""

    def __init__(self, question: Question) -> None:
        self._spot, step = question.spot, len(question.steps)
        line = PreflopLine(self._spot.hand, self._spot.payoff())
        state, ranges = line.state(step), line.ranges(step)
        usual = usual_plays(state, situation(state, line.blind))
        plain = {play for play in (*usual, *question.extra) if play.choice != RAISE}
        plain |= {Play(CALL)} if question.effort.rich else set()  # a limp is valued even where it is unsound
        totals = with_totals([play.to for play in usual if play.choice == RAISE], question.totals)
        self.plays = sorted(plain | {Play(RAISE, to) for to in totals})
        self.ranges = ranges[:, COMBO_CLASS]
        self._game = LockableGame(
            solve_subgame(
                state, line.blind, self.plays, ranges.astype(np.float32), line.payoff, bundled_tables()
            )
        )
        sound = self._game.respond({}, trust=0)
        self.sound, self.sound_values = sound.frequencies[:, COMBO_CLASS], sound.values[:, COMBO_CLASS]
        if Play(CALL) in self.plays and Play(CALL) not in usual:
            # An unsound call can beat the sound plays only until the others see which hands make it.
            call = self.plays.index(Play(CALL))
            others = np.delete(self.sound_values, call, axis=0).max(axis=0)
            self.sound_values[call] = np.minimum(self.sound_values[call], others)

    def sound_folds(self, index: int) -> float | None:
        chance = 1.0
        for node in self._nodes:
            if node.path[0] == self.plays[index] and set(node.path[1:]) <= {Play(FOLD)}:
                folding = self._game.sound_at(node.node)[0] * (node.plays[0].choice == FOLD)
                chance *= float(np.average(folding[COMBO_CLASS], weights=self.ranges[node.seat]))
        return chance

    def respond(self, trust: float) -> Response:
        answer, kept = self._respond(self._spot, trust), anchor_for(trust)
        return Response(
            frequencies=kept * self.sound + (1 - kept) * answer.frequencies[:, COMBO_CLASS],
            values=answer.model_values[:, COMBO_CLASS],
            gain=(1 - kept) * answer.gain,
            max_gain=answer.max_gain,
            risk=(1 - kept) * answer.risk,
        )

    def values_against(self, other: Spot, trust: float) -> NDArray[np.float64]:
        return self._respond(other, trust).model_values[:, COMBO_CLASS]

    @functools.cached_property
    def _nodes(self) -> list[RivalNode]:
        return self._game.rival_nodes(least=_WORTH_ASKING)

    def _respond(self, spot: Spot, trust: float) -> PreflopResponse:
        node = spot.node

        @functools.cache
        def betting_after(path: tuple[Play, ...]) -> Record:
            if not path:
                return node.betting
            betting = betting_after(path[:-1]).copy()
            advance_play(betting, path[-1].choice, path[-1].to)
            return betting

        # The model may want a call that the tree lacks. That chance is left out, and the others grow.
        offered = [sorted({*each.plays, Play(CALL)}) for each in self._nodes]
        asked = [(betting_after(each.path), plays) for each, plays in zip(self._nodes, offered, strict=True)]
        rows = iter(chances_at(node.policy, node.reads, Decisions.of(asked), (), ONE_COMBO.astype(np.uint16)))
        locks = {}
        for each, plays in zip(self._nodes, offered, strict=True):
            chances = {play: next(rows) for play in plays}
            locks[each.node] = np.array([chances[play] for play in each.plays])
        return self._game.respond(locks, trust=trust, ranges=node.ranges[:, ONE_COMBO])
