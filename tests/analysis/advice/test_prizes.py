"""Advice in a tournament's prizes."""

import dataclasses

import pytest

from tellwise import InputError, Library, advise, correct_tournament, parse_cards, plan, review
from tellwise.analysis.advice.asking import find_decision
from tellwise.analysis.spots.stakes import read_payouts
from tellwise.game.prizes import icm
from tellwise.game.table import Table
from tests.library.spins import give, hands
from tests.solver.preflop.lines import table_after

PAYOUTS = (50, 30, 20)
# The chip leader pushes into a middle stack, while a player with 1.5 big blinds is about to bust.
STACKS = (25, 12, 1.5, 15)
BUBBLE = table_after("f f 12", STACKS).spot()


@pytest.fixture
def library(tmp_path):
    return Library(tmp_path / "library")


def test_on_the_bubble_a_call_can_win_chips_and_lose_money(library):
    chips, prizes = (advise(library, BUBBLE, cards="AsTd", trust=0, payouts=each) for each in (None, PAYOUTS))
    assert (chips.unit, chips.money_per_bb, chips.best, chips.options[1].ev_money) == ("chips", None, 1, None)
    assert (prizes.unit, prizes.best) == ("prizes", 0)
    call = prizes.options[1]
    assert call.ev_money == pytest.approx(call.ev_bb * 100 / 53.5) and call.ev_money < 0
    assert advise(library, BUBBLE, cards="KsKd", payouts=PAYOUTS).best == 1

    folding, winning = (icm(stacks, PAYOUTS).values[1] for stacks in ([26, 11, 1.5, 15], [13, 24, 1.5, 15]))
    assert f"46% equity in chips, and {folding / winning:.0%} in prizes" in prizes.reasons[0]


def test_a_plan_gives_its_gain_in_money(library):
    found = plan(library, BUBBLE, trust=0.8, payouts=PAYOUTS)
    assert found.gain_money == pytest.approx(found.gain_bb * found.money_per_bb) and found.gain_money > 0


def test_a_stored_hand_takes_its_tournaments_payouts_and_bounties(library, tmp_path):
    (file := tmp_path / "hands.txt").write_text(
        hands().replace("(490 in chips)", "(490 in chips, $2 bounty)")
    )
    library.import_paths([file])
    correct_tournament(library, "71", payouts="20, 10")
    first, last = (find_decision(library, hand.hand_id, 0, None, None, None) for hand in library.hands())
    assert first.payoff().payouts.tolist() == [20 + 3, 10] and "3 players left" in first.notes[-1]
    assert (last.payoff().payouts.tolist(), last.payoff().bounties.tolist()) == ([11], [1, 0])
    assert find_decision(library, "711", 0, None, None, None, read_payouts(" Chips")).payoff().unit == "chips"


def test_a_drills_copy_of_a_stored_hand_may_come_after_places_were_paid(library):
    give(library, hands=hands())
    correct_tournament(library, "71", payouts="15, 10, 5")
    copy = Table(library.hand("712"), step=0).spot()
    assert find_decision(library, copy, None, None, None, None).payoff().payouts.tolist() == [5]


def test_payouts_that_cannot_count_say_why(library):
    with pytest.raises(InputError, match="5 places are paid, but only 4"):
        advise(library, BUBBLE, cards="AsTd", payouts=read_payouts("50, 4x10"))
    for hand, payouts, words in (
        (dataclasses.replace(BUBBLE, currency="USD"), PAYOUTS, "cash game"),
        (dataclasses.replace(BUBBLE, tournament=True), None, "payouts are not known"),
        (BUBBLE, (10,) * 4, "the same prize"),
    ):
        spot = find_decision(library, hand, None, None, None, None, payouts)
        assert spot.payoff().unit == "chips" and words in spot.notes[-1]


def test_review_tells_a_call_that_loses_money_from_a_good_one(library):
    def called(cards):
        holes = [parse_cards(each) for each in ("9h8h", cards, "", "")]
        hand = table_after("f f 12 c", STACKS).finish(holes, [parse_cards("2c3d7sJcQd")])
        return dataclasses.replace(hand, site="home", hand_id=cards, tournament=True)

    library.add([called("AsTd"), called("KsKd")])
    caller = library.hand("AsTd").seats[1].name
    assert review(library, caller).mistakes == ()
    [mistake] = review(library, caller, payouts=PAYOUTS).mistakes
    assert (mistake.hand_id, mistake.kind, mistake.best, mistake.unit) == (
        "AsTd",
        "mistake",
        "fold",
        "prizes",
    )
    assert mistake.loss_money == pytest.approx(mistake.loss_bb * 100 / 53.5) and mistake.loss_money > 1
