"""Questions that the user has named. Each is then a statistic on every player's page."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from tellwise.errors import InputError, NotFoundError
from tellwise.library.filter import KIND_FILTERS, StatFilter
from tellwise.library.json_files import editing, read_rows, text_of, write_rows
from tellwise.library.questions.question import LineQuestion, fields_of, split_line

QUESTIONS = "questions.json"
MAX_NAME_LENGTH, MAX_SAVED = 60, 40


@dataclass(frozen=True, slots=True)
class SavedQuestion:
    name: str
    question: LineQuestion
    depth: str = ""
    """The effective stack in big blinds, such as ``40-100``."""
    filters: Mapping[str, str] = field(default_factory=dict)
    """The rest of the filter, under the app's names, such as ``played_on`` and ``stakes``."""

    def where(self) -> StatFilter:
        typed: dict[str, Any] = dict(self.filters)
        site, kind = typed.pop("played_on", None), typed.pop("kind", None)
        where = StatFilter.parse(site=site, stack=self.depth, **typed)
        return replace(where, **KIND_FILTERS[kind]) if kind else where


def saved_questions(root: Path) -> list[SavedQuestion]:
    return read_rows(root / QUESTIONS, question_from_row)


def save_question(root: Path, asked: SavedQuestion) -> None:
    """Add a question. A name that another question has is refused."""
    name = " ".join(asked.name.encode(errors="replace").decode().split())
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise InputError(f"Give the statistic a name of up to {MAX_NAME_LENGTH} characters.")
    new = _checked(replace(asked, name=name))
    with editing(root):
        others = [each for each in saved_questions(root) if each != new]
        if any(each.name.casefold() == name.casefold() for each in others):
            raise InputError(f"Another statistic is called {name}. Choose another name, or delete that one.")
        if len(others) >= MAX_SAVED:
            raise InputError(f"A library keeps up to {MAX_SAVED} statistics of your own. Delete one first.")
        _write(root, [*others, new])


def delete_question(root: Path, name: str) -> None:
    with editing(root):
        saved = saved_questions(root)
        if all(each.name != name for each in saved):
            raise NotFoundError(f"No statistic is called {name}.")
        _write(root, [each for each in saved if each.name != name])


def question_from_row(row: dict[str, Any]) -> SavedQuestion:
    question, filters = LineQuestion(**row["question"]), dict(row.get("filters", {}))
    return _checked(SavedQuestion(text_of(row["name"]), question, text_of(row["depth"]), filters))


def _checked(saved: SavedQuestion) -> SavedQuestion:
    if split_line(saved.question)[1] is None:
        raise InputError("A statistic counts one move. End the line with a move of the player.")
    saved.where()
    return saved


def _write(root: Path, saved: list[SavedQuestion]) -> None:
    rows = [
        {
            "name": each.name,
            "question": fields_of(each.question),
            "depth": each.depth,
            "filters": each.filters,
        }
        for each in saved
    ]
    write_rows(root / QUESTIONS, rows)
