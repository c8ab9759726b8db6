"""Reading and checking what the user types about a tournament."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from decimal import Decimal
from functools import partial
from typing import Any, TypeAlias

from tellwise.errors import InputError, NotFoundError
from tellwise.formats.amounts import AMOUNT, parse_amount
from tellwise.formats.events import (
    FIXED,
    MAX_PLAYERS,
    MYSTERY,
    NO_BOUNTY,
    PLAY,
    PROGRESSIVE,
    EventFact,
    hundredths,
)
from tellwise.formats.number_list import read_numbers
from tellwise.library.filter_text import read_currency
from tellwise.library.tournaments.checks import payout_problem
from tellwise.library.tournaments.event import Event

Money: TypeAlias = Decimal | float | str

MAX_PAID_PLACES = 10_000
_MAX_STACK = 10**12
_CODE = re.compile(r"[A-Z]{3,4}")
_BOUNTY_KINDS = {
    **dict.fromkeys(("fixed", "regular", "ko"), FIXED),
    **dict.fromkeys(("progressive", "pko"), PROGRESSIVE),
    "mystery": MYSTERY,
    "none": NO_BOUNTY,
}


def read_fields(given: Mapping[str, Any]) -> dict[str, Any]:
    """Read typed values as the fields of ``EventFact`` with these names. None is no value."""
    return {name: _READERS[name](value) for name, value in given.items() if value is not None}


def check_together(fact: EventFact, changed: Collection[str], event: Event, *, for_all: bool) -> None:
    """Refuse what cannot be true of a field of this size."""
    entrants = fact.entrants or (None if for_all else event.entrants)
    if "entrants" in changed and fact.entrants:
        fewest = max([*(hand.players for hand in event.hands), *event.players_left_at.values()], default=2)
        if fact.entrants < fewest:
            raise InputError(f"The records show at least {fewest:,} players, not {fact.entrants:,}.")
    most = entrants or MAX_PLAYERS
    if fact.place is not None and {"place", "entrants"} & {*changed} and not 1 <= fact.place <= most:
        raise InputError(f"The place must be from 1 to {most:,}{', the number of players' * bool(entrants)}.")
    if (fact.paid_places or 0) > most:
        raise InputError(f"{fact.paid_places:,} places cannot be paid among {most:,} players.")
    if {"payouts", "entrants"} & {*changed} and (problem := payout_problem(fact.payouts or (), entrants)):
        raise InputError(problem)


def checked_hand(event: Event, hand_id: str, left: int, entrants: int | None) -> str:
    """Return the id of the event's hand at which so many players can have been left."""
    hand_id = hand_id.strip().removeprefix("#")
    hand = next((each for each in event.hands if each.hand_id == hand_id), None)
    if hand is None:
        raise NotFoundError(f"Tournament {event.tournament_id} has no hand {hand_id[:40]}.")
    if not hand.players <= left <= (entrants or MAX_PLAYERS):
        raise InputError(
            f"At that hand from {hand.players} to {entrants or MAX_PLAYERS:,} players can be left."
        )
    return hand_id


def _hundredths(name: str, value: Money) -> int:
    text = str(value).strip()
    if isinstance(value, str) and re.fullmatch(AMOUNT, text):
        return hundredths(parse_amount(text))
    if re.fullmatch(r"[0-9]{0,18}\.?[0-9]{1,30}", text):
        return hundredths(Decimal(text))
    raise InputError(f"The {name} must be an amount of 0 or more, like 12.50, not {text[:40]!r}.")


def _count(name: str, fewest: int, most: int, value: int | str) -> int:
    """Read ``1830``, ``1,830``, ``1.830`` or ``10k``."""
    text = str(value).strip()
    found = re.fullmatch(rf"({AMOUNT}) ?([kK]?)", text)
    number = parse_amount(found[1]) * (1000 if found[2] else 1) if found else None
    if number is None or number % 1 or not fewest <= number <= most:
        raise InputError(f"The {name} must be a whole number from {fewest} to {most:,}, not {text[:20]!r}.")
    return int(number)


def _currency(text: str) -> str:
    code = read_currency(text)
    if code != PLAY and not _CODE.fullmatch(code):
        raise InputError(f"{text[:20]!r} is not a currency. Write one like USD or EUR, or play.")
    return code


def _bounty_kind(text: str) -> str:
    if (word := text.strip().lower()) not in _BOUNTY_KINDS:
        raise InputError(f"Bounties are fixed, progressive, mystery or none, not {text[:20]!r}.")
    return _BOUNTY_KINDS[word]


def _payouts(payouts: Sequence[Money] | str) -> list[int] | None:
    listed = read_numbers(payouts, "payouts") if isinstance(payouts, str) else payouts
    if len(listed) > MAX_PAID_PLACES:
        raise InputError(f"Payouts may be given for {MAX_PAID_PLACES:,} places.")
    amounts = [_hundredths("payout", each) for each in listed]
    while amounts and not amounts[-1]:
        amounts.pop()
    return amounts or None


_READERS: dict[str, Callable[[Any], Any]] = {
    **{name: partial(_hundredths, name) for name in ("prize", "bounties", "rebuys", "bounty")},
    "buy_in": partial(_hundredths, "buy-in"),
    "prize_pool": partial(_hundredths, "prize pool"),
    "place": int,
    "entrants": partial(_count, "number of entrants", 2, MAX_PLAYERS),
    "paid_places": partial(_count, "number of paid places", 1, MAX_PLAYERS),
    "players_left": partial(_count, "number of players left", 2, MAX_PLAYERS),
    "starting_stack": partial(_count, "starting stack", 1, _MAX_STACK),
    "currency": _currency,
    "kind": _bounty_kind,
    "payouts": _payouts,
}
