"""Which files have been read, and what they gave, so that the next import can pass over them."""

import contextlib
import functools
import io
import json
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

import polars as pl

from tellwise.files import digest, write_whole
from tellwise.library.parts import table_path, text_column

_SCHEMA = {"source": pl.String, "stamp": pl.String, "hands": pl.Int64, "skipped": pl.String}


@functools.cache
def readers_digest() -> str:
    """Changes with the code that reads and replays hands, so that an upgrade reads every file again."""
    package = Path(__file__).parents[1]
    paths = sorted(path for folder in ("formats", "game") for path in (package / folder).rglob("*.py"))
    return digest(b"".join(path.read_bytes() for path in paths))


@dataclass(slots=True)
class Entry:
    stamp: str
    """Changes with the file, and with how it would be read."""
    hands: int = 0
    skipped: Counter[str] = field(default_factory=Counter)


class FilesRead:
    """If its table is lost or damaged, the only cost is that files are read again."""

    def __init__(self, root: Path, name: str) -> None:
        self._root = root
        self._table = pl.DataFrame(schema=_SCHEMA)
        with contextlib.suppress(OSError):
            if digest(content := table_path(root, "sources", name).read_bytes()) == name:
                self._table = pl.read_parquet(content)

    def unchanged(self, stamps: dict[str, str]) -> dict[str, Entry]:
        """Return the entries of those sources that still have the stamps given."""
        asked = pl.DataFrame(
            {"source": text_column(list(stamps)), "stamp": text_column(list(stamps.values()))}
        )
        rows = self._table.join(asked, on=["source", "stamp"], how="semi").rows()
        return {name: Entry(stamp, hands, Counter(json.loads(skips))) for name, stamp, hands, skips in rows}

    def record(self, entries: dict[str, Entry]) -> str:
        """Write the table with these entries in it, and return its new name."""
        rows = [
            (name, entry.stamp, entry.hands, json.dumps(entry.skipped))
            for name, entry in zip(text_column(list(entries)), entries.values(), strict=True)
        ]
        both = pl.concat([self._table, pl.DataFrame(rows, _SCHEMA, orient="row")])
        self._table = both.unique("source", keep="last", maintain_order=True)
        self._table.write_parquet(buffer := io.BytesIO())
        name = digest(buffer.getvalue())
        write_whole(table_path(self._root, "sources", name), buffer.getvalue())
        return name
