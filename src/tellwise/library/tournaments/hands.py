"""Each tournament hand as one row: the state of the table, and what became of the hero."""

from collections.abc import Iterable
from datetime import datetime
from functools import partial
from typing import NamedTuple, TypedDict

import polars as pl

from tellwise.library.parts import read_table
from tellwise.library.segments import Segment

_VERSION = "2"


class SeatNews(TypedDict):
    """A player who is new to the event's hands, knocks someone out, has just done so, or is knocked out."""

    name: str
    stack: float
    bounty: int
    out: bool
    wins: bool
    """Gains most in a hand in which someone is knocked out."""


class PlayedHand(NamedTuple):
    """Chips are in the table's own unit. The fields from ``hero`` on are None if the hand has no hero."""

    site: str
    tournament_id: str
    hand_id: str
    time: datetime | None
    position: int
    """In the library's order. Hands of other games come after all those of hold'em."""
    holdem: bool
    level: int
    big_blind: float
    table: str
    table_size: int
    players: int
    survivors: int
    """Players with chips at the end."""
    chips: float
    """All stacks together."""
    even: bool
    """All stacks are equal, as at the start."""
    hero: str | None
    """As the site recorded the name."""
    seat: int
    stack: float
    net: float
    outlasted_by: int
    """Other players who end with chips, or began with more than the hero."""
    news: list[SeatNews] | None
    names: str
    """Of the seats in their order, one a line."""

    @property
    def bust(self) -> bool:
        return self.hero is not None and self.stack + self.net <= 0


def played_hands(segments: Iterable[Segment]) -> pl.DataFrame:
    """Return the columns of ``PlayedHand``, in time order."""
    frames = [
        segment.cached("tournament-hands", partial(_rows, segment), key=_VERSION).with_columns(
            pl.col("position") + segment.start
        )
        for segment in segments
    ]
    if not frames:
        return pl.DataFrame(schema=dict.fromkeys(PlayedHand._fields, pl.String))
    return pl.concat(frames).sort("time", "position")


def _rows(segment: Segment) -> pl.DataFrame:
    read = partial(read_table, segment.root, segment.part)
    names = ["hand", "site", "tournament_id", "hand_id", "time", "variant", "level", "big_blind"]
    hands = read("hands", [*names, "table", "table_size", "decimals"]).filter(pl.col("tournament_id") != "")
    seats = read("seats", ["hand", "seat", "player", "hero", "stack", "put_in", "won", "bounty"]).join(
        hands.select("hand", "tournament_id", "decimals"), "hand", maintain_order="left"
    )
    roster = read("players", ["player", "name"])
    seats = seats.join(roster, "player", maintain_order="left")
    stack, hero = pl.col("stack"), pl.col("hero")
    net = pl.col("won") - pl.col("put_in")
    alive = stack + net > 0
    tables = seats.group_by("hand").agg(
        players=pl.len(),
        names=pl.col("name").str.join("\n"),
        survivors=alive.sum(),
        chips=stack.sum(),
        even=stack.n_unique() == 1,
        player=pl.col("player").filter(hero).first(),
        seat=pl.col("seat").filter(hero).first(),
        stack=stack.filter(hero).first(),
        net=net.filter(hero).first(),
        outlasted_by=(~hero & (alive | (stack > stack.filter(hero).first()))).sum(),
    )
    wins, own = pl.col("wins"), ("tournament_id", "player")
    news = (
        seats.with_columns(out=~alive, wins=((net == net.max()) & (~alive).any()).over("hand"))
        .filter(pl.col("out") | wins | wins.shift(fill_value=True).over(own))
        .with_columns(stack / pl.lit(10.0).pow("decimals"))
        .group_by("hand")
        .agg(news=pl.struct(*SeatNews.__annotations__))
    )
    return (
        hands.join(tables, "hand")
        .join(news, "hand", "left")
        .join(roster.rename({"name": "hero"}), "player", "left")
        .with_columns(
            pl.col("big_blind", "chips", "stack", "net") / pl.lit(10.0).pow("decimals"),
            position=pl.col("hand").cast(pl.Int64),
            holdem=pl.col("variant") == "",
        )
        .select(PlayedHand._fields)
    )
