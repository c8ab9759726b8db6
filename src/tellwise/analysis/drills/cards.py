"""Fresh cards for a spot: from the range that sound play has there, leaning to those that teach something."""

import numpy as np
from numpy.typing import NDArray

from tellwise.analysis.advice.records import Plan
from tellwise.analysis.review.grader import PLAYED
from tellwise.cards.card import Card
from tellwise.cards.classes import kinds_on
from tellwise.cards.combos import COMBO_CARDS, COMBO_CLASS, COMBO_INDEX

_CHOICES = (("fold",), ("check", "call"), ("bet", "raise"))
_ALL_RIGHT = 0.15  # the weight left to a hand with which no choice is wrong


def fresh_cards(plan: Plan, random: np.random.Generator, *, like: tuple[Card, ...] = ()) -> tuple[Card, ...]:
    """Draw a hand. With ``like``, one that is played as those cards are and resembles them, if there is one.

    Otherwise each choice is the answer about as often as the root of its share, so folds do not crowd out
    the rest; and within a choice, hands near its border come more often than obvious ones.
    """
    rows = [[index for index, each in enumerate(plan.actions) if each.action in names] for names in _CHOICES]
    rows = [each for each in rows if each]
    chances = np.array([plan.strategy[each].sum(axis=0) for each in rows])
    best, weights = chances.argmax(axis=0), plan.range.weights.copy()
    if like:
        weights *= _resembling(plan, like) & (best == best[COMBO_INDEX[like]])
        if not weights.any() or not plan.range.weights[COMBO_INDEX[like]]:
            return like
    elif len(rows) > 1:
        values = np.sort([np.nan_to_num(plan.values_bb[each]).max(axis=0) for each in rows], axis=0)
        weights *= np.where((chances >= PLAYED).all(axis=0), _ALL_RIGHT, 1)
        for choice in np.unique(best[weights > 0]):
            own = (best == choice) & (weights > 0)
            gaps, share = (values[-1] - values[-2])[own], weights[own].sum()
            leaning = weights[own] / (1 + (gaps / (np.quantile(gaps, 0.25) + 0.02 * plan.pot_bb)) ** 2)
            weights[own] = leaning / leaning.sum() * np.sqrt(share)
    return tuple(COMBO_CARDS[random.choice(len(weights), p=weights / weights.sum())].tolist())


def _resembling(plan: Plan, cards: tuple[Card, ...]) -> NDArray[np.bool_]:
    """Other hands: of the same kind on a board, or before the flop the neighbours in the grid."""
    combo = COMBO_INDEX[cards]
    other: NDArray[np.bool_] = COMBO_CLASS[combo] != COMBO_CLASS
    if plan.board:
        kinds = kinds_on(plan.board)
        return other & (kinds == kinds[combo])
    row, column = np.divmod(COMBO_CLASS, 13)
    near = np.maximum(abs(row - row[combo]), abs(column - column[combo])) == 1
    return near & (np.sign(row - column) == np.sign(row - column)[combo])
