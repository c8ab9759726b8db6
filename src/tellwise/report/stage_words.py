"""A tournament's stage in words."""

from collections.abc import Sequence

from tellwise.analysis.spots.pressure import BubbleFactor, Pressure
from tellwise.library.tournaments.course import Stage
from tellwise.report import words

_PLACES_SHOWN = 6


def money(amount: float, currency: str | None) -> str:
    """Without a currency, a stage's money has no unit that could be named."""
    return words.money(amount, currency, sign="") if currency else words.number(amount, 2)


def payouts(prizes: Sequence[float], currency: str | None) -> str:
    first = ", ".join(money(each, currency) for each in prizes[:_PLACES_SHOWN])
    rest = f" … {money(prizes[-1], currency)} ({len(prizes):,} paid)" if prizes[_PLACES_SHOWN:] else ""
    return first + rest or "unknown"


def outline(stage: Stage) -> list[tuple[str, str]]:
    """Return what an event's hands are valued by, as labels and values."""

    def marked(what: str, text: str) -> str:
        return text + " (estimated)" * (what in stage.estimated)

    rows = [
        ("Entrants", marked("entrants", words.number(stage.entrants))),
        ("Starting stack", marked("starting stack", words.number(stage.starting_stack))),
        ("Payouts", marked("payouts", payouts(stage.payouts, stage.currency))),
    ]
    if stage.bounty_kind:
        bounty = f"{stage.bounty_kind}, {money(stage.starting_bounty, stage.currency)} of each entry"
        rows.append(("Bounty", marked("bounties", bounty)))
    return rows


def bubble_factors(pressure: Pressure) -> str:
    def against(rival: BubbleFactor) -> str:
        factor = "nothing to gain" if rival.factor is None else f"{rival.factor:.2f}"
        bounty = f" (bounty {money(rival.bounty, pressure.stage.currency)})" * (
            rival.covered and rival.bounty > 0
        )
        return f"{rival.name} {factor}{bounty}"

    return (
        f"Stage: {pressure.stage.name}. Bubble factors: {', '.join(map(against, pressure.bubble_factors))}."
    )
