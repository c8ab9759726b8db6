"""Tournament hands are valued by their stage. The expected figures are worked by hand."""

import pytest

from tellwise import (
    InputError,
    Library,
    StatFilter,
    advise,
    correct_tournament,
    icm,
    list_tournaments,
    results,
)
from tellwise.analysis.advice.asking import find_decision
from tellwise.analysis.spots.own_hands import latest_seats
from tellwise.analysis.spots.pressure import pressure_at
from tellwise.game.play import FOLD
from tellwise.library.search import find_hands
from tellwise.library.tournaments.curves import bundled_curves
from tellwise.library.tournaments.stage import stage_of
from tests.library.spins import give, hands, summary

STACK = 10_000


@pytest.fixture
def library(tmp_path):
    return Library(tmp_path / "library")


def duel(title, *, hand=1, event=5, stacks=(STACK,) * 3, blind=2, wins=None, rival="aa11"):
    """A GGPoker hand in which the button pushes, and the hero calls from the big blind or, by default, folds.

    The blinds are so small that a call needs half the pot in chips.
    """
    pushed, called = stacks[0], min(stacks[0], stacks[2])
    text = (
        f"Poker Hand #TM{event}{hand:03}: Tournament #{event}, {title} Hold'em No Limit - "
        f"Level1({blind // 2}/{blind}) - 2026/03/08 20:{hand:02}:00\nTable '1' 3-max Seat #1 is the button\n"
        f"Seat 1: {rival} ({pushed} in chips)\nSeat 2: bb22 ({stacks[1]} in chips)\n"
        f"Seat 3: Hero ({stacks[2]} in chips)\nbb22: posts small blind {blind // 2}\n"
        f"Hero: posts big blind {blind}\n*** HOLE CARDS ***\nDealt to Hero [9c 6d]\n"
        f"{rival}: raises {pushed - blind} to {pushed} and is all-in\nbb22: folds\n"
    )
    if wins is None:
        pot = 2 * blind + blind // 2
        text += f"Hero: folds\nUncalled bet ({pushed - blind}) returned to {rival}\n"
        text += f"{rival} collected {pot} from pot\n"
    else:
        pot, board = 2 * called + blind // 2, "9h 9d 2s 3s 6h" if wins else "Ah Jd 2s 3s 8h"
        text += f"Hero: calls {called - blind}\n{rival}: shows [As Kd]\nHero: shows [9c 6d]\n"
        text += f"*** FLOP *** [{board[:8]}]\n*** TURN *** [{board[:8]}] [{board[9:11]}]\n"
        text += f"*** RIVER *** [{board[:11]}] [{board[12:]}]\n"
        text += f"{'Hero' if wins else rival} collected {pot} from pot\n"
    return f"{text}*** SUMMARY ***\nTotal pot {pot} | Rake 0\n\n"


def spot_at(library, hand_id="TM5001"):
    return find_decision(library, hand_id, 2, None, None, None)


def knockout(library, kind, **typed):
    """180 players pay 5 for the prizes and 5 for a bounty. The winner takes all, so chips are linear."""
    give(library, hands=duel("Harbour $10.87"))
    terms = {"entrants": 180, "payouts": "900", "starting_bounty": 5, "bounty_kind": kind}
    correct_tournament(library, "5", **terms | {"left": 180, "hand": "TM5001"} | typed)
    return pressure_at(spot_at(library))


def test_a_chip_is_worth_its_share_of_the_bounties_at_other_tables_too(library):
    # A stack is worth 10. Winning makes two stacks of the 1,795 still in play, and 5 at once.
    found = knockout(library, "fixed")
    assert found.needed_in_chips == pytest.approx(0.5, abs=2e-4)
    assert found.needed_in_prizes == pytest.approx(10 / (2 * 1795 / 180 + 5), abs=1e-3)  # 40.1%
    assert found.bubble_factors[1].factor == pytest.approx(10 / (2 * 1795 / 180 + 5 - 10), abs=3e-3)


def test_the_half_of_a_progressive_bounty_that_goes_on_the_head_stays_in_play(library):
    found = knockout(library, "progressive")
    assert found.needed_in_prizes == pytest.approx(10 / (2 * 1797.5 / 180 + 2.5), abs=1e-3)  # 44.5%


def test_heads_up_the_winner_collects_both_heads_in_full(library):
    give(library, hands=hands().replace("(490 in chips)", "(490 in chips, $4 bounty)"))
    correct_tournament(library, "71", payouts="20, 10")
    payoff = find_decision(library, "712", 0, None, None, None).payoff()
    assert payoff.chip_worth * 1500 == pytest.approx(10 + 4)


def test_a_mystery_bounty_pays_nothing_before_the_money(library):
    found = knockout(library, "mystery")
    assert found.needed_in_prizes == pytest.approx(0.5, abs=1e-3)
    assert "not paid yet" in spot_at(library).notes[-1]


def test_in_the_money_a_mystery_bounty_pays_the_mean_of_the_pool(library):
    found = knockout(library, "mystery", payouts="20x45", left=15)
    assert [each.bounty for each in found.bubble_factors] == [900 / 20] * 2


def test_ggpokers_mystery_and_progressive_bounties_are_told_by_their_names(library):
    titles = "$25 Box [Mystery Bounty]", "$25 Heater [Bounty]", "$8 Satellite to $50 Bounty, 2 Seats"
    give(library, **{f"f{at}": duel(title, event=at) for at, title in enumerate(titles, 1)})
    stages = {hand.tournament_id: stage_of(library, hand) for hand in library.hands()}
    assert [(stages[at].bounty_kind, stages[at].bounty_share) for at in "123"] == [
        ("mystery", 1),
        ("progressive", 0.5),
        (None, 1),
    ]
    assert stages["3"].payouts[0] == stages["3"].payouts[1] and len(stages["3"].payouts) == 2


def test_ggpokers_progressive_bounties_grow_with_each_knockout_and_with_a_newcomers_stack(library):
    title = "$25 Heater [Bounty]"
    later = duel(title, hand=2, stacks=(4 * STACK, STACK - 1, 2 * STACK + 1), rival="cc33")
    give(library, hands=duel(title, wins=True) + later)
    # Half of the 23 after the fee is the bounty. Four stacks took three knockouts, and so about doubled it.
    assert stage_of(library, library.hand("TM5002")).bounties == pytest.approx((11.5, 11.5 * 1.5, 23))


def test_bounties_count_without_any_payouts_on_record(library):
    title = "$25 Heater [Bounty]"
    short = duel(title, hand=2, stacks=(7000, 25_000, 21_000), blind=1000, rival="cc33")
    give(library, hands=duel(title) + short)
    spot = spot_at(library, "TM5002")
    found = pressure_at(spot)
    assert found.needed_in_chips == pytest.approx(6000 / 14_500)
    assert found.needed_in_prizes < 0.36 and found.bubble_factors[1].covered
    assert "Estimated: entrants, players left, payouts, bounties" in spot.notes[-1]


def test_bubble_factors_at_a_last_table_follow_from_icm(library):
    give(library, hands=duel("Harbour $10", stacks=(5000, 2000, 3000)))
    correct_tournament(library, "5", entrants=3, payouts="65, 35")
    now, won = (icm(stacks, (65, 35)).values[2] for stacks in ([5000, 2000, 3000], [2000, 2000, 6000]))
    found = pressure_at(spot_at(library))
    assert (found.stage.name, found.bubble_factors[1].factor) == ("bubble", pytest.approx(now / (won - now)))


def test_on_a_satellites_bubble_a_safe_stack_calls_with_nothing(library):
    give(library, hands=duel("$10 Satellite to $40 Main, 2 Seats", stacks=(14_000, 1000, 14_000)))
    correct_tournament(library, "5", entrants=3, paid=2)
    assert pressure_at(spot_at(library)).needed_in_prizes > 0.95


def test_a_spin_that_the_winner_takes_is_valued_in_chips_without_a_word_of_icm(library):
    give(
        library,
        hands=hands(silent=True),
        large=hands(72, silent=True),
        summary=summary(72).replace("Pool: $30", "Pool: $100").replace("$30.00 (100%)", "still playing"),
    )
    small, large = (find_decision(library, hand_id, 0, None, None, None) for hand_id in ("711", "721"))
    assert small.payoff().unit == "chips" and "ICM" not in small.notes[-1]
    assert large.stage.payouts == (80, 20)


@pytest.mark.parametrize("entrants", [2, 6, 9, 18, 21, 45, 180, 1000, 50_000])
def test_estimated_payouts_share_out_the_pool_and_never_rise(entrants):
    shares = bundled_curves().shares(entrants)
    assert shares.sum() == pytest.approx(1) and (shares[:-1] >= shares[1:]).all()
    assert len(shares) < entrants and shares[-1] * entrants > 1


def test_a_field_past_the_limit_is_valued_like_a_smaller_one(library):
    give(library, hands=duel("Harbour $10"))
    needed = []
    for entrants in (9000, 40_000):
        correct_tournament(library, "5", entrants=entrants)
        needed.append(pressure_at(spot_at(library)).needed_in_prizes)
    assert 0.5 < needed[0] < 0.55 and needed[1] == pytest.approx(needed[0], abs=0.005)


def test_a_correction_for_a_name_reaches_its_other_events_but_yields_to_their_own(library):
    give(
        library,
        **{f"f{at}": duel(title, event=at) for at, title in enumerate(("A $10", "A $10", "B $10"), 1)},
    )

    def entrants():
        return [stage_of(library, library.hand(f"TM{at}001")).entrants for at in (1, 2, 3)]

    [usual] = {*entrants()}
    correct_tournament(library, "1", entrants="1.200", all_of_name=True)
    correct_tournament(library, "1", entrants=50)
    assert entrants() == [50, 1200, usual] and len(list_tournaments(library)) == 3
    correct_tournament(library, "2", all_of_name=True, reset=True)
    assert (
        entrants()[::2] == [50, usual] and "entrants" in stage_of(library, library.hand("TM2001")).estimated
    )


@pytest.mark.parametrize(
    "typed",
    [
        {"entrants": 2},
        {"entrants": "many"},
        {"entrants": 9, "paid": 10},
        {"left": 5},
        {"left": 2, "hand": "TM5001"},
        {"bounty_kind": "big"},
        {"place": 1, "all_of_name": True},
    ],
)
def test_an_impossible_correction_is_refused(library, typed):
    give(library, hands=duel("Harbour $10"))
    with pytest.raises(InputError):
        correct_tournament(library, "5", **typed)


def test_an_early_bust_won_no_prize_but_a_deep_one_is_unknown(library):
    deep = duel("C $10", event=3, hand=2, stacks=(200_000,) * 3, blind=10_000, wins=False)
    give(
        library,
        a=duel("A $10", event=1, wins=False),
        b=duel("B $10", event=2),
        c=duel("C $10", event=3) + deep,
    )
    correct_tournament(library, "2", prize=30)
    [total] = results(library).tournaments
    assert (total.count, total.unknown, total.roi) == (2, 1, 0.5)


def test_the_filter_chooses_hands_by_their_stage(library):
    deep = duel("C $10", hand=2, stacks=(200_000,) * 3, blind=10_000)
    give(library, hands=duel("C $10") + deep)

    def chosen(stage):
        return [found.hand.hand_id for found in find_hands(library, where=StatFilter(stage=stage))]

    assert (chosen("early"), chosen("ITM"), chosen("bubble")) == (["TM5001"], ["TM5002"], [])
    correct_tournament(library, "5", paid=9, left=10, hand="TM5002")
    assert chosen("bubble") == ["TM5002"]
    assert [len(seats) for _, seats in latest_seats(library, None, StatFilter(stage="bubble"), 9)] == [1]


def test_the_model_expects_more_folds_on_a_bubble_than_for_chips(library):
    give(library, hands=duel("Harbour $10", stacks=(5000, 500, 3000), blind=400))
    correct_tournament(library, "5", entrants=3, payouts="50, 50")
    bubble, chips = (find_decision(library, "TM5001", 2, None, None, None, each) for each in (None, []))
    assert bubble.node.strategy.frequencies[FOLD] > chips.node.strategy.frequencies[FOLD] + 0.02


def test_advice_carries_the_pressure_only_in_prizes(library):
    give(library, hands=duel("$25 Heater [Bounty]", stacks=(7000, STACK, STACK), blind=1000))
    prizes, chips = (advise(library, "TM5001", step=2, payouts=each).pressure for each in (None, []))
    assert chips is None and prizes.needed_in_prizes < prizes.needed_in_chips


def test_an_event_whose_whole_buy_in_goes_to_bounties_has_values_too(library):
    give(library, hands=duel("Harbour $10"))
    correct_tournament(library, "5", entrants=3, starting_bounty=10, bounty_kind="fixed")
    # A stack is worth a third of three bounties. A win pays one, and leaves two thirds of the other two.
    assert pressure_at(spot_at(library)).needed_in_prizes == pytest.approx(10 / (10 + 40 / 3), abs=1e-3)
