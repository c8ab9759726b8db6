"""What the user types is kept in small JSON files. With their own lock, they never wait for an import."""

import contextlib
import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

import filelock

from tellwise.errors import InputError, StorageError
from tellwise.library.files import patiently, write_whole

Item = TypeVar("Item")

MAX_NOTE_LENGTH = 10_000


def read_rows(path: Path, read: Callable[[dict[str, Any]], Item]) -> list[Item]:
    """Return ``read`` of each row of a file, which need not exist."""
    try:
        return [read(row) for row in json.loads(patiently(path.read_bytes))]
    except FileNotFoundError:
        return []
    except (OSError, ValueError, TypeError, KeyError) as error:
        raise StorageError(f"{path} cannot be read ({error}). Mend it, or move it away.") from error


def write_rows(path: Path, rows: list[dict[str, Any]]) -> None:
    write_whole(path, json.dumps(rows, indent=1).encode())


@contextlib.contextmanager
def editing(root: Path) -> Iterator[None]:
    """Wait for others who change these files."""
    try:
        with filelock.FileLock(root / "notes.lock"):
            yield
    except OSError as error:
        raise StorageError(f"The note cannot be saved in {root}: {error.strerror or error}.") from error


def edited(stored: str, text: str, was: str | None) -> str:
    """Return the note to keep, if ``text`` was typed over ``was``. What was saved meanwhile stays too."""
    if len(text) > max(MAX_NOTE_LENGTH, len(stored)):
        raise InputError(f"A note may hold {MAX_NOTE_LENGTH:,} characters, not {len(text):,}.")
    # Half a surrogate pair could never be shown again.
    text, stored = (
        each.encode(errors="replace").decode().replace("\r\n", "\n").strip() for each in (text, stored)
    )
    if was is None or (was := was.replace("\r\n", "\n").strip()) == stored:
        return text
    return stored if text == was else joined(stored, text)


def joined(one: str, other: str) -> str:
    """Return a text that holds both."""
    return other if one in other else one if other in one else f"{one}\n\n{other}"
