"""All the tournaments of a library."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from dataclasses import fields
from pathlib import Path
from typing import TypeAlias

import polars as pl

from tellwise.formats.events import PLAY, EventFact
from tellwise.library.manifest import Manifest
from tellwise.library.segments import segments_in
from tellwise.library.tournaments.course import Course
from tellwise.library.tournaments.curves import Curves
from tellwise.library.tournaments.event import Event
from tellwise.library.tournaments.facts import FACTS
from tellwise.library.tournaments.hands import PlayedHand, played_hands
from tellwise.library.tournaments.series import RULE, Series, series_key
from tellwise.library.tournaments.tournament import Tournament

EventKey: TypeAlias = tuple[str, str]
"""A site, and its number of a tournament."""


def read_events(
    root: Path, manifest: Manifest, *, only: Collection[EventKey] | None = None
) -> dict[EventKey, Event]:
    """Join the stored facts and hands, of all events or ``only`` of these."""
    rows = FACTS.read(root, manifest).select(each.name for each in fields(EventFact) if each.name != "line")
    played = played_hands(segments_in(root, manifest, other_games=True))
    if only is not None:
        wanted = pl.col("tournament_id").is_in([number for _, number in only])
        rows, played = rows.filter(wanted), played.filter(wanted)
    facts: dict[EventKey, list[EventFact]] = defaultdict(list)
    hands: dict[EventKey, list[PlayedHand]] = defaultdict(list)
    for row in rows.iter_rows(named=True):
        facts[row["site"], row["tournament_id"]].append(EventFact(**row))
    for hand in map(PlayedHand._make, played.iter_rows()):
        hands[hand.site, hand.tournament_id].append(hand)
    keys = sorted(key for key in {*facts, *hands} if only is None or key in only)
    return {key: Event(*key, facts[key], hands[key]) for key in keys}


def courses_in(events: Mapping[EventKey, Event], curves: Curves | None = None) -> dict[EventKey, Course]:
    """Return the course of each event that has hands."""
    groups: dict[EventKey, list[Event]] = defaultdict(list)
    for event in events.values():
        if not event.tournament_id.startswith(RULE):
            groups[event.site, RULE + series_key(event)].append(event)
    courses: dict[EventKey, Course] = {}
    for key, group in groups.items():
        series = Series(group, next(iter(events[key].typed), None) if key in events else None)
        courses |= {
            (each.site, each.tournament_id): Course(each, series, curves) for each in group if each.hands
        }
    return courses


def results_of(events: Collection[Event]) -> list[Tournament]:
    """Return each player's result in each event, the earliest first. Events only watched have none."""
    counts = Counter((event.site, event.term("currency")) for event in events)
    usual = {site: code for (site, code), _ in reversed(counts.most_common()) if code not in (None, PLAY)}
    prices = defaultdict[str, dict[str, int]](dict)
    for event in events:
        if event.priced and (name := event.term("name")):
            prices[event.site][name.lower()] = event.priced[0].buy_in or 0
    results = [
        event.result_of(player, usual_currency=usual.get(event.site), prices=prices[event.site])
        for event in events
        for player in event.players
    ]
    return sorted(results, key=lambda result: result.start.timestamp() if result.start else 0)
