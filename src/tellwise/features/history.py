"""The habits of all players and pools at one point in time."""

from collections.abc import Collection, Hashable
from enum import IntEnum
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from tellwise.features.board import BOARD
from tellwise.features.habits import DISCARD, HABITS, NOBODY_KNOWN, POOL, forget_leans, learn_hand
from tellwise.features.scene import SCENE
from tellwise.game.batch import HandBatch, Record, Records
from tellwise.game.hand import Player, Structure
from tellwise.jit import kernel

Key = TypeVar("Key", bound=Hashable)


class Game(IntEnum):
    """Games so unlike that each has its own habits and its own policy."""

    BIG_BET = 0
    FIXED_LIMIT = 1


def games_of(batch: HandBatch) -> NDArray[np.int64]:
    return (batch.hands["structure"] == Structure.FIXED_LIMIT).astype(np.int64)


class Reads(NamedTuple):
    """Where kernels find the habits that belong to the hands of one batch."""

    players: Records
    player_rows: NDArray[np.int64]
    """For each of the batch's seats."""
    pools: Records
    pool_rows: NDArray[np.int64]
    """For each of its hands."""


class History:
    """Feed it hands in time order. A pool is everyone on a site in one game, cash or tournament."""

    def __init__(self) -> None:
        self.players = np.zeros(64, HABITS)
        self.pools = np.zeros(2, POOL)
        self.player_rows: dict[tuple[Player, int], int] = {}
        self.pool_rows: dict[tuple[str, int, bool], int] = {}

    def reads(self, batch: HandBatch) -> Reads:
        """Look up everyone in the batch, making room for those who are new. Valid until the next call."""
        games, named = games_of(batch), ~batch.seats["anonymous"]
        codes = 2 * batch.seats["player"].astype(np.int64) + games[batch.hand_of_seats()]
        present, inverse = np.unique(codes[named], return_inverse=True)
        keys = [(batch.players[code // 2], code % 2) for code in present.tolist()]
        player_rows = np.full(len(codes), NOBODY_KNOWN)
        player_rows[named] = _rows(self.player_rows, keys, first=DISCARD + 1)[inverse]
        pools = list(
            zip(batch.texts["site"], games.tolist(), batch.hands["tournament"].tolist(), strict=True)
        )
        pool_rows = _rows(self.pool_rows, pools, first=0)
        self._make_room()
        return Reads(self.players, player_rows, self.pools, pool_rows)

    def learn(self, batch: HandBatch) -> None:
        """Add finished hands."""
        scratch = np.zeros(1, SCENE)[0], np.zeros(1, BOARD)[0]
        _learn_all(self.reads(batch), batch.hands, batch.seats, batch.actions, *scratch)

    def set_players(self, keys: list[tuple[Player, int]], habits: Records) -> None:
        rows = _rows(self.player_rows, keys, first=DISCARD + 1)
        self._make_room()
        self.players[rows] = habits

    def set_pools(self, keys: list[tuple[str, int, bool]], pools: Records) -> None:
        rows = _rows(self.pool_rows, keys, first=0)
        self._make_room()
        self.pools[rows] = pools

    def only(self, players: Collection[Player]) -> "History":
        """Return a copy that knows the pools and just these players. To it, anyone else is a newcomer."""
        copy = History()
        keys = [
            (player, int(game)) for player in players for game in Game if (player, game) in self.player_rows
        ]
        copy.set_players(keys, self.players.take([self.player_rows[key] for key in keys]))
        copy.set_pools(list(self.pool_rows), self.pools[: len(self.pool_rows)])
        return copy

    def like_the_pool(self) -> "History":
        """Return a copy in which everyone has been seen as often, but never did other than their pool."""
        copy = self.only({player for player, _ in self.player_rows})
        forget_leans(copy.players)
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
    reads: Reads, hands: Records, seats: Records, actions: Records, scene: Record, board: Record
) -> None:
    for index in range(len(hands)):
        hand = hands[index]
        first, last = hand.first_seat, hand.first_seat + hand.n_seats
        learn_hand(
            reads.players,
            reads.player_rows[first:last],
            reads.pools[reads.pool_rows[index]],
            hand,
            seats[first:last],
            actions[hand.first_action : hand.first_action + hand.n_actions],
            scene,
            board,
        )
