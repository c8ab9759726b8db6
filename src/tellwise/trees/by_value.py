"""A small tree that chooses among options, fitted by the value that its choices win.

A classifier would spend its splits where the best option changes most often, even if nothing is at stake
there. This one is told what each option is worth in each row, and spends them where a wrong choice is dear.
"""

import functools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tellwise.trees.columns import Attribute, Floats
from tellwise.trees.structure import LEAF, NODE, Tree

_TRIED = 4  # splits of a node that are followed to the end


class _Subtree(NamedTuple):
    worth: float
    """Less the cost of its leaves."""
    rows: int
    """The key of its rows."""
    test: int = LEAF
    children: tuple["_Subtree", ...] = ()


def grow_by_value(
    names: Sequence[str],
    matrix: Floats,
    values: Floats,
    weights: Floats,
    *,
    max_leaves: int,
    max_depth: int,
    leaf_cost: float = 0.0,
) -> Tree:
    """Return the tree whose choices are worth most. A node holds each option's mean value in its rows.

    ``matrix[attribute, row]`` holds ordered levels, few to an attribute, and ``values[row, option]`` what is
    at stake. Each leaf must add ``leaf_cost`` to the mean value. One split often gains nothing until a second
    follows, so splits are ranked two deep, and the leaves are shared among subtrees by dynamic programming.
    """
    cells, cell_of = np.unique(matrix.T, axis=0, return_inverse=True)
    totals = np.zeros((len(cells), values.shape[1]))
    np.add.at(totals, cell_of.ravel(), values * weights[:, None] / weights.sum())
    masses = np.bincount(cell_of.ravel(), weights) / weights.sum()
    tests = [(index, level) for index, column in enumerate(cells.T) for level in np.unique(column)[:-1]]
    below = np.array([cells[:, index] <= level for index, level in tests]).reshape(len(tests), len(cells))

    def members(rows: int) -> np.ndarray:
        packed = np.frombuffer(rows.to_bytes(-(-len(cells) // 8), "little"), np.uint8)
        return np.flatnonzero(np.unpackbits(packed, bitorder="little"))

    def key(marks: np.ndarray) -> int:
        return int.from_bytes(np.packbits(marks, bitorder="little").tobytes(), "little")

    keys = [key(marks) for marks in below]

    @functools.cache
    def search(rows: int, depth: int) -> list[_Subtree]:
        """Return the best subtree with at most 1, 2, 3... leaves."""
        inside = members(rows)
        best = [_Subtree(float(totals[inside].sum(axis=0).max()) - leaf_cost, rows)] * max_leaves
        if not depth or totals[inside].max(axis=1).sum() - leaf_cost <= best[0].worth + leaf_cost + 1e-12:
            return best
        parting = [test for test in range(len(tests)) if rows & keys[test] not in (0, rows)]
        ranks = _promise(below[parting][:, inside], totals[inside], leaf_cost, deep=depth > 1)
        for test in (parting[each] for each in ranks[: _TRIED if depth > 1 else 1]):
            lows, highs = search(rows & keys[test], depth - 1), search(rows & ~keys[test], depth - 1)
            for size in range(1, max_leaves):
                for low, high in zip(lows[:size], highs[size - 1 :: -1], strict=True):
                    if low.worth + high.worth > best[size].worth + 1e-12:
                        best[size] = _Subtree(low.worth + high.worth, rows, test, (low, high))
        return best

    found = [search(key(np.ones(len(cells), bool)), max_depth)[-1]]
    nodes, means = np.zeros(2 * max_leaves, NODE), []
    for index, subtree in enumerate(found):  # it grows meanwhile, breadth first
        node, inside = nodes[index], members(subtree.rows)
        node["attribute"], node["threshold"] = tests[subtree.test] if subtree.children else (LEAF, 0)
        node["first_child"], node["children"], node["missing"] = len(found), len(subtree.children), LEAF
        node["weight"] = masses[inside].sum()
        means.append(totals[inside].sum(axis=0) / node["weight"])
        found += subtree.children
    return Tree(tuple(Attribute(name, "number") for name in names), nodes[: len(found)], np.array(means))


def _promise(below: np.ndarray, totals: Floats, leaf_cost: float, *, deep: bool) -> list[int]:
    """Rank some tests by what they are worth, if ``deep`` with the best further test on each side."""
    marks = below.astype(np.float64)
    low = marks @ totals
    high = totals.sum(axis=0) - low
    worths = [low.max(axis=1), high.max(axis=1)]
    if deep:
        both = np.stack([marks * column @ marks.T for column in totals.T], axis=-1)
        for side, (whole, part) in enumerate(((low, both), (high, low[None] - both))):
            split = (part.max(axis=2) + (whole[:, None] - part).max(axis=2)).max(axis=1, initial=-np.inf)
            worths[side] = np.maximum(worths[side], split - leaf_cost)
    ranks: list[int] = np.argsort(-(worths[0] + worths[1]), kind="stable").tolist()
    return ranks
