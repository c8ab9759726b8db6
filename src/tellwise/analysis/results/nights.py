"""Which hands make up one night of a home game, and which of its log are still missing."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta

import polars as pl

from tellwise.analysis.results.cash import in_accounts
from tellwise.analysis.results.rows import MoneyTables
from tellwise.formats.sites.pokernow import ENDS_IN_A_HAND, STARTS_IN_A_HAND
from tellwise.game.draft import Skip
from tellwise.library.filter import StatFilter
from tellwise.library.gaps import HOME_SITES, file_name, is_home_game
from tellwise.library.parts import read_table
from tellwise.library.segments import Segment

NIGHT_BREAK = timedelta(hours=8)
"""After a longer pause, the same table starts a new night."""

_SUFFIX = re.compile(r"(?:^|[-_])(?:part|teil|copy|full)?[-_]?\d{0,2}$", re.IGNORECASE)
_LEAST_SHARED = 2
"""So many players in common make a renamed log part of a night."""


@dataclass(slots=True)
class _Run:
    """Hands of one table, or of one log that does not tell its table, without a long pause."""

    run: int
    site: str
    currency: str
    table: str
    first: datetime
    last: datetime
    players: list[int]

    def goes_on(self, earlier: "_Run") -> bool:
        """A renamed log has lost its table's name, or gained a suffix. Its players then tell the night."""
        return (
            (self.site, self.currency) == (earlier.site, earlier.currency)
            and self.first - earlier.last <= NIGHT_BREAK
            and self.site == "pokernow"
            and _may_be_one(self.table, earlier.table)
            and len({*self.players} & {*earlier.players}) >= _LEAST_SHARED
        )


def home_hands(segment: Segment) -> pl.DataFrame:
    """Return the cash hands of a segment that are of home games, with their tables and files."""
    if not segment.part.ids.keys() & HOME_SITES:
        return pl.DataFrame()
    names = ["hand", "site", "hand_id", "table", "file", "tournament", "decimals"]
    hands = read_table(segment.root, segment.part, "hands", names)
    return hands.filter(is_home_game(), ~pl.col("tournament")).drop("site", "tournament")


def night_rows(money: MoneyTables) -> pl.DataFrame | None:
    """Return the money rows of home games, with ``table``, ``file``, ``stack`` and ``night``."""
    origins = [
        hands.join(read_table(each.root, each.part, "seats", ["hand", "seat", "stack"]), on="hand")
        .with_columns(pl.col("hand").cast(pl.Int64) + each.start, file_name())
        .with_columns(pl.col("stack") / pl.lit(10.0).pow("decimals"))
        for each in money.segments
        if len(hands := home_hands(each))
    ]
    if not origins:
        return None
    parts = [part for site in HOME_SITES for part in money.everyone(StatFilter(site=site))]
    rows = in_accounts(pl.concat(parts)).drop_nulls("time").join(pl.concat(origins), on=["hand", "seat"])
    rows = rows.with_columns(source=pl.coalesce(pl.col("table").replace("", None), "file"))
    game = pl.struct("site", "source", "currency")
    starts = game.ne_missing(game.shift()) | (pl.col("time").diff() > NIGHT_BREAK)
    rows = rows.sort("site", "source", "currency", "time").with_columns(run=starts.cum_sum())
    runs = rows.group_by("run").agg(
        pl.first("site", "currency", "table"),
        first=pl.min("time"),
        last=pl.max("time"),
        players=pl.col("player").unique(),
    )
    nights = _nights_of([_Run(**row) for row in runs.sort("first", "run").rows(named=True)])
    return rows.with_columns(night=pl.col("run").replace_strict(nights), table="source")


def _nights_of(runs: list[_Run]) -> dict[int, int]:
    """Return each run's night, as the number of the night's first run."""
    night_of, open_nights = {}, list[_Run]()
    for run in runs:
        open_nights = [night for night in open_nights if run.first - night.last <= NIGHT_BREAK]
        night = next(filter(run.goes_on, reversed(open_nights)), run)
        if night is run:
            open_nights.append(run)
        night.last, night.table = max(night.last, run.last), night.table or run.table
        night.players = [*{*night.players, *run.players}]
        night_of[run.run] = night.run
    return night_of


def _may_be_one(table: str, other: str) -> bool:
    """Whether these are alike but for a suffix, as in ``ID``, ``ID-2`` and ``ID_part1``."""
    stems = {_SUFFIX.sub("", name) for name in (table, other) if name}
    return (
        len(stems) < 2
        or table.startswith((f"{other}-", f"{other}_"))
        or other.startswith((f"{table}-", f"{table}_"))
    )


def still_lacking(gaps: pl.DataFrame, rows: pl.DataFrame, night: int) -> list[Skip]:
    """Return the skips of a night's logs, but for the hands that another log has supplied."""
    if gaps.is_empty():
        return []
    own = rows.filter(pl.col("night") == night).sort("time", "hand")
    hands = own.unique("hand", maintain_order=True)
    order, files = hands["hand"].to_list(), hands["file"].to_list()

    def follows(at: int) -> bool:
        """Whether no hand is missing before the night's hand ``at``. Someone would have lost chips in it."""
        if not 0 < at < len(order):
            return False
        before, after = (own.filter(pl.col("hand") == order[each]) for each in (at - 1, at))
        both = before.join(after, on="player")
        return len(both) > 1 and bool((both["stack_right"] - both["stack"] - both["net"] > -1e-6).all())

    def supplied(gap: Skip) -> bool:
        if gap.detail == STARTS_IN_A_HAND:
            return follows(files.index(gap.file))
        if gap.detail == ENDS_IN_A_HAND:
            return follows(len(files) - files[::-1].index(gap.file))
        return gap.hand_id in hands["hand_id"]

    return [gap for row in gaps.rows(named=True) if not supplied(gap := Skip(**row))]
