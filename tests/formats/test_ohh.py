import json
from datetime import UTC, datetime

from tests.formats.open_formats import RECORDS, boards, edited, line_of
from tests.formats.transcripts import cards, hands_of, load, nets

HANDS = RECORDS["ohh"]


def test_amounts_are_what_each_action_adds():
    hand = hands_of(HANDS)[0]
    assert (hand.site, hand.hand_id, hand.currency, hand.big_blind) == ("ipoker", "6000000001", "EUR", 50)
    assert hand.time == datetime(2022, 3, 4, 20, 15, tzinfo=UTC)
    assert line_of(hand) == ["Aspen raise 150", "Birch raise 450", "Cedar fold", "Aspen fold"]
    assert cards(hand) == {"Aspen": ("TcAh", False)}
    assert [seat.name for seat in hand.seats if seat.hero] == ["Aspen"]
    assert nets(hand) == {"Aspen": -150, "Birch": 200, "Cedar": -50}


def test_a_second_river_with_rake_and_jackpot():
    hand = hands_of(HANDS)[1]
    assert boards(hand) == ["2c7d9h4sJc", "2c7d9h4sAd"]
    assert (hand.rake, hand.fees) == (100, 25)
    assert nets(hand) == {"Aspen": -50, "Birch": -25, "Cedar": -50}


def test_a_cash_out_takes_the_place_of_the_pot():
    hand = hands_of(edited(HANDS, '"win_amount": 9.5}', '"win_amount": 9.5, "cashout_amount": 8.1}'))[1]
    assert (nets(hand)["Aspen"], hand.house_kept) == (-190, 950)


def test_an_array_on_one_line_and_binary_noise_change_nothing():
    array = json.dumps([json.loads(hand) for hand in HANDS.split("\n\n")])
    assert hands_of(array.replace("40.1", "40.10000000000001")) == hands_of(HANDS)


def test_an_anonymous_table_names_only_the_hero():
    hand = hands_of(edited(HANDS, '"flags": []', '"flags": ["Anonymous", "Fast"]'))[0]
    assert hand.fast_fold
    assert [seat.name for seat in hand.seats if not seat.anonymous] == ["Aspen"]


def test_an_unknown_sites_numbers_do_not_collide():
    home = edited(HANDS, "iPoker Network", "Kitchen", "6000000001", "1")
    first, second = (hands_of(text)[0] for text in (home, edited(home, "2022", "2023")))
    assert first.site == "kitchen"
    assert first.hand_id != second.hand_id


def test_skips_name_their_cause():
    for old, new, reason, detail in (
        ("Holdem", "Omaha", "not_holdem", "Omaha"),
        ('"dealer_seat": 1, ', "", "malformed", "dealer_seat"),
        ('"Raise"', '"Wager"', "unknown_line", "wager"),
        ('"Preflop"', '"Third"', "malformed", "third"),
        ('"rounds":', '"rounds"', "malformed", "JSON"),
    ):
        hands, (skip,) = load(edited(HANDS, old, new))
        assert (len(hands), skip.reason) == (1, reason)
        assert detail in skip.detail


def test_fields_that_the_specification_makes_optional():
    text = edited(HANDS, '"small_blind_amount": 0.25, "big_blind_amount": 0.5, ', "", '"rake": 0, ', "")
    assert hands_of(text)[0] == hands_of(HANDS)[0]
    assert hands_of(edited(text, '"win_amount": 3.5', '"win_amount": 3.4'))[0].rake == 10


def test_play_money_has_no_currency():
    assert hands_of(edited(HANDS, '"EUR"', '"XPM"'))[0].currency == ""
