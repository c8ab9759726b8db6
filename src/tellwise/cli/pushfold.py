"""``tellwise pushfold``: the equilibrium of a short-stacked table."""

import re
from typing import TYPE_CHECKING, Annotated

import typer

from tellwise.cli import table_options as table, terminal

if TYPE_CHECKING:
    from tellwise.solver.pushfold import PushFold, PushFoldDecision


def run(
    stacks: table.Stacks,
    ante: table.Ante = 0,
    big_blind_ante: table.BigBlindAnte = 0,
    payouts: table.Payouts = "",
    bounties: table.Bounties = "",
    elsewhere: table.Elsewhere = "",
    position: Annotated[str, typer.Option(help="Show this player's grid of margins, like BTN.")] = "",
    after: Annotated[str, typer.Option(metavar="LIST", help="With --position: who is all-in, like CO.")] = "",
    as_json: terminal.JsonFlag = False,
) -> None:
    """Show which hands to push and to call with, when everyone can only go all-in or fold."""
    from tellwise.analysis.charts.typed import read_prizes
    from tellwise.errors import InputError
    from tellwise.formats.number_list import read_numbers
    from tellwise.solver.pushfold import push_fold

    if after and not position:
        raise InputError("--after needs --position: the player who faces those all-ins.")
    solution = push_fold(
        read_numbers(stacks, "stacks"),
        ante=ante,
        big_blind_ante=big_blind_ante,
        **read_prizes(payouts, bounties, elsewhere),
    )
    chosen = [solution.decision(position, re.findall(r"[^\s,;]+", after))] if position else []
    if as_json:
        decisions = [vars(each) for each in chosen or solution.decisions]
        terminal.print_json(vars(solution) | {"decisions": decisions})
        return

    listed = chosen or [each for each in solution.decisions if len(each.after) < 2]
    rows = [
        [each.position, _facing(each), each.hands.replace(",", ", "), f"{each.share:.1%}"] for each in listed
    ]
    terminal.print_table(["Player", "After", "All-in with", "Share"], rows, text_columns=3)
    for each in listed if len(listed) <= 2 else ():
        _print_margins(each)
    _print_footing(solution, more=len(listed) > 2)


def _facing(decision: "PushFoldDecision") -> str:
    return ", ".join(decision.after) or "first in"


def _print_margins(decision: "PushFoldDecision") -> None:
    from tellwise.cards.card import RANKS

    margins, ranks = list(decision.margin_bb.values()), RANKS[::-1]
    decimals = 1 if max(map(abs, margins)) < 99.9 else 0
    facing = f"after {_facing(decision)}" if decision.after else "first in"
    terminal.say(f"{decision.position} {facing}: all-in over folding, in bb. Suited hands are top right.")
    terminal.say(" " + "".join(f"{rank:>6}" for rank in ranks), style="bold")
    for row, rank in enumerate(ranks):
        terminal.say(
            rank + "".join(f"{margin:+6.{decimals}f}" for margin in margins[13 * row : 13 * row + 13])
        )
    terminal.say()


def _print_footing(solution: "PushFold", *, more: bool) -> None:
    unit = table.unit_words(solution.money_per_bb)
    most = max(*solution.exploitability_bb, 0.0001)
    terminal.say(f"{unit} Exploitability: nobody can gain more than {most:.4f} bb a hand.")
    if more:
        terminal.say("For each hand's margin, or after several all-ins, add --position and --after.")
