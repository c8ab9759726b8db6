"""``tellwise gameplan``: a few rules for the spots in which the user meets an opponent most."""

from typing import TYPE_CHECKING, Annotated

import typer

from tellwise.cli import filter_options as filters, terminal

if TYPE_CHECKING:
    from tellwise.analysis.gameplan.records import GamePlanSpot


@filters.offered()
def run(
    ctx: typer.Context,
    player: Annotated[
        str | None,
        typer.Argument(metavar="PLAYER", help="A screen name, or group:NAME; by default the pool."),
    ] = None,
    site: terminal.Site = None,
    spots: Annotated[int, typer.Option(help="How many, the commonest first.")] = 4,
    jobs: terminal.Jobs = None,
    scheduler: terminal.Scheduler = None,
    as_json: terminal.JsonFlag = False,
) -> None:
    """Give rules that are short enough to learn, for the flops that you play against an opponent."""
    from tellwise.analysis.gameplan.gameplan import game_plan
    from tellwise.report.gameplan_words import METHOD

    with terminal.progress("Working out the plan") as show:
        plan = game_plan(
            terminal.open_library(ctx),
            player,
            site=site,
            where=filters.chosen(ctx, of_player=True),
            spots=spots,
            jobs=jobs,
            scheduler=scheduler,
            progress=show,
            on_spot=None if as_json else _show,
        )
    if as_json:
        terminal.print_json(terminal.document(plan))
    else:
        terminal.say(METHOD, style="dim")


def _show(spot: "GamePlanSpot") -> None:
    from tellwise.report.gameplan_words import figures_of
    from tellwise.report.words import count

    terminal.say(f"{spot.spot} ({count(spot.meetings, 'time')})", style="bold")
    terminal.say(spot.example, style="dim")
    for number, (rule, share) in enumerate(zip(spot.rules, spot.shares, strict=True), 1):
        terminal.say(f"  {number}. {rule} ({share:.0%})")
    terminal.print_table(["bb each time, beside sound play", "the rules", "the full plan"], figures_of(spot))
