"""How much people tighten under the pressure of the prizes, beyond what the network expects of them.

The network sees the level and the stacks, but no prizes. So each player's logits of folding and raising are
shifted by the logarithm of their bubble factor. ``scripts/fit_tightening.py`` fits the slopes.
"""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tellwise.features import spots
from tellwise.features.habits import Reads
from tellwise.game.payoff import Payoff
from tellwise.game.prizes import bubble_factors

PATH = Path(__file__).with_name("bundled") / "tightening.json"
SITUATIONS = {
    "unraised": (spots.FIRST_IN, spots.LIMPED_POT),
    "facing a raise": (spots.FACING_RAISE, spots.FACING_RERAISE),
    "unbet after the flop": (spots.FLOP_UNBET, spots.LATER_UNBET, spots.WITH_INITIATIVE),
    "facing a bet after the flop": (spots.FLOP_FACING, spots.LATER_FACING, spots.FACING_POSTFLOP_RAISE),
}
SITUATION_OF_SPOT = np.array(
    [[group in groups for groups in SITUATIONS.values()].index(True) for group in spots.GROUP_OF_SPOT]
)
_FACTORS = (0.3, 6.0)
"""The bubble factors beyond which too few hands show what people do."""


def pressures(payoff: Payoff, stacks: Sequence[int]) -> NDArray[np.float64]:
    """Return the mean logarithm of each seat's bubble factors. It is 0 in chips, and less for bounties."""
    if not payoff.chip_worth:
        return np.zeros(len(stacks))
    factors = [
        [
            np.inf if each is None else each
            for at, each in enumerate(bubble_factors(payoff, stacks, seat))
            if at != seat
        ]
        for seat in range(len(stacks))
    ]
    means: NDArray[np.float64] = np.log(np.clip(factors, *_FACTORS)).mean(axis=1)
    return means


def under_pressure(reads: Reads, payoff: Payoff, stacks: Sequence[int]) -> Reads:
    """Return the reads with each seat's shifts moved by the pressure on it."""
    habits = reads.habits.take(reads.rows)
    habits["shifts"][:, : spots.N_SPOTS] += (
        pressures(payoff, stacks)[:, None, None] * _slopes()[SITUATION_OF_SPOT]
    )
    return reads._replace(habits=habits, rows=np.arange(len(habits)))


@cache
def _slopes() -> NDArray[np.float64]:
    slopes = json.loads(PATH.read_text(encoding="utf-8"))
    return np.array([[slopes[name]["fold"], slopes[name]["raise"]] for name in SITUATIONS])
