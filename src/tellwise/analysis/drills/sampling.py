"""Real decisions to drill, drawn at random from those of a question."""

import numpy as np

from tellwise.analysis.research.matches import Matches, Narrowing
from tellwise.library.search import Found, hands_at

_LATEST = 5000


class Cases:
    """A question's latest decisions. None comes again before all have come."""

    def __init__(self, matches: Matches, random: np.random.Generator, *, known: bool = False) -> None:
        self._library, self._random = matches.library, random
        self._all = matches.page(Narrowing(known=known), 0, _LATEST)
        self._left: list[int] = []

    def __len__(self) -> int:
        return len(self._all)

    def draw(self) -> tuple[Found, int]:
        """Return a hand, told from the seat that decides, and the step."""
        self._left = self._left or self._random.permutation(len(self)).tolist()
        position, seat, step = self._all[self._left.pop()]
        return hands_at(self._library, [(position, seat)])[0], step
