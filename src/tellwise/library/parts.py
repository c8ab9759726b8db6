"""A part: a run of hands in time order, as four Parquet files that are never changed once written."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from tellwise.errors import StorageError
from tellwise.files import digest, patiently, write_whole
from tellwise.game.batch import ACTION, HAND, NO_TIME, SEAT, TEXT, HandBatch, Records, set_offsets
from tellwise.game.hand import Player
from tellwise.library.files import DamageError
from tellwise.library.schema import PART_TABLES, TIME, conformed, read_columns

MANIFEST = "manifest.json"
TABLES = tuple(PART_TABLES)
OTHER_GAMES = "other-games"
"""The folder of the parts whose hands are not hold'em. Only results in money read them."""
RETIRED_SUFFIX = ".old"
"""Of the files of a part that has been replaced, while a reader may still want them."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Part:
    """What the manifest knows of a part."""

    name: str
    """A digest of its files."""
    hands: int
    first: tuple[int, str, str]
    """The time, id and site of its first hand."""
    last_time: int
    ids: dict[str, tuple[str, str]]
    """For each site, the lowest and the highest hand id, as text."""
    checksums: dict[str, str]
    folder: str = ""
    """Where its tables are, within the library: ``OTHER_GAMES`` or the top."""

    def may_hold(self, site: str | None, lowest_id: str, highest_id: str) -> bool:
        spans = (span for name, span in self.ids.items() if site in (None, name))
        return any(low <= highest_id and lowest_id <= high for low, high in spans)


def table_path(root: Path, table: str, name: str) -> Path:
    return root / table / f"{name}.parquet"


def part_name(checksums: dict[str, str]) -> str:
    return digest("".join(checksums.values()).encode())


def stored_time() -> pl.Expr:
    """Turn the column ``time`` from the form of a batch into that of a part."""
    return pl.when(pl.col("time") != NO_TIME).then("time").cast(TIME)


def batch_time() -> pl.Expr:
    """The reverse of ``stored_time``."""
    return pl.col("time").cast(pl.Int64).fill_null(NO_TIME)


def text_column(values: Sequence[str]) -> pl.Series:
    """Lone surrogates, which file names and JSON can hold and Parquet cannot, are spelt out."""
    try:
        return pl.Series(values, dtype=pl.String)
    except (UnicodeError, TypeError):
        spelt = [value.encode(errors="backslashreplace").decode() for value in values]
        return pl.Series(spelt, dtype=pl.String)


def keys_of(batch: HandBatch) -> pl.DataFrame:
    """The columns that put hands in order."""
    texts = {name: text_column(batch.texts[name].tolist()) for name in ("hand_id", "site")}
    return pl.DataFrame({"time": batch.hands["time"], **texts})


def time_order(keys: pl.DataFrame) -> NDArray[np.int64]:
    """Sort by time, then id with its numbers as numbers, then site. Equal keys keep their order."""
    natural = (
        pl.col("hand_id").str.replace_all("[0-9]+", "0" * 19 + "$0").str.replace_all("0*([0-9]{20,})", "$1")
    )
    # Only hands that share their time need the costly part of the key.
    shared = keys["time"].is_duplicated()
    keys = keys.with_columns(hand_id=pl.when(shared).then("hand_id"))
    order = keys.select(pl.arg_sort_by("time", natural, "hand_id", "site", maintain_order=True))
    return order.to_series().to_numpy().astype(np.int64)


def write_part(root: Path, batch: HandBatch) -> Part:
    """Store hands that are in time order, and either all hold'em or none."""
    folder = OTHER_GAMES if batch.texts["variant"][0] else ""
    tables = _tables(batch)
    contents = {}
    for table, frame in tables.items():
        frame.write_parquet(buffer := io.BytesIO(), compression="zstd", compression_level=1, statistics=False)
        contents[table] = buffer.getvalue()
    checksums = {table: digest(content) for table, content in contents.items()}
    name = part_name(checksums)
    for table, content in contents.items():
        write_whole(table_path(root / folder, table, name), content)
    times, first = batch.hands["time"], batch.texts[0]
    return Part(
        name=name,
        hands=len(batch),
        first=(int(times[0]), first["hand_id"], first["site"]),
        last_time=int(times[-1]),
        ids=id_spans(tables["hands"]),
        checksums=checksums,
        folder=folder,
    )


def id_spans(keys: pl.DataFrame) -> dict[str, tuple[str, str]]:
    spans = keys.group_by("site").agg(low=pl.min("hand_id"), high=pl.max("hand_id")).sort("site")
    return {site: (low, high) for site, low, high in spans.rows()}


def verified_bytes(root: Path, part: Part, table: str) -> bytes:
    """Read one of a part's files and test its checksum, since kernels trust what they are given."""
    return read_verified(table_path(root / part.folder, table, part.name), part.checksums[table])


def read_verified(path: Path, checksum: str) -> bytes:
    """Read a file that may have been retired since the manifest was read."""
    # The third try is for a part that was retired, and then written again, between the first two.
    for candidate in (path, path.with_suffix(RETIRED_SUFFIX), path):
        try:
            content = patiently(candidate.read_bytes)
        except FileNotFoundError:
            continue
        except OSError as error:
            raise DamageError(f"{path} cannot be read: {error.strerror}") from error
        if digest(content) != checksum:
            raise DamageError(f"{path} is damaged")
        return content
    if _is_dropped(path):
        raise StorageError("Hands were removed from the library while this was reading it. Try again.")
    raise DamageError(f"{path} is missing")


def _is_dropped(path: Path) -> bool:
    """Whether the manifest no longer names a file."""
    root = path.parents[2 if path.parents[1].name == OTHER_GAMES else 1]
    try:
        return path.stem.encode() not in (root / MANIFEST).read_bytes()
    except OSError:
        return False


def read_table(root: Path, part: Part, table: str, columns: Sequence[str] | None = None) -> pl.DataFrame:
    return read_columns(verified_bytes(root, part, table), PART_TABLES[table], columns)


def read_part(root: Path, part: Part) -> HandBatch:
    hands, seats, actions, players = (read_table(root, part, table) for table in TABLES)
    hands = hands.with_columns(batch_time(), first_seat=0, first_action=0)
    texts = np.empty(len(hands), TEXT)
    for name in TEXT.names or ():
        texts[name] = _objects(hands[name])
    return HandBatch(
        set_offsets(_records(hands, HAND)),
        texts,
        _records(seats, SEAT),
        _records(actions, ACTION),
        tuple(map(Player, players["site"].to_list(), players["name"].to_list())),
    )


def without_idle_players(batch: HandBatch) -> HandBatch:
    """Keep only the players who have a seat, in the order in which they first do."""
    used, first_seat, inverse = np.unique(batch.seats["player"], return_index=True, return_inverse=True)
    order = np.argsort(first_seat)
    seats = batch.seats.take(np.arange(len(batch.seats)))  # ``copy`` goes field by field, and is slower
    seats["player"] = np.argsort(order)[inverse]
    players = tuple(batch.players[index] for index in used[order].tolist())
    return HandBatch(batch.hands, batch.texts, seats, batch.actions, players)


def _tables(batch: HandBatch) -> dict[str, pl.DataFrame]:
    batch = without_idle_players(batch)
    texts = {name: text_column(batch.texts[name].tolist()) for name in TEXT.names or ()}
    hands = pl.DataFrame({"hand": np.arange(len(batch), dtype="i4"), **texts, **_columns(batch.hands)})
    hands = hands.with_columns(stored_time())
    owner = batch.hand_of_seats().astype("i4")
    seat = (np.arange(len(owner)) - batch.hands["first_seat"][owner]).astype("i1")
    seats = pl.DataFrame({"hand": owner, "seat": seat, **_columns(batch.seats)})
    actions = pl.DataFrame({"hand": batch.hand_of_actions().astype("i4"), **_columns(batch.actions)})
    named = ~pl.col("anonymous")
    players = (
        seats.select("player", "anonymous", "hero", time=hands["time"].gather(owner))
        .group_by("player")
        .agg(
            hands=named.sum().cast(pl.Int64),
            as_hero=(named & pl.col("hero")).sum().cast(pl.Int64),
            first=pl.min("time"),
            last=pl.max("time"),
        )
        .sort("player")
        .with_columns(
            site=text_column([player.site for player in batch.players]),
            name=text_column([player.name for player in batch.players]),
        )
    )
    frames = zip(TABLES, (hands, seats, actions, players), strict=True)
    return {table: conformed(frame, PART_TABLES[table]) for table, frame in frames}


def _objects(texts: pl.Series) -> NDArray[np.object_] | str:
    """Most columns of text hold one value throughout, and then need one Python string."""
    return texts[0] if len(texts) and (texts == texts[0]).all() else texts.to_numpy()


def _views(records: Records) -> dict[str, NDArray[Any]]:
    """One view for each column. An array field, such as ``cards``, gives ``cards_1``, ``cards_2``."""
    views = {}
    for name in records.dtype.names or ():
        for index in np.ndindex(records.dtype[name].shape):
            views["_".join([name, *(str(number + 1) for number in index)])] = records[name][:, *index]
    return views


def _columns(records: Records) -> dict[str, NDArray[Any]]:
    return {name: np.ascontiguousarray(view) for name, view in _views(records).items()}


def _records(frame: pl.DataFrame, dtype: np.dtype[Any]) -> Records:
    records = np.zeros(len(frame), dtype)
    for name, view in _views(records).items():
        view[:] = frame[name].to_numpy()
    return records
