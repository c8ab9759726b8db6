"""Finding hands among segments while reading as little of them as will do."""

import dataclasses
import functools
from collections.abc import Collection, Iterator, Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from tellwise.errors import NotFoundError
from tellwise.game.hand import Player
from tellwise.library.cached_tables import CachedTables
from tellwise.library.filter import EVERY_HAND, StatFilter, on_play, period_of
from tellwise.library.matching import Mask, depth_tables, matching_seats, on_time
from tellwise.library.parts import read_table, text_column
from tellwise.library.segments import Segment

Rows = NDArray[np.int64]

_SEGMENTS_REMEMBERED = 256


def select(
    segments: Sequence[Segment],
    where: StatFilter = EVERY_HAND,
    *,
    player: Player | None = None,
    start: int | None = None,
    stop: int | None = None,
    last: int | None = None,
) -> Iterator[tuple[Segment, Rows]]:
    """Yield, in time order, each segment that has hands which pass, with their rows.

    ``start`` and ``stop`` are positions in the whole library's time order, the second not included.
    ``last`` keeps the latest so many of the hands that pass the rest.
    """

    def rows_of(segment: Segment) -> Rows:
        low, high = (start or 0) - segment.start, len(segment) if stop is None else stop - segment.start
        if low >= len(segment) or high <= 0:
            return np.empty(0, np.int64)
        rows = passing_rows(segment, where, player)
        return rows[(low <= rows) & (rows < high)]

    if last is None:
        yield from ((segment, rows) for segment in segments if len(rows := rows_of(segment)))
        return
    latest = []
    for segment in reversed(segments):
        if last > 0 and len(rows := rows_of(segment)[-last:]):
            latest.append((segment, rows))
            last -= len(rows)
    yield from reversed(latest)


def passing_rows(segment: Segment, where: StatFilter, player: Player | None = None) -> Rows:
    """Return the rows of the hands that pass. The site, the dates and the player need no loading of hands."""
    part, site, rows = segment.part, where.site and where.site.lower(), np.arange(len(segment))
    if not may_pass(segment, where):
        return rows[:0]
    if period_of(where) or (site and len(part.ids) > 1):
        hands = read_table(segment.root, part, "hands", ["hand", "time", "site"])
        rows = rows[hands.filter(on_time(where), pl.col("site") == site if site else True)["hand"].to_numpy()]
    if len(rows) and player:
        rows = np.intersect1d(rows, segment.rows_of(player), assume_unique=True)
    rest = dataclasses.replace(where, site=None, since=None, until=None)
    if len(rows) and rest != EVERY_HAND:
        rows = rows[_passing_seats(segment, rest, player and segment.aliases.get(player, player))[rows] != 0]
    return rows


def may_pass(segment: Segment, where: StatFilter) -> bool:
    """Whether its sites and times let any of its hands pass. This reads no file."""
    part, span = segment.part, period_of(where)
    in_time = not span or (span[0] <= part.last_time and part.first[0] < span[1])
    return in_time and (not where.site or where.site.lower() in part.ids)


def played_so(segments: Sequence[Segment], rows: pl.DataFrame, where: StatFilter) -> Mask:
    """Test the conditions ``on_play`` for rows that have a ``hand``, as its position, and a ``seat``."""
    passes = np.ones(len(rows), bool)
    if play := on_play(where):
        hands, seats = rows["hand"].to_numpy(), rows["seat"].to_numpy()
        for segment in segments:
            if (here := (segment.start <= hands) & (hands < segment.start + len(segment))).any():
                passing = _passing_seats(segment, play, None)
                passes[here] = passing[hands[here] - segment.start] >> seats[here] & 1
    return passes


def _passing_seats(segment: Segment, where: StatFilter, player: Player | None) -> NDArray[np.int16]:
    """Return for each hand a bit for every seat that passes."""
    passing = _matching_seats(segment, dataclasses.replace(where, stage=""), player)
    return passing * at_stage(segment, where.stage) if where.stage else passing


def at_stage(segment: Segment, stage: str) -> Mask:
    """Tell which hands are of this stage. That rests on their whole tournaments, and on what is typed."""
    from tellwise.library.tournaments.stage import stages_in  # which reads the library through this module

    return stages_in(segment) == stage


@functools.lru_cache(maxsize=_SEGMENTS_REMEMBERED)
def _matching_seats(segment: Segment, where: StatFilter, player: Player | None) -> NDArray[np.int16]:
    if player is None and dataclasses.replace(where, stack_bb=EVERY_HAND.stack_bb) == EVERY_HAND:
        # Every player's page asks for six depths, so those need no loading of hands.
        seats = CachedTables(segment, "depths", depth_tables)["seats"]
        seats = seats.filter(pl.col("depth").is_between(*where.stack_bb))
        return np.bincount(seats["hand"], 1 << seats["seat"].to_numpy(), len(segment)).astype(np.int16)
    batch = segment.load()
    owner = batch.hand_of_seats()
    bits = matching_seats(batch, where, player) << np.arange(len(owner)) - batch.hands["first_seat"][owner]
    return np.bincount(owner, bits, len(batch)).astype(np.int16)


def rows_with_ids(segment: Segment, keys: Collection[tuple[str, str]]) -> Rows:
    """Return the rows of the hands that have one of these sites and ids."""
    here = [(site, hand_id) for site, hand_id in keys if segment.part.may_hold(site, hand_id, hand_id)]
    if not here:
        return np.empty(0, np.int64)
    wanted = pl.DataFrame(
        dict(zip(("site", "hand_id"), map(text_column, zip(*here, strict=True)), strict=True))
    )
    hands = read_table(segment.root, segment.part, "hands", ["hand", "site", "hand_id"])
    return np.sort(hands.join(wanted, on=wanted.columns, how="semi")["hand"].to_numpy()).astype(np.int64)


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
        advice = f"Give `site` ({', '.join(sites)}), or ask" if len(sites) > 1 else "Ask"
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
