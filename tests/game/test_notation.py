import pytest

from tellwise.analysis.spots.what_if import fit_of, what_if, write_line
from tellwise.game.hand import Move, Street
from tellwise.game.notation import label, read_tokens
from tellwise.game.table import Table


@pytest.mark.parametrize("line", ["Raise to 2.5 bb, call; check > bet 4", "r2.5 c x b4", "r2.5,c,0f-c,1f-r4"])
def test_the_lab_reads_a_line_in_words_or_letters(line):
    start = Table.deal([10_000] * 2, small_blind=50, big_blind=100).spot()
    hand = what_if(start, line=[line], hero=0, cards=(), board="Kh9d4c")
    assert write_line(hand) == ["r2.5", "c", "c", "r4"]


def test_all_in_needs_no_amount():
    start = Table.deal([2000, 1500], small_blind=50, big_blind=100).spot()
    hand = what_if(start, line=["all in"], hero=0, cards=(), board=())
    assert (write_line(hand), fit_of(hand, ["all in"]).changed) == (["r15"], ())


def test_a_number_after_a_move_may_start_a_card_or_a_pin():
    call, card, check, pinned = read_tokens("call 9h x 1t-c")
    assert (call.amount, card.card, check.amount, pinned.turn) == (None, 30, None, (1, Street.TURN))


def test_a_label_can_be_typed_back():
    (token,) = read_tokens(label(Move.RAISE, "7.5 bb"))
    assert (token.text, token.move, token.amount) == ("raise to 7.5 bb", Move.RAISE, "7.5")


def test_an_amount_may_have_a_decimal_comma_or_follow_a_no_break_space():
    tokens = read_tokens("raise\xa0to\xa02,5, c,r3,7h,r4,1f-c")
    assert [token.amount for token in tokens] == ["2.5", None, "3", None, "4", None]
    assert all(token.move or token.card for token in tokens)
