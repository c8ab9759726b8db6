"""What the advice teaches, and how far it trusts the read."""

import dataclasses
import re
from datetime import UTC, datetime

import numpy as np
from fastapi.testclient import TestClient

import tellwise as tw
from tellwise.analysis.advice.insights import _named
from tellwise.analysis.advice.planning import Planning
from tellwise.analysis.strategy.after_flop import _towards
from tellwise.web.server import create_app
from tests.analysis.advice.made_up import advise_at, always, spot
from tests.web.test_pages import page


def told(line, board, cards, **options):
    trust = options.pop("trust", None)
    return " ".join(advise_at(spot(line, board, **options), cards, trust=trust, quick=True).reasons)


def test_a_draw_is_told_its_outs_and_the_nuts_are_not():
    draw = told("r3 c c r2 c c r2", "Kh9h4c2s", "QhJh")
    assert re.search(r"river cards \(hearts.*\) lift that to about \d+%", draw)
    assert "river card" not in told("r3 c c r2 c c r3", "KhQhJh2s", "AhTh")


def test_the_habit_that_pays_is_named_only_where_the_plan_leaves_sound_play():
    line, board = "r3 c c c c c c", "Kh9d4c2s7h"
    assert "because p1 folds more than sound play" in told(
        line, board, "3s3d", model=always(fold=True), trust=0.9
    )
    assert "departs" not in told(line, board, "3s3d", model=always(fold=True), trust=0)


def test_blockers_are_named_by_how_far_they_move_the_range():
    line, board = "r3 c c r4 c c r10 c c r45", "Kh9h4c2s7h"
    held, usual = map(
        int, re.search(r"block their better hands: (\d+)%.*?(\d+)%", told(line, board, "AhKd")).groups()
    )
    assert held < usual
    assert "block their better" not in told(line, board, "3c3d")


def test_a_rank_is_named_only_if_all_its_cards_count():
    aces, deck = tw.parse_cards("AcAdAs"), range(52)
    assert _named(aces, deck) == "As, Ad, Ac"
    assert _named(aces, set(deck) - set(tw.parse_cards("Ah"))) == "any A"


def test_only_a_player_who_has_left_sound_play_is_guarded_against_with_another_range():
    sound, alike = tw.Range("22+, AJs+").weights, np.arange(1326)
    assert np.allclose(_towards(sound, sound / sound.sum(), alike) * sound, sound)
    small_pairs = tw.Range("22-33").weights
    guard = _towards(sound, small_pairs / small_pairs.sum(), alike) * sound
    assert guard @ small_pairs / guard.sum() > 0.75 > 2 * sound @ small_pairs / sound.sum()


def test_a_plan_shuns_what_loses_both_by_the_read_and_against_sound_play():
    planning = Planning(spot("c c c r2 c r5 c r11", "Th6c6hKd6s", stacks=(72, 100, 100)), quick=True)
    plan = planning.plan()
    values = np.nan_to_num([plan.values_bb, planning.sound_values]) / plan.pot_bb
    behind = (values[:, :, None] - values[:, None]).min(axis=0).max(axis=0)
    shunned = np.average((plan.strategy * (behind > 0.05)).sum(axis=0), weights=plan.range.weights)
    assert shunned < 0.02  # without the fine it is 9%


def test_a_stranger_gets_the_trust_that_a_regular_gets():
    stranger = spot("r3 c c r4 c c c c r9", "Kh9d4c2s7h")
    habits = stranger.reads.habits.copy()
    habits["hands"] = 50_000
    regular = dataclasses.replace(stranger, reads=stranger.reads._replace(habits=habits))
    assert Planning(stranger).dial.evidence == Planning(regular).dial.evidence == (0.72, None)


def test_the_page_counts_the_earlier_bets_of_this_size_and_links_to_them(tmp_path):
    def river_bet(number, chips):
        table = tw.Table.deal([5000] * 2, small_blind=50, big_blind=100, names=["Hero", "Rival"])
        for _ in range(7):
            table.check_or_call()
        table.bet_or_raise(chips)
        table.fold()
        hand = table.finish([tw.parse_cards("5s3s"), ()], [tw.parse_cards("Kh9d4c2s7h")])
        seats = (dataclasses.replace(hand.seats[0], hero=True), hand.seats[1])
        time = datetime(2024, 1, 1, 12, number, tzinfo=UTC)
        return dataclasses.replace(hand, site="home", hand_id=str(number), seats=seats, time=time)

    library = tw.Library(tmp_path)
    library.add([river_bet(*each) for each in enumerate([100, 300, 100, 100, 300, 300, 300])])
    with TestClient(create_app(library), base_url="http://localhost") as client:
        (cited, *_) = page(client, "/lab/advice?hand=5&step=8").xpath("//li[@class='evidence']")
        assert cited.text_content().startswith("Rival has made an overbet on the river 2 times before.")
        assert client.get("/api" + cited.xpath("a/@href")[0]).json()["total"] == 2
