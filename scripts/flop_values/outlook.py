"""A combo's outlook on one flop: how its chance to beat all rivals is spread over the cards to come."""

from typing import NamedTuple

import numpy as np

from tellwise.cards.combos import COMBO_CARDS, COMBO_MASKS, N_COMBOS
from tellwise.cards.evaluator import card_mask, evaluate
from tellwise.jit import kernel

N_OUTLOOK = 14
"""Means of powers of that chance: 7 on the river, 4 on the turn, 3 now. High powers tell of the nuts."""
_ONE, _HALF, _TINY = np.float32(1), np.float32(0.5), np.float32(1e-9)


@kernel
def _ranks(boards: np.ndarray) -> np.ndarray:
    ranks = np.zeros((len(boards), N_COMBOS), np.int32)
    for at, board in enumerate(boards):
        for combo in range(N_COMBOS):
            if not COMBO_MASKS[combo] & board:
                ranks[at, combo] = evaluate(COMBO_MASKS[combo] | board)
    return ranks


class Boards(NamedTuple):
    """The flop, then its runouts turn by turn."""

    turns: np.ndarray
    ranks: np.ndarray
    """``[board, combo]``; 0 for a combo that it blocks."""
    orders: np.ndarray

    @classmethod
    def of(cls, flop: list[int], runouts: np.ndarray) -> "Boards":
        ranks = _ranks(np.array([card_mask([*flop, *cards]) for cards in [[], *runouts.tolist()]]))
        return cls(np.array([-1, *runouts[:, 0]], np.int64), ranks, np.argsort(ranks))


@kernel(fastmath=True)
def _beat_each(ranks: np.ndarray, order: np.ndarray, weights: np.ndarray, beaten: np.ndarray) -> None:
    """Fill ``beaten[combo, range]``: the share of the range that the combo beats, with half of the ties."""
    n_ranges = weights.shape[1]
    held = np.zeros((53, n_ranges), np.float32)  # by card, and then in all
    start = first = (ranks == 0).sum()
    for stop in range(first + 1, N_COMBOS + 1):
        if stop < N_COMBOS and ranks[order[stop]] == ranks[order[start]]:
            continue
        for combo in order[start:stop]:
            a, b = COMBO_CARDS[combo, 0], COMBO_CARDS[combo, 1]
            for at in range(n_ranges):
                beaten[combo, at] = held[52, at] - held[a, at] - held[b, at]
        for combo in order[start:stop]:
            for card in (np.int8(52), COMBO_CARDS[combo, 0], COMBO_CARDS[combo, 1]):
                for at in range(n_ranges):
                    held[card, at] += weights[combo, at]
        for combo in order[start:stop]:
            a, b = COMBO_CARDS[combo, 0], COMBO_CARDS[combo, 1]
            for at in range(n_ranges):
                beaten[combo, at] += held[52, at] - held[a, at] - held[b, at] + weights[combo, at]
        start = stop
    for combo in order[first:]:
        a, b = COMBO_CARDS[combo, 0], COMBO_CARDS[combo, 1]
        for at in range(n_ranges):
            met = held[52, at] - held[a, at] - held[b, at] + weights[combo, at]
            beaten[combo, at] = min(max(_HALF * beaten[combo, at] / max(met, _TINY), _TINY), _ONE)


@kernel(fastmath=True, inline="always")
def _add_powers(chance: np.ndarray, sums: np.ndarray, combo: int, start: int, stop: int) -> None:
    """Add the chance, its square, the square of that and so on. The chance is used up."""
    for row in range(start, stop):
        for at in range(len(chance)):
            sums[combo, row, at] += chance[at]
            chance[at] = max(chance[at] * chance[at], _TINY)


@kernel(fastmath=True)
def _outlooks(boards: Boards, weights: np.ndarray, n_players: int) -> np.ndarray:
    n_ranges = weights.shape[1]
    n_pots = n_ranges // n_players
    sums = np.zeros((N_COMBOS, N_OUTLOOK, n_ranges), np.float32)
    beaten, on_turn, chance = np.zeros_like(weights), np.zeros_like(weights), np.empty(n_ranges, np.float32)
    counts = np.zeros((3, N_COMBOS), np.float32)  # of rivers, of turns, and of rivers after this turn
    for board in range(len(boards.turns)):
        _beat_each(boards.ranks[board], boards.orders[board], weights, beaten)
        for combo in np.flatnonzero(boards.ranks[board]):
            chance[:] = 1
            for player in range(n_players):
                for rival in range(n_players):
                    own, other = np.uint64(player * n_pots), np.uint64(rival * n_pots)
                    for pot in range(np.uint64(n_pots * (rival != player))):
                        chance[own + pot] *= beaten[combo, other + pot]
            if not board:
                _add_powers(chance, sums, combo, 11, 14)
                continue
            for at in range(n_ranges):
                on_turn[combo, at] += chance[at]
            counts[0, combo] += 1
            counts[2, combo] += 1
            _add_powers(chance, sums, combo, 0, 7)
        if board + 1 == len(boards.turns) or boards.turns[board + 1] != boards.turns[board]:
            for combo in np.flatnonzero(counts[2]):
                for at in range(n_ranges):
                    chance[at] = (on_turn[combo, at] / counts[2, combo]) ** 2
                    on_turn[combo, at] = 0
                _add_powers(chance, sums, combo, 7, 11)
                counts[1, combo] += 1
                counts[2, combo] = 0
    for combo in np.flatnonzero(counts[0]):
        for row in range(11):
            for at in range(n_ranges):
                sums[combo, row, at] /= counts[row // 7, combo]
    return sums


def outlooks(boards: Boards, weights: np.ndarray) -> np.ndarray:
    """Return ``[pot, player, combo, N_OUTLOOK]`` for ``weights[pot, player, combo]``; 0 where blocked."""
    n_pots, n_players, _ = weights.shape
    lanes = np.ascontiguousarray(weights.transpose(2, 1, 0), np.float32).reshape(N_COMBOS, -1)
    sums = _outlooks(boards, lanes, n_players)
    return sums.reshape(N_COMBOS, N_OUTLOOK, n_players, n_pots).transpose(3, 2, 0, 1)
