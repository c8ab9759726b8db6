"""The hands of a review, in the order in which they are judged.

It is a priority sample (Duffield, Lund and Thorup, 2007). A hand's priority is its size over a uniform
number, so large pots tend to come first. However many of the first hands are judged, each had a known chance
of being among them, and dividing by that chance gives totals without bias.
"""

import functools
import hashlib

import numpy as np
import polars as pl

from tellwise.analysis.spots.own_hands import Seats
from tellwise.game.batch import NO_TIME
from tellwise.library.library import Library
from tellwise.library.tournaments.listing import courses_of

_PLAIN_BB = 4.0  # a hand in which the player put in more is larger, in proportion
_GOLDEN = 0x9E3779B97F4A7C15


def hands_in_order(library: Library, chosen: Seats, setting: str, seed: int) -> pl.DataFrame:
    """Return each hand's ``place`` in the library, ``seat``, ``month``, ``size`` and ``priority``.

    Its ``key`` stands for that seat in that hand, and its ``grounds`` for the ``setting`` and the prizes.
    """

    @functools.cache
    def grounds(site: str, tournament: str | None) -> int:
        course = courses_of(library).get((site, tournament)) if tournament else None
        return _number(setting, course and course.stage_at(0))

    parts = []
    for segment, own in chosen:
        batch = segment.load()
        rows = batch.hand_of_seats()[own]
        hands, texts, seats = batch.hands[rows], batch.texts[rows], batch.seats[own]
        seat = own - hands["first_seat"]
        # Some sites use an id twice, and a hand that was misread may be replaced.
        facts = texts["site"], texts["hand_id"], hands["time"], hands["n_actions"], seat, seats["put_in"]
        times = pl.Series(hands["time"].copy()).replace(NO_TIME, None).cast(pl.Datetime("us"))
        columns = {
            "key": list(map(_number, *(each.tolist() for each in facts), seats["cards"].tolist())),
            "grounds": list(map(grounds, texts["site"], texts["tournament_id"])),
            "place": (segment.start + rows).astype(np.int64),
            "seat": seat.astype(np.int64),
            "month": times.dt.strftime("%Y-%m"),
            "size": np.maximum(1, seats["put_in"] / hands["big_blind"] / _PLAIN_BB),
        }
        parts.append(pl.DataFrame(columns))
    found = pl.concat(parts).unique("key", maintain_order=True)
    mixed = found["key"].to_numpy().astype(np.uint64) * np.uint64((2 * seed + 1) * _GOLDEN % 2**64)
    priority = found["size"].to_numpy() / ((mixed + 1.0) / 2**64)
    return found.with_columns(priority=priority).sort("priority", descending=True)


def first_hands(hands: pl.DataFrame, count: int) -> pl.DataFrame:
    """Return the first hands, each with the number of hands that it ``stands_for``."""
    threshold = hands["priority"][count] if count < len(hands) else 0.0
    return hands.head(count).with_columns(stands_for=(threshold / pl.col("size")).clip(1))


def _number(*facts: object) -> int:
    return int.from_bytes(hashlib.blake2b(repr(facts).encode(), digest_size=8).digest()) >> 1
