"""The policy P(action, size | public state, player, hole cards) as kernels, for prediction and simulation.

    logits[output, combo] = weights(decision)[output, :] · embedding(combo, board)

The large network runs once a decision, in ``forward``. Each combo then costs a few short products.
``training.likelihood`` holds the same arithmetic in JAX, and a test keeps the two equal.
"""

import math
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from tellwise.cards.combos import COMBO_CLASS
from tellwise.features.combo import N_COMBO_FEATURES, fill_combo
from tellwise.features.decisions import DECISION, note_options
from tellwise.features.habits import N_TERMS, Reads
from tellwise.features.inputs import N_INPUTS, fill_inputs
from tellwise.features.sizes import N_SIZES
from tellwise.game.batch import Record
from tellwise.game.play import CALL, FOLD, RAISE
from tellwise.jit import kernel
from tellwise.models.policy.correction import find_shift

Floats: TypeAlias = NDArray[np.float32]

EMBEDDING = 16
"""A combo's embedding is 1, its strength, and what was learned."""
FIXED_EMBEDDING = 2
COMBO_HIDDEN = 32
MAX_HIDDEN = 512
N_OUTPUTS = 2 + N_SIZES
"""Folding and raising, each against calling; then the sizes."""
BARRED = -8.0
"""Added to the logit of a needless fold or a forbidden raise. Records do hold both, now and then."""
_LEAST_CHANCE = np.float32(1e-4)  # so that one surprise cannot erase a combo for good


class Network(NamedTuple):
    """A fitted policy. The last row of each layer is its bias."""

    low: Floats
    high: Floats
    """Inputs are clipped to what the fit has seen."""
    first: Floats
    second: Floats
    heads: Floats
    """Before and after the flop."""
    starting: Floats
    """The embedding of each of the 169 starting hands."""
    combo_first: Floats
    combo_second: Floats


ACTIVATIONS = np.dtype(
    [
        ("inputs", "f4", (N_INPUTS,)),
        ("options", DECISION),
        ("clipped", "f4", (N_INPUTS,)),
        ("first", "f4", (MAX_HIDDEN,)),
        ("second", "f4", (MAX_HIDDEN,)),
        ("weights", "f4", (N_OUTPUTS * EMBEDDING,)),
        ("terms", "f4", (N_TERMS,)),  # of the pool's correction
        ("combo", "f4", (N_COMBO_FEATURES,)),
        ("combo_hidden", "f4", (COMBO_HIDDEN,)),
    ],
    align=True,
)
"""Working memory for one decision."""


@kernel(fastmath=True, inline="always")
def _layer(layer: Floats, values: Floats, out: Floats, n_in: int, n_out: int, rectified: bool) -> None:
    """``out = values @ layer``. If ``rectified``, negative values count as 0, which saves their rows."""
    for column in range(n_out):
        out[column] = layer[n_in, column]
    for row in range(n_in):
        value = values[row]
        if value > 0 or (value < 0 and not rectified):
            for column in range(n_out):
                out[column] += value * layer[row, column]


@kernel(fastmath=True)
def forward(network: Network, activations: Record) -> None:
    """The forward pass: turn the inputs and options of ``ACTIVATIONS`` into its weights."""
    inputs, weights, options = activations.clipped, activations.weights, activations.options
    for index in range(N_INPUTS):
        inputs[index] = min(max(activations.inputs[index], network.low[index]), network.high[index])
    n_first, n_second = network.first.shape[1], network.second.shape[1]
    _layer(network.first, inputs, activations.first, N_INPUTS, n_first, False)
    _layer(network.second, activations.first, activations.second, n_first, n_second, True)
    _layer(
        network.heads[min(1, options.street)],
        activations.second,
        weights,
        n_second,
        N_OUTPUTS * EMBEDDING,
        True,
    )
    weights[0] += 0 if options.facing else BARRED
    weights[EMBEDDING] += 0 if options.can_raise else BARRED


@kernel
def apply_shift(activations: Record) -> None:
    """After ``forward``, add the ``shift`` of the options to every combo's logits."""
    activations.weights[0] += activations.options.shift[0]
    activations.weights[EMBEDDING] += activations.options.shift[1]


@kernel
def correct(network: Network, activations: Record, player: Record, pool: Record) -> None:
    """After ``forward``, move the logits by what the model has got wrong about this player and pool."""
    find_shift(activations, network.second.shape[1], player, pool)
    apply_shift(activations)


@kernel
def forward_at(network: Network, activations: Record, betting: Record, board: Record, reads: Reads) -> None:
    """Make the forward pass for the actor's decision, and correct it."""
    fill_inputs(activations.inputs, betting, board, reads)
    note_options(activations.options, betting)
    forward(network, activations)
    correct(network, activations, reads.habits[reads.rows[betting.state.actor]], reads.pool)


@kernel(fastmath=True)
def embed(network: Network, activations: Record, board: Record, combo: int, embedding: Floats) -> None:
    """Write the embedding of a combo that the ``BOARD`` allows. After the flop it must have its strengths."""
    if board.n_cards == 0:
        for index in range(EMBEDDING):
            embedding[index] = network.starting[COMBO_CLASS[combo], index]
        return
    fill_combo(activations.combo, board, combo)
    _layer(
        network.combo_first,
        activations.combo,
        activations.combo_hidden,
        N_COMBO_FEATURES,
        COMBO_HIDDEN,
        False,
    )
    _layer(network.combo_second, activations.combo_hidden, embedding, COMBO_HIDDEN, EMBEDDING, True)
    embedding[1] = activations.combo[0]


@kernel(fastmath=True, inline="always")
def _logit(activations: Record, output: int, embedding: Floats) -> np.float32:
    total = np.float32(0)
    for index in range(EMBEDDING):
        total += activations.weights[output * EMBEDDING + index] * embedding[index]
    return total


@kernel(fastmath=True)
def choice_chances(activations: Record, embedding: Floats, out: Floats) -> None:
    """After ``forward``, write a combo's chances of FOLD, CALL and RAISE. None is quite 0."""
    to_fold, to_raise = _logit(activations, 0, embedding), _logit(activations, 1, embedding)
    top = max(np.float32(0), to_fold, to_raise)
    fold, call, raise_ = math.exp(to_fold - top), math.exp(-top), math.exp(to_raise - top)
    scale = (1 - 3 * _LEAST_CHANCE) / (fold + call + raise_)
    out[FOLD] = fold * scale + _LEAST_CHANCE
    out[CALL] = call * scale + _LEAST_CHANCE
    out[RAISE] = raise_ * scale + _LEAST_CHANCE


@kernel(fastmath=True)
def size_chances(activations: Record, embedding: Floats, out: Floats) -> None:
    """After ``forward``, write a combo's chance of each size, given that it raises; 0 if impossible."""
    possible, top, total = activations.options.sizes, np.float32(-1e30), np.float32(0)
    for size in range(N_SIZES):
        if possible >> size & 1:
            out[size] = _logit(activations, 2 + size, embedding)
            top = max(top, out[size])
    for size in range(N_SIZES):
        out[size] = math.exp(out[size] - top) + _LEAST_CHANCE if possible >> size & 1 else 0
        total += out[size]
    for size in range(N_SIZES if possible else 0):
        out[size] /= total
