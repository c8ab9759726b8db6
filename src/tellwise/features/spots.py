"""The kinds of decision by which a player's and a pool's habits are counted."""

import numpy as np

from tellwise.features.betting import last_aggressor, main_rival
from tellwise.game.batch import Record
from tellwise.game.hand import Street
from tellwise.game.rules import NOBODY, call_price, count_live, is_live
from tellwise.jit import kernel

GROUPS = (
    *("first_in", "limped_pot", "facing_raise", "facing_reraise"),
    *("flop_unbet", "flop_facing", "later_unbet", "later_facing", "with_initiative", "facing_postflop_raise"),
)
FIRST_IN, LIMPED_POT, FACING_RAISE, FACING_RERAISE, FLOP_UNBET, FLOP_FACING = range(6)
LATER_UNBET, LATER_FACING, WITH_INITIATIVE, FACING_POSTFLOP_RAISE = range(6, 10)
PHASES = ("preflop", "postflop")
SIZE_GROUPS = ("open", "isolate", "reraise", "flop_bet", "later_bet", "postflop_raise")


def _postflop(street: str, unbet: int, facing: int) -> dict[str, tuple[int, float, float]]:
    return {
        f"{street}, unbet, with the initiative": (WITH_INITIATIVE, 0.0, 0.55),
        f"{street}, before the aggressor": (unbet, 0.0, 0.12),
        f"{street}, checked to, last to act": (unbet, 0.0, 0.42),
        f"{street}, unbet": (unbet, 0.0, 0.28),
        f"{street}, facing the aggressor's bet": (facing, 0.45, 0.10),
        f"{street}, facing another bet": (facing, 0.50, 0.10),
        f"{street}, facing a raise": (FACING_POSTFLOP_RAISE, 0.42, 0.12),
    }


# Each spot's group, and a rough chance of fold and of raise that serves until a pool has been seen.
SPOTS = {
    "first in, early": (FIRST_IN, 0.80, 0.15),
    "first in, middle": (FIRST_IN, 0.77, 0.18),
    "first in, cutoff": (FIRST_IN, 0.71, 0.25),
    "first in, button": (FIRST_IN, 0.56, 0.37),
    "first in, in a blind": (FIRST_IN, 0.48, 0.34),
    "after limpers": (LIMPED_POT, 0.68, 0.16),
    "after limpers, in the small blind": (LIMPED_POT, 0.45, 0.14),
    "after limpers, free to check": (LIMPED_POT, 0.0, 0.20),
    "facing a raise": (FACING_RAISE, 0.84, 0.06),
    "facing a raise, button": (FACING_RAISE, 0.77, 0.08),
    "facing a raise, small blind": (FACING_RAISE, 0.80, 0.09),
    "facing a raise, big blind": (FACING_RAISE, 0.60, 0.08),
    "facing a raise after limping": (FACING_RERAISE, 0.36, 0.05),
    "facing a 3-bet after raising": (FACING_RERAISE, 0.52, 0.11),
    "facing a 3-bet after calling": (FACING_RERAISE, 0.60, 0.04),
    "facing a 3-bet cold": (FACING_RAISE, 0.92, 0.03),
    "facing a 4-bet": (FACING_RERAISE, 0.48, 0.18),
    **_postflop("flop", FLOP_UNBET, FLOP_FACING),
    **_postflop("turn", LATER_UNBET, LATER_FACING),
    **_postflop("river", LATER_UNBET, LATER_FACING),
}
N_SPOTS = len(SPOTS)
N_PRICES = N_SEATINGS = 3
N_VARIANTS = 4 * N_PRICES
GROUP_OF_SPOT = np.array([group for group, _, _ in SPOTS.values()])
ROUGH_CHANCES = np.array([(max(f, 0.002), 1 - max(f, 0.002) - r, r) for _, f, r in SPOTS.values()])

_FIRST_IN, _AFTER_LIMPERS, _FACING_RAISE, _AFTER_LIMPING, _FACING_3BET, _FACING_4BET, _FLOP, _TURN = (
    list(SPOTS).index(name)
    for name in (
        *("first in, early", "after limpers", "facing a raise", "facing a raise after limping"),
        *("facing a 3-bet after raising", "facing a 4-bet"),
        *("flop, unbet, with the initiative", "turn, unbet, with the initiative"),
    )
)


@kernel
def _preflop_spot(betting: Record) -> int:
    state = betting.state
    seat, n_raises = state.actor, betting.n_raises[0]
    behind, posted = state.n_seats - 1 - seat, betting.posted[seat]
    called, raised = betting.calls[0, seat] > 0, betting.raises[0, seat] > 0
    if n_raises == 0 and call_price(state) == 0:
        return _AFTER_LIMPERS + 2
    if n_raises == 0 and betting.n_limpers:
        return _AFTER_LIMPERS + (posted > 0)
    if n_raises == 0:
        return _FIRST_IN + (4 if posted > 0 and behind else 3 - behind if behind < 2 else int(behind < 4))
    if n_raises == 1 and called:
        return _AFTER_LIMPING
    if n_raises == 1:
        return _FACING_RAISE + (3 if posted >= 1 else 2 if posted > 0 else int(behind == 0))
    if not (called or raised):
        return _FACING_3BET + 2
    return _FACING_4BET if n_raises > 2 else _FACING_3BET + (not raised)


@kernel
def spot_of(betting: Record) -> int:
    """Return the index in ``SPOTS`` of the actor's decision."""
    state = betting.state
    seat, street = state.actor, state.street
    if street == Street.PREFLOP:
        return _preflop_spot(betting)
    first, leader = _FLOP + (street - 1) * (_TURN - _FLOP), last_aggressor(betting, street - 1)
    if betting.n_raises[street] > 1:
        return first + 6
    if betting.n_raises[street] == 1:
        return first + (4 if betting.aggressor[street] == leader else 5)
    if betting.aggressor[street - 1] == seat:
        return first
    if leader != NOBODY and betting.aggressor[street - 1] > seat and is_live(state, leader):
        return first + 1
    return first + (2 if state.live >> seat == 1 else 3)


@kernel
def price_of(betting: Record) -> int:
    """Return 0 if a call is free or cheap, 2 if it is dear, else 1."""
    state = betting.state
    price = call_price(state)
    if state.street == Street.PREFLOP:
        return (price > 2 * state.big_blind) + (price > 6 * state.big_blind)
    return (price > 0.27 * state.pot) + (price > 0.39 * state.pot)


@kernel
def seating_of(betting: Record) -> int:
    """Before the flop, tell a rival who is early, late or in a blind; after it, multiway, first or last."""
    state, rival = betting.state, main_rival(betting)
    if state.street == Street.PREFLOP:
        return 2 if betting.posted[rival] > 0 else int(rival >= state.n_seats - 2)
    return 0 if count_live(state) > 2 else 1 + (state.actor > rival)


@kernel
def variant_of(betting: Record) -> int:
    """Tell decisions of one spot apart by the number of players and the price, as pools have hands enough."""
    state = betting.state
    crowd = (state.n_seats - 1) // 2 if state.street == Street.PREFLOP else count_live(state) - 2
    return N_PRICES * min(3, crowd) + price_of(betting)


@kernel
def size_group_of(betting: Record) -> int:
    """Return the index in ``SIZE_GROUPS`` of a bet or raise by the actor."""
    street = betting.state.street
    if street == Street.PREFLOP:
        return 2 if betting.n_raises[street] else int(betting.n_limpers > 0)
    return 5 if betting.n_raises[street] else 3 + (street > Street.FLOP)
