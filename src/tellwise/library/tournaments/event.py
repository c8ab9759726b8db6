"""Joining the facts and the hands of one tournament.

What the user typed counts most, then the summary, then what hands say of a finish, then their headers.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from functools import cached_property
from typing import Any

from tellwise.formats.events import LATER_DAY, NEXT_DAY, NO_BOUNTY, POINTS, SATELLITE, EventFact
from tellwise.library.tournaments.checks import contradictions, lacks_bounty, payout_problem
from tellwise.library.tournaments.hands import PlayedHand
from tellwise.library.tournaments.tournament import Tournament

_SPIN = re.compile(r"\bspin|expresso|twister|\bblast\b|jackpot sit", re.IGNORECASE)
_KNOCKOUT = re.compile(r"knockout|bounty|mystery|\bp?ko\b|\bkill", re.IGNORECASE)
UNTOLD_BOUNTIES = (
    "The summary does not tell of bounties won, so they are unknown until you import the event's hands "
    "or type them."
)
LARGEST_FEE = 0.2
"""Where more than this share of a buy-in is listed as its fee, the bounty is part of that."""
_SPIN_PLAYERS = 3
_WINNER_TAKES_ALL_UP_TO = 5
"""A spin's prize pool in buy-ins, up to which no site pays the second place."""
_ROUND = re.compile(r"[1-9](?:0|[0-9]0|[0-9]5?00+)")
_FIRST_LEVELS = 2
_EMPTY_SEATS = 3
_LATE_LEVEL = 8
"""From here on, a table that is less than half full is no longer one that is filling up."""


class Event:
    """All that a library holds of one tournament, with its hands in time order."""

    def __init__(
        self, site: str, tournament_id: str, facts: Iterable[EventFact], hands: Sequence[PlayedHand]
    ) -> None:
        self.site, self.tournament_id, self.hands = site, tournament_id, hands
        by_source: dict[str, list[EventFact]] = {"typed": [], "summary": [], "outcome": [], "hands": []}
        for fact in facts:
            by_source[fact.source].append(fact)
        self.typed = [fact for fact in by_source["typed"] if not fact.hand_id]
        self.typed_left = {fact.hand_id: fact.players_left for fact in by_source["typed"] if fact.hand_id}
        self.summaries = sorted(by_source["summary"], key=_completeness, reverse=True)
        self.headers = sorted(by_source["hands"], key=lambda fact: (fact.prize is None, str(fact.time)))
        outcomes = {
            (fact.hand_id, fact.player): fact for fact in by_source["outcome"]
        }  # a hand may come twice
        self.outcomes = sorted(outcomes.values(), key=lambda fact: (str(fact.time), fact.hand_id or ""))
        self.stated = [*self.typed, *self.summaries, *self.headers]

    def term(self, name: str) -> Any:
        """Return what the best source says of the event as a whole."""
        return _first(self.stated, name)

    @cached_property
    def start(self) -> datetime | None:
        """GGPoker's summaries name no zone, while that of its hands can be worked out."""
        first = self.hands[0].time if self.hands else None
        start: datetime | None = self.term("time")
        return first or start if self.site == "ggpoker" else start or first

    @cached_property
    def players(self) -> list[str | None]:
        """Those whose records these are. None stands for the nameless owner of a summary."""
        played = [fact for fact in self.summaries if fact.entries]
        names = {fact.player for fact in (*played, *self.headers)} | {hand.hero for hand in self.hands}
        return [*sorted(name for name in names if name is not None)] or [None] * bool(played)

    @cached_property
    def is_spin(self) -> bool:
        """PokerStars does not name its spins. They are three players, whose prize pool is drawn."""
        if _SPIN.search(self.words) or self.term("buy_in") == 0:
            return bool(_SPIN.search(self.words))
        if self.term("name") or self.site != "pokerstars":
            return False
        stakes = _SPIN_PLAYERS * ((self.term("buy_in") or 0) - (self.term("fee") or 0))
        won = sum(fact.prize or 0 for fact in self.outcomes)
        if stakes and stakes == (self.term("prize_pool") or won):
            return False
        if entrants := self.term("entrants"):
            return bool(entrants == _SPIN_PLAYERS)
        tables = {(hand.table_size, hand.chips) for hand in self.hands}
        whole = len(tables) == 1 and self.hands[0].even and self.hands[0].players == _SPIN_PLAYERS
        return whole and self.hands[0].table_size == _SPIN_PLAYERS

    @cached_property
    def total_chips(self) -> float | None:
        """All chips in play, if some hand is known to have seated everyone who was left."""
        for hand in reversed(self.hands):
            if self._one_table or self.players_left_at.get(hand.hand_id) == hand.players:
                return max(each.chips for each in self.hands) if self._one_table else hand.chips
        last = self.hands[-1] if self.hands else None
        if last and last.level >= _LATE_LEVEL and last.players < (last.table_size + 1) // 2:
            return last.chips if last.chips == max(hand.chips for hand in self.hands) else None
        return None

    @cached_property
    def players_left_at(self) -> dict[str, int]:
        """The players left as a hand began, for the hands in which someone took a known place."""
        left: dict[str, int] = {}
        for fact in self.outcomes:
            if fact.place and fact.hand_id:
                left[fact.hand_id] = max(fact.place, left.get(fact.hand_id, 2))
        for player in self.players:
            place, own = _first(self._own(self.summaries, player), "place"), self.hands_of(player)
            if place and own and (own[-1].bust or own[-1].survivors == 1):
                last = own[-1]
                left.setdefault(last.hand_id, place + last.players - 1 - last.outlasted_by * last.bust)
        return left | {hand_id: count for hand_id, count in self.typed_left.items() if count}

    @cached_property
    def entrants(self) -> int | None:
        first = self.hands[0] if self.hands else None
        all_seated = first and first.even and first.chips == self.total_chips
        return self.term("entrants") or (first.players if first and all_seated else None)

    @cached_property
    def starting_stack(self) -> float | None:
        """As stated, or else the first stack on record if it is a round number."""
        first = next((hand for hand in self.hands if hand.hero or hand.even), None)
        if (stated := self.term("starting_stack")) or not first or self.is_later_day:
            return stated and float(stated)
        stacks = [first.stack] if first.hero else [first.chips / first.players]
        if first.level <= _FIRST_LEVELS:  # the first hands may be missing
            stacks += [seat["stack"] for seat in first.news or () if not first.even]
        round_ones = [stack for stack in stacks if _ROUND.fullmatch(f"{stack:.10g}")]
        return next((stack for stack in round_ones if stack == stacks[0] or stacks.count(stack) > 1), None)

    @cached_property
    def is_later_day(self) -> bool:
        return LATER_DAY.search(self.term("name") or "") is not None

    @cached_property
    def counted_entrants(self) -> int | None:
        """As stated, or else the starting stacks that make up the chips of its final table."""
        if self.entrants or not (self.total_chips and self.starting_stack) or self.has_rebuys:
            return self.entrants
        return max(round(self.total_chips / self.starting_stack), 2)

    @cached_property
    def has_rebuys(self) -> bool:
        return any(fact.rebuys or fact.unpriced for fact in (*self.summaries, *self.outcomes))

    @cached_property
    def payouts(self) -> tuple[int, ...]:
        """Each paid place's prize, in hundredths; empty unless all are known and possible."""
        payouts = self.term("payouts") or self._payouts_seen()
        return () if payout_problem(payouts, self.entrants) else tuple(payouts)

    def hands_of(self, player: str | None) -> list[PlayedHand]:
        return [hand for hand in self.hands if hand.hero is not None and hand.hero == player]

    @cached_property
    def priced(self) -> list[EventFact]:
        """The statements whose buy-in is whole, the best first.

        Winamax's older summaries may leave the bounty out of it, unless their fee is so large as to hold it.
        """
        return [
            fact
            for fact in self.stated
            if fact.buy_in is not None
            and not (fact.source == "summary" and lacks_bounty(fact) and not _bounty_in_fee(fact))
        ]

    def result_of(
        self, player: str | None, *, usual_currency: str | None = None, prices: Mapping[str, int] = {}
    ) -> Tournament:
        """Return the event with this player's result. A freeroll without a currency gets the usual one.

        ``prices`` are those of the site's events, by their names in lower case.
        """
        hands = self.hands_of(player)
        outcomes = [fact for fact in self.outcomes if fact.player == player]
        typed, summary = self._own(self.typed, player), self._own(self.summaries, player)[:1]
        finish = self._finish(outcomes, hands)
        told = [*typed, *summary, *finish, *self._own(self.headers, player)]
        place = _first(told, "place") or self._place_at_final_table(hands)
        prize, source = self._prize(told, place)
        ticket = None if source == "typed" else _first(told, "ticket")
        if ticket and not prize and ticket != NEXT_DAY and not POINTS.search(ticket):
            prize = 0 if "freeroll" in ticket.lower() else prices.get(ticket.lower())
        rebuys = _first(told[: len(typed) + len(summary)], "rebuys")
        unpriced = sum(fact.unpriced or 0 for fact in outcomes) if rebuys is None else 0
        if _first(typed, "rebuys") is None:
            rebuys = rebuys or sum(fact.rebuys or 0 for fact in outcomes) or _first(told, "rebuys") or 0
        bounties = self._bounties(typed, summary, outcomes, hands)
        rebought = rebuys or any(fact.unpriced for fact in outcomes)
        entries = _first(summary, "entries") or 1 + (0 if rebought else sum(hand.bust for hand in hands[:-1]))
        buy_in = _first(self.priced, "buy_in")
        cost = None if buy_in is None or unpriced else buy_in * entries + rebuys
        currency = _first([*self.stated, *self.outcomes], "currency") or (None if buy_in else usual_currency)
        alike = [fact for fact in self.stated if fact.buy_in == buy_in]
        parts = max(alike, key=lambda fact: (fact.bounty is not None, fact.fee is not None), default=None)
        plural = "s" * (unpriced > 1)
        notes = {
            f"The hands show {unpriced} rebuy{plural} or add-on{plural} but no price, so the cost is unknown "
            "until you type what the rebuys came to.": unpriced,
            "The summary's buy-in may lack the bounty, so the cost is unknown until you import the hands "
            "or type the buy-in.": summary and buy_in is None,
            f"The prize, {ticket}, has no stated value, so it is unknown until you type one.": (
                ticket and prize is None
            ),
            UNTOLD_BOUNTIES: bounties is None,
        }
        return Tournament(
            site=self.site,
            tournament_id=self.tournament_id,
            player=player,
            name=self.term("name") or f"Tournament #{self.tournament_id}",
            kind=self.kind,
            start=self.start,
            currency=currency,
            buy_in=_money(buy_in),
            fee=_money(parts.fee) if parts else None,
            bounty=_money(parts.bounty) if parts and parts.bounty and not self.is_spin else None,
            entries=entries,
            rebuys=rebuys / 100,
            entrants=self.entrants,
            prize_pool=_money(self.term("prize_pool")),
            payouts=tuple(each / 100 for each in self.payouts),
            place=place,
            prize=_money(prize),
            ticket=ticket,
            bounties=_money(bounties),
            cost=_money(cost),
            profit=None
            if cost is None or prize is None or bounties is None
            else (prize + bounties - cost) / 100,
            source=source,
            hands=len(hands),
            notes=tuple(note for note, applies in notes.items() if applies),
            problems=tuple(contradictions(summary[0], self.headers, finish, hands)) if summary else (),
        )

    def _bounties(
        self,
        typed: list[EventFact],
        summary: list[EventFact],
        outcomes: list[EventFact],
        hands: list[PlayedHand],
    ) -> int | None:
        """PokerStars' hands tell of every bounty, and its older summaries of none."""
        if (stated := _first([*typed, *summary], "bounties")) is not None:
            return int(stated)
        silent = self.site == "pokerstars" and not hands and any(fact.bounty for fact in summary)
        if silent or any(map(lacks_bounty, summary)):
            return None
        return sum(fact.bounties or 0 for fact in outcomes)

    def _own(self, facts: Iterable[EventFact], player: str | None) -> list[EventFact]:
        """A fact without a name is the player's, if there is only one."""
        names = (player, None) if len(self.players) == 1 else (player,)
        return [fact for fact in facts if fact.player in names and fact.entries != 0]

    def _finish(self, outcomes: list[EventFact], hands: list[PlayedHand]) -> list[EventFact]:
        """The last word of the hands on the player's finish, unless they entered again after it."""
        last = [fact for fact in outcomes if fact.prize is not None][-1:]
        played_on = last and hands and last[0].time and hands[-1].time and hands[-1].time > last[0].time
        return [] if played_on else last

    def _prize(self, told: list[EventFact], place: int | None) -> tuple[int | None, str | None]:
        typed_terms = [fact for fact in told if fact.source == "typed"]
        if place and self.payouts and _first(typed_terms, "prize") is None:
            paid = self.payouts[place - 1] if place <= len(self.payouts) else 0
            # Payouts may be typed only in part, and GGPoker's prizes hold the bounties too.
            mixed = self.site == "ggpoker" and self.kind == "knockout"
            if _first(typed_terms, "place") or (_first(self.typed, "payouts") and paid and not mixed):
                return paid, "typed"
        for fact in told:
            if fact.prize is not None:
                return fact.prize, "hands" if fact.source == "outcome" else fact.source
        typed = _first(self.typed, "payouts")
        if place and self.payouts and (typed or self.outcomes):
            return (
                self.payouts[place - 1] if place <= len(self.payouts) else 0
            ), "typed" if typed else "hands"
        return None, None

    def _place_at_final_table(self, hands: list[PlayedHand]) -> int | None:
        if not hands or (last := hands[-1]).chips != self.total_chips:
            return None
        return last.outlasted_by + 1 if last.bust else 1 if last.survivors == 1 else None

    def _payouts_seen(self) -> list[int]:
        """The prizes of the places that the records name, if those are all that were paid."""
        finishes = [*self.outcomes, *(fact for fact in self.summaries if not fact.bounty)]
        paid = {fact.place: fact.prize for fact in finishes if fact.place and fact.prize is not None}
        payouts: list[int] = []
        while paid.get(len(payouts) + 1):
            payouts.append(paid[len(payouts) + 1])
        pool, buy_in = self.term("prize_pool"), self.term("buy_in")
        if payouts and (paid.get(len(payouts) + 1) == 0 or sum(payouts) == pool):
            return payouts
        small = self.is_spin and self.entrants == _SPIN_PLAYERS and pool and buy_in
        takes_all = paid.get(2) == 0 or (small and pool <= _WINNER_TAKES_ALL_UP_TO * buy_in)
        return [pool] if pool and takes_all else []

    @cached_property
    def words(self) -> str:
        return " ".join(filter(None, (text for fact in self.stated for text in (fact.name, fact.kind))))

    @cached_property
    def _one_table(self) -> bool:
        entrants = self.term("entrants")
        if entrants or self.is_spin or not self.hands:
            return self.is_spin or bool(entrants and any(hand.players >= entrants for hand in self.hands))
        # In a larger field, newcomers would have filled the seats.
        first, last = self.hands[0], self.hands[-1]
        closed = first.even and all(hand.chips == first.chips for hand in self.hands)
        return closed and last.players <= first.players - _EMPTY_SEATS

    @cached_property
    def kind(self) -> str:
        fits = {
            "spin": self.is_spin,
            "satellite": SATELLITE.search(self.words),
            "freeroll": self.term("buy_in") == 0,
            "knockout": NO_BOUNTY not in self.words and (self.term("bounty") or _KNOCKOUT.search(self.words)),
            "sit and go": "sng" in self.words.split() or 0 < (self.entrants or 0) <= 10,
        }
        return next((kind for kind, fit in fits.items() if fit), "regular")


def _bounty_in_fee(fact: EventFact) -> bool:
    return (fact.fee or 0) > LARGEST_FEE * (fact.buy_in or 0)


def _first(facts: Iterable[EventFact], name: str) -> Any:
    return next((value for fact in facts if (value := getattr(fact, name)) is not None), None)


def _completeness(fact: EventFact) -> tuple[int, ...]:
    """Of several summaries of one event, the one that was saved last tells most."""
    known = fact.prize is not None, fact.place is not None, fact.payouts is not None
    return fact.entries or 0, *known, fact.entrants or 0, fact.prize or 0, fact.place or 0


def _money(hundredths: int | None) -> float | None:
    return None if hundredths is None else hundredths / 100
