import threading
import time

import pytest

from tellwise.library.library import Library
from tellwise.models.model import Model, model_path
from tellwise.models.training.train import Fit, Training
from tellwise.web.background import adapting, jobs, tasks
from tellwise.web.background.adapting import adapt_if_due
from tellwise.web.library import imports
from tellwise.web.workspace import Workspace
from tests.library import histories


@pytest.fixture
def work(tmp_path, monkeypatch):
    """Its jobs run in this process, and its training only saves the bundled model."""

    def train(library, progress):
        time.sleep(1 - time.time() % 1 + 0.05)  # the times of imports are in whole seconds
        Model.bundled().save(model_path(library))
        return Training(Model.bundled(), (Fit("big_bet", 500, kept=False),))

    def follow(job, task, stop):
        return {"result": task(lambda label, until=1: lambda done, total: None)}

    monkeypatch.setattr(adapting, "FEWEST_HANDS", 4)
    monkeypatch.setattr(tasks, "train", train)
    monkeypatch.setattr(jobs, "_follow", follow)
    work = Workspace(Library(tmp_path / "library"))
    yield work
    work.jobs.close()


def settle(queue):
    while any(job.active for job in queue.all()):
        time.sleep(0.01)


def trainings_after(work, *numbers):
    histories.write(path := work.library.path.parent / f"{numbers[0]}.txt", *numbers)
    imports.start(work, [path], subject="")
    for _ in range(2):
        settle(work.jobs)
        adapt_if_due(work.refresh())
    settle(work.jobs)
    return [job.state for job in work.jobs.of_kind("train")].count("done")


def test_the_model_adapts_each_time_that_the_library_has_doubled(work):
    assert [trainings_after(work, *new) for new in [(1, 2, 3), (4,), (5, 6), (7, 8)]] == [0, 1, 1, 2]


def test_a_model_of_the_users_own_is_left_alone(work):
    trainings_after(work, 1)
    Model.bundled().save(model_path(work.library))
    assert trainings_after(work, *range(2, 9)) == 0


def test_an_unasked_job_gives_way_and_starts_again(monkeypatch):
    queue, order, begun = jobs.Jobs(), [], threading.Event()

    def follow(job, task, stop):
        order.append(job.kind)
        begun.set()
        return {} if len(order) == 1 and stop.wait(10) else {"result": {}}

    monkeypatch.setattr(jobs, "_follow", follow)
    queue.start_when_idle("train", dict)
    begun.wait()
    queue.start("review", dict)
    settle(queue)
    assert order == ["train", "review", "train"]
    assert [job.state for job in queue.all()] == ["stopped", "done", "done"]
