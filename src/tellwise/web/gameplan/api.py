"""Game plans in the JSON API."""

import functools
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any

from fastapi import APIRouter

from tellwise.analysis.gameplan.gameplan import Opponent, game_plan, kept_game_plan
from tellwise.analysis.gameplan.records import GamePlan
from tellwise.analysis.stats.groups import Group
from tellwise.game.hand import Player
from tellwise.library.filter import StatFilter
from tellwise.library.library import Library
from tellwise.web import api
from tellwise.web.background.jobs import NextStage
from tellwise.web.players.groups import subject_of
from tellwise.web.queries import PlayerParams, PlayerQuery
from tellwise.web.workspace import Work, Workspace

router = APIRouter(prefix="/api", responses=api.router.responses)


@dataclass(frozen=True, slots=True, kw_only=True)
class GamePlanState:
    plan: GamePlan | None
    """The latest, with the spots that are ready."""
    done: int
    """How many those are."""
    active: bool
    """It is being worked on, or waits its turn."""
    waiting: bool
    progress: float | None
    error: str | None


@router.get("/gameplan")
def get_game_plan(work: Work, query: PlayerParams) -> GamePlanState:
    """The kept game plan against a player, a group or the pool, and how far a new one is."""
    opponent = _opponent(work, query)
    job = work.studies.latest("gameplan", opponent.key)
    active = bool(job and job.active)  # read first, so that a plan that has ended has all its spots
    plan = kept_game_plan(work.library, opponent)
    return GamePlanState(
        plan=plan,
        done=len(plan.spots) if plan else 0,
        active=active,
        waiting=bool(job and job.state == "waiting"),
        progress=job.progress if job else None,
        error=job.error if job else None,
    )


@router.post("/gameplan", status_code=HTTPStatus.ACCEPTED)
def start_game_plan(work: Work, query: PlayerParams) -> GamePlanState:
    """Work out a game plan in the background. Spots whose read has not changed are kept."""
    if not get_game_plan(work, query).active:
        task = functools.partial(_work_out, work.library, *subject_of(work, query))
        work.studies.start("gameplan", task, subject=_opponent(work, query).key)
    return get_game_plan(work, query)


@router.delete("/gameplan")
def stop_game_plan(work: Work, query: PlayerParams) -> GamePlanState:
    """Stop, and keep the spots that are ready."""
    if job := work.studies.latest("gameplan", _opponent(work, query).key):
        work.studies.stop(job)
    return get_game_plan(work, query)


def _opponent(work: Workspace, query: PlayerQuery) -> Opponent:
    who, where = subject_of(work, query)
    return work.kept(("opponent", who, where), lambda: Opponent.of(work.library, who, None, where))


def _work_out(
    library: Library, who: Player | Group | None, where: StatFilter, stage: NextStage
) -> dict[str, Any]:
    game_plan(library, who, where=where, jobs=None, progress=stage("Working out the plan"))
    return {}
