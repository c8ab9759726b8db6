"""Rebuilding a damaged manifest from the files that it listed, its spare copy, and what is legible of it."""

import contextlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import polars as pl

from tellwise.files import digest
from tellwise.game.batch import NO_TIME
from tellwise.game.hand import Player
from tellwise.library.files import DamageError
from tellwise.library.gaps import GAPS
from tellwise.library.manifest import SPARE, ImportRun, Manifest, merges_from, read_manifest_file
from tellwise.library.parts import MANIFEST, OTHER_GAMES, TABLES, Part, part_name, read_table, table_path
from tellwise.library.side_tables import SIDE_TABLES
from tellwise.library.tournaments.facts import FACTS

_SIDE_TABLES = (FACTS, GAPS)


def parts_on_disk(root: Path) -> Iterator[Part]:
    """Describe each part just enough to read it. A part's name vouches for its files."""
    for folder in ("", OTHER_GAMES):
        names = {path.stem for table in TABLES for path in (root / folder / table).glob("*.parquet")}
        for name in sorted(names):
            paths = {table: table_path(root / folder, table, name) for table in TABLES}
            checksums = {table: digest(path.read_bytes()) for table, path in paths.items() if path.is_file()}
            yield Part(
                name=name,
                hands=0,
                first=(NO_TIME, "", ""),
                last_time=NO_TIME,
                ids={},
                checksums=checksums if part_name(checksums) == name else dict.fromkeys(TABLES, ""),
                folder=folder,
            )


def salvaged(root: Path, parts: list[Part]) -> tuple[Manifest, list[str]]:
    """Return a manifest with all but these sound parts in it, and sentences on what could not be saved."""
    try:
        spare = read_manifest_file(root / SPARE)
    except (OSError, DamageError):
        spare = None
    tables, lost = _tables_on_disk(root)
    merges = spare.merges if spare else _legible_merges(root)
    if merges is None:
        lost.append("If you had merged any names, merge them again.")
    times = dict(spare.imports if spare else _legible_imports(root))
    manifest = Manifest(tables=tables, merges=merges or {})
    # A number that stored hands have must not go to a later import as well.
    stored = [read_table(root, part, "hands", ["import_number"]) for part in parts]
    numbers = pl.concat([FACTS.read(root, manifest).select("import_number"), *stored]).to_series().unique()
    imports = tuple(ImportRun(number, times.get(number, 0)) for number in sorted({*numbers, *times} - {0}))
    return Manifest(tables=tables, merges=manifest.merges, imports=imports), lost


def table_lost(name: str | None) -> str:
    """Say what goes with a side table; None is for one that is past recognising."""
    if name == GAPS.name:
        return "Import your home games' logs again, so that each night can name the hands that it lacks."
    verb = "were" if name else "may have been"
    return f"Tournament summaries and the prizes that you typed {verb} lost. Import and type them again."


def _tables_on_disk(root: Path) -> tuple[dict[str, str], list[str]]:
    """A table's name is its checksum, and its columns tell which it is. Of two, the later counts."""
    tables, damaged = dict[str, str](), False
    for path in sorted((root / SIDE_TABLES).glob("*.parquet"), key=lambda path: path.stat().st_mtime_ns):
        if digest(content := path.read_bytes()) != path.stem:
            damaged = True
            continue
        columns = set(pl.read_parquet_schema(content))
        tables |= {table.name: path.stem for table in _SIDE_TABLES if columns <= set(table.columns)}
    return tables, [table_lost(None)] * damaged


def _legible_merges(root: Path) -> dict[Player, Player] | None:
    with contextlib.suppress(OSError, ValueError, LookupError, TypeError):
        return merges_from(_legible(root, "aliases"))
    return None


def _legible_imports(root: Path) -> list[ImportRun]:
    with contextlib.suppress(OSError, ValueError, TypeError):
        return [ImportRun(int(number), int(time)) for number, time in _legible(root, "imports")]
    return []


def _legible(root: Path, field: str) -> Any:
    """Read one field of the manifest, whatever has happened to the others."""
    text, key = (root / MANIFEST).read_text(encoding="latin-1"), f'"{field}":'  # it is written as ASCII
    return json.JSONDecoder().raw_decode(text[text.rindex(key) + len(key) :].lstrip())[0]
