"""What a policy is fitted on: each player's line of decisions in a hand, and what is known of their cards."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from tellwise.cards.combos import COMBO_INDEX
from tellwise.features.decisions import Decisions
from tellwise.game.batch import HandBatch, Records, join_records
from tellwise.game.hand import MAX_BOARDS, MAX_SEATS
from tellwise.game.payout import rank_seats
from tellwise.jit import kernel

CardsUsed = Literal["all", "showdown"]
UNSEEN = -1

LINE = np.dtype(
    [
        ("first", "i8"),  # index of its first decision
        ("beaten_by", "i8"),  # for cards mucked unseen, the rank that they lost to; else 0
        ("weight", "f4"),
        ("n_preflop", "i2"),
        ("n_decisions", "i2"),
        ("combo", "i2"),  # or UNSEEN
        ("board", "i1", (5,)),
    ],
    align=True,
)


@dataclass(frozen=True, slots=True, eq=False)
class Lines:
    """``LINE`` rows in time order, with their ``DECISION`` rows and inputs line by line."""

    lines: Records
    decisions: Records
    inputs: NDArray[np.float16]

    @classmethod
    def concat(cls, parts: Iterable["Lines"]) -> "Lines":
        parts = list(parts)
        lines = join_records([part.lines for part in parts])
        decisions = join_records([part.decisions for part in parts])
        return cls(_set_firsts(lines), decisions, np.concatenate([part.inputs for part in parts]))


def _set_firsts(lines: Records) -> Records:
    lines["first"] = np.cumsum(lines["n_decisions"], dtype=np.int64) - lines["n_decisions"]
    return lines


def lines_of(
    decisions: Decisions, *, cards: CardsUsed = "all", weights: NDArray[np.floating] | None = None
) -> Lines:
    """Group decisions into lines. ``weights`` are by seat of the batch; a line of weight 0 is left out."""
    batch = decisions.batch
    order = np.argsort(decisions.rows["seat"], kind="stable")
    if weights is not None:
        order = order[weights[decisions.rows["seat"][order]] > 0]
    rows = decisions.rows[order]
    seats, first, counts = np.unique(rows["seat"], return_index=True, return_counts=True)
    lines = np.zeros(len(seats), LINE)
    lines["first"], lines["n_decisions"] = first, counts
    lines["n_preflop"] = np.bincount(rows["seat"][rows["street"] == 0], minlength=len(batch.seats))[seats]
    lines["weight"] = 1 if weights is None else weights[seats]
    lines["board"] = batch.hands["boards"][rows["hand"][first], 0]
    held = batch.seats["cards"][seats]
    usable = cards_count(batch, cards)[seats]
    lines["combo"] = np.where(usable, COMBO_INDEX[held[:, 0], held[:, 1]], UNSEEN)
    lines["beaten_by"] = np.where(usable, 0, _ranks_lost_to(batch.hands, batch.seats)[seats])
    return Lines(lines, rows, decisions.inputs.astype(np.float16)[order])


def cards_count(batch: HandBatch, cards: CardsUsed) -> NDArray[np.bool_]:
    """Mark the seats whose cards are known, unless by their own choice to show: those are a biased sample."""
    seats = batch.seats
    known = seats["cards"][:, 1] >= 0
    if cards == "showdown":
        return known & seats["showdown"]
    hand = batch.hand_of_seats()
    all_known = np.bincount(hand[~known], minlength=len(batch)) == 0
    return known & (seats["showdown"] | seats["hero"] | all_known[hand])


@kernel
def _ranks_lost_to(hands: Records, all_seats: Records) -> NDArray[np.int64]:
    beaten_by, ranks = np.zeros(len(all_seats), np.int64), np.zeros((MAX_BOARDS, MAX_SEATS), np.int64)
    for index in range(len(hands)):
        hand = hands[index]
        seats = all_seats[hand.first_seat : hand.first_seat + hand.n_seats]
        rank_seats(hand, seats, ranks)
        best = 0
        for seat in range(hand.n_seats):
            if seats[seat].showdown and seats[seat].won > 0 and hand.n_boards == 1:
                best = max(best, ranks[0, seat])
        for seat in range(hand.n_seats):
            if seats[seat].showdown and seats[seat].won == 0:
                beaten_by[hand.first_seat + seat] = best
    return beaten_by
