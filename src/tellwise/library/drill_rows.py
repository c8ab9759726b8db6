"""The rows in which a library keeps progress in drills."""

import math
from dataclasses import dataclass
from datetime import UTC, date, datetime
from typing import Any

from tellwise.library.json_files import site_of, text_of
from tellwise.library.questions.lines import LINES

DRILL_SPOTS, DRILL_DAYS = "drill-spots.json", "drill-days.json"


@dataclass(frozen=True, slots=True, kw_only=True)
class Source:
    """A decision of a stored hand, and who is put there."""

    site: str
    hand_id: str
    step: int
    against: str | None = None
    """A player, a group, or nothing for strangers. None keeps the hand's own players, as known then."""
    mark: str = ""
    """Tells the hand from others with its id, if there were any."""


@dataclass(frozen=True, slots=True, kw_only=True)
class KeptSpot:
    source: Source
    topic: str
    """The drill in which it first came."""
    cards: str
    """Those that it was missed with."""
    streak: int
    """Right answers in a row."""
    due: datetime | None
    """None once it is learnt."""


@dataclass(frozen=True, slots=True, kw_only=True)
class DrillDay:
    """The answers of one day, in the computer's time zone, to one kind of drill on one street."""

    day: date
    kind: str
    """``decide``, ``move`` or ``range``."""
    street: str
    answers: int = 1
    right: int = 0
    """Decisions that the plan mixes, or that lose next to nothing; reads that beat or tie the model's."""
    loss_bb: float = 0
    points: float = 0
    model_points: float = 0


def spot_from_row(row: dict[str, Any]) -> KeptSpot:
    source = row["source"] | {"site": site_of(row["source"]), "step": int(row["source"]["step"])}
    return KeptSpot(
        source=Source(**source | {"hand_id": text_of(source["hand_id"])}),
        topic=str(row["topic"]),
        cards=str(row["cards"]),
        streak=int(row["streak"]),
        due=datetime.fromisoformat(row["due"]).astimezone(UTC) if row["due"] else None,
    )


def day_from_row(row: dict[str, Any]) -> DrillDay:
    return DrillDay(
        day=date.fromisoformat(row["day"]),
        kind=_one_of(row["kind"], "decide", "move", "range"),
        street=_one_of(row["street"], *LINES),
        answers=int(row["answers"]),
        right=int(row["right"]),
        loss_bb=_finite(row["loss_bb"]),
        points=_finite(row["points"]),
        model_points=_finite(row["model_points"]),
    )


def _one_of(value: object, *words: str) -> str:
    return words[words.index(text_of(value).strip().lower())]


def _finite(value: Any) -> float:
    if not math.isfinite(number := float(value)):
        raise ValueError(value)
    return number
