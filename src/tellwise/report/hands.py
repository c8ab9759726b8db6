"""Hands as a page lists them, and a hand told street by street with one player's range."""

from dataclasses import dataclass, replace
from datetime import datetime
from itertools import groupby, islice

from tellwise.analysis.spots.lookup import stored_spot
from tellwise.game.hand import BOARD_SIZE, Player, Street
from tellwise.library.filter import EVERY_HAND, StatFilter
from tellwise.library.filter_text import read_line
from tellwise.library.hand_notes import HandNote
from tellwise.library.library import Library
from tellwise.library.search import Found, find_hands
from tellwise.models.model import Model
from tellwise.report import words
from tellwise.report.moments import RangeView, StepView, card_names, range_view, step_views

_RECENT = 40


@dataclass(frozen=True, slots=True, kw_only=True)
class HandRow:
    """A hand from one seat's side."""

    site: str
    hand_id: str
    time: datetime | None
    stakes: str
    seat: int
    name: str
    position: str
    cards: list[str]
    board: list[str]
    line: list[str]
    """The seat's moves on each street on which it acted, as in "check-raise"."""
    pot_bb: float
    net_bb: float
    net: float
    """In the table's own unit."""
    step: int | None = None
    """The decision that the hand is listed for."""
    annotation: HandNote | None = None
    """The user's star, tags and note."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Chapter:
    street: str
    board: list[str]
    steps: list[StepView]
    range: RangeView
    """After the player's last decision on this street."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Story:
    hand: HandRow
    positions: list[str]
    chapters: list[Chapter]


def hand_row(found: Found, *, step: int | None = None) -> HandRow:
    hand, seat = found.hand, found.hand.seats[found.seat]
    own = (action for action in hand.decisions if action.seat == found.seat)
    return HandRow(
        site=hand.site,
        hand_id=hand.hand_id,
        time=hand.time,
        stakes=words.stakes(hand),
        seat=found.seat,
        name=seat.name,
        position=hand.positions[found.seat],
        cards=card_names(seat.cards),
        board=card_names(hand.board),
        line=[
            "-".join(each.move.name.lower() for each in some)
            for _, some in groupby(own, lambda each: each.street)
        ],
        pot_bb=sum(each.put_in for each in hand.seats) / hand.big_blind,
        net_bb=seat.net / hand.big_blind,
        net=float(hand.amount(seat.net)),
        step=step,
    )


def step_sought(found: Found, where: StatFilter) -> int | None:
    """Return the decision that a search by line or street found: the seat's last move of the line."""
    line = read_line(where.line)
    if not line and where.street is None:
        return None
    decisions = list(enumerate(found.hand.decisions))
    for street in Street if where.street is None else [where.street]:
        own = [
            (step, each.move) for step, each in decisions if (each.seat, each.street) == (found.seat, street)
        ]
        if own and [move for _, move in own[: len(line)]] == line:
            return own[max(len(line) - 1, 0)][0]
    return None


def stories(
    library: Library, model: Model, player: Player, where: StatFilter = EVERY_HAND, *, limit: int = 3
) -> list[Story]:
    """Tell recent hands: shown ones first, then the longest and biggest, however well they were read."""
    recent = list(islice(find_hands(library, replace(where, showdown=True), player=player), _RECENT))
    recent = recent or list(
        islice(
            find_hands(library, replace(where, street=where.street or Street.FLOP), player=player), _RECENT
        )
    )

    def interest(found: Found) -> tuple[bool, int, float]:
        row = hand_row(found)
        return len(row.cards) == 2, len(row.line), row.pot_bb

    told = [_story(library, model, found) for found in sorted(recent, key=interest, reverse=True)[:limit]]
    return [story for story in told if story.chapters]


def _story(library: Library, model: Model, found: Found) -> Story:
    hand, follower = found.hand, stored_spot(library, found, model).start()
    steps, chapters = step_views(hand), []
    for street in Street:
        here = [step for step in steps if step.street == street.name.lower()]
        if own := [step.step for step in here if step.seat == found.seat]:
            follower.seek(own[-1]).advance()
            board = hand.board[: BOARD_SIZE[street]]
            view = range_view(follower.range(found.seat), hand, found.seat, board)
            chapters.append(Chapter(street=here[0].street, board=card_names(board), steps=here, range=view))
    return Story(hand=hand_row(found), positions=list(hand.positions), chapters=chapters)
