"""PokerStars in Spanish, Unibet, Betclic and PokerTracker's exports."""

from datetime import UTC, datetime

import pytest

from tellwise.formats.readers import decode
from tellwise.formats.sites import stars_languages
from tellwise.formats.sites.stars_languages import Language
from tests.formats.transcripts import HISTORIES, cards, hands_of, load, nets

SPANISH = HISTORIES["pokerstars_spanish"]


def heroes(hands):
    return [seat.name for hand in hands for seat in hand.seats if seat.hero]


def test_spanish():
    [hand] = hands_of(SPANISH)
    assert (hand.site, hand.tournament, hand.table_size) == ("pokerstars", True, 3)
    assert hand.time == datetime(2026, 2, 2, 23, 7, 22, tzinfo=UTC)
    assert nets(hand) == {"Manzana": -400, "Poire": -20, "Limón": 420}
    assert cards(hand) == {"Limón": ("AhKh", True), "Manzana": ("QsQd", False)}


def test_spanish_after_english_and_in_the_wrong_encoding():
    english = HISTORIES["pokerstars"]
    assert hands_of(f"{english}\n{SPANISH}") == hands_of(english) + hands_of(SPANISH)
    [hand] = hands_of(decode(SPANISH.encode("cp1252")))
    assert sorted(nets(hand).values()) == [-400, -20, 420]


@pytest.mark.parametrize("name", ["se retira", "a: pasa", "Mesa 7", "y está all-in"])
def test_a_name_may_be_a_spanish_phrase(name):
    assert nets(hands_of(SPANISH.replace("Poire", name))[0])[name] == -20


def test_a_spanish_line_that_the_table_lacks_is_a_skip_at_its_hand():
    hands, [skip] = load("\n\n" + SPANISH.replace("iguala 335", "envida 335"))
    assert (hands, skip.line) == ([], 3)


def test_a_further_language_is_one_table(monkeypatch):
    wordings = (("PokerStars Spel #{number}:", "PokerStars Hand #{0}:"), ("{name}: past", "{0}: folds"))
    monkeypatch.setattr(stars_languages, "LANGUAGES", (Language("PokerStars Spel", wordings),))
    english = HISTORIES["pokerstars"]
    invented = english.replace("PokerStars Hand #", "PokerStars Spel #").replace(": folds", ": past")
    assert hands_of(invented) == hands_of(english)


def test_unibet():
    new, old = hands = hands_of(HISTORIES["unibet"])
    assert (nets(new), new.rake, new.currency) == ({"Apple": 135, "Poire": -150}, 15, "EUR")
    assert new.time == datetime(2026, 3, 5, 21, 9, 40, tzinfo=UTC)
    assert (nets(old), old.fast_fold) == ({"Apple": 10, "Poire": -10}, True)
    assert heroes(hands) == ["Apple", "Apple"]


def test_betclic():
    [hand] = hands_of(HISTORIES["betclic"])
    assert (nets(hand), hand.tournament, hand.currency) == ({"Apple": 650, "Poire": -650}, True, "")
    assert (hand.positions, heroes([hand])) == (("BB", "BTN"), ["Apple"])


def test_pokertracker_tournament_from_ipoker():
    [hand] = hands_of(HISTORIES["pokertracker"])
    assert (hand.site, hand.tournament, hand.big_blind) == ("ipoker", True, 200)
    assert nets(hand) == {"Poire": -410, "Apple": -10, "Fig": 420}
    assert cards(hand)["Apple"] == ("ThTs", True)


OLD_NETWORKS = {
    "merge": """Merge Game #7004-12 | Holdem NL ($0.50/$1) | 12/05/2014 17:08:49 EST | Version:2
Table Larch (7004), Seats 6
Seat 1: Poire ($40.00 in chips) DEALER
Seat 2: Apple ($30.00 in chips)
Poire: Post SB $0.50
Apple: Post BB $1.00
*** HOLE CARDS ***
Dealt to Apple [7h 7s]
Poire: Raise $3.00
Apple: Call $2.00
*** FLOP *** [Ac Qs 7c]
Apple: Bet $4.00
Poire: Fold
*** SUMMARY ***
Apple: wins $5.70
Apple: wins $4.00 (uncalled)
""",
    "everest": """EverestPoker Game #7005: Table Larch-1 - $0.50/$1 - No Limit Hold'em - 22:08:49 - 2014/12/05
Seat 1: Poire ($40.00)
Seat 2: Apple ($30.00)
Poire posts the small blind of $0.50
Apple posts the big blind of $1.00
The button is in seat #1
*** HOLE CARDS ***
Dealt to Apple [7h 7s]
Poire raises to $3.00
Apple calls $2.00
*** FLOP *** [Ac Qs 7c]
Apple bets $4.00
Poire folds
Uncalled bet of $4.00 returned to Apple
*** SUMMARY ***
Apple collects $5.70
""",
    "microgaming": """** Game ID 7006 Version:3 starting - 2014-12-05 22:08:49
** Larch [Hold'em] (0.50|1 NL - $ Cash Game seats:6 ) Real Money
- Poire sitting in seat 1 with $40.00 at end $37.00 [Dealer]
- Apple sitting in seat 2 with $30.00 at end $32.70
Poire posted the small blind - $0.50
Apple posted the big blind - $1.00
** Dealing card to Apple: 7 of h, 7 of s
Poire raised - $2.50
Apple called - $2.00
** Dealing the flop: A of c, Q of s, 7 of c
Apple bet - $4.00
Poire folded
Apple mucks:
Apple wins $9.70 from the main pot
End of game 7006
""",
}


@pytest.mark.parametrize("site", OLD_NETWORKS)
def test_pokertracker_from_other_networks(site):
    [hand] = hands_of(OLD_NETWORKS[site])
    assert (hand.site, hand.currency, hand.rake) == (site, "USD", 30)
    assert (nets(hand), cards(hand)) == ({"Poire": -300, "Apple": 270}, {"Apple": ("7h7s", False)})
    assert hand.time == datetime(2014, 12, 5, 22, 8, 49, tzinfo=UTC)
