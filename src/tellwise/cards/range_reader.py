"""Reading a range as people type it and as PioSOLVER, GTO+, Flopzilla, Equilab and PokerStove write it."""

import re
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tellwise.cards.card import RANKS, SUIT_SIGNS, SUITS
from tellwise.cards.combos import CLASS_NAMES, COMBO_CLASS, COMBO_INDEX, N_COMBOS, Weights
from tellwise.errors import InputError

MAX_LENGTH = 100_000

# The starting hands by their equity against three random hands.
_BEST_FIRST = """
AA KK QQ JJ TT AKs 99 AQs AKo AJs KQs 88 ATs AQo KJs QJs KTs AJo KQo QTs A9s 77 ATo JTs KJo A8s K9s QJo A7s
KTo Q9s A5s 66 QTo A6s J9s A9o A4s T9s K8s JTo A3s K7s A8o Q8s K9o A2s J8s K6s 55 T8s A7o Q9o 98s K5s A5o
J9o Q7s T9o K4s A6o K8o J7s A4o Q6s K3s T7s 97s 87s A3o 44 Q5s K7o K2s Q8o Q4s J8o A2o T8o K6o J6s 76s 98o
T6s Q3s 86s 96s J5s K5o Q2s J4s Q7o 33 65s K4o J7o 75s J3s T7o T5s Q6o 85s 97o 87o 95s K3o T4s J2s 54s Q5o
64s K2o T3s 22 74s Q4o 84s T2s 76o J6o 94s 86o T6o 53s 96o Q3o 93s J5o 63s 43s 92s Q2o 73s J4o 65o 83s 75o
52s 82s 85o J3o T5o 95o 42s 54o 62s T4o J2o 72s 64o 32s T3o 74o 84o T2o 94o 53o 93o 63o 43o 92o 73o 83o 52o
82o 42o 62o 72o 32o
"""

_RANKS = RANKS.lower()
_CARD = f"[{_RANKS}][{SUITS}]"
_NUMBER = r"(?:\d+(?:\.\d*)?|\.\d+)(?:e-\d+)?"
_HAND = re.compile(f"([{_RANKS}])([{SUITS}]?)([{_RANKS}x])([{SUITS}o]?)")
_TERM = re.compile(rf"([^:@]+)(?:([:@])({_NUMBER})(%?))?")
_BRACKET = re.compile(rf"\[(/?)({_NUMBER})%?\]")
_TOP = re.compile(rf"(?:({_NUMBER})%?-)?({_NUMBER})%")
_SHARE = re.compile(rf"{_NUMBER}%")
_LABEL_ERROR = 0.2  # in percent: a solver counts its share before it rounds the weights
_EVERYTHING = ("random", "any", "all", "atc", "xx", "*")
_RESPELLINGS = (
    (r"[‐-―−]", "-"),
    (r"[\u200b\ufeff\"'`“”‘’{}()|]|(?<!\[)/|\band\b|\.\s*$", " "),
    (r"\btop(?=[\s\d])|(?<=\bany)\s*(?:two|2)(?:\s+cards)?\b", " "),
    (r"\s+", " "),
    (r" ?([:@]) ?", r"\1"),
    (r" ([+%])", r"\1"),
    (r" - ?", "-"),
    (r" suited\b", "s"),
    (r" off(?:-?suit(?:ed)?)?\b", "o"),
    # Two single cards make one combo.
    (rf"(?<![^ ,;\[\]])((?:10|[{_RANKS}])[{SUITS}]) ((?:10|[{_RANKS}])[{SUITS}])\b", r"\1\2"),
    # Decimal commas in brackets and percentages.
    (r"(\[/?\d+),(\d+%?\])", r"\1.\2"),
    (r"([:@]\d+|^ ?\d+| \d(?=,\d%)),(\d+%)", r"\1.\2"),
    (r"\[/?[\d.]+%?\]", r" \g<0> "),
    (rf"\[({_CARD}{_CARD})\]", r"\1"),
)
_COMBO_OF: list[list[int]] = COMBO_INDEX.tolist()
_PAIRS_OF_SUITS = list(product(range(4), range(4)))
_SUITS_MEANT: dict[str, list[tuple[int, int]]] = {
    "": _PAIRS_OF_SUITS,
    "s": [(high, low) for high, low in _PAIRS_OF_SUITS if high == low],
    "o": [(high, low) for high, low in _PAIRS_OF_SUITS if high != low],
    **{SUITS[high] + SUITS[low]: [(high, low)] for high, low in _PAIRS_OF_SUITS},
}


class _Hand(NamedTuple):
    high: int
    low: int
    suits: str  # "", "s", "o", or the suit of each card


def read_range(text: str) -> Weights:
    """Return the 1326 weights of a text. Where terms overlap, the later one decides."""
    if len(text) > MAX_LENGTH:
        raise InputError(f"A range may be at most {MAX_LENGTH:,} characters long.")
    terms = _split(text)
    shares = [term for term in terms if _SHARE.fullmatch(term)]
    if len(shares) == 1 and len(terms) > 1:
        hands = _weights([term for term in terms if term != shares[0]])
        if _is_label(shares[0], hands):
            return hands
    return _weights(terms)


def _is_label(share: str, hands: Weights) -> bool:
    """Solvers write a range's own size beside it, as in ``20.7%, 22+ A2s+``. That adds no hands."""
    number = share.removesuffix("%")
    rounding = 0.5 * 10.0 ** -len(number.partition(".")[2])
    return bool(abs(100 * hands.sum() / N_COMBOS - float(number)) <= rounding + _LABEL_ERROR)


def _weights(terms: list[str]) -> Weights:
    weights = np.zeros(N_COMBOS)
    group_weight = None
    for term in terms:
        if bracket := _BRACKET.fullmatch(term):
            if bool(bracket[1]) == (group_weight is None):
                raise InputError(f"{term!r} has no partner. Write a weighted group as [50]AKs,AQs[/50].")
            group_weight = None if bracket[1] else _weight(term, float(bracket[2]) / 100)
            continue
        match = _TERM.fullmatch(term)
        if not match or (combos := _combos(match[1])) is None:
            raise InputError(
                f"{term!r} is no part of a range. Write one like QQ+, AKs, A5s-A2s, AhQh, KQo:0.5."
            )
        if match[3]:
            weights[combos] = _weight(term, float(match[3]) / (100 if match[4] or match[2] == "@" else 1))
        else:
            weights[combos] = 1 if group_weight is None else group_weight
    if group_weight is not None:
        raise InputError("A weighted group is not closed. Write it as [50]AKs,AQs[/50].")
    return weights


def _split(text: str) -> list[str]:
    text = text.lower().translate(SUIT_SIGNS)
    for pattern, replacement in _RESPELLINGS:
        text = re.sub(pattern, replacement, text)
    commas_separate = not re.search(";|, ", text)

    def decimal_point(match: re.Match[str]) -> str:
        if commas_separate and re.fullmatch("[2-9][2-9]", match[2]) and match[2][0] >= match[2][1]:
            raise InputError(
                f"In {match[0]!r}, {match[2]} may be a hand or part of the weight. Use a decimal point."
            )
        return f"{match[1]}.{match[2]}"

    text = re.sub(r"(:0|:1(?=,0)),(\d+)(?![^ ,;])", decimal_point, text)
    return [term for term in re.split("[ ,;]+", text) if term]


def _weight(term: str, weight: float) -> float:
    if weight > 1:
        raise InputError(f"The weight in {term!r} is too large. Write half as :0.5 or :50%.")
    return weight


def _combos(name: str) -> NDArray[np.bool_] | list[int] | None:
    """The combos that a term without its weight stands for; None if it is malformed."""
    if name in _EVERYTHING:
        return np.ones(N_COMBOS, dtype=bool)
    if top := _TOP.fullmatch(name):
        start, end = sorted((float(top[1] or 0), float(top[2])))
        return _best(end) & ~_best(start) if end <= 100 else None
    combos = [
        _COMBO_OF[4 * high + high_suit][4 * low + low_suit]
        for high, low, suits in _run(name.replace("10", "t"))
        for high_suit, low_suit in _SUITS_MEANT[suits]
    ]
    return [combo for combo in combos if combo >= 0] or None


def _best(percent: float) -> NDArray[np.bool_]:
    """The best whole classes, as near as can be to this percentage of all combos."""
    cells = np.array([CLASS_NAMES.index(name) for name in _BEST_FIRST.split()])
    sizes = np.bincount(COMBO_CLASS)[cells]
    return np.isin(COMBO_CLASS, cells[sizes.cumsum() - sizes / 2 <= percent / 100 * N_COMBOS])


def _run(name: str) -> list[_Hand]:
    """Spell out ``AKs``, ``Axs``, ``Qx+``, ``ATs+``, ``99-`` or ``T9s-65s``; empty if it is malformed."""
    first, dash, second = name.removesuffix("+").partition("-")
    start = _hand(first)
    if not start or (dash and name.endswith("+")):
        return []
    high, low, suits = start
    if first.rstrip("so").endswith("x"):
        last = _hand(second) if second.rstrip("so").endswith("x") else None
        if dash and not (last and last.suits == suits):
            return []
        lowest, highest = sorted((high, last.high if last else 12 if name.endswith("+") else high))
        pairs = product(range(lowest, highest + 1), range(13))
        return [_Hand(max(pair), min(pair), suits) for pair in pairs if pair[0] != pair[1]]
    if second:
        end = _hand(second) if "x" not in second else None
    elif dash:
        end = _Hand(0 if high == low else high, 0, suits)
    elif name.endswith("+"):
        # Pairs and connectors climb together; in any other hand the kicker climbs.
        end = _Hand(12, 12 - high + low, suits) if high - low <= 1 else _Hand(high, high - 1, suits)
    else:
        end = start
    if not end or end.suits != suits:
        return []
    lows = range(min(low, end.low), max(low, end.low) + 1)
    if high - low == end.high - end.low:
        return [_Hand(each + high - low, each, suits) for each in lows]
    return [_Hand(high, each, suits) for each in lows] if high == end.high > lows[-1] else []


def _hand(name: str) -> _Hand | None:
    if not (match := _HAND.fullmatch(name)):
        return None
    first, second = _RANKS.index(match[1]), _RANKS.find(match[3])
    suits = match[2] + match[4]
    if match[2]:
        valid = len(suits) == 2 and "o" not in suits and second >= 0 and name[:2] != name[2:]
    else:
        valid = suits in (("", "o") if first == second else ("", "s", "o"))
    if not valid:
        return None
    return _Hand(first, second, suits) if first >= second else _Hand(second, first, suits[::-1])
