"""Hands as a table with a row for each decision, holding the line that led to it. The library caches it."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from tellwise.analysis.stats.rows import SETTING, groups, seat_keys
from tellwise.cards.classes import NO_KIND, kinds_of
from tellwise.cards.combos import COMBO_CLASS, COMBO_INDEX, COMBO_MASKS
from tellwise.features.betting import BETTING, advance_recorded, begin_betting, main_rival
from tellwise.features.sizes import NO_SIZE, pot_share, size_of
from tellwise.game.batch import HandBatch, Record, Records
from tellwise.game.hand import BOARD_SIZE, MAX_SEATS, Move, Street
from tellwise.game.rules import NOBODY, call_price, is_live
from tellwise.jit import as_int, kernel
from tellwise.library.cached_tables import CachedTables
from tellwise.library.matching import effective_stacks, seat_settings
from tellwise.library.questions.lines import (
    BAND_OF_SIZE,
    DIGIT_BITS,
    FIRST_BET,
    KEPT_MOVES,
    LINES,
    N_BANDS,
    NO_BAND,
    OPPONENT,
)
from tellwise.library.questions.textures import textures_of
from tellwise.library.segments import Segment

NO_ANSWER = -1

_ROW = np.dtype(
    [
        ("lines", "i8", (len(Street),)),
        ("seat_row", "i4"),  # of the batch's seats
        ("size", "f4"),  # of a bet or raise: in big blinds before the flop, then as a share of the pot
        ("step", "i2"),
        ("street", "i1"),
        ("digit", "i1"),  # the move, as in a stored line
        ("answer", "i1"),  # the strongest ``Move`` of the opponents before the player's next on this street
        ("raises", "i1"),  # before the flop, so far; 3 stands for more too
        ("opponents", "i1"),  # those still in; before the flop, only those who have called or raised
        ("rival", "i1"),  # the seat of the chief opponent
        ("raiser", "?"),  # made the last raise before the flop
        ("last", "?"),  # acts after all of ``opponents`` from the flop on
    ],
    align=True,
)
_BANDS = np.array(BAND_OF_SIZE)
_LAST_DIGIT, _KEPT_DIGITS = (1 << DIGIT_BITS) - 1, (1 << DIGIT_BITS * (KEPT_MOVES - 1)) - 1


@kernel
def _digit(state: Record, move: int, to: int) -> int:
    if move < Move.BET:  # a fold where a check is free counts as a check
        return (move if call_price(state) else Move.CHECK.value) + 1
    size = size_of(state, to)
    return FIRST_BET + N_BANDS * (move == Move.RAISE) + (NO_BAND if size == NO_SIZE else _BANDS[size])


@kernel
def _seen_by_other(line: int, digit: int) -> int:
    """Return an opponent's line after a move that is not a fold."""
    last = line & _LAST_DIGIT
    if last > OPPONENT:
        if digit < FIRST_BET:
            return line
        if last < OPPONENT + FIRST_BET:
            line >>= DIGIT_BITS
    return (line & _KEPT_DIGITS) << DIGIT_BITS | digit + OPPONENT


@kernel
def _note_company(row: Record, betting: Record) -> None:
    state = betting.state
    row.raises, row.raiser = min(betting.n_raises[0], 3), betting.aggressor[0] == state.actor
    row.opponents, row.last, row.rival = 0, True, NOBODY
    for seat in range(state.n_seats):
        entered = state.street or betting.calls[0, seat] + betting.raises[0, seat]
        if seat != state.actor and is_live(state, seat) and entered:
            row.opponents += 1
            row.last &= seat < state.actor
            row.rival = seat
    if row.opponents > 1 and (state.street or row.raises):
        row.rival = main_rival(betting)


@kernel
def _walk(
    hands: Records,
    seats: Records,
    actions: Records,
    betting: Record,
    lines: NDArray[np.int64],
    latest: NDArray[np.int64],
    rows: Records,
) -> None:
    """``lines[seat, street]`` and each seat's ``latest`` row are scratch."""
    size, state = 0, betting.state
    for index in range(len(hands)):
        hand, first = hands[index], size
        begin_betting(betting, hand, seats[hand.first_seat : hand.first_seat + hand.n_seats])
        for seat in range(hand.n_seats):
            latest[seat] = -1
            for street in range(4):
                lines[seat, street] = 0
        for at in range(hand.first_action, hand.first_action + hand.n_actions):
            action = actions[at]
            actor, move, street = as_int(action.seat), as_int(action.move), state.street
            if move != Move.LEAVE:
                row, digit = rows[size], _digit(state, move, action.to)
                row.seat_row, row.step, row.street = hand.first_seat + actor, size - first, street
                row.digit, row.answer = digit, NO_ANSWER
                if move >= Move.BET:
                    row.size = pot_share(state, action.to) if street else action.to / hand.big_blind
                _note_company(row, betting)
                for each in range(4):
                    row.lines[each] = lines[actor, each]
                for seat in range(hand.n_seats):
                    if seat != actor and is_live(state, seat):
                        if move != Move.FOLD:
                            lines[seat, street] = _seen_by_other(lines[seat, street], digit)
                        if latest[seat] >= 0 and rows[latest[seat]].street == street:
                            rows[latest[seat]].answer = max(rows[latest[seat]].answer, move)
                lines[actor, street] = (lines[actor, street] & _KEPT_DIGITS) << DIGIT_BITS | digit
                latest[actor] = size
                size += 1
            advance_recorded(betting, action)


def decision_lines(batch: HandBatch) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Return the seatings, and a row for each decision in the order of play.

    A seating is a ``player``, ``hero`` and ``SETTING``, with the hands ``dealt``. A decision has the
    index of its ``seating``, its ``hand`` and ``seat``, the fields of ``_ROW``, the position that it is
    ``against``, the effective ``depth``, the board's ``texture``, and where the cards are known their
    ``combo`` and their ``holding``: the starting hand before the flop, then the kind.
    """
    rows = np.zeros(np.count_nonzero(batch.actions["move"] != Move.LEAVE), _ROW)
    scratch = np.zeros((MAX_SEATS, len(Street)), np.int64), np.zeros(MAX_SEATS, np.int64)
    _walk(batch.hands, batch.seats, batch.actions, np.zeros(1, BETTING)[0], *scratch, rows)

    seats = seat_settings(batch).with_columns(player=seat_keys(batch), hero=batch.seats["hero"].copy())
    seatings, seating = groups(seats, ("player", "hero", *SETTING))
    own = rows["seat_row"]
    hand, boards = batch.hand_of_seats()[own], batch.hands["boards"][:, 0]
    has_rival, rival = rows["rival"] != NOBODY, batch.hands["first_seat"][hand] + rows["rival"]
    cards = batch.seats["cards"][own]
    combo = np.where(cards.min(axis=1) >= 0, COMBO_INDEX[cards[:, 0], cards[:, 1]], -1).astype(np.int16)
    plain = [name for name in _ROW.names or () if name not in ("lines", "seat_row", "rival")]
    decisions = seats["hand", "seat"][own].with_columns(
        **{name: np.ascontiguousarray(rows[name]) for name in plain},
        **{name: np.ascontiguousarray(rows["lines"][:, street]) for street, name in enumerate(LINES)},
        seating=seating[own],
        against=np.where(has_rival, seats["position"].to_numpy()[rival], -1).astype(np.int8),
        against_hero=has_rival & batch.seats["hero"][rival],
        depth=effective_stacks(batch)[own],
        texture=textures_of(boards)[hand],
        combo=combo,
        holding=_holdings(combo, boards[hand], rows["street"]),
    )
    return seatings.with_columns(dealt=np.bincount(seating, minlength=len(seatings))), decisions


def _holdings(combo: NDArray[np.int16], boards: NDArray[np.int8], street: Records) -> NDArray[np.int16]:
    holding = np.where(combo >= 0, COMBO_CLASS[combo], NO_KIND).astype(np.int16)
    known = (combo >= 0) & (street > 0)
    cards = boards[known].astype(np.int64)
    dealt = np.arange(cards.shape[1]) < np.array(BOARD_SIZE)[street[known], None]
    masks = (dealt << 16 * (cards & 3) + (cards >> 2).clip(0)).sum(axis=1)
    holding[known] = kinds_of(COMBO_MASKS[combo[known]], masks)
    return holding


class PartLines:
    """Reads the tables of ``decision_lines`` for a part."""

    def __init__(self, segment: Segment) -> None:
        self.segment, self._tables = segment, CachedTables(segment, "lines", _by_street)

    def seatings(self) -> pl.DataFrame:
        return self._tables["seatings"]

    def decisions(self, street: Street) -> pl.DataFrame:
        return self._tables[LINES[street]]


def _by_street(batch: HandBatch) -> dict[str, pl.DataFrame]:
    seatings, decisions = decision_lines(batch)
    tables = {"seatings": seatings}
    for street in Street:
        later = LINES[street + 1 :] if street else (*LINES[1:], "texture")
        tables[LINES[street]] = decisions.filter(pl.col("street") == int(street)).drop("street", *later)
    return tables
