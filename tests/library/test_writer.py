"""Nothing is lost or doubled, wherever a change is cut short. ``test_kills`` stops real processes."""

import contextlib
import errno
import itertools
import os
import random
import shutil
import stat
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest import mock

import pytest

from tellwise.errors import StorageError
from tellwise.features.history import Game
from tellwise.files import write_whole
from tellwise.library.library import Library, load_batch, segments_of
from tellwise.models.model import Model, bundled_path, model_path
from tests.library.histories import ids, played, write

FAULTS = pytest.mark.parametrize(
    ("fault", "seen"),
    [
        (OSError(errno.ENOSPC, "No space left on device"), StorageError),
        (KeyboardInterrupt(), KeyboardInterrupt),
    ],
)


def histories(folder, count):
    """Files of odd-numbered hands in no order, to go between the even ones that are stored."""
    numbers = random.Random(0).sample(range(1, count, 2), count // 2)
    for index in range(0, len(numbers), 5):
        write(folder / "odd" / f"{index}.txt", *numbers[index : index + 5])
    Library(folder / "before").import_paths(write(folder / "even.txt", *range(0, count, 2)))
    return folder / "before", folder / "odd"


def assert_whole_and_finishes(path, source, count):
    library = Library(path)
    stored = ids(library)
    assert not library.check().problems
    assert len(set(stored)) == len(stored) and set(stored) >= set(map(str, range(0, count, 2)))
    assert library.import_paths(source).imported == count - len(stored)
    assert ids(library) == list(map(str, range(count)))
    assert not list(path.rglob("*.tmp"))


def test_a_stop_between_any_two_steps_on_disk(tmp_path, small_parts, monkeypatch):
    path, source = histories(tmp_path, 40)
    Library(path).add([played(1000)])
    copies = []

    def copying_first(step):
        def wrapped(*arguments, **options):
            copies.append(
                shutil.copytree(path, tmp_path / f"copy{len(copies)}", ignore=lambda *_: ["write.lock"])
            )
            return step(*arguments, **options)

        return wrapped

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", copying_first(Path.replace))
        Library(path).import_paths(source)
        Library(path).merge_players("pokerstars:Aardvark", f"simulated:{played(1000).seats[0].name}")
    states = {(len(load_batch(Library(copy))), len(Library(copy).aliases())) for copy in [*copies, path]}
    assert states == {(21, 0), (36, 0), (41, 0), (41, 1)}
    for copy in copies[::3]:
        Library(copy).import_paths(source)
        assert ids(Library(copy), site="pokerstars") == list(map(str, range(40)))


@FAULTS
@pytest.mark.parametrize("writes", [0, 5, 16, 17, 20])
def test_a_full_disk_or_ctrl_c(tmp_path, small_parts, monkeypatch, fault, seen, writes):
    path, source = histories(tmp_path, 40)
    calls = itertools.count()

    def fsync(descriptor):
        if stat.S_ISREG(os.fstat(descriptor).st_mode) and next(calls) >= writes:
            raise fault

    with monkeypatch.context() as patch, pytest.raises(seen):
        patch.setattr(os, "fsync", fsync)
        Library(path).import_paths(source)
    assert len(list(path.glob("hands/*.parquet"))) == len(segments_of(Library(path)))
    assert_whole_and_finishes(path, source, 40)


@pytest.mark.parametrize(("code", "kept"), [(None, b"new"), (errno.ENOTSUP, b"new"), (errno.EIO, b"old")])
def test_a_mac_empties_the_drives_cache_before_a_file_takes_its_name(tmp_path, monkeypatch, code, kept):
    (path := tmp_path / "file").write_bytes(b"old")
    seen = []

    def control(descriptor, command):
        seen.append((command, path.read_bytes()))
        if code:
            raise OSError(code, "Refused")

    with monkeypatch.context() as patch, contextlib.suppress(StorageError):
        patch.setattr(sys, "platform", "darwin")
        patch.setitem(sys.modules, "fcntl", mock.Mock(fcntl=control, F_FULLFSYNC=51))
        write_whole(path, b"new")
    assert (seen[0], path.read_bytes()) == ((51, b"old"), kept)


@FAULTS
@pytest.mark.parametrize("change", ["alias", "note", "model"])
def test_a_small_change_that_fails_leaves_every_file_as_it_was(library, monkeypatch, fault, seen, change):
    library.add([played(1), played(2, site="other")])
    Model.bundled().save(model_path(library))
    one, other = (library.players(site=site)[0].player for site in ("simulated", "other"))
    library.set_note(one, "Old.")
    attempt = {
        "alias": lambda: library.merge_players(one, other),
        "note": lambda: library.set_note(one, "New."),
        "model": lambda: Model.load(bundled_path(Game.BIG_BET)).save(model_path(library)),
    }[change]

    def files():
        return {path: path.read_bytes() for path in library.path.rglob("*.*") if path.suffix != ".lock"}

    before = files()
    with monkeypatch.context() as patch, pytest.raises(seen):
        patch.setattr(os, "fsync", mock.Mock(side_effect=fault))
        attempt()
    assert files() == before
    attempt()
    assert files().keys() == before.keys() and files() != before


def test_writing_a_file_again_removes_what_a_kill_left_of_it_and_nothing_else(tmp_path):
    others = ["a[1].csv.mine.tmp", "b.csv.0123abcd.tmp"]
    for name in ("a[1].csv.0123abcd.tmp", *others):
        (tmp_path / name).touch()
    write_whole(tmp_path / "a[1].csv", b"")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a[1].csv", *others]


def test_writers_queue_and_a_reader_sees_only_whole_changes(library, small_parts):
    hands = [played(number) for number in range(60)]
    done, sizes = threading.Event(), set()

    def read():
        while not done.is_set():
            sizes.add(len(load_batch(library)))

    with ThreadPoolExecutor(4) as pool:
        reader = pool.submit(read)
        try:
            assert sum(pool.map(library.add, [hands[start::6] for start in range(6)])) == 60
        finally:
            done.set()
        reader.result()
    assert list(library.hands()) == hands and sizes <= set(range(0, 61, 10))
