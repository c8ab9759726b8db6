"""What the app is asked to solve."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import psutil
from numpy.typing import ArrayLike

from tellwise.errors import InputError
from tellwise.solver import PostflopSpot, memory_needed
from tellwise.solver.layout import in_bytes
from tellwise.solver.solving import ACCURACY


@dataclass(frozen=True, slots=True)
class Need:
    memory: int
    free: int
    """Both in bytes."""


@dataclass(frozen=True, slots=True, kw_only=True)
class TypedLock:
    """A lock as it was asked for."""

    frequencies: list[float]
    hands: str
    held: list[str]
    """The lines of the player's earlier decisions that were locked with it."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Order:
    spot: PostflopSpot
    quick: bool = False
    accuracy: float = ACCURACY
    locks: Mapping[str, ArrayLike] = field(default_factory=dict)
    typed: Mapping[str, TypedLock] = field(default_factory=dict)
    cards: str = ""
    """A hand to point out."""

    def memory(self) -> int:
        return memory_needed(self.spot, quick=self.quick, locks=self.locks)

    def need(self) -> Need:
        """Return what solving takes, if it fits."""
        need = Need(self.memory(), psutil.virtual_memory().available)
        if need.memory > need.free:
            raise InputError(
                f"This tree needs {in_bytes(need.memory)}, and {in_bytes(need.free)} are free. Use fewer "
                "sizes or raises, narrower ranges or a quick solve, or close an earlier solve."
            )
        return need
