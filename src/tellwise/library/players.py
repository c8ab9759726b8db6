"""Who is in a library: the list of players, finding one by name, and aliases."""

import difflib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import polars as pl

from tellwise.errors import NotFoundError
from tellwise.game.hand import Player
from tellwise.library.parts import read_table, text_column
from tellwise.library.schema import TIME
from tellwise.library.segments import Segment

_ROSTER: dict[str, Any] = {
    "site": str,
    "name": str,
    "hands": int,
    "as_hero": int,
    "first": TIME,
    "last": TIME,
}
_SEGMENTS_AT_ONCE = 64


@dataclass(frozen=True, slots=True, kw_only=True)
class PlayerSummary:
    """A line of ``Library.players``. It counts the hands of the player's aliases too."""

    player: Player
    hands: int
    hero: bool
    """Some hands were recorded from this player's view."""
    first_seen: datetime | None
    last_seen: datetime | None
    aliases: tuple[Player, ...]


def roster(segments: Iterable[Segment], aliases: Mapping[Player, Player]) -> pl.DataFrame:
    """A row for each player who is not anonymous, with their aliases' hands, those with most hands first.

    Hands of other games make a player known, but are not counted.
    """
    tables = [pl.DataFrame(schema=_ROSTER)]
    for segment in segments:
        named = read_table(segment.root, segment.part, "players", list(_ROSTER)).filter(pl.col("hands") > 0)
        tables.append(named.with_columns(pl.col("hands") * 0) if segment.part.folder else named)
        if len(tables) > _SEGMENTS_AT_ONCE:
            tables = [_totals(pl.concat(tables))]
    renames = pl.DataFrame(
        [(alias.site, alias.name, player.site, player.name) for alias, player in aliases.items()],
        dict.fromkeys(("site", "name", "to_site", "to_name"), str),
        orient="row",
    )
    rows = pl.concat(tables).join(renames, on=["site", "name"], how="left")
    rows = rows.with_columns(site=pl.coalesce("to_site", "site"), name=pl.coalesce("to_name", "name"))
    return _totals(rows).sort("hands", "site", "name", descending=[True, False, False])


def with_merged_names(rows: pl.DataFrame, aliases: Mapping[Player, Player]) -> pl.DataFrame:
    """Add to a roster without aliases the names that have hands only through a merge."""
    names = {*aliases, *aliases.values()}
    known = rows.filter(pl.col("name").is_in([name.name for name in names]))["site", "name"].rows()
    present = names & {Player(*row) for row in known}
    alive = {aliases.get(name, name) for name in present}
    gone = [(name.site, name.name) for name in sorted(names - present) if aliases.get(name, name) in alive]
    return pl.concat([rows, pl.DataFrame(gone, {"site": str, "name": str}, orient="row")], how="diagonal")


def _totals(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.group_by("site", "name").agg(pl.sum("hands", "as_hero"), pl.min("first"), pl.max("last"))


def named_like(text: str, aliases: Mapping[Player, Player]) -> pl.Expr:
    """Whether any name of the player in the columns ``site`` and ``name`` contains the text."""
    merged = [f"{to.site}:{to.name}" for name, to in aliases.items() if text.lower() in name.name.lower()]
    own = pl.col("name").str.to_lowercase().str.contains(text.lower(), literal=True)
    return own | pl.concat_str("site", "name", separator=":").is_in(merged) if merged else own


def summaries(rows: pl.DataFrame, aliases: Mapping[Player, Player]) -> list[PlayerSummary]:
    merged: dict[Player, tuple[Player, ...]] = {}
    for alias, target in sorted(aliases.items()):
        merged[target] = (*merged.get(target, ()), alias)
    return [
        PlayerSummary(
            player=(player := Player(site, name)),
            hands=hands,
            hero=as_hero > 0,
            first_seen=first,
            last_seen=last,
            aliases=merged.get(player, ()),
        )
        for site, name, hands, as_hero, first, last in rows.rows()
    ]


def find_player(rows: pl.DataFrame, name: str, site: str | None, aliases: Mapping[Player, Player]) -> Player:
    """Find a name in a roster without aliases: as spelt, else in any case, else before a PokerNow id.

    ``site:name`` gives the site too. Several that match must be aliases of one player, and any
    of them is returned.
    """
    [name] = text_column([name])
    on_site = rows if site is None else rows.filter(pl.col("site") == site.lower())
    names, loose = pl.col("name").str.to_lowercase(), name.strip().lower()
    for matches in (pl.col("name") == name, names == loose, names.str.starts_with(f"{loose} @ ")):
        found = [Player(*row) for row in on_site.filter(matches)["site", "name"].rows()]
        if len({aliases.get(player, player) for player in found}) == 1:
            return found[0]
        if found:
            advice = (
                f"Write it as {found[0].site}:{found[0].name}"
                if len({p.site for p in found}) > 1
                else "Give the full name"
            )
            listed = ", ".join(f"{player.name} ({player.site})" for player in found[:10])
            raise NotFoundError(f"Several players match {name!r}: {listed}. {advice}.")
    prefix, _, rest = name.partition(":")
    if site is None and rest and prefix.lower() in rows["site"]:
        return find_player(rows, rest, prefix, aliases)
    if rows.is_empty():
        raise NotFoundError(f"There is no player {name!r}: the library has no named players. Import hands.")
    near = _suggestions(rows, loose)
    hint = f"Did you mean {', '.join(near)}?" if near else "See the list of players."
    raise NotFoundError(f"There is no player {name!r}{f' on {site}' if site else ''}. {hint}")


def _suggestions(rows: pl.DataFrame, typed: str) -> list[str]:
    spelt: dict[str, str] = {}
    for site, name in rows["site", "name"].head(100_000).iter_rows():
        spelt.setdefault(name.lower().partition(" @ ")[0], f"{name} ({site})")
    containing = [name for name in spelt if len(typed) > 2 and typed in name]
    return [spelt[name] for name in dict.fromkeys(difflib.get_close_matches(typed, spelt) + containing)][:5]
