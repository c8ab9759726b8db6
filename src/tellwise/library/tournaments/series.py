"""The events of one name, which tell each other what they are like."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from statistics import median
from typing import Any, TypeVar

from tellwise.formats.events import EventFact
from tellwise.library.tournaments.event import Event

RULE = "all: "
"""Starts the ``tournament_id`` of what the user typed for a whole series. Its key follows."""

Value = TypeVar("Value", bound=Hashable)


def series_key(event: Event) -> str:
    """The name, with the buy-in. Events without a name go by their tables and stacks too."""
    name, first = event.term("name"), next(iter(event.hands), None)
    price = _price(event)
    if name:
        return f"{re.sub(r' +', ' ', name.casefold())} {price}"
    bounty = next((fact.bounty for fact in (*event.headers, *event.summaries)), None)
    return f"{price} {bounty} {first and first.table_size} {event.starting_stack}"


def _price(event: Event) -> str:
    return f"{max((fact.buy_in or 0 for fact in event.stated if fact.source != 'typed'), default=0)}"


class Series:
    """Events of one site and ``series_key``, and what the user typed for all of them."""

    def __init__(self, events: Sequence[Event], rule: EventFact | None) -> None:
        self.events, self.rule = events, rule

    def typed(self, name: str) -> Any:
        return getattr(self.rule, name) if self.rule else None

    @cached_property
    def starting_stack(self) -> float | None:
        return _commonest(event.starting_stack for event in self.events)

    @cached_property
    def kind(self) -> str:
        return _commonest(event.term("kind") for event in self.events) or ""

    @cached_property
    def bounty(self) -> int | None:
        return _commonest(fact.bounty for event in self.events for fact in event.headers[:1])

    @cached_property
    def entrants(self) -> int | None:
        counts = [count for event in self.events if (count := event.counted_entrants)]
        return round(median(counts)) if counts else None

    @cached_property
    def fixed_size(self) -> bool:
        """Whether its events start when they are full, as sit and gos do."""
        counts = [count for event in self.events if (count := event.counted_entrants)]
        fewest = 1 if (self.entrants or 0) <= 10 else 2
        return counts.count(self.entrants or 0) >= max(fewest, 0.7 * len(counts))

    @cached_property
    def payouts(self) -> tuple[int, ...]:
        """Those that its events of the usual size most often have."""
        usual = [event for event in self.events if event.counted_entrants == self.entrants]
        return _commonest(event.payouts for event in usual) or ()


def _commonest(values: Iterable[Value | None]) -> Value | None:
    return next((value for value, _ in Counter(filter(None, values)).most_common(1)), None)
