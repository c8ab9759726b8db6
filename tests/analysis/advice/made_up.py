"""Spots written in a line, and models whose answers are known."""

import dataclasses

import numpy as np

from tellwise.analysis.advice.advise import advice_from
from tellwise.analysis.advice.planning import Planning
from tellwise.analysis.spots.spot import Spot
from tellwise.analysis.spots.what_if import what_if
from tellwise.cards.range import Range
from tellwise.features.history import Game, History
from tellwise.game.hand import Structure
from tellwise.game.play import RAISE, Play
from tellwise.game.table import Table
from tellwise.models.model import Model, policy_for
from tellwise.models.policy.network import EMBEDDING


def spot(line, board, *, stacks=(100, 100), structure=Structure.NO_LIMIT, model=None):
    """The spot after a line such as ``r3 c c``. Amounts are big blinds."""
    table = Table.deal([100 * stack for stack in stacks], small_blind=50, big_blind=100, structure=structure)
    hand = what_if(table.spot(), line=line.split(), hero=0, cards=(), board=board)
    assert len(hand.decisions) == len(line.split())
    return Spot.of(hand, History(), model or Model.bundled())


def node_at(line, board, *, ranges=None, **options):
    """Its node, with any ``ranges`` by seat in place of the model's."""
    node = spot(line, board, **options).node
    for seat, text in (ranges or {}).items():
        node = node.with_range(seat, Range(text).weights)
    return node


def advise_at(here, cards, *, trust=None, sizes=(), quick=False):
    """``sizes`` are in chips."""
    return advice_from(
        Planning(here, cards=cards, extra=[Play(RAISE, to) for to in sizes], quick=quick), trust
    )


def always(*, fold):
    """A model that, after the flop, never bets, and always folds to a bet or always calls it."""
    policy = policy_for(Model.bundled(), Game.BIG_BET)
    bias = np.zeros_like(policy.parameters["postflop_bias"])
    bias[0], bias[EMBEDDING] = 30 if fold else -30, -30
    parameters = {**policy.parameters, "postflop": 0 * policy.parameters["postflop"], "postflop_bias": bias}
    return Model({Game.BIG_BET: dataclasses.replace(policy, parameters=parameters)})
