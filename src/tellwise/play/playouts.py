"""Playing a hand to its end with everyone acting by the model, as kernels.

A playout follows one line of play for all the sets of hole cards in a ``DEAL``, weighing each set by how
likely it is to take that line. A fold or call that would end the hand is never drawn: its result is
counted by its chance, and the playout goes on with the other actions.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tellwise.cards.combos import Weights
from tellwise.features.betting import advance_play
from tellwise.features.board import read_board
from tellwise.features.habits import Reads
from tellwise.features.sizes import NO_SIZE, typical_total
from tellwise.game.batch import Record, Records
from tellwise.game.hand import BOARD_SIZE, MAX_SEATS
from tellwise.game.payoff import Payoff, baseline, settle
from tellwise.game.play import CALL, FOLD, RAISE
from tellwise.game.rules import NOBODY, count_live, is_live
from tellwise.jit import as_bool, as_int, kernel
from tellwise.models.policy.network import EMBEDDING, Floats, Network, embed, forward_at
from tellwise.models.policy.strategy import STRATEGY, keep_legal, narrow, weigh_choices, weigh_sizes
from tellwise.play.sampling import MAX_SETS, draw

N_CACHED = 251
"""Decisions on the first street recur in every deal, so this many are kept."""
_SHARED_TURNS = 2  # a player's further turns on a street get numbers of their own
_FAINT = 0.02  # a line with less chance is followed only now and then, and counted for more
_MIX = 6364136223846793005

WORK = np.dtype(
    [
        ("uniforms", "f8", (4, MAX_SEATS, _SHARED_TURNS + 1, 3)),  # by street, seat and turn, for all options
        ("baseline", "f8"),  # the hero's, at the decision
        ("boards_read", "i8"),  # a bit for each street
        ("embedded", "i8"),  # a bit for each street and seat
        ("embeddings", "f4", (4, MAX_SEATS, MAX_SETS, EMBEDDING)),
        ("strategy", STRATEGY),  # a row for each set
        ("going_on", "f8", (3,)),  # the chance of each choice that does not end the hand
        ("values", "f8", (MAX_SEATS,)),
        ("lines", "i8", (N_CACHED + 1,)),  # a hash of the line that each cached forward pass is for
    ],
    align=True,
)
_START, _NOW, _TRIED = range(3)
N_CONTROLS = 4


class Setting(NamedTuple):
    """What stays the same through all playouts from one decision, and their working memory."""

    reads: Reads
    payoff: Payoff
    bettings: Records
    """The decision, and two for scratch."""
    boards: Records
    """By street. That of the decision is already read."""
    passes: Records
    """Forward passes of the first street, and one for scratch."""
    weights: Weights
    """One for each set of hole cards."""


@kernel
def _result(
    state: Record, payoff: Payoff, deal: Record, work: Record, weights: Weights, choice: int
) -> float:
    """Sum the hero's gain over the sets, each by its weight and its chance of the last choice."""
    total, hero = 0.0, deal.hero
    contested = is_live(state, hero) and count_live(state) > 1
    for each in range(len(weights)):
        if each == 0 or contested:
            settle(state, payoff, deal.ranks[each], work.values)
        gain = work.values[hero] - work.baseline
        total += weights[each] * work.strategy.choices[each, choice] * gain
    return total


@kernel
def _embed_sets(
    network: Network, activations: Record, board: Record, deal: Record, seat: int, out: Floats
) -> None:
    for each in range(deal.n_sets):
        if each and deal.combos[each, seat] == deal.combos[each - 1, seat]:
            for index in range(EMBEDDING):
                out[each, index] = out[each - 1, index]
        else:
            embed(network, activations, board, deal.combos[each, seat], out[each])


@kernel
def _choose(chances: Weights, uniform: float) -> int:
    total, chosen = 0.0, 0
    for chance in chances:
        total += chance
    left = uniform * total
    for index in range(len(chances)):
        if chances[index] > 0 and left >= 0:
            chosen, left = index, left - chances[index]
    return chosen


@kernel
def _add_controls(
    state: Record, deal: Record, work: Record, weights: Weights, chosen: int, stake: float, out: Weights
) -> None:
    """Add control variates, of mean 0, for how much the choice that was drawn favours the hero."""
    choices, going_on = work.strategy.choices, work.going_on
    total = going_on[FOLD] + going_on[CALL] + going_on[RAISE]
    for choice in range(3):
        if going_on[choice] > 0:
            rivals = state.live & ~((choice == FOLD) << state.actor)
            ahead = 0.0
            for each in range(len(weights)):
                best = 0
                for seat in range(state.n_seats):
                    best = max(best, deal.ranks[each, 0, seat] * (rivals >> seat & 1))
                ahead += weights[each] * choices[each, choice] * (deal.ranks[each, 0, deal.hero] == best)
            ahead /= going_on[choice]
            deviation = stake * ((choice == chosen) - going_on[choice] / total)
            out[0] += deviation * ahead
            if choice == RAISE:
                out[1] += deviation * ahead
                out[2] += deviation
                out[3] += deviation * ahead**4


@kernel
def _over(state: Record, hero: int) -> bool:
    return state.actor == NOBODY or not is_live(state, hero)


@kernel
def _count_endings(bettings: Records, payoff: Payoff, deal: Record, work: Record, weights: Weights) -> float:
    """Return the gain from choices that end the hand, and leave the others' chances in ``work.going_on``."""
    gain, tried = 0.0, bettings[_TRIED]
    for choice in range(3):
        chance = 0.0
        for each in range(len(weights)):
            chance += weights[each] * work.strategy.choices[each, choice]
        if choice != RAISE and chance > 0:
            bettings[_TRIED] = bettings[_NOW]
            advance_play(tried, choice, as_int(0))
            if _over(tried.state, deal.hero):
                gain, chance = gain + _result(tried.state, payoff, deal, work, weights, choice), 0.0
        work.going_on[choice] = chance
    return gain


@kernel
def _uniforms_of_turn(betting: Record, work: Record, random: np.random.Generator) -> Weights:
    """Return the actor's random numbers: for going on, for the choice, and for the size."""
    street, seat = betting.state.street, betting.state.actor
    turn = betting.checks[street, seat] + betting.calls[street, seat] + betting.raises[street, seat]
    uniforms = work.uniforms[street, seat, min(turn, _SHARED_TURNS)]
    if turn >= _SHARED_TURNS:
        for index in range(3):
            uniforms[index] = random.random()
    return uniforms


@kernel(inline="always")
def _play_out(
    network: Network,
    setting: Setting,
    deal: Record,
    work: Record,
    random: np.random.Generator,
    line: int,
    controls: Weights,
) -> float:
    """Go on from ``bettings[_NOW]``, whose ``line`` is hashed, and return the hero's gain."""
    reads, payoff, bettings, boards, passes, weights = setting
    betting, first_street = bettings[_NOW], bettings[_START].state.street
    state, strategy, going_on = betting.state, work.strategy, work.going_on
    reach, gain = 1.0, 0.0
    while True:
        seat, street = state.actor, state.street
        if not work.boards_read >> street & 1:
            read_board(boards[street], deal.board, BOARD_SIZE[street], as_bool(True))
            work.boards_read |= 1 << street
        slot = line % N_CACHED if street == first_street else N_CACHED
        activations, embeddings = passes[slot], work.embeddings[street, seat]
        if slot == N_CACHED or work.lines[slot] != line:
            forward_at(network, activations, betting, boards[street], reads)
            work.lines[slot] = line
        if not work.embedded >> street * MAX_SEATS + seat & 1:
            _embed_sets(network, passes[N_CACHED], boards[street], deal, seat, embeddings)
            work.embedded |= 1 << street * MAX_SEATS + seat
        weigh_choices(activations, embeddings, weights, strategy)
        keep_legal(
            strategy.choices[: len(weights)], activations.options.facing, activations.options.can_raise
        )

        gain += reach * _count_endings(bettings, payoff, deal, work, weights)
        reach *= going_on[FOLD] + going_on[CALL] + going_on[RAISE]
        uniforms = _uniforms_of_turn(betting, work, random)
        if reach <= uniforms[0] * _FAINT:
            return gain
        reach = max(reach, _FAINT)

        choice, size = _choose(going_on, uniforms[1]), as_int(NO_SIZE)
        _add_controls(state, deal, work, weights, choice, reach * state.pot, controls)
        if choice == RAISE and activations.options.sizes:
            weigh_sizes(activations, embeddings, weights, strategy)
            size = _choose(strategy.size_frequencies, uniforms[2])
        narrow(weights, strategy, choice, size)
        advance_play(betting, choice, typical_total(state, size))
        line = (line + 1 + choice + 3 * (size + 1)) * _MIX


@kernel
def play_options(
    network: Network,
    setting: Setting,
    deal: Record,
    work: Record,
    random: np.random.Generator,
    options: NDArray[np.int64],
    gains: NDArray[np.float64],
    shares: NDArray[np.float64],
    controls: NDArray[np.float64],
) -> None:
    """Fill ``gains[deal, option]`` in chips, and the control variates: ``shares[deal]`` and ``controls``.

    An option is a choice and a total. ``controls[deal, option]`` must start at 0.
    """
    bettings, weights, hero = setting.bettings, setting.weights, deal.hero
    first_street, state = bettings[_START].state.street, bettings[_NOW].state
    work.baseline = baseline(bettings[_START].state, setting.payoff, hero)
    for index in range(len(gains)):
        shares[index] = draw(deal, random)
        work.boards_read, work.embedded = 1 << first_street, 0
        for street in range(first_street, 4):
            for rival in range(deal.n_rivals + 1):
                seat = deal.rivals[rival] if rival < deal.n_rivals else hero
                for each in range(3 * _SHARED_TURNS):
                    work.uniforms[street, seat, each // 3, each % 3] = random.random()
        for option in range(len(options)):
            choice, to = options[option, 0], options[option, 1]
            bettings[_NOW] = bettings[_START]
            advance_play(bettings[_NOW], choice, to)
            for each in range(len(weights)):
                weights[each], work.strategy.choices[each, choice] = 1 / len(weights), 1
            if _over(state, hero):
                gain = _result(state, setting.payoff, deal, work, weights, choice)
            else:
                line = (3 * to + choice + 1) * _MIX
                gain = _play_out(network, setting, deal, work, random, line, controls[index, option])
            gains[index, option] = gain
