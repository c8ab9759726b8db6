"""A ``Model``: a policy for each kind of game, to load, save and predict with."""

import functools
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tellwise.features.decisions import Decisions
from tellwise.features.history import Game, games_of
from tellwise.game.batch import HandBatch, Records
from tellwise.library.check import model_problem
from tellwise.library.files import DamageError
from tellwise.library.library import Library
from tellwise.library.tensor_file import MODEL
from tellwise.models.fingerprints import fingerprints
from tellwise.models.model_file import read_policies, write_policies
from tellwise.models.policy.forecasts import FORECAST, forecast
from tellwise.models.policy.parameters import Policy

BUNDLED = Path(__file__).parent / "bundled"


@dataclass(frozen=True, eq=False)
class Model:
    """How people play, given their cards. A game that it has no policy for is left to the bundled one."""

    _policies: Mapping[Game, Policy]

    @classmethod
    def bundled(cls) -> "Model":
        """Return the model that comes with Tellwise."""
        return cls({})

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Model":
        """Read a model file. It holds numbers only and runs no code."""
        return cls(read_policies(Path(path)))

    @classmethod
    def of(cls, library: Library) -> "Model":
        """Return the model that ``train`` left in the library, else the bundled one."""
        path = model_path(library)
        if problem := model_problem(library.path):
            raise DamageError(problem)
        return cls.load(path) if path.exists() else cls.bundled()

    def save(self, path: str | os.PathLike[str]) -> None:
        write_policies(Path(path), self._policies)


def policy_for(model: Model, game: Game) -> Policy:
    return model._policies.get(game) or _bundled(game)


def digest_of(model: Model) -> str:
    """Return a text that changes with any of the model's weights."""
    return " ".join(policy_for(model, game).digest for game in Game)


def with_policies(model: Model, policies: Mapping[Game, Policy]) -> Model:
    return Model({**model._policies, **policies})


def model_path(library: Library) -> Path:
    """Where the library's own model is kept, whether or not it has one."""
    return library.path / MODEL


def bundled_path(game: Game) -> Path:
    return BUNDLED / f"{game.name.lower()}.safetensors"


@functools.cache
def _bundled(game: Game) -> Policy:
    return read_policies(bundled_path(game))[game]


def forecast_all(model: Model, decisions: Decisions) -> Records:
    """Return a ``FORECAST`` for each decision."""
    games, out = games_of(decisions.batch)[decisions.rows["hand"]], np.zeros(len(decisions.rows), FORECAST)
    for game in map(Game, np.unique(games)):
        out[games == game] = forecast(policy_for(model, game).network, decisions, which=games == game)
    return out


def was_fitted_on(model: Model, batch: HandBatch) -> bool:
    """Tell whether the model was fitted on some of these hands, allowing for chance matches."""
    games, found, total = games_of(batch), 0, 0
    for game in map(Game, np.unique(games)):
        theirs = fingerprints(batch.hands[games == game])
        found += int(np.isin(theirs, policy_for(model, game).fitted_on).sum())
        total += len(theirs)
    return found > 1 + total / 200
