"""The files in which a library keeps saved questions and progress in drills. ``analysis`` reads them."""

import pkgutil
from collections.abc import Callable
from typing import Any

QUESTIONS, DRILL_SPOTS, DRILL_DAYS = "questions.json", "drill-spots.json", "drill-days.json"
VERDICTS = "verdicts"
"""The folder in the cache that has review's verdicts. They quote no hand, so they outlast a removal."""


def _reader(name: str) -> Callable[[dict[str, Any]], object]:
    return lambda row: pkgutil.resolve_name(f"tellwise.analysis.{name}")(row)


STUDY_FILES = {
    QUESTIONS: _reader("research.saved:question_from_row"),
    DRILL_SPOTS: _reader("drills.progress:spot_from_row"),
    DRILL_DAYS: _reader("drills.progress:day_from_row"),
}
"""Each with the very function that reads its rows, since any other would pass rows that readers drop.

They are in a later layer, so they are named here and loaded with the first row.
"""
