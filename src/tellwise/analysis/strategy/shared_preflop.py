"""Sound play before the flop for many hands: rounded further, so that few solves serve all."""

import functools

import numpy as np
from numpy.typing import NDArray

from tellwise.analysis.strategy.menu import legal_play
from tellwise.cards.combos import N_CLASSES
from tellwise.game import rules
from tellwise.game.hand import Structure
from tellwise.game.payoff import Payoff
from tellwise.game.play import FOLD, RAISE, Play
from tellwise.game.table import Table
from tellwise.solver.preflop.options import all_in_size, plays_with, situation, usual_plays
from tellwise.solver.preflop.rounding import BLIND, RoundedSpot, rounded
from tellwise.solver.preflop.sound import (
    KEPT_SOLUTIONS,
    PreflopLine,
    SolvedDecision,
    SoundDecision,
    Work,
    solve_decision,
)

# For the same time, a small tree well solved is nearer than a large one.
_ROUGH = Work(9000, 44, 80, nodes=240)
_STACKS = BLIND * np.array([2, 3, 4, 5, 6.5, 8, 10, 12, 15, 19, 24, 32, 50, 100])
_OPENS = BLIND * np.array([2, 2.25, 2.5, 3, 3.5, 4])
_NEAR = 1.35  # times a usual size, or a part of it: such a raise counts as the usual one
_LEAST_PRICE = 0.3  # the equity that a call of a raise needs, for the price to be a usual one
_LEVELS = 32  # of a hand's weight in a range


class SharedLine(PreflopLine):
    """A decision's plays are in the hand's own chips, and its figures are those of a spot like it."""

    def decision(self, step: int, *, with_played: bool = False, beside: bool = False) -> SoundDecision:
        """With ``beside``, an odd size is weighed beside the usual one, and not in its place."""
        state = self.state(step)
        now, real = situation(state, self.blind), self.played(step) if with_played else None
        spot = rounded(state, now, self.payoff, None)
        spot = spot if spot.state is state else _coarser(spot)
        there = situation(spot.state, spot.blind)
        plays, played = usual_plays(spot.state, there), real and legal_play(state, real)
        if played:
            real, played = played, _as_solved(played, spot, plays, all_in=played.to >= now.effective)
            plays = sorted({*plays, played}) if beside else plays_with(spot.state, there, played)
        held = np.ceil(self.ranges(step)[spot.seats] * _LEVELS - 0.1).astype(np.uint8)
        frequencies, values = _root(
            spot.state.tobytes(), spot.blind, tuple(plays), held.tobytes(), spot.payoff
        )

        def in_real_chips(play: Play) -> Play:
            if real and play == played:
                return real
            to = all_in_size(state, now) if play.to >= there.effective else round(play.to / spot.scale)
            return legal_play(state, play._replace(to=to)) if play.choice == RAISE else play

        index = plays.index(played) if played else None
        return SoundDecision(
            now.seat, tuple(map(in_real_chips, plays)), frequencies, values / spot.scale, index
        )

    def solve(self, step: int, plays: list[Play]) -> SolvedDecision:
        ranges = self.ranges(step).astype(np.float32)
        return solve_decision(self.state(step), self.blind, plays, ranges, self.payoff, work=_ROUGH)

    def is_plain_fold(self, step: int, hand: int) -> bool:
        """Tell, with no solve of this spot, that one of the 169 hands has nothing to do but fold.

        That is so for a seat that comes in cold at a usual price, with a hand too weak to open from the
        cutoff if there is a raise, or from the button if there are only limpers.
        """
        state = self.state(step)
        now = situation(state, self.blind)
        in_blind = state["street_bet"][now.seat] >= (self.blind if now.raises else 1)
        if state["acted_at"][now.seat] >= 0 or (in_blind and now.raises < 2) or self.payoff.bounties.any():
            return False
        if not (now.raises or now.callers) or now.price < _LEAST_PRICE * (state["pot"] + now.price) * bool(
            now.raises
        ):
            return False
        depth = _nearest(_STACKS, BLIND * now.effective / self.blind)
        return bool(_opening_folds(4 if now.raises else 3, depth)[hand] == 1)


@functools.cache
def _opening_folds(seats: int, stack: int) -> NDArray[np.float64]:
    table = Table.deal([stack] * seats, small_blind=BLIND // 2, big_blind=BLIND)
    return SharedLine(table.spot()).decision(0).frequencies[FOLD]


@functools.lru_cache(KEPT_SOLUTIONS)
def _root(
    packed: bytes, blind: int, plays: tuple[Play, ...], held: bytes, payoff: Payoff
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    state = np.frombuffer(bytearray(packed), rules.STATE)[0]
    ranges = (np.frombuffer(held, np.uint8).reshape(-1, N_CLASSES) / _LEVELS).astype(np.float32)
    return solve_decision(state, blind, list(plays), ranges, payoff, work=_ROUGH).root()


def _nearest(grid: NDArray[np.float64], chips: float) -> int:
    return round(grid[np.abs(np.log(grid / chips)).argmin()])


def _coarser(spot: RoundedSpot) -> RoundedSpot:
    """Give all seats the one depth that matters to the actor, and an open one of a few sizes."""
    state, count = spot.state.copy(), len(spot.seats)
    if state["structure"] == Structure.FIXED_LIMIT or state["n_bets"] > 2:
        return spot
    actor, bet = int(state["actor"]), int(state["bet"])
    totals, others = (state["stack"] + state["wagered"])[:count], np.arange(count) != actor
    entered = others & (state["acted_at"][:count] >= 0)
    depth = min(totals[actor], totals[entered].max() if entered.any() else np.median(totals[others]))
    if _OPENS[0] <= bet <= _OPENS[-1]:
        change = _nearest(_OPENS, bet) - bet
        state["pot"] += change * np.count_nonzero(state["wagered"] == bet)
        for name in ("street_bet", "wagered", "acted_at"):
            state[name][state[name] == bet] += change
        state["bet"] += change
        state["full_raise"] = state["bet"] - BLIND
    state["stack"][:count] = _nearest(_STACKS, depth) - state["wagered"][:count]
    return spot._replace(state=state) if state["stack"][:count].min() >= state["bet"] else spot


def _as_solved(play: Play, spot: RoundedSpot, usual: list[Play], *, all_in: bool) -> Play:
    if play.choice != RAISE:
        return play
    now, to = situation(spot.state, spot.blind), play.to * spot.scale
    if all_in:
        return Play(RAISE, all_in_size(spot.state, now))
    near = [each for each in usual if to / _NEAR <= each.to <= to * _NEAR and each.to < now.effective]
    return (
        near[0] if near else legal_play(spot.state, Play(RAISE, round(2 * to / spot.blind) * spot.blind // 2))
    )
