"""Spots before the flop, typed in big blinds."""

import numpy as np

from tellwise.cards.combos import CLASS_NAMES
from tellwise.game.payoff import CHIPS
from tellwise.game.table import Table
from tellwise.solver.preflop.sound import PreflopLine
from tellwise.solver.preflop.tables import COMBOS

hand_index = CLASS_NAMES.index


def table_after(actions, stacks=(100,) * 6, *, blind=100, **options):
    """Play actions such as ``f 2.5 c``: a fold, a raise to 2.5 big blinds, a check or call."""
    chips = [round(stack * blind) for stack in stacks]
    table = Table.deal(chips, small_blind=blind // 2, big_blind=blind, **options)
    for action in actions.split():
        if action == "f":
            table.fold()
        elif action == "c":
            table.check_or_call()
        else:
            table.bet_or_raise(round(float(action) * blind))
    return table


def line_of(actions, stacks=(100,) * 6, *, payoff=CHIPS, **options):
    return PreflopLine(table_after(actions, stacks, **options).spot(), payoff)


def decide(actions, stacks=(100,) * 6, **options):
    line = line_of(actions, stacks, **options)
    return line.decision(len(line) - 1)


def chance(decision, choice, hand=None):
    """Return how often one hand makes a choice, or all hands do."""
    chances = decision.frequencies[[play.choice == choice for play in decision.plays]].sum(axis=0)
    return chances[hand_index(hand)] if hand else np.average(chances, weights=COMBOS)
