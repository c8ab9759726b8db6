"""A prediction may depend only on what was public before its decision."""

import dataclasses
import random

import numpy as np
import pytest

from tellwise.game.hand import BOARD_SIZE
from tellwise.game.table import Table
from tellwise.library.library import Library
from tellwise.models.scoring.predictions import predict
from tests.library.histories import store

POSITION = 200


def triples(hands, folder):
    library = Library(folder)
    store(library, hands)
    return {
        (row[0], row[1]): row[2:]
        for row in predict(library)["hand_id", "step", "p_fold", "p_call", "p_raise"].rows()
    }


def another_ending(hand, step, rng):
    """Keep what was public before ``step``. Change all other cards, and play on at random."""
    table = Table(hand, step=step)
    public = hand.board[: BOARD_SIZE[table.street]]
    deck = [card for card in rng.sample(range(52), 52) if card not in public]
    while table.actor is not None:
        if table.raise_bounds and rng.random() < 0.3:
            table.bet_or_raise(table.raise_bounds[0])
        elif table.call_price and rng.random() < 0.3:
            table.fold()
        else:
            table.check_or_call()
    holes = [(deck.pop(), deck.pop()) for _ in hand.seats]
    return table.finish(holes, [(*public, *deck)[:5]])


@pytest.fixture(scope="module")
def story(hands, tmp_path_factory):
    """Hands around one that is played to the river, its place among them, and all their predictions."""
    place = next(index for index in range(POSITION, len(hands)) if hands[index].actions[-1].street == 3)
    return hands[: place + 50], place, triples(hands[: place + 50], tmp_path_factory.mktemp("story"))


def test_later_hands_actions_and_cards_change_nothing(story, tmp_path):
    hands, place, expected = story
    hand, rng = hands[place], random.Random(0)
    for step in range(len(hand.decisions)):
        later = [another_ending(each, 0, rng) for each in hands[place + 1 :][: step % 4]]
        changed = another_ending(hand, step, rng)
        assert changed != hand
        found = triples([*hands[:place], changed, *later], tmp_path / str(step))
        for earlier in range(step + 1):
            assert found[hand.hand_id, earlier] == expected[hand.hand_id, earlier]


def test_cards_that_were_never_shown_do_not_reach_later_hands(story, tmp_path):
    hands, _, expected = story
    hidden = [
        dataclasses.replace(
            hand,
            seats=tuple(seat if seat.shown else dataclasses.replace(seat, cards=()) for seat in hand.seats),
        )
        for hand in hands
    ]
    assert hidden != hands
    assert triples(hidden, tmp_path) == expected


def test_earlier_hands_do_count(story, tmp_path):
    hands, place, expected = story
    key = hands[place].hand_id, 0
    assert not np.allclose(triples(hands[place:], tmp_path)[key], expected[key], atol=1e-3)
