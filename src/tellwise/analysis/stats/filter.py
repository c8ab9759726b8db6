"""Choosing the hands that statistics count."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta

import polars as pl

from tellwise.analysis.games import read_game
from tellwise.errors import InputError
from tellwise.game.hand import MAX_SEATS, POSITIONS, Structure
from tellwise.library.selection import time_span

_POSITION_WORDS = {
    **{name: (name,) for name in POSITIONS},
    **dict.fromkeys(("EP", "EARLY"), tuple(name for name in POSITIONS if name.startswith("UTG"))),
    **dict.fromkeys(("MP", "MIDDLE"), ("LJ", "HJ")),
    **dict.fromkeys(("LP", "LATE"), ("CO", "BTN")),
    **dict.fromkeys(("BU", "BUTTON"), ("BTN",)),
    "CUTOFF": ("CO",),
    "BLINDS": ("SB", "BB"),
}
_AMOUNT = r"(?:\d*\.)?\d+"
# As in 0,25 and 2,50. Other commas separate stakes.
_DECIMAL_COMMA = re.compile(r"(?<![\d.])(0(?=,\d)|\d(?=,[05]0\b)),")
_ANY_SIZE = (2, MAX_SEATS)


@dataclass(frozen=True, slots=True, kw_only=True)
class StatFilter:
    """The hands to count. What is left at its default lets every hand through."""

    site: str | None = None
    positions: tuple[str, ...] = ()
    """As ``Hand.positions`` names them."""
    stakes: tuple[float, ...] = ()
    """Big blinds of cash games, in the table's own unit."""
    table_size: tuple[int, int] = _ANY_SIZE
    """The fewest and the most seats; where a site does not record them, the players dealt in."""
    players: tuple[int, int] = _ANY_SIZE
    """The fewest and the most players dealt in."""
    structure: Structure | None = None
    tournament: bool | None = None
    since: date | None = None
    """Included. A day, or a time without a zone, is in UTC. Any date leaves out hands that have none."""
    until: date | None = None
    """Not included."""

    def __post_init__(self) -> None:
        for field in ("positions", "stakes", "table_size", "players"):  # a filter is a key of caches
            object.__setattr__(self, field, tuple(getattr(self, field)))
        for name in self.positions:
            if name not in POSITIONS:
                raise InputError(f"{name!r} is not a position. Use SB, BB, UTG, UTG+1, LJ, HJ, CO or BTN.")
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
        since: str = "",
        until: str = "",
    ) -> "StatFilter":
        """Read filters as people type them: ``co,btn``, ``0.25/0.50``, ``6-max``, ``2-4``, ``2021-07``.

        Here ``until`` includes its day or month.
        """
        words = re.findall(r"[^\s,;]+", position.upper())
        return cls(
            site=site or None,
            positions=tuple(name for word in words for name in _POSITION_WORDS.get(word, (word,))),
            stakes=_big_blinds(stakes),
            table_size=_sizes(table_size),
            players=_sizes(players),
            structure=read_game(game) if game.strip() else None,
            tournament=tournament,
            since=_period(since)[0] if since.strip() else None,
            until=_period(until)[1] if until.strip() else None,
        )


EVERY_HAND = StatFilter()


def on_setting(where: StatFilter) -> pl.Expr:
    """All but the dates, as a condition on the ``SETTING`` columns."""
    wanted = pl.col("table_size").is_between(*where.table_size) & pl.col("players").is_between(*where.players)
    if where.site:
        wanted &= pl.col("site") == where.site.lower()
    if where.positions:
        wanted &= pl.col("position").is_in([POSITIONS.index(name) for name in where.positions])
    if where.stakes:
        wanted &= pl.col("stakes").is_in([round(float(each), 9) for each in where.stakes])
    if where.structure is not None:
        wanted &= pl.col("structure") == int(where.structure)
    if where.tournament is not None:
        wanted &= pl.col("tournament") == where.tournament
    return wanted


def period_of(where: StatFilter) -> tuple[int, int] | None:
    return time_span(where.since, where.until)


def _big_blinds(text: str) -> tuple[float, ...]:
    return tuple(
        _big_blind(each) for each in re.split("[,;]", _DECIMAL_COMMA.sub(r"\1.", text)) if each.strip()
    )


def _big_blind(text: str) -> float:
    bare = re.sub(r"[\s$€£]", "", text.lower())
    if buy_in := re.fullmatch(r"[np]l(\d+)|(\d+)[np]l", bare):
        return int(buy_in[1] or buy_in[2]) / 100
    if blinds := re.fullmatch(f"(?:{_AMOUNT}[/-])?({_AMOUNT})", bare):
        return float(blinds[1])
    raise InputError(f"{text!r} is not a stake. Give the blinds, like 0.25/0.50, the big blind, or NL50.")


def _sizes(text: str) -> tuple[int, int]:
    bare = re.sub(r"[-\s]*(max|handed)$|\s", "", text.strip().lower())
    bare = {"": "2+", "hu": "2", "headsup": "2", "heads-up": "2"}.get(bare, bare)
    if match := re.fullmatch(r"(\d\d?)(?:[-–](\d\d?)|(\+))?", bare):
        low, high = int(match[1]), MAX_SEATS if match[3] else int(match[2] or match[1])
        if 2 <= low <= high <= MAX_SEATS:
            return low, high
    raise InputError(f"{text!r} is not a number of players from 2 to {MAX_SEATS}, like 6, 2-4 or 7+.")


def _year_first(text: str) -> str:
    """Respell ``30.07.2021`` or ``7/30/2021``. With slashes, the day must be told by its size."""
    if not (match := re.fullmatch(r"(\d\d?)([-/.])(\d\d?)\2(\d{4})", text)):
        return text
    day, month = int(match[1]), int(match[3])
    if match[2] != "." and day != month and max(day, month) <= 12:
        raise InputError(f"In {text!r} either number could be the month. Write the year first: 2021-07-30.")
    return f"{match[4]}-{day}-{month}" if month > 12 else f"{match[4]}-{month}-{day}"


def _period(text: str) -> tuple[datetime, datetime]:
    """The start of a day, month or year, and that of the next."""
    match = re.fullmatch(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?)?", _year_first(text.strip()))
    try:
        year, month, day = (int(part or 1) for part in (match.groups() if match else ()))
        start = datetime(year, month, day, tzinfo=UTC)
        if match and match[3]:
            return start, start + timedelta(days=1)
        return start, (start + timedelta(days=31 if match and match[2] else 366)).replace(day=1)
    except (ValueError, OverflowError):
        raise InputError(
            f"{text!r} is not a date. Write the year first, like 2021-07-30 or 2021-07."
        ) from None
