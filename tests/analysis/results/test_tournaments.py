import numpy as np
import pytest

from tellwise import Library, StatFilter, list_tournaments, results
from tellwise.analysis.results.tournaments import (
    _roi_interval,
    key_points,
    stack_over_time,
    tournament_results,
)
from tellwise.library.tournaments.listing import find_tournament
from tests.formats.test_events import SUMMARIES
from tests.library.spins import give, hands, summary


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    library = Library(tmp_path_factory.mktemp("events") / "library")
    play = summary(75).replace("$", "").replace(" USD", "")
    give(library, a=hands(), b=summary(72, day=2, won=False), c=hands(73, day=3, silent=True), d=play)
    give(library, e=SUMMARIES["winamax"])
    return library


def test_currencies_stay_apart_and_what_is_unknown_is_not_counted(library):
    found = {each.currency: each for each in results(library).tournaments}
    assert {name: (each.count, each.buy_ins, each.prizes) for name, each in found.items()} == {
        "USD": (2, 20, 30),
        "EUR": (1, 4, 27.37),
        "play": (1, 10, 30),
    }
    usd = found["USD"]
    assert (usd.profit, usd.roi, usd.low, usd.fees, usd.in_the_money) == (10, 0.5, None, 1.6, 0.5)
    assert (usd.unknown, usd.unknown_buy_ins, usd.finishes["1st"], usd.finishes["2nd"]) == (1, 10, 1, 1)
    assert (found["EUR"].entries, found["EUR"].bounties, found["EUR"].finishes["top 10%"]) == (2, 6.22, 1)


def test_chips_won_in_spins_are_adjusted_for_all_ins(library):
    usd = results(library).tournaments[0]
    # Aces hold 82.6% against kings of their suits, and queens 53.8% against ace-king of another suit.
    expected = 0.826 * 1010 - 500 + 0.538 * 980 - 490
    assert (usd.spins, usd.chips_per_spin) == (2, 1000)
    assert usd.adjusted_chips_per_spin == pytest.approx(expected, abs=8)


@pytest.mark.parametrize("by", ["buy-in", "kind", "month", "player"])
def test_groups_add_up(library, by):
    groups = tournament_results(library, list_tournaments(library), by=by)
    for total in results(library).tournaments:
        own = [each for each in groups if each.currency == total.currency]
        assert (sum(each.count for each in own), sum(each.profit for each in own)) == (
            total.count,
            total.profit,
        )


def test_filters(library):
    def numbers(*player, **conditions):
        return [
            each.tournament_id
            for each in list_tournaments(library, *player, where=StatFilter.parse(**conditions))
        ]

    assert numbers(since="2026-03-02", until="2026-03-03") == ["72", "73"]
    assert numbers(site="winamax") == numbers(currency="eur") == ["5500321"]
    assert numbers("Birch") == numbers(tournament=False) == []
    assert results(library, where=StatFilter(positions=("BB",))).tournaments == ()


def test_the_stack_over_time_and_the_key_hand(library):
    points = stack_over_time(library, find_tournament(library, "71"))
    assert [(each.stack, each.net) for each in points] == [(500, 510), (1010, 490)]
    assert key_points(points, most=1) == points[:1]


@pytest.mark.parametrize(
    "prizes",
    [[45, 27, 18] + [0] * 6, [230, 160, 120, 90, 70, 55, 45, 35, 25] + [15] * 5 + [0] * 86],
    ids=["9 players", "100 players"],
)
def test_the_interval_of_roi_covers_the_truth(prizes):
    draws, truth = np.random.default_rng(1).choice(prizes, (400, 200)), np.mean(prizes) / 10 - 1
    intervals = [_roi_interval(np.full(200, 10.0), each) for each in draws]
    assert 0.93 < np.mean([low <= truth <= high for low, high in intervals]) < 0.99


def test_one_large_prize_does_not_prove_a_winner():
    low, high = _roi_interval(np.full(40, 2.0), np.array([1000, 5, 5] + [0] * 37))
    assert low < 0 < 1010 / 80 - 1 < high


def test_a_knockout_without_hands_says_that_it_knows_of_no_bounties(tmp_path):
    library = Library(tmp_path / "library")
    give(library, told=SUMMARIES["pokerstars"].replace("4400123", "1"))
    give(library, untold=SUMMARIES["pokerstars"].partition("You collected")[0])
    told, untold = (find_tournament(library, number) for number in ("1", "4400123"))
    assert told.profit is not None and not told.notes
    assert (untold.bounties, untold.profit, len(untold.notes)) == (None, None, 1)


OLD_WINAMAX = """Winamax Poker - Tournament summary : {name}({number})
Player : Apple
Buy-In : {buy_in}
Registered players : 40
Mode : tt
Type : {kind}
Prizepool : 180€
Tournament started 2016/03/04 18:30:01 UTC
You finished in {place}th place
{won}
"""
SHOVE = """Winamax Poker - Tournament "Hunt" buyIn: 2.25€ + 2.25€ + 0.50€ level: 1 - \
HandId: #9-{hand}-17 - Holdem no limit (10/20) - 2016/03/04 18:4{hand}:00 UTC
Table: 'Hunt(81)#1' 6-max (real money) Seat #1 is the button
Seat 1: Apple ({own})
Seat 2: {rival} ({theirs})
*** ANTE/BLINDS ***
Apple posts small blind 10
{rival} posts big blind 20
Dealt to Apple [{cards}]
*** PRE-FLOP ***
Apple raises {by} to {own} and is all-in
{rival} calls {call}
*** FLOP *** [2c 7d 9s]
*** TURN *** [2c 7d 9s][Jh]
*** RIVER *** [2c 7d 9s Jh][3c]
*** SHOW DOWN ***
Apple shows [{cards}]
{rival} shows [Kh Kd]
{winner} collected {pot} from pot
*** SUMMARY ***
Total pot {pot} | No rake

"""


def shove(hand, rival, own, theirs, *, wins):
    cards, winner = ("Ah Ad", "Apple") if wins else ("Qh Qd", rival)
    amounts = {"own": own, "theirs": theirs, "by": own - 20, "call": own - 20, "pot": 2 * own}
    return SHOVE.format(hand=hand, rival=rival, cards=cards, winner=winner, **amounts)


def test_an_old_winamax_knockout_gets_its_bounties_from_the_hands(tmp_path):
    library = Library(tmp_path / "library")
    terms = {"name": "Hunt", "number": 81, "buy_in": "2.25€ + 0.50€", "kind": "knockout"}
    give(library, summary=OLD_WINAMAX.format(**terms, place=30, won=""))
    alone = find_tournament(library, "81")
    assert (alone.cost, alone.bounties, alone.profit) == (None, None, None)
    give(library, first=shove(1, "Birch", 500, 500, wins=True))
    unfinished = find_tournament(library, "81")
    assert (unfinished.cost, unfinished.profit) == (5, None)
    give(library, last=shove(2, "Cedar", 1000, 3000, wins=False))
    whole = find_tournament(library, "81")
    assert (whole.cost, whole.fee, whole.bounty, whole.bounties, whole.profit) == (5, 0.5, 2.25, 2.25, -2.75)


def test_a_ticket_without_a_value_is_unknown_until_its_event_is_played(tmp_path):
    library, terms = Library(tmp_path / "library"), {"kind": "normal", "place": 4}
    step = OLD_WINAMAX.format(name="Step", number=1, buy_in="0.90€ + 0.10€", won="You won Big Day", **terms)
    give(library, step=step)
    ticket = find_tournament(library, "1")
    assert (ticket.ticket, ticket.prize, ticket.profit) == ("Big Day", None, None)
    give(library, final=OLD_WINAMAX.format(name="BIG DAY", number=2, buy_in="9€ + 1€", won="", **terms))
    assert find_tournament(library, "1").profit == 9
