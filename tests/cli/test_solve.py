import json
import re

import pytest
from typer.testing import CliRunner

from tellwise.cli.app import app

POLAR = "--board 2c2d7h8s3s --oop AA,54s --ip KK --pot 100 --stack 100 --bets 1 --accuracy 0.0001"


def solve(words, *more):
    return CliRunner().invoke(app, ["solve", *words.split(), *more])


def test_the_document_has_values_actions_and_each_combos_strategy():
    document = json.loads(solve(POLAR, "--json").stdout)
    assert document["ev"] == pytest.approx([90, 10], abs=0.02)
    assert document["exploitability"] <= 0.01
    assert [(each["action"], each["to"]) for each in document["actions"]] == [("check", 0), ("bet", 100)]
    assert document["strategy"]["AsAh"] == pytest.approx([0, 1], abs=0.01)
    assert len(document["strategy"]) == 10
    assert (document["equities"]["oop"]["AsAh"], document["equities"]["ip"]["KsKh"]) == (1, 0.4)


def test_a_range_comes_from_a_file_and_chosen_combos_are_listed(tmp_path):
    (file := tmp_path / "OOP.TXT").write_text("AA,\r\n54s\r\n", encoding="utf-16")
    shown = solve(POLAR, "--oop", str(file), "--hands", "AsAh,QQ").stdout
    assert re.search(r"AsAh +100% +100% +0% \(\S+\) +100% \(150\)", shown)
    assert "no range file" in str(solve(POLAR, "--ip", "ip.txt").exception)


def test_a_percentage_for_a_share_or_the_reverse_is_pointed_out():
    notes = solve(POLAR, "--accuracy", "0.5", "--rake", "0.05").stderr
    assert "For 0.5% write 0.005" in notes and "write 5." in notes


def test_a_locked_solution_is_kept_and_shown_at_a_line(tmp_path):
    kept = str(tmp_path / "kept.tws")
    assert solve(POLAR, "--lock", "bet 100=0.7, 0.3", "--save", kept).exit_code == 0
    shown = solve("--line b100", "--load", kept).stdout
    assert "after bet 100: IP to act" in shown
    assert "70.0%" in shown


def test_a_spot_must_be_whole():
    assert "Give --board" in str(solve("--board 2c2d7h").exception)


def test_a_third_player_acts_between_the_two_and_is_saved(tmp_path):
    path = str(tmp_path / "three.solution")
    solved = json.loads(solve(POLAR, "--mid", "QQ,33", "--save", path, "--json").stdout)
    opened = json.loads(solve("--line check --json --load", path).stdout)
    assert (opened["player"], opened["ev"]) == ("mid", solved["ev"])
    gains = [best - value for best, value in zip(solved["best_response"], solved["ev"], strict=True)]
    assert (len(gains), solved["exploitability"]) == (3, pytest.approx(sum(gains) / 3, abs=1e-4))
    assert list(opened["equities"]) == ["oop", "mid", "ip"]
