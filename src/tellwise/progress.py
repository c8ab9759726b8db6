"""Progress of long work, told to a callback as ``(done, total)``."""

from collections.abc import Callable
from typing import TypeAlias

Progress: TypeAlias = Callable[[int, int], None]

_STEPS = 10_000


def portion(progress: Progress | None, start: float, stop: float) -> Progress:
    """Return the callback for the part of some work between two shares of it, so that one bar fills once."""

    def report(done: int, total: int) -> None:
        if progress:
            progress(round(_STEPS * (start + (stop - start) * done / max(total, done, 1))), _STEPS)

    return report
