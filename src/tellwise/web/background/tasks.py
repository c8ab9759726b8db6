"""What the jobs do, each in its own process, and the results that outlast the app."""

import contextlib
import dataclasses
import json
import os
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter

from tellwise.analysis.backtest.backtest import Backtest, backtest
from tellwise.analysis.results.rows import money_of
from tellwise.analysis.review.basis import Basis
from tellwise.analysis.review.records import Review
from tellwise.analysis.review.review import review
from tellwise.analysis.stats.store import counts_of
from tellwise.files import digest, write_whole
from tellwise.game.hand import Player
from tellwise.library.check import model_problem
from tellwise.library.filter import StatFilter
from tellwise.library.library import Library
from tellwise.models.model import model_path
from tellwise.models.model_file import read_policies
from tellwise.models.scoring.evaluation import Evaluation, evaluate
from tellwise.models.timeline import history_at
from tellwise.models.training.train import Fit, train
from tellwise.web.background.jobs import NextStage

Result = dict[str, Any]
Kept = TypeVar("Kept")


@dataclass(frozen=True, slots=True)
class KeptEvaluation:
    result: Evaluation
    time: datetime
    hands: int
    """In the library at that time."""


@dataclass(frozen=True, slots=True)
class KeptBacktest:
    result: Backtest
    time: datetime
    hands: int


@dataclass(frozen=True, slots=True)
class KeptReview:
    result: Review
    time: datetime
    hands: int
    outdated: tuple[str, ...]
    """Sentences on what has changed since; none if a new review would say the same."""


@dataclass(frozen=True, slots=True)
class _StoredReview:
    result: Review
    time: datetime
    hands: int
    basis: Basis


@dataclass(frozen=True, slots=True)
class ModelState:
    games: tuple[str, ...] = ()
    """Those for which the library has a model of its own."""
    time: datetime | None = None
    """Of the last training, whether or not it helped."""
    fits: tuple[Fit, ...] = ()
    """How that went, if it was started in the app."""
    damaged: bool = False


@dataclass(frozen=True, slots=True)
class _KeptFits:
    fits: tuple[Fit, ...]
    model_digest: str


def import_hands(
    library: Library,
    paths: Sequence[Path],
    stage: NextStage,
    *,
    hidden: str = "",
    encoding: str = "utf-8",
    replace: bool = False,
) -> Result:
    """``hidden`` is the start of the paths that means nothing to the user: where an upload was put."""
    report = library.import_paths(
        paths, encoding=encoding, replace=replace, jobs=None, progress=stage("Reading hands", until=0.7)
    )
    if report.imported:
        counts_of(library, progress=stage("Counting statistics", until=0.85))
        stage("Adding up your results", until=0.9)
        money_of(library).rows(None, StatFilter())
        if not model_problem(library.path):
            stage("Reading the players")
            history_at(library, players=[])

    def shown(file: str) -> str:
        return file.removeprefix(hidden).lstrip(f"/{os.sep}") if hidden else file

    examples = tuple(dataclasses.replace(skip, file=shown(skip.file)) for skip in report.examples)
    undecodable = tuple(map(shown, report.undecodable_files))
    return dataclasses.asdict(dataclasses.replace(report, examples=examples, undecodable_files=undecodable))


def train_model(library: Library, stage: NextStage) -> Result:
    fits = train(library, progress=stage("Training on your hands", until=0.9)).fits
    kept = _KeptFits(fits, digest(model_path(library).read_bytes()))
    write_whole(_path(library, "training"), json.dumps(dataclasses.asdict(kept)).encode(), durable=False)
    stage("Reading the players")
    history_at(library, players=[])
    return {"fits": [dataclasses.asdict(fit) for fit in fits]}


def evaluate_model(library: Library, stage: NextStage) -> Result:
    return _keep(library, "evaluation", evaluate(library, progress=stage("Predicting your later hands")))


def backtest_advice(library: Library, stage: NextStage) -> Result:
    return _keep(library, "backtest", backtest(library, jobs=None, progress=stage("Paying the advice")))


def review_hands(
    library: Library,
    player: Player | None,
    where: StatFilter,
    last: int | None,
    stage: NextStage,
    *,
    jobs: int | None = None,
    seconds: float | None = None,
) -> Result:
    """The result of each round is kept for the page, which learns of it by the name of the stage."""
    basis, label = dataclasses.asdict(Basis.of(library, player, where)), "Going through the decisions"
    name = review_name(player, where)

    def progress(done: int, total: int) -> None:
        stage(label, until=done / total)

    def so_far(found: Review) -> None:
        nonlocal label
        _keep(library, name, found, basis=basis)
        label = f"Going on from {found.judged_hands:,} of {found.hands:,} hands"

    progress(0, 1)
    found = review(
        library, player, where=where, last=last, seconds=seconds, jobs=jobs, progress=progress, so_far=so_far
    )
    return _keep(library, name, found, basis=basis)


def model_state(library: Library) -> ModelState:
    if not (path := model_path(library)).exists():
        return ModelState()
    if model_problem(library.path):
        return ModelState(damaged=True)
    kept = _read(_KeptFits, _path(library, "training"))
    return ModelState(
        games=tuple(game.name.lower() for game in read_policies(path)),
        time=datetime.fromtimestamp(path.stat().st_mtime, UTC),
        fits=kept.fits if kept and kept.model_digest == digest(path.read_bytes()) else (),
    )


def kept_evaluation(library: Library) -> KeptEvaluation | None:
    return _read(KeptEvaluation, _path(library, "evaluation"))


def kept_backtest(library: Library) -> KeptBacktest | None:
    return _read(KeptBacktest, _path(library, "backtest"))


def kept_review(library: Library, player: Player | None, where: StatFilter) -> KeptReview | None:
    """A review from before a removal is dropped, as its hands may be gone."""
    kept = _read(_StoredReview, _path(library, review_name(player, where)))
    if kept is None or kept.hands > len(library):
        return None
    return KeptReview(
        kept.result, kept.time, kept.hands, kept.basis.changes(Basis.of(library, player, where))
    )


def review_name(player: Player | None, where: StatFilter) -> str:
    return f"review-{digest(repr((player, where)).encode())}"


def _read(kind: type[Kept], path: Path) -> Kept | None:
    with contextlib.suppress(OSError, ValueError):  # absent, damaged, or of another version's shape
        return TypeAdapter(kind).validate_python(json.loads(path.read_bytes()))
    return None


def _keep(library: Library, name: str, found: Evaluation | Backtest | Review, **more: object) -> Result:
    result = dataclasses.asdict(found)
    kept = {"result": result, "time": datetime.now(UTC).isoformat(), "hands": len(library), **more}
    write_whole(_path(library, name), json.dumps(kept).encode(), durable=False)
    return result


def _path(library: Library, name: str) -> Path:
    return library.path / "cache" / "app" / f"{name}.json"
