"""Hands found by a filter or by their ids, each with the seat from which to tell it."""

import dataclasses
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tellwise.game.batch import HandBatch
from tellwise.game.hand import Hand, Player
from tellwise.library.filter import EVERY_HAND, StatFilter
from tellwise.library.library import Library, segments_of
from tellwise.library.matching import matching_seats
from tellwise.library.segments import Segment
from tellwise.library.selection import find_hand, passing_rows, rows_with_ids


@dataclass(frozen=True, slots=True)
class Found:
    hand: Hand
    seat: int
    """Of those that match, the hero's, else the one that won the most."""
    position: int
    """In the library's time order."""
    players: tuple[Player, ...]
    """Who is in each seat. Through an alias, that can be a player of another site than the hand's."""


def find_hands(
    library: Library,
    where: StatFilter = EVERY_HAND,
    *,
    player: Player | None = None,
    offset: int = 0,
    among: Sequence[int] | None = None,
) -> Iterator[Found]:
    """Yield the hands that pass, newest first, but for the first ``offset``. Reads no further than asked.

    ``among`` keeps only the hands at these positions in the time order.
    """
    for segment in reversed(segments_of(library)):
        rows = passing_rows(segment, where, player)[::-1]
        rows = rows if among is None else rows[np.isin(rows + segment.start, among)]
        yield from _found(segment, rows[offset:], where, player)
        offset = max(offset - len(rows), 0)


def count_hands(library: Library, where: StatFilter = EVERY_HAND, *, player: Player | None = None) -> int:
    """Return how many hands ``find_hands`` yields."""
    return sum(len(passing_rows(segment, where, player)) for segment in segments_of(library))


def hand_by_id(library: Library, hand_id: str, site: str | None) -> Found:
    """Return the hand that ``Library.hand`` finds."""
    segment, row = find_hand(segments_of(library), hand_id, site)
    return next(_found(segment, np.array([row]), EVERY_HAND, None))


def hands_by_id(library: Library, keys: Iterable[tuple[str, str]], player: Player | None) -> list[Found]:
    """Return the player's hands with these sites and ids, newest first."""
    wanted = set(keys)
    return [
        found
        for segment in reversed(segments_of(library))
        for found in _found(segment, rows_with_ids(segment, wanted)[::-1], EVERY_HAND, player)
    ]


def ids_of(library: Library, hands: Sequence[Found]) -> list[str]:
    """Return the ids that find these hands on their sites: ``ID~2`` for the second of several with one id."""
    alike: dict[tuple[str, str], list[int]] = {}
    for each in hands_by_id(library, ((each.hand.site, each.hand.hand_id) for each in hands), None)[::-1]:
        alike.setdefault((each.hand.site, each.hand.hand_id), []).append(each.position)
    places = [alike[each.hand.site, each.hand.hand_id] for each in hands]
    return [
        each.hand.hand_id + f"~{shared.index(each.position) + 1}" * (len(shared) > 1)
        for each, shared in zip(hands, places, strict=True)
    ]


def hands_at(library: Library, seats: Sequence[tuple[int, int]]) -> list[Found]:
    """Return the hands at these positions in the time order, each told from the seat given with it."""
    found: dict[int, Found] = {}
    for segment in segments_of(library):
        rows = sorted(
            {
                position - segment.start
                for position, _ in seats
                if 0 <= position - segment.start < len(segment)
            }
        )
        found |= {each.position: each for each in _found(segment, np.array(rows, np.int64), EVERY_HAND, None)}
    return [dataclasses.replace(found[position], seat=seat) for position, seat in seats if position in found]


def players_in(batch: HandBatch, row: int) -> tuple[Player, ...]:
    """Return who is in each seat of a hand."""
    first, count = batch.hands[["first_seat", "n_seats"]][row]
    return tuple(batch.players[index] for index in batch.seats["player"][first : first + count])


def _found(
    segment: Segment, rows: NDArray[np.int64], where: StatFilter, player: Player | None
) -> Iterator[Found]:
    """Yield those of the rows in which a seat matches."""
    if not len(rows):
        return
    batch = segment.load().take(rows)
    matches = matching_seats(batch, where, player)
    for index, (first, count) in enumerate(batch.hands[["first_seat", "n_seats"]].tolist()):
        if seats := np.flatnonzero(matches[first : first + count]).tolist():
            hand = batch[index]
            _, _, seat = max((hand.seats[at].hero, hand.seats[at].net, -at) for at in seats)
            yield Found(hand, -seat, segment.start + int(rows[index]), players_in(batch, index))
