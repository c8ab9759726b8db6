"""Sound play before the flop, over the 169 hands, and its response with the others locked to the model."""

import functools
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from tellwise.analysis.spots.spot import Spot
from tellwise.analysis.strategy.menu import with_totals
from tellwise.analysis.strategy.sound import Question, Response
from tellwise.cards.combos import COMBO_CLASS
from tellwise.features.betting import advance_play
from tellwise.game.batch import Record
from tellwise.game.play import CALL, FOLD, RAISE, Play
from tellwise.models.policy.tree_strategy import Decisions, chances_at
from tellwise.solver.preflop.response import LockableGame, PreflopResponse, RivalNode
from tellwise.solver.preflop.sound import PreflopLine, plays_at
from tellwise.solver.preflop.tables import ONE_COMBO

_WORTH_ASKING = 0.001  # the chance of a node; at rarer ones the others play soundly


def preflop_line(spot: Spot, kind: type[PreflopLine] = PreflopLine) -> PreflopLine:
    """Return sound play along the hand. A play that it hardly makes is read as the pool makes it."""

    def strays(step: int) -> NDArray[np.float64]:
        node = spot.like_the_pool().at(step).node
        after = node.strategy.range_after(line.played(step) or Play(FOLD))
        return (after / node.ranges[node.state["actor"]].clip(1e-30))[ONE_COMBO]

    line = kind(spot.hand, spot.payoff(), strays)
    return line


def preflop_ranges(spot: Spot, step: int) -> NDArray[np.float64]:
    """Return ``[seat, combo]`` in sound play just before a step or, for a later step, at the flop."""
    return preflop_line(spot).ranges(step)[:, COMBO_CLASS]


def preflop_plays(spot: Spot) -> list[Play]:
    """Return the plays that sound play chooses among."""
    return plays_at(spot.node.state, max(spot.hand.bring_in, spot.hand.big_blind))


def preflop_totals(spot: Spot) -> list[int]:
    return [play.to for play in preflop_plays(spot) if play.choice == RAISE]


class BeforeFlop:
    """A ``SoundPlay``."""

    method: ClassVar[str] = "preflop solver"

    def __init__(self, question: Question, line: PreflopLine | None = None) -> None:
        """With a ``line`` of the caller's, a response does not work out the most that could be gained."""
        self._spot, step = question.spot, len(question.steps)
        self._all_out = line is None
        line = line or preflop_line(self._spot)
        usual = line.usual_plays(step)
        plain = {play for play in (*usual, *question.extra) if play.choice != RAISE}
        totals = with_totals([play.to for play in usual if play.choice == RAISE], question.totals)
        self.plays = sorted(plain | {Play(RAISE, to) for to in totals})
        self.ranges = line.ranges(step)[:, COMBO_CLASS]
        solved = line.solve(step, self.plays)
        self._game = LockableGame(solved)
        self.frequencies, self.values = (each[:, COMBO_CLASS] for each in solved.root())

    def folds(self, index: int) -> float | None:
        chance = 1.0
        for node in self._nodes:
            if node.path[0] == self.plays[index] and set(node.path[1:]) <= {Play(FOLD)}:
                folding = self._game.sound_at(node.node)[0] * (node.plays[0].choice == FOLD)
                chance *= float(np.average(folding[COMBO_CLASS], weights=self.ranges[node.seat]))
        return chance

    def respond(self, trust: float, anchor: float) -> Response:
        answer = self._respond(self._spot, trust, all_out=self._all_out)
        return Response(
            frequencies=answer.frequencies[:, COMBO_CLASS],
            values=answer.model_values[:, COMBO_CLASS],
            gain=answer.gain,
            max_gain=answer.max_gain,
            risk=answer.risk,
        ).anchored(self.frequencies, anchor)

    def values_against(self, other: Spot, trust: float) -> NDArray[np.float64]:
        return self._respond(other, trust, all_out=False).model_values[:, COMBO_CLASS]

    @functools.cached_property
    def _nodes(self) -> list[RivalNode]:
        return self._game.rival_nodes(least=_WORTH_ASKING)

    def _respond(self, spot: Spot, trust: float, *, all_out: bool) -> PreflopResponse:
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
        return self._game.respond(locks, trust=trust, ranges=node.ranges[:, ONE_COMBO], all_out=all_out)
