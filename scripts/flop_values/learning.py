"""What both networks are fitted with."""

from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax

Layers = dict[str, Any]


def new_layer(n_in: int, n_out: int, random: np.random.Generator, scale: float = 1.0) -> np.ndarray:
    """The last row holds the biases."""
    return np.vstack([random.normal(0, scale / n_in**0.5, (n_in, n_out)), np.zeros(n_out)]).astype(np.float32)


def through(layer: Any, inputs: Any) -> Any:
    return inputs @ layer[:-1] + layer[-1]


def softsign(x: Any) -> Any:
    return x / (1 + jnp.abs(x))


def minimise(
    loss: Callable[[Layers, Any], Any],
    layers: Layers,
    batch: Callable[[], Any],
    *,
    steps: int,
    rate: float,
    decay: float,
) -> Layers:
    optimiser = optax.chain(
        optax.clip_by_global_norm(0.3),
        optax.adamw(
            optax.warmup_cosine_decay_schedule(0, rate, steps // 20, steps), b2=0.98, weight_decay=decay
        ),
    )

    @jax.jit
    def step(layers: Layers, state: Any, rows: Any) -> tuple[Layers, Any]:
        updates, state = optimiser.update(jax.grad(loss)(layers, rows), state, layers)
        return optax.apply_updates(layers, updates), state

    state = optimiser.init(layers)
    for _ in range(steps):
        layers, state = step(layers, state, batch())
    return {name: np.asarray(layer) for name, layer in layers.items()}
