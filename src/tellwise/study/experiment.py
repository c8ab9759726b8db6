"""The experiment of Goebels (2008), on any players."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import polars as pl

from tellwise.errors import InputError, NotFoundError
from tellwise.library.library import Library, PathLike
from tellwise.models.classic.methods import METHODS
from tellwise.parallel import workers
from tellwise.paths import user_path
from tellwise.study.jobs import StudyJob, run_jobs, write_csv
from tellwise.study.policy import POLICY, score_policy
from tellwise.study.splits import CHRONOLOGICAL, RANDOM_SPLITS, score_split
from tellwise.study.subjects import TEST_PLAYERS, Subject, load_subjects
from tellwise.study.tables import CLASSIFIERS

PROTOCOL = ("majority", *CLASSIFIERS, "meta0", "meta1")
"""The methods that the thesis scores."""
COLUMNS = ("player", "split", "method", "classes", "trained_on", "street", "accuracy")


@dataclass(frozen=True, eq=False)
class Study:
    """The outcome of ``run_study``."""

    players: pl.DataFrame
    """Each player's hands, patterns, play and bet frequency, and type."""
    results: pl.DataFrame
    """The columns of results.csv, and ``confusion``: counts by actual and predicted class."""
    runs: int
    seed: int


def run_study(
    library: Library,
    players: Sequence[str] | None = None,
    *,
    out: PathLike,
    site: str | None = None,
    max_hands: int | Sequence[int] | None = None,
    splits: Literal["all", "chronological"] = "all",
    methods: Sequence[str] | None = None,
    runs: int = 5,
    seed: int = 0,
    jobs: int | None = 1,
    scheduler: str | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Study:
    """Score methods on each player's first actions after the flop, and write ``out/results.csv``.

    Without ``players``, these are the thesis's seven, cut to its numbers of hands. ``max_hands`` keeps each
    player's first so many: one number, or one for each. Without ``methods``, all run on the chronological
    split and the thesis's own on the ten random ones too. A network's accuracy is the median of ``runs``.
    Finished pieces are kept in ``out/parts``, and the same call goes on where an interrupted one stopped.
    """
    if splits not in ("all", CHRONOLOGICAL) or runs < 1 or seed < 0:
        raise InputError("The splits are all or chronological, runs count from 1, and seeds from 0.")
    known = [*METHODS, POLICY]
    if unknown := [name for name in methods or () if name not in known]:
        raise NotFoundError(f"There is no method {unknown[0]!r}. Choose from: {', '.join(known)}.")
    out = user_path(out)
    subjects = load_subjects(library, players, default=TEST_PLAYERS, max_hands=max_hands, site=site)
    out.mkdir(parents=True, exist_ok=True)
    plan = list(_plan(subjects, methods, random_splits=splits == "all", runs=runs, seed=seed))
    with workers(jobs=jobs, scheduler=scheduler) as pool:
        rows = run_jobs(plan, out=out, pool=pool, progress=progress)
    if not methods or POLICY in methods:
        rows += score_policy(library, subjects, out=out, seed=seed, progress=progress)
    if not rows:
        raise InputError("No method could be scored on these hands.")
    results = pl.DataFrame(rows)
    write_csv(out / "results.csv", results.select(COLUMNS))
    return Study(pl.DataFrame([subject.profile() for subject in subjects]), results, runs, seed)


def _plan(
    subjects: list[Subject], methods: Sequence[str] | None, *, random_splits: bool, runs: int, seed: int
) -> Iterator[StudyJob]:
    in_order = [name for name in METHODS if not methods or name in methods]
    shuffled = [name for name in METHODS if name in (methods or PROTOCOL) and not METHODS[name].timed]
    for subject in subjects:
        for split in (CHRONOLOGICAL, *(RANDOM_SPLITS if random_splits else ())):
            names, pool = (in_order, subject.pool) if split == CHRONOLOGICAL else (shuffled, subject.pool[:0])
            if names:
                options = {"split": split, "methods": names, "runs": runs, "seed": seed}
                labels = {"player": subject.player.name, "split": split}
                yield StudyJob(score_split, (subject.patterns, pool), options, labels)
