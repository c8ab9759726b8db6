"""``tellwise label``"""

from typing import Annotated

import typer

from tellwise.cli import terminal


def run(
    ctx: typer.Context,
    player: Annotated[str | None, typer.Argument(help="Alone, shows this player's labels.")] = None,
    labels: Annotated[list[str] | None, typer.Argument(metavar="[LABEL…]", help="Labels to add.")] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Take these labels off; with none, all.")] = False,
    site: terminal.Site = None,
    as_json: terminal.JsonFlag = False,
) -> None:
    """Label a player. Each label is a group. Alone, lists the labels."""
    from tellwise.analysis.stats.groups import labels_allowed, labels_typed, player_labels
    from tellwise.library.labels import change_labels

    library = terminal.open_library(ctx)
    if remove and player is None:
        raise typer.BadParameter("Name the player whose labels are to go.")
    who = None if player is None else library.player(player, site=site)
    if who and (labels or remove):
        typed = labels_typed(labels or ())

        def changed(own: tuple[str, ...]) -> tuple[str, ...]:
            if remove:
                return tuple(each for each in own if typed and each not in typed)
            return labels_allowed([*own, *typed])

        change_labels(library.path, who, changed)
    found = {each: own for each, own in sorted(player_labels(library).items()) if who in (None, each)}
    if as_json:
        terminal.print_json(
            [{"player": each.name, "site": each.site, "labels": own} for each, own in found.items()]
        )
    elif found:
        rows = ((each.name, each.site, ", ".join(own)) for each, own in found.items())
        terminal.print_table(("Player", "Site", "Labels"), rows, text_columns=3)
    else:
        terminal.say(f"{who.name if who else 'Nobody'} has {'no labels' if who else 'a label'}.")
