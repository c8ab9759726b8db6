"""``tellwise advise``: what to do with one hand, and what each option earns."""

import dataclasses
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tellwise.cli import decision_options as decision, terminal
from tellwise.cli.model_options import ModelFile

if TYPE_CHECKING:
    from tellwise.analysis.advice.records import Advice, Option
    from tellwise.game.hand import Hand

_OPTION_FIELDS = (
    *("action", "label", "frequency", "sound_frequency", "ev_bb", "error_bb", "sound_ev_bb", "pool_ev_bb"),
    *("close", "familiar", "fold_chance", "equity_when_called", "ev_money", "to_bb", "all_in"),
)


def run(
    ctx: typer.Context,
    hand: decision.HandId = None,
    step: decision.Step = None,
    spot: decision.SpotFile = None,
    trust: decision.Trust = None,
    cards: Annotated[str | None, typer.Option(help="The cards to play, if not those on record.")] = None,
    size: decision.Sizes = None,
    rake: decision.RakeShare = None,
    rake_cap: decision.RakeCap = None,
    payouts: decision.Payouts = None,
    quick: decision.Quick = False,
    seed: terminal.Seed = 0,
    site: terminal.Site = None,
    model: ModelFile = None,
    as_json: terminal.JsonFlag = False,
) -> None:
    """Say what to do with one hand against the players in it, and why."""
    record, arguments = decision.read_decision(ctx)
    from tellwise.analysis.advice.advise import advise

    with terminal.status("Working out the plan"):
        advice = advise(**arguments, cards=cards)
    if as_json:
        terminal.print_json(_document(advice, record))
    else:
        _show(advice, record)


def _document(advice: "Advice", hand: "Hand") -> dict[str, Any]:
    from tellwise.analysis.review.grader import grade
    from tellwise.cards.card import format_cards

    graded = None if advice.played is None else dataclasses.asdict(grade(advice, advice.played))
    options = [
        {name: getattr(option, name) for name in _OPTION_FIELDS}
        | {"to": float(hand.amount(option.to))}
        | {"calling_range": option.calling_range and option.calling_range.scaled().to_text()}
        for option in advice.options
    ]
    return (
        {"options": options, "cards": format_cards(advice.cards), "grade": graded}
        | {name: getattr(advice, name) for name in ("best", "pool_best", "played", "equity")}
        | decision.shared_fields(advice, hand)
    )


def _show(advice: "Advice", hand: "Hand") -> None:
    from tellwise.cards.card import format_cards
    from tellwise.report.grades import played_words

    holding = f"holds {format_cards(advice.cards, separator=' ')}"
    terminal.say(
        f"{decision.who_and_where(advice, hand, holding)}, equity {advice.equity:.0%}, "
        f"trust {advice.trust:g}.",
        style="bold",
    )
    rows = [_row(option, option is advice.options[advice.best]) for option in advice.options]
    header = [name for name in rows[0] if any(row[name] for row in rows)]
    terminal.print_table(header, [[row[name] for name in header] for row in rows], text_columns=2)
    if told := played_words(advice):
        terminal.say(told, style="bold")
    decision.say_why(advice)
    bets = [option for option in advice.options if option.calling_range and option.familiar]
    if bets:
        likeliest = max(bets, key=lambda option: (option.frequency, option.ev_bb))
        terminal.say(_what_calls(likeliest, advice))
    terminal.say(
        f"By the {advice.method}; {decision.stakes_words(advice)}. "
        "Values are in big blinds and count from now, so folding is 0.",
        style="dim",
    )


def _row(option: "Option", best: bool) -> dict[str, str]:
    def written(number: float | None, form: str) -> str:
        return "" if number is None else format(number, form)

    return {
        "option": option.label,
        "": "best" if best else "close" if option.close else "" if option.familiar else "guess",
        "plan": written(option.frequency, ".0%"),
        "sound\nplay": written(option.sound_frequency, ".0%"),
        "value vs\nthe read": written(option.ev_bb, "+z.2f"),
        "in\nmoney": written(option.ev_money, "+z,.2f"),
        "vs\nsound": written(option.sound_ev_bb, "+z.2f"),
        "all\nfold": written(option.fold_chance, ".0%"),
        "equity\nif called": written(option.equity_when_called, ".0%"),
    }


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
