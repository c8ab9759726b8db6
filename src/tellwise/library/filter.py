"""The one filter on hands. Statistics, results, search, export and removal all choose their hands by it."""

import dataclasses
import math
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from typing import Any

from tellwise.errors import InputError
from tellwise.game.batch import EPOCH, NO_TIME
from tellwise.game.games import read_game
from tellwise.game.hand import MAX_SEATS, POSITIONS, Street, Structure
from tellwise.library import filter_text

ANY_SIZE = (2, MAX_SEATS)
ANY_DEPTH = (0.0, math.inf)
KIND_FILTERS: dict[str, dict[str, Any]] = {
    "cash": {"tournament": False, "play_money": False},
    "play": {"tournament": False, "play_money": True},
    "tournament": {"tournament": True},
}

_EVENTS = ("site", "tournament", "play_money", "currency", "since", "until")
_PLAY = ("stack_bb", "cards", "street", "line", "raises", "pot_bb", "showdown", "stage")


@dataclass(frozen=True, slots=True, kw_only=True)
class StatFilter:
    """The hands to take. What is left at its default lets every hand through.

    A hand passes if one seat meets all the conditions: the player's, where there is a player.
    """

    site: str | None = None
    positions: tuple[str, ...] = ()
    """As ``Hand.positions`` names them."""
    stakes: tuple[float, ...] = ()
    """Big blinds of cash games, in the table's own unit."""
    table_size: tuple[int, int] = ANY_SIZE
    """The fewest and the most seats; where a site does not record them, the players dealt in."""
    players: tuple[int, int] = ANY_SIZE
    """The fewest and the most players dealt in."""
    structure: Structure | None = None
    tournament: bool | None = None
    currency: str | None = None
    """Of a cash game: an ISO 4217 code, or ``play``. Where the record names none, as on PokerNow, it is
    ``money`` if the amounts have cents, elsewhere with a big blind below 10, else ``chips``."""
    play_money: bool | None = None
    since: date | None = None
    """Included. A day, or a time without a zone, is in UTC. Any date leaves out hands that have none."""
    until: date | None = None
    """Not included."""
    stack_bb: tuple[float, float] = ANY_DEPTH
    """The least and the most effective stack: the seat's own, or the largest other one if that is less."""
    cards: str = ""
    """The seat's hole cards, such as ``AK``, ``AKs`` or ``AhKh``, or any range."""
    street: Street | None = None
    """The seat was still in the hand when this street was dealt."""
    line: str = ""
    """The seat's first moves on ``street``, or on any one street, as in ``check-raise``."""
    raises: int | None = None
    """Raises before the flop, by anyone. 3 stands for three or more."""
    pot_bb: tuple[float, float] = ANY_DEPTH
    """The least and the most that all players put in."""
    showdown: bool = False
    """The seat went to showdown."""
    stage: str = ""
    """Of a tournament, known or estimated: early, middle, bubble, in the money or final table."""

    def __post_init__(self) -> None:
        for field in ("positions", "stakes", "table_size", "players", "stack_bb", "pot_bb"):
            object.__setattr__(self, field, tuple(getattr(self, field)))  # a filter is a key of caches
        for name in self.positions:
            if name not in POSITIONS:
                raise InputError(f"{name!r} is not a position. Use SB, BB, UTG, UTG+1, LJ, HJ, CO or BTN.")
        filter_text.read_line(self.line)
        if self.cards:
            object.__setattr__(self, "cards", filter_text.read_hole_cards(self.cards))
        if self.stage:
            object.__setattr__(self, "stage", filter_text.read_stage(self.stage))
        if (span := time_span(self.since, self.until)) and span[0] >= span[1]:
            raise InputError("The first date is after the last.")

    @classmethod
    def parse(
        cls,
        *,
        site: str | None = None,
        position: str = "",
        stakes: str = "",
        table_size: str = "",
        players: str = "",
        game: str = "",
        tournament: bool | None = None,
        currency: str = "",
        since: str = "",
        until: str = "",
        stack: str = "",
        stage: str = "",
    ) -> "StatFilter":
        """Read filters as people type them: ``co,btn``, ``0.25/0.50``, ``6-max``, ``2-4``, ``2021-07``.

        Here ``until`` includes its second, day or month. Times are by this computer's clock; ``Z`` is UTC.
        """
        return cls(
            site=site or None,
            positions=filter_text.read_positions(position),
            stakes=filter_text.read_stakes(stakes),
            table_size=filter_text.read_sizes(table_size),
            players=filter_text.read_sizes(players),
            structure=read_game(game) if game.strip() else None,
            tournament=tournament,
            currency=filter_text.read_currency(currency) if currency.strip() else None,
            since=filter_text.read_period(since)[0] if since.strip() else None,
            until=filter_text.read_period(until)[1] if until.strip() else None,
            stack_bb=filter_text.read_depths(stack) if stack.strip() else ANY_DEPTH,
            stage=stage.strip(),
        )


def on_play(where: StatFilter) -> StatFilter | None:
    """Return the conditions on a hand's stacks, cards, actions and stage; None if it has none."""
    play = dataclasses.replace(EVERY_HAND, **{name: getattr(where, name) for name in _PLAY})
    return None if play == EVERY_HAND else play


def on_events(where: StatFilter) -> StatFilter:
    """Return those of the conditions that a whole tournament can meet or fail."""
    return dataclasses.replace(EVERY_HAND, **{name: getattr(where, name) for name in _EVENTS})


def period_of(where: StatFilter) -> tuple[int, int] | None:
    return time_span(where.since, where.until)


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


EVERY_HAND = StatFilter()
