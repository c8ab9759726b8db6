"""What tournaments are like where no file tells. ``scripts/fit_tournaments.py`` fits these curves."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

PATH = Path(__file__).with_name("bundled") / "curves.json"
SMALL_FIELDS = {4: (100,), 7: (65, 35), 11: (50, 30, 20), 20: (40, 30, 20, 10)}
"""The percentages that sit and gos usually pay, up to so many players."""

Numbers = NDArray[np.float64]


@dataclass(frozen=True, slots=True, kw_only=True)
class Curves:
    """Each method says what its fields mean."""

    paid_of_100: float
    paid_power: float
    least_profit: float
    steepness: float
    top_offset: float
    table_weight: float
    blind_weight: float
    blind_depth: float
    per_level: float
    left_error: float
    """The standard error of the logarithm of an estimate of the players left."""
    entrants_per_seat: float
    """Entrants, for each seat at the tables that are numbered up to the player's own."""
    usual_entrants: float
    usual_satellite_entrants: float
    entries_per_ticket: float

    def paid_places(self, entrants: int) -> int:
        """A power of the entrants, which pays ``paid_of_100`` places in a field of 100."""
        if entrants <= max(SMALL_FIELDS):
            return len(_small_field(entrants))
        return max(round(self.paid_of_100 * (entrants / 100) ** self.paid_power), 4)

    def shares(self, entrants: int, paid: int | None = None) -> Numbers:
        """Return each paid place's share of the prize pool.

        Each gets its entry back, and ``least_profit`` entries more. The rest falls as a power of the place.
        """
        paid = min(paid or self.paid_places(entrants), entrants)
        usual = [shares for shares in SMALL_FIELDS.values() if len(shares) == paid]
        if usual:
            return np.array(usual[0]) / 100
        least = min((1 + self.least_profit) / entrants, 0.8 / paid)
        power: Numbers = (np.arange(1, paid + 1) + self.top_offset) ** -self.steepness
        return least + (1 - least * paid) * power / power.sum()

    def shrinkage(self, table_mean: ArrayLike, big_blind: ArrayLike) -> Numbers:
        """Return the logarithm of entrants over players left. Both arguments are in starting stacks.

        One table's mean stack is a noisy sample of the field's. The blinds tell the rest: a field shrinks
        once a starting stack is fewer than ``blind_depth`` big blinds.
        """
        by_table, by_blinds = np.log(table_mean), np.log1p(self.blind_depth * np.asarray(big_blind))
        return np.maximum(self.table_weight * by_table + self.blind_weight * by_blinds, 0.0)


@cache
def bundled_curves() -> Curves:
    return Curves(**json.loads(PATH.read_text(encoding="utf-8")))


def _small_field(entrants: int) -> tuple[int, ...]:
    return next(shares for most, shares in SMALL_FIELDS.items() if entrants <= most)
