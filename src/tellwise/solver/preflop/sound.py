"""Sound play along the line of a real hand.

Each decision is solved from the ranges that the decisions before it left, on a tree that starts with the
line really played. Solutions are kept, and shared between spots that round to the same.
"""

import functools
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tellwise.cards.combos import CLASS_NAMES, N_CLASSES
from tellwise.errors import NotFoundError
from tellwise.game import rules
from tellwise.game.batch import HandBatch, Record
from tellwise.game.hand import Hand, Move
from tellwise.game.payoff import CHIPS, Payoff
from tellwise.game.play import CALL, FOLD, RAISE, Play, play_of
from tellwise.solver.preflop import hedge
from tellwise.solver.preflop.options import (
    PUSH_OR_FOLD_BB,
    Situation,
    all_in_size,
    may_call,
    plays_with,
    situation,
    usual_plays,
    usual_size,
)
from tellwise.solver.preflop.rounding import Spot, rounded
from tellwise.solver.preflop.sweep import Game, new_sweep
from tellwise.solver.preflop.tables import Floats, Tables, bundled_tables
from tellwise.solver.preflop.tree import Tree, betting_goes_on, grow, pruned

ITERATIONS = 64
KEPT_SOLUTIONS = 4096
"""At about 15 kB each."""
_NOISE = 0.02  # a smaller frequency is what is left of the first iterations
_NEAR_MISS = 0.2  # how often a strong hand is taken to make a play that is all but its best
_STRONG = 0.25  # a hand is strong if it is worth this much of the pot
_DOUBT_OF_POT, _DOUBT_OF_VALUE = 0.03, 0.15  # together, about the error of a value that counts on a flop
# The least chance that a hand goes all-in over a re-raise. Strong players do with these more than with aces.
_SHOVED = 0.35 * np.isin(CLASS_NAMES, ("KK", "QQ", "AKs", "AKo"))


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


class Subgame(NamedTuple):
    """A decision's tree, valued and solved."""

    tree: Tree
    game: Game
    ranges: Floats
    solved: hedge.Solved
    barred: int
    """The node after a limp that is valued but is never sound; else 0."""
    unit: float
    """The payoff's units in one of the game's."""


def solve_subgame(
    state: Record, blind: int, plays: list[Play], ranges: Floats, payoff: Payoff, tables: Tables
) -> Subgame:
    tree = grow(state, blind, plays, pruned(state, blind), after_fold=payoff.unit == "prizes")
    game = hedge.game_of(tree, payoff, tables, blind=blind)
    now = situation(state, blind)
    unsound = Play(CALL) in plays and not may_call(state, now)
    barred = tree.children_of(0)[plays.index(Play(CALL))] if unsound else 0
    pot = (int(state["pot"]) + now.price) / blind
    solved = hedge.solve(game, ranges, iterations=ITERATIONS, pot=pot, barred=barred)
    return Subgame(tree, game, ranges, solved, barred, blind)


def without_noise(frequencies: Floats) -> NDArray[np.float64]:
    kept = np.where(frequencies < _NOISE, 0, frequencies).astype(float)
    return kept / kept.sum(axis=0)


class _Root(NamedTuple):
    frequencies: NDArray[np.float64]
    values: NDArray[np.float64]
    reading: Floats
    """``[play, hand]``: the chances by which a range is narrowed."""


@functools.lru_cache(maxsize=KEPT_SOLUTIONS)
def _solve_root(packed: bytes, blind: int, plays: tuple[Play, ...], held: bytes, payoff: Payoff) -> _Root:
    state = np.frombuffer(bytearray(packed), rules.STATE)[0]
    ranges = np.frombuffer(held, np.uint16).reshape(-1, N_CLASSES).astype(np.float32)
    tree, game, _, solved, barred, unit = solve_subgame(
        state, blind, list(plays), ranges, payoff, bundled_tables()
    )
    slipping, first = hedge.with_slips(game, *solved), tree.children_of(0)
    values = hedge.evaluate(game, slipping, new_sweep(game, ranges), best=True).values[first].astype(float)
    if plays[0].choice == FOLD:
        values -= values[0]
    chosen, now = solved.strategy[first], situation(state, blind)
    # What counts as noise depends on the play: a rare one may be balanced by a little of many hands.
    commonest = (chosen * ranges[now.seat] / ranges[now.seat].max()).max(axis=1, keepdims=True)
    reading = np.where(chosen < _NOISE * commonest, 0, chosen) + solved.slips
    if now.effective > PUSH_OR_FOLD_BB * blind:
        misses = _near_misses(values, (int(state["pot"]) + now.price) / blind)
        reading = np.maximum(reading, misses * (np.array(first) != barred)[:, None])
        if now.raises > 1 and plays[-1].to >= now.effective:
            reading[-1] = np.maximum(reading[-1], _SHOVED)
    return _Root(without_noise(chosen), values * unit, reading.astype(np.float32))


def _near_misses(values: NDArray[np.float64], pot: float) -> NDArray[np.float64]:
    """Return the least chance of each play in a range that is read from it.

    Values are estimates. Without this a range could lose all its best hands to a play that is hardly better,
    and the answer to it would rest on that.
    """
    best = values.max(axis=0)
    doubt = _DOUBT_OF_POT * pot + _DOUBT_OF_VALUE * np.maximum(best, 0)
    chances = _NEAR_MISS * np.clip(best / (_STRONG * pot), 0, 1) * np.exp((values - best) / doubt)
    return np.where(chances < _NOISE, 0, chances)


class PreflopLine:
    """Sound play at each decision before the flop of one hand or spot, and the ranges that it leaves.

    A ``step`` counts decisions from 0, as in ``Hand.decisions``. Nothing is solved until it is asked for.
    """

    def __init__(self, hand: Hand, payoff: Payoff = CHIPS) -> None:
        batch = HandBatch.of([hand])
        state = np.zeros(1, rules.STATE)[0]
        rules.begin(state, batch.hands[0], batch.seats)
        self.payoff = payoff._replace(whole_chips=False)
        self.blind = max(hand.bring_in, hand.big_blind)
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
        return self._solve(step, self.played(step) if with_played else None)[0]

    def ranges(self, step: int | None = None) -> NDArray[np.float64]:
        """Return ``[seat, hand]`` just before a step; by default, or for a later step, at the flop.

        A weight is that of each combo of the hand, and a seat's largest is 1: ``ranges[seat, COMBO_CLASS]``
        gives the 1326. No range is empty. A fold leaves a range as it was.
        """
        stop = len(self._played) if step is None else min(step, len(self._played))
        for at in range(len(self._ranges) - 1, stop):
            ranges = self._ranges[at].copy()
            if self._played[at].choice != FOLD:
                decision, reading = self._solve(at, self._played[at])
                after = ranges[decision.seat] * reading[decision.played]
                ranges[decision.seat] = after / after.max()
            self._ranges.append(ranges)
        return self._ranges[stop].copy()

    def _solve(self, step: int, played: Play | None) -> tuple[SoundDecision, Floats]:
        state = self.state(step)
        now = situation(state, self.blind)
        spot = rounded(state, now, self.payoff, played)
        options = _options(spot, state, now, played)
        if len(set(options.values())) < len(options):  # rounding has made a difference that is not there
            spot = Spot(state, self.blind, self.payoff, list(range(state["n_seats"])), 1.0, played)
            options = _options(spot, state, now, played)
        held = np.rint(self.ranges(step)[spot.seats] * 0xFFFF).astype(np.uint16)
        root = _solve_root(spot.state.tobytes(), spot.blind, tuple(options), held.tobytes(), spot.payoff)
        plays = tuple(options.values())
        index = plays.index(played) if played else None
        return SoundDecision(
            now.seat, plays, root.frequencies.copy(), root.values / spot.scale, index
        ), root.reading


def _options(spot: Spot, state: Record, now: Situation, played: Play | None) -> dict[Play, Play]:
    """Map the plays of a rounded spot to those of the real one."""
    there = situation(spot.state, spot.blind)
    plays = plays_with(spot.state, there, spot.played) if spot.played else usual_plays(spot.state, there)

    def real(play: Play) -> Play:
        if played and play == spot.played:
            return played
        if play.choice != RAISE or spot.state is state:
            return play
        most = all_in_size(state, now)
        if play.to == all_in_size(spot.state, there):
            return Play(RAISE, most)
        return Play(RAISE, max(rules.raise_bounds(state)[0], min(usual_size(state, now), most)))

    return {play: real(play) for play in plays}
