"""A strategy for a whole range, as the strategy explorer and the JSON API show it."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tellwise.cards.card import Card, format_cards
from tellwise.cards.combos import COMBO_CLASS, COMBO_NAMES, N_COMBOS, Weights
from tellwise.cards.range import Range
from tellwise.cards.strategy_classes import class_names, strategy_by_class


@dataclass(frozen=True, slots=True, kw_only=True)
class ComboView:
    weight: float
    kind: str
    """Its class of hand on the board; empty before the flop."""
    strategy: list[float]
    """The chance of each action."""
    sound: list[float] | None
    """The same in sound play, where ``strategy`` is a plan."""
    values: list[float] | None
    """What each action gains from here on."""
    equity: float | None


@dataclass(frozen=True, slots=True)
class ClassView:
    name: str
    share: float
    strategy: list[float]


@dataclass(frozen=True, slots=True, kw_only=True)
class RangeStrategy:
    board: str
    size: float
    """The sum of the weights."""
    equity: float | None
    combos: dict[str, ComboView]
    classes: list[ClassView]
    """Strongest first; none before the flop."""


def range_strategy(
    weights: Weights,
    strategy: NDArray[Any] | None = None,
    board: Sequence[Card] = (),
    *,
    sound: NDArray[Any] | None = None,
    values: NDArray[Any] | None = None,
    equities: Weights | None = None,
    equity: float | None = None,
) -> RangeStrategy:
    """Arrays run over the 1326 combos, with a row for each action. NaN stands for what is not known."""
    strategy = np.zeros((0, N_COMBOS)) if strategy is None else strategy
    kinds = class_names(tuple(board)) if board else [""] * N_COMBOS
    chances, sound_chances, gains, shares = map(_by_combo, (strategy, sound, values, equities))
    combos = {
        COMBO_NAMES[combo]: ComboView(
            weight=float(f"{weights[combo]:.4g}"),
            kind=kinds[combo],
            strategy=chances[combo],
            sound=sound_chances[combo],
            values=gains[combo],
            equity=shares[combo],
        )
        for combo in np.flatnonzero(weights)[::-1]
    }
    classes = strategy_by_class(strategy, weights, tuple(board)) if board else []
    return RangeStrategy(
        board=format_cards(board),
        size=float(weights.sum()),
        equity=equity,
        combos=combos,
        classes=[ClassView(*each) for each in classes],
    )


def _by_combo(rows: NDArray[Any] | None) -> list[Any]:
    if rows is None:
        return [None] * N_COMBOS
    known = np.isfinite(np.atleast_2d(rows)).all(axis=0)
    columns = rows.astype(np.float64).round(4).T.tolist()
    return [column if there else None for column, there in zip(columns, known, strict=True)]


def for_script(hands: RangeStrategy) -> dict[str, Any]:
    """Return the combos as plain data, and how many each cell of the grid could hold on the board."""
    possible = Range(np.ones(N_COMBOS)).without(hands.board).weights
    combos = {name: asdict(combo) for name, combo in hands.combos.items()}
    return {"combos": combos, "room": np.bincount(COMBO_CLASS, possible).tolist()}


def action_colours(actions: Sequence[str]) -> list[str]:
    """Return a CSS colour for each of fold, check, call, bet and raise. Each further size is deeper."""
    sized = [action for action in actions if action in ("bet", "raise")]
    passive = [f"var(--{'fold' if each == 'fold' else 'call'})" for each in actions if each not in sized]
    depths = np.linspace(0, 100, len(sized))
    return passive + [f"color-mix(in oklab, var(--raise), var(--shove) {depth:.0f}%)" for depth in depths]


def value_digits(pot: float) -> int:
    """Return how many decimals show a value to about a thousandth of the pot."""
    return max(0, min(4, 2 - math.floor(math.log10(pot))))
