"""Model files: safetensors, with a format version and the names of the inputs in its metadata."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from tellwise.errors import NotFoundError, StorageError
from tellwise.features.history import Game
from tellwise.features.inputs import INPUT_NAMES, N_INPUTS
from tellwise.library.tensor_file import not_a_model, read_tensors, write_tensors
from tellwise.models.policy.network import MAX_HIDDEN
from tellwise.models.policy.parameters import SCALING, Policy, layer_shapes

FORMAT_VERSION = 1
_FITTED_ON = "fitted_on"


def write_policies(path: Path, policies: Mapping[Game, Policy]) -> None:
    tensors = {
        f"{game.name.lower()}.{name}": np.ascontiguousarray(value)
        for game, policy in policies.items()
        for name, value in {**policy.parameters, _FITTED_ON: policy.fitted_on}.items()
    }
    write_tensors(path, tensors, {"format_version": FORMAT_VERSION, "inputs": INPUT_NAMES})


def read_policies(path: Path) -> dict[Game, Policy]:
    if not path.is_file():
        raise NotFoundError(f"There is no model file {path}.")
    stored, about = read_tensors(path)
    try:
        if about["format_version"] > FORMAT_VERSION:
            raise StorageError(
                f"{path} has model format {about['format_version']}, and this Tellwise reads up to "
                f"{FORMAT_VERSION}. Upgrade Tellwise."
            )
        games: dict[Game, dict[str, Any]] = {}
        for key, tensor in stored.items():
            game, name = key.split(".")
            games.setdefault(Game[game.upper()], {})[name] = tensor
        return {game: _policy(tensors, about["inputs"]) for game, tensors in games.items()}
    except (ValueError, LookupError, TypeError) as error:
        raise not_a_model(path, error) from error


def _policy(tensors: dict[str, Any], inputs: list[str]) -> Policy:
    """Check every shape, as kernels do not. Inputs that are newer than the file get no weight."""
    fitted_on = np.array(tensors.pop(_FITTED_ON), np.uint32)
    given = {name: np.array(value, np.float32) for name, value in tensors.items()}
    places = [INPUT_NAMES.index(name) for name in inputs]
    for name in ("first", *SCALING):
        widened = np.full((N_INPUTS, *given[name].shape[1:]), name == "input_scale", np.float32)
        widened[places] = given[name]
        given[name] = widened
    shapes: dict[str, tuple[int, ...]] = dict.fromkeys(SCALING, (N_INPUTS,))
    for name, shape in layer_shapes(*given["second"].shape).items():
        shapes |= {name: shape, f"{name}_bias": shape[1:]}
    if shapes != {name: value.shape for name, value in given.items()} or max(shapes["second"]) > MAX_HIDDEN:
        raise ValueError("its layers do not fit together")
    if not all(np.isfinite(value).all() for value in given.values()):
        raise ValueError("it holds weights that are not numbers")
    return Policy(given, fitted_on)
