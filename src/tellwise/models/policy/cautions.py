"""Saying when a decision lies outside what a policy was fitted on."""

import numpy as np

from tellwise.features.inputs import INPUT_NAMES
from tellwise.game.hand import Hand
from tellwise.models.policy.network import Floats
from tellwise.models.policy.parameters import Policy

_WATCHED = {
    "pot_limit": "pot-limit play",
    "seats": "a table of this size",
    "dead_money": "antes like these",
    "straddled": "a straddle",
    "effective_stack": "stacks of this depth",
    "pot": "a pot of this size",
    "last_share_0": "a bet of this size",
}
_PLACES = [INPUT_NAMES.index(name) for name in _WATCHED]
_MARGIN = 0.1


def cautions_for(hand: Hand, policy: Policy, inputs: Floats) -> tuple[str, ...]:
    """Return a sentence for each way in which a decision, given by its inputs, is new to the policy."""
    values, network = inputs[_PLACES], policy.network
    outside = (values < network.low[_PLACES] - _MARGIN) | (values > network.high[_PLACES] + _MARGIN)
    cautions = [
        f"The model has not seen {what}; it answers as for the nearest case that it knows."
        for what in np.array(list(_WATCHED.values()))[outside]
    ]
    if hand.bomb_pot and len(hand.boards) > 1:
        cautions.append("Only the first board of this bomb pot is taken into account.")
    if not hand.exact:
        cautions.append("The bet sizes of this hand were never recorded and are estimates.")
    return tuple(cautions)
