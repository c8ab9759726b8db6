"""The policy's forecast of every decision of many recorded hands, in one kernel."""

import math

import numpy as np
from numpy.typing import NDArray

from tellwise.cards.combos import COMBO_CLASS, COMBO_INDEX, COMBO_MASKS, N_CLASSES, N_COMBOS, Weights
from tellwise.features.board import BOARD, read_board
from tellwise.features.decisions import Decisions
from tellwise.features.inputs import N_INPUTS
from tellwise.features.sizes import N_SIZES, NO_SIZE
from tellwise.features.starting_hands import CLASS_SHARE
from tellwise.game.batch import Record, Records
from tellwise.game.hand import BOARD_SIZE, MAX_SEATS
from tellwise.jit import as_bool, as_int, kernel
from tellwise.models.policy.network import (
    ACTIVATIONS,
    EMBEDDING,
    Floats,
    Network,
    apply_shift,
    forward,
)
from tellwise.models.policy.strategy import STRATEGY, embed_all, narrow, weigh_choices, weigh_sizes

FORECAST = np.dtype(
    [
        ("triple", "f8", (3,)),  # fold, check or call, bet or raise
        ("sizes", "f8", (N_SIZES,)),  # given a bet or raise; filled only where one was made
        ("range_bits", "f8"),  # NaN unless both hole cards are known
        ("range_rank", "f8"),  # weight of the combos likelier than the true one, equals counting half
    ]
)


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
    out: Records,
    activations: Record,
    board: Record,
    strategy: Record,
) -> None:
    starting, ranges = np.empty((MAX_SEATS, N_CLASSES)), np.empty((MAX_SEATS, N_COMBOS))
    embeddings = np.empty((N_COMBOS, EMBEDDING), np.float32)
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
            embed_all(network, activations, board, embeddings)
        if streets[seat] != row.street:
            for combo in range(N_COMBOS):
                kind = COMBO_CLASS[combo]
                weight = ranges[seat, combo] if streets[seat] else starting[seat, kind] / CLASS_SHARE[kind]
                ranges[seat, combo] = 0 if COMBO_MASKS[combo] & board.mask else weight
            streets[seat] = row.street
        weights, table = (ranges[seat], embeddings) if n_cards else (starting[seat], network.starting)

        for column in range(N_INPUTS):
            activations.inputs[column] = inputs[index, column]
        activations.options = row
        forward(network, activations)
        apply_shift(activations)
        weigh_choices(activations, table, weights, strategy)
        for choice in range(3):
            forecast.triple[choice] = strategy.choice_frequencies[choice]
        size = as_int(NO_SIZE)
        if row.size != NO_SIZE:
            weigh_sizes(activations, table, weights, strategy)
            for each in range(N_SIZES):
                forecast.sizes[each] = strategy.size_frequencies[each]
            if row.sizes >> row.size & 1:
                size = as_int(row.size)
        narrow(weights, strategy, as_int(row.choice), size)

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
    scratch = (np.zeros(1, dtype)[0] for dtype in (ACTIVATIONS, BOARD, STRATEGY))
    _forecast(network, batch.hands, batch.seats, rows, inputs, out, *scratch)
    return out
