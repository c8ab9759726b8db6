"""What sound play does in the real decisions of a question of line research."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tellwise.analysis.research.conditions import kinds_called
from tellwise.analysis.research.findings import subject_of
from tellwise.analysis.research.matches import WHOLE, Matches
from tellwise.analysis.review.judging import StoredSpots
from tellwise.analysis.spots.spot import Spot
from tellwise.analysis.strategy.effort import FOR_RANGES
from tellwise.analysis.strategy.sketch import Sketch
from tellwise.cards.classes import kinds_on
from tellwise.cards.combos import COMBO_CLASS
from tellwise.cards.range import Range
from tellwise.errors import InputError
from tellwise.game.hand import Player
from tellwise.game.play import CALL, FOLD, RAISE
from tellwise.library.filter import EVERY_HAND, StatFilter
from tellwise.library.library import Library
from tellwise.library.questions.question import LineQuestion, without_move
from tellwise.models.model import Model

SAMPLE = 40
_DRAWN_FROM = 1000  # of the latest decisions: each further part of a library takes time to open


@dataclass(frozen=True, slots=True, kw_only=True)
class SoundLine:
    """Means over a sample of a question's latest decisions, each with the range that sound play has there."""

    decisions: int
    fold: float
    call: float
    """With checks."""
    raise_: float
    """With bets."""
    margin: float
    """Half of the widest 95% interval of the three."""


def sound_of(
    matches: Matches, model: Model, *, sample: int = SAMPLE, between: Callable[[], object] = lambda: None
) -> SoundLine:
    """``matches`` are those of a question without a move. ``between`` is called before each solve."""
    cases = matches.page(WHOLE, 0, _DRAWN_FROM)
    cases = sorted(cases[index] for index in np.random.default_rng(0).permutation(len(cases))[:sample])
    found = []
    spots = StoredSpots(matches.library, model).at([case[0] for case in cases])
    for spot, (_, seat, step) in zip(spots, cases, strict=True):
        between()
        if (shares := _shares(spot, seat, step, matches.question)).any():
            found.append(shares)
    means = np.mean(found or np.zeros((1, 3)), axis=0).tolist()
    margin = 1.96 * np.std(found, axis=0, ddof=1).max() / len(found) ** 0.5 if found[1:] else 1.0
    return SoundLine(
        decisions=len(found), fold=means[FOLD], call=means[CALL], raise_=means[RAISE], margin=float(margin)
    )


def sound_line(
    library: Library,
    question: LineQuestion,
    players: Player | str | Iterable[Player | str] | None = None,
    *,
    where: StatFilter = EVERY_HAND,
    model: Model | None = None,
    sample: int = SAMPLE,
) -> SoundLine:
    """Return how often sound play folds, calls and raises in the chances that ``research_line`` counts."""
    if sample < 1:
        raise InputError("The `sample` must be 1 decision or more.")
    matches = Matches(library, without_move(question), subject_of(library, players, where), where)
    return sound_of(matches, model or Model.of(library), sample=sample)


def _shares(spot: Spot, seat: int, step: int, question: LineQuestion) -> NDArray[np.float64]:
    """All are 0 where sound play has none of the hands that the question asks about."""
    sketch = Sketch(spot, step)
    if spot.hand.decisions[step].street:
        sound = sketch.sound(step, effort=FOR_RANGES)
        plays, frequencies, weights = tuple(sound.plays), sound.frequencies, sound.ranges[seat]
    else:
        decision = sketch.preflop.decision(step)
        plays, frequencies = decision.plays, decision.frequencies[:, COMBO_CLASS]
        weights = sketch.preflop.ranges(step)[seat, COMBO_CLASS]
    if question.cards:
        weights = weights * (Range(question.cards).weights > 0)
    if question.holding:
        weights = weights * np.isin(kinds_on(spot.at(step).node.board.cards), kinds_called(question.holding))
    shares = np.bincount([play.choice for play in plays], frequencies @ weights, 3).astype(float)
    return shares / (shares.sum() or 1)
