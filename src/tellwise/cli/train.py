"""``tellwise train``."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from tellwise.cli import terminal
from tellwise.cli.model_options import CardsOption, FromScratch, KnownCards


def run(
    ctx: typer.Context,
    first: Annotated[
        float, typer.Option(min=0, max=1, help="The share of the hands to fit on, earliest first.")
    ] = 1.0,
    from_scratch: FromScratch = False,
    cards: CardsOption = KnownCards.ALL,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Save here, not in the library.")] = None,
    seed: terminal.Seed = 0,
    as_json: terminal.JsonFlag = False,
) -> None:
    """Fit the model to your hands."""
    from tellwise.models.model import model_path
    from tellwise.models.training.train import train

    library = terminal.open_library(ctx)
    with terminal.progress("Fitting") as progress:
        training = train(
            library,
            first=first,
            from_scratch=from_scratch,
            cards=cards.value,
            out=out,
            seed=seed,
            progress=progress,
        )
    path = out or model_path(library)
    if as_json:
        terminal.print_json({"model": str(path), "fits": [asdict(fit) for fit in training.fits]})
        return
    for fit in training.fits:
        game = fit.game.replace("_", "-").capitalize()
        terminal.say(f"{game} play: fitted to {fit.decisions:,} decisions.")
        if fit.log_loss_before is not None:
            terminal.say(
                f"  Later log loss: {fit.log_loss_before:.4f} before, {fit.log_loss_after:.4f} after."
            )
        if not fit.kept:
            terminal.say("  That showed no gain, so the bundled model stays.")
    terminal.say(f"Saved in {path}")
