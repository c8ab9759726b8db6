"""The policy over a whole range: the chance of each action, and the range that an action leaves."""

import math

import numpy as np
from numpy.typing import NDArray

from tellwise.cards.combos import COMBO_CLASS, COMBO_INDEX, COMBO_MASKS, N_CLASSES, N_COMBOS, Weights
from tellwise.features.board import BOARD, read_board
from tellwise.features.decisions import Decisions
from tellwise.features.inputs import N_INPUTS
from tellwise.features.scene import RAISE
from tellwise.features.sizes import N_SIZES, NO_SIZE
from tellwise.features.starting_hands import CLASS_SHARE
from tellwise.game.batch import Record, Records
from tellwise.game.hand import BOARD_SIZE, MAX_SEATS
from tellwise.jit import as_bool, as_int, kernel
from tellwise.models.policy.network import (
    EMBEDDING,
    MIND,
    Floats,
    Network,
    choice_chances,
    embed,
    size_chances,
    think,
)

FORECAST = np.dtype(
    [
        ("triple", "f8", (3,)),  # fold, check or call, bet or raise
        ("sizes", "f8", (N_SIZES,)),  # given a bet or raise; filled only where one was made
        ("range_bits", "f8"),  # NaN unless both hole cards are known
        ("range_rank", "f8"),  # weight of the combos likelier than the true one, equals counting half
    ]
)


@kernel
def embed_all(network: Network, mind: Record, board: Record, embeddings: Floats) -> None:
    """Fill ``embeddings[combo]`` for every combo that the ``BOARD`` allows."""
    for combo in range(N_COMBOS):
        if COMBO_MASKS[combo] & board.mask == 0:
            embed(network, mind, board, combo, embeddings[combo])


@kernel(fastmath=True)
def weigh_choices(
    mind: Record, embeddings: Floats, weights: Weights, chances: Floats, triple: Weights
) -> None:
    """After ``think``, fill ``chances[combo]`` wherever the range has weight, and their mean ``triple``."""
    fold = call = raise_ = 0.0
    for combo in range(len(weights)):
        if weights[combo] > 0:
            choice_chances(mind, embeddings[combo], chances[combo])
            fold += weights[combo] * chances[combo, 0]
            call += weights[combo] * chances[combo, 1]
            raise_ += weights[combo] * chances[combo, 2]
    total = fold + call + raise_
    triple[0], triple[1], triple[2] = fold / total, call / total, raise_ / total


@kernel(fastmath=True)
def weigh_sizes(
    mind: Record, embeddings: Floats, weights: Weights, chances: Floats, by_size: Floats, mean: Weights
) -> None:
    """After ``weigh_choices``, fill ``by_size[combo]`` and their ``mean`` over the combos that raise."""
    total = 0.0
    for size in range(N_SIZES):
        mean[size] = 0
    for combo in range(len(weights)):
        if weights[combo] > 0:
            size_chances(mind, embeddings[combo], by_size[combo])
            raising = weights[combo] * chances[combo, RAISE]
            total += raising
            for size in range(N_SIZES):
                mean[size] += raising * by_size[combo, size]
    for size in range(N_SIZES):
        mean[size] /= total


@kernel(fastmath=True)
def narrow(weights: Weights, chances: Floats, column: int) -> None:
    """Multiply each combo by its chance of what was done, in place. The weights then sum to 1."""
    total = 0.0
    for combo in range(len(weights)):
        if weights[combo] > 0:
            weights[combo] *= chances[combo, column]
            total += weights[combo]
    for combo in range(len(weights)):
        weights[combo] /= total


@kernel
def _score_range(weights: Weights, true: int, n_cards: int, forecast: Record) -> None:
    """Before the flop ``weights`` are by starting hand, and after it by combo."""
    by_class = len(weights) == N_CLASSES
    density = weights[true] / (CLASS_SHARE[true] * N_COMBOS if by_class else 1)
    forecast.range_bits = math.log2(density * (52 - n_cards) * (51 - n_cards) / 2)
    likelier = 0.0
    for other in range(len(weights)):
        each = weights[other] / (CLASS_SHARE[other] * N_COMBOS if by_class else 1)
        likelier += weights[other] * (0.5 * (each > density) + 0.5 * (each >= density))
    forecast.range_rank = likelier


@kernel
def _forecast(
    network: Network,
    hands: Records,
    seats: Records,
    rows: Records,
    inputs: Floats,
    mind: Record,
    board: Record,
    out: Records,
) -> None:
    starting, ranges = np.empty((MAX_SEATS, N_CLASSES)), np.empty((MAX_SEATS, N_COMBOS))
    embeddings = np.empty((N_COMBOS, EMBEDDING), np.float32)
    chances, by_size = np.empty((N_COMBOS, 3), np.float32), np.empty((N_COMBOS, N_SIZES), np.float32)
    streets = np.empty(MAX_SEATS, np.int64)  # the street that each seat's range is up to
    for index in range(len(rows)):
        row, forecast = rows[index], out[index]
        hand = hands[row.hand]
        seat, n_cards = row.seat - hand.first_seat, BOARD_SIZE[row.street]
        if row.step == 0:
            board.n_cards = 0
            for each in range(hand.n_seats):
                streets[each] = 0
                for kind in range(N_CLASSES):
                    starting[each, kind] = CLASS_SHARE[kind]
        if board.n_cards != n_cards:
            read_board(board, hand.boards[0], n_cards, as_bool(True))
            embed_all(network, mind, board, embeddings)
        if streets[seat] != row.street:
            for combo in range(N_COMBOS):
                kind = COMBO_CLASS[combo]
                weight = ranges[seat, combo] if streets[seat] else starting[seat, kind] / CLASS_SHARE[kind]
                ranges[seat, combo] = 0 if COMBO_MASKS[combo] & board.mask else weight
            streets[seat] = row.street
        weights, table = (ranges[seat], embeddings) if n_cards else (starting[seat], network.starting)

        for column in range(N_INPUTS):
            mind.inputs[column] = inputs[index, column]
        mind.options = row
        think(network, mind)
        weigh_choices(mind, table, weights, chances, forecast.triple)
        if row.size != NO_SIZE:
            weigh_sizes(mind, table, weights, chances, by_size, forecast.sizes)
            if row.sizes >> row.size & 1:
                narrow(weights, by_size, as_int(row.size))
        narrow(weights, chances, as_int(row.choice))

        cards = seats[row.seat].cards
        forecast.range_bits = forecast.range_rank = np.nan
        if cards[1] >= 0:
            true = as_int(COMBO_INDEX[cards[0], cards[1]])
            _score_range(weights, true if n_cards else as_int(COMBO_CLASS[true]), n_cards, forecast)


def forecast(network: Network, decisions: Decisions, *, which: NDArray[np.bool_] | None = None) -> Records:
    """Return a ``FORECAST`` for each decision, or for those of ``which``, which must keep hands whole."""
    rows, inputs = decisions.rows, decisions.inputs
    if which is not None and not which.all():
        rows, inputs = rows[which], inputs[which]
    out, batch = np.zeros(len(rows), FORECAST), decisions.batch
    _forecast(
        network, batch.hands, batch.seats, rows, inputs, np.zeros(1, MIND)[0], np.zeros(1, BOARD)[0], out
    )
    return out
