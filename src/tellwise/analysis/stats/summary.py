"""A player's statistics, the pool's, and a line for every player."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from scipy.special import betaincinv

from tellwise.analysis.stats.definitions import INDEX, STATS
from tellwise.analysis.stats.groups import POOL, Group, find_group, keys_of
from tellwise.analysis.stats.kinds import one_kind
from tellwise.analysis.stats.pool import Comparison, alone, compare, ratio
from tellwise.analysis.stats.rows import ADJUSTED_SQUARED, NET, NET_SQUARED, PLAYERS_DEALT
from tellwise.analysis.stats.store import Counts, counts_of
from tellwise.analysis.stats.tables import LISTED
from tellwise.game.hand import Player
from tellwise.library.filter import EVERY_HAND, StatFilter, on_play
from tellwise.library.library import Library

UNKNOWN_STYLE = "too few hands"

_STYLE_AFTER_HANDS = 30
_USUAL_SWING = 8.0  # the standard deviation of a hand's result in big blinds, until the pool shows its own
_SWING_WEIGHT = 100
_SKILL_SPREAD = 0.04  # that of true win rates a hand, as a share of the swing


@dataclass(frozen=True, slots=True, kw_only=True)
class Stat:
    """One statistic. Shares are fractions of 1; ``low`` to ``high`` is a 95% interval around ``estimate``.

    For AF, ``count`` is bets and raises and ``chances`` adds the calls. For bb/100, they are big blinds won
    and hands.
    """

    count: float
    chances: int
    observed: float | None
    """What a tracker would show; None without a chance."""
    estimate: float
    """Shrunk toward the pool, the more so the fewer the chances."""
    low: float
    high: float
    pool: float | None
    """What others do in the same games and seats: the pool, or the group compared with. None without any."""


@dataclass(frozen=True, slots=True, kw_only=True)
class PlayerStats:
    """Every statistic over the hands that passed a filter."""

    player: Player | None
    """None for the pool or another group, whose ``hands`` count every member's seat."""
    hands: int
    style: str
    stats: Mapping[str, Stat]
    """By key, such as ``"vpip"`` or ``"cbet_flop"``."""
    against: str | None = POOL
    """The group whose rates are each statistic's ``pool``; None for a group that was compared with itself."""
    kind: str | None = None
    """Of the hands counted: ``cash``, ``play`` or ``tournament``."""


def player_stats(
    library: Library,
    player: Player | Group | str | None,
    *,
    where: StatFilter = EVERY_HAND,
    against: str = POOL,
    progress: Callable[[int, int], None] | None = None,
) -> PlayerStats:
    """Every statistic of a player, a group or, for None, the pool: all but the hero, named or not.

    ``against`` names the group whose rates stand beside them. Estimates always lean on the pool. Of cash
    games, play money and tournaments, only the kind with most hands that pass is counted.
    """
    who = find(library, player, where) if isinstance(player, Player | str) else player
    counts = counts_of(library, progress=progress)
    chosen = one_kind(library, who, where)
    comparison = compared(counts, who, where := chosen.where)
    stats = {key: estimate(comparison, key) for key in STATS}
    other = None if against == POOL else find_group(library, against, where=where)
    if other:
        beside = compared(counts, who, where, other)
        stats = {key: replace(stat, pool=estimate(beside, key).pool) for key, stat in stats.items()}
    # Everyone is loose on the button, so a style takes in all positions.
    overall = compared(counts, who, replace(where, positions=())) if where.positions else comparison
    rates = ratio(overall.counts, overall.chances)
    line = {key: rates[INDEX[key]] for key in ("vpip", "pfr")}
    line |= {"hands": overall.chances[NET], "players": rates[PLAYERS_DEALT]}
    return PlayerStats(
        player=who if isinstance(who, Player) else None,
        hands=int(comparison.chances[NET]),
        style=pl.DataFrame(line).select(_style()).item(),
        stats=stats,
        against=None if _same(who, other) else other.name if other else POOL,
        kind=chosen.kind,
    )


def compared(
    counts: Counts, who: Player | Group | None, where: StatFilter, against: Group | None = None
) -> Comparison:
    """Set a player or a group beside a group. For either, None is the pool."""
    others = keys_of(against)
    if isinstance(who, Player):
        return counts.comparison(who, where, others)
    own = counts.pool_totals(where, keys_of(who))
    if _same(who, against):
        return alone(own)
    return compare(own, counts.pool_totals(on_play(where) or EVERY_HAND, others), counts.spread)


def _same(who: Player | Group | None, other: Group | None) -> bool:
    return not isinstance(who, Player) and keys_of(who) == keys_of(other)


def players_table(
    library: Library, *, where: StatFilter = EVERY_HAND, progress: Callable[[int, int], None] | None = None
) -> pl.DataFrame:
    """A row for each named player, most hands first: site, name, hands, style and the main statistics.

    Values are as observed, not shrunk, and null without a chance. ``players`` is the mean number dealt in.
    """

    def observed(key: str) -> pl.Expr:
        count, chances = pl.col(f"{key}_count"), pl.col(f"{key}_chances")
        unit = STATS[key].unit if key in STATS else "share"
        bottom = chances - count if unit == "ratio" else chances / 100 if unit == "bb/100" else chances
        return pl.when(bottom > 0).then(count / bottom).alias(key)

    hands = pl.col("players_chances").cast(pl.Int64).alias("hands")
    table = counts_of(library, progress=progress).players_passing(where)
    table = table.select("site", "name", hands, *map(observed, ("players", *LISTED)))
    return table.with_columns(style=_style()).sort("hands", "site", "name", descending=[True, False, False])


def find(library: Library, player: Player | str, where: StatFilter) -> Player:
    if isinstance(player, str):
        return library.player(player, site=where.site)
    return library.aliases().get(player, player)


def of_one_kind(library: Library, player: Player | Group | str | None, where: StatFilter) -> StatFilter:
    """Return the filter by which ``player_stats`` counts."""
    who = find(library, player, where) if isinstance(player, Player | str) else player
    return one_kind(library, who, where).where


def _style() -> pl.Expr:
    """Loose above a VPIP of 31% six-handed, 21% nine-handed; aggressive if raising most of those hands."""
    loose = pl.col("vpip") > (1.85 / pl.col("players")).clip(upper_bound=0.75)
    aggressive = pl.col("pfr") > 0.55 * pl.col("vpip")
    first = pl.when(loose).then(pl.lit("loose-")).otherwise(pl.lit("tight-"))
    second = pl.when(aggressive).then(pl.lit("aggressive")).otherwise(pl.lit("passive"))
    return (
        pl.when(pl.col("hands") >= _STYLE_AFTER_HANDS).then(first + second).otherwise(pl.lit(UNKNOWN_STYLE))
    )


def estimate(comparison: Comparison, key: str) -> Stat:
    """Shrink one statistic toward the pool."""
    column, unit = INDEX[key], STATS[key].unit
    count, chances = float(comparison.counts[column]), int(comparison.chances[column])
    out_of = chances - count if unit == "ratio" else chances / 100 if unit == "bb/100" else chances
    pool = float(comparison.pool[column]) if comparison.pool_chances[column] else None
    mean, low, high = (_win_rate if unit == "bb/100" else _share)(comparison, column)

    def in_unit(value: float) -> float:
        return 100 * value if unit == "bb/100" else value / (1 - value) if unit == "ratio" else value

    return Stat(
        count=count if unit == "bb/100" else int(count),
        chances=chances,
        observed=count / out_of if out_of else None,
        estimate=in_unit(mean),
        low=in_unit(min(low, mean)),
        high=in_unit(max(high, mean)),
        pool=None if pool is None or (unit == "ratio" and pool >= 1) else in_unit(pool),
    )


def _share(comparison: Comparison, column: int) -> tuple[float, float, float]:
    """The mean and 95% interval of a beta posterior."""
    prior, pool_chances = comparison.prior[column], comparison.pool_chances[column]
    # One imagined chance each way keeps an estimate off 0 and 1, and is all there is without a pool.
    centre = (comparison.pool[column] * pool_chances + 1) / (pool_chances + 2)
    yes = comparison.counts[column] + centre * max(prior, 2)
    no = comparison.chances[column] - comparison.counts[column] + (1 - centre) * max(prior, 2)
    low, high = betaincinv(yes, no, [0.025, 0.975]).clip(0, 1 - 1e-6)
    # What was never seen may never happen.
    return float(yes / (yes + no)), float(low) if comparison.counts[column] else 0.0, float(high)


def _win_rate(comparison: Comparison, column: int) -> tuple[float, float, float]:
    """The mean and 95% interval of a normal posterior, in big blinds a hand."""
    squares, hands = NET_SQUARED if column == NET else ADJUSTED_SQUARED, comparison.chances[column]
    usual = max(comparison.pool[squares], 1) if comparison.pool_chances[column] else _USUAL_SWING**2
    variance = (comparison.counts[squares] + _SWING_WEIGHT * usual) / (hands + _SWING_WEIGHT)
    doubt = _SKILL_SPREAD**2 + 1 / np.maximum(comparison.pool_chances[column], 1)
    precision = hands / variance + 1 / (doubt * usual)
    mean = float(
        (comparison.counts[column] / variance + comparison.pool[column] / (doubt * usual)) / precision
    )
    return mean, mean - 1.96 / math.sqrt(precision), mean + 1.96 / math.sqrt(precision)
