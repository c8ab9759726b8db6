import numpy as np
import pytest

from tellwise.cards.combos import CLASS_NAMES, COMBO_CLASS
from tellwise.cards.equity import equity
from tellwise.cards.range import Range
from tellwise.errors import NotFoundError
from tellwise.game.hand import Structure
from tellwise.game.payoff import CHIPS, Payoff
from tellwise.game.play import CALL, FOLD, RAISE, Play, action_of
from tellwise.game.prizes import prize_payoff
from tellwise.game.table import Table, make_move
from tellwise.solver.preflop import hedge
from tellwise.solver.preflop.options import situation, usual_plays
from tellwise.solver.preflop.sound import PreflopLine, solve_decision
from tellwise.solver.preflop.sweep import new_sweep
from tellwise.solver.preflop.tables import COMBOS, equities
from tests.solver.preflop.lines import chance, decide, hand_index, line_of, table_after


@pytest.mark.parametrize(("hand", "rival"), [("AA", "KK"), ("AKo", "AQs"), ("76s", "22")])
def test_the_table_has_the_exact_equities(hand, rival):
    exact = equity([hand, rival]).equities[0]
    assert equities()[hand_index(hand), hand_index(rival)] == pytest.approx(exact, abs=1e-6)


@pytest.mark.parametrize("actions", ["f f", "f f f f", "2.5 f f", "f f 2.5 7.5 f f"])
def test_nobody_gains_by_leaving_the_solution(actions):
    line = line_of(actions)
    solved = line.solve(len(line) - 1, line.usual_plays(len(line) - 1))
    pot, ranges = solved.game.pots[0], solved.ranges
    assert hedge.best_response_gains(solved.game, solved.strategy, ranges).max() < 0.007 * pot
    even = hedge.new_learner(solved.game).strategy
    assert hedge.best_response_gains(solved.game, even, ranges).max() > 0.1 * pot


@pytest.mark.parametrize(
    ("actions", "low", "high"),
    [("", 0.15, 0.2), ("f", 0.19, 0.25), ("f f", 0.25, 0.32), ("f f f", 0.38, 0.48)],
)
def test_opens_are_those_of_strong_players(actions, low, high):
    decision = decide(actions)
    assert decision.plays == (Play(FOLD), Play(RAISE, 250))
    assert low < chance(decision, RAISE) < high
    assert [chance(decision, RAISE, hand) for hand in ("AA", "KQo", "72o")] == [1, 1, 0]


@pytest.mark.parametrize(
    ("actions", "three_bets", "folds"),
    [
        ("2.5", (0.04, 0.09), (0.87, 0.94)),
        ("f f 2.5", (0.07, 0.14), (0.78, 0.88)),
        ("2.5 f f f f", (0.04, 0.08), (0.6, 0.8)),
        ("f f f 2.5 f", (0.11, 0.16), (0.35, 0.6)),
        ("f f f f 3", (0.13, 0.2), (0.25, 0.5)),
    ],
)
def test_answers_to_an_open_are_those_of_strong_players(actions, three_bets, folds):
    decision = decide(actions)
    assert three_bets[0] < chance(decision, RAISE) < three_bets[1]
    assert folds[0] < chance(decision, FOLD) < folds[1]
    assert chance(decision, RAISE, "AA") > 0.95 and chance(decision, FOLD, "72o") == 1


def test_at_a_table_of_two_the_button_mostly_raises():
    decision = decide("", (100, 100))
    assert chance(decision, RAISE) > 0.5 and 0 < chance(decision, FOLD) < 0.2


def test_weak_hands_do_not_four_bet_an_early_open():
    assert chance(decide("2.5 7.5 f"), FOLD, "K9o") == chance(decide("2.5 7.5 f f f f"), FOLD, "K9o") == 1


@pytest.mark.parametrize("actions", ["2.5 7.5 f f f f 20 100", "2.5 c f f 12 f 100 f"])
def test_kings_call_a_shove_that_sound_play_seldom_makes(actions):
    assert chance(decide(actions), CALL, "KK") == chance(decide(actions), FOLD, "AJs") == 1


def test_the_big_blind_checks_middling_hands_behind_a_limp_and_takes_a_good_price_with_pairs():
    assert min(chance(decide("f f f f c"), CALL, hand) for hand in ("K4s", "A6o", "Q8o")) > 0.5
    assert min(chance(decide("f 2.5 c c c"), CALL, hand) for hand in ("22", "55")) > 0.5


def test_strong_hands_raise_over_a_limper():
    assert min(chance(decide("f c"), RAISE, hand) for hand in ("AA", "KK", "AKo", "AQs")) > 0.9


def test_an_open_limp_is_an_option_only_where_it_gains_but_is_always_valued():
    assert Play(CALL) not in decide("f f").plays + decide("f f f").plays
    limp = line_of("f f c").decision(2, with_played=True)
    assert limp.plays[limp.played] == Play(CALL) and limp.values[limp.played, hand_index("72o")] < -20
    assert chance(decide("f f f f"), CALL) > 0.1
    assert chance(decide("", (16, 16, 16), ante=33), CALL) > 0.03


def test_what_an_open_limper_holds_is_left_to_whoever_knows_real_players():
    pairs = np.array([len(name) == 2 for name in CLASS_NAMES])
    line = PreflopLine(table_after("f f c").spot(), strays=lambda step: 0.3 * pairs)
    assert np.allclose(line.ranges()[4], pairs, atol=1e-6)
    opened = [
        PreflopLine(table_after("f f 2.5").spot(), strays=strays).ranges()
        for strays in (None, lambda step: pairs)
    ]
    assert np.array_equal(*opened)


@pytest.mark.parametrize(
    ("actions", "likely", "unlikely"),
    [("f f c", "22", "72o"), ("f f 100", "AA", "T9s"), ("f f 15", "KK", "J4o")],
)
def test_an_unsound_play_leaves_a_sensible_range(actions, likely, unlikely):
    held = line_of(actions).ranges()[4]
    assert held.max() == 1 and held[hand_index(likely)] > 5 * held[hand_index(unlikely)]


def test_the_value_of_calling_an_all_in_is_its_equity_less_the_price():
    line = line_of("f f f 30 f", (100, 100, 100, 100, 100, 30))
    pushed = Range(line.ranges()[5][COMBO_CLASS])
    expected = equity(["AJo", pushed]).equities[0] * 6050 - 2900
    assert line.decision(5).values[1, hand_index("AJo")] == pytest.approx(expected, abs=2)


@pytest.mark.parametrize("hand", ["AKs", "AKo", "AQs", "KK", "76s"])
def test_a_call_of_two_all_ins_is_worth_about_its_equity_also_against_its_own_kind(hand):
    state, ranges = line_of("100 c f f f").state(5), np.ones((6, 169), np.float32)
    ranges[2] = ranges[3] = Range("QQ+,AK").grid().ravel()
    plays = usual_plays(state, situation(state, 100))
    game = solve_decision(state, 100, plays, ranges, CHIPS)
    called = hedge.evaluate(game.game, game.strategy, new_sweep(game.game, ranges)).values[-1]
    rival = Range(ranges[2][COMBO_CLASS])
    share = equity([hand, rival, rival], samples=20_000).equities[0]
    assert (called[hand_index(hand)] + 99) / 300.5 == pytest.approx(share, abs=0.06)


def test_play_changes_smoothly_with_the_depth():
    entered = [1 - chance(decide("", (depth, depth)), FOLD) for depth in range(9, 16)]
    assert np.abs(np.diff(entered)).max() < 0.07
    decision = decide("", (10, 10))
    assert decision.plays == (Play(FOLD), Play(CALL), Play(RAISE, 200), Play(RAISE, 1000))
    assert chance(decision, CALL) > 0.1 and chance(decision, RAISE, "A3o") > 0.9
    assert chance(decide("", (4,) * 6, ante=16), RAISE, "A9o") == 1


def test_the_big_blind_has_two_sizes_over_a_limp():
    assert [play.to for play in decide("f f f f c").plays] == [0, 350, 500]
    assert [play.to for play in line_of("f f f f c 6").decision(5, with_played=True).plays] == [0, 350, 600]


def test_squeezes_limp_raises_and_cold_calls_are_in_the_tree():
    def lines(actions):
        line = line_of(actions)
        tree, found = line.solve(len(line) - 1, line.usual_plays(len(line) - 1)).tree, [""]
        for parent, (choice, _) in zip(tree.parent[1:], tree.plays[1:], strict=True):
            found.append(found[parent] + f"{tree.actor[parent]}{'fcr'[choice]}" * int(choice != FOLD))
        return set(found)

    assert {"2r3c1r", "2r5c0r2c", "2r5c0c1c"} <= lines("") and {"3r1c", "3r5r"} <= lines("2.5")
    assert "0c1r0r" in lines("f f f f")


def test_the_deeper_the_stacks_the_more_aces_gain_on_the_flop_and_a_weak_ace_loses():
    def beyond_equity(hand, depth):
        line = line_of("f f f 2.5 f", (depth,) * 6)
        ranges = np.ones((6, 169), np.float32)
        ranges[5] = Range("30%").grid().ravel()
        values = solve_decision(line.state(5), 100, line.usual_plays(5), ranges, CHIPS).root()[1]
        return (values[1, hand_index(hand)] + 150) / 550 - equity([hand, "30%"], samples=50_000).equities[0]

    assert beyond_equity("A7o", 150) < beyond_equity("A7o", 12) < 0
    assert beyond_equity("76s", 150) > beyond_equity("A7o", 150) + 0.08
    assert beyond_equity("AA", 150) > beyond_equity("AA", 12) > 0.2


def test_on_the_bubble_a_covered_stack_defends_less():
    stacks = (60, 25, 5, 8, 20, 70)
    prizes = prize_payoff([100 * stack for stack in stacks], (100, 70, 50, 36, 26))
    folds = [chance(decide("f f f 2 f", stacks, ante=16, payoff=payoff), FOLD) for payoff in (CHIPS, prizes)]
    assert folds[1] > folds[0] + 0.15


def test_a_short_stack_goes_all_in_rather_than_call_off_much_of_it():
    assert chance(decide("f f 2", (30, 30, 30, 30, 30, 5)), RAISE, "99") == 1
    assert chance(decide("f f 2 f f", (30, 6, 30, 30, 30, 30)), CALL, "T6s") == 1


def test_rake_tightens_and_antes_loosen():
    raked = decide("f f f 2.5 f", payoff=Payoff.chips(rake_share=0.05, rake_cap=400))
    assert chance(raked, FOLD) > chance(decide("f f f 2.5 f"), FOLD) + 0.03
    assert chance(decide("f f f", ante=15), RAISE) > chance(decide("f f f"), RAISE) + 0.05


def test_alike_spots_share_a_solution_in_their_own_chips():
    plain, odd = decide("f f f 2.5 f"), decide("f f f 2.52 f", (97, 104, 30, 210, 55, 101), blind=50)
    assert np.array_equal(plain.frequencies, odd.frequencies)
    assert odd.plays[-1] == Play(RAISE, 500) and np.allclose(odd.values, plain.values / 2)


def test_a_decision_does_not_depend_on_what_came_after_it():
    before, after = decide("f f f 2.5"), line_of("f f f 2.5 33 f 100").decision(4)
    assert before.plays == after.plays and np.array_equal(before.values, after.values)
    with pytest.raises(NotFoundError):
        line_of("f f f 2.5 f c").decision(6)


@pytest.mark.parametrize("seed", range(9))
def test_any_line_gets_legal_plays_and_ranges(seed):
    random = np.random.default_rng(seed)
    stacks = random.choice([0.7, 3, 11, 28, 100, 400], random.integers(2, 6))
    straddles = [200] * (len(stacks) > 3 and seed % 2)
    table = table_after("", stacks, structure=Structure(seed % 3), ante=10 * (seed > 4), straddles=straddles)
    while table.actor is not None and table.street == 0:
        if table.raise_bounds and random.random() < 0.4:
            low, high = table.raise_bounds
            table.bet_or_raise(min(high, int(low * random.uniform(1, 3))))
        else:
            table.fold() if table.call_price and random.random() < 0.3 else table.check_or_call()
    line = PreflopLine(hand := table.spot())
    for step in range(len(line)):
        decision = line.decision(step, with_played=True)
        assert decision.plays[decision.played] == line.played(step)
        assert np.allclose(decision.frequencies.sum(axis=0), 1) and np.isfinite(decision.values).all()
        for play in decision.plays:
            make_move(Table(hand, step=step), action_of(line.state(step), play).move, play.to)
    assert (line.ranges() @ COMBOS >= 4).all()
