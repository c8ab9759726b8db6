"""How each starting hand fares all-in against each other one, and the network that values a flop."""

import functools
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from tellwise.cards.combos import COMBO_CLASS, COMBO_MASKS, N_CLASSES
from tellwise.solver.lanes import LANES, aligned_zeros
from tellwise.solver.preflop.flop_values import Floats, FlopNetwork

ALL_IN_FILE = Path(__file__).parent / "bundled" / "all_in.safetensors"
FLOP_VALUES_FILE = Path(__file__).parent / "bundled" / "flop_values.safetensors"

BAND_EDGES = np.array([0.5, 0.75, 0.88, 0.95])
"""A hand's band on the river is the interval that holds the share of all combos that it beats."""
N_BANDS = len(BAND_EDGES) + 1

EQUITY, TIE, FIRST_BAND = range(3)
"""The tables of ``Matchups.tables``: equity, the chance of a tie, and equity within each band."""
N_TABLES = FIRST_BAND + N_BANDS
WIDTH = 12
"""The vectors in a row of a table. The hands fill eleven, but rows are read in two like halves."""

COMBOS: Floats = np.bincount(COMBO_CLASS).astype(np.float32)
"""The combos in each starting hand: 6, 4 or 12."""

ONE_COMBO = np.unique(COMBO_CLASS, return_index=True)[1]
"""A combo of each starting hand."""

PAIRINGS = COMBOS[:, None].astype(float) * np.array(
    [np.bincount(COMBO_CLASS, COMBO_MASKS & mask == 0, N_CLASSES) for mask in COMBO_MASKS[ONE_COMBO]]
)
"""For two starting hands, the pairs of their combos that share no card."""


class Matchups(NamedTuple):
    """What the kernels read."""

    tables: Floats
    """``[table, rival, hand]``, each times the chance that the rival is dealt that, given the hand. It is
    flat, and a row is padded to ``WIDTH`` vectors."""
    bands: Floats
    """``[band, hand]``: the chance of ending in that band."""
    network: FlopNetwork


@functools.cache
def _all_in() -> dict[str, NDArray[np.float64]]:
    return {name: table.astype(float) for name, table in load_file(ALL_IN_FILE).items()}


def equities() -> NDArray[np.float64]:
    """Return ``[hand, rival]``: the exact share of the pot when all-in, with card removal."""
    wins = _all_in()["wins"]
    return (1 + wins - wins.T) / 2


def matchups_with(network: FlopNetwork) -> Matchups:
    stored = _all_in()
    ties = 1 - stored["wins"] - stored["wins"].T
    bands = stored["bands"][:, :, None]
    by_band = stored["wins_by_band"] / bands
    # Half of each tie is won too. Ties are taken to fall where the hand does not win outright.
    room = np.maximum(1 - by_band, 0)
    by_band += ties / 2 * room / (room * bands).sum(axis=0)
    stacked = np.array([equities(), ties, *by_band])
    dealt = PAIRINGS / PAIRINGS.sum(axis=1, keepdims=True)
    tables = aligned_zeros(N_TABLES * N_CLASSES * WIDTH * LANES, np.float32)
    tables.reshape(N_TABLES, N_CLASSES, -1)[..., :N_CLASSES] = (stacked * dealt).transpose(0, 2, 1)
    return Matchups(tables, stored["bands"].astype(np.float32), network)


@functools.cache
def bundled_matchups() -> Matchups:
    return matchups_with(FlopNetwork(**load_file(FLOP_VALUES_FILE)))
