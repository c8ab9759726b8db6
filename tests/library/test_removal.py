import io
import json
import shutil
import zipfile
from datetime import timedelta
from pathlib import Path

import pytest

from tellwise.errors import InputError, StorageError
from tellwise.game.batch import HandBatch
from tellwise.library.backup import write_backup
from tellwise.library.filter import StatFilter
from tellwise.library.hand_notes import HandNote, HandNotes, write_hand_note
from tellwise.library.library import Library, segments_of
from tellwise.library.parts import read_part
from tellwise.library.removal import Removal, remove, stored_imports
from tests.library.histories import START, ids, played, store, text, write

MIDDLE = StatFilter(since=START + timedelta(minutes=3), until=START + timedelta(minutes=27))


@pytest.fixture
def library(library, tmp_path, small_parts):
    write(tmp_path / "in" / "odd.txt", *range(1, 30, 2))
    write(tmp_path / "in" / "even.txt", *range(0, 30, 2))
    library.import_paths(tmp_path / "in")
    library.import_paths(write(tmp_path / "in too" / "late.txt", 28, 40))
    omaha = HandBatch.of([played(5, site="other")])
    omaha.texts["variant"] = "omaha"
    store(library, omaha)
    return library


def every_game(library):
    return sum(map(len, segments_of(library, other_games=True)))


def test_a_file_goes_by_its_path_its_name_or_its_folder(library, tmp_path):
    counts = [
        library.remove(file=each, dry_run=True)
        for each in (tmp_path / "in", "odd.txt", "dd.txt", tmp_path / "x" / "odd.txt")
    ]
    assert counts == [30, 15, 0, 0] and len(library) == 31
    assert library.remove(file=tmp_path / "in" / "odd.txt") == 15
    assert ids(library) == [*map(str, range(0, 30, 2)), "40"]
    assert library.import_paths(tmp_path / "in").imported == 15


def test_an_import_takes_only_the_hands_that_it_brought(library):
    listed = [(each.number, each.hands, each.files) for each in stored_imports(library.path)]
    assert listed == [(2, 1, ["late.txt"]), (1, 30, ["even.txt", "odd.txt"]), (0, 1, [])]
    assert remove(library.path, Removal(import_number=2)).hands == 1
    assert ids(library) == list(map(str, range(30)))


def test_dates_take_other_games_too_and_notes_and_aliases_stay(library):
    library.set_note("pokerstars:Bittern", "Tight")
    library.merge_players("pokerstars:Bittern", f"other:{played(5).seats[0].name}")
    before = library.notes(), library.aliases()
    assert library.remove(where=MIDDLE) == 25
    assert ids(library) == ["0", "1", "2", "27", "28", "29", "40"] and every_game(library) == 7
    assert library.remove(where=StatFilter(site="PokerStars")) == 7
    assert (library.notes(), library.aliases()) == before and not library.check().problems


def test_nothing_goes_without_a_choice_or_if_the_count_has_changed(library):
    with pytest.raises(InputError, match="which hands"):
        library.remove()
    with pytest.raises(InputError, match=r"25 hands \(1 of Omaha.*, not 24"):
        remove(library.path, Removal(where=MIDDLE), expected=24)
    assert every_game(library) == 32


def test_a_stop_at_any_step_leaves_all_of_the_hands_or_none(library, tmp_path, monkeypatch):
    copies, replace = [], Path.replace

    def copying_first(*arguments):
        copies.append(
            shutil.copytree(library.path, tmp_path / f"copy{len(copies)}", ignore=lambda *_: ["write.lock"])
        )
        return replace(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", copying_first)
        library.remove(where=MIDDLE)
    states = {
        (len(ids(each)), every_game(each), each.check().problems) for each in (*map(Library, copies), library)
    }
    assert states == {(31, 32, ()), (7, 7, ())}


def test_a_backup_unpacks_to_the_same_library(library, tmp_path):
    library.set_note("pokerstars:Bittern", "Tight")
    write_hand_note(library.path, library.hand("3"), starred=True, tags="#Bluff, river  call; bluff")
    write_backup(library.path, file := io.BytesIO())
    zipfile.ZipFile(file).extractall(tmp_path / "restored")
    restored = Library(tmp_path / "restored")
    assert list(restored.hands()) == list(library.hands()) and every_game(restored) == 32
    assert restored.notes() == library.notes() and not restored.check().problems
    assert HandNotes(restored.path).on(restored.hand("3")) == HandNote(True, ("bluff", "river call"))
    assert restored.import_paths(tmp_path / "in").duplicates == 30


def test_removed_hands_leave_the_disk(library):
    earlier = segments_of(library)
    write(library.path / "cache" / "app" / "review.json", "hand 5")
    library.remove(where=MIDDLE)
    live = {each.part.name for each in segments_of(library, other_games=True)}
    assert {path.stem for path in library.path.rglob("seats/*")} == live
    assert not list(library.path.rglob("review.json"))
    with pytest.raises(StorageError, match="Try again"):
        read_part(library.path, earlier[1].part)


def stars(library):
    notes = HandNotes(library.path)
    return {hand.time.minute: note.note for hand in library.hands() if (note := notes.on(hand))}


@pytest.mark.parametrize("by_the_last_release", [False, True])
def test_a_note_stays_with_its_hand_among_others_of_that_id(tmp_path, by_the_last_release):
    library = Library(tmp_path / "namesakes")
    files = [write(tmp_path / f"{minute}.txt", text(7, minute=minute)) for minute in (2, 5, 9, 13)]
    library.import_paths(files[1:])
    if by_the_last_release:
        row = {"site": "pokerstars", "starred": True, "tags": []}
        rows = [row | {"hand_id": f"7~{number}", "note": f"on {number}"} for number in (1, 2)]
        write(library.path / "hand-notes.json", json.dumps(rows))
    else:
        for number in (1, 2):
            write_hand_note(library.path, library.hand(f"7~{number}"), note=f"on {number}")
    assert stars(library) == {5: "on 1", 9: "on 2"}
    library.remove(file=files[1])
    assert stars(library) == {9: "on 2"}
    library.import_paths(files)
    assert stars(library) == {5: "on 1", 9: "on 2"}


def test_a_note_follows_its_hand_into_another_time_zone(library, tmp_path):
    write_hand_note(library.path, library.hand("40"), note="kept")
    assert library.import_paths(write(tmp_path / "in too" / "late.txt", text(40, minute=160))).updated == 1
    assert HandNotes(library.path).on(library.hand("40")).note == "kept"
