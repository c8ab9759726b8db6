"""A library's tournaments: listing them, and typing in what no file says."""

import dataclasses
import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import TypeAlias

import polars as pl

from tellwise.errors import InputError, NotFoundError
from tellwise.formats.amounts import AMOUNT, parse_amount
from tellwise.formats.events import MAX_PLAYERS, PLAY, EventFact, hundredths
from tellwise.formats.number_list import read_numbers
from tellwise.library.filter_text import read_currency
from tellwise.library.latest import Latest
from tellwise.library.library import Library
from tellwise.library.manifest import read_manifest
from tellwise.library.tournaments.checks import payout_problem
from tellwise.library.tournaments.event import Event
from tellwise.library.tournaments.events import EventKey, read_events, results_of
from tellwise.library.tournaments.facts import add_facts, fact_rows, keep_facts
from tellwise.library.tournaments.tournament import Tournament
from tellwise.library.writer import writing

Money: TypeAlias = Decimal | float | str

MAX_PAID_PLACES = 10_000
_EVENTS = Latest[Mapping[EventKey, Event]]()
_RESULTS = Latest[list[Tournament]]()
_CODE = re.compile(r"[A-Z]{3,4}")


def events_of(library: Library) -> Mapping[EventKey, Event]:
    return _EVENTS.of(library, lambda: read_events(library.path, read_manifest(library.path)))


def tournaments_of(library: Library) -> list[Tournament]:
    """Return each result of the players whose records the library holds, the earliest first."""
    return _RESULTS.of(library, lambda: results_of(events_of(library).values()))


def find_tournament(
    library: Library, tournament_id: str, *, site: str | None = None, player: str | None = None
) -> Tournament:
    """Return the result in the tournament with this number."""
    number = tournament_id.strip().removeprefix("#")
    found = [
        each
        for each in tournaments_of(library)
        if each.tournament_id == number
        and (not site or each.site == site.lower())
        and (not player or each.player == player)
    ]
    if not found:
        raise NotFoundError(f"The library holds no tournament {number[:40]} that you played.")
    if len(found) > 1:
        whose = ", ".join(f"{each.player} on {each.site}" for each in found)
        raise InputError(f"Tournament {number} was played by {whose}. Give `site` or `player`.")
    return found[0]


def correct_tournament(
    library: Library,
    tournament_id: str,
    *,
    site: str | None = None,
    player: str | None = None,
    place: int | None = None,
    prize: Money | None = None,
    bounties: Money | None = None,
    buy_in: Money | None = None,
    rebuys: Money | None = None,
    currency: str | None = None,
    payouts: Sequence[Money] | str | None = None,
    reset: bool = False,
) -> Tournament:
    """Type in what the files lack or have wrong, and return the result. Later imports do not undo it.

    What is not given stays as it was. ``reset`` first forgets all that was typed for this result. ``buy_in``
    is that of one entry, with its fee, and ``rebuys`` all that was paid for rebuys and add-ons. ``payouts``
    are the prizes from the first place down. A value that cannot be right raises ``InputError``, and
    nothing changes.
    """
    given = {"prize": prize, "bounties": bounties, "buy_in": buy_in, "rebuys": rebuys}
    changes = {name: _hundredths(value, name) for name, value in given.items() if value is not None}
    find_tournament(library, tournament_id, site=site, player=player)  # before a folder is made or locked
    with writing(library.path) as writer:
        known = find_tournament(library, tournament_id, site=site, player=player)
        fact = EventFact(
            site=known.site, tournament_id=known.tournament_id, source="typed", player=known.player
        )
        event = events_of(library)[known.site, known.tournament_id]
        if not reset:
            fact = next((each for each in event.typed if each.player in (known.player, None)), fact)
        fact = dataclasses.replace(fact, **changes)  # type: ignore[arg-type]
        if place is not None:
            fact.place = _checked_place(place, event.entrants)
        if currency is not None:
            fact.currency = _checked_currency(currency)
        if payouts is not None:
            fact.payouts = _checked_payouts(payouts, event.entrants)
        same = (pl.col("site") == fact.site) & (pl.col("tournament_id") == fact.tournament_id)
        own = pl.col("player").is_null() | pl.col("player").eq_missing(pl.lit(known.player, pl.String))
        keep_facts(writer, ~(same & own & (pl.col("source") == "typed")))
        if changes or fact.place or fact.currency or fact.payouts or not reset:
            add_facts(writer, fact_rows([fact], [""], 0))
        writer.commit()
    return find_tournament(library, known.tournament_id, site=known.site, player=known.player)


def _hundredths(value: Money, name: str) -> int:
    text = str(value).strip()
    if isinstance(value, str) and re.fullmatch(AMOUNT, text):
        return hundredths(parse_amount(text))
    if re.fullmatch(r"[0-9]{0,18}\.?[0-9]{1,30}", text):
        return hundredths(Decimal(text))
    raise InputError(
        f"The {name.replace('_', '-')} must be an amount of 0 or more, like 12.50, not {text[:40]!r}."
    )


def _checked_place(place: int, entrants: int | None) -> int:
    most = entrants or MAX_PLAYERS
    if not 1 <= place <= most:
        raise InputError(f"The place must be from 1 to {most:,}{', the number of players' * bool(entrants)}.")
    return place


def _checked_currency(text: str) -> str:
    code = read_currency(text)
    if code != PLAY and not _CODE.fullmatch(code):
        raise InputError(f"{text[:20]!r} is not a currency. Write one like USD or EUR, or play.")
    return code


def _checked_payouts(payouts: Sequence[Money] | str, entrants: int | None) -> list[int] | None:
    listed = read_numbers(payouts, "payouts") if isinstance(payouts, str) else payouts
    if len(listed) > MAX_PAID_PLACES:
        raise InputError(f"Payouts may be given for {MAX_PAID_PLACES:,} places.")
    amounts = [_hundredths(each, "payout") for each in listed]
    while amounts and not amounts[-1]:
        amounts.pop()
    if problem := payout_problem(amounts, entrants):
        raise InputError(problem)
    return amounts or None
