"""Statistics through time, and the hands behind each number."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import pairwise

import numpy as np
import polars as pl
from numpy.typing import NDArray

from tellwise.analysis.stats.definitions import STATS, index_of
from tellwise.analysis.stats.flags import NO_STEP
from tellwise.analysis.stats.groups import Group, keys_of
from tellwise.analysis.stats.rows import NET, sum_rows
from tellwise.analysis.stats.store import Counts, counts_of
from tellwise.analysis.stats.summary import Stat, estimate, find, of_one_kind
from tellwise.errors import InputError
from tellwise.game.hand import POSITIONS, Player
from tellwise.library.filter import EVERY_HAND, StatFilter
from tellwise.library.library import Library

_FEWEST_IN_A_PERIOD = 100


@dataclass(frozen=True, slots=True, kw_only=True)
class Occasion:
    """One chance that a statistic had."""

    site: str
    hand_id: str
    step: int | None
    """The decision; for a result the player's last. None if they had none."""
    time: datetime | None
    position: str
    counted: bool
    """They did what the statistic counts. For bb/100: they won."""
    pot_bb: float
    """The pot before the decision."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Period:
    """A run of a player's hands, with the times of its first and last."""

    first: datetime | None
    last: datetime | None
    hands: int
    stats: Mapping[str, Stat]


@dataclass(frozen=True, slots=True, kw_only=True)
class Winnings:
    """Points of a graph: after so many hands, at that time, so many big blinds won in all."""

    hands: list[int]
    times: list[datetime | None]
    net_bb: list[float]
    adjusted_bb: list[float]


def stat_hands(
    library: Library,
    player: Player | Group | str | None,
    stat: str,
    *,
    where: StatFilter = EVERY_HAND,
    counted: bool | None = None,
    limit: int = 50,
    offset: int = 0,
) -> list[Occasion]:
    """The chances behind a statistic of a player or a group (None: the pool), latest first.

    ``counted`` keeps only those that were taken, or only those that were not.
    """
    rows = latest_chances(library, player, stat, where=where, counted=counted, limit=limit, offset=offset)
    return [each for part in rows for each in occasions(counts_of(library), part, stat)]


def latest_chances(
    library: Library,
    player: Player | Group | str | None,
    stat: str,
    *,
    where: StatFilter,
    counted: bool | None,
    limit: int,
    offset: int,
) -> list[pl.DataFrame]:
    """The rows that ``stat_hands`` describes, in runs."""
    index_of(stat)
    if min(limit, offset) < 0:
        raise InputError("The limit and the offset cannot be negative.")
    counts, where = counts_of(library), of_one_kind(library, player, where)
    parts: Iterable[pl.DataFrame]
    if isinstance(player, Player | str):
        parts = [counts.rows(find(library, player, where), where)]
    else:
        parts = counts.pool_rows(where, keys_of(player))
    found = []
    for rows in parts:
        chosen = chances_in(rows, stat, counted=counted)[::-1]
        found.append(rows[chosen[offset:][:limit]])
        offset, limit = max(offset - len(chosen), 0), limit - len(found[-1])
        if not limit:
            break
    return found


def chances_in(rows: pl.DataFrame, stat: str, *, counted: bool | None = None) -> NDArray[np.int64]:
    """The indices of the rows where a statistic had a chance; with ``counted``, one taken or not taken."""
    chosen = np.flatnonzero(rows["chances"].to_numpy() & 1 << index_of(stat) != 0)
    return chosen if counted is None else chosen[_taken(rows, stat)[chosen] == counted]


def _taken(rows: pl.DataFrame, stat: str) -> NDArray[np.bool_]:
    if STATS[stat].unit == "bb/100":
        return rows["net"].to_numpy() > 0
    return rows["counts"].to_numpy() & 1 << index_of(stat) != 0


def occasions(counts: Counts, rows: pl.DataFrame, stat: str) -> list[Occasion]:
    """Describe rows as chances of a statistic."""
    return [
        Occasion(
            **counts.hand_at(row["hand"]),
            step=None if row["step"] == NO_STEP else row["step"],
            time=row["time"],
            position=POSITIONS[row["position"]],
            counted=counted,
            pot_bb=round(row["pot"], 2),
        )
        for row, counted in zip(rows.iter_rows(named=True), _taken(rows, stat).tolist(), strict=True)
    ]


def stats_over_time(
    library: Library,
    player: Player | str,
    *,
    where: StatFilter = EVERY_HAND,
    stats: Sequence[str] = ("vpip", "pfr", "three_bet", "afq"),
    periods: int = 12,
) -> list[Period]:
    """Cut a player's hands into equal runs, of 100 or more where there are enough, and estimate each."""
    for stat in stats:
        index_of(stat)
    where = of_one_kind(library, player, where)
    counts, who = counts_of(library), find(library, player, where)
    rows, overall = counts.rows(who, where), counts.comparison(who, where)
    hand = rows["hand"].rle_id().to_numpy().astype(np.int64)
    hands = int(hand.max(initial=-1)) + 1
    periods = min(hands, max(1, min(periods, hands // _FEWEST_IN_A_PERIOD)))
    period = hand * periods // max(hands, 1)
    edges = np.searchsorted(period, np.arange(periods + 1)).tolist()
    spans = [(rows["time"][start], rows["time"][stop - 1]) for start, stop in pairwise(edges)]
    runs = (
        replace(overall, counts=count, chances=chances) for count, chances in sum_rows(rows, period, periods)
    )
    return [
        Period(
            first=first,
            last=last,
            hands=int(run.chances[NET]),
            stats={key: estimate(run, key) for key in stats},
        )
        for run, (first, last) in zip(runs, spans, strict=True)
    ]


def winnings(
    library: Library, player: Player | str, *, where: StatFilter = EVERY_HAND, points: int = 500
) -> Winnings:
    """A player's running total, as it was and all-in adjusted, at up to ``points`` evenly spaced hands."""
    rows = counts_of(library).rows(find(library, player, where), of_one_kind(library, player, where))
    ends = chances_in(rows, "bb_per_100")
    kept = np.unique(np.linspace(len(ends) - 1, 0, max(0, min(points, len(ends)))).round().astype(np.int64))
    running = rows.select("time", pl.col("net", "adjusted").cum_sum())[ends[kept]]
    times, net, adjusted = (column.to_list() for column in running)
    return Winnings(hands=(kept + 1).tolist(), times=times, net_bb=net, adjusted_bb=adjusted)
