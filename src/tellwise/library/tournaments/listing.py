"""A library's tournaments: listing them, and typing in what no file says."""

import dataclasses
from collections.abc import Mapping, Sequence

import polars as pl

from tellwise.errors import InputError, NotFoundError
from tellwise.formats.events import EventFact
from tellwise.library.latest import Latest
from tellwise.library.library import Library
from tellwise.library.manifest import read_manifest
from tellwise.library.tournaments.course import Course
from tellwise.library.tournaments.event import Event
from tellwise.library.tournaments.events import EventKey, courses_in, read_events, results_of
from tellwise.library.tournaments.facts import add_facts, fact_rows, keep_facts
from tellwise.library.tournaments.series import RULE, series_key
from tellwise.library.tournaments.tournament import Tournament
from tellwise.library.tournaments.typed import Money, check_together, checked_hand, read_fields
from tellwise.library.writer import writing

_EVENTS = Latest[Mapping[EventKey, Event]]()
_COURSES = Latest[Mapping[EventKey, Course]]()
_RESULTS = Latest[list[Tournament]]()


def events_of(library: Library) -> Mapping[EventKey, Event]:
    return _EVENTS.of(library, lambda: read_events(library.path, read_manifest(library.path)))


def courses_of(library: Library) -> Mapping[EventKey, Course]:
    return _COURSES.of(library, lambda: courses_in(events_of(library)))


def tournaments_of(library: Library) -> list[Tournament]:
    """Return each result of the players whose records the library holds, the earliest first."""
    return _RESULTS.of(library, lambda: _results(library))


def _results(library: Library) -> list[Tournament]:
    courses = courses_of(library)
    return [
        course.completed(each) if (course := courses.get((each.site, each.tournament_id))) else each
        for each in results_of(events_of(library).values())
    ]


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
    entrants: int | str | None = None,
    paid: int | str | None = None,
    prize_pool: Money | None = None,
    starting_stack: int | str | None = None,
    starting_bounty: Money | None = None,
    bounty_kind: str | None = None,
    left: int | str | None = None,
    hand: str | None = None,
    all_of_name: bool = False,
    reset: bool = False,
) -> Tournament:
    """Type in what the files lack or have wrong, and return the result. Later imports do not undo it.

    What is not given stays as it was. ``reset`` first forgets all that was typed. ``buy_in`` is that of one
    entry, with its fee, and ``rebuys`` all that was paid for rebuys and add-ons. ``payouts`` are the prizes
    from the first place down, and ``paid`` is their number. ``prize_pool`` is without bounties, whose
    ``bounty_kind`` is ``fixed``, ``progressive``, ``mystery`` or ``none``. ``left`` players remained as
    ``hand`` began. With ``all_of_name``, the fields from ``payouts`` to ``bounty_kind`` hold for every event
    of this name and buy-in that does not state its own. A value that cannot be right raises ``InputError``,
    and nothing changes.
    """
    own = {"place": place, "prize": prize, "bounties": bounties, "buy_in": buy_in, "rebuys": rebuys}
    own |= {"currency": currency, "players_left": left}
    shared = {"payouts": payouts, "entrants": entrants, "paid_places": paid, "prize_pool": prize_pool}
    shared |= {"starting_stack": starting_stack, "bounty": starting_bounty, "kind": bounty_kind}
    if all_of_name and any(value is not None for value in own.values()):
        raise InputError("A place, prize, price or number left holds for one tournament. Save it by itself.")
    if (left is None) != (hand is None):
        raise InputError("Give both the players `left` and the `hand` at which they were.")
    changes = read_fields(own | shared)
    find_tournament(library, tournament_id, site=site, player=player)  # before a folder is made or locked
    with writing(library.path) as writer:
        known, events = find_tournament(library, tournament_id, site=site, player=player), events_of(library)
        event = events[known.site, known.tournament_id]
        key = RULE + series_key(event) if all_of_name else known.tournament_id
        whose = None if all_of_name else known.player
        earlier = events[known.site, key].typed if (known.site, key) in events and not reset else []
        blank = EventFact(site=known.site, tournament_id=key, source="typed", player=whose)
        count = changes.pop("players_left", None)
        fact = next((each for each in earlier if each.player in (whose, None)), blank)
        fact = dataclasses.replace(fact, **changes)
        facts = [fact] if changes or earlier else []
        check_together(fact, changes, event, for_all=all_of_name)
        if hand is not None:
            at = checked_hand(event, hand, count, fact.entrants or event.entrants)
            facts.append(dataclasses.replace(blank, hand_id=at, players_left=count))
        same = (
            (pl.col("site") == known.site) & (pl.col("tournament_id") == key) & (pl.col("source") == "typed")
        )
        same &= pl.col("player").is_null() | pl.col("player").eq_missing(pl.lit(whose, pl.String))
        keep_facts(writer, ~(same & (pl.col("hand_id").is_null() | reset)))
        add_facts(writer, fact_rows(facts, [""] * len(facts), 0))
        writer.commit()
    return find_tournament(library, known.tournament_id, site=known.site, player=known.player)
