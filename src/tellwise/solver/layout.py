"""From a tree, a board and two ranges to an engine, if the game makes sense and fits in memory."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import psutil
from numpy.typing import NDArray

from tellwise.cards.card import Card, format_cards
from tellwise.cards.combos import COMBO_MASKS, N_COMBOS, Weights
from tellwise.cards.evaluator import card_mask
from tellwise.cards.runouts import symmetries
from tellwise.errors import InputError
from tellwise.game.hand import Street
from tellwise.parallel import cores
from tellwise.solver.boards import ALL_COARSE, SWAPPED_CARDS, Deal, Sample
from tellwise.solver.dealing import deal_boards
from tellwise.solver.engine import Engine
from tellwise.solver.removal import are_wide, breadth, meeting
from tellwise.solver.seating import Seating
from tellwise.solver.tree import Tree, TreeNode

# Between two ranges of a few combos it matters which cards exactly clash, so their rivers are never coarse.
_FEW_COMBOS, _RIVERS_FOR_FEW = 12, 13
# Of combos, for showdowns with blockers on a flop. Wider ranges, and turns, gain less than those cost.
_MOST_PAIRS = 250**2
_SURELY_FREE = 50e6  # bytes


class Lock(NamedTuple):
    node: TreeNode
    dealt: tuple[Card, ...]
    """The cards that have come since the root."""
    least: NDArray[np.float64]
    """Shape (plays, 1326): each combo's least chance of each play."""


@dataclass(frozen=True, slots=True)
class Layout:
    """A game before its memory is taken."""

    tree: Tree
    deal: Deal
    weights: tuple[Weights, ...]
    locks: Sequence[Lock]
    sample: Sample | None

    @property
    def bytes(self) -> int:
        return sum(each.bytes for each in self._seatings())

    @property
    def sizes(self) -> list[int]:
        """How many numbers each player's strategy has."""
        return [each.n_numbers for each in self._seatings()]

    @property
    def may_be_coarse(self) -> bool:
        """Whether it is an exact game that gains by starting with coarse rivers."""
        to_come = self.tree.to_come
        free = to_come and all(len(lock.dealt) < to_come for lock in self.locks)
        return bool(free and self.sample is None and are_wide(self.weights))

    def coarse(self) -> "Layout":
        """Return the same game with coarse rivers."""
        first, counts = self.deal.root, [np.count_nonzero(each) for each in self.weights]
        narrow = len(counts) == 2 and counts[0] * counts[1] <= _MOST_PAIRS
        sample = ALL_COARSE._replace(blockers=bool(narrow and self.tree.street == Street.FLOP))
        return replace(self, deal=deal_boards(first.cards, first.swaps, sample), sample=sample)

    def _seatings(self) -> list[Seating]:
        return [Seating(self.deal, *each) for each in zip(self.tree.rows.T, self.weights, strict=True)]

    def build(self, threads: int | None = None) -> Engine:
        if threads is not None and threads < 1:
            raise InputError("The number of threads must be 1 or more.")
        most = 4 * N_COMBOS * len(self.deal.suits) * int(self.tree.rows.sum())
        if most > _SURELY_FREE and self.bytes > (free := psutil.virtual_memory().available):
            raise InputError(
                f"This tree needs {in_bytes(self.bytes)} of memory, and {in_bytes(free)} are free. Use fewer "
                "sizes on the river and turn, limit the raises, narrow the ranges, or solve it quickly."
            )
        engine = Engine(self.tree, self.deal, self.weights, threads or cores())
        for lock in self.locks:
            board = self.deal.root
            for card in lock.dealt:
                board = board.children[card]
            engine.lock(board, lock.node, lock.least)
        return engine


def in_bytes(count: float) -> str:
    return f"{count / 1e9:,.1f} GB" if count >= 1e9 else f"{max(count / 1e6, 0.1):.1f} MB"


def live_range(weights: Weights, board: Sequence[Card]) -> Weights:
    """Return a range without the combos that the board blocks, with its likeliest at 1."""
    live = weights * (COMBO_MASKS & card_mask(board) == 0)
    if not live.any():
        raise InputError(f"A range has no hand left once {format_cards(board)} is on the board.")
    return live / live.max()


def lay_out(
    tree: Tree,
    board: Sequence[Card],
    ranges: Sequence[Weights],
    *,
    sample: Sample | None = None,
    locks: Sequence[Lock] = (),
    keeping: Sequence[NDArray[Any]] = (),
) -> Layout:
    """Suits count as alike only where the ranges, the locks and the rows of ``keeping`` treat them so."""
    first, *others = weights = tuple(live_range(each, board) for each in ranges)
    if not ((first > 0) & (meeting(*(each > 0 for each in others)) > 0)).any():
        raise InputError("The ranges cannot meet: however they are dealt, two hands share a card.")
    rows = [*weights, *keeping, *(row for lock in locks for row in lock.least)]
    swaps = set.intersection(*(set(symmetries(row, card_mask(board), 0)) for row in rows))
    named = {card for lock in locks for card in lock.dealt}
    kept = [swap for swap in sorted(swaps) if all(SWAPPED_CARDS[swap][card] == card for card in named)]
    if sample and sample.coarse and sorted(map(breadth, weights))[1] < _FEW_COMBOS:
        sample = Sample(sample.turns, _RIVERS_FOR_FEW) if len(board) == 3 else None
    return Layout(tree, deal_boards(board, kept, sample), weights, locks, sample)
