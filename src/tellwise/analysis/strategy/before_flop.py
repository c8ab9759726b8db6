"""Sound play before the flop, over the 169 hands, and its response with the others locked to the model."""

import functools
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from tellwise.analysis.spots.spot import Spot
from tellwise.analysis.strategy.menu import legal_play, with_totals
from tellwise.analysis.strategy.sound import Question, Response
from tellwise.cards.combos import COMBO_CLASS, COMBO_INDEX
from tellwise.features.betting import advance_play
from tellwise.game.batch import Record
from tellwise.game.play import CALL, FOLD, RAISE, Play
from tellwise.game.rules import call_price
from tellwise.models.policy.tree_strategy import Decisions, chances_at
from tellwise.solver.preflop.options import situation, usual_plays
from tellwise.solver.preflop.response import LockableGame, PreflopResponse, RivalNode
from tellwise.solver.preflop.sound import PreflopLine
from tellwise.solver.preflop.tables import ONE_COMBO

_WORTH_ASKING = 0.001  # the chance of a node; at rarer ones the others play soundly
_NEAR = 1.6  # times a usual size, or a part of it: such a raise counts as the usual one
_CLOSE = 0.1  # of the pot: no read is asked to make up for more


def preflop_line(spot: Spot) -> PreflopLine:
    """Return sound play along the hand. A play that it hardly makes is read as the pool makes it."""

    def strays(step: int) -> NDArray[np.float64]:
        node = spot.like_the_pool().at(step).node
        after = node.strategy.range_after(line.played(step) or Play(FOLD))
        return (after / node.ranges[node.state["actor"]].clip(1e-30))[ONE_COMBO]

    line = PreflopLine(spot.hand, spot.payoff(), strays)
    return line


def preflop_ranges(spot: Spot, step: int) -> NDArray[np.float64]:
    """Return ``[seat, combo]`` in sound play just before a step or, for a later step, at the flop."""
    return preflop_line(spot).ranges(step)[:, COMBO_CLASS]


def preflop_plays(spot: Spot) -> list[Play]:
    """Return the plays that sound play chooses among."""
    state = spot.node.state
    return usual_plays(state, situation(state, max(spot.hand.bring_in, spot.hand.big_blind)))


def preflop_totals(spot: Spot) -> list[int]:
    return [play.to for play in preflop_plays(spot) if play.choice == RAISE]


def routine_steps(spot: Spot, seat: int) -> set[int]:
    """Return a seat's steps before the flop at which it plainly did the one sound thing with its cards.

    This reads solutions that many hands share, so it is far quicker than a plan.
    """
    line, steps = preflop_line(spot), set()
    own = COMBO_CLASS[COMBO_INDEX[spot.hand.seats[seat].cards]]
    for step, action in enumerate(spot.hand.decisions[: len(line)]):
        state, play = line.state(step), line.played(step)
        if action.seat != seat or play is None:
            continue
        # Below, the size that was played is the only one on offer, and would be mixed in however absurd.
        to = legal_play(state, play).to
        if not any(
            usual.choice == play.choice and usual.to / _NEAR <= to <= usual.to * _NEAR
            for usual in line.usual_plays(step)
        ):
            continue
        decision = line.decision(step, with_played=True)
        values = decision.values[:, own]
        close = values >= values[decision.played] - _CLOSE * (state["pot"] + call_price(state))
        if close.sum() == 1:
            steps.add(step)
    return steps


class BeforeFlop:
    """A ``SoundPlay``."""

    method: ClassVar[str] = "preflop solver"

    def __init__(self, question: Question) -> None:
        self._spot, step = question.spot, len(question.steps)
        line = preflop_line(self._spot)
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
        answer = self._respond(self._spot, trust)
        return Response(
            frequencies=answer.frequencies[:, COMBO_CLASS],
            values=answer.model_values[:, COMBO_CLASS],
            gain=answer.gain,
            max_gain=answer.max_gain,
            risk=answer.risk,
        ).anchored(self.frequencies, anchor)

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
