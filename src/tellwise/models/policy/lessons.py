"""Learning the corrections from recorded hands: predict each hand, then learn from it.

This runs over a whole library, so after the flop a range is a small sample of its combos.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tellwise.cards.combos import COMBO_CLASS, COMBO_MASKS, N_CLASSES, N_COMBOS, Weights
from tellwise.cards.evaluator import card_bit
from tellwise.features.board import BOARD, read_board
from tellwise.features.decisions import Decisions
from tellwise.features.habits import N_TERMS, NOBODY_KNOWN
from tellwise.features.history import HabitIndex
from tellwise.features.inputs import N_INPUTS
from tellwise.features.sizes import NO_SIZE
from tellwise.features.starting_hands import CLASS_SHARE, PERCENTILE
from tellwise.game.batch import Record, Records
from tellwise.game.hand import BOARD_SIZE, MAX_SEATS
from tellwise.jit import as_bool, as_int, kernel
from tellwise.models.policy.network import ACTIVATIONS, EMBEDDING, Floats, Network, correct, embed, forward
from tellwise.models.policy.strategy import STRATEGY, narrow, weigh_choices, weigh_sizes
from tellwise.models.policy.updates import LESSON, Prior, note_lesson, prior_of, teach_player, teach_pool

PRIOR = prior_of(1.0, 0.04, 0.06, 0.35, drift=5e-7, player_variance=0.03, threshold=5.0, fade=0.998)
"""Chosen on the earlier hands of pools that the network had not seen."""

_N_DRAWN = 40
_BY_STRENGTH = np.argsort(PERCENTILE[COMBO_CLASS], kind="stable")
_GOLDEN = (5**0.5 - 1) / 2


class _Ranges(NamedTuple):
    """By seat: the weights of the starting hands, then the sample, and the street that it is up to."""

    starting: Weights
    weights: Weights
    combos: NDArray[np.int64]
    embeddings: Floats
    streets: NDArray[np.int64]


@kernel(fastmath=True)
def _draw(starting: Weights, cards: NDArray[np.int8], combos: NDArray[np.int64]) -> None:
    """Sample combos evenly along their strength, among those that the whole board allows."""
    mask, total = 0, 0.0
    for card in cards:
        mask |= card_bit(as_int(card)) if card >= 0 else 0
    for combo in range(N_COMBOS):
        if COMBO_MASKS[combo] & mask == 0:
            total += starting[COMBO_CLASS[combo]] / CLASS_SHARE[COMBO_CLASS[combo]]
    # The flop serves as the random number, so that the sample depends on the hand alone.
    due, count = (52 * as_int(cards[0]) + as_int(cards[1])) * _GOLDEN % 1 * 0.998 + 0.001, 0
    for combo in _BY_STRENGTH:
        if COMBO_MASKS[combo] & mask == 0:
            due -= starting[COMBO_CLASS[combo]] / CLASS_SHARE[COMBO_CLASS[combo]] * _N_DRAWN / total
            while due <= 0 and count < _N_DRAWN:
                combos[count] = combo
                count += 1
                due += 1


@kernel
def _deal(
    network: Network, activations: Record, board: Record, hand: Record, row: Record, ranges: _Ranges
) -> None:
    """Bring the range of a ``DECISION``'s seat to its street, which is after the flop."""
    seat, n_cards = row.seat - hand.first_seat, BOARD_SIZE[row.street]
    if board.n_cards != n_cards:
        read_board(board, hand.boards[0], n_cards, as_bool(True))
    if ranges.streets[seat] == 0:
        _draw(ranges.starting[seat], hand.boards[0], ranges.combos[seat])
    for index in range(_N_DRAWN):
        if ranges.streets[seat] == 0:
            ranges.weights[seat, index] = 1 / _N_DRAWN
        embed(network, activations, board, ranges.combos[seat, index], ranges.embeddings[seat, index])
    ranges.streets[seat] = row.street


@kernel
def _learn(
    network: Network,
    prior: Prior,
    lookup: HabitIndex,
    hands: Records,
    rows: Records,
    inputs: Floats,
    chosen: NDArray[np.int64],
    lessons: Records,
    ranges: _Ranges,
    spread: Floats,
    activations: Record,
    board: Record,
    strategy: Record,
) -> None:
    for place, index in enumerate(chosen):
        row = rows[index]
        hand, pool = hands[row.hand], lookup.pools[lookup.pool_rows[row.hand]]
        seat, player = row.seat - hand.first_seat, lookup.players[lookup.player_rows[row.seat]]
        if row.step == 0:
            board.n_cards = 0
            for each in range(hand.n_seats):
                ranges.streets[each] = 0
                for kind in range(N_CLASSES):
                    ranges.starting[each, kind] = CLASS_SHARE[kind]
        if ranges.streets[seat] != row.street:
            _deal(network, activations, board, hand, row, ranges)
        weights = ranges.weights[seat] if row.street else ranges.starting[seat]
        table = ranges.embeddings[seat] if row.street else network.starting

        for column in range(N_INPUTS):
            activations.inputs[column] = inputs[index, column]
        activations.options = row
        forward(network, activations)
        correct(network, activations, player, pool)
        row.shift[0], row.shift[1] = activations.options.shift[0], activations.options.shift[1]
        weigh_choices(activations, table, weights, strategy)
        note_lesson(lessons[row.step], activations, player, strategy, weights)
        size = as_int(NO_SIZE)
        if row.size != NO_SIZE and row.sizes >> row.size & 1:
            weigh_sizes(activations, table, weights, strategy)
            size = as_int(row.size)
        narrow(weights, strategy, as_int(row.choice), size)

        if place + 1 == len(chosen) or rows[chosen[place + 1]].step == 0:
            for step in range(row.step + 1):
                teach_pool(pool, lessons[step], prior, spread)
                who = lookup.player_rows[rows[index - row.step + step].seat]
                if who != NOBODY_KNOWN:
                    teach_player(lookup.players[who], pool, lessons[step], prior)


def learn_corrections(
    network: Network, decisions: Decisions, which: NDArray[np.bool_], lookup: HabitIndex
) -> None:
    """Go through the decisions of ``which``, whole hands in time order: write each ``shift``, then learn."""
    rows = decisions.rows
    lessons, sample = np.zeros(rows["step"].max(initial=0) + 1, LESSON), (MAX_SEATS, _N_DRAWN)
    ranges = _Ranges(
        np.zeros((MAX_SEATS, N_CLASSES)),
        np.zeros(sample),
        np.zeros(sample, np.int64),
        np.zeros((*sample, EMBEDDING), np.float32),
        np.zeros(MAX_SEATS, np.int64),
    )
    scratch = (np.zeros(1, dtype)[0] for dtype in (ACTIVATIONS, BOARD, STRATEGY))
    arrays = decisions.batch.hands, rows, decisions.inputs, np.flatnonzero(which)
    _learn(network, PRIOR, lookup, *arrays, lessons, ranges, np.zeros((2, 2 * N_TERMS), np.float32), *scratch)
