"""The pages on the library, its players and the model."""

from typing import Literal
from urllib.parse import quote

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from tellwise.game.hand import Player
from tellwise.library.notes import MAX_NOTE_LENGTH
from tellwise.library.players import PlayerSummary
from tellwise.report.opponent import file_name, report
from tellwise.web import api, lists
from tellwise.web.folders import SOURCES, found_folders
from tellwise.web.guards import MAX_UPLOAD_BYTES
from tellwise.web.queries import PlayerParams, PlayerQuery, PlayersParams
from tellwise.web.rendering import render
from tellwise.web.tasks import kept_evaluation, kept_review
from tellwise.web.workspace import Work, Workspace

router = APIRouter()

_COLUMNS = ("vpip", "pfr", "three_bet", "afq", "wtsd", "bb_per_100")
_REGULAR_HANDS = 300


@router.get("/")
def start(work: Work) -> Response:
    if work.hands and work.starting:
        return render("starting.html", work)
    return RedirectResponse("/players" if work.hands else "/import")


@router.get("/import")
def importing(work: Work) -> Response:
    context = {"job": work.jobs.latest("import"), "sources": SOURCES, "folders": found_folders()}
    return render("import.html", work, tab="/import", limit=MAX_UPLOAD_BYTES, **context)


@router.get("/players")
def players(work: Work, query: PlayersParams) -> Response:
    site = query.site or next(iter(work.sites), None)
    return render(
        "players.html",
        work,
        tab="/players",
        query=query,
        found=lists.list_players(work, query),
        points=lists.pool_points(work, query),
        heroes={(player.site, player.name) for player in work.heroes},
        few_names=_has_few_names(work, site),
        groups=_likely_groups(work),
        COLUMNS=_COLUMNS,
    )


@router.get("/player")
def player(work: Work, query: PlayerParams) -> Response:
    found, query = _exact(work, query)
    profile, summary = api.get_player(work, query), work.roster[found] if found else None
    return render(
        "player.html",
        work,
        tab="/players",
        query=query,
        who=query.given(),
        player=found,
        summary=summary,
        stats=profile.stats,
        tendencies=profile.tendencies,
        note=profile.note,
        note_limit=MAX_NOTE_LENGTH,
        similar=[
            each for group in _likely_groups(work) if summary in group for each in group if each != summary
        ],
        names=work.names(query.site),
    )


@router.get("/player/report")
def player_report(work: Work, name: str, site: str | None = None) -> Response:
    found = work.player(name, site)
    headers = {"Content-Disposition": f"attachment; filename*=utf-8''{quote(file_name(found))}"}
    return HTMLResponse(report(work.library, found, model=work.model), headers=headers)


@router.get("/player/{section}")
def player_section(
    work: Work, section: Literal["spots", "sizes", "rules", "trends", "stories"], query: PlayerParams
) -> Response:
    """The sections that the page on a player fills in once it is shown."""
    _, query = _exact(work, query)
    name, site = query.name or "", query.site
    found: object
    match section:
        case "spots" | "sizes":
            found = api.get_spots(work, name, site)
        case "rules":
            found = api.get_rules(work, name, site)
        case "trends":
            found = api.get_trends(work, query)
        case "stories":
            found = api.get_stories(work, name, site)
    return render("section.html", work, section=section, found=found, who=query.given())


@router.get("/me")
def my_game(work: Work, query: PlayerParams) -> Response:
    heroes = work.heroes
    if not query.name and heroes:
        query = query.model_copy(update={"site": heroes[0].site, "name": heroes[0].name})
    if not query.name:
        return render("me.html", work, tab="/me", player=None, names=work.names())
    found, query = _exact(work, query)
    return render(
        "me.html",
        work,
        tab="/me",
        player=found,
        heroes=heroes,
        query=query,
        who=query.given(),
        profile=api.get_player(work, query),
        winnings=api.get_winnings(work, query),
        review=found and kept_review(work.library, found),
        job=work.jobs.latest("review"),
    )


@router.get("/model")
def model(work: Work) -> Response:
    return render(
        "model.html", work, tab="/model", kept=kept_evaluation(work.library), job=work.jobs.latest("evaluate")
    )


@router.get("/api")
def api_reference(work: Work, request: Request) -> Response:
    return render("api.html", work, paths=request.app.openapi()["paths"])


def _exact(work: Workspace, query: PlayerQuery) -> tuple[Player | None, PlayerQuery]:
    """Find who is meant, and spell them in the query as the library does."""
    found = work.player_or_pool(query.name, query.site)
    exact = {"site": found.site, "name": found.name} if found else {"site": work.site(query.site)}
    return found, query.model_copy(update=exact)


def _has_few_names(work: Workspace, site: str | None) -> bool:
    """Whether even the opponent with most hands has few, beside the user's."""
    hero = next((work.roster[each].hands for each in work.heroes if each.site == site), 0)
    rival = next(
        (each.hands for each in work.roster.values() if each.player.site == site and not each.hero), 0
    )
    return not rival or rival < min(_REGULAR_HANDS, hero / 20)


def _likely_groups(work: Workspace) -> list[list[PlayerSummary]]:
    """Names that seem to be one person's, the one with most hands first."""
    groups = work.kept("likely aliases", work.library.likely_aliases)
    return [[work.roster[player] for player in group] for group in groups]
