"""Home games night by night: who won, and who pays whom."""

from dataclasses import dataclass
from datetime import datetime

import polars as pl

from tellwise.analysis.results.cash import ACCOUNT, exact
from tellwise.analysis.results.nights import night_rows, still_lacking
from tellwise.analysis.results.rows import MoneyTables, money_of
from tellwise.analysis.results.settling import fewest_payments
from tellwise.errors import NotFoundError
from tellwise.game.draft import Skip
from tellwise.game.hand import Player
from tellwise.library.filter import StatFilter
from tellwise.library.gaps import GAPS, file_name
from tellwise.library.library import Library
from tellwise.library.manifest import read_manifest
from tellwise.library.matching import on_setting, on_time

_PER_UNIT = 10**6


@dataclass(frozen=True, slots=True, kw_only=True)
class Share:
    """What one person won, in a night or in all."""

    player: Player
    currency: str
    nights: int
    hands: int
    net: float


@dataclass(frozen=True, slots=True)
class Payment:
    payer: Player
    payee: Player
    amount: float


@dataclass(frozen=True, slots=True, kw_only=True)
class Night:
    """The cash hands of one table without a long pause, of any game."""

    id: str
    site: str
    currency: str
    first: datetime
    last: datetime
    hands: int
    other_hands: int
    """Of ``hands``, those of other games than hold'em."""
    shares: list[Share]
    """The biggest winner first."""
    lacking: list[Skip]
    """The hands of its log that could not be read. Their money is missing."""
    log_known: bool
    """False if it was stored without its log's name, as in format 1: other games may then be missing too."""


@dataclass(frozen=True, slots=True, kw_only=True)
class HomeGames:
    nights: list[Night]
    """The latest first."""
    totals: list[Share]
    """Over those nights, by currency, the biggest winner first."""


def home_games(library: Library, where: StatFilter) -> HomeGames:
    """List the nights of which any hand passes. A night is always whole, as a part of one settles nothing."""
    money = money_of(library)
    if (rows := night_rows(money)) is None:
        return HomeGames(nights=[], totals=[])
    rows = rows.filter((on_setting(where) & on_time(where)).any().over("night"))
    gaps = GAPS.read(library.path, read_manifest(library.path)).with_columns(file_name())
    by_night = (
        rows.sort("time")
        .group_by("night")
        .agg(
            pl.first("site", "currency", "table"),
            first=pl.min("time"),
            last=pl.max("time"),
            hands=pl.n_unique("hand"),
            other_hands=pl.col("hand").filter(~pl.col("holdem")).n_unique(),
            files=pl.col("file").unique(),
        )
    )
    shares: dict[int, list[Share]] = {}
    for night, share in _shares(rows, money, by=pl.col("night")):
        shares.setdefault(night, []).append(share)
    nights = [
        Night(
            id=f"{row['first']:%Y%m%d%H%M%S}-{row['table']}",
            **{name: row[name] for name in ("site", "currency", "first", "last", "hands", "other_hands")},
            shares=shares.get(row["night"], []),
            lacking=still_lacking(gaps.filter(pl.col("file").is_in(row["files"])), rows, row["night"]),
            log_known="" not in row["files"],
        )
        for row in by_night.sort("first", "table", descending=True).rows(named=True)
    ]
    largest_first = -pl.len().cast(pl.Int64).over(ACCOUNT)
    return HomeGames(nights=nights, totals=[share for _, share in _shares(rows, money, by=largest_first)])


def find_night(games: HomeGames, night_id: str) -> Night:
    for night in games.nights:
        if night.id == night_id:
            return night
    raise NotFoundError("The library has no such night.")


def payments(night: Night) -> list[Payment]:
    """Return the fewest payments that settle a night, by payer."""
    players = [share.player for share in night.shares]
    found = fewest_payments([round(share.net * _PER_UNIT) for share in night.shares])
    return [
        Payment(players[payer], players[payee], amount / _PER_UNIT)
        for payer, payee, amount in sorted(found, key=lambda each: (-each[0], -each[2]))
    ]


def _shares(rows: pl.DataFrame, money: MoneyTables, *, by: pl.Expr) -> list[tuple[int, Share]]:
    """Add up each player's money within each value of ``by``, in the order of those values."""
    totals = rows.with_columns(by=by).group_by("by", "currency", "player")
    found = totals.agg(pl.sum("net"), hands=pl.len(), nights=pl.n_unique("night"))
    found = found.sort("by", "currency", -pl.col("net"), "player")
    return [
        (
            row["by"],
            Share(
                player=player,
                currency=row["currency"],
                nights=row["nights"],
                hands=row["hands"],
                net=exact(row["net"]),
            ),
        )
        for row, player in zip(found.rows(named=True), money.players(found["player"].to_list()), strict=True)
        if player
    ]
