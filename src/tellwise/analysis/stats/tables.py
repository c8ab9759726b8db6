"""The tables that the library's cache keeps for each part. Their sums add up across parts.

Rows are kept in buckets by player, so that a page on one player reads a sixteenth of a part.
"""

import functools
from collections.abc import Callable

import numpy as np
import polars as pl

from tellwise.analysis.stats.definitions import INDEX
from tellwise.analysis.stats.pool import spread_between_players
from tellwise.analysis.stats.rows import (
    ADJUSTED,
    ADJUSTED_SQUARED,
    ANONYMOUS,
    CHANCES,
    COUNT,
    GAME,
    PLAYERS_DEALT,
    SETTING,
    Totals,
    decision_rows,
    groups,
    player_key,
    sum_rows,
)
from tellwise.game.batch import HandBatch
from tellwise.jit import source_digest
from tellwise.library.segments import Segment

LISTED = (
    *("vpip", "pfr", "three_bet", "cbet_flop", "fold_to_cbet_flop"),
    *("af", "afq", "wtsd", "wsd", "bb_per_100"),
)
"""The statistics that are summed for every player."""

BUCKETS = 16


def listed_sums(rows: pl.DataFrame) -> pl.DataFrame:
    """Each ``player``'s count and chances of ``LISTED``, and of what groups are told apart by."""
    totals = Totals.of(rows, ["player"])
    columns = {key: INDEX[key] for key in (*LISTED, "limp")}
    columns |= {"players": PLAYERS_DEALT, "adjusted": ADJUSTED, "squared": ADJUSTED_SQUARED}
    return totals.keys.with_columns(
        **{f"{key}_count": totals.sums[:, COUNT, column] for key, column in columns.items()},
        **{f"{key}_chances": totals.sums[:, CHANCES, column] for key, column in columns.items()},
    )


class PartTables:
    """Reads the tables of a part, or of no hands. The hands are loaded only if the cache lacks a table."""

    def __init__(self, segment: Segment | None) -> None:
        self._segment = segment

    def settings(self) -> Totals:
        """Totals by hero and ``SETTING``."""

        def count() -> pl.DataFrame:
            keys, rows = self._counted
            # While the rows are at hand, spare each player's first page the counting.
            self.ids()
            for bucket in range(BUCKETS):
                self.bucket(bucket)
            return Totals(keys, sum_rows(rows, rows["setting"].to_numpy(), len(keys))).to_frame()

        return Totals.from_frame(self._cached("settings", count))

    def bucket(self, bucket: int) -> pl.DataFrame:
        """The ``decision_rows`` of the players whose key leaves this remainder, by player and then in order.

        ``setting``, a row of ``settings()``, stands for most columns of a ``SETTING``.
        """

        def count() -> pl.DataFrame:
            rows = self._counted[1].drop("hero", "site", "currency", "stakes", "table_size", *GAME)
            return rows.filter(pl.col("player") % BUCKETS == bucket).sort("player", maintain_order=True)

        return self._cached(f"rows-{bucket}", count)

    def ids(self) -> pl.DataFrame:
        """The site and id of each hand."""

        def count() -> pl.DataFrame:
            names = ("site", "hand_id")
            return pl.DataFrame(
                {name: self._batch.texts[name].tolist() for name in names}, dict.fromkeys(names, str)
            )

        return self._cached("ids", count)

    def spread(self) -> Totals:
        """See ``spread_between_players``."""

        def count() -> pl.DataFrame:
            rows = self._named().with_columns(size_band=(pl.col("players") + 1) // 4)
            return spread_between_players(Totals.of(rows, (*GAME, "size_band", "player"))).to_frame()

        return Totals.from_frame(self._cached("spread", count))

    def players(self) -> pl.DataFrame:
        """Each named player's key, site, name, whether they were the ``hero``, and ``listed_sums``."""

        def count() -> pl.DataFrame:
            names = [(player_key(each), each.site, each.name) for each in self._batch.players]
            schema = {"player": int, "site": str, "name": str}
            heroes = self._named().group_by("player").agg(pl.col("hero").any())
            named = pl.DataFrame(names, schema, orient="row").join(heroes, on="player")
            return named.join(listed_sums(self._named()), on="player")

        return self._cached("players", count)

    def _cached(self, name: str, count: Callable[[], pl.DataFrame]) -> pl.DataFrame:
        if self._segment is None:
            return count()
        return self._segment.cached(f"stats-{name}", count, key=source_digest(__name__))

    @functools.cached_property
    def _batch(self) -> HandBatch:
        return HandBatch.of([]) if self._segment is None else self._segment.load()

    @functools.cached_property
    def _counted(self) -> tuple[pl.DataFrame, pl.DataFrame]:
        rows = decision_rows(self._batch)
        keys, setting = groups(rows, ("hero", *SETTING))
        return keys, rows.with_columns(setting=setting.astype(np.int32))

    def _named(self) -> pl.DataFrame:
        return self._counted[1].filter(pl.col("player") != ANONYMOUS)
