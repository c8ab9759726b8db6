"""Sound play at the decisions of one hand, roughly. Like a plan, it knows nothing of what came later."""

import functools

import numpy as np
from numpy.typing import NDArray

from tellwise.analysis.spots.spot import Spot
from tellwise.analysis.strategy.after_flop import AfterFlop
from tellwise.analysis.strategy.before_flop import BeforeFlop, preflop_line
from tellwise.analysis.strategy.crowd import Crowd
from tellwise.analysis.strategy.effort import FOR_RANGES, ROUGH, Effort
from tellwise.analysis.strategy.line import (
    MOST_PLAYERS,
    StreetSoFar,
    as_strong_players,
    carried,
    count_players,
    stretches,
)
from tellwise.analysis.strategy.menu import legal_play
from tellwise.analysis.strategy.shared_preflop import SharedLine
from tellwise.analysis.strategy.solvers import solver_for
from tellwise.analysis.strategy.sound import Question, SoundPlay, Step, steps_to
from tellwise.cards.card import Card
from tellwise.cards.combos import COMBO_CLASS
from tellwise.game.hand import Street
from tellwise.game.play import FOLD


def is_crowded_flop(step: Step) -> bool:
    """A flop of three or more takes thirty times as long to solve as one of two."""
    return step.node.street == Street.FLOP and count_players(step.node) > 2


class Sketch:
    """The decisions up to and with ``last``. Nothing is solved until it is asked for."""

    def __init__(self, spot: Spot, last: int) -> None:
        self._spot, self._last = spot, last
        self._starts: list[NDArray[np.float64]] = []

    @functools.cached_property
    def preflop(self) -> SharedLine:
        line = preflop_line(self._spot, SharedLine)
        assert isinstance(line, SharedLine)
        return line

    @functools.cached_property
    def steps(self) -> list[Step]:
        return steps_to(self._spot.at(self._last + 1))

    def sound(self, step: int, cards: tuple[Card, ...] = (), effort: Effort = ROUGH) -> SoundPlay:
        """It has the play on record, and an answer for the ``cards``.

        Before the flop this is a solve of its own, which can respond. ``preflop`` is far quicker.
        """
        node, question = self.steps[step].node, self._question(step, cards, effort)
        if not node.street:
            return BeforeFlop(question, self.preflop)
        *earlier, now = stretches(self.steps[: step + 1])
        ranges = self._ranges_after(earlier)
        if count_players(node) > MOST_PLAYERS:
            return Crowd(question, as_strong_players(ranges, now[:-1]))
        return AfterFlop(question, StreetSoFar.of(now[0].node, now[:-1], ranges, self._spot.payoff()))

    def closely(self, step: int, cards: tuple[Card, ...]) -> SoundPlay:
        """The same from the ranges that a plan has. Those are most of what sets the two apart."""
        return solver_for(self.steps[step].node)(self._question(step, cards, ROUGH))

    def _question(self, step: int, cards: tuple[Card, ...], effort: Effort) -> Question:
        node, play = self.steps[step]
        extra = (legal_play(node.state, play),) * (play.choice != FOLD)
        return Question(self._spot.at(step), self.steps[:step], effort, extra, cards)

    def _ranges_after(self, earlier: list[list[Step]]) -> NDArray[np.float64]:
        """A crowded flop is not solved for its ranges alone."""
        self._starts = self._starts or [self.preflop.ranges()[:, COMBO_CLASS]]
        for taken in earlier[len(self._starts) - 1 :]:
            ranges, first = self._starts[-1], taken[0].node
            if count_players(first) > MOST_PLAYERS or is_crowded_flop(taken[0]):
                self._starts.append(as_strong_players(ranges, taken))
            else:
                end = StreetSoFar.of(first, taken, ranges, self._spot.payoff()).solve(FOR_RANGES)
                self._starts.append(carried(ranges, first, np.array(end.reach)))
        return self._starts[len(earlier)]
