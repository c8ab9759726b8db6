"""What a fit minimises, in JAX: the loss of lines with unseen cards summed out, or the gap to teachers."""

from typing import Any, NamedTuple, TypeAlias

import jax
import jax.numpy as jnp
import numpy as np
from jax.nn import logsumexp

from tellwise.features.sizes import N_SIZES
from tellwise.features.starting_hands import CLASS_SHARE, STARTING_FEATURES
from tellwise.game.play import FOLD, RAISE
from tellwise.models.policy.network import BARRED, EMBEDDING
from tellwise.models.policy.parameters import dense, embedding
from tellwise.models.training.dataset import UNSEEN
from tellwise.models.training.minibatches import Minibatch, Steps

Array: TypeAlias = Any
Parameters: TypeAlias = dict[str, Array]


class Dropout(NamedTuple):
    noise: tuple[Array, ...]
    """A random byte for each decision and unit of the inputs, then of each hidden layer."""
    inputs: Array
    """A rate for each input."""
    hidden: float


class _Logits(NamedTuple):
    """What a policy makes of the ``Steps`` on one side of the flop. The last axis runs over combos."""

    fold: Array
    raise_: Array
    sizes: Array

    def log_total(self) -> Array:
        """Return what turns ``fold`` and ``raise_``, and the 0 of a call, into log chances."""
        top = jax.lax.stop_gradient(jnp.maximum(0, jnp.maximum(self.fold, self.raise_)))
        return top + jnp.log(jnp.exp(self.fold - top) + jnp.exp(-top) + jnp.exp(self.raise_ - top))


def _hidden_layer(parameters: Parameters, inputs: Array, dropout: Dropout | None) -> Array:
    def drop(values: Array, layer: int) -> Array:
        if dropout is None:
            return values
        rate = dropout.hidden if layer else dropout.inputs
        return values * (dropout.noise[layer] >= 256 * rate) / (1 - rate)

    clipped = jnp.clip(inputs.astype(jnp.float32), parameters["input_low"], parameters["input_high"])
    values = drop((clipped - parameters["input_mean"]) * parameters["input_scale"], 0)
    for layer, name in enumerate(("first", "second"), 1):
        values = drop(jax.nn.relu(dense(parameters, name, values)), layer)
    return values


def _head(parameters: Parameters, head: str, hidden: Array, steps: Steps, embeddings: Array) -> _Logits:
    """``embeddings`` are ``[combo, :]`` if the steps share their combos, else ``[step, combo, :]``."""
    shared, split = embeddings.ndim == 2, 2 * EMBEDDING
    product = "sod,cd->soc" if shared else "sod,scd->soc"
    layer, bias = parameters[head], parameters[f"{head}_bias"]
    weights = (hidden @ layer[:, :split] + bias[:split]).reshape(-1, 2, EMBEDDING)
    choices = jnp.einsum(product, weights, embeddings)
    weights = (hidden[steps.sized] @ layer[:, split:] + bias[split:]).reshape(-1, N_SIZES, EMBEDDING)
    sizes = jnp.einsum(product, weights, embeddings if shared else embeddings[steps.sized])
    return _Logits(
        choices[:, 0] + BARRED * (1 - steps.facing[:, None]),
        choices[:, 1] + BARRED * (1 - steps.can_raise[:, None]),
        sizes - 50.0 * (1 - (steps.possible_sizes[:, None] >> np.arange(N_SIZES) & 1))[..., None],
    )


def _logits(parameters: Parameters, batch: Minibatch, dropout: Dropout | None) -> tuple[_Logits, _Logits]:
    """Before the flop for the 169 starting hands, and after it for each line's drawn combos."""
    inputs, n_preflop = (
        jnp.concatenate([batch.preflop.inputs, batch.postflop.inputs]),
        len(batch.preflop.line),
    )
    hidden = _hidden_layer(parameters, inputs, dropout)
    starting = embedding(parameters, "starting", STARTING_FEATURES.T, jnp)
    combos = embedding(parameters, "combo", batch.combos, jnp)
    return (
        _head(parameters, "preflop", hidden[:n_preflop], batch.preflop, starting),
        _head(parameters, "postflop", hidden[n_preflop:], batch.postflop, combos),
    )


def _log_chances(logits: _Logits, steps: Steps, size_weight: float) -> Array:
    """Return ``[step, combo]``: the log chance of what was done."""
    fold, raise_ = (steps.choice[:, None] == choice for choice in (FOLD, RAISE))
    choices = logits.fold * fold + logits.raise_ * raise_ - logits.log_total()
    chosen = (logits.sizes * (steps.size[:, None] == np.arange(N_SIZES))[..., None]).sum(axis=1)
    sizes = steps.has_size[:, None] * (chosen - logsumexp(logits.sizes, axis=1))
    return choices.at[steps.sized].add(size_weight * sizes)


def _by_line(batch: Minibatch, preflop: Array, postflop: Array) -> tuple[Array, Array]:
    return (
        jax.ops.segment_sum(preflop, batch.preflop.line, len(batch.weight)),
        jax.ops.segment_sum(postflop, batch.postflop.line, len(batch.drawn)),
    )


def _flop_range(batch: Minibatch, preflop: Array) -> Array:
    """Return the log weight of each sampled combo, given its line's actions before the flop."""
    drawn = jnp.take_along_axis(preflop[: len(batch.drawn)], batch.drawn, axis=1) + batch.log_importance
    return jax.nn.log_softmax(drawn[:, 1:])


def loss(
    parameters: Parameters, batch: Minibatch, *, dropout: Dropout | None = None, size_weight: float = 1.0
) -> tuple[Array, Array]:
    """Return the weighted sum of the lines' negative log likelihoods, and what ``Minibatches.propose`` takes.

    A line's likelihood is that of its actions together with what is known of its cards: the combo, or that it
    lost, or nothing.
    """
    early, late = _logits(parameters, batch, dropout)
    preflop, postflop = _by_line(
        batch,
        _log_chances(early, batch.preflop, size_weight),
        _log_chances(late, batch.postflop, size_weight),
    )

    def for_all_lines(values: Array) -> Array:
        return jnp.pad(values, (0, len(batch.weight) - len(values)))

    after = logsumexp(_flop_range(batch, preflop) + postflop[:, 1:] + batch.log_possible[:, 1:], axis=1)
    unseen = logsumexp(preflop + np.log(CLASS_SHARE), axis=1) + for_all_lines(after)
    seen = jnp.take_along_axis(preflop, batch.known.clip(0)[:, None], axis=1)[:, 0]
    seen += for_all_lines(postflop[:, 0])
    return -(batch.weight * jnp.where(batch.known == UNSEEN, unseen, seen)).sum(), preflop[: len(batch.drawn)]


def _cross_entropy(taught: _Logits, own: _Logits, steps: Steps, weights: Array, size_weight: float) -> Array:
    total = taught.log_total()
    fold, raise_ = jnp.exp(taught.fold - total), jnp.exp(taught.raise_ - total)
    choices = own.log_total() - fold * own.fold - raise_ * own.raise_
    sizes = logsumexp(own.sizes, axis=1) - (jax.nn.softmax(taught.sizes, axis=1) * own.sizes).sum(axis=1)
    raising = (weights * raise_)[steps.sized]
    raising *= weights[steps.sized].sum(axis=1, keepdims=True) / (raising.sum(axis=1, keepdims=True) + 1e-9)
    return (weights * choices).sum() + size_weight * (steps.has_size[:, None] * raising * sizes).sum()


def imitation_loss(
    parameters: Parameters,
    teachers: list[Parameters],
    batch: Minibatch,
    *,
    dropout: Dropout | None = None,
    size_weight: float = 1.0,
) -> tuple[Array, Array]:
    """As ``loss``, but the cross entropy with the mean of the teachers' logits, whatever was really done.

    At each decision a combo counts by its weight in the range that the line's other actions leave.
    """
    early, late = jax.tree.map(
        lambda *each: sum(each) / len(each), *(_logits(teacher, batch, None) for teacher in teachers)
    )
    before, after = _log_chances(early, batch.preflop, 1.0), _log_chances(late, batch.postflop, 1.0)
    preflop, postflop = _by_line(batch, before, after)
    sampled = jnp.pad(_flop_range(batch, preflop), ((0, 0), (1, 0)), constant_values=-np.inf)
    ranges = (
        (preflop + np.log(CLASS_SHARE))[batch.preflop.line] - before,
        (sampled + postflop)[batch.postflop.line] - after,
    )
    total = 0.0
    for taught, own, steps, log_range in zip(
        (early, late),
        _logits(parameters, batch, dropout),
        (batch.preflop, batch.postflop),
        ranges,
        strict=True,
    ):
        weights = jnp.take(batch.weight, steps.line, fill_value=0)[:, None]
        total += _cross_entropy(taught, own, steps, weights * jax.nn.softmax(log_range), size_weight)
    return total, preflop[: len(batch.drawn)]
