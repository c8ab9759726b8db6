"""The habits of all players and pools at one point in time."""

from collections.abc import Collection, Hashable, Sequence
from copy import copy as shallow_copy
from enum import IntEnum
from typing import NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from tellwise.features.betting import BETTING
from tellwise.features.board import BOARD
from tellwise.features.habits import DISCARD, HABITS, NOBODY_KNOWN, POOL, Reads, learn_hand
from tellwise.game.batch import HandBatch, Record, Records
from tellwise.game.hand import Hand, Player, Structure
from tellwise.jit import kernel

Key = TypeVar("Key", bound=Hashable)


class Game(IntEnum):
    """Games so unlike that each has its own habits and its own policy."""

    BIG_BET = 0
    FIXED_LIMIT = 1


def game_of(hand: Hand) -> Game:
    return Game.FIXED_LIMIT if hand.structure == Structure.FIXED_LIMIT else Game.BIG_BET


def games_of(batch: HandBatch) -> NDArray[np.int64]:
    return (batch.hands["structure"] == Structure.FIXED_LIMIT).astype(np.int64)


KINDS = range(4 * len(Game))
"""A player has habits of their own in each kind of game. A ``Game`` alone is its kind for cash."""


def _kinds_of(batch: HandBatch) -> NDArray[np.int64]:
    return games_of(batch) + len(Game) * (batch.hands["tournament"] + 2 * batch.hands["play_money"])


class PoolKey(NamedTuple):
    site: str
    game: int
    tournament: bool = False
    play_money: bool = False


class HabitIndex(NamedTuple):
    """Where kernels find the habits that belong to the hands of one batch."""

    players: Records
    player_rows: NDArray[np.int64]
    """For each of the batch's seats."""
    pools: Records
    pool_rows: NDArray[np.int64]
    """For each of its hands."""


class History:
    """Feed it hands in time order. A pool is everyone on a site with the same ``PoolKey``."""

    def __init__(self) -> None:
        self.players = np.zeros(64, HABITS)
        self.pools = np.zeros(2, POOL)
        self.player_rows: dict[tuple[Player, int], int] = {}
        self.pool_rows: dict[PoolKey, int] = {}

    def index(self, batch: HandBatch) -> HabitIndex:
        """Look up everyone in the batch, making room for those who are new. Valid until the next call."""
        games, named = games_of(batch), ~batch.seats["anonymous"]
        codes = len(KINDS) * batch.seats["player"].astype(np.int64) + _kinds_of(batch)[batch.hand_of_seats()]
        present, inverse = np.unique(codes[named], return_inverse=True)
        keys = [(batch.players[code // len(KINDS)], code % len(KINDS)) for code in present.tolist()]
        player_rows = np.full(len(codes), NOBODY_KNOWN)
        player_rows[named] = _rows(self.player_rows, keys, first=DISCARD + 1)[inverse]
        kinds = (batch.hands[name].tolist() for name in ("tournament", "play_money"))
        pools = list(map(PoolKey, batch.texts["site"], games.tolist(), *kinds))
        pool_rows = _rows(self.pool_rows, pools, first=0)
        self._make_room()
        return HabitIndex(self.players, player_rows, self.pools, pool_rows)

    def reads(self, hand: Hand, players: Sequence[Player] | None = None, *, any_kind: bool = False) -> Reads:
        """Return a copy of what is known of a hand's players, by default of those whom it names.

        With ``any_kind``, whoever has never played its kind of game brings their ``usual_habits``.
        """
        batch = HandBatch.of([hand]) if players is None else HandBatch.of([hand]).renamed(players)
        index = self.index(batch)
        habits, pool = index.players.take(index.player_rows), index.pools.take(index.pool_rows)[0]
        for seat in np.flatnonzero(any_kind & (habits["hands"] == 0) & ~batch.seats["anonymous"]):
            usual = self.usual_habits(batch.players[batch.seats["player"][seat]], game_of(hand))
            habits[seat] = habits[seat] if usual is None else usual
        return Reads(habits, np.arange(len(habits)), pool, int(batch.hands["time"][0]))

    def usual_habits(self, player: Player, game: Game) -> Record | None:
        """Return a player's habits in a game for cash, or failing that in the kind that they play most."""
        rows = (self.player_rows.get((player, kind), NOBODY_KNOWN) for kind in KINDS[game :: len(Game)])
        cash, *others = (self.players[row] for row in rows)
        habits = cash if cash["hands"] else max(others, key=lambda each: each["hands"])
        return habits.copy() if habits["hands"] else None

    def learn(self, batch: HandBatch) -> None:
        """Add finished hands."""
        scratch = np.zeros(1, BETTING)[0], np.zeros(1, BOARD)[0]
        _learn_all(self.index(batch), batch.hands, batch.seats, batch.actions, *scratch)

    def set_players(self, keys: list[tuple[Player, int]], habits: Records) -> None:
        rows = _rows(self.player_rows, keys, first=DISCARD + 1)
        self._make_room()
        self.players[rows] = habits

    def set_pools(self, keys: list[PoolKey], pools: Records) -> None:
        rows = _rows(self.pool_rows, keys, first=0)
        self._make_room()
        self.pools[rows] = pools

    def only(self, players: Collection[Player]) -> Self:
        """Return a copy that knows the pools and just these players. To it, anyone else is a newcomer."""
        copy = shallow_copy(self)
        History.__init__(copy)
        keys = [(player, kind) for player in players for kind in KINDS if (player, kind) in self.player_rows]
        copy.set_players(keys, self.players.take([self.player_rows[key] for key in keys]))
        copy.set_pools(list(self.pool_rows), self.pools[: len(self.pool_rows)])
        return copy

    def _make_room(self) -> None:
        self.players = _with_room(self.players, DISCARD + 1 + len(self.player_rows))
        self.pools = _with_room(self.pools, len(self.pool_rows))


def _rows(known: dict[Key, int], keys: list[Key], *, first: int) -> NDArray[np.int64]:
    return np.array([known.setdefault(key, first + len(known)) for key in keys], np.int64)


def _with_room(rows: Records, needed: int) -> Records:
    if needed <= len(rows):
        return rows
    grown = np.zeros(needed + needed // 2, rows.dtype)
    grown[: len(rows)] = rows
    return grown


@kernel
def _learn_all(
    lookup: HabitIndex, hands: Records, seats: Records, actions: Records, betting: Record, board: Record
) -> None:
    for index in range(len(hands)):
        hand = hands[index]
        first, last = hand.first_seat, hand.first_seat + hand.n_seats
        learn_hand(
            lookup.players,
            lookup.player_rows[first:last],
            lookup.pools[lookup.pool_rows[index]],
            hand,
            seats[first:last],
            actions[hand.first_action : hand.first_action + hand.n_actions],
            betting,
            board,
        )
