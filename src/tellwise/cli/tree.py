"""``tellwise tree``: learn a decision tree from any table."""

import json
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from tellwise.cli import terminal
from tellwise.errors import InputError

_VALIDATION_FRACTION = 0.25


class Mark(StrEnum):
    POINT = "point"
    COMMA = "comma"


def run(
    file: Annotated[Path, typer.Argument(help="A CSV file with a header row.", show_default=False)],
    target: Annotated[str, typer.Option(metavar="COLUMN", help="The column to predict.")],
    prune: Annotated[
        bool, typer.Option("--prune", help="Hold out a quarter of the rows and prune by them.")
    ] = False,
    max_depth: Annotated[int | None, typer.Option(min=1, help="The most tests on one path.")] = None,
    min_rows: Annotated[int, typer.Option(min=1, help="The fewest rows on a branch.")] = 1,
    ignore: Annotated[list[str] | None, typer.Option(metavar="COLUMN", help="Leave this column out.")] = None,
    symbolic: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN", help="Take this column's values as names, as typed.")
    ] = None,
    numeric: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN", help="Take this column's values as amounts.")
    ] = None,
    decimal: Annotated[Mark | None, typer.Option(help="The decimal mark, where 1.234 is ambiguous.")] = None,
    day_first: Annotated[
        bool | None, typer.Option("--day-first/--month-first", help="Where 01/02/2024 is ambiguous.")
    ] = None,
    encoding: Annotated[str, typer.Option(help="The file's encoding, such as windows-1252.")] = "utf-8",
    svg: Annotated[Path | None, typer.Option(metavar="FILE", help="Also draw the tree to this file.")] = None,
    seed: terminal.Seed = 0,
    as_json: terminal.JsonFlag = False,
) -> None:
    """Learn a decision tree from any table, and print it as rules."""
    from tellwise.files import write_whole
    from tellwise.trees import TreeClassifier, TreeRegressor, read_table

    if svg and svg.exists() and svg.samefile(file):
        raise InputError(f"--svg would overwrite the table {file}.")
    X, y = read_table(
        file,
        target=target,
        symbolic=symbolic or (),
        numeric=numeric or (),
        ignore=ignore or (),
        encoding=encoding,
        decimal=None if decimal is None else "." if decimal is Mark.POINT else ",",
        day_first=day_first,
    )
    if prune and len(y) * _VALIDATION_FRACTION < 1:
        raise InputError(f"{file.name} has too few rows to hold some out for pruning.")
    tree = (TreeRegressor if y.dtype.is_float() else TreeClassifier)(
        max_depth=max_depth,
        min_samples_leaf=min_rows,
        validation_fraction=_VALIDATION_FRACTION if prune else None,
        random_state=seed % 2**32,
    ).fit(X, y)
    if svg:
        write_whole(svg, tree.to_svg().encode())
    document = json.loads(tree.to_json())
    if as_json:
        terminal.print_json(document)
        return
    terminal.say(str(tree))
    if (root := document["root"])["branches"]:
        unit = "in variance" if y.dtype.is_float() else "bits"
        terminal.say(
            f"\nThe first split is on {root['attribute']} and gains {root['gain']:.3g} {unit}.", style="dim"
        )
    else:
        terminal.say(
            f"\nNo split {'holds up on the held-out rows' if prune else 'gains anything'}.", style="dim"
        )
