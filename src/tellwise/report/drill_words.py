"""A drill's options, reasons and tallies in words. Amounts are in big blinds, as on its table."""

import dataclasses
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta

from tellwise.analysis.drills.deciding import DrillSpot
from tellwise.analysis.spots.stand_ins import seat_title
from tellwise.analysis.stats.groups import PREFIX
from tellwise.cards.classes import HandClass
from tellwise.library.drill_rows import DrillDay
from tellwise.report.moments import SeatView

_SAID_ELSEWHERE = ("No earlier hand", "The evidence allows")


@dataclass(frozen=True, slots=True)
class Tally:
    answers: int
    right: int
    loss_bb: float
    points: float
    model_points: float
    """Like the two before it, a mean over the answers."""


def tally(days: Iterable[DrillDay]) -> Tally:
    days = list(days)
    answers = sum(each.answers for each in days)
    means = (
        sum(getattr(each, name) for each in days) / max(answers, 1)
        for name in ("loss_bb", "points", "model_points")
    )
    return Tally(answers, sum(each.right for each in days), *means)


def option_words(spot: DrillSpot) -> list[str]:
    return [option.label.capitalize() for option in spot.advice.options]


def reason_words(spot: DrillSpot) -> tuple[str, ...]:
    """Return the advice's reasons and notes, with a group named as the drill names it."""
    told = [
        *spot.advice.reasons,
        *(note for note in spot.advice.notes if not note.startswith(_SAID_ELSEWHERE)),
    ]
    return tuple(told)


def class_words(kind: HandClass) -> str:
    if kind.made == "nothing":
        return kind.draw or "no pair"
    return ", ".join(filter(None, kind[1:]))


def seat_words(seat: SeatView) -> SeatView:
    """Name a seat as a drill's table does, and round its stack to fit."""
    name, player = seat.name, seat.player
    if seat.hero or not player:
        name, player = "You" if seat.hero else "Stranger", None
    elif name.startswith(PREFIX):
        name, player = seat_title(name), None
    stack = seat.stack_bb and round(seat.stack_bb, 0 if seat.stack_bb >= 30 else 1)
    return dataclasses.replace(seat, name=name, player=player, stack_bb=stack)


def wait_words(wait: timedelta) -> str:
    if wait < timedelta(hours=1):
        return "in a few minutes"
    return "tomorrow" if wait < timedelta(days=1) else f"in {round(wait / timedelta(days=1))} days"
