import numpy as np
import pytest

from tellwise.analysis.review.screen import MOST_THINNING, screen, thinning_for
from tellwise.analysis.review.verdict import judge_hand
from tellwise.analysis.spots.lookup import find_spot
from tellwise.analysis.strategy.sound import steps_to
from tellwise.cards.card import parse_cards
from tellwise.cards.combos import COMBO_INDEX
from tellwise.game.table import Table
from tellwise.library.library import Library


def spot_of(folder, cards, plays, board=""):
    """The first of two players holds the cards. A play is f, c or a total."""
    table = Table.deal([10_000, 10_000], small_blind=50, big_blind=100)
    for play in plays:
        {"f": table.fold, "c": table.check_or_call}.get(play, lambda to=play: table.bet_or_raise(to))()
    return find_spot(Library(folder), table.finish([parse_cards(cards), ()], [parse_cards(board)])).at(None)


def chance(folder, cards, reply, thinning=MOST_THINNING):
    spot = spot_of(folder, cards, [250, reply] + ["f"] * (reply != "f"))
    return screen(steps_to(spot)[1], COMBO_INDEX[parse_cards(cards)], thinning).solved


def test_an_odd_play_or_size_is_always_solved_and_a_routine_one_seldom(tmp_path):
    assert chance(tmp_path, "AhAd", "f") == chance(tmp_path, "AhAd", 10_000) == 1
    assert 0 < chance(tmp_path, "7h2d", "f") < 0.5
    assert chance(tmp_path, "7h2d", "f", thinning_for(200)) == 1


def test_a_loss_at_a_decision_that_is_seldom_solved_counts_in_full_on_average(tmp_path):
    spot = spot_of(tmp_path, "Jh6d", [200, "f"])
    [whole] = judge_hand(spot, 0, trust=0)
    thinned = [judge_hand(spot, 0, trust=0, thinning=40 * MOST_THINNING, seed=seed)[0] for seed in range(300)]
    assert whole.loss > 0 and 0.02 < np.mean([each.weight > 0 for each in thinned]) < 0.5
    assert np.mean([each.loss * each.weight for each in thinned]) == pytest.approx(whole.loss, rel=0.4)


def test_a_verdict_knows_nothing_of_the_bet_that_came_after_it(tmp_path):
    checks = [
        judge_hand(spot_of(tmp_path, "KhQd", [*"ccccccc", bet, "f"], "Kd9c4s2h7d"), 0, trust=0)[-2]
        for bet in (100, 1500)
    ]
    assert checks[0] == checks[1] and checks[0].taken == "check" and checks[0].weight == 1
