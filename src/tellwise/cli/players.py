"""``tellwise players``"""

from typing import Annotated

import typer

from tellwise.cli import terminal
from tellwise.library.local_time import local

_ROWS_SHOWN = 30


def run(
    ctx: typer.Context,
    search: Annotated[str, typer.Argument(metavar="[TEXT]", help="Only names that contain this.")] = "",
    site: Annotated[str | None, typer.Option(help="Only this site.")] = None,
    min_hands: Annotated[int, typer.Option(min=1, max=10**15, help="Only players with this many hands.")] = 1,
    limit: Annotated[
        int | None, typer.Option(min=1, help=f"At most this many; by default {_ROWS_SHOWN}, or all in JSON.")
    ] = None,
    as_json: terminal.JsonFlag = False,
) -> None:
    """List the players in the library, those with most hands first."""
    library = terminal.open_library(ctx)
    shown = limit or (None if as_json else _ROWS_SHOWN)
    found = library.players(site=site, search=search, min_hands=min_hands, limit=shown and shown + 1)
    if as_json:
        terminal.print_json(
            [
                {
                    "player": each.player.name,
                    "site": each.player.site,
                    "hands": each.hands,
                    "hero": each.hero,
                    "first_seen": each.first_seen and each.first_seen.isoformat(),
                    "last_seen": each.last_seen and each.last_seen.isoformat(),
                    "aliases": [{"player": alias.name, "site": alias.site} for alias in each.aliases],
                }
                for each in found[:shown]
            ]
        )
    elif found:
        rows = (
            (
                each.player.name + " (hero)" * each.hero + f" +{len(each.aliases)}" * bool(each.aliases),
                each.player.site,
                f"{each.hands:,}",
                f"{local(each.last_seen):%Y-%m-%d}" if each.last_seen else "",
            )
            for each in found[:shown]
        )
        terminal.print_table(("Player", "Site", "Hands", "Last seen"), rows, text_columns=2)
        if len(found) > len(found[:shown]):
            terminal.note("There are more: raise --limit, or give part of a name.")
    elif not len(library):
        terminal.say(f"The library {library.path} is empty. Add hands with `tellwise import PATH`.")
    elif library.players(limit=1):
        terminal.say("No player matches.")
    else:
        terminal.say("Every seat in this library is anonymous. Its hands count towards the pool only.")
