"""Each combo's share of a showdown between two or three ranges."""

from collections.abc import Sequence

import numpy as np

from tellwise.cards.card import Card
from tellwise.cards.combos import Weights
from tellwise.cards.evaluator import card_mask
from tellwise.cards.runouts import showdown_totals
from tellwise.cards.showdown import BEATEN, MET, TIED
from tellwise.solver.layout import lay_out
from tellwise.solver.spot import PostflopSpot, tree_of
from tellwise.solver.traversal import EVALUATE, Pass


def equities_of(ranges: Sequence[Weights], board: Sequence[Card]) -> list[Weights]:
    """The ranges hold no card of the board. A combo that cannot be dealt gets NaN."""
    if len(ranges) == 2:
        return [against_one(own, rival, board) for own, rival in (ranges, ranges[::-1])]
    # They are the values of a pot of 1 in which nobody may bet.
    tree = tree_of(PostflopSpot(board=board, oop="", mid="", ip="", pot=1, stack=1, bets="none"))
    engine = lay_out(tree, board, ranges).build(threads=1)
    return [engine.root_values(Pass(player, EVALUATE)).clip(0, 1) for player in tree.players]


def against_one(own: Weights, rival: Weights, board: Sequence[Card]) -> Weights:
    totals = showdown_totals(own > 0, rival, card_mask(board), 0)
    met = np.where((own > 0) & (totals[:, MET] > 0), totals[:, MET], np.nan)
    return ((totals[:, BEATEN] + totals[:, TIED] / 2) / met).clip(0, 1)
