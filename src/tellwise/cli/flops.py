"""``tellwise flops``: one decision across many flops, or across the turn cards of one."""

import dataclasses
import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tellwise.cli import table_options as table, terminal
from tellwise.cli.spot_options import SpotOptions, offered, option
from tellwise.errors import InputError

if TYPE_CHECKING:
    from tellwise.analysis.flops.records import FlopFigures, FlopReport
    from tellwise.analysis.flops.study import Study
    from tellwise.game.hand import Hand
    from tellwise.library.library import Library
    from tellwise.solver import PostflopSpot

_OF_A_TABLE = {"stack", "stacks", "rake", "rake_cap", "payouts", "bounties"}
_OF_A_POT = {"oop", "ip", "mid", "pot", "game", "min_bet", "chip"}


@offered
def run(
    ctx: typer.Context,
    *,
    flops: Annotated[int | None, option("Boards", "So many, up to all 1,755; by default 49.")] = None,
    boards: Annotated[str | None, option("Boards", "Or these: Ad9d5s,8h7h6c.", metavar="FLOPS")] = None,
    turns: Annotated[str | None, option("Boards", "Or every turn of this flop.", metavar="FLOP")] = None,
    line: Annotated[str, typer.Option(help='Show the decision after this, like "check".')] = "",
    options: SpotOptions,
    preflop: Annotated[
        str | None,
        option("From before the flop", "Take the spot from this line: f,f,f,r2.5,f,c.", metavar="LINE"),
    ] = None,
    ante: table.Ante = 0,
    big_blind_ante: table.BigBlindAnte = 0,
    against: Annotated[
        str | None,
        option("From before the flop", "Give the plan against a player or group:NAME.", metavar="PLAYER"),
    ] = None,
    site: terminal.Site = None,
    trust: Annotated[float | None, option("From before the flop", "As for plan.", min=0, max=1)] = None,
    quick: Annotated[
        bool, typer.Option("--quick/--exact", help="Solve flops on a sample of runouts, or on all.")
    ] = True,
    jobs: Annotated[
        int | None, typer.Option("--jobs", "--threads", min=1, help="By default one a core, up to four.")
    ] = None,
    scheduler: terminal.Scheduler = None,
    csv: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a row for each board.")] = None,
    as_json: terminal.JsonFlag = False,
) -> None:
    """Solve one spot on many flops, and add it up by texture. Run it again to go on after Ctrl-C."""
    from tellwise.analysis.flops.boards import read_flops
    from tellwise.analysis.flops.report import FLOPS, as_csv, report_on
    from tellwise.files import write_whole

    if sum(each is not None for each in (flops, boards, turns)) > 1:
        raise InputError("Give only one of --flops, --boards and --turns.")
    if turns is not None and len(read_flops(turns)) > 1:
        raise InputError("--turns takes one flop.")
    if csv and (csv.is_dir() or not csv.parent.is_dir()):
        raise InputError(f"--csv needs the name of a file in a folder that exists, not {csv}.")
    library, hand = terminal.open_library(ctx), None
    if preflop is not None:
        hand = _table(options, preflop, ante, big_blind_ante)
    elif against or ante or big_blind_ante:
        raise InputError("--against and antes need --preflop, the line that leads to the flop.")
    if hand and against:
        study, line = _plan(library, hand, options, line, turns, against, site, trust), ""
    elif trust is not None:
        raise InputError("--trust needs --against, a player or group to trust the read of.")
    else:
        study, line = _sound(_spot(options, hand), options, line, turns, quick=quick, threads=jobs)
    wanted = boards if boards is not None else FLOPS if flops is None else flops
    with terminal.progress("Solving") as show:
        report = report_on(library, study, wanted, line, jobs=jobs, scheduler=scheduler, progress=show)
    if csv:
        write_whole(csv, as_csv(report).encode())
    if as_json:
        terminal.print_json(terminal.document(report))
    else:
        _show(report, every_board=boards is not None or turns is not None)


def _table(options: SpotOptions, preflop: str, ante: float, big_blind_ante: float) -> "Hand":
    from tellwise.analysis.charts.chart import after_line
    from tellwise.formats.number_list import read_numbers
    from tellwise.solver.preflop.dealing import deal

    _refuse(_OF_A_POT.intersection(options.given()), "--preflop, which gives the ranges and the pot")
    stacks = read_numbers(options.stacks, "stacks") or [options.stack or 100] * 6
    return after_line(deal(stacks, ante=ante, big_blind_ante=big_blind_ante), preflop)


def _refuse(names: set[str], reason: str) -> None:
    if names:
        raise InputError(f"--{min(names).replace('_', '-')} does not go with {reason}.")


def _spot(options: SpotOptions, hand: "Hand | None") -> "PostflopSpot":
    from tellwise.analysis.charts.chart import played_for
    from tellwise.analysis.charts.typed import read_prizes
    from tellwise.analysis.flops.solved import after_preflop
    from tellwise.analysis.spots.spot import Spot
    from tellwise.features.history import History
    from tellwise.models.model import Model
    from tellwise.solver import PostflopSpot

    if hand is None:
        if (spot := options.spot("")) is None:
            raise InputError("Give --oop, --ip, --pot and --stack, or --preflop LINE.")
        return spot
    stakes = played_for(
        Spot.of(hand, History(), Model.bundled()),
        rake=options.rake / 100,
        rake_cap=math.inf if options.rake_cap is None else options.rake_cap,
        **read_prizes(options.payouts, options.bounties, ""),
    )
    usual = PostflopSpot(board="", oop="", ip="", pot=1, stack=1, **options.tree())
    return after_preflop(stakes, usual, usual)


def _sound(
    spot: "PostflopSpot",
    options: SpotOptions,
    line: str,
    turns: str | None,
    *,
    quick: bool,
    threads: int | None,
) -> tuple["Study", str]:
    from tellwise.analysis.flops.boards import read_flops
    from tellwise.analysis.flops.solved import SolverStudy
    from tellwise.cli.solve import solve_showing

    goal, locks = options.goal(), options.locks()
    if turns is None:
        return SolverStudy.of_flops(spot, goal, exact=not quick, locks=locks), line
    spot = dataclasses.replace(spot, board=read_flops(turns)[0])
    SolverStudy.split_line(spot, line)
    solution = solve_showing(spot, "", {"quick": quick, "locks": locks}, threads=threads, **goal._asdict())
    return SolverStudy.of_next_card(solution, line, goal)


def _plan(
    library: "Library",
    hand: "Hand",
    options: SpotOptions,
    line: str,
    turns: str | None,
    against: str,
    site: str | None,
    trust: float | None,
) -> "Study":
    from tellwise.analysis.advice.asking import find_decision
    from tellwise.analysis.flops.boards import next_cards, read_flops, representative_flops
    from tellwise.analysis.flops.planned import PlanStudy, seated
    from tellwise.analysis.spots.stand_ins import names_group
    from tellwise.analysis.spots.what_if import write_line
    from tellwise.formats.number_list import read_numbers
    from tellwise.game.payoff import Rake

    _refuse({*options.given()} - (_OF_A_TABLE - {"bounties"}), "--against: a plan has its own tree")
    if not names_group(against):
        player = library.player(against, site=site)
        against, site = player.name, player.site
    board = representative_flops(1)[0] if turns is None else next_cards(read_flops(turns)[0])[0]
    typed = seated(hand, ",".join([*write_line(hand), line]), board, against)
    rake = Rake(options.rake / 100, options.rake_cap or math.inf) if options.rake else None
    payouts = read_numbers(options.payouts, "payouts") or None
    study = PlanStudy.of(find_decision(library, typed, None, site, rake, None, payouts), trust=trust)
    if turns is not None and not study.dealt:
        raise InputError("With --turns the line must finish the flop, as “check, check” does.")
    return study


def _show(report: "FlopReport", *, every_board: bool) -> None:
    from tellwise.analysis.flops.report import columns_of
    from tellwise.report.flop_words import cells_of
    from tellwise.report.words import short

    value = f"{report.player.upper()} value"
    shown = [
        name for name in columns_of(report, report) if name == value or not name.endswith(("value", "equity"))
    ]

    def cells(figures: "FlopFigures") -> list[str]:
        return [f"{figures.weight:.1%}", *(cells_of(report, figures)[name] for name in shown)]

    after = f" after {', '.join(report.line)}" * bool(report.line)
    terminal.say(f"{report.title}.")
    terminal.say(f"{report.player.upper()} to act{after}, pot {short(report.pot, 6)}.", style="bold")
    rows = [[f"all {len(report.flops):,}", *cells(report)]]
    rows += [[each.texture, *cells(each)] for each in report.by_texture]
    rows += [[each.board, *cells(each)] for each in report.flops if every_board]
    terminal.print_table(["boards", "share", *shown], rows)
    if not every_board:
        terminal.note("--csv and --json have each board, and so has Flop reports in the app.", style="dim")
