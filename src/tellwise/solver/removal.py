"""Card removal between whole ranges."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tellwise.cards.combos import COMBO_CARDS, Weights

_WIDE_RANGE = 30  # equally likely combos


def meeting(*rivals: NDArray[Any]) -> Weights:
    """Return for each combo the weight of the deals to one or two rivals in which no card comes twice."""
    if len(rivals) == 1:
        (weights,) = rivals
        held = np.bincount(COMBO_CARDS.ravel(), np.repeat(weights, 2), 52)
        return np.maximum(weights.sum() - held[COMBO_CARDS].sum(axis=1) + weights, 0)
    # As in the exact sweep: all deals, less those with either card, plus those with both.
    (high, low), (first, second) = COMBO_CARDS.T, np.array(rivals, np.float64)
    by_cards = np.zeros((2, 52, 52))
    by_cards[:, high, low] = by_cards[:, low, high] = first, second
    deals = first * meeting(second) + second * meeting(first)
    with_card = np.bincount(COMBO_CARDS.ravel(), np.repeat(deals, 2), 52)
    held, clashing = by_cards.sum(axis=2), by_cards[0] @ by_cards[1]
    one_each = sum(
        (held[0, one] - first) * (held[1, other] - second) - clashing[one, other]
        for one, other in ((high, low), (low, high))
    )
    return np.maximum(deals.sum() / 2 - with_card[high] - with_card[low] + deals + one_each, 0)


def breadth(weights: Weights) -> float:
    """Return how many equally likely combos a range is like."""
    return float(weights.sum() ** 2 / (weights @ weights))


def are_wide(ranges: Sequence[Weights]) -> bool:
    """Tell whether so many combos are held that it matters little which cards exactly clash."""
    return min(map(breadth, ranges)) >= _WIDE_RANGE
