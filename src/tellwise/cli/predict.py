"""``tellwise predict``."""

from pathlib import Path
from typing import Annotated

import typer

from tellwise.cli import terminal
from tellwise.cli.model_options import Last, ModelFile, load_model


def run(
    ctx: typer.Context,
    out: Annotated[Path, typer.Option(metavar="FILE", help="The CSV file to write.")],
    model: ModelFile = None,
    last: Last = 1.0,
    as_json: terminal.JsonFlag = False,
) -> None:
    """Predict every decision from what was public before it."""
    from tellwise.models.scoring.predictions import write_predictions

    with terminal.progress("Predicting") as progress:
        count = write_predictions(
            terminal.open_library(ctx), out, model=load_model(model), last=last, progress=progress
        )
    if as_json:
        terminal.print_json({"decisions": count, "out": str(out)})
    else:
        terminal.say(f"Wrote {count:,} decisions to {out}")
