"""Reports across boards in the JSON API."""

import dataclasses
import functools
from dataclasses import dataclass
from datetime import datetime
from http import HTTPStatus
from typing import Annotated, Any

from fastapi import APIRouter, Query, Response
from pydantic import Field

from tellwise.analysis.flops.boards import ALL_FLOPS, Board
from tellwise.analysis.flops.kept import KeptReports, ReportOrder
from tellwise.analysis.flops.planned import PlanStudy
from tellwise.analysis.flops.records import FlopReport
from tellwise.analysis.flops.report import FLOPS, add_up, as_csv, boards_for, finish
from tellwise.analysis.flops.solved import SolverStudy
from tellwise.analysis.flops.study import Study
from tellwise.analysis.spots.what_if import write_line
from tellwise.cards.card import CARD_NAMES, parse_cards
from tellwise.errors import InputError
from tellwise.library.library import Library
from tellwise.library.questions.textures import read_textures
from tellwise.solver.cfr import Goal
from tellwise.web import api
from tellwise.web.background.jobs import NextStage
from tellwise.web.hands import answers, spots
from tellwise.web.queries import SpotQuery, url
from tellwise.web.rendering import attachment
from tellwise.web.solver.form import SolveForm
from tellwise.web.solver.order import Order
from tellwise.web.solver.solves import AppSolves
from tellwise.web.workspace import Work, Workspace

router = APIRouter(prefix="/api", responses=api.router.responses)
start = functools.partial(router.post, status_code=HTTPStatus.ACCEPTED)

Count = Annotated[int, Field(ge=1, le=ALL_FLOPS)]


class FlopsForm(SolveForm):
    """A spot to solve on many flops. Its own board plays no part."""

    board: str = ""
    quick: bool = True
    flops: Count = FLOPS
    boards: str = ""
    """In place of `flops`: these, such as `Ad9d5s, 8h7h6c`."""


class PlanFlopsQuery(SpotQuery):
    flops: Count = FLOPS
    trust: float | None = Field(default=None, ge=0, le=1)


@dataclass(frozen=True, slots=True, kw_only=True)
class ReportState:
    id: str
    title: str
    page: str
    """Where the app shows it."""
    started: datetime
    done: int
    total: int
    """Both count boards."""
    active: bool
    """It is being worked on, or waits its turn."""
    waiting: bool
    error: str | None


@dataclass(frozen=True, slots=True)
class OpenedBoard:
    page: str


@start("/flops")
def start_flops(work: Work, form: FlopsForm) -> ReportState:
    """Solve a spot on many flops in the background. Boards that the library has kept are not solved again."""
    order = SolveForm(**form.model_dump(exclude={"flops", "boards"})).order()
    study = SolverStudy.of_flops(order.spot, Goal(order.accuracy), exact=not order.quick)
    return _start(work, study, boards_for(study, form.boards.strip() or form.flops))


@start("/flops/plan")
def start_plans(work: Work, query: Annotated[PlanFlopsQuery, Query()]) -> ReportState:
    """Work out the plan at a spot on many flops or, later in the hand, on each last card."""
    study = _plan_study(work, SpotQuery(**query.given(flops=None, trust=None)), query.trust)
    return _start(work, study, boards_for(study, query.flops))


@start("/solves/{solve_id}/cards")
def start_next_cards(work: Work, solves: AppSolves, solve_id: str, line: str) -> ReportState:
    """Solve each card that can come after a line."""
    goal = Goal(solves.get(solve_id).order.accuracy)
    study, _ = SolverStudy.of_next_card(solves.solution(solve_id), line, goal)
    return _start(work, study, boards_for(study, FLOPS))


@router.get("/flops")
def get_flop_reports(work: Work) -> list[ReportState]:
    """The reports that are kept, the latest first."""
    return [state_of(work, order) for order in KeptReports(work.library).orders()]


@router.get("/flops/{report_id}")
def get_flop_report(work: Work, report_id: str, line: str = "", textures: str = "") -> FlopReport:
    """The boards solved so far, at the decision after a line such as `check`, and their means."""
    kept = KeptReports(work.library)
    order = kept.order(report_id)
    steps = SolverStudy.of_recipe(order.recipe).steps(line) if line and not is_plan(order) else ()
    return add_up(order, kept.rows(order), steps, read_textures(textures))


@router.get("/flops/{report_id}/csv", response_class=Response)
def get_flop_csv(work: Work, report_id: str, line: str = "", textures: str = "") -> Response:
    """The same as a table, with a row for each board."""
    text = as_csv(get_flop_report(work, report_id, line, textures))
    return Response(text, media_type="text/csv", headers=attachment("flops.csv"))


@router.get("/flops/{report_id}/state")
def get_flop_state(work: Work, report_id: str) -> ReportState:
    """How far a report is."""
    return state_of(work, KeptReports(work.library).order(report_id))


@start("/flops/{report_id}/resume")
def resume_flops(work: Work, report_id: str, flops: Annotated[Count | None, Query()] = None) -> ReportState:
    """Go on with a report, or on to so many flops. If its read has changed, it begins anew."""
    order = KeptReports(work.library).order(report_id)
    study: Study
    if is_plan(order):
        study = _plan_study(work, SpotQuery(**order.recipe["lab"]), order.recipe["trust"])
    else:
        study = SolverStudy.of_recipe(order.recipe)
    return _start(work, study, boards_for(study, flops) if flops else list(map(parse_cards, order.boards)))


@router.post("/flops/{report_id}/stop")
def stop_flops(work: Work, report_id: str) -> ReportState:
    """Stop a report, and keep the boards that are solved."""
    if job := work.studies.latest("flops", report_id):
        work.studies.stop(job)
    return get_flop_state(work, report_id)


@router.delete("/flops/{report_id}", status_code=HTTPStatus.NO_CONTENT)
def remove_flops(work: Work, report_id: str) -> None:
    """Stop a report, and remove it from the library."""
    stop_flops(work, report_id)
    kept = KeptReports(work.library)
    kept.remove(kept.order(report_id))


@start("/flops/{report_id}/open")
def open_board(work: Work, solves: AppSolves, report_id: str, board: str, line: str = "") -> OpenedBoard:
    """Start the solve of one row, and tell on which page it is. A plan is shown in the lab."""
    order = KeptReports(work.library).order(report_id)
    if board not in order.boards:
        raise InputError(f"This report has no board {board!r}.")
    if is_plan(order):
        return OpenedBoard(url("/lab", **order.recipe["lab"] | {"board": board}))
    study, cards = SolverStudy.of_recipe(order.recipe), parse_cards(board)
    spot = study.spot if study.before else dataclasses.replace(study.spot, board=cards)
    wanted = Order(spot=spot, quick=not study.exact, accuracy=study.goal.accuracy or 1e-5, locks=study.locks)
    steps = [*study.before, *[CARD_NAMES[cards[-1]]] * bool(study.before), *study.steps(line)]
    return OpenedBoard(url(f"/solver/{solves.find_or_start(wanted).id}", line=", ".join(steps)))


def is_plan(order: ReportOrder) -> bool:
    return "lab" in order.recipe


def state_of(work: Workspace, order: ReportOrder) -> ReportState:
    job = work.studies.latest("flops", order.id)
    active = bool(job and job.active)  # read first, so that a report that has ended has all its rows
    return ReportState(
        id=order.id,
        title=order.title,
        page=f"/flops/{order.id}",
        started=order.started,
        done=len(KeptReports(work.library).rows(order)),
        total=len(order.boards),
        active=active,
        waiting=bool(job and job.state == "waiting"),
        error=job.error if job else None,
    )


def _plan_study(work: Workspace, query: SpotQuery, trust: float | None) -> PlanStudy:
    lab = spots.resolve(work, query)
    link = lab.query.given(line=",".join(write_line(lab.hand)), cards=spots.NO_CARDS if query.hand else None)
    return PlanStudy.of(answers.raked_spot(work, lab), trust=trust, lab=link)


def _start(work: Workspace, study: Study, boards: list[Board]) -> ReportState:
    order = KeptReports(work.library).open(study, boards)
    if not (state := state_of(work, order)).active and state.done < state.total:
        work.studies.start("flops", functools.partial(_finish, work.library, study, order), subject=order.id)
    return state_of(work, order)


def _finish(library: Library, study: Study, order: ReportOrder, stage: NextStage) -> dict[str, Any]:
    finish(library, study, order, jobs=None, progress=stage("Solving"))
    return {}
