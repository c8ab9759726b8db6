"""Which hands a player has on each board, and the room that their strategies take."""

import numpy as np
from numpy.typing import NDArray

from tellwise.cards.combos import N_COMBOS, Weights
from tellwise.solver.boards import Deal
from tellwise.solver.families import EVERY_SUIT, FAMILIES
from tellwise.solver.lanes import LANES, blocks_for

PLACE = np.dtype([("blocks", "i8"), ("first_row", "i8"), ("first_vector", "i8")])
"""Where a board is in a player's tables. A row of one number a hand is ``blocks`` vectors long."""
_BYTES_A_NUMBER, _BYTES_TO_RANK = 4, 8


class Seating:
    """A player's hands are their combos or, on coarse boards, the families of those, in rising order.

    ``rows`` are the player's plays on one board of each street. Tables by suit go by a board's ``suit``.
    """

    def __init__(self, deal: Deal, rows: NDArray[np.int64], weights: Weights) -> None:
        self.combos = np.flatnonzero(weights).astype(np.uint16)
        self.counts = np.zeros(EVERY_SUIT + 1, np.int64)
        """By suit, the number of hands."""
        self.families, self.sizes = np.zeros((2, EVERY_SUIT + 1, len(self.combos)), np.int64)
        """By suit and hand: its family, and how many of the combos it stands for."""
        self.hand_of = np.zeros((EVERY_SUIT + 1, N_COMBOS), np.int64)
        """By suit and combo."""
        for suit in deal.distinct_suits:
            sizes = np.bincount(FAMILIES[suit, self.combos], minlength=N_COMBOS)
            (held,) = sizes.nonzero()
            self.counts[suit] = count = len(held)
            self.families[suit, :count], self.sizes[suit, :count] = held, sizes[held]
            self.hand_of[suit] = (np.cumsum(sizes > 0) - 1)[FAMILIES[suit]]
        on_boards = np.append(rows, 0)[deal.street_of]
        self.places = np.zeros(len(on_boards) + 1, PLACE)
        """By board, and one more for the tables' end."""
        self.places["blocks"][:-1] = blocks = blocks_for(self.counts)[deal.suits]
        self.places["first_row"][1:] = on_boards.cumsum()
        self.places["first_vector"][1:] = (on_boards * blocks).cumsum()
        _, self.n_rows, vectors = self.places[-1].item()
        self.n_numbers = LANES * vectors
        ranked = _BYTES_TO_RANK * len(self.combos) * deal.n_exact
        self.bytes = _BYTES_A_NUMBER * (self.n_numbers + self.n_rows) + ranked
