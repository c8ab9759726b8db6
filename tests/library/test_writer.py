"""Nothing is lost or doubled, however a change is cut short."""

import errno
import itertools
import os
import random
import shutil
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tellwise.errors import StorageError
from tellwise.library.library import Library, load_batch, segments_of
from tests.library.histories import ids, played, write

KILLS = int(os.environ.get("TELLWISE_KILLS", "2"))
IMPORT_IN_SMALL_STEPS = """
import sys
from tellwise.library import backlog, importer, writer
from tellwise.library.library import Library

writer.PART_HANDS, importer.COMMIT_HANDS, importer.TASK_BYTES, backlog.PIECE_HANDS = 10, 15, 3000, 1
library = Library(sys.argv[1])
library.import_paths(sys.argv[2], progress=lambda done, total: print(flush=True))
"""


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
    return len(stored)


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


@pytest.mark.parametrize(
    ("fault", "seen"),
    [
        (OSError(errno.ENOSPC, "No space left on device"), StorageError),
        (KeyboardInterrupt(), KeyboardInterrupt),
    ],
)
@pytest.mark.parametrize("writes", [0, 5, 16, 17, 20])
def test_a_full_disk_or_ctrl_c(tmp_path, small_parts, monkeypatch, fault, seen, writes):
    path, source = histories(tmp_path, 40)
    calls = itertools.count()

    def fsync(descriptor):
        if next(calls) >= 2 * writes:  # a file, then its folder
            raise fault

    with monkeypatch.context() as patch, pytest.raises(seen):
        patch.setattr(os, "fsync", fsync)
        Library(path).import_paths(source)
    assert len(list(path.glob("hands/*.parquet"))) == len(segments_of(Library(path)))
    assert_whole_and_finishes(path, source, 40)


def test_kills_at_random_moments(tmp_path, small_parts):
    before, source = histories(tmp_path, 200)

    def run(name, seconds):
        path = shutil.copytree(before, tmp_path / name)
        command = [sys.executable, "-c", IMPORT_IN_SMALL_STEPS, path, source]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
            for _ in range(3):  # past the loading of the kernels
                process.stdout.readline()
            start = time.monotonic()
            if seconds is None:
                *_, end = (time.monotonic() for _ in process.stdout)
                return end - start
            time.sleep(seconds)
            process.kill()
        return assert_whole_and_finishes(path, source, 200)

    span, rng = run("timed", None), random.Random(0)
    stored = [run(f"killed{kill}", span * (kill + rng.random()) / KILLS) for kill in range(KILLS)]
    assert min(stored) < 200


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
