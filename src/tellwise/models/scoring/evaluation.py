"""Scoring the model and its baselines on a library's later hands."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tellwise.errors import InputError
from tellwise.features.decisions import Decisions, has_size
from tellwise.game.batch import Records
from tellwise.game.hand import Street
from tellwise.library.library import Library, load_batch
from tellwise.models.model import Model, forecast_all, was_fitted_on
from tellwise.models.scoring import baselines
from tellwise.models.scoring.metrics import calibration_bins, calibration_error, log_losses, mean_interval
from tellwise.models.timeline import history_at
from tellwise.models.training.dataset import CardsUsed, cards_count
from tellwise.models.training.train import fit_library, split_at
from tellwise.progress import Progress, portion

TELLWISE, COUNTS, LIGHTGBM, LIGHTGBM_THESIS = "tellwise", "counts", "lightgbm", "lightgbm-thesis"
DEFAULT_METHODS = (COUNTS, "specific", LIGHTGBM_THESIS, LIGHTGBM)
MAX_HANDS = 150_000
"""Of a larger library only the latest hands are used, which keeps an evaluation within about 4 GB."""
_MIN_HANDS = 100
_HANDS_SEEN = (0, 1, 20, 100, 1000)
_CHOICES = ("fold", "call", "raise")


@dataclass(frozen=True, slots=True)
class Estimate:
    """A mean over decisions, and its 95% interval from resampling hands."""

    value: float
    low: float
    high: float


@dataclass(frozen=True, slots=True)
class Score:
    """How well one method predicts fold, call or raise. Losses are in nats."""

    method: str
    decisions: int
    """Some classic methods cover only a player's first action on the flop, turn and river."""
    log_loss: Estimate
    accuracy: Estimate
    calibration_error: float
    gap: Estimate
    """This method's log loss less Tellwise's, on the same decisions."""


@dataclass(frozen=True, slots=True)
class Slice:
    """Tellwise's score on some of the decisions, such as those of one street."""

    label: str
    decisions: int
    log_loss: float
    gain: Estimate
    """In nats, over per-player counts."""


@dataclass(frozen=True, slots=True)
class Calibration:
    """For one choice, in bins of like forecasts: the mean forecast, and how often it came true."""

    choice: str
    forecast: tuple[float, ...]
    observed: tuple[float, ...]


@dataclass(frozen=True, slots=True)
class SizeScore:
    """How well the size of a bet or raise is predicted, beside a histogram of sizes."""

    bets: int
    log_loss: Estimate
    histogram_log_loss: Estimate


@dataclass(frozen=True, slots=True)
class RangeScore:
    """Over decisions after the flop whose cards are known."""

    decisions: int
    bits: Estimate
    coverage: float
    """How often the likeliest combos that hold 90% of the weight contain the true one."""
    known_share: float
    """Of all decisions after the flop. Below 1 the known hands are not typical ones."""


@dataclass(frozen=True, slots=True)
class Evaluation:
    """What ``evaluate`` measured on the later hands."""

    model: str
    """In words, which model was scored."""
    earlier_hands: int
    scored_hands: int
    scores: tuple[Score, ...]
    """Tellwise's comes first."""
    calibration: tuple[Calibration, ...]
    confusion: tuple[tuple[int, ...], ...]
    """Counts by what was done, then by what was thought likeliest: fold, call, raise."""
    by_street: tuple[Slice, ...]
    by_hands_seen: tuple[Slice, ...]
    sizes: SizeScore | None
    ranges: RangeScore | None
    notes: tuple[str, ...] = ()
    """Sentences on methods that had to be left out."""


class HeldOut(NamedTuple):
    """A model that has not seen the hands from the position ``first`` on, and a few words ``about`` it."""

    model: Model
    about: str
    first: int


def hold_out(
    library: Library,
    model: Model | None,
    last: float,
    *,
    from_scratch: bool,
    cards: CardsUsed = "all",
    seed: int,
    progress: Progress,
) -> HeldOut:
    """Set the ``last`` share of the hands aside. Check that ``model`` has not seen them, or else fit one."""
    start = max(0, len(library) - MAX_HANDS)
    count = len(library) - start
    cut = split_at(count, 1 - last)
    if count < _MIN_HANDS or cut == count:
        raise InputError(f"An evaluation needs at least {_MIN_HANDS} hands, and a share of them to score.")
    later = load_batch(library, start=start + cut)
    if model is None:
        from_scratch = from_scratch or was_fitted_on(Model.bundled(), later)
        fit = fit_library(
            library,
            stop=start + cut,
            base=None if from_scratch else Model.bundled(),
            cards=cards,
            seed=seed,
            progress=progress,
        )
        model = fit.model
        about = "the bundled model, as adapting it to the earlier hands did not help"
        if any(each.kept for each in fit.fits):
            about = (
                "fitted to the earlier hands alone"
                if from_scratch
                else "the bundled model, adapted to the earlier hands"
            )
    elif was_fitted_on(model, later):
        raise InputError(
            "That model was fitted on some of the hands to score. Leave it out, and one is fitted."
        )
    else:
        about = "the model as given"
    return HeldOut(model, about, start + cut)


def evaluate(
    library: Library,
    *,
    model: Model | None = None,
    last: float = 0.3,
    from_scratch: bool = False,
    cards: CardsUsed = "all",
    methods: Sequence[str] = DEFAULT_METHODS,
    seed: int = 0,
    progress: Progress | None = None,
) -> Evaluation:
    """Score every decision in the ``last`` share of the hands, by methods fitted on the hands before.

    Without ``model``, one is fitted as ``train`` would, and not stored. A ``model`` that was fitted
    on the scored hands is refused.
    """
    methods, notes = _usable(methods)
    fitting = 0.6 if model is None else 0  # of all the work
    model, about, first_hand = hold_out(
        library,
        model,
        last,
        from_scratch=from_scratch,
        cards=cards,
        seed=seed,
        progress=portion(progress, 0, fitting),
    )
    start = max(0, len(library) - MAX_HANDS)
    batch, cut = load_batch(library, start=start), first_hand - start
    decisions = history_at(library, start, model=model).describe(batch)
    first = int(np.searchsorted(decisions.rows["hand"], cut))
    rows = decisions.rows[first:]
    forecasts = forecast_all(
        model, dataclasses.replace(decisions, rows=rows, inputs=decisions.inputs[first:])
    )
    triples = forecasts["triple"]
    losses = log_losses(triples, rows["choice"])
    gains = log_losses(baselines.player_counts(decisions)[first:], rows["choice"]) - losses
    scores = [_score(TELLWISE, rows, triples, losses)]
    for done, method in enumerate(methods):
        portion(progress, fitting, 1)(done, len(methods))
        covered, theirs = _baseline(method, decisions, cut, first, seed)
        if len(theirs):
            scores.append(_score(method, rows[covered], theirs, losses[covered]))
    seen = rows["hands_seen"]
    bands = {
        f"{low}" if high == low + 1 else f"{low} to {high - 1}": (low <= seen) & (seen < high)
        for low, high in pairwise(_HANDS_SEEN)
    }
    bands[f"{_HANDS_SEEN[-1]} or more"] = seen >= _HANDS_SEEN[-1]
    return Evaluation(
        model=about,
        earlier_hands=cut,
        scored_hands=len(batch) - cut,
        scores=tuple(scores),
        calibration=tuple(_calibration(rows, triples, choice) for choice in range(3)),
        confusion=tuple(
            map(
                tuple,
                np.bincount(3 * rows["choice"] + triples.argmax(axis=1), minlength=9).reshape(3, 3).tolist(),
            )
        ),
        by_street=_slices(
            {street.name.lower(): rows["street"] == street for street in Street}, rows, losses, gains
        ),
        by_hands_seen=_slices(bands, rows, losses, gains),
        sizes=_size_score(decisions.rows[:first], rows, forecasts),
        ranges=_range_score(rows, forecasts, cards_count(batch, "all")[rows["seat"]]),
        notes=notes,
    )


def _usable(methods: Sequence[str]) -> tuple[Sequence[str], tuple[str, ...]]:
    """Return the methods that can run on this machine, and a sentence on those that cannot."""
    from tellwise.models.classic.methods import METHODS  # scikit-learn is slow to load

    known = [COUNTS, LIGHTGBM, LIGHTGBM_THESIS, *METHODS]
    if unknown := [method for method in methods if method not in known]:
        raise InputError(f"There is no method {unknown[0]!r}. Choose from: {', '.join(known)}.")
    others = [method for method in methods if method not in (LIGHTGBM, LIGHTGBM_THESIS)]
    if len(others) < len(methods) and (trouble := baselines.boosting_trouble()):
        return others, (trouble,)
    return methods, ()


def _baseline(
    method: str, decisions: Decisions, cut: int, first: int, seed: int
) -> tuple[NDArray[np.int64] | slice, NDArray[np.float64]]:
    """Return which of the scored decisions a method covers, and its triples for them."""
    from tellwise.features.thesis import patterns
    from tellwise.models.classic.methods import forecast

    if method == COUNTS:
        return slice(None), baselines.player_counts(decisions)[first:]
    if not first:
        raise InputError(f"{method} has to be fitted, so it needs hands before those that are scored.")
    if method in (LIGHTGBM, LIGHTGBM_THESIS):
        inputs = (
            decisions.inputs if method == LIGHTGBM else patterns(decisions.batch, every_decision=True).inputs
        )
        return slice(None), baselines.boosting(inputs, decisions.rows["choice"], first, seed=seed)
    classic = forecast(method, decisions.batch, first_scored=cut, seed=seed)
    return np.searchsorted(decisions.rows["hand"], classic.hand) + classic.step - first, classic.triples


def _estimate(values: NDArray[np.generic], rows: Records) -> Estimate:
    numbers = values.astype(np.float64)
    return Estimate(float(numbers.mean()), *mean_interval(numbers, rows["hand"]))


def _score(method: str, rows: Records, triples: NDArray[np.float64], ours: NDArray[np.float64]) -> Score:
    losses, right = log_losses(triples, rows["choice"]), triples.argmax(axis=1) == rows["choice"]
    error = calibration_error(triples, rows["choice"])
    return Score(
        method,
        len(rows),
        _estimate(losses, rows),
        _estimate(right, rows),
        error,
        _estimate(losses - ours, rows),
    )


def _calibration(rows: Records, triples: NDArray[np.float64], choice: int) -> Calibration:
    forecast, observed, counts = calibration_bins(triples[:, choice], rows["choice"] == choice)
    enough = counts >= 20
    return Calibration(_CHOICES[choice], tuple(forecast[enough].tolist()), tuple(observed[enough].tolist()))


def _slices(
    masks: dict[str, NDArray[np.bool_]],
    rows: Records,
    losses: NDArray[np.float64],
    gains: NDArray[np.float64],
) -> tuple[Slice, ...]:
    return tuple(
        Slice(label, int(mask.sum()), float(losses[mask].mean()), _estimate(gains[mask], rows[mask]))
        for label, mask in masks.items()
        if mask.any()
    )


def _size_score(earlier: Records, rows: Records, forecasts: Records) -> SizeScore | None:
    sized = has_size(rows)
    if not sized.any():
        return None
    bets = rows[sized]
    both = forecasts["sizes"][sized], baselines.size_histogram(earlier, bets)
    return SizeScore(len(bets), *(_estimate(log_losses(chances, bets["size"]), bets) for chances in both))


def _range_score(rows: Records, forecasts: Records, fair: NDArray[np.bool_]) -> RangeScore | None:
    postflop = rows["street"] > Street.PREFLOP
    known = postflop & fair
    if not known.any():
        return None
    bits, coverage = (
        _estimate(forecasts["range_bits"][known], rows[known]),
        (forecasts["range_rank"][known] < 0.9).mean(),
    )
    return RangeScore(int(known.sum()), bits, float(coverage), float(known.sum() / postflop.sum()))
