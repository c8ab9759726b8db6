"""The user's notes on players. Each belongs to one name, so no merge or split moves or loses one."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tellwise.game.hand import Player
from tellwise.library.json_files import edited, editing, joined, read_rows, site_of, text_of, write_rows
from tellwise.library.manifest import read_manifest

NOTES = "notes.json"


def notes_by_name(root: Path) -> dict[Player, str]:
    notes: dict[Player, str] = {}
    for name, text in read_rows(root / NOTES, note_from_row):
        notes[name] = joined(notes.get(name, ""), text)
    return notes


def note_from_row(row: dict[str, Any]) -> tuple[Player, str]:
    return Player(site_of(row), text_of(row["name"])), text_of(row["note"])


def read_notes(root: Path) -> dict[Player, str]:
    """Return each player's note. The notes on names that were merged stand together."""
    aliases, notes = read_manifest(root).aliases, dict[Player, str]()
    for name, text in notes_by_name(root).items():
        player = aliases.get(name, name)
        notes[player] = f"{notes[player]}\n\n{text}" if player in notes else text
    return notes


def write_note(root: Path, name: Player, text: str, *, was: str | None = None) -> None:
    """Replace the note on one name; see ``edited`` for ``was``. Empty text removes it.

    The text may be an edit of what ``read_notes`` gave. Other names' notes in it are not stored twice.
    """
    aliases = read_manifest(root).aliases
    with editing(root):
        notes = notes_by_name(root)
        for other, note in notes.items():
            if was is None and other != name and aliases.get(other, other) == aliases.get(name, name):
                text = f"\n\n{text}\n\n".replace(f"\n\n{note}\n\n", "\n\n", 1).strip()
        _write(root, notes | {name: edited(notes.get(name, ""), text, was)})


def copy_notes(root: Path, respelt: Mapping[Player, Player]) -> None:
    """Give each name's note to its new spelling as well."""
    with editing(root):
        notes = notes_by_name(root)
        if copies := {
            new: joined(notes.get(new, ""), notes[old]) for old, new in respelt.items() if old in notes
        }:
            _write(root, notes | copies)


def _write(root: Path, notes: Mapping[Player, str]) -> None:
    rows = [
        {"site": name.site, "name": name.name, "note": note} for name, note in sorted(notes.items()) if note
    ]
    write_rows(root / NOTES, rows)
