"""The plays that are weighed at a decision before the flop, in the sizes that people use."""

from typing import NamedTuple

from tellwise.game import rules
from tellwise.game.batch import Record
from tellwise.game.hand import Structure
from tellwise.game.play import CALL, FOLD, RAISE, Play

PUSH_OR_FOLD_BB = 12
"""At this effective stack and below, a raise is all-in and nobody limps."""
_COMMITTED = 0.38  # a raise to more than this share of the effective stack is made all-in instead
_LARGEST_SHOVE = 7.5  # in pots, after a call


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


def situation(state: Record, blind: int) -> Situation:
    seat, n_seats, live, bet = (
        int(state["actor"]),
        int(state["n_seats"]),
        int(state["live"]),
        int(state["bet"]),
    )
    bets, acted_at = state["street_bet"].tolist(), state["acted_at"].tolist()
    clockwise = [(seat + offset) % n_seats for offset in range(1, n_seats)]
    matched = [other for other in clockwise if live >> other & 1 and acted_at[other] == bet == bets[other]]
    raised = bet > blind and bool(matched)
    return Situation(
        seat=seat,
        price=rules.call_price(state),
        raises=max(int(state["n_bets"]) - 1, raised),
        raiser=matched[0] if raised else rules.NOBODY,
        callers=len(matched) - raised,
        effective=min(bets[seat] + int(state["stack"][seat]), rules.deepest_rival(state, seat)),
        blind=blind,
        rivals=live.bit_count() - 1,
    )


def usual_size(state: Record, now: Situation) -> int:
    """Return the total that people raise to here, before any limit or stack is thought of."""
    depth, bet = now.effective / now.blind, int(state["bet"]) / now.blind
    last_to_act = int(state["live"]) >> now.seat == 1
    if now.raises == 0 and now.callers == 0:
        size = 2.0 if depth <= 35 else 2.5
        size += 0.5 * (now.rivals == 1 and not last_to_act)
    elif now.raises == 0:
        posted = state["street_bet"][now.seat] > 0
        size = (
            (2 if depth <= 35 else 2.5 if now.rivals == 1 else 3) + now.callers + (posted and not last_to_act)
        )
    else:
        in_position = now.seat > now.raiser
        if now.raises == 1:
            times = (3 if in_position else 4) - 0.5 * (depth <= 50 or bet > 4) + now.callers
        else:
            times = (2.2 if in_position else 2.5) + 0.4 * now.callers
        size = round(2 * times * bet) / 2
    return round(size * now.blind)


def all_in_size(state: Record, now: Situation) -> int:
    """Return the largest raise that is allowed and that makes a difference."""
    low, high = rules.raise_bounds(state)
    return max(low, min(high, now.effective))


def usual_raises(state: Record, now: Situation) -> list[int]:
    """List the totals to raise to, rising: none, one, or a usual one and all-in."""
    if not rules.can_raise(state):
        return []
    low, most = rules.raise_bounds(state)[0], all_in_size(state, now)
    size = max(low, min(usual_size(state, now), most))
    if size == most or size > _COMMITTED * now.effective or now.effective <= PUSH_OR_FOLD_BB * now.blind:
        return [most]
    shove = most >= now.effective and most <= _LARGEST_SHOVE * (int(state["pot"]) + now.price)
    return [size, most] if shove else [size]


def may_call(state: Record, now: Situation) -> bool:
    """Tell whether a check or call can be sound.

    A limp can from the small blind, behind two limpers, and in fixed limit behind one. A short stack does not
    call a raise for much of what it has, and keep the rest.
    """
    fixed = int(state["structure"]) == Structure.FIXED_LIMIT
    if (
        now.raises
        and not fixed
        and now.effective <= PUSH_OR_FOLD_BB * now.blind
        and state["stack"][now.raiser]
    ):
        left = now.effective - int(state["street_bet"][now.seat])
        return now.price <= _COMMITTED * left or not rules.can_raise(state)
    if now.raises or not now.price or now.callers > 1 - fixed or not rules.can_raise(state):
        return True
    return bool(state["street_bet"][now.seat]) and (now.effective > PUSH_OR_FOLD_BB * now.blind or fixed)


def plays_of(now: Situation, *, call: bool, raises: list[int]) -> list[Play]:
    """List a fold unless checking is free, a check or call if wanted, and the raises."""
    return [Play(FOLD)] * (now.price > 0) + [Play(CALL)] * call + [Play(RAISE, to) for to in raises]


def usual_plays(state: Record, now: Situation) -> list[Play]:
    return plays_of(now, call=may_call(state, now), raises=usual_raises(state, now))


def plays_with(state: Record, now: Situation, play: Play) -> list[Play]:
    """List the usual plays and this one. A raise of another size takes the place of the usual size."""
    plays = usual_plays(state, now)
    if play not in plays and play.choice == RAISE:
        plays = [each for each in plays if each.choice != RAISE or each.to >= now.effective]
    return sorted({*plays, play})
