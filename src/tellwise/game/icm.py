"""The Independent Chip Model of Malmuth and Harville, as kernels. ``prizes.py`` has the plain functions.

The best place that is still open goes to each player in proportion to their chips. The same orders come
from a race in which each player's time is exponential, with their chips as its rate.
"""

import numpy as np
from numpy.typing import NDArray

from tellwise.cards.evaluator import count_bits
from tellwise.jit import kernel

Amounts = NDArray[np.float64]


@kernel
def exact_values(stacks: Amounts, payouts: Amounts, values: Amounts) -> None:
    """Add each player's mean prize to ``values``, over every set of players who can fill the best places.

    A player with no chips gets nothing.
    """
    alive = 0
    for player in range(len(stacks)):
        alive |= (stacks[player] > 0) << player
    places = min(len(payouts), count_bits(alive))
    chances = np.zeros(1 << len(stacks))
    chances[0] = 1
    for placed in range(len(chances)):
        place = count_bits(placed)
        if place >= places or not chances[placed]:
            continue
        total = 0.0
        for player in range(len(stacks)):
            total += stacks[player] * (1 - (placed >> player & 1))
        for player in range(len(stacks)):
            if not placed >> player & 1:
                chance = chances[placed] * stacks[player] / total
                values[player] += chance * payouts[place]
                chances[placed | 1 << player] += chance


@kernel
def race_values(stacks: Amounts, times: Amounts, prizes: Amounts, values: Amounts) -> None:
    """Add the mean prizes of one table in a larger field, by summing over spans of the race.

    A span runs from ``times[2 * span]`` to ``times[2 * span + 2]``. ``prizes[span, ahead]`` is the mean prize
    for finishing in its middle with so many of this table ahead, whatever the other tables have done.
    """
    count = len(stacks)
    home, unfinished = np.empty(count), np.ones(count)
    later, ahead = np.empty((count, count)), np.empty(count)
    for span in range(len(prizes)):
        for player in range(count):
            home[player] = -np.expm1(-stacks[player] * times[2 * span + 1])
        # later[player, k]: the prize with k of the earlier seats ahead, over what the later seats do
        for k in range(count):
            later[count - 1, k] = prizes[span, k]
        for player in range(count - 1, 0, -1):
            for k in range(player):
                later[player - 1, k] = later[player, k] + home[player] * (
                    later[player, k + 1] - later[player, k]
                )
        ahead[:], ahead[0] = 0, 1
        for player in range(count):
            still = np.exp(-stacks[player] * times[2 * span + 2])
            for k in range(player + 1):
                values[player] += (unfinished[player] - still) * ahead[k] * later[player, k]
            unfinished[player] = still
            for k in range(min(player + 1, count - 1), 0, -1):
                ahead[k] += home[player] * (ahead[k - 1] - ahead[k])
            ahead[0] *= 1 - home[player]


@kernel
def add_last_places(
    before: Amounts, after: Amounts, payouts: Amounts, elsewhere: int, values: Amounts
) -> None:
    """Pay those who are out after a hand. The larger stack before it finishes higher; equal ones share."""
    for player in range(len(after)):
        if after[player] <= 0:
            place, tied = elsewhere, 0
            for other in range(len(after)):
                place += after[other] > 0 or before[other] > before[player]
                tied += after[other] <= 0 and before[other] == before[player]
            values[player] += payouts[place : place + tied].sum() / tied
