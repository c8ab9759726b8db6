"""What the pages say of imports, training and other jobs."""

import functools
import itertools
import re
import sys
import threading
import time
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from tellwise.library.library import Library
from tellwise.models.model import Model, model_path, policy_for
from tellwise.models.scoring import evaluation
from tellwise.models.training import train as training
from tellwise.web.background import tasks
from tellwise.web.background.jobs import Jobs
from tellwise.web.server import create_app
from tellwise.web.wording import for_the_app
from tests.library import histories
from tests.web.test_lab import text
from tests.web.test_pages import TABS, page

SOURCE = Path(tasks.__file__).parents[2]


def drop(client, name, content):
    return client.post(f"/api/jobs/import?file_name={name}", content=content)


def no_stages(label, until=1):
    return lambda done, total: None


def test_each_drop_fills_its_bar_once_and_keeps_its_result(empty_client, finished):
    job = drop(empty_client, "a.txt", histories.text(1) + histories.text(2, won="9")).json()
    shares = []
    while job["state"] in ("waiting", "running"):
        job = empty_client.get(f"/api/jobs/{job['id']}").json()
        shares.append(job["progress"] or 0)
        time.sleep(0.02)
    assert shares == sorted(shares) and shares[-1] > 0.5
    finished(empty_client, drop(empty_client, "b.txt", "milk"))
    second, first = text(page(empty_client, "/import"), "//*[contains(@class, 'outcome')]")
    assert first.startswith("a.txt Imported 1 hand") and "Skipped 1 hand." in first
    assert second.startswith("b.txt No new hands") and "Skipped 1 file." in second


def test_a_stopped_import_says_how_many_hands_stay(empty_client, tmp_path):
    work = empty_client.app.state.workspace
    task = functools.partial(_store_and_wait, work.library.path)
    job = work.jobs.start("import", task, count_hands=lambda: len(work.library))
    while job.stage != "Waiting":
        assert job.active, job.error
        time.sleep(0.05)
    assert empty_client.delete(f"/api/jobs/{job.id}").json()["hands_added"] == 3
    assert "Stopped. 3 hands had been stored" in text(page(empty_client, "/import"), "//main")[0]


def _store_and_wait(path, stage):
    Library(path).add(histories.played(number) for number in range(3))
    stage("Waiting")
    threading.Event().wait()


def test_a_job_stopped_as_it_starts_does_not_block_the_next():
    jobs = Jobs()
    first, second = (jobs.start("train", functools.partial(dict.fromkeys, ())) for _ in range(2))
    while first.state == "waiting":
        time.sleep(0.001)
    jobs.stop(first)
    while second.active:
        time.sleep(0.05)
    assert (first.state, second.state) == ("stopped", "done")


@pytest.fixture
def idle_fit(monkeypatch):
    """Fitting that reports its progress and learns nothing."""

    def fit(corpus, game, *, start, seed, progress):
        for done in range(4):
            progress(done, 3)
        return policy_for(Model.bundled(), game)

    monkeypatch.setattr(training.Corpus, "fit", fit)


def test_an_evaluation_fills_its_bar_once(library, idle_fit):
    shares = []
    evaluation.evaluate(library, methods=["counts"], progress=lambda done, total: shares.append(done / total))
    assert len(shares) > 4 and all(a <= b for a, b in itertools.pairwise(shares))


def test_training_that_did_not_help_is_not_called_trained_even_after_a_restart(library, idle_fit):
    tasks.train_model(library, no_stages)
    with TestClient(create_app(library), base_url="http://localhost") as client:
        (panel,) = text(page(client, "/model"), "//*[@id='training']")
        assert not client.get("/api/library").json()["trained"]
    assert panel.startswith("Using the model that comes with Tellwise")
    assert "adapting did not help" in panel and "Log loss" in panel


def test_a_model_trained_elsewhere_is_told_by_what_it_holds(client, library):
    Model.bundled().save(model_path(library))
    assert "adapting did not help" in text(page(client, "/model"), "//*[@id='training']")[0]
    Model.load(Path(__file__).parents[1] / "models/stored/1.safetensors").save(model_path(library))
    assert text(page(client, "/model"), "//*[@id='training']/div/div/h3") == ["Trained on your hands"]


def test_without_lightgbm_the_other_scores_come_with_a_hint(client, library, monkeypatch):
    monkeypatch.setitem(sys.modules, "lightgbm", None)
    quick = functools.partial(evaluation.evaluate, model=Model.bundled(), methods=["counts", "lightgbm"])
    monkeypatch.setattr(tasks, "evaluate", quick)
    result = tasks.evaluate_model(library, no_stages)
    assert [score["method"] for score in result["scores"]] == ["tellwise", "counts"]
    assert "LightGBM is left out" in page(client, "/model").text_content()


@pytest.mark.parametrize("tab", TABS)
def test_no_page_names_a_command_or_a_flag(empty_client, tab):
    assert not re.findall(r"tellwise [a-z]+|\s--[a-z]+", text(page(empty_client, tab), "//main")[0])


def test_no_error_names_an_argument(client, library):
    library.add([histories.played(1, site="other")])
    assert "Choose the site (" in client.get("/api/hand?id=1").json()["detail"]
    (message,) = re.findall(
        r'"(A worker process died.*)"', (SOURCE / "parallel.py").read_text(encoding="utf-8")
    )
    assert "`" not in for_the_app(message)
