"""``tellwise preflop``: a chart of sound play before the flop."""

import dataclasses
import math
from typing import TYPE_CHECKING, Annotated

import typer

from tellwise.cli import table_options as table, terminal

if TYPE_CHECKING:
    from tellwise.analysis.charts.chart import PreflopChart


def run(
    stacks: table.Stacks = "6x100",
    line: Annotated[str, typer.Option(help="The play so far, in big blinds: f,f,r2.5,c.")] = "",
    ante: table.Ante = 0,
    big_blind_ante: table.BigBlindAnte = 0,
    rake: Annotated[float, typer.Option(min=0, metavar="PERCENT", help="Of each pot that sees a flop.")] = 0,
    rake_cap: Annotated[
        float | None, typer.Option(min=0, metavar="BB", help="The most rake in a pot.")
    ] = None,
    payouts: table.Payouts = "",
    bounties: table.Bounties = "",
    elsewhere: table.Elsewhere = "",
    hands: Annotated[
        str, typer.Option(metavar="RANGE", help="List the values of these hands: AJo,76s.")
    ] = "",
    as_json: terminal.JsonFlag = False,
) -> None:
    """Show sound play before the flop with every hand, at any table and after any line."""
    from tellwise.analysis.charts.chart import preflop_chart
    from tellwise.analysis.charts.typed import read_prizes
    from tellwise.formats.number_list import read_numbers

    chart = preflop_chart(
        read_numbers(stacks, "stacks"),
        line,
        ante=ante,
        big_blind_ante=big_blind_ante,
        rake=rake / 100,
        rake_cap=math.inf if rake_cap is None else rake_cap,
        **read_prizes(payouts, bounties, elsewhere),
    )
    if as_json:
        terminal.print_json(dataclasses.asdict(chart))
        return
    told = [
        f"{turn.position} {turn.actions[turn.taken].label}" for turn in chart.turns if turn.taken is not None
    ]
    if told:
        terminal.say(f"{'; '.join(told)}.")
    if chart.position is None:
        terminal.say(f"The betting before the flop is over, with {chart.pot_bb:g} bb in the pot.")
        terminal.print_table(
            ["Player", "Range"],
            [[who, held.replace(",", ", ")] for who, held in chart.ranges.items()],
            text_columns=2,
        )
        return
    unit = table.unit_words(chart.money_per_bb)
    terminal.say(f"{chart.position} to act, with {chart.pot_bb:g} bb in the pot. {unit}")
    rows = [[action.label, action.line, f"{action.frequency:.1%}"] for action in chart.actions]
    terminal.print_table(["Action", "As a line", "Of the range"], rows, text_columns=2)
    _print_hands(chart, hands) if hands else _print_grids(chart)


def _print_grids(chart: "PreflopChart") -> None:
    import numpy as np

    from tellwise.cards.combos import COMBO_CLASS
    from tellwise.cli.strategy_text import show_grid

    weights = np.array([hand.weight for hand in chart.hands.values()])[COMBO_CLASS]
    strategy = np.array([hand.strategy for hand in chart.hands.values()]).T[:, COMBO_CLASS]
    for action, chances in reversed(list(zip(chart.actions, strategy, strict=True))):
        if action.action != "fold" and round(action.frequency or 0, 3):
            show_grid(action.label.replace(action.action, f"{action.action}s"), chances[None], weights)


def _print_hands(chart: "PreflopChart", hands: str) -> None:
    from tellwise.cards.range import Range

    rows = [
        [
            name,
            *(
                f"{chance:.0%}, {value:+.2f} bb"
                for chance, value in zip(hand.strategy, hand.values_bb, strict=True)
            ),
        ]
        for (name, hand), asked in zip(chart.hands.items(), Range(hands).grid().ravel(), strict=True)
        if asked
    ]
    terminal.print_table(["Hand", *(action.label for action in chart.actions)], rows)
