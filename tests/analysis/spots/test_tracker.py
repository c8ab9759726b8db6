import dataclasses

import pytest

import tellwise as tw


@pytest.fixture
def library(tmp_path):
    return tw.Library(tmp_path)


def table_after(*totals):
    """A total of 0 is a check or call."""
    table = tw.Table.deal([200, 200], small_blind=1, big_blind=2)
    for total in totals:
        table.bet_or_raise(total) if total else table.check_or_call()
    return table


def spot_after(*totals, board=""):
    return dataclasses.replace(table_after(*totals).spot(), boards=(tw.parse_cards(board),))


def test_leaving_the_record_reads_as_if_that_had_been_recorded(library):
    recorded = tw.track(library, spot_after(9, 0, 12, board="Ks9d5d")).seek()
    start = tw.track(library, spot_after(5, 0, board="2c2d2h"))
    other = start.copy()
    for action in recorded.hand.actions[:2]:
        other.observe(action)
    other.deal("Ks 9d 5d")
    other.observe(recorded.hand.actions[2])
    assert (other.step, other.actor, other.predict().fold) == (3, 1, recorded.predict().fold)
    assert (other.range(0).weights == recorded.range(0).weights).all()
    assert start.advance().to == 5
    with pytest.raises(tw.InputError, match="left the hand's record"):
        other.advance()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"seat": 40}, "Seat 1 is to act"),
        ({"to": 3}, "between 4 and 200"),
        ({"move": tw.Move.CHECK}, "has to fold, call or raise"),
        ({"move": tw.Move.LEAVE}, "has to fold, call or raise"),
    ],
)
def test_an_illegal_action_is_refused_and_changes_nothing(library, change, message):
    tracker = tw.track(library, spot_after(5))
    with pytest.raises(tw.IllegalActionError, match=message):
        tracker.observe(dataclasses.replace(tracker.hand.actions[0], **change))
    assert tracker.advance().to == 5


@pytest.mark.parametrize(
    ("board", "message"),
    [
        ("2c", "starting with Ks9d5d"),
        ("Ks9d5d", "turn has to be dealt"),
        ("Ks9d5dKs", "comes twice"),
        ("Ks9d5d2c3c4c", "at most five"),
        ([99], "not a card"),
    ],
)
def test_a_board_must_carry_on_from_the_dealt_cards(library, board, message):
    tracker = tw.track(library, spot_after(0, 0, 0, 0, board="Ks9d5d")).seek()
    with pytest.raises(tw.InputError, match=message):
        tracker.deal(board)
    tracker.deal("Ks9d5d2c")
    assert len(tracker.range(0).as_dict()) == 48 * 47 // 2


def test_there_is_no_way_back_nor_past_the_end_nor_another_seat(library):
    tracker = tw.track(library, spot_after(5)).seek()
    with pytest.raises(tw.InputError, match="only goes forward"):
        tracker.seek(0)
    with pytest.raises(tw.NotFoundError, match="no more decisions"):
        tracker.advance()
    with pytest.raises(tw.NotFoundError, match="seats 0 to 1"):
        tracker.range(-1)
