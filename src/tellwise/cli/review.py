"""``tellwise review``: your costliest decisions."""

import dataclasses
from typing import Annotated

import typer

from tellwise.cli import terminal
from tellwise.cli.model_options import ModelFile, load_model


def run(
    ctx: typer.Context,
    player: Annotated[
        str | None, typer.Argument(help="Whose decisions; by default the hero's, which means yours.")
    ] = None,
    last: Annotated[int, typer.Option(min=1, help="Go through this many of the latest hands.")] = 200,
    limit: Annotated[int, typer.Option(min=1, help="List at most this many decisions.")] = 20,
    seed: terminal.Seed = 0,
    site: terminal.Site = None,
    model: ModelFile = None,
    as_json: terminal.JsonFlag = False,
) -> None:
    """List the decisions that cost you the most, judged by what was known at the time."""
    from tellwise.analysis.advice.review import review

    library = terminal.open_library(ctx)
    with terminal.progress("Reviewing") as progress:
        found = review(
            library,
            player,
            site=site,
            last=last,
            limit=limit,
            model=load_model(model),
            seed=seed,
            progress=progress,
        )
    if as_json:
        terminal.print_json(dataclasses.asdict(found))
        return
    covered = f"{found.decisions:,} decisions in {found.hands:,} hands"
    if not found.mistakes:
        terminal.say(f"None of {covered} is a clear loss.")
        return
    rows = [
        (
            f"{each.hand_id}\nstep {each.step}",
            f"{each.cards}\n{each.board}",
            each.taken,
            each.best,
            f"{each.pot_bb:.1f}",
            f"{each.loss_bb:.1f} ±{each.error_bb:.1f}",
        )
        for each in found.mistakes
    ]
    header = ("hand", "cards", "taken", "best", "pot, bb", "loss, bb")
    terminal.print_table(header, rows, title=f"The costliest of {covered}", text_columns=4)
    first = found.mistakes[0]
    terminal.say(f"To see why: tellwise advise --hand {first.hand_id} --step {first.step}", style="dim")
