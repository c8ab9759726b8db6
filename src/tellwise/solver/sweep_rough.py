"""What 16 ends of the hand are worth against two rivals, if those hold their cards independently.

Each rival's hand is first weighed by its chance of missing the other's. After that the two ranges are swept
side by side, as one is for two players. The player's own cards are removed exactly. With wide ranges this is
several times as fast as the exact sweep. It is off by under 1% of the pot, much alike for all plays, so
solves begin with it.
"""

from typing import Any

import numpy as np

from tellwise.game.batch import Record, Records
from tellwise.jit import as_int, kernel
from tellwise.solver.lanes import larger, load, splat, store
from tellwise.solver.outcomes import BOTH_BETTER, BOTH_WORSE, LOSE, TIE, WIN
from tellwise.solver.rivals import ANY, CARDS, Overlaps, Room
from tellwise.solver.sweep import Scratch, inner
from tellwise.solver.sweep_coarse import paid

_LEAST = 1e-17  # of a reach: the product of two is still a normal float, which is fast everywhere
_LEAST_SHARE = 1e-6

# The tables in ``Room.by_card``, of which each rival has one: their reach as it arrives; once it is weighed;
# and as far as the sweep has come.
_ARRIVING, _WEIGHED, _SO_FAR = range(0, 6 * CARDS, 2 * CARDS)


@inner
def _hold(sums: Any, table: int, entry: Record, reach: Any) -> None:
    high, low = table + entry.high, table + entry.low
    store(sums, high, load(sums, high) + reach)
    store(sums, low, load(sums, low) + reach)


@inner
def _without(sums: Any, table: int, total: Any, entry: Record) -> Any:
    return total - load(sums, table + entry.high) - load(sums, table + entry.low)


@inner
def _add_up(table: int, overlaps: Overlaps, arriving: Any, sums: Any) -> None:
    """Add up each rival's reach by card. Going card by card, no sum waits for an earlier one's store."""
    for side in range(2):
        total = splat(_LEAST)
        for card in range(52):
            held, at = splat(0), 2 * card + side
            for index in range(overlaps.first_holder[at], overlaps.first_holder[at + 1]):
                held += load(arriving, overlaps.holders[index].slot)
            store(sums, table + CARDS * side + card, held)
            total += held
        store(sums, table + CARDS * side + ANY, splat(0.5) * total)


@inner
def _clear_blocked(rivals: Records, start: int, arriving: Any) -> Any:
    """Return the number of a rival's hands that the board blocks, and take away their reach."""
    place = np.uint64(0)
    while rivals[place].level == 0:
        store(arriving, start + rivals[place].hand, splat(0))
        place += np.uint64(1)
    return place


@inner
def _weigh(rivals: Records, start: int, table: int, arriving: Any, sums: Any) -> None:
    """Weigh a rival's reach by the share of the other's, which is in ``table``, that it misses."""
    others = load(sums, table + ANY)
    each = splat(1) / others
    for place in range(np.uint64(len(rivals) - 1)):
        slot = start + rivals[place].hand
        missed = larger(each * _without(sums, table, others, rivals[place]), splat(_LEAST_SHARE))
        store(arriving, slot, larger(missed * load(arriving, slot), splat(_LEAST)))


@inner
def _note_beaten(hands: Records, level: int, place: Any, ones: Any, others: Any, room: Room) -> None:
    """Store in ``by_hand`` how much of each rival's reach the hands of a level beat."""
    at = 0
    while hands[place].level == level:
        store(room.by_hand, at, _without(room.by_card, _SO_FAR, ones, hands[place]))
        store(room.by_hand, at + 1, _without(room.by_card, _SO_FAR + CARDS, others, hands[place]))
        place += np.uint64(1)
        at += 2


@inner
def _pass_level(
    rivals: Records, side: int, start: int, level: int, place: Any, total: Any, arriving: Any, sums: Any
) -> tuple[Any, Any]:
    while rivals[place].level == level:
        reach = load(arriving, start + rivals[place].hand)
        total += reach
        _hold(sums, _SO_FAR + CARDS * side, rivals[place], reach)
        place += np.uint64(1)
    return place, total


@inner
def _weigh_order(
    payoffs: Any, firsts: Records, seconds: Records, top: int, second: int, arriving: Any, by_level: Any
) -> None:
    """Store by level each rival's reach, then the mean worth of their order below it, and above it."""
    for index in range(4 * top + 4):
        store(by_level, index, splat(0))
    for side, rivals in enumerate((firsts, seconds)):
        for place in range(len(rivals) - 1):
            at = 4 * as_int(rivals[place].level) + side
            store(by_level, at, load(by_level, at) + load(arriving, side * second + rivals[place].hand))
    for way in (1, -1):
        ones, others, worth = splat(_LEAST), splat(_LEAST), splat(0)
        first_later = load(payoffs, BOTH_WORSE if way > 0 else BOTH_BETTER + 1)
        second_later = load(payoffs, BOTH_WORSE + 1 if way > 0 else BOTH_BETTER)
        for level in range(1 if way > 0 else top, top + 1 if way > 0 else 0, way):
            store(by_level, 4 * level + (2 if way > 0 else 3), worth / (ones * others))
            one, other = load(by_level, 4 * level), load(by_level, 4 * level + 1)
            worth += first_later * one * others + second_later * other * ones
            ones += one
            others += other


@inner
def _by_outcome(
    entry: Record, side: int, beaten: Any, so_far: Any, left: Any, twin: Any, sums: Any
) -> tuple[Any, ...]:
    """Return the rival's reach that a hand loses to, ties and beats."""
    not_lost = _without(sums, _SO_FAR + CARDS * side, so_far, entry)
    return _without(sums, _WEIGHED + CARDS * side, left, entry) - not_lost, not_lost + twin - beaten, beaten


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
    """Fill ``work.worth``. The three lists of hands are those of one board."""
    arriving, sums, beaten, start = work.arriving, room.by_card, room.by_hand, overlaps.second
    first, second = _clear_blocked(firsts, 0, arriving), _clear_blocked(seconds, start, arriving)
    _add_up(_ARRIVING, overlaps, arriving, sums)
    _weigh(firsts, 0, _ARRIVING + CARDS, arriving, sums)
    _weigh(seconds, start, _ARRIVING, arriving, sums)
    _add_up(_WEIGHED, overlaps, arriving, sums)
    first_left, second_left = load(sums, _WEIGHED + ANY), load(sums, _WEIGHED + CARDS + ANY)
    for index in range(2 * CARDS):
        store(sums, _SO_FAR + index, splat(0))
    ordered = len(room.by_two_cards) > 0
    if ordered:
        _weigh_order(payoffs, firsts, seconds, top, start, arriving, room.by_level)
    # Both ranges have been weighed by the chance that they miss each other, which should count once.
    once, ones, others = load(sums, _ARRIVING + ANY) / first_left, splat(0), splat(0)
    one, place = np.uint64(1), np.uint64(0)
    while hands[place].level == 0:
        store(work.worth, hands[place].hand, splat(0))
        place += one
    for level in range(1, top + 1):
        _note_beaten(hands, level, place, ones, others, room)
        first, ones = _pass_level(firsts, 0, 0, level, first, ones, arriving, sums)
        second, others = _pass_level(seconds, 1, start, level, second, others, arriving, sums)
        at = 0
        while hands[place].level == level:
            entry = hands[place]
            twins = (
                load(arriving, overlaps.twins[entry.hand, 0]),
                load(arriving, overlaps.twins[entry.hand, 1]),
            )
            met = _by_outcome(entry, 0, load(beaten, at), ones, first_left, twins[0], sums)
            also = _by_outcome(entry, 1, load(beaten, at + 1), others, second_left, twins[1], sums)
            worth = met[LOSE] * paid(payoffs, LOSE, also) + met[TIE] * paid(payoffs, TIE, also)
            worth += met[WIN] * paid(payoffs, WIN, also)
            if ordered:
                worth += load(room.by_level, 4 * level + 2) * met[WIN] * also[WIN]
                worth += load(room.by_level, 4 * level + 3) * met[LOSE] * also[LOSE]
            store(work.worth, entry.hand, once * worth)
            place += one
            at += 2
