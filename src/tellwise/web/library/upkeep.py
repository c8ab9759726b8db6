"""Checking, repairing and compiling. These routes answer even where the library cannot be read."""

from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response

from tellwise.library.check import CheckReport
from tellwise.web.api import new_router
from tellwise.web.background.compiling import Compiled
from tellwise.web.rendering import render
from tellwise.web.workspace import Workspace

api_router, router = new_router(), APIRouter()


def _unread(request: Request) -> Workspace:
    workspace: Workspace = request.app.state.workspace
    return workspace


_Unread = Annotated[Workspace, Depends(_unread)]


@api_router.get("/check")
def get_check(work: _Unread) -> CheckReport:
    """Test the hands, the model and the notes for damage."""
    return work.library.check()


@api_router.post("/repair")
def repair(work: _Unread) -> CheckReport:
    """Set damaged files aside, and go on with what is sound."""
    work.repair = work.unless_importing().check(repair=True)
    return work.repair


@api_router.get("/compiling")
def get_compiling(work: _Unread) -> Compiled:
    """How far the first start has got with compiling."""
    return work.compiling.parts


@router.get("/library/check")
def check(work: _Unread) -> Response:
    return render("check.html", None, tab="/library/check", report=get_check(work), repair=work.repair)
