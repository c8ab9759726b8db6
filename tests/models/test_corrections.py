import dataclasses

import numpy as np
import pytest

from tellwise.analysis.spots.spot import Spot
from tellwise.cards.combos import COMBO_CLASS
from tellwise.features.decisions import describe
from tellwise.features.history import Game, History, PoolKey
from tellwise.features.starting_hands import PERCENTILE
from tellwise.game.batch import HandBatch
from tellwise.game.hand import Move
from tellwise.game.play import CALL, FOLD
from tellwise.models.corrections import CorrectedHistory
from tellwise.models.model import Model, forecast_all, policy_for

MODEL = Model.bundled()


def later(decisions, first_hand):
    """The rows of the hands from one on, and their forecast triples."""
    which = decisions.rows["hand"] >= first_hand
    rest = dataclasses.replace(decisions, rows=decisions.rows[which], inputs=decisions.inputs[which])
    return rest.rows, forecast_all(MODEL, rest)["triple"]


@pytest.fixture(scope="module")
def histories(hands):
    """Without corrections, and with them."""
    both = History(), CorrectedHistory(MODEL)
    for history in both:
        history.learn(HandBatch.of(hands[:900]))
    return both


def first_move(hands, name, move):
    return next(
        (hand, step)
        for hand in hands[900:]
        for step, action in enumerate(hand.decisions[:4])
        if (hand.seats[action.seat].name, action.move) == (name, move)
    )


def test_a_calling_stations_folds_come_to_be_predicted(hands):
    batch = HandBatch.of(hands)
    plain = describe(batch, History())
    (rows, alone), (_, corrected) = later(plain, 800), later(CorrectedHistory(MODEL).correct(plain), 800)
    own = np.array([player.name == "Sim Station" for player in batch.players])[batch.seats["player"]]
    bets = own[rows["seat"]] & rows["facing"] & (rows["street"] > 0)
    folded = (rows["choice"][bets] == FOLD).mean()
    assert bets.sum() > 150
    assert alone[bets, FOLD].mean() > folded + 0.15
    assert corrected[bets, FOLD].mean() == pytest.approx(folded, abs=0.06)


def test_whoever_calls_more_does_so_with_weaker_hands(hands, histories):
    hand, step = first_move(hands, "Sim Station", Move.CALL)
    spots = [Spot.of(hand, history, MODEL) for history in histories]
    calls = [spot.at(step).predict().call for spot in spots]
    seat = hand.decisions[step].seat
    strengths = [spot.at(step + 1).node.ranges[seat] @ PERCENTILE[COMBO_CLASS] for spot in spots]
    assert calls[1] > calls[0] and strengths[1] < strengths[0]


def test_a_pool_without_names_is_corrected_as_a_whole(hands):
    """Nobody here ever calls first in, though they do after others."""
    entries = ([each.move for each in hand.decisions if each.move != Move.FOLD][:1] for hand in hands)
    unlimped = [hand for hand, entry in zip(hands, entries, strict=True) if entry != [Move.CALL]]
    batch = HandBatch.of(unlimped[:600])
    batch.seats["anonymous"] = True
    history = CorrectedHistory(MODEL)
    rows, triples = later(history.describe(batch), 500)
    assert triples[rows["step"] == 0, CALL].mean() < 0.02
    assert not history.players["shifts"].any()


@pytest.mark.parametrize("kind", ["tournament", "play_money"])
def test_other_kinds_of_pool_are_kept_apart(hands, kind):
    history, batch = CorrectedHistory(MODEL), HandBatch.of(hands[:50])
    batch.hands[kind] = True
    history.learn(batch)
    assert list(history.pool_rows) == [PoolKey("simulated", Game.BIG_BET, **{kind: True})]
    assert (
        Spot.of(dataclasses.replace(hands[50], **{kind: True}), history, MODEL).reads.pool["correction"].any()
    )
    assert not Spot.of(hands[50], history, MODEL, position=50).reads.pool["seats"]


def test_a_typed_hand_gets_the_play_money_pool_if_the_site_has_no_other(hands):
    history, batch = CorrectedHistory(MODEL), HandBatch.of(hands[:50])
    batch.hands["play_money"] = True
    history.learn(batch)
    assert Spot.of(hands[50], history, MODEL).reads.pool["seats"] == 300


def test_the_pools_prediction_keeps_nothing_of_the_player(hands, histories):
    hand, step = first_move(hands, "Sim Station", Move.CALL)
    spot, seat = Spot.of(hand, histories[1], MODEL).at(step), hand.decisions[step].seat
    habits = spot.reads.habits[seat].copy()
    habits["pace"], habits["full_stack"], habits["hands"] = 90, 0, 3
    other = dataclasses.replace(spot, reads=spot.reads.with_habits(seat, habits))
    assert other.predict().fold != spot.predict().fold
    assert other.like_the_pool().predict().fold == spot.like_the_pool().predict().fold


def test_tournament_hands_have_their_own_bundled_policy_unless_the_model_has_one(hands):
    batch = HandBatch.of(hands[:20])
    batch.hands["tournament"][10:] = True
    decisions = describe(batch, History())
    cash, tournament = (
        Model({Game.BIG_BET: policy_for(MODEL, Game.BIG_BET, tournament=kind)}) for kind in (False, True)
    )
    found, as_cash, as_tournament = (
        forecast_all(model, decisions)["triple"] for model in (MODEL, cash, tournament)
    )
    assert not np.allclose(as_cash, as_tournament, atol=0.01)
    assert np.array_equal(found, np.where(decisions.rows["hand"][:, None] >= 10, as_tournament, as_cash))
    assert Spot.of(batch[10], History(), MODEL).node.policy is policy_for(tournament, Game.BIG_BET)
