"""Boards in a player's words: a bit for each texture."""

import re

import numpy as np
from numpy.typing import NDArray

from tellwise.errors import InputError
from tellwise.game.hand import Street

_LATER = ("overcard", "pair", "flush", "straight", "blank")
TEXTURES: dict[str, tuple[Street, tuple[str, ...]]] = {
    "Flop, top card": (Street.FLOP, ("ace-high", "king-high", "queen-or-jack-high", "low")),
    "Flop, suits": (Street.FLOP, ("rainbow", "two-tone", "monotone")),
    "Flop, ranks": (Street.FLOP, ("paired", "connected", "disconnected")),
    "Turn card": (Street.TURN, tuple(f"turn-{name}" for name in _LATER)),
    "River card": (Street.RIVER, tuple(f"river-{name}" for name in _LATER)),
}
"""In groups. A board must have one of the textures that are asked for in each group."""
NAMES = tuple(name for _, names in TEXTURES.values() for name in names)

_TEN, _QUEEN, _KING, _ACE = 8, 10, 11, 12
_STRAIGHTS = np.array([0b1_0000_0000_1111, *(0b11111 << low for low in range(9))])


def read_textures(text: str) -> tuple[str, ...]:
    """Read names separated by commas, and put them in the order of ``NAMES``."""
    asked = {"-".join(re.findall(r"[^\s_-]+", each)) for each in re.split("[,;]", text.lower())} - {""}
    if unknown := sorted(asked.difference(NAMES)):
        raise InputError(f"{unknown[0]!r} is not a texture. Use {', '.join(NAMES)}.")
    return tuple(name for name in NAMES if name in asked)


def masks_of(names: tuple[str, ...]) -> list[int]:
    """Return the bits that are asked for in each group that has any."""
    groups = (set(names).intersection(group) for _, group in TEXTURES.values())
    return [sum(1 << NAMES.index(name) for name in group) for group in groups if group]


def textures_of(boards: NDArray[np.int8]) -> NDArray[np.int32]:
    """Return the bits of each row of five cards. Those of a street that was not dealt mean nothing."""
    ranks, suits = boards.clip(0).astype(np.int64) >> 2, boards & 3
    seen = np.bitwise_or.accumulate(1 << ranks, axis=1)
    reach = np.bitwise_count(seen[..., None] & _STRAIGHTS).max(axis=2)  # the most cards of one straight
    top, paired = ranks[:, :3].max(axis=1), np.bitwise_count(seen[:, 2]) < 3
    n_suits = np.bitwise_count(np.bitwise_or.reduce(1 << suits[:, :3], axis=1))
    flags = [top == _ACE, top == _KING, (top > _TEN) & (top <= _QUEEN), top <= _TEN]
    flags += [n_suits == 3, n_suits == 2, n_suits == 1]
    flags += [paired, reach[:, 2] == 3, ~paired & (reach[:, 2] < 3)]
    for card in (3, 4):
        changes = [
            ranks[:, card] > ranks[:, :card].max(axis=1),
            seen[:, card] == seen[:, card - 1],
            (suits[:, :card] == suits[:, card, None]).sum(axis=1) >= 2,
            (reach[:, card] > reach[:, card - 1]) & (reach[:, card] >= 3),
        ]
        flags += [*changes, ~np.any(changes, axis=0)]
    return (np.array(flags).T @ (1 << np.arange(len(NAMES)))).astype(np.int32)
