import json

import pytest
from typer.testing import CliRunner

from tellwise.cli.app import app

RIVER = """
variant = "NT"
antes = [0, 0]
blinds_or_straddles = [0.5, 1]
min_bet = 1
starting_stacks = [20, 20]
actions = [
  "d dh p1 Qs4s", "d dh p2 ????", "p2 cbr 2.5", "p1 cc", "d db Kh9d4c", "p1 cc", "p2 cc",
  "d db 2s", "p1 cc", "p2 cc", "d db 7h", "p1 cc", "p2 cbr 4",
]
"""


@pytest.fixture
def run(tmp_path):
    (spot := tmp_path / "spot.phh").write_text(RIVER, encoding="utf-8")

    def invoke(words):
        result = CliRunner().invoke(app, [*words.split(), "--spot", str(spot)])
        assert result.exit_code == 0, result.exception
        return json.loads(result.stdout) if "--json" in words else result.stdout

    return invoke


def test_at_trust_0_the_plan_is_sound_play(run):
    plan = run("plan --trust 0 --json")
    assert (plan["pot_bb"], plan["trust"], plan["gain_bb"], plan["risk_bb"]) == (9, 0, 0, 0)
    assert [(each["action"], each["to"]) for each in plan["actions"][:2]] == [("fold", 0), ("call", 4)]
    assert plan["actions"][0]["frequency"] == pytest.approx(plan["actions"][0]["sound_frequency"], abs=0.001)
    assert sum(plan["strategy"]["Qs4s"]) == pytest.approx(1, abs=0.001)


def test_advice_is_the_plan_for_one_hand(run):
    plan, advice = run("plan --trust 0.6 --json"), run("advise --trust 0.6 --json")
    assert 0 < plan["gain_bb"] <= plan["max_gain_bb"]
    assert [each["frequency"] for each in advice["options"]] == pytest.approx(
        plan["strategy"]["Qs4s"], abs=0.1
    )
    assert advice["options"][advice["best"]]["action"] != "fold"


def test_both_say_why(run):
    reason = run("plan --json")["reasons"][0]
    shown = " ".join(run("plan --cards 4sQs").split())
    assert reason in shown
    assert "with 4sQs" in shown
    assert "best" in run("advise")
