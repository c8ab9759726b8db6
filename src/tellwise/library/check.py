"""Finding damage in a library, and going on without what is damaged."""

import contextlib
import dataclasses
import secrets
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from typing import Any

from tellwise.errors import StorageError
from tellwise.files import write_whole
from tellwise.game.batch import EPOCH, NO_TIME
from tellwise.library.drill_rows import DRILL_DAYS, DRILL_SPOTS, day_from_row, spot_from_row
from tellwise.library.files import DamageError
from tellwise.library.hand_notes import HAND_NOTES, hand_note_from_row
from tellwise.library.json_files import SET_ASIDE, editing, fault_of, keep_copy, legible_rows, write_rows
from tellwise.library.labels import LABELS, labels_from_row
from tellwise.library.manifest import Manifest, read_manifest
from tellwise.library.notes import NOTES, note_from_row
from tellwise.library.parts import (
    MANIFEST,
    TABLES,
    Part,
    read_part,
    read_verified,
    table_path,
    verified_bytes,
)
from tellwise.library.questions.saved import QUESTIONS, question_from_row
from tellwise.library.salvage import parts_on_disk, salvaged, table_lost
from tellwise.library.side_tables import SIDE_TABLES
from tellwise.library.tensor_file import MODEL, read_tensors
from tellwise.library.writer import Writer, locked

ROW_FILES: dict[str, Callable[[dict[str, Any]], object]] = {
    NOTES: note_from_row,
    HAND_NOTES: hand_note_from_row,
    QUESTIONS: question_from_row,
    DRILL_SPOTS: spot_from_row,
    DRILL_DAYS: day_from_row,
    LABELS: labels_from_row,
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
    lost: tuple[str, ...] = ()
    """After a repair: sentences on what it could not save, and how to get that back."""


def check(root: Path, progress: Callable[[int, int], None] | None) -> CheckReport:
    """Test the hands, the model, the notes and whatever else the user typed. Changes nothing."""
    found = _check_hands(root, progress)
    model = [f"{problem}."] if (problem := model_problem(root)) else []
    return dataclasses.replace(found, problems=(*found.problems, *model, *damaged_rows(root).values()))


def repair(root: Path, progress: Callable[[int, int], None] | None) -> CheckReport:
    """Copy what is damaged into the folder ``damaged``, and make a sound library of the rest.

    If hands are lost, the record of files read is dropped, so importing them again brings the hands back.
    """
    if not (found := check(root, progress)).problems:
        return found
    lost = _repair_hands(root) if _check_hands(root, None).problems else []
    if model_problem(root):
        _keep_copies(root, [root / MODEL])
        (root / MODEL).unlink()
        lost.append("The trained model was set aside. Train again.")
    with editing(root):
        for path in damaged_rows(root):
            keep_copy(path)
            write_rows(path, rows := legible_rows(path, ROW_FILES[path.name]))
            lost.append(
                f"Of {path.name}, what could be read was kept (entries: {len(rows):,}). "
                f"The file as it was is in the library's folder {SET_ASIDE}."
            )
    return dataclasses.replace(check(root, None), problems=found.problems, repaired=True, lost=tuple(lost))


def model_problem(root: Path) -> str | None:
    try:
        if (root / MODEL).exists():
            read_tensors(root / MODEL)
    except StorageError as error:
        return str(error).removesuffix(".")
    return None


def damaged_rows(root: Path) -> dict[Path, str]:
    """Map the damaged ones among the files of notes and the like to their problems."""
    return {root / name: fault for name, read in ROW_FILES.items() if (fault := fault_of(root / name, read))}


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


def _repair_hands(root: Path) -> list[str]:
    """Return sentences on what is lost."""
    with locked(root):
        try:
            manifest = read_manifest(root)
            parts = manifest.all_parts
        except DamageError:
            manifest, parts = None, tuple(parts_on_disk(root))
        damaged = [part for part in parts if any(_faults(root, part))]
        sound = [part for part in parts if part not in damaged]
        _keep_copies(
            root, [table_path(root / part.folder, table, part.name) for part in damaged for table in TABLES]
        )
        if manifest:
            tables = _damaged_tables(root, manifest)
            _keep_copies(root, [table_path(root, SIDE_TABLES, manifest.tables[name]) for name in tables])
            writer, lost = Writer(root, _without(manifest, damaged, tables)), list(map(table_lost, tables))
        else:
            _keep_copies(root, [root / MANIFEST, *(root / SIDE_TABLES).glob("*.parquet")])
            rest, lost = salvaged(root, sound)
            writer = Writer(root, rest)
            for part in sound:  # an import that was killed may have left parts that overlap
                writer.add(read_part(root, part))
        writer.commit()
    return ["Some hands were set aside. Import your histories again to bring them back."] * any(
        damaged
    ) + lost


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


def _keep_copies(root: Path, paths: list[Path]) -> None:
    folder = root / SET_ASIDE / secrets.token_hex(4)
    for path in paths:
        with contextlib.suppress(OSError):
            write_whole(folder / path.relative_to(root), path.read_bytes())
