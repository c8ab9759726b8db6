"""The rules of the statistics: for each decision, which of them had a chance, and which it counts for."""

from collections import namedtuple
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tellwise.analysis.stats.definitions import INDEX, STATS
from tellwise.features.betting import BETTING, advance_recorded, begin_betting
from tellwise.game.batch import HandBatch, Record, Records
from tellwise.game.hand import MAX_SEATS, POSITIONS, Move, Street
from tellwise.game.payout import claim
from tellwise.game.play import CHOICE_OF_MOVE
from tellwise.game.rules import NOBODY, call_price, can_raise, count_live, is_live
from tellwise.jit import kernel

NO_STEP = -1
FLAGS = np.dtype(
    [
        ("seat", "i8"),  # row of ``HandBatch.seats``
        ("step", "i2"),  # NO_STEP for a player who had no decision
        ("pot", "f4"),  # before the decision, in big blinds
        ("chances", "i8"),  # a bit for each statistic
        ("counts", "i8"),
    ],
    align=True,
)
ALL_IN = np.dtype([("street", "i8"), ("reach", "i8", (MAX_SEATS,))])
"""The street on which a hand's betting ended, and the most that each seat at showdown could win."""

_SEAT_ROWS = np.dtype([("first", "i8"), ("last", "i8"), ("entered", "i8"), ("raised", "i8")])
"""A seat's rows so far, or -1. ``raised`` is its first preflop raise, else its first chance of one."""
_Bits = namedtuple("_Bits", list(INDEX))  # type: ignore[misc]
_BIT: Any = _Bits(*(1 << index for index in INDEX.values()))
_STREET_SHIFT = INDEX["cbet_turn"] - INDEX["cbet_flop"]
_COUNTED_BY_CHOICE = np.array(
    [
        sum(1 << INDEX[key] for key, stat in STATS.items() if stat.counts == choice)
        for choice in ("fold", "call", "raise")
    ]
)


def flag_decisions(batch: HandBatch) -> tuple[Records, Records]:
    """Return ``FLAGS`` rows hand by hand, at least one for each seat, and an ``ALL_IN`` row for each hand."""
    rows, all_ins = np.zeros(len(batch.actions) + len(batch.seats), FLAGS), np.zeros(len(batch), ALL_IN)
    scratch = np.zeros(1, BETTING)[0], np.zeros(MAX_SEATS, _SEAT_ROWS)
    big_blind_first = batch.positions()[batch.hands["first_seat"]] == POSITIONS.index("BB")
    size = _flag_hands(batch.hands, batch.seats, batch.actions, big_blind_first, *scratch, rows, all_ins)
    return rows[:size], all_ins


@kernel
def _steals_from(seat: int, n_seats: int, small_blind: int) -> bool:
    """The big blind is first in only against a straddle or a post."""
    return seat <= small_blind + 1 or seat >= n_seats - 2


@kernel
def preflop_chances(betting: Record, small_blind: int, three_bettor: int) -> int:
    """``small_blind`` is that seat, or -1 where the big blind is the first seat."""
    state = betting.state
    seat, n_raises, may_raise = state.actor, betting.n_raises[0], can_raise(state)
    called, raised = betting.calls[0, seat] > 0, betting.raises[0, seat] > 0
    if n_raises == 0:
        if betting.n_limpers:
            raising = _BIT.isolate
        else:
            raising = _BIT.steal if _steals_from(seat, state.n_seats, small_blind) else _BIT.open
        return _BIT.limp * (call_price(state) > 0) | raising * may_raise
    if n_raises == 1:
        stolen = _steals_from(betting.aggressor[0], state.n_seats, small_blind)
        blind = seat <= small_blind + 1 or betting.posted[seat] > 1
        defends = stolen and blind and betting.n_limpers + betting.n_callers == 0
        answer = _BIT.limp_fold if called else _BIT.fold_to_steal if defends else _BIT.call_open
        return answer | (_BIT.three_bet | _BIT.squeeze * (betting.n_callers > 0)) * may_raise
    if n_raises == 2:
        raising = _BIT.four_bet | _BIT.four_bet_plus | _BIT.four_bet_after_open * raised
        return _BIT.fold_to_any_three_bet | _BIT.fold_to_three_bet * raised | raising * may_raise
    folding = _BIT.fold_to_any_four_bet | _BIT.fold_to_four_bet * (seat == three_bettor)
    return folding * (n_raises == 3) | _BIT.four_bet_plus * may_raise


@kernel
def _flag_shoves(betting: Record, action: Record, row: Record) -> None:
    """A shove is a raise for the effective stack: the player's own, or the largest that could still call."""
    state, n_raises = betting.state, betting.n_raises[0]
    seat, deepest = state.actor, 0
    for other in range(state.n_seats):
        if other != seat and is_live(state, other):
            deepest = max(deepest, state.stack[other] + state.street_bet[other])
    if n_raises and (state.stack[betting.aggressor[0]] == 0 or call_price(state) >= state.stack[seat]):
        row.chances |= _BIT.call_shove
        row.counts |= _BIT.call_shove * (action.move != Move.FOLD)
    elif can_raise(state) and (n_raises == 1 or n_raises + betting.n_limpers == 0):
        bit = _BIT.reshove if n_raises else _BIT.open_shove
        row.chances |= bit
        row.counts |= bit * (action.move >= Move.BET and (action.all_in or action.to >= deepest))


@kernel
def _note_entry(betting: Record, seat_rows: Record, move: int, row: int) -> int:
    """Note a preflop decision, and return whichever of VPIP and PFR it is the first to count for."""
    enters = seat_rows.entered < 0 and move >= Move.CALL
    raises = move >= Move.BET and not betting.raises[0, betting.state.actor]
    if enters:
        seat_rows.entered = row
    if raises or (seat_rows.raised < 0 and can_raise(betting.state)):
        seat_rows.raised = row
    return _BIT.vpip * enters | _BIT.pfr * raises


@kernel
def _postflop_chances(betting: Record, move: int, cbettor: int) -> int:
    """``cbettor`` is who may make this street's c-bet, or has made it."""
    state = betting.state
    seat, street, may_raise = state.actor, state.street, can_raise(state)
    overall = _BIT.afq * (move != Move.CHECK) | _BIT.af * (move >= Move.CALL)
    leader = betting.aggressor[street - 1]
    if betting.n_raises[street] == 0:
        if seat == cbettor:
            own = _BIT.cbet_flop
        elif leader > seat and is_live(state, leader) and state.stack[leader] > 0:
            own, overall = _BIT.donk_flop, overall | _BIT.donk
        else:
            own = _BIT.stab_flop
    else:
        own = _BIT.fold_to_raise_flop * (betting.raises[street, seat] > 0)
        if betting.n_raises[street] == 1:
            own |= _BIT.fold_to_cbet_flop if betting.aggressor[street] == cbettor else _BIT.fold_to_bet_flop
        if may_raise and betting.calls[street, seat] + betting.raises[street, seat] == 0:
            if betting.checks[street, seat]:
                own, overall = own | _BIT.check_raise_flop, overall | _BIT.check_raise
            elif betting.n_raises[street] == 1:
                own |= _BIT.raise_flop
    return overall | own << _STREET_SHIFT * (street - 1)


@kernel
def _cbettor(betting: Record) -> int:
    """The last preflop raiser, as long as theirs has been the only bet on each street since."""
    seat = betting.aggressor[0]
    for street in range(1, betting.state.street):
        if betting.n_raises[street] != 1 or betting.aggressor[street] != seat:
            return NOBODY
    return seat


@kernel
def _flag_outcome(rows: Records, seat_rows: Record, seat: Record, could_enter: bool, saw_flop: bool) -> None:
    """Flag what counts once a hand: on the decision that settled it, else on the seat's first or last."""
    rows[seat_rows.entered if seat_rows.entered >= 0 else seat_rows.first].chances |= _BIT.vpip * could_enter
    if seat_rows.raised >= 0:
        rows[seat_rows.raised].chances |= _BIT.pfr
    last = rows[seat_rows.last]
    last.chances |= _BIT.bb_per_100 | _BIT.adjusted_bb_per_100
    last.chances |= (_BIT.wtsd | _BIT.wwsf) * saw_flop | _BIT.wsd * seat.showdown
    last.counts |= _BIT.wtsd * seat.showdown | (_BIT.wsd | _BIT.wwsf) * (seat.won > 0) & last.chances


@kernel
def _flag_hands(
    hands: Records,
    all_seats: Records,
    actions: Records,
    big_blind_first: NDArray[np.bool_],
    betting: Record,
    seat_rows: Records,
    rows: Records,
    all_ins: Records,
) -> int:
    size, state = 0, betting.state
    for index in range(len(hands)):
        hand = hands[index]
        seats = all_seats[hand.first_seat : hand.first_seat + hand.n_seats]
        begin_betting(betting, hand, seats)
        small_blind = -1 if big_blind_first[index] else 0
        for seat in range(hand.n_seats):
            seat_rows[seat].first = seat_rows[seat].last = seat_rows[seat].entered = seat_rows[
                seat
            ].raised = -1
        step, three_bettor, at_flop = 0, NOBODY, state.live
        for at in range(hand.first_action, hand.first_action + hand.n_actions):
            action = actions[at]
            move, own, row = action.move, seat_rows[action.seat], rows[size]
            if move != Move.LEAVE:
                row.seat, row.step = hand.first_seat + action.seat, step
                row.pot = state.pot / hand.big_blind
                if state.street == Street.PREFLOP:
                    row.chances = preflop_chances(betting, small_blind, three_bettor)
                    row.counts = _note_entry(betting, own, move, size)
                    _flag_shoves(betting, action, row)
                    if betting.n_raises[0] == 1 and move == Move.RAISE:
                        three_bettor = state.actor
                else:
                    row.chances = _postflop_chances(betting, move, _cbettor(betting))
                row.counts |= row.chances & _COUNTED_BY_CHOICE[CHOICE_OF_MOVE[move]]
                own.first, own.last = size if own.first < 0 else own.first, size
                size, step = size + 1, step + 1
            advance_recorded(betting, action)
            if action.street == Street.PREFLOP:
                at_flop = state.live

        all_ins[index].street = state.street
        for seat in range(hand.n_seats):
            own = seat_rows[seat]
            walk = own.first < 0 and is_live(state, seat) and count_live(state) == 1 and not state.street
            if own.first < 0:
                rows[size].seat, rows[size].step = hand.first_seat + seat, NO_STEP
                own.first = own.last = size
                size += 1
            saw_flop = hand.boards[0, 0] >= 0 and at_flop >> seat & 1 == 1
            _flag_outcome(rows, own, seats[seat], not (walk or hand.bomb_pot), saw_flop)
            if seats[seat].showdown:
                all_ins[index].reach[seat] = claim(state, seat)
    return size
