"""Numbers and names as a page spells them. A missing number is a dash."""

import math
from collections.abc import Callable, Sequence
from datetime import UTC, date, datetime, timedelta
from typing import Any

from tellwise.game.games import game_name
from tellwise.game.hand import Hand, Structure
from tellwise.library.filter import EVERY_HAND, StatFilter
from tellwise.library.filter_text import CHIPS, PLAY_MONEY
from tellwise.library.local_time import local

MISSING = "–"

_CURRENCY_SIGNS = {"USD": "$", "EUR": "€", "GBP": "£"}
_OWN_SPELLING = "PokerStars GGPoker iPoker IRC PokerNow WPN CoinPoker ACPC PHH partypoker PokerBros"
_SITE_NAMES = {name.lower(): name for name in _OWN_SPELLING.split()}
_SITE_NAMES |= {"888": "888poker", "fulltilt": "Full Tilt", "runitoncepoker": "Run It Once"}


def number(value: float | None, digits: int = 0, *, sign: str = "") -> str:
    if value is None or not math.isfinite(value):
        return MISSING
    sign = sign if round(value, digits) else ""
    return f"{value:{sign}z,.{digits}f}".replace("-", "−")


def signed(value: float | None, digits: int = 1) -> str:
    return number(value, digits, sign="+")


def percent(share: float | None, digits: int = 0) -> str:
    return MISSING if share is None or math.isnan(share) else f"{number(100 * share, digits)}%"


def short(value: float, digits: int = 1) -> str:
    """Spell a number without trailing zeros: 2.5, 100."""
    text = number(value, digits)
    return text.rstrip("0").rstrip(".") if "." in text else text


def money(amount: float | None, currency: str, *, sign: str = "+") -> str:
    """Spell an amount as in "−€12.50". Chips and play money show cents only where they have any."""
    if amount is None:
        return MISSING
    whole = currency in (CHIPS, PLAY_MONEY, "") and (abs(amount) >= 1000 or round(amount, 2) % 1 == 0)
    text = number(amount, 0 if whole else 2, sign=sign)
    digits = text.lstrip("+−")
    return text.removesuffix(digits) + _CURRENCY_SIGNS.get(currency, "") + digits


def known_money(amount: float | None, currency: str | None, *, sign: str = "+") -> str:
    return "unknown" if amount is None else money(amount, currency or "", sign=sign)


def roi(share: float | None) -> str:
    return MISSING if share is None else f"{signed(100 * share, 0)}%"


def finish(place: int | None, entrants: int | None) -> str:
    """Spell a place as in "22nd of 180"."""
    if place is None:
        return "unknown"
    ending = "th" if place % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(place % 10, "th")
    return f"{place:,}{ending}{f' of {entrants:,}' if entrants else ''}"


def account(currency: str, site: str | None) -> str:
    """Name a kind of money, as in "EUR" or "PokerNow chips"."""
    kind = {PLAY_MONEY: "play money", "unknown": "in an unknown currency"}.get(currency, currency)
    return f"{site_name(site)} {kind}" if site else currency


def clock(time: datetime) -> str:
    return f"{day(time)}, {hour(time)}"


def hour(time: datetime) -> str:
    return f"{local(time):%H:%M}"


def month(time: datetime) -> str:
    return f"{local(time):%B %Y}"


def zone(time: datetime) -> str:
    """Name the user's zone at a time, as in "UTC+2", for a file that others may read."""
    offset = f"{local(time):%z}"
    return "UTC" + f"{int(offset[:3]):+}{f':{offset[3:5]}'.removesuffix(':00')}".removesuffix("+0")


def duration(hours: float | None) -> str:
    if hours is None:
        return MISSING
    whole, minutes = divmod(round(60 * hours), 60)
    return f"{hours:,.0f} h" if whole >= 100 else f"{whole} h {minutes:02} min" if whole else f"{minutes} min"


def conditions(where: StatFilter) -> list[str]:
    """Say in a few words what each condition of a filter asks for."""

    def span(limits: tuple[float, float], unit: str) -> str:
        low, high = map(short, limits)
        return f"{low if low == high else f'{low}+' if high == MISSING else f'{low} to {high}'} {unit}"

    def moment(time: date, *, before: bool = False) -> str:
        time = time if isinstance(time, datetime) else datetime(time.year, time.month, time.day, tzinfo=UTC)
        spell = day if local(time).time() == datetime.min.time() else clock
        return spell(time - timedelta(microseconds=before))

    said: dict[str, Callable[[Any], str]] = {
        "site": site_name,
        "tournament": lambda yes: "tournaments" if yes else "cash games",
        "play_money": lambda yes: "play money" if yes else "no play money",
        "currency": lambda code: f"in {code}",
        "structure": game_name,
        "stakes": lambda blinds: "big blind " + " or ".join(f"{each:g}" for each in blinds),
        "since": lambda time: f"from {moment(time)}",
        "until": lambda time: f"to {moment(time, before=True)}",
        "table_size": lambda sizes: span(sizes, "seats"),
        "players": lambda sizes: span(sizes, "dealt in"),
        "positions": ", ".join,
        "stack_bb": lambda depths: span(depths, "bb deep"),
        "stage": lambda stage: f"stage: {stage}",
        "cards": str,
        "raises": lambda raises: f"{count(raises, 'raise')}{' or more' * (raises == 3)} before the flop",
        "street": lambda street: f"saw the {street.name.lower()}",
        "line": str,
        "pot_bb": lambda pots: span(pots, "bb in the pot"),
        "showdown": lambda _: "at showdown",
    }
    return [
        say(value)
        for name, say in said.items()
        if (value := getattr(where, name)) != getattr(EVERY_HAND, name)
    ]


def count(value: int, noun: str) -> str:
    return f"{value:,} {noun}{'s' * (value != 1)}"


def listed(names: Sequence[str], *, most: int = 8) -> str:
    """Such as ``A, B and C``, or ``A, B and 5 more``."""
    *others, last = [*names[: most - 1], f"{len(names) - most + 1:,} more"] if len(names) > most else names
    return f"{', '.join(others)} and {last}" if others else last


def hands_and_summaries(hands: int, summaries: int) -> str:
    both = [count(hands, "hand"), f"{summaries:,} tournament summar{'y' if summaries == 1 else 'ies'}"]
    return " and ".join(both[bool(summaries and not hands) : 1 + bool(summaries)])


def day(time: datetime | None) -> str:
    return f"{local(time).day} {local(time):%b %Y}" if time else MISSING


def days(times: Sequence[datetime | None]) -> str:
    """Spell from when to when some times in order run. Empty if none is known."""
    known = [day(time) for time in times if time]
    return " to ".join(dict.fromkeys(known[:1] + known[-1:]))


def site_name(site: str) -> str:
    return _SITE_NAMES.get(site, sentence(site))


def sentence(text: str) -> str:
    """Start with a capital, and leave the rest as it is."""
    return text[:1].upper() + text[1:]


def stakes(hand: Hand) -> str:
    """Name the game, as in "$0.25/$0.50 no-limit"."""
    limit = hand.structure == Structure.FIXED_LIMIT
    amounts = [
        hand.amount(chips)
        for chips in ((hand.min_bet, hand.big_bet) if limit else (hand.small_blind, hand.big_blind))
    ]
    digits = max(2, hand.decimals) if any(amount % 1 for amount in amounts) else 0
    sign = "" if hand.tournament else _CURRENCY_SIGNS.get(hand.currency, "")
    blinds = "/".join(f"{sign}{amount:,.{digits}f}" for amount in amounts)
    return f"{blinds} {game_name(hand.structure)}" + " tournament" * hand.tournament
