"""What ``advise`` and ``plan`` share: the options that name a decision, and some of their words."""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tellwise.cli import terminal
from tellwise.cli.model_options import load_model
from tellwise.errors import InputError

if TYPE_CHECKING:
    from tellwise.analysis.advice.records import Grounds
    from tellwise.game.hand import Hand
    from tellwise.game.payoff import Rake

HandId = Annotated[str | None, typer.Option(metavar="ID", help="A stored hand's number.")]
Step = Annotated[int | None, typer.Option(help="Which of its decisions, from 0.")]
SpotFile = Annotated[Path | None, typer.Option(metavar="FILE", help="Or an unfinished hand in PHH.")]
Trust = Annotated[
    float | None,
    typer.Option(min=0, max=1, help="From 0, sound play, to 1, all-out. By default the evidence sets it."),
]
Sizes = Annotated[
    list[float] | None,
    typer.Option(
        metavar="TOTAL", help="Also weigh a bet or raise to this, in the table's money; repeatable."
    ),
]
RakeShare = Annotated[
    float | None, typer.Option(min=0, max=50, metavar="PERCENT", help="By default as in earlier hands.")
]
RakeCap = Annotated[float | None, typer.Option(min=0, metavar="BB", help="Its cap, in big blinds.")]
Payouts = Annotated[
    str | None,
    typer.Option(
        metavar="LIST",
        help="Value in these prizes by ICM, like 50,30,20, or write chips. By default the tournament's own.",
    ),
]
Quick = Annotated[bool, typer.Option("--quick", help="A rougher answer, in about a fifth of the time.")]

_MAX_SPOT_BYTES = 1_000_000


def read_decision(ctx: typer.Context) -> tuple["Hand", dict[str, Any]]:
    """Return the hand that a command's options name, and the arguments that ``advise`` and ``plan`` share."""
    given = ctx.params
    hand, spot, rake, cap = (given[name] for name in ("hand", "spot", "rake", "rake_cap"))
    if (hand is None) == (spot is None):
        raise InputError("Give either --hand ID with --step N, or --spot FILE.")
    if cap is not None and rake is None:
        raise InputError("--rake-cap needs --rake.")
    from tellwise.analysis.spots.stakes import read_payouts
    from tellwise.game.payoff import Rake

    library = terminal.open_library(ctx)
    record = _read_spot(Path(spot)) if spot else library.hand(hand, site=given["site"])
    return record, {name: given[name] for name in ("step", "site", "trust", "quick", "seed")} | {
        "library": library,
        "hand": record if spot else hand,
        "sizes": given["size"] or (),
        "rake": None if rake is None else Rake(rake / 100, math.inf if cap is None else cap),
        "payouts": read_payouts(given["payouts"]),
        "model": load_model(given["model"] and Path(given["model"])),
    }


def _read_spot(path: Path) -> "Hand":
    from tellwise.formats.phh import parse_spot
    from tellwise.formats.readers import decode

    with path.open("rb") as file:
        data = file.read(_MAX_SPOT_BYTES + 1)
    if len(data) > _MAX_SPOT_BYTES:
        raise InputError(f"{path} is too large for a spot, which is one hand of at most 1 MB.")
    try:
        return parse_spot(decode(data))
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def shared_fields(answer: "Grounds", hand: "Hand") -> dict[str, Any]:
    from tellwise.cards.card import format_cards

    share, cap, _ = answer.rake
    names = ("pot_bb", "trust", "evidence_trust", "method", "unit", "money_per_bb", "reasons", "notes")
    return {name: getattr(answer, name) for name in names} | {
        "player": hand.seats[answer.seat].name,
        "board": format_cards(answer.board),
        "pressure": answer.pressure and terminal.document(answer.pressure),
        "rake": {"share": share, "cap_bb": None if cap == math.inf else cap},
    }


def who_and_where(answer: "Grounds", hand: "Hand", doing: str) -> str:
    from tellwise.cards.card import format_cards

    where = f"on {format_cards(answer.board, separator=' ')}" if answer.board else "before the flop"
    player = f"{hand.seats[answer.seat].name} ({hand.positions[answer.seat]})"
    return f"{player} {doing} {where}. Pot {answer.pot_bb:.1f} bb"


def say_why(answer: "Grounds") -> None:
    for reason in answer.reasons:
        terminal.say(reason)
    if answer.pressure:
        from tellwise.report.stage_words import bubble_factors

        terminal.say(bubble_factors(answer.pressure))
    for note in answer.notes:
        terminal.say(note, style="yellow")


def rake_words(rake: "Rake") -> str:
    share, cap, _ = rake
    return f"{share:.1%} rake" + f" up to {cap:.3g} bb" * (cap != math.inf) if share else "no rake"


def stakes_words(answer: "Grounds") -> str:
    if answer.money_per_bb is None:
        return f"in chips, with {rake_words(answer.rake)}"
    return f"in prizes, where 1 bb stands for {answer.money_per_bb:.4g} of the prize money"
