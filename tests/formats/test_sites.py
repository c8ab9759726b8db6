"""What is particular to each site but PokerStars."""

from datetime import UTC, datetime
from pathlib import Path

import pytest

from tellwise.cards.card import format_cards
from tellwise.formats.sites import wpn
from tellwise.game.hand import MAX_CHIPS, Street, Structure
from tests.formats.open_formats import boards, edited
from tests.formats.transcripts import HISTORIES, cards, hands_of, load, nets


def test_ggpoker():
    drop, straddled, tournament = hands_of(HISTORIES["ggpoker"])
    assert (drop.site, drop.hand_id, drop.fast_fold) == ("ggpoker", "RC9101", True)
    assert (drop.house_added, drop.rake, drop.fees) == (100, 30, 15)
    assert nets(drop) == {"aaaa1111": -5, "bbbb2222": -310, "Hero": 355}
    assert (straddled.bring_in, straddled.big_blind, straddled.fast_fold) == (400, 200, False)
    assert nets(straddled) == {"aaaa1111": -100, "bbbb2222": -200, "cccc3333": 600, "Hero": -300}
    assert (tournament.tournament, tournament.big_blind, nets(tournament)["Hero"]) == (True, 2000, -1250)


def test_coinpoker():
    splash, bomb = hands_of(HISTORIES["coinpoker"])
    assert (splash.currency, splash.time) == ("USDT", datetime(2024, 6, 7, 17, tzinfo=UTC))
    assert nets(splash) == {"aaaa1111": -2, "Hero": 42}
    assert [seat.anonymous for seat in splash.seats] == [True, False]
    assert cards(splash) == {"Hero": ("6c6d", False)}
    assert (bomb.bomb_pot, bomb.actions[0].street, nets(bomb)["bbbb2222"]) == (True, Street.FLOP, 9)


def test_ignition():
    zone, walk, tournament, unmarked = hands_of(HISTORIES["ignition"])
    assert (zone.fast_fold, zone.small_blind, zone.big_blind, zone.rake) == (True, 10, 25, 18)
    assert zone.time == datetime(2024, 1, 5, 15, tzinfo=UTC)
    assert nets(zone) == {"Small Blind": -10, "Hero": 167, "Dealer": -175}
    assert [(seat.anonymous, seat.hero) for seat in zone.seats] == [
        (True, False),
        (False, True),
        (True, False),
    ]
    assert cards(zone) == {"Small Blind": ("7h2c", False), "Hero": ("AhQh", True), "Dealer": ("JcJd", False)}
    assert (nets(walk)["Big Blind"], walk.rake, cards(walk)["Big Blind"]) == (10, 0, ("AhQh", False))
    assert list(nets(tournament).items()) == [
        ("Small Blind", -120),
        ("Big Blind", -220),
        ("UTG", 45),
        ("Hero", 295),
    ]
    assert (unmarked.structure, unmarked.big_bet) == (Structure.FIXED_LIMIT, 400)
    assert [action.street for action in unmarked.actions] == [0, 0, 1, 1, 1]
    assert format_cards(unmarked.board) == "Qs8d3c"


def test_winamax():
    hold_up, tournament = hands_of(HISTORIES["winamax"])
    assert (hold_up.hand_id, hold_up.currency, hold_up.fast_fold) == ("94-1-1700000000", "EUR", True)
    assert (hold_up.house_added, hold_up.rake) == (100, 6)
    assert nets(hold_up) == {"Poire": -5, "Incognito 3": -50, "Pomme de pin": 149}
    assert [seat.anonymous for seat in hold_up.seats] == [False, True, False]
    assert (tournament.tournament, tournament.small_blind, tournament.big_blind) == (True, 100, 200)
    assert nets(tournament) == {"Poire": 125, "Pomme de pin": -125}


def test_wpn():
    capped, tournament = hands_of(HISTORIES["wpn"])
    assert (capped.site, capped.table, capped.cap, capped.rake, capped.fees) == (
        "wpn",
        "Orchard (Cap)",
        60,
        4,
        2,
    )
    assert nets(capped) == {"Banana split": -60, "Cherry": -2, "Apple": 56}
    assert (tournament.decimals, nets(tournament)["Apple"]) == (0, 100)
    assert cards(tournament) == {"Apple": ("Kd", True)}


def test_old_wpn():
    [hand] = hands_of(HISTORIES["wpn_old"])
    assert (hand.structure, hand.big_blind, hand.rake, hand.fees) == (Structure.FIXED_LIMIT, 200, 40, 25)
    assert hand.time == datetime(2015, 3, 4, 5, 6, 7, tzinfo=UTC)
    assert nets(hand) == {"Banana (1)": -400, "Apple": 335}
    assert cards(hand) == {"Apple": ("AhTh", False)}
    assert hands_of(HISTORIES["wpn_old"].replace("2/4", "1/2"))[0].structure == Structure.NO_LIMIT


def test_888():
    cash, walk = hands_of(HISTORIES["pacific"])
    assert (cash.site, cash.table, cash.table_size, cash.rake) == ("888", "Orchard", 6, 25)
    assert cash.time == datetime(2024, 2, 3, 10, 20, 30, tzinfo=UTC)
    assert nets(cash) == {"Banana": -25, "Damson": -200, "Elder": -75, "Apple": 275}
    assert (cash.seats[-1].stack, cards(cash)["Apple"][0], format_cards(cash.board)) == (
        148050,
        "AhKh",
        "Qd7c2s",
    )
    assert (walk.tournament, walk.currency, nets(walk)["Banana"]) == (True, "", 500)


def test_partypoker():
    joined, unposted, exported = hands_of(HISTORIES["partypoker"])
    assert (joined.small_blind, joined.big_blind, joined.rake) == (10, 25, 8)
    assert joined.time == datetime(2013, 6, 2, 13, 30, tzinfo=UTC)
    assert list(nets(joined).items()) == [("Banana", -10), ("Cherry", -75), ("Apple", 77)]
    assert joined.seats[1].stack == MAX_CHIPS
    assert nets(unposted) == {"Banana": -125, "Cherry": -225, "Apple": 350}
    assert (exported.currency, exported.rake, nets(exported)["Player2"]) == ("USD", 300, 9700)
    assert [seat.anonymous for seat in exported.seats] == [True, False]
    assert cards(exported) == {"Player2": ("KsTh", True), "Hero": ("Ad5d", True)}


def test_partypoker_rounds_huge_wagers_but_not_their_totals():
    text = "***** Hand History For" + HISTORIES["partypoker"].partition("***** Hand History For")[2]
    text = text.replace("$100", "$20000001").replace("$197", "$39999999")
    [hand] = hands_of(text.replace("99.50 to 100", "19999999.50 to 20000000").replace("(99)", "(19999999)"))
    assert (hand.exact, nets(hand)["Hero"]) == (False, -2_000_000_100)
    assert all(action.all_in for action in hand.actions)


GERMAN = """PokerStars Hand Nr. 123456789: Hold'em No Limit (0,05 $/0,10 $) - 01.02.2024 10:00:00 MEZ
Tisch 'Obstgarten' 6-max Platz Nr. 1 ist der Button
Platz 1: Apfel (10 $ in Chips)
Platz 2: Birne (10 $ in Chips)
"""
RUSSIAN = """Раздача PokerStars №123456789: Холдем Безлимитный ($0.05/$0.10) - 01.02.2024 10:00:00 MSK
Стол 'Сад' 6-max Баттон на месте №1
Место 1: Яблоко ($10 фишек)
Место 2: Груша ($10 фишек)
"""


@pytest.mark.parametrize(
    ("text", "reason", "advice"),
    [
        (GERMAN, "other_language", "to English"),
        (RUSSIAN, "other_language", "to English"),
        ("PokerStars Tournament #77, No Limit Hold'em\nBuy-In: $5/$1\n9 players\n", "incomplete", "summary"),
        ("Apple: folds\n*** SUMMARY ***\n", "incomplete", "first line"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(text, reason, advice):
    hands, [skip] = load(text)
    assert (hands, skip.reason) == ([], reason)
    assert advice in skip.detail


@pytest.mark.parametrize(
    "changes",
    [
        ("888poker Hand", "888poker.ca-on Hand"),
        ("***** 888poker", "**** 888.de"),
        ("Apple collected", "First runout Apple collected"),
        ("Тh, Кh", "Eh, Kh", "Дd", "Dd"),
    ],
)
def test_888_as_other_clients_word_it(changes):
    assert hands_of(edited(HISTORIES["pacific"], *changes)) == hands_of(HISTORIES["pacific"])


def test_888_play_money_has_no_currency():
    assert hands_of(edited(HISTORIES["pacific"], "Real Money", "Play Money"))[0].currency == ""


@pytest.mark.parametrize(
    ("seller", "old", "new", "expected", "kept"),
    [
        (
            "Hero",
            "$0, lost $100",
            "$60, bet $100, collected $60, net -$40",
            {"Hero": -4000, "Player2": 9700},
            0,
        ),
        (
            "Player2",
            "$197, bet $100, collected $197, net +$97",
            "$60, bet $100, collected $60, net -$40",
            {"Hero": -10000, "Player2": -4000},
            19700,
        ),
    ],
)
def test_partypoker_cash_out(seller, old, new, expected, kept):
    sale = ("Cash-out Premium % is 1.0", "opted for cash-out", "probabilty is 30.76", "Cashout Amount is 60")
    flop = "** Dealing Flop ** : [ 9h"
    text = edited(
        HISTORIES["partypoker"],
        *(flop, "".join(f"{seller} {line}\n" for line in sale) + flop),
        *(f"{seller} balance {old}", f"{seller} Cashed out  balance {new}"),
    )
    hand = hands_of(text)[2]
    assert (nets(hand), hand.house_kept, hand.rake) == (expected, kept, 300)


def test_partypoker_newcomer_listed_with_no_chips():
    text = edited(
        HISTORIES["partypoker"], "Cherry has joined", "Seat 3: Cherry ( $0 USD )\nCherry has joined"
    )
    assert nets(hands_of(text)[0]) == nets(hands_of(HISTORIES["partypoker"])[0])


def test_wpn_runs_it_twice():
    start, _, rest = HISTORIES["wpn"].partition("*** TURN ***")
    runs = """\
*** RUN IT TWICE ***
*** TURN 1 *** [2c 7d 9h] [3s]
Main pot 1 $0.58 | Rake $0.03
*** RIVER 1 *** [2c 7d 9h 3s] [4d]
*** SHOW DOWN 1 ***
Apple shows [Ac As] (a pair of Aces)
Banana split shows [Kc Ks] (a pair of Kings)
Apple collected $0.58 from main pot 1
*** TURN 2 *** [2c 7d 9h] [Kd]
*** RIVER 2 *** [2c 7d 9h Kd] [5h]
*** SHOW DOWN 2 ***
Banana split collected $0.58 from main pot 2
"""
    hand = hands_of(start + runs + rest[rest.index("*** SUMMARY") :])[0]
    assert boards(hand) == ["2c7d9h3s4d", "2c7d9hKd5h"]
    assert nets(hand) == {"Apple": -2, "Banana split": -2, "Cherry": -2}


def test_a_converter_that_names_players_by_seat_makes_no_false_players():
    hand = hands_of(HISTORIES["pokerstars"].replace("Apple", "Hero").replace("Banana", "Seat 2"))[0]
    assert [seat.name for seat in hand.seats if seat.anonymous] == ["Seat 2"]


def test_a_tracker_s_export_has_the_site_key_of_the_original():
    text = edited(HISTORIES["partypoker"], "9801 *****", "9801 ***** (Winning Poker)")
    assert hands_of(text)[0].site == "wpn"


def test_old_wpn_shows_pot_limit_by_its_wagers():
    hand = (Path(__file__).parent / "histories" / "wpn_old.txt").read_text().split("\n\n")[0] + "\n\n"
    hand = hand.replace("2/4", "1/2")
    potted, over = (hand.replace("raises (3)", f"raises ({added})") for added in (5, 6))

    def structures(text):
        return {each.structure for each in wpn.read(text)}

    assert structures(potted * 8) == {Structure.POT_LIMIT}
    assert structures(potted * 8 + over) == structures(potted + hand * 7) == {Structure.NO_LIMIT}
