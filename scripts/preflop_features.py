"""The patterns that ``fit_preflop.py`` weighs to say how hands realise their equity after the flop."""

import numpy as np
from build_preflop_tables import count_wins, percentiles, ranks_on

from tellwise.cards.combos import COMBO_CLASS, COMBO_MASKS, N_CLASSES, N_COMBOS
from tellwise.cards.evaluator import ALL_RANKS, card_mask, count_bits, straight_tops
from tellwise.jit import kernel
from tellwise.solver.preflop.tables import COMBOS, PAIRINGS, equities

BOARDS = 30_000
STAGES = ("flop", "turn", "river", "stacks")


@kernel
def _ranks_of(cards: int) -> int:
    return (cards | cards >> 16 | cards >> 32 | cards >> 48) & ALL_RANKS


@kernel
def outs(board: int) -> np.ndarray:
    """Count each combo's cards to a flush or a straight that the board alone would not make."""
    counts = np.zeros(N_COMBOS, np.int64)
    for combo in range(N_COMBOS):
        hole = COMBO_MASKS[combo]
        for shift in range(0, 64, 16):
            own = count_bits(hole >> shift & ALL_RANKS)
            if own and own + count_bits(board >> shift & ALL_RANKS) >= 4:
                counts[combo] += 9 if own == 2 else 4
        for rank in range(13):
            with_hand = straight_tops(_ranks_of(hole | board) | 1 << rank)
            counts[combo] += 4 * (with_hand > straight_tops(_ranks_of(board) | 1 << rank))
    return counts


def play_out_boards() -> tuple[np.ndarray, np.ndarray]:
    """Play a simple game on sampled boards: a hand stays in for each stage while it is good or drawing.

    Return ``[stage, hand]``, the chance of staying, and ``[stage, hand, rival]``, the chance that both
    stay and the hand wins less the chance that both stay and it loses.
    """
    random = np.random.default_rng(0)
    wins = np.zeros((len(STAGES), N_CLASSES, N_CLASSES), np.int32)
    stays, dealt = np.zeros((len(STAGES), N_CLASSES)), np.zeros(N_CLASSES)
    for _ in range(BOARDS):
        cards = random.choice(52, 5, replace=False)
        flop, turn, river = (card_mask(cards[:count]) for count in (3, 4, 5))
        ranks = ranks_on(river, river)
        order = np.argsort(ranks)[-1081:]
        on_flop = (percentiles(ranks_on(flop, river)) > 0.62) | (outs(flop) >= 4)
        on_turn = on_flop & ((percentiles(ranks_on(turn, river)) > 0.75) | (outs(turn) >= 8))
        made = percentiles(ranks)
        dealt += np.bincount(COMBO_CLASS[order], minlength=N_CLASSES)
        for stage, staying in enumerate([on_flop, on_turn, on_turn & (made > 0.85), on_turn & (made > 0.94)]):
            count_wins(ranks, order[staying[order]], np.full(N_COMBOS, stage), 1, wins)
            stays[stage] += np.bincount(COMBO_CLASS[order], staying[order], N_CLASSES)
    deals = PAIRINGS * BOARDS * 1_712_304 / 2_598_960
    return stays / dealt, (wins - wins.transpose(0, 2, 1)) / deals


def patterns(stays: np.ndarray, duels: np.ndarray) -> dict[str, np.ndarray]:
    """Return ``[hand, rival]`` tables that change sign when the two change places."""
    row, column = np.divmod(np.arange(N_CLASSES), 13)
    high, low = 12 - np.minimum(row, column), 12 - np.maximum(row, column)
    pair, suited = row == column, row < column
    near = ~pair * np.clip(5 - (high - low), 0, 4) / 4
    lead = equities() - 0.5
    shares_rank = np.any([one[:, None] == other for one in (high, low) for other in (high, low)], axis=0)
    traits = {
        **{f"stays to {name}": chance for name, chance in zip(STAGES, stays, strict=True)},
        "strength": lead @ COMBOS / N_COMBOS,
        "pair": pair / 4,
        "high pair": pair * (high / 12) ** 4 / 2,
        "suited": suited / 4,
        "connected": near / 4,
        "suited and connected": suited * near / 4,
        "high card": high / 24,
        "low card": low / 24,
        "ace": (high == 12) / 4,
        "suited ace": suited * (high == 12) / 4,
        "wheel ace": ~pair * (high == 12) * (low <= 3) / 4,
        "king": (high == 11) / 4,
        "broadway": ~pair * (low >= 8) / 4,
        "good kicker": ~pair * np.clip(low - 6, 0, 5) / 10,
        "good kicker, suited": suited * np.clip(low - 6, 0, 5) / 10,
        "high card, suited": suited * high / 24,
        "no gap": (high - low == 1) / 4,
    }
    return {
        "equity": lead,
        "domination": lead * shares_rank * ~(pair[:, None] | pair),
        **{f"wins at {name}": duel for name, duel in zip(STAGES, duels, strict=True)},
        **{name: trait[:, None] - trait for name, trait in traits.items()},
    }
