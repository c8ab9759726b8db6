"""The tables that the library's cache keeps for each part. Their sums add up across parts.

Rows are kept in buckets by player, so that a page on one player reads a sixteenth of a part.
"""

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
    STACKS,
    Totals,
    decision_rows,
    groups,
    player_key,
    sum_rows,
)
from tellwise.game.batch import HandBatch
from tellwise.library.cached_tables import CachedTables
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
    """Reads the tables of a part, or of no hands."""

    def __init__(self, segment: Segment | None) -> None:
        self._tables = CachedTables(segment, "stats", _count)

    def settings(self) -> Totals:
        """Totals by hero, ``SETTING`` and ``STACKS``."""
        return Totals.from_frame(self._tables["settings"])

    def bucket(self, bucket: int) -> pl.DataFrame:
        """The ``decision_rows`` of the players whose key leaves this remainder, by player and then in order.

        ``setting``, a row of ``settings()``, stands for most columns of a ``SETTING``.
        """
        return self._tables[f"rows-{bucket}"]

    def ids(self) -> pl.DataFrame:
        """The site and id of each hand."""
        return self._tables["ids"]

    def spread(self) -> Totals:
        """See ``spread_between_players``."""
        return Totals.from_frame(self._tables["spread"])

    def players(self) -> pl.DataFrame:
        """Each named player's key, site, name, whether they were the ``hero``, and ``listed_sums``."""
        return self._tables["players"]


def _count(batch: HandBatch) -> dict[str, pl.DataFrame]:
    rows = decision_rows(batch)
    keys, setting = groups(rows, ("hero", *SETTING, *STACKS))
    rows = rows.with_columns(setting=setting.astype(np.int32))
    named = rows.filter(pl.col("player") != ANONYMOUS)
    banded = named.with_columns(size_band=(pl.col("players") + 1) // 4)
    names = [(player_key(each), each.site, each.name) for each in batch.players]
    players = pl.DataFrame(names, {"player": int, "site": str, "name": str}, orient="row")
    heroes = named.group_by("player").agg(pl.col("hero").any())
    ids = {name: batch.texts[name].tolist() for name in ("site", "hand_id")}
    slim = rows.drop("hero", "site", "currency", "stakes", "table_size", *GAME, *STACKS).sort(
        "player", maintain_order=True
    )
    return {
        "settings": Totals(keys, sum_rows(rows, rows["setting"].to_numpy(), len(keys))).to_frame(),
        "ids": pl.DataFrame(ids, dict.fromkeys(ids, str)),
        "spread": spread_between_players(Totals.of(banded, (*GAME, "size_band", "player"))).to_frame(),
        "players": players.join(heroes, on="player").join(listed_sums(named), on="player"),
    } | {f"rows-{bucket}": slim.filter(pl.col("player") % BUCKETS == bucket) for bucket in range(BUCKETS)}
