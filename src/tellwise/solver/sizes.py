"""Sizes of bets and raises as people write them, and which of them apply where."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from tellwise.errors import InputError
from tellwise.game.batch import Record
from tellwise.game.hand import Street, Structure
from tellwise.solver.tree import DEAL, TreeNode, all_in_total

SizeList: TypeAlias = str | Sequence[float | str]
"""Shares of the pot, as in ``[0.33, 0.75]`` or ``"33%, 75%, all-in"``. A raise may be ``"3x"`` the bet."""

PLAYERS = ("oop", "ip")
STREETS = {street.name.lower(): street for street in (Street.FLOP, Street.TURN, Street.RIVER)}
KINDS = ("bets", "raises", "leads")
MAX_SIZES = 12
_MOST_POTS = 20  # a bare number above this was surely meant as a percentage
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
        return bet + int(self.amount * (state["pot"] + bet - state["street_bet"][state["actor"]]) + 0.5)


def read_sizes(sizes: SizeList, *, raising: bool) -> tuple[Size, ...]:
    """Read a list of sizes. An empty one, or ``none``, allows no bet or raise."""
    text = sizes if isinstance(sizes, str) else " ".join(map(str, sizes))
    plain = re.sub(r"\s+(?=[%x])|(?<=all)\s+(?=in)", "", text.lower().replace("×", "x"))
    words = [word for word in re.split(r"[\s,;]+", plain) if word and word != "none"]
    if len(words) > MAX_SIZES:
        raise InputError(f"Give at most {MAX_SIZES} sizes in a list, not {len(words)}.")
    return tuple(_read_size(word, text, raising) for word in words)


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
        raise InputError(f"A size must be above 0, in {text!r}. Commas part sizes: write decimals as 0.5.")
    if unit == "x" and not (raising and amount >= 2):
        raise InputError(f"{word} is a multiple of the bet faced, so it suits raises alone, from 2x up.")
    if unit is None and amount > _MOST_POTS:
        raise InputError(f"{word} would be {word} times the pot. For a percentage write {word}%.")
    return Size(amount, unit == "x")


def write_sizes(sizes: Iterable[Size]) -> str:
    return ", ".join(
        "all-in" if amount == math.inf else f"{amount:.10g}x" if of_bet else f"{100 * amount:.10g}%"
        for amount, of_bet in sizes
    )


def read_scope(scope: str) -> frozenset[str]:
    """Read where sizes apply, as in ``ip river raises``. Without a kind they are bets."""
    words = {word + "s" if word + "s" in KINDS else word for word in re.findall(r"[^\s,._-]+", scope.lower())}
    counts = [len(words.intersection(group)) for group in (PLAYERS, STREETS, KINDS)]
    if not words or max(counts) > 1 or sum(counts) < len(words):
        raise InputError(
            f"{scope!r} does not say where sizes apply. Name a street, a player (oop or ip) or both, "
            "and then bets, raises or leads, as in 'ip river raises'."
        )
    return frozenset(words if counts[2] else {*words, "bets"})


@dataclass(frozen=True, slots=True, kw_only=True)
class SizeRules:
    """A tree's ``Totals``. The other fields are those of ``PostflopSpot``."""

    scopes: Mapping[frozenset[str], tuple[Size, ...]]
    all_in_above: float = 1.0
    add_all_in_below: float = 0.0
    max_raises: int | None = None

    def __call__(self, node: TreeNode) -> list[int]:
        state = node.state
        if self.max_raises is not None and state["n_bets"] > self.max_raises:
            return []
        if state["structure"] == Structure.FIXED_LIMIT:
            return [0]
        totals = [size.total(state) for size in self._sizes(node)]
        everything = all_in_total(state)
        if totals and everything <= Size(self.add_all_in_below).total(state):
            totals.append(everything)
        return [everything if total > self.all_in_above * everything else total for total in totals]

    def _sizes(self, node: TreeNode) -> tuple[Size, ...]:
        street = Street(node.state["street"]).name.lower()
        kind = "raises" if node.state["bet"] else "leads" if is_lead(node) else "bets"
        return self.scopes[scope_for(self.scopes, PLAYERS[node.turn], street, kind)]


def scope_for(scopes: Iterable[frozenset[str]], player: str, street: str, kind: str) -> frozenset[str]:
    """Take the scope that says most. A lead says more than a street, and a street more than a player."""
    true = {player, street, kind, "bets" if kind == "leads" else kind}
    fitting = [scope for scope in scopes if scope <= true]
    return max(fitting, key=lambda scope: ("leads" in scope, street in scope, len(scope)))


def is_lead(node: TreeNode) -> bool:
    """Tell whether the first player opens a street after they closed the last one with a call."""
    deal = node.parent
    return bool(deal and deal.turn == DEAL and deal.parent and deal.parent.turn == 0 and node.turn == 0)
