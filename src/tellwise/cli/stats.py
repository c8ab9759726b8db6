"""``tellwise stats``: a player's tracker statistics and tendencies."""

from typing import TYPE_CHECKING, Annotated

import typer

from tellwise.cli import filter_options as filters, terminal
from tellwise.errors import InputError

if TYPE_CHECKING:
    from tellwise.analysis.players.tendencies import Tendencies
    from tellwise.analysis.stats.depths import DepthStats
    from tellwise.analysis.stats.history import Occasion
    from tellwise.analysis.stats.summary import PlayerStats

_SHOWN_TENDENCIES = 5


@filters.offered()
def run(
    ctx: typer.Context,
    player: Annotated[str | None, typer.Argument(help="Leave out for the pool: everyone but you.")] = None,
    site: terminal.Site = None,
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
    """Show a player's statistics beside the pool's, and their tendencies."""
    from tellwise.analysis.players.tendencies import tendencies
    from tellwise.analysis.stats.depths import stats_by_depth
    from tellwise.analysis.stats.history import stat_hands
    from tellwise.analysis.stats.summary import kinds_counted, player_stats

    library = terminal.open_library(ctx)
    who = None if player is None else library.player(player, site=site)
    where = filters.chosen(ctx, of_player=bool(who))
    with terminal.progress("Counting") as progress:
        stats = player_stats(library, who, where=where, progress=progress)
    if not stats.hands:
        raise InputError("No hand passes these filters." if len(library) else "The library has no hands.")
    if len(kinds := kinds_counted(library, who, where)) > 1:
        mixed = " and ".join(
            f"{count:,} {kind.replace('play', 'play money')}" for kind, count in kinds.items()
        )
        terminal.note(
            f"This mixes {mixed} hands. Choose with --cash, --tournament or --currency.", style="yellow"
        )
    if hands:
        _print_occasions(stat_hands(library, who, hands.lower(), where=where), as_json=as_json)
        return
    if by_depth:
        _print_depths(stats_by_depth(library, who, where=where), as_json=as_json)
        return
    read = tendencies(library, who, where=where) if who else None
    if as_json:
        names = {"player": who and who.name, "site": who.site if who else site}
        found = {"tendencies": list(map(terminal.document, read.found)), "note": read.note} if read else {}
        terminal.print_json(terminal.document(stats) | names | found)
        return
    _print_stats(stats, everything=everything)
    if read:
        _print_tendencies(read, everything=everything)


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
        terminal.print_json(list(map(terminal.document, found)))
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
