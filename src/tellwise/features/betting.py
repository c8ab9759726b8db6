"""All that is public about the betting of a hand so far: the engine's state, and each player's line."""

import numpy as np

from tellwise.features.sizes import pot_share
from tellwise.game.batch import Record, Records
from tellwise.game.hand import MAX_SEATS, Move, Street
from tellwise.game.play import move_of
from tellwise.game.rules import NOBODY, STATE, begin, is_live, play
from tellwise.jit import as_int, kernel

BETTING = np.dtype(
    [
        ("state", STATE),
        ("tournament", "?"),
        ("fast_fold", "?"),
        ("level", "i2"),
        ("posted", "f4", (MAX_SEATS,)),  # live, in big blinds
        ("depth", "f4", (MAX_SEATS,)),  # starting stack, in big blinds
        ("checks", "i2", (4, MAX_SEATS)),  # by street and seat
        ("calls", "i2", (4, MAX_SEATS)),
        ("raises", "i2", (4, MAX_SEATS)),
        ("n_raises", "i2", (4,)),  # by street; bets count, blinds do not
        ("aggressor", "i2", (4,)),  # who bet or raised last on the street
        ("last_share", "f4", (4,)),  # the size of that, as ``pot_share``
        ("first_share", "f4", (4,)),
        ("n_callers", "i2"),  # of the current bet
        ("n_checks", "i2"),  # on this street
        ("n_limpers", "i2"),
    ],
    align=True,
)


@kernel
def begin_betting(betting: Record, hand: Record, seats: Records) -> None:
    """Set a ``BETTING`` to the first decision of a ``HAND``, given that hand's own ``SEAT`` rows."""
    begin(betting.state, hand, seats)
    betting.tournament, betting.fast_fold = hand.tournament, hand.fast_fold
    betting.level = hand.level
    betting.n_callers = betting.n_checks = betting.n_limpers = 0
    for seat in range(hand.n_seats):
        betting.posted[seat] = seats[seat].blind / hand.big_blind
        betting.depth[seat] = seats[seat].stack / hand.big_blind
    for street in range(4):
        betting.n_raises[street], betting.aggressor[street] = 0, NOBODY
        betting.last_share[street] = betting.first_share[street] = 0
        for seat in range(hand.n_seats):
            betting.checks[street, seat] = betting.calls[street, seat] = betting.raises[street, seat] = 0


@kernel
def advance(betting: Record, seat: int, move: int, to: int) -> None:
    """Carry out an action, as ``rules.play`` does. CHECK and CALL must be told apart."""
    street = betting.state.street
    if move == Move.CHECK:
        betting.checks[street, seat] += 1
        betting.n_checks += 1
    elif move == Move.CALL:
        betting.calls[street, seat] += 1
        betting.n_callers += 1
        betting.n_limpers += street == Street.PREFLOP and betting.n_raises[street] == 0
    elif move == Move.BET or move == Move.RAISE:
        betting.last_share[street] = pot_share(betting.state, to)
        if betting.n_raises[street] == 0:
            betting.first_share[street] = betting.last_share[street]
        betting.raises[street, seat] += 1
        betting.n_raises[street] += 1
        betting.aggressor[street], betting.n_callers = seat, 0
    play(betting.state, seat, move, to)
    if betting.state.street != street:
        betting.n_callers = betting.n_checks = 0


@kernel
def advance_play(betting: Record, choice: int, to: int) -> None:
    """Let the actor FOLD, CALL, or RAISE to a total."""
    advance(betting, betting.state.actor, move_of(betting.state, choice), to)


@kernel
def advance_recorded(betting: Record, action: Record) -> None:
    """Carry out an ``ACTION`` row."""
    advance(betting, as_int(action.seat), as_int(action.move), action.to)


@kernel
def last_aggressor(betting: Record, street: int) -> int:
    """Return who last bet or raised, up to and on ``street``; NOBODY if none did or they have folded."""
    for earlier in range(street, -1, -1):
        seat = as_int(betting.aggressor[earlier])
        if seat != NOBODY:
            return seat if is_live(betting.state, seat) else NOBODY
    return NOBODY


@kernel
def main_rival(betting: Record) -> int:
    """Return the actor's chief opponent: the aggressor, else who has most in, else the next seat."""
    state = betting.state
    rival = last_aggressor(betting, state.street)
    if rival == NOBODY or rival == state.actor:
        most = -1
        for offset in range(1, state.n_seats):
            seat = (state.actor + offset) % state.n_seats
            if is_live(state, seat) and state.wagered[seat] > most:
                rival, most = seat, state.wagered[seat]
    return rival
