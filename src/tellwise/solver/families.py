"""Families: the combos that differ only by suits which make no flush on a river.

They are equally strong, and block nearly the same hands. A *coarse* river has one strategy for each family,
so 91 hands or about 270 take the place of 1,081. Cards have families too, which are called labels.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tellwise.cards.combos import COMBO_CARDS, COMBO_INDEX, N_COMBOS
from tellwise.cards.evaluator import card_mask
from tellwise.cards.showdown import order_combos
from tellwise.jit import kernel

NO_SUIT, EVERY_SUIT = 4, 5
"""Which suit is told from the others on a board, besides 0 to 3. With every suit, each combo is a family."""
N_LABELS = 26
_CARD_MASKS = np.array([card_mask([card]) for card in range(52)])

LABELS = 2 * (np.arange(52) >> 2) + (np.arange(52) & 3 == np.arange(EVERY_SUIT)[:, None])
"""``[suit, card]``: twice the rank, and 1 more for that suit."""
_PAIRS = np.sort(LABELS[:, COMBO_CARDS], axis=2)
FAMILIES = np.vstack([N_LABELS * _PAIRS[..., 1] + _PAIRS[..., 0], np.arange(N_COMBOS)])
"""``[suit, combo]``: a number that holds both labels, the higher first."""


class Rivers(NamedTuple):
    """Some coarse boards. Tables are by board, and then by label or by family."""

    left: NDArray[np.float32]
    """How many cards of a label are not on the board."""
    survival: NDArray[np.float32]
    """The share of a family that does not hold the river card. It is 0 if the turn has blocked it."""
    stand_ins: NDArray[np.uint16]
    """One of a family's combos that the board does not block."""
    levels: NDArray[np.uint16]
    """A family's strength, from 1; 0 if it cannot be held."""


@kernel
def family_size(left: NDArray[np.float32], family: int) -> float:
    high, low = divmod(family, N_LABELS)
    return left[high] * (left[low] if high != low else (left[low] - 1) / 2)


@kernel
def _describe(boards: NDArray[np.int64], suits: NDArray[np.int64], out: Rivers) -> None:
    levels, combos = np.zeros(N_COMBOS, np.uint16), np.zeros(N_COMBOS, np.uint16)
    first, last, before = np.zeros(N_LABELS, np.int64), np.zeros(N_LABELS, np.int64), out.left[0].copy()
    for index in range(len(boards)):
        labels, left, stand_ins, mask = LABELS[suits[index]], out.left[index], out.stand_ins[index], 0
        for card in boards[index]:
            mask |= _CARD_MASKS[card]
        for card in range(52):
            if not _CARD_MASKS[card] & mask:
                label = labels[card]
                first[label] = first[label] if left[label] else card
                last[label] = card
                left[label] += 1
        for label in range(N_LABELS):
            before[label] = left[label] + (label == labels[boards[index, 4]])
        count = 0
        for family in range(N_LABELS**2):
            high, low = divmod(family, N_LABELS)
            size = family_size(left, family)
            if high >= low and size > 0:
                stand_ins[family] = combos[count] = COMBO_INDEX[first[high], last[low]]
                out.survival[index, family] = size / family_size(before, family)
                count += 1
        order_combos(mask, combos[:count], levels)
        for family in range(N_LABELS**2):
            out.levels[index, family] = levels[stand_ins[family]] if out.survival[index, family] else 0


def describe_rivers(boards: Sequence[Sequence[int]], suits: NDArray[np.int64]) -> Rivers:
    shape = len(boards), N_LABELS**2
    rivers = Rivers(
        np.zeros((len(boards), N_LABELS), np.float32),
        np.zeros(shape, np.float32),
        np.zeros(shape, np.uint16),
        np.zeros(shape, np.uint16),
    )
    if len(boards):
        _describe(np.array(boards, np.int64), suits, rivers)
    return rivers
