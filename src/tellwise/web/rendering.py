"""The app's templates, and the words and choices that they share."""

import functools
import math
import mimetypes
from typing import Any
from urllib.parse import quote

import jinja2
from fastapi.responses import HTMLResponse

from tellwise.analysis.spots.stand_ins import seat_title, spoken_name
from tellwise.analysis.stats.groups import title_of
from tellwise.game.hand import POSITIONS
from tellwise.library.check import damaged_rows
from tellwise.library.json_files import MAX_NOTE_LENGTH
from tellwise.report import strategy
from tellwise.report.import_words import import_headline
from tellwise.report.page import new_environment
from tellwise.solver.layout import in_bytes
from tellwise.web.library.imports import skip_groups
from tellwise.web.navigation import SECTIONS, pages_beside
from tellwise.web.queries import FilterQuery, url
from tellwise.web.wording import in_name_box
from tellwise.web.workspace import Workspace

# Windows takes these from its registry, where other programs often spoil them.
mimetypes.add_type("text/javascript", ".js")
mimetypes.add_type("text/css", ".css")

_LINES = (
    *("bet", "check", "call", "raise", "fold", "check-call", "check-raise", "check-fold"),
    *("bet-call", "bet-raise", "bet-fold", "call-fold", "raise-call", "raise-raise", "raise-fold"),
)


def render(template: str, work: Workspace | None, /, *, tab: str = "", **context: Any) -> HTMLResponse:
    """Render a page, with ``tab`` marked in the navigation, or a part of one."""
    simulated = work is not None and "simulated" in work.sites
    return HTMLResponse(
        _environment().get_template(template).render(context, work=work, tab=tab, simulated=simulated)
    )


def attachment(file_name: str) -> dict[str, str]:
    """The header that has a browser save an answer under this name."""
    return {"Content-Disposition": f"attachment; filename*=utf-8''{quote(file_name)}"}


def _seat_place(turn: int, n_seats: int) -> str:
    """Place a seat so many turns clockwise from the bottom, on an oval that is a little square."""
    angle = math.tau * turn / n_seats
    x, y = -math.sin(angle), math.cos(angle)
    reach = (abs(x) ** 2.8 + abs(y) ** 2.8) ** (1 / 2.8)
    return f"--x:{x / reach:.3f};--y:{y / reach:.3f}"


@functools.cache
def _environment() -> jinja2.Environment:
    environment = new_environment("tellwise.web")
    environment.globals |= {
        "url": url,
        "title_of": title_of,
        "SECTIONS": SECTIONS,
        "pages_beside": pages_beside,
        "seat_title": seat_title,
        "in_name_box": in_name_box,
        "spoken_name": spoken_name,
        "strategy": strategy,
        "in_bytes": in_bytes,
        "NO_FILTER": dict.fromkeys(FilterQuery.model_fields),
        "MAX_NOTE_LENGTH": MAX_NOTE_LENGTH,
        "seat_place": _seat_place,
        "POSITIONS": [(name, name) for name in (*POSITIONS[2:5], *POSITIONS[-4:], *POSITIONS[:2])],
        "GAMES": [(game, game.capitalize()) for game in ("no-limit", "pot-limit", "fixed-limit")],
        "LINES": _LINES,
        "damaged_rows": damaged_rows,
        "import_headline": import_headline,
        "skip_groups": skip_groups,
    }
    return environment
