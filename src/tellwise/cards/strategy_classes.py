"""A strategy for 1326 combos, summed up by class of hand."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tellwise.cards.card import Card
from tellwise.cards.classes import DRAWS, MADE_HANDS, combo_classes
from tellwise.cards.combos import Weights

_UNPAIRED = MADE_HANDS[-2:]
_ORDER = (*MADE_HANDS[:-2], *DRAWS, *_UNPAIRED)


class ClassStrategy(NamedTuple):
    name: str
    share: float
    """Of the range."""
    chances: list[float]
    """Of each action."""


def class_names(board: tuple[Card, ...]) -> list[str]:
    """Name each combo's class; "" where the board blocks it. A hand without a pair counts by its draw."""
    return [
        "" if not kind else kind.draw if kind.draw and kind.made in _UNPAIRED else kind.made
        for kind in combo_classes(board)
    ]


def strategy_by_class(
    strategy: NDArray[np.float64], weights: Weights, board: tuple[Card, ...]
) -> list[ClassStrategy]:
    """List the classes that the range holds, strongest first."""
    names = np.array(class_names(board))
    parts = {name: weights * (names == name) for name in _ORDER}
    return [
        ClassStrategy(name, float(part.sum() / weights.sum()), (strategy @ part / part.sum()).tolist())
        for name, part in parts.items()
        if part.any()
    ]
