import itertools
import os
import socket
import subprocess
import sys
import time

import pytest

from tellwise import parallel
from tellwise.analysis.flops.report import flop_report
from tellwise.errors import InputError, TellwiseError
from tellwise.library import importer
from tellwise.library.library import Library, segments_of
from tellwise.parallel import workers
from tellwise.solver import PostflopSpot
from tests.library.histories import text, write

pytest_plugins = ["tests.cluster"]


@pytest.mark.parametrize("jobs", [1, 2])
def test_results_come_in_order_and_tasks_are_taken_lazily(jobs):
    with workers(jobs=jobs) as pool:
        assert list(itertools.islice(pool.map(str, itertools.count()), 30)) == list(map(str, range(30)))


def test_many_cores_do_not_mean_many_workers(monkeypatch):
    monkeypatch.setattr(parallel, "cores", lambda: 16)
    with workers(jobs=None) as default, workers(jobs=6) as asked:
        assert (default.count, asked.count) == (4, 6)


def test_large_tasks_run_two_at_a_time_however_many_workers_there_are():
    tasks = itertools.count()
    with workers(jobs=8) as pool:
        next(pool.map(str, tasks, size=lambda task: 2**30))
    assert next(tasks) == 3


def test_an_error_in_a_task_comes_through_without_a_wait_for_the_others():
    with pytest.raises(ValueError, match="non-negative"), workers(jobs=2) as pool:
        list(pool.map(time.sleep, [-1, 3600]))


def test_ctrl_c_ends_a_job_whose_workers_are_sending_their_results():
    script = (
        "import time; from tellwise.parallel import workers\n"
        "with workers(jobs=2) as pool:\n"
        "    for _ in pool.map(bytes, [2**25] * 1000): time.sleep(0.02); raise KeyboardInterrupt"
    )
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=120)
    assert ended.stderr.count(b"Traceback") == 1 and b"KeyboardInterrupt" in ended.stderr


def test_a_dead_process_is_a_plain_error():
    with pytest.raises(TellwiseError, match="worker process died"), workers(jobs=2) as pool:
        list(pool.map(os._exit, [1, 1]))


def test_workers_end_with_a_killed_parent():
    script = (
        "import os, time; from tellwise.parallel import workers\n"
        "with workers(jobs=2) as pool:\n"
        "    for _ in pool.map(time.sleep, [0, 3600]): os._exit(0)"
    )
    # The workers inherit the pipe, so it closes only when they have gone.
    subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=120, check=True)


def test_a_scheduler_that_does_not_answer_is_named(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(parallel, "_CONNECT_SECONDS", 1)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(InputError, match=address), workers(scheduler=address):
            pass


def test_a_cluster_imports_what_one_process_does_even_if_a_worker_is_killed(
    cluster, kill_a_worker, tmp_path, monkeypatch
):
    monkeypatch.setattr(importer, "TASK_BYTES", 1)
    for index in range(60):
        write(tmp_path / "in" / f"{index}.txt", *range(index, 600, 50), text(999, won="9.99"))
    alone, whole, maimed = (Library(tmp_path / name) for name in ("alone", "whole", "maimed"))
    expected = alone.import_paths(tmp_path / "in")
    assert whole.import_paths(tmp_path / "in", scheduler=cluster) == expected

    files = itertools.count()
    report = maimed.import_paths(
        tmp_path / "in", scheduler=cluster, progress=lambda *_: next(files) == 12 and kill_a_worker()
    )
    assert report == expected and next(files) == 60
    assert len({segments_of(library)[0].fingerprint for library in (alone, whole, maimed)}) == 1


def test_a_cluster_reports_on_flops_as_one_process_does(cluster, tmp_path):
    spot = PostflopSpot(board="", oop="QQ+,87s", ip="JJ-99", pot=20, stack=10, bets="all-in")
    alone = flop_report(Library(tmp_path / "alone"), spot, flops=3)
    assert flop_report(Library(tmp_path / "shared"), spot, flops=3, scheduler=cluster) == alone
