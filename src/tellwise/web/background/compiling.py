"""Compiling the kernels on all cores at the first start, while the app already answers."""

import contextlib
import logging
import os
import sys
import tempfile
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, Executor, wait
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

import psutil

from tellwise import jit
from tellwise.errors import TellwiseError
from tellwise.files import digest
from tellwise.parallel import cores, workers

Rehearsal = Callable[[Path], object]

_WORKER_BYTES = 2**30


@dataclass(frozen=True, slots=True)
class Compiled:
    done: int = 0
    total: int = 0
    """Parts of the app. Both are 0 if this start has nothing to compile."""


class Compiling:
    def __init__(self) -> None:
        self.parts = Compiled()
        self._closing = threading.Event()
        self._thread: threading.Thread | None = None

    def start(self, rehearsals: Sequence[Rehearsal]) -> None:
        """Run them in the background, unless an earlier start got through them or nothing can be kept."""
        if os.environ.get("TELLWISE_COMPILE_AHEAD") == "0" or (mark := _mark()).exists():
            return
        with contextlib.suppress(OSError):
            mark.parent.mkdir(parents=True, exist_ok=True)
        if os.access(mark.parent, os.W_OK):
            self.parts = Compiled(0, len(rehearsals))
            self._thread = threading.Thread(target=self._run, args=(rehearsals, mark))
            self._thread.start()

    def close(self) -> None:
        """Stop at once. What is compiled so far stays, and the next start goes on from there."""
        self._closing.set()
        if self._thread:
            self._thread.join()

    def _run(self, rehearsals: Sequence[Rehearsal], mark: Path) -> None:
        room = psutil.virtual_memory().available // _WORKER_BYTES
        jobs = max(2, min(cores(), len(rehearsals), room))  # one job would mean this process
        try:
            with (
                tempfile.TemporaryDirectory(prefix="tellwise-", ignore_cleanup_errors=True) as folder,
                workers(jobs=jobs) as pool,
            ):
                assert pool.executor
                self._follow(pool.executor, rehearsals, Path(folder))
            mark.touch()
        except CancelledError:
            pass
        except (TellwiseError, OSError) as error:
            logging.getLogger("tellwise").warning("Each page will compile what it needs. %s", error)
        finally:
            self.parts = Compiled(len(rehearsals), len(rehearsals))

    def _follow(self, executor: Executor, rehearsals: Sequence[Rehearsal], folder: Path) -> None:
        runs = [executor.submit(each, folder / str(index)) for index, each in enumerate(rehearsals)]
        while waiting := wait(runs, timeout=0.2).not_done:
            if self._closing.is_set():
                raise CancelledError
            self.parts = Compiled(len(runs) - len(waiting), len(runs))
        for run in runs:
            run.result()


def _mark() -> Path:
    """The file that says that these kernels have been compiled."""
    package = Path(jit.__file__).parent
    sources = (path for path in sorted(package.rglob("*.py")) if b"\n@kernel" in path.read_bytes())
    modules = (".".join(path.relative_to(package.parent).with_suffix("").parts) for path in sources)
    build = [*map(jit.source_digest, modules), version("tellwise"), version("numba"), sys.version]
    return jit.CACHE / f"{digest(repr(build).encode())}.ready"
