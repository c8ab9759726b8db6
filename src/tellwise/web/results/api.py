"""The JSON API on results in money."""

from dataclasses import dataclass
from datetime import UTC

from tellwise.analysis.results import home_games, sessions
from tellwise.analysis.results.cash import Graph, graphs
from tellwise.analysis.results.rows import money_of
from tellwise.analysis.results.summary import Results, results
from tellwise.errors import NotFoundError
from tellwise.report.hands import HandRow
from tellwise.web.api import new_router
from tellwise.web.players import lists
from tellwise.web.queries import (
    FilterParams,
    FilterQuery,
    PlayerParams,
    ResultsParams,
    SessionParams,
    SessionQuery,
)
from tellwise.web.workspace import Work, Workspace

router = new_router()


@dataclass(frozen=True, slots=True)
class SessionView:
    session: sessions.Session
    pots: list[HandRow]
    """The hands in which most was won or lost."""


@dataclass(frozen=True, slots=True)
class NightView:
    night: home_games.Night
    payments: list[home_games.Payment]


@router.get("/results")
def get_results(work: Work, query: ResultsParams) -> Results:
    """Money and big blinds won, for each currency."""
    player, where = work.named(query.name, query.site), query.where()
    key = "results", player, where, query.by
    return work.kept(key, lambda: results(work.library, player, by=query.by, where=where))


@router.get("/results/graphs")
def get_graphs(work: Work, query: PlayerParams) -> list[Graph]:
    """Running totals for each currency: won, at showdown, without showdown, and all-in adjusted."""
    player, where = work.named(query.name, query.site), query.where()
    return work.kept(("graphs", player, where), lambda: graphs(money_of(work.library).rows(player, where)))


@router.get("/session")
def get_session(work: Work, query: SessionParams) -> SessionView:
    """A session of cash games: its result, its biggest pots, and who was there."""
    if not (session := latest_session(work, query)):
        raise NotFoundError("There is no session: no cash hand with a time passes.")
    player, where = (
        work.named(query.name, query.site),
        sessions.during(query.where(), session.first, session.last),
    )
    pots = work.kept(("pots", player, where), lambda: sessions.biggest_pots(work.library, player, where))
    return SessionView(session, lists.annotated(work, pots))


def latest_session(work: Workspace, query: SessionQuery | None = None) -> sessions.Session | None:
    query = query or SessionQuery()
    player, where = work.named(query.name, query.site), query.where()
    at = query.at and query.at.replace(tzinfo=query.at.tzinfo or UTC)
    return work.kept(
        ("session", player, where, at), lambda: sessions.session_at(work.library, player, at=at, where=where)
    )


@router.get("/home-games")
def get_home_games(work: Work, query: FilterParams) -> home_games.HomeGames:
    """What each person won on each night of a home game, and in all."""
    where = query.where()
    return work.kept(("home games", where), lambda: home_games.home_games(work.library, where))


@router.get("/home-games/night")
def get_night(work: Work, id: str) -> NightView:  # noqa: A002
    """One night, with the fewest payments that settle it."""
    night = home_games.find_night(get_home_games(work, FilterQuery()), id)
    return NightView(night, home_games.payments(night))
