"""The ways that a showdown can go for a player, and what each pays."""

import numpy as np
from numpy.typing import NDArray

from tellwise.game.batch import Records
from tellwise.game.hand import MAX_SEATS
from tellwise.game.payoff import Payoff, settle
from tellwise.jit import kernel

LOSE, TIE, WIN = range(3)
"""The outcomes against one rival. Against two, an outcome is ``3 * first + second``, or one of the next."""
BOTH_BETTER, BOTH_WORSE = 9, 11
"""Plus 0 or 1: the player loses to both rivals, or beats both, and that rival has the better hand of the two.

In chips that makes no difference. In prizes it does, since it decides who is knocked out.
"""

# For each outcome, the ranks of the player's hand and of the rivals'.
_RANKS: dict[int, list[tuple[int, ...]]] = {
    2: [(2, 3), (2, 2), (2, 1)],
    3: [
        *((2, first, second) for first in (3, 2, 1) for second in (3, 2, 1)),
        *((2, 4, 3), (2, 3, 4), (2, 1, 0), (2, 0, 1)),
    ],
}


def _in_first_ranks(count: int) -> NDArray[np.int64]:
    """Return, for each player and outcome, the first player's outcome at the same showdown."""

    def order(ranks: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(sorted(ranks).index(rank) for rank in ranks)

    orders = [order(ranks) for ranks in _RANKS[count]]
    return np.array(
        [
            [orders.index((*rivals[:player], own, *rivals[player:])) for own, *rivals in orders]
            for player in range(count)
        ]
    )


_SHOWDOWNS = {count: (np.array(ranks), _in_first_ranks(count)) for count, ranks in _RANKS.items()}


@kernel
def _settle_each(
    ends: Records, payoff: Payoff, seats: NDArray[np.int64], showdowns: NDArray[np.int64]
) -> NDArray[np.float64]:
    ranks = np.zeros((1, MAX_SEATS), np.int64)
    values, results = np.empty(MAX_SEATS), np.empty((len(ends), len(seats), len(showdowns)))
    for showdown in range(len(showdowns)):
        for player, seat in enumerate(seats):
            ranks[0, seat] = showdowns[showdown, player]
        for end in range(len(ends)):
            settle(ends[end], payoff, ranks, values)
            for player, seat in enumerate(seats):
                results[end, player, showdown] = values[seat]
    return results


def settle_all(ends: Records, payoff: Payoff, seats: tuple[int, ...]) -> NDArray[np.float64]:
    """Return ``[end, player, outcome]``: what the hand's result is worth. A folded hand's rank is ignored."""
    showdowns, outcomes = _SHOWDOWNS[len(seats)]
    return np.take_along_axis(_settle_each(ends, payoff, np.array(seats), showdowns), outcomes[None], axis=2)


def is_constant_sum(payoffs: NDArray[np.float64], tolerance: float) -> bool:
    """Tell whether the players' values from ``settle_all`` add up to the same however the hand ends."""
    outcomes = np.argsort(_SHOWDOWNS[payoffs.shape[1]][1], axis=1)
    return bool(np.ptp(np.take_along_axis(payoffs, outcomes[None], axis=2).sum(axis=1)) < tolerance)


def all_tie(count: int) -> int:
    """Return the outcome in which so many players have equal hands."""
    return TIE if count == 2 else 3 * TIE + TIE


def coefficients(payoffs: NDArray[np.float64]) -> NDArray[np.float64]:
    """Turn ``[outcome, end]`` into the rows that the sweeps multiply by.

    For two: what a win adds to a tie, what a tie adds to a loss, and a loss. For three: the outcomes, in
    which the last four count from the one where the two rivals tie.
    """
    if len(payoffs) == 3:
        return np.diff(payoffs, axis=0, prepend=0)[::-1]
    tied = payoffs[[3 * LOSE + LOSE] * 2 + [3 * WIN + WIN] * 2]
    return np.concatenate([payoffs[:BOTH_BETTER], payoffs[BOTH_BETTER:] - tied])
