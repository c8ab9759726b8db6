"""``tellwise plan``: what each hand of the range does at a decision."""

import dataclasses
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tellwise.cli import decision_options as decision, terminal
from tellwise.cli.model_options import ModelFile
from tellwise.errors import InputError

if TYPE_CHECKING:
    from tellwise.analysis.advice.records import Plan
    from tellwise.game.hand import Hand


def run(
    ctx: typer.Context,
    hand: decision.HandId = None,
    step: decision.Step = None,
    spot: decision.SpotFile = None,
    trust: decision.Trust = None,
    cards: Annotated[str | None, typer.Option(help="Also show what these two cards do.")] = None,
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
    """Plan the whole range of the player to act: sound play, and as much of the read as you trust."""
    record, arguments = decision.read_decision(ctx)
    from tellwise.analysis.advice.advise import plan
    from tellwise.cards.card import parse_cards

    held = parse_cards(cards or "")
    if len(held) not in (0, 2):
        raise InputError(f"A player holds two cards, not {len(held)}.")
    with terminal.status("Working out the plan"):
        found = plan(**arguments)
    if as_json:
        terminal.print_json(_document(found, record))
    else:
        _show(found, record, held)


def _document(plan: "Plan", hand: "Hand") -> dict[str, Any]:
    from tellwise.cli.strategy_text import by_combo

    return decision.shared_fields(plan, hand) | {
        "gain_bb": plan.gain_bb,
        "max_gain_bb": plan.max_gain_bb,
        "risk_bb": plan.risk_bb,
        "gain_money": plan.gain_money,
        "risk_money": plan.risk_money,
        "actions": [dataclasses.asdict(each) | {"to": float(hand.amount(each.to))} for each in plan.actions],
        "strategy": by_combo(plan.strategy, plan.range.weights),
        "sound_strategy": by_combo(plan.sound_strategy, plan.range.weights),
        "range": plan.range.to_text(),
    }


def _show(plan: "Plan", hand: "Hand", cards: tuple[int, ...]) -> None:
    from tellwise.cards.card import format_cards
    from tellwise.cards.combos import COMBO_INDEX
    from tellwise.cli.strategy_text import show_strategy

    terminal.say(f"{decision.who_and_where(plan, hand, 'acts')}, trust {plan.trust:g}.", style="bold")
    columns = {
        "plan": [each.frequency for each in plan.actions],
        "sound play": [each.sound_frequency for each in plan.actions],
    }
    if cards and plan.range.weights[COMBO_INDEX[cards]]:
        columns[f"with {format_cards(cards)}"] = plan.strategy[:, COMBO_INDEX[cards]].tolist()
    elif cards:
        terminal.say(f"Sound play does not get here with {format_cards(cards)}; advise answers for any hand.")
    labels = [each.label for each in plan.actions]
    shares = ([f"{share:.0%}" for share in column] for column in columns.values())
    terminal.print_table(["action", *columns], zip(labels, *shares, strict=True))
    terminal.say(
        f"Against the read it gains {plan.gain_bb:.2f} bb over sound play, of at most "
        f"{plan.max_gain_bb:.2f}. It risks {plan.risk_bb:.2f} bb against an opponent who knows it."
    )
    decision.say_why(plan)
    show_strategy(labels, plan.strategy, plan.range.weights, plan.board)
    terminal.say(f"By the {plan.method}; {decision.stakes_words(plan)}.", style="dim")
