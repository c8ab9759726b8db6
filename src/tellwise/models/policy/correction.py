"""The correction: a shift of the logits of folding and raising, learned from the network's earlier errors.

It is the same for every combo, so a range moves with its frequencies: whoever calls more than the network
expects does so with the next weaker hands.

The pool's part is linear in a decision's ``terms``. A player's part is a sum over their spot and over all
spots like it. ``updates`` learns both.
"""

import math

import numpy as np

from tellwise.features.habits import N_TERMS
from tellwise.features.inputs import INPUT_NAMES
from tellwise.features.spots import FLOP_UNBET, GROUP_OF_SPOT, N_SPOTS
from tellwise.game.batch import Record
from tellwise.jit import as_int, kernel

# The terms: the last hidden layer, folded to a fixed width; these inputs, less a usual value; and the spot.
_CENTRES = {
    "seats": 1.8,
    "seats_behind": 1.1,
    "live": 0.7,
    "in_position": 0.3,
    "dead_money": 0.2,
    "depth": 4.2,
    "effective_stack": 4.0,
    "price": 0.8,
    "pot_odds": 0.25,
    "price_of_stack": 0.05,
    "last_share_0": 0.3,
    "hands": 3.5,
    "pace": 2.0,
    **{f"{name}_lean_{choice}": 0.0 for name in ("spot", "group") for choice in range(3)},
}
_INPUTS = np.array([INPUT_NAMES.index(name) for name in _CENTRES])
_USUAL = np.array(list(_CENTRES.values()), np.float32)
_N_PREFLOP_SPOTS = int((GROUP_OF_SPOT < FLOP_UNBET).sum())
FIRST_SPOT = N_TERMS - max(_N_PREFLOP_SPOTS, N_SPOTS - _N_PREFLOP_SPOTS)
FIRST_INPUT = FIRST_SPOT - len(_CENTRES)


@kernel
def shift_rows(options: Record) -> tuple[int, int]:
    """Return the two rows of a player's ``shifts`` that a ``DECISION`` belongs to."""
    return as_int(options.spot), N_SPOTS + 2 * min(1, options.street) + options.facing


@kernel(fastmath=True)
def find_shift(activations: Record, n_hidden: int, player: Record, pool: Record) -> None:
    """After a forward pass, fill the ``terms`` of ``ACTIVATIONS`` and the ``shift`` of its options."""
    terms, options = activations.terms, activations.options
    phase, length = min(1, options.street), np.float32(1e-6)
    for term in range(N_TERMS):
        terms[term] = 0
    for unit in range(n_hidden):
        terms[unit % FIRST_INPUT] += max(np.float32(0), activations.second[unit])
    for term in range(FIRST_INPUT):
        length += terms[term] * terms[term]
    for term in range(FIRST_INPUT):
        terms[term] /= math.sqrt(length)
    for index in range(len(_INPUTS)):
        terms[FIRST_INPUT + index] = activations.clipped[_INPUTS[index]] - _USUAL[index]
    terms[FIRST_SPOT + options.spot - phase * _N_PREFLOP_SPOTS] = 1
    own, wide = shift_rows(options)
    for output in range(2):
        shift = player.shifts[own, output] + player.shifts[wide, output]
        for term in range(N_TERMS):
            shift += pool.correction[phase, output * N_TERMS + term] * terms[term]
        options.shift[output] = shift * (options.can_raise if output else options.facing)
