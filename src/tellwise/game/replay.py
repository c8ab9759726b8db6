"""The kernel behind ``verify``: replay staged hands, fill in what they leave open, and find their faults.

Order, prices and sums are checked strictly. The size and number of raises are not: sites differ in their
house rules, and a record of what they allowed is still a true record.
"""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from tellwise.game.batch import Record, Records
from tellwise.game.draft import ALL_IN, UNKNOWN
from tellwise.game.hand import BOARD_SIZE, MAX_BOARDS, MAX_CHIPS, MAX_SEATS, Move, Structure
from tellwise.game.payout import claim, pay_out, rank_seats
from tellwise.game.play import CALL, RAISE, move_of
from tellwise.game.rules import (
    NOBODY,
    begin,
    call_price,
    count_live,
    is_live,
    play_recorded,
    raise_bounds,
    raise_has_effect,
)
from tellwise.jit import as_int, kernel

DROPPED = -1
"""The move of an action that changes nothing, such as a check after everyone else is all-in."""


class Fault(IntEnum):
    NONE = 0
    AMOUNT_RANGE = 1
    NO_BLINDS = 2
    POSTS = 3
    REPEATED_CARD = 4
    OUT_OF_TURN = 5
    WRONG_STREET = 6
    WRONG_PRICE = 7
    OVER_STACK = 8
    AFTER_END = 9
    UNFINISHED = 10
    BOARD = 11
    PUT_IN = 12
    UNBALANCED = 13
    WRONG_WINNER = 14
    NO_WINNER = 15


VERDICT = np.dtype([("fault", "i8"), ("seat", "i8"), ("expected", "i8"), ("found", "i8")])


@kernel(inline="always")
def _fail(verdict: Record, fault: Fault, seat: int, expected: int, found: int) -> bool:
    verdict.fault, verdict.seat, verdict.expected, verdict.found = fault.value, seat, expected, found
    return False


@kernel
def _fill_terms(hand: Record, seats: Records, actions: Records) -> None:
    """Give the usual values to the terms that the record leaves open."""
    highest, last_blind = 0, hand.n_seats - 1
    for seat in range(hand.n_seats):
        if seats[seat].blind > highest:
            highest, last_blind = seats[seat].blind, seat
    limit = hand.structure == Structure.FIXED_LIMIT
    if hand.min_bet == UNKNOWN:
        hand.min_bet = hand.big_blind
    if hand.big_bet == UNKNOWN:
        hand.big_bet = hand.min_bet * (2 if limit else 1)
    if hand.max_bets == UNKNOWN:
        hand.max_bets = 4 if limit else 0
    if hand.bring_in == UNKNOWN:
        hand.bring_in = max(highest, hand.big_blind) if highest and not hand.bomb_pot else highest
    if hand.opener == UNKNOWN:
        hand.opener = (last_blind + 1) % hand.n_seats
        # Straddles from any seat, and posts to come in, make the record the better witness.
        for index in range(len(actions)):
            if actions[index].move != Move.LEAVE:
                hand.opener = actions[index].seat if actions[index].street <= 0 else hand.opener
                break


@kernel
def _check_setup(hand: Record, seats: Records, verdict: Record) -> bool:
    if min(hand.big_blind, hand.min_bet, hand.big_bet) <= 0:
        return _fail(verdict, Fault.NO_BLINDS, NOBODY, 0, 0)
    terms = (hand.small_blind, hand.big_blind, hand.min_bet, hand.big_bet, hand.bring_in, hand.cap)
    house = (hand.rake - UNKNOWN, hand.house_kept - UNKNOWN, hand.fees, hand.house_added)
    if min(terms + house) < 0 or max(terms + house) > MAX_CHIPS or not 0 <= hand.opener < hand.n_seats:
        return _fail(verdict, Fault.AMOUNT_RANGE, NOBODY, 0, 0)
    held = 0
    for index in range(hand.n_seats):
        seat = seats[index]
        amounts = (
            seat.stack,
            seat.ante,
            seat.dead_blind,
            seat.blind,
            seat.won - UNKNOWN,
            abs(seat.side_money),
        )
        if min(amounts) < 0 or max(amounts) > MAX_CHIPS:
            return _fail(verdict, Fault.AMOUNT_RANGE, index, 0, 0)
        posts = seat.ante + seat.dead_blind + seat.blind
        if posts > seat.stack or 0 < hand.cap < posts:
            return _fail(verdict, Fault.POSTS, index, seat.stack, posts)
        for slot in range(2):
            if seat.cards[slot] >= 0:
                if (held >> seat.cards[slot]) & 1:
                    return _fail(verdict, Fault.REPEATED_CARD, index, 0, seat.cards[slot])
                held |= 1 << seat.cards[slot]
    for board in range(hand.n_boards):
        out = held
        for slot in range(5):
            card = hand.boards[board, slot]
            if card >= 0:
                if (out >> card) & 1:
                    return _fail(verdict, Fault.REPEATED_CARD, NOBODY, 0, card)
                out |= 1 << card
    return True


@kernel
def _size_action(state: Record, action: Record, verdict: Record) -> bool:
    """Name and size the actor's check, call, bet or raise."""
    seat = state.actor
    before, price = state.street_bet[seat], call_price(state)
    everything = before + state.stack[seat]
    passive = action.move == Move.CHECK or action.move == Move.CALL
    to = before + action.paid if action.to == UNKNOWN and action.paid != UNKNOWN else action.to
    if action.move == Move.CHECK:
        to = before
    elif to == UNKNOWN:
        if passive:
            to = before + price
        elif action.move == ALL_IN:
            to = everything
        elif state.structure == Structure.FIXED_LIMIT:
            to = raise_bounds(state)[0]
    if to > everything:
        return _fail(verdict, Fault.OVER_STACK, seat, state.stack[seat], to - before)
    if to < before + price or (passive and to > state.bet):
        return _fail(verdict, Fault.WRONG_PRICE, seat, price, max(0, to - before))
    raises = to > state.bet and raise_has_effect(state)
    if not raises:  # chips that nobody can match would only come back
        state.returned[seat] += to - before - price
        to = before + price
    action.move = move_of(state, as_int(RAISE if raises else CALL))
    action.to, action.paid, action.all_in = to, to - before, to == everything
    return True


@kernel
def _replay_action(state: Record, action: Record, won: int, verdict: Record) -> bool:
    seat = as_int(action.seat)
    if action.move == Move.FOLD or action.move == Move.LEAVE:
        if not is_live(state, seat) or count_live(state) == 1 or (state.actor == NOBODY and won > 0):
            action.move = DROPPED
            return True
        if seat != state.actor or (action.street != UNKNOWN and action.street != state.street):
            action.move = Move.LEAVE.value
        action.to, action.paid = state.street_bet[seat], 0
    elif state.actor == NOBODY or state.stack[seat] == 0 or 0 <= action.street < state.street:
        idle = action.move == Move.CHECK or (action.move == Move.CALL and max(action.to, action.paid) <= 0)
        completes = action.move == Move.CALL and state.actor == NOBODY and state.stack[seat] > 0
        if not is_live(state, seat) or not (idle or (completes and state.street == 0)):
            return _fail(verdict, Fault.AFTER_END, seat, 0, 0)
        if not idle:  # a blind who tops up against a shorter all-in gets it all back
            state.returned[seat] += max(0, action.paid)
        action.move = DROPPED
        return True
    elif seat != state.actor:
        return _fail(verdict, Fault.OUT_OF_TURN, seat, state.actor, 0)
    elif action.street > state.street:
        return _fail(verdict, Fault.WRONG_STREET, seat, 0, 0)
    elif not _size_action(state, action, verdict):
        return False
    action.street = state.street
    play_recorded(state, action)
    return True


@kernel
def _check_sums(state: Record, hand: Record, seats: Records, includes_uncalled: int, verdict: Record) -> bool:
    """Bring each seat's ``put_in`` and ``won`` to the terms of ``Seat``, and balance the hand."""
    stated, returned = 0, 0
    for seat in range(hand.n_seats):
        stated += seats[seat].won
        returned += state.returned[seat]
    taken = max(0, hand.rake) + hand.fees + max(0, hand.house_kept)
    if includes_uncalled == UNKNOWN:
        includes_uncalled = returned > 0 and stated + taken > state.pot
    pot, won = hand.house_added, 0
    for index in range(hand.n_seats):
        seat = seats[index]
        back = state.returned[index] if includes_uncalled else 0
        put_in = state.dead[index] + state.wagered[index]
        if hand.exact and seat.put_in != UNKNOWN and seat.put_in != put_in + back:
            return _fail(verdict, Fault.PUT_IN, index, put_in + back, seat.put_in)
        if seat.won < back:
            return _fail(verdict, Fault.UNBALANCED, index, back, seat.won)
        seat.put_in = put_in if hand.exact or seat.put_in == UNKNOWN else seat.put_in - back
        seat.won -= back
        pot += seat.put_in
        won += seat.won
    rest = pot - won - taken
    if hand.house_kept == UNKNOWN:
        hand.house_kept = max(0, rest)
    if hand.rake == UNKNOWN:
        hand.rake = rest if 0 <= rest <= pot // 8 + hand.big_blind and won > 0 else 0
    accounted = won + hand.rake + hand.fees + hand.house_kept
    return accounted == pot or _fail(verdict, Fault.UNBALANCED, NOBODY, pot, accounted)


@kernel
def _settle(
    state: Record, hand: Record, seats: Records, claims: Record, ranks: NDArray[np.int64], verdict: Record
) -> bool:
    """Check the end of a finished hand: its board, its sums and its winners."""
    showdown = count_live(state) > 1
    last_card = 4 if showdown else BOARD_SIZE[state.street] - 1
    if state.actor != NOBODY:
        return _fail(verdict, Fault.UNFINISHED, state.actor, 0, 0)
    for board in range(hand.n_boards):
        if last_card >= 0 and hand.boards[board, last_card] < 0:
            return _fail(verdict, Fault.BOARD, NOBODY, 0, 0)
        for slot in range(last_card + 1, 5):  # rabbit hunting is no part of the hand
            hand.boards[board, slot] = -1
    if not showdown:
        hand.n_boards = 1
    due, ranks = ranks[MAX_BOARDS], ranks[: hand.n_boards]
    rank_seats(hand, seats, ranks)
    by_cards, any_cards, decidable = False, False, hand.exact
    for seat in range(hand.n_seats):
        by_cards |= seats[seat].won == UNKNOWN
    for index in range(hand.n_seats):
        seat = seats[index]
        seat.showdown = showdown and is_live(state, index)
        if seat.showdown and not seat.shown and seat.won <= 0 and not by_cards:
            for board in range(hand.n_boards):  # mucked, whatever it was
                ranks[board, index] = 0
        elif seat.showdown:
            decidable &= ranks[0, index] > 0
            any_cards |= ranks[0, index] > 0
    if by_cards:
        if showdown and not any_cards:
            return _fail(verdict, Fault.NO_WINNER, NOBODY, 0, 0)
        hand.rake = min(max(0, hand.rake), state.pot)
        if claims.whole_antes:  # dead money that is nobody's makes no side pot
            for seat in range(hand.n_seats):
                state.dead[seat] = 0
        pay_out(state, ranks, min(hand.rake + hand.fees, state.pot), due)
        for seat in range(hand.n_seats):
            seats[seat].won = due[seat]
            state.dead[seat] = seats[seat].ante + seats[seat].dead_blind
    if not _check_sums(state, hand, seats, 0 if by_cards else as_int(claims.won_includes_uncalled), verdict):
        return False
    pay_out(state, ranks, as_int(0), due)
    for seat in range(hand.n_seats):
        most = claim(state, seat) if hand.exact else MAX_CHIPS
        if showdown and decidable and any_cards:  # sites round split pots in their own ways
            most = min(most, due[seat] + hand.big_blind)
        if state.wagered[seat] == 0 and due[seat] > 0:  # some rules give a short ante all the others in full
            for other in range(hand.n_seats):
                most += max(0, state.dead[other] - state.dead[seat])
        if seats[seat].won > (most if is_live(state, seat) else 0):
            return _fail(verdict, Fault.WRONG_WINNER, seat, due[seat], seats[seat].won)
    return True


@kernel
def replay(
    hands: Records,
    all_seats: Records,
    all_actions: Records,
    claims: Records,
    state: Record,
    verdicts: Records,
) -> None:
    """Complete the arrays of a staged batch in place, and give each hand a ``VERDICT``."""
    scratch = np.zeros((MAX_BOARDS + 1, MAX_SEATS), np.int64)
    for index in range(len(hands)):
        hand, verdict = hands[index], verdicts[index]
        seats = all_seats[hand.first_seat : hand.first_seat + hand.n_seats]
        actions = all_actions[hand.first_action : hand.first_action + hand.n_actions]
        _fill_terms(hand, seats, actions)
        sound = _check_setup(hand, seats, verdict)
        if sound:
            begin(state, hand, seats)
        for step in range(len(actions)):
            sound = sound and _replay_action(state, actions[step], seats[actions[step].seat].won, verdict)
        if sound and claims[index].finished:
            _settle(state, hand, seats, claims[index], scratch, verdict)
        elif sound:
            hand.rake = 0
            for seat in range(hand.n_seats):
                seats[seat].put_in, seats[seat].won = state.dead[seat] + state.wagered[seat], 0
