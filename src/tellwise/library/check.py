"""Finding damage in a library, and going on without what is damaged."""

import contextlib
import dataclasses
import json
import secrets
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass
from datetime import timedelta
from operator import itemgetter
from pathlib import Path
from typing import Any

from tellwise.errors import StorageError
from tellwise.game.batch import EPOCH, NO_TIME
from tellwise.library.files import DamageError, digest, write_whole
from tellwise.library.hand_notes import HAND_NOTES, hand_note_from_row
from tellwise.library.json_files import SET_ASIDE, editing, is_sound, keep_copy, legible_rows, write_rows
from tellwise.library.labels import LABELS, labels_from_row
from tellwise.library.manifest import MANIFEST, Manifest, merges_from, read_manifest
from tellwise.library.notes import NOTES, note_from_row
from tellwise.library.parts import (
    OTHER_GAMES,
    TABLES,
    Part,
    part_name,
    read_part,
    read_verified,
    table_path,
    verified_bytes,
)
from tellwise.library.side_tables import SIDE_TABLES
from tellwise.library.study_files import STUDY_FILES
from tellwise.library.tensor_file import MODEL, read_tensors
from tellwise.library.writer import Writer, locked

ROW_FILES: dict[str, Callable[[dict[str, Any]], object]] = {
    NOTES: note_from_row,
    HAND_NOTES: hand_note_from_row,
    **STUDY_FILES,
    LABELS: labels_from_row,
    "questions.json": itemgetter("name", "question", "depth"),
}
"""The files that ``read_rows`` reads, each with a function that fails on a damaged row."""


@dataclass(frozen=True, slots=True, kw_only=True)
class CheckReport:
    """What ``Library.check`` found."""

    hands: int
    """In the parts that are sound."""
    parts: int
    problems: tuple[str, ...]
    """Each names a damaged or missing file."""
    repaired: bool = False


def check(root: Path, progress: Callable[[int, int], None] | None) -> CheckReport:
    """Test the hands, the model, the notes and whatever else the user typed. Changes nothing."""
    found = _check_hands(root, progress)
    others = filter(None, [model_problem(root), *(f"{path} is damaged" for path in damaged_rows(root))])
    return dataclasses.replace(found, problems=(*found.problems, *(f"{each}." for each in others)))


def repair(root: Path, progress: Callable[[int, int], None] | None) -> CheckReport:
    """Copy what is damaged into the folder ``damaged``, and make a sound library of the rest.

    If hands are lost, the record of files read is dropped, so importing them again brings the hands back.
    """
    if not (found := check(root, progress)).problems:
        return found
    if _check_hands(root, None).problems:
        _repair_hands(root)
    if model_problem(root):
        _keep_copies(root, [root / MODEL])
        (root / MODEL).unlink()
    with editing(root):
        for path in damaged_rows(root):
            keep_copy(path)
            write_rows(path, legible_rows(path, ROW_FILES[path.name]))
    return dataclasses.replace(check(root, None), problems=found.problems, repaired=True)


def model_problem(root: Path) -> str | None:
    try:
        if (root / MODEL).exists():
            read_tensors(root / MODEL)
    except StorageError as error:
        return str(error).removesuffix(".")
    return None


def damaged_rows(root: Path) -> list[Path]:
    """Return the damaged ones among the files of notes and the like."""
    return [root / name for name, read in ROW_FILES.items() if not is_sound(root / name, read)]


def _check_hands(root: Path, progress: Callable[[int, int], None] | None) -> CheckReport:
    try:
        manifest = read_manifest(root)
    except DamageError as error:
        return CheckReport(hands=0, parts=0, problems=(f"{error.problem}.",))
    sound, problems = [], []
    for done, part in enumerate(manifest.all_parts, 1):
        faults = list(_faults(root, part))
        problems += faults
        sound += [] if faults else [part]
        if progress:
            progress(done, len(manifest.all_parts))
    problems += _damaged_tables(root, manifest).values()
    hands = sum(part.hands for part in sound if not part.folder)
    return CheckReport(hands=hands, parts=len(sound), problems=tuple(problems))


def _repair_hands(root: Path) -> None:
    with locked(root):
        try:
            manifest = read_manifest(root)
            parts = manifest.all_parts
        except DamageError:
            manifest, parts = None, (*_parts_on_disk(root, ""), *_parts_on_disk(root, OTHER_GAMES))
        damaged = [part for part in parts if any(_faults(root, part))]
        sound = tuple(part for part in parts if part not in damaged)
        _keep_copies(
            root, [table_path(root / part.folder, table, part.name) for part in damaged for table in TABLES]
        )
        if manifest:
            lost = _damaged_tables(root, manifest)
            _keep_copies(root, [table_path(root, SIDE_TABLES, manifest.tables[name]) for name in lost])
            writer = Writer(root, _without(manifest, damaged, lost))
        else:
            writer = Writer(root, _salvaged(root))
            for part in sound:  # an import that was killed may have left parts that overlap
                writer.add(read_part(root, part))
        writer.commit()


def _without(manifest: Manifest, parts: Container[Part], tables: Container[str]) -> Manifest:
    return dataclasses.replace(
        manifest,
        parts=tuple(part for part in manifest.parts if part not in parts),
        other_games=tuple(part for part in manifest.other_games if part not in parts),
        tables={name: file for name, file in manifest.tables.items() if name not in tables},
        files_read="",
    )


def _damaged_tables(root: Path, manifest: Manifest) -> dict[str, str]:
    """Map each side table that cannot be read to its problem."""
    problems = {}
    for name, file in manifest.tables.items():
        try:
            read_verified(table_path(root, SIDE_TABLES, file), file)
        except DamageError as error:
            problems[name] = f"{error.problem} (the table of {name})."
    return problems


def _faults(root: Path, part: Part) -> Iterator[str]:
    for table in TABLES:
        try:
            verified_bytes(root, part, table)
        except DamageError as error:
            times = (time for time in (part.first[0], part.last_time) if time != NO_TIME)
            span = " to ".join(f"{EPOCH + timedelta(microseconds=time):%Y-%m-%d}" for time in times)
            yield f"{error.problem} ({part.hands:,} hands, {span or 'undated'})."


def _parts_on_disk(root: Path, folder: str) -> Iterator[Part]:
    """Describe each part just enough to read it. A part's name vouches for its files."""
    for name in sorted({path.stem for table in TABLES for path in (root / folder / table).glob("*.parquet")}):
        paths = {table: table_path(root / folder, table, name) for table in TABLES}
        checksums = {table: digest(path.read_bytes()) for table, path in paths.items() if path.is_file()}
        if part_name(checksums) != name:
            checksums = dict.fromkeys(TABLES, "")
        yield Part(
            name=name,
            hands=0,
            first=(NO_TIME, "", ""),
            last_time=NO_TIME,
            ids={},
            checksums=checksums,
            folder=folder,
        )


def _salvaged(root: Path) -> Manifest:
    """An empty manifest, with the aliases of the damaged one if they can still be read."""
    _keep_copies(root, [root / MANIFEST, *(root / SIDE_TABLES).glob("*.parquet")])
    with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
        return Manifest(merges=merges_from(json.loads((root / MANIFEST).read_bytes())))
    return Manifest()


def _keep_copies(root: Path, paths: list[Path]) -> None:
    folder = root / SET_ASIDE / secrets.token_hex(4)
    for path in paths:
        with contextlib.suppress(OSError):
            write_whole(folder / path.relative_to(root), path.read_bytes())
