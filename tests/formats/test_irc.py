from datetime import UTC, datetime

import pytest

from tellwise.formats import irc
from tellwise.game.batch import HandBatch
from tellwise.game.draft import stage
from tellwise.game.hand import POSITIONS, Structure
from tellwise.game.verify import verify
from tests.formats.open_formats import RECORDS, boards, edited, line_of
from tests.formats.transcripts import cards, hands_of, load, nets

MONTH = RECORDS["irc"]
POT_LIMIT = """\
960000000   1     7  3  2/245   2/245   0/0      1/2945   Kd 7s 2c 9h
Aspen     960000000  3  1 Bf  -     -     -         1000    5    0
Birch     960000000  3  2 Br  k     brf   -         5000  920    0
Cedar     960000000  3  3 rc  k     rr    -         5000 2020 2945
"""


def in_channel(text, channel):
    batch, skips = verify(stage(irc.read(text, file_name=f"data/{channel}/199807/hdb")))
    assert skips == []
    return list(batch)


def test_the_players_letters_are_merged_in_turn():
    hand = hands_of(MONTH)[0]
    assert (hand.site, hand.hand_id, hand.structure, hand.exact) == (
        "irc",
        "900000000",
        Structure.FIXED_LIMIT,
        True,
    )
    assert hand.time == datetime(1998, 7, 9, 16, tzinfo=UTC)
    assert line_of(hand) == [
        *("Cedar raise 20", "Aspen fold", "Birch call 20"),
        *("Birch check", "Cedar bet 10", "Birch call 10"),
        *("Birch check", "Cedar bet 20", "Birch call 20"),
        *("Birch check", "Cedar bet 20", "Birch raise 40", "Cedar call 40"),
    ]
    assert boards(hand) == ["Kd7s2c9h4d"]
    assert cards(hand) == {"Birch": ("Kh9s", True), "Cedar": ("AsKs", True)}
    assert nets(hand) == {"Aspen": -5, "Birch": 95, "Cedar": -90}


def test_a_short_all_in_makes_a_side_pot():
    hand = hands_of(MONTH)[2]
    assert line_of(hand)[:4] == ["Birch raise 20", "Cedar raise 25", "Aspen call 25", "Birch call 25"]
    assert nets(hand) == {"Cedar": 50, "Aspen": -15, "Birch": -35}


def test_heads_up_the_small_blind_is_first_on_every_street_and_a_quit_is_no_decision():
    hand = hands_of(MONTH)[3]
    assert line_of(hand) == ["Birch call 10", "Cedar check", "Birch bet 10", "Cedar leave"]
    assert len(hand.decisions) == 3


def test_a_quitter_forfeits_the_uncalled_blind():
    text = """\
900000000   1   101  2  0/0     0/0     0/0      1/15
Aspen     900000000  2  1 B   -     -     -         1000    5   15
Birch     900000000  2  2 BQ  -     -     -          500   10    0
"""
    assert nets(hands_of(text)[0]) == {"Aspen": 10, "Birch": -10}


def test_heads_up_a_raise_counts_from_a_short_big_blind():
    text = """\
900000000   1   101  2  0/0     0/0     2/24     2/24     Kd 7s 2c 9h 4d
Aspen     900000000  2  1 Br  -     -     -         1000   17   24 Kh Qh
Birch     900000000  2  2 BA  -     -     -            7    7    0 5c 3s
"""
    assert nets(hands_of(text)[0]) == {"Aspen": 7, "Birch": -7}


def test_the_stakes_come_from_the_hands():
    text = """\
900000000   1   101  2  0/0     0/0     0/0      1/75
Aspen     900000000  2  1 Bf  -     -     -         9000   25    0
Birch     900000000  2  2 B   -     -     -         9000   50   75
"""
    (hand,) = in_channel(text, "h1-nobots")
    assert (hand.small_blind, hand.big_blind, hand.big_bet) == (25, 50, 100)
    assert hand.hand_id == "900000000-h1-nobots"


@pytest.mark.parametrize(("channel", "structure"), [("holdempot", "POT_LIMIT"), ("nolimit", "NO_LIMIT")])
def test_big_bet_amounts_follow_from_totals_and_pots_or_are_spaced_between(channel, structure):
    (hand,) = in_channel(POT_LIMIT, channel)
    assert (hand.structure.name, hand.exact) == (structure, False)
    assert nets(hand) == {"Aspen": -5, "Birch": -920, "Cedar": 925}
    # 120 comes from the pot on the flop, 800 and 1900 from the totals.
    assert [action.to for action in hand.actions if action.paid] == [35, 120, 120, 117, 347, 800, 1900]


def test_a_renamed_folder_of_big_bet_hands_is_told_by_its_amounts():
    text = """\
960000000   1     7  2  2/20    0/0     0/0      1/40   Kd 7s 2c
Aspen     960000000  2  1 Bc  kf    -     -         1000   10    0
Birch     960000000  2  2 Bk  b     -     -         5000   30   40
"""
    (hand,) = hands_of(text)
    assert not hand.exact
    assert line_of(hand)[-2] == "Birch bet 20"


def test_other_games_are_told_by_their_cards_or_their_channel():
    assert {skip.reason for skip in load(edited(MONTH, "Kh 9s", "Kh 9s 3d 3s"))[1]} == {"not_holdem"}
    assert {skip.reason for skip in irc.read(MONTH, file_name="7stud.199807.tgz/hdb")} == {"not_holdem"}


def test_missing_files_are_named():
    hands, skips = load("\n".join(line for line in MONTH.split("\n") if not line.startswith("Aspen")))
    assert len(hands) == 1
    assert [(skip.reason, skip.line) for skip in skips] == [
        ("missing_player_file", line) for line in (1, 2, 3)
    ]
    assert "pdb folder" in load(MONTH.partition("Aspen")[0])[1][0].detail
    assert [skip.hand_id for skip in load(MONTH.partition("\n")[2])[1]] == ["900000000"]


@pytest.mark.parametrize(
    ("path", "month"),
    [
        ("holdem/199807/hdb", "holdem/199807"),
        ("holdem/199807/pdb/pdb.a\\b", "holdem/199807"),
        ("C:\\irc\\199807\\pdb\\pdb.Aspen", "C:\\irc\\199807"),
        ("holdem/199807/hdb.txt", None),
    ],
)
def test_month_of(path, month):
    assert irc.month_of(path) == month


def test_a_quit_comes_before_the_last_fold_if_no_card_followed():
    text = """\
900000000   1   101  3  0/0     0/0     0/0      1/50
Aspen     900000000  3  1 Bc  -     -     -         1000   20   50
Birch     900000000  3  2 Bf  -     -     -          500   10    0
Cedar     900000000  3  3 rQ  -     -     -          500   20    0
"""
    (hand,) = hands_of(text)
    assert line_of(hand) == ["Cedar raise 20", "Aspen call 20", "Cedar leave", "Birch fold"]
    assert nets(hand) == {"Aspen": 30, "Birch": -10, "Cedar": -20}


def test_positions_follow_the_blinds_in_a_hand_and_in_a_batch():
    hands = [*hands_of(MONTH), *hands_of(RECORDS["ipoker"]), *hands_of(RECORDS["acpc"])]
    assert hands[3].positions == ("SB", "BB")
    assert hands_of(RECORDS["ipoker"])[1].positions == ("BB", "BTN")
    in_batch = [POSITIONS[index] for index in HandBatch.of(hands).positions()]
    assert in_batch == [name for hand in hands for name in hand.positions]
