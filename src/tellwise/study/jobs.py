"""Running the pieces of a study in parallel, and keeping each result so that a rerun can resume."""

import contextlib
import functools
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

import polars as pl
from threadpoolctl import threadpool_limits

from tellwise.features.thesis import Patterns
from tellwise.files import digest, write_whole
from tellwise.library.export import inert
from tellwise.parallel import Workers
from tellwise.study.splits import Row

_FITTING_LIBRARIES = ("numpy", "numba", "scikit-learn", "jax", "optax")


@dataclass(frozen=True)
class StudyJob:
    """The call ``function(*patterns, **options)``. ``labels`` are put into each row that it returns."""

    function: Callable[..., list[Row]]
    patterns: tuple[Patterns, ...]
    options: Mapping[str, Any]
    labels: Row

    def run(self) -> list[Row]:
        # More threads would only slow these small fits, and could change the order of their sums.
        with threadpool_limits(1):
            return self.function(*self.patterns, **self.options)

    def path(self, out: Path) -> Path:
        contents = [(digest(each.inputs.tobytes()), digest(each.keys.tobytes())) for each in self.patterns]
        return part_path(out, self.function.__name__, contents, self.options)


def part_path(out: Path, *causes: object) -> Path:
    """Name the file of a result after all that it depends on, so that a stale one is never used."""
    return out / "parts" / f"{digest(repr((_code(), causes)).encode())}.json"


@functools.cache
def _code() -> list[str]:
    """Identify Tellwise's source and the libraries that fit for it."""
    sources = sorted(Path(__file__).parents[1].rglob("*.py"))
    return [digest(b"".join(path.read_bytes() for path in sources)), *map(version, _FITTING_LIBRARIES)]


def read_part(path: Path) -> list[Row] | None:
    with contextlib.suppress(OSError, ValueError):  # absent or damaged: it is worked out again
        return json.loads(path.read_bytes())
    return None


def write_part(path: Path, rows: list[Row]) -> None:
    write_whole(path, json.dumps(rows).encode())


def write_csv(path: Path, table: pl.DataFrame) -> None:
    write_whole(path, table.with_columns(inert(pl.col("player"))).write_csv(float_precision=6).encode())


def run_jobs(
    jobs: Sequence[StudyJob], *, out: Path, pool: Workers, progress: Callable[[int, int], None] | None
) -> list[Row]:
    """Return the rows of all jobs in order, running only those that ``out`` does not hold yet."""
    paths = [job.path(out) for job in jobs]
    kept = [read_part(path) for path in paths]
    fresh = pool.map(StudyJob.run, [job for job, rows in zip(jobs, kept, strict=True) if rows is None])
    results: list[Row] = []
    for done, (job, path, rows) in enumerate(zip(jobs, paths, kept, strict=True), start=1):
        if rows is None:
            rows = next(fresh)
            write_part(path, rows)
        results += [job.labels | row for row in rows]
        if progress:
            progress(done, len(jobs))
    return results
