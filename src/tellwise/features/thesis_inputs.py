"""The kernels that compute the 22 inputs of Goebels (2008), section 5.2.3.

Like the thesis, they use no single amounts: stacks are those at the start of the hand, and the pot is that at
the start of the street. All lie between 0 and 1:

Stage: 0, 0.5 and 1 for flop, turn and river.
Queen, King, Ace, PairOnBoard: whether the board shows one.
Colour: the most cards of one suit, over 5. Straight: whether three board ranks lie within five.
PlayersDealtCards, PCActive: the players dealt in, and those who have not folded, over 10.
NumberBets: 0, 0.5 and 1 for no, one and more bets on this street. Potsize: the pot over all stacks.
Position: the share of the other active players who act before this one.
Blind, BetLastRound: whether the player posted a blind; whether they bet or raised on the street before.
Bankroll, BankrollActiveChipleader: their stack over the largest, and over the largest active one.
BankrollActiveLowstack: the smallest active stack over theirs.
ChipleaderInGame, PlayerChipleader: whether the largest stack is active; whether it is this player's.
Playfrequency: the share of earlier hands in which the player saw the flop.
Betfrequency: the share of earlier flops, turns and rivers played on which the player bet or raised.
AggressivePlayerBehind: whether an active player who acts later has a bet frequency above the threshold.
"""

import numpy as np

from tellwise.game.batch import Record, Records
from tellwise.game.hand import BOARD_SIZE, MAX_SEATS, Move, Street
from tellwise.game.rules import begin, call_price, count_live, is_live, play_recorded
from tellwise.jit import kernel

INPUTS = (
    *("Stage", "Queen", "King", "Ace", "PairOnBoard", "Colour", "Straight"),
    *("PlayersDealtCards", "PCActive", "ChipleaderInGame", "Potsize", "AggressivePlayerBehind", "NumberBets"),
    *("Position", "Bankroll", "Blind", "BetLastRound", "PlayerChipleader"),
    *("BankrollActiveChipleader", "BankrollActiveLowstack", "Playfrequency", "Betfrequency"),
)
ROW = np.dtype([(name, "f4") for name in INPUTS])
KEY = np.dtype(
    [("hand", "i8"), ("player", "i4"), ("step", "i2"), ("action", "i1"), ("facing", "?")], align=True
)
HISTORY = np.dtype([("hands", "i8"), ("flops", "i8"), ("streets", "i8"), ("raised", "i8")])

THRESHOLD = 0.4
"""A player is loose above this play frequency, and aggressive above this bet frequency."""

_QUEEN, _KING, _ACE = 10, 11, 12


@kernel
def _frequency(count: int, chances: int) -> float:
    # One imagined chance at the threshold steadies the first hands and moves nobody across it.
    return THRESHOLD + (count - THRESHOLD * chances) / (chances + 1)


@kernel
def _describe_board(row: Record, hand: Record, street: int) -> None:
    ranks, colour = 0, 0
    for slot in range(BOARD_SIZE[street]):
        card = hand.boards[0, slot]
        if (ranks >> (card >> 2)) & 1:
            row.PairOnBoard = 1
        ranks |= 1 << (card >> 2)
        suited = 0
        for other in range(slot + 1):
            suited += hand.boards[0, other] & 3 == card & 3
        colour = max(colour, suited)
    row.Stage = (street - 1) / 2
    row.Queen, row.King, row.Ace = (ranks >> _QUEEN) & 1, (ranks >> _KING) & 1, (ranks >> _ACE) & 1
    row.Colour = colour / 5
    with_low_ace = ranks << 1 | ranks >> _ACE
    for lowest in range(10):
        present = 0
        for rank in range(lowest, lowest + 5):
            present += (with_low_ace >> rank) & 1
        if present >= 3:
            row.Straight = 1


@kernel
def _describe_table(
    row: Record, state: Record, seats: Records, histories: Records, first: int, pot: int
) -> None:
    """``first`` is the seat that opens this street."""
    actor, count = state.actor, len(seats)
    own = seats[actor].stack
    chips, leader, live_leader, live_lowest, before = 0, 0, 0, own, 0
    for seat in range(count):
        stack = seats[seat].stack
        chips += stack
        leader = max(leader, stack)
        if is_live(state, seat):
            live_leader, live_lowest = max(live_leader, stack), min(live_lowest, stack)
            history = histories[seats[seat].player]
            if (seat - first) % count < (actor - first) % count:
                before += 1
            elif seat != actor and _frequency(history.raised, history.streets) > THRESHOLD:
                row.AggressivePlayerBehind = 1
    live, history = count_live(state), histories[seats[actor].player]
    row.PlayersDealtCards, row.PCActive = min(count, 10) / 10, min(live, 10) / 10
    row.ChipleaderInGame, row.PlayerChipleader = live_leader == leader, own == leader
    row.Potsize = min(pot / chips, 1.0)
    row.Position = before / (live - 1)
    row.Blind = seats[actor].blind > 0
    row.Bankroll = own / leader
    row.BankrollActiveChipleader, row.BankrollActiveLowstack = own / live_leader, live_lowest / own
    row.Playfrequency = _frequency(history.flops, history.hands)
    row.Betfrequency = _frequency(history.raised, history.streets)


@kernel
def _remember(history: Record, saw_flop: bool, acted: int, raised: int) -> None:
    history.hands += 1
    history.flops += saw_flop
    for street in range(1, 4):
        history.streets += (acted >> street) & 1
        history.raised += (raised >> street) & 1


@kernel
def describe(
    hands: Records,
    all_seats: Records,
    actions: Records,
    every_decision: bool,
    state: Record,
    histories: Records,
    rows: Records,
    keys: Records,
) -> int:
    """Fill the zeroed ``rows`` and ``keys`` from their start, and return how many there are."""
    count = 0
    acted, raised = np.empty(MAX_SEATS, np.int64), np.empty(MAX_SEATS, np.int64)  # a bit for each street
    for index in range(len(hands)):
        hand = hands[index]
        seats = all_seats[hand.first_seat : hand.first_seat + hand.n_seats]
        for seat in range(hand.n_seats):
            acted[seat] = raised[seat] = 0
        begin(state, hand, seats)
        street, step, bets, pot, at_flop = 0, 0, 0, state.pot, state.live
        for position in range(hand.first_action, hand.first_action + hand.n_actions):
            action = actions[position]
            seat = action.seat
            if state.street != street:
                street, bets, pot = state.street, 0, state.pot
            if action.move != Move.LEAVE:
                if every_decision or (street > 0 and not (acted[seat] >> street) & 1):
                    row, key = rows[count], keys[count]
                    _describe_board(row, hand, street)
                    _describe_table(row, state, seats, histories, 0 if street else hand.opener, pot)
                    row.NumberBets = min(bets, 2) / 2
                    row.BetLastRound = (raised[seat] << 1 >> street) & 1
                    key.hand, key.step, key.facing = index, step, call_price(state) > 0
                    key.player = len(histories) if seats[seat].anonymous else seats[seat].player
                    key.action = min(action.move, Move.BET.value)
                    count += 1
                step += 1
                acted[seat] |= 1 << street
                if action.move == Move.BET or action.move == Move.RAISE:
                    raised[seat] |= 1 << street
                    bets += 1
            play_recorded(state, action)
            if street == Street.PREFLOP:
                at_flop = state.live
        for seat in range(hand.n_seats):
            if not seats[seat].anonymous:
                saw_flop = hand.boards[0, 0] >= 0 and (at_flop >> seat) & 1 == 1
                _remember(histories[seats[seat].player], saw_flop, acted[seat], raised[seat])
    return count
