"""Hands out of the library, as CSV, PHH or PokerStars text."""

from collections.abc import Iterable
from itertools import chain, islice
from typing import IO

import polars as pl

from tellwise.cards.card import CARD_NAMES
from tellwise.game.batch import HandBatch
from tellwise.game.hand import POSITIONS
from tellwise.library.parts import keys_of, stored_time

CSV_COLUMNS = ("site", "hand_id", "time", "player", "position", "cards", "put_in", "won", "net")


def inert(column: pl.Expr) -> pl.Expr:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    formula = column.str.contains(r"^(?:[\t\r\n]|\s*[-=+@＝＋－＠])") & ~column.str.contains(r"^-[0-9.]+$")
    return pl.when(formula).then("'" + column).otherwise(column).name.keep()


def export_csv(batches: Iterable[HandBatch], file: IO[bytes]) -> None:
    """Write a row for each player and hand. ``won`` includes side money, so ``net = won - put_in``."""
    file.write(f"{','.join(CSV_COLUMNS)}\n".encode())
    for batch in batches:
        file.write(_rows(batch).write_csv(include_header=False).encode())


def export_phh(batches: Iterable[HandBatch], file: IO[bytes], *, bare_if_alone: bool) -> None:
    """Write numbered sections as in a ``.phhs`` file; a lone hand may stand bare, as in a ``.phh``."""
    from tellwise.formats.phh_writer import format_phh, format_phhs

    hands = (hand for batch in batches for hand in batch)
    first = list(islice(hands, 2))
    if bare_if_alone and len(first) == 1:
        file.write(format_phh(first[0]).encode())
    else:
        file.writelines(text.encode() for text in format_phhs(chain(first, hands)))


def export_pokerstars(batches: Iterable[HandBatch], file: IO[bytes]) -> None:
    from tellwise.formats.stars_writer import format_pokerstars

    for batch in batches:
        file.writelines(format_pokerstars(hand).encode() for hand in batch)


def _rows(batch: HandBatch) -> pl.DataFrame:
    owner, seats = batch.hand_of_seats(), batch.seats
    card_names = pl.Series([*CARD_NAMES, ""])  # NO_CARD is -1
    hands = keys_of(batch).with_columns(
        stored_time().dt.strftime("%Y-%m-%dT%H:%M:%S%.fZ"), decimals=batch.hands["decimals"].astype("i8")
    )
    rows = hands[owner].with_columns(
        player=pl.Series([player.name for player in batch.players]).gather(seats["player"].copy()),
        position=pl.Series(POSITIONS).gather(batch.positions()),
        cards=card_names.gather(seats["cards"][:, 0].copy()) + card_names.gather(seats["cards"][:, 1].copy()),
        put_in=seats["put_in"],
        won=seats["won"] + seats["side_money"],
    )
    return (
        rows.with_columns(pl.col("cards").replace("", None), net=pl.col("won") - pl.col("put_in"))
        .with_columns(*map(_decimal, ("put_in", "won", "net")), inert(pl.col("site", "hand_id", "player")))
        .select(CSV_COLUMNS)
    )


def _decimal(name: str) -> pl.Expr:
    """Spell chips in the table's own unit, exactly."""
    chips, places = pl.col(name), pl.col("decimals")
    scale = pl.lit(10, pl.Int64).pow(places)
    fraction = "." + (chips.abs() % scale).cast(pl.String).str.zfill(places)
    sign, whole = pl.when(chips < 0).then(pl.lit("-")), chips.abs() // scale
    return pl.concat_str(sign, whole, pl.when(places > 0).then(fraction), ignore_nulls=True).alias(name)
