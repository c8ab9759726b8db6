"""Finished solves on the disk, so that they outlast the app: a solution file each, with a label beside it."""

import contextlib
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from tellwise.files import write_whole
from tellwise.solver import Solution
from tellwise.solver.solution import gains_of
from tellwise.web.solver.form import SolveForm
from tellwise.web.solver.order import TypedLock

FOLDER = "solves"
"""Within the library's."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Result:
    """What lists show of a solution."""

    iterations: int
    exploitability: float
    ev: tuple[float, ...]
    gains: tuple[float, ...] | None
    money_per_chip: float | None

    @classmethod
    def of(cls, solution: Solution) -> "Result":
        return cls(
            iterations=solution.iterations,
            exploitability=solution.exploitability / solution.spot.pot,
            ev=solution.ev,
            gains=None if solution.spot.mid is None else gains_of(solution),
            money_per_chip=solution.money_per_chip,
        )


class Label(BaseModel):
    """All that the app needs of a solve until it is opened."""

    started: float
    state: Literal["done", "stopped"]
    form: SolveForm
    memory: int
    result: Result
    locked: list[str]
    typed: dict[str, TypedLock]


class Shelf:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def labels(self) -> dict[str, Label]:
        """Return the solves by id, the earliest first. One whose label cannot be read is left out."""
        found = {}
        for path in self._folder.glob("*.json"):
            with contextlib.suppress(OSError, ValidationError):
                found[path.stem] = Label.model_validate_json(path.read_bytes())
        return dict(sorted(found.items(), key=lambda item: item[1].started))

    def put(self, solve_id: str, label: Label, solution: Solution) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        solution.save(self._folder / f"{solve_id}.solution")
        write_whole(self._folder / f"{solve_id}.json", label.model_dump_json().encode())

    def open(self, solve_id: str) -> Solution:
        return Solution.load(self._folder / f"{solve_id}.solution")

    def remove(self, solve_id: str) -> None:
        for path in sorted(self._folder.glob(f"{solve_id}.*")):
            with contextlib.suppress(OSError):
                path.unlink()
