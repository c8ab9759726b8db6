"""A board as numbers, and how strong each combo is on it."""

import numpy as np
from numpy.typing import NDArray

from tellwise.cards.combos import COMBO_CARDS, COMBO_CLASS, COMBO_MASKS, N_COMBOS
from tellwise.cards.evaluator import ALL_RANKS, card_bit, count_bits, evaluate, flush_suit
from tellwise.features.starting_hands import PERCENTILE
from tellwise.game.batch import Record
from tellwise.jit import as_int, kernel

TEXTURE = (
    *("high", "middle", "low", "ace", "broadways", "paired", "trips"),
    *("two_suited", "three_suited", "four_suited", "in_reach", "three_in_reach", "four_in_reach"),
    *("last_rank", "last_overcard", "last_pairs", "last_suits", "last_connects"),
)
_N_TEXTURE = len(TEXTURE)

# Combos that differ only in suits that make no flush rank alike. They form one kind, named by two of 26
# stand-in cards: 13 ranks, in the flush suit or not.
_N_KINDS = 26 * 26
# A rough chance that a combo sees a flop: strength among these says more than among all combos.
_PLAYED = (0.05 + PERCENTILE**4)[COMBO_CLASS].astype(np.float32)
_RERAISED = (0.002 + PERCENTILE**24)[COMBO_CLASS].astype(np.float32)  # and that it does after a 3-bet

BOARD = np.dtype(
    [
        ("mask", "i8"),
        ("n_cards", "i8"),
        ("ranks", "i8"),  # a bit for each rank on the board
        ("flush_suit", "i8"),
        ("texture", "f4", (_N_TEXTURE,)),
        ("slot", "i2", (_N_KINDS,)),  # where each kind is in the arrays below
        ("rank", "i4", (_N_KINDS,)),
        ("count", "f4", (_N_KINDS,)),
        ("played", "f4", (_N_KINDS,)),
        ("reraised", "f4", (_N_KINDS,)),
        ("strength", "f4", (_N_KINDS,)),  # share of all combos beaten, ties counting half
        ("played_strength", "f4", (_N_KINDS,)),  # the same among combos that see flops
        ("reraised_strength", "f4", (_N_KINDS,)),
    ],
    align=True,
)


@kernel
def ranks_of(mask: int) -> int:
    return (mask | mask >> 16 | mask >> 32 | mask >> 48) & ALL_RANKS


@kernel
def most_in_reach(ranks: int) -> int:
    """Return the most of these ranks that one straight holds."""
    with_low_ace, most = ranks << 1 | ranks >> 12, 0
    for low in range(10):
        most = max(most, count_bits(with_low_ace >> low & 31))
    return most


@kernel
def slot_of(board: Record, combo: int) -> int:
    """Return where ``rank`` and the strengths hold a combo that the board allows."""
    return board.slot[_kind(board, combo)]


@kernel(inline="always")
def _kind(board: Record, combo: int) -> int:
    first, second = COMBO_CARDS[combo, 0], COMBO_CARDS[combo, 1]
    return ((first >> 2) + 13 * (first & 3 == board.flush_suit)) * 26 + (
        (second >> 2) + 13 * (second & 3 == board.flush_suit)
    )


@kernel
def _read_texture(board: Record, last: int) -> None:
    ranks, before = board.ranks, ranks_of(board.mask ^ card_bit(last))
    high, middle, low, suited = 0, 0, -1, 0
    for rank in range(13):
        if ranks >> rank & 1:
            middle, high = high, rank
            low = rank if low < 0 else low
    for suit in range(4):
        suited = max(suited, count_bits(board.mask >> 16 * suit & ALL_RANKS))
    repeats, reach, later = board.n_cards - count_bits(ranks), most_in_reach(ranks), board.n_cards > 3
    values = (
        high / 12,
        middle / 12,
        low / 12,
        np.float64(high == 12),
        count_bits(ranks >> 8) / 3,
        np.float64(repeats > 0),
        np.float64(repeats > 1),
        np.float64(suited == 2 and board.n_cards < 5),
        np.float64(suited > 2),
        np.float64(suited > 3),
        np.float64(reach > 1),
        np.float64(reach > 2),
        np.float64(reach > 3),
        later * (last >> 2) / 12,
        np.float64(later and before < 1 << (last >> 2)),
        np.float64(later and before == ranks),
        np.float64(later and last & 3 == board.flush_suit),
        np.float64(later and reach > max(2, most_in_reach(before))),
    )
    for index in range(_N_TEXTURE):
        board.texture[index] = values[index]


@kernel(fastmath=True)
def _rank_kinds(board: Record) -> None:
    slots, ranks, counts, played, reraised = board.slot, board.rank, board.count, board.played, board.reraised
    for kind in range(_N_KINDS):
        slots[kind] = -1
    used, n_all, n_played, n_reraised = 0, 0.0, 0.0, 0.0
    for combo in range(N_COMBOS):
        if COMBO_MASKS[combo] & board.mask == 0:
            kind = _kind(board, combo)
            if slots[kind] < 0:
                slots[kind], counts[used], played[used], reraised[used] = used, 0, 0, 0
                ranks[used] = evaluate(board.mask | COMBO_MASKS[combo])
                used += 1
            counts[slots[kind]] += 1
            played[slots[kind]] += _PLAYED[combo]
            reraised[slots[kind]] += _RERAISED[combo]
            n_all += 1
            n_played += _PLAYED[combo]
            n_reraised += _RERAISED[combo]
    half = np.float32(0.5)
    for slot in range(used):
        rank, of_all, of_played, of_reraised = ranks[slot], np.float32(0), np.float32(0), np.float32(0)
        for other in range(used):  # so few that comparing all is quicker than sorting
            share = half * (np.float32(rank > ranks[other]) + np.float32(rank >= ranks[other]))
            of_all += share * counts[other]
            of_played += share * played[other]
            of_reraised += share * reraised[other]
        board.strength[slot], board.played_strength[slot] = of_all / n_all, of_played / n_played
        board.reraised_strength[slot] = of_reraised / n_reraised


@kernel
def read_board(board: Record, cards: NDArray[np.int8], n_cards: int, with_strengths: bool) -> None:
    """Fill a ``BOARD`` from the first ``n_cards``: none, or three to five. Strengths take microseconds."""
    board.n_cards, board.mask = n_cards, 0
    for index in range(n_cards):
        board.mask |= card_bit(as_int(cards[index]))
    board.ranks, board.flush_suit = ranks_of(board.mask), flush_suit(board.mask)
    if n_cards == 0:
        for index in range(_N_TEXTURE):
            board.texture[index] = 0
        return
    _read_texture(board, as_int(cards[n_cards - 1]))
    if with_strengths:
        _rank_kinds(board)
