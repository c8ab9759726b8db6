"""The user's stars, tags and notes on hands. They go by site and id, so they outlast importing again."""

import dataclasses
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tellwise.errors import InputError
from tellwise.library.json_files import edited, editing, read_rows, write_rows

HAND_NOTES = "hand-notes.json"
MAX_TAGS, MAX_TAG_LENGTH = 20, 40

HandKey = tuple[str, str]
"""A site, and a hand's id as ``Library.hand`` takes it."""


@dataclass(frozen=True, slots=True)
class HandNote:
    starred: bool = False
    tags: tuple[str, ...] = ()
    note: str = ""


def read_hand_notes(root: Path) -> dict[HandKey, HandNote]:
    return dict(read_rows(root / HAND_NOTES, hand_note_from_row))


def write_hand_note(
    root: Path,
    key: HandKey,
    *,
    starred: bool | None = None,
    tags: str | None = None,
    note: str | None = None,
    was: str | None = None,
) -> None:
    """Change what is given. ``tags`` are separated by commas; see ``edited`` for ``was``."""
    with editing(root):
        notes = read_hand_notes(root)
        old = notes.get(key, HandNote())
        notes[key] = HandNote(
            old.starred if starred is None else starred,
            old.tags if tags is None else read_tags(tags),
            old.note if note is None else edited(old.note, note, was),
        )
        rows = [
            {"site": site, "hand_id": hand_id, **dataclasses.asdict(each)}
            for (site, hand_id), each in sorted(notes.items())
            if each != HandNote()
        ]
        write_rows(root / HAND_NOTES, rows)


def read_tags(text: str) -> tuple[str, ...]:
    """Read tags as typed: in any case, with or without a ``#``, separated by commas or semicolons."""
    words = (
        " ".join(each.lower().split()) for each in re.split("[,;#\n]", text.encode(errors="replace").decode())
    )
    tags = tuple(dict.fromkeys(filter(None, words)))
    if len(tags) > MAX_TAGS or any(len(tag) > MAX_TAG_LENGTH for tag in tags):
        raise InputError(f"A hand takes {MAX_TAGS} tags of {MAX_TAG_LENGTH} characters, separated by commas.")
    return tags


def hand_note_from_row(row: dict[str, Any]) -> tuple[HandKey, HandNote]:
    note = HandNote(bool(row["starred"]), tuple(map(str, row["tags"])), str(row["note"]))
    return (str(row["site"]), str(row["hand_id"])), note
