"""Each tournament hand as one row: the state of the table, and what became of the hero."""

from collections.abc import Iterable
from datetime import datetime
from functools import partial
from typing import NamedTuple

import polars as pl

from tellwise.library.parts import read_table
from tellwise.library.segments import Segment

_VERSION = "1"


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
    hands = read("hands", [*names, "table_size", "decimals"]).filter(pl.col("tournament_id") != "")
    seats = read("seats", ["hand", "seat", "player", "hero", "stack", "put_in", "won"]).join(
        hands, "hand", "semi"
    )
    stack, hero = pl.col("stack"), pl.col("hero")
    net = pl.col("won") - pl.col("put_in")
    alive = stack + net > 0
    tables = seats.group_by("hand").agg(
        players=pl.len(),
        survivors=alive.sum(),
        chips=stack.sum(),
        even=stack.n_unique() == 1,
        player=pl.col("player").filter(hero).first(),
        seat=pl.col("seat").filter(hero).first(),
        stack=stack.filter(hero).first(),
        net=net.filter(hero).first(),
        outlasted_by=(~hero & (alive | (stack > stack.filter(hero).first()))).sum(),
    )
    roster = read("players", ["player", "name"]).rename({"name": "hero"})
    return (
        hands.join(tables, "hand")
        .join(roster, "player", "left")
        .with_columns(
            pl.col("big_blind", "chips", "stack", "net") / pl.lit(10.0).pow("decimals"),
            position=pl.col("hand").cast(pl.Int64),
            holdem=pl.col("variant") == "",
        )
        .select(PlayedHand._fields)
    )
