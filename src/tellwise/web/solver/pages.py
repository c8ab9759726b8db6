"""The Solver's pages: a spot to set up, and a solution to walk through."""

import math
from dataclasses import dataclass
from typing import Literal

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from tellwise.analysis.flops.solved import after_preflop
from tellwise.errors import InputError
from tellwise.game import notation
from tellwise.report.words import percent, short
from tellwise.solver import Solution, SolvedAction, SolvedNode
from tellwise.web.hands import spots
from tellwise.web.preflop.api import ChartParams, charting_of
from tellwise.web.queries import SpotParams, url
from tellwise.web.rendering import render
from tellwise.web.solver import api as solver_api
from tellwise.web.solver.form import EXAMPLE, EXAMPLE_OF_THREE, form_of
from tellwise.web.solver.locking import drifted
from tellwise.web.solver.order import Order
from tellwise.web.solver.solves import AppSolves
from tellwise.web.workspace import Work

router = APIRouter()

_TAB = "/solver"


@dataclass(frozen=True, slots=True)
class Choice:
    label: str
    action: str
    frequency: float
    line: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Turn:
    """One node along the line."""

    node: SolvedNode
    choices: list[Choice]
    taken: str | None
    locked: bool


@router.get("/solver")
def solver(work: Work, solves: AppSolves, request: Request, query: SpotParams) -> Response:
    if not request.query_params:
        return _form(work, solves, form=form_of(Order(spot=EXAMPLE, quick=True)))
    found = solver_api.get_solver_spot(work, query)
    lab = spots.resolve(work, query)
    return _form(work, solves, form=found.form, line=", ".join(found.line), found=found, back=lab.link())


@router.get("/solver/after-preflop")
def after_preflop_page(work: Work, solves: AppSolves, query: ChartParams) -> Response:
    spot = after_preflop(charting_of(work, query).spot, EXAMPLE, EXAMPLE_OF_THREE)
    return _form(
        work, solves, form=form_of(Order(spot=spot, quick=True)), chart=url("/preflop", **query.given())
    )


@router.get("/solver/{solve_id}/spot")
def change_spot(work: Work, solves: AppSolves, solve_id: str, line: str = "") -> Response:
    run = solves.get(solve_id)
    return _form(work, solves, form=form_of(run.order), line=line, locked=bool(run.locked))


def _form(work: Work, solves: AppSolves, **context: object) -> Response:
    blanks = {"line": "", "found": None, "locked": False, "chart": None}
    third = form_of(Order(spot=EXAMPLE_OF_THREE))
    kept = solver_api.get_solves(solves)
    return render("solver.html", work, tab=_TAB, solves=kept, third=third, **blanks | context)


@router.get("/solver/{solve_id}")
def solution_page(
    work: Work,
    solves: AppSolves,
    solve_id: str,
    line: str = "",
    card: str = "",
    then: str = "",
    show: Literal["oop", "mid", "ip"] | None = None,
) -> Response:
    """``card`` follows the line, and ``then`` follows the card: so the same play can be seen on another."""
    run = solves.get(solve_id)
    view = solver_api.solve_view(run)

    def here(*steps: str, **more: object) -> str:
        return url(f"/solver/{solve_id}", line=", ".join(steps), **more)

    if run.result is None:
        return render("solving.html", work, tab=_TAB, solve=view, line=line, stopping=solves.is_stopping(run))
    solution = solves.solution(solve_id)
    if card:
        dealt = solution.node([line, card])
        return RedirectResponse(here(*_as_far_as_possible(solution, dealt.line, then)[0].line))
    node, problem = _as_far_as_possible(solution, (), line)
    stages = [
        _stage(solution.node(node.line[:depth]), next(iter(node.line[depth:]), None), view.locks)
        for depth in range(len(node.line) + 1)
    ]
    typed = run.order.typed.get(", ".join(node.line))
    return render(
        "solution.html",
        work,
        tab=_TAB,
        solve=view,
        spot=run.order.spot,
        node=solver_api.node_view(node),
        stages=stages,
        chance=math.prod(
            each.frequency for stage in stages for each in stage.choices if each.line[-1] == stage.taken
        ),
        show=show if show in node.players else node.player or "oop",
        mark=run.order.cards,
        typed=typed,
        drifted=typed and drifted(node, typed),
        then=then,
        problem=problem,
        here=here,
    )


def _as_far_as_possible(solution: Solution, start: tuple[str, ...], line: str) -> tuple[SolvedNode, str]:
    """Follow a line until a step does not fit, as after a change of sizes, and say why that one does not."""
    node = solution.node(start)
    for step in line.split(","):
        try:
            node = solution.node([*node.line, step])
        except InputError as error:
            return node, str(error)
    return node, ""


def _stage(node: SolvedNode, taken: str | None, locks: list[str]) -> Turn:
    choices = [
        Choice(_label(node, each), each.action, each.frequency, (*node.line, each.step))
        for each in node.actions
    ]
    return Turn(node, choices, taken, ", ".join(node.line) in locks)


def _label(node: SolvedNode, action: SolvedAction) -> str:
    move = notation.MOVE_WORDS[action.action]
    if action.action == "call":  # the line beside it shows the bet
        return "Call"
    share = f" ({percent(action.to / node.pot)})" * (action.action == "bet" and not action.all_in)
    return notation.label(move, short(action.to, 4), all_in=action.all_in).capitalize() + share
