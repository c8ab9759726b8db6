"""Sizes of bets and raises as people write them, and which of them apply where."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from tellwise.errors import InputError
from tellwise.game.batch import Record
from tellwise.game.hand import Street, Structure
from tellwise.game.play import RAISE
from tellwise.solver.tree import TreeNode, all_in_total

SizeList: TypeAlias = str | Sequence[float | str]
"""Shares of the pot, as in ``[0.33, 0.75]`` or ``"33%, 75%, all-in"``. A raise may be ``"3x"`` the bet."""

PLAYERS = {2: ("oop", "ip"), 3: ("oop", "mid", "ip")}
"""By their number, in the order of acting."""
STREETS = {street.name.lower(): street for street in (Street.FLOP, Street.TURN, Street.RIVER)}
_STREET_NAMES = {int(street): name for name, street in STREETS.items()}
KINDS = ("bets", "raises", "leads")
MAX_SIZES = 12
_MOST_POTS = 5
_LEAST_PERCENT = 10
"""A bare number is so many pots up to the first of these, and a percentage from the second on."""
_SIZE = re.compile(r"(?:(\d+\.?\d*|\.\d+)(?:/(\d+))?(%|x)?|(a|allin|all-in))")


class Size(NamedTuple):
    amount: float
    """A share of the pot after calling; infinite for all-in."""
    of_bet: bool = False
    """``amount`` is instead a multiple of the bet faced."""

    def total(self, state: Record) -> int:
        """Return the actor's total on the street, to the nearest chip. It may not be legal."""
        bet = int(state["bet"])
        if self.amount == math.inf:
            return all_in_total(state)
        if self.of_bet:
            return int(self.amount * bet + 0.5)
        return bet + int(self.amount * (int(state["pot"] - state["street_bet"][state["actor"]]) + bet) + 0.5)


def read_sizes(sizes: SizeList, *, raising: bool) -> tuple[Size, ...]:
    """Read a list of sizes. An empty one, or ``none``, allows no bet or raise."""
    text = _as_text(sizes)
    items = re.split(r"[\s;]+", text)
    plain = " ".join(_with_point(item.strip(","), alone=len(items) == 1) for item in items)
    words = [word for word in re.split(r"[\s,]+", plain) if word and word != "none"]
    if len(words) > MAX_SIZES:
        raise InputError(f"Give at most {MAX_SIZES} sizes in a list, not {len(words)}.")
    return tuple(_read_size(word, text, raising) for word in words)


def restated(sizes: SizeList) -> str:
    """Reword the sizes in solution format 1, where every comma parts sizes and a bare number is pots."""
    words = re.split(r"[\s,;]+", _as_text(sizes))
    return " ".join(
        f"{100 * float(word):.10g}%" if re.fullmatch(r"[\d.]+", word) and float(word) > _MOST_POTS else word
        for word in words
    )


def _as_text(sizes: SizeList) -> str:
    text = sizes if isinstance(sizes, str) else " ".join(map(str, sizes))
    return re.sub(r"\s+(?=[%x])|(?<=all)\s+(?=in)", "", text.lower().replace("×", "x")).strip()


def _with_point(item: str, *, alone: bool) -> str:
    """Tell a decimal comma, as in ``0,5`` and ``2,5x``, from one between sizes, as in ``33,75``."""
    if not (found := re.fullmatch(r"(\d+),(\d+)([%x]?)", item)):
        if re.search(r"(?<![\d.])[1-9],\d+x|\d,\d%", item):
            raise InputError(f"In {item!r} a comma could be a decimal mark. Put spaces between the sizes.")
        return item
    whole, rest, unit = found.groups()
    short = len(whole) == 1 or len(rest) == 1
    if whole == "0" or unit == "x" or (short and not alone) or (unit and len(rest) == 1):
        return f"{whole}.{rest}{unit}"
    if short:
        raise InputError(
            f"{item!r} could be one size or two. Write {whole}.{rest}{unit} or {whole}; {rest}{unit}."
        )
    return item


def _read_size(word: str, text: str, raising: bool) -> Size:
    if not (found := _SIZE.fullmatch(word)):
        raise InputError(
            f"{word!r} is not a size. Write a share of the pot, like 0.5, 50% or 1/2, or all-in."
        )
    number, divisor, unit, all_in = found.groups()
    if all_in:
        return Size(math.inf)
    amount = float(number) / (float(divisor or 1) or math.inf) / (100 if unit == "%" else 1)
    if amount == 0:
        raise InputError(
            f"A size must be above 0, in {text!r}. Put spaces between sizes with a decimal comma."
        )
    if unit == "x" and not (raising and amount >= 2):
        raise InputError(f"{word} is a multiple of the bet faced, so it suits raises alone, from 2x up.")
    if unit is None and amount > _MOST_POTS:
        if amount < _LEAST_PERCENT:
            raise InputError(
                f"{word} could be so many pots or percent. Write {100 * amount:.10g}% or {word}%."
            )
        amount /= 100
    return Size(amount, unit == "x")


def write_sizes(sizes: Iterable[Size]) -> str:
    return ", ".join(
        "all-in" if amount == math.inf else f"{amount:.10g}x" if of_bet else f"{100 * amount:.10g}%"
        for amount, of_bet in sizes
    )


def read_scope(scope: str) -> frozenset[str]:
    """Read where sizes apply, as in ``ip river raises``. Without a kind they are bets."""
    words = {word + "s" if word + "s" in KINDS else word for word in re.findall(r"[^\s,._-]+", scope.lower())}
    counts = [len(words.intersection(group)) for group in (PLAYERS[3], STREETS, KINDS)]
    if not words or max(counts) > 1 or sum(counts) < len(words):
        raise InputError(
            f"{scope!r} does not say where sizes apply. Name a street, a player (oop, mid or ip) or both, "
            "and then bets, raises or leads, as in 'ip river raises'."
        )
    return frozenset(words if counts[2] else {*words, "bets"})


@dataclass(frozen=True, slots=True, kw_only=True)
class SizeRules:
    """A tree's ``Totals``. The other fields are those of ``PostflopSpot``."""

    scopes: Mapping[frozenset[str], tuple[Size, ...]]
    players: tuple[str, ...] = PLAYERS[2]
    all_in_above: float = 1.0
    add_all_in_below: float = 0.0
    max_raises: int | None = None

    def __call__(self, node: TreeNode) -> list[int]:
        state = node.state
        if self.max_raises is not None and state["n_bets"] > self.max_raises:
            return []
        if int(state["structure"]) == Structure.FIXED_LIMIT:
            return [0]
        totals = [size.total(state) for size in self._sizes(node)]
        everything = all_in_total(state)
        if totals and everything <= Size(self.add_all_in_below).total(state):
            totals.append(everything)
        return [everything if total > self.all_in_above * everything else total for total in totals]

    def _sizes(self, node: TreeNode) -> tuple[Size, ...]:
        street = _STREET_NAMES[int(node.state["street"])]
        kind = "raises" if node.state["bet"] else "leads" if is_lead(node) else "bets"
        return self.scopes[scope_for(self.scopes, self.players[node.turn], street, kind)]


def scope_for(scopes: Iterable[frozenset[str]], player: str, street: str, kind: str) -> frozenset[str]:
    """Take the scope that says most. A lead says more than a street, and a street more than a player."""
    true = {player, street, kind, "bets" if kind == "leads" else kind}
    fitting = [scope for scope in scopes if scope <= true]
    return max(fitting, key=lambda scope: ("leads" in scope, street in scope, len(scope)))


def is_lead(node: TreeNode) -> bool:
    """Tell whether a first bet would come before the turn of the last to bet or raise a street earlier."""
    step, last_street = node, node.state["street"] - 1
    while (before := step.parent) and before.state["street"] >= last_street:
        if step.play and step.play.choice == RAISE:
            return before.turn > node.turn and bool(node.state["stack"][before.state["actor"]])
        step = before
    return False
