"""Getting stored hands judged, here or by workers, and keeping the verdicts."""

import functools
import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import polars as pl

from tellwise.analysis.review.kept import KeptVerdicts, read_digest
from tellwise.analysis.review.totals import costliest, with_verdicts
from tellwise.analysis.review.verdict import Verdict, judge_hand, judge_in_full
from tellwise.analysis.spots.own_hands import spots_at
from tellwise.analysis.spots.spot import Spot
from tellwise.analysis.spots.stakes import with_prizes
from tellwise.analysis.spots.usual_rake import RECENT_HANDS, usual_rake
from tellwise.game.payoff import Rake
from tellwise.library.library import Library
from tellwise.models.model import Model
from tellwise.parallel import Workers

CONFIRMED = 10
"""So many of the costliest findings are judged again by the full plan."""
_HANDS_A_TASK = 10


class StoredSpots:
    """Finds hands by their places in a library, with their rake or prizes."""

    def __init__(self, library: Library, model: Model, payouts: Sequence[float] | None = None) -> None:
        self._library, self._model, self._payouts = library, model, payouts
        self._rakes: dict[tuple[object, ...], Rake] = {}

    def at(self, places: Sequence[int], *, exact: bool = False) -> Iterator[Spot]:
        """Unless ``exact``, corrections are some hundred hands old and neighbours share a rake, for speed."""
        for place, spot in zip(
            places, spots_at(self._library, places, self._model, exact=exact), strict=True
        ):
            hand, end = spot.hand, place if exact else RECENT_HANDS * (1 + place // RECENT_HANDS)
            key = hand.site, hand.tournament, hand.structure, 0 if hand.tournament else hand.big_blind, end
            if key not in self._rakes:
                self._rakes[key] = usual_rake(self._library, hand, position=end)
            yield with_prizes(self._library, spot.with_rake(self._rakes[key]), self._payouts)


class _Case(NamedTuple):
    key: int
    grounds: int
    seat: int
    spot: Spot


class Judge:
    """``hands`` are rows of ``hands_in_order``."""

    def __init__(
        self,
        library: Library,
        model: Model,
        trust: float | None,
        payouts: Sequence[float] | None,
        thinning: float,
    ) -> None:
        self.kept = KeptVerdicts(library)
        self._trust, self._thinning = trust, thinning
        self._spots = StoredSpots(library, model, payouts)
        self._checked: set[tuple[int, int]] = set()

    def unjudged(self, hands: pl.DataFrame) -> pl.DataFrame:
        """Return the hands without a good enough verdict, each with its ``index`` among all."""
        known = self.kept.table.filter(pl.col("thinning") <= self._thinning)
        return hands.with_row_index().join(known, on=["key", "grounds"], how="anti", maintain_order="left")

    def judge(self, hands: pl.DataFrame, pool: Workers) -> Iterator[None]:
        """Yield after each hand."""
        hands = hands.sort("place")
        spots = self._spots.at(hands["place"].to_list())
        cases = map(_Case, hands["key"], hands["grounds"], hands["seat"], spots)
        tasks = iter(lambda: list(itertools.islice(cases, _HANDS_A_TASK)), [])
        for judged in pool.map(functools.partial(_judge, self._trust, self._thinning), tasks):
            for key, grounds, verdicts in judged:
                self.kept.put(key, grounds, self._thinning, verdicts)
                yield

    def confirm(self, hands: pl.DataFrame, pool: Workers) -> None:
        """Have the full plan judge the costliest findings, by what is known of their players now."""
        while True:
            top = costliest(with_verdicts(hands, self.kept.table)).head(CONFIRMED).sort("place")
            due = [row for row in top.iter_rows(named=True) if (row["key"], row["step"]) not in self._checked]
            if not due:
                return
            self._checked |= {(row["key"], row["step"]) for row in due}
            spots = self._spots.at([row["place"] for row in due], exact=True)
            tasks = [
                (row["key"], spot.at(row["step"]))
                for row, spot in zip(due, spots, strict=True)
                if row["read"] != read_digest(spot)
            ]
            for key, verdict in pool.map(functools.partial(_judge_in_full, self._trust), tasks):
                self.kept.replace(key, verdict)


def _judge(trust: float | None, thinning: float, cases: list[_Case]) -> list[tuple[int, int, list[Verdict]]]:
    return [
        (key, grounds, judge_hand(spot, seat, trust=trust, thinning=thinning, seed=key ^ grounds))
        for key, grounds, seat, spot in cases
    ]


def _judge_in_full(trust: float | None, task: tuple[int, Spot]) -> tuple[int, Verdict]:
    key, spot = task
    return key, judge_in_full(spot, trust)._replace(read=read_digest(spot))
