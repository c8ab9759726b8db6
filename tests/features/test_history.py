import dataclasses

import numpy as np
import pytest

from tellwise.features.decisions import describe
from tellwise.features.history import History
from tellwise.features.inputs import INPUT_NAMES
from tellwise.game.batch import HandBatch
from tellwise.game.hand import Player
from tellwise.game.table import Table
from tellwise.play.simulated import simulated_hands

NIT, MANIAC = Player("simulated", "Sim Nit"), Player("simulated", "Sim Maniac")


@pytest.fixture(scope="module")
def hands():
    return simulated_hands(1500, seed=5)


def inputs_of(name, decisions, player):
    theirs = decisions.batch.seats["player"][decisions.rows["seat"]] == decisions.batch.players.index(player)
    return decisions.inputs[theirs, INPUT_NAMES.index(name)]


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


def test_the_stage_is_read_in_tournaments_alone():
    table = Table.deal([1000, 3500, 6000], small_blind=50, big_blind=100)
    table.fold()
    table.fold()
    cash = table.finish([()] * 3, [()])
    columns = [INPUT_NAMES.index(name) for name in ("level", "table_depth", "depth_of_table", "covered")]

    def stage(hand):
        return describe(HandBatch.of([hand]), History()).inputs[:, columns]

    assert not stage(cash).any()
    button, small_blind = stage(dataclasses.replace(cash, tournament=True, level=12))
    assert button == pytest.approx([np.log(2), 0, np.log(61 / 36), 1], abs=1e-5)
    assert small_blind == pytest.approx([np.log(2), 0, np.log(11 / 36), -1], abs=1e-5)


def test_habits_in_cash_games_and_tournaments_are_apart(hands):
    cash, history = HandBatch.of(hands[:200]), History()
    history.learn(cash)
    hand = next(each for each in hands if NIT.name in (seat.name for seat in each.seats))
    event, seat = dataclasses.replace(hand, tournament=True), hand.seat_of(NIT.name)
    seen = history.reads(hand).hands_seen(seat)
    assert seen > 20 and history.reads(event).hands_seen(seat) == 0
    assert history.reads(event, any_kind=True).hands_seen(seat) == seen
    history.learn(HandBatch.of([event]))
    assert history.reads(hand).hands_seen(seat) == seen
    assert history.reads(event, any_kind=True).hands_seen(seat) == 1
