"""Rates of sound play, and what a departure from them is worth to an opponent.

Both are solved ahead, for no-limit: the rates by ``scripts/build_sound_rates.py``, and what they are worth,
at 100 big blinds, by ``scripts/build_sound_play.py``.
"""

import functools
import json
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from tellwise.analysis.stats.definitions import INDEX
from tellwise.analysis.stats.rows import CHANCES, Totals
from tellwise.game.hand import Structure

PATH = Path(__file__).parent / "bundled" / "sound_play.json"
RATES_FILE = PATH.with_name("sound_rates.parquet")
GAPS = (0.05, 0.15)
"""Gains and costs are kept for a gap of each size, divided by that gap."""

_NO_LIMIT = pl.col("structure") == int(Structure.NO_LIMIT)
_SPOT = ("tournament", "antes", "depth", "players", "position")
_MOST_CHANCES = 0.8  # must be in a game that is known


@functools.cache
def _bundled() -> dict[str, dict[str, Any]]:
    tables: dict[str, dict[str, Any]] = json.loads(PATH.read_text(encoding="utf-8"))
    return tables


@functools.cache
def _rates() -> pl.DataFrame:
    return pl.read_parquet(RATES_FILE)


def worth_in_pots(key: str, gap: float) -> tuple[float, float]:
    """Return the counter-plan's gain and the player's loss at each chance, for a rate ``gap`` too high."""
    slopes = (_bundled()[name][key][gap > 0] for name in ("gains", "costs"))
    gain, cost = (abs(gap) * float(np.interp(abs(gap), GAPS, each)) for each in slopes)
    return gain, max(gain, cost)  # a leak loses to sound play too, so a smaller loss is the solver's noise


def sound_rates(totals: Totals) -> dict[str, float]:
    """Return the preflop solver's rates over the same seats, tables and depths as these chances."""
    solved, rates = totals.where(_NO_LIMIT), {}
    # Antes change play far more than rake does, so cash games with antes take the rates of tournaments.
    spots = solved.keys.select(_SPOT).with_columns(pl.col("tournament") | pl.col("antes"))
    found = spots.cast(_rates().select(_SPOT).schema).join(
        _rates(), on=_SPOT, how="left", maintain_order="left"
    )
    for column in found.drop(_SPOT):
        chances = solved.sums[:, CHANCES, INDEX[column.name]] * column.is_not_null().to_numpy()
        if chances.sum() > _MOST_CHANCES * totals.sums[:, CHANCES, INDEX[column.name]].sum():
            rates[column.name] = float(np.average(column.fill_null(0), weights=chances))
    return rates


def professional_rates(totals: Totals) -> dict[str, tuple[float, int]]:
    """Return rates after the flop, with their chances, if these totals are of the professionals' game."""
    dealt = INDEX["bb_per_100"]
    if (
        totals.where(_NO_LIMIT & ~pl.col("tournament")).sums[:, CHANCES, dealt].sum()
        <= _MOST_CHANCES * totals.sums[:, CHANCES, dealt].sum()
    ):
        return {}
    return {key: (count / chances, chances) for key, (count, chances) in _bundled()["professionals"].items()}
