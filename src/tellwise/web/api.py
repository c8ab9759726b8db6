"""The JSON API. It serves the records from which the pages are made."""

import functools
import shutil
import tempfile
from dataclasses import dataclass
from http import HTTPStatus
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Body, Request

from tellwise.analysis.advice.records import Advice
from tellwise.analysis.players.explain import Explanation
from tellwise.analysis.players.tendencies import Tendencies
from tellwise.analysis.stats.groups import player_labels, set_labels
from tellwise.analysis.stats.history import Winnings, winnings
from tellwise.analysis.stats.summary import PlayerStats
from tellwise.errors import NotFoundError
from tellwise.formats.readers import check_encoding
from tellwise.game.hand import Player
from tellwise.library.notes import write_note
from tellwise.report.hands import Story, stories
from tellwise.report.moments import Moment, moment
from tellwise.report.profile import SpotView, Trends, spot_views, trends
from tellwise.web.background import tasks
from tellwise.web.background.jobs import Job
from tellwise.web.guards import UPLOAD_PATH
from tellwise.web.hands import answers, plans, spots
from tellwise.web.library import imports
from tellwise.web.library.folders import found_folders
from tellwise.web.players import groups, lists
from tellwise.web.players.kinds import hands_by_kind, of_one_kind
from tellwise.web.queries import (
    FilterParams,
    HandsParams,
    HandStepParams,
    Kind,
    PlanParams,
    PlayerParams,
    PlayerQuery,
    PlayersParams,
    ProfileParams,
    ReviewParams,
    SpotParams,
)
from tellwise.web.review import reviews
from tellwise.web.workspace import Work


@dataclass(frozen=True, slots=True)
class Problem:
    detail: str


@dataclass(frozen=True, slots=True)
class Overview:
    hands: int
    sites: list[str]
    heroes: list[Player]
    trained: bool


@dataclass(frozen=True, slots=True)
class Profile:
    stats: PlayerStats
    tendencies: Tendencies | None
    """None for a pool, unless it is asked for as `group:pool`."""
    aliases: list[Player]
    note: str
    labels: tuple[str, ...] = ()


def new_router() -> APIRouter:
    return APIRouter(
        prefix="/api", responses={"4XX": {"model": Problem, "description": "The request is refused"}}
    )


router = new_router()
start_job = functools.partial(router.post, status_code=HTTPStatus.ACCEPTED)
_BUNDLE = "upload.tar"
BINARY_BODY = {
    "requestBody": {
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
    }
}


@router.get("/library")
def get_library(work: Work) -> Overview:
    """What the library holds."""
    return Overview(work.hands, work.sites, work.heroes, bool(work.model_state.games))


@router.get("/players")
def get_players(work: Work, query: PlayersParams) -> lists.PlayerList:
    """Search, filter and sort the players."""
    return lists.list_players(work, query)


@router.get("/groups")
def get_groups(work: Work, query: FilterParams) -> list[groups.GroupRow]:
    """Each site's groups that have members. `group:NAME` stands for one where a player is named."""
    sites = [query.played_on] if query.played_on else work.sites or [""]
    return [row for site in sites for row in groups.group_rows(work, site, query.where())]


@router.get("/player")
def get_player(work: Work, query: ProfileParams) -> Profile:
    """Statistics with intervals and tendencies of a player or a group, or statistics of a pool."""
    who, where = groups.subject_of(work, query)
    kinds = hands_by_kind(work, who if isinstance(who, Player) else None, query)
    who, where = groups.subject_of(work, of_one_kind(query, kinds))  # a group's members depend on it
    found = groups.plan_of(work, who, where, query.against)
    stats = groups.stats_beside(work, who, where, query.against and found.against)
    if not isinstance(who, Player):
        return Profile(stats, found if query.name else None, [], "")
    labels = player_labels(work.library).get(who, ())
    return Profile(stats, found, list(work.roster[who].aliases), work.library.notes().get(who, ""), labels)


@router.get("/player/spots")
def get_spots(work: Work, name: str | None = None, site: str | None = None) -> list[SpotView]:
    """Predicted play, sizes and ranges of a player, a group or a pool in common spots."""
    who, _ = groups.subject_of(work, PlayerQuery(name=name, site=site))
    pool = None if isinstance(who, Player) else work.site(site)
    return work.kept(("spots", who, pool), lambda: spot_views(work.library, work.model, who, site=pool))


@router.get("/player/rules")
def get_rules(work: Work, name: str, site: str | None = None, kind: Kind | None = None) -> Explanation:
    """A player's decision tree, as rules, in one kind of game: by default that with most of their hands."""
    return lists.rules_of(work, work.player(name, site), kind)


@router.get("/player/trends")
def get_trends(work: Work, query: PlayerParams) -> Trends:
    """The main statistics by position and over time."""
    player, where = groups.subject_of(work, query)
    return work.kept(("trends", player, where), lambda: trends(work.library, player, where))


@router.get("/player/stories")
def get_stories(work: Work, query: PlayerParams) -> list[Story]:
    """A few recent hands with the player's range after each street."""
    player, where = work.player(query.name or "", query.site), query.where()
    return work.kept(("stories", player, where), lambda: stories(work.library, work.model, player, where))


@router.get("/player/winnings")
def get_winnings(work: Work, query: PlayerParams) -> Winnings:
    """A player's running total in big blinds, as it was and all-in adjusted."""
    return winnings(work.library, work.player(query.name or "", query.site), where=query.where())


@router.get("/player/review")
def get_review(work: Work, query: PlayerParams) -> tasks.KeptReview:
    """The result of the latest review job on this player, or on you, with this filter."""
    return _finished(tasks.kept_review(work.library, work.named(query.name, query.site), query.where()))


@router.put("/player/note", status_code=HTTPStatus.NO_CONTENT)
def put_note(
    work: Work,
    note: Annotated[str, Body()],
    name: str,
    site: str | None = None,
    was: Annotated[str | None, Body()] = None,
) -> None:
    """Replace the note on a name; an empty one removes it. If it no longer is as it `was`, both are kept."""
    write_note(work.library.path, work.own_name(name, site), note, was=was)


@router.put("/player/labels", status_code=HTTPStatus.NO_CONTENT)
def put_labels(
    work: Work, labels: Annotated[str | list[str], Body(embed=True)], name: str, site: str | None = None
) -> None:
    """Replace a player's labels: a list, or text with commas. Each label is a group."""
    set_labels(work.library, work.player(name, site), labels)


@router.post("/player/aliases", status_code=HTTPStatus.NO_CONTENT)
def add_aliases(
    work: Work, alias: Annotated[str | list[str], Body(embed=True)], name: str, site: str | None = None
) -> None:
    """Count the hands of one or more other names, which may be given as `site:name`, as this player's."""
    player = work.player(name, site)
    others = [work.neighbour(each, player.site) for each in ([alias] if isinstance(alias, str) else alias)]
    work.unless_importing().merge_players(player, *others)


@router.delete("/player/aliases", status_code=HTTPStatus.NO_CONTENT)
def remove_alias(work: Work, name: str, site: str) -> None:
    """Make a merged name a player of its own again."""
    work.unless_importing().split_player(Player(site, name))


@router.get("/hands")
def get_hands(work: Work, query: HandsParams) -> lists.HandList:
    """Hands, newest first: by player, street, line and pot, or those behind a statistic or a rule."""
    return lists.list_hands(work, query)


@router.get("/hand")
def get_hand(work: Work, query: HandStepParams) -> Moment:
    """One moment of a stored hand: the table, each range, and the prediction. Only earlier hands are used."""
    return spots.replay(work, query)


@router.get("/spot")
def get_spot(work: Work, query: SpotParams) -> Moment:
    """The same for a spot that branches from a stored hand, or is built from nothing."""
    return moment(spots.resolve(work, query).spot(work))


@router.get("/spot/advice")
def get_advice(work: Work, query: PlanParams) -> Advice:
    """What the plan does with the hero's cards, the value of each option, and why."""
    return plans.PlanRequest(work, query).advice()


@router.get("/spot/plan")
def get_plan(work: Work, query: PlanParams) -> plans.PlanByCombo:
    """The plan for the whole range of the player to act, beside sound play, with its gain and risk."""
    return plans.PlanRequest(work, query).plan()


@router.get("/spot/ranges/{seat}")
def get_range(work: Work, seat: int, query: SpotParams) -> answers.RangeText:
    """One seat's range, as chances by combo and as text for solvers."""
    return answers.range_text(work, spots.resolve(work, query), seat)


@router.get("/evaluation")
def get_evaluation(work: Work) -> tasks.KeptEvaluation:
    """The result of the latest evaluation job."""
    return _finished(tasks.kept_evaluation(work.library))


@router.get("/backtest")
def get_backtest(work: Work) -> tasks.KeptBacktest:
    """The result of the latest backtest job."""
    return _finished(tasks.kept_backtest(work.library))


@start_job(UPLOAD_PATH.removeprefix(router.prefix), openapi_extra=BINARY_BODY)
async def start_import(
    work: Work, request: Request, file_name: str = _BUNDLE, encoding: str = "utf-8", replace: bool = False
) -> Job:
    """Import the request's body: one hand history file, or a zip or tar archive of many."""
    check_encoding(encoding)
    folder = Path(tempfile.mkdtemp(prefix="tellwise-upload-")).resolve()
    tidy = functools.partial(shutil.rmtree, folder, ignore_errors=True)
    path = imports.place_in(folder, file_name)
    try:
        await save_body(request, path)
    except BaseException:
        tidy()
        raise
    subject, hidden = ("Several files", path) if file_name == _BUNDLE else (path.name, folder)
    return imports.start(
        work, [path], subject=subject, afterwards=tidy, hidden=str(hidden), encoding=encoding, replace=replace
    )


@start_job("/jobs/scan")
def start_scan(work: Work) -> Job:
    """Import what is new in the folders where poker clients usually keep hand histories."""
    if not (folders := found_folders()):
        raise NotFoundError("This computer has none of the usual hand history folders.")
    return imports.start(work, folders, subject="The folders on this computer")


@start_job("/jobs/train")
def start_training(work: Work) -> Job:
    """Adapt the model to the library."""
    return work.jobs.start("train", functools.partial(tasks.train_model, work.library))


@start_job("/jobs/evaluate")
def start_evaluation(work: Work) -> Job:
    """Score the model on the later hands."""
    return work.jobs.start("evaluate", functools.partial(tasks.evaluate_model, work.library))


@start_job("/jobs/backtest")
def start_backtest(work: Work) -> Job:
    """Pay the advice against the cards shown in the later hands."""
    return work.jobs.start("backtest", functools.partial(tasks.backtest_advice, work.library))


@start_job("/jobs/review")
def start_review(work: Work, query: ReviewParams) -> Job:
    """Add up what the last so many hands that pass lose, and find the costliest decisions."""
    return reviews.start(work, work.named(query.name, query.site), query, query.last)


@router.get("/jobs/{job_id}")
def get_job(work: Work, job_id: int) -> Job:
    """How far a job is and, once it is done, its result."""
    return work.jobs.get(job_id)


@router.delete("/jobs/{job_id}")
def stop_job(work: Work, job_id: int) -> Job:
    """Stop a job, and answer once it has ended."""
    work.jobs.stop(job := work.jobs.get(job_id))
    return job


async def save_body(request: Request, path: Path) -> None:
    with path.open("wb") as file:
        async for chunk in request.stream():
            file.write(chunk)


def _finished(kept: tasks.Kept | None) -> tasks.Kept:
    if kept is None:
        raise NotFoundError("No such job has finished on this library yet.")
    return kept
