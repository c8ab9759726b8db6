import numpy as np
import pytest

from tellwise import hand_rank, parse_cards
from tellwise.cards.combos import CLASS_NAMES, COMBO_CARDS, COMBO_CLASS
from tellwise.cards.equity import equity
from tellwise.errors import InputError
from tellwise.game.play import CALL
from tellwise.game.prizes import icm, prize_payoff
from tellwise.solver.preflop.tables import PAIRINGS, equities
from tellwise.solver.pushfold import push_fold
from tests.solver.preflop.lines import chance, decide

PAYOUTS = [50, 30, 20]


def test_heads_up_at_ten_big_blinds_is_the_known_equilibrium():
    push, call = push_fold([10, 10]).decisions
    assert (push.position, push.after, call.position, call.after) == ("BTN", (), "BB", ("BTN",))
    assert (push.share, call.share) == pytest.approx((0.584, 0.373), abs=0.003)


def test_heads_up_margins_and_exploitability_agree_with_plain_sums():
    solution = push_fold([8, 13], ante=0.125)
    push, call = (np.array(list(each.all_in.values())) for each in solution.decisions)
    deals, showdown = PAIRINGS / PAIRINGS.sum(), 16 * equities() - 8
    pushing = (deals * (call * showdown + (1 - call) * 1.125 + 0.625)).sum(axis=1)
    calling = (deals * push * (showdown + 1.125)).sum(axis=1)
    margins = list(solution.decisions[0].margin_bb.values())
    assert margins == pytest.approx(pushing / deals.sum(axis=1), abs=1e-3)
    gains = [(gain.clip(0) - gain * made).sum() for gain, made in ((pushing, push), (calling, call))]
    assert solution.exploitability_bb == pytest.approx(gains, abs=1e-5)


def test_every_decision_of_an_uneven_table_is_solved():
    solution = push_fold([12, 0.4, 25, 3, 15, 6], big_blind_ante=1, payouts=PAYOUTS, bounties=[5] * 6)
    assert solution.positions == ("UTG", "HJ", "CO", "BTN", "SB", "BB") and solution.unit == "prizes"
    assert len(solution.decisions) > 55 and max(solution.exploitability_bb) < 0.001
    for decision in solution.decisions:
        assert tuple(decision.all_in) == CLASS_NAMES
        for hand, margin in decision.margin_bb.items():
            assert abs(margin) < 0.1 or decision.all_in[hand] == (margin > 0) or decision.chance < 1e-3


def test_a_margin_in_money_is_the_sum_over_winning_splitting_and_losing():
    solution = push_fold([3, 10, 30, 10], payouts=PAYOUTS)
    result = equity(["AKo", solution.decision("SB").hands])
    won, split, folded = (icm([3, 10, 40 - stack, stack], PAYOUTS).values[3] for stack in (20, 10, 9))
    expected = result.wins[0] * won + result.ties[0] * split - folded
    call = solution.decision("bb", ["sb"])
    assert call.margin_money["AKo"] == pytest.approx(expected, abs=0.005)
    assert call.margin_money["AKo"] == pytest.approx(call.margin_bb["AKo"] * solution.money_per_bb, abs=1e-3)


def test_a_three_way_all_in_counts_who_else_busts():
    solved, random = push_fold([8, 12, 25, 9], payouts=PAYOUTS), np.random.default_rng(0)
    held = [solved.decision("CO"), solved.decision("SB", ["CO"])]
    weights = [np.array(list(each.all_in.values()))[COMBO_CLASS] for each in held]
    short, deep = (COMBO_CARDS[random.choice(1326, 3000, p=each / each.sum())].tolist() for each in weights)

    def worth(*others, own):
        return icm([own, *others], PAYOUTS).values[0]

    # The big blind covers the cutoff, so it is paid if the small blind knocks out both.
    calling = {"own": worth(12, 16, own=26), "deep": 20, "short, own": worth(24, 12, 16, own=2), "short": 0}
    folding = {"short": worth(17, 12, 17, own=8), "deep": worth(12, 34, own=8)}
    margins, own = [], list(parse_cards("Th9h"))
    for cards in zip(short, deep, [own] * 3000, strict=True):
        if len(seen := {card for pair in cards for card in pair}) == 6:
            board = [card for card in random.permutation(52).tolist() if card not in seen][:5]
            a, b, c = (hand_rank([*pair, *board]) + random.random() / 2 for pair in cards)
            end = "own" if c > max(a, b) else "deep" if b > a else "short, own" if c > b else "short"
            margins.append(calling[end] - folding["short" if a > b else "deep"])
    margin = solved.decision("BB", ["CO", "SB"]).margin_money["T9s"]
    assert margin == pytest.approx(np.mean(margins), abs=1) and margin < 0


def test_the_bubble_tightens_a_call_and_a_bounty_loosens_it():
    def calls(**options):
        return push_fold([10, 10, 10, 25], **options).decision("BB", ["SB"]).share

    assert calls(payouts=PAYOUTS) < calls(payouts=PAYOUTS, bounties=[20] * 4)
    assert calls(payouts=PAYOUTS) < calls() == pytest.approx(calls(payouts=[100]), abs=0.005)


def test_sound_play_at_short_stacks_agrees_in_prizes():
    payoff = prize_payoff([3000, 1000, 300, 1000], PAYOUTS)
    call = decide("3 f f", (30, 10, 3, 10), payoff=payoff)
    solved = push_fold([3, 10, 30, 10], payouts=PAYOUTS).decision("BB", ["CO"])
    assert chance(call, CALL) == pytest.approx(solved.share, abs=0.02)
    assert call.values[1] / 100 == pytest.approx(list(solved.margin_bb.values()), abs=0.05)


@pytest.mark.parametrize(
    ("stacks", "options", "message"),
    [
        ([10], {}, "2 to 10 players"),
        ([10, 0], {}, "Stack 2 is 0"),
        ([10, 10], {"ante": 25}, "in big blinds"),
        ([10, 10], {"payouts": PAYOUTS}, "only 2 players"),
        ([10, 10], {"bounties": [1, 1]}, "only in prizes"),
        ([10, 10, 10], {"payouts": [1], "bounties": [1]}, "each of the 3 players"),
        ([0.3, 0.6], {}, "nobody has a decision"),
    ],
)
def test_bad_tables_get_a_plain_message(stacks, options, message):
    with pytest.raises(InputError, match=message):
        push_fold(stacks, **options)
