"""Finding hands among segments while reading as little of them as will do."""

from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime, timedelta
from typing import TypedDict, Unpack

import numpy as np
import polars as pl
from numpy.typing import NDArray

from tellwise.errors import NotFoundError
from tellwise.game.batch import EPOCH, NO_TIME
from tellwise.game.hand import Player
from tellwise.library.parts import batch_time, read_table
from tellwise.library.segments import Segment


class Filters(TypedDict, total=False):
    """Which hands to take. None is as good as absent."""

    player: Player | str | None
    site: str | None
    since: date | None
    """Included."""
    until: date | None
    """Not included."""
    start: int | None
    """A position in the whole library's time order, from 0."""
    stop: int | None
    """Not included."""
    last: int | None
    """Keeps the latest so many of the hands that pass the rest."""


def select(
    segments: Sequence[Segment], **filters: Unpack[Filters]
) -> Iterator[tuple[Segment, NDArray[np.int64]]]:
    """Yield, in time order, each segment that has hands which pass, with their rows."""
    if (wanted := filters.get("last")) is None:
        yield from ((segment, rows) for segment in segments if len(rows := _passing(segment, filters)))
        return
    latest = []
    for segment in reversed(segments):
        if wanted > 0 and len(rows := _passing(segment, filters)[-wanted:]):
            latest.append((segment, rows))
            wanted -= len(rows)
    yield from reversed(latest)


def _passing(segment: Segment, filters: Filters) -> NDArray[np.int64]:
    part, site, player = segment.part, filters.get("site"), filters.get("player")
    start, stop = filters.get("start") or 0, filters.get("stop")
    end = len(segment) if stop is None else min(len(segment), stop - segment.start)
    rows = np.arange(max(0, start - segment.start), end)
    if len(rows) and (span := time_span(filters.get("since"), filters.get("until"))):
        low, high = span
        if part.last_time < low or part.first[0] >= high:
            return rows[:0]
        times = read_table(segment.root, part, "hands", ["time"]).select(batch_time()).to_series().to_numpy()
        rows = rows[(low <= times[rows]) & (times[rows] < high)]
    if len(rows) and site and part.ids.keys() != {site.lower()}:
        if site.lower() not in part.ids:
            return rows[:0]
        rows = rows[
            (read_table(segment.root, part, "hands", ["site"])["site"] == site.lower()).to_numpy()[rows]
        ]
    if len(rows) and isinstance(player, Player):
        rows = np.intersect1d(rows, segment.rows_of(player), assume_unique=True)
    return rows


def time_span(since: date | None, until: date | None) -> tuple[int, int] | None:
    """Return the limits as ``HAND`` times, the second not included; None if there are none.

    A day, or a time without a zone, is in UTC. Any limit leaves out hands that have no time.
    """
    if not (since or until):
        return None
    return _microseconds(since) if since else NO_TIME + 1, _microseconds(until) if until else -NO_TIME


def _microseconds(day: date) -> int:
    time = day if isinstance(day, datetime) else datetime(day.year, day.month, day.day, tzinfo=UTC)
    return (time.replace(tzinfo=time.tzinfo or UTC) - EPOCH) // timedelta(microseconds=1)


def find_hand(segments: Sequence[Segment], hand_id: str, site: str | None) -> tuple[Segment, int]:
    """Return the segment and row of a hand. Of several that share an id, ``ID~2`` is the second in time."""
    hand_id, site = str(hand_id).strip(), site.lower() if site else None
    found = _with_id(segments, hand_id, site) or _with_id(segments, hand_id.removeprefix("#"), site)
    shared, _, ordinal = hand_id.rpartition("~")
    if not found and ordinal.isdecimal() and int(ordinal):
        found = _with_id(segments, shared, site)[int(ordinal) - 1 :][:1]
    if not found:
        raise NotFoundError(f"There is no hand {hand_id}{f' on {site}' if site else ''} in the library.")
    if len(found) > 1:
        sites = sorted({its_site for *_, its_site in found})
        advice = f"Give --site ({', '.join(sites)}), or ask" if len(sites) > 1 else "Ask"
        choices = f"{hand_id}~1 to {hand_id}~{len(found)}"
        raise NotFoundError(
            f"{len(found)} hands have the id {hand_id}. {advice} for {choices}, in time order."
        )
    return found[0][:2]


def _with_id(segments: Sequence[Segment], hand_id: str, site: str | None) -> list[tuple[Segment, int, str]]:
    found = []
    for segment in segments:
        if segment.part.may_hold(site, hand_id, hand_id):
            hands = read_table(segment.root, segment.part, "hands", ["hand", "site", "hand_id"])
            rows = hands.filter(pl.col("hand_id") == hand_id)["hand", "site"].rows()
            found += [(segment, row, its_site) for row, its_site in rows if site in (None, its_site)]
    return found
