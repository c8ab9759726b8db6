import dataclasses

import pytest

from tellwise.features.history import Game
from tellwise.game.batch import HandBatch
from tellwise.game.hand import Player
from tellwise.library import writer
from tellwise.library.library import Library, segments_of
from tellwise.models import timeline
from tellwise.models.corrections import CorrectedHistory
from tellwise.models.model import Model
from tests.analysis.advice.made_up import always
from tests.library.histories import store

STATION = Player("simulated", "Sim Station")


@pytest.fixture
def batch(hands):
    return HandBatch.of(hands[:700])


@pytest.fixture
def library(batch, tmp_path, monkeypatch):
    monkeypatch.setattr(writer, "PART_HANDS", 250)
    monkeypatch.setattr(timeline, "_STRIDE", 60)
    monkeypatch.setattr(timeline, "_recent", {})
    library = Library(tmp_path)
    store(library, batch)
    assert len(segments_of(library)) > 2
    return library


def station(history):
    return history.players[history.player_rows[STATION, Game.BIG_BET]]


def state(history):
    return station(history).tobytes(), history.pools[0].tobytes()


def one_pass(batch, position, model=None):
    history = CorrectedHistory(model or Model.bundled())
    history.learn(batch.take(slice(position)))
    return history


def test_checkpoints_and_marks_give_what_one_pass_gives(library, batch):
    second = segments_of(library)[1].start
    for position in (second, second + 120, len(batch) - 7, None):
        expected = one_pass(batch, position)
        assert station(expected)["shifts"].any()
        for players in (None, [STATION]):
            timeline._recent.clear()
            assert state(timeline.history_at(library, position, players=players)) == state(expected)


def test_a_walk_through_many_positions_gives_the_same(library, batch):
    positions = [each for each in (270, 270, 290, 440, 690) if STATION.name in str(batch[each].seats)]
    assert len(positions) > 2
    moments = timeline.moments_at(library, positions, Model.bundled())
    for position, (hands, row, history) in zip(positions, moments, strict=True):
        assert hands[row].hand_id == batch[position].hand_id
        assert state(history) == state(one_pass(batch, position))


def test_each_model_has_corrections_of_its_own(library, batch):
    own, other = timeline.history_at(library), timeline.history_at(library, model=always(fold=True))
    assert state(own) != state(other) == state(one_pass(batch, None, other.model))


def test_an_earlier_hand_that_comes_late_is_counted(library, hands):
    before = station(timeline.history_at(library))["hands"]
    hand = next(hand for hand in hands if STATION.name in [seat.name for seat in hand.seats])
    library.add([dataclasses.replace(hand, hand_id="early", time=None)])
    assert station(timeline.history_at(library))["hands"] == before + 1
