"""Rounding a spot, so that spots which play alike share one solution."""

from typing import NamedTuple

import numpy as np

from tellwise.game import rules
from tellwise.game.batch import Record
from tellwise.game.hand import Structure
from tellwise.game.payoff import Payoff
from tellwise.game.play import RAISE, Play
from tellwise.solver.preflop.options import Situation

BLIND = 100
"""The big blind, or the last straddle, in the chips of a rounded spot."""


def _steps(*spans: tuple[float, float, float]) -> np.ndarray:
    return BLIND * np.concatenate([np.arange(*span) for span in spans])


# Steps of a tenth or so: one moves a range by a point or two.
_BETS = _steps(
    (0, 1.5, 0.5), (2, 2.45, 0.1), (2.5, 4, 0.25), (4, 8, 0.5), (8, 16, 1), (16, 30, 2), (30, 51, 4)
)
_STACKS = _steps((1, 8, 0.5), (8, 20, 1), (20, 30, 2.5), (30, 50, 5), (50, 100, 10), (100, 251, 50))
_DEAD = _steps((0, 2, 0.25), (2, 4, 0.5), (4, 10, 1), (10, 20, 2.5), (20, 51, 5))
_SHORT = 22 * BLIND  # deeper seats that have yet to act are not told apart
_LARGE = 0.3  # of a stack: from such a bet on, the price matters and the tree is small


class RoundedSpot(NamedTuple):
    """A decision as it is solved."""

    state: Record
    blind: int
    payoff: Payoff
    seats: list[int]
    """The real seat behind each one of ``state``."""
    scale: float
    """Its chips for each real one."""
    played: Play | None


def _nearest(grid: np.ndarray, chips: float) -> int:
    return round(grid[np.abs(grid - chips).argmin()])


def as_it_is(state: Record, now: Situation, payoff: Payoff, played: Play | None) -> RoundedSpot:
    return RoundedSpot(state, now.blind, payoff, list(range(state["n_seats"])), 1.0, played)


def rounded(state: Record, now: Situation, payoff: Payoff, played: Play | None) -> RoundedSpot:
    """Round a spot in chips. It stays as it is in prizes, and where a bet is a large part of a stack."""
    exact = as_it_is(state, now, payoff, played)
    if payoff.unit == "prizes":
        return exact
    seats = [seat for seat in exact.seats if state["live"] >> seat & 1]
    scale = BLIND / now.blind
    bets, totals = state["wagered"][seats] * scale, (state["wagered"] + state["stack"])[seats] * scale
    largest = max(state["bet"], played.to if played else 0) * scale
    if largest > min(_BETS[-1], _LARGE * now.effective * scale) or not state["stack"][seats].all():
        return exact

    totals = np.minimum(totals, np.sort(totals)[-2])
    acted = state["acted_at"][seats] >= 0
    involved = acted | (np.array(seats) == now.seat)
    alike = ~involved & (totals > _SHORT)
    if alike.any():
        totals[alike] = min(np.median(totals[alike]), totals[involved].max())
        totals = np.minimum(totals, np.sort(totals)[-2])
    fixed = state["structure"] == Structure.FIXED_LIMIT
    if fixed:
        totals[totals > _SHORT / 2] = _STACKS[-1]

    def bet_of(chips: float) -> int:
        return round(chips) if fixed else _nearest(_BETS, chips)

    spot = np.zeros(1, rules.STATE)[0]
    count = len(seats)
    spot["n_seats"], spot["live"], spot["actor"] = count, (1 << count) - 1, seats.index(now.seat)
    spot["waiting"] = sum((int(state["waiting"]) >> seat & 1) << index for index, seat in enumerate(seats))
    for name in ("structure", "max_bets", "n_bets"):
        spot[name] = state[name]
    for name in ("big_blind", "min_bet", "big_bet"):
        spot[name] = round(state[name] * scale)
    spot["bet"] = bet_of(state["bet"] * scale)
    spot["street_bet"][:count] = spot["wagered"][:count] = [bet_of(chips) for chips in bets]
    spot["stack"][:count] = [_nearest(_STACKS, chips) for chips in totals] - spot["wagered"][:count]
    spot["acted_at"][:count] = np.where(acted, spot["wagered"][:count], -1)
    spot["full_raise"] = max(BLIND, spot["bet"] - bet_of((state["bet"] - state["full_raise"]) * scale))
    if fixed or state["bet"] == now.blind:
        spot["full_raise"] = round(state["full_raise"] * scale)
    spot["pot"] = spot["wagered"].sum() + _nearest(_DEAD, state["pot"] * scale - bets.sum())

    if spot["stack"][:count].min() <= 0 or _legal(spot) != _legal(state):
        return exact
    if played and played.choice == RAISE:
        played = Play(RAISE, max(bet_of(played.to * scale), rules.raise_bounds(spot)[0]))
    cap = payoff.rake_cap * scale
    payoff = Payoff.chips(
        rake_share=round(payoff.rake_share, 2),
        rake_cap=_nearest(_DEAD, cap) if cap < _DEAD[-1] else np.inf,
        rake_preflop=payoff.rake_preflop,
    )
    return RoundedSpot(spot, BLIND, payoff, seats, scale, played)


def _legal(state: Record) -> tuple[bool, bool]:
    return rules.call_price(state) > 0, rules.can_raise(state)
