"""What the pool does in a player's place, and how far to trust the player's own few chances."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tellwise.analysis.stats.rows import (
    CHANCES,
    COUNT,
    GAME,
    N_COLUMNS,
    NET,
    SEATING,
    SETTING,
    Totals,
    groups,
)

Floats = NDArray[np.float64]

# How many chances a setting needs before its own rate outweighs that of the wider pool. Money is noisier.
_OWN_RATE_AFTER = np.where(np.arange(N_COLUMNS) < NET, 30.0, 20_000.0)
# Chances from which a player counts fully in the spread, so that regulars do not set it alone.
_FULL_WEIGHT = 20
_USUAL_SPREAD, _USUAL_SPREAD_WEIGHT = 0.08, 10.0
_FEWEST, _MOST = 2, 100


def ratio(top: Floats, bottom: Floats) -> Floats:
    """Divide, giving 0 for nothing over nothing."""
    return np.divide(top, bottom, out=np.zeros(np.broadcast(top, bottom).shape), where=bottom > 0)


def spread_between_players(players: Totals) -> Totals:
    """Measure by moments how much players' true rates differ, given totals by ``GAME``, size_band and player.

    The sums add up across parts. ``COUNT`` over ``CHANCES`` is the variance between players as a share of
    ``rate * (1 - rate)``.
    """
    counts, chances = players.sums[:, COUNT], players.sums[:, CHANCES]
    keys, group = groups(players.keys, (*GAME, "size_band"))
    everyone = players.by(keys.columns).sums[group]
    others = everyone - players.sums
    pool = ratio(others[:, COUNT], others[:, CHANCES])
    variance, by_luck = pool * (1 - pool), ratio(np.ones(1), chances)
    weight = (
        np.minimum(chances, _FULL_WEIGHT)
        / _FULL_WEIGHT
        * (others[:, CHANCES] >= _FULL_WEIGHT)
        * (chances > 1)
    )
    excess = (ratio(counts, chances) - pool) ** 2 - variance * by_luck
    sums = np.stack([weight * excess, weight * variance * (1 - by_luck)], axis=1)
    return Totals(players.keys, sums).by(GAME)


@dataclass(frozen=True, eq=False)
class Comparison:
    """A player beside the pool. Each array has the columns of ``Totals``."""

    counts: Floats
    chances: Floats
    pool: Floats
    """The pool's rate over the same mix of games, table sizes and positions as the player's chances."""
    pool_chances: Floats
    """The number of chances that this rate is as sure as; 0 where there is no pool."""
    prior: Floats
    """How many chances the pool's rate is worth in an estimate."""


def compare(own: Totals, others: Totals, spread: Totals) -> Comparison:
    """Compare a player's totals by ``SETTING`` with those of the others."""
    counts, chances = own.sums.sum(axis=0)
    # Without a chance of their own, the player is taken to get them wherever they play.
    mix = np.where(chances > 0, own.sums[:, CHANCES], own.sums[:, CHANCES, NET, None])

    widest = others.matching(own.keys, GAME)
    rates, sure_as = ratio(widest[:, COUNT], widest[:, CHANCES]), widest[:, CHANCES]
    for columns in (SEATING, SETTING):
        sums = others.matching(own.keys, columns)
        rates = (sums[:, COUNT] + _OWN_RATE_AFTER * rates) / (sums[:, CHANCES] + _OWN_RATE_AFTER)
        sure_as = np.minimum(sure_as, sums[:, CHANCES] + _OWN_RATE_AFTER)
    mix = mix * (sure_as > 0)
    mix = ratio(mix, mix.sum(axis=0))
    pool_chances = ratio(np.ones(1), ratio(mix**2, sure_as).sum(axis=0))
    pool_chances = np.minimum(pool_chances, (mix * widest[:, CHANCES]).sum(axis=0))

    excess, variance = spread.matching(own.keys.select(GAME).unique(), GAME).sum(axis=0)
    between = (excess.clip(0) + _USUAL_SPREAD * _USUAL_SPREAD_WEIGHT) / (
        variance.clip(0) + _USUAL_SPREAD_WEIGHT
    )
    prior = np.minimum((1 / between - 1).clip(_FEWEST, _MOST), pool_chances)
    return Comparison(counts, chances, (mix * rates).sum(axis=0), pool_chances, prior)


def alone(totals: Totals) -> Comparison:
    """Totals that there is no pool to compare with."""
    counts, chances = totals.sums.sum(axis=0)
    return Comparison(counts, chances, *np.zeros((3, N_COLUMNS)))
