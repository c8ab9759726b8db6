import json
import shutil
from pathlib import Path

import pytest

from tellwise import correct_tournament, list_tournaments
from tellwise.errors import StorageError
from tellwise.library.hand_notes import HandNotes, write_hand_note
from tellwise.library.library import load_batch, segments_of
from tellwise.library.parts import TABLES
from tellwise.library.removal import stored_imports
from tellwise.models.model import Model, model_path
from tellwise.models.model_file import read_policies, write_policies
from tests.library import spins
from tests.library.histories import ids, text, write


@pytest.fixture
def source(library, tmp_path, small_parts):
    library.import_paths(
        write(tmp_path / "a.txt", *range(29), text(29, names=("Dugong", "Echidna", "Fossa")))
    )
    library.merge_players("Aardvark", "Dugong")
    return tmp_path / "a.txt"


def flip_a_bit(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize("harm", [flip_a_bit, lambda path: path.unlink()])
def test_a_damaged_part_is_named_never_read_and_can_be_imported_again(library, source, table, harm):
    assert (library.check().hands, library.check().problems) == (30, ())
    path = library.path / table / f"{segments_of(library)[1].part.name}.parquet"
    harm(path)
    [problem] = library.check().problems
    assert str(path) in problem and "10 hands, 2024-03-01" in problem
    with pytest.raises(StorageError, match=path.name):
        load_batch(library)
    assert library.check(repair=True).hands == len(library) == 20
    assert len(list(library.path.glob("damaged/*/*/*"))) >= 3
    assert library.import_paths(source).imported == 10
    assert ids(library) == list(map(str, range(30))) and library.aliases()


@pytest.mark.parametrize("spare", [True, False])  # the releases up to 09694fc kept none
@pytest.mark.parametrize(
    ("harm", "legible"),
    [
        (lambda path: path.unlink(), False),
        (lambda path: path.write_bytes(b""), False),
        (lambda path: path.write_bytes(path.read_bytes()[:-20]), True),
        (lambda path: path.write_bytes(b"\xff" * 40 + path.read_bytes()[40:]), True),
        (lambda path: path.write_bytes(path.read_bytes().replace(b'"hands": 10', b'"hands": 11')), True),
    ],
)
def test_a_damaged_manifest_stops_writers_and_is_rebuilt_with_all_it_listed(
    library, source, harm, legible, spare
):
    spins.give(library, summary=spins.summary())
    correct_tournament(library, "71", prize=12)
    events, hands = list_tournaments(library), ids(library)
    if not spare:
        (library.path / "manifest.spare").unlink(missing_ok=True)
    harm(library.path / "manifest.json")
    with pytest.raises(StorageError, match="manifest"):
        library.import_paths(source)
    assert "manifest.json" in library.check().problems[0]
    report = library.check(repair=True)
    assert (ids(library), list_tournaments(library)) == (hands, events) and events[0].prize == 12
    assert bool(library.aliases()) == (spare or legible) != bool(report.lost)
    library.import_paths(write(source.with_name("b.txt"), 50))
    assert [(each.number, each.hands) for each in stored_imports(library.path)] == [(3, 1), (2, 0), (1, 30)]


def test_a_repair_says_that_typed_prizes_are_lost(library):
    spins.give(library, summary=spins.summary())
    flip_a_bit(next(library.path.glob("tables/*.parquet")))
    assert "prizes that you typed were lost" in library.check(repair=True).lost[0]


@pytest.mark.parametrize(
    ("name", "field", "value"),
    [
        ("questions.json", "question", {"flop": "donk"}),
        ("questions.json", "depth", "deep"),
        ("drill-days.json", "day", "yesterday"),
        ("drill-days.json", "answers", None),
        ("drill-days.json", "loss_bb", float("nan")),
        ("drill-days.json", "kind", "guess"),
        ("drill-spots.json", "source", {"site": "x", "hand_id": "1", "step": "n/a"}),
        ("drill-spots.json", "source", {"site": "x"}),
    ],
)
def test_a_row_that_its_reader_would_drop_is_damage(library, name, field, value):
    shutil.copytree(Path(__file__).parent / "stored" / "study", library.path)
    assert not library.check().problems
    rows = json.loads((library.path / name).read_bytes())
    write(library.path / name, json.dumps([rows[0] | {field: value}, *rows]))
    assert name in library.check().problems[0]
    assert library.check(repair=True).lost and json.loads((library.path / name).read_bytes()) == rows


def test_a_note_in_another_encoding_is_named_and_loses_no_letter(library, source):
    row = {"site": "pokerstars", "name": "Bittern", "note": "très café"}
    (library.path / "notes.json").write_bytes(json.dumps([row], ensure_ascii=False).encode("cp1252"))
    assert "not in UTF-8 (line 1)" in library.check(repair=True).problems[0]
    assert list(library.notes().values()) == ["tr‹E8›s caf‹E9›"]


@pytest.mark.parametrize("harm", [flip_a_bit, lambda path: path.write_bytes(path.read_bytes()[:900])])
def test_a_damaged_model_is_named_never_used_and_set_aside(library, source, harm):
    write_policies(
        model_path(library), read_policies(Path(__file__).parents[1] / "models/stored/1.safetensors")
    )
    assert not library.check().problems
    harm(model_path(library))
    [problem] = library.check().problems
    assert "policy.safetensors" in problem
    with pytest.raises(StorageError, match="needs a check"):
        Model.of(library)
    assert library.check(repair=True).repaired and not library.check().problems
    assert Model.of(library) and list(library.path.glob("damaged/*/models/*"))
    assert library.import_paths(source).unchanged_files == 1


@pytest.mark.parametrize(
    "harm", [lambda text: text[:-20], lambda text: text.replace('"hand_id": "2"', '"hand_hd": "2"')]
)
def test_damaged_notes_are_named_and_the_whole_ones_are_kept(library, source, harm):
    for number in "12":
        write_hand_note(library.path, library.hand(number), note=f"on {number}")
    path = library.path / "hand-notes.json"
    path.write_text(harm(path.read_text(encoding="utf-8")), encoding="utf-8")
    [problem] = library.check().problems
    assert problem.startswith(f"{path} is damaged")
    assert library.check(repair=True).repaired and not library.check().problems
    assert [each.note for _, each in HandNotes(library.path)] == ["on 1"]
    assert list(library.path.glob("damaged/*/hand-notes.json"))


def test_a_damaged_record_of_files_only_means_reading_again(library, source):
    flip_a_bit(next(library.path.glob("sources/*")))
    report = library.import_paths(source)
    assert (report.duplicates, report.unchanged_files) == (30, 0)


def test_a_newer_format_is_refused_by_name_and_left_alone(library, source):
    manifest = write(library.path / "manifest.json", json.dumps({"format": 3}))
    for attempt in (
        library.players,
        lambda: library.import_paths(source),
        lambda: library.check(repair=True),
    ):
        with pytest.raises(StorageError, match="format 3, from a newer Tellwise"):
            attempt()
    assert json.loads(manifest.read_bytes()) == {"format": 3}
