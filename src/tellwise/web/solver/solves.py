"""The app's solves. They run one at a time in a thread, and their solutions stay in memory."""

import functools
import secrets
import threading
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated

import psutil
from fastapi import Depends, Request
from numpy.typing import ArrayLike

from tellwise.errors import InputError, NotFoundError
from tellwise.solver import PostflopSpot, Progress, Solution, memory_needed, solve
from tellwise.solver.layout import in_bytes
from tellwise.solver.solution import locks_of
from tellwise.solver.solving import ACCURACY
from tellwise.web.background.queue import Queue, Ticket

KEPT = 8
_RATE = 1.7  # exploitability falls about as this power of the iterations


@dataclass(frozen=True, slots=True)
class Need:
    memory: int
    free: int
    """Both in bytes."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Order:
    """What to solve."""

    spot: PostflopSpot
    quick: bool = False
    accuracy: float = ACCURACY
    locks: Mapping[str, ArrayLike] = field(default_factory=dict)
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


@dataclass(slots=True, eq=False)
class Run(Ticket):
    order: Order
    memory: int
    id: str = field(default_factory=lambda: secrets.token_hex(4))
    """Random, so that an old link never opens another solve."""
    progress: Progress | None = None
    solution: Solution | None = None

    def share_done(self) -> float | None:
        latest = self.progress
        if not (self.active and latest and latest.exploitability):
            return None
        return float(min(1, self.order.accuracy / latest.exploitability) ** (1 / _RATE))

    def solved(self) -> Solution:
        if self.solution is None:
            raise InputError(self.error or "This solve has no result yet.")
        return self.solution


class Solves:
    def __init__(self) -> None:
        self._runs: dict[str, Run] = {}
        self._lock, self._queue = threading.Lock(), Queue()  # its own, so that no solve waits for an import

    def all(self) -> list[Run]:
        """The latest first."""
        return list(self._runs.values())[::-1]

    def get(self, run_id: str) -> Run:
        if (run := self._runs.get(run_id)) is None:
            raise NotFoundError(
                f"That solve is gone. Tellwise keeps the last {KEPT} until it closes; save one to keep it."
            )
        return run

    def start(self, order: Order) -> Run:
        self._keep(run := Run(order, order.need().memory))
        self._queue.add(run, functools.partial(_solve, run))
        return run

    def add(self, solution: Solution) -> Run:
        order = Order(spot=solution.spot, quick=solution.approximate, locks=locks_of(solution))
        self._keep(run := Run(order, order.memory(), state="done", solution=solution))
        return run

    def stop(self, run: Run) -> None:
        """End a solve after the iteration that it is in."""
        self._queue.stop(run)
        if run.state == "stopped" and run.solution is None:
            run.error = "It was stopped before it began."

    def is_stopping(self, run: Run) -> bool:
        return self._queue.is_stopping(run)

    def forget(self, run: Run) -> None:
        self.stop(run)
        with self._lock:
            self._runs.pop(run.id, None)

    def close(self) -> None:
        self._queue.close()

    def _keep(self, run: Run) -> None:
        with self._lock:
            if len(self._runs) == KEPT:
                if (oldest := next((each for each in self._runs.values() if not each.active), None)) is None:
                    raise InputError(f"{KEPT} solves are under way or waiting. Stop one first.")
                del self._runs[oldest.id]
            self._runs[run.id] = run


def _solve(run: Run, stop: threading.Event) -> bool:
    def report(so_far: Progress) -> None:
        run.progress = so_far

    order = run.order
    run.solution = solve(
        order.spot, accuracy=order.accuracy, quick=order.quick, locks=order.locks, progress=report, stop=stop
    )
    return not stop.is_set()


def _of_request(request: Request) -> Solves:
    solves: Solves = request.app.state.solves
    return solves


AppSolves = Annotated[Solves, Depends(_of_request)]
