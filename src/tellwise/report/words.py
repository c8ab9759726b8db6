"""Numbers and names as a page spells them. A missing number is a dash."""

import math
from collections.abc import Sequence
from datetime import datetime

from tellwise.game.games import game_name
from tellwise.game.hand import Hand, Structure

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


def count(value: int, noun: str) -> str:
    return f"{value:,} {noun}{'s' * (value != 1)}"


def day(time: datetime | None) -> str:
    return f"{time.day} {time:%b %Y}" if time else MISSING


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
