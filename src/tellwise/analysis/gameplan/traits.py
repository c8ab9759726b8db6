"""What a rule may ask of a flop and of a hand. Each trait has a few levels, in rising order."""

import numpy as np
from numpy.typing import NDArray

from tellwise.analysis.flops.boards import Board, textures
from tellwise.cards.classes import KINDS, kinds_on
from tellwise.cards.combos import COMBO_CARDS, N_COMBOS

TRAITS = {
    "top": ("low", "queen-or-jack-high", "king-high", "ace-high"),
    "suits": ("rainbow", "two-tone", "monotone"),
    "paired": ("unpaired", "paired"),
    "connected": ("disconnected", "connected"),
    "made": ("nothing", "ace high", "weak pair", "middle pair", "top pair", "overpair", "two pair"),
    "draw": ("none", "backdoor flush draw", "gutshot", "open-ended draw", "flush draw"),
    "overcards": ("none", "one", "two"),
}
OF_THE_FLOP = 4
"""So many traits come first that are the flop's."""

_MADE, _DRAW = TRAITS["made"], TRAITS["draw"]
_MADE_LEVELS = np.array([_MADE.index(kind.made) if kind.made in _MADE else len(_MADE) - 1 for kind in KINDS])
_DRAW_LEVELS = np.array([_DRAW.index((kind.draw or "none").replace("combo", "flush")) for kind in KINDS])


def is_possible(traits: NDArray[np.number]) -> NDArray[np.bool_]:
    """Tell for each column whether there is such a flop. A paired one is neither monotone nor connected."""
    _, suits, paired, connected = traits[:OF_THE_FLOP]
    return np.asarray((paired == 0) | ((connected == 0) & (suits < 2)))


def traits_on(flop: Board) -> NDArray[np.float64]:
    """Return ``levels[trait, combo]``. Those of combos that the flop blocks mean nothing."""
    (names,) = textures([flop])
    of_the_flop = [
        next((level for level, name in enumerate(levels) if name in names), 0)
        for levels in list(TRAITS.values())[:OF_THE_FLOP]
    ]
    kinds, (ranks, suits) = kinds_on(flop), np.divmod(COMBO_CARDS, 4)
    on_board = np.bincount(np.array(flop) & 3, minlength=4)[suits]
    backdoor = (on_board + (suits[:, :1] == suits[:, 1:]) == 2).any(axis=1)
    return np.array(
        [
            *(np.full(N_COMBOS, level) for level in of_the_flop),
            _MADE_LEVELS[kinds],
            np.maximum(_DRAW_LEVELS[kinds], backdoor),
            (ranks > max(flop) >> 2).sum(axis=1),
        ],
        np.float64,
    )
