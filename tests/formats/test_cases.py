"""Small made-up histories, each with a quirk of a real room or converter, and what they must give."""

import json
import time
from datetime import datetime, timedelta
from pathlib import Path

import pytest

from tellwise.formats.readers import decode, read_text
from tellwise.formats.times import find_time
from tests.formats.transcripts import cards, hands_of, load, nets

CASES = Path(__file__).with_name("cases")
EXPECTED = json.loads((CASES / "expected.json").read_text(encoding="utf-8"))


def case(name, *edits):
    text = decode((CASES / name).read_bytes())
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    return text


@pytest.mark.parametrize("name", EXPECTED)
def test_each_case_gives_its_result(name):
    expected = EXPECTED[name]
    [hand] = hands_of(case(name))
    assert {who: float(hand.amount(net)) for who, net in nets(hand).items()} == expected["nets"]
    assert hand.tournament == expected.get("tournament", hand.tournament)
    assert hand.site == expected.get("site", hand.site)
    assert hand.amount(hand.big_blind) == expected.get("big_blind", hand.amount(hand.big_blind))
    if "time" in expected:
        assert hand.time == datetime.fromisoformat(expected["time"])


@pytest.mark.parametrize("paid", ["4,200", "6,000"])
def test_an_ante_that_nobody_matches_comes_back_whether_or_not_it_is_listed(paid):
    edits = "[ 7c, 5s ]", "[ Ac, As ]", "Birch collected [ $4,200 ]", f"Alder collected [ ${paid} ]"
    [hand] = hands_of(case("888-blast-forced-allin.txt", *edits))
    assert nets(hand) == {"Alder": 2100, "Birch": -2100}


def test_german_cards():
    [hand] = hands_of(case("888-german-suits.txt", "7Kreuz, 2Pik", "BKreuz, DKaro"))
    assert cards(hand)["Alder"][0] == "JcQd"
    assert hand.play_money


def test_a_raise_after_a_post_to_come_in_may_also_be_the_true_total():
    [hand] = hands_of(case("coinpoker-autobb.txt", "raises ₮0.20 to ₮0.40", "raises ₮0.40 to ₮0.60"))
    assert nets(hand)["Hero"] == 63


def test_coinpoker_cash_without_signs_takes_its_currency_from_the_table():
    assert hands_of(case("coinpoker-2025-raise-allin.txt"))[0].currency == "USDT"


def test_a_tax_that_is_deducted_is_a_fee():
    [hand] = hands_of(case("gg-tax-not-deducted.txt", "$1.24", "$1.23"))
    assert (hand.rake, hand.fees, nets(hand)["Hero"]) == (6, 1, 63)


def test_mangled_text_is_mended_in_names_too():
    [hand] = hands_of(case("stars-euro-mojibake.txt", "Birch", "José".encode().decode("cp1252")))
    assert (hand.currency, nets(hand)["José"]) == ("EUR", -10)


def test_a_name_may_start_like_a_quoted_line():
    [hand] = hands_of(case("stars-mixed-game-cash.txt", "Birch", ">Birch<"))
    assert nets(hand)[">Birch<"] == -10


def test_a_splash_is_no_fee_and_no_uncalled_bet():
    edits = "(€0.80) returned", "(€1.80) returned", "| Rake", "| Main pot €1.30 | STP €1 | Rake"
    [hand] = hands_of(case("runitonce-splash.txt", *edits))
    assert (hand.house_added, hand.fees, nets(hand)["Alder"]) == (100, 0, 164)


def test_trimmed_antes_make_a_side_pot():
    [hand] = hands_of(case("phh-antes-not-trimmed.phh", "false", "true"))
    assert nets(hand) == {"Alder": 10, "Birch": 0, "Cedar": -10}


@pytest.mark.parametrize("zone", ["Asia/Tokyo", "asia/tokyo", "JST", "UTC+9", "+09:00", "ROK"])
def test_a_zone_in_any_spelling(zone):
    [hand] = hands_of(case("phh-zone-japan.phh", "Japan", zone))
    assert hand.time.hour == 11


def test_an_unknown_zone_is_named():
    _, [skip] = load(case("phh-zone-japan.phh", "Japan", "Atlantis"))
    assert "Atlantis" in skip.detail


def test_the_id_of_a_hand_does_not_depend_on_knowing_its_zone():
    assert hands_of(case("phh-zone-japan.phh"))[0].hand_id == "186936432e"


def test_ipoker_gives_back_an_ante_that_nobody_matches():
    edits = 'chips="5" dealer="1" win="10" bet="5"', 'chips="9" dealer="1" win="10" bet="8"'
    [hand] = hands_of(
        case("ipoker-ante-only-allin.xml", *edits, '"Alder" type="15" sum="5"', '"Alder" type="15" sum="8"')
    )
    assert nets(hand) == {"Alder": 5, "Birch": -5}


@pytest.mark.parametrize("raises", ["0.25€ to 0.40€", "0.25€ to 0.35€"])
def test_winamax_may_count_a_dead_blind_in_a_raise(raises):
    [hand] = hands_of(case("winamax-dead-blind-then-raise.txt", "0.25€ to 0.40€", raises))
    assert (hand.actions[0].to, nets(hand)["Doum"]) == (35, 15)


def _time_of(text, file_name):
    [draft] = read_text(text, file_name=file_name)
    return draft.time


@pytest.mark.parametrize(("ahead", "wait"), [(-5, 0), (0, 1), (5.5, 0), (8, 2)])
def test_ggpokers_zone_follows_from_the_name_of_the_file(ahead, wait):
    text = case("gg-bet-and-muck.txt")
    clock = find_time(text)
    named = clock - timedelta(hours=ahead, minutes=wait)
    file_name = f"hands.zip/GG{named:%Y%m%d-%H%M} - NLHWhite1 - 0.01 - 0.02 - 6max.txt"
    assert _time_of(text, file_name) == clock - timedelta(hours=ahead)


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="the zone cannot be set for one process")
@pytest.mark.parametrize("name", ["gg-bet-and-muck.txt", "888-german-suits.txt", "ipoker-raise-as-added.xml"])
def test_a_clock_that_names_no_zone_is_this_computers(name, monkeypatch):
    found = []
    for zone in ("UTC0", "JST-9"):
        with monkeypatch.context() as patch:
            patch.setenv("TZ", zone)
            time.tzset()
            found.append(_time_of(case(name), "GG20000101-0000 - of another day.txt"))
        time.tzset()
    assert found[0] - found[1] == timedelta(hours=9)
