"""``tellwise evaluate``."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from tellwise.cli import terminal
from tellwise.cli.decision_options import Trust
from tellwise.cli.model_options import CardsOption, FromScratch, KnownCards, Last, load_model
from tellwise.errors import InputError


def run(
    ctx: typer.Context,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The page to write; without --json, evaluation.html.")
    ] = None,
    last: Last = 0.3,
    model: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Score this model rather than fit one.")
    ] = None,
    from_scratch: FromScratch = False,
    cards: CardsOption = KnownCards.ALL,
    methods: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME,NAME…", help="What to compare with: counts, lightgbm, meta0, tree and others."
        ),
    ] = None,
    advice: Annotated[
        bool,
        typer.Option("--advice", help="Test the advice instead: pay it against the cards that were shown."),
    ] = False,
    trust: Trust = None,
    bets: Annotated[int, typer.Option(min=1, help="With --advice, plan at most so many of each kind.")] = 600,
    jobs: terminal.Jobs = None,
    seed: terminal.Seed = 0,
    as_json: terminal.JsonFlag = False,
) -> None:
    """Score the model and other methods on your later hands, or backtest the advice on them."""
    if advice and (out or methods or cards != KnownCards.ALL):
        raise InputError(
            "--out, --methods and --cards are for scoring the model, so leave them out with --advice."
        )
    if trust is not None and not advice:
        raise InputError("--trust needs --advice.")
    if advice:
        from tellwise.analysis.backtest.backtest import backtest
        from tellwise.cli.backtest_text import show_backtest

        with terminal.progress("Fitting and planning") as progress:
            found = backtest(
                terminal.open_library(ctx),
                model=load_model(model),
                last=last,
                trust=trust,
                most=bets,
                from_scratch=from_scratch,
                seed=seed,
                jobs=jobs,
                progress=progress,
            )
        for note in found.notes:
            terminal.note(note, style="yellow")
        if as_json:
            terminal.print_json(asdict(found))
        else:
            show_backtest(found)
        return
    from tellwise.files import write_whole
    from tellwise.models.scoring.evaluation import DEFAULT_METHODS, evaluate
    from tellwise.report.evaluation import evaluation_page

    chosen = [name for names in methods or () for name in names.lower().replace(",", " ").split()]
    with terminal.progress("Fitting and scoring") as progress:
        result = evaluate(
            terminal.open_library(ctx),
            model=load_model(model),
            last=last,
            from_scratch=from_scratch,
            cards=cards.value,
            methods=chosen or DEFAULT_METHODS,
            seed=seed,
            progress=progress,
        )
    for note in result.notes:
        terminal.note(note, style="yellow")
    if page := out or (None if as_json else Path("evaluation.html")):
        write_whole(page, evaluation_page(result).encode())
    if as_json:
        terminal.print_json(asdict(result))
        return
    terminal.say(f"The latest {result.scored_hands:,} hands. Scored: {result.model}.")
    terminal.print_table(
        ("Method", "Decisions", "Log loss", "Gap to Tellwise", "Accuracy"),
        (
            (
                each.method,
                f"{each.decisions:,}",
                f"{each.log_loss.value:.4f}",
                f"{each.gap.value:+.4f}",
                f"{each.accuracy.value:.1%}",
            )
            for each in result.scores
        ),
    )
    if result.ranges:
        terminal.say(f"Ranges gain {result.ranges.bits.value:.2f} bits where the cards are known.")
    terminal.say(f"Wrote {page}")
