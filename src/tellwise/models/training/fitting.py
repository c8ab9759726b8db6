"""Fitting a policy to lines by gradient descent. Only this module and ``likelihood`` load JAX."""

import dataclasses
import functools
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import jax
import numpy as np
import optax

from tellwise.features.inputs import INPUT_NAMES
from tellwise.models.policy.network import EMBEDDING
from tellwise.models.policy.parameters import SCALING, Policy, layer_shapes
from tellwise.models.training.dataset import Lines
from tellwise.models.training.likelihood import Dropout, Parameters, imitation_loss, loss
from tellwise.models.training.minibatches import Minibatch, Minibatches

_HEADS = ("preflop", "postflop")
_WARM_UP_STEPS, _COOLING_SHARE = 30, 0.8
_ADAM = optax.scale_by_adam(b2=0.99)
_OF_EARLIER_HANDS = np.arange(len(INPUT_NAMES)) >= INPUT_NAMES.index("spot_lean_0")


@dataclass(frozen=True, slots=True, kw_only=True)
class Recipe:
    fits: int
    """Several predict better than one. A last fit learns to imitate their mean, at one network's cost."""
    passes: int
    batch_size: int
    learning_rate: float
    memory: float
    """In passes: how long weight decay takes to shrink a weight that nothing renews by a factor of e."""
    dropout: float
    habit_dropout: float
    """For the inputs from earlier hands, which are noisy and would let a network recognise a single hand."""
    hidden: tuple[int, int] = (192, 96)
    n_drawn: int = 24
    size_weight: float = 0.6
    """Of the sizes in the likelihood. At 1 they take too much of the network away from the choices."""


def recipe_for(n_decisions: int, *, adapting: bool) -> Recipe:
    """Less data gets more passes and more dropout. The values were chosen on slices of the training hands."""

    def by_size(*values: float) -> float:
        return float(np.interp(math.log(n_decisions), np.log([60_000, 250_000, 1_500_000]), values))

    return Recipe(
        fits=1 if adapting else 4,
        passes=3 if adapting else round(by_size(14, 8, 5) * max(1, math.sqrt(30_000 / n_decisions))),
        batch_size=512 if n_decisions < 150_000 else 1024,
        learning_rate=1e-3 if adapting else by_size(6e-3, 6e-3, 4e-3),
        memory=math.inf if adapting else 1.6 * max(1, 50_000 / n_decisions),
        dropout=by_size(0.2, 0.1, 0.03),
        habit_dropout=by_size(0.3, 0.2, 0.08),
    )


def _distillation(recipe: Recipe) -> Recipe:
    """Return the recipe for imitating the fits of another."""
    return dataclasses.replace(
        recipe, passes=5, learning_rate=3e-3, memory=math.inf, dropout=0, habit_dropout=0
    )


def _scaling(inputs: np.ndarray, start: Mapping[str, Any] | None) -> Parameters:
    sample = inputs[:: max(1, len(inputs) // 200_000)].astype(np.float32)
    low, high = sample.min(axis=0), sample.max(axis=0)
    if start is None:
        values = sample.mean(axis=0), 1 / np.maximum(sample.std(axis=0), 0.2), low, high
    else:
        mean, scale, old_low, old_high = (start[name] for name in SCALING)
        values = mean, scale, np.minimum(low, old_low), np.maximum(high, old_high)
    return dict(zip(SCALING, values, strict=True))


def _initial(hidden: tuple[int, int], scaling: Parameters, rng: np.random.Generator) -> Parameters:
    parameters = {}
    for name, (n_in, n_out) in layer_shapes(*hidden).items():
        gain = 0.1 if name in _HEADS else 1.0
        parameters[name] = rng.normal(0, gain / np.sqrt(n_in), (n_in, n_out)).astype(np.float32)
        parameters[f"{name}_bias"] = np.zeros(n_out, np.float32)
    # An input that never varies must stay without effect when a later fit sees it vary.
    parameters["first"][scaling["input_low"] == scaling["input_high"]] = 0
    # Unseen cards could explain the actions just as well upside down: start with strong hands folding less.
    parameters["preflop_bias"][[0, 1, EMBEDDING + 1]] = 1.5, -2.5, 1.0
    parameters["postflop_bias"][[1, EMBEDDING, EMBEDDING + 1]] = -2.0, -1.0, 1.0
    return parameters


def _multipliers(name: str) -> tuple[float, float]:
    """Return a parameter's share of the learning rate, and of the weight decay."""
    if name == "input_scale":  # learning it lets a useless input fade as a whole
        return 1.5, 0.15
    if name.endswith("_bias"):  # the heads' carry what holds in every spot, and have far to go
        return (4.0 if name.startswith(_HEADS) else 1.0), 0.0
    return 1.0, (0.1 if name.startswith(("starting", "combo")) else 1.0)


def _with_scaling(fitted: Parameters, scaling: Parameters) -> Parameters:
    """The inputs' scale is fitted as a factor on the one that the fit began with."""
    return scaling | fitted | {"input_scale": scaling["input_scale"] * fitted["input_scale"]}


def _noise(batch: Minibatch, hidden: tuple[int, ...], rng: np.random.Generator) -> tuple[np.ndarray, ...]:
    """Draw the bytes for ``Dropout``. Drawn by JAX, they would take over a third of a fit's time."""
    n_rows = len(batch.preflop.line) + len(batch.postflop.line)
    return tuple(
        rng.bit_generator.random_raw(n_rows * width // 8 + 1)
        .view(np.uint8)[: n_rows * width]
        .reshape(n_rows, -1)
        for width in (len(INPUT_NAMES), *hidden)
    )


@functools.partial(jax.jit, static_argnames="recipe", donate_argnames=("fitted", "state"))
def _step(
    fitted: Parameters,
    state: Any,
    scaling: Parameters,
    teachers: list[Parameters],
    batch: Minibatch,
    noise: tuple[np.ndarray, ...],
    rate: float,
    decay: float,
    recipe: Recipe,
) -> Any:
    def objective(each: Parameters) -> Any:
        dropout = Dropout(noise, recipe.habit_dropout * _OF_EARLIER_HANDS, recipe.dropout)
        parameters, size_weight = _with_scaling(each, scaling), recipe.size_weight
        if teachers:
            return imitation_loss(parameters, teachers, batch, dropout=dropout, size_weight=size_weight)
        return loss(parameters, batch, dropout=dropout, size_weight=size_weight)

    gradient, preflop = jax.grad(objective, has_aux=True)(fitted)
    change, state = _ADAM.update(gradient, state)
    moved = {
        name: value - rate * _multipliers(name)[0] * (change[name] + decay * _multipliers(name)[1] * value)
        for name, value in fitted.items()
    }
    return moved, state, preflop


def _descend(
    data: Lines,
    recipe: Recipe,
    start: Mapping[str, Any] | None,
    teachers: list[Parameters],
    rng: np.random.Generator,
    advance: Callable[[int], None],
) -> Parameters:
    """Make the recipe's passes, towards any ``teachers``. ``advance`` is told how many lines a step took."""
    scaling = _scaling(data.inputs, start)
    first = start or _initial(recipe.hidden, scaling, rng)
    fitted = {name: first[name] for name in first.keys() - SCALING}
    fitted["input_scale"] = np.ones(len(INPUT_NAMES), np.float32)
    fitted, scaling, teachers = jax.tree.map(jax.numpy.array, (fitted, scaling, teachers))
    decay = recipe.batch_size / (recipe.learning_rate * recipe.memory * len(data.decisions))
    batches = Minibatches(data, size=recipe.batch_size, n_drawn=recipe.n_drawn, rng=rng)
    state, count, done, total = jax.jit(_ADAM.init)(fitted), 0, 0, recipe.passes * len(data.lines)
    for _ in range(recipe.passes):
        for batch, late in batches.one_pass():
            count += 1
            rate = recipe.learning_rate * min(1, count / _WARM_UP_STEPS, (1 - done / total) / _COOLING_SHARE)
            noise = _noise(batch, first["second"].shape, rng)
            fitted, state, preflop = _step(
                fitted, state, scaling, teachers, batch, noise, rate, decay, recipe
            )
            batches.propose(late, np.asarray(preflop))
            n_lines = int(np.count_nonzero(batch.weight))
            done += n_lines
            advance(n_lines)
    return {
        name: np.array(value, np.float32)
        for name, value in _with_scaling(*jax.device_get((fitted, scaling))).items()
    }


def fit_policy(
    data: Lines,
    recipe: Recipe,
    *,
    start: Policy | None = None,
    seed: int = 0,
    progress: Callable[[int, int], None] | None = None,
) -> Policy:
    """Fit from ``start``, or from scratch. The same arguments give the same policy on the same machine."""
    rng, distillation = np.random.default_rng(seed), _distillation(recipe)
    done, total = 0, len(data.lines) * (recipe.fits * recipe.passes + (recipe.fits > 1) * distillation.passes)

    def advance(n_lines: int) -> None:
        nonlocal done
        done += n_lines
        if progress:
            progress(done, total)

    first = start.parameters if start else None
    fits = [_descend(data, recipe, first, [], rng, advance) for _ in range(recipe.fits)]
    return Policy(fits[0] if len(fits) == 1 else _descend(data, distillation, fits[0], fits, rng, advance))
