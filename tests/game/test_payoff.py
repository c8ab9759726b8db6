import numpy as np
import pytest

from tellwise.errors import InputError
from tellwise.game import rules
from tellwise.game.batch import HandBatch
from tellwise.game.hand import MAX_CHIPS, MAX_SEATS, Move
from tellwise.game.payoff import CHIPS, Payoff, Rake, baseline, settle, showdown_values
from tellwise.game.play import CALL, FOLD, RAISE, Play, action_of, make_play, play_of
from tellwise.game.table import Table

FOLDS, CALLS = Play(FOLD), Play(CALL)


def state_after(stacks, plays):
    batch = HandBatch.of([Table.deal(stacks, small_blind=1, big_blind=2).spot()])
    state = np.zeros(1, rules.STATE)[0]
    rules.begin(state, batch.hands[0], batch.seats)
    for play in plays:
        make_play(state, *play)
    return state


def values(state, payoff, *ranks):
    out = np.zeros(MAX_SEATS)
    settle(state, payoff, np.array([ranks]), out)
    return out[: len(ranks)].tolist()


def test_a_play_is_the_move_that_the_state_calls_for():
    state, moves = state_after((50, 50), []), []
    for play in (CALLS, CALLS, Play(RAISE, 4), Play(RAISE, 48), FOLDS):
        action = action_of(state, play)
        assert play_of(action.move, action.to) == play
        moves.append((action.move, action.paid, action.all_in))
        make_play(state, *play)
    assert moves == [
        (Move.CALL, 1, False),
        (Move.CHECK, 0, False),
        (Move.BET, 4, False),
        (Move.RAISE, 48, True),
        (Move.FOLD, 0, False),
    ]


def test_rake_and_ties_are_exact_unless_whole_chips_are_asked_for():
    state = state_after((11, 11), [Play(RAISE, 11), CALLS])
    assert showdown_values(state, Payoff.chips(rake_share=0.05), 0) == pytest.approx((-11, -0.55, 9.9))
    assert values(state, Payoff.chips(rake_share=0.05, whole_chips=True), 1, 1) == [0, -1]


def test_the_cap_is_in_chips():
    state = state_after((100, 100), [Play(RAISE, 100), CALLS])
    assert values(state, Payoff.chips(rake_share=0.05, rake_cap=2.5), 2, 1) == [97.5, -100]
    assert Payoff.after(Rake(0.05, 1.25), 2) == Payoff.chips(rake_share=0.05, rake_cap=2.5)


def test_an_uncalled_bet_is_not_raked_even_with_unlimited_stacks():
    state = state_after((MAX_CHIPS, MAX_CHIPS), [Play(RAISE, 5), CALLS, Play(RAISE, 80), FOLDS])
    assert showdown_values(state, Payoff.chips(rake_share=0.033), 0) == pytest.approx((4.67,) * 3)


def test_a_pot_without_a_flop_is_raked_only_where_the_site_does():
    state = state_after((100, 100), [Play(RAISE, 6), FOLDS])
    assert values(state, Payoff.chips(rake_share=0.1), 0, 0) == [-2, 2]
    assert values(state, Payoff.chips(rake_share=0.1, rake_preflop=True), 0, 0) == pytest.approx([-2, 1.6])


def test_side_pots_bear_the_rake_in_proportion():
    state = state_after((10, 40, 100), [Play(RAISE, 100), CALLS, CALLS])
    assert values(state, Payoff.chips(rake_share=0.1), 3, 1, 1) == pytest.approx([17, -13, -13])


def test_the_baseline_is_what_a_fold_is_worth():
    before = state_after((100, 100), [Play(RAISE, 6), Play(RAISE, 20)])
    after = state_after((100, 100), [Play(RAISE, 6), Play(RAISE, 20), FOLDS])
    assert baseline(before, CHIPS, 1) == values(after, CHIPS, 0, 0)[1] == -6


@pytest.mark.parametrize("wrong", [{"rake_share": 5}, {"rake_share": np.nan}, {"rake_cap": -1}])
def test_an_impossible_rake_is_refused(wrong):
    with pytest.raises(InputError, match="share from 0 to 1"):
        Payoff.chips(**wrong)
