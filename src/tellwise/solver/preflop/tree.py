"""The betting from one decision to the flop, as arrays.

The whole tree of nine seats has millions of nodes, nearly all in lines that are never dealt. So each play
below the root has a rarity, in bits, and a line has a budget of them. Beyond it, no further seat comes in,
and only two who are alone go on raising. The budget is the largest whose tree is small enough.
"""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from tellwise.game import rules
from tellwise.game.batch import Record, Records
from tellwise.game.hand import Street
from tellwise.game.play import CALL, FOLD, RAISE, Play, make_play
from tellwise.jit import as_int, kernel
from tellwise.solver.preflop.options import Situation, all_in_size, may_call, raise_sizes, situation

Ints: TypeAlias = NDArray[np.int64]

_BUDGETS = tuple(float(bits) for bits in range(9, -4, -1))
MOST_NODES, _MOST_AT_ALL = 1500, 100_000
_ROOT_FOLD = 3.0  # in prizes, the lines after it matter to the first actor, but little
_MOST_RAISES = 5
_SPARE = 2.0  # so many bits past the budget, those who are in can still raise


class PreflopTree(NamedTuple):
    """Nodes in depth-first order; node 0 is the root. A seat with a fold as its one play gets no node."""

    states: Records
    """A ``STATE`` for each node."""
    actor: Ints
    """``NOBODY`` at an ending."""
    parent: Ints
    depth: Ints
    children: Ints
    """``[node, play]``, filled up with -1."""
    plays: Ints
    """``[node]``: the choice and total that led to it."""
    acted: Ints
    """A bit for each seat that has a decision above the node."""

    def children_of(self, node: int) -> list[int]:
        return [child for child in self.children[node].tolist() if child >= 0]

    def plays_at(self, node: int) -> list[Play]:
        return [Play(*play) for play in self.plays[self.children_of(node)].tolist()]


@kernel
def betting_goes_on(state: Record) -> bool:
    return state.actor != rules.NOBODY and state.street == Street.PREFLOP.value


@kernel
def _rarities(state: Record, now: Situation) -> tuple[float, float]:
    """Return about how seldom the actor calls and raises here, in bits."""
    if state.acted_at[now.seat] >= 0:
        return 1.0, 2.0 + (now.raises == 1)
    early = 1.0 * (1 < now.seat < state.n_seats - 1)
    posted = state.street_bet[now.seat] / now.blind
    if now.raises == 0:
        return (0.0 if posted >= 1 else 0.5 if posted else 2.0 + early), (2.0 + early) * (now.callers > 0)
    if now.raises == 1:
        return (0.5 if posted >= 1 else 3.0 + early), 3.0 + early
    return 4.0 + now.raises, 1.0 + 2 * now.raises


@kernel
def _options(state: Record, now: Situation, left: float) -> tuple[bool, int, int]:
    """Return whether the actor may call, and two totals to raise to or 0, with so many bits left."""
    usual, _, everything = raise_sizes(state, now)
    call, raising = _rarities(state, now)
    is_in = state.acted_at[now.seat] >= 0 or now.price == 0
    n_in = 0
    for seat in range(state.n_seats):
        n_in += rules.is_live(state, seat) and state.acted_at[seat] >= 0
    if not (usual or everything):  # the call takes the place of a raise
        call = min(call, raising)
    alone = n_in + (state.acted_at[now.seat] < 0) <= 2  # any seat can be the first to answer
    calls = (is_in or call <= left or alone) and may_call(state, now)
    if now.raises >= _MOST_RAISES or (raising > left + _SPARE * is_in and not alone):
        return calls, 0, 0
    if usual and everything and raising + 1 > left:  # one size must do
        return (
            (calls, 0, everything)
            if now.raises > 1 or everything < 3 * usual
            else (calls, usual, everything * alone)
        )
    return calls, usual, everything


@kernel
def _grow(
    states: Records, nodes: Ints, first: Ints, blind: int, budget: float, after_fold: bool, push_or_fold: bool
) -> int:
    """Fill a ``STATE`` and a row for each node, from ``states[0]``. Return how many; 0 for too many."""
    due = [(as_int(-1), as_int(0), as_int(FOLD), as_int(0), budget)]
    count = 0
    while due:
        if count == len(states):
            return 0
        parent, index, choice, to, left = due.pop()
        depth, acted = 0, 0
        if parent >= 0:
            states[count] = states[parent]
            depth, acted = nodes[parent, 2] + 1, nodes[parent, 3] | 1 << nodes[parent, 0]
            make_play(states[count], choice, to)
        state, actor = states[count], rules.NOBODY
        cut = parent == 0 and choice == FOLD and not after_fold
        while not cut and actor == rules.NOBODY and betting_goes_on(state):
            now = situation(state, blind)
            call, raising = _rarities(state, now)
            if parent < 0:
                actor = now.seat
                for at in range(len(first) - 1, -1, -1):
                    spent = _ROOT_FOLD * (first[at, 0] == FOLD)
                    if first[at, 0] == CALL and now.raises == 0:
                        spent = max(call - 1, 0)
                    due.append((count, at, first[at, 0], first[at, 1], left - spent))
                break
            if push_or_fold:
                calls = now.price == 0 or not rules.can_raise(state)
                usual, everything = 0, all_in_size(state, now) * rules.can_raise(state)
            else:
                calls, usual, everything = _options(state, now, left)
            if not (calls or usual or everything):
                make_play(state, as_int(FOLD), as_int(0))
                continue
            actor = now.seat
            at = (now.price > 0) + calls + (usual > 0) + (everything > 0)
            for offered, next_choice, total, spent in (
                (everything > 0, as_int(RAISE), everything, raising),
                (usual > 0, as_int(RAISE), usual, raising),
                (calls, as_int(CALL), as_int(0), call),
                (now.price > 0, as_int(FOLD), as_int(0), 0.0),
            ):
                if offered:
                    at -= 1
                    due.append((count, at, next_choice, total, left - spent))
        for column, number in enumerate((actor, parent, depth, acted, index, choice, to)):
            nodes[count, column] = number
        count += 1
    return count


def grow(
    root: Record,
    blind: int,
    plays: list[Play],
    *,
    after_fold: bool,
    push_or_fold: bool = False,
    most: int = MOST_NODES,
) -> PreflopTree:
    """Grow the tree under a decision with these plays, to at ``most`` so many nodes if it can.

    Without ``after_fold``, the tree ends where the first actor folds at once: in chips, what the others
    do then is nothing to them. With ``push_or_fold``, every seat may go all-in, and do nothing else.
    """
    for budget in _BUDGETS:
        room = _MOST_AT_ALL if push_or_fold or budget == _BUDGETS[-1] else most
        states, nodes = np.empty(room, rules.STATE), np.empty((room, 7), np.int64)
        states[0] = root
        if count := _grow(states, nodes, np.array(plays, np.int64), blind, budget, after_fold, push_or_fold):
            break
    actor, parent, depth, acted, index = nodes[:count, :5].T.copy()
    children = np.full((count, index.max() + 1), -1)
    children[parent[1:], index[1:]] = np.arange(1, count)
    return PreflopTree(states[:count].copy(), actor, parent, depth, children, nodes[:count, 5:].copy(), acted)
