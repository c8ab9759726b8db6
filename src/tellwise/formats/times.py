"""Dates, times and time zones, as poker sites write them."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from tellwise.errors import InputError

EASTERN = ZoneInfo("America/New_York")

# Sites write CET, WET and the like all year round, so those stand for a place and not for an offset.
_PLACES = {
    "ET": "America/New_York", "CT": "America/Chicago", "MT": "America/Denver",
    "PT": "America/Los_Angeles", "AT": "America/Halifax", "NT": "America/St_Johns",
    "AKT": "America/Anchorage", "BRT": "America/Sao_Paulo", "WET": "Europe/Lisbon",
    "CET": "Europe/Paris", "EET": "Europe/Helsinki", "MSK": "Europe/Moscow", "IST": "Asia/Kolkata",
    "YEKT": "Asia/Yekaterinburg", "AET": "Australia/Sydney", "ACT": "Australia/Adelaide",
    "AWT": "Australia/Perth", "NZT": "Pacific/Auckland",
}  # fmt: skip
_HOURS_AHEAD = {
    "UTC": 0, "GMT": 0, "Z": 0, "BST": 1, "WEST": 1, "CEST": 2, "MESZ": 2, "MEZ": 1, "EEST": 3, "MSD": 4,
    "EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "HT": -10,
    "AST": -4, "ADT": -3, "ART": -3, "BRST": -2, "YEKST": 6, "CCT": 8, "SGT": 8, "HKT": 8, "ICT": 7,
    "JST": 9, "KST": 9, "AWST": 8, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13,
}  # fmt: skip
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")

_CLOCK = r"(?P<hour>\d\d?):(?P<minute>\d\d?)(?::(?P<second>\d\d?)(?:\.\d+)?)?(?: ?(?P<half>[AaPp])[Mm]\b)?"
_ZONE = r"(?: ?\(?(?P<zone>[A-Z]{1,5}\b)?(?P<offset>[+-]\d\d?(?::?\d\d)?)?\)?)"
_LAYOUTS = tuple(
    re.compile(layout, re.ASCII)
    for layout in (
        rf"(?P<year>\d{{4}})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)(?:T|[ ,-]{{1,3}}){_CLOCK}{_ZONE}",
        rf"(?P<day>\d\d?)[-/. ](?P<month>\d\d?|[A-Za-z]{{3,9}})[-/. ](?P<year>\d{{4}}),? {_CLOCK}{_ZONE}",
        rf"(?P<month>[A-Za-z]{{3,9}}) (?P<day>\d\d?),? {_CLOCK}{_ZONE} (?P<year>\d{{4}})",
        rf"{_CLOCK}{_ZONE}[ -]{{0,3}}(?P<year>\d{{4}})/(?P<month>\d\d?)/(?P<day>\d\d?)",
    )
)


def find_time(text: str, *, zone: tzinfo | None = UTC) -> datetime:
    """Return the first date and time in the text. ``zone`` applies unless a known one is named.

    None is this computer's zone, for a client that writes the user's own clock.

    A date starts with its year (``2021/07/30``, which may follow the clock), with its day (``30 07 2021``,
    ``30-Jul-2021``) or with the name of its month (``July 30, 14:56:44 EDT 2021``).
    """
    for layout in _LAYOUTS:
        if found := layout.search(text):
            break
    else:
        raise InputError(f"There is no date and time in {text.strip()[:80]!r}.")
    month, hour = found["month"], int(found["hour"])
    if found["half"]:
        hour = hour % 12 + 12 * (found["half"] in "Pp")
    try:
        return datetime(
            int(found["year"]),
            int(month) if month.isdigit() else _MONTHS.index(month[:3].lower()) + 1,
            int(found["day"]),
            hour,
            int(found["minute"]),
            int(found["second"] or 0),
            tzinfo=_offset(found["offset"]) if found["offset"] else _ZONES.get(found["zone"], zone),
        ).astimezone(UTC)
    except (ValueError, OverflowError, OSError):
        raise InputError(f"{found[0].strip()!r} is not a date and time.") from None


def find_zone(name: str) -> tzinfo | None:
    """Return the zone with this name in any letter case: ``Asia/Tokyo``, ``Japan``, ``JST`` or ``UTC+9``."""
    name = name.strip()
    if offset := re.fullmatch(r"(?:UTC|GMT)? ?([+-](?:[01]?\d|2[0-3])(?::?[0-5]\d)?)", name.upper()):
        return _offset(offset[1])
    if name.upper() in _ZONES:
        return _ZONES[name.upper()]
    place = _places().get(name.lower().replace(" ", "_"))
    return ZoneInfo(place) if place else None


@cache
def _places() -> dict[str, str]:
    return {place.lower(): place for place in available_timezones()}


def _offset(text: str) -> tzinfo:
    digits = text[1:].replace(":", "")
    hours, minutes = divmod(int(digits), 100) if len(digits) > 2 else (int(digits), 0)
    return timezone(timedelta(hours=hours, minutes=minutes) * (-1 if text[0] == "-" else 1))


_ZONES: dict[str, tzinfo] = {
    **{name: ZoneInfo(place) for name, place in _PLACES.items()},
    **{name: timezone(timedelta(hours=hours)) for name, hours in _HOURS_AHEAD.items()},
}
