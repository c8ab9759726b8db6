"""The app as a whole, and running it."""

import contextlib
import os
import re
import socket
import threading
import webbrowser
from collections.abc import AsyncIterator, Callable
from http import HTTPStatus
from importlib.metadata import version

import uvicorn
from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from tellwise.access import new_token, own_token
from tellwise.errors import InputError, NotFoundError, StorageError, TellwiseError
from tellwise.library.files import DamageError
from tellwise.library.library import Library
from tellwise.web import api, pages
from tellwise.web.background.rehearsals import REHEARSALS
from tellwise.web.background.warming import keep_warm
from tellwise.web.drills import api as drill_api, pages as drill_pages
from tellwise.web.flops import api as flop_api, pages as flop_pages
from tellwise.web.gameplan import api as game_plan_api, pages as game_plan_pages
from tellwise.web.guards import Guard, is_loopback
from tellwise.web.hands import pages as hand_pages
from tellwise.web.library import api as library_api, pages as library_pages, upkeep
from tellwise.web.preflop import api as preflop_api, pages as preflop_pages, push_fold_api, push_fold_pages
from tellwise.web.queries import carry_filter
from tellwise.web.rendering import render
from tellwise.web.research import api as research_api, pages as research_pages
from tellwise.web.results import api as results_api, pages as results_pages
from tellwise.web.review import pages as review_pages
from tellwise.web.solver import api as solver_api, pages as solver_pages
from tellwise.web.solver.solves import Solves
from tellwise.web.tournaments import api as tournament_api, pages as tournament_pages
from tellwise.web.turns import take_turn
from tellwise.web.wording import for_the_app, invalid_field
from tellwise.web.workspace import Workspace

DEFAULT_PORT = 8642

_TOKEN = re.compile(r"[\w.~-]+", re.ASCII)
_STATUSES = {NotFoundError: HTTPStatus.NOT_FOUND, StorageError: HTTPStatus.INTERNAL_SERVER_ERROR}
_TITLES = {HTTPStatus.NOT_FOUND: "Not found", HTTPStatus.INTERNAL_SERVER_ERROR: "Something went wrong"}


def create_app(
    library: Library, *, host: str = "127.0.0.1", token: str | None = None, ticket: str | None = None
) -> FastAPI:
    """Return the ASGI app. ``host`` is the address that it will listen on; see ``Guard`` for the rest."""
    if not token and not is_loopback(host):
        raise InputError(f"Other machines can reach {host}, so the app needs a token.")
    if token and not _TOKEN.fullmatch(token):
        raise InputError("A token is made of letters, digits and the signs - _ . ~")
    workspace = Workspace(library)

    @contextlib.asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        try:
            yield
        finally:
            workspace.compiling.close()
            workspace.jobs.close()
            workspace.studies.close()
            app.state.solves.close()

    app = FastAPI(
        title="Tellwise",
        version=version("tellwise"),
        openapi_url="/api/openapi.json",
        docs_url=None,  # FastAPI's own pages load their scripts from the network
        redoc_url=None,
        lifespan=lifespan,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.workspace = workspace
    app.state.turns = {}
    app.state.solves = Solves(library.path)
    for module in (
        api,
        results_api,
        tournament_api,
        library_api,
        solver_api,
        flop_api,
        game_plan_api,
        preflop_api,
        push_fold_api,
        research_api,
        drill_api,
    ):
        app.include_router(module.router, dependencies=[Depends(take_turn)])
    app.include_router(upkeep.api_router)
    # `pages` takes whatever is left under /player/, so /player/depths comes before it.
    for module in (
        tournament_pages,
        pages,
        hand_pages,
        results_pages,
        review_pages,
        library_pages,
        solver_pages,
        flop_pages,
        game_plan_pages,
        preflop_pages,
        push_fold_pages,
        research_pages,
        drill_pages,
        upkeep,
    ):
        app.include_router(
            module.router, include_in_schema=False, dependencies=[Depends(carry_filter), Depends(take_turn)]
        )
    app.mount("/static", StaticFiles(packages=[("tellwise.web", "static")]))
    app.mount("/shared", StaticFiles(packages=[("tellwise.report", "static")]))
    for kind in (TellwiseError, RequestValidationError, HTTPException, Exception):
        app.add_exception_handler(kind, _explain)
    app.add_middleware(Guard, host=host, token=token, ticket=ticket)
    return app


def serve(
    library: Library,
    *,
    host: str = "127.0.0.1",
    port: int | None = None,
    token: str | None = None,
    on_ready: Callable[[str], None] = print,
    compile_ahead: bool = False,
    browser: bool = False,
) -> None:
    """Run the app until Ctrl-C. ``on_ready`` gets its address, with the token; ``browser`` opens it.

    The port is by default 8642, or any free one if that is taken. Every request needs the ``token``:
    by default ``TELLWISE_TOKEN``, else on loopback your account's lasting one, and elsewhere a new one.

    With ``compile_ahead``, a first start compiles the kernels in the background, on all cores.
    That and jobs run in spawned processes, so a script needs the ``if __name__ == "__main__"`` guard.
    """
    token = token or os.environ.get("TELLWISE_TOKEN") or (own_token() if is_loopback(host) else new_token())
    ticket = new_token() if browser and _has_window_browser() else None
    app = create_app(library, host=host, token=token, ticket=ticket)
    workspace = app.state.workspace
    with contextlib.suppress(DamageError):  # the pages offer the repair
        workspace.refresh()
    with _listen(host, port) as listener, contextlib.closing(workspace.compiling):
        if compile_ahead:
            workspace.compiling.start(REHEARSALS)
        threading.Thread(target=keep_warm, args=(workspace,), daemon=True).start()
        name = socket.gethostname() if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
        address = f"http://{name}:{listener.getsockname()[1]}/?token="
        on_ready(address + token)
        if ticket:
            webbrowser.open(address + ticket)
        config = uvicorn.Config(
            app, log_level="warning", ws="none", proxy_headers=False, timeout_graceful_shutdown=2
        )
        with contextlib.suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])


def _has_window_browser() -> bool:
    """A text browser would take over the terminal, and block."""
    try:
        return type(webbrowser.get()) is not webbrowser.GenericBrowser
    except webbrowser.Error:
        return False


def _listen(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    if port is None:
        with contextlib.suppress(OSError):
            return socket.create_server((host, DEFAULT_PORT), family=family)
    try:
        return socket.create_server((host, port or 0), family=family)
    except OSError as error:
        raise InputError(
            f"Cannot listen on {host}, port {port or DEFAULT_PORT}: {error.strerror}."
        ) from error


def _explain(request: Request, error: Exception) -> Response:
    status, headers = HTTPStatus.UNPROCESSABLE_ENTITY, None
    if isinstance(error, RequestValidationError):
        by_script = request.url.path.startswith("/api/") and "referer" not in request.headers
        message = " ".join(
            f"{each['loc'][-1]}: {each['msg']}." if by_script else invalid_field(each)
            for each in error.errors()
        )
    elif isinstance(error, HTTPException):
        status, message, headers = HTTPStatus(error.status_code), error.detail, error.headers
    elif isinstance(error, TellwiseError):
        message = for_the_app(str(error))
        status = next((code for kind, code in _STATUSES.items() if isinstance(error, kind)), status)
    else:
        status = HTTPStatus.INTERNAL_SERVER_ERROR
        message = "This is a fault in Tellwise. The window in which it runs has the details."
    if request.url.path.startswith("/api/"):
        return JSONResponse({"detail": message}, status, headers)
    title = _TITLES.get(status, "That does not work")
    page = render("error.html", None, title=title, message=message, damaged=isinstance(error, DamageError))
    page.status_code = status
    return page
