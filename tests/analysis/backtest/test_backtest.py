import dataclasses
import functools
import json

import numpy as np
import pytest
from fastapi.testclient import TestClient
from typer.testing import CliRunner

import tellwise as tw
from tellwise.analysis.advice.planning import Planning
from tellwise.analysis.advice.trust import anchor_for
from tellwise.analysis.backtest import cases
from tellwise.analysis.backtest.cases import Trial
from tellwise.analysis.backtest.paying import meet_caller, pay_bet, pay_call
from tellwise.analysis.spots.spot import Spot
from tellwise.cards.combos import COMBO_CARDS
from tellwise.cli.app import app
from tellwise.features.history import History
from tellwise.report.backtest import findings
from tellwise.web.background import tasks
from tellwise.web.server import create_app
from tests.analysis.advice.made_up import always

BOARD = tw.parse_cards("Kh9d4c2s7h")
CHECKED = [250, *"cccccc"]


def played(line, first="QsJs", second="8c6c", *, hero=None):
    table = tw.Table.deal([2000, 2000], small_blind=50, big_blind=100)
    for move in line:
        {"f": table.fold, "c": table.check_or_call}.get(move, lambda to=move: table.bet_or_raise(to))()
    hand = table.finish([tw.parse_cards(first), tw.parse_cards(second)], [BOARD])
    seats = (dataclasses.replace(each, hero=seat == hero) for seat, each in enumerate(hand.seats))
    return dataclasses.replace(hand, seats=tuple(seats))


def at(hand, step, model=None):
    return Spot.of(hand, History(), model or tw.Model.bundled()).at(step)


def test_only_cards_that_came_to_light_fairly_are_used():
    trials_in = functools.partial(cases.trials_in, open_site=True)
    called, folded = [*CHECKED, 400, "c"], [*CHECKED, 400, "f"]
    assert set(trials_in(played(called))) == {("bets", 7, True), ("calls", 8, True), ("callers", 8, True)}
    assert list(trials_in(played(called, hero=1))) == [("bets", 7, True), ("callers", 8, True)]
    assert list(trials_in(played(folded, first=""))) == []  # a bluff that is shown by choice
    assert list(trials_in(played([2000, "c"]))) == [Trial("all_ins", 1, True)]
    assert "bets" not in [each.part for each in cases.trials_in(played(called), open_site=False)]


def test_a_call_is_paid_as_each_hand_of_the_range_would_have_been():
    spot = at(played([*CHECKED, 250, "c"], second="9s8s"), 8)
    sound, theirs = Planning(spot).sound, spot.hand.seats[1].cards
    weights, planned = sound.ranges[0], sound.respond(0.9, anchor_for(0.9)).frequencies
    won, weight = 0.0, 0.0
    for combo in np.flatnonzero(weights):
        if not set(own := COMBO_CARDS[combo].tolist()) & set(theirs):
            lead = np.sign(tw.hand_rank((*own, *BOARD)) - tw.hand_rank((*theirs, *BOARD)))
            more_calls = sound.frequencies[0, combo] - planned[0, combo]
            won += weights[combo] * more_calls * (10 * (lead + 1) / 2 - 2.5)
            weight += weights[combo]
    assert abs(won / weight) > 0.05
    assert pay_call(spot, 0.9, 0).real == pytest.approx(won / weight / 7.5, abs=1e-3)
    assert pay_call(spot, 0, 0)[:2] == pytest.approx((0, 0), abs=1e-6)


def test_the_claim_never_sees_the_cards_that_pay_it():
    bluff, value = (
        pay_call(at(played([*CHECKED, 250, "c"], second=each), 8), 0.9, 0) for each in ("5c3c", "KsKd")
    )
    assert bluff.claimed == value.claimed > 0 and bluff.real * value.real < 0


def test_bluffs_at_a_player_read_as_a_folder_win_only_if_they_fold():
    folds, calls = (
        pay_bet(at(played([*CHECKED, 400, reply], first="9s8s"), 7, always(fold=True)), 1, 0)
        for reply in "fc"
    )
    assert folds.claimed == calls.claimed > 0 and calls.real < 0 < folds.real


def test_a_caller_who_mucks_has_lost():
    assert meet_caller(at(played([*CHECKED, 400, "c"], first="", second="KsKd"), 8)) == pytest.approx((1, 1))
    predicted, real = meet_caller(at(played([*CHECKED, 400, "c"], first="KsQs", second="9s8s"), 8))
    assert 0.2 < predicted < 1 and real == 0


def test_the_command_and_the_page_report_the_same_backtest(tmp_path, monkeypatch):
    library = tw.Library(tmp_path / "library")
    library.add(tw.simulated_hands(300))
    tw.Model.bundled().save(model := tmp_path / "model.bin")
    command = (
        f"--library {library.path.as_posix()} evaluate --advice --model {model.as_posix()} --bets 2 --jobs 1"
    )
    document = json.loads(CliRunner().invoke(app, f"{command} --json").stdout)
    assert document["calls"]["bets"] == 2 and document["calls"]["margin"] > 0
    assert sum(each["bets"] for each in document["sizes"]) > 30
    assert "River calls: too few to tell" in CliRunner().invoke(app, command).stdout

    quick = functools.partial(tw.backtest, model=tw.Model.bundled(), most=2)
    monkeypatch.setattr(tasks, "backtest", lambda library, **_: quick(library))
    assert tasks.backtest_advice(library, lambda label: None)["calls"] == document["calls"]
    with TestClient(create_app(library), base_url="http://localhost") as client:
        assert "Over 2 called river bets, the advice" in client.get("/model").text
        assert client.get("/api/backtest").json()["result"]["calls"] == document["calls"]

    found = tasks.kept_backtest(library).result
    verdicts = [
        findings(
            dataclasses.replace(
                found, calls=dataclasses.replace(found.calls, bets=500, real=real, claimed=0.03, margin=0.01)
            )
        )[0].verdict
        for real in (-0.02, 0.005, 0.015, 0.025)
    ]
    assert verdicts == ["It lost", "Short of its claim", "It won, but less than it claimed", "It won"]
