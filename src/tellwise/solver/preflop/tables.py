"""How each of the 169 starting hands fares against each other one, all-in and after a flop."""

import functools
from pathlib import Path
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from tellwise.cards.combos import COMBO_CLASS, COMBO_MASKS, N_CLASSES

Floats: TypeAlias = NDArray[np.float32]

ALL_IN_FILE = Path(__file__).parent / "bundled" / "all_in.safetensors"
REALISATION_FILE = Path(__file__).parent / "bundled" / "realisation.safetensors"

BAND_EDGES = np.array([0.5, 0.75, 0.88, 0.95])
"""A hand's band on the river is the interval that holds the share of all combos that it beats."""
N_BANDS = len(BAND_EDGES) + 1

LIMPED, RAISED, THREE_BET, FOUR_BET, MULTIWAY, MULTIWAY_RERAISED = range(6)
"""The kinds of pot that see a flop. The first four are heads-up. A hand plays differently in each."""
N_KINDS = 6

EQUITY, TIE, DEEP_EDGE, SHALLOW_EDGE = range(4)
"""The tables of ``Tables.matchups``. There is a shallow edge for each kind of pot, and then the bands."""
FIRST_BAND = SHALLOW_EDGE + N_KINDS
N_TABLES = FIRST_BAND + N_BANDS

COMBOS: Floats = np.bincount(COMBO_CLASS).astype(np.float32)
"""The combos in each starting hand: 6, 4 or 12."""

ONE_COMBO = np.unique(COMBO_CLASS, return_index=True)[1]
"""A combo of each starting hand."""

PAIRINGS = COMBOS[:, None].astype(float) * np.array(
    [np.bincount(COMBO_CLASS, COMBO_MASKS & mask == 0, N_CLASSES) for mask in COMBO_MASKS[ONE_COMBO]]
)
"""For two starting hands, the pairs of their combos that share no card."""


class Realisation(NamedTuple):
    """What play after the flop adds to a hand's equity against one rival, in pots. It sums to zero."""

    shallow: Floats
    """``[kind, hand, rival]``. It counts in full once the stacks are a few pots deep."""
    deep: Floats
    """``[hand, rival]``. It goes on growing with the stacks: implied odds."""
    seating: Floats
    """For each kind of pot: for acting last, at both depths, and for having raised last, at both depths."""


class Tables(NamedTuple):
    """What the kernels read."""

    matchups: Floats
    """``[table, rival, hand]``, each times the chance that the rival is dealt that, given the hand."""
    bands: Floats
    """``[band, hand]``: the chance of ending in that band."""
    seating: Floats


@functools.cache
def _all_in() -> dict[str, NDArray[np.float64]]:
    return {name: table.astype(float) for name, table in load_file(ALL_IN_FILE).items()}


def equities() -> NDArray[np.float64]:
    """Return ``[hand, rival]``: the exact share of the pot when all-in, with card removal."""
    wins = _all_in()["wins"]
    return (1 + wins - wins.T) / 2


def tables_with(realisation: Realisation) -> Tables:
    stored = _all_in()
    ties = 1 - stored["wins"] - stored["wins"].T
    bands = stored["bands"][:, :, None]
    by_band = stored["wins_by_band"] / bands
    # Half of each tie is won too. Ties are taken to fall where the hand does not win outright.
    room = np.maximum(1 - by_band, 0)
    by_band += ties / 2 * room / (room * bands).sum(axis=0)
    stacked = np.array([equities(), ties, realisation.deep, *realisation.shallow, *by_band])
    dealt = PAIRINGS / PAIRINGS.sum(axis=1, keepdims=True)
    return Tables(
        np.ascontiguousarray((stacked * dealt).transpose(0, 2, 1), np.float32),
        stored["bands"].astype(np.float32),
        realisation.seating.astype(np.float32),
    )


@functools.cache
def bundled_tables() -> Tables:
    return tables_with(Realisation(**load_file(REALISATION_FILE)))
