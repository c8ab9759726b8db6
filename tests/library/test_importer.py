import dataclasses
import random
from pathlib import Path

import pytest

from tellwise.library import importer, writer
from tellwise.library.library import Library, segments_of
from tests.library.histories import ids, text, write


def test_a_bad_hand_is_skipped_with_its_place_and_the_rest_go_on(library, tmp_path):
    write(tmp_path / "in" / "a.txt", 1)
    write(tmp_path / "in" / "b.txt", 2, text(3, won="9.99"), 4)
    write(tmp_path / "in" / "notes.txt", "Milk, eggs")
    report = library.import_paths(tmp_path / "in")
    assert (report.imported, report.skipped) == (3, {"unbalanced": 1, "unknown_format": 1})
    places = [(Path(skip.file).name, skip.line, skip.hand_id) for skip in report.examples]
    assert places == [("b.txt", text(2).count("\n") + 1, "3"), ("notes.txt", 0, "")]
    assert ids(library) == ["1", "2", "4"]


def test_a_second_run_reads_only_what_changed_and_reports_the_same(library, tmp_path, monkeypatch):
    write(tmp_path / "in" / "a.txt", 1, 2, text(3, won="9.99"))
    write(tmp_path / "in" / "b.txt", 4)
    library.import_paths(tmp_path / "in")
    opened, documents = [], importer.documents
    monkeypatch.setattr(
        importer, "documents", lambda source, **options: opened.append(source) or documents(source, **options)
    )
    write(tmp_path / "in" / "b.txt", 4, 5)
    report = library.import_paths(tmp_path / "in")
    assert [Path(source.name).name for source in opened] == ["b.txt"]
    assert (report.imported, report.duplicates, report.unchanged_files) == (1, 3, 1)
    assert report.skipped == {"unbalanced": 1}

    skips = []
    assert library.import_paths(tmp_path / "in", on_skip=skips.append).unchanged_files == 1
    assert [skip.hand_id for skip in skips] == ["3"]


def test_a_hand_that_was_cut_off_comes_in_once_its_file_has_grown(library, tmp_path):
    assert library.import_paths(write(tmp_path / "a.txt", 1, text(2)[:400])).skipped == {"incomplete": 1}
    assert library.import_paths(write(tmp_path / "a.txt", 1, 2)).imported == 1


def test_bad_bytes_are_reported_and_replace_mends_the_names(library, tmp_path):
    (tmp_path / "a.txt").write_bytes(text(1, names=("Zoë", "Bittern", "Capybara")).encode("cp1252"))
    assert [Path(name).name for name in library.import_paths(tmp_path / "a.txt").undecodable_files] == [
        "a.txt"
    ]
    report = library.import_paths(tmp_path / "a.txt", encoding="cp1252", replace=True)
    assert (report.imported, report.replaced, report.undecodable_files) == (1, 1, ())
    assert [hand.seats[0].name for hand in library.hands()] == ["Zoë"]


@pytest.mark.parametrize(
    "misread",
    [
        text(1, minute=61),
        text(1, dealt="Capybara [Ah Kh]").replace("[2c 7d Jh]", "[2s 7s Js]"),
        text(1).replace("$", "").replace(" USD", ""),
        text(1, won="3.00").replace("Rake $0.15", "Rake $0.25"),
    ],
    ids=["time zone", "suits", "currency", "rake"],
)
def test_a_file_that_reads_differently_corrects_its_hands(library, tmp_path, misread):
    right = text(1, dealt="Capybara [Ah Kd]")
    library.import_paths(write(tmp_path / "old" / "a.txt", misread, 2))
    report = library.import_paths(write(tmp_path / "moved" / "a.txt", right, 2))
    assert (report.imported, report.duplicates, report.updated) == (0, 2, 1)
    fresh = Library(tmp_path / "fresh")
    fresh.import_paths(tmp_path / "moved")
    assert list(library.hands()) == list(fresh.hands())


def test_hands_of_one_day_that_share_a_number_and_a_file_name_are_all_kept(library, tmp_path):
    for folder, cards in (("first", "Ah Kd"), ("second", "Qs Qc")):
        library.import_paths(
            write(tmp_path / folder / "1.txt", text(1, minute=720, dealt=f"Capybara [{cards}]"))
        )
    assert len(library) == 2


def test_a_hand_that_was_stored_under_its_sites_former_key_moves_with_its_notes(library, tmp_path):
    case = Path(__file__).parents[1] / "formats" / "cases" / "clubgg-cash.txt"
    (fresh := Library(tmp_path / "fresh")).import_paths(case)
    [hand] = fresh.hands()
    library.add(
        [dataclasses.replace(hand, site="poker"), dataclasses.replace(hand, site="poker", hand_id="1")]
    )
    library.set_note("Hero", "Me")
    assert library.import_paths(case).imported == 0
    assert [(each.site, each.hand_id) for each in library.hands()] == [
        ("poker", "1"),
        ("clubgg", hand.hand_id),
    ]
    assert library.notes()[library.player("clubgg:Hero")] == "Me"


def test_a_change_to_the_readers_has_every_file_read_again(library, tmp_path, monkeypatch):
    library.import_paths(write(tmp_path / "a.txt", 1))
    before = segments_of(library)[0].fingerprint
    monkeypatch.setattr(importer, "readers_digest", lambda: "newer")
    report = library.import_paths(tmp_path / "a.txt")
    assert (report.unchanged_files, report.duplicates, report.updated) == (0, 1, 0)
    assert segments_of(library)[0].fingerprint == before


@pytest.mark.parametrize(("written", "wrong"), [("utf-8", "cp1252"), ("cp1252", "utf-8")])
def test_the_wrong_encoding_does_not_spoil_names_that_were_right(library, tmp_path, written, wrong):
    (tmp_path / "a.txt").write_bytes(text(1, names=("Zoë", "Bittern", "Capybara")).encode(written))
    library.import_paths(tmp_path / "a.txt", encoding=written)
    library.import_paths(tmp_path / "a.txt", encoding=wrong)
    assert [hand.seats[0].name for hand in library.hands()] == ["Zoë"]


def test_replace_moves_a_hand_whose_time_was_wrong(library, tmp_path, small_parts):
    library.import_paths(write(tmp_path / "a.txt", *range(30)))
    assert library.import_paths(write(tmp_path / "b.txt", text(0, minute=60))).duplicates == 1
    library.import_paths(tmp_path / "b.txt", replace=True)
    assert ids(library) == [*map(str, range(1, 30)), "0"]


def test_a_library_inside_the_folder_is_not_imported(tmp_path):
    library = Library(tmp_path / "library")
    library.import_paths(write(tmp_path / "a.txt", 1))
    assert library.import_paths(tmp_path).skipped == {}


def test_progress_ends_at_the_total(library, tmp_path):
    calls, paths = [], [write(tmp_path / f"{number}.txt", number) for number in range(3)]
    library.import_paths(paths, progress=lambda done, total: calls.append(done / total))
    assert calls == pytest.approx([1 / 3, 2 / 3, 1])


def test_hands_in_no_order_are_written_only_a_few_times_each(library, tmp_path, small_parts, monkeypatch):
    numbers = random.Random(0).sample(range(300), 300)
    for index in range(0, 300, 5):
        write(tmp_path / "in" / f"{index}.txt", *numbers[index : index + 5])
    written, write_part = [], writer.write_part
    monkeypatch.setattr(
        writer, "write_part", lambda root, batch: written.append(len(batch)) or write_part(root, batch)
    )
    assert library.import_paths(tmp_path / "in").imported == 300
    assert ids(library) == list(map(str, range(300)))
    assert sum(written) < 4 * 300  # storing each commit at once writes each hand over five times
    assert library.import_paths(tmp_path / "in").unchanged_files == 60


def test_worker_processes_write_the_very_same_files(tmp_path, small_parts):
    numbers = random.Random(0).choices(range(80), k=100)
    for index in range(0, 100, 5):
        write(tmp_path / "in" / f"{index}.txt", *numbers[index : index + 5], text(99, won="9.99"))
    alone, shared = Library(tmp_path / "alone"), Library(tmp_path / "shared")
    assert alone.import_paths(tmp_path / "in") == shared.import_paths(tmp_path / "in", jobs=2)
    assert ids(alone) == [str(number) for number in sorted(set(numbers))]
    assert [each.fingerprint for each in segments_of(alone)] == [
        each.fingerprint for each in segments_of(shared)
    ]


def test_an_irc_month_imports_from_its_archive(library, real_data):
    report = library.import_paths(real_data / "irc" / "holdem.199802.tgz")
    assert report.imported > 200 * sum(report.skipped.values()) and report.imported == len(library) > 30_000
