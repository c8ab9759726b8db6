"""The pages on results in money: My game, a session, and home games."""

from datetime import datetime
from typing import Annotated, Any

from fastapi import APIRouter, Query, Response
from fastapi.responses import HTMLResponse
from pydantic import Field

from tellwise.analysis.results.cash import ANONYMOUS, OTHER_GAMES, UNDATED, UNKNOWN, CashResult, Grouping
from tellwise.library.local_time import local
from tellwise.report.page import render_page
from tellwise.web import api
from tellwise.web.players import lists
from tellwise.web.players.kinds import hands_by_kind, of_one_kind
from tellwise.web.queries import FilterParams, PlayerQuery, ProfileQuery, ResultsQuery, SessionParams, url
from tellwise.web.rendering import attachment, render
from tellwise.web.results import api as results_api
from tellwise.web.review import reviews
from tellwise.web.workspace import Work

router = APIRouter()


class _MyGameQuery(ResultsQuery):
    account: int = Field(default=0, ge=0)
    """Which of the currencies is shown in full."""
    offset: int = Field(default=0, ge=0)
    limit: int = Field(default=20, ge=1, le=1000)


@router.get("/me")
def my_game(work: Work, query: Annotated[_MyGameQuery, Query()]) -> Response:
    player, by = work.named(query.name, query.site), query.by or "session"
    found = results_api.get_results(work, query.model_copy(update={"by": None}))
    total = found.cash[min(query.account, len(found.cash) - 1)] if found.cash else None
    context: dict[str, Any] = {"groups": [], "graph": None}
    if total:
        groups = results_api.get_results(work, query.model_copy(update={"by": by})).cash
        context = {
            "groups": [each for each in groups if (each.currency, each.site) == (total.currency, total.site)],
            "graph": results_api.get_graphs(work, query)[found.cash.index(total)],
        }
    # Without money, the graph is that of one name: the one with most of these hands.
    if main := player or max(
        work.heroes, key=lambda each: lists.stats_of(work, each, query.where()).hands, default=None
    ):
        site = {} if player or not query.site else {"played_on": query.site}
        named = ProfileQuery.model_validate(query.filters() | site | {"site": main.site, "name": main.name})
        named = of_one_kind(named, hands_by_kind(work, main, named))
        context["who"] = named.given()
        context["winnings"] = None if total else api.get_winnings(work, named)
    return render(
        "me.html",
        work,
        tab="/me",
        query=query,
        player=player,
        main=main,
        found=found,
        total=total,
        by=by,
        names=work.names(),
        hands_of=lambda result, by=None: _hands_link(result, by, query),
        **context,
    )


@router.get("/session")
def session(work: Work, query: SessionParams) -> Response:
    context: dict[str, Any] = {"session": None}
    if results_api.latest_session(work, query):
        view = results_api.get_session(work, query)
        dated = query.model_copy(update=_dates(view.session.first, view.session.last))
        context = {
            "session": view.session,
            "pots": view.pots,
            **reviews.context(work, dated),
        }
    return render(
        "session.html",
        work,
        tab="/session",
        query=query,
        hands_of=lambda result: _hands_link(result, "session", query),
        **context,
    )


@router.get("/home")
def home_games(work: Work, query: FilterParams) -> Response:
    games = results_api.get_home_games(work, query)
    return render("home.html", work, tab="/home", query=query, games=games, groups=lists.likely_groups(work))


@router.get("/home/night")
def night(work: Work, id: str) -> Response:  # noqa: A002
    view = results_api.get_night(work, id)
    return render("night.html", work, tab="/home", night=view.night, payments=view.payments)


@router.get("/home/recap")
def recap(work: Work, id: str) -> Response:  # noqa: A002
    view = results_api.get_night(work, id)
    page = render_page("recap.html", night=view.night, payments=view.payments)
    return HTMLResponse(page, headers=attachment(f"tellwise-night-{local(view.night.first):%Y-%m-%d}.html"))


def _dates(first: datetime, last: datetime) -> dict[str, str]:
    return {"since": f"{first:%Y-%m-%dT%H:%M:%S}Z", "until": f"{last:%Y-%m-%dT%H:%M:%S}Z"}


def _hands_link(result: CashResult, by: Grouping | None, query: PlayerQuery) -> str | None:
    """Link to just the hold'em hands of a result, where a filter can say which those are."""
    if result.hands == result.other_hands or (
        by and not result.player and result.group in (UNDATED, UNKNOWN, OTHER_GAMES, ANONYMOUS)
    ):
        return None
    asked: dict[str, object] = {"site": query.site, "name": query.name, "own": not query.name or None}
    asked |= {"currency": result.currency} | ({"played_on": result.site} if result.site else {})
    if result.player:
        asked |= {"site": result.player.site, "name": result.player.name, "own": None}
    elif by in ("session", "month") and result.first and result.last:
        asked |= _dates(result.first, result.last)
    elif by == "stake":
        asked["stakes"], asked["game"] = str(result.group).split()
    elif by:
        asked["position" if by == "position" else "cards"] = result.group
    return url("/hands", **asked)
