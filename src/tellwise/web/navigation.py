"""The app's pages, arranged by what a player has come to do."""

from typing import NamedTuple

from tellwise.web.workspace import Workspace


class Page(NamedTuple):
    path: str
    label: str
    needs: str = ""
    """The property of the workspace without which the page would be empty."""


SECTIONS = {
    "My game": (
        Page("/me", "Results"),
        Page("/leaks", "Leaks"),
        Page("/session", "Sessions"),
        Page("/tournaments", "Tournaments", "has_tournaments"),
        Page("/home", "Home games", "has_home_games"),
        Page("/hands", "Hands"),
    ),
    "Opponents": (Page("/players", "Players"), Page("/research", "Line research")),
    "Study a spot": (
        Page("/lab", "Spot lab"),
        Page("/preflop", "Preflop"),
        Page("/solver", "Solver"),
        Page("/flops", "Flop reports"),
    ),
    "Practise": (Page("/drills", "Drills"),),
    "Library": (
        Page("/import", "Import"),
        Page("/library", "Remove or back up"),
        Page("/library/check", "Check the library"),
        Page("/model", "Model"),
    ),
}
"""A section's name leads to its first page."""


def pages_beside(tab: str, work: Workspace | None) -> list[Page]:
    """Return the pages of the section that has this one."""
    pages = next((pages for pages in SECTIONS.values() if any(page.path == tab for page in pages)), ())
    return [page for page in pages if not page.needs or page.path == tab or getattr(work, page.needs, False)]
