"""``tellwise range``."""

from dataclasses import asdict
from enum import StrEnum
from typing import Annotated

import typer

from tellwise.cli import terminal
from tellwise.cli.model_options import ModelFile, load_model


class Solver(StrEnum):
    PIO = "pio"
    GTO_PLUS = "gto+"


def run(
    ctx: typer.Context,
    hand: Annotated[str, typer.Option(metavar="ID", help="The hand's number.")],
    player: Annotated[str, typer.Option(metavar="NAME", help="Whose range.")],
    step: Annotated[
        int | None,
        typer.Option(
            help="After this decision, from 0 (the app's decision 1); by default the player's last."
        ),
    ] = None,
    text: Annotated[
        Solver | None, typer.Option(help="Print only the range, to paste into this solver.")
    ] = None,
    site: terminal.Site = None,
    model: ModelFile = None,
    as_json: terminal.JsonFlag = False,
) -> None:
    """Show what a player may hold at a point of a hand."""
    from tellwise.analysis.spots.range_read import read_range
    from tellwise.cards.card import format_cards
    from tellwise.cards.combos import CLASS_NAMES

    read = read_range(terminal.open_library(ctx), hand, player, step=step, site=site, model=load_model(model))
    for caution in read.cautions:
        terminal.note(caution, style="yellow")
    solver_text = read.range.scaled().to_text(style=(text or Solver.PIO).value)
    if as_json:
        terminal.print_json(
            {
                "weights": read.range.as_dict(),
                "step": read.step,
                "board": format_cards(read.board),
                "text": solver_text,
                "classes": read.classes and asdict(read.classes),
                "hero": read.hero and asdict(read.hero),
                "cautions": read.cautions,
            }
        )
        return
    if text:
        terminal.say(solver_text)
        return
    when = "before any decision" if read.step is None else f"after step {read.step}"
    terminal.say(
        f"{player}, {when}" + (f", on {format_cards(read.board, separator=' ')}" if read.board else ""),
        style="bold",
    )
    grid = read.range.grid()
    terminal.say("Each hand's weight against the likeliest, from 0 to 9:")
    for names, weights in zip(
        (CLASS_NAMES[13 * row :][:13] for row in range(13)), grid / grid.max(), strict=True
    ):
        cells = (
            f"{name:>3} {round(9 * weight)}" if weight > 1 / 18 else "  ·  "
            for name, weight in zip(names, weights, strict=True)
        )
        terminal.say(" ".join(cells))
    if read.classes:
        terminal.say(
            ", ".join(f"{name} {share:.0%}" for name, share in read.classes.groups.items()).capitalize()
        )
    if hero := read.hero:
        terminal.say(
            f"Your hand against it: strength {hero.strength:.0%}, potential +{hero.positive_potential:.0%} "
            f"-{hero.negative_potential:.0%}, equity {hero.equity:.0%}"
        )
