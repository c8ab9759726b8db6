"""The pages that remove hands and back the library up, and a hand saved as a file."""

import dataclasses
import re
from importlib.resources import files

from fastapi import APIRouter, Response
from markupsafe import Markup

from tellwise.report.moments import moment
from tellwise.web.library import api as library_api
from tellwise.web.library.api import RemovalParams
from tellwise.web.rendering import attachment, render
from tellwise.web.workspace import Work

router = APIRouter()

_STYLES = (("tellwise.report", "style.css"), ("tellwise.web", "app.css"))


@router.get("/library")
def library(work: Work) -> Response:
    return render("library.html", work, tab="/library", imports=library_api.get_imports(work))


@router.get("/library/remove")
def confirm_removal(work: Work, query: RemovalParams) -> Response:
    return render(
        "removal.html", work, tab="/library", query=query, found=library_api.get_removal(work, query)
    )


@router.get("/hand/replay")
def saved_replay(work: Work, id: str, site: str | None = None, hide_names: bool = False) -> Response:  # noqa: A002
    """One page that needs no script. It shows no card that the hero did not see, and no note."""
    found = work.hand(id, site)
    # Anonymous seats get no links.
    seats = tuple(
        dataclasses.replace(
            seat,
            anonymous=True,
            name=("Hero" if seat.hero else f"Player {number}") if hide_names else seat.name,
        )
        for number, seat in enumerate(found.hand.seats, 1)
    )
    hand = dataclasses.replace(found.hand, seats=seats)
    spot = work.spot(hand, found.players, found.position)
    styles = (
        files(package).joinpath("static", name).read_text(encoding="utf-8") for package, name in _STYLES
    )
    page = render(
        "replay.html",
        None,
        moments=[moment(spot.at(step)) for step in range(len(hand.decisions) + 1)],
        heroes={index for index, seat in enumerate(seats) if seat.hero},
        shown={index for index, seat in enumerate(seats) if seat.shown},
        hide_names=hide_names,
        stylesheet=Markup("".join(styles)),
    )
    label = "" if hide_names else "-" + re.sub(r"\W+", "_", hand.hand_id)[:60]
    page.headers.update(attachment(f"tellwise-hand{label}.html"))
    return page
