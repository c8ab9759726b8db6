import csv
import io
import re

import pytest

from tests.formats.open_formats import RECORDS, boards, edited, line_of
from tests.formats.transcripts import cards, hands_of, load, nets

LOG = RECORDS["pokernow"]
ASPEN, BIRCH, CEDAR = "Aspen @ a1", "Birch, the 2nd @ b-2", "Cedar @ c_3"
HEADER, *ROWS = csv.reader(LOG.splitlines())


def saved(rows, **dialect):
    file = io.StringIO()
    csv.writer(file, lineterminator="\n", **dialect).writerows(rows)
    return file.getvalue()


def log_of(*entries):
    """A log of one hand among Aspen, Birch and Cedar, with Aspen on the button."""
    stacks = "Player stacks: #1 A (100) | #2 B (100) | #3 C (100)"
    entries = ["-- starting hand #1  No Limit Texas Hold'em (dealer: A) --", stacks, *entries]
    named = [re.sub(r"\b([ABC])\b(?![♣♦♥♠])", r'"\1 @ id"', entry) for entry in entries]
    return saved([HEADER, *([entry, "2024-01-01T00:00:00Z", 100 + at] for at, entry in enumerate(named))])


def test_a_call_states_the_total_on_the_street():
    hand = hands_of(LOG)[0]
    assert line_of(hand)[:3] == [f"{ASPEN} raise 150", f"{BIRCH} fold", f"{CEDAR} call 150"]
    assert nets(hand) == {ASPEN: 175, BIRCH: -25, CEDAR: -150}


def test_the_hero_is_whoever_shows_your_cards():
    first, second = hands_of(LOG)
    assert cards(first) == {ASPEN: ("TcAh", True)}
    assert [seat.name for hand in (first, second) for seat in hand.seats if seat.hero] == [ASPEN, ASPEN]


def test_a_dead_button_a_straddle_and_two_runs():
    hand = hands_of(LOG)[1]
    assert hand.hand_id == "oakelm000002"
    assert [(seat.name, seat.blind) for seat in hand.seats] == [(CEDAR, 25), (ASPEN, 50), (BIRCH, 100)]
    assert boards(hand) == ["2c7d9h4sJc", "Ac3d8h5sTd"]
    assert nets(hand) == {ASPEN: 50, BIRCH: -100, CEDAR: 50}


def test_a_bomb_pot_and_a_bounty():
    (hand,) = hands_of(
        log_of(
            *("B posts a bet of 5 (bomb pot bet)", "C calls 5 (bomb pot bet)", "A calls 5 (bomb pot bet)"),
            *("Flop:  [2♠, 7♦, K♥]", "B bets 10", "C folds", "A folds", "Uncalled bet of 10 returned to B"),
            *("B collected 15 from pot", "-- ending hand #1 --", "B shows a 7♣, 2♦."),
            *("A paid 3 for the 7-2 bounty to B", "B collected 3 from the 7-2 bounty"),
        )
    )
    assert (hand.bomb_pot, hand.decimals) == (True, 0)
    assert nets(hand) == {"A @ id": -8, "B @ id": 13, "C @ id": -5}


def test_a_missed_big_blind_tops_up_the_small_one():
    (hand,) = hands_of(
        log_of(
            *("B posts a small blind of 1", "C posts a big blind of 2"),
            *("B posts a missing small blind of 1", "B posts a missed big blind of 2"),
            *(
                "A raises to 6",
                "B folds",
                "C folds",
                "Uncalled bet of 4 returned to A",
                "A collected 7 from pot",
            ),
        )
    )
    assert (hand.seats[0].blind, hand.seats[0].dead_blind, hand.seats[0].net) == (2, 1, -3)


def test_the_same_number_in_another_log_is_another_hand():
    assert hands_of(LOG)[0].hand_id != hands_of(LOG.replace("2022-03-14", "2022-03-21"))[0].hand_id


@pytest.mark.parametrize(
    "text",
    [
        saved([HEADER, *ROWS], delimiter=";"),
        saved([HEADER, *ROWS], delimiter="\t", quoting=csv.QUOTE_ALL),
        saved([["Friday game"], [], ["Entry", "At", "Order"], *ROWS, ["", "", ""]]),
        saved([HEADER, *ROWS[::-1]]),
        saved([row[::-1] for row in (HEADER, *ROWS)]),
        saved([HEADER, *([entry, at, "1.64729E+14"] for entry, at, _ in ROWS)]),
    ],
    ids=["semicolons", "tabs", "title", "oldest first", "columns reordered", "order rounded"],
)
def test_a_log_saved_from_a_spreadsheet(text):
    assert hands_of(text) == hands_of(LOG)


def test_skips_name_their_cause():
    hands, (skip,) = load(edited(LOG, "No Limit Texas Hold'em", "Pot Limit Omaha Hi"))
    assert (len(hands), skip.reason, skip.line) == (1, "not_holdem", 23)
    assert [skip.reason for skip in load(saved([HEADER, *ROWS[:-5]]))[1]] == ["incomplete"]
    assert [skip.reason for skip in load(edited(LOG, "bets 2.00", "wagers 2.00"))[1]] == ["unbalanced"]


def test_a_bomb_pot_on_two_boards():
    (hand,) = hands_of(
        log_of(
            *("B posts a bet of 5 (bomb pot bet)", "C calls 5 (bomb pot bet)", "A calls 5 (bomb pot bet)"),
            *(
                "Flop:  [2♠, 7♦, K♥]",
                "Flop (second board):  [3♠, 8♦, Q♥]",
                "B bets 10",
                "C calls 10",
                "A folds",
            ),
            *("Turn: 2♠, 7♦, K♥ [4♣]", "Turn (second board): 3♠, 8♦, Q♥ [5♣]", "B checks", "C checks"),
            *(
                "River: 2♠, 7♦, K♥, 4♣ [9♣]",
                "River (second board): 3♠, 8♦, Q♥, 5♣ [J♦]",
                "B checks",
                "C checks",
            ),
            *("B shows a K♠, K♦.", "C shows a Q♠, Q♦.", "B collected 18 from pot with Three of a Kind"),
            "C collected 17 from pot with Three of a Kind on the second board  (combination: Q♠, Q♦, Q♥)",
        )
    )
    assert boards(hand) == ["2s7dKh4c9c", "3s8dQh5cJd"]
    assert nets(hand) == {"A @ id": -5, "B @ id": 3, "C @ id": 2}


def test_a_log_that_opens_with_a_bomb_pot_takes_its_stakes_from_the_next_hand():
    first = log_of(
        *("B posts a bet of 6 (bomb pot bet)", "C calls 6 (bomb pot bet)", "A calls 6 (bomb pot bet)"),
        *("Flop:  [2♠, 7♦, K♥]", "B checks", "C folds", "A folds", "B collected 18 from pot"),
        *("-- starting hand #2  No Limit Texas Hold'em (dead button) --", "B posts a small blind of 1"),
        "C posts a big blind of 2",
    )
    (hand,), _ = load(first)
    assert (hand.small_blind, hand.big_blind) == (1, 2)


def test_a_newcomer_behind_a_dead_button_is_first_after_the_flop():
    text = log_of(
        *("B posts a small blind of 1", "C posts a big blind of 2", "A posts a missing small blind of 1"),
        *("A posts a missed big blind of 2", "A checks", "B calls 2", "C checks", "Flop:  [2♠, 7♦, K♥]"),
        *("A bets 4", "B folds", "C folds", "Uncalled bet of 4 returned to A", "A collected 7 from pot"),
    )
    (hand,) = hands_of(re.sub(r"\(dealer: .*?\)", "(dead button)", text))
    assert nets(hand) == {"A @ id": 4, "B @ id": -2, "C @ id": -2}


@pytest.mark.parametrize("text", [LOG.encode().decode("cp1252"), LOG.encode("cp1252", "replace").decode()])
def test_suits_that_a_spreadsheet_garbled_are_named_as_the_cause(text):
    hands, (skip,) = load(text)
    assert (hands, skip.line) == ([], 11)
    assert "spreadsheet" in skip.detail


def test_the_ledger_is_told_from_the_log():
    (skip,) = load("player_nickname,player_id,session_start_at,buy_in,net\nAspen,a1,2022-03-14,50,3\n")[1]
    assert "ledger" in skip.detail
