"""Two rivals' hands as the three-way sweeps see them: which of them share which cards."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tellwise.cards.combos import COMBO_CARDS, N_COMBOS
from tellwise.game.batch import Records
from tellwise.solver.lanes import LANES, aligned_zeros, blocks_for

ANY = 52
"""In a table by card, the place of the total."""
CARDS = 53
"""The length of such a table."""

HOLDER = np.dtype([("slot", "u2"), ("other", "u2")])
CLASH = np.dtype([("first", "u2"), ("second", "u2")])


class Overlaps(NamedTuple):
    """A *slot* numbers the hands of both rivals, the first one's first. The last slot stays empty."""

    second: int
    """The second rival's first slot."""
    twins: NDArray[np.uint16]
    """For each of the player's hands and each rival, the slot of the same two cards."""
    across: NDArray[np.uint16]
    """For each of the first rival's hands, the slot of the same two cards among the second's."""
    holders: Records
    """By card and then by rival, the slots of the hands that hold it, each with its other card."""
    first_holder: NDArray[np.uint64]
    clashes: Records
    """Hand by hand, the pairs of slots that each hold one of the player's cards, and share their other."""
    first_clash: NDArray[np.uint64]


class Room(NamedTuple):
    """One thread's further working memory against two rivals. Each sweep says what it keeps there."""

    by_card: NDArray[np.float32]
    by_hand: NDArray[np.float32]
    by_level: NDArray[np.float32]
    by_two_cards: NDArray[np.float32]
    """Empty unless it matters which rival has the better hand."""
    standing: NDArray[np.uint16]


def find_overlaps(own: NDArray[np.uint16], rivals: Sequence[NDArray[np.uint16]]) -> Overlaps:
    second, rest = (LANES * blocks_for(len(combos)) for combos in rivals)
    empty = second + rest
    by_combo, by_cards = np.full((2, N_COMBOS), empty), np.full((2, 52, 52), empty)
    for side, combos in enumerate(rivals):
        high, low = COMBO_CARDS[combos].T
        slots = side * second + np.arange(len(combos))
        by_combo[side, combos] = by_cards[side, high, low] = by_cards[side, low, high] = slots
    card, sides, other = np.nonzero(by_cards.transpose(1, 0, 2) != empty)
    cards = COMBO_CARDS[own]
    with_first, with_second = by_cards[0, cards], by_cards[1, cards[:, ::-1]]
    clashing = (with_first != empty) & (with_second != empty)
    return Overlaps(
        second=second,
        twins=np.ascontiguousarray(by_combo[:, own].T, np.uint16),
        across=by_combo[1, rivals[0]].astype(np.uint16),
        holders=_records(HOLDER, by_cards[sides, card, other], other),
        first_holder=np.searchsorted(2 * card + sides, np.arange(2 * 52 + 1)).astype(np.uint64),
        clashes=_records(CLASH, with_first[clashing], with_second[clashing]),
        first_clash=np.append(0, clashing.sum(axis=(1, 2)).cumsum()).astype(np.uint64),
    )


def _records(dtype: np.dtype[Any], *columns: NDArray[Any]) -> Records:
    return np.column_stack(columns).astype(np.uint16).view(dtype).ravel()


def new_room(hands: int, slots: int, levels: int, *, ordered: bool) -> Room:
    vectors = 11 * CARDS, 2 * hands, 4 * (levels + 1), 3 * 52 * 52 * ordered
    by_card, by_hand, by_level, by_two_cards = (aligned_zeros(LANES * count, np.float32) for count in vectors)
    return Room(by_card, by_hand, by_level, by_two_cards, np.zeros(slots, np.uint16))
