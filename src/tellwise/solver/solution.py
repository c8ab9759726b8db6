"""A solved spot, and what it says at each node."""

import functools
import threading
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tellwise.cards.card import CARD_NAMES, Card
from tellwise.cards.combos import Weights
from tellwise.cards.evaluator import card_mask
from tellwise.cards.range import Range
from tellwise.cards.runouts import showdown_totals
from tellwise.cards.showdown import BEATEN, MET, TIED
from tellwise.errors import InputError
from tellwise.game.rules import NOBODY
from tellwise.solver.boards import Sample
from tellwise.solver.cfr import Goal, Minimiser
from tellwise.solver.engine import Engine
from tellwise.solver.layout import lay_out
from tellwise.solver.line import Line, amount, follow_line, moves_at, steps_at
from tellwise.solver.sizes import PLAYERS
from tellwise.solver.solution_file import Outcome, read_solution, write_solution
from tellwise.solver.spot import PostflopSpot, chip_of
from tellwise.solver.traversal import EVALUATE, RESPOND, Pass
from tellwise.solver.tree import DEAL, Tree
from tellwise.solver.walk import Place

_TURNS_KEPT = 4
_TURN_GOAL = Goal(0.005)


@dataclass(frozen=True, slots=True)
class SolvedAction:
    """One of the options at a ``SolvedNode``."""

    action: str
    """fold, check, call, bet or raise."""
    to: float
    """The player's total on this street afterwards."""
    frequency: float
    """Over the player's whole range."""
    step: str
    """The action as a step of a line."""


@dataclass(frozen=True, eq=False)
class SolvedNode:
    """One point of a solution. Arrays run over the 1326 combos, in the order of ``Range.weights``."""

    line: tuple[str, ...]
    _place: Place = field(repr=False)
    _chip: float = field(repr=False)
    _busy: threading.Lock = field(repr=False)

    @property
    def board(self) -> tuple[Card, ...]:
        return self._place.cards

    @property
    def pot(self) -> float:
        """This street's bets included."""
        return amount(int(self._place.node.state["pot"]), self._chip)

    @property
    def stacks(self) -> tuple[float, float]:
        stacks, (first, second) = self._place.node.state["stack"].tolist(), self._place.engine.tree.seats
        return amount(stacks[first], self._chip), amount(stacks[second], self._chip)

    @property
    def player(self) -> str | None:
        """``oop`` or ``ip``; None if a card is due or the betting is over."""
        return PLAYERS[self._place.node.turn] if self._place.node.plays else None

    @property
    def next_cards(self) -> tuple[Card, ...]:
        """The cards that can come, if one is due and there is more to decide."""
        node = self._place.node
        due = node.turn == DEAL and node.state["actor"] != NOBODY
        return tuple(card for card in range(52) if due and card not in self.board)

    @property
    def ranges(self) -> tuple[Range, Range]:
        """Both ranges, with each combo's weight times its chance of playing this way."""
        return Range(self._place.reach[0]), Range(self._place.reach[1])

    @functools.cached_property
    def actions(self) -> tuple[SolvedAction, ...]:
        place = self._place
        if self.player is None:
            return ()
        frequencies = (place.strategy @ place.shares(place.node.turn)).tolist()
        each = zip(
            moves_at(place.node, self._chip), frequencies, steps_at(place.node, self._chip), strict=True
        )
        return tuple(SolvedAction(name, to, frequency, step) for (name, to), frequency, step in each)

    @property
    def strategy(self) -> NDArray[np.float64]:
        """Shape (actions, 1326): each combo's chances; 0 for combos outside the range."""
        return self._acting().strategy

    @functools.cached_property
    def values(self) -> NDArray[np.float64]:
        """Shape (actions, 1326): what each action gains from now on; NaN for combos that cannot be here."""
        place = self._acting()
        with self._busy:
            return place.values(Pass(place.node.turn, EVALUATE)) * self._chip

    @functools.cached_property
    def equities(self) -> tuple[Weights, Weights]:
        """For both players, each combo's share of a showdown; NaN for combos that cannot be here."""
        return self._equities(0), self._equities(1)

    def _equities(self, player: int) -> Weights:
        held = self._place.reach[player] > 0
        totals = showdown_totals(held, self._place.reach[1 - player], card_mask(self.board), 0)
        met = np.where(held & (totals[:, MET] > 0), totals[:, MET], np.nan)
        return ((totals[:, BEATEN] + totals[:, TIED] / 2) / met).clip(0, 1)

    def _acting(self) -> Place:
        if self.player is None:
            raise InputError("Nobody is to act here.")
        return self._place


@dataclass(frozen=True, eq=False)
class Solution:
    """What ``solve`` or ``Solution.load`` gives. Amounts are in the spot's unit."""

    spot: PostflopSpot
    _locks: Mapping[str, ArrayLike] = field(repr=False)
    _sample: Sample | None
    _outcome: Outcome
    _engine: Engine = field(repr=False)
    _turns: dict[tuple[str, ...], Place] = field(default_factory=dict, repr=False)
    _busy: threading.Lock = field(default_factory=threading.Lock, repr=False)
    """An engine makes one pass at a time."""

    @property
    def ev(self) -> tuple[float, float]:
        """For OOP and IP: what they get from the pot, less what they put in from here."""
        return self._outcome.ev

    @property
    def exploitability(self) -> float:
        """The mean of what the two gain by a best response. If ``approximate``, on the sampled boards."""
        return self._outcome.exploitability

    @property
    def iterations(self) -> int:
        return self._outcome.iterations

    @property
    def approximate(self) -> bool:
        """Whether only a sample of turns and rivers was solved."""
        return self._sample is not None

    @property
    def money_per_chip(self) -> float | None:
        """With payouts, the prize money that 1 of any value stands for."""
        return self._engine.tree.payoff.chip_worth / chip_of(self.spot) or None

    def best_response(self) -> tuple[float, float]:
        """Return the ``ev`` that each player could get by the best answer to the other's strategy."""
        with self._busy:
            return values_of(self._engine, RESPOND, chip_of(self.spot))

    def node(self, line: Line = ()) -> SolvedNode:
        """Return the node after a line, as in ``"check, bet 330, call, Qh"``.

        An approximate solution solves a turn when it is asked for, from the ranges that get there.
        """
        chip, place = chip_of(self.spot), Place.root(self._engine)
        steps: list[str] = []
        for node, choice in follow_line(place.node, place.cards, line, chip):
            steps.append(CARD_NAMES[choice] if node.turn == DEAL else steps_at(node, chip)[choice])
            if node.turn != DEAL:
                place = place.after(choice)
            elif self.approximate and place.engine is self._engine:
                place = self._solved_turn(tuple(steps), place, choice)
            else:
                place = place.deal(choice)
        return SolvedNode(tuple(steps), place, chip, self._busy)

    def save(self, path: Path | str) -> None:
        """Write the solution to a file, which is half as large as its memory."""
        write_solution(Path(path), self.spot, self._locks, self._sample, self._outcome, self._engine)

    @classmethod
    def load(cls, path: Path | str) -> "Solution":
        return cls(*read_solution(Path(path)))

    def _solved_turn(self, line: tuple[str, ...], before: Place, card: Card) -> Place:
        with self._busy:
            if line not in self._turns:
                tree = Tree.from_node(self._engine.tree, before.node.children[0])
                engine = lay_out(tree, (*before.cards, card), before.reach).build()
                Minimiser(engine).run(_TURN_GOAL)
                if len(self._turns) == _TURNS_KEPT:
                    del self._turns[next(iter(self._turns))]
                self._turns[line] = Place.root(engine)
            return self._turns[line]


def locks_of(solution: Solution) -> dict[str, ArrayLike]:
    return dict(solution._locks)


def shares_of(node: SolvedNode) -> tuple[Weights, Weights]:
    """Return the chance of each combo of both players at a node. It allows for the other's cards."""
    return node._place.shares(0), node._place.shares(1)


def values_of(engine: Engine, mode: int, chip: float) -> tuple[float, float]:
    """Return both players' values from the root on, in the spot's unit."""
    tree = engine.tree
    first, second = (
        float(engine.run(Pass(player, mode)) + engine.centres[player] - tree.baseline(tree.root, player))
        * chip
        for player in (0, 1)
    )
    return first, second
