import dataclasses
import logging

import numpy as np
import pytest

from tellwise.errors import InputError
from tellwise.features.history import Game
from tellwise.library.library import Library, load_batch
from tellwise.models.model import Model, policy_for, was_fitted_on
from tellwise.models.policy.parameters import Policy
from tellwise.models.scoring.evaluation import evaluate
from tellwise.models.scoring.predictions import predict, write_predictions
from tellwise.models.training import fitting
from tellwise.models.training.train import Corpus, train
from tellwise.report.evaluation import evaluation_page


@pytest.fixture(scope="module")
def fitted(hands, tmp_path_factory):
    """A library, and a model from its first 70% that saw cards only at showdown."""
    library = Library(tmp_path_factory.mktemp("fitted"))
    library.add(hands)
    with pytest.MonkeyPatch.context() as patch:
        recipe = dataclasses.replace(fitting.recipe_for(10_000, adapting=False), fits=2, passes=12)
        patch.setattr(fitting, "recipe_for", lambda *_, **__: recipe)
        train(library, first=0.7, from_scratch=True, cards="showdown")
    return library, Model.of(library)


def test_a_fit_from_scratch_predicts_later_hands_and_their_cards(fitted):
    library, model = fitted
    result = evaluate(library, model=model, methods=["counts", "lightgbm", "lightgbm-thesis", "rprop"])
    ours, counts, boosted, _, network = result.scores
    assert (result.earlier_hands, result.scored_hands) == (1050, 450)
    assert counts.gap.low > 0 and boosted.log_loss.value < counts.log_loss.value
    assert 0 < network.decisions < ours.decisions == np.sum(result.confusion)
    assert result.ranges.bits.low > 0.8
    assert result.sizes.log_loss.value < result.sizes.histogram_log_loss.value

    rows = predict(library, model=model, last=0.3)
    column = (
        rows["action"].replace_strict({"fold": 0, "check": 1, "call": 1, "bet": 2, "raise": 2}).to_numpy()
    )
    chances = rows["p_fold", "p_call", "p_raise"].to_numpy()[np.arange(len(rows)), column]
    assert -np.log(chances).mean() == pytest.approx(ours.log_loss.value)
    assert f"{ours.log_loss.value:.4f}" in evaluation_page(result)


def test_a_model_is_not_scored_on_its_own_hands(fitted, tmp_path, caplog):
    library, model = fitted
    with pytest.raises(InputError, match="fitted on some of the hands"):
        evaluate(library, model=model, last=0.5)
    with caplog.at_level(logging.WARNING):
        write_predictions(library, tmp_path / "later.csv", last=0.3)
        assert not caplog.text
        write_predictions(library, tmp_path / "all.csv")
    assert "fitted on some of these hands" in caplog.text


def test_adapting_is_kept_when_it_helps(library):
    [fit] = train(library).fits
    assert fit.kept and fit.log_loss_after < fit.log_loss_before
    renamed = load_batch(library)
    renamed.texts["site"], renamed.hands["time"] = "elsewhere", 0
    assert was_fitted_on(Model.of(library), renamed)
    assert not was_fitted_on(Model.bundled(), renamed)


def test_adapting_is_dropped_when_it_hurts(library, monkeypatch):
    def spoil(self, game, *, start, **_):
        return Policy({**start.parameters, "preflop": -start.parameters["preflop"]})

    monkeypatch.setattr(Corpus, "fit", spoil)
    [fit] = train(library).fits
    assert not fit.kept
    assert policy_for(Model.of(library), Game.BIG_BET) is policy_for(Model.bundled(), Game.BIG_BET)


def test_too_few_hands_are_refused(hands, tmp_path):
    library = Library(tmp_path)
    assert predict(library).is_empty()
    library.add(hands[:10])
    with pytest.raises(InputError, match="Import more hands"):
        train(library)
    with pytest.raises(InputError, match="at least 100 hands"):
        evaluate(library)
