"""The options that set up a table before the flop."""

from typing import Annotated

import typer

Stacks = Annotated[
    str,
    typer.Option(metavar="LIST", help="In big blinds before posting, from first to act to big blind: 10,10."),
]
Ante = Annotated[float, typer.Option(help="Each player's ante, in big blinds.")]
BigBlindAnte = Annotated[float, typer.Option(help="An ante that the big blind pays for the table.")]
Payouts = Annotated[str, typer.Option(metavar="LIST", help="Play for these prizes by ICM: 50,30,20.")]
Bounties = Annotated[str, typer.Option(metavar="LIST", help="What knocking out each player pays.")]
Elsewhere = Annotated[str, typer.Option(metavar="LIST", help="The stacks at the other tables.")]


def unit_words(money_per_bb: float | None) -> str:
    if not money_per_bb:
        return "In chips."
    return f"In prizes, by ICM: a big blind stands for {money_per_bb:,.4g} of the prize money."
