"""The plays that are weighed at a decision before the flop, in the sizes that people use."""

from typing import NamedTuple

from tellwise.game import rules
from tellwise.game.batch import Record
from tellwise.game.hand import Structure
from tellwise.game.play import CALL, FOLD, RAISE, Play
from tellwise.jit import kernel

_COMMITTED = 0.38  # a raise to more than this share of the effective stack is made all-in instead
_LARGEST_SHOVE = 9.0  # in pots, after a call
_SHORT = 35  # in big blinds: up to here, the usual open is the least that is allowed
_BUTTON_LIMPS = 25  # in big blinds: deeper, and from earlier seats, to limp first in gains next to nothing
_LARGER = 1.5  # the second size over the first


class Situation(NamedTuple):
    """What the actor faces. Amounts are totals on the street, in chips."""

    seat: int
    price: int
    """Of a call."""
    raises: int
    raiser: int
    """The seat that raised last, or ``NOBODY``."""
    callers: int
    """Of the current bet; before any raise, the limpers."""
    effective: int
    """The most that the actor can put in and have matched."""
    blind: int
    """The big blind, or the last straddle."""
    rivals: int


@kernel
def situation(state: Record, blind: int) -> Situation:
    seat, first, matched = state.actor, rules.NOBODY, 0
    for offset in range(state.n_seats - 1, 0, -1):
        other = (seat + offset) % state.n_seats
        if rules.is_live(state, other) and state.acted_at[other] == state.bet == state.street_bet[other]:
            first, matched = other, matched + 1
    raised = int(state.bet > blind and matched > 0)
    return Situation(
        seat,
        rules.call_price(state),
        max(state.n_bets - 1, raised),
        first if raised else rules.NOBODY,
        matched - raised,
        min(state.street_bet[seat] + state.stack[seat], rules.deepest_rival(state, seat)),
        blind,
        rules.count_live(state) - 1,
    )


@kernel
def _usual_size(state: Record, now: Situation) -> float:
    """Return the big blinds that people raise to here, before any limit or stack is thought of."""
    depth, bet = now.effective / now.blind, state.bet / now.blind
    last_to_act = state.live >> now.seat == 1
    if now.raises == 0 and now.callers == 0:
        if now.rivals == 1 and not last_to_act:
            return 2.5 if depth < 18 else 3.0
        antes = state.pot - state.wagered.sum() >= now.blind / 2
        return 2.0 if depth <= _SHORT else 2.2 if antes else 2.5
    if now.raises == 0:
        blind_first = state.street_bet[now.seat] > 0 and not last_to_act and depth > 18
        return (2 if depth <= _SHORT else 2.5 if now.rivals == 1 else 3) + now.callers + blind_first
    in_position = now.seat > now.raiser
    if now.raises == 1:
        times = (3 if in_position else 4) - 0.5 * (depth <= 50 or bet > 4) - 0.5 * (depth <= 25) + now.callers
    else:
        times = (2.2 if in_position else 2.5) + 0.4 * now.callers
    return round(2 * times * bet) / 2


@kernel
def all_in_size(state: Record, now: Situation) -> int:
    """Return the largest raise that is allowed and that makes a difference."""
    low, high = rules.raise_bounds(state)
    return max(low, min(high, now.effective))


@kernel
def raise_sizes(state: Record, now: Situation) -> tuple[int, int, int]:
    """Return the totals of the usual raise, a larger one and all-in. Each is 0 where it is no option.

    The larger size is for a blind who raises limpers: they raise hands of two kinds, and are called by many.
    """
    if not rules.can_raise(state):
        return 0, 0, 0
    most, blinds = all_in_size(state, now), _usual_size(state, now)
    usual = max(rules.raise_bounds(state)[0], min(round(blinds * now.blind), most))
    if usual >= now.effective or (most >= now.effective and usual > _COMMITTED * now.effective):
        return 0, 0, most
    larger = round(round(2 * _LARGER * blinds) / 2 * now.blind)
    isolates = now.raises == 0 and now.callers > 0 and now.price == 0
    fits = state.structure == Structure.NO_LIMIT and larger <= _COMMITTED * now.effective
    shoves = now.effective <= most <= _LARGEST_SHOVE * (state.pot + now.price)
    return usual, larger * (isolates and fits), most * shoves


@kernel
def may_call(state: Record, now: Situation) -> bool:
    """Tell whether a check or call is an option. It is, but for a limp where that only splits the range."""
    first_in = now.raises + now.callers == 0 and state.street_bet[now.seat] == 0 and rules.can_raise(state)
    return not first_in or now.rivals == 1 or (now.rivals == 2 and now.effective <= _BUTTON_LIMPS * now.blind)


def usual_plays(state: Record, now: Situation) -> list[Play]:
    """List a fold unless checking is free, a check or call, and the raises."""
    raises = [Play(RAISE, to) for to in raise_sizes(state, now) if to]
    return [*[Play(FOLD)] * (now.price > 0), *[Play(CALL)] * may_call(state, now), *raises]


def plays_with(state: Record, now: Situation, play: Play) -> list[Play]:
    """List the usual plays and this one. A raise of another size takes the place of the nearest usual one."""
    plays = usual_plays(state, now)
    sized = [each for each in plays if each.choice == RAISE and each.to < now.effective]
    if sized and play.choice == RAISE and play.to < now.effective:
        plays.remove(min(sized, key=lambda each: abs(each.to - play.to)))
    return sorted({*plays, play})
