"""Who gets what at the end of a hand: side pots, several boards, odd chips and rake."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tellwise.cards.evaluator import card_bit, evaluate
from tellwise.game.batch import Record, Records
from tellwise.game.rules import is_live
from tellwise.jit import as_int, kernel


@kernel
def claim(state: Record, seat: int) -> int:
    """Return the most that a live seat can win: the main pot and each side pot that they have matched."""
    all_in_on_ante = state.wagered[seat] == 0 and state.stack[seat] == 0
    total, outdone = state.pot, False
    for other in range(state.n_seats):
        beyond = max(0, state.wagered[other] - state.wagered[seat])
        if all_in_on_ante:
            beyond += max(0, state.dead[other] - state.dead[seat])
        total -= beyond
        outdone |= beyond > 0 and is_live(state, other)
    return total if outdone else state.pot


@kernel
def _next_pot(state: Record, level: int) -> tuple[int, int]:
    """Return a bit for each seat that contests the chips above ``level``, and where their pot ends."""
    contenders, top = 0, state.pot
    for seat in range(state.n_seats):
        reach = claim(state, seat) if is_live(state, seat) else 0
        if reach > level:
            contenders |= 1 << seat
            top = min(top, reach)
    return contenders, top


@kernel
def _winners(state: Record, contenders: int, ranks: NDArray[np.int64], board: int) -> tuple[int, int]:
    """Return a bit for each contender with the best rank on a board, and how many those are."""
    winners, count, best = 0, 0, -1
    for seat in range(state.n_seats):
        if (contenders >> seat) & 1 and ranks[board, seat] >= best:
            if ranks[board, seat] > best:
                winners, count, best = 0, 0, ranks[board, seat]
            winners |= 1 << seat
            count += 1
    return winners, count


@kernel
def pay_out(state: Record, ranks: NDArray[np.int64], rake: int, won: NDArray[Any]) -> None:
    """Fill ``won[seat]`` from ``ranks[board, seat]``; higher wins. Rake comes off each pot in proportion.

    Amounts are whole chips. Odd ones go one each to the first seats after the button.
    """
    n_boards = len(ranks)
    for seat in range(state.n_seats):
        won[seat] = 0
    level, paid = 0, 0
    while level < state.pot:
        contenders, level = _next_pot(state, as_int(level))
        chips = level - int(rake * (level / state.pot)) - paid
        paid += chips
        for board in range(n_boards):
            winners, count = _winners(state, contenders, ranks, board)
            share, odd = divmod(chips // n_boards + (board < chips % n_boards), count)
            for seat in range(state.n_seats):
                if (winners >> seat) & 1:
                    won[seat] += share + (odd > 0)
                    odd -= 1


@kernel
def pay_out_exactly(state: Record, ranks: NDArray[np.int64], rake: float, won: NDArray[np.float64]) -> None:
    """``pay_out`` in fractions of a chip."""
    for seat in range(state.n_seats):
        won[seat] = 0
    level = 0
    while level < state.pot:
        contenders, top = _next_pot(state, as_int(level))
        chips = (state.pot - rake) * ((top - level) / state.pot) / len(ranks)
        level = top
        for board in range(len(ranks)):
            winners, count = _winners(state, contenders, ranks, board)
            for seat in range(state.n_seats):
                if (winners >> seat) & 1:
                    won[seat] += chips / count


@kernel
def rank_seats(hand: Record, seats: Records, ranks: NDArray[np.int64]) -> None:
    """Fill ``ranks[board, seat]`` for a ``HAND`` and its own seats; 0 where a card is unknown."""
    for board in range(hand.n_boards):
        complete = hand.boards[board, 4] >= 0
        mask = 0
        for index in range(5 if complete else 0):
            mask |= card_bit(as_int(hand.boards[board, index]))
        for seat in range(hand.n_seats):
            first, second = as_int(seats[seat].cards[0]), as_int(seats[seat].cards[1])
            known = complete and second >= 0
            ranks[board, seat] = evaluate(mask | card_bit(first) | card_bit(second)) if known else 0
