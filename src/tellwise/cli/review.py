"""``tellwise review``: where your money goes."""

import dataclasses
from typing import TYPE_CHECKING, Annotated

import typer

from tellwise.cli import filter_options as filters, terminal
from tellwise.cli.decision_options import Payouts, Trust
from tellwise.cli.model_options import ModelFile, load_model

if TYPE_CHECKING:
    from tellwise.analysis.review.records import Leak, Mistake, Review

_MEANING = "A mistake loses against sound play too; a missed exploit, against the read alone."


@filters.offered()
def run(
    ctx: typer.Context,
    player: Annotated[
        str | None, typer.Argument(help="Whose decisions; by default the hero's, which means yours.")
    ] = None,
    last: Annotated[int, typer.Option(min=1, help="Go through this many of the latest hands.")] = 200,
    every: Annotated[bool, typer.Option("--all", help="Go through all hands, large pots first.")] = False,
    seconds: Annotated[
        float | None,
        typer.Option(min=0, help="Stop after about this long, and estimate from the hands judged."),
    ] = None,
    limit: Annotated[int, typer.Option(min=1, help="List at most this many decisions.")] = 20,
    trust: Trust = None,
    payouts: Payouts = None,
    seed: terminal.Seed = 0,
    site: terminal.Site = None,
    model: ModelFile = None,
    jobs: terminal.Jobs = None,
    scheduler: terminal.Scheduler = None,
    as_json: terminal.JsonFlag = False,
) -> None:
    """Add up what your decisions lose, by spot, and list the costliest."""
    from tellwise.analysis.review.review import review
    from tellwise.analysis.spots.stakes import read_payouts

    library = terminal.open_library(ctx)
    with terminal.progress("Reviewing") as progress:
        found = review(
            library,
            player,
            site=site,
            where=filters.chosen(ctx, of_player=player is not None),
            last=None if every else last,
            seconds=seconds,
            limit=limit,
            trust=trust,
            payouts=read_payouts(payouts),
            model=load_model(model),
            seed=seed,
            jobs=jobs,
            scheduler=scheduler,
            progress=progress,
        )
    if as_json:
        terminal.print_json(dataclasses.asdict(found))
        return
    _say_totals(found)
    if not found.mistakes:
        terminal.say("No decision is a clear loss.")
        return
    kinds = (
        ("mistake", "Mistakes", found.n_mistakes, found.mistakes_bb_per_100),
        ("missed_exploit", "Missed exploits", found.n_missed_exploits, found.missed_exploits_bb_per_100),
    )
    for kind, name, count, cost in kinds:
        total = f"{name}: {count:,}, costing {cost:.1f} bb/100" if count else f"{name}: none"
        if rows := [_row(each) for each in found.mistakes if each.kind == kind]:
            header = ("hand", "cards", "taken", "better", "pot, bb", "loss, bb")
            terminal.print_table(header, rows, title=total, text_columns=4)
        else:
            terminal.say(total)
    if unlisted := found.n_mistakes + found.n_missed_exploits - len(found.mistakes):
        terminal.say(f"{unlisted:,} smaller ones are not listed: raise --limit to see them.", style="dim")
    terminal.say(_MEANING, style="dim")
    first, dial = found.mistakes[0], "" if trust is None else f" --trust {trust:g}"
    where = f"--site {first.site} --hand {first.hand_id} --step {first.step}"
    terminal.say(f"To see why: tellwise advise {where}{dial}", style="dim")


def _say_totals(found: "Review") -> None:
    terminal.say(
        f"Reviewed {found.decisions:,} decisions in {found.judged_hands:,} hands. Lost against sound play: "
        f"{found.loss_bb_per_100:.1f} ±{found.margin_bb_per_100:.1f} bb/100."
    )
    for note in found.notes:
        terminal.say(note, style="dim")
    if spots := [each for each in found.spots if each.loss_bb_per_100 or each.missed_exploits_bb_per_100]:
        rows = [
            (
                each.spot,
                f"{each.decisions:,}",
                f"{each.loss_bb_per_100:.1f} ±{each.margin_bb_per_100:.1f}",
                f"{each.missed_exploits_bb_per_100:.1f}",
            )
            for each in spots
        ]
        terminal.print_table(
            ("spot", "decisions", "lost", "missed exploits"), rows, title="By spot, in bb/100"
        )
    if found.leaks:
        header = ("spot", "error", "bb/100", "done", "sound play")
        terminal.print_table(header, list(map(_leak_row, found.leaks)), title="Leaks", text_columns=2)


def _leak_row(leak: "Leak") -> tuple[str, ...]:
    shares = ("" if each is None else f"{each:.0%}" for each in (leak.frequency, leak.sound_frequency))
    return leak.spot, leak.error, f"{leak.loss_bb_per_100:.1f} ±{leak.margin_bb_per_100:.1f}", *shares


def _row(each: "Mistake") -> tuple[str, ...]:
    return (
        f"{each.hand_id}\nstep {each.step}",
        f"{each.cards}\n{each.board}",
        each.taken,
        each.best,
        f"{each.pot_bb:.1f}",
        f"{'' if each.confirmed else 'about '}{each.loss_bb:.1f} ±{each.error_bb:.1f}"
        + ("" if each.loss_money is None else f"\n{each.loss_money:,.2f} in prizes"),
    )
