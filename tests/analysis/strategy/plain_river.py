"""A slow and plain referee: the value of every river option for every hand, by walking the whole tree."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tellwise.cards.combos import N_COMBOS, Weights
from tellwise.cards.showdown import BEATEN, MET, TIED, order_combos, sweep
from tellwise.features.sizes import typical_total
from tellwise.game.batch import Record
from tellwise.game.hand import Street
from tellwise.game.payoff import Payoff, baseline, showdown_values
from tellwise.game.play import CALL, FOLD, RAISE, Play
from tellwise.game.rules import call_price, can_raise
from tellwise.models.policy.node import Node

RARE = 1e-3
"""On a line that the opponent takes less often than this, the hero does not raise again."""
_MAX_RAISES = 8  # of the hero's own; only fixed limit without a cap gets there


def usual_plays(node, *, may_raise=True):
    """A fold unless checking is free, a check or call, and the actor's three likeliest sizes."""
    state, often = node.state, node.strategy.size_frequencies
    sizes = sorted(often, key=often.get)[-3:] if may_raise and can_raise(state) else []
    raises = sorted({Play(RAISE, typical_total(state, size)) for size in sizes})
    return [Play(FOLD)] * bool(call_price(state)) + [Play(CALL), *raises]


def river_values(
    node: Node, plays: Sequence[Play], payoff: Payoff, *, best: bool = True, rare: float = RARE
) -> NDArray[np.float64]:
    """Return what each play gains from now on, in big blinds, for each of the actor's 1326 combos.

    Later in the hand the actor takes whatever earns most, or without ``best`` follows their own model.
    Combos that the board rules out get NaN.
    """
    return _Tree(node, payoff, best, rare).values(plays)


class _Tree:
    """The value of a node is, for each of the hero's combos, the sum over the rival's of reach × gain."""

    def __init__(self, root: Node, payoff: Payoff, best: bool, rare: float) -> None:
        assert root.actor is not None
        self._root, self._payoff, self._best, self._rare = root, payoff, best, rare
        self._hero, [self._rival] = root.actor, root.rivals
        self._combos = np.flatnonzero(~root.board.blocked).astype(np.uint16)
        self._levels = np.zeros(N_COMBOS, np.uint16)
        self._top = order_combos(int(root.board.features["mask"]), self._combos, self._levels)

    def values(self, plays: Sequence[Play]) -> NDArray[np.float64]:
        root, reach = self._root, self._root.ranges[self._rival]
        met = np.where(self._levels > 0, self._meetings(reach)[:, MET], np.nan)
        return (
            np.array([self._after(root, play, reach, 1.0) for play in plays]) / met / root.state["big_blind"]
        )

    def _meetings(self, reach: Weights) -> NDArray[np.float64]:
        totals = np.zeros((N_COMBOS, 3))
        sweep(self._combos, self._levels, self._top, reach, 1.0, totals)
        return totals

    def _after(self, before: Node, play: Play, reach: Weights, own_reach: float) -> Weights:
        node = before.after(play, narrowing=False)
        if node.actor is None:
            return self._settle(node.state, reach)
        if node.actor == self._rival:
            actions = zip(*node.strategy.actions(), strict=True)
            return np.sum(
                [self._after(node, each, reach * chance, own_reach) for each, chance in actions], axis=0
            )
        raises = node.betting["raises"][Street.RIVER, self._hero]
        may_raise = bool(reach.sum() * own_reach >= self._rare and raises < _MAX_RAISES)
        if self._best:
            plays = usual_plays(node, may_raise=may_raise)
            return np.max([self._after(node, each, reach, own_reach) for each in plays], axis=0)
        actions = zip(*node.strategy.actions(may_raise=may_raise), strict=True)
        values = [
            chance * self._after(node, each, reach, own_reach * chance.max()) for each, chance in actions
        ]
        return np.sum(values, axis=0)

    def _settle(self, state: Record, reach: Weights) -> Weights:
        start = baseline(self._root.state, self._payoff, self._hero)
        losing, tying, winning = (value - start for value in showdown_values(state, self._payoff, self._hero))
        totals = self._meetings(reach)
        return (
            losing * totals[:, MET]
            + (tying - losing) * totals[:, TIED]
            + (winning - losing) * totals[:, BEATEN]
        )
