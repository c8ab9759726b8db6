"""What a reader knows of a hand before the engine has replayed it. Importing this does not load Numba."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields
from datetime import datetime
from itertools import chain
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tellwise.cards.card import Card
from tellwise.game.batch import ACTION, HandBatch, Records, pack
from tellwise.game.hand import MAX_ACTIONS, MAX_BOARDS, MAX_CHIPS, MAX_SEATS, Hand, Structure

UNKNOWN = -1
"""An amount or a street that the record does not state. The engine works it out."""
ALL_IN = 6
"""A move beside those of ``Move``: a call, bet or raise, whichever its amount makes it."""

CLAIMS = np.dtype([("finished", "?"), ("won_includes_uncalled", "i1"), ("whole_antes", "?")], align=True)


@dataclass(frozen=True, slots=True)
class Skip:
    """A hand or file that was not imported."""

    reason: str
    """A short key to count by, such as ``not_holdem``."""
    detail: str
    file: str = ""
    line: int = 0
    hand_id: str = ""


@dataclass(slots=True, eq=False)
class SeatDraft:
    """The fields of ``Seat``. Posts are what was really paid, so a short stack's are short."""

    name: str
    stack: int
    number: int = 0
    ante: int = 0
    dead_blind: int = 0
    blind: int = 0
    cards: Sequence[Card] = ()
    shown: bool = False
    showdown: bool = False
    hero: bool = False
    anonymous: bool = False
    put_in: int = UNKNOWN
    """Checked if stated. It counts an uncalled bet just if ``won`` does. An inexact hand must state it."""
    won: int = 0
    side_money: int = 0
    bounty: int = 0


@dataclass(slots=True, eq=False, kw_only=True)
class Draft:
    """The fields of ``Hand``, filled in by a reader. ``verify`` turns drafts into hands."""

    site: str
    hand_id: str
    line: int = 0
    seats: list[SeatDraft] = field(default_factory=list)
    """Clockwise. Those who neither post, act nor win were not dealt in, and are dropped."""
    button: int | None = None
    """The button's seat number, which may be empty. None if ``seats`` already ends with the button."""
    actions: list[tuple[SeatDraft, int, int, int, int]] = field(default_factory=list)
    """``(seat, street, move, to, paid)``. A raise needs one amount, except in fixed limit or when ALL_IN.

    CALL also stands for a check, and BET and RAISE for each other. A fold out of turn becomes LEAVE.
    """
    boards: list[list[Card]] = field(default_factory=lambda: [[]])
    structure: int = Structure.NO_LIMIT
    small_blind: int = 0
    big_blind: int = 0
    min_bet: int = UNKNOWN
    big_bet: int = UNKNOWN
    bring_in: int = UNKNOWN
    opener: int = UNKNOWN
    """An index into the seats, button last. By default whoever acts first, else the seat after the blinds."""
    max_bets: int = UNKNOWN
    cap: int = 0
    bomb_pot: bool = False
    time: datetime | None = None
    """With its time zone."""
    table: str = ""
    table_size: int = 0
    tournament: bool = False
    tournament_id: str = ""
    level: int = 0
    play_money: bool = False
    variant: str = ""
    """Empty for hold'em. Of another game, such as ``omaha``, the betting is kept but no hole cards."""
    fast_fold: bool = False
    currency: str = ""
    decimals: int = 2
    rake: int = UNKNOWN
    """If unknown, it is what the winners did not get, within what a site could plausibly take."""
    fees: int = 0
    house_added: int = 0
    house_kept: int = 0
    """If UNKNOWN, it is what is left of the pot; ``rake`` must then be stated."""
    exact: bool = True
    won_includes_uncalled: int = False
    """True where the site pays an uncalled bet back as winnings; UNKNOWN where only the sums can tell."""
    whole_antes: bool = False
    """Where the cards decide: a player who is all-in for part of the ante plays for all the antes in full."""
    finished: bool = True
    """False for a spot. If true and nobody's ``won`` is stated, set one to UNKNOWN: the cards then decide."""


def draft_of(hand: Hand) -> Draft:
    """Return a draft that states all that the hand does."""
    seats = [SeatDraft(**_shared(SeatDraft, seat)) for seat in hand.seats]
    actions = [(seats[each.seat], each.street, each.move, each.to, each.paid) for each in hand.actions]
    draft = Draft(**_shared(Draft, hand))
    draft.seats, draft.actions = seats, list(actions)
    return draft


def _shared(kind: type, record: object) -> dict[str, Any]:
    return {each.name: getattr(record, each.name) for each in fields(kind) if hasattr(record, each.name)}


@dataclass(frozen=True, slots=True, eq=False)
class Staged:
    """Drafts in columns: cheap to send between processes, and ready for ``verify``."""

    batch: HandBatch
    claims: Records
    lines: NDArray[np.int64]
    skips: list[Skip]


def stage(drafts: Iterable[Draft]) -> Staged:
    """Order each draft's seats and pack them all. Drafts that no hand could hold become skips."""
    kept, seats, skips = [], [], []
    actions: list[tuple[int, int, int, int, int]] = []
    for draft in drafts:
        dealt = _dealt_in(draft)
        index = {seat: position for position, seat in enumerate(dealt)}
        if problem := _misshapen(draft, dealt):
            skips.append(Skip(*problem, line=draft.line, hand_id=draft.hand_id))
            continue
        kept.append(draft)
        seats.append(dealt)
        actions += [(to, paid, index[seat], street, move) for seat, street, move, to, paid in draft.actions]
    try:
        columns = np.fromiter(chain.from_iterable(actions), np.int64, 5 * len(actions)).reshape(-1, 5)
        rows = np.zeros(len(actions), ACTION)
        for name, column in zip(("to", "paid", "seat", "street", "move"), columns.T, strict=True):
            rows[name] = column
        batch = pack(kept, seats, rows)
    except OverflowError:  # too rare to be worth a check of every number on the way
        return _stage_those_that_fit(kept, skips)
    claims = np.array(list(map(attrgetter(*CLAIMS.names or ()), kept)), CLAIMS)
    return Staged(batch, claims, np.array([draft.line for draft in kept], np.int64), skips)


def _stage_those_that_fit(drafts: list[Draft], skips: list[Skip]) -> Staged:
    if len(drafts) == 1:
        detail = f"A number is out of range. Amounts go up to {MAX_CHIPS:,} chips, seat numbers to 127."
        skips = [*skips, Skip("past_limit", detail, line=drafts[0].line, hand_id=drafts[0].hand_id)]
        drafts = []
    alone = [stage([draft]) for draft in drafts]
    staged = stage(draft for draft, result in zip(drafts, alone, strict=True) if not result.skips)
    staged.skips.extend(chain(skips, *(result.skips for result in alone)))
    return staged


def _dealt_in(draft: Draft) -> list[SeatDraft]:
    seats = draft.seats
    if draft.finished:
        acted = {action[0] for action in draft.actions}
        seats = [
            seat for seat in seats if seat in acted or seat.blind or seat.ante or seat.dead_blind or seat.won
        ]
    if (button := draft.button) is not None:
        after = [seat for seat in seats if seat.number > button]
        seats = after + [seat for seat in seats if seat.number <= button]
    return seats


def _misshapen(draft: Draft, seats: list[SeatDraft]) -> tuple[str, str] | None:
    if len(seats) < 2:
        return "incomplete", "Fewer than two players take part."
    if len(seats) > MAX_SEATS or len(draft.actions) > MAX_ACTIONS or len(draft.boards) > MAX_BOARDS:
        return "past_limit", f"A hand holds {MAX_SEATS} seats, {MAX_ACTIONS} actions and {MAX_BOARDS} boards."
    if len({seat.name for seat in seats}) < len(seats):
        return "malformed", "Two seats have the same name."
    for seat in seats:
        if len(seat.cards) > 2:
            return "not_holdem", f"{seat.name} holds {len(seat.cards)} cards."
    for board in draft.boards:
        if len(board) not in (0, 3, 4, 5):
            return "bad_cards", f"The board has {len(board)} cards."
    return None
