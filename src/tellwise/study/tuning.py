"""The thesis's search for its settings, on any players."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import polars as pl

from tellwise.errors import InputError
from tellwise.library.library import Library, PathLike
from tellwise.parallel import workers
from tellwise.paths import user_path
from tellwise.study.jobs import StudyJob, run_jobs, write_csv
from tellwise.study.subjects import TUNING_PLAYERS, Subject, load_subjects
from tellwise.study.tables import ResultTable
from tellwise.study.tuning_steps import RULES, SVM_GRIDS, search_grid, search_parameters, sweep_topologies

ERRORS = ("training_error", "test_error")


def run_tuning(
    library: Library,
    players: Sequence[str] | None = None,
    *,
    out: PathLike,
    site: str | None = None,
    max_hands: int | Sequence[int] | None = None,
    runs: int = 5,
    iterations: int = 100,
    seed: int = 0,
    jobs: int | None = 1,
    scheduler: str | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> pl.DataFrame:
    """Sweep the topologies, search the networks' parameters and the SVMs' grids; write ``out/tuning.csv``.

    Returns its rows: ``player``, ``method``, ``classes``, ``parameter``, ``setting``, ``value``. Without
    ``players``, these are the thesis's six tuning players. The search looks at the test patterns, so tune on
    other players than you study. ``iterations`` are the steps of a local search. See ``run_study`` too.
    """
    if min(runs, iterations) < 1 or seed < 0:
        raise InputError("Runs and iterations count from 1, and seeds from 0.")
    out = user_path(out)
    subjects = load_subjects(library, players, default=TUNING_PLAYERS, max_hands=max_hands, site=site)
    out.mkdir(parents=True, exist_ok=True)
    plan = list(_plan(subjects, runs=runs, iterations=iterations, seed=seed))
    with workers(jobs=jobs, scheduler=scheduler) as pool:
        tuning = pl.DataFrame(run_jobs(plan, out=out, pool=pool, progress=progress))
    write_csv(out / "tuning.csv", tuning)
    return tuning


def _plan(subjects: list[Subject], *, runs: int, iterations: int, seed: int) -> Iterator[StudyJob]:
    steps: list[tuple[Any, str, dict[str, Any]]] = []
    for method in RULES:
        steps.append((sweep_topologies, method, {"runs": runs}))
        steps += [(search_parameters, method, {"iterations": iterations, "run": run}) for run in range(runs)]
    steps += [(search_grid, method, {"parameter": parameter}) for method, parameter in SVM_GRIDS]
    for subject, classes, (function, method, options) in itertools.product(subjects, (3, 4), steps):
        variant = {"method": method, "classes": classes}
        labels = {"player": subject.player.name} | variant
        yield StudyJob(function, (subject.patterns,), options | variant | {"seed": seed}, labels)


def curves(tuning: pl.DataFrame) -> pl.DataFrame:
    """Average each accuracy and error over the players and runs."""
    swept = tuning.filter(~pl.col("setting").str.starts_with("run"))
    return swept.group_by("method", "classes", "parameter", "setting", maintain_order=True).agg(
        pl.col("value").mean()
    )


def settings_table(tuning: pl.DataFrame) -> ResultTable:
    """Choose the settings as the thesis does."""
    group, value, setting = ["method", "classes", "parameter"], pl.col("value"), pl.col("setting")
    means = curves(tuning)
    swept = means.filter(~pl.col("parameter").is_in(ERRORS)).group_by(group, maintain_order=True)
    errors = means.filter(parameter="test_error").with_columns(parameter=pl.lit("epochs"))
    searched = tuning.filter(setting.str.starts_with("run")).group_by(group, maintain_order=True)
    found = [
        swept.agg(setting.get(value.arg_max())),
        searched.agg(setting=value.median().round(3).cast(pl.String)),
        errors.group_by(group, maintain_order=True).agg(setting.get(value.arg_min())),
    ]
    rows = pl.concat(found).sort("method", "classes", maintain_order=True).rows()
    note = "The median of the local searches, the epoch of least test error, and else the best mean accuracy."
    return ResultTable(
        "The settings found (tables 5.5 and 5.6)", [*group, "setting"], list(map(list, rows)), note
    )
