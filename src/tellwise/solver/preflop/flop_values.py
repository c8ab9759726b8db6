"""What play after the flop adds to a hand's equity: its edge, as a share of the pot.

A small network gives it, from the stakes and from every range that sees the flop. So a range that has lost
its best hands is punished, as the solver would punish it. ``scripts/fit_flop_values.py`` teaches it.
"""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from tellwise.cards.combos import N_CLASSES
from tellwise.game.batch import Record, Records
from tellwise.game.hand import MAX_SEATS, Structure
from tellwise.game.payoff import Payoff, rake_taken, settle
from tellwise.game.rules import is_live
from tellwise.jit import kernel

Floats: TypeAlias = NDArray[np.float32]

TRAITS, HIDDEN, PATTERNS = 16, 48, 24
"""The numbers that sum up a range, the width of a layer, and the patterns over hands that make up an edge."""
OF_EQUITY = 2
"""Two more patterns are powers of the hand's mean equity against each rival, less a half."""

SEATING = np.dtype(
    [
        (name, "f4")
        for name in (
            *("in_play", "shallow", "medium", "deep", "shortest", "least_bet", "fixed_limit"),
            *("before", "after", "upside", "downside", "rivals_upside", "rivals_downside", "rake"),
        )
    ]
)
"""How one player sits at a flop.

The first five are stack-to-pot ratios, scaled to below 1; the edge grows from 0 with ``in_play``. ``before``
and ``after`` count the rivals. The upside and downside are the logarithms of what winning and losing a stack
are worth, chip for chip, beside winning this pot. They are 0 in chips. ``rake`` is what more the house
takes from a pot that grows as much as most do; a stack is too far off to tell of that.
"""
N_SEATING = len(SEATING.names or ())
N_INPUTS = 3 * TRAITS + N_SEATING
_LIMIT_BIG_BETS = 6  # in fixed limit, a deeper stack hardly plays
_MOST_RIVALS = 5  # the network has met no more; each further one thins the edges as it does the equities
_USUAL_GROWTH, _RAKE_SCALE = 4, 6  # in pots; the scale brings the input to about 1
_ONE = np.float32(1)


class FlopNetwork(NamedTuple):
    """A layer is ``[input, output]``, with its biases as the last row."""

    traits: Floats
    """``[trait, hand]``. A range's traits are their means."""
    first: Floats
    """From the traits of the player, of the rivals before and after them, and the seating."""
    second: Floats
    weights: Floats
    """Gives the weight of each pattern."""
    patterns: Floats
    """``[pattern, hand]``, without those of equity."""


@kernel
def has_chips(state: Record, seat: int) -> bool:
    return is_live(state, seat) and state.stack[seat] > 0


@kernel
def _outcomes(state: Record, payoff: Payoff, seat: int, rival: int) -> tuple[float, float]:
    """Return the seat's value if it beats all others, and if the rival alone beats it."""
    ranks, values = np.zeros((1, MAX_SEATS), np.int64), np.empty(MAX_SEATS)
    ranks[0, seat] = 2
    settle(state, payoff, ranks, values)
    won, ranks[0, rival] = values[seat], 3
    settle(state, payoff, ranks, values)
    return won, values[seat]


@kernel
def describe_seating(states: Records, node: int, payoff: Payoff, seatings: Records) -> float:
    """Fill in a ``SEATING`` for each seat with chips, where ``states[node]`` is at the start of the flop.

    Return the share of the pot that their play decides, which is less than 1 if another seat is all-in.
    """
    state, all_in = states[node], states[node : node + 1].copy()
    fixed = state.structure == Structure.FIXED_LIMIT
    most = _LIMIT_BIG_BETS * state.big_bet if fixed else state.stack.max()
    playing, live, upsides, downsides = 0, 0, 0.0, 0.0
    for seat in range(state.n_seats):
        live += is_live(state, seat)
        if not has_chips(state, seat):
            continue
        seating, deepest, shortest, before, after = seatings[seat], seat, state.stack[seat], 0, 0
        for other in range(state.n_seats):
            if other != seat and has_chips(state, other):
                before, after = before + (other < seat), after + (other > seat)
                shortest = min(shortest, state.stack[other])
                if deepest == seat or state.stack[other] > state.stack[deepest]:
                    deepest = other
        behind = min(state.stack[seat], state.stack[deepest], most)
        thinning = min(1, _MOST_RIVALS / (before + after))
        seating.in_play = behind / (behind + 0.25 * state.pot)
        seating.shallow = behind / (behind + state.pot)
        seating.medium = behind / (behind + 4 * state.pot)
        seating.deep = behind / (behind + 16 * state.pot)
        seating.shortest = min(shortest, most) / (min(shortest, most) + 4 * state.pot)
        seating.least_bet, seating.fixed_limit = min(state.min_bet / state.pot, 0.5), fixed
        seating.before, seating.after = before * thinning, after * thinning
        grown = min(_USUAL_GROWTH * state.pot, state.pot + 2 * behind)
        to_come = min(payoff.rake_share * grown, payoff.rake_cap) - rake_taken(state, payoff)
        seating.upside, seating.downside, seating.rake = 0, 0, _RAKE_SCALE * to_come / state.pot
        if payoff.chip_worth or payoff.rake_share:
            all_in[0] = state
            for each in (seat, deepest):
                all_in[0].stack[each] -= behind
                all_in[0].wagered[each] += behind
                all_in[0].pot += behind
            won, lost = _outcomes(state, payoff, seat, deepest)
            doubled, busted = _outcomes(all_in[0], payoff, seat, deepest)
            in_chips = max(won - lost, 1e-9) * (1 + behind / state.pot)
            seating.upside = np.log(min(max((doubled - lost) / in_chips, 0.2), 5))
            seating.downside = np.log(min(max((won - busted) / in_chips, 0.2), 5))
        playing, upsides, downsides = playing + 1, upsides + seating.upside, downsides + seating.downside
    for seat in range(state.n_seats):
        seatings[seat].rivals_upside = (upsides - seatings[seat].upside) / (playing - 1)
        seatings[seat].rivals_downside = (downsides - seatings[seat].downside) / (playing - 1)
    return min(playing, _MOST_RIVALS + 1) / live


@kernel(fastmath=True, inline="always")
def _layer(inputs: Floats, n_in: int, layer: Floats, outputs: Floats, n_out: int) -> None:
    for to in range(n_out):
        outputs[to] = layer[n_in, to]
    for at in range(0, n_in - n_in % 4, 4):
        a, b, c, d = inputs[at], inputs[at + 1], inputs[at + 2], inputs[at + 3]
        for to in range(n_out):
            outputs[to] += (a * layer[at, to] + b * layer[at + 1, to]) + (
                c * layer[at + 2, to] + d * layer[at + 3, to]
            )
    for at in range(n_in - n_in % 4, n_in):
        for to in range(n_out):
            outputs[to] += inputs[at] * layer[at, to]


@kernel(fastmath=True)
def fill_edges(network: FlopNetwork, inputs: Floats, lead: Floats, hidden: Floats, edges: Floats) -> None:
    """Fill ``edges[hand]``, but for the factor ``in_play``. ``inputs`` and ``hidden`` are used up.

    ``lead[hand]`` is the mean equity against each rival, less a half.
    """
    _layer(inputs, N_INPUTS, network.first, hidden, HIDDEN)
    for at in range(HIDDEN):
        hidden[at] /= _ONE + abs(hidden[at])
    _layer(hidden, HIDDEN, network.second, inputs, HIDDEN)
    for at in range(HIDDEN):
        inputs[at] /= _ONE + abs(inputs[at])
    _layer(inputs, HIDDEN, network.weights, hidden, PATTERNS + OF_EQUITY)
    _layer(hidden, PATTERNS, network.patterns, edges, N_CLASSES)
    for hand in range(N_CLASSES):
        edges[hand] += lead[hand] * (hidden[PATTERNS] + lead[hand] * hidden[PATTERNS + 1])
