"""The page of ``study --tune``."""

from collections.abc import Iterator

import polars as pl

from tellwise.report import charts
from tellwise.report.page import render_page
from tellwise.report.study import Figure
from tellwise.study.tuning import ERRORS, curves, settings_table
from tellwise.study.tuning_steps import RULES, SVM_GRIDS


def tuning_page(tuning: pl.DataFrame) -> str:
    """Return what ``run_tuning`` found as one self-contained HTML page."""
    means = curves(tuning)
    sections = {
        "Topology (figure 5.2)": _topologies(means),
        "Where the local searches ended (figures 5.3 and 5.4)": _searches(tuning),
        "Error by epoch (figures 5.5 to 5.8)": _errors(means),
        "The SVMs' grids (figures 5.9 to 5.16)": _grids(means),
    }
    players = tuning["player"].unique(maintain_order=True).to_list()
    return render_page("study_tuning.html", players=players, found=settings_table(tuning), sections=sections)


def _line(name: str, frame: pl.DataFrame) -> charts.Series:
    return charts.Series(name, frame["setting"].cast(pl.Float64).to_list(), frame["value"].to_list())


def _topologies(means: pl.DataFrame) -> Iterator[Figure]:
    frame = means.filter(parameter="hidden_layers")
    ticks = {float(place): name for place, name in enumerate(frame["setting"].unique(maintain_order=True))}
    lines = [
        charts.Series(f"{method} {classes}", list(ticks), part["value"].to_list())
        for (method, classes), part in frame.group_by("method", "classes", maintain_order=True)
    ]
    yield "Mean accuracy", charts.line_chart(lines, x_label="hidden units", y_format=".3f", x_ticks=ticks)


def _searches(tuning: pl.DataFrame) -> Iterator[Figure]:
    for method, (_, start) in RULES.items():
        series = {
            f"{n} classes": [
                tuning.filter(method=method, classes=n, parameter=name)["value"].to_list() for name in start
            ]
            for n in (3, 4)
        }
        yield method, charts.box_chart([name.replace("_", " ") for name in start], series)


def _errors(means: pl.DataFrame) -> Iterator[Figure]:
    for method in RULES:
        for classes in (3, 4):
            frame = means.filter(method=method, classes=classes)
            lines = [_line(name.replace("_", " "), frame.filter(parameter=name)) for name in ERRORS]
            yield f"{method}, {classes} classes", charts.line_chart(lines, x_label="epoch", y_format=".2f")


def _grids(means: pl.DataFrame) -> Iterator[Figure]:
    for method, parameter in SVM_GRIDS:
        frame = means.filter(method=method, parameter=parameter)
        lines = [_line(f"{classes} classes", frame.filter(classes=classes)) for classes in (3, 4)]
        yield (
            f"{method}: accuracy by {parameter}",
            charts.line_chart(lines, x_label=parameter, y_format=".3f"),
        )
