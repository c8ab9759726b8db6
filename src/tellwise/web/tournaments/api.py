"""The JSON API on tournaments."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Query
from pydantic import BaseModel, BeforeValidator, Field

from tellwise.analysis.results import tournaments as sums
from tellwise.analysis.results.tournaments import EventGrouping, StackPoint, TournamentResult
from tellwise.analysis.stats.depths import DepthStats, stats_by_depth
from tellwise.errors import InputError
from tellwise.library.filter import StatFilter, on_events
from tellwise.library.search import hands_at
from tellwise.library.tournaments.course import Stage
from tellwise.library.tournaments.listing import correct_tournament, find_tournament
from tellwise.library.tournaments.stage import opening_stage
from tellwise.library.tournaments.tournament import Tournament
from tellwise.report.hands import HandRow
from tellwise.web.api import new_router
from tellwise.web.players import groups, lists
from tellwise.web.queries import PlayerParams, PlayerQuery
from tellwise.web.workspace import Work, Workspace

router = new_router()


class TournamentsQuery(PlayerQuery):
    by: EventGrouping | None = None
    """Splits each currency's total."""
    group: str = ""
    """With `by`: list only the tournaments of this group."""
    unknown: bool | None = None
    """List only those whose result is not known, or only the others."""
    offset: int = Field(default=0, ge=0, le=10**9)
    limit: int = Field(default=30, ge=1, le=1000)


class TournamentKey(BaseModel):
    id: str
    site: str | None = None
    player: str | None = None


class ResetKey(TournamentKey):
    all_of_name: bool = False


class Correction(BaseModel):
    """What is left out or empty stays as it was."""

    place: int | str | None = None
    prize: float | str | None = None
    bounties: float | str | None = None
    buy_in: float | str | None = None
    rebuys: float | str | None = None
    currency: str | None = None
    payouts: list[float] | str | None = None
    entrants: int | str | None = None
    paid: int | str | None = None
    prize_pool: float | str | None = None
    starting_stack: int | str | None = None
    starting_bounty: float | str | None = None
    bounty_kind: str | None = None
    left: int | str | None = None
    hand: str | None = None
    all_of_name: Annotated[bool, BeforeValidator(lambda given: given or False)] = False


KeyParams = Annotated[TournamentKey, Query()]


@dataclass(frozen=True, slots=True)
class TournamentList:
    totals: list[TournamentResult]
    matching: int
    tournaments: list[Tournament]
    """A page of the `matching` ones, the latest first."""


@dataclass(frozen=True, slots=True)
class TournamentView:
    tournament: Tournament
    stacks: list[StackPoint]
    key_hands: list[HandRow]
    stage: Stage | None
    """At its first stored hand."""


@router.get("/tournaments")
def get_tournaments(work: Work, query: Annotated[TournamentsQuery, Query()]) -> TournamentList:
    """Your tournaments, and their totals. Of the filter, the site, the dates and the currency apply."""
    listed = narrowed(passing(work, query), query)
    return TournamentList(totals(work, query, query.by), len(listed), listed[query.offset :][: query.limit])


def event_filter(query: PlayerQuery) -> StatFilter:
    """The part of the filter that applies. Its kind, cash or not, has no say here."""
    return on_events(query.model_copy(update={"kind": None}).where())


def passing(work: Workspace, query: PlayerQuery) -> list[Tournament]:
    """The tournaments that pass the filter, the earliest first."""
    player, where = work.named(query.name, query.site), event_filter(query)
    return work.kept(
        ("tournaments", player, where), lambda: sums.list_tournaments(work.library, player, where=where)
    )


def totals(work: Workspace, query: PlayerQuery, by: EventGrouping | None) -> list[TournamentResult]:
    key = "tournament totals", query.name, query.site, query.where(), by
    return work.kept(key, lambda: sums.tournament_results(work.library, passing(work, query), by=by))


def narrowed(tournaments: list[Tournament], query: TournamentsQuery) -> list[Tournament]:
    return [
        each
        for each in reversed(tournaments)
        if query.unknown in (None, each.profit is None) and query.group in ("", sums.group_of(each, query.by))
    ]


@router.get("/tournament")
def get_tournament(work: Work, key: KeyParams) -> TournamentView:
    """One tournament, with your stack before each hand, and the hands that changed it most."""
    found = find_tournament(work.library, key.id, site=key.site, player=key.player)
    stacks = sums.stack_over_time(work.library, found)
    chosen = [(point.position, point.seat) for point in sums.key_points(stacks) if point.position is not None]
    key_hands = lists.annotated(work, hands_at(work.library, chosen))
    return TournamentView(found, stacks, key_hands, opening_stage(work.library, found))


@router.put("/tournament")
def put_tournament(work: Work, key: KeyParams, correction: Correction) -> Tournament:
    """Type in or correct your place, prize or bounties, the price, or what its hands are valued by."""
    given = {
        name: value
        for name, value in correction.model_dump().items()
        if str(value or "").strip() or value == 0
    }
    if isinstance(place := given.get("place"), str):
        if not (digits := place.strip().replace(",", "").rstrip(".stndrh")).isdecimal() or len(digits) > 9:
            raise InputError(f"The place must be a whole number, not {place[:20]!r}.")
        given["place"] = int(digits)
    return correct_tournament(work.unless_importing(), key.id, site=key.site, player=key.player, **given)


@router.delete("/tournament/corrections")
def reset_tournament(work: Work, key: Annotated[ResetKey, Query()]) -> Tournament:
    """Forget what was typed for it, or for all events of its name, and go by the files again."""
    return correct_tournament(
        work.unless_importing(),
        key.id,
        site=key.site,
        player=key.player,
        all_of_name=key.all_of_name,
        reset=True,
    )


@router.get("/player/depths")
def get_depths(work: Work, query: PlayerParams) -> list[DepthStats]:
    """A player's statistics, or the pool's, at each stack depth."""
    player, where = groups.subject_of(work, query) if query.name else (None, query.where())
    return work.kept(("depths", player, where), lambda: stats_by_depth(work.library, player, where=where))
