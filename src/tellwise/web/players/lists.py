"""The lists of players and of hands, a page at a time."""

import contextlib
import dataclasses
import math
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, islice, repeat

import polars as pl

from tellwise.analysis.players.explain import Explanation, explain
from tellwise.analysis.results.rows import money_of
from tellwise.analysis.stats.definitions import STATS
from tellwise.analysis.stats.flags import NO_STEP
from tellwise.analysis.stats.groups import POOL, Group, find_group
from tellwise.analysis.stats.history import latest_chances
from tellwise.analysis.stats.summary import PlayerStats, players_table
from tellwise.errors import InputError, NotFoundError
from tellwise.game.hand import Player
from tellwise.library.filter import KIND_FILTERS, StatFilter
from tellwise.library.hand_notes import HandNote, HandNotes, read_tags
from tellwise.library.players import PlayerSummary, named_like
from tellwise.library.search import Found, count_hands, find_hands, hands_at, hands_by_id
from tellwise.report.charts import Point
from tellwise.report.hands import HandRow, hand_row, step_sought
from tellwise.report.words import sentence
from tellwise.web.players import groups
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
    total: int | None
    """None where it would take reading them all."""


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
            href=url("/player", site=row["site"], name=row["name"], kind=query.kind),
        )
        for row in charted
    ]


def _passing(work: Workspace, query: PlayersQuery) -> pl.DataFrame:
    noted = [(player.site, player.name, note) for player, note in work.library.notes().items()]
    notes = pl.DataFrame(noted, dict.fromkeys(("site", "name", "note"), str), orient="row")
    where, typed = query.where(), query.search.strip().lower()
    rows = work.kept(("players", where), lambda: players_table(work.library, where=where))
    rows = rows.join(notes, on=["site", "name"], how="left", maintain_order="left")
    return rows.with_columns(pl.col("note").fill_null("")).filter(
        pl.col("hands") >= query.min_hands,
        named_like(typed, work.library.aliases())
        | pl.col("note").str.to_lowercase().str.contains(typed, literal=True),
        pl.col("site") == query.site.lower() if query.site else True,
        pl.col("style") == query.style if query.style else True,
        _in_group(work, query.group, where) if query.group else True,
    )


def _in_group(work: Workspace, group: str, where: StatFilter) -> pl.Expr:
    members = [f"{each.site}:{each.name}" for each in find_group(work.library, group, where=where).members]
    return pl.concat_str("site", "name", separator=":").is_in(members)


def likely_groups(work: Workspace) -> list[list[PlayerSummary]]:
    """Names that seem to be one person's, the one with most hands first."""
    likely = work.kept("likely aliases", work.library.likely_aliases)
    return [[work.roster[player] for player in group] for group in likely]


def stats_of(work: Workspace, player: Player | Group | None, where: StatFilter) -> PlayerStats:
    return groups.stats_beside(work, player, where, POOL)


def rules_of(work: Workspace, player: Player, kind: str | None) -> Explanation:
    where = StatFilter(**KIND_FILTERS.get(kind or "", {}))
    return work.kept(("rules", player, kind), lambda: explain(work.library, player, where=where))


def list_hands(work: Workspace, query: HandsQuery) -> HandList:
    who, where = groups.subject_of(work, query) if query.name else (None, query.where())
    player = who if isinstance(who, Player) else None
    if query.name and not (player or query.stat):
        raise InputError("A group's hands are behind each number on its page, and in Research.")
    start, stop = query.offset, query.offset + query.limit + 1
    total: int | None
    if query.rule is not None:
        rows, total = _behind_rule(work, player, query.rule, query.kind, slice(start, stop))
    elif query.stat:
        rows, total = _behind_stat(work, who, where, query.stat, query, slice(start, stop))
    else:
        found, total = _searched(work, player, query, slice(start, stop))
        rows = annotated(work, found, (step_sought(each, query.search()) for each in found))
    return HandList(rows[: query.limit], len(rows) > query.limit, total)


def annotated(work: Workspace, hands: Iterable[Found], steps: Iterable[int | None] = ()) -> list[HandRow]:
    """List hands, each for its step if that is given, with the user's notes."""
    notes = HandNotes(work.library.path)
    return [
        dataclasses.replace(hand_row(found, step=step), annotation=notes.on(found.hand))
        for found, step in zip(hands, chain(steps, repeat(None)), strict=False)
    ]


def _searched(
    work: Workspace, player: Player | None, query: HandsQuery, page: slice
) -> tuple[list[Found], int]:
    library, where = work.library, query.search()
    noted = _noted(work, query) if query.starred or query.tag or query.note else None
    if query.own and not player:
        seats = money_of(library).rows(None, where).filter("holdem").sort("hand", descending=True)
        seats = seats if noted is None else seats.filter(pl.col("hand").is_in(noted))
        return hands_at(library, seats["hand", "seat"][page].rows()), len(seats)
    if noted is not None:
        found = list(find_hands(library, where, player=player, among=noted))
        return found[page], len(found)
    total = work.kept(("count", player, where), lambda: count_hands(library, where, player=player))
    return list(
        islice(find_hands(library, where, player=player, offset=page.start), page.stop - page.start)
    ), total


def _noted(work: Workspace, query: HandsQuery) -> list[int]:
    """The positions of the hands with the star, tag and note that are asked for."""
    notes, tags, text = HandNotes(work.library.path), set(read_tags(query.tag)), query.note.strip().lower()

    def passes(note: HandNote) -> bool:
        return (note.starred or not query.starred) and tags <= set(note.tags) and text in note.note.lower()

    hands = hands_by_id(work.library, (key for key, note in notes if passes(note)), None)
    return [each.position for each in hands if (note := notes.on(each.hand)) and passes(note)]


def _behind_stat(
    work: Workspace,
    player: Player | Group | None,
    where: StatFilter,
    key: str,
    query: HandsQuery,
    page: slice,
) -> tuple[list[HandRow], int | None]:
    paging = {"limit": page.stop - page.start, "offset": page.start}
    runs = latest_chances(work.library, player, key, where=where, counted=query.counted, **paging)
    chances = [row for run in runs for row in run["hand", "seat", "step"].rows()]
    found = hands_at(work.library, [row[:2] for row in chances])
    rows = annotated(work, found, (None if step == NO_STEP else step for *_, step in chances))
    stat = stats_of(work, player, where).stats[key]
    if query.counted is None:
        return rows, stat.chances
    return rows, None if STATS[key].unit == "bb/100" else int(
        stat.count if query.counted else stat.chances - stat.count
    )


def _behind_rule(
    work: Workspace, player: Player | None, rule: int, kind: str | None, page: slice
) -> tuple[list[HandRow], int]:
    rules = rules_of(work, player, kind).rules if player else ()
    if rule >= len(rules):
        raise NotFoundError(f"There is no rule {rule} for this player.")
    cases = rules[rule].hands
    hands = hands_by_id(work.library, ((case.site, case.hand_id) for case in cases[page]), player)
    by_id = {(found.hand.site, found.hand.hand_id): found for found in hands}
    listed = [by_id[case.site, case.hand_id] for case in cases[page]]
    return annotated(work, listed, (case.step for case in cases[page])), len(cases)


def hands_sharing_id(work: Workspace, hand_id: str, site: str | None) -> list[HandRow]:
    """List the hands that have one id, each under the name that tells it from the others."""
    rows: list[HandRow] = []
    with contextlib.suppress(NotFoundError):
        while len(rows) < _MOST_SHARING:
            name = f"{hand_id}~{len(rows) + 1}"
            rows.append(dataclasses.replace(annotated(work, [work.hand(name, site)])[0], hand_id=name))
    return rows
