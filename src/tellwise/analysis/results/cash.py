"""Adding up cash games. Sums in different currencies are never added to one another."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, TypeAlias

import numpy as np
import polars as pl

from tellwise.game.games import game_name
from tellwise.game.hand import POSITIONS, Player, Structure
from tellwise.library.filter_text import SITE_CURRENCIES
from tellwise.library.local_time import local, local_month
from tellwise.library.matching import STARTING_HANDS

Grouping: TypeAlias = Literal["session", "month", "stake", "position", "hand", "player"]

UNDATED, UNKNOWN, OTHER_GAMES, ANONYMOUS = "undated", "unknown", "other games", "anonymous"
ACCOUNT = ("currency", "currency_site")
"""The columns that tell one kind of money from another: see ``in_accounts``."""

_DIGITS = 6
_FEWEST_FOR_INTERVAL = 30
_SHORTEST_HOURLY = 1 / 6
_PLAY_ORDER = (*POSITIONS[2:], *POSITIONS[:2], OTHER_GAMES)
_KEYS: dict[Grouping | None, dict[str, pl.Expr]] = {
    None: {},
    "session": {"key": pl.col("session")},
    "month": {"key": pl.col("time").map_batches(local_month, pl.String, is_elementwise=True)},
    "stake": {"key": pl.col("stakes"), "structure": pl.col("structure")},
    "position": {"key": pl.when("holdem").then("position").otherwise(-2)},
    "hand": {"key": pl.when("holdem").then("cards").otherwise(-2)},
    "player": {"key": pl.col("player")},
}


@dataclass(frozen=True, slots=True, kw_only=True)
class CashResult:
    """What cash hands of one currency gave. Money is in that currency; big blinds count hold'em alone."""

    currency: str
    """As ``StatFilter.currency`` takes it."""
    site: str | None
    """Where the currency has no code, the site that it is of; else None."""
    group: str | None
    """The session's start, the month, stake, position, starting hand or name; None for a total."""
    player: Player | None
    """In results by player, who it is."""
    hands: int
    other_hands: int
    """Of ``hands``, those of other games than hold'em."""
    net: float
    """After rake, with cash-outs. It is ``showdown + non_showdown``."""
    showdown: float
    non_showdown: float
    adjusted: float
    """``net``, had all-ins been paid by equity."""
    rake: float | None
    """Each hand's rake and fees, shared by what the players put in. None where some records lack theirs:
    the other sums are then before rake."""
    net_bb: float
    adjusted_bb: float
    bb_per_100: float | None
    low: float | None
    """With ``high``, a 95% interval for ``bb_per_100``. It needs 30 hands."""
    high: float | None
    hours: float | None
    """Time at the tables, however many at once. None where the hands are not whole stretches of play."""
    per_hour: float | None
    first: datetime | None
    last: datetime | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Graph:
    """Running totals in one currency, after so many hands and at that time."""

    currency: str
    site: str | None
    hands: list[int]
    times: list[datetime | None]
    net: list[float]
    showdown: list[float]
    non_showdown: list[float]
    adjusted: list[float]


def in_accounts(rows: pl.DataFrame) -> pl.DataFrame:
    """Keep the cash hands, and add ``currency_site``: one site's chips or play money are not another's."""
    own = pl.when(pl.col("currency").is_in(SITE_CURRENCIES)).then("site")
    return rows.filter(~pl.col("tournament")).with_columns(currency_site=own)


def sums(parts: Iterable[pl.DataFrame], by: Grouping | None) -> list[dict[str, Any]]:
    """Add up money rows for each account and group. Accounts with most hands come first."""
    keys = [*ACCOUNT, *_KEYS[by]]
    if not (partial := [_partial_sums(in_accounts(rows), by) for rows in parts]):
        return []
    added = pl.exclude(*keys, "first", "last", "small_blind").sum()
    totals = pl.concat(partial).group_by(keys).agg(added, pl.min("first"), pl.max("last", "small_blind"))
    order = {
        "session": -pl.col("first").dt.epoch(),
        "month": -pl.col("first").dt.epoch(),
        "stake": pl.col("key"),
        "position": pl.col("key").replace_strict(
            [*map(POSITIONS.index, _PLAY_ORDER[:-1]), -2], list(range(len(_PLAY_ORDER))), default=None
        ),
    }.get(by or "", -pl.col("net").round(_DIGITS))
    largest = -pl.sum("hands").over(ACCOUNT)
    return totals.sort(largest, *ACCOUNT, order, *_KEYS[by], nulls_last=True).rows(named=True)


def _partial_sums(rows: pl.DataFrame, by: Grouping | None) -> pl.DataFrame:
    holdem = pl.col("holdem")
    return rows.group_by(*ACCOUNT, *(key.alias(name) for name, key in _KEYS[by].items())).agg(
        pl.sum("net", "adjusted", "rake"),
        (pl.col("net_bb", "adjusted_bb") * holdem).sum(),
        before_rake=pl.col("before_rake").sum().cast(pl.Int64),
        hands=pl.len().cast(pl.Int64),
        holdem=holdem.sum().cast(pl.Int64),
        squares=(pl.col("net_bb") ** 2 * holdem).sum(),
        showdown=(pl.col("net") * pl.col("showdown")).sum(),
        seconds=pl.sum("seconds") if "seconds" in rows.columns else pl.lit(0),
        small_blind=pl.median("small_blind"),
        first=pl.min("time"),
        last=pl.max("time"),
    )


def cash_result(
    row: dict[str, Any], by: Grouping | None, *, timed: bool, player: Player | None = None
) -> CashResult:
    """Describe a row of ``sums``. ``timed`` says that its seconds are whole stretches of play."""
    count, hours = row["holdem"], row["seconds"] / 3600 if timed and row["first"] else None
    rate = 100 * row["net_bb"] / count if count else None
    low = high = None
    if rate is not None and count >= _FEWEST_FOR_INTERVAL:
        variance = max(row["squares"] - row["net_bb"] ** 2 / count, 0) / (count - 1)
        margin = 100 * 1.96 * math.sqrt(variance / count)
        low, high = rate - margin, rate + margin
    return CashResult(
        currency=row["currency"],
        site=row["currency_site"],
        group=(player.name if player else ANONYMOUS) if by == "player" else by and _label(row, by),
        player=player,
        hands=row["hands"],
        other_hands=row["hands"] - count,
        **{name: exact(row[name]) for name in ("net", "showdown", "adjusted", "net_bb", "adjusted_bb")},
        rake=None if row["before_rake"] else exact(row["rake"]),
        non_showdown=exact(row["net"] - row["showdown"]),
        bb_per_100=rate,
        low=low,
        high=high,
        hours=hours,
        per_hour=row["net"] / hours if hours and hours >= _SHORTEST_HOURLY else None,
        first=row["first"],
        last=row["last"],
    )


def exact(amount: float) -> float:
    """Drop what adding floats leaves beyond the smallest chip."""
    return round(amount, _DIGITS) + 0.0


def _label(row: dict[str, Any], by: Grouping) -> str:
    key = row["key"]
    if by in ("session", "month"):
        return UNDATED if key is None else f"{local(row['first']):%Y-%m-%d %H:%M}" if by == "session" else key
    if by == "stake":
        return f"{_blinds([row['small_blind'], key])} {game_name(Structure(row['structure']))}"
    return (*(POSITIONS if by == "position" else STARTING_HANDS), OTHER_GAMES, UNKNOWN)[key]


def _blinds(amounts: Sequence[float]) -> str:
    digits = next(
        (n for n in (0, *range(2, 9)) if all(round(each, n) == round(each, 9) for each in amounts)), 9
    )
    return "/".join(f"{each:.{digits}f}" for each in amounts)


def graphs(rows: pl.DataFrame, *, points: int = 500) -> list[Graph]:
    """A graph for each account, those with most hands first, at up to ``points`` evenly spaced hands."""
    found = []
    for (currency, site), own in in_accounts(rows).partition_by(ACCOUNT, as_dict=True).items():
        net, shown = pl.col("net"), pl.col("showdown")
        lines = {
            "net": net,
            "showdown": net * shown,
            "non_showdown": net * ~shown,
            "adjusted": pl.col("adjusted"),
        }
        kept = np.unique(np.linspace(len(own) - 1, 0, min(points, len(own))).round().astype(np.int64))
        totals = own.select(
            times="time", **{name: line.cum_sum().round(_DIGITS) for name, line in lines.items()}
        )
        columns = totals[kept].to_dict(as_series=False)
        found.append(Graph(currency=currency, site=site, hands=(kept + 1).tolist(), **columns))
    return sorted(found, key=lambda graph: (-graph.hands[-1], graph.currency, graph.site))
