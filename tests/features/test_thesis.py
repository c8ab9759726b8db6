import dataclasses

import numpy as np
import pytest
from pytest import approx

from tellwise.cards.card import parse_cards
from tellwise.features.thesis import PLAYER_TYPES, earlier_totals, patterns, player_type
from tellwise.features.thesis_inputs import INPUTS
from tellwise.game.batch import HandBatch
from tellwise.game.hand import Structure
from tellwise.game.table import Table
from tellwise.library.library import Library, load_batch

STACKS = [12653, 10237, 7842, 7857, 12711, 7190, 4460, 4304]
STREETS = ["cffcrccccc", "rcrccccc", "ccrccccc", "ccrfcrffcc"]
CARDS = ["2c2d", "4c4d", "QhJh", "6c6d", "7c7d", "8c8d", "AsKc", "AdQs"]


def worked_example(board="3sJcQd5cAh"):
    """The hand of tables 5.1 and 5.2, and the pot after each street."""
    table = Table.deal(STACKS, small_blind=25, big_blind=50, structure=Structure.FIXED_LIMIT)
    pots = []
    for street in STREETS:
        for letter in street:
            if letter == "r":
                table.bet_or_raise(table.raise_bounds[0])
            else:
                table.fold() if letter == "f" else table.check_or_call()
        pots.append(table.pot)
    return table.finish([parse_cards(cards) for cards in CARDS], [parse_cards(board)]), pots


def found(*hands, **options):
    return patterns(HandBatch.of(hands), **options)


def test_tables_5_1_and_5_2():
    hand, pots = worked_example()
    assert pots == [600, 1200, 1800, 2400]
    assert [seat.won for seat in hand.seats] == [0] * 7 + [2400]
    assert [seat.put_in for seat in hand.seats] == [300, 300, 500, 0, 0, 300, 500, 500]


def test_only_first_actions_after_the_flop_are_patterns():
    result = found(worked_example()[0])
    assert result.step.tolist() == [*range(10, 16), *range(18, 24), *range(26, 32)]
    assert result.street.tolist() == [1] * 6 + [2] * 6 + [3] * 6
    assert result.action.tolist() == [3, 2, 3, 2, 2, 2, 1, 1, 3, 2, 2, 2, 1, 1, 3, 0, 2, 3]
    assert result.bets.tolist() == [0, 1, 1, 2, 2, 2, 0, 0, 0, 1, 1, 1, 0, 0, 0, 1, 1, 1]
    assert result.input("Potsize")[::6] * sum(STACKS) == approx([600, 1200, 1800])
    assert result.inputs.shape == (18, 22) and result.inputs.min() >= 0 and result.inputs.max() <= 1


def test_all_inputs_of_one_pattern():
    hand = worked_example()[0]
    third_seat_on_second_river = found(hand, hand).inputs[18 + 14]
    board = [1, 1, 0, 1, 0, 2 / 5, 1]
    table = [0.8, 0.6, 0, 1800 / sum(STACKS), 0, 0]
    player = [2 / 5, 7842 / 12711, 0, 1, 0, 7842 / 12653, 4304 / 7842, 1.4 / 2, 3.4 / 4]
    expected = dict(zip(INPUTS, board + table + player, strict=True))
    assert dict(zip(INPUTS, third_seat_on_second_river, strict=True)) == approx(expected)


def test_frequencies_come_from_earlier_hands_only():
    hand = worked_example()[0]
    once, twice = found(hand), found(hand, hand)
    assert once.inputs[:, -2:] == approx(0.4)
    np.testing.assert_array_equal(twice.inputs[:18], once.inputs)
    assert twice.input("AggressivePlayerBehind")[18:24].tolist() == [1, 1, 0, 0, 0, 0]


def test_anonymous_players_have_no_past():
    hand = worked_example()[0]
    hand = dataclasses.replace(hand, seats=tuple(dataclasses.replace(s, anonymous=True) for s in hand.seats))
    result = found(hand, hand)
    assert result.inputs[:, -2:] == approx(0.4)
    assert set(result.player) == {8}


@pytest.mark.parametrize(
    ("board", "straight", "pair", "colour"),
    [("Ah2h5h9s9h", [1, 1, 1], [0, 0, 1], [3, 3, 4]), ("KhKs2h9dTh", [0, 0, 1], [1, 1, 1], [2, 2, 3])],
)
def test_the_board_is_seen_street_by_street(board, straight, pair, colour):
    result = found(worked_example(board)[0])[::6]
    assert result.input("Straight").tolist() == straight
    assert result.input("PairOnBoard").tolist() == pair
    assert 5 * result.input("Colour") == approx(colour)


def test_every_decision():
    hand = worked_example()[0]
    result = found(hand, every_decision=True)
    assert result.step.tolist() == list(range(36))
    assert result.street.tolist() == [action.street for action in hand.decisions]
    np.testing.assert_array_equal(result[found(hand).step].inputs, found(hand).inputs)
    assert len(found()) == 0


def test_the_types_of_tables_5_3_and_5_4():
    bet = [0.46, 0.17, 0.11, 0.43, 0.49, 0.25, 0.46, 0.22, 0.24, 0.14, 0.32, 0.61, 0.65]
    play = [0.55, 0.31, 0.52, 0.45, 0.35, 0.42, 0.62, 0.62, 0.63, 0.40, 0.51, 0.11, 0.80]
    initials = ["".join(word[0] for word in PLAYER_TYPES[t].split("-")) for t in player_type(play, bet)]
    assert " ".join(initials) == "la tp lp la ta lp la lp lp tp lp ta la"


def test_earlier_totals_leave_out_the_hand_itself():
    values, groups, hands = np.array([[1, 2, 4, 8, 16], [0, 1, 0, 0, 1], [0, 0, 1, 1, 2]])
    assert earlier_totals(values[:, None], groups=groups, hands=hands).ravel().tolist() == [0, 0, 1, 1, 2]


def test_irc_hands_without_single_amounts(real_data, tmp_path):
    library = Library(tmp_path)
    library.import_paths(real_data / "irc" / "holdempot.200009.tgz")
    hands = load_batch(library, stop=2000)
    result = patterns(hands)
    assert not hands.hands["exact"].any() and len(result) > 2000
    assert result.inputs.min() >= 0 and result.inputs.max() <= 1
    assert (result.facing == (result.bets > 0)).mean() > 0.99
