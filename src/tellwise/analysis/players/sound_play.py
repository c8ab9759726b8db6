"""Rates of sound play, and what a departure from them is worth to an opponent.

``scripts/build_sound_play.py`` solves them ahead, for no-limit cash games at 100 big blinds.
"""

import functools
import json
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from tellwise.analysis.stats.definitions import INDEX
from tellwise.analysis.stats.rows import CHANCES, Totals
from tellwise.game.hand import POSITIONS, Structure

PATH = Path(__file__).parent / "bundled" / "sound_play.json"
GAPS = (0.05, 0.15)
"""Gains and costs are kept for a gap of each size, divided by that gap."""

_SOLVED_GAME = (pl.col("structure") == int(Structure.NO_LIMIT)) & ~pl.col("tournament")
_MOST_CHANCES = 0.8  # must be in that game


@functools.cache
def _bundled() -> dict[str, dict[str, Any]]:
    tables: dict[str, dict[str, Any]] = json.loads(PATH.read_text(encoding="utf-8"))
    return tables


def worth_in_pots(key: str, gap: float) -> tuple[float, float]:
    """Return the counter-plan's gain and the player's loss at each chance, for a rate ``gap`` too high."""
    slopes = (_bundled()[name][key][gap > 0] for name in ("gains", "costs"))
    gain, cost = (abs(gap) * float(np.interp(abs(gap), GAPS, each)) for each in slopes)
    return gain, max(gain, cost)  # a leak loses to sound play too, so a smaller loss is the solver's noise


def sound_rates(totals: Totals) -> dict[str, float]:
    """Return the preflop solver's rates over the same seats as these chances, where it knows the game."""
    solved, rates = totals.where(_SOLVED_GAME), {}
    seats = [
        f"{players} {POSITIONS[position]}" for players, position in solved.keys["players", "position"].rows()
    ]
    for key, by_seat in _bundled()["rates"].items():
        chances = solved.sums[:, CHANCES, INDEX[key]].tolist()
        known = [
            (count, by_seat[seat]) for seat, count in zip(seats, chances, strict=True) if seat in by_seat
        ]
        total = sum(count for count, _ in known)
        if total > _MOST_CHANCES * totals.sums[:, CHANCES, INDEX[key]].sum():
            rates[key] = sum(count * rate for count, rate in known) / total
    return rates


def professional_rates(totals: Totals) -> dict[str, tuple[float, int]]:
    """Return rates after the flop, with their chances, if these totals are of the professionals' game."""
    dealt = INDEX["bb_per_100"]
    if (
        totals.where(_SOLVED_GAME).sums[:, CHANCES, dealt].sum()
        <= _MOST_CHANCES * totals.sums[:, CHANCES, dealt].sum()
    ):
        return {}
    return {key: (count / chances, chances) for key, (count, chances) in _bundled()["professionals"].items()}
