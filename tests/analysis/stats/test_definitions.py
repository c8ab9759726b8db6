"""Each statistic on hands whose answers follow from its definition. Six seats; UTG acts first."""

import dataclasses

import pytest

from tellwise.analysis.stats.definitions import INDEX, STATS
from tellwise.analysis.stats.rows import ADJUSTED, CHANCES, COUNT, NET, Totals, decision_rows, player_key
from tellwise.game.batch import HandBatch
from tellwise.game.hand import Player
from tests.analysis.stats.scripted import scripted, with_seat
from tests.formats.transcripts import hands_of


def totals(hand):
    found = Totals.of(decision_rows(HandBatch.of([hand])), ["player"])
    by_key = dict(zip(found.keys["player"], found.sums, strict=True))
    return {seat.name: by_key[player_key(Player("test", seat.name))] for seat in hand.seats}


def tally(hand, key):
    """``{name: "count/chances"}`` for those who had a chance or a count."""
    cells = {name: sums[:, INDEX[key]] for name, sums in totals(hand).items()}
    return {name: f"{cell[COUNT]:.0f}/{cell[CHANCES]:.0f}" for name, cell in cells.items() if cell.any()}


WALK = "f f f f f"
LIMPED = "c f r8 f f f f"
SQUEEZED = "r6 c f r24 f f r60 f f"
STOLEN = "f f r5 f f c / c r6 c / c r14 c / c r30 f"
MULTIWAY = "r6 f f c f c / r9 r27 f c / c c / r40 c"
CHECK_RAISED = "f f f r5 f c / c r6 r18 c / c r20 c / c c"
SHORT_BUTTON = {"stacks": [200] * 5 + [20]}
SHORT_BLINDS = {"stacks": [20, 20] + [200] * 4}

CASES = [
    ("vpip", WALK, {}, "utg 0/1 hj 0/1 co 0/1 btn 0/1 sb 0/1"),
    ("vpip", "f f f f c c / r2 f", {}, "utg 0/1 hj 0/1 co 0/1 btn 0/1 sb 1/1 bb 0/1"),
    ("vpip", SQUEEZED, {}, "utg 1/1 hj 1/1 co 0/1 btn 1/1 sb 0/1 bb 0/1"),
    ("pfr", SQUEEZED, {}, "utg 1/1 hj 0/1 co 0/1 btn 1/1 sb 0/1 bb 0/1"),
    ("pfr", "c f r8 f f f r30 f", {}, "utg 1/1 hj 0/1 co 1/1 btn 0/1 sb 0/1 bb 0/1"),
    ("pfr", "f f f r20 f c", SHORT_BUTTON, "utg 0/1 hj 0/1 co 0/1 btn 1/1 sb 0/1"),
    ("limp", LIMPED, {}, "utg 1/1 hj 0/1 co 0/1"),
    ("limp", "f f f f c c / r2 f", {}, "utg 0/1 hj 0/1 co 0/1 btn 0/1 sb 1/1"),
    ("open", "f r6 f f f f", {}, "utg 0/1 hj 1/1"),
    ("steal", STOLEN, {}, "co 1/1"),
    ("steal", "f f f f r6 f", {}, "co 0/1 btn 0/1 sb 1/1"),
    ("steal", LIMPED, {}, ""),
    ("steal", "r6 f", {"names": ("bb", "btn")}, "btn 1/1"),
    ("isolate", LIMPED, {}, "hj 0/1 co 1/1"),
    ("limp_fold", LIMPED, {}, "utg 1/1"),
    ("fold_to_steal", STOLEN, {}, "sb 1/1 bb 0/1"),
    ("fold_to_steal", "f f f r5 c f / r6 f", {}, "sb 0/1"),
    ("fold_to_steal", "f r6 f f f f", {}, ""),
    ("fold_to_steal", "r6 f", {"names": ("bb", "btn")}, "bb 1/1"),
    ("call_open", SQUEEZED, {}, "hj 1/1 co 0/1 btn 0/1"),
    ("three_bet", SQUEEZED, {}, "hj 0/1 co 0/1 btn 1/1"),
    ("three_bet", "f f f r20 f c", SHORT_BUTTON, "sb 0/1"),
    ("squeeze", SQUEEZED, {}, "co 0/1 btn 1/1"),
    ("fold_to_three_bet", "r6 c f r24 f f f f", {}, "utg 1/1"),
    ("fold_to_three_bet", "r6 f f r24 r60 f f f", {}, ""),
    ("fold_to_any_three_bet", "r6 c f r24 f f f f", {}, "sb 1/1 bb 1/1 utg 1/1 hj 1/1"),
    ("fold_to_any_four_bet", SQUEEZED, {}, "hj 1/1 btn 1/1"),
    ("four_bet_plus", SQUEEZED, {}, "sb 0/1 bb 0/1 utg 1/1 hj 0/1 btn 0/1"),
    ("four_bet", SQUEEZED, {}, "sb 0/1 bb 0/1 utg 1/1"),
    ("four_bet_after_open", SQUEEZED, {}, "utg 1/1"),
    ("fold_to_four_bet", SQUEEZED, {}, "btn 1/1"),
    ("cbet_flop", STOLEN, {}, "co 1/1"),
    ("cbet_flop", MULTIWAY, {}, ""),
    ("cbet_flop", "f f f r20 c c / r9 f", SHORT_BUTTON, ""),
    ("cbet_flop", "r6 f f r18 f f c / c c / r9 f", {}, "btn 0/1"),
    ("cbet_turn", STOLEN, {}, "co 1/1"),
    ("cbet_turn", CHECK_RAISED, {}, ""),
    ("cbet_turn", "f f f r5 f c / c c / c r6 f", {}, ""),
    ("cbet_river", STOLEN, {}, "co 1/1"),
    ("fold_to_cbet_flop", "r6 f f c f c / c r9 f c / r9 f", {}, "btn 1/1 bb 0/1"),
    ("fold_to_cbet_flop", "r6 f f c f c / c r9 r30 f f", {}, "btn 0/1"),
    ("fold_to_cbet_turn", STOLEN, {}, "bb 0/1"),
    ("fold_to_cbet_river", STOLEN, {}, "bb 1/1"),
    ("donk", MULTIWAY, {}, "bb 1/2"),
    ("donk", "f f f r20 c c / r9 f", SHORT_BUTTON, ""),
    ("donk_flop", MULTIWAY, {}, "bb 1/1"),
    ("donk_turn", MULTIWAY, {}, "bb 0/1"),
    ("donk_river", CHECK_RAISED, {}, "bb 0/1"),
    ("stab_flop", "r6 f f c f f / c r9 f", {}, "btn 1/1"),
    ("stab_turn", CHECK_RAISED, {}, "bb 0/1 btn 1/1"),
    ("stab_river", MULTIWAY, {}, "bb 1/1"),
    ("fold_to_bet_flop", "r6 f f c f f / c r9 f", {}, "utg 1/1"),
    ("fold_to_bet_turn", CHECK_RAISED, {}, "bb 0/1"),
    ("fold_to_bet_river", MULTIWAY, {}, "utg 0/1"),
    ("check_raise", CHECK_RAISED, {}, "bb 1/2"),
    ("check_raise", "f f f r5 f c / c r15 c", SHORT_BUTTON, ""),
    ("check_raise_flop", CHECK_RAISED, {}, "bb 1/1"),
    ("check_raise_turn", CHECK_RAISED, {}, "bb 0/1"),
    ("check_raise_river", "f f f r5 f c / c c / c c / c r6 r20 f", {}, "bb 1/1"),
    ("raise_flop", MULTIWAY, {}, "utg 1/1"),
    ("raise_turn", "f f f r5 f c / c c / r6 r20 f", {}, "btn 1/1"),
    ("raise_river", MULTIWAY, {}, "utg 0/1"),
    ("fold_to_raise_flop", MULTIWAY, {}, "bb 0/1"),
    ("fold_to_raise_turn", "f f f r5 f c / c c / r6 r20 f", {}, "bb 1/1"),
    ("fold_to_raise_river", "f f f r5 f c / c c / c c / c r6 r20 f", {}, "btn 1/1"),
    ("af", MULTIWAY, {}, "bb 2/3 utg 1/2"),
    ("afq", MULTIWAY, {}, "bb 2/3 utg 1/2 btn 0/1"),
    ("open_shove", "f f f r20 f c", SHORT_BUTTON, "utg 0/1 hj 0/1 co 0/1 btn 1/1"),
    ("open_shove", "f f f r20 f f", SHORT_BLINDS, "utg 0/1 hj 0/1 co 0/1 btn 1/1"),
    ("open_shove", "c f f r20 f f f", SHORT_BUTTON, "utg 0/1"),
    ("reshove", "f f r5 r20 f f f", SHORT_BUTTON, "btn 1/1"),
    ("reshove", "f f r5 r12 f f f", SHORT_BUTTON, "btn 0/1"),
    ("reshove", "f f f r20 f c", SHORT_BUTTON, ""),
    ("call_shove", "f f f r20 f c", SHORT_BUTTON, "sb 0/1 bb 1/1"),
    ("call_shove", "f f f r20 f f", SHORT_BLINDS, "sb 0/1 bb 0/1"),
    ("call_shove", "f f r5 r20 f f c", SHORT_BUTTON, "sb 0/1 bb 0/1 co 1/1"),
    ("call_shove", "f f f r5 f f", {}, ""),
    ("wtsd", MULTIWAY, {}, "bb 1/1 utg 1/1 btn 0/1"),
    ("wtsd", "f f f r20 f c", SHORT_BUTTON, "bb 1/1 btn 1/1"),
    ("wtsd", SQUEEZED, {}, ""),
    ("wsd", MULTIWAY, {}, "bb 0/1 utg 1/1"),
    ("wsd", STOLEN, {}, ""),
    ("wwsf", STOLEN, {}, "bb 0/1 co 1/1"),
    ("bb_per_100", "f f f r6 c c / c c r8 f f", {"rake": 2}, "sb -3/1 bb -3/1 btn 5/1 utg 0/1 hj 0/1 co 0/1"),
    ("adjusted_bb_per_100", "r200 c", {"names": ("bb", "btn")}, "btn 64/1 bb -64/1"),  # AA has 82% against QQ
]


@pytest.mark.parametrize(("key", "line", "options", "expected"), CASES)
def test_counts_and_chances(key, line, options, expected):
    words = expected.split()
    assert tally(scripted(line, **options), key) == dict(zip(words[::2], words[1::2], strict=True))


def test_every_statistic_has_a_case():
    assert {key for key, *_, expected in CASES if expected} == set(STATS)


def test_all_ins_are_paid_by_equity_pot_by_pot_after_rake():
    # On the turn, of 42 rivers: the kings win with 2 (a king), the queens with 2, the aces with 38.
    hand = scripted(
        "c c c / c c c / r98 c c",
        names=("queens", "kings", "aces"),
        stacks=[100, 100, 50],
        cards=("QcQd", "KcKd", "AcAd"),
        boards=("2h7s9h3sQh",),
        rake=25,
    )
    due = {"aces": 150 * 38 / 42, "kings": 150 * 2 / 42 + 100 * 40 / 42, "queens": 250 * 2 / 42}
    for name, sums in totals(hand).items():
        put_in = 50 if name == "aces" else 100
        assert sums[COUNT, ADJUSTED] == pytest.approx((0.9 * due[name] - put_in) / 2)
    assert totals(hand)["queens"][COUNT, NET] == (225 - 100) / 2


def test_running_it_twice_changes_nothing_in_the_adjustment():
    once = scripted("c c / r198 c", names=("bb", "btn"))
    twice = scripted("c c / r198 c", names=("bb", "btn"), boards=("2h7s9hJsKh", "2h7s9hQs3c"))
    assert totals(twice)["btn"][COUNT, NET] == 0
    assert totals(twice)["btn"][COUNT, ADJUSTED] == totals(once)["btn"][COUNT, ADJUSTED] > 80


def test_no_adjustment_on_the_river():
    assert totals(scripted("c c / c c / c c / r198 c", names=("bb", "btn")))["btn"][COUNT, ADJUSTED] == 100


@pytest.mark.parametrize("line", ["r200 c", "c c / r198 c"])
def test_an_all_in_is_adjusted_though_the_loser_mucks(line):
    mucked = totals(with_seat(scripted(line, names=("bb", "btn")), "bb", cards=()))
    assert 20 < mucked["btn"][COUNT, ADJUSTED] < 90
    assert mucked["bb"][COUNT, ADJUSTED] == pytest.approx(-mucked["btn"][COUNT, ADJUSTED])


def test_heads_up_against_a_straddle_the_big_blind_steals():
    [hand] = hands_of(
        "PokerStars Hand #1:  Hold'em No Limit (1/2) - 2024/01/01 12:00:00 ET\n"
        "Table 'A' 2-max Seat #1 is the button\nSeat 1: btn (200 in chips)\nSeat 2: bb (200 in chips)\n"
        "btn: posts small blind 1\nbb: posts big blind 2\nbtn: posts straddle 4\n*** HOLE CARDS ***\n"
        "bb: raises 8 to 12\nbtn: folds\nUncalled bet (8) returned to bb\nbb collected 8 from pot\n"
        "*** SUMMARY ***\nTotal pot 8 | Rake 0\n"
    )
    hand = dataclasses.replace(hand, site="test")
    found = [tally(hand, key) for key in ("steal", "open", "fold_to_steal", "call_open")]
    assert found == [{"bb": "1/1"}, {}, {"btn": "1/1"}, {}]
