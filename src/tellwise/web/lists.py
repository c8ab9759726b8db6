"""The lists of players and of hands, a page at a time."""

import contextlib
import dataclasses
import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import polars as pl

from tellwise.analysis.players.explain import Explanation, explain
from tellwise.analysis.stats.history import stat_hands
from tellwise.analysis.stats.summary import players_table
from tellwise.errors import NotFoundError
from tellwise.game.hand import Player
from tellwise.library.search import find_hands, hands_by_id
from tellwise.report.charts import Point
from tellwise.report.hands import HandRow, hand_row
from tellwise.report.words import sentence
from tellwise.web.queries import HandsQuery, PlayersQuery, url
from tellwise.web.workspace import Workspace

_CHARTED, _CHARTED_AFTER_HANDS = 300, 30
_MOST_SHARING = 20


@dataclass(frozen=True, slots=True, kw_only=True)
class PlayerRow:
    """Statistics as observed, not shrunk; None without a chance."""

    site: str
    name: str
    hands: int
    style: str
    vpip: float | None
    pfr: float | None
    three_bet: float | None
    afq: float | None
    wtsd: float | None
    bb_per_100: float | None
    note: str


@dataclass(frozen=True, slots=True)
class PlayerList:
    total: int
    players: list[PlayerRow]


@dataclass(frozen=True, slots=True)
class HandList:
    hands: list[HandRow]
    more: bool


def list_players(work: Workspace, query: PlayersQuery) -> PlayerList:
    rows = _passing(work, query)
    order = pl.col("name").str.to_lowercase() if query.sort == "name" else pl.col(query.sort)
    ordered = rows.sort(order, descending=not query.ascending, nulls_last=True, maintain_order=True)
    page = ordered.slice(query.offset, query.limit).select(
        field.name for field in dataclasses.fields(PlayerRow)
    )
    return PlayerList(len(rows), [PlayerRow(**row) for row in page.iter_rows(named=True)])


def pool_points(work: Workspace, query: PlayersQuery) -> list[Point]:
    """The listed players with most hands, by looseness and by the share of their hands that they raise."""
    rows = _passing(work, query).filter(pl.col("hands") >= _CHARTED_AFTER_HANDS, pl.col("vpip") > 0)
    charted = rows.head(_CHARTED).drop_nulls("pfr").rows(named=True)
    return [
        Point(
            row["vpip"],
            row["pfr"] / row["vpip"],
            f"{row['name']}: VPIP {row['vpip']:.0%}, PFR {row['pfr']:.0%}, {row['hands']:,} hands",
            sentence(row["style"]),
            radius=3 + 6 * math.sqrt(row["hands"] / charted[0]["hands"]),
            href=url("/player", site=row["site"], name=row["name"]),
        )
        for row in charted
    ]


def _passing(work: Workspace, query: PlayersQuery) -> pl.DataFrame:
    noted = [(player.site, player.name, note) for player, note in work.library.notes().items()]
    notes = pl.DataFrame(noted, dict.fromkeys(("site", "name", "note"), str), orient="row")
    rows = work.kept("players", lambda: players_table(work.library))
    rows = rows.join(notes, on=["site", "name"], how="left", maintain_order="left")
    texts = pl.col("name", "note").str.to_lowercase()
    return rows.with_columns(pl.col("note").fill_null("")).filter(
        pl.col("hands") >= query.min_hands,
        pl.any_horizontal(texts.str.contains(query.search.strip().lower(), literal=True)),
        pl.col("site") == query.site.lower() if query.site else True,
        pl.col("style") == query.style if query.style else True,
    )


def rules_of(work: Workspace, player: Player) -> Explanation:
    return work.kept(("rules", player), lambda: explain(work.library, player))


def list_hands(work: Workspace, query: HandsQuery) -> HandList:
    player = work.player(query.name, query.site) if query.name else None
    start, stop = query.offset, query.offset + query.limit + 1
    if query.rule is not None:
        rules = rules_of(work, player).rules if player else ()
        if query.rule >= len(rules):
            raise NotFoundError(f"There is no rule {query.rule} for this player.")
        wanted = [(each.site, each.hand_id, each.step, "") for each in rules[query.rule].hands[start:stop]]
        rows = _rows_of(work, player, wanted)
    elif query.stat:
        paging = {"limit": stop - start, "offset": start}
        chances = stat_hands(
            work.library, player, query.stat, where=query.where(), counted=query.counted, **paging
        )
        rows = _rows_of(
            work, player, [(each.site, each.hand_id, each.step, each.position) for each in chances]
        )
    else:
        found = find_hands(work.library, query.search(), player=player, offset=start)
        rows = [hand_row(each) for each in islice(found, stop - start)]
    return HandList(rows[: query.limit], len(rows) > query.limit)


def hands_sharing_id(work: Workspace, hand_id: str, site: str | None) -> list[HandRow]:
    """List the hands that have one id, each under the name that tells it from the others."""
    rows: list[HandRow] = []
    with contextlib.suppress(NotFoundError):
        while len(rows) < _MOST_SHARING:
            name = f"{hand_id}~{len(rows) + 1}"
            rows.append(dataclasses.replace(hand_row(work.hand(name, site)), hand_id=name))
    return rows


def _rows_of(
    work: Workspace, player: Player | None, wanted: Sequence[tuple[str, str, int | None, str]]
) -> list[HandRow]:
    """Describe decisions given by site, hand id, step and position. In a pool, position tells the seat."""
    hands = hands_by_id(work.library, (each[:2] for each in wanted), player)
    by_id, rows = {(found.hand.site, found.hand.hand_id): found for found in hands}, []
    for site, hand_id, step, position in wanted:
        if found := by_id.get((site, hand_id)):
            if not player and position in found.hand.positions:
                found = dataclasses.replace(found, seat=found.hand.positions.index(position))
            rows.append(hand_row(found, step=step))
    return rows
