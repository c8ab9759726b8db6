"""The one way to read tables that are derived together from a segment's hands."""

import functools
from collections.abc import Callable, Mapping

import polars as pl

from tellwise.game.batch import HandBatch
from tellwise.jit import source_digest
from tellwise.library.segments import Segment


class CachedTables:
    """The named tables that ``derive`` makes of a segment, or of no hands.

    The hands are loaded only if the cache lacks a table, and then all of them are kept, which spares the next
    reader the work. They are derived again when the code of ``derive`` changes.
    """

    def __init__(
        self, segment: Segment | None, family: str, derive: Callable[[HandBatch], Mapping[str, pl.DataFrame]]
    ) -> None:
        self._segment, self._family, self._derive = segment, family, derive

    def __getitem__(self, name: str) -> pl.DataFrame:
        return self._cached(name, lambda: self._derived[name])

    @functools.cached_property
    def _derived(self) -> Mapping[str, pl.DataFrame]:
        tables = self._derive(HandBatch.of([]) if self._segment is None else self._segment.load())
        for name in tables:
            self._cached(name, functools.partial(tables.__getitem__, name))
        return tables

    def _cached(self, name: str, compute: Callable[[], pl.DataFrame]) -> pl.DataFrame:
        if self._segment is None:
            return compute()
        key = source_digest(self._derive.__module__)
        return self._segment.cached(f"{self._family}-{name}", compute, key=key)
