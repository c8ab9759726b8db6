"""``tellwise export``"""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from tellwise.cli import terminal


class Format(StrEnum):
    CSV = "csv"
    PHH = "phh"
    POKERSTARS = "pokerstars"


def run(
    ctx: typer.Context,
    out: Annotated[Path, typer.Option(metavar="FILE", dir_okay=False, help="The file to write.")],
    kind: Annotated[
        Format | None,
        typer.Option("--format", case_sensitive=False, help="By default phh for .phh and .phhs, else csv."),
    ] = None,
    player: Annotated[str | None, typer.Option(help="Only hands with this player.")] = None,
    site: Annotated[str | None, typer.Option(help="Only this site.")] = None,
    since: Annotated[str, typer.Option(metavar="DATE", help="The first day, like 2021-07-30.")] = "",
    until: Annotated[str, typer.Option(metavar="DATE", help="The last day or month.")] = "",
    hand: Annotated[str | None, typer.Option(metavar="ID", help="Only this hand.")] = None,
    as_json: terminal.JsonFlag = False,
) -> None:
    """Write hands as CSV (a row for each player and hand), as PHH, or as PokerStars text."""
    from tellwise.library.filter import StatFilter

    days = StatFilter.parse(since=since, until=until)
    with terminal.progress("Exporting") as progress:
        hands = terminal.open_library(ctx).export(
            out,
            format=kind.value if kind else None,
            hand=hand,
            player=player,
            site=site,
            since=days.since,
            until=days.until,
            progress=progress,
        )
    if as_json:
        terminal.print_json({"hands": hands, "out": str(out)})
    else:
        terminal.say(f"Wrote {hands:,} hand{'s' * (hands != 1)} to {out}.")
