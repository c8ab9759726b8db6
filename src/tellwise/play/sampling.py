"""Drawing the unseen cards for a simulation: one board, and several sets of hole cards from the ranges.

The network runs once for a public state whatever the hole cards, so many sets can share one line of play.
The first set and the board are an exact draw. Each further set redraws the seats of the one before, given
the board. That is a Gibbs step, so every set by itself is an exact draw too.
"""

import numpy as np
from numpy.typing import NDArray

from tellwise.cards.combos import COMBO_MASKS, N_COMBOS
from tellwise.cards.evaluator import card_bit, evaluate
from tellwise.game.batch import Record
from tellwise.game.hand import MAX_SEATS
from tellwise.jit import as_int, kernel

MAX_SETS = 24
_GUIDES = 1024
_TRIES_TOGETHER, _TRIES_ALONE = 3000, 12

DEAL = np.dtype(
    [
        ("hero", "i8"),
        ("n_rivals", "i8"),
        ("n_sets", "i8"),
        ("n_known", "i8"),  # board cards
        ("known", "i8"),  # the mask of those and of the hero's cards
        ("rivals", "i8", (MAX_SEATS,)),
        ("cumulative", "f8", (MAX_SEATS, N_COMBOS)),  # each rival's range, ending in 1
        ("guide", "i2", (MAX_SEATS, _GUIDES)),  # where in it to start a search
        ("board", "i1", (5,)),
        ("combos", "i8", (MAX_SETS, MAX_SEATS)),
        ("ranks", "i8", (MAX_SETS, 1, MAX_SEATS)),  # on the complete board
    ],
    align=True,
)


def new_deal(
    weights: NDArray[np.float64],
    *,
    hero: int,
    combo: int,
    rivals: list[int],
    board: tuple[int, ...],
    n_sets: int,
) -> Record:
    """Prepare a ``DEAL`` from each seat's range, the hero's combo and the board so far."""
    deal = np.zeros(1, DEAL)[0]
    known = COMBO_MASKS[combo] | sum(map(card_bit, board))
    deal["hero"], deal["n_rivals"], deal["n_sets"] = hero, len(rivals), n_sets
    deal["known"], deal["n_known"] = known, len(board)
    deal["rivals"][: len(rivals)], deal["board"][: len(board)], deal["combos"][:, hero] = rivals, board, combo
    for seat in rivals:
        running = np.cumsum(weights[seat] * (COMBO_MASKS & known == 0))
        deal["cumulative"][seat] = running = running / running[-1]
        deal["guide"][seat] = running.searchsorted(np.arange(_GUIDES) / _GUIDES, side="right")
    return deal


@kernel(inline="always")
def _pick(deal: Record, seat: int, chance: float) -> int:
    combo = as_int(deal.guide[seat, int(chance * _GUIDES)])
    while deal.cumulative[seat, combo] <= chance:
        combo += 1
    return combo


@kernel
def _draw_first(deal: Record, random: np.random.Generator) -> int:
    """Draw all rivals until no two share a card, and return the mask of the cards then gone."""
    for attempt in range(_TRIES_TOGETHER + 1):
        gone, dealt = deal.known, 0
        while dealt < deal.n_rivals:
            seat = deal.rivals[dealt]
            combo = _pick(deal, seat, random.random())
            # Ranges so narrow that they all but exclude each other: the later seat takes what is left.
            while attempt == _TRIES_TOGETHER and COMBO_MASKS[combo] & gone:
                combo = (combo + N_COMBOS - 1) % N_COMBOS
            if COMBO_MASKS[combo] & gone:
                break
            deal.combos[0, seat] = combo
            gone |= COMBO_MASKS[combo]
            dealt += 1
        if dealt == deal.n_rivals:
            break
    return gone


@kernel
def draw(deal: Record, random: np.random.Generator) -> float:
    """Deal afresh, and return the hero's mean share of a showdown against all rivals."""
    gone, board = _draw_first(deal, random), 0
    for index in range(5):
        if index >= deal.n_known:
            card = int(52 * random.random())
            while card_bit(card) & gone:
                card = int(52 * random.random())
            deal.board[index] = card
            gone |= card_bit(card)
        board |= card_bit(as_int(deal.board[index]))
    own, shares = evaluate(board | COMBO_MASKS[deal.combos[0, deal.hero]]), 0.0
    for each in range(deal.n_sets):
        ahead, level = True, 1
        for index in range(deal.n_rivals):
            seat = deal.rivals[index]
            combo = deal.combos[max(0, each - 1), seat]
            gone ^= COMBO_MASKS[combo]
            for _ in range(_TRIES_ALONE if each else 0):
                other = _pick(deal, seat, random.random())
                if not COMBO_MASKS[other] & gone:
                    combo = other
                    break
            gone |= COMBO_MASKS[combo]
            rank = evaluate(board | COMBO_MASKS[combo])
            deal.combos[each, seat], deal.ranks[each, 0, seat] = combo, rank
            ahead, level = ahead and own >= rank, level + (own == rank)
        deal.ranks[each, 0, deal.hero] = own
        shares += ahead / level
    return shares / deal.n_sets


@kernel
def draw_shares(deal: Record, random: np.random.Generator, shares: NDArray[np.float64]) -> None:
    for index in range(len(shares)):
        shares[index] = draw(deal, random)
