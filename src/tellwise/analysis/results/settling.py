"""The fewest payments that settle what a group of players has won and lost."""

from collections.abc import Sequence

import numpy as np

MOST_FOR_PROOF = 20
"""With more players than this left to settle, a payment or two more than the fewest may be listed."""


def fewest_payments(balances: Sequence[int]) -> list[tuple[int, int, int]]:
    """Return ``(payer, payee, amount)``, as indices into balances that add up to 0.

    A circle of n players whose balances cancel needs n - 1 payments, so the aim is the most such circles.
    """
    open_ = [index for index, balance in enumerate(balances) if balance]
    circles = [open_] if len(open_) > MOST_FOR_PROOF else _most_circles(open_, balances)
    return [payment for circle in circles for payment in _settle(circle, balances)]


def _most_circles(players: list[int], balances: Sequence[int]) -> list[list[int]]:
    """By dynamic programming over subsets, each of which is a bit mask."""
    totals = np.zeros(1, np.int64)
    for player in players:
        totals = np.concatenate([totals, totals + balances[player]])
    sizes, circles = np.bitwise_count(np.arange(len(totals))), np.zeros(len(totals), np.int8)
    bits = [1 << index for index in range(len(players))]
    for size in range(1, len(players) + 1):
        subsets = np.flatnonzero(sizes == size)
        circles[subsets] = np.max([circles[subsets & ~bit] for bit in bits], axis=0) + (totals[subsets] == 0)
    found: list[list[int]] = []
    left = len(totals) - 1
    while left:
        if totals[left] == 0:
            found.append([])
        _, index = max((circles[left ^ bit], index) for index, bit in enumerate(bits) if left & bit)
        found[-1].append(players[index])
        left ^= bits[index]
    return found


def _settle(circle: list[int], balances: Sequence[int]) -> list[tuple[int, int, int]]:
    """The biggest loser pays the biggest winner, until nobody is owed."""
    owed, payments = {player: balances[player] for player in sorted(circle)}, []
    while owed and min(owed.values()) < 0 < max(owed.values()):
        payer, payee = min(owed, key=owed.__getitem__), max(owed, key=owed.__getitem__)
        payments.append((payer, payee, amount := min(-owed[payer], owed[payee])))
        owed[payer] += amount
        owed[payee] -= amount
    return payments
