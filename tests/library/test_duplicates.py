import dataclasses
from datetime import timedelta

import pytest

from tellwise.cards.card import format_cards
from tellwise.library.library import load_batch
from tests.library.histories import played, store, text, with_seats, write

replace = dataclasses.replace


@pytest.fixture(params=["together", "apart"])
def stored(request, library):
    """Add hands in one step or one by one, and return what the library then holds."""

    def add(*hands):
        for group in [hands] if request.param == "together" else [[hand] for hand in hands]:
            store(library, group)
        return list(library.hands())

    return add


def renamed(hand):
    return with_seats(hand, name=lambda index, seat: f"other {index}")


def unseen(hand):
    return with_seats(hand, cards=lambda index, seat: (), shown=lambda index, seat: False)


def in_cents(hand):
    actions = tuple(replace(action, to=100 * action.to, paid=100 * action.paid) for action in hand.actions)
    return replace(hand, actions=actions, big_blind=100 * hand.big_blind, decimals=2)


SAME = {
    "a plain copy": lambda hand: hand,
    "without a time": lambda hand: replace(hand, time=None),
    "in another time zone": lambda hand: replace(hand, time=hand.time + timedelta(hours=5.5, seconds=2)),
    "under other names": renamed,
    "with other chips and no time": lambda hand: replace(in_cents(hand), time=None),
    "with an action less": lambda hand: replace(hand, actions=hand.actions[:-1]),
    "with no cards": unseen,
}
OTHER = {
    "on another site": lambda hand: replace(hand, site="other"),
    "with another number": lambda hand: replace(hand, hand_id="other"),
    "on another day": lambda hand: replace(hand, time=hand.time + timedelta(days=1)),
    "in another log": lambda hand: replace(hand, time=hand.time + timedelta(minutes=12)),
    "the same deal with the seats changed": lambda hand: replace(renamed(hand), time=None),
    "at another table at once": lambda hand: replace(unseen(renamed(hand)), actions=hand.actions[:-1]),
    "with other hole cards": lambda hand: with_seats(
        hand, cards=lambda index, _: hand.seats[index - 1].cards
    ),
    "with another board": lambda hand: replace(
        unseen(hand), boards=(tuple(card ^ 1 for card in hand.board),)
    ),
}


@pytest.mark.parametrize("change", SAME.values(), ids=SAME)
def test_one_hand_is_stored_once(stored, change):
    assert stored(played(1), change(played(1))) == [played(1)]


@pytest.mark.parametrize("change", OTHER.values(), ids=OTHER)
def test_two_hands_are_both_kept(stored, change):
    assert played(1).board
    assert len(stored(played(1), change(played(1)), played(1), change(played(1)))) == 2


def test_many_hands_of_one_number_are_all_kept_once(library, small_parts):
    hands = [played(number, hand_id="1", time=None) for number in range(25)]
    assert [library.add(hands[:20] * 2), library.add(hands)] == [20, 5]
    assert set(load_batch(library)) == set(hands)


@pytest.mark.parametrize("again", [False, True])
def test_cards_are_known_from_either_source(library, tmp_path, again):
    watched = write(tmp_path / "watched.txt", 1)
    mine = write(tmp_path / "mine.txt", text(1, dealt="Aardvark [As Kd]"))
    hers = write(tmp_path / "hers.txt", text(1, dealt="Capybara [9h 9s]"))
    library.import_paths(watched)
    report = library.import_paths([mine, hers])
    assert (report.imported, report.duplicates, report.completed) == (0, 2, 1)
    library.import_paths(watched, replace=again)
    [hand] = library.hands()
    assert [format_cards(seat.cards) for seat in hand.seats] == ["AsKd", "", "9h9s"]
    assert [seat.hero for seat in hand.seats] == [True, False, False]
