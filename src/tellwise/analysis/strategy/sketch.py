"""Sound play at all of one seat's decisions in a hand, roughly, with one solve for each street.

That solve has the sizes that were played on the street, and leaves the ranges for the next. It knows no later
card, and no cards of another seat.
"""

import dataclasses
import functools

import numpy as np
from numpy.typing import NDArray

from tellwise.analysis.spots.spot import Spot
from tellwise.analysis.strategy.after_flop import AfterFlop
from tellwise.analysis.strategy.before_flop import BeforeFlop, preflop_line
from tellwise.analysis.strategy.crowd import Crowd
from tellwise.analysis.strategy.effort import Effort, iterations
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
from tellwise.analysis.strategy.sound import Question, SoundPlay, Step, steps_to
from tellwise.cards.card import Card
from tellwise.cards.combos import COMBO_CLASS, COMBO_INDEX, N_COMBOS
from tellwise.game.play import FOLD
from tellwise.solver.boards import ALL_COARSE, Sample
from tellwise.solver.walk import Place

ROUGH = Effort(
    samples=(Sample(13, 1, coarse=True), ALL_COARSE, None),
    sound=iterations(20, 36, 80),
    response=iterations(12, 20, 48),
    rich=False,
    threads=1,
    for_three=Effort(
        samples=(Sample(13, 1, coarse=True), Sample(49, 4, coarse=True), None),
        sound=iterations(14, 24, 60),
        response=iterations(10, 16, 40),
        rich=False,
        threads=1,
    ),
)


class Sketch:
    """The seat's decisions up to and with ``last``. There is an answer for its ``cards``, if any."""

    def __init__(self, spot: Spot, seat: int, last: int, cards: tuple[Card, ...] = ()) -> None:
        self._spot, self._seat, self._last, self._cards = spot, seat, last, cards
        line = preflop_line(spot, SharedLine)
        assert isinstance(line, SharedLine)
        self.preflop = line
        self._solved: dict[int, tuple[StreetSoFar, Place]] = {}

    @functools.cached_property
    def steps(self) -> list[Step]:
        return steps_to(self._spot.at(self._last + 1))

    def sound(self, step: int) -> SoundPlay:
        """Before the flop this is a solve of its own, which can respond. ``preflop`` is far quicker."""
        node, play = self.steps[step]
        extra = (legal_play(node.state, play),) * (play.choice != FOLD)
        question = Question(self._spot.at(step), self.steps[:step], ROUGH, extra, self._cards)
        if not node.street:
            return BeforeFlop(question, self.preflop)
        index = next(
            index for index, taken in enumerate(self._stretches) if any(e.node is node for e in taken)
        )
        before = [each.node is node for each in self._stretches[index]].index(True)
        if count_players(node) > MOST_PLAYERS:
            return Crowd(question, as_strong_players(self._ranges(index), self._stretches[index][:before]))
        street, end = self._solve(index)
        place = Place.root(end.engine)
        for each in street.line[:before]:
            place = place.after(place.node.plays.index(each))
        return AfterFlop(question, (dataclasses.replace(street, line=street.line[:before]), place))

    @functools.cached_property
    def _stretches(self) -> list[list[Step]]:
        return stretches(self.steps)

    def _ranges(self, index: int) -> NDArray[np.float64]:
        """Return each seat's range at the start of a stretch."""
        if not index:
            return self.preflop.ranges()[:, COMBO_CLASS]
        before, taken = self._ranges(index - 1), self._stretches[index - 1]
        if count_players(taken[0].node) > MOST_PLAYERS:
            return as_strong_players(before, taken)
        return carried(before, taken[0].node, np.array(self._solve(index - 1)[1].reach))

    def _solve(self, index: int) -> tuple[StreetSoFar, Place]:
        if index not in self._solved:
            taken = self._stretches[index]
            street = StreetSoFar.of(taken[0].node, taken, self._ranges(index), self._spot.payoff())
            trembles = tuple(map(self._unforced, taken, street.trembles))
            street = dataclasses.replace(street, trembles=trembles)
            self._solved[index] = street, street.solve(ROUGH, cards=self._cards, judged=self._seat)
        return self._solved[index]

    def _unforced(self, step: Step, trembles: bytes) -> bytes:
        """The cards that are judged are not made to take the play on record, nor is any hand at the end."""
        least = np.frombuffer(trembles)
        if step is self.steps[-1]:
            return np.zeros(N_COMBOS).tobytes()
        if step.node.actor != self._seat or not self._cards:
            return trembles
        return np.where(COMBO_CLASS[COMBO_INDEX[self._cards]] == COMBO_CLASS, least.min(), least).tobytes()
