"""Scores of probability forecasts, with intervals that resample whole hands."""

import numpy as np
from numpy.typing import NDArray

_RESAMPLES = 400
_MAX_BLOCKS = 4000
_CALIBRATION_BINS = 15


def log_losses(chances: NDArray[np.floating], outcomes: NDArray[np.integer]) -> NDArray[np.float64]:
    """Return each forecast's loss in nats. A chance below one in a million counts as that."""
    return -np.log(np.maximum(1e-6, chances[np.arange(len(outcomes)), outcomes], dtype=np.float64))


def mean_interval(
    values: NDArray[np.floating], hands: NDArray[np.integer], *, seed: int = 0
) -> tuple[float, float]:
    """Return a 95% bootstrap interval of the mean. It resamples hands, whose decisions hang together.

    Very many hands are first dealt into a few thousand blocks, which leaves the variance as it is.
    """
    blocks = np.unique(hands, return_inverse=True)[1] % _MAX_BLOCKS
    totals, counts = np.bincount(blocks, values), np.bincount(blocks)
    drawn = np.random.default_rng(seed).integers(len(totals), size=(_RESAMPLES, len(totals)))
    low, high = np.quantile(totals[drawn].sum(axis=1) / counts[drawn].sum(axis=1), (0.025, 0.975))
    return float(low), float(high)


def calibration_bins(
    chances: NDArray[np.floating], happened: NDArray[np.bool_]
) -> tuple[NDArray[np.float64], NDArray[np.float64], NDArray[np.int64]]:
    """Return the mean forecast, the observed share and the count in each used bin of equal width."""
    bins = np.minimum((chances * _CALIBRATION_BINS).astype(int), _CALIBRATION_BINS - 1)
    counts = np.bincount(bins)
    used = counts > 0
    return (
        np.bincount(bins, chances)[used] / counts[used],
        np.bincount(bins, happened)[used] / counts[used],
        counts[used],
    )


def calibration_error(triples: NDArray[np.floating], outcomes: NDArray[np.integer]) -> float:
    """Return the expected calibration error of the likeliest choice."""
    forecast, observed, counts = calibration_bins(triples.max(axis=1), triples.argmax(axis=1) == outcomes)
    return float(np.average(np.abs(forecast - observed), weights=counts))
