"""From "they fold 60% here" to a lock for each combo."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tellwise.cards.combos import N_COMBOS
from tellwise.cards.evaluator import card_mask
from tellwise.cards.runouts import SWAPPED_COMBOS, symmetries
from tellwise.errors import InputError
from tellwise.solver.solution import Solution, SolvedNode, locks_of, shares_of
from tellwise.solver.spot import cards_of, ranges_of

_FLOOR = 1e-3  # the chance from which an action that a combo never takes can grow
_TEMPERATURES = np.geomspace(30, 0.02, 600)  # in pots; cooling slowly spares thousands of rounds
_ROUNDING = 0.011  # whole percentages need not add up exactly


def lock_frequencies(
    solution: Solution, node: SolvedNode, frequencies: Sequence[float], chosen: NDArray[np.bool_]
) -> NDArray[np.float64]:
    """Return a lock under which the ``chosen`` combos together take each action so often.

    It is the node's strategy, in which those combos change first that lose least by it. Other combos keep
    the lock that they had here, if any.
    """
    target = np.array(frequencies, np.float64)
    if node.player is None:
        raise InputError("Nobody is to act here, so nothing can be locked.")
    if len(target) != len(node.actions):
        raise InputError(f"Give a frequency for each of: {', '.join(each.step for each in node.actions)}.")
    if not ((target >= 0).all() and abs(target.sum() - 1) <= _ROUNDING):
        raise InputError(f"The frequencies must be 0 or more and add up to 100%, not {target.sum():.0%}.")
    weights = shares_of(node, node.player) * chosen
    if not weights.any():
        raise InputError("The range holds none of those hands here.")
    locked = locks_of(solution).get(", ".join(node.line), np.zeros(len(target)))
    earlier = np.asarray(locked, np.float64).reshape(len(target), -1)
    shifted = _shift(node, weights / weights.sum(), target / target.sum())
    return np.where(chosen, shifted[:, _stand_ins(solution, node, chosen)], earlier)


def lock_as_it_is(solution: Solution, node: SolvedNode) -> NDArray[np.float64]:
    """Return a lock that keeps a node's strategy."""
    return node.strategy[:, _stand_ins(solution, node, np.ones(N_COMBOS, np.bool_))]


def _stand_ins(solution: Solution, node: SolvedNode, chosen: NDArray[np.bool_]) -> NDArray[np.int16]:
    """Return for each combo the first that differs from it only by suits that are alike.

    Rounding must not tell those apart, or the next solve would be several times as large.
    """
    locks = [np.asarray(least, np.float64) for least in locks_of(solution).values()]
    rows = [*ranges_of(solution.spot), chosen.astype(np.float64)]
    rows += [row for least in locks if least.shape[-1] == N_COMBOS for row in least]
    boards = [node.board[:size] for size in range(len(cards_of(solution.spot)), len(node.board) + 1)]
    swaps = set.intersection(*(set(symmetries(row, card_mask(board), 0)) for row in rows for board in boards))
    return SWAPPED_COMBOS[sorted(swaps)].min(axis=0)


def _shift(
    node: SolvedNode, weights: NDArray[np.float64], target: NDArray[np.float64]
) -> NDArray[np.float64]:
    """Sinkhorn's scaling: each action gets the bonus at which the range takes it as often as wanted."""
    taken = target > 0
    start, values = np.log(node.strategy[taken] + _FLOOR), np.nan_to_num(node.values[taken]) / node.pot
    bonuses = np.zeros(taken.sum())
    for temperature in (*_TEMPERATURES, *[_TEMPERATURES[-1]] * len(_TEMPERATURES)):
        logits = start + (values + bonuses[:, None]) / temperature
        chances = np.exp(logits - logits.max(axis=0))
        chances /= chances.sum(axis=0)
        bonuses += temperature * np.log(target[taken] / np.maximum(chances @ weights, 1e-9))
    result = np.zeros((len(target), N_COMBOS))
    result[taken] = chances
    return result
