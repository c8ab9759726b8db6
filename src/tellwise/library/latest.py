"""Keeping a result in memory for as long as a library stays as it is."""

import threading
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

from tellwise.library.library import Library, revision_of

Result = TypeVar("Result")


class Latest(Generic[Result]):
    """Holds one result: that for the library, and its revision, that was last asked about."""

    def __init__(self) -> None:
        self._kept: dict[Hashable, Result] = {}
        self._lock = threading.Lock()

    def of(self, library: Library, compute: Callable[[], Result]) -> Result:
        revision = revision_of(library)
        with self._lock:
            if revision not in self._kept:
                self._kept = {revision: compute()}
            return self._kept[revision]
