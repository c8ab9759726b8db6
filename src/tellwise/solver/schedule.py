"""A tree as a flat list of steps, for one player's pass over it.

A pass carries the rival's reach down and the player's values up, each as a row with one number a hand.
Ends of the hand wait until 16 can be swept at once. Rows are used again as soon as they are free, so
that a pass works within the processor's cache, however large the tree.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tellwise.game.batch import Records
from tellwise.solver.lanes import LANES
from tellwise.solver.tree import DEAL, END, Tree, TreeNode

SPLIT, SWEEP, COMBINE, OPEN, CLOSE = range(5)
"""The rival acts; hands end; the player acts; before a card; after all cards."""

STEP = np.dtype(
    [
        ("kind", "i8"),
        ("row", "i8"),  # the node's first row on its board; for SWEEP, which payoffs
        ("parent", "i8"),  # where the reach comes from, or the value goes
        ("first", "i8"),  # in ``children``; SWEEP has 16 rows of reach there, then 16 of values
        ("count", "i8"),
        ("ahead", "i8"),  # rows from here to those of the next step of this kind, to fetch early
    ]
)


class Steps(NamedTuple):
    steps: Records
    children: NDArray[np.int64]
    payoffs: NDArray[np.float32]
    """For each sweep, three vectors: what a win adds to a tie, what a tie adds to a loss, and a loss."""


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


class _Ending(NamedTuple):
    reach: int
    value: int
    payoffs: NDArray[np.float64]


class Schedule:
    """``down[n]`` and ``up[n]`` are the steps on a board with n cards dealt, before and after the next card.

    The root's reach and values are the first rows. Those of the deals on the root's street come next.
    ``blocks`` is the length of each player's rows in vectors.
    Payoffs are stored less ``centre``, in ``unit``s.
    """

    def __init__(self, tree: Tree, player: int, blocks: tuple[int, int], centre: float, unit: float) -> None:
        self._player, self._centre, self._unit = player, centre, unit
        # With an odd stride, the same vector of 16 rows falls in different sets of the cache.
        self.reach_stride, self.value_stride = blocks[1 - player] | 1, blocks[player] | 1
        self._reach, self._values = _Rows(self.reach_stride), _Rows(self.value_stride)
        self._steps: list[tuple[int, ...]] = []
        self._children: list[int] = []
        self._payoffs: list[NDArray[np.float64]] = []
        self._endings: list[_Ending] = []
        self._finished: list[tuple[TreeNode, int, list[int]]] = []
        self._deals: dict[TreeNode, tuple[int, int]] = {}
        self._last = tree.to_come
        self.down: list[tuple[int, int]] = []
        self.up: list[tuple[int, int]] = []
        self.n_deals = len(_deals_after([tree.root]))
        self._street([(tree.root, self._reach.take(), self._values.take())])
        self.reach_size, self.value_size = self._reach.size, self._values.size
        steps = np.array(self._steps, STEP)
        for kind in (SPLIT, COMBINE):
            places = np.flatnonzero(steps["kind"] == kind)
            steps["ahead"][places[:-1]] = np.diff(steps["row"][places])
        self.arrays = Steps(
            steps,
            np.array(self._children, np.int64),
            np.array(self._payoffs, np.float32).ravel(),
        )

    def _street(self, roots: list[tuple[TreeNode, int, int]]) -> None:
        deals = _deals_after([node for node, _, _ in roots])
        self._deals |= {deal: (self._reach.take(), self._values.take()) for deal in deals}
        start = len(self._steps)
        for root in roots:
            self._visit(*root)
        self._sweep(roots[0][0].dealt)
        self.down.append((start, len(self._steps)))
        waiting, self._finished = self._finished, []
        if deals:
            self._street([(deal.children[0], *self._deals[deal]) for deal in deals])
        start, self._finished = len(self._steps), waiting
        self._finish()
        self.up.insert(0, (start, len(self._steps)))

    def _visit(self, node: TreeNode, reach: int, value: int) -> None:
        if node.turn == END:
            if len(self._endings) == LANES:
                self._sweep(node.dealt)
            self._endings.append(_Ending(reach, value, node.payoffs[self._player]))
            return
        if node.turn == DEAL:
            rows = [self._deals[node][1]]
            self._add(OPEN, 0, reach, [self._deals[node][0]])
        elif node.turn == self._player:
            rows = [self._values.take() for _ in node.children]
            for child, row in zip(node.children, rows, strict=True):
                self._visit(child, reach, row)
        else:
            rows = [self._reach.take() for _ in node.children]
            self._add(SPLIT, node.row, reach, rows)
            for child, row in zip(node.children, rows, strict=True):
                self._visit(child, row, value)
        self._finished.append((node, value, rows))

    def _sweep(self, dealt: int) -> None:
        if endings := self._endings:
            spare = [endings[0]] * (LANES - len(endings))
            payoffs = np.zeros((3, LANES))
            lose, tie, win = np.array([each.payoffs for each in endings]).T
            payoffs[:, : len(endings)] = win - tie, tie - lose, lose - self._centre
            rows = [each.reach for each in endings + spare] + [each.value for each in endings + spare]
            self._add(SWEEP, len(self._payoffs), 0, rows)
            self._payoffs.append(payoffs / self._unit)
            self._endings = []
        if dealt == self._last:
            self._finish()

    def _finish(self) -> None:
        """Take the steps up from the nodes whose ends have all been swept, and free their rows."""
        for node, value, rows in self._finished:
            if node.turn == 1 - self._player:
                self._reach.free += rows
            else:
                self._add(CLOSE if node.turn == DEAL else COMBINE, node.row, value, rows)
                self._values.free += rows
        self._finished = []

    def _add(self, kind: int, row: int, parent: int, children: list[int]) -> None:
        self._steps.append((kind, row, parent, len(self._children), len(children), 0))
        self._children += children


def _deals_after(nodes: list[TreeNode]) -> list[TreeNode]:
    """List the nodes at which the street of these nodes ends with a card."""
    return [deal for node in nodes for deal in ([node] if node.turn == DEAL else _deals_after(node.children))]
