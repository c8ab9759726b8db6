import pytest

from tellwise.analysis.spots.what_if import what_if, write_line
from tellwise.cards.card import parse_cards
from tellwise.game.games import fresh_hand
from tellwise.game.hand import Structure
from tests.library import histories


def line_after(line, *, board="", structure=Structure.NO_LIMIT):
    hand = fresh_hand([50, 50], structure, site="")
    return " ".join(write_line(what_if(hand, line=line.split(), hero=0, cards=(), board=parse_cards(board))))


@pytest.mark.parametrize(
    ("line", "options", "played"),
    [
        ("r2.5 r9 c", {}, "r2.5 r9 c"),
        ("r1.2 r900", {}, "r2 r50"),
        ("r50 r100 c c", {}, "r50 c"),
        ("r9", {"structure": Structure.POT_LIMIT}, "r3"),
        ("c f", {}, "c c"),
        ("c c r1 c c", {"board": "2c7dJh"}, "c c r1 c"),
        ("c c r1", {"board": "2c7d"}, "c c"),
    ],
)
def test_a_line_is_kept_as_far_as_the_rules_and_the_board_allow(line, options, played):
    assert line_after(line, **options) == played


@pytest.mark.parametrize("number", range(20))
def test_a_hands_own_line_gives_the_hand_back_with_the_heros_cards_alone(number):
    hand = histories.played(number)
    spot = what_if(hand, line=write_line(hand), hero=1, cards=hand.seats[1].cards, board=hand.board)
    assert spot.actions == hand.actions
    assert [seat.cards for seat in spot.seats if seat.cards or seat.hero] == [hand.seats[1].cards]
