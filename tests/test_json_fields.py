"""No field of ``--json`` that a release's manual showed may go or change its type. Additions are free.

At a release, ``python -m tests.test_json_fields`` records the fields anew.
"""

import contextlib
import dataclasses
import json
import re
import shlex
import tempfile
from pathlib import Path
from unittest import mock

import pytest
from typer.testing import CliRunner

import tellwise
from tellwise.cli.app import app
from tests.manual import shown_of

PROMISED = Path(__file__).with_name("json_fields.txt")
WEATHER = Path(__file__).parents[1] / "examples" / "weather.csv"
HAND = "--hand {hand} --step {step}"
CALLS = {
    "acpc": "acpc localhost 1",
    "advise": f"advise {HAND} --quick",
    "alias": "alias 'Sim Hero' elsewhere:Stranger",
    "arena": "arena --seats station,station --hands 4 --jobs 1",
    "check": "check",
    "demo": "demo --hands 100",
    "equity": "equity AsKd QQ --board 2c7dJh",
    "explain": "explain 'Sim Station'",
    "export": "export --out hands.csv",
    "import": "import histories --list-skips --jobs 1",
    "players": "players",
    "predict": "predict --last 0.01 --out predictions.csv",
    "range": "range --hand {hand} --player {rival}",
    "report": "report Stranger",
    "review": "review 'Sim Station' --last 2",
    "serve": "serve --no-browser",
    "stats": "stats 'Sim Station'",
    "stats --hands": "stats 'Sim Station' --hands vpip",
    "study": "study --players 'Sim Hero' --methods majority --max-hands 100 --jobs 1 --out study",
    "tree": f"tree {shlex.quote(str(WEATHER))} --target play",
}
FITTING = {
    "train": "train --first 0.7 --out model.bin",
    "evaluate": "evaluate --model model.bin --methods counts",
}
"""These take long, so ``test_model_commands`` checks the calls that it makes anyway."""


def fields(value, path=""):
    """Yield the path and type of every value. Keys that are data, such as combos, are all ``*``."""
    if isinstance(value, dict):
        for key, each in value.items():
            yield from fields(each, f"{path}.{key if re.fullmatch('[a-z_][a-z_0-9]*', key) else '*'}")
    elif isinstance(value, list):
        for each in value:
            yield from fields(each, f"{path}[]")
    yield path
    if value is not None:
        yield f"{path} is {type(value).__name__.replace('int', 'float')}"


def missing(name, document):
    """The promised fields that a document lacks. Of a list that is empty, the items cannot be told."""
    lines = (line.partition(": ") for line in PROMISED.read_text(encoding="utf-8").splitlines())
    promised, found = {field for call, _, field in lines if call == name}, set(fields(document))
    assert promised
    return {
        field for field in promised - found if "[]" not in field or field[: field.rindex("[]") + 2] in found
    }


@contextlib.contextmanager
def calling(folder):
    """Fill a library in the folder, and give a function that runs one of the calls on it."""
    hands = tellwise.simulated_hands(400)
    hand, step, rival = next(
        (hand, step, rival.name)
        for hand in hands[200:]
        for step, action in enumerate(hand.decisions)
        for rival in hand.seats
        if action.street == tellwise.Street.RIVER and hand.seats[action.seat].hero
        if rival.showdown and not rival.hero
    )
    library = tellwise.Library(folder / "library")
    stranger = tellwise.Table.deal([50, 50], small_blind=1, big_blind=2, names=["Stranger", "Other"])
    stranger.fold()
    library.add([*hands, dataclasses.replace(stranger.finish([(), ()], [()]), site="elsewhere", hand_id="x")])
    (folder / "histories").mkdir()
    (folder / "histories" / "list.txt").write_text("Milk, eggs", encoding="utf-8")

    def call(line):
        words = shlex.split(line.format(hand=hand.hand_id, step=step, rival=shlex.quote(rival)))
        with contextlib.chdir(folder):
            result = CliRunner().invoke(
                app, ["--library", "library", *words, "--json"], catch_exceptions=False
            )
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout)

    match = tellwise.DealerMatch(hands=1, chips=1, bb_per_100=1.0)
    with (
        mock.patch("tellwise.play.acpc_client.play_acpc", return_value=match),
        mock.patch("tellwise.web.server.serve", lambda *_, on_ready, **__: on_ready("http://localhost")),
    ):
        yield call


@pytest.fixture(scope="module")
def call(tmp_path_factory):
    with calling(tmp_path_factory.mktemp("calls")) as call:
        yield call


@pytest.mark.parametrize("name", CALLS)
def test_no_field_is_gone(call, name):
    document = call(CALLS[name])
    assert missing(name, document) == set()
    assert name != "review" or document["mistakes"]  # or their fields would go unchecked


def test_a_removed_or_retyped_field_is_missed_and_a_new_one_is_not():
    assert missing("export", {"hands": 1, "out": "a", "new": 0}) == set()
    assert missing("export", {"hands": "1"}) == {".hands is float", ".out", ".out is str"}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary, calling(Path(temporary)) as run:
        found = {
            f"{name}: {field}"
            for name, line in (CALLS | FITTING).items()
            for field in fields(run(line))
            if field and set(re.findall(r"\.(\w+)", field)) <= shown_of(name.split()[0])
        }
    found |= set(PROMISED.read_text(encoding="utf-8").splitlines())
    PROMISED.write_text("".join(f"{line}\n" for line in sorted(found)), encoding="utf-8")
