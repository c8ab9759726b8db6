"""A range: a weight for each of the 1326 combos."""

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tellwise.cards.card import Cards, as_cards, format_cards
from tellwise.cards.combos import COMBO_CLASS, COMBO_MASKS, COMBO_NAMES, N_COMBOS, Weights
from tellwise.cards.evaluator import card_mask
from tellwise.cards.range_reader import read_range
from tellwise.cards.range_writer import write_range
from tellwise.errors import InputError


class Range:
    """The hands that a player may hold. Immutable.

    Make one from text, as in ``Range("QQ+, AKs, A5s-A2s, KQo:0.5")``, or from 1326 weights in the order
    2d2c, 2h2c, 2h2d, 2s2c, … AsAh. Only the ratios of the weights matter to equity.
    """

    __slots__ = ("_weights",)
    _weights: Weights

    def __init__(self, source: "str | Range | ArrayLike") -> None:
        if isinstance(source, Range):
            source = source.weights
        weights = read_range(source) if isinstance(source, str) else np.array(source, dtype=np.float64)
        if weights.shape != (N_COMBOS,) or not (np.isfinite(weights) & (weights >= 0)).all():
            raise InputError(f"A range is {N_COMBOS} finite weights, none of them negative.")
        weights.flags.writeable = False
        self._weights = weights

    @property
    def weights(self) -> Weights:
        """The 1326 weights, read-only."""
        return self._weights

    @property
    def size(self) -> float:
        """The sum of the weights: the number of combos, where each has a weight of 1."""
        return float(self._weights.sum())

    def without(self, cards: Cards) -> "Range":
        """The range less every combo that holds one of these cards."""
        return Range(self._weights * (COMBO_MASKS & card_mask(*as_cards(cards)) == 0))

    def normalized(self) -> "Range":
        """The range as probabilities, which sum to 1. An empty range stays empty."""
        return Range(self._weights / (self.size or 1))

    def scaled(self) -> "Range":
        """The range with its likeliest combo at 1, as solvers expect. An empty range stays empty."""
        return Range(self._weights / (self._weights.max() or 1))

    def grid(self) -> NDArray[np.float64]:
        """The mean weight in each cell of the 13×13 grid: aces top left, suited above the diagonal."""
        return (np.bincount(COMBO_CLASS, self._weights) / np.bincount(COMBO_CLASS)).reshape(13, 13)

    def as_dict(self) -> dict[str, float]:
        """The weight of each combo that has any, as in ``{"AsKd": 0.5}``."""
        return {
            name: weight for name, weight in zip(COMBO_NAMES, self._weights.tolist(), strict=True) if weight
        }

    def to_text(self, *, style: Literal["pio", "gto+"] = "pio") -> str:
        """Write ``QQ+,KQo:0.5`` or, in GTO+'s own style, ``QQ+,[50]KQo[/50]``.

        Weights are rounded to a thousandth of the largest. Call ``scaled`` first on probabilities.
        """
        if style not in ("pio", "gto+"):
            raise InputError(f"style must be 'pio' or 'gto+', not {style!r}.")
        return write_range(self._weights, brackets=style == "gto+")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Range) and np.array_equal(self._weights, other._weights)

    def __hash__(self) -> int:
        return hash(tuple(self._weights.tolist()))

    def __str__(self) -> str:
        return self.to_text()

    def __repr__(self) -> str:
        return f"Range({_brief(self)})"


def live_weights(hands: Range | str, cards: Cards) -> Weights:
    """The chance of each combo once these cards are out. Refuses a range that has none left."""
    hands, (cards,) = Range(hands), as_cards(cards)
    live = hands.without(cards)
    if not hands.size:
        raise InputError("A range holds no hand.")
    if not live.size:
        raise InputError(f"No hand of {_brief(hands)} is left once {format_cards(cards)} is out.")
    return live.weights / live.size


def _brief(hands: Range) -> str:
    text = hands.to_text()
    return repr(text if len(text) <= 80 else text[:77] + "...")
