import pytest

from tellwise.cards.card import parse_cards
from tellwise.errors import IllegalActionError, InputError, NotFoundError
from tellwise.game.hand import Move, Street, Structure, position_names
from tellwise.game.table import Table

BOARD = parse_cards("2c 7d 9h Js 3s")


def deal(*stacks, **options):
    return Table.deal(stacks, **{"small_blind": 1, "big_blind": 2} | options)


def check_down(table):
    while table.actor is not None:
        table.check_or_call()


def winnings(table, holes, boards=(BOARD,), **options):
    hand = table.finish([parse_cards(cards) for cards in holes.split()], boards, **options)
    return [seat.won for seat in hand.seats]


def test_heads_up_the_button_acts_first_and_then_last():
    table = deal(100, 100)
    assert (table.actor, table.bets) == (1, (2, 1))
    table.check_or_call()
    assert table.check_or_call().move == Move.CHECK
    assert (table.street, table.actor) == (Street.FLOP, 0)


def test_a_raise_over_a_straddle_is_to_twice_the_straddle():
    table = deal(100, 100, 100, 100, straddles=[4])
    assert (table.actor, table.raise_bounds) == (3, (8, 100))


def test_a_short_big_blind_does_not_lower_the_price():
    assert deal(100, 3, 100, small_blind=5, big_blind=10).call_price == 10


def test_pot_limit_counts_the_call():
    assert deal(100, 100, 100, structure=Structure.POT_LIMIT).raise_bounds == (4, 7)


def test_fixed_limit_stops_at_four_bets_and_doubles_on_the_turn():
    table = deal(100, 100, structure=Structure.FIXED_LIMIT)
    for total in (4, 6, 8):
        assert table.raise_bounds == (total, total)
        table.bet_or_raise(total)
    assert table.raise_bounds is None
    for _ in range(3):
        table.check_or_call()
    assert table.raise_bounds == (4, 4)


def test_a_short_all_in_does_not_reopen_the_betting():
    table = deal(13, 100, 100)
    table.bet_or_raise(10)
    table.bet_or_raise(13)
    assert table.raise_bounds == (21, 100)  # the big blind has not acted yet
    table.check_or_call()
    assert (table.call_price, table.raise_bounds) == (3, None)


def test_short_all_ins_that_add_up_to_a_raise_do():
    table = deal(18, 100, 100, 14)
    for total in (10, 14, 18):
        table.bet_or_raise(total)
    table.check_or_call()
    assert table.raise_bounds == (26, 100)


def test_side_pots_and_the_uncalled_rest():
    table = deal(10, 30, 100)
    table.bet_or_raise(100)
    check_down(table)
    assert table.stacks == (0, 0, 70)
    assert winnings(table, "AcAd KcKd QcQd") == [30, 40, 0]
    assert winnings(table, "AcAd KcKd QcQd", rake=7) == [27, 36, 0]


def test_all_in_on_the_ante_wins_only_the_matched_antes():
    table = deal(100, 100, 2, ante=5)
    check_down(table)
    assert winnings(table, "KcKd QcQd AcAd") == [10, 0, 6]


def test_odd_chips_go_one_each_from_the_button_on():
    table = deal(100, 100, 100, 100)
    check_down(table)
    assert winnings(table, "4c5d AcKd AdKh AhKs") == [0, 3, 3, 2]


def test_each_board_takes_its_share():
    table = deal(25, 25, 25)
    table.bet_or_raise(25)
    check_down(table)
    assert winnings(table, "AcAd KcKd QcQd", [BOARD, parse_cards("Kh 8d 9c 4s 2s")]) == [38, 37, 0]


def test_a_walk_returns_what_the_small_blind_did_not_match():
    table = deal(100, 100)
    table.fold()
    hand = table.finish([(), ()], [BOARD])
    assert [(seat.put_in, seat.won) for seat in hand.seats] == [(1, 2), (1, 0)]
    assert hand.board == ()


def test_a_spot_holds_nothing_from_later():
    table = deal(100, 100)
    check_down(table)
    hand = table.finish([parse_cards("AcAd"), parse_cards("KcKd")], [BOARD])
    spot = Table(hand, step=3).spot()
    assert (spot.board, spot.actions) == (BOARD[:3], hand.actions[:3])
    assert not any(seat.won or seat.shown for seat in spot.seats)
    with pytest.raises(NotFoundError, match="steps 0 to 7"):
        Table(hand, step=9)


def test_illegal_actions_are_refused():
    table = deal(100, 100)
    with pytest.raises(IllegalActionError, match="between 4 and 100, not 3"):
        table.bet_or_raise(3)
    table.fold()
    with pytest.raises(IllegalActionError, match="over"):
        table.check_or_call()


@pytest.mark.parametrize(
    "names",
    ["BB BTN", "SB BB BTN", "SB BB CO BTN", "SB BB UTG HJ CO BTN", "SB BB UTG UTG+1 UTG+2 LJ HJ CO BTN"],
)
def test_positions(names):
    assert position_names(len(names.split())) == tuple(names.split())


def test_fractions_of_a_chip_are_refused_and_not_rounded():
    with pytest.raises(InputError, match="whole chips"):
        Table.deal([100, 100], small_blind=0.5, big_blind=1)
    with pytest.raises(InputError, match="whole chips"):
        Table.deal([100, 100], small_blind=1, big_blind=2).bet_or_raise(4.5)
    with pytest.raises(InputError, match="straddles"):
        Table.deal([100, 100], small_blind=1, big_blind=2, straddles=[4])


def test_a_hand_is_finished_with_cards_as_text():
    table = Table.deal([100, 100], small_blind=1, big_blind=2)
    table.bet_or_raise(100)
    table.check_or_call()
    assert [seat.net for seat in table.finish(["AsAd", "KsKd"], ["2c 7h 9d Jc 3s"]).seats] == [100, -100]
