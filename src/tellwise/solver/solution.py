"""A solved spot, and what it says at each node."""

import functools
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tellwise.cards.card import CARD_NAMES, Card
from tellwise.cards.combos import N_COMBOS, Weights
from tellwise.cards.range import Range
from tellwise.errors import InputError
from tellwise.game.rules import NOBODY
from tellwise.solver.boards import Sample
from tellwise.solver.cfr import Minimiser
from tellwise.solver.engine import Engine
from tellwise.solver.equities import equities_of
from tellwise.solver.line import Line, amount, follow_line, moves_at, steps_at
from tellwise.solver.sizes import PLAYERS
from tellwise.solver.solution_file import Outcome, Stored, read_solution, write_solution
from tellwise.solver.spot import PostflopSpot, chip_of, rules_of
from tellwise.solver.traversal import EVALUATE, RESPOND, Pass
from tellwise.solver.tree import DEAL, all_in_total
from tellwise.solver.turns import Turns
from tellwise.solver.walk import Place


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
    all_in: bool = False
    """Whether it is a bet or raise of all that the player has, or of all that any rival has."""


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
    def players(self) -> tuple[str, ...]:
        """``oop`` and ``ip``, with any ``mid`` between them. Other tuples are in this order."""
        return PLAYERS[len(self._place.reach)]

    @property
    def folded(self) -> tuple[str, ...]:
        """Those of the ``players`` who have folded."""
        tree, node = self._place.engine.tree, self._place.node
        return tuple(name for player, name in enumerate(self.players) if not tree.is_in(node, player))

    @property
    def stacks(self) -> tuple[float, ...]:
        stacks = self._place.node.state["stack"].tolist()
        return tuple(amount(stacks[seat], self._chip) for seat in self._place.engine.tree.seats)

    @property
    def player(self) -> str | None:
        """Who is to act; None if a card is due or the betting is over."""
        return self.players[self._place.node.turn] if self._place.node.plays else None

    @property
    def next_cards(self) -> tuple[Card, ...]:
        """The cards that can come, if one is due and there is more to decide."""
        node = self._place.node
        due = node.turn == DEAL and node.state["actor"] != NOBODY
        return tuple(card for card in range(52) if due and card not in self.board)

    @property
    def ranges(self) -> tuple[Range, ...]:
        """All ranges, with each combo's weight times its chance of playing this way."""
        return tuple(map(Range, self._place.reach))

    @functools.cached_property
    def actions(self) -> tuple[SolvedAction, ...]:
        place = self._place
        if self.player is None:
            return ()
        frequencies = (place.strategy @ place.shares(place.node.turn)).tolist()
        moves, steps = moves_at(place.node, self._chip), steps_at(place.node, self._chip)
        all_ins = [play.to >= all_in_total(place.node.state) for play in place.node.plays]
        rows = zip(moves, frequencies, steps, all_ins, strict=True)
        return tuple(SolvedAction(*move, frequency, step, all_in) for move, frequency, step, all_in in rows)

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
    def equities(self) -> tuple[Weights, ...]:
        """For each player, each combo's share of a showdown; NaN for combos that cannot be here.

        One of three who has folded has none, and their cards are left out of the others'.
        """
        gone = self.folded[:1] if len(self.players) > 2 else ()
        left = {
            name: each for name, each in zip(self.players, self._place.reach, strict=True) if name not in gone
        }
        found = dict(zip(left, equities_of(list(left.values()), self.board), strict=True))
        return tuple(found.get(name, np.full(N_COMBOS, np.nan)) for name in self.players)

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
    _busy: threading.Lock = field(default_factory=threading.Lock, repr=False)
    """An engine makes one pass at a time."""

    @property
    def ev(self) -> tuple[float, ...]:
        """In the order of acting: what each player gets from the pot, less what they put in from here."""
        return self._outcome.ev

    @property
    def exploitability(self) -> float:
        """The mean of what the players gain by a best response. If ``approximate``, on the sampled boards."""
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

    def best_response(self) -> tuple[float, ...]:
        """Return the ``ev`` that each player could get by the best answer to the others' strategies."""
        if self._outcome.best_response:
            return self._outcome.best_response
        with self._busy:
            return values_of(self._engine, Minimiser(self._engine).values(RESPOND), chip_of(self.spot))

    def node(self, line: Line = ()) -> SolvedNode:
        """Return the node after a line, as in ``"check, bet 330, call, Qh"``.

        An approximate solution solves a turn when it is asked for, from the ranges that get there.
        """
        chip, place = chip_of(self.spot), Place.root(self._engine)
        steps: list[str] = []
        for node, choice in follow_line(place.node, place.cards, line, chip, self._turns.after_card):
            steps.append(CARD_NAMES[choice] if node.turn == DEAL else steps_at(node, chip)[choice])
            if node.turn != DEAL:
                place = place.after(choice)
            elif self.approximate and place.engine is self._engine:
                with self._busy:
                    place = self._turns.solved(place, choice)
            else:
                place = place.deal(choice)
        return SolvedNode(tuple(steps), place, chip, self._busy)

    def save(self, path: Path | str) -> None:
        """Write the solution to a file, which is half as large as its memory."""
        write_solution(Path(path), Stored(self.spot, self._locks, self._sample, self._outcome, self._engine))

    @classmethod
    def load(cls, path: Path | str) -> "Solution":
        return cls(*read_solution(Path(path)))

    @functools.cached_property
    def _turns(self) -> Turns:
        return Turns(self._engine.tree, rules_of(self.spot) if self.approximate else None)


def distance_of(solution: Solution) -> float:
    """Return what a solve's ``accuracy`` bounds, as a share of the pot."""
    if solution.spot.mid is None:
        return solution.exploitability / solution.spot.pot
    return max(gains_of(solution))


def gains_of(solution: Solution) -> tuple[float, ...]:
    """Return what each player would gain by a best response, as a share of the pot."""
    pairs = zip(solution.best_response(), solution.ev, strict=True)
    return tuple(max(0.0, best - value) / solution.spot.pot for best, value in pairs)


def locks_of(solution: Solution) -> dict[str, ArrayLike]:
    return dict(solution._locks)


def shares_of(node: SolvedNode, player: str) -> Weights:
    """Return the chance of each of a player's combos at a node. It allows for the others' cards."""
    return node._place.shares(node.players.index(player))


def values_of(engine: Engine, passed: Sequence[float], chip: float) -> tuple[float, ...]:
    """Turn what each player's pass gave into their value from the root on, in the spot's unit."""
    return tuple((engine.from_root(passed) * chip).tolist())
