"""Cash games, play money and tournaments are different games, so statistics are shown for one at a time."""

from dataclasses import dataclass, replace

import polars as pl

from tellwise.analysis.stats.groups import Group, keys_of
from tellwise.analysis.stats.rows import CHANCES, NET
from tellwise.analysis.stats.store import counts_of
from tellwise.game.hand import Player
from tellwise.library.filter import KIND_FILTERS, StatFilter
from tellwise.library.library import Library

_WORDS = {"cash": "cash", "play": "play-money", "tournament": "tournament"}


@dataclass(frozen=True, slots=True)
class OneKind:
    where: StatFilter
    kind: str | None
    """None if no hand passes."""
    left_out: dict[str, int]
    """The hands of each other kind."""

    def __str__(self) -> str:
        if not (self.kind and self.left_out):
            return ""
        others = " and ".join(f"{hands:,} {_WORDS[kind]}" for kind, hands in self.left_out.items())
        return f"This counts {_WORDS[self.kind]} hands alone. Left out: {others} hands."


def kinds_counted(library: Library, player: Player | Group | None, where: StatFilter) -> dict[str, int]:
    """Of the hands that pass, how many are ``cash``, ``play`` and ``tournament`` hands; the most first."""
    counts = counts_of(library)
    totals = (
        counts.totals(player, where)
        if isinstance(player, Player)
        else counts.pool_totals(where, keys_of(player))
    )
    kind = pl.when("tournament").then(pl.lit("tournament")).when("play_money").then(pl.lit("play"))
    hands = totals.keys.select(
        kind=kind.otherwise(pl.lit("cash")), hands=totals.sums[:, CHANCES, NET].astype(int)
    )
    return dict(
        hands.filter(pl.col("hands") > 0).group_by("kind").sum().sort("hands", "kind", descending=True).rows()
    )


def one_kind(library: Library, who: Player | Group | None, where: StatFilter) -> OneKind:
    """Narrow a filter that lets several kinds of game through to the one with most hands."""
    kinds = kinds_counted(library, who, where)
    kind = next(iter(kinds), None)
    others = {name: hands for name, hands in kinds.items() if name != kind}
    return OneKind(replace(where, **KIND_FILTERS[kind]) if kind and others else where, kind, others)
