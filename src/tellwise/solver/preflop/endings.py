"""What each ending of a tree is worth, as sums of terms in the rivals' ranges.

A seat's value is what it gets if it wins nothing, plus a term for each pot that it can win, plus its
edge if there is a flop to play.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tellwise.cards.evaluator import count_bits
from tellwise.game.batch import Record, Records
from tellwise.game.hand import MAX_SEATS, Street
from tellwise.game.payoff import Payoff, baseline, settle
from tellwise.game.payout import claim
from tellwise.game.rules import NOBODY, count_live, is_live
from tellwise.jit import kernel
from tellwise.solver.preflop.flop_values import SEATING, Floats, describe_seating, has_chips
from tellwise.solver.preflop.tables import EQUITY, FIRST_BAND, TIE

TERM = np.dtype(
    [("seat", "i4"), ("rivals", "i4"), ("table", "i4"), ("weight", "f4"), ("duel", "?")], align=True
)
"""``weight`` times a table's mean over the range of one rival; for FIRST_BAND, times the chance to beat all
the rivals; for EDGE, times the edge against them.

With ``duel``, also times how much more often than half the first of the seat's two rivals beats the second.
"""
EDGE = -1


class Endings(NamedTuple):
    floor: Floats
    """``[node, seat]``: the value without any term."""
    terms: Records
    first_term: NDArray[np.int64]
    """The terms of a node run to the first of the next."""
    if_won: Floats
    """``[node, winner, seat]``: the value to a seat that has folded."""
    seatings: Floats
    """``[node, seat]``: the numbers of a ``SEATING``, where there is a flop to play."""


@kernel
def _settle_with(
    state: Record, payoff: Payoff, best: int, second: int, third: int, values: NDArray[np.float64]
) -> None:
    ranks = np.zeros((1, MAX_SEATS), np.int64)
    ranks[0, third] = 1
    ranks[0, second] = 2
    ranks[0, best] = 3
    settle(state, payoff, ranks, values)


@kernel
def _add(terms: Records, count: int, seat: int, rivals: int, table: int, weight: float) -> int:
    term = terms[count]
    term.seat, term.rivals, term.table, term.weight = seat, rivals, table, weight
    term.duel = False
    return count + (abs(weight) > 1e-7)


@kernel
def _beaten_by(
    state: Record, payoff: Payoff, seat: int, other: int, level: int, values: NDArray[np.float64]
) -> float:
    """Return the seat's value if ``other`` beats it. In prizes it matters if a shorter one beats both."""
    _settle_with(state, payoff, other, seat, seat, values)
    total, orders = 2 * values[seat], 2
    for shorter in range(state.n_seats):
        if (
            payoff.chip_worth
            and shorter != seat
            and is_live(state, shorter)
            and claim(state, shorter) <= level
        ):
            _settle_with(state, payoff, shorter, other, seat, values)
            total += values[seat]
            orders += 1
    return total / orders


@kernel
def _three_way(
    state: Record, payoff: Payoff, seat: int, unit: float, terms: Records, count: int
) -> tuple[int, float, float]:
    """As ``_pots``, over all six orders. In prizes the pots do not add up: who else busts matters too."""
    both = state.live ^ 1 << seat
    a = count_bits((both & -both) - 1)
    b = count_bits((both ^ 1 << a) - 1)
    values, orders = np.empty(MAX_SEATS), np.empty((2, 3))
    for swapped in range(2):
        first, second = (b, a) if swapped else (a, b)
        for place, order in enumerate(((seat, first, second), (first, seat, second), (first, second, seat))):
            _settle_with(state, payoff, order[0], order[1], order[2], values)
            orders[swapped, place] = values[seat] / unit
    best, worst = (orders[0, 0] + orders[1, 0]) / 2, (orders[0, 2] + orders[1, 2]) / 2
    count = _add(terms, count, seat, 1 << a, EQUITY, orders[1, 1] - worst)
    count = _add(terms, count, seat, 1 << b, EQUITY, orders[0, 1] - worst)
    count = _add(terms, count, seat, both, FIRST_BAND, best + worst - orders[0, 1] - orders[1, 1])
    # The order of the other two, if the seat is first or last. Last is 1, less each equity, plus first.
    start, on_top, below = count, orders[0, 0] - orders[1, 0], orders[0, 2] - orders[1, 2]
    count = _add(terms, count, seat, both, FIRST_BAND, on_top + below)
    count = _add(terms, count, seat, 1 << a, EQUITY, -below)
    count = _add(terms, count, seat, 1 << b, EQUITY, -below)
    count = _add(terms, count, seat, 0, FIRST_BAND, below)
    for index in range(start, count):
        terms[index].duel = True
    return count, best, worst


@kernel
def _pots(
    state: Record, payoff: Payoff, seat: int, unit: float, terms: Records, count: int
) -> tuple[int, float, float]:
    """Add a term for each pot, from the main pot up. Also return the values of winning all and nothing."""
    values = np.empty(MAX_SEATS)
    _settle_with(state, payoff, seat, seat, seat, values)
    best = before = values[seat] / unit
    level, own = 0, claim(state, seat)
    while level < own:
        rivals, top = 0, own
        for other in range(state.n_seats):
            if other != seat and is_live(state, other) and claim(state, other) > level:
                rivals |= 1 << other
                top = min(top, claim(state, other))
        if not rivals:
            break
        total, beaters = 0.0, 0
        for other in range(state.n_seats):
            if rivals >> other & 1 and min(claim(state, other), own) == top:
                total += _beaten_by(state, payoff, seat, other, level, values) / unit
                beaters += 1
        table = FIRST_BAND if rivals & (rivals - 1) else EQUITY
        count = _add(terms, count, seat, rivals, table, before - total / beaters)
        before, level = total / beaters, top
    if count_live(state) == 2:  # in prizes, a split pot is worth more than an even chance of it all
        settle(state, payoff, np.zeros((1, MAX_SEATS), np.int64), values)
        count = _add(
            terms, count, seat, state.live ^ 1 << seat, TIE, values[seat] / unit - (best + before) / 2
        )
    return count, best, before


@kernel
def _value_endings(
    states: Records, actor: NDArray[np.int64], payoff: Payoff, unit: float, seatings: Records
) -> tuple[Floats, Records, NDArray[np.int64], Floats]:
    """Value the endings of a tree, in multiples of ``unit``, over what each seat has if it gives up now."""
    n_nodes, n_seats, room = len(states), states[0].n_seats, 1
    for node in range(n_nodes):
        room += 4 * count_live(states[node]) ** 2 * (actor[node] == NOBODY)
    terms, first_term = np.zeros(room, TERM), np.zeros(n_nodes + 1, np.int64)
    floor = np.zeros((n_nodes, n_seats), np.float32)
    if_won = np.zeros((n_nodes, n_seats, n_seats), np.float32)
    values, start, count = np.empty(MAX_SEATS), np.empty(n_seats), 0
    for seat in range(n_seats):
        start[seat] = baseline(states[0], payoff, seat) / unit
    for node in range(n_nodes):
        state, playing, contested = states[node], 0, 0.0
        if actor[node] == NOBODY and state.street == Street.FLOP.value and state.actor != NOBODY:
            contested = describe_seating(states, node, payoff, seatings[node])
            for seat in range(n_seats):
                playing |= has_chips(state, seat) << seat
        ordered = payoff.chip_worth > 0 and count_live(state) == 3 and state.stack[:n_seats].min() == 0
        for seat in range(n_seats):
            if not is_live(state, seat):
                if not payoff.chip_worth:  # in prizes, ``if_won`` has its value
                    floor[node, seat] = baseline(state, payoff, seat) / unit - start[seat]
            elif actor[node] == NOBODY:
                if ordered:
                    count, best, worst = _three_way(state, payoff, seat, unit, terms, count)
                else:
                    count, best, worst = _pots(state, payoff, seat, unit, terms, count)
                if playing >> seat & 1:
                    pot = (best - worst) * contested * seatings[node, seat].in_play
                    count = _add(terms, count, seat, playing ^ 1 << seat, EDGE, pot)
                floor[node, seat] = worst - start[seat]
                _settle_with(state, payoff, seat, seat, seat, values)
                for other in range(n_seats):
                    if_won[node, seat, other] = values[other] / unit - start[other]
        first_term[node + 1] = count
    return floor, terms[:count], first_term, if_won


def endings_of(states: Records, actor: NDArray[np.int64], payoff: Payoff, unit: float) -> Endings:
    seatings = np.zeros((len(states), states[0]["n_seats"]), SEATING)
    valued = _value_endings(states, actor, payoff, unit, seatings)
    return Endings(*valued, seatings[:, :, None].view(np.float32))
