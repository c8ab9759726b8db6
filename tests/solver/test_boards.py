import numpy as np
import pytest

from tellwise.cards.card import parse_cards
from tellwise.solver import PostflopSpot, engine, solve
from tellwise.solver.boards import ALL_COARSE, Sample
from tellwise.solver.cfr import Goal, Minimiser
from tellwise.solver.dealing import deal_boards
from tellwise.solver.locks import lay_out_spot
from tellwise.solver.traversal import EVALUATE, Pass


@pytest.mark.parametrize("turns", [13, 26])
@pytest.mark.parametrize("flop", ["Ks9d6d", "5s5d5h", "Jc8c4c"])
def test_an_even_sample_gives_each_rank_its_true_weight(flop, turns):
    cards = parse_cards(flop)
    streets = deal_boards(cards, [0], Sample(turns, 2, coarse=True)).streets
    left = np.bincount([card >> 2 for card in range(52) if card not in cards])
    ranks, weights = zip(*((turn.cards[-1] >> 2, turn.weight) for turn in streets[1]), strict=True)
    assert np.bincount(ranks, weights) == pytest.approx(left)
    for turn in streets[1]:
        rivers = [each for branch in turn.branches for each in branch.boards + branch.showdowns]
        assert sum(each.weight for each in rivers) == pytest.approx(48 * turn.weight)
        assert not {each.cards[-1] for each in rivers} & set(turn.cards)


def test_showdowns_bring_the_values_of_a_sample_nearer_to_the_true_ones():
    sizes = {"flop bets": "none", "ip river bets": "none"}
    ranges = {"oop": "22+,A2s+,KTs+,JTs,T9s,ATo+", "ip": "66+,A8s+,K9s+,QTs+,T9s,KJo+"}
    spot = PostflopSpot(board="8s7d5h", **ranges, pot=100, stack=300, bets="75%", max_raises=0, sizes=sizes)

    def values(sample):
        engine = lay_out_spot(spot, {}, sample).build(1)
        Minimiser(engine).run(Goal(0, iterations=25))
        return engine.root_values(Pass(0, EVALUATE))

    exact = values(None)
    in_a_row, even = (
        np.nanmean(np.abs(values(each) - exact)) for each in (Sample(13, 3), Sample(13, 3, coarse=True))
    )
    assert even < 0.6 * in_a_row


WIDE = {"oop": "22+,A2s+,K9s+,QTs+,JTs,T9s,76s,ATo+,KQo", "ip": "55+,A7s+,A5s,K9s+,QTs+,T9s,87s,AJo+,KJo+"}


@pytest.mark.parametrize("turn", ["Kd8s5c2h", "Qh8h3c6d", "JdTd5c4c", "JdTdJcTc", "7s6s2sKd", "As9s5s2s"])
@pytest.mark.parametrize("middle", [None, "33+,A9s+,KTs+,QJs,98s,AQo+,KQo"])
def test_coarse_rivers_give_a_checked_down_pot_its_exact_shares(turn, middle):
    spot = PostflopSpot(board=turn, **WIDE, mid=middle, pot=100, stack=100, bets="none")
    exact, coarse = (
        lay_out_spot(spot, {}, sample).build(1).root_values(Pass(0, EVALUATE))
        for sample in (None, ALL_COARSE)
    )
    assert np.nanmean(np.abs(coarse - exact)) < (1.0 if middle else 0.5)


def test_showdowns_with_blockers_give_each_combo_its_exact_share():
    spot = PostflopSpot(board="Qh8s3c", **WIDE, pot=100, stack=100, bets="none")
    exact, plain, mended = (
        lay_out_spot(spot, {}, sample).build(1).root_values(Pass(1, EVALUATE))
        for sample in (None, ALL_COARSE, ALL_COARSE._replace(blockers=True))
    )
    assert np.nanmean(np.abs(mended - exact)) < 0.3 * np.nanmean(np.abs(plain - exact))


def test_showdowns_make_up_for_the_rivers_that_are_not_played():
    spot = PostflopSpot(board="Qh8h3c6d", **WIDE, pot=100, stack=100, bets="none")
    every, few = (
        lay_out_spot(spot, {}, sample).build(1).root_values(Pass(1, EVALUATE))
        for sample in (ALL_COARSE, Sample(49, 2, coarse=True))
    )
    assert np.nanmean(np.abs(few - every)) < 0.5


@pytest.mark.parametrize(
    ("turn", "accuracy"), [("Qh8h3c6d", 0.005), ("JdTd5c4c", 0.005), ("Kd8s5c2h", 0.0005)]
)
def test_a_solve_that_begins_coarsely_ends_within_its_accuracy_of_the_exact_game(turn, accuracy):
    spot = PostflopSpot(board=turn, **WIDE, pot=100, stack=200, bets="70%")
    layout = lay_out_spot(spot, {}, None)
    assert layout.may_be_coarse
    plain = Minimiser(layout.build(1))
    plain.run(Goal(0.0005))
    solution = solve(spot, accuracy=accuracy, threads=1)
    value = plain.engine.from_root(plain.values(EVALUATE))[0]
    assert solution.exploitability <= 100 * accuracy
    assert 100 - solution.best_response()[1] - 0.1 <= value <= solution.best_response()[0] + 0.1


def test_threads_share_the_branches_of_coarse_rivers(monkeypatch):
    monkeypatch.setattr(engine, "_WORTH_A_THREAD", 1)
    spot = PostflopSpot(board="JdTd5c4c", **WIDE, pot=100, stack=200, bets="70%")
    layout = lay_out_spot(spot, {}, Sample(49, 4, coarse=True))
    alone, shared = (layout.build(threads).root_values(Pass(0, EVALUATE)) for threads in (1, 3))
    np.testing.assert_allclose(shared, alone, atol=1e-3)


@pytest.mark.parametrize("moment", ["step", "go_on_from"])
def test_ctrl_c_in_the_coarse_stage_keeps_the_strategies_so_far(monkeypatch, moment):
    method, calls = getattr(Minimiser, moment), iter(range(10**6))

    def interrupted(*arguments):
        method(*arguments)
        if next(calls) == (25 if moment == "step" else 0):
            raise KeyboardInterrupt

    monkeypatch.setattr(Minimiser, moment, interrupted)
    solution = solve(PostflopSpot(board="Qh8h3c6d", **WIDE, pot=100, stack=200, bets="70%"), threads=1)
    assert solution.iterations > 25 and solution.exploitability < 2
