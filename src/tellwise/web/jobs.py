"""Long work, one job at a time, each in its own process: pages keep answering, and a job can be stopped."""

import contextlib
import itertools
import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from multiprocessing.process import BaseProcess
from typing import Any, Literal, TypeAlias

from tellwise.errors import NotFoundError, TellwiseError

Kind: TypeAlias = Literal["import", "train", "evaluate", "review"]
Progress: TypeAlias = Callable[[int, int], None]
Stage: TypeAlias = Callable[[str], Progress]
"""Starts a stage with this label, and returns the callback for its progress."""
Task: TypeAlias = Callable[[Stage], dict[str, Any]]

_KEPT = 50


@dataclass(slots=True)
class Job:
    id: int
    kind: Kind
    state: Literal["waiting", "running", "done", "failed", "stopped"] = "waiting"
    stage: str = "Starting"
    progress: float | None = None
    """The share of this stage that is done, where that is known."""
    result: dict[str, Any] | None = None
    error: str | None = None

    @property
    def active(self) -> bool:
        return self.state in ("waiting", "running")


class Jobs:
    def __init__(self) -> None:
        self._jobs: dict[int, Job] = {}
        self._processes: dict[int, BaseProcess] = {}
        self._ids, self._lock, self._queue = itertools.count(1), threading.Lock(), ThreadPoolExecutor(1)

    def start(self, kind: Kind, task: Task, *, afterwards: Callable[[], None] = lambda: None) -> Job:
        """Queue a task that can be pickled. ``afterwards`` runs here, however the job ends."""
        with self._lock:
            job = Job(next(self._ids), kind)
            kept = [old for old in self.all() if old.active or old.id > job.id - _KEPT]
            self._jobs = {each.id: each for each in (*kept, job)}
        self._queue.submit(self._run, job, task, afterwards)
        return job

    def all(self) -> list[Job]:
        return list(self._jobs.values())

    def get(self, job_id: int) -> Job:
        if (job := self._jobs.get(job_id)) is None:
            raise NotFoundError(f"There is no job {job_id}.")
        return job

    def latest(self, kind: Kind) -> Job | None:
        return next((job for job in reversed(self.all()) if job.kind == kind), None)

    def stop(self, job: Job) -> None:
        """End a job at once. The library is never left half changed."""
        with self._lock:
            if job.active:
                job.state = "stopped"
                if process := self._processes.get(job.id):
                    process.terminate()

    def close(self) -> None:
        for job in self.all():
            self.stop(job)
        self._queue.shutdown()

    def _run(self, job: Job, task: Task, afterwards: Callable[[], None]) -> None:
        outcome: dict[str, Any] = {
            "state": "failed",
            "error": "The job ended early. Memory may have run out.",
        }
        try:
            context = multiprocessing.get_context("spawn")
            receiver, sender = context.Pipe(duplex=False)
            with receiver:
                with sender, self._lock:
                    if not job.active:
                        return
                    process = context.Process(target=_work, args=(task, sender))
                    process.start()
                    self._processes[job.id], job.state = process, "running"
                with contextlib.suppress(EOFError):
                    while "state" not in (news := receiver.recv()):
                        job.stage, job.progress = news["stage"], news["progress"]
                    outcome = news
            process.join()
        except OSError as error:
            outcome["error"] = f"The job could not run: {error}."
        finally:
            afterwards()
            with self._lock:
                self._processes.pop(job.id, None)
                if job.active:
                    job.result, job.error = outcome.get("result"), outcome.get("error")
                    job.state = outcome["state"]


def _work(task: Task, sender: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C goes to the server, which ends its jobs.
    if hasattr(os, "nice"):
        os.nice(5)

    def stage(label: str) -> Progress:
        def progress(done: int, total: int) -> None:
            sender.send({"stage": label, "progress": done / total if total else None})

        progress(0, 0)
        return progress

    try:
        sender.send({"state": "done", "result": task(stage)})
    except (TellwiseError, OSError) as error:
        sender.send({"state": "failed", "error": str(error)})
    except Exception as error:
        logging.getLogger("tellwise").exception("A job failed.")
        sender.send({"state": "failed", "error": f"This is a fault in Tellwise: {error!r}"})
