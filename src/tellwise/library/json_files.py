"""What the user types is kept in small JSON files. With their own lock, they never wait for an import."""

import contextlib
import json
import logging
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

import filelock
import webencodings

from tellwise.errors import InputError, StorageError
from tellwise.files import digest, patiently, write_whole
from tellwise.formats.unread import SPELL_OUT

Item = TypeVar("Item")

MAX_NOTE_LENGTH = 10_000
SET_ASIDE = "damaged"
"""The folder of a library that keeps a copy of each damaged file."""

_BAD_ROW = (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError, InputError)


def read_rows(path: Path, read: Callable[[dict[str, Any]], Item]) -> list[Item]:
    """Return ``read`` of each row of a file, which need not exist.

    Of a damaged file, return the rows that are legible. It is copied first, so saving them loses nothing.
    """
    if _is_sound(content := _content(path), read):
        return [read(row) for row in json.loads(content)]
    keep_copy(path)
    logging.getLogger("tellwise").warning("%s", fault_of(path, read))
    return [read(row) for row in legible_rows(path, read)]


def keep_copy(path: Path) -> None:
    content = _content(path)
    if not (copy := path.parent / SET_ASIDE / digest(content) / path.name).exists():
        write_whole(copy, content)


def fault_of(path: Path, read: Callable[[dict[str, Any]], object]) -> str | None:
    """Say what is wrong with a file, if anything."""
    if _is_sound(content := _content(path), read):
        return None
    try:
        json.loads(content)
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        return (
            f"{path} is not in UTF-8 (line {line}). Save it in that encoding; until then, "
            "each letter that cannot be read stands as its code, like ‹E9›."
        )
    except json.JSONDecodeError as error:
        return f"{path} is damaged (line {error.lineno}), so some of it may be missing."
    except _BAD_ROW:
        pass
    return f"{path} is damaged, so some of it may be missing."


def text_of(value: object) -> str:
    """Return a field of a row as text. A user who edits the file may leave out the quotes, or type null."""
    if isinstance(value, list | dict):
        raise TypeError
    return "" if value is None else str(value)


def site_of(row: dict[str, Any]) -> str:
    return text_of(row["site"]).strip().lower()


def legible_rows(path: Path, read: Callable[[dict[str, Any]], object]) -> list[dict[str, Any]]:
    """Return the rows that are whole, whatever has happened between them."""
    text = webencodings.decode(_content(path), "utf-8", errors=SPELL_OUT)[0]
    rows, end = [], 0
    for brace in re.finditer("{", text):
        if brace.start() >= end:
            with contextlib.suppress(*_BAD_ROW):
                row, end = json.JSONDecoder(strict=False).raw_decode(text, brace.start())
                read(row)
                rows.append(row)
    return rows


def _content(path: Path) -> bytes:
    try:
        return patiently(path.read_bytes)
    except FileNotFoundError:
        return b"[]"
    except OSError as error:
        raise StorageError(f"{path} cannot be read: {error.strerror or error}.") from error


def _is_sound(content: bytes, read: Callable[[dict[str, Any]], object]) -> bool:
    try:
        for row in (rows := json.loads(content)):
            read(row)
    except _BAD_ROW:
        return False
    return isinstance(rows, list)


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
