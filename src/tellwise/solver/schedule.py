"""A tree as a flat list of steps, for one player's pass over it.

A pass carries the rivals' reach down and the player's values up, each as a row with one number a hand.
Ends of the hand wait until 16 can be swept at once. Rows are used again as soon as they are free, so
that a pass works within the processor's cache, however large the tree.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tellwise.game.batch import Records
from tellwise.game.play import FOLD, Play
from tellwise.solver.lanes import LANES
from tellwise.solver.outcomes import BOTH_BETTER, coefficients
from tellwise.solver.tree import DEAL, END, Tree, TreeNode
from tellwise.solver.visits import CLOSING, DOWN, OPENING, SHOWDOWN, UP

SPLIT, SWEEP, COMBINE, OPEN, CLOSE = range(5)
"""A rival acts; hands end; the player acts; before a branch of cards; after it."""

_FOLD = Play(FOLD)
_USUAL_BET = 0.75  # of the pot
_SWING = 0.2  # such a bet swings a value so much further than a showdown does
_ROUNDING = 1e-7  # of the largest payoff

STEP = np.dtype(
    [
        ("kind", "i8"),
        ("player", "i8"),  # who acts; for OPEN, whose reach it is
        ("row", "i8"),  # the node's first row on its board; for SWEEP, which payoffs
        ("parent", "i8"),  # where the reach comes from, or the value goes
        ("first", "i8"),  # in ``children``
        ("count", "i8"),
        ("ahead", "i8"),  # rows from here to those of the next step of this kind, to fetch early
        ("averaged", "i8"),  # for SPLIT, whether this is the pass that adds to the rival's average
    ]
)


class Steps(NamedTuple):
    steps: Records
    spans: NDArray[np.int64]
    """By street and part, as in a ``VISIT``: its first step, and the one after its last."""
    children: NDArray[np.int64]
    """SWEEP has 16 rows of each rival's reach here, then of values. OPEN and CLOSE have 16 rows from before
    the card, then 16 from after it."""
    payoffs: NDArray[np.float32]
    """For each sweep, a vector for each row of ``outcomes.coefficients``."""
    ordered: NDArray[np.bool_]
    """For each sweep, whether it matters which of two rivals has the better hand."""


class _Rows:
    """Hands out rows of working memory, as the index of their first vector."""

    def __init__(self, stride: int) -> None:
        self._stride = stride
        self.size = 0
        self.free: list[int] = []

    def take(self) -> int:
        if self.free:
            return self.free.pop()
        self.size += self._stride
        return self.size - self._stride


_Start = tuple[TreeNode, tuple[int, ...], int]
"""A node, with the rows of each rival's reach there and of its value."""


class _Ending(NamedTuple):
    reach: tuple[int, ...]
    value: int
    end: int
    """Its place in ``Tree.payoffs``."""
    left_out: float = 0.0
    """How much of a usual bet could still have been made."""


def _largest_bet(node: TreeNode) -> int:
    """Return the most that anyone can bet on the way to a checked-down showdown."""
    return max([*(play.to for play in node.plays), *map(_largest_bet, node.children[:1])], default=0)


class Schedule:
    """The root's reach and values are the first rows.

    ``blocks`` is the length of each player's rows in vectors.
    Payoffs are stored less the player's centre, in ``unit``s.
    """

    def __init__(self, tree: Tree, player: int, blocks: Sequence[int], unit: float) -> None:
        self._tree, self._player, self._rivals = tree, player, tree.rivals(player)
        # With an odd stride, the same vector of 16 rows falls in different sets of the cache.
        self.reach_stride = max(blocks[rival] for rival in self._rivals) | 1
        self.value_stride = blocks[player] | 1
        self._reach, self._values = _Rows(self.reach_stride), _Rows(self.value_stride)
        self._steps: list[tuple[int, ...]] = []
        self._children: list[int] = []
        self._swept: list[_Ending] = []
        self._endings: list[_Ending] = []
        self._finished: list[tuple[TreeNode, int, list[int]]] = []
        self._deals: list[_Start] = []
        self._spans = np.zeros((tree.to_come + 1, SHOWDOWN + 1, 2), np.int64)
        self._street([(tree.root, *self._take_both())], 0)
        self.reach_size, self.value_size = self._reach.size, self._values.size
        steps = np.array(self._steps, STEP)
        for actor in tree.players:
            kind = COMBINE if actor == player else SPLIT
            places = np.flatnonzero((steps["kind"] == kind) & (steps["player"] == actor))
            steps["ahead"][places[:-1]] = np.diff(steps["row"][places])
        swept = np.array([each.end for each in self._swept])
        left_out = np.array([each.left_out for each in self._swept])
        payoffs = coefficients((tree.payoffs[swept, player] - tree.centres[player]).T) * (swept >= 0) / unit
        payoffs *= 1 + _SWING * left_out
        payoffs = payoffs.reshape(len(payoffs), -1, LANES).swapaxes(0, 1)
        ordered = np.abs(payoffs[:, BOTH_BETTER:]).max(axis=(1, 2), initial=0) > _ROUNDING
        children = np.array(self._children, np.int64)
        self.arrays = Steps(steps, self._spans, children, payoffs.astype(np.float32).ravel(), ordered)

    def _take_both(self) -> tuple[tuple[int, ...], int]:
        return tuple(self._reach.take() for _ in self._rivals), self._values.take()

    def _is_settled(self, node: TreeNode) -> bool:
        """In chips, what the others do after the player has folded makes no difference."""
        folded = node.play == _FOLD or node is self._tree.root
        return node.turn == END or (
            folded and not self._tree.payoff.chip_worth and not self._tree.is_in(node, self._player)
        )

    def _street(self, roots: list[_Start], dealt: int) -> None:
        if dealt and dealt == self._tree.to_come:
            self._show_down(roots)
        start = len(self._steps)
        for root in roots:
            self._visit(*root)
        self._sweep(dealt)
        self._spans[dealt, DOWN] = start, len(self._steps)
        waiting, self._finished = self._finished, []
        if dealt < self._tree.to_come:
            self._street(self._deal(dealt), dealt + 1)
        start, self._finished = len(self._steps), waiting
        self._finish()
        self._spans[dealt, UP] = start, len(self._steps)

    def _deal(self, dealt: int) -> list[_Start]:
        """Lead the lines in which a street ends with a card into rows of their own."""
        deals, self._deals = self._deals, []
        roots = [(deal.children[0], *self._take_both()) for deal, _, _ in deals]
        # A spare lane takes reach to a row that nobody reads, and values from one that stays 0.
        before = deals + deals[:1] * (-len(deals) % LANES)
        after = roots + [(self._tree.root, *self._take_both())] * (-len(deals) % LANES)
        batches = [before[at : at + LANES] + after[at : at + LANES] for at in range(0, len(before), LANES)]
        start = len(self._steps)
        for batch in batches:
            for side, rival in enumerate(self._rivals):
                self._add(OPEN, rival, 0, 0, [reach[side] for _, reach, _ in batch])
        self._spans[dealt, OPENING] = start, len(self._steps)
        start = len(self._steps)
        for batch in batches:
            self._add(CLOSE, self._player, 0, 0, [value for _, _, value in batch])
        self._spans[dealt, CLOSING] = start, len(self._steps)
        return roots

    def _show_down(self, roots: list[_Start]) -> None:
        start = len(self._steps)
        for node, reach, value in roots:
            self._end(node, reach, value, 0 if self._is_settled(node) else _largest_bet(node))
        self._sweep(self._tree.to_come)
        self._spans[-1, SHOWDOWN] = start, len(self._steps)

    def _end(self, node: TreeNode, reach: tuple[int, ...], value: int, bet: int = 0) -> None:
        """End the hand at a node, as if nobody put in more, where they might have ``bet`` so much."""
        if len(self._endings) == LANES:
            self._sweep(node.dealt)
        while node.children:
            node = node.children[0]
        left_out = bet and min(1.0, bet / int(node.state["pot"]) / _USUAL_BET)
        self._endings.append(_Ending(reach, value, node.row, left_out))

    def _visit(self, node: TreeNode, reach: tuple[int, ...], value: int) -> None:
        if self._is_settled(node):
            self._end(node, reach, value)
            return
        if node.turn == DEAL:
            self._deals.append((node, reach, value))
            return
        if node.turn == self._player:
            rows = [self._values.take() for _ in node.children]
            for child, row in zip(node.children, rows, strict=True):
                self._visit(child, reach, row)
        else:
            side, rows = self._rivals.index(node.turn), [self._reach.take() for _ in node.children]
            self._add(SPLIT, node.turn, node.row, reach[side], rows, self._averages(node))
            for child, row in zip(node.children, rows, strict=True):
                self._visit(child, (*reach[:side], row, *reach[side + 1 :]), value)
        self._finished.append((node, value, rows))

    def _averages(self, node: TreeNode) -> bool:
        """A strategy is averaged in the first pass after it has changed, of a player who is still in."""
        following = (node.turn + 1) % len(self._tree.seats)
        return len(self._rivals) == 1 or (following == self._player) == self._tree.is_in(node, following)

    def _sweep(self, dealt: int) -> None:
        if endings := self._endings:
            endings += [endings[0]._replace(end=-1)] * (LANES - len(endings))
            rows = [each.reach[side] for side in range(len(self._rivals)) for each in endings]
            self._add(SWEEP, 0, len(self._swept) // LANES, 0, rows + [each.value for each in endings])
            self._swept += endings
            self._endings = []
        if dealt == self._tree.to_come:
            self._finish()

    def _finish(self) -> None:
        """Take the steps up from the nodes whose ends have all been swept, and free their rows."""
        for node, value, rows in self._finished:
            if node.turn in self._rivals:
                self._reach.free += rows
            else:
                self._add(COMBINE, self._player, node.row, value, rows)
                self._values.free += rows
        self._finished = []

    def _add(
        self, kind: int, player: int, row: int, parent: int, children: list[int], averaged: bool = False
    ) -> None:
        self._steps.append((kind, player, row, parent, len(self._children), len(children), 0, averaged))
        self._children += children
