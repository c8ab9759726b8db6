"""``tellwise stats``: a player's tracker statistics and tendencies."""

import dataclasses
from datetime import datetime
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tellwise.cli import terminal
from tellwise.errors import InputError

if TYPE_CHECKING:
    from tellwise.analysis.players.tendencies import Tendencies
    from tellwise.analysis.stats.history import Occasion
    from tellwise.analysis.stats.summary import PlayerStats

_SHOWN_TENDENCIES = 5


def _filter(text: str, metavar: str) -> Any:
    return typer.Option(help=text, metavar=metavar, rich_help_panel="Filters", show_default=False)


def run(
    ctx: typer.Context,
    player: Annotated[str | None, typer.Argument(help="Leave out for the pool: everyone but you.")] = None,
    site: terminal.Site = None,
    position: Annotated[str, _filter("Like BTN, co,btn, EP or blinds.", "NAMES")] = "",
    stakes: Annotated[str, _filter("Like 0.25/0.50, 0.50 or NL50.", "BLINDS")] = "",
    table_size: Annotated[str, _filter("Seats at the table, like 6 or 7-10.", "N")] = "",
    players: Annotated[str, _filter("Players dealt in, like 2 or 5+.", "N")] = "",
    game: Annotated[str, _filter("no-limit, pot-limit or fixed-limit.", "NAME")] = "",
    tournament: Annotated[
        bool | None, typer.Option("--tournament/--cash", help="Only one kind.", rich_help_panel="Filters")
    ] = None,
    since: Annotated[str, _filter("The first day, like 2021-07-30, in UTC.", "DATE")] = "",
    until: Annotated[str, _filter("The last day or month.", "DATE")] = "",
    everything: Annotated[bool, typer.Option("--all", help="Show every statistic and tendency.")] = False,
    hands: Annotated[
        str | None,
        typer.Option(metavar="STAT", help="List the latest 50 chances behind one, like three_bet."),
    ] = None,
    as_json: terminal.JsonFlag = False,
) -> None:
    """Show a player's statistics beside the pool's, and their tendencies."""
    from tellwise.analysis.players.tendencies import tendencies
    from tellwise.analysis.stats.history import stat_hands
    from tellwise.analysis.stats.summary import player_stats
    from tellwise.library.filter import HandFilter

    library = terminal.open_library(ctx)
    where = HandFilter.parse(
        site=site,
        position=position,
        stakes=stakes,
        table_size=table_size,
        players=players,
        game=game,
        tournament=tournament,
        since=since,
        until=until,
    )
    who = None if player is None else library.player(player, site=site)
    # For a player the site only tells namesakes apart: their aliases on other sites still count.
    where = dataclasses.replace(where, site=None) if who else where
    with terminal.progress("Counting") as progress:
        stats = player_stats(library, who, where=where, progress=progress)
    if not stats.hands:
        raise InputError("No hand passes these filters." if len(library) else "The library has no hands.")
    if hands:
        _print_occasions(stat_hands(library, who, hands.lower(), where=where), as_json=as_json)
        return
    read = tendencies(library, who, where=where) if who else None
    if as_json:
        names = {"player": who and who.name, "site": who.site if who else site}
        found = {"tendencies": list(map(_document, read.found)), "note": read.note} if read else {}
        terminal.print_json(_document(stats) | names | found)
        return
    _print_stats(stats, everything=everything)
    if read:
        _print_tendencies(read, everything=everything)


def _document(record: Any) -> dict[str, Any]:
    def plain(fields: list[tuple[str, Any]]) -> dict[str, Any]:
        return {name: value.isoformat() if isinstance(value, datetime) else value for name, value in fields}

    return dataclasses.asdict(record, dict_factory=plain)


def _print_stats(result: "PlayerStats", *, everything: bool) -> None:
    from tellwise.analysis.stats.definitions import STATS

    rows = []
    for key, stat in result.stats.items():
        show, unit = STATS[key].format, STATS[key].unit
        if stat.chances and (everything or STATS[key].main):
            bottom = stat.chances - stat.count if unit == "ratio" else stat.chances
            sample = f"{stat.count:+,.0f} bb" if unit == "bb/100" else f"{stat.count:,}/{bottom:,}"
            interval = f"{show(stat.low)} to {show(stat.high)}"
            rows.append([STATS[key].label, show(stat.estimate), interval, show(stat.observed), sample])
            rows[-1] += [show(stat.pool)] if result.player else []
    name = f"{result.player.name} ({result.player.site})" if result.player else "The pool"
    header = ["Statistic", "Estimate", "95% interval", "Seen", "Sample", *(["Pool"] if result.player else [])]
    terminal.print_table(header, rows, title=f"{name}: {result.hands:,} hands, {result.style}")


def _print_tendencies(read: "Tendencies", *, everything: bool) -> None:
    from tellwise.analysis.players.tendencies import VALUE_METHOD

    shown = read.found if everything else read.found[:_SHOWN_TENDENCIES]
    counter = "Advice to your opponents" if read.hero else "Counter"
    for rank, each in enumerate(shown, 1):
        terminal.say(f"{rank}. {each.title} (about {each.value_bb_per_100:.1f} bb/100)", style="bold")
        terminal.say(f"   {each.sentence}\n   {counter}: {each.counter_play}")
        terminal.say(f"   Hands: {', '.join(example.hand_id for example in each.examples[:3])}", style="dim")
    if len(shown) < len(read.found):
        terminal.say(f"--all shows {len(read.found) - len(shown)} more.")
    terminal.say(" ".join(filter(None, (read.note, VALUE_METHOD if shown else ""))))


def _print_occasions(found: "list[Occasion]", *, as_json: bool) -> None:
    if as_json:
        terminal.print_json(list(map(_document, found)))
        return
    terminal.print_table(
        ["Hand", "Time (UTC)", "Position", "Step", "Pot (bb)", "Did it"],
        [
            (
                each.hand_id,
                f"{each.time:%Y-%m-%d %H:%M}" if each.time else "",
                each.position,
                "" if each.step is None else each.step,
                f"{each.pot_bb:.1f}",
                "yes" if each.counted else "no",
            )
            for each in found
        ],
        text_columns=3,
    )
