"""The queue that all long work in the app goes through: one piece at a time, and any can be stopped."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Literal, TypeAlias

from tellwise.errors import TellwiseError

State: TypeAlias = Literal["waiting", "running", "done", "failed", "stopped"]
Runner: TypeAlias = Callable[[threading.Event], bool]
"""Does the work, gives up soon after the event is set, and tells whether it got to the end."""


@dataclass(slots=True, kw_only=True, eq=False)
class Ticket:
    """How one piece of work stands."""

    state: State = "waiting"
    error: str | None = None

    @property
    def active(self) -> bool:
        return self.state in ("waiting", "running")


class Queue:
    def __init__(self) -> None:
        self._open: dict[Ticket, tuple[threading.Event, Future[None]]] = {}
        self._lock, self._thread = threading.Lock(), ThreadPoolExecutor(1)

    def add(self, ticket: Ticket, runner: Runner, *, afterwards: Callable[[], None] = lambda: None) -> None:
        """``afterwards`` runs however the work ends, even if it never began."""
        with self._lock:
            stop = threading.Event()
            self._open[ticket] = stop, self._thread.submit(self._run, ticket, runner, stop, afterwards)

    def stop(self, ticket: Ticket, *, wait: bool = False) -> None:
        with self._lock:
            if not ticket.active:
                return
            stop, ending = self._open[ticket]
            stop.set()
            if ticket.state == "waiting":
                ticket.state = "stopped"
                return
        if wait:
            ending.result()

    def is_stopping(self, ticket: Ticket) -> bool:
        with self._lock:
            return ticket in self._open and self._open[ticket][0].is_set()

    def close(self) -> None:
        for ticket in reversed(list(self._open)):  # or the end of one would start the next
            self.stop(ticket)
        self._thread.shutdown()

    def _run(
        self, ticket: Ticket, runner: Runner, stop: threading.Event, afterwards: Callable[[], None]
    ) -> None:
        state: State = "failed"
        with self._lock:
            if begun := ticket.active:
                ticket.state = "running"
        try:
            state = "done" if begun and runner(stop) else "stopped"
        except Exception as error:
            ticket.error = failure_words(error)
        finally:
            afterwards()
            with self._lock:
                ticket.state = state
                del self._open[ticket]


def failure_words(error: Exception) -> str:
    """Say why work failed. An error that nobody expected is logged too."""
    if isinstance(error, TellwiseError | OSError):
        return str(error)
    logging.getLogger("tellwise").exception("A job failed.")
    return f"This is a fault in Tellwise: {error!r}"
