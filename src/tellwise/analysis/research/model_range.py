"""The range that the model gives players on a line. It covers the hands that were never shown too."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from tellwise.analysis.research.conditions import kinds_called
from tellwise.analysis.research.findings import by_class, matches_of
from tellwise.analysis.research.matches import WHOLE, Matches
from tellwise.analysis.spots.own_hands import spots_at
from tellwise.cards.classes import KINDS, NO_KIND, kinds_on
from tellwise.cards.combos import COMBO_CLASS, N_CLASSES
from tellwise.cards.range import Range
from tellwise.game.hand import Player
from tellwise.library.filter import EVERY_HAND, StatFilter
from tellwise.library.library import Library
from tellwise.library.questions.question import LineQuestion, split_line, street_of
from tellwise.models.model import Model

SAMPLE = 100


@dataclass(frozen=True, slots=True, kw_only=True)
class LineRange:
    """The mean of the model's ranges over the latest decisions, each read from the hands before it."""

    decisions: int
    grid: list[list[float]]
    """13×13, aces first, suited above the diagonal. The likeliest starting hand, for its combos, is 1."""
    classes: dict[str, float]
    """From the flop on: shares by group, made hand and draw, as in ``LineFindings.shown``."""


def range_of(matches: Matches, model: Model, *, sample: int = SAMPLE) -> LineRange:
    """Return the range after the question's move, or without one at its decision."""
    question, cases = matches.question, sorted(matches.page(WHOLE, 0, sample))
    allowed = Range(question.cards).weights > 0 if question.cards else True
    starting, kinds = np.zeros(N_CLASSES), np.zeros(len(KINDS))
    for spot, (_, seat, step) in zip(
        spots_at(matches.library, [case[0] for case in cases], model, exact=False), cases, strict=True
    ):
        follower = spot.start().seek(step)
        if split_line(question)[1]:
            follower.advance()
        weights = follower.node.ranges[seat] * allowed
        if street_of(question):
            kind = kinds_on(follower.node.board.cards)
            weights *= np.isin(kind, kinds_called(question.holding)) if question.holding else kind != NO_KIND
            kinds += np.bincount(kind.clip(0), weights, len(KINDS)) / weights.sum()
        starting += np.bincount(COMBO_CLASS, weights, N_CLASSES) / weights.sum()
    density = starting / np.bincount(COMBO_CLASS)
    return LineRange(
        decisions=len(cases),
        grid=(density / (density.max() or 1)).round(3).reshape(13, 13).tolist(),
        classes=by_class(dict(enumerate((kinds / max(len(cases), 1)).tolist()))),
    )


def line_range(
    library: Library,
    question: LineQuestion,
    players: Player | str | Iterable[Player | str] | None = None,
    *,
    where: StatFilter = EVERY_HAND,
    model: Model | None = None,
    sample: int = SAMPLE,
) -> LineRange:
    """Return the model's range over the latest ``sample`` decisions that ``research_line`` counts."""
    matches = matches_of(library, question, players, where)
    return range_of(matches, model or Model.of(library), sample=sample)
