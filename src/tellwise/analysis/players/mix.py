"""How far a rate after the flop should differ because of the sizes and the opponents that were met."""

import polars as pl
from scipy.special import logit

from tellwise.analysis.research.matches import Matches, Subject
from tellwise.analysis.review.labels import QUESTIONS
from tellwise.analysis.stats.definitions import Choice
from tellwise.game.hand import Move
from tellwise.library.filter import StatFilter
from tellwise.library.library import Library
from tellwise.library.questions.lines import DIGIT_BITS, LineStep

_MOVES = {"fold": (Move.FOLD,), "call": (Move.CALL,), "raise": (Move.BET, Move.RAISE)}
_LATEST_HANDS = 3000  # of the subject: enough to tell what they meet
_PRIOR = 10  # chances at the overall rate, added to those of each size and number


def shift_for_mix(library: Library, subject: Subject, where: StatFilter, spot: str, choice: Choice) -> float:
    """Return the log odds by which the others' rate moves, if they meet what the subject met in a spot."""
    question = QUESTIONS[spot]
    digits = [digit for move in _MOVES[choice] for digit in LineStep(move).digits]
    cell = {"faced": pl.col(question.street) % (1 << DIGIT_BITS), "several": pl.col("opponents") > 1}
    matches = Matches(library, question, subject, where, latest=_LATEST_HANDS)
    parts = [
        rows.select("own", made=pl.col("digit").is_in(digits), **cell)
        for rows in matches.chances(own=True, others=True)
    ]
    if not parts:
        return 0.0
    other = ~pl.col("own")
    cells = (
        pl.concat(parts)
        .group_by(*cell)
        .agg(pl.sum("own"), met=other.sum(), made=(other & pl.col("made")).sum())
    )
    own, met, made = cells["own", "met", "made"].to_numpy().T.astype(float)
    if not (own.any() and 0 < made.sum() < met.sum()):
        return 0.0
    rates = (made + _PRIOR * made.sum() / met.sum()) / (met + _PRIOR)
    return float(logit(own @ rates / own.sum()) - logit(met @ rates / met.sum()))
