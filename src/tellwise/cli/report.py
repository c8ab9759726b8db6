"""``tellwise report``"""

from pathlib import Path
from typing import Annotated

import typer

from tellwise.cli import filter_options as filters, terminal


@filters.offered()
def run(
    ctx: typer.Context,
    player: Annotated[str, typer.Argument(metavar="PLAYER", help="A screen name, in any letter case.")],
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Where to write the page; by default tellwise-NAME.html."),
    ] = None,
    site: terminal.Site = None,
    against: Annotated[
        str | None,
        typer.Option(metavar="GROUP", help="Compare with this group alone; 'sound' is sound play alone."),
    ] = None,
    as_json: terminal.JsonFlag = False,
) -> None:
    """Write one page on a player: what to do differently, statistics, ranges and hands."""
    library = terminal.open_library(ctx)
    who = library.player(player, site=site)

    from tellwise.report.opponent import file_name, write_report

    out, where = out or Path(file_name(who)), filters.chosen(ctx, of_player=True)
    with terminal.progress("Writing the report"):
        write_report(library, who, out, where=where, against=against)
    kind = filters.of_one_kind(library, who, where).kind
    if as_json:
        terminal.print_json({"out": str(out), "player": who.name, "site": who.site, "kind": kind})
    else:
        terminal.say(f"Wrote the report on {who.name} to {out.absolute()}")
