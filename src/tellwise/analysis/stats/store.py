"""The counts of a whole library: the cached tables of its parts, added up and kept in memory."""

import bisect
import dataclasses
import functools
from collections.abc import Callable, Iterator, Sequence
from itertools import chain

import numpy as np
import polars as pl
from numpy.typing import NDArray

from tellwise.analysis.stats.pool import Comparison, compare
from tellwise.analysis.stats.rows import CHANCES, GAME, NET, Totals, player_key, sum_rows
from tellwise.analysis.stats.tables import BUCKETS, PartTables, listed_sums
from tellwise.game.hand import Player
from tellwise.library.filter import EVERY_HAND, StatFilter, on_play, period_of
from tellwise.library.latest import Latest
from tellwise.library.library import Library, segments_of
from tellwise.library.matching import on_setting, on_time
from tellwise.library.segments import Segment
from tellwise.library.selection import may_pass, played_so

_PARTS_AT_ONCE = 32
_PARTS_KEPT = 16  # about 8 MB each. A page under a new filter reads every part five times
_SUMS_KEPT = 32
_NOT_HERO = ~pl.col("hero")

Among = frozenset[int] | None
"""The keys of a group's members; None for everyone."""


class Counts:
    """The counts of a library as it was at one moment.

    Its rows are those of ``PartTables.bucket``, with ``hand`` and ``setting`` counted across all parts.
    """

    settings: Totals
    """Of every seat, by hero and ``SETTING``."""
    spread: Totals
    """By ``GAME``: see ``spread_between_players``."""
    players: pl.DataFrame
    """As ``PartTables.players``, with the indices of the ``parts`` that each is in."""

    def __init__(self, segments: Sequence[Segment], progress: Callable[[int, int], None] | None) -> None:
        self._segments = segments
        self._settings_of_part: list[NDArray[np.int32]] = []
        nothing = PartTables(None)
        empty, spreads = nothing.settings(), [nothing.spread().to_frame()]
        players = [nothing.players().with_columns(parts=pl.lit([], pl.List(pl.Int64)))]
        numbers: dict[tuple[object, ...], int] = {}
        sums = empty.sums
        for index, segment in enumerate(segments):
            tables = PartTables(segment)
            part = tables.settings()
            own = np.array([numbers.setdefault(key, len(numbers)) for key in part.keys.rows()], np.int32)
            sums = np.pad(sums, [(0, len(numbers) - len(sums)), (0, 0), (0, 0)])
            sums[own] += part.sums
            self._settings_of_part.append(own)
            spreads.append(tables.spread().to_frame())
            players.append(tables.players().with_columns(parts=pl.lit([index])))
            if len(players) > _PARTS_AT_ONCE:
                players = [_merged(players)]
            if progress:
                progress(index + 1, len(segments))
        self.settings = Totals(pl.DataFrame(list(numbers), empty.keys.schema, orient="row"), sums)
        self.spread, self.players = Totals.from_frame(pl.concat(spreads)).by(GAME), _merged(players)
        self._no_rows = nothing.bucket(0)
        self._player = functools.lru_cache(maxsize=4)(self._read_player)
        self._comparison = functools.lru_cache(maxsize=256)(self._compare)
        self._sums: dict[tuple[StatFilter, Among], NDArray[np.float64]] = {}
        self._whole_part = functools.lru_cache(maxsize=_PARTS_KEPT)(self._read_whole_part)
        self._ids = functools.lru_cache(maxsize=16)(lambda part: PartTables(segments[part]).ids())

    def rows(self, player: Player, where: StatFilter) -> pl.DataFrame:
        """The player's rows that pass, in time order."""
        return self._passing(self._player(player)[0], where)

    def totals(self, player: Player, where: StatFilter) -> Totals:
        """The sums of ``rows``, for each setting that has any."""
        by_row = period_of(where) or on_play(where)
        sums = self._sum(self.rows(player, where)) if by_row else self._player(player)[1]
        played = pl.Series(sums[:, CHANCES, NET] > 0)
        return Totals(self.settings.keys, sums).where(on_setting(where) & played)

    def comparison(self, player: Player, where: StatFilter, among: Among = None) -> Comparison:
        """A player's hands that pass, beside those of everyone but that player and the hero."""
        return self._comparison(player, where, among)

    def _compare(self, player: Player, where: StatFilter, among: Among) -> Comparison:
        play = on_play(where)  # a short stack, say, is compared with other short stacks
        everyone = (
            self._all_sums(play or EVERY_HAND, among) if play or among is not None else self.settings.sums
        )
        if among is None or player_key(player) in among:
            everyone = everyone - (self._sum(self.rows(player, play)) if play else self._player(player)[1])
        others = Totals(self.settings.keys, everyone).where(_NOT_HERO)
        return compare(self.totals(player, where), others, self.spread)

    def pool_rows(self, where: StatFilter, among: Among = None) -> Iterator[pl.DataFrame]:
        """The rows that pass of everyone but the hero, a part at a time from the last, each in time order."""
        for part in reversed(self._parts(where)):
            yield self._passing(self._read_part(part, among), where, _NOT_HERO).sort("hand", "step")

    def pool_totals(self, where: StatFilter, among: Among = None) -> Totals:
        """The sums of ``pool_rows``."""
        if period_of(where) or on_play(where):
            sums = self._all_sums(dataclasses.replace(where, positions=()), among)
        else:
            sums = self.settings.sums if among is None else self._all_sums(EVERY_HAND, among)
        return Totals(self.settings.keys, sums).where(on_setting(where) & _NOT_HERO)

    def sum_everyone(self, filters: Sequence[StatFilter], among: Among = None) -> list[NDArray[np.float64]]:
        """Return for each filter sums by setting, which are right for the settings that pass.

        They are kept. Several filters at once cost one reading of the parts.
        """
        known = dict(self._sums)
        sums = {where: np.zeros_like(self.settings.sums) for where in filters if (where, among) not in known}
        for index, where in sorted(((i, w) for w in sums for i in self._parts(w)), key=lambda pair: pair[0]):
            part, period = self._segments[index].part, period_of(where)
            whole = period and period[0] <= part.first[0] and part.last_time < period[1]
            if whole and among is None and not on_play(where):
                sums[where][self._settings_of_part[index]] += (
                    PartTables(self._segments[index]).settings().sums
                )
            else:
                sums[where] += self._sum(self._passing(self._read_part(index, among), where))
        known |= {(where, among): each for where, each in sums.items()}
        self._sums = dict(list(known.items())[-_SUMS_KEPT:])
        return [known[where, among] for where in filters]

    def _all_sums(self, where: StatFilter, among: Among) -> NDArray[np.float64]:
        return self.sum_everyone([where], among)[0]

    def players_passing(self, where: StatFilter) -> pl.DataFrame:
        """As ``players``, over the hands that pass."""
        if not (period_of(where) or on_play(where)) and self._wanted(on_setting(where)).all():
            return self.players
        parts = (self._passing(self._read_part(index), where) for index in self._parts(where))
        sums = pl.concat(map(listed_sums, chain([self._no_rows], parts))).group_by("player").sum()
        return self.players["player", "site", "name", "hero"].join(sums, on="player")

    def hand_at(self, hand: int) -> dict[str, str]:
        """The ``site`` and ``hand_id`` of a row's hand."""
        part = bisect.bisect_right(self._segments, hand, key=lambda segment: segment.start) - 1
        return self._ids(part).row(hand - self._segments[part].start, named=True)

    def _parts(self, where: StatFilter) -> list[int]:
        """The parts that may hold a hand that passes."""
        wanted = self._wanted(on_setting(where))
        return [
            index
            for index, segment in enumerate(self._segments)
            if wanted[self._settings_of_part[index]].any() and may_pass(segment, where)
        ]

    def _wanted(self, condition: pl.Expr) -> NDArray[np.bool_]:
        return self.settings.keys.select(condition).to_series().to_numpy()

    def _passing(self, rows: pl.DataFrame, where: StatFilter, also: pl.Expr | bool = True) -> pl.DataFrame:
        wanted = self._wanted(on_setting(where) & also)
        if not wanted.all():
            rows = rows.filter(wanted[rows["setting"].to_numpy()])
        if period_of(where):
            rows = rows.filter(on_time(where))
        return rows.filter(played_so(self._segments, rows, where)) if on_play(where) else rows

    def _sum(self, rows: pl.DataFrame) -> NDArray[np.float64]:
        return sum_rows(rows, rows["setting"].to_numpy(), len(self.settings.keys))

    def _read_player(self, player: Player) -> tuple[pl.DataFrame, NDArray[np.float64]]:
        key, found = player_key(player), {}
        for parts in self.players.filter(pl.col("player") == key)["parts"]:
            for part in sorted(parts):
                rows = PartTables(self._segments[part]).bucket(key % BUCKETS)
                start, stop = np.searchsorted(
                    rows["player"].to_numpy(), [key - 1, key], side="right"
                ).tolist()
                found[part] = rows[np.arange(start, stop)]  # a copy, so that the bucket can go
        rows = self._joined(found)
        return rows, self._sum(rows)

    def _read_part(self, part: int, among: Among = None) -> pl.DataFrame:
        rows = self._whole_part(part)
        return rows if among is None else rows.filter(pl.col("player").is_in(among))

    def _read_whole_part(self, part: int) -> pl.DataFrame:
        return self._joined({part: pl.concat(map(PartTables(self._segments[part]).bucket, range(BUCKETS)))})

    def _joined(self, rows_of_part: dict[int, pl.DataFrame]) -> pl.DataFrame:
        if not rows_of_part:
            return self._no_rows
        hands, settings = [], []
        for part, rows in rows_of_part.items():
            hands.append(rows["hand"].to_numpy() + self._segments[part].start)
            settings.append(self._settings_of_part[part][rows["setting"].to_numpy()])
        joined = pl.concat(rows_of_part.values()).drop("hand", "setting").rechunk()
        return joined.with_columns(hand=np.concatenate(hands), setting=np.concatenate(settings))


def _merged(players: Sequence[pl.DataFrame]) -> pl.DataFrame:
    by_player = pl.concat(players).group_by("player")
    return by_player.agg(
        pl.first("site", "name"), pl.col("hero").any(), pl.col(pl.Float64).sum(), pl.col("parts").explode()
    )


_counts = Latest[Counts]()


def counts_of(library: Library, *, progress: Callable[[int, int], None] | None = None) -> Counts:
    """Count whatever the cache lacks. The result is kept in memory until the library changes."""
    return _counts.of(library, lambda: Counts(segments_of(library), progress))
