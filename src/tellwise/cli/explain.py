"""``tellwise explain``: a player's habits as the rules of a small decision tree."""

import dataclasses
from typing import Annotated

import typer

from tellwise.cli import filter_options as filters, terminal


@filters.offered(but=("position", "stack"))
def run(
    ctx: typer.Context,
    player: Annotated[str, typer.Argument(help="The player's screen name.", show_default=False)],
    site: terminal.Site = None,
    max_rules: Annotated[int, typer.Option(min=1, help="Prune the tree to at most this many rules.")] = 20,
    hands: Annotated[
        int, typer.Option(min=0, max=50, help="List this many of the latest hands behind each rule.")
    ] = 0,
    as_json: terminal.JsonFlag = False,
) -> None:
    """Describe how a player acts, in a few rules set beside the pool."""
    from tellwise.analysis.players.explain import explain

    library = terminal.open_library(ctx)
    who = library.player(player, site=site)
    chosen = filters.of_one_kind(library, who, filters.chosen(ctx, of_player=True))
    found = explain(library, who, max_rules=max_rules, where=chosen.where)
    if as_json:
        document = dataclasses.asdict(found) | {"player": who.name, "site": who.site, "kind": chosen.kind}
        terminal.print_json(document)
        return
    terminal.say(f"{found.player.name} ({found.player.site})\n", style="bold")
    for rule in found.rules:
        terminal.say(str(rule))
        for each in rule.hands[:hands]:
            terminal.say(f"    hand {each.hand_id}, step {each.step}: {each.action}", style="dim")
    terminal.say(f"\n{found.summary}" if found.rules else found.summary)
