import itertools

import numpy as np
import pytest

from tellwise.cards.all_in import all_in_equity
from tellwise.cards.card import parse_cards
from tellwise.cards.combos import COMBO_CARDS, COMBO_INDEX, COMBO_MASKS
from tellwise.cards.equity import equity
from tellwise.cards.range import Range
from tellwise.game.hand import Structure
from tellwise.game.payoff import CHIPS, Payoff, Rake
from tellwise.game.play import CALL, RAISE, Play
from tellwise.play.sampling import draw, new_deal
from tellwise.play.simulation import Simulation
from tests.analysis.advice.made_up import always, node_at
from tests.analysis.strategy.plain_river import river_values, usual_plays

RIVER = "Kh9d4c2s7h"
TO_RIVER = "r3 c c r4 c c c"


def agrees(values, exact):
    """Within 3.5 standard errors, so that a retuned model does not fail a test by chance."""
    return (np.abs(values.means - exact) <= 1.8 * values.errors + 1e-3).all()


def test_the_stated_interval_covers_the_exact_river_value_95_times_in_100():
    node = node_at(TO_RIVER, RIVER, stacks=(30, 30))
    cards, plays, payoff = parse_cards("KsTd"), usual_plays(node), Payoff.after(Rake(0.05, 1.0), 100)
    exact = river_values(node, plays, payoff, best=False, rare=1e-7)[:, COMBO_INDEX[cards]]
    runs = [Simulation(node, cards, plays, payoff=payoff, seed=seed).run(600) for seed in range(40)]
    covered = np.mean([np.abs(run.means - exact) <= run.errors for run in runs])
    assert 0.87 <= covered < 1
    assert np.mean([run.means for run in runs], axis=0) == pytest.approx(exact, abs=0.06)


def test_a_turn_call_is_the_mean_over_all_rivers():
    board, cards = parse_cards("Kh9d4c2s"), parse_cards("9s8s")
    turn = node_at("r2 c c r1 c c r2", board, structure=Structure.FIXED_LIMIT)
    total = 0.0
    for card in set(range(52)) - {*board, *cards}:
        river = turn.after(Play(CALL)).deal([*board, card])
        values = river_values(river, [Play(CALL), Play(RAISE, 200)], CHIPS, best=False, rare=0)[
            :, COMBO_INDEX[cards]
        ]
        bet = river.strategy.choices[COMBO_INDEX[cards], RAISE]
        chance = Range(turn.ranges[1]).without(cards).normalized().without([card]).size / 44
        total += chance * (values @ [1 - bet, bet] - 2)
    assert agrees(Simulation(turn, cards, [Play(CALL)]).run(4000), total)


def test_side_pots_and_card_removal_match_enumeration():
    board, cards, ranges = "Qh9h4c", parse_cards("AhKh"), {0: "QQ,AQs", 1: "KK,AQs,99"}
    node = node_at("r3 c c r7 r37", board, stacks=(10, 40, 100), ranges=ranges)
    results = []
    for short, deep in itertools.product(*(np.flatnonzero(node.ranges[seat]) for seat in (0, 1))):
        short, deep = COMBO_CARDS[short].tolist(), COMBO_CARDS[deep].tolist()
        if len({*short, *deep, *cards}) == 6:
            main = all_in_equity([cards, short, deep], board)[0]
            results.append(30 * main + 60 * all_in_equity([cards, deep], board, dead=short)[0] - 37)
    values = Simulation(node, cards, [Play(CALL)]).run(20_000)
    assert agrees(values, np.mean(results))
    assert values.errors[0] < 0.3


def test_against_callers_a_bet_is_worth_its_equity_of_the_final_pot():
    ranges = {1: "TT+,AJ+", 2: "22-99,KQ"}
    node = node_at("r3 c c", "Jd7c2h", stacks=(100,) * 3, model=always(fold=False), ranges=ranges)
    share = equity(["KhJh", *ranges.values()], "Jd7c2h").equities[0]
    values = Simulation(node, parse_cards("KhJh"), [Play(CALL), Play(RAISE, 500)]).run(3000)
    assert values.means == pytest.approx([9 * share, 24 * share - 5], abs=0.12)


def test_options_share_their_random_numbers():
    node = node_at("r3 c", "Jd7c2h")
    values = Simulation(node, parse_cards("KhJh"), [Play(RAISE, 300), Play(RAISE, 301)]).run(500)
    assert values.errors_against(0)[1] < values.errors[1] / 2


def test_threads_do_not_change_the_result():
    node, cards = node_at("r3 c", "Jd7c2h"), parse_cards("KhJh")
    first, second = (Simulation(node, cards, [Play(CALL)], streams=4).run(200).means for _ in range(2))
    assert first == second


def test_the_best_response_earns_at_least_what_the_model_would():
    node = node_at(TO_RIVER, RIVER, stacks=(30, 30))
    plays = [Play(CALL), Play(RAISE, 2300)]
    best, own = (river_values(node, plays, CHIPS, best=best) for best in (True, False))
    assert np.nanmean(best[0] - own[0]) > 0.05
    np.testing.assert_allclose(best[1], own[1])  # after an all-in there is nothing left to choose


@pytest.mark.parametrize(("n_seats", "text"), [(12, "random"), (4, "AA")])
def test_no_card_is_dealt_twice_even_if_the_ranges_cannot_all_hold(n_seats, text):
    weights = np.tile(Range(text).weights + 1e-12, (n_seats, 1))
    deal = new_deal(weights, hero=0, combo=0, rivals=list(range(1, n_seats)), board=(), n_sets=3)
    random = np.random.default_rng(0)
    for _ in range(50):
        draw(deal, random)
        for combos in deal["combos"][:3, :n_seats]:
            assert len({*COMBO_CARDS[combos].ravel(), *deal["board"]}) == 2 * n_seats + 5
            assert COMBO_MASKS[combos[0]] == deal["known"]
