"""``tellwise icm``: what stacks are worth in a tournament's prizes."""

from typing import Annotated

import typer

from tellwise.cli import terminal


def run(
    stacks: Annotated[str, typer.Option(metavar="LIST", help="Of every player left, like 5000,3000,2000.")],
    payouts: Annotated[
        str, typer.Option(metavar="LIST", help="Still to be won, from first place: 50,30,20.")
    ],
    bounties: Annotated[str, typer.Option(metavar="LIST", help="The bounty on each player's head.")] = "",
    samples: Annotated[
        int | None,
        typer.Option(min=2, max=10**7, help="Sample this many finishing orders, even for a small field."),
    ] = None,
    seed: terminal.Seed = 0,
    as_json: terminal.JsonFlag = False,
) -> None:
    """Show what each stack is worth in prizes, by the Independent Chip Model."""
    from tellwise.formats.number_list import read_numbers
    from tellwise.game.prizes import icm

    chips, prizes = read_numbers(stacks, "stacks"), read_numbers(payouts, "payouts")
    result = icm(chips, prizes, bounties=read_numbers(bounties, "bounties"), samples=samples, seed=seed)
    if as_json:
        document = {"values": result.values, "errors": result.errors, "samples": result.samples}
        terminal.print_json(document | {"exact": result.exact, "unit": "prizes"})
        return

    all_chips, all_money = sum(chips), sum(result.values)
    decimals = 2 if all_money >= 5 * len(chips) else 4
    rows = [
        [
            place,
            f"{stack:,.10g}",
            f"{stack / all_chips:.2%}",
            f"{value:,.{decimals}f}" + ("" if result.exact else f" ±{1.96 * error:,.{decimals}f}"),
            f"{value / all_money:.2%}",
        ]
        for place, (stack, value, error) in enumerate(
            zip(chips, result.values, result.errors, strict=True), 1
        )
    ]
    terminal.print_table(["Player", "Stack", "Of the chips", "Worth", "Of the prizes"], rows)
    method = "Exact." if result.exact else f"From {result.samples:,} finishing orders; ± is a 95% interval."
    terminal.say(f"In prizes, in the unit of the payouts. {method}")
