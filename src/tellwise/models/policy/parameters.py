"""One fitted policy: its parameters by name, and the form in which kernels run it."""

import functools
import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from tellwise.features.combo import N_COMBO_FEATURES
from tellwise.features.inputs import N_INPUTS
from tellwise.features.starting_hands import STARTING_FEATURES
from tellwise.models.fingerprints import Fingerprints
from tellwise.models.policy.network import (
    COMBO_HIDDEN,
    EMBEDDING,
    FIXED_EMBEDDING,
    N_OUTPUTS,
    Floats,
    Network,
)

SCALING = ("input_mean", "input_scale", "input_low", "input_high")
"""The parameters that are read off the data rather than fitted."""


def layer_shapes(first: int, second: int) -> dict[str, tuple[int, int]]:
    """Return each layer's inputs and outputs, given the widths of the two hidden layers."""
    learned = EMBEDDING - FIXED_EMBEDDING
    return {
        "first": (N_INPUTS, first),
        "second": (first, second),
        "preflop": (second, N_OUTPUTS * EMBEDDING),
        "postflop": (second, N_OUTPUTS * EMBEDDING),
        "starting_first": (len(STARTING_FEATURES), COMBO_HIDDEN),
        "starting_second": (COMBO_HIDDEN, learned),
        "combo_first": (N_COMBO_FEATURES, COMBO_HIDDEN),
        "combo_second": (COMBO_HIDDEN, learned),
    }


def dense(parameters: Mapping[str, Any], layer: str, values: Any) -> Any:
    return values @ parameters[layer] + parameters[f"{layer}_bias"]


def embedding(parameters: Mapping[str, Any], kind: str, features: Any, xp: Any) -> Any:
    """Embed ``starting`` or ``combo`` features, with ``xp`` being NumPy or JAX's."""
    learned = dense(parameters, f"{kind}_second", xp.maximum(0, dense(parameters, f"{kind}_first", features)))
    return xp.concatenate([xp.ones_like(features[..., :1]), features[..., :1], learned], axis=-1)


@dataclass(frozen=True, eq=False)
class Policy:
    parameters: Mapping[str, Floats]
    fitted_on: Fingerprints = field(default_factory=lambda: np.empty(0, np.uint32))

    @functools.cached_property
    def digest(self) -> str:
        return hashlib.sha256(b"".join(array.tobytes() for array in self.network)).hexdigest()

    @functools.cached_property
    def network(self) -> Network:
        given = self.parameters

        def layer(name: str) -> Floats:
            return np.vstack([given[name], given[f"{name}_bias"]])

        first = given["first"] * given["input_scale"][:, None]
        combo_second = np.pad(layer("combo_second"), ((0, 0), (FIXED_EMBEDDING, 0)))
        combo_second[-1, 0] = 1
        arrays = (
            given["input_low"],
            given["input_high"],
            np.vstack([first, given["first_bias"] - given["input_mean"] @ first]),
            layer("second"),
            np.stack([layer("preflop"), layer("postflop")]),
            embedding(given, "starting", STARTING_FEATURES.T, np),
            layer("combo_first"),
            combo_second,
        )
        return Network(*(np.array(array, np.float32, order="C") for array in arrays))
