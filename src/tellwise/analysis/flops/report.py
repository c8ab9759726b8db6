"""Making a report across boards, and adding it up."""

import csv
import dataclasses
import io
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tellwise.analysis.advice.asking import find_decision
from tellwise.analysis.flops.boards import (
    Board,
    chance_of,
    next_cards,
    read_flops,
    representative_flops,
    textures,
)
from tellwise.analysis.flops.kept import KeptReports, ReportOrder
from tellwise.analysis.flops.planned import PlanStudy
from tellwise.analysis.flops.records import FlopFigures, FlopReport, FlopRow, FlopTexture
from tellwise.analysis.flops.solved import SolverStudy
from tellwise.analysis.flops.study import SolvedBoard, Study
from tellwise.cards.card import Cards, format_cards, parse_cards
from tellwise.errors import InputError, NotFoundError
from tellwise.game.hand import Hand
from tellwise.library.library import Library
from tellwise.library.questions.textures import NAMES, masks_of
from tellwise.parallel import workers
from tellwise.progress import Progress
from tellwise.solver.cfr import Goal
from tellwise.solver.solution import Solution
from tellwise.solver.solving import ACCURACY
from tellwise.solver.spot import PostflopSpot

FLOPS = 49
_TRACE = 1e-12  # the weight of a board on which a line is never taken, in case that holds for all


def flop_report(
    library: Library,
    spot: PostflopSpot | Solution | Hand,
    *,
    flops: int | str | Sequence[Cards] = FLOPS,
    line: str = "",
    accuracy: float = ACCURACY,
    exact: bool = False,
    locks: Mapping[str, ArrayLike] | None = None,
    trust: float | None = None,
    jobs: int | None = 1,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> FlopReport:
    """Work out one decision on many boards. The library keeps them, so a second call goes on from there.

    A ``PostflopSpot`` is solved on so many ``flops``, or on those listed, whatever its own board. A
    ``Solution`` is followed down ``line`` and solved on each next card. A ``Hand`` that stops at a decision
    gets its ``plan`` on each flop or, later in the hand, on each last card.
    """
    study: Study
    if isinstance(spot, PostflopSpot):
        study = SolverStudy.of_flops(spot, Goal(accuracy), exact=exact, locks=locks)
    elif isinstance(spot, Solution):
        study, line = SolverStudy.of_next_card(spot, line, Goal(accuracy))
    else:
        study = PlanStudy.of(find_decision(library, spot, None), trust=trust)
    return report_on(library, study, flops, line, jobs=jobs, scheduler=scheduler, progress=progress)


def report_on(
    library: Library, study: Study, flops: int | str | Sequence[Cards], line: str, **running: Any
) -> FlopReport:
    if line and not isinstance(study, SolverStudy):
        raise InputError("A hand is reported at its last decision, so it takes no `line`.")
    steps = study.steps(line) if isinstance(study, SolverStudy) else ()
    kept = KeptReports(library)
    order = kept.open(study, boards_for(study, flops))
    finish(library, study, order, **running)
    return add_up(order, kept.rows(order), steps)


def boards_for(study: Study, flops: int | str | Sequence[Cards]) -> list[Board]:
    if study.dealt:
        return next_cards(study.dealt)
    if isinstance(flops, int):
        return representative_flops(flops)
    for flop in (listed := read_flops(flops)):
        if not chance_of(flop, study.ranges):
            raise InputError(f"The ranges cannot both be dealt on {format_cards(flop)}.")
    return listed


def finish(
    library: Library,
    study: Study,
    order: ReportOrder,
    *,
    jobs: int | None = 1,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> None:
    """Solve the boards that a report lacks."""
    kept = KeptReports(library)
    done = kept.rows(order)
    wanted = [parse_cards(board) for board in order.boards if board not in done]
    tell = progress or (lambda done, total: None)
    tell(len(done), len(order.boards))
    with workers(jobs=jobs, scheduler=scheduler) as pool:
        for count, row in enumerate(pool.map(study.solve, wanted), len(done) + 1):
            kept.add(order, row)
            tell(count, len(order.boards))


def add_up(
    order: ReportOrder, solved: Mapping[str, SolvedBoard], line: Sequence[str], only: Sequence[str] = ()
) -> FlopReport:
    """Return the report on a line. With ``only``, its boards are those of some textures."""
    if not solved:
        raise NotFoundError("No board of this report is solved yet.")
    first, at = next(iter(solved.values())), ", ".join(line)
    if at not in first.decisions:
        raise InputError(f"This report has no decision after {at!r}.")
    weights = np.array(
        [order.boards[board] * max(row.decisions[at].chance, _TRACE) for board, row in solved.items()]
    )
    rows = [
        FlopRow(
            board=row.board,
            textures=names,
            weight=weight,
            ev=tuple(row.ev.values()),
            equity=row.equity,
            actions=row.decisions[at].actions,
            gain=row.gain,
            risk=row.risk,
        )
        for row, weight, names in zip(
            solved.values(),
            (weights / weights.sum()).tolist(),
            textures(list(map(parse_cards, solved))),
            strict=True,
        )
    ]
    groups = {name: [row for row in rows if name in row.textures] for name in NAMES}
    masks = masks_of(tuple(only))
    rows = [
        row
        for row in rows
        if all(sum(1 << NAMES.index(name) for name in row.textures) & mask for mask in masks)
    ]
    if not rows:
        raise NotFoundError("No board of this report has those textures.")
    return FlopReport(
        **_mean(rows, order),
        id=order.id,
        title=order.title,
        line=tuple(line),
        players=tuple(first.ev),
        player=first.decisions[at].player,
        pot=first.decisions[at].pot,
        flops=tuple(rows),
        by_texture=tuple(
            FlopTexture(**_mean(some, order), texture=name, boards=len(some))
            for name, some in groups.items()
            if some
        ),
        missing=len(order.boards) - len(solved),
    )


def _mean(rows: Sequence[FlopRow], order: ReportOrder) -> dict[str, Any]:
    """Return the fields of ``FlopFigures``. A solve's values are from before the line, so it is no weight."""
    weights, is_plan = [row.weight for row in rows], rows[0].gain is not None
    dealt = weights if is_plan else [order.boards[row.board] for row in rows]

    def mean(values: Sequence[Any], weights: Sequence[float] = weights) -> Any:
        return None if values[0] is None else np.average(values, axis=0, weights=weights).tolist()

    actions = (
        dataclasses.replace(
            same[0],
            frequency=mean([each.frequency for each in same]),
            sound_frequency=mean([each.sound_frequency for each in same]),
        )
        for same in zip(*(row.actions for row in rows), strict=True)
    )
    return {
        "weight": sum(weights),
        "ev": tuple(mean([row.ev for row in rows], dealt)),
        "equity": tuple(mean([row.equity for row in rows], dealt)),
        "actions": tuple(actions),
        "gain": mean([row.gain for row in rows]),
        "risk": mean([row.risk for row in rows]),
    }


def columns_of(report: FlopReport, figures: FlopFigures) -> dict[str, float]:
    """Name the numbers of a row, as tables and the CSV show them."""
    columns = {each.step: each.frequency for each in figures.actions}
    for name, values in ("value", figures.ev), ("equity", figures.equity):
        columns |= {
            f"{player.upper()} {name}": each for player, each in zip(report.players, values, strict=True)
        }
    if figures.gain is not None and figures.risk is not None:
        columns |= {"gain": figures.gain, "risk": figures.risk}
    return columns


def as_csv(report: FlopReport) -> str:
    writer = csv.writer(text := io.StringIO())
    sound = [f"sound {each.step}" for each in report.actions if each.sound_frequency is not None]
    writer.writerow(["board", "textures", "weight", *columns_of(report, report), *sound])
    for row in report.flops:
        usual = [each.sound_frequency for each in row.actions if each.sound_frequency is not None]
        numbers = row.weight, *columns_of(report, row).values(), *usual
        writer.writerow([row.board, " ".join(row.textures), *(f"{each:.6f}" for each in numbers)])
    return text.getvalue()
