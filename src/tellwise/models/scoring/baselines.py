"""What the policy has to beat. Each baseline gives triples for later hands, having seen only earlier ones."""

import importlib
import sys

import numpy as np
from numpy.typing import NDArray

from tellwise.features.decisions import Decisions
from tellwise.features.inputs import INPUT_NAMES
from tellwise.features.sizes import N_SIZES, NO_SIZE
from tellwise.game.batch import Records
from tellwise.jit import kernel

_N_SITUATIONS = 4 * 3
_SHRINKAGE = 10.0
_RUN, _ONE_RUN_IN = 32, 16
_OPENMP = {"darwin": "Homebrew's package libomp", "win32": "Microsoft's Visual C++ Redistributable"}


def player_counts(decisions: Decisions) -> NDArray[np.float64]:
    """Predict by the player's earlier decisions on that street against as many bets, shrunk to the pool."""
    seats, rows = decisions.batch.seats, decisions.rows
    raises = decisions.inputs[:, [INPUT_NAMES.index("raised_0"), INPUT_NAMES.index("reraised_0")]].sum(axis=1)
    bets = np.minimum(2, raises.astype(np.int64) + (rows["street"] == 0))  # the big blind is one
    situations = 3 * rows["street"] + bets * rows["facing"]
    players = np.where(seats["anonymous"], -1, seats["player"])[rows["seat"]].astype(np.int64)
    return _count(rows, players, situations, len(decisions.batch.players))


@kernel
def _count(
    rows: Records, players: NDArray[np.int64], situations: NDArray[np.int64], n_players: int
) -> NDArray[np.float64]:
    own, pool = np.zeros((n_players + 1, _N_SITUATIONS, 3)), np.ones((_N_SITUATIONS, 3))
    triples, counted = np.empty((len(rows), 3)), 0
    for index in range(len(rows)):
        while rows[counted].hand < rows[index].hand:
            pool[situations[counted], rows[counted].choice] += 1
            own[players[counted], situations[counted], rows[counted].choice] += players[counted] >= 0
            counted += 1
        mine, usual = own[players[index], situations[index]], pool[situations[index]]
        for choice in range(3):
            triples[index, choice] = (mine[choice] + _SHRINKAGE * usual[choice] / usual.sum()) / (
                mine.sum() + _SHRINKAGE
            )
    return triples


def boosting_trouble() -> str | None:
    """Return why LightGBM cannot run here, if it cannot. Its wheels rely on a library of the system."""
    try:
        importlib.import_module("lightgbm")
    except (ImportError, OSError):
        needed = _OPENMP.get(sys.platform, "the system's package libgomp")
        return f"LightGBM is left out of the comparison, as it cannot be loaded. It needs {needed}."
    return None


def boosting(
    inputs: NDArray[np.float32], choices: NDArray[np.integer], n_fitted: int, *, seed: int
) -> NDArray[np.float64]:
    """Fit LightGBM to the first ``n_fitted`` rows and predict the rest.

    A sixteenth of those rows, in short runs throughout, is kept back to choose the number of rounds.
    """
    import lightgbm

    settings = {
        "objective": "multiclass",
        "num_class": 3,
        "learning_rate": 0.08,
        "num_leaves": 48,
        "max_bin": 63,
        "min_data_in_leaf": 100,
        "feature_fraction": 0.4,
        "lambda_l2": 10,
        "seed": seed,
        "deterministic": True,
        "force_col_wise": True,
        "verbose": -1,
    }
    held_out = np.arange(n_fitted) // _RUN % _ONE_RUN_IN == 0
    fitted, stopping = (
        lightgbm.Dataset(inputs[:n_fitted][part], choices[:n_fitted][part]) for part in (~held_out, held_out)
    )
    stop = lightgbm.early_stopping(20, verbose=False)
    booster = lightgbm.train(settings, fitted, 2000, valid_sets=[stopping], callbacks=[stop])
    return np.asarray(booster.predict(inputs[n_fitted:]))


def size_histogram(earlier: Records, later: Records) -> NDArray[np.float64]:
    """Predict the sizes of ``later`` decisions by the pool's on that street, among the possible ones."""
    sized = earlier[earlier["size"] != NO_SIZE]
    counts = np.ones((4, N_SIZES))
    np.add.at(counts, (sized["street"], sized["size"]), 1)
    chances = counts[later["street"]] * (later["sizes"][:, None] >> np.arange(N_SIZES) & 1)
    return chances / chances.sum(axis=1, keepdims=True)
