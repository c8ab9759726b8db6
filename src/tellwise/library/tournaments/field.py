"""How many entered a tournament, and how many were left at each of its hands."""

import math
import re
from functools import cached_property
from statistics import median

import numpy as np
from numpy.typing import NDArray

from tellwise.formats.events import read_prize
from tellwise.library.tournaments.curves import Curves, Numbers
from tellwise.library.tournaments.event import Event
from tellwise.library.tournaments.hands import PlayedHand
from tellwise.library.tournaments.series import Series

BATTLE_ROYALE = re.compile("battle royale", re.IGNORECASE)
_BATTLE_ROYALE_PLAYERS = 18
_TABLE_NUMBER = re.compile(r"[ #]?(\d{1,4})$(?<!\d{5})")
_SEATS = re.compile(r"(\d{1,4}) (?:seats?|tickets?)\b", re.IGNORECASE)
_TARGET = re.compile(r"\b(?:to|ticket)\b(.*)", re.IGNORECASE)
_LATER_DAY_SHARE = 0.12
"""The part of a field that reaches a later day, which as a rule starts in the money."""
_WIDEST = 4
"""The mean stack at the other tables is taken to be within this factor of this table's."""


def promised_seats(event: Event) -> int:
    """The tickets that a satellite's name guarantees; 0 if none."""
    return int(found[1]) if (found := _SEATS.search(event.term("name") or "")) else 0


def ticket_price(event: Event) -> int:
    """In hundredths, by a ticket that someone won or by the satellite's name; 0 if neither tells."""
    won = [fact.prize for fact in (*event.summaries, *event.outcomes) if fact.ticket and fact.prize]
    target = _TARGET.search(event.term("name") or "")
    return won[0] if won else read_prize(target[1], None)[0] if target else 0


class Field:
    """The field of one event. Its arrays run over the event's hands."""

    def __init__(self, event: Event, series: Series, curves: Curves) -> None:
        self._event, self._series, self._curves = event, series, curves
        self._hands = event.hands
        self.stated_entrants: int | None = event.counted_entrants or series.typed("entrants")
        self.stated_stack = (
            event.term("starting_stack") or series.typed("starting_stack") or event.starting_stack
        )

    @cached_property
    def starting_stack(self) -> float:
        event = self._event
        if stack := self.stated_stack or self._series.starting_stack:
            return float(stack)
        first = self._hands[0]
        # The stack that would have shrunk the field as far as is usual by then.
        usual = -math.log(_LATER_DAY_SHARE) if event.is_later_day else self._curves.per_level * first.level
        mean = first.chips / first.players
        trials = mean * np.geomspace(1, 1e-3, 200)
        misses = self._curves.shrinkage(mean / trials, first.big_blind / trials) - usual
        return float(trials[np.abs(misses).argmin()])

    @cached_property
    def shrinkage(self) -> Numbers:
        """The logarithm of entrants over players left, by the stacks and the blinds alone."""
        means = np.array([hand.chips / hand.players for hand in self._hands]) / self.starting_stack
        blinds = np.array([hand.big_blind for hand in self._hands]) / self.starting_stack
        return self._curves.shrinkage(means, blinds)

    @cached_property
    def entrants(self) -> int:
        return max(self.stated_entrants or round(self._likely_entrants()), self._fewest_entrants)

    @cached_property
    def known_left(self) -> dict[int, int]:
        """The players left at those hands, by their index, for which the records tell it."""
        event = self._event
        total = event.total_chips
        if self.stated_entrants and not total and not event.has_rebuys:
            total = self.stated_entrants * self.starting_stack
        return {
            at: count
            for at, hand in enumerate(self._hands)
            if (count := hand.players if hand.chips == total else event.players_left_at.get(hand.hand_id))
        }

    @cached_property
    def left(self) -> NDArray[np.int64]:
        """The estimate from stacks and blinds, bent to pass through the known counts, and never rising."""
        hands, known = self._hands, self.known_left
        logs = math.log(self.entrants) - self.shrinkage
        if known:
            # A known count tells much of the hands near it, but little of the start, where all are left.
            at, misses = [*known], np.log([*known.values()]) - logs[[*known]]
            progress = np.maximum.accumulate(self.shrinkage) + np.arange(1, len(hands) + 1) * 1e-4
            logs = logs + np.interp(progress, [0, *progress[at]], [0, *misses])
        logs = (np.minimum.accumulate(logs) + np.maximum.accumulate(logs[::-1])[::-1]) / 2
        fewest, most = self._bounds()
        left = np.clip(np.rint(np.exp(logs)), fewest, np.maximum(most, fewest)).astype(np.int64)
        left[[*known]] = [*known.values()]
        seated: NDArray[np.int64] = np.maximum(left, [hand.players for hand in hands])
        return seated

    def chips_elsewhere(self, at: int) -> float:
        hand, others = self._hands[at], int(self.left[at]) - self._hands[at].players
        mean = hand.chips / hand.players
        if self._event.total_chips and self._event.total_chips > hand.chips:
            return self._event.total_chips - hand.chips if others else 0.0
        if self._event.has_rebuys:
            return others * mean
        rest = self.entrants * self.starting_stack - hand.chips
        return float(np.clip(rest, others * mean / _WIDEST, others * mean * _WIDEST))

    def _bounds(self) -> tuple[Numbers, Numbers]:
        """Return the fewest and the most who can be left, by the known counts and the busts at the table."""
        hands, known = self._hands, self.known_left
        out = np.cumsum([0, *(hand.players - hand.survivors for hand in hands[:-1])])
        reentries = self._event.has_rebuys or any(hand.bust for hand in hands[:-1])
        out = out * (not reentries)
        # Busts at this table aside, the count only falls.
        fewest = np.array([self._fewest_at(hand) for hand in hands], float) + out
        most = np.full(len(hands), float(self.entrants))
        fewest[[*known]] = most[[*known]] = [count + out[at] for at, count in known.items()]
        return np.maximum.accumulate(fewest[::-1])[::-1] - out, np.minimum.accumulate(most) - out

    def _fewest_at(self, hand: PlayedHand) -> int:
        """Short of all the chips, there is another table, at most one player shorter than this one."""
        if self.entrants <= max(hand.table_size, hand.players):
            return hand.players
        if self.stated_entrants and hand.chips < 0.9 * self.entrants * self.starting_stack:
            return min(max(hand.table_size + 1, 2 * hand.players - 1), self.entrants)
        return hand.players

    @cached_property
    def _fewest_entrants(self) -> int:
        return max([*self._event.players_left_at.values(), *(hand.players for hand in self._hands)])

    def _likely_entrants(self) -> float:
        event, series, first = self._event, self._series, self._hands[0]
        if BATTLE_ROYALE.search(event.words):
            return _BATTLE_ROYALE_PLAYERS
        if series.entrants and series.fixed_size:
            return series.entrants
        if self._looks_like_one_table():
            return first.players
        if known := self.known_left:
            return median(count * math.exp(self.shrinkage[at]) for at, count in known.items())
        by_tables = self.seats_in_sight and self._curves.entrants_per_seat * self.seats_in_sight
        most_chips = max(hand.chips for hand in self._hands) / self.starting_stack
        usual = self._curves.usual_entrants
        if event.kind == "satellite":  # its guarantee is set to be just met
            price, seats, ticket = event.term("buy_in"), promised_seats(event), ticket_price(event)
            usual = (
                seats * ticket / price
                if seats and ticket and price
                else self._curves.usual_satellite_entrants
            )
        if series.entrants and series.entrants > 10:
            usual = by_tables = series.entrants
        return max(by_tables or usual, 2 * most_chips)

    def _looks_like_one_table(self) -> bool:
        first = self._hands[0]
        closed = first.even and all(hand.chips == first.chips for hand in self._hands)
        padded = "#00" in first.table  # as Winamax numbers the tables of a larger field
        return (
            closed
            and not padded
            and first.players == first.table_size
            and self.seats_in_sight == first.table_size
        )

    @cached_property
    def seats_in_sight(self) -> int | None:
        """The seats at all tables up to the highest number named, where a site numbers them in turn."""
        numbers = [int(found[1]) for hand in self._hands if (found := _TABLE_NUMBER.search(hand.table))]
        if not numbers or self._event.site not in ("pokerstars", "winamax"):
            return None
        tables = max(numbers) + (self._event.site == "winamax")  # which counts from 0
        return tables * max(self._hands[0].table_size, self._hands[0].players)
