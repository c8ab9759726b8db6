"""The page of a study: the thesis's tables and kinds of figure."""

import math
from collections.abc import Iterator

import polars as pl
from markupsafe import Markup

from tellwise.models.classic.methods import METHODS
from tellwise.report import charts
from tellwise.report.page import render_page
from tellwise.study import tables
from tellwise.study.experiment import Study
from tellwise.study.policy import POLICY
from tellwise.study.splits import CHRONOLOGICAL, RANDOM_SPLITS

Figure = tuple[str, Markup]

_SPLITS = (CHRONOLOGICAL, *RANDOM_SPLITS)
_COMPARED = ["majority", *tables.CLASSIFIERS]


def study_page(study: Study) -> str:
    """Return a study's tables and figures as one self-contained HTML page."""
    results, names = study.results, study.players["player"].to_list()
    overview = tables.overview(results)
    summaries = {name: method.summary for name, method in METHODS.items()} | {POLICY: "Tellwise's own model"}
    players = tables.ResultTable(
        "The players (table 5.4)",
        [name.replace("_", " ") for name in study.players.columns],
        [list(row) for row in study.players.rows()],
    )
    return render_page(
        "study.html",
        study=study,
        splits=results["split"].n_unique(),
        overview=overview,
        ranking=_ranking(overview, summaries),
        players=players,
        tables=tables,
        results=results,
        has_classifiers=len(tables.classifiers(results)) > 0,
        boxes=list(_boxes(results, names)),
        by_classes=list(_by_classes(results, names)),
        by_split={name: list(_by_split(results.filter(player=name))) for name in names},
    )


def _ranking(overview: tables.ResultTable, summaries: dict[str, str]) -> Markup:
    means = {f"{row[0]}: {summaries[str(row[0])]}": float(str(row[-1])) for row in overview.rows}
    labels = sorted(means, key=means.__getitem__, reverse=True)
    return charts.bar_chart(labels, {"accuracy": [means[label] for label in labels]}, value_format=".3f")


def _boxes(results: pl.DataFrame, players: list[str]) -> Iterator[Figure]:
    """Figures 5.19 to 5.24, 5.31 and 5.32."""
    shown = results.filter(pl.col("method").is_in([*_COMPARED, "meta0", "meta1"]), classes=3)
    for (street, trained_on), frame in shown.group_by("street", "trained_on", maintain_order=True):
        frame = pl.concat(
            [shown.filter(street=street, method="majority"), frame.filter(pl.col("method") != "majority")]
        )
        series = {
            str(method): [part.filter(player=player)["accuracy"].to_list() for player in players]
            for (method,), part in frame.group_by("method", maintain_order=True)
        }
        fitted = "all streets" if trained_on == "all" else f"the {trained_on} alone"
        title = "All streets" if street == "all" else f"The {street}, fitted on {fitted}"
        yield title, charts.box_chart(players, series, y_label="accuracy", y_format=".2f")


def _by_classes(results: pl.DataFrame, players: list[str]) -> Iterator[Figure]:
    """Figures 5.28 and 5.29."""
    whole = tables.classifiers(results).filter(street="all")
    for (method,), frame in whole.group_by("method", maintain_order=True):
        series = {f"{n} classes": frame.filter(classes=n)["accuracy"].to_list() for n in (3, 4)}
        yield str(method), charts.bar_chart(players, series, value_format=".3f")


def _by_split(results: pl.DataFrame) -> Iterator[Figure]:
    """Figures 5.17, 5.18 and their like, for one player."""
    if results["split"].n_unique() < 2:
        return
    shown = results.filter(pl.col("method").is_in(_COMPARED), classes=3, trained_on="all")
    ticks = {float(place): "time" if not place else str(place - 1) for place in range(len(_SPLITS))}
    for (street,), frame in shown.group_by("street", maintain_order=True):
        lines = []
        for (method,), part in frame.group_by("method", maintain_order=True):
            found = dict(part.select("split", "accuracy").rows())
            values = [found.get(split, math.nan) for split in _SPLITS]
            lines.append(charts.Series(str(method), list(ticks), values, dashed=method == "majority"))
        chart = charts.line_chart(lines, x_label="split", y_label="accuracy", y_format=".2f", x_ticks=ticks)
        yield "All streets" if street == "all" else f"The {street}", chart
