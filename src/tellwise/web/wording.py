"""Messages from below name Python's arguments in backticks. The app says what its own user can do."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from tellwise.analysis.stats.groups import PREFIX

_LABELS = {
    "min_pot": "smallest pot",
    "max_pot": "largest pot",
    "min_hands": "number of hands",
    "seats": "number of seats",
    "raises": "number of raises",
    "last": "number of hands",
    "oop": "first player's range",
    "ip": "last player's range",
    "id": "number of the hand or event",
    "sort": "order",
    "by": "grouping",
}
_LIMITS = {"ge": "at least", "gt": "more than", "le": "at most", "lt": "less than"}
_ADVICE: dict[str, str | Callable[[re.Match[str]], str]] = {
    r"The library needs a check\.": "Open Library, then Check the library.",
    r"Give `site` \((.*?)\), or ask": r"Choose the site (\1), or ask",
    r"Give `site` or `player`\.": "Open it from the list of tournaments.",
    r"Give them with `cards`\.": "Choose them in the spot lab.",
    r"try fewer `jobs`\.": "close other programs and try again.",
    r"`all_in_above` is": "The size that turns into an all-in is",
    r"`add_all_in_below` one": "the stack below which an all-in is added is one",
    r", as `min_bet`": "",
    r"no range for `mid`": "no range for the middle player",
    r"(There is no statistic .*?\.) There are: .*": r"\1",
    r"\bStep (\d+) is not a decision": lambda step: f"Decision {int(step[1]) + 1} is not",
    r"`(\w+)`": lambda name: _label(name[1]),
}


def for_the_app(message: str) -> str:
    for pattern, advice in _ADVICE.items():
        message = re.sub(pattern, advice, message)
    return message


def in_name_box(name: str | None) -> str:
    """Return a name as a box shows it. ``app.js`` turns a group's back when the form is sent."""
    name = name or ""
    group = name.removeprefix(PREFIX)
    return name if group == name else f"{group.capitalize()} (group)"


def invalid_field(error: Mapping[str, Any]) -> str:
    """Put one of Pydantic's errors in a player's words."""
    field = _label(next((part for part in reversed(error["loc"]) if isinstance(part, str)), "request"))
    if error["type"] == "missing":
        return f"The {field} is missing."
    for limit in _LIMITS.keys() & error.get("ctx", {}):
        return f"The {field} must be {_LIMITS[limit]} {error['ctx'][limit]:,.10g}."
    if error["type"].startswith(("int_", "float_", "finite_")):
        return f"The {field} must be a {'whole ' * error['type'].startswith('int_')}number."
    return f"That is not a possible {field}."


def _label(field: str) -> str:
    return _LABELS.get(field, field.replace("_", " "))
