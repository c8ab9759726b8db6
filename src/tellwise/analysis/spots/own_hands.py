"""The hands in which a player's cards are on record, and what was known before each."""

from collections.abc import Iterator, Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from tellwise.analysis.spots.spot import Spot
from tellwise.game.batch import HandBatch
from tellwise.game.hand import Player
from tellwise.library.filter import StatFilter
from tellwise.library.library import Library, segments_of
from tellwise.library.matching import matching_seats
from tellwise.library.search import players_in
from tellwise.library.segments import Segment
from tellwise.library.selection import passing_rows
from tellwise.models.model import Model
from tellwise.models.timeline import moments_at

Seats: TypeAlias = list[tuple[Segment, NDArray[np.intp]]]
"""Rows of the seats of each segment that has any, in time order."""


def latest_seats(library: Library, player: Player | None, where: StatFilter, wanted: int) -> Seats:
    """Find the latest ``wanted`` that pass the filter. Without a player they are the hero's."""
    chosen = []
    for segment in reversed(segments_of(library)):
        if wanted and len(rows := passing_rows(segment, where, player)):
            batch = segment.load()
            own = _own_seats(batch, player, where) & np.isin(batch.hand_of_seats(), rows)
            if len(seats := np.flatnonzero(own)[-wanted:]):
                chosen.append((segment, seats))
                wanted -= len(seats)
    return chosen[::-1]


def _own_seats(batch: HandBatch, player: Player | None, where: StatFilter) -> NDArray[np.bool_]:
    own = matching_seats(batch, where, player) & (batch.seats["hero"] | (player is not None))
    return own & (batch.seats["cards"][:, 1] >= 0)


def spots_at(
    library: Library, positions: Sequence[int], model: Model, *, exact: bool = True
) -> Iterator[Spot]:
    """Yield the hands at rising positions, each with the read from before it. See ``moments_at``."""
    moments = moments_at(library, positions, model, exact=exact)
    for position, (batch, row, history) in zip(positions, moments, strict=True):
        yield Spot.of(batch[row], history, model, players=players_in(batch, row), position=position)
