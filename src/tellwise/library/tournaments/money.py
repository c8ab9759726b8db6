"""How a tournament's buy-ins are split into prizes and bounties, and which places they pay."""

import re
from functools import cached_property
from typing import Any

import numpy as np

from tellwise.formats.events import FIXED, MYSTERY, NO_BOUNTY, PROGRESSIVE
from tellwise.library.tournaments.curves import Curves, Numbers
from tellwise.library.tournaments.event import LARGEST_FEE, Event
from tellwise.library.tournaments.field import BATTLE_ROYALE, Field, promised_seats, ticket_price
from tellwise.library.tournaments.series import Series

_USUAL_FEE = 0.08
_SPIN_SHARES = ((5, (1.0,)), (10, (0.8, 0.2)), (25, (0.8, 0.12, 0.08)), (np.inf, (0.8, 0.1, 0.1)))
"""Up to a prize pool of so many buy-ins, as PokerStars publishes them."""
_BATTLE_ROYALE_SHARES = (4 / 9, 3 / 9, 2 / 9)
_DOUBLE_OR_NOTHING = re.compile(r"double ?(?:or|-) ?nothing|double ?up|\bdon\b", re.IGNORECASE)


class Money:
    """The money of one event, in its currency. Where no price is known, the prize pool is 100."""

    def __init__(self, event: Event, series: Series, field: Field, curves: Curves) -> None:
        self._event, self._series, self._field, self._curves = event, series, field, curves

    def stated(self, name: str) -> Any:
        """What the user typed for the event, or its files say, or else the user typed for its series."""
        own = self._event.term(name)
        return self._series.typed(name) if own is None else own

    @cached_property
    def in_percent(self) -> bool:
        return not (self._entry or self.stated("prize_pool") or self.stated_payouts or self._listed_bounty)

    @cached_property
    def bounty_kind(self) -> str | None:
        """``FIXED``, ``PROGRESSIVE`` or ``MYSTERY``; None for an event without bounties."""
        event = self._event
        for kind in (*(fact.kind for fact in event.typed), self._series.typed("kind"), event.words):
            for named in (NO_BOUNTY, FIXED, PROGRESSIVE, MYSTERY):
                if named in (kind or ""):
                    return None if named == NO_BOUNTY else named
        if event.is_spin and not self._listed_bounty:
            return None
        by_name = event.kind == "knockout" or "knockout" in self._series.kind or self._series.bounty
        if not (self.stated("bounty") or self._listed_bounty or by_name):
            return None
        if "mystery" in event.words.lower() or self._knockouts_pay_nothing:
            return MYSTERY
        # Sites list a bounty beside the stack only if it can grow. GGPoker lists none, and all of its grow.
        return PROGRESSIVE if self._listed_bounty or event.site == "ggpoker" else FIXED

    @cached_property
    def stated_bounty(self) -> float | None:
        """The bounty that each player starts with, where a record gives it."""
        typed = [fact.bounty for fact in self._event.typed] + [self._series.typed("bounty")]
        found = next(filter(None, [*typed, self._event.term("bounty"), self._listed_bounty]), None)
        # Winamax's older summaries give the buy-in without the bounty, and its hands give it with.
        prices = [fact.buy_in for fact in self._event.stated if fact.buy_in and fact.source != "typed"]
        if not found and self._event.site == "winamax" and prices:
            found = max(prices) - min(prices)
        return found / 100 if found else None

    @cached_property
    def bounty(self) -> float:
        """Half of an entry, unless the fee or the prize pool shows otherwise."""
        if not self.bounty_kind:
            return 0.0
        if self.stated_bounty:
            return self.stated_bounty
        if not self._entry:
            return self.prize_pool / self._field.entrants
        if (hidden := (self.stated("fee") or 0) / 100 - self._fee) > 0:
            return float(hidden)
        if self._event.site == "winamax":  # whose count of players leaves out re-entries
            return self._entry / 2
        if self._series.bounty and not self._event.entrants:
            return self._series.bounty / 100
        pool, entrants = self.stated("prize_pool"), self._event.entrants
        rest = self._entry - pool / 100 / entrants if pool and entrants else 0
        return rest if self._entry / 4 <= rest <= self._entry * 3 / 4 else self._entry / 2

    @cached_property
    def prize_pool(self) -> float:
        """Without the bounties."""
        entrants, pool = self._field.entrants, (self.stated("prize_pool") or 0) / 100
        if self.in_percent:
            return 100.0
        if not self._entry:
            return pool or sum(self.stated_payouts) or entrants * (self.stated_bounty or 0)
        share = max(1 - self.bounty / self._entry, 0.0)
        if not pool:
            return entrants * self._entry * share
        # GGPoker's pools, and Winamax's older ones, hold the bounties.
        typed = any(fact and fact.prize_pool for fact in (*self._event.typed, self._series.rule))
        whole = self._event.site in ("ggpoker", "winamax") and pool >= 0.99 * entrants * self._entry
        return pool * share if whole and not typed else pool

    @cached_property
    def stated_payouts(self) -> tuple[float, ...]:
        if own := self._event.payouts:
            return tuple(each / 100 for each in own)
        typed, pool = self._series.typed("payouts") or (), self._event.term("prize_pool")
        scale = pool / sum(typed) if typed and pool and not self.bounty_kind else 1
        return tuple(each * scale / 100 for each in typed[: self._field.entrants])

    @cached_property
    def payouts(self) -> tuple[float, ...]:
        if self.stated_payouts:
            return self.stated_payouts
        series, entrants = self._series, self._field.entrants
        told = self.stated("paid_places") or self._event.is_spin
        if series.payouts and series.entrants == entrants and not told and not self.in_percent:
            return tuple(each / 100 for each in series.payouts)
        return tuple((self.prize_pool * self._shares()).tolist())

    @cached_property
    def paid_is_certain(self) -> bool:
        """Whether the number of paid places is stated, or follows from the rules of a small event."""
        small = self._field.entrants <= max(self._event.hands[0].table_size, 10)
        return bool(
            self.stated_payouts
            or self.stated("paid_places")
            or small
            or BATTLE_ROYALE.search(self._event.words)
        )

    def _shares(self) -> Numbers:
        event, entrants, paid = self._event, self._field.entrants, self.stated("paid_places")
        if event.is_spin and not paid:
            pool, price = self.stated("prize_pool"), self.stated("buy_in")
            multiple = pool / price if pool and price else 0
            return np.array(next(shares for most, shares in _SPIN_SHARES if multiple <= most))
        if BATTLE_ROYALE.search(event.words) and not paid:
            return np.array(_BATTLE_ROYALE_SHARES)
        if _DOUBLE_OR_NOTHING.search(event.words):
            return _equal_shares(paid or entrants // 2)
        if event.kind == "satellite":
            return _equal_shares(min(paid or self._seats, entrants - 1))
        return self._curves.shares(entrants, self._paid_places(paid))

    def _paid_places(self, stated: int | None) -> int:
        """The usual number, moved as little as will fit the finishes that the records name."""
        finishes = [
            *self._event.outcomes,
            *(each for each in self._event.summaries if each.site != "ggpoker"),
        ]
        paid = [fact.place for fact in finishes if fact.place and (fact.prize or fact.ticket)]
        unpaid = [fact.place - 1 for fact in finishes if fact.place and fact.prize == 0 and not fact.ticket]
        usual = self._curves.paid_places(self._field.entrants)
        return stated or max([1, min([usual, *unpaid]), *paid])

    @cached_property
    def _seats(self) -> float:
        """How many tickets a satellite's pool buys. What is left over goes to the next place."""
        ticket, promised = ticket_price(self._event) / 100, promised_seats(self._event)
        if ticket > self._entry > 0:
            return max(self.prize_pool / ticket, promised, 1)
        return promised or max(self._field.entrants // self._curves.entries_per_ticket, 1)

    @cached_property
    def _price(self) -> float:
        typed = [fact.buy_in for fact in self._event.typed if fact.buy_in is not None]
        return max(typed or [fact.buy_in or 0 for fact in self._event.stated], default=0) / 100

    @cached_property
    def _fee(self) -> float:
        fee = self.stated("fee")
        if fee is None:
            return _USUAL_FEE * self._price
        return float(
            self._price / 10 if self.bounty_kind and fee / 100 > LARGEST_FEE * self._price else fee / 100
        )

    @cached_property
    def _entry(self) -> float:
        """What each entry adds to the prizes and the bounties."""
        return max(self._price - self._fee, 0.0)

    @cached_property
    def _listed_bounty(self) -> int:
        listed = (seat["bounty"] for hand in self._event.hands for seat in hand.news or ())
        return min(filter(None, listed), default=0)

    @cached_property
    def _knockouts_pay_nothing(self) -> bool:
        """PokerStars does not name its mystery events, but its hands tell of every bounty that is won."""
        outcomes = self._event.outcomes
        first = next((fact.hand_id for fact in outcomes if fact.prize is not None), None)
        unpaid = not any(fact.bounties for fact in outcomes if fact.hand_id == first)
        return self._event.site == "pokerstars" and bool(first) and unpaid and not self._listed_bounty


def _equal_shares(seats: float) -> Numbers:
    whole, rest = divmod(seats + 1e-9, 1)
    return np.array([1.0] * int(whole) + [rest] * (rest > 0.01)) / seats
