import jax
import numpy as np
import pytest

from tellwise.features.decisions import describe
from tellwise.features.history import Game, History
from tellwise.features.sizes import NO_SIZE
from tellwise.game.batch import HandBatch
from tellwise.models.model import Model, forecast_all, policy_for
from tellwise.models.training.dataset import UNSEEN, cards_count, lines_of
from tellwise.models.training.likelihood import imitation_loss, loss
from tellwise.models.training.minibatches import Minibatches


def test_the_fit_sees_the_likelihood_that_prediction_gives(hands):
    """Kernels sum over every combo one decision at a time; JAX samples combos for whole lines."""
    decisions = describe(HandBatch.of(hands[:120]), History())
    rows, forecasts = decisions.rows, forecast_all(Model.bundled(), decisions)
    sized = rows["size"] != NO_SIZE
    exact = -np.log(forecasts["triple"][np.arange(len(rows)), rows["choice"]]).sum()
    exact -= np.log(forecasts["sizes"][sized, rows["size"][sized]]).sum()

    parameters = dict(policy_for(Model.bundled(), Game.BIG_BET).parameters)
    data = lines_of(decisions)
    data.lines["combo"] = UNSEEN
    batches = Minibatches(data, size=len(rows), n_drawn=400, rng=np.random.default_rng(0))
    sampled = jax.jit(lambda batch: loss(parameters, batch)[0])
    assert sum(float(sampled(batch)) for batch, _ in batches.one_pass()) == pytest.approx(exact, rel=0.01)


def test_an_imitator_has_nothing_to_learn_once_it_is_the_mean_of_its_teachers(hands):
    data = lines_of(describe(HandBatch.of(hands[:60]), History()))
    batch, _ = next(Minibatches(data, size=400, n_drawn=8, rng=np.random.default_rng(0)).one_pass())
    mean = dict(policy_for(Model.bundled(), Game.BIG_BET).parameters)
    heads = ("preflop_bias", "postflop_bias")
    teachers = [mean | {name: mean[name] + shift for name in heads} for shift in (-0.3, 0.3)]
    slope = jax.jit(jax.grad(lambda own: imitation_loss(own, teachers, batch)[0]))
    at_mean, at_teacher = slope(mean), slope(teachers[0])
    for name in heads:
        assert np.abs(at_mean[name]).max() < 1e-2 and np.abs(at_teacher[name]).max() > 1


def test_each_line_comes_once_a_pass(hands):
    data = lines_of(describe(HandBatch.of(hands[:200]), History()))
    batches = [
        batch for batch, _ in Minibatches(data, size=100, n_drawn=8, rng=np.random.default_rng(0)).one_pass()
    ]
    assert sum(batch.weight.sum() for batch in batches) == len(data.lines)
    counted = (
        np.count_nonzero(side.line < len(batch.weight))
        for batch in batches
        for side in (batch.preflop, batch.postflop)
    )
    assert sum(counted) == len(data.decisions)


def test_cards_shown_by_choice_are_not_learned_from(hands):
    batch = HandBatch.of(hands[:200])
    seats = batch.seats
    by_choice = np.flatnonzero(seats["hero"] & ~seats["showdown"])
    assert cards_count(batch, "all")[by_choice].all()
    assert not cards_count(batch, "showdown")[by_choice].any()
    seats["hero"], seats["shown"][by_choice] = False, True
    assert not cards_count(batch, "all")[by_choice].any()


def test_mucked_cards_are_known_to_have_lost(hands):
    batch = HandBatch.of(hands[:400])
    losers = batch.seats["showdown"] & (batch.seats["won"] == 0)
    batch.seats["cards"][losers] = -1
    lines = lines_of(describe(batch, History())).lines
    assert np.count_nonzero(lines["beaten_by"]) == losers.sum() > 0
    assert (lines["combo"][lines["beaten_by"] > 0] == UNSEEN).all()
