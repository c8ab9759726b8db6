import dataclasses
import json
import threading

import numpy as np
import pytest

from tellwise.cards.combos import COMBO_NAMES
from tellwise.errors import InputError
from tellwise.game.hand import Structure
from tellwise.game.prizes import icm
from tellwise.solver import PostflopSpot, engine, memory_needed, solve
from tests.solver.plain import Referee

TURN = PostflopSpot(board="Th9h6h2c", oop="AA,T9s,87s,AQs,KJo:0.5", ip="JJ,66,KQs,ATo", pot=100, stack=150)
FLOP = PostflopSpot(board="Jc8c4c", oop="AA,KQs,88", ip="JTs,AQo:0.5", pot=100, stack=40, bets=[1])
POLAR = PostflopSpot(board="2c2d7h8s3s", oop="AA,54s", ip="KK", pot=100, stack=100, bets=[1])


def chances(node, combo):
    return node.strategy[:, COMBO_NAMES.index(combo)]


def test_kuhn_poker_costs_the_first_player_an_eighteenth():
    deck = "AsAh,KsKh,QsQh"  # each blocks only itself, as Kuhn's three cards do
    spot = PostflopSpot(board="2c2d7h8s3s", oop=deck, ip=deck, pot=2, stack=1)
    solution = solve(spot, accuracy=1e-4)
    assert solution.ev[0] - 1 == pytest.approx(-1 / 18, abs=2e-4)
    assert chances(solution.node("bet 1"), "KsKh") == pytest.approx([2 / 3, 1 / 3], abs=0.01)
    assert chances(solution.node("check"), "QsQh") == pytest.approx([2 / 3, 1 / 3], abs=0.01)


def test_nuts_and_air_against_a_bluff_catcher():
    solution = solve(POLAR, accuracy=1e-4)
    assert chances(solution.node(), "AsAh") == pytest.approx([0, 1], abs=0.01)
    assert solution.node().actions[1].frequency == pytest.approx(0.9, abs=0.01)  # 6 value bets, 3 bluffs
    assert solution.node("bet 100").actions[1].frequency == pytest.approx(0.5, abs=0.01)
    assert solution.ev == pytest.approx((90, 10), abs=0.02)


@pytest.mark.parametrize(
    "spot",
    [
        TURN,
        dataclasses.replace(TURN, rake=0.05, rake_cap=12, max_raises=0),
        dataclasses.replace(TURN, board="Th9h6h2c2d", bets=[0.3, 1], stack=600),
        dataclasses.replace(FLOP, sizes={"river bets": "none", "turn bets": "none"}, oop="AA,KQs"),
    ],
)
def test_a_plain_best_response_confirms_values_and_exploitability(spot):
    solution = solve(spot, iterations=4)
    referee = Referee(solution)
    values, best = ([referee.value(player, best=each) for player in (0, 1)] for each in (False, True))
    assert solution.ev == pytest.approx(values, abs=1e-3)
    assert solution.best_response() == pytest.approx(best, abs=1e-3)
    assert solution.exploitability == pytest.approx((sum(best) - sum(values)) / 2, abs=1e-3)
    assert solution.exploitability > 0.01


@pytest.mark.parametrize(
    "line", [(), ("check", "bet 50"), ("bet 50", "call", "Qd"), ("check", "check", "Qs", "check")]
)
def test_each_action_has_the_value_that_the_referee_finds(line):
    spot = dataclasses.replace(TURN, board="Th9h6h2h", max_raises=0)  # three suits are alike
    solution = solve(spot, iterations=8)
    referee, node = Referee(solution), solution.node(line)
    values = node.values[:, referee.combos[node.player == "ip"]]
    np.testing.assert_allclose(values, referee.action_values(line), atol=0.01)


def test_suits_that_are_alike_are_solved_once_with_the_same_result():
    lopsided = dataclasses.replace(FLOP, oop="AA,KQs,88,2d2h:0.000001,3d3s:0.000002")
    assert memory_needed(FLOP) < 0.4 * memory_needed(lopsided)
    assert solve(FLOP, accuracy=1e-3).ev == pytest.approx(solve(lopsided, accuracy=1e-3).ev, abs=0.2)


def test_threads_share_the_work_and_change_nothing(monkeypatch):
    monkeypatch.setattr(engine, "_WORTH_A_THREAD", 1)
    one, three = (solve(FLOP, iterations=5, threads=each) for each in (1, 3))
    assert three.ev == pytest.approx(one.ev, abs=0.01)
    np.testing.assert_allclose(three.node("x x Ks").strategy, one.node("x x Ks").strategy, atol=0.02)


def test_equities_are_those_of_a_showdown():
    oop, ip = solve(POLAR).node().equities
    assert [oop[COMBO_NAMES.index(each)] for each in ("AsAh", "5c4c")] == [1, 0]
    assert ip[COMBO_NAMES.index("KsKh")] == pytest.approx(0.4)
    assert np.isnan(ip[COMBO_NAMES.index("AsAh")])


def test_on_the_bubble_bluffs_and_calls_follow_the_prizes():
    def prizes(oop, ip):
        if not ip:
            return icm([oop, 50], [60, 40]).values[0], 0.0
        return icm([oop, ip, 50], [60, 40]).values[:2]

    (gives_up, _), (steals, folds) = prizes(300, 200), prizes(400, 100)
    (_, out), (_, calls) = prizes(500, 0), prizes(200, 300)
    solution = solve(dataclasses.replace(POLAR, payouts=[60, 40], stacks=[300, 100, 50]), accuracy=0.0001)
    bluffs_per_value_bet = (folds - out) / (calls - folds)
    assert bluffs_per_value_bet > 4 / 6  # so, unlike in chips, all the air can bet
    assert chances(solution.node("bet"), "KsKh")[0] > 0.99
    assert solution.ev[0] * solution.money_per_chip == pytest.approx(steals - gives_up, rel=0.005)


def test_a_whole_lock_is_kept_and_exploited():
    solution = solve(POLAR, locks={"bet 100": [0.7, 0.3]}, accuracy=1e-4)
    assert chances(solution.node("bet 100"), "KsKh") == pytest.approx([0.7, 0.3])
    assert chances(solution.node(), "5c4c") == pytest.approx([0, 1], abs=0.01)
    assert solution.ev[0] == pytest.approx(0.6 * 130 + 0.4 * 40, abs=0.05)


def test_a_partial_lock_leaves_the_rest_to_the_solver():
    too_little, too_much = (
        solve(POLAR, locks={"bet 100": [0, least]}, accuracy=1e-4) for least in (0.3, 0.8)
    )
    assert too_little.node("bet 100").actions[1].frequency == pytest.approx(0.5, abs=0.01)
    assert too_much.node("bet 100").actions[1].frequency == pytest.approx(0.8, abs=0.01)


def test_a_lock_on_one_combo_and_one_card_holds_there_alone():
    least = np.zeros((2, 1326))
    least[1, COMBO_NAMES.index("KdJs")] = 1
    spot = dataclasses.replace(TURN, board="Th9h6h2h", max_raises=0)
    solution = solve(spot, locks={"check check Td": least}, iterations=40)
    assert chances(solution.node("x x Td"), "KdJs") == pytest.approx([0, 1])
    assert chances(solution.node("x x Ts"), "KsJd")[1] < 0.99
    assert solution.ev[0] == pytest.approx(Referee(solution).value(0), abs=1e-3)


def test_it_stops_at_a_count_a_time_or_when_told():
    assert solve(TURN, accuracy=0, iterations=7).iterations == 7
    assert solve(TURN, accuracy=0, seconds=1e-9).iterations == 1
    stop = threading.Event()
    solution = solve(TURN, accuracy=0, stop=stop, progress=lambda so_far: so_far.iterations < 3 or stop.set())
    assert solution.iterations == 3


def test_ctrl_c_in_the_middle_of_a_pass_keeps_a_true_result(monkeypatch):
    traverse, calls = engine.traverse, iter(range(10**6))

    def interrupted(*arguments):
        traverse(*arguments)
        if next(calls) == 40:
            raise KeyboardInterrupt

    monkeypatch.setattr(engine, "_WORTH_A_THREAD", 1)
    monkeypatch.setattr(engine, "traverse", interrupted)
    solution = solve(dataclasses.replace(TURN, max_raises=0), accuracy=0, threads=2)
    assert solution.iterations == 5
    assert solution.best_response()[0] == pytest.approx(Referee(solution).value(0, best=True), abs=1e-3)


def test_a_quick_flop_is_close_and_solves_a_turn_when_asked():
    spot = dataclasses.replace(FLOP, board="Jc8d4h", stack=120, bets=[0.5], max_raises=0)
    exact, quick = solve(spot), solve(spot, quick=True)
    assert (exact.approximate, quick.approximate) == (False, True)
    assert memory_needed(spot, quick=True) < memory_needed(spot) / 3
    assert quick.ev == pytest.approx(exact.ev, abs=2)
    assert quick.node("bet 50, call, 2s, check, check, 3d").player == "oop"
    assert not solve(TURN, quick=True, iterations=1).approximate


def test_a_quick_flop_of_single_hands_minds_their_suits():
    spot = PostflopSpot(board="Jc8d4h", oop="AhKh", ip="AsQs", pot=100, stack=100, bets="none")
    assert solve(spot, quick=True).ev == pytest.approx(solve(spot).ev, abs=1.5)


def test_the_recorded_values_of_another_solver(real_data):
    for each in json.loads((real_data / "solved-spots.json").read_text(encoding="utf-8")):
        if len(each["board"]) > 6:  # benchmarks/solver.py checks the flops
            given = {name: each[name] for name in ("board", "oop", "ip", "pot", "stack", "bets", "raises")}
            spot = PostflopSpot(**given, rake=each.get("rake", 0) / 100, rake_cap=each.get("rake_cap", 0))
            solution = solve(spot, accuracy=0.002)
            assert solution.exploitability <= 0.002 * each["pot"]
            assert solution.ev == pytest.approx(
                each["ev"], abs=solution.exploitability + each["exploitability"]
            )


def steps(line="", **changes):
    spot = dataclasses.replace(TURN, **{"stack": 1000} | changes)
    return [each.step for each in solve(spot, iterations=1).node(line).actions]


@pytest.mark.parametrize("bets", [[0.333, 0.75], "0.333,0.75", "33.3 %; 75%", "3/4 1/3", ["33%", 0.75, 0.75]])
def test_sizes_as_people_write_them(bets):
    assert steps(bets=bets, max_raises=0) == ["check", "bet 33", "bet 75"]


def test_sizes_by_player_street_and_kind():
    sizes = {"IP bets": "1", "river": "All In", "ip raise": "3x", "river leads": "none"}
    assert steps(sizes=sizes) == ["check", "bet 50"]
    assert steps("x", sizes=sizes) == ["check", "bet 100"]
    assert steps("b50", sizes=sizes) == ["fold", "call", "raise 150"]
    assert steps("x b100", sizes=sizes) == ["fold", "call", "raise 400"]
    assert steps("x x Ac x", sizes=sizes) == ["check", "bet 1000"]
    assert steps("x b100 c Ac", sizes=sizes) == ["check"]
    assert steps("b50 c Ac", sizes=sizes) == ["check", "bet 950"]


def test_all_in_thresholds():
    assert steps(stack=70, all_in_above=0.67) == ["check", "bet 70"]
    assert steps(stack=140, add_all_in_below=1.5) == ["check", "bet 50", "bet 140"]
    assert steps(stack=160, add_all_in_below=1.5) == ["check", "bet 50"]


def test_the_rules_bound_the_sizes():
    assert steps("bet", raises=[0.01], max_raises=1) == ["fold", "call", "raise 100"]
    assert steps(bets="all-in", structure=Structure.POT_LIMIT) == ["check", "bet 100"]
    limit = {"structure": Structure.FIXED_LIMIT, "min_bet": 10}
    assert steps(**limit) == ["check", "bet 20"]
    assert steps("bet raise raise raise", **limit) == ["fold", "call"]
    assert steps(pot=6.5, stack=97.5, bets=[0.33], max_raises=0) == ["check", "bet 2.15"]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"board": "Th9hTh"}, "Th comes twice"),
        ({"board": "Th9h"}, "three, four or five"),
        ({"oop": "AsAh", "ip": "AsKs"}, "cannot meet"),
        ({"oop": "Th9h"}, "no hand left"),
        ({"bets": "7"}, "pots or percent"),
        ({"bets": [-0.5]}, "not a size"),
        ({"bets": "3x"}, "raises alone"),
        ({"sizes": {"preflop": "1"}}, "where sizes apply"),
        ({"pot": 0}, "pot must be"),
        ({"stack": float("nan")}, "stack must be"),
        ({"rake": 5}, "rake is a share"),
        ({"structure": Structure.FIXED_LIMIT}, "min_bet"),
        ({"stack": 10**9}, "1,000 times the pot"),
        ({"stack": 90_000, "bets": "1%,5%", "raises": "2x,3x,4x"}, "Use fewer or larger sizes"),
    ],
)
def test_a_bad_spot_gets_a_plain_error(changes, message):
    with pytest.raises(InputError, match=message):
        solve(dataclasses.replace(TURN, **changes))


def test_a_tree_that_will_not_fit_is_refused_with_what_to_cut(monkeypatch):
    monkeypatch.setattr("psutil.virtual_memory", lambda: type("Memory", (), {"available": 100_000}))
    with pytest.raises(InputError, match=r"needs .* MB of memory, and 0\.1 MB are free\. Use fewer sizes"):
        solve(FLOP)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("bet 40", "not one of: check, bet 50"),
        ("x x check", "next card has to come"),
        ("x x Th", "already on the board"),
        ("bet fold check", "betting is over"),
        ("?", "not one of"),
    ],
)
def test_a_bad_line_says_what_could_come(line, message):
    with pytest.raises(InputError, match=message):
        solve(TURN, iterations=1).node(line)


@pytest.mark.parametrize(
    ("locks", "message"),
    [({"": [1]}, "for each of: check, bet 50"), ({"": [0.8, 0.8]}, "at most 1"), ({"x x": [1]}, "Nobody")],
)
def test_a_bad_lock_gets_a_plain_error(locks, message):
    with pytest.raises(InputError, match=message):
        solve(TURN, locks=locks)
