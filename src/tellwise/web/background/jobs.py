"""Long work, one job at a time, each in its own process: pages keep answering, and a job can be stopped."""

import contextlib
import itertools
import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from typing import Any, Literal, Protocol, TypeAlias

from tellwise.errors import NotFoundError, TellwiseError
from tellwise.progress import Progress, portion
from tellwise.web.wording import for_the_app

Kind: TypeAlias = Literal["import", "train", "evaluate", "review"]


class Stage(Protocol):
    def __call__(self, label: str, /, *, until: float = 1.0) -> Progress:
        """Start a stage that ends at the share ``until`` of the job, and return its callback."""


Task: TypeAlias = Callable[[Stage], dict[str, Any]]

_KEPT = 50
_ENDED_EARLY: dict[str, Any] = {"state": "failed", "error": "The job ended early. Memory may have run out."}


@dataclass(slots=True)
class Job:
    id: int
    kind: Kind
    state: Literal["waiting", "running", "done", "failed", "stopped"] = "waiting"
    stage: str = "Starting"
    progress: float | None = None
    """The share of the job that is done, where that is known."""
    result: dict[str, Any] | None = None
    error: str | None = None
    subject: str = ""
    """What an import reads."""
    hands_added: int | None = None
    """By an import that has ended, in whichever way."""

    @property
    def active(self) -> bool:
        return self.state in ("waiting", "running")


class Jobs:
    def __init__(self) -> None:
        self._jobs: dict[int, Job] = {}
        self._runs: dict[int, Future[None]] = {}
        self._processes: dict[int, BaseProcess] = {}
        self._stopped: set[int] = set()
        self._ids, self._lock, self._queue = itertools.count(1), threading.Lock(), ThreadPoolExecutor(1)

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
            job = Job(next(self._ids), kind, subject=subject)
            kept = [old for old in self.all() if old.active or old.id > job.id - _KEPT]
            self._jobs = {each.id: each for each in (*kept, job)}
            self._runs[job.id] = self._queue.submit(self._run, job, task, afterwards, count_hands)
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

    def latest(self, kind: Kind) -> Job | None:
        return next(iter(self.of_kind(kind)), None)

    def stop(self, job: Job) -> None:
        """End a job at once, and wait until it has. The library is never left half changed."""
        with self._lock:
            if not job.active:
                return
            self._stopped.add(job.id)
            if job.state == "waiting":
                job.state = "stopped"
                return
            self._processes[job.id].terminate()
            run = self._runs[job.id]
        run.result()

    def close(self) -> None:
        for job in reversed(self.all()):  # or the end of one would start the next
            self.stop(job)
        self._queue.shutdown()

    def _run(
        self, job: Job, task: Task, afterwards: Callable[[], None], count_hands: Callable[[], int] | None
    ) -> None:
        outcome = _ENDED_EARLY
        try:
            before = count_hands() if count_hands else 0
            outcome = self._outcome(job, task)
            if count_hands:
                job.hands_added = count_hands() - before
        except (TellwiseError, OSError) as error:
            outcome = {"state": "failed", "error": f"The job could not run: {error}"}
        finally:
            afterwards()
            with self._lock:
                if job.id in self._stopped and outcome["state"] != "done":
                    outcome = {"state": "stopped"}
                job.result, job.error = outcome.get("result"), outcome.get("error")
                job.state = outcome["state"]
                self._processes.pop(job.id, None)
                self._stopped.discard(job.id)
                del self._runs[job.id]

    def _outcome(self, job: Job, task: Task) -> dict[str, Any]:
        context = multiprocessing.get_context("spawn")
        receiver, sender = context.Pipe(duplex=False)
        with receiver:
            with sender, self._lock:
                if not job.active:
                    return _ENDED_EARLY
                process = context.Process(target=_work, args=(task, sender))
                process.start()
                self._processes[job.id], job.state = process, "running"
            outcome = _ENDED_EARLY
            # On Windows the pipe stays open if the process ends before it has taken its end of it.
            with contextlib.suppress(EOFError, OSError):
                while receiver in wait([receiver, process.sentinel]):
                    if "state" in (news := receiver.recv()):
                        outcome = news
                        break
                    job.stage, job.progress = news["stage"], news["progress"]
        process.join()
        return outcome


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
        sender.send({"state": "done", "result": task(_Stages(sender))})
    except (TellwiseError, OSError) as error:
        sender.send({"state": "failed", "error": for_the_app(str(error))})
    except Exception as error:
        logging.getLogger("tellwise").exception("A job failed.")
        sender.send({"state": "failed", "error": f"This is a fault in Tellwise: {error!r}"})
