"""``tellwise stats``: a player's tracker statistics and tendencies."""

from typing import TYPE_CHECKING, Annotated

import typer

from tellwise.cli import filter_options as filters, terminal
from tellwise.errors import InputError
from tellwise.library.local_time import local

if TYPE_CHECKING:
    from tellwise.analysis.players.tendencies import Tendencies
    from tellwise.analysis.stats.depths import DepthStats
    from tellwise.analysis.stats.history import Occasion
    from tellwise.analysis.stats.summary import PlayerStats

_SHOWN_TENDENCIES = 5


@filters.offered()
def run(
    ctx: typer.Context,
    player: Annotated[
        str | None,
        typer.Argument(help="A name, or a group such as group:regulars. Leave out for everyone but you."),
    ] = None,
    site: terminal.Site = None,
    against: Annotated[
        str | None,
        typer.Option(metavar="GROUP", help="Compare with this group alone; 'sound' is sound play alone."),
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="Show every statistic and tendency.")] = False,
    hands: Annotated[
        str | None,
        typer.Option(metavar="STAT", help="List the latest 50 chances behind one, like three_bet."),
    ] = None,
    by_depth: Annotated[
        bool, typer.Option("--by-depth", help="Split by effective stack, with shoves and calls of them.")
    ] = False,
    as_json: terminal.JsonFlag = False,
) -> None:
    """Show a player's statistics beside the pool's, and where they depart from good play."""
    from tellwise.analysis.players.tendencies import tendencies
    from tellwise.analysis.stats.depths import stats_by_depth
    from tellwise.analysis.stats.groups import POOL, Group, find_group, player_or_group
    from tellwise.analysis.stats.history import stat_hands
    from tellwise.analysis.stats.store import counts_of
    from tellwise.analysis.stats.summary import player_stats

    library = terminal.open_library(ctx)
    where = filters.chosen(ctx)
    with terminal.progress("Counting") as progress:
        counts_of(library, progress=progress)
    who = (
        find_group(library, POOL, where=where)
        if player is None
        else player_or_group(library, player, site, where)
    )
    where = filters.chosen(ctx, of_player=not isinstance(who, Group))
    where = filters.of_one_kind(library, who, where).where
    if isinstance(who, Group):  # who is a member depends on the kind of game
        who = find_group(library, who.name, where=where)
    read = None if hands or by_depth else tendencies(library, who, where=where, against=against)
    stats = player_stats(library, who, where=where, against=(against and read and read.against) or POOL)
    if not stats.hands:
        if isinstance(who, Group) and who.name != POOL and not who.members:
            raise InputError(f"There are no {who.title} in these hands.")
        raise InputError("No hand passes these filters." if len(library) else "The library has no hands.")
    if hands:
        _print_occasions(stat_hands(library, who, hands.lower(), where=where), as_json=as_json)
        return
    if read is None:
        _print_depths(stats_by_depth(library, who, where=where), as_json=as_json)
        return
    if as_json:
        if isinstance(who, Group):
            names = {"player": None, "site": site, "group": who.name}
        else:
            names = {"player": who.name, "site": who.site, "group": None}
        found = {
            "tendencies": list(map(terminal.document, read.found)),
            "note": read.note,
        }
        terminal.print_json(terminal.document(stats) | names | found)
        return
    title = who.title[0].upper() + who.title[1:] if isinstance(who, Group) else f"{who.name} ({who.site})"
    _print_stats(stats, title, everything=everything)
    _print_tendencies(read, everything=everything)


def _print_stats(result: "PlayerStats", name: str, *, everything: bool) -> None:
    from tellwise.analysis.stats.definitions import STATS

    rows = []
    for key, stat in result.stats.items():
        show, unit = STATS[key].format, STATS[key].unit
        if stat.chances and (everything or STATS[key].main):
            bottom = stat.chances - stat.count if unit == "ratio" else stat.chances
            sample = f"{stat.count:+,.0f} bb" if unit == "bb/100" else f"{stat.count:,}/{bottom:,}"
            interval = f"{show(stat.low)} to {show(stat.high)}"
            rows.append([STATS[key].label, show(stat.observed), sample, show(stat.estimate), interval])
            rows[-1] += [show(stat.pool)] if result.against else []
    header = ["Statistic", "Seen", "Sample", "Estimate", "95% interval"]
    header += [result.against.capitalize()] if result.against else []
    terminal.print_table(header, rows, title=f"{name}: {result.hands:,} hands, {result.style}")


def _print_depths(depths: "list[DepthStats]", *, as_json: bool) -> None:
    from tellwise.analysis.stats.definitions import STATS
    from tellwise.analysis.stats.depths import DEPTH_STATS

    if as_json:
        terminal.print_json(list(map(terminal.document, depths)))
        return
    rows = [["Hands", *(f"{each.stats.hands:,}" for each in depths)]]
    for key in DEPTH_STATS:
        stats = (each.stats.stats[key] for each in depths)
        rows.append([STATS[key].label, *(f"{STATS[key].format(s.observed)}\n({s.chances:,})" for s in stats)])
    header = ["Stack, bb", *(each.label for each in depths)]
    terminal.print_table(header, rows, title="As seen, with the number of chances")


def _print_tendencies(read: "Tendencies", *, everything: bool) -> None:
    from tellwise.analysis.players.tendencies import COST_METHOD, VALUE_METHOD
    from tellwise.analysis.players.tendency_words import worth_text

    shown = read.found if everything else read.found[:_SHOWN_TENDENCIES]
    for rank, each in enumerate(shown, 1):
        if read.hero:
            worth, advice = f"costs {worth_text(each.cost_bb_per_100)}", f"Fix: {each.fix}"
        else:
            worth, advice = worth_text(each.value_bb_per_100), f"Counter: {each.counter_play}"
        terminal.say(f"{rank}. {each.title} ({worth})", style="bold")
        for line in (each.sentence, *(finding.sentence for finding in each.also), advice):
            terminal.say(f"   {line}")
        terminal.say(f"   Hands: {', '.join(example.hand_id for example in each.examples[:3])}", style="dim")
    if len(shown) < len(read.found):
        terminal.say(f"--all shows {len(read.found) - len(shown)} more.")
    method = COST_METHOD if read.hero else VALUE_METHOD
    terminal.say(" ".join(filter(None, (read.note, method if shown else ""))))


def _print_occasions(found: "list[Occasion]", *, as_json: bool) -> None:
    if as_json:
        terminal.print_json(list(map(terminal.document, found)))
        return
    terminal.print_table(
        ["Hand", "Time", "Position", "Step", "Pot (bb)", "Did it"],
        [
            (
                each.hand_id,
                f"{local(each.time):%Y-%m-%d %H:%M}" if each.time else "",
                each.position,
                "" if each.step is None else each.step,
                f"{each.pot_bb:.1f}",
                "yes" if each.counted else "no",
            )
            for each in found
        ],
        text_columns=3,
    )
