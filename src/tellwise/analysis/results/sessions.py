"""One session of cash games: its result, its biggest pots, and who was there."""

import dataclasses
from dataclasses import dataclass
from datetime import datetime, timedelta

import polars as pl

from tellwise.analysis.results.cash import ACCOUNT, CashResult, cash_result, exact, in_accounts, sums
from tellwise.analysis.results.rows import MoneyTables, money_of
from tellwise.analysis.stats.rows import ANONYMOUS
from tellwise.game.hand import Player
from tellwise.library.filter import EVERY_HAND, StatFilter, on_play
from tellwise.library.library import Library
from tellwise.library.search import Found, hands_at

_POTS = 8


@dataclass(frozen=True, slots=True, kw_only=True)
class Opponent:
    """Someone's part in the hands of a session, in one currency."""

    player: Player
    currency: str
    hands: int
    other_hands: int
    net: float
    """Against everyone at the table."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Session:
    first: datetime
    last: datetime
    earlier: datetime | None
    """The start of the session before; None if there is none."""
    later: datetime | None
    results: list[CashResult]
    """One for each currency."""
    opponents: list[Opponent]
    """Those with most hands first."""


def session_at(
    library: Library,
    player: Player | None = None,
    *,
    at: datetime | None = None,
    where: StatFilter = EVERY_HAND,
) -> Session | None:
    """Describe the hands that pass in the last session to start by ``at``, by default the latest."""
    money = money_of(library)
    rows = in_accounts(money.rows(player, where)).drop_nulls("session")
    if rows.is_empty():
        return None
    starts = rows.group_by("session").agg(pl.min("time")).sort("time")
    index = max(sum(at is None or start <= at for start in starts["time"]) - 1, 0)
    own, times = rows.filter(pl.col("session") == starts["session"][index]), [None, *starts["time"], None]
    first, last, timed = own["time"][0], own["time"][-1], not (where.positions or on_play(where))
    return Session(
        first=first,
        last=last,
        earlier=times[index],
        later=times[index + 2],
        results=[cash_result(row, None, timed=timed) for row in sums([own], None)],
        opponents=_opponents(money, own, during(EVERY_HAND, first, last)),
    )


def during(where: StatFilter, first: datetime, last: datetime) -> StatFilter:
    """Return the filter with its dates set to those of these hands."""
    return dataclasses.replace(where, since=first, until=last + timedelta(microseconds=1))


def biggest_pots(library: Library, player: Player | None, where: StatFilter) -> list[Found]:
    """The cash hands of hold'em in which the player won or lost most, in big blinds."""
    rows = in_accounts(money_of(library).rows(player, where)).filter("holdem", pl.col("net") != 0)
    return hands_at(library, rows.sort(-pl.col("net_bb").abs(), "hand").head(_POTS)["hand", "seat"].rows())


def _opponents(money: MoneyTables, own: pl.DataFrame, period: StatFilter) -> list[Opponent]:
    seats = in_accounts(pl.concat(money.everyone(period))).filter(pl.col("player") != ANONYMOUS)
    seats = seats.join(own, on="hand", how="semi").join(own, on=["hand", "seat"], how="anti")
    totals = seats.group_by("player", *ACCOUNT).agg(
        pl.sum("net"), hands=pl.len(), other=(~pl.col("holdem")).sum()
    )
    rows = totals.sort("hands", "net", "player", descending=True).rows(named=True)
    return [
        Opponent(
            player=player,
            currency=row["currency"],
            hands=row["hands"],
            other_hands=row["other"],
            net=exact(row["net"]),
        )
        for row, player in zip(rows, money.players([row["player"] for row in rows]), strict=True)
        if player
    ]
