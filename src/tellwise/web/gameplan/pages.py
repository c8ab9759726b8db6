"""The game plan on the page of a player, a group or the pool."""

from fastapi import APIRouter, Response

from tellwise.report import gameplan_words
from tellwise.web.gameplan.api import get_game_plan
from tellwise.web.queries import PlayerParams
from tellwise.web.rendering import render
from tellwise.web.workspace import Work

router = APIRouter()


@router.get("/gameplan/part")
def game_plan_part(work: Work, query: PlayerParams) -> Response:
    return render(
        "gameplan.html", work, state=get_game_plan(work, query), who=query.given(), words=gameplan_words
    )
