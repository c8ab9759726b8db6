"""The betting of two or three players from some moment on, as a tree. It is the same whatever cards come."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from tellwise.errors import InputError
from tellwise.game import rules
from tellwise.game.batch import Record
from tellwise.game.hand import Street
from tellwise.game.payoff import Payoff, baseline
from tellwise.game.play import CALL, FOLD, RAISE, Play, make_play
from tellwise.jit import kernel
from tellwise.solver.outcomes import all_tie, settle_all

DEAL, END = 3, 4
"""What happens at a node, besides a player acting."""
MAX_NODES = 30_000
_MAX_DEPTH = 150


@dataclass(slots=True, eq=False)
class TreeNode:
    turn: int
    """A player acts, counted from 0 for out of position; a card comes (DEAL); or the hand is over (END)."""
    state: Record
    dealt: int
    """How many cards have come since the root."""
    parent: "TreeNode | None"
    plays: tuple[Play, ...] = ()
    children: list["TreeNode"] = field(default_factory=list)
    """One for each play; after DEAL, one for all cards."""
    row: int = 0
    """On one board a player's plays are numbered in a row. This is the number of the node's first.

    At the END it is the node's place in ``Tree.payoffs``.
    """
    play: Play | None = None
    """The one that led here."""

    def follows(self, other: "TreeNode") -> bool:
        return self is other or (self.parent is not None and self.parent.follows(other))

    def path(self) -> tuple[Play, ...]:
        """Return the plays from the root to here. For a part of a tree, that is the whole tree's root."""
        before = self.parent.path() if self.parent else ()
        return (*before, self.play) if self.play else before


Totals = Callable[[TreeNode], Iterable[int]]
"""Gives the totals that the actor may bet or raise to. They are made legal afterwards."""


@kernel
def _choices(state: Record) -> tuple[int, int, int]:
    """Return the price of a call and the bounds of a raise, which are 0 if there can be none."""
    if not rules.can_raise(state):
        return rules.call_price(state), 0, 0
    low, high = rules.raise_bounds(state)
    return rules.call_price(state), low, high


def all_in_total(state: Record) -> int:
    """Return the actor's total on this street at which they, or all their rivals, are all-in."""
    seat = int(state["actor"])
    return min(int(state["street_bet"][seat] + state["stack"][seat]), rules.deepest_rival(state, seat))


class Tree:
    """Grown by the rules engine from a state with two or three players left, after the flop."""

    def __init__(
        self,
        state: Record,
        totals: Totals,
        payoff: Payoff,
        like: TreeNode | None = None,
        seats: tuple[int, ...] = (),
    ) -> None:
        """``like`` is the node of another tree that the root stands for.

        ``seats`` are the players, by default those who have not folded.
        """
        self.seats = seats or tuple(seat for seat in range(state["n_seats"]) if state["live"] >> seat & 1)
        self.players = range(len(self.seats))
        self.street = Street(state["street"])
        self.payoff = payoff
        self.n_nodes = 0
        self.decisions: list[list[TreeNode]] = [[] for _ in range(self.to_come + 1)]
        """By the number of cards dealt."""
        self.rows = np.zeros((self.to_come + 1, len(self.seats)), np.int64)
        """How many plays each player has on one board, by the number of cards dealt."""
        self.ends: list[TreeNode] = []
        self._totals = totals
        self.root = self._grow(
            TreeNode(DEAL, state.copy(), 0, like and like.parent, play=like.play if like else None), 0
        )
        self.payoffs = settle_all([end.state for end in self.ends], payoff, self.seats)
        """``[end, player, outcome]``, with the outcomes of ``outcomes.py``."""
        cheapest = min(self.ends, key=lambda end: (-int(end.state["live"]).bit_count(), end.state["pot"]))
        self.centres: NDArray[np.float64] = self.payoffs[cheapest.row, :, all_tie(len(self.seats))]
        """Each player's value if all of them split the smallest pot that they can."""
        self.stake = float(state["pot"])
        """The pot, in the payoff's unit."""

    @classmethod
    def from_node(cls, tree: "Tree", node: TreeNode, totals: Totals | None = None) -> "Tree":
        """Return the part of a tree from one of its decisions on, with the same players."""
        return cls(node.state, totals or tree._totals, tree.payoff, node, tree.seats)

    def rivals(self, player: int) -> list[int]:
        return [each for each in self.players if each != player]

    def is_in(self, node: TreeNode, player: int) -> bool:
        """Tell whether the player has not folded."""
        return bool(node.state["live"] >> self.seats[player] & 1)

    @property
    def to_come(self) -> int:
        return Street.RIVER - self.street

    def baseline(self, node: TreeNode, player: int) -> float:
        """Return what is to be taken off a value, so that it counts from this node on."""
        return baseline(node.state, self.payoff, self.seats[player])

    def _grow(self, node: TreeNode, depth: int) -> TreeNode:
        state, dealt = node.state, node.dealt
        self.n_nodes += 1
        if self.n_nodes > MAX_NODES or depth > _MAX_DEPTH:
            raise InputError(
                f"The betting has more than {MAX_NODES:,} nodes, or a line of more than {_MAX_DEPTH} moves. "
                "Use fewer or larger sizes, above all for raises, or limit the number of raises."
            )
        actor = int(state["actor"])
        if actor != rules.NOBODY:
            due = state["street"] - self.street
        else:
            due = self.to_come if int(state["live"]).bit_count() > 1 else dealt
        if dealt < due:
            node.children.append(self._grow(TreeNode(DEAL, state, dealt + 1, node), depth))
        elif actor == rules.NOBODY:
            node.turn = END
            node.row = len(self.ends)
            self.ends.append(node)
        else:
            node.turn = self.seats.index(actor)
            node.plays = self._plays(node)
            node.row = int(self.rows[dealt, node.turn])
            self.rows[dealt, node.turn] += len(node.plays)
            self.decisions[dealt].append(node)
            for play in node.plays:
                after = state.copy()
                make_play(after, play.choice, play.to)
                node.children.append(self._grow(TreeNode(DEAL, after, dealt, node, play=play), depth + 1))
        return node

    def _plays(self, node: TreeNode) -> tuple[Play, ...]:
        price, low, high = _choices(node.state)
        plays = [Play(FOLD), Play(CALL)] if price else [Play(CALL)]
        if high:
            most = max(low, min(high, all_in_total(node.state)))
            totals = {min(max(total, low), most) for total in self._totals(node)}
            plays += [Play(RAISE, total) for total in sorted(totals)]
        return tuple(plays)
