import dataclasses

import numpy as np
import pytest

from tellwise.features import timeline
from tellwise.features.decisions import describe
from tellwise.features.history import Game, History
from tellwise.features.inputs import INPUT_NAMES
from tellwise.game.batch import HandBatch
from tellwise.game.hand import Player
from tellwise.library.library import Library, segments_of
from tellwise.play.simulated import simulated_hands
from tests.library.histories import store

NIT, MANIAC = Player("simulated", "Sim Nit"), Player("simulated", "Sim Maniac")


@pytest.fixture(scope="module")
def hands():
    return simulated_hands(1500, seed=5)


def inputs_of(name, decisions, player):
    theirs = decisions.batch.seats["player"][decisions.rows["seat"]] == decisions.batch.players.index(player)
    return decisions.inputs[theirs, INPUT_NAMES.index(name)]


def habits(history, player):
    return history.players[history.player_rows[player, Game.BIG_BET]].tobytes()


def test_leans_tell_a_nit_from_a_maniac(hands):
    decisions = describe(HandBatch.of(hands), History())
    nit, maniac = (inputs_of("phases_0", decisions, player) for player in (NIT, MANIAC))
    assert nit[-1] > 0.1 and maniac[-1] < -0.1


def test_a_change_of_style_shows_within_tens_of_hands(hands):
    batch = HandBatch.of(hands)
    as_nit, as_maniac = (
        np.flatnonzero(
            np.bincount(batch.hand_of_seats(), batch.seats["player"] == batch.players.index(player))
        )
        for player in (NIT, MANIAC)
    )
    tilted = batch.take(np.setdiff1d(as_maniac, as_nit)[:40]).renamed(
        [NIT if each == MANIAC else each for each in batch.players]
    )
    history = History()
    history.learn(batch.take(as_nit))
    decisions = describe(tilted, history)
    recent, lasting = (inputs_of(name, decisions, NIT) for name in ("recent_3", "phases_0"))
    assert recent[-10:].mean() < recent[0] / 2
    assert lasting[-1] > lasting[0] / 2


def test_anonymous_seats_feed_the_pool_alone(hands):
    batch, history = HandBatch.of(hands[:100]), History()
    batch.seats["anonymous"] = True
    decisions = describe(batch, history)
    assert not history.player_rows and not decisions.rows["hands_seen"].any()
    assert not decisions.inputs[:, INPUT_NAMES.index("recent_0")].any()
    assert history.pools["spots"].sum() > 500


def test_checkpoints_give_what_one_pass_gives(hands, tmp_path):
    once = HandBatch.of(hands)
    many = HandBatch.concat([once] * 23)
    many.hands["time"] = 10**15 + 60_000_000 * np.arange(len(many))
    many.texts["hand_id"] = list(map(str, range(len(many))))
    library = Library(tmp_path)
    store(library, many)
    assert len(segments_of(library)) > 2
    for position in (segments_of(library)[1].start, len(many) - 7, None):
        expected = History()
        expected.learn(many.take(slice(position)))
        for players in (None, [NIT]):
            timeline._recent.clear()
            found = timeline.history_at(library, position, players=players)
            assert habits(found, NIT) == habits(expected, NIT)
            assert found.pools[0].tobytes() == expected.pools[0].tobytes()

    earlier = dataclasses.replace(
        next(hand for hand in hands if NIT.name in [seat.name for seat in hand.seats]),
        hand_id="early",
        time=None,
    )
    library.add([earlier])
    before, after = (
        history.players["hands"][history.player_rows[NIT, Game.BIG_BET]]
        for history in (expected, timeline.history_at(library))
    )
    assert after == before + 1
