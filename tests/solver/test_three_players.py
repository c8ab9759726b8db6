import dataclasses

import numpy as np
import pytest

from tellwise.cards.combos import COMBO_NAMES
from tellwise.errors import InputError
from tellwise.solver import PostflopSpot, engine, solve
from tellwise.solver.cfr import Goal, Minimiser
from tellwise.solver.locks import lay_out_spot
from tellwise.solver.traversal import EVALUATE, Pass
from tests.solver.plain import Referee

# The ranges share combos, cards and strengths, so that every term of the card removal counts.
RIVER = PostflopSpot(
    board="Th9h6h2c2d",
    oop="AA,ATs,KQs,AKs:0.5,87s,QJs",
    mid="KK,AQs,ATs,KQs:0.3,AKs,KTs",
    ip="QQ,AKs,AQs:0.7,KQs,KJs,ATs",
    pot=100,
    stack=250,
)
TURN = dataclasses.replace(RIVER, board="Th9h6h2h", max_raises=0, sizes={"river bets": "100%"}, stack=120)
BUBBLE = {"payouts": [60, 40], "stack": 80, "stacks": [300, 80, 150]}
WIDE = PostflopSpot(
    board="Ks9d6d3c2h",
    oop="99-22,A9s-A2s,K2s+,Q6s+,J7s+,T7s+,96s+,85s+,75s+,AJo-A7o,K9o+,QTo+,JTo",
    mid="JJ-22,A2s+,K9s+,Q9s+,J9s+,T8s+,98s,87s,76s,ATo+,KJo+",
    ip="22+,A2s+,K7s+,Q8s+,J8s+,T8s+,97s+,87s,A9o+,KTo+,QJo",
    pot=100,
    stack=300,
    max_raises=1,
)


def chance(node, combo, action=1):
    return node.strategy[action, COMBO_NAMES.index(combo)]


def test_three_player_kuhn_poker():
    """Szafron, Gibson and Sturtevant (2013): the second player loses 1/48, whatever the others share."""
    deck = "AsAh,KsKh,QsQh,JsJh"
    solution = solve(
        PostflopSpot(board="2c2d7h8s3s", oop=deck, mid=deck, ip=deck, pot=3, stack=1), accuracy=2e-5
    )
    first, second, third = np.subtract(solution.ev, 1)
    beta = max(chance(solution.node("check"), each) for each in ("JsJh", "QsQh"))
    assert second == pytest.approx(-1 / 48, abs=2e-4)
    assert (first, third) == pytest.approx((-(1 / 2 + beta) / 24, (1 + beta) / 24), abs=5e-4)
    assert solution.node().actions[0].frequency == pytest.approx(1, abs=0.005)
    assert chance(solution.node("check, bet, fold"), "KsKh") == pytest.approx(1 / 2, abs=0.01)


@pytest.mark.parametrize(
    "spot",
    [
        RIVER,
        dataclasses.replace(RIVER, stacks=[250, 60, 400], rake=0.05, rake_cap=12),
        dataclasses.replace(RIVER, stacks=[250, 0, 400]),
        dataclasses.replace(RIVER, **BUBBLE),
        dataclasses.replace(TURN, stacks=[120, 300, 30], sizes={"river bets": "none"}),
        dataclasses.replace(TURN, board="Th9h6s2c", sizes={"river bets": "none"}, **BUBBLE),
        dataclasses.replace(TURN, sizes={"river bets": "100%", "turn bets": "none", "ip turn bets": "50%"}),
    ],
)
def test_a_plain_best_response_over_all_deals_agrees(spot):
    solution = solve(spot, iterations=4)
    referee = Referee(solution)
    values, best = ([referee.value(player, best=each) for player in range(3)] for each in (False, True))
    assert solution.ev == pytest.approx(values, abs=2e-3)
    assert solution.best_response() == pytest.approx(best, abs=2e-3)
    assert solution.exploitability == pytest.approx((sum(best) - sum(values)) / 3, abs=2e-3)
    assert solution.exploitability > 0.01


@pytest.mark.parametrize("line", [("bet 50",), ("check", "bet 50", "fold"), ("bet 50", "fold", "call", "Qs")])
def test_each_action_has_the_value_that_the_referee_finds(line):
    solution = solve(
        dataclasses.replace(TURN, sizes={"river bets": "100%", "mid river bets": "none"}), iterations=4
    )
    referee, node = Referee(solution), solution.node(line)
    values = node.values[:, referee.combos[node.players.index(node.player)]]
    np.testing.assert_allclose(values, referee.action_values(line), atol=0.02)


def test_with_the_third_player_out_the_values_are_those_of_two():
    spot = dataclasses.replace(RIVER, mid="4c3d", sizes={"ip bets": "none"}, max_raises=1)
    locks = {"bet": [1, 0, 0], "check": [1, 0]}
    locks_of_two = {"check": [1]}
    three = solve(spot, locks=locks, accuracy=1e-4)
    two = solve(dataclasses.replace(spot, mid=None), locks=locks_of_two, accuracy=1e-4)
    assert three.ev == pytest.approx((two.ev[0], 0, two.ev[1]), abs=0.03)


@pytest.mark.parametrize("changes", [{}, BUBBLE])
def test_the_rough_sweep_is_close_to_the_exact_one(changes):
    game = lay_out_spot(dataclasses.replace(WIDE, **changes), {}, None).build()
    Minimiser(game).run(Goal(0, iterations=20))
    for player in range(3):
        exact, rough = (game.root_values(Pass(player, EVALUATE, rough=each)) for each in (False, True))
        assert 0 < np.nanmean(np.abs(exact - rough)) < 0.01 * WIDE.pot


def test_it_stops_when_no_player_gains_more_than_the_accuracy():
    solution = solve(WIDE, accuracy=0.002)
    assert max(np.subtract(solution.best_response(), solution.ev)) <= 0.002 * WIDE.pot
    assert sum(solution.ev) == pytest.approx(WIDE.pot, abs=0.01)


def test_threads_change_nothing(monkeypatch):
    monkeypatch.setattr(engine, "_WORTH_A_THREAD", 1)
    one, three = (solve(TURN, iterations=4, threads=each) for each in (1, 3))
    assert three.ev == pytest.approx(one.ev, abs=0.01)


def test_equities_are_shares_of_a_three_way_showdown():
    spot = dataclasses.replace(RIVER, oop="AsAd,5c4c", mid="KsKd", ip="KcKh,3s3d")
    solution = solve(spot, iterations=1)
    oop, mid, ip = solution.node().equities
    assert oop[COMBO_NAMES.index("AsAd")] == pytest.approx(1)
    assert mid[COMBO_NAMES.index("KsKd")] == pytest.approx(3 / 8)
    assert ip[COMBO_NAMES.index("KhKc")] == pytest.approx(1 / 4)
    assert solution.node("bet, fold").folded == ("mid",)
    assert np.isnan(solution.node("bet, fold").equities[1]).all()


def test_a_quick_flop_has_all_its_sizes_again_on_the_turn():
    spot = dataclasses.replace(RIVER, board="Th9h6h", bets=[0.3, 0.6], stack=90, max_raises=1)
    solution = solve(spot, quick=True, iterations=3)
    turn = solution.node("check, check, check, 2h, bet 30")
    assert [each.step for each in turn.actions] == ["fold", "call", "raise 90"]
    assert solution.node("bet 30, fold, call, 2h, check").player == "ip"


def test_a_lead_is_a_bet_before_the_last_aggressor_acts():
    solution = solve(dataclasses.replace(TURN, sizes={"leads": "none"}), iterations=1)
    river = "check, bet, call, call, 3c"
    counts = [len(solution.node(river + ", check" * checks).actions) for checks in range(3)]
    assert counts == [1, 2, 2]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"oop": "AsAh,AsAd", "mid": "AcAd,AcAh", "ip": "AhKs,AdKs"}, "cannot meet"),
        ({"mid": ""}, "MID range holds no hand"),
        ({"stacks": [250, 100]}, "three `stacks`"),
        ({"stacks": [250, 0, 0]}, "anything to decide"),
        ({"mid": None, "sizes": {"mid bets": "1"}}, "no range for `mid`"),
    ],
)
def test_a_bad_spot_gets_a_plain_error(changes, message):
    with pytest.raises(InputError, match=message):
        solve(dataclasses.replace(RIVER, **changes))
