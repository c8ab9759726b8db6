"""The decisions of many hands as arrays, each described by what was public before it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tellwise.features.betting import BETTING, advance_recorded, begin_betting
from tellwise.features.board import BOARD, read_board
from tellwise.features.habits import Reads, learn_hand
from tellwise.features.history import HabitIndex, History
from tellwise.features.inputs import N_INPUTS, fill_inputs
from tellwise.features.sizes import NO_SIZE, possible_sizes, size_of
from tellwise.features.spots import spot_of
from tellwise.game.batch import HandBatch, Record, Records
from tellwise.game.hand import BOARD_SIZE, Move
from tellwise.game.play import CHOICE_OF_MOVE, RAISE
from tellwise.game.rules import call_price, can_raise
from tellwise.jit import as_bool, kernel

DECISION = np.dtype(
    [
        ("hand", "i4"),  # index into the batch
        ("seat", "i4"),  # index into the batch's seats
        ("hands_seen", "i4"),  # of this player, before this hand
        ("shift", "f4", (2,)),  # of the logits of folding and raising; 0 until a model has corrected them
        ("step", "i2"),
        ("sizes", "i2"),  # a bit for each class of size that was possible
        ("street", "i1"),
        ("spot", "i1"),
        ("move", "i1"),
        ("choice", "i1"),
        ("size", "i1"),
        ("facing", "?"),
        ("can_raise", "?"),
    ],
    align=True,
)


@dataclass(frozen=True, slots=True, eq=False)
class Decisions:
    """``DECISION`` rows in the order of play, and the inputs of each."""

    batch: HandBatch
    rows: Records
    inputs: NDArray[np.float32]


def describe(
    batch: HandBatch, history: History, *, wanted: NDArray[np.bool_] | None = None, learn: bool = True
) -> Decisions:
    """Describe the decisions of the ``wanted`` hands, by default all.

    With ``learn``, every hand joins ``history`` once it is described, so the hands must be in time order.
    """
    wanted = np.ones(len(batch), bool) if wanted is None else wanted
    count = np.count_nonzero(wanted[batch.hand_of_actions()] & (batch.actions["move"] != Move.LEAVE))
    rows, inputs = np.zeros(count, DECISION), np.empty((count, N_INPUTS), np.float32)
    scratch = np.zeros(1, BETTING)[0], np.zeros(1, BOARD)[0]
    arrays = batch.hands, batch.seats, batch.actions
    _describe(history.index(batch), *arrays, wanted, learn, rows, inputs, *scratch)
    return Decisions(batch, rows, inputs)


def has_size(rows: Records) -> NDArray[np.bool_]:
    """Mark the ``DECISION`` rows that are a bet or raise of a size that the rules made possible."""
    return (rows["size"] != NO_SIZE) & (rows["sizes"] >> rows["size"].clip(0) & 1 == 1)


@kernel
def note_options(row: Record, betting: Record) -> None:
    """Fill the fields of a ``DECISION`` that are known before it is taken."""
    state = betting.state
    row.street, row.spot, row.sizes = state.street, spot_of(betting), possible_sizes(state)
    row.facing, row.can_raise = call_price(state) > 0, can_raise(state)


@kernel
def _describe(
    lookup: HabitIndex,
    hands: Records,
    all_seats: Records,
    all_actions: Records,
    wanted: NDArray[np.bool_],
    learn: bool,
    rows: Records,
    inputs: NDArray[np.float32],
    betting: Record,
    board: Record,
) -> None:
    count = 0
    for index in range(len(hands)):
        hand, pool, first = hands[index], lookup.pools[lookup.pool_rows[index]], count
        seats = all_seats[hand.first_seat : hand.first_seat + hand.n_seats]
        habits = lookup.player_rows[hand.first_seat : hand.first_seat + hand.n_seats]
        actions = all_actions[hand.first_action : hand.first_action + hand.n_actions]
        reads = Reads(lookup.players, habits, pool, hand.time)
        begin_betting(betting, hand, seats)
        board.n_cards = -1
        for position in range(len(actions) if wanted[index] else 0):
            action = actions[position]
            if action.move != Move.LEAVE:
                if board.n_cards != BOARD_SIZE[action.street]:
                    read_board(board, hand.boards[0], BOARD_SIZE[action.street], as_bool(False))
                fill_inputs(inputs[count], betting, board, reads)
                row = rows[count]
                note_options(row, betting)
                row.hand, row.seat, row.step = index, hand.first_seat + action.seat, count - first
                row.hands_seen = lookup.players[habits[action.seat]].hands
                row.move, row.choice = action.move, CHOICE_OF_MOVE[action.move]
                row.size = size_of(betting.state, action.to) if row.choice == RAISE else NO_SIZE
                count += 1
            advance_recorded(betting, action)
        if learn:
            learn_hand(lookup.players, habits, pool, hand, seats, actions, betting, board)
