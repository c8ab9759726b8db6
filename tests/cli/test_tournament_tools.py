import json

import pytest
from typer.testing import CliRunner

from tellwise.cli.app import app


def run(line):
    return CliRunner().invoke(app, line.split())


def test_icm_gives_each_stacks_value():
    document = json.loads(run("icm --stacks 5000,3000,2000 --payouts 50,30,20 --json").stdout)
    assert document["values"] == pytest.approx([38.392857, 32.75, 28.857143])
    assert document["exact"] and document["unit"] == "prizes"
    assert "±" in run("icm --stacks 5,3,2 --payouts 50,30 --samples 100").stdout


def test_pushfold_lists_the_first_to_act_first():
    document = json.loads(run("pushfold --stacks 10,8,12 --ante 0.1 --json").stdout)
    assert [(each["position"], *each["after"]) for each in document["decisions"]] == [
        *[("BTN",), ("SB",), ("SB", "BTN"), ("BB", "BTN"), ("BB", "SB"), ("BB", "BTN", "SB")]
    ]
    first = document["decisions"][0]
    assert (first["all_in"]["AKs"], first["all_in"]["72o"], first["margin_money"]) == (1, 0, None)
    assert document["unit"] == "chips" and max(document["exploitability_bb"]) < 0.001


def test_pushfold_shows_one_decision_and_says_that_it_is_in_prizes():
    text = run("pushfold --stacks 10,8,12 --payouts 65,35 --position bb --after sb,btn").stdout
    assert "BB after BTN, SB" in text and "In prizes" in text and "Exploitability" in text
    assert "BTN has no decision" in str(run("pushfold --stacks 10,8,12 --position BTN --after BB").exception)
