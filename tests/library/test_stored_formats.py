"""``stored/N`` is a small library of simulated hands in format N. Every later version must open it.

Never write one again. With a new format, add its folder, and its hands as ``stored/N.jsonl``.
"""

import dataclasses
import json
import shutil
from datetime import UTC, date, datetime
from pathlib import Path

import polars as pl
import pytest

from tellwise import list_tournaments
from tellwise.analysis.drills.progress import drill_progress
from tellwise.game.hand import Hand, Seat
from tellwise.library.drill_rows import DrillDay
from tellwise.library.gaps import GAPS
from tellwise.library.hand_notes import HandNote, HandNotes
from tellwise.library.labels import read_labels
from tellwise.library.library import Library, batches_of, load_batch, segments_of
from tellwise.library.manifest import FORMAT, read_manifest
from tellwise.library.questions.question import LineQuestion
from tellwise.library.questions.saved import SavedQuestion, saved_questions
from tellwise.library.removal import stored_imports
from tellwise.library.schema import PART_TABLES, Column
from tellwise.library.side_tables import SideTable
from tellwise.library.writer import writing
from tests.formats.test_cases import EXPECTED, case
from tests.library import spins
from tests.library.histories import played

STORED = Path(__file__).parent / "stored"


def as_json(hand):
    return json.dumps(dataclasses.asdict(hand), default=str, separators=(",", ":"))


def assert_holds(found, stored, kind):
    """A record has all that was stored, and the default in every field that came later."""
    later = {field.name: field.default for field in dataclasses.fields(kind) if field.name not in stored}
    for seat, stored_seat in zip(found.pop("seats", ()), stored.pop("seats", ()), strict=True):
        assert_holds(seat, stored_seat, Seat)
    assert found == stored | later


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_a_library_of_each_format_opens_and_takes_more_hands(tmp_path, version):
    library = Library(shutil.copytree(STORED / str(version), tmp_path / "library"))
    expected = (STORED / f"{version}.jsonl").read_text(encoding="utf-8").splitlines()
    assert not library.check().problems
    hands = [hand for batch in batches_of(library, aliases=False) for hand in batch]
    for hand, line in zip(hands, expected, strict=True):
        assert_holds(json.loads(as_json(hand)), json.loads(line), Hand)
    assert library.player("Wombat").name == "Aardvark"
    assert library.notes() == {library.player("Aardvark"): "Calls too much ♠"}
    assert library.add([*hands, played(1000)]) == 1
    assert load_batch(library)[0] == hands[0] and len(library) == len(expected) + 1


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_stored_columns_keep_their_types_and_later_ones_have_defaults(version):
    for table, columns in PART_TABLES.items():
        stored = pl.read_parquet_schema(next((STORED / str(version)).glob(f"{table}/*.parquet")))
        assert stored == {name: columns[name].dtype for name in stored}
        assert all(column.default is not None for name, column in columns.items() if name not in stored)


def test_format_2_has_other_games_origins_side_tables_and_notes_on_hands(tmp_path):
    library = Library(shutil.copytree(STORED / "2", tmp_path / "library"))
    [_, omaha] = segments_of(library, other_games=True)
    assert omaha.load().texts["variant"].tolist() == ["omaha"] * 2
    assert [(each.number, each.files) for each in stored_imports(library.path)] == [
        (1, ["simulated.txt"]),
        (0, []),
    ]
    assert GAPS.read(library.path, read_manifest(library.path))["line"].to_list() == [7]
    assert list(filter(None, map(HandNotes(library.path).on, library.hands()))) == [
        HandNote(True, ("bluff",), "Too thin ♥")
    ]


def test_format_2_has_tournaments_labels_questions_and_drills(tmp_path):
    library = Library(shutil.copytree(STORED / "study", tmp_path / "library"))
    assert not library.check().problems
    events = {
        (each.source, each.cost, each.place, each.prize, each.hands) for each in list_tournaments(library)
    }
    assert events == {("summary", 10, 1, 30, 2), ("typed", 10, 2, 12.5, 0)}
    assert read_labels(library.path) == {library.player("Birch"): ("fish",)}
    question = LineQuestion(flop="check, opp bet, raise", pot="single-raised")
    assert saved_questions(library.path) == [SavedQuestion("Flop check-raise", question, "40-100")]
    progress = drill_progress(library, now=datetime(2026, 3, 4, tzinfo=UTC))
    assert progress.days == (DrillDay(day=date(2026, 3, 3), kind="decide", street="preflop", loss_bb=1.5),)
    assert progress.due == 1


def test_importing_again_gives_hands_of_format_1_their_file(tmp_path):
    library = Library(shutil.copytree(STORED / "1", tmp_path / "library"))
    before = list(library.hands(aliases=False))
    library.export(tmp_path / "old.phhs")
    report = library.import_paths(tmp_path / "old.phhs")
    assert (report.imported, report.duplicates, len(library)) == (0, len(before), len(before))
    assert set(load_batch(library).texts["file"]) == {str(tmp_path / "old.phhs")}
    assert not load_batch(library).hands["import_number"].any()


def test_a_side_table_gains_columns_and_is_checked(library):
    before = SideTable("prizes", {"place": Column(pl.Int64)})
    after = SideTable("prizes", {**before.columns, "ticket": Column(pl.Boolean, default=False)})
    assert after.read(library.path, read_manifest(library.path)).columns == ["place", "ticket"]
    with writing(library.path) as writer:
        writer.set_table(before, pl.DataFrame({"place": [1, 2]}))
        writer.commit()
    assert after.read(library.path, read_manifest(library.path)).rows() == [(1, False), (2, False)]
    next(library.path.glob("tables/*")).write_bytes(b"")
    assert "prizes" in library.check().problems[0]
    assert library.check(repair=True).repaired and not library.check().problems


def test_importing_again_puts_misread_hands_of_format_1_right_and_adds_their_events(tmp_path):
    """``misread`` was written by the first release, from the same files."""
    library = Library(shutil.copytree(STORED / "misread", tmp_path / "old"))
    stored = list(library.hands())
    assert (len(stored), list_tournaments(library)) == (7, [])
    fresh = Library(tmp_path / "fresh")
    files = {name.partition(".")[0]: case(name) for name in EXPECTED} | {"spin": spins.hands()}
    for each in (library, fresh):
        spins.give(each, **files)
    assert list(library.hands()) == list(fresh.hands())
    assert list_tournaments(library) == list_tournaments(fresh) != []
