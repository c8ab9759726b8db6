"""A question as conditions on the rows of decisions, and a decision as a question."""

import dataclasses
from typing import Any

import numpy as np
import polars as pl

from tellwise.analysis.research.rows import decision_lines
from tellwise.cards.classes import KINDS
from tellwise.cards.range import Range
from tellwise.errors import InputError
from tellwise.game.batch import HandBatch
from tellwise.game.hand import POSITIONS, Hand, Move, Street
from tellwise.game.table import Table
from tellwise.library.questions.lines import (
    LINES,
    NO_BAND,
    Line,
    LineStep,
    matching,
    stored_steps,
    write_line,
)
from tellwise.library.questions.question import (
    CHOICES,
    HERO,
    POTS,
    LineQuestion,
    line_of,
    split_line,
    street_of,
)
from tellwise.library.questions.textures import masks_of, read_textures

_LONG = 9


def on_decision(question: LineQuestion) -> pl.Expr:
    """All but the lines and the player's position, as a condition on the rows of ``decision_lines``."""
    wanted = [pl.col("texture") & mask != 0 for mask in masks_of(read_textures(question.board))]
    if question.against == HERO:
        wanted.append(pl.col("against_hero"))
    elif question.against:
        wanted.append(pl.col("against").is_in(position_indices(question.against)))
    if question.pot:
        wanted.append(pl.col("raises") == POTS.index(question.pot))
    if question.role:
        wanted.append((pl.col("raiser") == (question.role == "raiser")) & (pl.col("raises") > 0))
    if question.order:
        wanted.append((pl.col("last") == (question.order == "in-position")) & (pl.col("opponents") > 0))
    if question.opponents:
        wanted.append(pl.col("opponents") == 1 if question.opponents == "one" else pl.col("opponents") > 1)
    if question.cards:
        wanted.append(pl.col("combo").is_in(np.flatnonzero(Range(question.cards).weights).tolist()))
    if question.holding:
        wanted.append(pl.col("holding").is_in(kinds_called(question.holding)))
    return pl.all_horizontal(pl.lit(value=True), *wanted)


def on_lines(question: LineQuestion, rows: pl.DataFrame) -> pl.DataFrame:
    """Keep the decisions of the question's street that its lines lead to."""
    asked = street_of(question)
    for street in reversed(list(Street)[: asked + 1]):
        line = split_line(question)[0] if street == asked else line_of(question, street)
        if line or street == asked:
            stored = rows[LINES[street]]
            fitting = matching(line, stored.unique().to_list(), street, whole=street < asked)
            rows = rows.filter(stored.is_in(fitting))
    return rows


def position_indices(names: str) -> list[int]:
    return [POSITIONS.index(name) for name in names.split(",")]


def kinds_called(name: str) -> list[int]:
    """Return the kinds that are of this group, made hand or draw."""
    return [index for index, kind in enumerate(KINDS) if name in kind]


def question_at(hand: Hand, step: int | None = None) -> LineQuestion:
    """Return the question whose hands are like this decision, by default the next of an unfinished hand.

    It keeps the moves, the kind of pot and the two chief positions, and leaves sizes and cards open.
    """
    table = Table(hand, step=step)
    street, seat = table.street, table.actor
    if seat is None:
        raise InputError("The betting is over, so there is no decision to ask about.")
    table.check_or_call()
    row = decision_lines(HandBatch.of([dataclasses.replace(hand, actions=table.actions)]))[1].row(
        -1, named=True
    )
    fields: dict[str, Any] = {
        LINES[each]: write_line(_unsized(row[LINES[each]], whole=each < street))
        for each in list(Street)[bool(street) : street + 1]
    }
    if row["opponents"]:
        fields |= {
            "against": POSITIONS[row["against"]],
            "opponents": CHOICES["opponents"][row["opponents"] > 1],
        }
    if street:
        role = CHOICES["role"][not row["raiser"]] if row["raises"] else ""
        fields |= {"pot": POTS[row["raises"]], "role": role}
    return LineQuestion(street=LINES[street], position=hand.positions[seat], **fields)


def _unsized(stored: int, *, whole: bool) -> Line:
    steps = [step._replace(band=NO_BAND) for step in stored_steps(stored)]
    steps = [step for step in steps if step != LineStep(Move.CHECK, own=False) or not whole]
    return tuple(steps) if len(steps) < _LONG else (None, *steps[-2:])
