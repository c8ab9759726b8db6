"""The app's solves. They run one at a time in a thread, and the latest are kept in memory and on the disk."""

import contextlib
import dataclasses
import functools
import secrets
import threading
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

from fastapi import Depends, Request
from pydantic import ValidationError

from tellwise.errors import InputError, NotFoundError, StorageError
from tellwise.solver import Progress, Solution, solve
from tellwise.solver.solution import locks_of
from tellwise.web.background.queue import Queue, Ticket
from tellwise.web.solver.form import form_of, solved_as
from tellwise.web.solver.order import Order
from tellwise.web.solver.shelf import FOLDER, Label, Result, Shelf

KEPT = 8
_RATE = 1.7  # exploitability falls about as this power of the iterations


@dataclass(slots=True, eq=False)
class Run(Ticket):
    order: Order
    memory: int
    locked: list[str]
    id: str = field(default_factory=lambda: secrets.token_hex(4))
    """Random, so that an old link never opens another solve."""
    started: float = field(default_factory=time.time)
    progress: Progress | None = None
    result: Result | None = None
    solution: Solution | None = None
    """That of an earlier start of the app is read when it is first needed."""
    unkept: str | None = None
    """Why the solution is not on the disk."""

    def share_done(self) -> float | None:
        latest = self.progress
        if not (self.active and latest and latest.exploitability):
            return None
        return float(min(1, self.order.accuracy / latest.exploitability) ** (1 / _RATE))


class Solves:
    def __init__(self, library: Path) -> None:
        self._shelf, self._runs = Shelf(library / FOLDER), dict[str, Run]()
        self._lock, self._queue = threading.Lock(), Queue()  # its own, so that no solve waits for an import
        self._opening = threading.Lock()
        for run_id, label in self._shelf.labels().items():
            with contextlib.suppress(InputError):
                order = dataclasses.replace(label.form.order(), typed=label.typed)
                known = order, label.memory, label.locked, run_id, label.started
                self._runs[run_id] = Run(*known, result=label.result, state=label.state)

    def all(self) -> list[Run]:
        """The latest first."""
        return list(self._runs.values())[::-1]

    def get(self, run_id: str) -> Run:
        if (run := self._runs.get(run_id)) is None:
            raise NotFoundError(f"That solve is gone. Tellwise keeps the last {KEPT}; save one to keep it.")
        return run

    def solution(self, run_id: str) -> Solution:
        run = self.get(run_id)
        if run.result is None:
            raise InputError(run.error or "This solve has no result yet.")
        with self._opening:
            if run.solution is None:
                run.solution = self._shelf.open(run_id)
                run.order = dataclasses.replace(
                    run.order, spot=run.solution.spot, locks=locks_of(run.solution)
                )
            return run.solution

    def start(self, order: Order) -> Run:
        self._keep(run := Run(order, order.need().memory, list(order.locks)))
        self._queue.add(run, functools.partial(self._solve, run))
        return run

    def find_or_start(self, order: Order) -> Run:
        """Return a solve of the same spot that has no locks and was not stopped, or else a new one."""
        wanted = solved_as(order)
        for run in () if order.locks else self.all():
            if run.state not in ("stopped", "failed") and not run.locked and solved_as(run.order) == wanted:
                return run
        return self.start(order)

    def add(self, solution: Solution) -> Run:
        order = Order(spot=solution.spot, quick=solution.approximate, locks=locks_of(solution))
        self._keep(run := Run(order, order.memory(), list(order.locks), state="done"))
        self._finish(run, solution, stopped=False)
        return run

    def stop(self, run: Run) -> None:
        """End a solve after the iteration that it is in."""
        self._queue.stop(run)
        if run.state == "stopped" and run.result is None:
            run.error = "It was stopped before it began."

    def is_stopping(self, run: Run) -> bool:
        return self._queue.is_stopping(run)

    def forget(self, run: Run) -> None:
        self.stop(run)
        with self._lock:
            self._runs.pop(run.id, None)
        self._shelf.remove(run.id)

    def close(self) -> None:
        self._queue.close()

    def _keep(self, run: Run) -> None:
        with self._lock:
            while len(self._runs) >= KEPT:
                if (oldest := next((each for each in self._runs.values() if not each.active), None)) is None:
                    raise InputError(f"{KEPT} solves are under way or waiting. Stop one first.")
                del self._runs[oldest.id]
                self._shelf.remove(oldest.id)
            self._runs[run.id] = run

    def _solve(self, run: Run, stop: threading.Event) -> bool:
        def report(so_far: Progress) -> None:
            run.progress = so_far

        order = run.order
        solution = solve(
            order.spot,
            accuracy=order.accuracy,
            quick=order.quick,
            locks=order.locks,
            progress=report,
            stop=stop,
        )
        stopped = stop.is_set()
        self._finish(run, solution, stopped=stopped)
        return not stopped

    def _finish(self, run: Run, solution: Solution, *, stopped: bool) -> None:
        run.solution, run.result = solution, Result.of(solution)
        try:
            label = Label(
                started=run.started,
                state="stopped" if stopped else "done",
                form=form_of(run.order),
                memory=run.memory,
                result=run.result,
                locked=run.locked,
                typed=dict(run.order.typed),
            )
            self._shelf.put(run.id, label, solution)
        except (StorageError, OSError, ValidationError) as error:
            run.unkept = str(error)
        if run.unkept or run.id not in self._runs:  # it may have been closed meanwhile
            self._shelf.remove(run.id)


def _of_request(request: Request) -> Solves:
    solves: Solves = request.app.state.solves
    return solves


AppSolves = Annotated[Solves, Depends(_of_request)]
