"""Rebuild the table of all-in results between the 169 starting hands, over every board.

    python scripts/build_preflop_tables.py

It takes about a minute, needs no data, and gives the same numbers every time.
"""

import numpy as np
from safetensors.numpy import save_file

from tellwise.cards.combos import COMBO_CARDS, COMBO_CLASS, COMBO_MASKS, N_CLASSES, N_COMBOS
from tellwise.cards.evaluator import ALL_RANKS, card_bit, evaluate
from tellwise.jit import kernel
from tellwise.solver.preflop.tables import ALL_IN_FILE, BAND_EDGES, N_BANDS, PAIRINGS

BOARDS_OF_A_DEAL = 1_712_304  # five of 48 cards


@kernel
def all_boards() -> np.ndarray:
    """List each five-card board as a mask, with its suits sorted so that boards alike are equal."""
    boards, count, suits = np.empty(2_598_960, np.int64), 0, np.empty(4, np.int64)
    for a in range(52):
        for b in range(a):
            for c in range(b):
                for d in range(c):
                    for e in range(d):
                        mask = card_bit(a) | card_bit(b) | card_bit(c) | card_bit(d) | card_bit(e)
                        for suit in range(4):
                            suits[suit] = mask >> 16 * suit & ALL_RANKS
                        suits.sort()
                        boards[count] = suits[0] | suits[1] << 16 | suits[2] << 32 | suits[3] << 48
                        count += 1
    return boards


@kernel
def ranks_on(board: int, dealt: int) -> np.ndarray:
    """Rank each combo on a board; 0 for one that holds a card of ``dealt``."""
    ranks = np.zeros(N_COMBOS, np.int64)
    for combo in range(N_COMBOS):
        if not COMBO_MASKS[combo] & dealt:
            ranks[combo] = evaluate(COMBO_MASKS[combo] | board)
    return ranks


@kernel
def percentiles(ranks: np.ndarray) -> np.ndarray:
    """Return the share of combos that each one beats, counting half of its ties."""
    order, shares = np.argsort(ranks), np.zeros(N_COMBOS)
    blocked = start = (ranks == 0).sum()
    for stop in range(blocked + 1, N_COMBOS + 1):
        if stop == N_COMBOS or ranks[order[stop]] != ranks[order[start]]:
            for combo in order[start:stop]:
                shares[combo] = ((start + stop) / 2 - blocked) / (N_COMBOS - blocked)
            start = stop
    return shares


@kernel(fastmath=True)
def count_wins(
    ranks: np.ndarray, order: np.ndarray, bands: np.ndarray, boards: int, wins: np.ndarray
) -> None:
    """Add to ``wins[band, hand, other]`` the pairs of combos in which the first is strictly better.

    ``order`` lists the combos that take part by rising rank. The band is that of the winner.
    """
    weaker = np.zeros(N_CLASSES, np.int32)
    holding = np.zeros((52, N_CLASSES), np.int32)
    counted = 0
    for combo in order:
        while ranks[order[counted]] < ranks[combo]:
            other = order[counted]
            weaker[COMBO_CLASS[other]] += boards
            holding[COMBO_CARDS[other, 0], COMBO_CLASS[other]] += boards
            holding[COMBO_CARDS[other, 1], COMBO_CLASS[other]] += boards
            counted += 1
        band, hand, high, low = bands[combo], COMBO_CLASS[combo], COMBO_CARDS[combo, 0], COMBO_CARDS[combo, 1]
        for rival in range(N_CLASSES):
            wins[band, hand, rival] += weaker[rival] - holding[high, rival] - holding[low, rival]


def all_in_tables() -> dict[str, np.ndarray]:
    wins = np.zeros((N_BANDS, N_CLASSES, N_CLASSES), np.int32)
    in_band = np.zeros((N_BANDS, N_CLASSES))
    for board, count in zip(*np.unique(all_boards(), return_counts=True), strict=True):
        ranks = ranks_on(board, board)
        order = np.argsort(ranks)[-1081:]
        bands = np.searchsorted(BAND_EDGES, percentiles(ranks))
        count_wins(ranks, order, bands, count, wins)
        cells = bands[order] * N_CLASSES + COMBO_CLASS[order]
        in_band += count * np.bincount(cells, minlength=in_band.size).reshape(in_band.shape)
    chances = wins / (PAIRINGS * BOARDS_OF_A_DEAL)
    return {
        "wins": chances.sum(axis=0).astype(np.float32),
        "wins_by_band": chances.astype(np.float16),
        "bands": (in_band / in_band.sum(axis=0)).astype(np.float32),
    }


if __name__ == "__main__":
    save_file(all_in_tables(), ALL_IN_FILE)
    ALL_IN_FILE.chmod(0o644)
