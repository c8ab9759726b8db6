"""Sound play along the line of a hand: the ranges that it leaves, and the solution of the last street."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from tellwise.analysis.spots.spot import Spot
from tellwise.analysis.strategy.before_flop import preflop_ranges
from tellwise.analysis.strategy.effort import QUICK, Effort
from tellwise.analysis.strategy.menu import Menu, legal_play
from tellwise.analysis.strategy.sound import Question, Step
from tellwise.analysis.strategy.strong_players import as_strong
from tellwise.cards.card import Card
from tellwise.cards.combos import COMBO_CLASS, COMBO_INDEX, N_COMBOS
from tellwise.game.batch import Record
from tellwise.game.hand import Street
from tellwise.game.payoff import Payoff
from tellwise.game.play import FOLD, RAISE, Play
from tellwise.game.rules import STATE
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


def is_heads_up(node: Node) -> bool:
    return node.street != Street.PREFLOP and len(node.rivals) == 1


@dataclass(frozen=True, slots=True)
class _StreetSoFar:
    """Two players' betting on one street, from the moment that they were alone. It is a key to a cache."""

    state: bytes
    board: tuple[Card, ...]
    line: tuple[Play, ...]
    payoff: Payoff
    ranges: bytes = field(repr=False)
    trembles: tuple[bytes, ...] = field(repr=False)

    @classmethod
    def of(
        cls, first: Node, steps: Sequence[Step], ranges: NDArray[np.float64], payoff: Payoff
    ) -> "_StreetSoFar":
        line = tuple(legal_play(step.node.state, step.play) for step in steps)
        held = ranges[_seats(first)].tobytes()
        trembles = tuple(_trembles(step, ranges).tobytes() for step in steps)
        return cls(first.state.tobytes(), first.board.cards, line, payoff, held, trembles)

    def solve(
        self, effort: Effort, asked: Sequence[int] = (), wanted: NDArray[np.bool_] | None = None
    ) -> Place:
        """Return the place at the end of the line. The player to act there holds all ``wanted`` combos."""
        state: Record = np.frombuffer(bytearray(self.state), STATE)[0]
        street = Street(state["street"])
        raises = int(state["n_bets"]) + sum(play.choice == RAISE for play in self.line)
        tree = Tree(state, Menu(street, self.line, tuple(asked), effort.rich, raises), self.payoff)
        node, locks, path = tree.root, [], []
        for play, trembles in zip(self.line, self.trembles, strict=True):
            path.append(node.plays.index(play))
            least = np.zeros((len(node.plays), N_COMBOS))
            least[path[-1]] = np.frombuffer(trembles)
            locks.append(Lock(node, (), least))
            node = node.children[path[-1]]
        ranges = [trimmed(live_range(each, self.board)) for each in np.frombuffer(self.ranges).reshape(2, -1)]
        if wanted is not None:
            ranges[node.turn] = np.maximum(ranges[node.turn], _TRACE * wanted)
        layout = lay_out(tree, self.board, ranges, sample=effort.samples[street - 1], locks=locks)
        engine = layout.build(effort.threads)
        Minimiser(engine).run(effort.sound[street - 1])
        return functools.reduce(Place.after, path, Place.root(engine))


@functools.lru_cache(_RANGES_KEPT)
def _ranges_after(street: _StreetSoFar) -> NDArray[np.float64]:
    return np.array(street.solve(QUICK).reach)


def _trembles(step: Step, ranges: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return each combo's least chance of a play. Off the sound path, it goes to the hands that strong
    players take it with: their odd lead is a draw or a good pair more often than any two cards."""
    strategy = as_strong(step.node, ranges).strategy
    chances = strategy.choices[:, step.play.choice].astype(np.float64)
    scaled = _TREMBLE * chances / max(strategy.frequencies[step.play.choice], _TRACE)
    return np.clip(scaled, *_TREMBLE_OF_A_HAND).round(4)  # rounded, so that alike suits stay alike


def _seats(node: Node) -> list[int]:
    return sorted([int(node.state["actor"]), *node.rivals])


def sound_ranges(spot: Spot, steps: Sequence[Step]) -> NDArray[np.float64]:
    """Return every seat's range after some first steps of the spot, had all played soundly.

    That is by the solvers before the flop and heads-up, and else by the model of strong players.
    """
    payoff = spot.payoff()
    ranges = preflop_ranges(spot, len(steps))
    for street in (Street.FLOP, Street.TURN, Street.RIVER):
        here = [step for step in steps if step.node.street == street]
        for node, play in here:
            if not is_heads_up(node) and play.choice != FOLD:
                ranges[node.actor] = as_strong(node, ranges).strategy.range_after(play)
        if alone := [step for step in here if is_heads_up(step.node)]:
            after = _ranges_after(_StreetSoFar.of(alone[0].node, alone, ranges, payoff))
            ranges[_seats(alone[0].node)] = after + _TRACE * after.max(axis=1, keepdims=True)
    return ranges


def sound_place(question: Question) -> Place:
    """Solve the street of a heads-up spot from its start, and return the place of the spot's decision."""
    spot, steps, node = question.spot, question.steps, question.spot.node
    alone = [step for step in steps if step.node.street == node.street and is_heads_up(step.node)]
    ranges = sound_ranges(spot, steps[: len(steps) - len(alone)])
    street = _StreetSoFar.of(alone[0].node if alone else node, alone, ranges, spot.payoff())
    wanted = None
    cards, seat = question.cards, int(node.state["actor"])
    if cards and not trimmed(live_range(ranges[seat], node.board.cards))[COMBO_INDEX[cards]]:
        # With the same cards in all other suits, so that suits stay alike.
        wanted = (COMBO_CLASS[COMBO_INDEX[cards]] == COMBO_CLASS) * ~node.board.blocked
    return street.solve(question.effort, question.totals, wanted)
