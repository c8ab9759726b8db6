"""The tournament summaries of PokerStars, Winamax and GGPoker. A file may hold any number, of any of them."""

import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from typing import Any

from tellwise.errors import InputError
from tellwise.formats.amounts import AMOUNT, find_currency
from tellwise.formats.events import (
    BUY_IN,
    NEXT_DAY,
    EventFact,
    Summary,
    hundredths,
    read_buy_in,
    read_count,
    read_prize,
)
from tellwise.formats.limits import OPENING
from tellwise.formats.skips import UnreadableError, skip_for
from tellwise.formats.times import EASTERN, find_time
from tellwise.formats.transcript import tidy
from tellwise.game.draft import Draft, Skip

_START = re.compile(
    r"^(?:PokerStars Tournament #(?P<pokerstars>\d{1,30}),"
    r"|Winamax Poker - Tournament summary ?: ?.{0,200}\((?P<winamax>\d{1,30})\)"
    r"|Tournament #(?P<ggpoker>\d{1,30}), .{1,300}\s{1,9}Buy-in:)",
    re.MULTILINE | re.IGNORECASE,
)
_STANDING = re.compile(
    r"^(\d{1,8}): (.{1,80}?)(?: \[\d+\])?(?: \([^()\n]*\),|,(?!.*\),))(?: +(.*?))?(?: \([\d.,]+%\))? *$", re.M
)
_SOFT_BREAK = re.compile(r"=\n|=20(?=\n)")
_CONTROLS = re.compile(r"\x1b\[[\d;]{0,20}m|[\x00-\x08\x0b-\x1f]")
_ENTRY_AND_CASH = re.compile(rf"(.*(?:Entry|Ticket))[ ,+]*({AMOUNT})\.?")
_PLAYING = "still playing"


def recognises(text: str) -> bool:
    return _START.search(_plain(text[:OPENING])) is not None


def read(text: str, *, file_name: str = "") -> Iterator[Draft | Skip]:
    """Yield a ``Summary`` for each tournament and player, or a skip that says what is wrong with it."""
    text = _plain(text)
    starts = list(_START.finditer(text))
    requester = _find(r"requested by (.{1,80}?) [(=]", text[: starts[0].start()])
    entries: dict[tuple[str, str, str | None], list[EventFact]] = {}
    seen: set[str] = set()
    line, counted = 1, 0
    for start, end in zip(starts, [*(each.start() for each in starts[1:]), len(text)], strict=True):
        line, counted = line + text.count("\n", counted, start.start()), start.start()
        if (block := text[start.start() : end].strip()) in seen:
            continue
        seen.add(block)
        site = str(start.lastgroup)
        fact = EventFact(site=site, tournament_id=start[site], source="summary", player=requester, line=line)
        try:
            _SITES[site](fact, block + "\n")
        except InputError as error:
            yield skip_for(error, line=line)
        else:
            entries.setdefault((site, fact.tournament_id, fact.player), []).append(fact)
    for (site, _, _), facts in entries.items():
        for fact in [_all_entries(facts)] if site == "winamax" else facts:
            detail = "This is a tournament summary, which lists results and no hands."
            yield Summary("no_hands", detail, line=fact.line, fact=fact)


def _plain(text: str) -> str:
    """A line that is not known is passed over, so no stray control character may hide one."""
    return tidy(_CONTROLS.sub("", text))


def _find(pattern: str, text: str) -> str | None:
    """Return the first group where a line starts with the pattern, or holds it if it is in lower case."""
    found = re.search(pattern if pattern[0].islower() else f"^{pattern}", text, re.MULTILINE | re.IGNORECASE)
    return found[1].strip() if found else None


def _set(fact: EventFact, fields: dict[str, Any]) -> None:
    for name, value in fields.items():
        setattr(fact, name, value)


def _read_head(fact: EventFact, text: str, buy_in: dict[str, Any] | None, **zone: Any) -> None:
    """Read what the three sites word alike."""
    started = _find(r"Tournament started[ -]*(.*)", text)
    if started is None or buy_in is None:
        raise UnreadableError("incomplete", "The tournament summary lacks its buy-in or its start.")
    _set(fact, buy_in)
    fact.time = find_time(started.rpartition("[")[2], **zone)
    fact.entrants = read_count(_find(r"([\d,.]+) players", text) or _find(r"Registered players ?:(.*)", text))
    if pool := _find(r"(?:Total Prize Pool|Prizepool) ?:(.+)", text):
        fact.currency = fact.currency or find_currency(pool) or None
        fact.prize_pool = read_prize(re.sub(r" [A-Z]{3}$", "", pool), fact.currency)[0] or None
    fact.place = read_count(
        _find(r"You finished (?:the tournament )?in ([\d,. ]+)(?:st|nd|rd|th) place", text)
    )


def _pokerstars(fact: EventFact, text: str) -> None:
    """The summary lists every entry, and tells which is yours only by your place."""
    text = _SOFT_BREAK.sub("", text) if "=20\n" in text else text  # an e-mail's source
    buy_in = _find(rf"(?:Buy-In: ?|(?=Freeroll)){BUY_IN}", text)
    _read_head(fact, text, None if buy_in is None else read_buy_in(buy_in), zone=EASTERN)
    fact.kind = (
        "satellite" if _find(r"((?:Freeroll )?(?:Super )?Satellite|Target Tournament)", text) else None
    )
    fact.bounty = fact.bounty or _unnamed_bounty(fact)
    target = _find(rf"Target Tournament #\d+ Buy-In: ?{BUY_IN}", text)
    standings = [(int(place), name, prize) for place, name, prize in _STANDING.findall(text)]
    fact.currency = fact.currency or find_currency(" ".join(row[2] for row in standings[:20])) or None

    def worth(prize: str) -> tuple[int, str | None]:
        if "qualified" not in prize:
            return read_prize(prize, fact.currency) if prize else (0, None)
        seat = read_buy_in(target or "")
        return seat["buy_in"] if seat.get("currency") == fact.currency else 0, "Seat in the target tournament"

    if len(standings) >= (fact.entrants or 1) and all(row[2] != _PLAYING for row in standings):
        fact.payouts = [value for _, _, prize in standings if (value := worth(prize)[0])] or None
    out = _find("(You finished)", text)
    if "you did not play" in text or not (out or _PLAYING in text):  # it was only watched
        fact.entries = 0
        return
    tied = [name for place, name, _ in standings if place == fact.place]
    fact.player = fact.player or _find(r"Dear (.*),", text) or (tied[0] if len(tied) == 1 else None)
    own = [row for row in standings if row[1] == fact.player or (not fact.player and row[0] == fact.place)]
    fact.entries = 1 + (read_count(_find(r"You made (\d+) re-entr", text)) or 0)
    if rebuys := _find(rf"You made \d+ (?:rebuy|addon).* for a total of ({AMOUNT})", text):
        fact.rebuys = hundredths(rebuys)
    if bounties := _find(rf"You collected \d+ bount.* for a total of ({AMOUNT})", text):
        fact.bounties = hundredths(bounties)
    if out and not standings:  # the message that comes when you are paid
        award = _find(rf"an? ({AMOUNT}) award has been", text)
        fact.prize = hundredths(award) if award else None
    # Whoever is out while others may still enter has no place yet, and is not paid.
    elif out and (own or not fact.place) and all(prize != _PLAYING for _, _, prize in own):
        won = [worth(prize) for _, _, prize in own[: None if fact.player else 1]]
        fact.prize = sum(value for value, _ in won)
        fact.ticket = next((ticket for _, ticket in won if ticket), None)


def _unnamed_bounty(fact: EventFact) -> int | None:
    """Older summaries count the bounty in the buy-in. It shows as what each entry left out of the pool."""
    if not (fact.buy_in and fact.prize_pool and fact.entrants and fact.entrants > 3):  # a spin draws its pool
        return None
    stake, (pooled, odd) = fact.buy_in - (fact.fee or 0), divmod(fact.prize_pool, fact.entrants)
    return stake - pooled if not odd and stake / 4 <= pooled <= stake * 0.9 else None


def _winamax(fact: EventFact, text: str) -> None:
    """One block tells of one entry."""
    text = text.replace("\ufffd", "€")
    buy_in = _find(rf"Buy-In ?: ?{BUY_IN}", text)
    _read_head(fact, text, None if buy_in is None else read_buy_in(buy_in))
    fact.name, fact.player = _find(r"summary ?: ?(.*)\(\d+\)", text), _find(r"Player ?:(.*)", text)
    fact.kind = (
        " ".join(filter(None, (_find(r"Mode ?: ?(sng|tt)", text), _find(r"type ?: ?(\w+)", text)))) or None
    )
    fact.entries, fact.currency = 1, fact.currency or "EUR"
    for extra in ("rebuy", "addon"):
        count, cost = (
            _find(rf"Your {extra}s ?:(.*)", text),
            _find(rf"{extra.title()} cost ?: ?{BUY_IN}", text),
        )
        if count and cost:
            fact.rebuys = (fact.rebuys or 0) + (read_count(count) or 0) * read_buy_in(cost)["buy_in"]
    if fact.place:
        fact.prize = 0
        for part in filter(None, (_find(r"You won (.*)", text) or "").split(" + ")):
            if bounty := re.fullmatch(rf"Bounty ({AMOUNT})", part.strip(), re.IGNORECASE):
                fact.bounties = hundredths(bounty[1])
            else:
                value, ticket = read_prize(part, fact.currency)
                fact.prize, fact.ticket = fact.prize + value, fact.ticket or ticket
    if "doubleornothing" in (fact.kind or "") and fact.prize_pool and (paid := (fact.entrants or 0) // 2):
        fact.payouts = [fact.prize_pool // paid] * min(paid, 100)


def _all_entries(blocks: list[EventFact]) -> EventFact:
    """Join the blocks of one player's entries. The last tells how the event ended."""
    last = blocks[-1]
    # A block without a place was only saved early, and two with the same place tell of the same entry.
    earlier = {block.place: block for block in blocks if block.place not in (None, last.place)}.values()
    last.entries = 1 + len(earlier)
    for name in ("rebuys", "bounties", "prize"):
        if (gained := sum(getattr(block, name) or 0 for block in earlier)) and last.prize is not None:
            setattr(last, name, gained + (getattr(last, name) or 0))
    return last


def _ggpoker(fact: EventFact, text: str) -> None:
    """What was received includes bounties, which are not told apart."""
    buy_in = _find(r"Buy-in:(.{1,100})", text) or ""
    # The parts may have three decimals, which anywhere else would be thousands.
    parts = [
        Decimal(part.replace(",", "")) for part in re.findall(r"[0-9][0-9,]{0,17}(?:\.[0-9]{1,8})?", buy_in)
    ]
    _read_head(fact, text, read_buy_in(buy_in, parts=parts), zone=None)
    fact.name = _find(r"Tournament #\d+, (.{1,200}),", text)
    fact.player = _find(r"[\d,]+(?:st|nd|rd|th) : (.{1,80}?),", text) or "Hero"
    fact.entries = 1 + (read_count(_find(r"You (?:made|have re-entered) (\d+) ", text)) or 0)
    received = _find(r"received a total of (.+)", text) or _find(
        r"[\d,]+(?:st|nd|rd|th) : .{1,80}?, (.+)", text
    )
    # Cash that comes with an entry to another event or day follows it, as in "$0 Entry$11.25".
    cash = None
    if both := _ENTRY_AND_CASH.fullmatch(received or ""):
        received, cash = both.groups()
    if "advanced to" in text:
        cash = cash or (received if re.fullmatch(rf"{AMOUNT}\.?", received or "") else None)
        fact.place, fact.prize, fact.ticket = None, 0, NEXT_DAY
    elif received and fact.place:
        worthless = re.fullmatch(r"0 chips\.?", received)
        fact.prize, fact.ticket = (0, None) if worthless else read_prize(received, fact.currency)
    if fact.prize is not None:
        fact.bounties = read_prize(cash, fact.currency)[0] if cash else 0


_SITES: dict[str, Callable[[EventFact, str], None]] = {
    "pokerstars": _pokerstars,
    "winamax": _winamax,
    "ggpoker": _ggpoker,
}
