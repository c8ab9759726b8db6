"""The first start, and a library that is damaged."""

import time
from pathlib import Path

import pytest

from tellwise import jit
from tellwise.models.model import model_path
from tellwise.web.background import rehearsals
from tellwise.web.background.compiling import Compiled, Compiling
from tests.web.test_lab import text
from tests.web.test_pages import page


@pytest.fixture
def first_start(tmp_path, monkeypatch):
    monkeypatch.delenv("TELLWISE_COMPILE_AHEAD")
    monkeypatch.setattr(jit, "CACHE", tmp_path / "kernels")


def test_pages_answer_and_tell_of_the_compiling_which_happens_once(empty_client, first_start):
    compiling = empty_client.app.state.workspace.compiling
    compiling.start([Path.mkdir, Path.touch])
    assert "0 of 2 parts" in text(page(empty_client, "/import"), "//*[@id='compiling']")[0]
    while empty_client.get("/api/compiling").json()["done"] < 2:
        time.sleep(0.05)
    assert not page(empty_client, "/import").xpath("//*[@id='compiling']")
    (later := Compiling()).start([Path.mkdir])
    assert later.parts == Compiled(0, 0)


def test_compiling_that_was_cut_short_goes_on_at_the_next_start(first_start):
    for _ in range(2):
        (compiling := Compiling()).start([_for_ever])
        assert compiling.parts == Compiled(0, 1)
        compiling.close()


def _for_ever(folder):
    time.sleep(3600)


@pytest.mark.parametrize("rehearsal", rehearsals.REHEARSALS, ids=lambda each: each.__name__)
def test_each_rehearsal_runs_and_keeps_to_its_folder(rehearsal, tmp_path):
    rehearsal(tmp_path / "own")
    assert {path.name for path in tmp_path.iterdir()} <= {"own"}


@pytest.mark.parametrize("name", ["notes.json", "hand-notes.json", "labels.json", "questions.json"])
def test_pages_go_on_without_damaged_notes_and_say_so(client, library, name):
    (library.path / name).write_bytes(b'[{"site": "simu\0\0')
    for address in ("/players", "/player?name=Sim Nit", "/hands", "/hand?id=1"):
        assert f"{name} is damaged" in text(page(client, address), "//main")[0]
    assert name in text(page(client, "/library/check"), "//*[@id='problems']")[0]
    assert client.post("/api/repair").json()["repaired"]
    assert "damaged" not in text(page(client, "/players"), "//main")[0]


@pytest.mark.parametrize("damaged", [model_path, lambda library: library.path / "manifest.json"])
def test_a_damaged_model_or_manifest_is_repaired_in_the_app(client, library, damaged):
    damaged(library).parent.mkdir(exist_ok=True)
    damaged(library).write_bytes(b"\0" * 100)
    assert 'class="button primary" href="/library/check"' in client.get("/hand?id=1").text
    assert page(client, "/library/check").xpath("//button[@data-send='/api/repair']")
    assert client.post("/api/repair").json()["hands"] == 900
    assert page(client, "/hand?id=1").xpath("//*[@id='prediction']")
