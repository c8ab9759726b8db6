"""Adding up a draft's wagers before the engine has, to choose between two readings of a record."""

from collections.abc import Collection, Iterable

from tellwise.game.draft import ALL_IN, UNKNOWN, Draft, SeatDraft
from tellwise.game.hand import Move

_OFTEN = 8


def trim_antes(draft: Draft) -> tuple[SeatDraft, int]:
    """Give back the part of the highest ante that no other matches. Return whose it was, and how much."""
    *others, top = sorted(draft.seats, key=lambda seat: seat.ante)
    unmatched = top.ante - others[-1].ante if others else 0
    top.ante -= unmatched
    return top, unmatched


def settle_by_antes(draft: Draft) -> None:
    """Complete a hand with neither blinds nor betting, as when the antes have put everyone all-in."""
    if draft.actions or any(seat.blind for seat in draft.seats) or not draft.seats:
        return
    draft.big_blind = draft.big_blind or 2 * draft.small_blind or max(seat.ante for seat in draft.seats)
    seat, unmatched = trim_antes(draft)
    seat.put_in = min(seat.put_in, seat.ante)
    if unmatched and sum(each.won - each.ante for each in draft.seats) >= unmatched:
        seat.won -= unmatched
        draft.won_includes_uncalled = False


def reread_raises(draft: Draft, seats: Collection[SeatDraft], *, pot: int) -> None:
    """Take these seats' raises *to* an amount as adding that much, if only that gives the stated pot."""
    as_added = [
        (seat, street, move, UNKNOWN, to)
        if move == Move.RAISE and seat in seats
        else (seat, street, move, to, paid)
        for seat, street, move, to, paid in draft.actions
    ]
    if pot not in _pots(draft, draft.actions) and pot in _pots(draft, as_added):
        draft.actions = as_added


def is_pot_limit(drafts: Iterable[Draft]) -> bool:
    """Tell whether a table's wagers, given by what they add, often reach the pot limit and never pass it."""
    at_the_limit = 0
    for draft in drafts:
        pot = sum(seat.ante + seat.dead_blind + seat.blind for seat in draft.seats)
        wagered, current = {seat: seat.blind for seat in draft.seats}, 0
        for seat, street, _, _, paid in draft.actions:
            if street != current:
                wagered, current = dict.fromkeys(wagered, 0), street
            price, paid = max(wagered.values()) - wagered[seat], max(paid, 0)
            if paid > pot + 2 * price:
                return False
            at_the_limit += paid == pot + 2 * price
            pot += paid
            wagered[seat] += paid
    return at_the_limit >= _OFTEN


def _pots(draft: Draft, actions: Iterable[tuple[SeatDraft, int, int, int, int]]) -> set[int]:
    """Return the sizes that a room may state for the pot: with or without an uncalled bet and a splash.

    There are none if someone calls more than was bet.
    """
    wagered = {seat: seat.blind for seat in draft.seats}
    earlier, current = dict.fromkeys(draft.seats, 0), 0
    for seat, street, move, to, paid in actions:
        if street != current:
            earlier, current = dict(wagered), street
        if to != UNKNOWN:
            wagered[seat] = earlier[seat] + to
        elif paid != UNKNOWN:
            if move == Move.CALL and wagered[seat] + paid > max(wagered.values()):
                return set()
            wagered[seat] += paid
        elif move == ALL_IN:
            wagered[seat] = seat.stack - seat.ante - seat.dead_blind
    second, highest = sorted([0, *wagered.values()])[-2:]
    total = sum(wagered.values()) + sum(seat.ante + seat.dead_blind for seat in draft.seats)
    return {
        total - uncalled + splash for uncalled in (0, highest - second) for splash in (0, draft.house_added)
    }
