import itertools

import numpy as np
import pytest

from tellwise.errors import InputError
from tellwise.game.payoff import CHIPS, baseline, settle
from tellwise.game.prizes import icm, prize_payoff
from tellwise.game.table import Table


def by_every_order(stacks, payouts):
    values = np.zeros(len(stacks))
    for order in itertools.permutations(range(len(stacks))):
        chips = np.array(stacks, float)[list(order)]
        values[list(order[: len(payouts)])] += np.prod(chips / chips[::-1].cumsum()[::-1]) * np.array(payouts)
    return values


@pytest.mark.parametrize("count", range(2, 8))
def test_values_equal_the_sum_over_all_finishing_orders(count):
    random = np.random.default_rng(count)
    stacks = random.integers(1, 10_000, count).tolist()
    for places in {1, count // 2, count}:
        payouts = sorted(random.integers(1, 100, places).tolist(), reverse=True)
        result = icm(stacks, payouts)
        assert result.exact and result.values == pytest.approx(by_every_order(stacks, payouts), rel=1e-12)


def test_sampled_values_lie_within_their_errors():
    stacks, payouts = [*range(100, 1300, 100), 100, 100], [40, 25, 15, 10, 6, 4]
    sampled = icm(stacks, payouts, samples=20_000)
    misses = (np.array(sampled.values) - icm(stacks, payouts).values) / sampled.errors
    assert not sampled.exact and 0.4 < misses.std() < 1.8 and abs(misses).max() < 3.5
    assert sampled.values[0] == sampled.values[-1] and sum(sampled.values) == pytest.approx(100)
    assert icm(range(1, 22), payouts).samples > 0


def test_bounties_go_by_the_share_of_chips():
    assert icm([3, 1], [10], bounties=[2, 6]).values == pytest.approx((13.5, 4.5))


@pytest.mark.parametrize(
    ("stacks", "payouts", "message"),
    [
        ([5, 3, 2], [20, 30, 50], "Place 2 pays 30, more than place 1 with 20"),
        ([5, 3], [50, 30, 20], "3 places are paid, but only 2 players"),
        ([5, 3], [0, 0], "At least one"),
        ([5, 3], [5, -1], "Payout 2 is -1"),
        ([5, float("nan")], [1], "Stack 2 is nan"),
        ([5, 0], [1], "Stack 2 is 0"),
        ([5], [1], "2 to 10,000 players"),
    ],
)
def test_bad_input_gets_a_plain_message(stacks, payouts, message):
    with pytest.raises(InputError, match=message):
        icm(stacks, payouts)


def money_after(stacks, ranks, payouts, **options):
    """Put everyone with a rank all-in, and return what each seat is then worth beyond the last prize."""
    table, payoff = Table.deal(stacks, small_blind=1, big_blind=2), prize_payoff(stacks, payouts, **options)
    while (seat := table.actor) is not None:
        if ranks[seat] and table.raise_bounds:
            table.bet_or_raise(table.raise_bounds[1])
        else:
            table.check_or_call() if ranks[seat] else table.fold()
    values = np.zeros(12)
    settle(table._state, payoff, np.array([ranks]), values)
    return (values[: len(stacks)] + stacks) * payoff.chip_worth


def test_a_hand_is_settled_by_the_stacks_that_it_leaves():
    values = money_after([100, 300, 200, 400], [1, 2, 0, 0], [50, 30, 20])
    assert values == pytest.approx([0, *icm([400, 200, 400], [50, 30, 20]).values])


def test_of_two_who_bust_the_larger_stack_finishes_higher():
    assert money_after([100, 200, 700], [2, 1, 3], [50, 30, 20]) + 20 == pytest.approx([20, 30, 50])
    assert money_after([100, 100, 700], [2, 1, 3], [50, 30, 20]) + 20 == pytest.approx([25, 25, 50])


def test_a_bounty_goes_to_the_winner_of_its_owners_last_pot():
    stacks, ranks = [100, 300, 600], [3, 1, 2]
    with_bounty = money_after(stacks, ranks, [100], bounties=[0, 7, 0])
    assert with_bounty - money_after(stacks, ranks, [100]) == pytest.approx([0, 0, 7])


def test_other_tables_count_as_in_the_exact_sum():
    elsewhere, payouts = [50, 900, 300, 250, 120, 700, 80, 400], [30, 20, 14, 10, 8, 6, 5, 4, 3, 3, 3]
    values = money_after([100, 300, 200, 400], [1, 2, 0, 0], payouts, elsewhere=elsewhere)
    assert values == pytest.approx([0, *icm([400, 200, 400, *elsewhere], payouts).values[:3]], rel=0.002)


def test_winner_takes_all_is_chips():
    table = Table.deal([100, 300, 200], small_blind=1, big_blind=2)
    assert baseline(table._state, prize_payoff([100, 300, 200], [9]), 1) == pytest.approx(-2)
    assert baseline(table._state, CHIPS, 1) == -2


def test_equal_payoffs_can_be_keys():
    assert len({CHIPS, prize_payoff([1, 2, 3], [5, 3]), prize_payoff([1, 2, 3], [5, 3])}) == 2
    with pytest.raises(InputError, match="nothing to play for"):
        prize_payoff([1, 2], [5, 5])
