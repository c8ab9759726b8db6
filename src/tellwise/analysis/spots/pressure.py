"""What a tournament's prizes do to one decision: the equity that a call needs, and the bubble factors."""

from dataclasses import dataclass

import numpy as np

from tellwise.analysis.spots.spot import Spot
from tellwise.game.batch import Record
from tellwise.game.hand import Move
from tellwise.game.payoff import CHIPS, Payoff, baseline, showdown_values
from tellwise.game.prizes import bubble_factors
from tellwise.game.rules import NOBODY, call_price, is_live, play
from tellwise.library.tournaments.course import Stage


@dataclass(frozen=True, slots=True)
class BubbleFactor:
    """What the player to act risks for each unit that they can gain, in an all-in against one rival."""

    name: str
    factor: float | None
    """1 in chips, more under pressure, and less for a bounty. None if nothing can be gained."""
    covered: bool
    """The player to act has at least the rival's chips."""
    bounty: float
    """What knocking the rival out pays at once."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Pressure:
    """How the prizes bear on a decision."""

    stage: Stage
    needed_in_chips: float | None
    """The equity that a call needs if no more is bet and those still to act fold. None if it is free."""
    needed_in_prizes: float | None
    bubble_factors: tuple[BubbleFactor, ...]


def pressure_at(spot: Spot) -> Pressure | None:
    """Return None for a hand that is valued in chips, and after its last decision."""
    if spot.prizes is None or spot.stage is None or (state := spot.node.state)["actor"] == NOBODY:
        return None
    seat, stacks = int(state["actor"]), [each.stack for each in spot.hand.seats]
    factors = bubble_factors(spot.prizes, stacks, seat)
    return Pressure(
        stage=spot.stage,
        needed_in_chips=needed_equity(state, CHIPS),
        needed_in_prizes=needed_equity(state, spot.prizes),
        bubble_factors=tuple(
            BubbleFactor(
                rival.name, factors[at], stacks[seat] >= rival.stack, float(spot.prizes.bounties[at])
            )
            for at, rival in enumerate(spot.hand.seats)
            if at != seat
        ),
    )


def needed_equity(state: Record, payoff: Payoff) -> float | None:
    """Return the share of showdowns that the actor's call must win, if those who have yet to answer fold."""
    if not call_price(state):
        return None
    seat, folded, called = int(state["actor"]), _copy(state), _copy(state)
    play(called, seat, Move.CALL, 0)
    for other in range(int(state["n_seats"])):
        owes = state["street_bet"][other] < state["bet"] and state["stack"][other] > 0
        if other != seat and is_live(state, other) and owes and state["live"] != 1 << seat | 1 << other:
            for each in (folded, called):
                play(each, other, Move.LEAVE, 0)
    losing, _, winning = showdown_values(called, payoff, seat)
    return float(np.clip((baseline(folded, payoff, seat) - losing) / max(winning - losing, 1e-9), 0, 1))


def _copy(state: Record) -> Record:
    return np.array([state])[0]
