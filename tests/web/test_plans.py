"""The plan in the web API, the replayer and the lab."""

import dataclasses

import pytest

from tellwise.cards.card import format_cards
from tellwise.game.table import Table
from tellwise.library.library import Library
from tellwise.web.queries import url
from tests.web.test_pages import page

RIVER = {"seats": 2, "stack": 20, "hero": 0, "board": "Qs8h3c9c2d", "line": "r2.5,c,c,c,c,c,c,r4", "quick": 1}


def ask(client, route, **changes):
    response = client.get(f"/api/spot/{route}", params=RIVER | changes)
    assert response.status_code == 200, response.text
    return response.json()


def test_the_dial_runs_from_sound_play_to_the_best_response(empty_client):
    sound, usual, all_out = (ask(empty_client, "plan", **each) for each in ({"trust": 0}, {}, {"trust": 1}))
    assert all(combo["strategy"] == combo["sound"] for combo in sound["hands"]["combos"].values())
    assert sound["gain_bb"] == sound["risk_bb"] == 0
    assert usual["trust"] == usual["evidence_trust"] == all_out["evidence_trust"] < 1
    assert 0 < usual["gain_bb"] < all_out["gain_bb"] == pytest.approx(all_out["max_gain_bb"], rel=0.1)
    assert usual["risk_bb"] < all_out["risk_bb"]
    assert [each["label"] for each in usual["actions"]][:2] == ["fold", "call 4 bb"]
    assert empty_client.get("/api/spot/plan", params=RIVER | {"trust": 50}).status_code == 422


def test_advice_is_the_plans_answer_for_one_hand(empty_client):
    advice, plan = (ask(empty_client, route, cards="9d7h") for route in ("advice", "plan"))
    for field, name in (("frequency", "strategy"), ("sound_frequency", "sound"), ("ev_bb", "values")):
        own = plan["hands"]["combos"]["9d7h"][name]
        assert [each[field] for each in advice["options"]] == pytest.approx(own, abs=0.002)
    assert "needs 31% equity" in advice["reasons"][0]


def test_cards_that_lie_face_down_stay_out_of_the_panel_and_the_solver(empty_client, library, tmp_path):
    hand = next(
        hand
        for hand in library.hands()
        if len(hand.board) == 5 and sum(Table(hand, step=len(hand.decisions) - 1).live) == 2
    )
    watched = tuple(dataclasses.replace(seat, hero=False) for seat in hand.seats)
    Library(tmp_path / "empty").add([dataclasses.replace(hand, seats=watched)])
    step = len(hand.decisions) - 1
    hidden = format_cards(hand.seats[hand.decisions[step].seat].cards)
    for reveal in (False, True):
        replay = page(empty_client, url("/hand", id=hand.hand_id, step=step, reveal=reveal))
        panel = page(empty_client, replay.xpath("//plan-panel/@data-address")[0])
        assert bool(panel.xpath("//*[@class='options']")) == reveal
        assert bool(panel.xpath("//strategy-explorer")) != reveal
        form = page(empty_client, replay.xpath("//a[.='Open in the solver']/@href")[0])
        assert form.xpath("//input[@name='cards']")[0].get("value") == (hidden if reveal else "")


def test_prizes_reach_the_plan_and_the_solver(empty_client):
    bubble = {
        "seats": 3,
        "hero": 1,
        "line": "f,r2.5,c,c,c,c,c,r4",
        "payouts": "60,40",
        "stacks": [30, 20, 10],
    }
    plan = ask(empty_client, "plan", **bubble)
    assert plan["money_per_bb"] == pytest.approx(100 / 60)
    spot = {key: value for key, value in (RIVER | bubble).items() if key != "quick"}
    form = empty_client.get("/api/spot/solver", params=spot).json()["form"]
    assert (form["payouts"], form["stacks"], form["stack"]) == ("60, 40", "27.5, 17.5, 10", 17.5)
    assert empty_client.post("/api/solver/memory", json=form).is_success
