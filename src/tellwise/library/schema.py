"""The columns that a library stores, declared apart from the records that kernels work on.

To store something new, add its column here with a default. Files written before then give that default, so
they need no rewriting. Never rename a column, remove it, or change what it means.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, TypeAlias

import polars as pl

TIME = pl.Datetime("us", "UTC")


@dataclass(frozen=True, slots=True)
class Column:
    dtype: Any
    """A Polars type."""
    default: object = None
    """What a file that was written without the column holds in it."""


Columns: TypeAlias = Mapping[str, Column]


def _alike(dtype: Any, names: str, default: object = None) -> dict[str, Column]:
    return dict.fromkeys(names.split(), Column(dtype, default))


_BOARDS = " ".join(f"boards_{board}_{card}" for board, card in product("1234", "12345"))

PART_TABLES: Mapping[str, Columns] = {
    "hands": {
        "hand": Column(pl.Int32),
        **_alike(pl.String, "site hand_id table currency"),
        "time": Column(TIME),
        **_alike(pl.Int64, "small_blind big_blind min_bet big_bet bring_in cap"),
        **_alike(pl.Int64, "rake fees house_added house_kept"),
        **_alike(pl.Int8, "structure opener max_bets table_size decimals"),
        **_alike(pl.Boolean, "bomb_pot tournament fast_fold exact"),
        "n_seats": Column(pl.Int8),
        "n_actions": Column(pl.Int16),
        **_alike(pl.Int8, f"n_boards {_BOARDS}"),
        # Since format 2:
        **_alike(pl.String, "tournament_id variant file", default=""),
        "level": Column(pl.Int16, default=0),
        "play_money": Column(pl.Boolean, default=False),
        "import_number": Column(pl.Int32, default=0),
    },
    "seats": {
        "hand": Column(pl.Int32),
        "seat": Column(pl.Int8),
        **_alike(pl.Int64, "stack ante dead_blind blind put_in won side_money"),
        "number": Column(pl.Int8),
        **_alike(pl.Boolean, "shown showdown hero anonymous"),
        **_alike(pl.Int8, "cards_1 cards_2"),
        "player": Column(pl.Int32),
        # Since format 2:
        "bounty": Column(pl.Int64, default=0),
    },
    "actions": {
        "hand": Column(pl.Int32),
        **_alike(pl.Int64, "to paid"),
        **_alike(pl.Int8, "seat street move"),
        "all_in": Column(pl.Boolean),
    },
    "players": {
        "player": Column(pl.Int32),
        **_alike(pl.Int64, "hands as_hero"),
        **_alike(TIME, "first last"),
        **_alike(pl.String, "site name"),
    },
}


def conformed(frame: pl.DataFrame, columns: Columns) -> pl.DataFrame:
    """Return just the declared columns, in their order and types. The frame must have them all."""
    return frame.select(pl.col(name).cast(column.dtype) for name, column in columns.items())


def read_columns(parquet: bytes, columns: Columns, names: Sequence[str] | None = None) -> pl.DataFrame:
    """Read these of the declared columns, by default all. One that the file lacks is its default."""
    names = list(names or columns)
    stored = pl.scan_parquet(parquet)
    present = stored.collect_schema()
    lacking = {
        name: pl.lit(columns[name].default, columns[name].dtype) for name in names if name not in present
    }
    return stored.with_columns(**lacking).select(names).collect()
