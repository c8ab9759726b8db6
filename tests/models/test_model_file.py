import json
from pathlib import Path

import numpy as np
import polars as pl
import pytest
import safetensors
import safetensors.numpy

from tellwise.errors import NotFoundError, StorageError
from tellwise.features.decisions import describe
from tellwise.features.history import Game, History
from tellwise.features.inputs import INPUT_NAMES
from tellwise.features.sizes import SIZE_NAMES
from tellwise.game.play import FOLD, RAISE
from tellwise.library.library import Library, load_batch
from tellwise.models.model import Model, bundled_path, forecast_all, policy_for
from tellwise.models.model_file import FORMAT_VERSION
from tellwise.models.policy.parameters import SCALING
from tellwise.models.scoring.predictions import predict

SOURCE = bundled_path(Game.BIG_BET)


def rewritten(path, change):
    tensors = safetensors.numpy.load_file(SOURCE)
    with safetensors.safe_open(SOURCE, "numpy") as file:
        about = json.loads(file.metadata()["tellwise"])
    about.pop("checksum", None)
    change(tensors, about)
    safetensors.numpy.save_file(tensors, path, {"tellwise": json.dumps(about)})
    return path


@pytest.mark.parametrize("game", Game)
def test_bundled_models_are_small(game):
    assert bundled_path(game).stat().st_size < 5_000_000


def test_a_saved_model_is_the_same_model(tmp_path):
    Model.load(SOURCE).save(tmp_path / "new" / "copy")
    before, after = (
        policy_for(Model.load(path), Game.BIG_BET) for path in (SOURCE, tmp_path / "new" / "copy")
    )
    assert np.array_equal(before.fitted_on, after.fitted_on)
    assert all(map(np.array_equal, before.network, after.network))


def test_an_input_that_is_newer_than_the_file_gets_no_weight(tmp_path):
    def without_the_third(tensors, about):
        del about["inputs"][2]
        for name in ("first", *SCALING):
            tensors[f"big_bet.{name}"] = np.delete(tensors[f"big_bet.{name}"], 2, axis=0)

    old = policy_for(Model.load(rewritten(tmp_path / "old", without_the_third)), Game.BIG_BET).network.first
    whole = policy_for(Model.load(SOURCE), Game.BIG_BET).network.first
    assert not old[2].any()
    assert np.array_equal(old[3 : len(INPUT_NAMES)], whole[3 : len(INPUT_NAMES)])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda tensors, about: about.update(format_version=2), "model format 2.*Upgrade"),
        (lambda tensors, about: tensors.pop("big_bet.second_bias"), "do not fit together"),
        (
            lambda tensors, about: tensors.update({"big_bet.preflop": np.zeros((3, 3), "f4")}),
            "do not fit together",
        ),
        (lambda tensors, about: tensors["big_bet.second"].fill(np.nan), "not numbers"),
        (lambda tensors, about: about.pop("inputs"), "damaged"),
    ],
)
def test_a_newer_or_damaged_model_is_refused(tmp_path, change, message):
    with pytest.raises(StorageError, match=message):
        Model.load(rewritten(tmp_path / "bad", change))


@pytest.mark.parametrize(
    "content", [b"", b"\x80\x04K\x01.", SOURCE.read_bytes()[:5000], safetensors.numpy.save({})], ids=range(4)
)
def test_other_files_are_refused(tmp_path, content):
    (tmp_path / "file").write_bytes(content)
    with pytest.raises(StorageError, match="not a Tellwise model"):
        Model.load(tmp_path / "file")


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(NotFoundError, match="absent"):
        Model.load(tmp_path / "absent")


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_model_of_each_format_still_predicts_the_same(version, tmp_path):
    """``stored/N.*``: a tiny model from simulated hands, other hands, and its predictions. Never redo."""
    library, stored = Library(tmp_path), Path(__file__).parent / "stored" / str(version)
    library.import_paths([stored.with_suffix(".phhs")])
    expected = pl.read_csv(stored.with_suffix(".csv"))
    model, batch = Model.load(stored.with_suffix(".safetensors")), load_batch(library)
    found = predict(library, model=model)[expected.columns].to_numpy()
    first_hand = len(batch[0].decisions)
    assert found[:first_hand] == pytest.approx(expected[:first_hand].to_numpy(), abs=1e-4, nan_ok=True)
    # Later hands have corrections, which the stored predictions do not.
    alone = forecast_all(model, describe(batch, History()))
    halves = np.where(alone["sizes"].any(axis=1), alone["sizes"][:, SIZE_NAMES.index("½ pot")], np.nan)
    found = np.column_stack([alone["triple"][:, [FOLD, RAISE]], alone["range_bits"], halves])
    assert found == pytest.approx(expected.to_numpy(), abs=1e-4, nan_ok=True)
