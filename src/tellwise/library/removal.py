"""Taking hands out of a library, and the imports and files that they came from."""

import os
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
import polars as pl

from tellwise.errors import InputError
from tellwise.library.filter import EVERY_HAND, StatFilter
from tellwise.library.gaps import GAPS, file_name
from tellwise.library.manifest import Manifest, read_manifest
from tellwise.library.parts import read_table, text_column
from tellwise.library.segments import segments_in
from tellwise.library.selection import Rows, passing_rows
from tellwise.library.tournaments.facts import FACTS
from tellwise.library.tournaments.removal import facts_passing, forget_facts
from tellwise.library.writer import Writer, writing


@dataclass(frozen=True, slots=True, kw_only=True)
class Removal:
    """The hands to take out, of any game: those that meet all that is given."""

    where: StatFilter = EVERY_HAND
    file: str = ""
    """A file, or a folder or archive that held files, as its path or else its name. It need not exist now."""
    import_number: int | None = None

    def __post_init__(self) -> None:
        if (self.where, self.file, self.import_number) == (EVERY_HAND, "", None):
            raise InputError("Say which hands to remove: an import, a file, a site or a range of dates.")


@dataclass(frozen=True, slots=True)
class Removed:
    """What a removal takes out."""

    hands: int
    """Of all games."""
    other_games: int
    """Those of them that are not hold'em, and count only in results."""
    summaries: int
    """Of tournaments."""

    def __bool__(self) -> bool:
        return bool(self.hands or self.summaries)

    def __str__(self) -> str:
        hands = f"{self.hands:,} hand{'s' * (self.hands != 1)}"
        if self.other_games:
            hands += f" ({self.other_games:,} of Omaha or other games, which count in your results)"
        summaries = f"{self.summaries:,} tournament summar{'y' if self.summaries == 1 else 'ies'}"
        if not self.summaries:
            return hands
        return f"{hands} and {summaries}" if self.hands else summaries


@dataclass(frozen=True, slots=True, kw_only=True)
class StoredImport:
    """An import of which hands or summaries are still there."""

    number: int
    """From 1. Under 0 are the hands of unknown origin: added by a program, or stored in format 1."""
    time: datetime | None
    hands: int
    summaries: int
    """Of tournaments."""
    sites: list[str]
    files: list[str]
    """Their names, without folders."""


def stored_imports(root: Path) -> list[StoredImport]:
    """List the imports, the latest first."""
    manifest, keys = read_manifest(root), ["import_number", "site", "file"]
    counts = [
        read_table(root, part, "hands", keys).group_by(keys).len("hands") for part in manifest.all_parts
    ]
    counts.append(_summaries(root, manifest).group_by(keys).len("summaries"))
    both = pl.concat([pl.DataFrame(schema={"hands": pl.get_index_type()}), *counts], how="diagonal")
    times = {run.number: datetime.fromtimestamp(run.time, UTC) for run in manifest.imports if run.time}
    names = file_name().filter(pl.col("file") != "").unique().sort()
    rows = both.group_by("import_number").agg(
        pl.sum("hands", "summaries"), pl.col("site").unique().sort(), names
    )
    return [
        StoredImport(
            number=number, time=times.get(number), hands=hands, summaries=summaries, sites=sites, files=files
        )
        for number, hands, summaries, sites, files in rows.sort("import_number", descending=True).rows()
    ]


def count_removable(root: Path, removal: Removal) -> Removed:
    manifest = read_manifest(root)
    return _counted(root, manifest, removal, _chosen(root, manifest, removal))


def remove(root: Path, removal: Removal, *, expected: Removed | int | None = None) -> Removed:
    """Take out the hands and summaries in one step, if they are as ``expected``, and erase them."""
    if not (expected or (manifest := read_manifest(root)).all_parts or manifest.tables):
        return Removed(0, 0, 0)
    with writing(root) as writer:
        before = writer.manifest
        chosen = _chosen(root, before, removal)
        count = _counted(root, before, removal, chosen)
        if expected not in (None, count, count.hands):
            was = expected if isinstance(expected, Removed) else f"{expected:,}"
            raise InputError(f"Nothing was removed: this would now take {count}, not {was}.")
        facts = _origin(root, before, removal) & facts_passing(removal.where)
        if count.hands:
            writer.drop(chosen)
        forget_facts(writer, before, facts)
        _forget_gaps(writer, before)
        if writer.manifest != before:
            writer.commit_and_erase(files_read="")  # so that importing the files again brings the hands back
    return count


def _counted(root: Path, manifest: Manifest, removal: Removal, chosen: dict[str, Rows]) -> Removed:
    summaries = _summaries(root, manifest).filter(
        _origin(root, manifest, removal), facts_passing(removal.where)
    )
    other_games = sum(len(chosen.get(part.name, ())) for part in manifest.other_games)
    return Removed(sum(map(len, chosen.values())), other_games, len(summaries))


def _forget_gaps(writer: Writer, before: Manifest) -> None:
    """Drop what is known of the skipped hands of logs that have lost their last hand since ``before``."""

    def names(manifest: Manifest) -> set[str]:
        files = (read_table(writer.root, part, "hands", ["file"]).unique() for part in manifest.all_parts)
        return {name for some in files for name in some.select(file_name())["file"]}

    if len(gaps := GAPS.read(writer.root, before)):
        left = gaps.filter(~file_name().is_in(names(before) - names(writer.manifest)))
        if len(left) < len(gaps):
            writer.set_table(GAPS, left)


def _chosen(root: Path, manifest: Manifest, removal: Removal) -> dict[str, Rows]:
    """Map the name of each part to the rows that go."""
    segments, test = segments_in(root, manifest, other_games=True), _origin(root, manifest, removal)
    origins = (read_table(root, each.part, "hands", ["hand", "file", "import_number"]) for each in segments)
    return {
        segment.part.name: np.intersect1d(rows, passing_rows(segment, removal.where))
        for segment, origin in zip(segments, origins, strict=True)
        if len(rows := origin.filter(test)["hand"].to_numpy())
    }


def _origin(root: Path, manifest: Manifest, removal: Removal) -> pl.Expr:
    """Test the columns ``file`` and ``import_number``."""
    of_import = removal.import_number is None or pl.col("import_number") == removal.import_number
    if not removal.file:
        return pl.all_horizontal(of_import, True)
    files = [read_table(root, part, "hands", ["file"]).unique() for part in manifest.all_parts]
    stored = pl.concat([*files, _summaries(root, manifest).select("file")])
    of_file = next((test for test in _file_tests(removal.file) if len(stored.filter(test))), False)
    return pl.all_horizontal(of_import, of_file)


def _summaries(root: Path, manifest: Manifest) -> pl.DataFrame:
    return FACTS.read(root, manifest).filter(source="summary")


def _file_tests(given: str) -> list[pl.Expr]:
    """Ways in which a stored path may be meant, the most exact first."""
    stored = pl.col("file").str.replace_all("\\", "/", literal=True) + "/"
    path, name = text_column([os.path.realpath(os.path.expanduser(given)), Path(given).name])  # noqa: PTH111
    tests = [stored.str.starts_with(path.replace("\\", "/").rstrip("/") + "/")]
    # A file may have moved, or have come through the app, which keeps only its name.
    if name == given:
        tests.append(("/" + stored).str.contains(f"/{name}/", literal=True))
    elif name and Path(given).is_file():
        tests.append(file_name() == name)
    return tests
