"""What hands and summaries say about tournaments. Money is in hundredths of the event's currency."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from typing import Any, Literal

from tellwise.errors import InputError
from tellwise.formats.amounts import AMOUNT, NUMBER, UNIT, find_currency, parse_amount
from tellwise.formats.grammar import Memo
from tellwise.formats.limits import LONGEST_LINE
from tellwise.game.draft import Draft, Skip
from tellwise.game.hand import MAX_CHIPS

PLAY = "play"
"""Stands for the currency of play money."""
FIXED, PROGRESSIVE, MYSTERY = "fixed-bounty", "progressive-bounty", "mystery-bounty"
"""In a fact's ``kind``, the sort of bounty, where the record or the user states it."""
NO_BOUNTY = "no-bounty"
NEXT_DAY = "Chips for the next day"
"""The ticket of a player who is through to an event's next day."""
BUY_IN = (
    rf"(?P<buy_in>Free(?:roll)?|Ticket \w+|{AMOUNT}(?:(?: ?[+/] ?|-){AMOUNT}){{0,2}}(?: ?(?:{UNIT}|FPP|SC))?)"
)
LEVEL = r"[Ll]evel:? ?(?P<level>\d{1,3}|[IVXLC]{1,9})\b"
MAX_PLAYERS = 10**7
SATELLITE = re.compile(
    r"satellite|qualif|\bsat\b|\bstep\b|ticket|\d seats?\b|\b(?:deadline|last chance|mega) to\b",
    re.IGNORECASE,
)
"""Finds the words by which a name or a kind marks a satellite."""

_AMOUNT = re.compile(AMOUNT)
POINTS = re.compile(r"FPP|\bSC\b|StarsCoin|\bPts\b")
_PRICE_IN_NAME = re.compile(rf"{UNIT}{NUMBER}(?![\d.,]*[KkM]\b|[\d.,]* (?:GTD|Gtd|Guarant))")
LATER_DAY = re.compile(r"\[(?:Final|(?:Day|Stage) [2-9])")
"""In a name, a day of an event whose buy-in was paid on an earlier one."""
_TARGET = re.compile(r"\b(?:to|for)\b.*", re.IGNORECASE)
"""In a satellite's name, the event that it leads to. A price there is not the satellite's."""
_OUTCOME_WORDS = (
    *("finished", "the tournament", "limina", "receives", " wins a"),
    *("Ranking", "Prize ", "BOUNTY PRIZE", "Rebuyin", "Addon"),
)
_ROMAN = {"I": 1, "V": 5, "X": 10, "L": 50, "C": 100}


@dataclass(slots=True, kw_only=True)
class EventFact:
    """One statement about a tournament. None is what it leaves open."""

    site: str
    tournament_id: str
    source: Literal["hands", "outcome", "summary", "typed"]
    """The headers of a file's hands; what one hand tells of one player; a summary; or the user."""
    player: str | None = None
    hand_id: str | None = None
    time: datetime | None = None
    name: str | None = None
    kind: str | None = None
    """The site's own words for the kind of event."""
    currency: str | None = None
    buy_in: int | None = None
    """The price of one entry, with ``fee`` and ``bounty``."""
    fee: int | None = None
    bounty: int | None = None
    entries: int | None = None
    rebuys: int | None = None
    """What the player paid for rebuys and add-ons."""
    unpriced: int | None = None
    """How many rebuys and add-ons the player took at a price that is not stated."""
    starting_stack: int | None = None
    entrants: int | None = None
    prize_pool: int | None = None
    paid_places: int | None = None
    players_left: int | None = None
    """As the hand ``hand_id`` began."""
    payouts: list[int] | None = None
    place: int | None = None
    prize: int | None = None
    """For the place: cash, or a ticket's stated value."""
    ticket: str | None = None
    bounties: int | None = None
    """What the player won for knockouts."""
    line: int = 0


@dataclass(slots=True, eq=False, kw_only=True)
class EventDraft(Draft):
    """A draft that can also carry what its record says about its tournament."""

    terms: Mapping[str, Any] = field(default_factory=dict)
    """Fields of ``EventFact``."""
    outcomes: list[EventFact] = field(default_factory=list)


@dataclass(frozen=True, slots=True, kw_only=True)
class Summary(Skip):
    """A tournament summary. It holds no hand, but tells a result."""

    fact: EventFact


def hundredths(amount: str | Decimal | int) -> int:
    number = parse_amount(amount) if isinstance(amount, str) else Decimal(amount)
    if not 0 <= number * 100 <= MAX_CHIPS // 1000:
        raise InputError(f"{str(amount)[:40]} is out of range.")
    return int((number * 100).to_integral_value())


def read_buy_in(text: str, *, parts: Iterable[Decimal] | None = None) -> dict[str, Any]:
    """Read ``$4.50+$4.50+$1``, ``0,09 € / 0,01 €`` or ``Freeroll`` into fields of ``EventFact``.

    Sites order the parts differently, but the fee is always the least after the first. Points and tickets
    cost no money. ``parts`` gives the amounts where the site has its own way to write them.
    """
    amounts = list(map(parse_amount, _AMOUNT.findall(text)) if parts is None else parts)
    if not amounts or POINTS.search(text):
        return {"buy_in": 0, "fee": 0}
    currency = find_currency(text) or (None if "\ufffd" in text or not any(amounts) else PLAY)
    extras = [hundredths(each) for each in sorted(amounts[1:])]
    return {
        "currency": currency,
        "buy_in": hundredths(sum(amounts, Decimal(0))),
        "fee": extras[0] if extras else None,
        "bounty": extras[1] if extras[1:] else None,
    }


def read_prize(text: str, currency: str | None) -> tuple[int, str | None]:
    """Return a prize's value, and its name unless it is cash. What is not of the currency has no value."""
    text = text.strip(" .")
    named = find_currency(text)
    comparable = not POINTS.search(text) and (not named or currency in (None, named))
    if _AMOUNT.fullmatch(text) and comparable:
        return hundredths(text), None
    price = _PRICE_IN_NAME.search(text) or re.search(rf"{NUMBER} ?{UNIT}", text)
    return hundredths(price[0]) if price and comparable else 0, text[:80]


def search_fields(patterns: Iterable[str], text: str) -> dict[str, str]:
    """Return the named groups that the patterns find in the text. Of two with one name, the first counts."""
    matches = filter(None, (_PATTERNS[pattern].search(text) for pattern in patterns))
    return {
        name: value for match in reversed(list(matches)) for name, value in match.groupdict().items() if value
    }


def outcome_lines(patterns: tuple[str, ...], text: str) -> Iterator[dict[str, str]]:
    """Yield the named groups of each line that one of the patterns matches from its start."""
    if patterns and any(map(text.__contains__, _OUTCOME_WORDS)):
        for line in text.split("\n"):
            if len(line) <= LONGEST_LINE and any(map(line.__contains__, _OUTCOME_WORDS)):
                yield search_fields([f"^{pattern}" for pattern in patterns], line)


def describe_event(draft: EventDraft, found: Mapping[str, str]) -> None:
    """Note a hand's tournament from the texts that its record gives.

    They are ``id``, ``level``, ``name``, ``buy_in``, ``pool``, ``kind``, and a title with the ``price``.
    """
    draft.tournament_id, draft.level = found.get("id", "")[:40], _LEVELS[found.get("level", "0")]
    draft.terms = _TERMS[
        "\n".join(
            found.get(key, "").replace("\n", " ") for key in ("name", "buy_in", "pool", "kind", "price")
        )
    ]
    draft.play_money |= draft.terms.get("currency") == PLAY


def outcome_of(draft: EventDraft, player: str) -> EventFact:
    """Return what the hand says of this player, to be filled in."""
    fact = next((each for each in draft.outcomes if each.player == player), None)
    if fact is None:
        fact = _fact(draft, "outcome", player=player, hand_id=draft.hand_id)
        draft.outcomes.append(fact)
    return fact


def note_outcome(draft: EventDraft, player: str, found: Mapping[str, str]) -> None:
    """Note what a hand says of a player, from texts.

    They are ``out`` (in a ``place``, or having ``won``), get a ``prize``, a ``ticket`` or a ``seat``, share a
    ``bounty`` with so many ``winners``, or pay for a ``rebuy``, which may be ``unpriced``.
    """
    fact = outcome_of(draft, player)
    currency = draft.terms.get("currency")
    if "out" in found:
        fact.place = 1 if "won" in found else read_count(found.get("place")) or fact.place
        fact.prize = fact.prize or 0
    if prize := found.get("prize") or found.get("ticket") or found.get("seat"):
        value, ticket = read_prize(prize, currency)
        fact.prize, fact.ticket = (fact.prize or 0) + value, ticket or fact.ticket
        fact.currency = currency or find_currency(prize) or None
    if bounty := found.get("bounty"):
        share = read_prize(bounty, currency)[0] // int(found.get("winners", 1))
        fact.bounties = (fact.bounties or 0) + share
    if rebuy := found.get("rebuy"):
        fact.rebuys = (fact.rebuys or 0) + read_prize(rebuy, currency)[0]
    if "unpriced" in found:
        fact.unpriced = (fact.unpriced or 0) + 1


def read_count(text: str | None) -> int | None:
    """Read a place or a number of players, which may be grouped in thousands. None for nothing or 0."""
    digits = re.sub(r"[^0-9]", "", text or "")
    if len(digits) > 20 or int(digits or 0) > MAX_PLAYERS:
        raise InputError(f"A tournament may have {MAX_PLAYERS:,} players.")
    return int(digits or 0) or None


class EventCollector:
    """Gathers the facts in one file's hands. The header that each hand repeats becomes one fact."""

    def __init__(self) -> None:
        self._headers: dict[tuple[str, str, str | None], EventFact] = {}
        self._outcomes: list[EventFact] = []

    def add(self, draft: EventDraft) -> None:
        hero = next((seat.name for seat in draft.seats if seat.hero), None)
        known = self._headers.get(key := (draft.site, draft.tournament_id, hero))
        if known is None or (draft.time and known.time and draft.time < known.time):
            self._headers[key] = _fact(draft, "hands", player=hero, **draft.terms)
        self._outcomes += draft.outcomes

    def __iter__(self) -> Iterator[EventFact]:
        return iter([*self._headers.values(), *self._outcomes])


def _fact(draft: Draft, source: Any, **fields: Any) -> EventFact:
    return EventFact(
        site=draft.site, tournament_id=draft.tournament_id, source=source, time=draft.time, **fields
    )


def _terms(texts: str) -> dict[str, Any]:
    name, buy_in, pool, kind, price = texts.split("\n")
    price = _TARGET.sub("", price) if SATELLITE.search(price) else price
    terms: dict[str, Any] = {"name": name.strip()[:200] or None, "kind": kind.strip() or None}
    if buy_in:
        terms |= read_buy_in(buy_in)
    elif "freeroll" in price.lower():
        terms |= {"buy_in": 0, "fee": 0, "currency": find_currency(price) or None}
    elif (stated := _PRICE_IN_NAME.search(price)) and not LATER_DAY.search(price):
        terms |= read_buy_in(stated[0])
    return terms | ({"prize_pool": hundredths(pool)} if pool else {})


def _level(text: str) -> int:
    if text.isdecimal():
        return int(text) if len(text) <= 3 else 0
    values = [_ROMAN.get(letter, 0) for letter in text]
    return sum(
        -value if value < after else value for value, after in zip(values, [*values[1:], 0], strict=True)
    )


_TERMS = Memo(_terms)
_LEVELS = Memo(_level)
_PATTERNS = Memo(re.compile)
