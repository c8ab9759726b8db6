"""Hands as a table of money, with a row for each seat. Each part's is cached, in buckets by player."""

import functools
from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta

import numpy as np
import polars as pl
from numpy.typing import NDArray

from tellwise.analysis.stats.all_in import adjusted_nets
from tellwise.analysis.stats.flags import flag_decisions
from tellwise.analysis.stats.rows import ANONYMOUS, player_key, seat_keys
from tellwise.analysis.stats.tables import BUCKETS
from tellwise.game.batch import HandBatch
from tellwise.game.hand import Player
from tellwise.library.cached_tables import CachedTables
from tellwise.library.filter import StatFilter
from tellwise.library.latest import Latest
from tellwise.library.library import Library, segments_of
from tellwise.library.matching import on_setting, on_time, seat_settings, starting_hands
from tellwise.library.players import roster
from tellwise.library.segments import Segment
from tellwise.library.selection import may_pass, played_so

SESSION_BREAK = timedelta(hours=1)
"""A longer pause between two hands starts a new session."""


def money_rows(batch: HandBatch) -> pl.DataFrame:
    """The ``seat_settings`` with each seat's money, in the table's own unit."""
    hands, seats, owner = batch.hands, batch.seats, batch.hand_of_seats()
    holdem, unit = batch.texts["variant"] == "", 10.0 ** hands["decimals"][owner]
    net = seats["won"] + seats["side_money"] - seats["put_in"]
    pot = np.bincount(owner, seats["put_in"], len(batch))[owner]
    adjusted = adjusted_nets(batch, flag_decisions(batch)[1]) if holdem.any() else net
    return seat_settings(batch).with_columns(
        player=seat_keys(batch),
        hero=seats["hero"].copy(),
        holdem=holdem[owner],
        cards=starting_hands(batch),
        showdown=seats["showdown"].copy(),
        small_blind=hands["small_blind"][owner] / unit,
        net=net / unit,
        net_bb=net / hands["big_blind"][owner],
        adjusted=adjusted / unit,
        adjusted_bb=adjusted / hands["big_blind"][owner],
        rake=(hands["rake"] + hands["fees"])[owner] * (seats["put_in"] / pot.clip(1)) / unit,
        before_rake=_lacks_its_rake(batch)[owner] & (seats["put_in"] > 0) & (pot >= unit),
    )


def _lacks_its_rake(batch: HandBatch) -> NDArray[np.bool_]:
    """PHH need not record a result. Where a room's flop for money lost no rake, it is missing."""
    hands, texts = batch.hands, batch.texts
    is_phh = np.array([file.lower().endswith((".phh", ".phhs")) for file in texts["file"]], bool)
    in_a_room = (texts["currency"] != "") & (texts["site"] != "phh") & (texts["site"] != "pokernow")
    return is_phh & in_a_room & (hands["boards"][:, 0, 0] >= 0) & (hands["rake"] + hands["fees"] == 0)


class MoneyTables:
    """The money of a library as it was at one moment. In its rows, ``hand`` counts across all parts."""

    segments: Sequence[Segment]
    """Those of hold'em, then those of other games."""
    names: pl.DataFrame
    """The ``player`` key of each ``site`` and ``name``, with its hands as the hero: ``as_hero``."""

    def __init__(self, segments: Sequence[Segment]) -> None:
        self.segments = segments
        names = roster(segments, segments[0].aliases if segments else {})
        keys = [player_key(Player(*row)) for row in names["site", "name"].rows()]
        self.names = names.select("site", "name", "as_hero", player=pl.Series(keys, dtype=pl.Int64))
        self._of_player = functools.lru_cache(maxsize=4)(self._read_player)

    def rows(self, player: Player | None, where: StatFilter) -> pl.DataFrame:
        """The rows that pass of a player, or else of the user under any name, in time order.

        Cash hands also have the number of their ``session``, and the ``seconds`` until its next hand.
        """
        return self._passing(self._of_player(player), where)

    def everyone(self, where: StatFilter) -> Iterator[pl.DataFrame]:
        """The rows that pass of every seat, a part at a time."""
        return (self._passing(self._read(each), where) for each in self.segments if may_pass(each, where))

    def players(self, keys: Sequence[int]) -> list[Player | None]:
        """Tell whose these keys are. Anonymous seats are nobody's."""
        rows = self.names.filter(pl.col("player").is_in(keys))["player", "site", "name"].rows()
        known = {key: Player(site, name) for key, site, name in rows}
        return [known.get(key) for key in keys]

    def _passing(self, rows: pl.DataFrame, where: StatFilter) -> pl.DataFrame:
        rows = rows.filter(on_setting(where) & on_time(where))
        return rows.filter(played_so(self.segments, rows, where))

    def _read_player(self, player: Player | None) -> pl.DataFrame:
        keys = (
            [player_key(player)] if player else self.names.filter(pl.col("as_hero") > 0)["player"].to_list()
        )
        # A hero is under one of those keys, or is anonymous.
        buckets = sorted({key % BUCKETS for key in (keys if player else (*keys, ANONYMOUS))})
        theirs = pl.col("player").is_in(keys) | (pl.col("hero") & (not player))
        parts = [self._read(each, buckets).filter(theirs) for each in self.segments]
        rows = pl.concat(parts) if parts else money_rows(HandBatch.of([])).cast({"hand": pl.Int64})
        # Where two of the names met, the seat from which the hand was recorded counts.
        rows = rows.sort("time", "hand", ~pl.col("hero"), "seat").filter(pl.col("hand").is_first_distinct())
        pause = pl.col("time").diff().over("tournament")
        rows = rows.with_columns(
            session=(pause.is_null() | (pause > SESSION_BREAK)).cum_sum().over("tournament")
        )
        until_next = -pl.col("time").diff(-1).over("tournament", "session").dt.total_seconds()
        return rows.with_columns(
            session=pl.when(pl.col("time").is_not_null()).then("session"), seconds=until_next.fill_null(0)
        )

    def _read(self, segment: Segment, buckets: Iterable[int] = range(BUCKETS)) -> pl.DataFrame:
        """Read the rows of the players whose keys leave these remainders."""
        tables = CachedTables(segment, "money", _by_bucket)
        rows = pl.concat(tables[str(bucket)] for bucket in buckets)
        return rows.with_columns(pl.col("hand").cast(pl.Int64) + segment.start)


def _by_bucket(batch: HandBatch) -> dict[str, pl.DataFrame]:
    rows = money_rows(batch)
    return {str(bucket): rows.filter(pl.col("player") % BUCKETS == bucket) for bucket in range(BUCKETS)}


_tables = Latest[MoneyTables]()


def money_of(library: Library) -> MoneyTables:
    """The result is kept in memory until the library changes."""
    return _tables.of(library, lambda: MoneyTables(segments_of(library, other_games=True)))
