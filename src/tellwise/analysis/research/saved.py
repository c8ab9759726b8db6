"""Questions that the user has named. Each is then a statistic on every player's page."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tellwise.analysis.research.question import LineQuestion, fields_of, split_line
from tellwise.errors import InputError, NotFoundError
from tellwise.library.filter_text import read_depths
from tellwise.library.json_files import editing, read_rows, write_rows
from tellwise.library.study_files import QUESTIONS

MAX_NAME_LENGTH, MAX_SAVED = 60, 40


@dataclass(frozen=True, slots=True)
class SavedQuestion:
    name: str
    question: LineQuestion
    depth: str = ""
    """The effective stack in big blinds, such as ``40-100``."""


def saved_questions(root: Path) -> list[SavedQuestion]:
    return read_rows(root / QUESTIONS, _from_row)


def save_question(root: Path, name: str, question: LineQuestion, *, depth: str = "") -> None:
    """Add a question. A name that another question has is refused."""
    name, depth = " ".join(name.encode(errors="replace").decode().split()), depth.strip()
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise InputError(f"Give the statistic a name of up to {MAX_NAME_LENGTH} characters.")
    if split_line(question)[1] is None:
        raise InputError("A statistic counts one move. End the line with a move of the player.")
    if depth:
        read_depths(depth)
    with editing(root):
        others = [each for each in saved_questions(root) if (each.question, each.depth) != (question, depth)]
        if any(each.name.casefold() == name.casefold() for each in others):
            raise InputError(f"Another statistic is called {name}. Choose another name, or delete that one.")
        if len(others) >= MAX_SAVED:
            raise InputError(f"A library keeps up to {MAX_SAVED} statistics of your own. Delete one first.")
        _write(root, [*others, SavedQuestion(name, question, depth)])


def delete_question(root: Path, name: str) -> None:
    with editing(root):
        saved = saved_questions(root)
        if all(each.name != name for each in saved):
            raise NotFoundError(f"No statistic is called {name}.")
        _write(root, [each for each in saved if each.name != name])


def _write(root: Path, saved: list[SavedQuestion]) -> None:
    rows = [{"name": each.name, "question": fields_of(each.question), "depth": each.depth} for each in saved]
    write_rows(root / QUESTIONS, rows)


def _from_row(row: dict[str, Any]) -> SavedQuestion:
    return SavedQuestion(str(row["name"]), LineQuestion(**row["question"]), str(row["depth"]))
