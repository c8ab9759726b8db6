"""Hand strength and hand potential against a range, as Billings, Papp, Schaeffer and Szafron define them."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from tellwise.cards.card import Cards, as_cards
from tellwise.cards.combos import COMBO_MASKS, N_COMBOS, Weights
from tellwise.cards.evaluator import card_mask, evaluate
from tellwise.cards.range import Range, live_weights
from tellwise.errors import InputError
from tellwise.jit import kernel

_SCORES = np.array([0, 0.5, 1])  # behind, tied, ahead


@dataclass(frozen=True)
class Strength:
    """How a hand stands against a range, in fractions of 1. A tie counts half throughout.

    ``strength`` is the chance of being ahead now and ``equity`` that of being ahead on the river.
    ``positive_potential`` is the chance of ending ahead when behind now; ``negative_potential`` the reverse.
    """

    strength: float
    positive_potential: float
    negative_potential: float
    equity: float


@kernel
def _standings(hole: int, board: int, runouts: NDArray[np.int64], against: Weights) -> NDArray[np.float64]:
    """The weight that goes from behind, tied or ahead now (rows) to each of those on the river."""
    table, now = np.zeros((3, 3)), np.zeros(N_COMBOS, np.uint8)
    for index in range(-1, len(runouts)):
        cards = board | runouts[index] if index >= 0 else board
        own = evaluate(hole | cards)
        for combo in range(N_COMBOS):
            if against[combo] and not COMBO_MASKS[combo] & cards:
                other = evaluate(COMBO_MASKS[combo] | cards)
                standing = (own >= other) + (own > other)
                if index < 0:
                    now[combo] = standing
                else:
                    table[now[combo], standing] += against[combo]
    return table


def hand_strength(cards: Cards, board: Cards, against: Range | str = "random") -> Strength:
    """Measure two hole cards on a flop, turn or river, exactly, looking ahead to the river."""
    cards, board = as_cards(cards, board)
    if len(cards) != 2 or not 3 <= len(board) <= 5:
        raise InputError("Hand strength needs two hole cards and a board of three to five.")
    deck = [card_mask([card]) for card in range(52) if card not in cards + board]
    runouts = np.array([sum(runout) for runout in combinations(deck, 5 - len(board))], dtype=np.int64)
    table = _standings(card_mask(cards), card_mask(board), runouts, live_weights(against, cards + board))
    table /= table.sum()
    strength = float(table.sum(axis=1) @ _SCORES)
    change = _SCORES - _SCORES[:, None]
    gained, lost = (float((table * (sign * change).clip(0)).sum()) for sign in (1, -1))
    return Strength(
        strength=min(strength, 1),
        positive_potential=gained and gained / (1 - strength),
        negative_potential=lost and lost / strength,
        equity=min(float(table.sum(axis=0) @ _SCORES), 1),
    )
