"""``tellwise groups``"""

from typing import Annotated

import typer

from tellwise.cli import filter_options as filters, terminal

_SHOWN = ("vpip", "pfr", "three_bet", "adjusted_bb_per_100")
_MEMBERS_SHOWN = 30


@filters.offered()
def run(
    ctx: typer.Context,
    name: Annotated[str | None, typer.Argument(metavar="[GROUP]", help="List this group's members.")] = None,
    site: Annotated[str | None, typer.Option(help="Only this site.")] = None,
    as_json: terminal.JsonFlag = False,
) -> None:
    """List the groups: regulars, recreational players, winners, and those of your labels."""
    from tellwise.analysis.stats.definitions import STATS
    from tellwise.analysis.stats.groups import find_group, player_groups
    from tellwise.analysis.stats.summary import player_stats

    library, where = terminal.open_library(ctx), filters.chosen(ctx, of_player=False)
    with terminal.progress("Counting"):
        groups = [find_group(library, name, where=where)] if name else player_groups(library, where=where)
        found = [(group, player_stats(library, group, where=where)) for group in groups]
    if as_json:
        terminal.print_json(
            [
                {
                    "group": group.name,
                    "members": [{"player": each.name, "site": each.site} for each in group.members],
                    "hands": stats.hands,
                    **{key: stats.stats[key].observed for key in _SHOWN},
                }
                for group, stats in found
            ]
        )
        return
    rows = [
        (
            group.name,
            f"{len(group.members):,}",
            f"{stats.hands:,}",
            *(STATS[key].format(stats.stats[key].observed) for key in _SHOWN),
        )
        for group, stats in found
    ]
    terminal.print_table(("Group", "Players", "Hands", *(STATS[key].label for key in _SHOWN)), rows)
    if name and (members := groups[0].members):
        terminal.say(", ".join(each.name for each in members[:_MEMBERS_SHOWN]))
        if members[_MEMBERS_SHOWN:]:
            terminal.note(f"--json lists all {len(members):,}.")
    elif not name:
        terminal.note("`tellwise stats group:regulars` shows a group's statistics and plan.")
