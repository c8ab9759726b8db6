"""The stored table of what files and the user have said about tournaments.

Statements are kept as they were made, and joined only when read. So the order of imports does not matter, and
one that contradicts another destroys nothing.
"""

from collections.abc import Sequence
from operator import attrgetter

import polars as pl

from tellwise.formats.events import EventFact
from tellwise.library.gaps import file_name
from tellwise.library.parts import text_column
from tellwise.library.schema import TIME, Column
from tellwise.library.side_tables import SideTable
from tellwise.library.writer import Writer

_TYPES = {
    **dict.fromkeys(("site", "tournament_id", "source", "player", "hand_id"), pl.String()),
    **dict.fromkeys(("name", "kind", "currency", "ticket"), pl.String()),
    **dict.fromkeys(("buy_in", "fee", "bounty", "rebuys", "prize_pool", "prize", "bounties"), pl.Int64()),
    **dict.fromkeys(("entries", "unpriced", "entrants", "place"), pl.Int32()),
    **dict.fromkeys(("paid_places", "players_left"), pl.Int32()),
    "starting_stack": pl.Int64(),
    "time": TIME,
    "payouts": pl.List(pl.Int64),
}
FACTS = SideTable(
    "tournaments",
    {name: Column(dtype) for name, dtype in _TYPES.items()}
    | {"file": Column(pl.String, default=""), "import_number": Column(pl.Int32, default=0)},
)

# A summary that was saved again later is another statement, since either may be imported first.
# Files go by their names, as folders move.
_IDENTITY = ("site", "tournament_id", "source", "player", "hand_id", "file_name", "entrants", "place")


def fact_rows(facts: Sequence[EventFact], files: Sequence[str], import_number: int) -> pl.DataFrame:
    """Put facts in the form of the table, each with the file that it is from."""
    rows = pl.DataFrame(list(map(attrgetter(*_TYPES), facts)), _TYPES, orient="row")
    return rows.with_columns(file=text_column(files), import_number=pl.lit(import_number, pl.Int32))


def add_facts(writer: Writer, rows: pl.DataFrame) -> bool:
    """Store facts, and return whether any was new.

    A new reading of a statement takes its place, and keeps the number of its first import.
    """
    stored = FACTS.read(writer.root, writer.manifest)
    both = pl.concat([stored, rows.select(stored.columns)]).with_columns(file_name=file_name())
    both = both.with_columns(pl.min("import_number").over(_IDENTITY)).unique(_IDENTITY, keep="last")
    if not (both := both.sort(_IDENTITY).drop("file_name")).equals(stored):
        writer.set_table(FACTS, both)
    return len(both) > len(stored)


def keep_facts(writer: Writer, kept: pl.Expr) -> None:
    """Drop the facts that fail the test."""
    stored = FACTS.read(writer.root, writer.manifest)
    if len(left := stored.filter(kept.fill_null(True))) < len(stored):
        writer.set_table(FACTS, left)
