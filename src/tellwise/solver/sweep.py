"""What 16 ends of the hand are worth to each of a player's hands, in time linear in the number of hands.

Going up through the hands by strength is serial, but all ends on one board share that order. So each takes
a lane. A fold is a showdown that pays the same whoever wins.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tellwise.game.batch import Record
from tellwise.jit import kernel
from tellwise.solver.hands import Hands
from tellwise.solver.lanes import load, splat, store

inner = kernel(_nrt=False, forceinline=True)
"""For the parts of a pass. They allocate nothing, so their arrays need no reference counts."""


class Scratch(NamedTuple):
    """One thread's working memory for one player's pass."""

    reach: NDArray[np.float32]
    values: NDArray[np.float32]
    """Rows are 0 whenever they are free."""
    arriving: NDArray[np.float32]
    """A vector for each of the rivals' hands, and one more that stays 0."""
    worth: NDArray[np.float32]
    """A vector for each of the player's hands."""
    held: NDArray[np.float32]
    """A vector for each card; against two rivals, for each outcome."""
    sums: NDArray[np.float32]
    """Room for the coarse sweeps, and for the hands of a branch."""


@inner
def _met(held: NDArray[np.float32], total: Any, entry: Record) -> Any:
    """The reach so far of the rival's hands that share no card with this one. Its twin is taken off twice."""
    return total - load(held, entry.high) - load(held, entry.low)


@inner
def sweep(own: Hands, rival: Hands, board: int, winning: Any, tying: Any, losing: Any, work: Scratch) -> None:
    """Fill ``work.worth`` from ``work.arriving``. The payoffs are those of ``outcomes.coefficients``."""
    arriving, worth, held = work.arriving, work.worth, work.held
    total = splat(0)
    for card in range(52):
        store(held, card, total)

    hands, rivals = own.ranked[board], rival.ranked[board]
    # Unsigned places spare the test for negative ones. Loops that end on a level, rather than a count, are
    # not unrolled: most run only a few times, and each further branch would be a guess.
    one, place, other = np.uint64(1), np.uint64(0), np.uint64(0)
    while hands[place].level == 0:
        store(worth, hands[place].hand, total)
        place += one
    while rivals[other].level == 0:
        other += one
    first, behind = place, place
    for level in range(1, own.levels[board] + 1):
        while hands[place].level == level:
            store(worth, hands[place].hand, winning * _met(held, total, hands[place]))
            place += one
        while rivals[other].level == level:
            entry = rivals[other]
            reach = load(arriving, entry.hand)
            high, low = entry.high, entry.low
            total += reach
            store(held, high, load(held, high) + reach)
            store(held, low, load(held, low) + reach)
            other += one
        while hands[behind].level == level:
            entry = hands[behind]
            store(worth, entry.hand, load(worth, entry.hand) + tying * _met(held, total, entry))
            behind += one
    tie = tying + losing
    for index in range(first, place):
        entry = hands[index]
        rest = losing * _met(held, total, entry) + tie * load(arriving, entry.twin)
        store(worth, entry.hand, load(worth, entry.hand) + rest)
