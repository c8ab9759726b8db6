"""Imports as the app starts them and tells of them."""

import functools
import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tellwise.web.background import tasks
from tellwise.web.background.jobs import Job
from tellwise.web.workspace import Workspace

_REASONS = {
    "not_holdem": "not Texas hold'em",
    "unknown_format": "not a hand history that Tellwise reads",
    "no_hands": "without any hands",
    "unreadable": "damaged, or closed to Tellwise",
    "reader_error": "read only in part, through a fault in Tellwise",
    "malformed": "damaged",
    "incomplete": "cut short or incomplete",
    "illegal_action": "with an action that the rules do not allow",
    "unbalanced": "with chips that do not add up",
    "wrong_winner": "paid to a player who cannot have won",
    "bad_cards": "with impossible cards",
    "past_limit": "too large",
    "other_language": "in a language that Tellwise does not read",
    "unknown_line": "with a line that Tellwise does not know",
}
_WINDOWS_PATH, _NAME_BYTES = 258, 255
_OF_FILES = frozenset({"unknown_format", "no_hands", "unreadable", "reader_error", "other_language"})


@dataclass(frozen=True, slots=True)
class SkipGroup:
    unit: str
    """Hand or file."""
    count: int
    reason: str
    """In words."""
    examples: list[dict[str, Any]]


def place_in(folder: Path, file_name: str) -> Path:
    """Keep all of an upload's name that this system allows: its hands are found, and known again, by it."""
    windows = os.name == "nt"
    name = re.sub(r'[<>:"/\\|?*\x00-\x1f]' if windows else r"[/\\\x00]", "_", file_name)
    room = _WINDOWS_PATH - len(str(folder)) if windows else _NAME_BYTES
    name = name[-room:] if windows else name.encode(errors="replace")[-room:].decode(errors="ignore")
    return folder / (name if name.strip(". ") else "upload")


def start(
    work: Workspace,
    paths: Sequence[Path],
    *,
    subject: str,
    afterwards: Callable[[], None] = lambda: None,
    **options: Any,
) -> Job:
    """Queue an import. ``options`` are those of ``tasks.import_hands``."""
    task = functools.partial(tasks.import_hands, work.library, paths, **options)
    return work.jobs.start(
        "import", task, subject=subject, afterwards=afterwards, count_hands=lambda: len(work.library)
    )


def skip_groups(report: dict[str, Any]) -> list[SkipGroup]:
    """Sort an import's skips by reason, with hands apart from whole files."""
    groups = []
    for reason, count in report["skipped"].items():
        examples = [skip for skip in report["examples"] if skip["reason"] == reason]
        files = [skip for skip in examples if reason in _OF_FILES or not (skip["line"] or skip["hand_id"])]
        hands = [skip for skip in examples if skip not in files]
        n_files = count if reason in _OF_FILES or (files and not hands) else len(files)
        words = _REASONS.get(reason, reason.replace("_", " "))
        groups += [SkipGroup("hand", count - n_files, words, hands), SkipGroup("file", n_files, words, files)]
    return sorted((group for group in groups if group.count), key=lambda group: group.unit == "file")
