"""Playing a hand to its end with everyone acting by the model, as kernels.

A playout follows one line of play for all the sets of hole cards in a ``DEAL``, weighing each set by how
likely it is to take that line. A fold or call that would end the hand is never drawn: its result is
counted by its chance, and the playout goes on with the other actions.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tellwise.analysis.advice.sampling import MAX_SETS, draw
from tellwise.cards.combos import Weights
from tellwise.features.board import read_board
from tellwise.features.scene import CALL, FOLD, RAISE, advance
from tellwise.features.sizes import N_SIZES, NO_SIZE, typical_total
from tellwise.game.batch import Record, Records
from tellwise.game.hand import BOARD_SIZE, MAX_SEATS
from tellwise.game.payoff import Payoff, baseline, settle
from tellwise.game.play import move_of
from tellwise.game.rules import NOBODY, count_live, is_live
from tellwise.jit import as_bool, as_int, kernel
from tellwise.models.policy.forecasts import narrow, weigh_choices, weigh_sizes
from tellwise.models.policy.network import EMBEDDING, Floats, Network, consider, embed

REMEMBERED = 251
"""Decisions on the first street recur in every deal, so this many are kept."""
_SHARED_TURNS = 2  # a player's further turns on a street get numbers of their own
_FAINT = 0.02  # a line with less chance is followed only now and then, and counted for more
_MIX = 6364136223846793005

WORK = np.dtype(
    [
        ("luck", "f8", (4, MAX_SEATS, _SHARED_TURNS + 1, 3)),  # by street, seat and turn, for all options
        ("baseline", "f8"),  # the hero's, at the decision
        ("boards_read", "i8"),  # a bit for each street
        ("embedded", "i8"),  # a bit for each street and seat
        ("embeddings", "f4", (4, MAX_SEATS, MAX_SETS, EMBEDDING)),
        ("chances", "f4", (MAX_SETS, 3)),
        ("by_size", "f4", (MAX_SETS, N_SIZES)),
        ("triple", "f8", (3,)),
        ("sizes", "f8", (N_SIZES,)),
        ("values", "f8", (MAX_SEATS,)),
        ("lines", "i8", (REMEMBERED + 1,)),  # a hash of the line that each remembered ``MIND`` is for
    ],
    align=True,
)
_START, _NOW, _TRIED = range(3)
N_SURPRISES = 4


class Setting(NamedTuple):
    """What stays the same through all playouts from one decision, and their working memory."""

    habits: Records
    rows: NDArray[np.int64]
    pool: Record
    time: int
    payoff: Payoff
    scenes: Records
    """The decision, and two for scratch."""
    boards: Records
    """By street. That of the decision is already read."""
    minds: Records
    """Those remembered, and one for scratch."""
    weights: Weights
    """One for each set of hole cards."""


@kernel
def take(scene: Record, choice: int, to: int) -> None:
    """Let the actor FOLD, CALL, or RAISE to a total."""
    advance(scene, scene.state.actor, move_of(scene.state, choice), to)


@kernel
def keep_legal(mind: Record, chances: Floats) -> None:
    """Give to calling the slight chances that the model leaves for a needless fold or a forbidden raise."""
    for choice, allowed in ((FOLD, mind.options.facing), (RAISE, mind.options.can_raise)):
        for row in range(0 if allowed else len(chances)):
            chances[row, CALL] += chances[row, choice]
            chances[row, choice] = 0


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
        total += weights[each] * work.chances[each, choice] * gain
    return total


@kernel
def _embed_sets(network: Network, mind: Record, board: Record, deal: Record, seat: int, out: Floats) -> None:
    for each in range(deal.n_sets):
        if each and deal.combos[each, seat] == deal.combos[each - 1, seat]:
            for index in range(EMBEDDING):
                out[each, index] = out[each - 1, index]
        else:
            embed(network, mind, board, deal.combos[each, seat], out[each])


@kernel
def _choose(chances: Weights, luck: float) -> int:
    total, chosen = 0.0, 0
    for chance in chances:
        total += chance
    left = luck * total
    for index in range(len(chances)):
        if chances[index] > 0 and left >= 0:
            chosen, left = index, left - chances[index]
    return chosen


@kernel
def _note_surprise(
    state: Record, deal: Record, work: Record, weights: Weights, chosen: int, stake: float, out: Weights
) -> None:
    """Add measures of how much the choice drawn from ``work.triple`` favours the hero. Each has mean 0."""
    total = work.triple[FOLD] + work.triple[CALL] + work.triple[RAISE]
    for choice in range(3):
        if work.triple[choice] > 0:
            rivals = state.live & ~((choice == FOLD) << state.actor)
            ahead = 0.0
            for each in range(len(weights)):
                best = 0
                for seat in range(state.n_seats):
                    best = max(best, deal.ranks[each, 0, seat] * (rivals >> seat & 1))
                ahead += weights[each] * work.chances[each, choice] * (deal.ranks[each, 0, deal.hero] == best)
            ahead /= work.triple[choice]
            surprise = stake * ((choice == chosen) - work.triple[choice] / total)
            out[0] += surprise * ahead
            if choice == RAISE:
                out[1] += surprise * ahead
                out[2] += surprise
                out[3] += surprise * ahead**4


@kernel
def _over(state: Record, hero: int) -> bool:
    return state.actor == NOBODY or not is_live(state, hero)


@kernel
def _count_endings(scenes: Records, payoff: Payoff, deal: Record, work: Record, weights: Weights) -> float:
    """Return the gain from choices that end the hand, and leave the others' chances in ``work.triple``."""
    gain, tried = 0.0, scenes[_TRIED]
    for choice in range(3):
        chance = 0.0
        for each in range(len(weights)):
            chance += weights[each] * work.chances[each, choice]
        if choice != RAISE and chance > 0:
            scenes[_TRIED] = scenes[_NOW]
            take(tried, choice, as_int(0))
            if _over(tried.state, deal.hero):
                gain, chance = gain + _result(tried.state, payoff, deal, work, weights, choice), 0.0
        work.triple[choice] = chance
    return gain


@kernel
def _luck_of_turn(scene: Record, work: Record, random: np.random.Generator) -> Weights:
    """Return the actor's random numbers: for going on, for the choice, and for the size."""
    street, seat = scene.state.street, scene.state.actor
    turn = scene.checks[street, seat] + scene.calls[street, seat] + scene.raises[street, seat]
    luck = work.luck[street, seat, min(turn, _SHARED_TURNS)]
    if turn >= _SHARED_TURNS:
        for index in range(3):
            luck[index] = random.random()
    return luck


@kernel(inline="always")
def _play_out(
    network: Network,
    setting: Setting,
    deal: Record,
    work: Record,
    random: np.random.Generator,
    line: int,
    surprises: Weights,
) -> float:
    """Go on from the scene ``_NOW``, whose betting ``line`` is hashed, and return the hero's gain."""
    habits, rows, pool, time, payoff, scenes, boards, minds, weights = setting
    scene, first_street = scenes[_NOW], scenes[_START].state.street
    state, triple, reach, gain = scene.state, work.triple, 1.0, 0.0
    while True:
        seat, street = state.actor, state.street
        if not work.boards_read >> street & 1:
            read_board(boards[street], deal.board, BOARD_SIZE[street], as_bool(True))
            work.boards_read |= 1 << street
        slot = line % REMEMBERED if street == first_street else REMEMBERED
        mind, embeddings = minds[slot], work.embeddings[street, seat]
        if slot == REMEMBERED or work.lines[slot] != line:
            consider(network, mind, scene, boards[street], habits, rows, pool, time)
            work.lines[slot] = line
        if not work.embedded >> street * MAX_SEATS + seat & 1:
            _embed_sets(network, minds[REMEMBERED], boards[street], deal, seat, embeddings)
            work.embedded |= 1 << street * MAX_SEATS + seat
        weigh_choices(mind, embeddings, weights, work.chances, triple)
        keep_legal(mind, work.chances[: len(weights)])

        gain += reach * _count_endings(scenes, payoff, deal, work, weights)
        reach *= triple[FOLD] + triple[CALL] + triple[RAISE]
        luck = _luck_of_turn(scene, work, random)
        if reach <= luck[0] * _FAINT:
            return gain
        reach = max(reach, _FAINT)

        choice, size = _choose(triple, luck[1]), as_int(NO_SIZE)
        _note_surprise(state, deal, work, weights, choice, reach * state.pot, surprises)
        if choice == RAISE and mind.options.sizes:
            weigh_sizes(mind, embeddings, weights, work.chances, work.by_size, work.sizes)
            size = _choose(work.sizes, luck[2])
            narrow(weights, work.by_size, size)
        narrow(weights, work.chances, choice)
        take(scene, choice, typical_total(state, size))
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
    surprises: NDArray[np.float64],
) -> None:
    """Fill ``gains[deal, option]`` in chips, and what tells of luck: ``shares[deal]`` and ``surprises``.

    An option is a choice and a total. ``surprises[deal, option]`` must start at 0.
    """
    scenes, weights, hero = setting.scenes, setting.weights, deal.hero
    first_street, state = scenes[_START].state.street, scenes[_NOW].state
    work.baseline = baseline(scenes[_START].state, setting.payoff, hero)
    for index in range(len(gains)):
        shares[index] = draw(deal, random)
        work.boards_read, work.embedded = 1 << first_street, 0
        for street in range(first_street, 4):
            for rival in range(deal.n_rivals + 1):
                seat = deal.rivals[rival] if rival < deal.n_rivals else hero
                for each in range(3 * _SHARED_TURNS):
                    work.luck[street, seat, each // 3, each % 3] = random.random()
        for option in range(len(options)):
            choice, to = options[option, 0], options[option, 1]
            scenes[_NOW] = scenes[_START]
            take(scenes[_NOW], choice, to)
            for each in range(len(weights)):
                weights[each], work.chances[each, choice] = 1 / len(weights), 1
            if _over(state, hero):
                gain = _result(state, setting.payoff, deal, work, weights, choice)
            else:
                line = (3 * to + choice + 1) * _MIX
                gain = _play_out(network, setting, deal, work, random, line, surprises[index, option])
            gains[index, option] = gain
