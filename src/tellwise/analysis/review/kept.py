"""Each hand's latest verdicts, kept in the library's cache."""

import contextlib
import functools
import io
import time
import typing
from collections.abc import Sequence
from pathlib import Path

import polars as pl
from numpy.lib.recfunctions import repack_fields

from tellwise.analysis.review.verdict import Verdict, judge_hand
from tellwise.analysis.spots.spot import Spot
from tellwise.errors import StorageError
from tellwise.files import digest, write_whole
from tellwise.jit import source_digest
from tellwise.library.library import Library
from tellwise.library.writer import VERDICTS
from tellwise.models.model import Model, digest_of

_MOST_KEPT = 2_000_000  # decisions, in about 60 MB
_SECONDS_UNSAVED = 20
_PACKAGE = Path(__file__).parents[2]
_TABLES = ("solver/**/bundled/*", "analysis/strategy/**/bundled/*")
_FIELDS = typing.get_type_hints(Verdict) | {"money_per_bb": float}
_SCHEMA = pl.Schema({"key": int, "grounds": int, "thinning": float, **_FIELDS})


@functools.cache
def method_digest() -> str:
    """Changes with the code that judges a hand, and with the fitted tables that sound play uses."""
    tables = sorted(path for pattern in _TABLES for path in _PACKAGE.glob(pattern))
    return digest(source_digest(judge_hand.__module__).encode() + b"".join(map(Path.read_bytes, tables)))


def model_digest(model: Model) -> str:
    return digest(digest_of(model).encode())


def read_digest(spot: Spot) -> str:
    """Digest what is known of a hand's players."""
    habits = repack_fields(spot.reads.habits.take(spot.reads.rows))  # padding may hold anything
    return digest(habits.tobytes() + spot.reads.pool.tobytes())


class KeptVerdicts:
    """A row for each ``Verdict``, with its hand's ``key``, ``grounds`` and ``thinning``.

    A hand without a decision has one row with no verdict. There is one file for the whole library, since the
    cache of a segment would be lost whenever hands join it.
    """

    def __init__(self, library: Library) -> None:
        self._path = library.path / "cache" / VERDICTS / "verdicts.arrow"
        self._saved_at = time.monotonic()
        self._unsaved: dict[int, list[tuple[object, ...]]] = {}
        self._saved = _read(self._path)

    @property
    def table(self) -> pl.DataFrame:
        return self._with_unsaved(self._saved)

    def put(self, key: int, grounds: int, thinning: float, verdicts: Sequence[Verdict]) -> None:
        """Keep a hand's verdicts. The file is written now and then, so a run that is killed loses little."""
        rows: Sequence[tuple[object, ...]] = verdicts or [(None,) * len(_FIELDS)]
        self._unsaved[key] = [(key, grounds, thinning, *each) for each in rows]
        if time.monotonic() - self._saved_at > _SECONDS_UNSAVED:
            self.save()

    def replace(self, key: int, verdict: Verdict) -> None:
        """Put a better verdict in place of one of a hand's."""
        rows = self.table.filter(key=key)
        old = (Verdict(*row) for row in rows.select(*_FIELDS).rows())
        verdicts = [
            verdict._replace(weight=each.weight, chance=each.chance) if each.step == verdict.step else each
            for each in old
        ]
        self.put(key, rows["grounds"][0], rows["thinning"][0], verdicts)

    def save(self) -> None:
        if not self._unsaved:
            return
        on_disk = _read(self._path)  # another review may have added to it
        known = self._saved.join(on_disk, on="key", how="anti")
        self._saved, self._unsaved = self._with_unsaved(pl.concat([known, on_disk])), {}
        self._saved.tail(_MOST_KEPT).write_ipc(buffer := io.BytesIO(), compression="zstd")
        content = buffer.getvalue()
        with contextlib.suppress(StorageError):  # a library that is read-only or full works without
            write_whole(self._path, content + _check(content), durable=False)
        self._saved_at = time.monotonic()

    def _with_unsaved(self, table: pl.DataFrame) -> pl.DataFrame:
        new = pl.DataFrame([row for rows in self._unsaved.values() for row in rows], _SCHEMA, orient="row")
        return pl.concat([table.join(new, on="key", how="anti", maintain_order="left"), new])


def _check(content: bytes) -> bytes:
    return digest(content + repr(_SCHEMA).encode()).encode()


def _read(path: Path) -> pl.DataFrame:
    """A file that is absent, damaged or of another version's shape holds nothing."""
    with contextlib.suppress(OSError):
        whole, size = path.read_bytes(), len(_check(b""))
        if whole[-size:] == _check(whole[:-size]):
            return pl.read_ipc(whole[:-size])
    return pl.DataFrame(schema=_SCHEMA)
