"""The conditions of a filter as people type them."""

import math
import re
from datetime import UTC, datetime, timedelta

from tellwise.errors import InputError
from tellwise.game.hand import MAX_SEATS, POSITIONS, Move
from tellwise.game.notation import MOVE_WORDS
from tellwise.library.local_time import local

SITE_CURRENCIES = PLAY_MONEY, MONEY, CHIPS = "play", "money", "chips"
"""What stands for the currency of a cash game that has none: see ``StatFilter.currency``."""
RANKS = "23456789TJQKA"

_POSITION_WORDS = {
    **{name: (name,) for name in POSITIONS},
    **dict.fromkeys(("EP", "EARLY"), tuple(name for name in POSITIONS if name.startswith("UTG"))),
    **dict.fromkeys(("MP", "MIDDLE"), ("LJ", "HJ")),
    **dict.fromkeys(("LP", "LATE"), ("CO", "BTN")),
    **dict.fromkeys(("BU", "BUTTON"), ("BTN",)),
    "CUTOFF": ("CO",),
    "BLINDS": ("SB", "BB"),
}
_AMOUNT = r"(?:\d*\.)?\d+"
# As in 0,25 and 2,50. Other commas separate stakes.
_DECIMAL_COMMA = re.compile(r"(?<![\d.])(0(?=,\d)|\d(?=,[05]0\b)),")
_MONTHS = "january february march april may june july august september october november december"
_CLOCK = re.compile(r"(.+?)[T ]+([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d))?", re.IGNORECASE)
_CURRENCY_WORDS = {
    "$": "USD",
    "€": "EUR",
    "£": "GBP",
    "PLAY": PLAY_MONEY,
    "PLAYMONEY": PLAY_MONEY,
    "MONEY": MONEY,
    "CHIPS": CHIPS,
}


def read_positions(text: str) -> tuple[str, ...]:
    words = re.findall(r"[^\s,;]+", text.upper())
    return tuple(name for word in words for name in _POSITION_WORDS.get(word, (word,)))


def read_line(text: str) -> list[Move]:
    words = re.findall(r"[^\s,/-]+", text.lower())
    if unknown := [word for word in words if word not in MOVE_WORDS]:
        raise InputError(f"{unknown[0]!r} is not a move. A line is made of fold, check, call, bet and raise.")
    return [MOVE_WORDS[word] for word in words]


def read_hole_cards(text: str) -> str:
    """Spell hole cards such as ``AhKh``, ``AKs`` or ``AK``, or any other range, in one way."""
    from tellwise.cards.range import Range  # it loads Numba, which most users of a filter do not need

    try:
        return str(Range(text))
    except InputError:
        raise InputError(f"{text!r} is not a starting hand, like AK, AKs, AhKh or 77, nor a range.") from None


def read_currency(text: str) -> str:
    bare = re.sub(r"[\s-]", "", text.upper())
    if bare not in _CURRENCY_WORDS and not re.fullmatch("[A-Z]{2,5}", bare):
        raise InputError(f"{text!r} is not a currency. Give its code, like EUR, or play, or chips.")
    return _CURRENCY_WORDS.get(bare, bare)


def read_depths(text: str) -> tuple[float, float]:
    """Read ``40-100``, ``100+`` or ``<20``, in big blinds. Both ends are included."""
    bare = re.sub(r"\s|bbs?|=", "", text.lower()).replace(",", ".").replace("to", "-")
    bare = re.sub(r"^>(.+)|^(.+)\+$", r"\1\2-", bare).replace("<", "-").replace("–", "-")
    if (match := re.fullmatch(f"({_AMOUNT})?-({_AMOUNT})?", bare)) and any(match.groups()):
        low, high = float(match[1] or 0), float(match[2] or math.inf)
        if low <= high:
            return low, high
    raise InputError(f"{text!r} is not a range of stacks in big blinds, like 40-100, 100+ or 0-20.")


def read_stakes(text: str) -> tuple[float, ...]:
    return tuple(
        _big_blind(each) for each in re.split("[,;]", _DECIMAL_COMMA.sub(r"\1.", text)) if each.strip()
    )


def _big_blind(text: str) -> float:
    bare = re.sub(r"[\s$€£]", "", text.lower())
    if buy_in := re.fullmatch(r"[np]l(\d+)|(\d+)[np]l", bare):
        return int(buy_in[1] or buy_in[2]) / 100
    if blinds := re.fullmatch(f"(?:{_AMOUNT}[/-])?({_AMOUNT})", bare):
        return float(blinds[1])
    raise InputError(f"{text!r} is not a stake. Give the blinds, like 0.25/0.50, the big blind, or NL50.")


def read_sizes(text: str) -> tuple[int, int]:
    bare = re.sub(r"[-\s]*(max|handed)$|\s", "", text.strip().lower())
    bare = {"": "2+", "hu": "2", "headsup": "2", "heads-up": "2"}.get(bare, bare)
    if match := re.fullmatch(r"(\d\d?)(?:[-–](\d\d?)|(\+))?", bare):
        low, high = int(match[1]), MAX_SEATS if match[3] else int(match[2] or match[1])
        if 2 <= low <= high <= MAX_SEATS:
            return low, high
    raise InputError(f"{text!r} is not a number of players from 2 to {MAX_SEATS}, like 6, 2-4 or 7+.")


def _year_first(text: str) -> str:
    """Respell ``30 Jul 2021``, ``30.07.2021`` or ``7/30/2021``. With slashes, its size tells the day."""
    words = re.findall(r"[a-z]+|\d+", re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", text.lower()))
    numbers = sorted(filter(str.isdigit, words), key=len, reverse=True)
    months = [
        at
        for word in words
        for at, name in enumerate(_MONTHS.split(), 1)
        if word[2:] and name.startswith(word)
    ]
    if len(months) == len(words) - len(numbers) == 1 and numbers:
        return "-".join([numbers[0], str(months[0]), *numbers[1:]])
    if not (match := re.fullmatch(r"(\d\d?)([-/.])(\d\d?)\2(\d{4})", text)):
        return text
    day, month = int(match[1]), int(match[3])
    if match[2] != "." and day != month and max(day, month) <= 12:
        raise InputError(f"In {text!r} either number could be the month. Write the year first: 2021-07-30.")
    return f"{match[4]}-{day}-{month}" if month > 12 else f"{match[4]}-{month}-{day}"


def read_period(text: str) -> tuple[datetime, datetime]:
    """The start of a year, month, day, minute or second, and that of the next, in UTC.

    They are typed by the user's clock, unless the text ends in ``Z`` or ``UTC``.
    """
    bare, in_utc = re.subn(r"(?i)(?<=\d)\s*(z|utc)$", "", " ".join(text.split()))
    start, end = (
        time if in_utc else local(time.replace(tzinfo=None)).astimezone(UTC) for time in _period(bare)
    )
    return start, end


def _period(text: str) -> tuple[datetime, datetime]:
    if clock := _CLOCK.fullmatch(text.strip()):
        midnight = _period(clock[1])[0]
        start = midnight + timedelta(hours=int(clock[2]), minutes=int(clock[3]), seconds=int(clock[4] or 0))
        return start, start + timedelta(seconds=1 if clock[4] else 60)
    match = re.fullmatch(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?)?", _year_first(text.strip()))
    try:
        year, month, day = (int(part or 1) for part in (match.groups() if match else ()))
        start = datetime(year, month, day, tzinfo=UTC)
        if match and match[3]:
            return start, start + timedelta(days=1)
        return start, (start + timedelta(days=31 if match and match[2] else 366)).replace(day=1)
    except (ValueError, OverflowError):
        raise InputError(
            f"{text!r} is not a date. Write the year first, like 2021-07-30 or 2021-07."
        ) from None


STAGES = ("early", "middle", "bubble", "in the money", "final table")
"""Of a tournament, in their order."""
_STAGE_NAMES = {"itm": "in the money", "money": "in the money", "ft": "final table", "final": "final table"}


def read_stage(text: str) -> str:
    name = " ".join(re.split(r"[\s_-]+", text.strip().lower()))
    if _STAGE_NAMES.get(name, name) not in STAGES:
        raise InputError(f"{text[:40]!r} is not a stage. Use {', '.join(STAGES[:-1])} or {STAGES[-1]}.")
    return _STAGE_NAMES.get(name, name)
