"""Two hole cards on a board, as numbers."""

import math

import numpy as np
from numpy.typing import NDArray

from tellwise.cards.combos import COMBO_CARDS, COMBO_CLASS, COMBO_MASKS
from tellwise.cards.evaluator import ALL_RANKS, Category, category, count_bits, evaluate_ranks, straight_tops
from tellwise.features.board import most_in_reach, ranks_of, slot_of
from tellwise.features.starting_hands import PERCENTILE
from tellwise.game.batch import Record
from tellwise.jit import as_int, kernel

COMBO_FEATURES = (
    *("strength", "made_strength", "improving", "all_strength", "played_strength", "reraised_strength"),
    *("above_half", "above_80", "above_95"),
    *("pocket_pair", "overpair", "top_pair", "second_pair", "hits", "kicker", "trips", "straight_or_better"),
    *("overcards", "high", "low", "ace", "preflop"),
    *("flush_draw", "best_flush_draw", "backdoor_flush", "flush_blocker"),
    *("gutshot", "open_ended", "backdoor_straight", "turn", "river"),
)
"""The first is overall strength, centred, with draws counted."""
N_COMBO_FEATURES = len(COMBO_FEATURES)
_N_STRENGTHS = COMBO_FEATURES.index("pocket_pair")


@kernel
def _straight_outs(ranks: int) -> int:
    """Return the ranks that would complete a straight."""
    spread, outs = ranks << 1 | ranks >> 12, 0
    for gap in range(5):
        lows = 0x3FF
        for place in range(5):
            if place != gap:
                lows &= spread >> place
        outs |= lows << gap
    return (outs >> 1 | (outs & 1) << 12) & ~ranks


@kernel
def _flush_features(board: Record, held: int) -> tuple[float, float, float, float]:
    draw = best = backdoor = blocker = 0.0
    for suit in range(4):
        mine, shared = held >> 16 * suit & ALL_RANKS, board.mask >> 16 * suit & ALL_RANKS
        total = count_bits(mine | shared)
        if mine and total >= 3:
            above = ALL_RANKS & ~shared & ~mine
            for _ in range(2):  # leaves the ranks above the higher hole card
                above &= ~((mine & -mine) - 1)
                mine = mine & (mine - 1) or mine
            quality = 1 / (1 + 0.5 * count_bits(above))
            if total == 4 and board.n_cards < 5:
                draw, best = 1.0, quality
            elif total == 3 and board.n_cards == 3:
                backdoor = max(backdoor, 0.5 * (count_bits(shared) == 1) + 0.5 * quality)
            if total >= 4 and count_bits(shared) >= 3:
                blocker = quality
    return draw, best, backdoor, blocker


@kernel(fastmath=True, inline="always")
def _fill_strengths(features: NDArray[np.float32], board: Record, slot: int, outs: float) -> None:
    played = np.float64(board.played_strength[slot])
    improving = min(0.6, outs * (0.036 if board.n_cards == 3 else 0.022 if board.n_cards == 4 else 0.0))
    prospects = played + improving * max(0.0, 0.97 - played)
    values = (
        0.8 * math.log((prospects + 0.15) / (1.03 - prospects)),
        0.8 * math.log((played + 0.15) / (1.03 - played)),
        4 * improving,
        (board.strength[slot] - 0.5) * 3,
        (played - 0.5) * 3,
        (board.reraised_strength[slot] - 0.4) * 3,
        max(0.0, played - 0.5) * 4,
        max(0.0, played - 0.8) * 10,
        max(0.0, played - 0.95) * 40,
    )
    for index in range(_N_STRENGTHS):
        features[index] = values[index]


@kernel(fastmath=True)
def fill_combo(features: NDArray[np.float32], board: Record, combo: int) -> None:
    """Write the ``COMBO_FEATURES`` of a combo that a ``BOARD``, read with strengths, allows."""
    slot, held = slot_of(board, combo), COMBO_MASKS[combo]
    made = category(as_int(board.rank[slot]))
    high, low = as_int(COMBO_CARDS[combo, 0] >> 2), as_int(COMBO_CARDS[combo, 1] >> 2)
    hits = ranks_of(held) & board.ranks
    pairing = high if high == low or hits >> high & 1 else low
    paired, higher = hits != 0 or high == low, count_bits(board.ranks >> pairing + 1)
    improves = made > category(evaluate_ranks(board.mask))

    ranks = ranks_of(held) | board.ranks
    drawing = board.n_cards < 5 and straight_tops(ranks) == 0 and made < Category.FLUSH
    outs = count_bits(_straight_outs(ranks) & ~_straight_outs(board.ranks)) if drawing else 0
    backdoor = (
        drawing
        and board.n_cards == 3
        and outs == 0
        and most_in_reach(ranks) > max(2, most_in_reach(board.ranks))
    )
    flush_draw, best_flush_draw, backdoor_flush, flush_blocker = _flush_features(board, held)
    overcards = 0.0 if paired else np.float64((board.ranks >> high == 0) + (board.ranks >> low == 0))
    # Outs as players count them, discounted where they may not be good.
    good_outs = 6 * flush_draw + 3 * best_flush_draw + min(2, outs) * (4 - flush_draw)
    good_outs += 1.5 * overcards + 1.5 * backdoor_flush + 0.7 * backdoor + (3 if hits else high == low)
    _fill_strengths(features, board, slot, good_outs)
    values = (
        np.float64(high == low),
        np.float64(high == low and hits == 0 and higher == 0),
        np.float64(hits != 0 and higher == 0),
        np.float64(paired and higher == 1),
        np.float64(count_bits(hits)),
        (high + low - pairing - 6) / 6 if count_bits(hits) == 1 and high != low else 0.0,
        np.float64(improves and made == Category.THREE_OF_A_KIND),
        np.float64(improves and made >= Category.STRAIGHT),
        overcards,
        (high - 8) / 4,
        (low - 4) / 4,
        np.float64(high == 12),
        (PERCENTILE[COMBO_CLASS[combo]] - 0.5) * 3,
        1.5 * flush_draw,
        1.5 * best_flush_draw,
        backdoor_flush,
        flush_blocker,
        np.float64(outs > 0),
        1.5 * (outs > 1),
        0.5 * backdoor,
        np.float64(board.n_cards == 4),
        np.float64(board.n_cards == 5),
    )
    for index in range(N_COMBO_FEATURES - _N_STRENGTHS):
        features[_N_STRENGTHS + index] = values[index]
