import dataclasses
import json

import pytest
from typer.testing import CliRunner

from tellwise.analysis.charts.chart import preflop_chart
from tellwise.cli.app import app
from tellwise.play.simulated import FEATURED

TABLE = {"stacks": "25, 12, 30", "big_blind_ante": 1, "payouts": "65 35", "line": "r2"}


def test_the_page_the_route_the_command_and_python_give_one_chart(empty_client):
    chart = preflop_chart([25, 12, 30], "r2", big_blind_ante=1, payouts=[65, 35])
    expected = json.loads(json.dumps(dataclasses.asdict(chart)))
    command = [
        "preflop",
        "--stacks",
        "25,12,30",
        "--big-blind-ante",
        "1",
        "--payouts",
        "65,35",
        "--line",
        "r2",
    ]
    assert empty_client.get("/api/preflop", params=TABLE).json() == expected
    assert json.loads(CliRunner().invoke(app, [*command, "--json"]).stdout) == expected
    folds = f"{chart.actions[0].frequency:.1%}"
    page, text = empty_client.get("/preflop", params=TABLE).text, CliRunner().invoke(app, command).stdout
    assert "SB in sound play" in page and "In prizes" in page and folds in page
    assert "SB to act" in text and "In prizes" in text and folds in text
    assert "/pushfold?stacks=25,%2012,%2030&amp;big_blind_ante=1.0&amp;payouts=65%2035" in page


def test_a_stored_hand_opens_with_its_table_and_agrees_with_its_plan(client):
    hand = {"hand": "400", "step": 3}
    chart = client.get("/api/preflop", params=hand).json()
    plan = client.get("/api/spot/plan", params=hand | {"trust": 0}).json()
    sound = {each["label"]: each["sound_frequency"] for each in plan["actions"] if each["familiar"]}
    assert {each["label"]: each["frequency"] for each in chart["actions"]} == pytest.approx(sound, abs=0.01)
    assert "/preflop?hand=400" in client.get("/hand", params={"id": "400", "step": 3}).text
    assert "This is the table of" in client.get("/preflop", params=hand).text
    assert client.get("/api/preflop", params={"hand": "400", "step": 99}).json()["position"] is None


def test_a_read_stands_beside_the_chart(client):
    query = {"line": "f,f,f", "player": FEATURED}
    beside = client.get("/api/preflop/beside", params=query).json()
    assert beside["source"] == "read" and beside["decisions"] > 100 and beside["loss_bb"] > 0
    assert (
        sum(beside["choices"]) == pytest.approx(1) and beside["choices"][1] > beside["sound_choices"][1] == 0
    )
    assert "as the model reads them" in client.get("/preflop/beside", params=query).text
    assert "group:" not in client.get("/preflop/beside", params=query | {"player": "group:pool"}).text


def test_without_hands_the_page_says_so_and_bad_lines_get_a_message(empty_client):
    assert "None of your hands" in empty_client.get("/preflop/beside", params=TABLE).text
    response = empty_client.get("/preflop", params=TABLE | {"line": "r1.2"})
    assert response.status_code == 422 and "cannot play" in response.text
    assert empty_client.get("/api/preflop/beside", params=TABLE | {"line": "f,f"}).status_code == 422
