"""A ``Model``: a policy for each kind of game, to load, save and predict with."""

import functools
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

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


def policy_for(model: Model, game: Game, *, tournament: bool = False) -> Policy:
    """A model's own policy serves cash games and tournaments alike. The bundled big-bet ones differ."""
    return model._policies.get(game) or _bundled(bundled_path(game, tournament=tournament))


def policies_of(model: Model, batch: HandBatch) -> Iterator[tuple[Policy, NDArray[np.bool_]]]:
    """Yield each policy that the batch needs, with a mark for the hands that it answers for."""
    kinds = 2 * games_of(batch) + batch.hands["tournament"]
    needed = {
        kind: policy_for(model, Game(kind // 2), tournament=bool(kind % 2))
        for kind in np.unique(kinds).tolist()
    }
    for policy in dict.fromkeys(needed.values()):
        yield policy, np.isin(kinds, [kind for kind, each in needed.items() if each is policy])


def digest_of(model: Model) -> str:
    """Return a text that changes with any of the model's weights."""
    return " ".join(
        policy_for(model, game, tournament=kind).digest for game in Game for kind in (False, True)
    )


def with_policies(model: Model, policies: Mapping[Game, Policy]) -> Model:
    return Model({**model._policies, **policies})


def model_path(library: Library) -> Path:
    """Where the library's own model is kept, whether or not it has one."""
    return library.path / MODEL


def bundled_path(game: Game, *, tournament: bool = False) -> Path:
    name = "tournament" if tournament and game == Game.BIG_BET else game.name.lower()
    return BUNDLED / f"{name}.safetensors"


@functools.cache
def _bundled(path: Path) -> Policy:
    [policy] = read_policies(path).values()
    return policy


def forecast_all(model: Model, decisions: Decisions) -> Records:
    """Return a ``FORECAST`` for each decision."""
    out = np.zeros(len(decisions.rows), FORECAST)
    for policy, hands in policies_of(model, decisions.batch):
        which = hands[decisions.rows["hand"]]
        out[which] = forecast(policy.network, decisions, which=which)
    return out


def was_fitted_on(model: Model, batch: HandBatch) -> bool:
    """Tell whether the model was fitted on some of these hands, allowing for chance matches."""
    found = total = 0
    for policy, hands in policies_of(model, batch):
        theirs = fingerprints(batch.hands[hands])
        found += int(np.isin(theirs, policy.fitted_on).sum())
        total += len(theirs)
    return found > 1 + total / 200
