"""Where long jobs run: in this process, in worker processes, or on a Dask cluster."""

import contextlib
import os
import signal
import sys
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, wait
from dataclasses import dataclass
from itertools import chain, islice
from typing import TypeVar

from tellwise.errors import InputError, TellwiseError

Task = TypeVar("Task")
Result = TypeVar("Result")

_DEFAULT_JOBS = 4
"""The most processes unless more are asked for: each takes memory, and an import can feed no more."""
_TASKS_AHEAD, _BYTES_AHEAD = 8, 16 * 2**20
"""For each worker: enough that none waits for a slow neighbour, little enough to bound memory."""
_CONNECT_SECONDS = 10
_QUIET_TRACKER = "ignore:resource_tracker"
"""For the process that tidies up after a pool. It would warn of each job that the user stops."""
_THREAD_SETTINGS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "POLARS_MAX_THREADS")


@dataclass(frozen=True, slots=True)
class Workers:
    executor: Executor | None
    """None runs everything in this process."""
    count: int
    remote: bool = False
    """On a cluster, whose workers bring their own memory."""

    def map(
        self,
        function: Callable[[Task], Result],
        tasks: Iterable[Task],
        *,
        size: Callable[[Task], int] = lambda task: 0,
    ) -> Iterator[Result]:
        """Yield ``function(task)`` for each task in order, taking tasks only a few ahead of the results.

        The function must be importable and depend on its task alone: a cluster may run it twice. Where tasks
        can be large, ``size`` gives their bytes, and as few as two are then under way, whatever the workers.
        """
        if self.executor is None:
            yield from map(function, tasks)
            return
        first = list(islice(tasks := iter(tasks), 2))
        if len(first) < 2 and not self.remote:  # not worth a process
            yield from map(function, first)
            return
        most_bytes = (2 if self.remote else 1) * _BYTES_AHEAD * self.count
        running: deque[tuple[Future[Result], int]] = deque()
        for task in chain((first.pop(0) for _ in range(len(first))), tasks):  # ``first`` must not keep them
            results = []
            while len(running) >= 2 and (
                len(running) >= _TASKS_AHEAD * self.count
                or sum(size for _, size in running) + size(task) > most_bytes
            ):
                results.append(_awaited(running.popleft()[0]))
            running.append((self.executor.submit(function, task), size(task)))
            while results:  # only now, so that the workers go on while the caller is busy
                yield results.pop(0)
        while running:
            yield _awaited(running.popleft()[0])


def _awaited(future: Future[Result]) -> Result:
    while not future.done():
        wait([future], timeout=0.2)  # on Windows, Ctrl-C does not end a wait that has no limit
    return future.result()


@contextlib.contextmanager
def workers(*, jobs: int | None = 1, scheduler: str | None = None) -> Iterator[Workers]:
    """Use the Dask cluster at ``scheduler``, else ``jobs`` processes (1: this one).

    None is one a core, up to four.
    """
    if jobs is not None and jobs < 1:
        raise InputError(f"The number of jobs must be 1 or more, not {jobs}.")
    count = jobs or min(cores(), _DEFAULT_JOBS)
    if scheduler is not None:
        with _cluster(scheduler) as cluster:
            yield cluster
    elif count == 1:
        yield Workers(None, 1)
    else:
        with _processes(min(count, 61)) as pool:  # the most that Windows can wait for
            yield pool


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextlib.contextmanager
def _processes(count: int) -> Iterator[Workers]:
    from loky import ProcessPoolExecutor

    # The pool replaces a worker whose memory has grown, as it does when kernels load. No task is lost.
    warnings.filterwarnings("ignore", "A worker stopped while some jobs were given")
    if _QUIET_TRACKER not in sys.warnoptions:
        sys.warnoptions.append(_QUIET_TRACKER)
    threads = {name: os.environ.get(name, "1") for name in _THREAD_SETTINGS}
    pool = ProcessPoolExecutor(count, initializer=_prepare_worker, initargs=(os.getpid(),), env=threads)
    try:
        yield Workers(pool, count)
    except BrokenExecutor as error:
        raise TellwiseError("A worker process died. If memory ran out, try fewer `jobs`.") from error
    finally:
        pool.shutdown(kill_workers=True)  # or Ctrl-C would wait for the tasks under way


def _prepare_worker(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with, args=(parent,), daemon=True).start()


def _exit_with(parent: int) -> None:
    import psutil

    with contextlib.suppress(psutil.NoSuchProcess):
        process = psutil.Process(parent)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.2)
    os._exit(1)


@contextlib.contextmanager
def _cluster(address: str) -> Iterator[Workers]:
    try:
        import dask
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise TellwiseError('--scheduler needs Dask: in the project, pip install ".[cluster]"') from error
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {address}: {error}") from error
    # Tasks carry their data on purpose: the workers then need no shared storage.
    with client, dask.config.set({"distributed.admin.large-graph-warning-threshold": "1TB"}):
        try:
            client.wait_for_workers(1, timeout=6 * _CONNECT_SECONDS)
        except TimeoutError as error:
            raise InputError(f"The Dask scheduler at {address} has no workers.") from error
        try:
            yield Workers(client.get_executor(pure=False), sum(client.nthreads().values()), remote=True)
        except KilledWorker as error:
            raise TellwiseError("One task killed several Dask workers. Give them more memory.") from error
        except Exception as error:  # Dask has several errors for this
            if isinstance(error, CancelledError) or client.status != "running":
                raise TellwiseError(f"The Dask scheduler at {address} was lost. Run this again.") from error
            raise
