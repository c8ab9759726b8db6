"""What a library remembers of its drills: a tally for each day, and the spots that are to come back."""

import dataclasses
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from tellwise.library.drill_rows import (
    DRILL_DAYS,
    DRILL_SPOTS,
    DrillDay,
    KeptSpot,
    Source,
    day_from_row,
    spot_from_row,
)
from tellwise.library.json_files import editing, read_rows, write_rows
from tellwise.library.library import Library

INTERVALS = (timedelta(minutes=3), timedelta(hours=20), timedelta(days=3), timedelta(days=7))
"""How long a spot rests after a miss, and after each right answer since. After the last it is learnt."""


@dataclass(frozen=True, slots=True, kw_only=True)
class DrillProgress:
    """All that a library has kept of its drills."""

    days: tuple[DrillDay, ...]
    due: int
    """Missed spots that are ready to come back."""
    resting: int
    learnt: int


def drill_progress(library: Library, *, now: datetime | None = None) -> DrillProgress:
    """Return the tally of every day, oldest first, and how many missed spots are due."""
    now = now or datetime.now(UTC)
    times = [each.due for each in kept_spots(library.path).values()]
    due, learnt = sum(time <= now for time in times if time), times.count(None)
    days = tuple(read_rows(library.path / DRILL_DAYS, day_from_row))
    return DrillProgress(days=days, due=due, resting=len(times) - due - learnt, learnt=learnt)


def kept_spots(root: Path) -> dict[Source, KeptSpot]:
    return {each.source: each for each in read_rows(root / DRILL_SPOTS, spot_from_row)}


def add_to_tally(root: Path, answer: DrillDay) -> None:
    with editing(root):
        days = {
            (each.day, each.kind, each.street): each for each in read_rows(root / DRILL_DAYS, day_from_row)
        }
        key = answer.day, answer.kind, answer.street
        if old := days.get(key):
            summed = ("answers", "right", "loss_bb", "points", "model_points")
            answer = dataclasses.replace(
                old, **{name: getattr(old, name) + getattr(answer, name) for name in summed}
            )
        days[key] = answer
        write_rows(
            root / DRILL_DAYS, [dataclasses.asdict(each) | {"day": str(each.day)} for each in days.values()]
        )


def schedule(
    root: Path, source: Source, topic: str, cards: str, *, right: bool, now: datetime
) -> KeptSpot | None:
    """Note an answer. Return the spot if it is kept: it was missed now, earlier, or at the table."""
    with editing(root):
        spots = kept_spots(root)
        old = spots.get(source)
        if right and (old is None or old.due is None) and source.against is not None:
            return None
        if right and old and old.due and old.due > now:  # too soon to show that it is learnt
            return old
        streak = (old.streak + 1 if old else 1) if right else 0
        spots[source] = KeptSpot(
            source=source,
            topic=old.topic if old else topic,
            cards=old.cards if old and right else cards,
            streak=streak,
            due=now + INTERVALS[streak] if streak < len(INTERVALS) else None,
        )
        _write_spots(root, spots)
    return spots[source]


def drop_spot(root: Path, source: Source) -> None:
    with editing(root):
        _write_spots(root, {key: each for key, each in kept_spots(root).items() if key != source})


def _write_spots(root: Path, spots: dict[Source, KeptSpot]) -> None:
    rows = [dataclasses.asdict(each) | {"due": each.due and each.due.isoformat()} for each in spots.values()]
    write_rows(root / DRILL_SPOTS, rows)
