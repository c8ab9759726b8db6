"""``tellwise review``: your costliest decisions."""

import dataclasses
from typing import TYPE_CHECKING, Annotated

import typer

from tellwise.cli import filter_options as filters, terminal
from tellwise.cli.decision_options import Payouts, Trust
from tellwise.cli.model_options import ModelFile, load_model

if TYPE_CHECKING:
    from tellwise.analysis.review.review import Mistake

_MEANING = "A mistake loses against sound play too; a missed exploit, against the read alone."


@filters.offered()
def run(
    ctx: typer.Context,
    player: Annotated[
        str | None, typer.Argument(help="Whose decisions; by default the hero's, which means yours.")
    ] = None,
    last: Annotated[int, typer.Option(min=1, help="Go through this many of the latest hands.")] = 200,
    limit: Annotated[int, typer.Option(min=1, help="List at most this many decisions.")] = 20,
    trust: Trust = None,
    payouts: Payouts = None,
    seed: terminal.Seed = 0,
    site: terminal.Site = None,
    model: ModelFile = None,
    jobs: terminal.Jobs = None,
    as_json: terminal.JsonFlag = False,
) -> None:
    """List your costliest mistakes and missed exploits, judged by what was known at the time."""
    from tellwise.analysis.review.review import review
    from tellwise.analysis.spots.stakes import read_payouts

    library = terminal.open_library(ctx)
    with terminal.progress("Reviewing") as progress:
        found = review(
            library,
            player,
            site=site,
            where=filters.chosen(ctx, of_player=player is not None),
            last=last,
            limit=limit,
            trust=trust,
            payouts=read_payouts(payouts),
            model=load_model(model),
            seed=seed,
            jobs=jobs,
            progress=progress,
        )
    if as_json:
        terminal.print_json(dataclasses.asdict(found))
        return
    covered = f"{found.decisions:,} decisions in {found.hands:,} hands"
    if not found.mistakes:
        terminal.say(f"None of {covered} is a clear loss.")
        return
    kinds = (
        ("mistake", "Mistakes", found.n_mistakes, found.mistakes_bb_per_100),
        ("missed_exploit", "Missed exploits", found.n_missed_exploits, found.missed_exploits_bb_per_100),
    )
    terminal.say(f"Reviewed {covered}.")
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
    terminal.say(f"To see why: tellwise advise --hand {first.hand_id} --step {first.step}{dial}", style="dim")


def _row(each: "Mistake") -> tuple[str, ...]:
    return (
        f"{each.hand_id}\nstep {each.step}",
        f"{each.cards}\n{each.board}",
        each.taken,
        each.best,
        f"{each.pot_bb:.1f}",
        f"{each.loss_bb:.1f} ±{each.error_bb:.1f}"
        + ("" if each.loss_money is None else f"\n{each.loss_money:,.2f} in prizes"),
    )
