"""Long work, one job at a time, each in its own process: pages keep answering, and a job can be stopped."""

import contextlib
import functools
import itertools
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from dataclasses import dataclass
from multiprocessing.connection import wait
from typing import Any, Literal, Protocol, TypeAlias

from tellwise.errors import NotFoundError, TellwiseError
from tellwise.progress import Progress, portion
from tellwise.web.background.queue import Queue, Ticket, failure_words
from tellwise.web.wording import for_the_app

Kind: TypeAlias = Literal["import", "train", "evaluate", "backtest", "review", "flops", "gameplan"]


class NextStage(Protocol):
    def __call__(self, label: str, /, *, until: float = 1.0) -> Progress:
        """Start a stage that ends at the share ``until`` of the job, and return its callback."""


Task: TypeAlias = Callable[[NextStage], dict[str, Any]]

_KEPT = 50
_SECONDS_TO_NOTICE = 0.05  # that a job is to stop


@dataclass(slots=True, eq=False)
class Job(Ticket):
    id: int
    kind: Kind
    stage: str = "Starting"
    progress: float | None = None
    """The share of the job that is done, where that is known."""
    result: dict[str, Any] | None = None
    subject: str = ""
    """What an import reads, or a key to whose hands a review goes through."""
    hands_added: int | None = None
    """By an import that has ended, in whichever way."""


class Jobs:
    def __init__(self) -> None:
        self._jobs: dict[int, Job] = {}
        self._ids, self._lock, self._queue = itertools.count(1), threading.RLock(), Queue()
        self._giving_way: list[tuple[Job, Task]] = []

    def start(
        self,
        kind: Kind,
        task: Task,
        *,
        subject: str = "",
        afterwards: Callable[[], None] = lambda: None,
        count_hands: Callable[[], int] | None = None,
    ) -> Job:
        """Queue a task that can be pickled. ``afterwards`` runs here, however the job ends."""
        with self._lock:
            job = self._add(kind, task, subject, afterwards, count_hands)
            self._give_way_to(job)
        return job

    def start_when_idle(self, kind: Kind, task: Task, *, subject: str = "") -> Job:
        """Queue a task that can wait. Any later job stops it, and it starts again behind that one."""
        with self._lock:
            job = self.start(kind, task, subject=subject)
            self._giving_way.insert(0, (job, task))
        return job

    def _give_way_to(self, job: Job) -> None:
        waiting, self._giving_way = self._giving_way, []
        waiting = [each for each in waiting if each[0].active and not self._queue.is_stopping(each[0])]
        for earlier, _ in reversed(waiting):  # or the end of one would start the next
            self._queue.stop(earlier)
        self._giving_way = [
            (self._add(earlier.kind, task, earlier.subject), task)
            for earlier, task in waiting
            if (earlier.kind, earlier.subject) != (job.kind, job.subject)
        ]

    def _add(
        self,
        kind: Kind,
        task: Task,
        subject: str,
        afterwards: Callable[[], None] = lambda: None,
        count_hands: Callable[[], int] | None = None,
    ) -> Job:
        job = Job(next(self._ids), kind, subject=subject)
        self._queue.add(job, functools.partial(_run, job, task, count_hands), afterwards=afterwards)
        kept = [old for old in self.all() if old.active or old.id > job.id - _KEPT]
        self._jobs = {each.id: each for each in (*kept, job)}
        return job

    def all(self) -> list[Job]:
        return list(self._jobs.values())

    def get(self, job_id: int) -> Job:
        if (job := self._jobs.get(job_id)) is None:
            raise NotFoundError(f"There is no job {job_id}.")
        return job

    def of_kind(self, kind: Kind) -> list[Job]:
        """The latest first."""
        return [job for job in reversed(self.all()) if job.kind == kind]

    def latest(self, kind: Kind, subject: str = "") -> Job | None:
        return next((job for job in self.of_kind(kind) if job.subject == subject), None)

    def stop(self, job: Job) -> None:
        """End a job at once, and wait until it has. The library is never left half changed."""
        self._queue.stop(job, wait=True)

    def close(self) -> None:
        self._queue.close()


def _run(job: Job, task: Task, count_hands: Callable[[], int] | None, stop: threading.Event) -> bool:
    before = count_hands() if count_hands else 0
    ending = _follow(job, task, stop)
    if count_hands:
        job.hands_added = count_hands() - before
    job.result = ending.get("result")
    if job.result is None and not stop.is_set():
        raise TellwiseError(ending.get("error", "The job ended early. Memory may have run out."))
    return job.result is not None


def _follow(job: Job, task: Task, stop: threading.Event) -> dict[str, Any]:
    """Run a task in a new process, and return its last message: a result, an error or neither."""
    context, news = multiprocessing.get_context("spawn"), dict[str, Any]()
    receiver, sender = context.Pipe(duplex=False)
    with receiver:
        with sender:
            process = context.Process(target=_work, args=(task, sender))
            process.start()
        # On Windows the pipe stays open if the process ends before it has taken its end of it.
        with contextlib.suppress(EOFError, OSError):
            while not news.keys() & {"result", "error"}:
                if stop.is_set():
                    process.terminate()
                    break
                if receiver in (ready := wait([receiver, process.sentinel], _SECONDS_TO_NOTICE)):
                    news = receiver.recv()
                    job.stage, job.progress = news.get("stage", job.stage), news.get("progress", job.progress)
                elif ready:
                    break
    process.join()
    return news


class _Stages:
    """Sends the stages of a task, and one share of the whole that never falls."""

    def __init__(self, sender: Any) -> None:
        self._sender, self._start, self._share = sender, 0.0, 0.0

    def __call__(self, label: str, /, *, until: float = 1.0) -> Progress:
        def send(done: int, total: int) -> None:
            self._share = max(self._share, done / total)
            self._sender.send({"stage": label, "progress": self._share or None})

        progress, self._start = portion(send, self._start, until), until
        progress(0, 0)
        return progress


def _work(task: Task, sender: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C goes to the server, which ends its jobs.
    if hasattr(os, "nice"):
        os.nice(5)
    try:
        sender.send({"result": task(_Stages(sender))})
    except Exception as error:
        sender.send({"error": for_the_app(failure_words(error))})
