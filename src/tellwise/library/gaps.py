"""The hands that home-game logs hold but the library lacks. A night cannot be settled without naming them."""

from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl

from tellwise.game.batch import HandBatch
from tellwise.game.draft import Skip
from tellwise.library.parts import text_column
from tellwise.library.schema import Column
from tellwise.library.side_tables import SideTable
from tellwise.library.writer import Writer

HOME_SITES = ("pokernow", "pokerstars")
"""Where friends play for money that they settle among themselves; see ``is_home_game``."""

_TEXTS = ("file", "hand_id", "reason", "detail")
GAPS = SideTable("skipped hands", {**dict.fromkeys(_TEXTS, Column(pl.String)), "line": Column(pl.Int64)})


def record_gaps(writer: Writer, skips_of_file: Mapping[str, Sequence[Skip]]) -> None:
    """Replace what is known of these files, wherever they were before, by these skips of theirs."""
    stored = GAPS.read(writer.root, writer.manifest)
    names = pl.DataFrame({"file": text_column(list(skips_of_file))}).select(file_name())
    skips = [skip for file in sorted(skips_of_file) for skip in skips_of_file[file]]
    texts = {name: text_column([getattr(skip, name) for skip in skips]) for name in _TEXTS}
    new = pl.DataFrame(texts).with_columns(line=pl.Series([skip.line for skip in skips], dtype=pl.Int64))
    rows = pl.concat([stored.filter(~file_name().is_in(names["file"].to_list())), new])
    if not rows.equals(stored):
        writer.set_table(GAPS, rows)


def home_logs(batch: HandBatch) -> list[str]:
    """Return the files from which these hands of home games come."""
    texts = batch.texts[np.isin(batch.texts["site"], HOME_SITES)]
    hands = pl.DataFrame({name: text_column(texts[name].tolist()) for name in ("site", "table")})
    return [*{*texts["file"][hands.select(is_home_game()).to_series().to_numpy()]}]


def is_home_game() -> pl.Expr:
    """By the columns ``site`` and ``table``. On PokerStars the table starts with the club, in braces."""
    club = (pl.col("site") == "pokerstars") & pl.col("table").str.starts_with("{")
    return (pl.col("site") == "pokernow") | club


def file_name() -> pl.Expr:
    """The column ``file`` without its folders."""
    return pl.col("file").str.replace(r"^.*[/\\]", "")
