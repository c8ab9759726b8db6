"""Sound play along the line of a real hand.

Each decision is solved from the ranges that the decisions before it left, on a tree that starts with the
line really played. Solutions are kept, and shared between spots that round to the same.
"""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from tellwise.cards.combos import N_CLASSES
from tellwise.errors import NotFoundError
from tellwise.game import rules
from tellwise.game.batch import HandBatch, Record
from tellwise.game.hand import Hand, Move
from tellwise.game.payoff import CHIPS, Payoff
from tellwise.game.play import FOLD, RAISE, Play, play_of
from tellwise.solver.preflop import hedge
from tellwise.solver.preflop.flop_values import Floats
from tellwise.solver.preflop.options import plays_with, situation, usual_plays
from tellwise.solver.preflop.rounding import RoundedSpot, as_it_is, rounded
from tellwise.solver.preflop.sweep import PreflopGame, new_sweep
from tellwise.solver.preflop.tables import COMBOS, Matchups, bundled_matchups
from tellwise.solver.preflop.tree import MOST_NODES, PreflopTree, betting_goes_on, grow

KEPT_SOLUTIONS = 4096
"""At about 15 kB each."""
_NOISE = 0.02  # a smaller frequency is what is left of the first iterations
_RAREST = 0.02  # a play on record is taken to come from at least this share of the range
_SOFTNESS = 0.08  # in pots: a hand that loses this much more by a play strays into it e times less

Strays: TypeAlias = Callable[[int], NDArray[np.floating]]
"""Given a step, returns each of the 169 hands' chance that real players make the play on record there."""


class Work(NamedTuple):
    """How long to solve: a ``budget`` of nodes times iterations, with the fewest and the most of those."""

    budget: int
    fewest: int
    most: int
    nodes: int = MOST_NODES


USUAL = Work(60_000, 80, 320)


@dataclass(frozen=True)
class SoundDecision:
    """Sound play at one decision, for each of the 169 hands in the order of ``CLASS_NAMES``."""

    seat: int
    plays: tuple[Play, ...]
    """From a fold up to the largest raise, in the hand's own chips."""
    frequencies: NDArray[np.float64]
    """``[play, hand]``. A hand that the seat cannot hold here has them too."""
    values: NDArray[np.float64]
    """``[play, hand]``: what it gains over giving up now, in the payoff's unit."""
    played: int | None
    """The index of the play that was made, if that was asked for."""


class SolvedDecision(NamedTuple):
    """A decision's tree, valued and solved."""

    tree: PreflopTree
    game: PreflopGame
    ranges: Floats
    strategy: Floats
    """``[node, hand]``: the chance of the play that leads to the node."""
    unit: float
    """The payoff's units in one of the game's."""
    work: Work = USUAL

    def root(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Return the ``frequencies`` and ``values`` of a ``SoundDecision``."""
        first, sweep = self.tree.children_of(0), new_sweep(self.game, self.ranges)
        values = hedge.evaluate(self.game, self.strategy, sweep, best=True).values[first].astype(float)
        values -= values[0] * (self.tree.plays_at(0)[0].choice == FOLD)
        return without_noise(self.strategy[first]), values * self.unit


def iterations_for(game: PreflopGame, work: Work = USUAL) -> int:
    return int(np.clip(work.budget // len(game.actor), work.fewest, work.most))


def plays_at(state: Record, blind: int) -> list[Play]:
    """Return the ``usual_plays`` where the big blind, or the last straddle, is ``blind``."""
    return usual_plays(state, situation(state, blind))


def solve_decision(
    state: Record,
    blind: int,
    plays: list[Play],
    ranges: Floats,
    payoff: Payoff,
    matchups: Matchups | None = None,
    work: Work = USUAL,
) -> SolvedDecision:
    tree = grow(state, blind, plays, after_fold=payoff.unit == "prizes", most=work.nodes)
    game = hedge.game_of(tree, payoff, matchups or bundled_matchups(), blind=blind)
    return SolvedDecision(
        tree, game, ranges, hedge.solve(game, ranges, iterations=iterations_for(game, work)), blind, work
    )


def without_noise(frequencies: Floats) -> NDArray[np.float64]:
    kept = np.where(frequencies < _NOISE, 0, frequencies).astype(float)
    return kept / kept.sum(axis=0)


@functools.lru_cache(maxsize=KEPT_SOLUTIONS)
def _solve_root(
    packed: bytes, blind: int, plays: tuple[Play, ...], held: bytes, payoff: Payoff
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    state = np.frombuffer(bytearray(packed), rules.STATE)[0]
    ranges = np.frombuffer(held, np.uint16).reshape(-1, N_CLASSES).astype(np.float32)
    return solve_decision(state, blind, list(plays), ranges, payoff).root()


class PreflopLine:
    """Sound play at each decision before the flop of one hand or spot, and the ranges that it leaves.

    A ``step`` counts decisions from 0, as in ``Hand.decisions``. Nothing is solved until it is asked for.

    Sound play cannot say what a player holds who makes a play that it hardly ever makes. ``strays`` answers
    that; without it, the play comes from the hands that lose least by it.
    """

    def __init__(self, hand: Hand, payoff: Payoff = CHIPS, strays: Strays | None = None) -> None:
        batch = HandBatch.of([hand])
        state = np.zeros(1, rules.STATE)[0]
        rules.begin(state, batch.hands[0], batch.seats)
        self.payoff = payoff._replace(whole_chips=False)
        self.blind = max(hand.bring_in, hand.big_blind)
        self._strays = strays
        self._states: list[Record] = []
        self._played: list[Play] = []
        self._ranges = [np.ones((len(hand.seats), N_CLASSES))]
        for action in hand.actions:
            if not betting_goes_on(state):
                break
            if action.move != Move.LEAVE:
                self._states.append(state.copy())
                self._played.append(play_of(action.move, action.to))
            rules.play(state, action.seat, int(action.move), action.to)
        if betting_goes_on(state):
            self._states.append(state)

    def __len__(self) -> int:
        """The number of decisions before the flop, with the one that a spot stops at."""
        return len(self._states)

    def state(self, step: int) -> Record:
        """Return the ``STATE`` at a decision."""
        if not 0 <= step < len(self):
            raise NotFoundError(f"Step {step} is not a decision before the flop.")
        return self._states[step]

    def played(self, step: int) -> Play | None:
        """Return the play that was made at a decision; None where the spot stops."""
        return self._played[step] if step < len(self._played) else None

    def decision(self, step: int, *, with_played: bool = False) -> SoundDecision:
        """Solve a decision from what was known before it.

        ``with_played`` makes the play that was made one of the options, to judge it. Its size then takes
        the place of the usual one.
        """
        state, played = self.state(step), self.played(step) if with_played else None
        now = situation(state, self.blind)
        plays = plays_with(state, now, played) if played else usual_plays(state, now)
        spot = rounded(state, now, self.payoff, played)
        there = _rounded_plays(spot)
        if not _alike(there, plays, spot, played):
            spot, there = as_it_is(state, now, self.payoff, played), plays
        held = np.rint(self.ranges(step)[spot.seats] * 0xFFFF).astype(np.uint16)
        frequencies, values = _solve_root(
            spot.state.tobytes(), spot.blind, tuple(there), held.tobytes(), spot.payoff
        )
        index = plays.index(played) if played else None
        return SoundDecision(now.seat, tuple(plays), frequencies.copy(), values / spot.scale, index)

    def solve(self, step: int, plays: list[Play]) -> SolvedDecision:
        """Solve a decision among some plays as it stands, with nothing rounded and nothing kept."""
        return solve_decision(
            self.state(step), self.blind, plays, self.ranges(step).astype(np.float32), self.payoff
        )

    def usual_plays(self, step: int) -> list[Play]:
        return plays_at(self.state(step), self.blind)

    def ranges(self, step: int | None = None) -> NDArray[np.float64]:
        """Return ``[seat, hand]`` just before a step; by default, or for a later step, at the flop.

        A weight is that of each combo of the hand, and a seat's largest is 1: ``ranges[seat, COMBO_CLASS]``
        gives the 1326. No range is empty. A fold leaves a range as it was.
        """
        stop = len(self._played) if step is None else min(step, len(self._played))
        for at in range(len(self._ranges) - 1, stop):
            ranges = self._ranges[at].copy()
            if self._played[at].choice != FOLD:
                seat = self._states[at]["actor"]
                after = ranges[seat] * self._chances_of_played(at, ranges[seat])
                ranges[seat] = after / after.max()
            self._ranges.append(ranges)
        return self._ranges[stop].copy()

    def _chances_of_played(self, step: int, held: NDArray[np.float64]) -> NDArray[np.float64]:
        played, shares = self._played[step], held * COMBOS / (held @ COMBOS)
        decide = functools.partial(self.decision, step, with_played=True)
        sound = np.zeros(N_CLASSES)
        if played.choice == RAISE or played in self.usual_plays(step):
            sound = (decision := decide()).frequencies[decision.played]
        if (missing := _RAREST - sound @ shares) <= 0:
            return sound
        if self._strays:
            strays = self._strays(step) + 1e-9
        else:
            decision = decide()
            loss = decision.values.max(axis=0) - decision.values[decision.played]
            loss = (loss - loss[shares > 0].min()) / (_SOFTNESS * self.state(step)["pot"])
            strays = np.exp(-loss.clip(0, 12))
        return np.minimum(sound + strays * missing / (strays @ shares), 1)


def _rounded_plays(spot: RoundedSpot) -> list[Play]:
    now = situation(spot.state, spot.blind)
    return plays_with(spot.state, now, spot.played) if spot.played else usual_plays(spot.state, now)


def _alike(there: list[Play], plays: list[Play], spot: RoundedSpot, played: Play | None) -> bool:
    """Tell whether rounding has left the same options, in sizes that are near the real ones."""
    return len(there) == len(plays) and all(
        abs(one.to - real.to * spot.scale) <= 0.15 * one.to and (one == spot.played) == (real == played)
        for one, real in zip(there, plays, strict=True)
    )
