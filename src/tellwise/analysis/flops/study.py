"""What a report asks of each board, and what it keeps of the answer."""

from dataclasses import dataclass
from typing import Any, Protocol

from tellwise.analysis.flops.boards import Board
from tellwise.analysis.flops.records import FlopAction
from tellwise.cards.combos import Weights


@dataclass(frozen=True, slots=True, kw_only=True)
class BoardDecision:
    player: str
    pot: float
    chance: float
    """Of getting here on this board."""
    actions: tuple[FlopAction, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class SolvedBoard:
    board: str
    ev: dict[str, float]
    """By player."""
    equity: tuple[float, ...]
    decisions: dict[str, BoardDecision]
    """By their line. A solve gives all those of the street, so that a report can be walked like a tree."""
    gain: float | None = None
    risk: float | None = None


class Study(Protocol):
    """It is sent to workers, so it can be pickled."""

    @property
    def title(self) -> str: ...

    @property
    def key(self) -> str:
        """Changes with anything that changes a board's answer."""

    @property
    def recipe(self) -> dict[str, Any]:
        """JSON from which the study can be made again."""

    @property
    def dealt(self) -> Board:
        """The cards that all its boards begin with."""

    @property
    def ranges(self) -> list[Weights]:
        """As the cards come."""

    def solve(self, board: Board) -> SolvedBoard: ...
