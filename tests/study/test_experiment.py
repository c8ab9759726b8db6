import csv
import json

import numpy as np
import polars as pl
import pytest
from typer.testing import CliRunner

from tellwise.cli.app import app
from tellwise.errors import InputError, NotFoundError
from tellwise.library.library import Library, load_batch
from tellwise.models.classic.trial import Answers, labels
from tellwise.report.study import study_page
from tellwise.study import jobs, tables
from tellwise.study.experiment import PROTOCOL, run_study
from tellwise.study.policy import training_hands
from tellwise.study.splits import RANDOM_SPLITS, divide, score
from tellwise.study.subjects import Subject
from tests.library.histories import store
from tests.models.classic.simulated import NAMES, habitual_hands

pytest_plugins = ["tests.cluster"]

QUICK = {"methods": ["majority", "rprop"], "runs": 2, "max_hands": 60}


@pytest.fixture(scope="module")
def subject(library):
    return Subject.of(library.player("AceLover"), load_batch(library))


@pytest.fixture(scope="module")
def study(library, tmp_path_factory):
    out = tmp_path_factory.mktemp("study")
    return run_study(library, NAMES[::2], out=out, methods=PROTOCOL, runs=3, splits="chronological")


def test_splits_are_70_to_30_and_differ(subject):
    tests = set()
    for split in ("chronological", *RANDOM_SPLITS):
        train, test = divide(subject.patterns, split, seed=0)
        assert len(train) / len(subject.patterns) == pytest.approx(0.7, abs=0.01)
        assert (
            len({*train.keys.tolist(), *test.keys.tolist()})
            == len(train) + len(test)
            == len(subject.patterns)
        )
        tests.add(test.keys.tobytes())
    assert len(tests) == 11


def test_nothing_is_learned_from_a_scored_hand(subject):
    train, test = divide(subject.patterns, "chronological", seed=0)
    assert max(train.hand.max(), subject.pool.hand.max()) < test.hand.min()
    assert not np.isin(subject.pool.player, train.player).any()
    cut = test.hand.min()
    numbers = np.array([[0, -1, cut, cut - 1, -1], [-1, 0, 1, 2, -1]])
    assert training_hands(numbers, [subject, subject]).tolist() == [True, True, False, True, False]


def test_the_accuracy_is_that_of_the_median_run(subject):
    test = subject.patterns[:100]
    picks = np.array(
        [np.where(np.arange(100) < hits, labels(test), labels(test) - 1) % 3 for hits in (90, 10, 30)]
    )
    row = next(score("any", Answers(np.eye(3)[picks], picks), test))
    assert (row["street"], row["accuracy"], np.trace(row["confusion"])) == ("all", 0.3, 30)


def test_a_player_gets_32_classifiers(study):
    own = tables.classifiers(study.results).filter(player="AceLover")
    assert own.select("method", "classes", "trained_on").n_unique() == 32
    figures = dict(tables.findings(study.results.filter(player="AceLover")).rows)
    assert figures["Meta 0"] > 0.9 > 0.7 > figures["most-chosen action"]


def test_the_page_has_the_tables_and_keeps_names_as_text(study):
    page = study_page(study)
    for number in (4, 7, 8, 9, 14, 15, 16, 18, 19, 20):
        assert f"(table 5.{number})" in page
    assert "<b>Caller" not in page and "&lt;b&gt;Caller" in page


def test_an_interrupted_study_resumes_and_repeats_exactly(library, tmp_path, monkeypatch):
    def interrupt(done, total):
        if done == 4:
            raise KeyboardInterrupt

    def results(folder, **options):
        run_study(library, ["AceLover"], out=tmp_path / folder, **QUICK, **options)
        return (tmp_path / folder / "results.csv").read_bytes()

    whole = results("whole", jobs=2)
    with pytest.raises(KeyboardInterrupt):
        results("resumed", progress=interrupt)
    next((tmp_path / "resumed" / "parts").iterdir()).write_bytes(b"[{")
    ran, run = [], jobs.StudyJob.run
    monkeypatch.setattr(jobs.StudyJob, "run", lambda job: ran.append(job) or run(job))
    assert results("resumed") == whole
    assert len(ran) == 11 - 3
    monkeypatch.setattr(jobs, "_code", lambda: ["changed"])
    assert results("resumed") == whole
    assert len(ran) == 11 - 3 + 11
    assert results("resumed", seed=1) != whole


def test_a_cluster_gives_the_same_results(library, tmp_path, cluster):
    here = run_study(library, NAMES[:2], out=tmp_path / "here", **QUICK)
    there = run_study(library, NAMES[:2], out=tmp_path / "there", scheduler=cluster, **QUICK)
    assert there.results.equals(here.results)


def test_the_policy_is_scored_on_the_same_patterns(library, tmp_path):
    results = run_study(library, NAMES[:2], out=tmp_path, methods=["majority", "tellwise"]).results
    whole = results.filter(split="chronological", street="all")
    actual = [np.sum(matrix, axis=1).tolist() for matrix in whole["confusion"].to_list()]
    assert actual[:2] == actual[2:]
    accuracy = dict(whole.group_by("method").agg(pl.col("accuracy").mean()).rows())
    assert accuracy["tellwise"] > accuracy["majority"]


def test_too_few_hands_leave_out_the_policy_and_say_so(library, tmp_path, caplog):
    study = run_study(library, ["AceLover"], out=tmp_path, methods=["majority", "tellwise"], max_hands=15)
    assert set(study.results["method"]) == {"majority"}
    assert "left out for AceLover" in caplog.text
    assert "majority" in study_page(study)


@pytest.mark.parametrize(
    ("players", "options", "error", "message"),
    [
        (None, {}, NotFoundError, "IRC Poker Database"),
        (["AceLovr"], {}, NotFoundError, "AceLover"),
        (["AceLover"], {"max_hands": 3}, InputError, "at least 20"),
        (["AceLover"], {"max_hands": [50, 50]}, InputError, "one for each"),
        (["AceLover"], {"methods": ["svm"]}, NotFoundError, "svm-poly"),
    ],
)
def test_errors_name_their_cause(library, tmp_path, players, options, error, message):
    with pytest.raises(error, match=message):
        run_study(library, players, out=tmp_path, **options)


def test_the_command(tmp_path):
    hands = habitual_hands(240)
    store(Library(tmp_path), hands.renamed([type(p)(p.site, f"={p.name}") for p in hands.players]))
    options = ["--players", "=acelover, =AceHater", "--max-hands", "60,40", "--methods", "Majority,rprop"]
    options += ["--jobs", "1", "--runs", "1", "--out", str(tmp_path / "out"), "--json"]
    result = CliRunner().invoke(app, ["--library", str(tmp_path), "study", *options], catch_exceptions=False)
    assert json.loads(result.stdout)["summary"]["columns"] == ["method", "=AceLover", "=AceHater", "mean"]
    with (tmp_path / "out" / "results.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    assert ",".join(rows[0]) == "player,split,method,classes,trained_on,street,accuracy"
    assert {row["player"] for row in rows} == {"'=AceLover", "'=AceHater"}
    assert {row["split"] for row in rows} == {"chronological", *RANDOM_SPLITS}
    assert "<svg" in (tmp_path / "out" / "study.html").read_text(encoding="utf-8")
