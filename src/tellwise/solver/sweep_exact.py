"""What 16 ends of the hand are worth to each of a player's hands against two rivals, with exact card removal.

Take all pairs of the rivals' hands that share no card, each with its reach times its payoff. A hand of
cards x and y is worth their sum, less the pairs that hold x, less those that hold y, plus those that hold
both. The sweep goes up through the player's hands by strength. Each rival's hand has a *standing*, the
player's outcome against it, which goes from LOSE to TIE to WIN on the way. Sums by card follow it.
"""

from typing import Any

from tellwise.game.batch import Record, Records
from tellwise.jit import as_int, kernel
from tellwise.solver.lanes import load, splat, store
from tellwise.solver.outcomes import BOTH_BETTER, BOTH_WORSE, LOSE, TIE, WIN
from tellwise.solver.rivals import ANY, CARDS, Overlaps, Room
from tellwise.solver.sweep import Scratch, inner

# The tables in ``Room.by_card``. The first two have a table for each standing.
_PAID = 0  # for each rival: what a hand of theirs is paid against the other's hands that hold the card
_HELD = 6 * CARDS  # the first rival's reach
_TWINS = 9 * CARDS  # both rivals' reach of the same combo, times its payoff
_WITH = 10 * CARDS  # the sum over the pairs that hold the card, once it is known at this level
_SQUARE = 52 * 52


@inner
def _add(sums: Any, table: int, entry: Record, amount: Any) -> None:
    for card in (as_int(entry.high), as_int(entry.low), ANY):
        store(sums, table + card, load(sums, table + card) + amount)


@inner
def _rise(payoffs: Any, outcome: int, stride: int, standing: int) -> Any:
    """What the payoff gains when a standing, which counts ``stride`` in an outcome, moves up to this one."""
    now = load(payoffs, outcome + stride * standing)
    return now if standing == LOSE else now - load(payoffs, outcome + stride * (standing - 1))


@inner
def _move(
    entry: Record, side: int, standing: int, payoffs: Any, overlaps: Overlaps, work: Scratch, room: Room
) -> None:
    """Give a rival's hand its next standing."""
    slot, sums = entry.hand + side * overlaps.second, room.by_card
    reach = load(work.arriving, slot)
    room.standing[slot] = 3 * side + standing
    for other in range(3):
        rise = _rise(payoffs, 3 * other, 1, standing) if side else _rise(payoffs, other, 3, standing)
        _add(sums, _PAID + CARDS * (3 * (1 - side) + other), entry, rise * reach)
    if side == 0:
        _add(sums, _HELD + CARDS * standing, entry, reach)
        if standing != LOSE:
            _add(sums, _HELD + CARDS * (standing - 1), entry, splat(0) - reach)
        both = reach * load(work.arriving, overlaps.across[entry.hand])
        _add(sums, _TWINS, entry, _rise(payoffs, 0, 4, standing) * both)


@inner
def _crossed(sums: Any, first: int, second: int) -> Any:
    """The sum over pairs in which each rival holds their card, whether or not the two hands clash."""
    total = load(sums, _HELD + first) * load(sums, _PAID + second)
    for standing in (TIE, WIN):
        table = CARDS * standing
        total += load(sums, _HELD + table + first) * load(sums, _PAID + table + second)
    return total


@inner
def _with_card(card: int, overlaps: Overlaps, work: Scratch, room: Room) -> Any:
    sums, clashing = room.by_card, splat(0)
    for index in range(overlaps.first_holder[2 * card], overlaps.first_holder[2 * card + 2]):
        slot, other = overlaps.holders[index].slot, overlaps.holders[index].other
        clashing += load(work.arriving, slot) * load(sums, _PAID + CARDS * room.standing[slot] + other)
    twice = load(sums, _TWINS + card) - _crossed(sums, card, card)
    return _crossed(sums, card, ANY) + _crossed(sums, ANY, card) + twice + twice - clashing


@inner
def _with_both_cards(entry: Record, payoffs: Any, overlaps: Overlaps, work: Scratch, room: Room) -> Any:
    sums, arriving, hand = room.by_card, work.arriving, entry.hand
    high, low = as_int(entry.high), as_int(entry.low)
    total, both = _crossed(sums, high, low) + _crossed(sums, low, high), splat(4)
    for side in range(2):
        table, twin = _PAID + CARDS * (3 * side + TIE), load(arriving, overlaps.twins[hand, side])
        blocked = load(sums, table + high) + load(sums, table + low)
        total += twin * (load(sums, table + ANY) - blocked - blocked)
        both *= twin
    total += both * load(payoffs, 3 * TIE + TIE)
    for index in range(overlaps.first_clash[hand], overlaps.first_clash[hand + 1]):
        first, second = overlaps.clashes[index].first, overlaps.clashes[index].second
        payoff = load(payoffs, 3 * room.standing[first] + room.standing[second] - 3)
        total -= payoff * load(arriving, first) * load(arriving, second)
    return total


@inner
def _reach_level(
    rivals: Records,
    side: int,
    level: int,
    place: int,
    payoffs: Any,
    overlaps: Overlaps,
    work: Scratch,
    room: Room,
) -> int:
    """Beat a rival's hands of the level before, from ``place`` on, and tie this one's, which start next."""
    while rivals[place].level == level - 1:
        _move(rivals[place], side, WIN, payoffs, overlaps, work, room)
        place += 1
    tied = place
    while rivals[tied].level == level:
        _move(rivals[tied], side, TIE, payoffs, overlaps, work, room)
        tied += 1
    return place


@inner
def _start(rivals: Records, side: int, payoffs: Any, overlaps: Overlaps, work: Scratch, room: Room) -> int:
    """Lose to all of a rival's hands. Return how many of them the board blocks."""
    blocked = 0
    for place in range(len(rivals) - 1):
        if rivals[place].level:
            _move(rivals[place], side, LOSE, payoffs, overlaps, work, room)
        else:
            slot = rivals[place].hand + side * overlaps.second
            store(work.arriving, slot, splat(0))
            room.standing[slot] = 3 * side
            blocked += 1
    return blocked


@kernel(_nrt=False)
def sweep_exactly(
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
    sums = room.by_card
    for index in range(_WITH):
        store(sums, index, splat(0))
    first = _start(firsts, 0, payoffs, overlaps, work, room)
    second = _start(seconds, 1, payoffs, overlaps, work, room)
    place = 0
    while hands[place].level == 0:
        store(work.worth, hands[place].hand, splat(0))
        place += 1
    for level in range(1, top + 1):
        first = _reach_level(firsts, 0, level, first, payoffs, overlaps, work, room)
        second = _reach_level(seconds, 1, level, second, payoffs, overlaps, work, room)
        if hands[place].level != level:
            continue
        total, known = _crossed(sums, ANY, ANY) + load(sums, _TWINS + ANY), 0
        for card in range(52):
            total -= _crossed(sums, card, card)
        while hands[place].level == level:
            entry = hands[place]
            worth = total + _with_both_cards(entry, payoffs, overlaps, work, room)
            for card in (as_int(entry.high), as_int(entry.low)):
                if not known >> card & 1:
                    store(sums, _WITH + card, _with_card(card, overlaps, work, room))
                    known |= 1 << card
                worth -= load(sums, _WITH + card)
            store(work.worth, entry.hand, worth)
            place += 1


@inner
def _pair_up(entry: Record, side: int, paid: Any, room: Room) -> None:
    """Add the pairs of a rival's hand with those of the other's that have been passed."""
    sums, squares, total = room.by_card, room.by_two_cards, splat(0)
    high, low = 52 * as_int(entry.high), 52 * as_int(entry.low)
    held, passed = CARDS * (1 - side), _SQUARE * (1 - side)
    for card in range(52):
        if card != entry.high and card != entry.low:
            clashing = load(squares, passed + high + card) + load(squares, passed + low + card)
            pairs = paid * (load(sums, held + card) - clashing)
            total += pairs
            for at in (2 * _SQUARE + high + card, 2 * _SQUARE + low + card):
                store(squares, at, load(squares, at) + pairs)
            store(sums, 2 * CARDS + card, load(sums, 2 * CARDS + card) + pairs)
    _add(sums, 2 * CARDS, entry, splat(0.5) * total)  # each pair was met at both of its other cards


@inner
def _pass(entry: Record, side: int, reach: Any, room: Room) -> None:
    _add(room.by_card, CARDS * side, entry, reach)
    store(room.by_two_cards, _SQUARE * side + 52 * entry.high + entry.low, reach)
    store(room.by_two_cards, _SQUARE * side + 52 * entry.low + entry.high, reach)


@kernel(_nrt=False)
def add_rivals_order(
    payoffs: Any,
    hands: Records,
    firsts: Records,
    seconds: Records,
    top: int,
    overlaps: Overlaps,
    work: Scratch,
    room: Room,
) -> None:
    """Add what it is worth which rival has the better hand: going up where both are worse, then down.

    ``by_card`` and ``by_two_cards`` hold each rival's reach that has been passed, and then the pairs.
    """
    sums, squares = room.by_card, room.by_two_cards
    for way in (1, -1):
        for index in range(3 * CARDS):
            store(sums, index, splat(0))
        for index in range(3 * _SQUARE):
            store(squares, index, splat(0))
        place, first, second = (0, 0, 0) if way > 0 else (len(hands) - 2, len(firsts) - 2, len(seconds) - 2)
        for level in range(0 if way > 0 else top, top + 1 if way > 0 else 0, way):
            while hands[place].level == level:
                hand, high, low = hands[place].hand, as_int(hands[place].high), as_int(hands[place].low)
                pairs = (
                    load(sums, 2 * CARDS + ANY) - load(sums, 2 * CARDS + high) - load(sums, 2 * CARDS + low)
                )
                pairs += load(squares, 2 * _SQUARE + 52 * high + low)
                pairs += load(squares, 2 * _SQUARE + 52 * low + high)
                store(work.worth, hand, load(work.worth, hand) + pairs)
                place += way
            ends = first, second
            for pairing in (True, False):
                for side in range(2):
                    rivals, at = (seconds, second) if side else (firsts, first)
                    payoff = load(payoffs, BOTH_WORSE + side if way > 0 else BOTH_BETTER + 1 - side)
                    while rivals[at].level == level:
                        reach = load(work.arriving, rivals[at].hand + side * overlaps.second)
                        if pairing:
                            _pair_up(rivals[at], side, payoff * reach, room)
                        else:
                            _pass(rivals[at], side, reach, room)
                        at += way
                    ends = (ends[0], at) if side else (at, ends[1])
            first, second = ends
