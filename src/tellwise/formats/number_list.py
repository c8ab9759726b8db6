"""Lists of stacks, payouts or bounties, as people type or paste them."""

import re
from collections.abc import Iterable
from decimal import Decimal
from itertools import groupby

from tellwise.errors import InputError
from tellwise.formats.amounts import UNIT

MAX_NUMBERS = 10_000
_LONGEST_RUN = 3
_MAX_LENGTH = 200_000
_UNITS = re.compile(rf"{UNIT}|%|(?<![a-z])bbs?\b|[\[\]()\"\ufeff]", re.IGNORECASE)
_TIMES = r"\d{1,6}x"
_NUMBER = re.compile(r"(-?(?:\d+\.?\d*|\.\d+))([km]?)", re.IGNORECASE)
_GROUPED = re.compile(rf"(?:{_TIMES})?[1-9]\d{{0,2}}(?:[, ]\d{{3}})+(?:\.\d+)?")
_DECIMAL_COMMA = re.compile(rf"(?:{_TIMES})?(?:\d+|[1-9]\d{{0,2}}(?:[. ]\d{{3}})+),\d+[km]?", re.IGNORECASE)
_DOT_GROUPED = re.compile(rf"(?:{_TIMES})?[1-9]\d{{0,2}}(?:\.\d{{3}})+")
_SPACE_GROUPED = re.compile(rf"(?:{_TIMES})?(?:[1-9]\d{{0,2}}(?: \d{{3}})+|\d+)(?:\.\d+)?")
_SCALES = {"": 1, "k": 1000, "m": 1_000_000}


def read_numbers(text: str, what: str) -> list[float]:
    """Read ``5000,3000``, ``5,000 3,000``, ``5k/3k``, ``50%, 30%``, ``14.500; 900`` or ``12,5; 7,5``.

    ``4x11`` is four times 11. A comma is a decimal mark only between semicolons, slashes, tabs or lines.
    ``what`` names the list.
    """
    if len(text) > _MAX_LENGTH:
        raise InputError(f"The list of {what} is longer than {_MAX_LENGTH:,} characters.")
    bare = re.sub("[\xa0\u202f]", " ", _UNITS.sub("", text)).strip(" ,;\t\r\n").replace("'", "")
    bare = re.sub(r"(?<=\d) *[xX×*] *", "x", bare)
    if re.search(r"[;/|\t\n]", bare):
        items = [item.strip(" ,\r") for item in re.split(r"[;/|\t\n]", bare)]
    elif ", " in bare and all(map(_SPACE_GROUPED.fullmatch, bare.split(", "))):
        items = bare.split(", ")
    elif " " in bare:
        words = re.split(r"[ ,]* [ ,]*", bare)
        if ", " not in bare and any("," in word and not _GROUPED.fullmatch(word) for word in words):
            raise InputError(
                f"In the {what}, a comma could be a decimal mark or a separator. "
                "Put semicolons between the numbers, like 12,5; 7,5, or write 12.5, 7.5."
            )
        items = [item for word in words for item in _ungrouped(word).split(",")]
    else:
        items = bare.split(",")
    numbers: list[float] = []
    for item in map(_with_point, _without_grouping_dots([*filter(None, items)], what)):
        times, _, number = item.partition("x") if re.match(_TIMES, item) else ("1", "", item)
        numbers += [_number(number, what)] * int(times)
        if len(numbers) > MAX_NUMBERS:
            raise InputError(f"The list of {what} has room for {MAX_NUMBERS:,} places.")
    return numbers


def write_numbers(numbers: Iterable[float]) -> str:
    """Write a list that ``read_numbers`` reads back, with a long run as ``170x25.4``."""
    items = []
    for text, run in groupby(format(Decimal(f"{each:.10g}"), "f") for each in numbers):
        count, plain = len([*run]), text + "0" * bool(_DOT_GROUPED.fullmatch(text))
        items += [f"{count}x{plain}"] if count > _LONGEST_RUN else [plain] * count
    return ", ".join(items)


def _without_grouping_dots(items: list[str], what: str) -> list[str]:
    """Tell ``14.500`` chips from ``9.875`` big blinds by the list as a whole."""
    dotted = [item for item in items if _DOT_GROUPED.fullmatch(item)]
    others = [item for item in items if not _DOT_GROUPED.fullmatch(item)]
    if not dotted or any(("." in item and "," not in item) or _GROUPED.fullmatch(item) for item in others):
        return items
    decimal_comma = any(map(_DECIMAL_COMMA.fullmatch, others))
    if not (decimal_comma or any(item.endswith("0") or item.count(".") > 1 for item in dotted)):
        raise InputError(
            f"In the {what}, the dot in {dotted[0]} could group thousands or be a decimal point. "
            f"Write {dotted[0].replace('.', '')} or {dotted[0]}0."
        )
    return [item.replace(".", "") if _DOT_GROUPED.fullmatch(item) else item for item in items]


def _ungrouped(item: str) -> str:
    return re.sub("[, ]", "", item) if _GROUPED.fullmatch(item) else item


def _with_point(item: str) -> str:
    item = _ungrouped(item)
    return re.sub("[. ]", "", item).replace(",", ".") if _DECIMAL_COMMA.fullmatch(item) else item


def _number(item: str, what: str) -> float:
    found = _NUMBER.fullmatch(item)
    if not found:
        raise InputError(f"{item[:40]!r} in the {what} is not a number. Write them like 50,30,20.")
    if re.fullmatch(r"0\d\d(\.\d+)?", item):
        raise InputError(
            f"{item!r} in the {what} looks like the end of a larger number. "
            "Leave out the thousands separators, or put semicolons between the numbers."
        )
    return float(found[1]) * _SCALES[found[2].lower()]
