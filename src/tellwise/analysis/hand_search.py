"""Finding hands by who played them and how."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tellwise.errors import InputError
from tellwise.game.batch import HandBatch
from tellwise.game.hand import BOARD_SIZE, POSITIONS, Hand, Move, Player, Street
from tellwise.library.library import Library, load_batch, position_of, segments_of

_MOVES = {move.name.lower(): move for move in Move if move != Move.LEAVE}


@dataclass(frozen=True, slots=True, kw_only=True)
class HandQuery:
    """What one seat of a hand must have done: the player's if one is named, else any."""

    player: Player | None = None
    site: str | None = None
    positions: tuple[str, ...] = ()
    street: Street | None = None
    """Was still in the hand when this street was dealt."""
    line: str = ""
    """The seat's first moves on ``street``, or on any one street, as in "check-raise"."""
    raises: int | None = None
    """Raises before the flop, by anyone. 3 stands for three or more."""
    min_pot_bb: float | None = None
    max_pot_bb: float | None = None
    showdown: bool = False


@dataclass(frozen=True, slots=True)
class Found:
    hand: Hand
    seat: int
    """Of those that match, the hero's, else the one that won the most."""
    position: int
    """In the library's time order."""
    players: tuple[Player, ...]
    """Who is in each seat. Through an alias, that can be a player of another site than the hand's."""


def find_hands(library: Library, query: HandQuery) -> Iterator[Found]:
    """Yield the hands that match, newest first. Reads no further than it is asked."""
    line = _read_line(query.line)
    for segment in reversed(segments_of(library)):
        if query.site and query.site not in segment.part.ids:
            continue
        if query.player and not segment.has(query.player):
            continue
        batch = segment.load()
        matches = _matching_seats(batch, query, line)
        for row in np.unique(batch.hand_of_seats()[matches])[::-1].tolist():
            yield _found(batch, row, matches, segment.start)


def hand_by_id(library: Library, hand_id: str, site: str | None) -> Found:
    """Return the hand that ``Library.hand`` finds."""
    position = position_of(library, hand_id, site=site)
    batch = load_batch(library, start=position, stop=position + 1)
    return _found(batch, 0, np.ones(len(batch.seats), bool), position)


def hands_by_id(library: Library, keys: Iterable[tuple[str, str]], player: Player | None) -> list[Found]:
    """Return the player's hands with these sites and ids, newest first, reading each segment once."""
    wanted, found = set(keys), []
    for segment in reversed(segments_of(library)):
        if any(segment.part.may_hold(site, hand_id, hand_id) for site, hand_id in wanted):
            batch = segment.load()
            matches = _matching_seats(batch, HandQuery(player=player), [])
            for row in np.unique(batch.hand_of_seats()[matches])[::-1].tolist():
                if (batch.texts["site"][row], batch.texts["hand_id"][row]) in wanted:
                    found.append(_found(batch, row, matches, segment.start))
    return found


def players_in(batch: HandBatch, row: int) -> tuple[Player, ...]:
    """Return who is in each seat of a hand."""
    first, count = batch.hands[["first_seat", "n_seats"]][row]
    return tuple(batch.players[index] for index in batch.seats["player"][first : first + count])


def _found(batch: HandBatch, row: int, matches: NDArray[np.bool_], start: int) -> Found:
    hand = batch[row]
    seats = np.flatnonzero(matches[batch.hands["first_seat"][row] :][: len(hand.seats)]).tolist()
    seat = max(seats, key=lambda at: (hand.seats[at].hero, hand.seats[at].net))
    return Found(hand, seat, start + row, players_in(batch, row))


def _read_line(line: str) -> list[Move]:
    words = line.lower().replace("-", " ").replace("/", " ").replace(",", " ").split()
    if unknown := [word for word in words if word not in _MOVES]:
        raise InputError(f"{unknown[0]!r} is not a move. A line is made of {', '.join(_MOVES)}.")
    return [_MOVES[word] for word in words]


def _matching_seats(batch: HandBatch, query: HandQuery, line: list[Move]) -> NDArray[np.bool_]:
    hands, seats, actions, owner = batch.hands, batch.seats, batch.actions, batch.hand_of_seats()
    matches = _matching_hands(batch, query)[owner]
    if query.player:
        index = batch.players.index(query.player) if query.player in batch.players else -1
        matches &= (seats["player"] == index) & ~seats["anonymous"]
    if query.showdown:
        matches &= seats["showdown"]
    actors = hands["first_seat"][batch.hand_of_actions()] + actions["seat"]
    if query.street:
        gave_up = np.isin(actions["move"], (Move.FOLD, Move.LEAVE)) & (actions["street"] < query.street)
        matches[actors[gave_up]] = False
    if line:
        matches &= _took_line(batch, actors, line, query.street)
    if query.positions:
        matches &= np.isin(np.array(POSITIONS)[batch.positions()], query.positions)
    return matches


def _matching_hands(batch: HandBatch, query: HandQuery) -> NDArray[np.bool_]:
    hands, actions = batch.hands, batch.actions
    pot = np.add.reduceat(batch.seats["put_in"], hands["first_seat"]) / hands["big_blind"]
    matches = (pot >= (query.min_pot_bb or 0)) & (
        pot <= (np.inf if query.max_pot_bb is None else query.max_pot_bb)
    )
    if query.site:
        matches &= batch.texts["site"] == query.site
    if query.street:
        matches &= hands["boards"][:, 0, BOARD_SIZE[query.street] - 1] >= 0
    if query.raises is not None:
        raised = (actions["street"] == Street.PREFLOP) & np.isin(actions["move"], (Move.BET, Move.RAISE))
        counts = np.bincount(batch.hand_of_actions()[raised], minlength=len(hands))
        matches &= np.minimum(counts, 3) == query.raises
    return matches


def _took_line(
    batch: HandBatch, actors: NDArray[np.int64], line: list[Move], street: Street | None
) -> NDArray[np.bool_]:
    turns = actors * len(Street) + batch.actions["street"]
    order = np.argsort(turns, kind="stable")
    turns, moves = turns[order], batch.actions["move"][order]
    starts = np.flatnonzero(np.diff(turns, prepend=-1))
    if street is not None:
        starts = starts[turns[starts] % len(Street) == street]
    for offset, move in enumerate(line):
        starts = starts[starts + offset < len(turns)]
        starts = starts[(turns[starts + offset] == turns[starts]) & (moves[starts + offset] == move)]
    return np.bincount(turns[starts] // len(Street), minlength=len(batch.seats)) > 0
