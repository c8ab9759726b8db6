import csv
import dataclasses

import pytest

from tellwise.cards.range import Range
from tellwise.library.library import Library
from tellwise.play.simulated import FEATURED, simulated_hands
from tests.cli.test_library_commands import tellwise
from tests.test_json_fields import missing

FORMULA = "=1+1"


@pytest.fixture
def hands():
    def rename(seat):
        return dataclasses.replace(seat, name=FORMULA) if seat.name == FEATURED else seat

    hands = [dataclasses.replace(hand, seats=tuple(map(rename, hand.seats))) for hand in simulated_hands(200)]
    Library().add(hands)
    return hands


def test_predict_writes_a_row_for_each_decision(hands, tmp_path):
    tellwise("predict", "--last", 0.3, "--out", tmp_path / "p.csv")
    with (tmp_path / "p.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    assert ",".join(rows[0]).startswith(
        "site,hand_id,step,player,street,action,p_fold,p_call,p_raise,range_bits"
    )
    expected = [
        (hand.hand_id, str(step), each.move.name.lower())
        for hand in hands[140:]
        for step, each in enumerate(hand.decisions)
    ]
    assert [(row["hand_id"], row["step"], row["action"]) for row in rows] == expected
    for row in rows:
        assert float(row["p_fold"]) + float(row["p_call"]) + float(row["p_raise"]) == pytest.approx(
            1, abs=1e-6
        )
        assert bool(row["size"]) == bool(row["p_size_half"]) == (row["action"] in ("bet", "raise"))
    assert f"'{FORMULA}" in {row["player"] for row in rows}


def test_range_as_json_as_a_grid_and_for_a_solver(hands):
    hand = next(
        hand for hand in hands if hand.seats[hand.seat_of(FORMULA)].showdown and hand.actions[-1].street == 3
    )
    asked = ("range", "--hand", hand.hand_id, "--player", FORMULA)
    result = tellwise(*asked, "--json")
    assert sum(result["weights"].values()) == pytest.approx(1)
    assert sum(result["classes"]["groups"].values()) == pytest.approx(1)
    assert 0 <= result["hero"]["strength"] <= 1
    assert "Your hand against it" in tellwise(*asked)
    best = max(result["weights"], key=result["weights"].get)
    assert Range(tellwise(*asked, "--text", "gto+")).as_dict()[best] == pytest.approx(1, abs=0.01)
    assert tellwise(*asked, "--step", 0, "--json")["board"] == ""


def test_train_then_evaluate_that_model(hands, tmp_path):
    model, page = tmp_path / "model.bin", tmp_path / "page.html"
    assert not missing("train", tellwise("train", "--first", 0.7, "--out", model, "--json"))
    result = tellwise("evaluate", "--model", model, "--methods", "counts, Majority", "--out", page, "--json")
    assert not missing("evaluate", result)
    assert [score["method"] for score in result["scores"]] == ["tellwise", "counts", "majority"]
    assert "60 hands" in page.read_text(encoding="utf-8")
