"""The decisions of a library that a question asks about, a part at a time."""

import dataclasses
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
import polars as pl

from tellwise.analysis.research.conditions import on_decision, on_lines, position_indices
from tellwise.analysis.research.rows import PartLines
from tellwise.analysis.stats.rows import GAME, player_key
from tellwise.errors import InputError
from tellwise.game.hand import Move, Player
from tellwise.library.filter import ANY_DEPTH, EVERY_HAND, StatFilter, on_play, period_of
from tellwise.library.library import Library, segments_of
from tellwise.library.matching import on_setting
from tellwise.library.questions.question import LineQuestion, split_line, street_of
from tellwise.library.selection import may_pass, passing_rows, played_so

Subject: TypeAlias = frozenset[Player] | None
"""Whom a question is about. None is the pool: every seat but the hero's."""
Answer: TypeAlias = Literal["fold", "check", "call", "bet", "raise"]

_GAME = ("site", *GAME)


@dataclass(frozen=True, slots=True, kw_only=True)
class Narrowing:
    """Which of a question's decisions to take. By default those with its move, or all if it has none."""

    answer: Answer | None = None
    """The opponents' strongest reply."""
    known: bool = False
    """Only those where the cards are on record."""
    others: bool = False
    """Those of the players whom the subject is compared with."""


WHOLE = Narrowing()


class Matches:
    """The chances of a question: the decisions that its line leads to, whatever was done there."""

    def __init__(
        self,
        library: Library,
        question: LineQuestion,
        subject: Subject,
        where: StatFilter = EVERY_HAND,
        *,
        latest: float = math.inf,
    ) -> None:
        """Parts before the subject's ``latest`` so many hands are left out, if ``dealt`` can count those."""
        self.library, self.question, self._where = library, question, where
        keys = None if subject is None else [player_key(each) for each in subject]
        own = (
            ~pl.col("hero")
            if keys is None
            else pl.col("player").is_in(pl.Series(keys, dtype=pl.Int64).implode())
        )
        passing = on_setting(where)
        if question.position:
            passing &= pl.col("position").is_in(position_indices(question.position))
        latest = math.inf if period_of(where) or on_play(where) else latest
        self._parts: list[PartLines] = []
        self._seatings: list[pl.DataFrame] = []
        for segment in reversed(segments_of(library)):
            if latest > 0 and may_pass(segment, where):
                self._parts.append(part := PartLines(segment))
                seatings = part.seatings().select(*_GAME, "hero", "dealt", passing=passing, own=own & passing)
                self._seatings.append(seatings)
                latest -= int(seatings["dealt"].dot(seatings["own"].cast(pl.Int64)) or 0)
        self._games = [each.filter("own").select(_GAME).unique() for each in self._seatings]

    def dealt(self) -> int | None:
        """Return how many hands the subject was dealt; None if the filter would need them read."""
        if period_of(self._where) or on_play(self._where):
            return None
        return sum(int(each.filter("own")["dealt"].sum()) for each in self._seatings)

    def chances(self, *, own: bool, others: bool) -> Iterator[pl.DataFrame]:
        """Yield rows of ``decision_lines``, the latest part first, with ``hand`` as its position.

        The ``others`` are everyone else but the hero in the subject's sites and kinds of game. The column
        ``own`` tells them apart.
        """
        games = pl.concat(self._games).unique().with_columns(shared=True) if self._games else None
        for part, seatings in zip(self._parts, self._seatings, strict=True):
            is_own = seatings["own"].to_numpy()
            wanted = is_own & own
            if others and games is not None:
                joined = seatings.join(games, on=_GAME, how="left", maintain_order="left")
                rest = pl.col("shared").is_not_null() & pl.col("passing") & ~pl.col("hero") & ~pl.col("own")
                wanted = wanted | joined.select(rest).to_series().to_numpy()
            if wanted.any():
                rows = part.decisions(street_of(self.question))
                rows = rows.filter(wanted[rows["seating"].to_numpy()], on_decision(self.question))
                rows = self._passing(part, on_lines(self.question, rows))
                yield rows.with_columns(own=is_own[rows["seating"].to_numpy()])

    def cases(self, narrowing: Narrowing = WHOLE) -> Iterator[pl.DataFrame]:
        """Yield the ``hand``, ``seat`` and ``step`` of decisions, newest first."""
        wanted = [pl.col("combo") >= 0 if narrowing.known else pl.lit(value=True)]
        if move := split_line(self.question)[1]:
            wanted.append(pl.col("digit").is_in(move.digits))
        if narrowing.answer:
            wanted.append(pl.col("answer") == int(Move[narrowing.answer.upper()]))
        for rows in self.chances(own=not narrowing.others, others=narrowing.others):
            yield rows.filter(wanted).select("hand", "seat", "step").reverse()

    def page(self, narrowing: Narrowing, offset: int, limit: int) -> list[tuple[int, int, int]]:
        """Return so many of ``cases``, reading no further."""
        if offset < 0 or limit < 1:
            raise InputError("Ask for one decision or more, from an offset of 0 or more.")
        found: list[tuple[int, int, int]] = []
        for rows in self.cases(narrowing):
            found += rows.slice(offset, limit - len(found)).rows()
            offset = max(0, offset - len(rows))
            if len(found) == limit:
                break
        return found

    def _passing(self, part: PartLines, rows: pl.DataFrame) -> pl.DataFrame:
        where, segment = self._where, part.segment
        if where.stack_bb != ANY_DEPTH:
            rows = rows.filter(pl.col("depth").is_between(*where.stack_bb))
        if period_of(where):
            dated = passing_rows(segment, StatFilter(since=where.since, until=where.until))
            rows = rows.filter(np.isin(rows["hand"].to_numpy(), dated))
        rows = rows.with_columns(pl.col("hand").cast(pl.Int64) + segment.start)
        rest = dataclasses.replace(where, stack_bb=ANY_DEPTH)
        return rows.filter(played_so([segment], rows, rest)) if on_play(rest) else rows
