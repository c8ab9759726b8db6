"""Hands as a table with a row for each decision, and sums over such rows."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from tellwise.analysis.stats.all_in import adjusted_nets
from tellwise.analysis.stats.definitions import INDEX
from tellwise.analysis.stats.flags import flag_decisions
from tellwise.cards.evaluator import count_bits
from tellwise.game.batch import HandBatch
from tellwise.game.hand import Player
from tellwise.jit import kernel
from tellwise.library.matching import effective_stacks, seat_settings

ANONYMOUS = 0
"""The ``player`` of a seat whose name identifies nobody."""

GAME = ("structure", "tournament", "play_money")
SEATING = (*GAME, "players", "position")
SETTING = (*SEATING, "site", "currency", "stakes", "table_size")
"""The columns that filters and the comparison with the pool go by."""
DEPTHS = (5, 8, 12, 17, 25, 35, 55, 100, 200)
STACKS = ("depth", "antes")
"""What sound play depends on besides: the nearest of ``DEPTHS`` in big blinds, and any antes."""

# The columns of totals: one for each statistic, then those that only serve others.
NET, ADJUSTED = INDEX["bb_per_100"], INDEX["adjusted_bb_per_100"]
NET_SQUARED, ADJUSTED_SQUARED, PLAYERS_DEALT, N_COLUMNS = range(len(INDEX), len(INDEX) + 4)
COUNT, CHANCES = 0, 1
_N_STATS = len(INDEX)


def player_key(player: Player) -> int:
    """A number that stands for a player in every part of a library."""
    text = f"{player.site}\n{player.name}".encode(errors="surrogatepass")
    return int.from_bytes(hashlib.blake2b(text, digest_size=8).digest()) >> 1


def decision_rows(batch: HandBatch) -> pl.DataFrame:
    """``flag_decisions`` with each seat's setting. Only a seat's last row has its result, in big blinds."""
    flags, all_ins = flag_decisions(batch)
    hands, seats, owner = batch.hands, batch.seats, batch.hand_of_seats()

    seat, hand = flags["seat"], owner[flags["seat"]]
    net = seats["won"] + seats["side_money"] - seats["put_in"]
    per_chip = (flags["chances"] >> NET & 1) / hands["big_blind"][hand]
    between = np.sqrt(np.multiply(DEPTHS[:-1], DEPTHS[1:]))
    return seat_settings(batch)[seat].with_columns(
        depth=np.array(DEPTHS, np.int16)[np.searchsorted(between, effective_stacks(batch))][seat],
        antes=np.bincount(owner, seats["ante"], len(batch))[hand] > 0,
        player=seat_keys(batch)[seat],
        hero=seats["hero"][seat],
        **{name: np.ascontiguousarray(flags[name]) for name in ("step", "pot", "chances", "counts")},
        net=net[seat] * per_chip,
        adjusted=adjusted_nets(batch, all_ins)[seat] * per_chip,
    )


def seat_keys(batch: HandBatch) -> NDArray[np.int64]:
    """The ``player_key`` of each seat."""
    keys = np.array([player_key(player) for player in batch.players], dtype=np.int64)
    return np.where(batch.seats["anonymous"], ANONYMOUS, keys[batch.seats["player"]])


def groups(frame: pl.DataFrame, by: Sequence[str]) -> tuple[pl.DataFrame, NDArray[np.uint32]]:
    """The distinct values of some columns, and for each row the index of its own."""
    keys = frame.select(by).unique(maintain_order=True)
    numbered = frame.select(by).join(keys.with_row_index(), on=by, how="left", maintain_order="left")
    return keys, numbered["index"].to_numpy()


@dataclass(frozen=True, eq=False)
class Totals:
    """Sums for each row of ``keys``, as ``sums[row, COUNT or CHANCES, column]``."""

    keys: pl.DataFrame
    sums: NDArray[np.float64]

    @classmethod
    def of(cls, rows: pl.DataFrame, by: Sequence[str]) -> "Totals":
        keys, group = groups(rows, by)
        return cls(keys, sum_rows(rows, group, len(keys)))

    @classmethod
    def from_frame(cls, frame: pl.DataFrame) -> "Totals":
        return cls(frame.drop("sums"), frame["sums"].to_numpy().reshape(-1, 2, N_COLUMNS))

    def to_frame(self) -> pl.DataFrame:
        return self.keys.with_columns(sums=pl.Series(self.sums.reshape(-1, 2 * N_COLUMNS)))

    def by(self, columns: Sequence[str]) -> "Totals":
        keys, group = groups(self.keys, columns)
        return Totals(keys, _sum_groups(self.sums, group, len(keys)))

    def where(self, condition: pl.Expr) -> "Totals":
        kept = self.keys.with_row_index().filter(condition)
        return Totals(kept.drop("index"), self.sums[kept["index"].to_numpy()])

    def matching(self, wanted: pl.DataFrame, columns: Sequence[str]) -> NDArray[np.float64]:
        """For each wanted row, the sums over the rows that agree with it on these columns."""
        keys, group = groups(pl.concat([self.keys.select(columns), wanted.select(columns)]), columns)
        return _sum_groups(self.sums, group[: len(self.keys)], len(keys))[group[len(self.keys) :]]


def _sum_groups(sums: NDArray[np.float64], group: NDArray[np.integer], size: int) -> NDArray[np.float64]:
    cells = group.astype(np.int64)[:, None] * 2 * N_COLUMNS + np.arange(2 * N_COLUMNS)
    added = np.bincount(cells.ravel(), sums.ravel(), size * 2 * N_COLUMNS)
    return added.astype(np.float64, copy=False).reshape(size, 2, N_COLUMNS)


def sum_rows(rows: pl.DataFrame, group: NDArray[np.integer], size: int) -> NDArray[np.float64]:
    """The ``Totals.sums`` of rows, given the group of each, from 0 to below ``size``."""
    sums = np.zeros((size, 2, N_COLUMNS))
    names = ("chances", "counts", "net", "adjusted", "players")
    chances, counts, net, adjusted, players = (rows[name].to_numpy(writable=True) for name in names)
    _add_rows(group.astype(np.int64), chances, counts, net, adjusted, players, sums)
    return sums


@kernel
def _add_rows(
    group: NDArray[np.int64],
    chances: NDArray[np.int64],
    counts: NDArray[np.int64],
    net: NDArray[np.float64],
    adjusted: NDArray[np.float64],
    players: NDArray[np.int8],
    sums: NDArray[np.float64],
) -> None:
    for row in range(len(group)):
        to = group[row]
        left = chances[row]
        while left:
            column = count_bits((left & -left) - 1)
            sums[to, CHANCES, column] += 1
            sums[to, COUNT, column] += counts[row] >> column & 1
            left &= left - 1
        if chances[row] >> NET & 1:
            sums[to, COUNT, NET] += net[row]
            sums[to, COUNT, ADJUSTED] += adjusted[row]
            sums[to, COUNT, NET_SQUARED] += net[row] ** 2
            sums[to, COUNT, ADJUSTED_SQUARED] += adjusted[row] ** 2
            sums[to, COUNT, PLAYERS_DEALT] += players[row]
            for column in range(_N_STATS, N_COLUMNS):
                sums[to, CHANCES, column] += 1
