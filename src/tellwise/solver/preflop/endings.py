"""What each ending of a tree is worth, as sums of terms in the rivals' ranges.

A seat's value is what it gets if it wins nothing, plus a term for each pot that it can win, plus the
realisation of its equity against each rival with chips left.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tellwise.cards.evaluator import count_bits
from tellwise.game.batch import Record, Records
from tellwise.game.hand import MAX_SEATS, Structure
from tellwise.game.payoff import Payoff, baseline, settle
from tellwise.game.payout import claim
from tellwise.game.rules import NOBODY, count_live, is_live
from tellwise.jit import kernel
from tellwise.solver.preflop.tables import (
    DEEP_EDGE,
    EQUITY,
    FIRST_BAND,
    FOUR_BET,
    MULTIWAY,
    MULTIWAY_RERAISED,
    RAISED,
    SHALLOW_EDGE,
    TIE,
    Floats,
)

TERM = np.dtype(
    [("seat", "i4"), ("rivals", "i4"), ("table", "i4"), ("weight", "f4"), ("duel", "?")], align=True
)
"""``weight`` times a table's mean over the range of one rival, or for FIRST_BAND, the chance to beat all.

With ``duel``, also times how much more often than half the first of the seat's two rivals beats the second.
"""

HALF_SHALLOW, HALF_DEEP = 1.5, 15.0
"""The stack-to-pot ratios at which the two parts of realisation count half."""
_LIMIT_BIG_BETS = 3  # in fixed limit, the most that play after the flop is taken to put in
# Against n rivals, each edge of the hand counts n ** -_CROWDING: as in a pot of just those two. An edge
# of the seat counts that twice over, since it is a part of the hand's share of the pot, which shrinks too.
_CROWDING = 0.6


class Endings(NamedTuple):
    floor: Floats
    """``[node, seat]``: the value without any term."""
    terms: Records
    first_term: NDArray[np.int64]
    """The terms of a node run to the first of the next."""
    if_won: Floats
    """``[node, winner, seat]``: the value to a seat that has folded."""


@kernel
def depth_weights(stack_to_pot: float) -> tuple[float, float]:
    """Return how much the shallow and the deep part of realisation count."""
    return stack_to_pot / (stack_to_pot + HALF_SHALLOW), stack_to_pot / (stack_to_pot + HALF_DEEP)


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
def _limper_has_position(root: Record, state: Record) -> bool:
    """In a limped pot of two: whether the first to act after the flop is the one who had the option."""
    first = count_bits((state.live & -state.live) - 1)
    return root.acted_at[first] < 0 and root.street_bet[first] == root.bet


@kernel
def _kind_of_pot(root: Record, state: Record, raises: int) -> int:
    heads_up = min(raises, FOUR_BET)
    # The fitted limps are the small blind's, so their weight of position is also the price of having limped.
    if state.structure == Structure.FIXED_LIMIT or (not raises and _limper_has_position(root, state)):
        heads_up = RAISED
    if count_live(state) <= 2:
        return heads_up
    return MULTIWAY if heads_up <= RAISED else MULTIWAY_RERAISED


@kernel
def _realisation(
    state: Record, seat: int, raiser: int, kind: int, pot: float, seating: Floats, terms: Records, count: int
) -> tuple[int, float]:
    """Add the terms for play after the flop. Also return what position and initiative are worth."""
    edge, crowding = 0.0, max(1, count_live(state) - 1) ** -_CROWDING
    for other in range(state.n_seats):
        if other != seat and is_live(state, other):
            behind = min(state.stack[seat], state.stack[other])
            if state.structure == Structure.FIXED_LIMIT:
                behind = min(behind, _LIMIT_BIG_BETS * state.big_bet)
            shallow, deep = depth_weights(behind / state.pot)
            count = _add(terms, count, seat, 1 << other, SHALLOW_EDGE + kind, pot * crowding * shallow)
            count = _add(terms, count, seat, 1 << other, DEEP_EDGE, pot * crowding * deep)
            initiative = int(raiser == seat) - int(raiser == other)
            edge += np.sign(seat - other) * (seating[kind, 0] * shallow + seating[kind, 1] * deep)
            edge += initiative * (seating[kind, 2] * shallow + seating[kind, 3] * deep)
    return count, edge * pot * crowding**2


@kernel
def value_endings(
    states: Records,
    actor: NDArray[np.int64],
    raiser: NDArray[np.int64],
    raises: NDArray[np.int64],
    payoff: Payoff,
    unit: float,
    seating: Floats,
) -> Endings:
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
        state = states[node]
        kind = _kind_of_pot(states[0], state, raises[node])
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
                count, edge = _realisation(
                    state, seat, raiser[node], kind, best - worst, seating, terms, count
                )
                floor[node, seat] = worst + edge - start[seat]
                _settle_with(state, payoff, seat, seat, seat, values)
                for other in range(n_seats):
                    if_won[node, seat, other] = values[other] / unit - start[other]
        first_term[node + 1] = count
    return Endings(floor, terms[:count], first_term, if_won)
