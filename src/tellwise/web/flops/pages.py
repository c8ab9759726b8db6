"""The pages of reports across boards."""

from collections.abc import Callable
from typing import Annotated, Any

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel

from tellwise.analysis.flops.boards import ALL_FLOPS
from tellwise.analysis.flops.kept import KeptReports
from tellwise.analysis.flops.records import FlopReport, FlopRow
from tellwise.analysis.flops.report import add_up, columns_of
from tellwise.cards.card import parse_cards
from tellwise.errors import NotFoundError
from tellwise.library.questions.textures import NAMES, read_textures
from tellwise.report.flop_words import cells_of
from tellwise.web.flops import api
from tellwise.web.queries import url
from tellwise.web.rendering import render
from tellwise.web.workspace import Work, Workspace

router = APIRouter()

_TAB = "/flops"
_COUNTS = (25, 49, 100, 400, ALL_FLOPS)
_ROWS = 120


class _View(BaseModel):
    line: str = ""
    textures: str = ""
    sort: str = "board"
    ascending: bool = False
    whole: bool = False
    """List every board, however many."""


ViewParams = Annotated[_View, Query()]


@router.get("/flops")
def reports(work: Work) -> Response:
    return render("flop_reports.html", work, tab=_TAB, reports=api.get_flop_reports(work))


@router.get("/flops/{report_id}")
def report_page(work: Work, report_id: str, view: ViewParams) -> Response:
    return render("flops.html", work, tab=_TAB, **_context(work, report_id, view))


@router.get("/flops/{report_id}/part")
def report_part(work: Work, report_id: str, view: ViewParams) -> Response:
    """What the page draws anew as boards are solved."""
    return render("flops_part.html", work, **_context(work, report_id, view))


def _context(work: Workspace, report_id: str, view: _View) -> dict[str, Any]:
    kept = KeptReports(work.library)
    order, chosen = kept.order(report_id), read_textures(view.textures)
    state, solved = api.state_of(work, order), kept.rows(order)

    def here(path: str = state.page, **changes: object) -> str:
        return url(path, **view.model_dump(exclude_defaults=True) | changes)

    of_flops = len(parse_cards(next(iter(order.boards)))) == 3
    context = {"state": state, "view": view, "here": here, "report": None, "problem": ""}
    context |= {"noun": "flop" if of_flops else "card", "is_plan": api.is_plan(order)}
    context["more"] = [count for count in _COUNTS if of_flops and count > 1.1 * state.total]
    if not solved:
        return context
    line = [step.strip() for step in view.line.split(",") if step.strip()]
    try:
        report = add_up(order, solved, line, chosen)
    except NotFoundError as error:
        report, chosen, context["problem"] = add_up(order, solved, line), (), f"{error} All are shown."
    rows = sorted(report.flops, key=_sort_key(report, view.sort), reverse=not view.ascending)
    return context | {
        "report": report,
        "stages": [*(add_up(order, solved, line[:depth], chosen) for depth in range(len(line))), report],
        "lines": set(next(iter(solved.values())).decisions),
        "rows": rows,
        "listed": rows if view.whole else rows[:_ROWS],
        "chosen": chosen,
        "toggled": lambda name: ",".join(each for each in NAMES if (each in chosen) != (each == name)),
        "cells_of": cells_of,
    }


def _sort_key(report: FlopReport, column: str) -> Callable[[FlopRow], Any]:
    if column in columns_of(report, report):
        return lambda row: columns_of(report, row)[column]
    return (lambda row: row.weight) if column == "weight" else _height


def _height(row: FlopRow) -> list[int]:
    cards = parse_cards(row.board)
    return [*cards[3:], *sorted((card >> 2 for card in cards[:3]), reverse=True)]
