"""Each decision in poker words, from what was public before it: what a player's tree may test."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tellwise.cards.evaluator import card_bit, count_bits, flush_suit
from tellwise.features.betting import BETTING, advance_recorded, begin_betting
from tellwise.features.board import ranks_of
from tellwise.game.batch import HandBatch, Record, Records
from tellwise.game.hand import BOARD_SIZE, Move, Street
from tellwise.game.rules import call_price, count_live, deepest_rival
from tellwise.jit import kernel

# Attributes in the order in which a rule names them.
WORDS = {
    "street": ("preflop", "flop", "turn", "river"),
    "spot": (
        *("first in", "after limpers", "free to check", "facing an open raise", "facing a 3-bet or more"),
        *("no bet to call", "facing a bet", "facing a raise"),
    ),
    "size": ("facing up to 40% pot", "facing 40% to ¾ pot", "facing over ¾ pot", "no postflop bet to call"),
    "price": ("up to 4 bb to call", "over 4 bb to call"),
    "seat": ("early or middle position", "in the cutoff", "on the button", "in the blinds"),
    "position": ("out of position", "in position"),
    "preflop": ("did not raise preflop", "raised preflop"),
    "entered": ("has not entered the pot", "has entered the pot"),
    "lead": ("without the initiative", "with the initiative"),
    "pot": ("no 3-bet preflop", "3-bet pot"),
    "players": ("two players left", "three or more players left"),
    "stacks": ("under 40 bb deep", "40 bb or deeper"),
    "pair": ("unpaired board", "paired board"),
    "suits": ("no flush possible", "flush possible"),
}
_CODES = np.dtype([(name, "u1") for name in WORDS])

_FIRST_IN, _AFTER_LIMPERS, _FREE, _OPENED, _RERAISED, _UNBET = range(6)
# Bets are rounded to chips and pots lose rake, so "three quarters" is often a little more.
_SMALL, _LARGE = 0.41, 0.77


def code_decisions(batch: HandBatch) -> NDArray[np.uint8]:
    """Return ``[row of batch.actions, attribute]``: indices into ``WORDS``, and zeros for a LEAVE."""
    codes = np.zeros(len(batch.actions), _CODES)
    _code_all(batch.hands, batch.seats, batch.actions, codes, np.zeros(1, BETTING)[0])
    return codes.view(np.uint8).reshape(-1, len(WORDS))


@kernel
def _code(row: Record, betting: Record, board: Records) -> None:
    state = betting.state
    seat, street, price = state.actor, state.street, call_price(state)
    raises, share = betting.n_raises[street], betting.last_share[street]
    row.street, row.size, row.lead = street, 3, 0
    if street != Street.PREFLOP:
        row.spot = _UNBET + min(raises, 2)
        row.lead = betting.aggressor[street - 1] == seat
        if raises:
            row.size = (share > _SMALL) + (share > _LARGE)
    elif raises:
        row.spot = _OPENED if raises == 1 else _RERAISED
    else:
        row.spot = _FREE if price == 0 else _AFTER_LIMPERS if betting.n_limpers else _FIRST_IN
    row.price = price > 4 * state.big_blind
    behind = state.n_seats - 1 - seat
    row.seat = 3 if seat < 2 and behind and betting.posted[seat] > 0 else max(0, 2 - behind)
    against_raiser = street == Street.PREFLOP and raises > 0
    row.position = seat > betting.aggressor[0] if against_raiser else state.live >> seat == 1
    row.preflop = betting.raises[0, seat] > 0
    row.entered = street != Street.PREFLOP or betting.raises[0, seat] + betting.calls[0, seat] > 0
    row.pot = betting.n_raises[0] > 1
    row.players = count_live(state) > 2
    reach = min(state.stack[seat] + state.street_bet[seat], deepest_rival(state, seat))
    row.stacks = reach + state.wagered[seat] - state.street_bet[seat] >= 40 * state.big_blind
    seen = 0
    for index in range(BOARD_SIZE[street]):
        card: Any = np.int64(board[index])
        seen |= card_bit(card)
    row.pair = count_bits(ranks_of(seen)) < BOARD_SIZE[street]
    row.suits = flush_suit(seen) >= 0


@kernel
def _code_all(hands: Records, seats: Records, actions: Records, codes: Records, betting: Record) -> None:
    for hand in hands:
        begin_betting(betting, hand, seats[hand.first_seat : hand.first_seat + hand.n_seats])
        for index in range(hand.first_action, hand.first_action + hand.n_actions):
            action = actions[index]
            if action.move != Move.LEAVE:
                _code(codes[index], betting, hand.boards[0])
            advance_recorded(betting, action)
