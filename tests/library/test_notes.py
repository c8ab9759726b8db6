import pytest

from tellwise.errors import InputError
from tellwise.game.hand import Player
from tellwise.library.json_files import MAX_NOTE_LENGTH
from tellwise.library.labels import read_labels
from tellwise.library.library import Library
from tellwise.library.notes import write_note
from tellwise.library.writer import locked
from tests.library import histories

HERE, THERE = Player("pokerstars", "Aardvark"), Player("pokerstars", "Dugong")


@pytest.fixture
def library(tmp_path):
    library = Library(tmp_path / "library")
    library.import_paths(
        histories.write(tmp_path / "a.txt", 1, histories.text(2, names=histories.NAMES[3:6]))
    )
    return library


def test_merging_and_separating_loses_no_note(library):
    library.set_note(HERE, "one ♠")
    library.set_note(THERE, "two")
    library.merge_players(HERE, THERE)
    assert library.notes() == {HERE: "one ♠\n\ntwo"}
    library.split_player(THERE)
    assert library.notes() == {HERE: "one ♠", THERE: "two"}


@pytest.mark.parametrize("typed", ["edited", "edited\n\ntwo"])
def test_saving_while_merged_leaves_the_other_names_note_with_it(library, typed):
    library.set_note(THERE, "two")
    library.merge_players(HERE, THERE)
    library.set_note(HERE, typed)
    library.split_player(THERE)
    assert library.notes() == {HERE: "edited", THERE: "two"}


def test_two_edits_of_one_text_are_both_kept(library):
    library.set_note(HERE, "start")
    for typed in ("first tab", "second tab", "start"):
        write_note(library.path, HERE, typed, was="start")
    assert library.notes() == {HERE: "first tab\n\nsecond tab"}


def test_the_right_encoding_mends_a_name_and_brings_its_note_and_merge_along(library, tmp_path):
    path = histories.write(tmp_path / "b.txt", histories.text(3, names=("Zoë", "Ibex", "Oryx")))
    library.import_paths(path, encoding="cp1252", replace=True)
    library.set_note("ZoÃ«", "garbled")
    library.merge_players("ZoÃ«", THERE)
    assert library.import_paths(path).updated == 1
    assert library.notes()[library.player("Zoë")] == "garbled"
    assert library.player(THERE).name == "Zoë" and len(library) == 3


def test_a_note_does_not_wait_for_an_import(library):
    with locked(library.path):
        library.set_note(HERE, "meanwhile")
    assert library.notes() == {HERE: "meanwhile"}


def test_a_damaged_file_is_named_and_nothing_in_it_is_lost(library, caplog):
    library.set_note(HERE, "whole {")
    path = library.path / "notes.json"
    path.write_bytes(path.read_bytes().removesuffix(b"]") + b', {"note": "half')
    assert library.notes() == {HERE: "whole {"} and "notes.json is damaged" in caplog.text
    library.set_note(HERE, "new")
    (copy,) = library.path.glob("damaged/*/notes.json")
    assert "half" in copy.read_text(encoding="utf-8")


def test_a_note_has_a_limit(library):
    with pytest.raises(InputError, match="10,000"):
        library.set_note(HERE, "x" * (MAX_NOTE_LENGTH + 1))


def test_names_in_another_encoding_stay_apart_and_are_mended_by_the_right_one(library, tmp_path):
    path = tmp_path / "b.txt"
    path.write_bytes(histories.text(3, names=("Иван", "Петр", "Oryx")).encode("cp1251"))
    assert library.import_paths(path).undecodable_files
    assert [seat.name for seat in library.hand("3").seats[:2]] == ["‹C8›‹E2›‹E0›‹ED›", "‹CF›‹E5›‹F2›‹F0›"]
    library.set_note("‹C8›‹E2›‹E0›‹ED›", "limps")
    assert library.import_paths(path, encoding="cp1251").updated == 1
    assert library.notes()[library.player("Иван")] == "limps"


def test_rows_as_a_user_edits_them_lose_nothing(library):
    rows = '[{"site": "pokerstars", "name": "Aardvark", "note": "one", "labels": "Fish"}, %s]'
    second = '{"site": "PokerStars ", "name": "Aardvark", "note": 2, "labels": ["tilts"]}'
    for name in ("notes.json", "labels.json"):
        (library.path / name).write_text(rows % second, encoding="utf-8-sig")
    assert (library.notes(), read_labels(library.path)) == ({HERE: "one\n\n2"}, {HERE: ("fish", "tilts")})
