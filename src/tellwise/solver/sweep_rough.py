"""What 16 ends of the hand are worth against two rivals, if those hold their cards independently.

Each rival's hand is first weighed by its chance of missing the other's. After that the two ranges are swept
apart, as for two players. The player's own cards are removed exactly. With wide ranges this is several times
as fast as the exact sweep. It is off by under 1% of the pot, much alike for all plays, so solves
begin with it.
"""

from typing import Any

import numpy as np

from tellwise.game.batch import Record, Records
from tellwise.jit import kernel
from tellwise.solver.lanes import larger, load, splat, store
from tellwise.solver.outcomes import BOTH_BETTER, BOTH_WORSE, LOSE, TIE, WIN
from tellwise.solver.rivals import CARDS, Overlaps, Room
from tellwise.solver.sweep import Scratch, inner

_LEAST = 1e-17  # of a reach: the product of two is still a normal float, which is fast everywhere
_LEAST_SHARE = 1e-6

# ``Room.by_card`` holds each rival's reach as it arrives, and then each one's weighed reach so far.
_SO_FAR = 2 * CARDS


@inner
def _hold(sums: Any, table: int, entry: Record, reach: Any) -> None:
    high, low = table + entry.high, table + entry.low
    store(sums, high, load(sums, high) + reach)
    store(sums, low, load(sums, low) + reach)


@inner
def _without(sums: Any, table: int, total: Any, entry: Record) -> Any:
    return total - load(sums, table + entry.high) - load(sums, table + entry.low)


@inner
def _arrive(rivals: Records, side: int, start: int, arriving: Any, sums: Any) -> tuple[int, Any]:
    """Add up a rival's reach by card. Return how many of their hands the board blocks, and the total."""
    blocked, total = 0, splat(_LEAST)
    while rivals[blocked].level == 0:
        store(arriving, start + rivals[blocked].hand, splat(0))
        blocked += 1
    for place in range(np.uint64(blocked), np.uint64(len(rivals) - 1)):
        reach = larger(load(arriving, start + rivals[place].hand), splat(_LEAST))
        total += reach
        _hold(sums, CARDS * side, rivals[place], reach)
    return blocked, total


@inner
def _meet(
    hands: Records,
    rivals: Records,
    side: int,
    start: int,
    blocked: int,
    others: Any,
    top: int,
    work: Scratch,
    room: Room,
) -> Any:
    """Store how much of a rival's weighed reach each hand beats, and beats or ties. Return all of it.

    ``others`` is the other rival's total. ``by_level`` gets the reach up to each level.
    """
    sums, met, so_far = room.by_card, room.by_hand, _SO_FAR + CARDS * side
    each = splat(1) / others
    one, place, other, total = np.uint64(1), np.uint64(0), np.uint64(blocked), splat(0)
    while hands[place].level == 0:
        place += one
    behind = place
    store(room.by_level, side, total)
    for level in range(1, top + 1):
        while hands[place].level == level:
            store(met, 4 * np.int64(place) + 2 * side, _without(sums, so_far, total, hands[place]))
            place += one
        while rivals[other].level == level:
            entry = rivals[other]
            missed = larger(each * _without(sums, CARDS * (1 - side), others, entry), splat(_LEAST_SHARE))
            reach = missed * larger(load(work.arriving, start + entry.hand), splat(_LEAST))
            store(work.arriving, start + entry.hand, reach)
            total += reach
            _hold(sums, so_far, entry, reach)
            other += one
        while hands[behind].level == level:
            store(met, 4 * np.int64(behind) + 2 * side + 1, _without(sums, so_far, total, hands[behind]))
            behind += one
        store(room.by_level, 4 * level + side, total)
    return total


@inner
def _weigh_order(payoffs: Any, top: int, by_level: Any) -> None:
    """Store by level what the rivals' order adds, on average, where both are worse and where both better."""
    for way in (1, -1):
        first, second, paid = splat(_LEAST), splat(_LEAST), splat(0)
        first_later = load(payoffs, BOTH_WORSE if way > 0 else BOTH_BETTER + 1)
        second_later = load(payoffs, BOTH_WORSE + 1 if way > 0 else BOTH_BETTER)
        for level in range(1 if way > 0 else top, top + 1 if way > 0 else 0, way):
            store(by_level, 4 * level + (2 if way > 0 else 3), paid / (first * second))
            firsts = load(by_level, 4 * level) - load(by_level, 4 * level - 4)
            seconds = load(by_level, 4 * level + 1) - load(by_level, 4 * level - 3)
            paid += first_later * firsts * second + second_later * seconds * first
            first += firsts
            second += seconds


@inner
def _by_outcome(entry: Record, place: int, side: int, total: Any, twin: Any, room: Room) -> tuple[Any, ...]:
    """Return the rival's reach that a hand loses to, ties and beats."""
    beaten, not_lost = load(room.by_hand, 4 * place + 2 * side), load(room.by_hand, 4 * place + 2 * side + 1)
    met = _without(room.by_card, _SO_FAR + CARDS * side, total, entry)
    return met - not_lost, not_lost + twin - beaten, beaten


@kernel(_nrt=False)
def sweep_roughly(
    payoffs: Any,
    hands: Records,
    firsts: Records,
    seconds: Records,
    top: int,
    overlaps: Overlaps,
    work: Scratch,
    room: Room,
) -> None:
    """Fill ``work.worth`` from ``work.arriving``. The three lists of hands are those of one board."""
    arriving, start, ordered = work.arriving, overlaps.second, len(room.by_two_cards) > 0
    for index in range(4 * CARDS):
        store(room.by_card, index, splat(0))
    first_blocked, first_total = _arrive(firsts, 0, 0, arriving, room.by_card)
    second_blocked, second_total = _arrive(seconds, 1, start, arriving, room.by_card)
    first_weighed = _meet(hands, firsts, 0, 0, first_blocked, second_total, top, work, room)
    second_weighed = _meet(hands, seconds, 1, start, second_blocked, first_total, top, work, room)
    if ordered:
        _weigh_order(payoffs, top, room.by_level)
    # Both ranges have been weighed by the chance that they miss each other, which should count once.
    once = first_total / larger(first_weighed, splat(_LEAST_SHARE) * first_total)
    for place in range(len(hands) - 1):
        entry, worth = hands[place], splat(0)
        if entry.level:
            first_twin = load(arriving, overlaps.twins[entry.hand, 0])
            second_twin = load(arriving, overlaps.twins[entry.hand, 1])
            first = _by_outcome(entry, place, 0, first_weighed, first_twin, room)
            second = _by_outcome(entry, place, 1, second_weighed, second_twin, room)
            worth += first[LOSE] * _paid(payoffs, LOSE, second)
            worth += first[TIE] * _paid(payoffs, TIE, second)
            worth += first[WIN] * _paid(payoffs, WIN, second)
            if ordered:
                worth += load(room.by_level, 4 * entry.level + 2) * first[WIN] * second[WIN]
                worth += load(room.by_level, 4 * entry.level + 3) * first[LOSE] * second[LOSE]
        store(work.worth, entry.hand, once * worth)


@inner
def _paid(payoffs: Any, first: int, second: tuple[Any, ...]) -> Any:
    paid = load(payoffs, 3 * first + LOSE) * second[LOSE] + load(payoffs, 3 * first + TIE) * second[TIE]
    return paid + load(payoffs, 3 * first + WIN) * second[WIN]
