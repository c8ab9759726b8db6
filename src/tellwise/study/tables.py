"""The thesis's tables, worked out from the results of a study."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from tellwise.models.classic import meta
from tellwise.models.classic.learners import THESIS_LEARNERS
from tellwise.models.classic.trial import STREETS
from tellwise.study.splits import CHRONOLOGICAL

CLASSIFIERS = [learner.name for learner in THESIS_LEARNERS]
PARTS = ["all", *STREETS]
ACTIONS = {3: ["fold", "check or call", "bet or raise"], 4: ["fold", "check", "call", "bet or raise"]}

_VARIANT = ["player", "method", "classes", "trained_on", "street"]
_ACCURACY = pl.col("accuracy")


@dataclass(frozen=True)
class ResultTable:
    title: str
    header: list[str]
    rows: list[list[object]]
    note: str = ""

    def texts(self, *, digits: int = 4) -> list[list[str]]:
        """Return the rows as they are shown."""
        return [
            [
                f"{cell:.{digits}f}" if isinstance(cell, float) else "" if cell is None else str(cell)
                for cell in row
            ]
            for row in self.rows
        ]


def _grid(title: str, frame: pl.DataFrame, *, down: str, across: str, note: str = "") -> ResultTable:
    """Lay out ``accuracy`` by two columns. If the players go across, their mean follows."""
    cells = {(row, column): value for row, column, value in frame.select(down, across, "accuracy").rows()}
    columns = frame[across].unique(maintain_order=True).to_list()
    rows: list[list[object]] = []
    for name in frame[down].unique(maintain_order=True):
        values = [cells.get((name, column)) for column in columns]
        mean = float(np.mean([value for value in values if value is not None]))
        rows.append([name, *values, *([mean] if across == "player" else [])])
    return ResultTable(title, [down, *columns, *(["mean"] if across == "player" else [])], rows, note)


def means(results: pl.DataFrame) -> pl.DataFrame:
    """Average over the splits."""
    return results.group_by(_VARIANT, maintain_order=True).agg(_ACCURACY.mean())


def classifiers(results: pl.DataFrame) -> pl.DataFrame:
    """Return the mean accuracies of the thesis's 32 classifiers."""
    return means(results).filter(pl.col("method").is_in(CLASSIFIERS))


def best(results: pl.DataFrame) -> pl.DataFrame:
    """Return the highest mean accuracy for each player and street. It is chosen by the test scores."""
    top = classifiers(results).group_by("player", "street", maintain_order=True).agg(_ACCURACY.max())
    return top.with_columns(method=pl.lit("best classifier"))


def overview(results: pl.DataFrame) -> ResultTable:
    frame = results.filter(split=CHRONOLOGICAL, classes=3, street="all")
    note = "Accuracy over all streets. Each method learns from the first 70% and predicts the last 30%."
    return _grid("Every method on the chronological split", frame, down="method", across="player", note=note)


def best_by_street(results: pl.DataFrame) -> ResultTable:
    note = "The best of the classifiers is picked after seeing the test scores, so these figures flatter."
    return _grid("Best mean accuracy (table 5.14)", best(results), down="street", across="player", note=note)


def one_player(results: pl.DataFrame, player: str) -> ResultTable:
    frame = means(results).filter(pl.col("method").is_in([*CLASSIFIERS, "majority"]), player=player)
    own = pl.col("trained_on") == pl.col("street")
    frame = frame.with_columns(
        tested=pl.when(own).then("street").otherwise(pl.col("street") + " (all-street model)"),
        variant=pl.when(pl.col("method") == "majority")
        .then("method")
        .otherwise(pl.format("{} {}", "method", "classes")),
    )
    reference = frame.filter(~own, method="majority").with_columns(tested="street")
    frame = pl.concat([frame, reference]).sort(
        pl.col("street").cast(pl.Enum(PARTS)), pl.col("tested"), maintain_order=True
    )
    return _grid("Mean accuracy (tables 5.10 to 5.13)", frame, down="tested", across="variant")


def class_gains(results: pl.DataFrame) -> pl.DataFrame:
    """Return what four classes gain over three."""
    frame = classifiers(results)
    pairs = frame.filter(classes=4).join(
        frame.filter(classes=3), on=["player", "method", "trained_on", "street"], maintain_order="left"
    )
    return pairs.with_columns(gain=_ACCURACY - pl.col("accuracy_right"))


def street_gains(results: pl.DataFrame) -> pl.DataFrame:
    """Return what a street's own classifier gains over the one for all streets."""
    frame = classifiers(results)
    pairs = frame.filter(pl.col("trained_on") != "all").join(
        frame.filter(trained_on="all"), on=["player", "method", "classes", "street"], maintain_order="left"
    )
    return pairs.with_columns(gain=_ACCURACY - pl.col("accuracy_right"))


def _extremes(title: str, gains: pl.DataFrame, *by: str) -> ResultTable:
    gain = pl.col("gain")
    frame = gains.group_by(by, maintain_order=True).agg(most=gain.max(), least=-gain.min(), mean=gain.mean())
    return ResultTable(
        title, [*by, "largest gain", "largest loss", "mean gain"], [list(r) for r in frame.rows()]
    )


def four_classes(results: pl.DataFrame) -> ResultTable:
    return _extremes("Four classes against three (table 5.15)", class_gains(results), "player")


def per_street(results: pl.DataFrame) -> ResultTable:
    title = "A classifier for each street against one for all (table 5.16)"
    return _extremes(title, street_gains(results), "player", "street")


def deciders(results: pl.DataFrame) -> ResultTable:
    columns = ["player", "street", "method", "accuracy"]
    metas = means(results).filter(pl.col("method").is_in(["meta0", "meta1"]))
    frame = pl.concat([best(results).select(columns), metas.select(columns)])
    frame = frame.with_columns(pl.format("{}, {}", "player", "street").alias("player, street"))
    return _grid("The meta-deciders (table 5.18)", frame, down="player, street", across="method")


def most_chosen(results: pl.DataFrame) -> ResultTable:
    rows: list[list[object]] = []
    for (player,), frame in results.filter(method="majority").group_by("player", maintain_order=True):
        counts = {
            street: np.sum(part["confusion"].to_list(), axis=(0, 2))
            for (street,), part in frame.group_by("street", maintain_order=True)
        }
        for street, chosen in counts.items():
            share, rate = chosen.sum() / counts["all"].sum(), chosen.max() / chosen.sum()
            rows.append([player, street, ACTIONS[3][chosen.argmax()], float(rate), float(share)])
    header = ["player", "street", "most-chosen action", "its share", "share of the patterns"]
    return ResultTable("The test patterns (table 5.9)", header, rows)


def confusions(results: pl.DataFrame, player: str) -> Iterator[ResultTable]:
    """Yield the matrices of the first classifier with four classes, on the chronological split."""
    frame = results.filter(player=player, split=CHRONOLOGICAL, classes=4, street="all")
    for method, cells in frame.select("method", "confusion").head(1).rows():
        merged = meta.merge_confusion(cells)
        for title, matrix in (
            (f"Confusion of {method}, chronological split (table 5.7)", np.array(cells)),
            ("With check and call merged (table 5.8)", merged),
            ("As shares (table 5.19)", merged / merged.sum()),
            ("What followed each prediction (table 5.20)", merged / np.maximum(merged.sum(axis=0), 1)),
        ):
            names = ACTIONS[len(matrix)]
            rows = [[name, *row] for name, row in zip(names, matrix.tolist(), strict=True)]
            yield ResultTable(title, ["actual", *(f"predicted {name}" for name in names)], rows)


def findings(results: pl.DataFrame) -> ResultTable:
    """Return the figures behind the thesis's conclusions: means over players and splits, on all streets."""
    whole = means(results).filter(street="all")
    figures = {
        "most-chosen action": whole.filter(method="majority")["accuracy"],
        "a classifier, on average": classifiers(results).filter(street="all")["accuracy"],
        "the best classifier, picked by its test score": best(results).filter(street="all")["accuracy"],
        "Meta 0": whole.filter(method="meta0")["accuracy"],
        "Meta 1": whole.filter(method="meta1")["accuracy"],
        "gain from four classes": class_gains(results)["gain"],
        "gain from a classifier for each street": street_gains(results)["gain"],
    }
    rows: list[list[object]] = [[name, values.mean()] for name, values in figures.items() if len(values)]
    return ResultTable("The thesis's questions", ["", "accuracy"], rows, "Means over all players and splits.")
