"""Sound play along the line of a hand: the ranges that it leaves, and the solution of the last street."""

import functools
import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from tellwise.analysis.spots.spot import Spot
from tellwise.analysis.strategy.before_flop import preflop_ranges
from tellwise.analysis.strategy.effort import QUICK, Effort
from tellwise.analysis.strategy.menu import Menu, legal_play
from tellwise.analysis.strategy.sound import Step
from tellwise.analysis.strategy.strong_players import as_strong
from tellwise.cards.card import Card
from tellwise.cards.combos import COMBO_CLASS, COMBO_INDEX, N_COMBOS
from tellwise.game.batch import Record
from tellwise.game.hand import Street
from tellwise.game.payoff import Payoff
from tellwise.game.play import CALL, FOLD, RAISE, Play
from tellwise.game.rules import STATE, call_price
from tellwise.models.policy.node import Node
from tellwise.solver.cfr import Minimiser
from tellwise.solver.layout import Lock, lay_out, live_range
from tellwise.solver.response import trimmed
from tellwise.solver.tree import Tree
from tellwise.solver.walk import Place

_TREMBLE = 0.03
"""A range makes each play on record at least this often. So sound play has an answer to any line."""
_TREMBLE_OF_A_HAND = (0.002, 0.3)
_TRACE = 1e-5  # the weight that keeps a hand in a range without changing it
_RANGES_KEPT = 512


MOST_PLAYERS = 3
"""That the solver takes."""


@dataclass(frozen=True, slots=True)
class StreetSoFar:
    """The betting on one street since two or three players were left. It is a key to a cache."""

    players: int
    state: bytes
    board: tuple[Card, ...]
    line: tuple[Play, ...]
    payoff: Payoff
    ranges: bytes = field(repr=False)
    trembles: tuple[bytes, ...] = field(repr=False)

    @classmethod
    def of(
        cls, first: Node, steps: Sequence[Step], ranges: NDArray[np.float64], payoff: Payoff
    ) -> "StreetSoFar":
        line = tuple(_in_the_tree(step) for step in steps)
        held = ranges[_seats(first)].tobytes()
        trembles = tuple(_trembles(step, ranges).tobytes() for step in steps)
        return cls(
            count_players(first), first.state.tobytes(), first.board.cards, line, payoff, held, trembles
        )

    def solve(self, effort: Effort, asked: Sequence[int] = (), cards: tuple[Card, ...] = ()) -> Place:
        """Return the place at the end of the line. The player to act there can hold the ``cards``."""
        effort = effort.for_players(self.players)
        state: Record = np.frombuffer(bytearray(self.state), STATE)[0]
        street = Street(state["street"])
        raises = int(state["n_bets"]) + sum(play.choice == RAISE for play in self.line)
        menu = Menu(street, self.line, tuple(asked), effort.rich, raises, self.players)
        tree = Tree(state, menu, self.payoff)
        node, locks, path = tree.root, [], []
        for play, trembles in zip(self.line, self.trembles, strict=True):
            path.append(node.plays.index(play))
            least = np.zeros((len(node.plays), N_COMBOS))
            least[path[-1]] = np.frombuffer(trembles)
            locks.append(Lock(node, (), least))
            node = node.children[path[-1]]
        held = np.frombuffer(self.ranges).reshape(self.players, -1)
        ranges = [live_range(each, self.board) for each in held]
        if street < Street.RIVER or self.players > 2:  # else it is cheap to keep what they could really hold
            ranges = list(map(trimmed, ranges))
        if cards and not ranges[node.turn][COMBO_INDEX[cards]]:
            # With the same cards in all other suits, so that suits stay alike.
            wanted = COMBO_CLASS[COMBO_INDEX[cards]] == COMBO_CLASS
            ranges[node.turn] = np.maximum(ranges[node.turn], _TRACE * wanted)
        layout = lay_out(tree, self.board, ranges, sample=effort.samples[street - 1], locks=locks)
        engine = layout.build(effort.threads)
        Minimiser(engine).run(effort.sound[street - 1])
        return functools.reduce(Place.after, path, Place.root(engine))


@functools.lru_cache(_RANGES_KEPT)
def _ranges_after(street: StreetSoFar) -> NDArray[np.float64]:
    return np.array(street.solve(QUICK).reach)


def _in_the_tree(step: Step) -> Play:
    """A tree has no fold where checking is free. Nothing follows it in a line, so a check serves."""
    free_fold = step.play.choice == FOLD and not call_price(step.node.state)
    return Play(CALL) if free_fold else legal_play(step.node.state, step.play)


def _trembles(step: Step, ranges: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return each combo's least chance of a play. Off the sound path, it goes to the hands that strong
    players take it with: their odd lead is a draw or a good pair more often than any two cards."""
    strategy = as_strong(step.node, ranges).strategy
    chances = strategy.choices[:, step.play.choice].astype(np.float64)
    scaled = _TREMBLE * chances / max(strategy.frequencies[step.play.choice], _TRACE)
    return np.clip(scaled, *_TREMBLE_OF_A_HAND).round(4)  # rounded, so that alike suits stay alike


def count_players(node: Node) -> int:
    return len(node.rivals) + 1


def _seats(node: Node) -> list[int]:
    return sorted([int(node.state["actor"]), *node.rivals])


def sound_ranges(spot: Spot, steps: Sequence[Step]) -> NDArray[np.float64]:
    """Return every seat's range after some first steps of the spot, had all played soundly.

    That is by the solvers; only while four or more are in after the flop, by the model of strong players.
    """
    payoff = spot.payoff()
    ranges = preflop_ranges(spot, len(steps))
    for taken in stretches(steps):
        if count_players(first := taken[0].node) > MOST_PLAYERS:
            ranges = as_strong_players(ranges, taken)
        else:
            ranges = carried(ranges, first, _ranges_after(StreetSoFar.of(first, taken, ranges, payoff)))
    return ranges


def stretches(steps: Sequence[Step]) -> list[list[Step]]:
    """Split the steps after the flop into those that one solve covers."""
    groups = itertools.groupby(steps, lambda step: _stretch(step.node))
    return [list(taken) for (street, _), taken in groups if street]


def as_strong_players(ranges: NDArray[np.float64], steps: Sequence[Step]) -> NDArray[np.float64]:
    """Return the ranges after some steps, by the model of strong players."""
    ranges = ranges.copy()
    for node, play in steps:
        if play.choice != FOLD:
            ranges[node.actor] = as_strong(node, ranges).strategy.range_after(play)
    return ranges


def carried(ranges: NDArray[np.float64], first: Node, after: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return every seat's range, where a solve from the ``first`` node left its players with ``after``."""
    ranges = ranges.copy()
    ranges[_seats(first)] = after + _TRACE * after.max(axis=1, keepdims=True)
    return ranges


def street_at(spot: Spot, steps: Sequence[Step]) -> StreetSoFar:
    """Return the street of a spot with two or three players. ``steps`` are all that lead to it."""
    taken = [step for step in steps if _stretch(step.node) == _stretch(spot.node)]
    ranges = sound_ranges(spot, steps[: len(steps) - len(taken)])
    return StreetSoFar.of(taken[0].node if taken else spot.node, taken, ranges, spot.payoff())


def _stretch(node: Node) -> tuple[Street, int]:
    """A solve covers a street for as long as nobody folds."""
    return node.street, count_players(node)
