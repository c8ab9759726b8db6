"""The policy's strategy at a decision, as kernels: each combo's chance of each choice and size.

After a forward pass, ``weigh_choices`` fills a ``STRATEGY``, and ``weigh_sizes`` adds the sizes, which cost
three times as much and are often not needed. Rows follow the ``embeddings`` given: all combos, the 169
starting hands, or a few that were dealt. Python code asks ``Node.strategy`` instead.
"""

import numpy as np

from tellwise.cards.combos import COMBO_MASKS, N_COMBOS, Weights
from tellwise.features.sizes import N_SIZES, NO_SIZE
from tellwise.game.batch import Record
from tellwise.game.play import CALL, FOLD, RAISE
from tellwise.jit import kernel
from tellwise.models.policy.network import Floats, Network, choice_chances, embed, size_chances

STRATEGY = np.dtype(
    [
        ("choices", "f4", (N_COMBOS, 3)),  # only rows that have weight are written
        ("sizes", "f4", (N_COMBOS, N_SIZES)),  # given a bet or raise
        ("choice_frequencies", "f8", (3,)),  # over the whole range
        ("size_frequencies", "f8", (N_SIZES,)),  # over the part of it that raises
    ],
    align=True,
)


@kernel
def embed_all(network: Network, activations: Record, board: Record, embeddings: Floats) -> None:
    """Fill ``embeddings[combo]`` for every combo that the ``BOARD`` allows."""
    for combo in range(N_COMBOS):
        if COMBO_MASKS[combo] & board.mask == 0:
            embed(network, activations, board, combo, embeddings[combo])


@kernel(fastmath=True)
def weigh_choices(activations: Record, embeddings: Floats, weights: Weights, strategy: Record) -> None:
    """After a forward pass, fill the ``choices`` of the combos that have weight, and their frequencies."""
    choices, frequencies = strategy.choices, strategy.choice_frequencies
    fold = call = raise_ = 0.0
    for combo in range(len(weights)):
        if weights[combo] > 0:
            choice_chances(activations, embeddings[combo], choices[combo])
            fold += weights[combo] * choices[combo, FOLD]
            call += weights[combo] * choices[combo, CALL]
            raise_ += weights[combo] * choices[combo, RAISE]
    total = fold + call + raise_
    frequencies[FOLD], frequencies[CALL], frequencies[RAISE] = fold / total, call / total, raise_ / total


@kernel(fastmath=True)
def weigh_sizes(activations: Record, embeddings: Floats, weights: Weights, strategy: Record) -> None:
    """After ``weigh_choices``, fill the ``sizes`` and their frequencies. Some size must be possible."""
    sizes, frequencies, total = strategy.sizes, strategy.size_frequencies, 0.0
    for size in range(N_SIZES):
        frequencies[size] = 0
    for combo in range(len(weights)):
        if weights[combo] > 0:
            size_chances(activations, embeddings[combo], sizes[combo])
            raising = weights[combo] * strategy.choices[combo, RAISE]
            total += raising
            for size in range(N_SIZES):
                frequencies[size] += raising * sizes[combo, size]
    for size in range(N_SIZES):
        frequencies[size] /= total


@kernel
def keep_legal(choices: Floats, may_fold: bool, may_raise: bool) -> None:
    """Give to calling the slight chances that the model leaves for a needless fold or a forbidden raise."""
    for choice, allowed in ((FOLD, may_fold), (RAISE, may_raise)):
        for row in range(0 if allowed else len(choices)):
            choices[row, CALL] += choices[row, choice]
            choices[row, choice] = 0


@kernel(fastmath=True)
def _condition(weights: Weights, chances: Floats, column: int) -> None:
    total = 0.0
    for combo in range(len(weights)):
        if weights[combo] > 0:
            weights[combo] *= chances[combo, column]
            total += weights[combo]
    for combo in range(len(weights)):
        weights[combo] /= total


@kernel
def narrow(weights: Weights, strategy: Record, choice: int, size: int) -> None:
    """Apply Bayes' rule for a choice and a size, or ``NO_SIZE``, in place. The weights then sum to 1."""
    if size != NO_SIZE:
        _condition(weights, strategy.sizes, size)
    _condition(weights, strategy.choices, choice)
