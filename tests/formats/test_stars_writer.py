"""Exported PokerStars text imports again as the same hands, and other programs can read it."""

import dataclasses
import re
from pathlib import Path

import pytest
from pokerkit import HandHistory

from tellwise.formats.stars_writer import format_pokerstars
from tests.formats import open_formats
from tests.formats.test_cases import EXPECTED, case
from tests.formats.transcripts import HISTORIES, hands_of, load, nets

RECORDS = {
    path.name: path.read_text(encoding="utf-8") for path in Path(__file__).with_name("records").iterdir()
}
TEXTS = HISTORIES | dict(sorted(RECORDS.items())) | {name: case(name) for name in EXPECTED}


def essence(hand):
    actions = [
        (each.seat, each.street, each.move, hand.amount(each.to), each.all_in) for each in hand.actions
    ]
    seats = [
        (seat.name, hand.amount(seat.stack), hand.amount(seat.net), seat.cards, seat.anonymous, seat.bounty)
        for seat in hand.seats
    ]
    terms = hand.site, hand.hand_id, hand.currency, hand.structure, hand.tournament_id, hand.play_money
    house = [hand.amount(each) for each in (hand.big_blind, hand.rake, hand.fees, hand.house_added)]
    time = hand.time and hand.time.replace(microsecond=0)
    return terms, time, house, hand.positions, actions, seats, hand.boards


@pytest.mark.parametrize("name", TEXTS)
def test_every_format_comes_back_as_it_was(name):
    hands, _ = load(TEXTS[name])
    assert hands
    again = hands_of("".join(map(format_pokerstars, hands)))
    assert list(map(essence, again)) == list(map(essence, hands))


@pytest.mark.filterwarnings("ignore:The field 'time_zone_abbreviation'")
@pytest.mark.parametrize("name", ["betclic-2026.txt", "pt4-ipoker-export.txt", "clubgg-cash.txt"])
def test_pokerkit_reads_plain_cash_hands(name):
    [hand] = hands_of(case(name))
    [history] = HandHistory.from_pokerstars(format_pokerstars(hand), error_status=True)
    assert history.players == [seat.name for seat in hand.seats]
    assert "p3 cbr 0.60" in history.actions


def test_the_wording_alone_gives_the_nets_and_a_plain_number():
    [hand] = hands_of(case("betclic-2026.txt"))
    [plain] = hands_of(re.sub("\nTellwise: .*", "", format_pokerstars(hand)))
    assert (plain.site, plain.hand_id.isdigit(), nets(plain)) == ("pokerstars", True, nets(hand))


def test_a_plain_pokerstars_hand_needs_no_extra_line():
    assert "Tellwise" not in format_pokerstars(hands_of(case("stars-mixed-game-cash.txt"))[0])


def test_a_name_cannot_add_lines():
    [hand] = hands_of(case("betclic-2026.txt"))
    seats = (dataclasses.replace(hand.seats[0], name="x\nAlder: folds"), *hand.seats[1:])
    [again] = hands_of(format_pokerstars(dataclasses.replace(hand, seats=seats)))
    assert again.actions == hand.actions


@pytest.mark.parametrize("note", ["{", "[]", '{"opener": 99}', '{"leaves": [50]}', '{"rake": 3}'])
def test_a_damaged_extra_line_is_a_skip(note):
    text = format_pokerstars(hands_of(case("betclic-2026.txt"))[0])
    hands, [skip] = load(re.sub("Tellwise: .*", f"Tellwise: {note}", text))
    assert (hands, skip.reason) == ([], "malformed")


def test_blinds_that_pass_over_a_newcomer_keep_their_names():
    text = """PokerStars Hand #5:  Hold'em No Limit ($1/$2 USD) - 2026/01/01 10:00:00 UTC
Table 'Grove' 6-max Seat #4 is the button
Seat 1: Apple ($200 in chips)
Seat 2: Birch ($200 in chips)
Seat 3: Cedar ($200 in chips)
Seat 4: Doum ($200 in chips)
Birch: posts small blind $1
Cedar: posts big blind $2
*** HOLE CARDS ***
Doum: folds
Apple: folds
Birch: folds
Uncalled bet ($1) returned to Cedar
Cedar collected $2 from pot
*** SUMMARY ***
Total pot $2 | Rake $0
"""
    [hand] = hands_of(text)
    written = format_pokerstars(hand)
    assert "Birch: posts small blind $1\nCedar: posts big blind $2" in written
    assert essence(hands_of(written)[0]) == essence(hand)


def test_a_cash_out_is_worded_so_that_the_text_alone_gives_each_net():
    hands = [hand for text in TEXTS.values() for hand in load(text)[0]]
    sold = [hand for hand in hands if sum(seat.side_money for seat in hand.seats if seat.showdown)]
    assert {"ggpoker", "pokerstars"} <= {hand.site for hand in sold}
    for hand in sold:
        text = format_pokerstars(hand)
        assert re.search(r"cashed out the hand for \S+ \| Cash Out Fee \S+\n", text)
        [again] = hands_of(re.sub("\nTellwise: .*", "", text))
        assert nets(again) == nets(hand)


def test_each_run_of_the_board_has_its_showdown_and_its_winner():
    text = format_pokerstars(hands_of(open_formats.RECORDS["ohh"])[1])
    first, second = re.findall(r"(?:FIRST|SECOND) SHOW DOWN [^*]*\*\*\*([^*]*)", text)
    assert "Hand was run twice" in text
    assert [len(re.findall("collected", run)) for run in (first, second)] == [1, 1]
