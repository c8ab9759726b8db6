"""The betting from one decision to the flop, as arrays."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from tellwise.game import rules
from tellwise.game.batch import Record, Records
from tellwise.game.hand import Street, Structure
from tellwise.game.play import CALL, FOLD, RAISE, Play, make_play
from tellwise.solver.preflop.options import (
    Situation,
    all_in_size,
    may_call,
    plays_of,
    situation,
    usual_raises,
)

Ints: TypeAlias = NDArray[np.int64]


class Path(NamedTuple):
    """What has happened between the root and a node."""

    raiser: int
    acted: int
    playing: int
    """A bit for the first actor, the raiser whom they face, and each seat that has played on since."""
    limped: bool

    def after(self, now: Situation, play: Play) -> "Path":
        return Path(
            now.seat if play.choice == RAISE else self.raiser,
            self.acted | 1 << now.seat,
            self.playing | (play.choice != FOLD) << now.seat,
            self.limped or (play.choice == CALL and not now.raises and now.rivals > 1),
        )


Rule: TypeAlias = Callable[[Record, Situation, Path], list[Play]]
"""Gives the plays at a decision below the root."""


class Tree(NamedTuple):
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
    raiser: Ints
    """The seat that raised last, or ``NOBODY``."""
    acted: Ints
    """A bit for each seat that has a decision above the node."""

    def children_of(self, node: int) -> list[int]:
        return [child for child in self.children[node].tolist() if child >= 0]

    def plays_at(self, node: int) -> list[Play]:
        return [Play(*play) for play in self.plays[self.children_of(node)].tolist()]


def betting_goes_on(state: Record) -> bool:
    return state["actor"] != rules.NOBODY and state["street"] == Street.PREFLOP.value


def grow(root: Record, blind: int, plays: list[Play], rule: Rule, *, after_fold: bool) -> Tree:
    """Grow the tree under a decision with these plays.

    Without ``after_fold``, the tree ends where the first actor folds at once: in chips, what the others
    do then is nothing to them.
    """
    states: list[Record] = []
    rows: list[tuple[int, ...]] = []
    children: list[list[int]] = []

    def add(state: Record, parent: int, depth: int, play: Play, path: Path) -> None:
        now, options = first, plays if parent < 0 else []
        cut = parent == 0 and play.choice == FOLD and not after_fold
        while parent >= 0 and not cut and betting_goes_on(state):
            now = situation(state, blind)
            options = rule(state, now, path)
            if options != [Play(FOLD)]:
                break
            make_play(state, FOLD, 0)
            options = []
        node = len(states)
        states.append(state)
        rows.append((now.seat if options else rules.NOBODY, parent, depth, *play, path.raiser, path.acted))
        children.append([])
        for option in options:
            after = state.copy()
            make_play(after, *option)
            children[node].append(len(states))
            add(after, node, depth + 1, option, path.after(now, option))

    first = situation(root, blind)
    playing = 1 << first.seat | (1 << first.raiser if first.raiser != rules.NOBODY else 0)
    add(
        root.copy(), -1, 0, Play(FOLD), Path(first.raiser, 0, playing, first.callers > 0 and not first.raises)
    )
    table, width = np.array(rows), max(map(len, children))
    actor, parent, depth, _, _, raiser, acted = table.T.copy()
    return Tree(
        states=np.frombuffer(bytearray().join(state.tobytes() for state in states), rules.STATE),
        actor=actor,
        parent=parent,
        depth=depth,
        children=np.array([each + [-1] * (width - len(each)) for each in children]),
        plays=table[:, 3:5].copy(),
        raiser=raiser,
        acted=acted,
    )


def pruned(root: Record, blind: int) -> Rule:
    """Return the rule that keeps the lines that matter to a decision at ``root``.

    Three seats may play on, or four where no more are left; the others fold. Any seat can be the first to
    join the actor and the raiser, but only the button and the blinds the second. After a limp, that second
    one and the limpers only call. Nobody cold-calls a 3-bet or comes in after a 4-bet, and a pot that three
    contest has one size of re-raise.
    """
    n_live = rules.count_live(root)
    room = 4 if n_live == 4 else 3
    late = (0, 1, int(root["n_seats"]) - 1)
    at_first = 1 + (situation(root, blind).raises > 0)
    no_limit = root["structure"] == Structure.NO_LIMIT

    def rule(state: Record, now: Situation, path: Path) -> list[Play]:
        cold, n_playing = state["acted_at"][now.seat] < 0, path.playing.bit_count()
        joins = now.price > 0 and not path.playing >> now.seat & 1
        second, narrow = joins and n_playing > at_first, path.limped and n_live > 3
        if joins and (n_playing >= room or (cold and now.raises > 2) or (narrow and now.raises > 1)):
            return [Play(FOLD)]
        if second and cold and room < 4 and now.seat not in late:
            return [Play(FOLD)]
        raises, call = usual_raises(state, now), may_call(state, now)
        crowded = ((path.playing | 1 << now.seat) & int(state["live"])).bit_count() > 2
        last = (3 if crowded else 4) - narrow  # the raises after which there is at most one more
        if narrow and (
            second
            or state["acted_at"][now.seat] == blind
            or (n_playing >= room and not path.playing >> now.seat & 1)
        ):
            raises = []
        elif not no_limit:
            raises = raises[:1] if now.raises < last else []
        elif raises and now.raises >= last:
            raises, call = [all_in_size(state, now)], not crowded
        elif crowded and now.raises > 1:
            raises = raises[:1]
        return plays_of(now, call=call and not (cold and now.raises > 1 and raises), raises=raises)

    return rule
