"""``tellwise advise``: what each option at a decision earns."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tellwise.cli import terminal
from tellwise.cli.model_options import ModelFile, load_model
from tellwise.errors import InputError

if TYPE_CHECKING:
    from tellwise.analysis.advice.advise import Advice, Option
    from tellwise.game.hand import Hand

_MAX_SPOT_BYTES = 1_000_000


def run(
    ctx: typer.Context,
    hand: Annotated[str | None, typer.Option(metavar="ID", help="A stored hand's number.")] = None,
    step: Annotated[int | None, typer.Option(help="Which of its decisions, from 0.")] = None,
    spot: Annotated[Path | None, typer.Option(metavar="FILE", help="Or an unfinished hand in PHH.")] = None,
    cards: Annotated[str | None, typer.Option(help="The cards to play, if not those on record.")] = None,
    size: Annotated[
        list[float] | None,
        typer.Option(metavar="TOTAL", help="Also weigh a bet or raise to this; repeatable."),
    ] = None,
    rake: Annotated[
        float | None, typer.Option(min=0, max=50, metavar="PERCENT", help="By default as in earlier hands.")
    ] = None,
    rake_cap: Annotated[
        float | None, typer.Option(min=0, metavar="BB", help="Its cap, in big blinds.")
    ] = None,
    seconds: Annotated[float, typer.Option(min=0.05, help="Simulate for at most about this long.")] = 5.0,
    precision: Annotated[
        float, typer.Option(min=0, max=1, help="Stop once every error is within this share of the pot.")
    ] = 0.02,
    seed: terminal.Seed = 0,
    site: terminal.Site = None,
    model: ModelFile = None,
    as_json: terminal.JsonFlag = False,
) -> None:
    """Weigh fold, call and a few sizes against the players in the hand."""
    if (hand is None) == (spot is None):
        raise InputError("Give either --hand ID with --step N, or --spot FILE.")
    if rake_cap is not None and rake is None:
        raise InputError("--rake-cap needs --rake.")
    from tellwise.analysis.advice.advise import advise
    from tellwise.game.payoff import Rake

    library = terminal.open_library(ctx)
    record = _read_spot(spot) if spot else library.hand(str(hand), site=site)
    advice = advise(
        library,
        record if spot else str(hand),
        step,
        site=site,
        cards=cards,
        sizes=size or (),
        rake=None if rake is None else Rake(rake / 100, float("inf") if rake_cap is None else rake_cap),
        model=load_model(model),
        seconds=seconds,
        precision=precision,
        seed=seed,
    )
    if as_json:
        terminal.print_json(_document(advice, record))
    else:
        _show(advice, record)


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


def _document(advice: "Advice", hand: "Hand") -> dict[str, Any]:
    from tellwise.cards.card import format_cards

    plain = (
        "label",
        "ev_bb",
        "error_bb",
        "close",
        "familiar",
        "pool_ev_bb",
        "fold_chance",
        "equity_when_called",
    )
    options = [
        {"action": option.action, "to": float(hand.amount(option.to))}
        | {name: getattr(option, name) for name in plain}
        | {"calling_range": option.calling_range and option.calling_range.scaled().to_text()}
        for option in advice.options
    ]
    share, cap, _ = advice.rake
    return {
        "options": options,
        "player": hand.seats[advice.seat].name,
        "cards": format_cards(advice.cards),
        "board": format_cards(advice.board),
        "rake": {"share": share, "cap_bb": None if cap == float("inf") else cap},
    } | {
        name: getattr(advice, name)
        for name in ("best", "pool_best", "pot_bb", "equity", "exact", "deals", "notes")
    }


def _show(advice: "Advice", hand: "Hand") -> None:
    from tellwise.cards.card import format_cards

    def percent(share: float | None) -> str:
        return "" if share is None else f"{share:.0%}"

    where = f"on {format_cards(advice.board, separator=' ')}" if advice.board else "before the flop"
    terminal.say(
        f"{hand.seats[advice.seat].name} ({hand.positions[advice.seat]}) holds "
        f"{format_cards(advice.cards, separator=' ')} {where}. "
        f"Pot {advice.pot_bb:.1f} bb, equity {advice.equity:.0%}.",
        style="bold",
    )
    rows = [
        (
            option.label,
            "best"
            if index == advice.best
            else "close"
            if option.close
            else ""
            if option.familiar
            else "guess",
            f"{option.ev_bb:+.2f}",
            f"±{option.error_bb:.2f}" if option.error_bb >= 0.005 else "",
            "" if option.pool_ev_bb is None else f"{option.pool_ev_bb:+.2f}",
            percent(option.fold_chance),
            percent(option.equity_when_called),
        )
        for index, option in enumerate(advice.options)
    ]
    header = ("option", "", "value, bb", "error", "against\nthe pool", "all\nfold", "equity\nif called")
    terminal.print_table(header, rows, text_columns=2)
    bets = [option for option in advice.options if option.calling_range and option.familiar]
    if bets:
        terminal.say(_what_calls(max(bets, key=lambda option: option.ev_bb), advice))
    for note in advice.notes:
        terminal.say(note, style="yellow")
    share, cap, _ = advice.rake
    rake = f"{share:.1%} rake" + f" up to {cap:.3g} bb" * (cap != float("inf")) if share else "no rake"
    method = "Exact against the model" if advice.exact else f"{advice.deals:,} deals, 95% intervals"
    terminal.say(f"{method}; {rake}. Values count from now, so folding is 0.", style="dim")


def _what_calls(option: "Option", advice: "Advice") -> str:
    import numpy as np

    from tellwise.cards.classes import range_classes
    from tellwise.cards.combos import CLASS_NAMES, COMBO_CLASS

    assert option.calling_range is not None
    if advice.board:
        shares = range_classes(option.calling_range, advice.board).made
    else:
        shares = dict(zip(CLASS_NAMES, np.bincount(COMBO_CLASS, option.calling_range.weights), strict=True))
    most = sorted(shares.items(), key=lambda each: -each[1])[:6]
    listed = ", ".join(f"{name} {share:.0%}" for name, share in most if share >= 0.005)
    return f'What stays in against "{option.label}": {listed}.'
