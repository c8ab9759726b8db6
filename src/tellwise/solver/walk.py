"""Walking through a solved game, in the suits that were really dealt."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tellwise.cards.card import Card
from tellwise.cards.combos import COMBO_CARDS, N_COMBOS, Weights
from tellwise.cards.runouts import SWAPPED_COMBOS
from tellwise.game.play import FOLD
from tellwise.solver.boards import SWAPPED_CARDS, Runout
from tellwise.solver.engine import Engine
from tellwise.solver.removal import meeting
from tellwise.solver.traversal import LEAST_REACH, Pass
from tellwise.solver.tree import TreeNode

_UNMET = 1e-5  # of the rival's reach; below that, a hand's value is lost in the rounding of its blockers


@dataclass(frozen=True, eq=False)
class Place:
    """A node on a board. Arrays are over all 1326 combos. Plays and cards are taken on trust."""

    engine: Engine
    node: TreeNode
    board: Runout
    """The board that stands for ``cards``."""
    cards: tuple[Card, ...]
    swaps: tuple[int, ...]
    """The swaps of suits that lead from ``cards`` to ``board``."""
    reach: tuple[Weights, ...]
    """Each player's range at the root, times their chance of playing this way."""

    @classmethod
    def root(cls, engine: Engine) -> "Place":
        board = engine.deal.root
        return cls(engine, engine.tree.root, board, board.cards, (), tuple(engine.weights))

    @functools.cached_property
    def strategy(self) -> NDArray[np.float64]:
        """Shape (plays, 1326); 0 for combos that the actor cannot hold."""
        return self._turned(self.engine.strategy(self.board, self.node)) * (self.reach[self.node.turn] > 0)

    def rivals_of(self, player: int) -> list[Weights]:
        return [self.reach[rival] for rival in self.engine.tree.rivals(player)]

    def shares(self, player: int) -> Weights:
        """Return the chance of each of the player's combos here. It allows for the others' cards."""
        joint = self.reach[player] * meeting(*self.rivals_of(player))
        return joint / (joint.sum() or 1)

    def after(self, index: int) -> "Place":
        reach = list(self.reach)
        before = reach[self.node.turn]
        reach[self.node.turn] = np.maximum(before * self.strategy[index], LEAST_REACH) * (before > 0)
        child = self.node.children[index]
        return Place(self.engine, child, self.board, self.cards, self.swaps, tuple(reach))

    def deal(self, card: Card) -> "Place":
        stand_in = functools.reduce(lambda each, swap: SWAPPED_CARDS[swap][each], self.swaps, card)
        board, swap = self.board.next(stand_in)
        free = np.not_equal(COMBO_CARDS, card).all(axis=1)
        reach = tuple(each * free for each in self.reach)
        return Place(
            self.engine, self.node.children[0], board, (*self.cards, card), (*self.swaps, swap), reach
        )

    def values(self, task: Pass, rivals: Sequence[Weights] = ()) -> NDArray[np.float64]:
        """Return what each play gains from now on for each combo, with later play as in the actor's ``task``.

        ``rivals`` are their ranges, for a task that has other rivals than the engine's. A combo that the
        actor cannot hold, or that no hand of a rival's can meet, gets NaN.
        """
        player, first = self.node.turn, self.node.row
        rivals = rivals or self.rivals_of(player)
        totals = self._turned(self.engine.watch(task, self.board)[first : first + len(self.node.plays)])
        met = meeting(*rivals)
        known = (self.reach[player] > 0) & (met > _UNMET * np.sum(rivals, axis=1).prod())
        means = totals / np.where(known, met, np.nan)
        values = means + self.engine.centres[player] - self.engine.tree.baseline(self.node, player)
        if self.node.plays[0].choice == FOLD:
            values[0, known] = 0  # as it is, but for rounding
        return values

    def _turned(self, rows: NDArray[np.float64]) -> NDArray[np.float64]:
        combos = np.arange(N_COMBOS)
        for swap in self.swaps:
            combos = SWAPPED_COMBOS[swap][combos]
        return rows[:, combos]
