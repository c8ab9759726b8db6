"""Real processes, stopped at random moments by a kill, by Ctrl-C, and by a disk that takes no more.

``TELLWISE_KILLS=N`` stops every job N times in each way, and ``-s`` shows the counts. Without it, a few run.
"""

import contextlib
import os
import random
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tellwise.library.library import Library
from tellwise.models.model import Model, model_path
from tests.cli.test_library_commands import tellwise
from tests.library.histories import ids, played, with_seats, write
from tests.library.stoppable import small_steps

ROUNDS = int(os.environ.get("TELLWISE_KILLS", "0"))
JOBS = ["compaction", "saving a model", *(["import", "alias", "fit"] if ROUNDS else [])]
WAYS = ["kill"] if os.name == "nt" else ["kill", "ctrl-c", "full disk"]


def prepare(job, library, folder):
    """Fill the library, and return the job's command."""
    Model.bundled().save(model_path(library))
    if job in ("import", "compaction"):
        library.import_paths(write(folder / "even.txt", *range(0, 120, 2)))
        # Odd hands go between the stored ones, so every part is merged, cut and retired.
        numbers = range(200, 260) if job == "import" else random.Random(0).sample(range(1, 120, 2), 60)
        for index in range(0, 60, 5):
            write(folder / "new" / f"{index:02}.txt", *numbers[index : index + 5])
        return ["import", folder / "new", "--jobs", "1"]
    if job == "alias":
        names = (lambda _, seat, device=device: f"{seat.name} @ {seat.name}{device}" for device in range(8))
        library.add(with_seats(played(number), name=name) for number, name in enumerate(names))
        return ["alias", "--accept"]
    library.add(map(played, range(150 if job == "fit" else 1)))
    return ["train", "--from-scratch"]


def state(library):
    assert not library.check().problems
    hands = ids(library)
    assert len(set(hands)) == len(hands)
    return {*hands, *library.aliases().items()}, model_path(library).read_bytes()


def run(job, library, command, *, limit=0, stop=None, after=0.0):
    """Return the exit status, the messages, and the seconds from the end of loading to the result."""
    arguments = [job, str(limit), "--library", library.path, *command]
    with subprocess.Popen(
        [sys.executable, "-m", "tests.library.stoppable", *arguments],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        cwd=Path(__file__).parents[2],
        encoding="utf-8",
    ) as process:
        process.stdout.readline()
        start = time.monotonic()
        if stop:
            time.sleep(after)
            stop(process)
        process.stdout.readline()
        seconds = time.monotonic() - start
        _, messages = process.communicate()
    return process.returncode, messages, seconds


@pytest.fixture(scope="module", params=JOBS)
def job(request, tmp_path_factory):
    """The job, its command, the library before and after, and how long it takes."""
    folder = tmp_path_factory.mktemp("job")
    with contextlib.ExitStack() as patches:
        for patch in small_steps(request.param):
            patches.enter_context(patch)
        command = prepare(request.param, before := Library(folder / "before"), folder)
        tellwise("--library", shutil.copytree(before.path, folder / "compiled"), *command)
        after = Library(shutil.copytree(before.path, folder / "after"))
        status, messages, seconds = run(request.param, after, command)
        assert status == 0 and state(after) != state(before), messages
        yield request.param, command, before, after, seconds


@pytest.mark.parametrize("way", WAYS)
def test_the_library_stays_whole_and_a_second_run_finishes(job, way, tmp_path):
    name, command, before, after, seconds = job
    (old, old_model), (new, new_model) = state(before), state(after)
    written = (
        path for path in after.path.rglob("*.*") if not same(path, before.path / path.relative_to(after.path))
    )
    largest = max(path.stat().st_size for path in written if "cache" not in path.parts[-3:])
    rng, rounds, stopped = random.Random(0), ROUNDS or 1, 0
    for index in range(rounds):
        library = Library(shutil.copytree(before.path, tmp_path / str(index)))
        share = (index + rng.uniform(0.1, 0.6) if rounds == 1 else index + rng.random()) / rounds
        if way == "full disk":
            status, messages, _ = run(name, library, command, limit=1 + int(share * 0.9 * largest))
            assert status == 1 and "cannot be written: File too large" in messages
        else:
            stop = subprocess.Popen.kill if way == "kill" else lambda child: child.send_signal(signal.SIGINT)
            status, messages, _ = run(name, library, command, stop=stop, after=share * seconds)
        stopped += status != 0
        assert "Traceback" not in messages and len(messages.splitlines()) <= 1, messages
        assert way == "kill" or not list(library.path.rglob("*.tmp"))

        found, model = state(library)
        assert old <= found <= new and model in (old_model, new_model)
        tellwise("--library", library.path, *command)
        assert state(library) == (new, new_model) and not list(library.path.rglob("*.tmp"))
    print(f"\n{name}, {way}: {stopped} of {rounds} runs were cut short")
    assert stopped or rounds == 1  # on a busy machine, a single run may be over first


def same(path, other):
    return other.is_file() and path.read_bytes() == other.read_bytes()
