"""The betting of two or three players from some moment on, as a tree. It is the same whatever cards come."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from tellwise.errors import InputError
from tellwise.game import rules
from tellwise.game.batch import Record, Records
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


_Facts = tuple[int, int, int, int, int, int]
_AS_IT_IS = -1
_STATES_AT_ONCE = 64


@kernel
def _follow(state: Record, choice: int, to: int, states: Records, at: int) -> _Facts:
    """Put the state after a play, if there is one, in ``states[at]``.

    Return its actor, street and live seats, the price of a call, and the bounds of a raise that can be
    called, which are 0 if there can be none.
    """
    states[at] = state
    after, price, low, high = states[at], 0, 0, 0
    if choice != _AS_IT_IS:
        make_play(after, choice, to)
    if after.actor != rules.NOBODY:
        price = rules.call_price(after)
        if rules.can_raise(after):
            low, high = rules.raise_bounds(after)
            high = max(low, min(high, rules.deepest_rival(after, after.actor)))
    return after.actor, after.street, after.live, price, low, high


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
        self.to_come = Street.RIVER - self.street
        self.payoff = payoff
        self.n_nodes = 0
        self.decisions: list[list[TreeNode]] = [[] for _ in range(self.to_come + 1)]
        """By the number of cards dealt."""
        self.rows = np.zeros((self.to_come + 1, len(self.seats)), np.int64)
        """How many plays each player has on one board, by the number of cards dealt."""
        self.ends: list[TreeNode] = []
        self._totals = totals
        self._states, self._used = np.empty(0, rules.STATE), 0
        first, facts = self._after(state, Play(_AS_IT_IS))
        root = TreeNode(DEAL, first, 0, like and like.parent, play=like.play if like else None)
        self.root = self._grow(root, facts, 0)
        ends = np.frombuffer(bytearray().join([end.state.tobytes() for end in self.ends]), rules.STATE)
        self.payoffs = settle_all(ends, payoff, self.seats)
        """``[end, player, outcome]``, with the outcomes of ``outcomes.py``."""
        cheapest = np.lexsort((ends["pot"], -np.bitwise_count(ends["live"]).astype(int)))[0]
        self.centres: NDArray[np.float64] = self.payoffs[cheapest, :, all_tie(len(self.seats))]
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

    def baseline(self, node: TreeNode, player: int) -> float:
        """Return what is to be taken off a value, so that it counts from this node on."""
        return baseline(node.state, self.payoff, self.seats[player])

    def _after(self, state: Record, play: Play) -> tuple[Record, _Facts]:
        """NumPy takes many times as long to copy a record as a kernel does."""
        if self._used == len(self._states):
            self._states, self._used = np.empty(_STATES_AT_ONCE, rules.STATE), 0
        facts = _follow(state, *play, self._states, self._used)
        self._used += 1
        return self._states[self._used - 1], facts

    def _grow(self, node: TreeNode, facts: _Facts, depth: int) -> TreeNode:
        (actor, street, live, price, low, high), state, dealt = facts, node.state, node.dealt
        self.n_nodes += 1
        if self.n_nodes > MAX_NODES or depth > _MAX_DEPTH:
            raise InputError(
                f"The betting has more than {MAX_NODES:,} nodes, or a line of more than {_MAX_DEPTH} moves. "
                "Use fewer or larger sizes, above all for raises, or limit the number of raises."
            )
        if actor != rules.NOBODY:
            due = street - self.street
        else:
            due = self.to_come if live.bit_count() > 1 else dealt
        if dealt < due:
            node.children.append(self._grow(TreeNode(DEAL, state, dealt + 1, node), facts, depth))
        elif actor == rules.NOBODY:
            node.turn = END
            node.row = len(self.ends)
            self.ends.append(node)
        else:
            node.turn = self.seats.index(actor)
            node.plays = self._plays(node, price, low, high)
            node.row = int(self.rows[dealt, node.turn])
            self.rows[dealt, node.turn] += len(node.plays)
            self.decisions[dealt].append(node)
            for play in node.plays:
                after, next_facts = self._after(state, play)
                node.children.append(
                    self._grow(TreeNode(DEAL, after, dealt, node, play=play), next_facts, depth + 1)
                )
        return node

    def _plays(self, node: TreeNode, price: int, low: int, high: int) -> tuple[Play, ...]:
        plays = [Play(FOLD), Play(CALL)] if price else [Play(CALL)]
        if high:
            totals = {min(max(total, low), high) for total in self._totals(node)}
            plays += [Play(RAISE, total) for total in sorted(totals)]
        return tuple(plays)
