"""The pages on the library, its players and the model."""

from typing import Literal, TypeVar

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from tellwise.analysis.stats.groups import POOL, PREFIX, Group, player_labels
from tellwise.game.hand import Player
from tellwise.library.aliases import merged_but_met
from tellwise.library.library import segments_of
from tellwise.library.notes import notes_by_name
from tellwise.library.players import PlayerSummary
from tellwise.library.tournaments.listing import tournaments_of
from tellwise.report.backtest import findings
from tellwise.report.opponent import file_name, report
from tellwise.web import api
from tellwise.web.background.tasks import kept_backtest, kept_evaluation
from tellwise.web.guards import MAX_UPLOAD_BYTES
from tellwise.web.library.folders import SOURCES, found_folders
from tellwise.web.library.next_steps import next_steps
from tellwise.web.players import groups, lists
from tellwise.web.players.kinds import hands_by_kind, of_one_kind, players_by_kind
from tellwise.web.queries import PlayerParams, PlayerQuery, PlayersParams, ProfileParams
from tellwise.web.rendering import attachment, render
from tellwise.web.results import api as results_api
from tellwise.web.workspace import Work, Workspace

router = APIRouter()

Asked = TypeVar("Asked", bound=PlayerQuery)

_COLUMNS = ("vpip", "pfr", "three_bet", "afq", "wtsd", "bb_per_100")
_REGULAR_HANDS = 300


@router.get("/")
def start(work: Work, wait: bool = False) -> Response:
    if work.hands and work.starting and not wait:
        return render("starting.html", work)
    session, played = results_api.latest_session(work), work.has_tournaments and tournaments_of(work.library)
    if played and (not session or (played[-1].start or session.last) > session.last):
        return RedirectResponse("/tournaments")
    if not segments_of(work.library, other_games=True):
        return RedirectResponse("/import")
    if session:
        return RedirectResponse("/session")
    return RedirectResponse("/home" if work.has_home_games else "/players")


@router.get("/import")
def importing(work: Work) -> Response:
    jobs = work.jobs.of_kind("import")
    steps = next_steps(work) if jobs and jobs[0].result else []
    context = {"jobs": jobs, "steps": steps, "sources": SOURCES, "folders": found_folders()}
    return render("import.html", work, tab="/import", limit=MAX_UPLOAD_BYTES, **context)


@router.get("/players")
def players(work: Work, query: PlayersParams) -> Response:
    site = query.site or query.played_on or next(iter(work.sites), None)
    shown = of_one_kind(query, kinds := players_by_kind(work, query))
    return render(
        "players.html",
        work,
        tab="/players",
        query=query,
        shown=shown,
        kinds=kinds,
        found=lists.list_players(work, shown),
        points=lists.pool_points(work, shown),
        heroes={(player.site, player.name) for player in work.heroes},
        few_names=_has_few_names(work, site),
        groups=lists.likely_groups(work),
        group_rows=[
            row
            for each in work.sites
            if (query.site or query.played_on or each).lower() == each
            for row in groups.group_rows(work, each, shown.where())
        ],
        met=work.kept(
            "met", lambda: merged_but_met(segments_of(work.library, other_games=True), work.library.aliases())
        ),
        COLUMNS=_COLUMNS,
    )


@router.get("/player")
def player(work: Work, asked: ProfileParams) -> Response:
    subject, query = _exact(work, asked)
    found, where = subject if isinstance(subject, Player) else None, groups.subject_of(work, query)[1]
    plan, summary = groups.plan_of(work, subject, where, query.against), work.roster[found] if found else None
    others = groups.groups_on(work, query.site, where)
    return render(
        "player.html",
        work,
        tab="/players",
        query=query,
        asked=asked,
        kinds=_kinds(work, subject, query),
        who={key: value for key, value in query.given().items() if key != "against"},
        player=found,
        summary=summary,
        group=None if found else subject,
        member_of=[each for each in others if found in each.members and each.name != POOL],
        others=[each for each in others if each != subject and (subject or each.name != POOL)],
        labels=player_labels(work.library).get(found, ()) if found else (),
        stats=groups.stats_beside(work, subject, where, plan.against),
        tendencies=plan,
        note=work.library.notes().get(found, "") if found else "",
        notes=_notes_of(work, summary) if summary else {},
        similar=[
            each
            for group in lists.likely_groups(work)
            if summary in group
            for each in group
            if each != summary
        ],
        names=work.names(query.site),
    )


@router.get("/player/report")
def player_report(work: Work, query: ProfileParams) -> Response:
    found = work.player(query.name or "", query.site)
    where = of_one_kind(query, hands_by_kind(work, found, query)).where()
    page = work.kept(
        ("report", found, where, query.against),
        lambda: report(work.library, found, model=work.model, where=where, against=query.against),
    )
    return HTMLResponse(page, headers=attachment(file_name(found)))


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
            found = api.get_rules(work, name, site, query.kind)
        case "trends":
            found = api.get_trends(work, query)
        case "stories":
            found = api.get_stories(work, query)
    return render("section.html", work, section=section, found=found, who=query.given())


@router.get("/reading")
def reading(work: Work) -> Response:
    """Answers once the players have been read, so that a provisional page can draw itself again."""
    work.read_players()
    return Response()


@router.get("/model")
def model(work: Work) -> Response:
    backtest = kept_backtest(work.library)
    return render(
        "model.html",
        work,
        tab="/model",
        kept=kept_evaluation(work.library),
        job=work.latest_job("evaluate"),
        backtest=backtest,
        findings=backtest and findings(backtest.result),
    )


@router.get("/api")
def api_reference(work: Work, request: Request) -> Response:
    return render("api.html", work, paths=request.app.openapi()["paths"])


def _exact(work: Workspace, query: Asked) -> tuple[Player | Group | None, Asked]:
    """Find who is meant, spell them in the query as the library does, and choose one kind of game."""
    found, where = groups.subject_of(work, query)
    if isinstance(found, Player):
        query = query.model_copy(update={"site": found.site, "name": found.name})
    else:
        name = PREFIX + found.name if found else None
        query = query.model_copy(update={"site": work.site(where.site), "name": name})
    query = of_one_kind(query, _kinds(work, found, query))
    return groups.subject_of(work, query)[0], query


def _kinds(work: Workspace, subject: Player | Group | None, query: PlayerQuery) -> dict[str, int]:
    """Who is in a group depends on the kind of game, so it is offered all those of the pool."""
    if isinstance(subject, Player):
        return hands_by_kind(work, subject, query)
    return hands_by_kind(work, None, query.model_copy(update={"name": None}))


def _notes_of(work: Workspace, summary: PlayerSummary) -> dict[Player, str]:
    """The note on the player's own name, then those that their other names have."""
    notes = notes_by_name(work.library.path)
    return {summary.player: notes.get(summary.player, "")} | {
        name: notes[name] for name in summary.aliases if name in notes
    }


def _has_few_names(work: Workspace, site: str | None) -> bool:
    """Whether even the opponent with most hands has few, beside the user's."""
    hero = next((work.roster[each].hands for each in work.heroes if each.site == site), 0)
    rival = next(
        (each.hands for each in work.roster.values() if each.player.site == site and not each.hero), 0
    )
    return not rival or rival < min(_REGULAR_HANDS, hero / 20)
