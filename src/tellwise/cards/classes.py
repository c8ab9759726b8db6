"""What each combo is on a board, in a player's words, and how a range splits among those classes."""

import functools
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tellwise.cards.card import Card, Cards, as_cards
from tellwise.cards.combos import COMBO_INDEX, COMBO_MASKS
from tellwise.cards.evaluator import (
    ALL_DEUCES,
    ALL_RANKS,
    Category,
    card_mask,
    category,
    count_bits,
    evaluate,
    major_ranks,
    straight_tops,
)
from tellwise.cards.range import Range, live_weights
from tellwise.errors import InputError
from tellwise.jit import kernel

GROUPS = ("value", "marginal", "draw", "air")
MADE_HANDS = (
    *("straight flush", "four of a kind", "full house", "flush", "straight", "set", "trips", "two pair"),
    *("overpair", "top pair", "middle pair", "weak pair", "ace high", "nothing"),
)
DRAWS = ("combo draw", "flush draw", "open-ended draw", "gutshot")

NO_KIND = -1

_SET, _TRIPS, _TWO_PAIR, _OVERPAIR, _TOP_PAIR, _MIDDLE_PAIR, _WEAK_PAIR, _ACE_HIGH, _NOTHING = range(
    MADE_HANDS.index("set"), len(MADE_HANDS)
)
_NO_DRAW, _COMBO_DRAW, _FLUSH_DRAW, _OPEN_ENDED, _GUTSHOT, _N_DRAWS = range(len(DRAWS) + 2)
_ACE, _STRAIGHT_FLUSH = 12, int(Category.STRAIGHT_FLUSH)


class HandClass(NamedTuple):
    """One of ``GROUPS``, one of ``MADE_HANDS``, and one of ``DRAWS`` or None."""

    group: str
    made: str
    draw: str | None


def _group(made: int, draw: int) -> str:
    if made <= _TOP_PAIR:
        return "value"
    if made <= _WEAK_PAIR:
        return "marginal" if draw in (_NO_DRAW, _GUTSHOT) else "draw"
    return "draw" if draw else "air"


KINDS = tuple(
    HandClass(_group(made, draw), made_name, draw_name)
    for made, made_name in enumerate(MADE_HANDS)
    for draw, draw_name in enumerate((None, *DRAWS))
)
"""Every class. Arrays hold an index into these, called a kind."""


@dataclass(frozen=True)
class RangeClasses:
    """Shares of a range, strongest first. ``groups`` and ``made`` each sum to 1; ``draws`` overlap them."""

    groups: dict[str, float]
    made: dict[str, float]
    draws: dict[str, float]


def hand_class(cards: Cards, board: Cards) -> HandClass:
    """Class two hole cards on a flop, turn or river by what they add to the board."""
    cards, board = as_cards(cards, board)
    if len(cards) != 2:
        raise InputError("A hand is two hole cards.")
    return KINDS[kinds_on(_checked(board))[COMBO_INDEX[cards]]]


def range_classes(hands: Range | str, board: Cards) -> RangeClasses:
    """Split a range on a flop, turn or river. Combos that the board blocks are left out."""
    board = _checked(*as_cards(board))
    split = RangeClasses(*(dict.fromkeys(names, 0.0) for names in (GROUPS, MADE_HANDS, DRAWS)))
    for weight, kind in zip(live_weights(hands, board).tolist(), combo_classes(board), strict=True):
        if kind:
            split.groups[kind.group] += weight
            split.made[kind.made] += weight
            if kind.draw:
                split.draws[kind.draw] += weight
    return split


@functools.lru_cache(maxsize=32)
def combo_classes(board: tuple[Card, ...]) -> tuple[HandClass | None, ...]:
    """The class of each of the 1326 combos on a valid board; None where the board blocks it."""
    return tuple(None if kind == NO_KIND else KINDS[kind] for kind in kinds_on(board).tolist())


def kinds_on(board: tuple[Card, ...]) -> NDArray[np.int8]:
    """The kind of each of the 1326 combos on a valid board; ``NO_KIND`` where the board blocks it."""
    return kinds_of(COMBO_MASKS.copy(), np.full(len(COMBO_MASKS), card_mask(board)))


def _checked(board: tuple[Card, ...]) -> tuple[Card, ...]:
    if not 3 <= len(board) <= 5:
        raise InputError("Classes of hands need a board of three to five cards.")
    return board


@kernel
def kinds_of(holdings: NDArray[np.int64], boards: NDArray[np.int64]) -> NDArray[np.int8]:
    """The kind of each mask of two cards on the mask of its board; ``NO_KIND`` where they share a card."""
    kinds = np.empty(len(holdings), np.int8)
    for index in range(len(holdings)):
        own, board = holdings[index], boards[index]
        kinds[index] = NO_KIND
        if not own & board:
            rank = evaluate(own | board)
            draw = _draw(category(rank), own, board) if count_bits(board) < 5 else _NO_DRAW
            kinds[index] = _made(rank, own, board) * _N_DRAWS + draw
    return kinds


@kernel
def _ranks(mask: int) -> int:
    return (mask | mask >> 16 | mask >> 32 | mask >> 48) & ALL_RANKS


@kernel
def _made(rank: int, cards: int, board: int) -> int:
    own, common, kind = _ranks(cards), _ranks(board), category(rank)
    if count_bits(board) == 5 and rank == evaluate(board):
        return _NOTHING
    pocket_pair, board_quads = count_bits(own) == 1, board & board >> 16 & board >> 32 & board >> 48
    if not board_quads:
        if kind >= Category.STRAIGHT:
            return _STRAIGHT_FLUSH - kind
        if kind == Category.THREE_OF_A_KIND and own & common:
            return _SET if pocket_pair else _TRIPS
        # A pair on the board is everyone's, and can push the lower of two own pairs out of the hand.
        playing = own & major_ranks(rank)
        if count_bits(playing) == 2:
            return _TWO_PAIR
        if playing:
            above = count_bits(common & -2 * playing)
            if above:
                return _MIDDLE_PAIR if above == 1 else _WEAK_PAIR
            return _OVERPAIR if pocket_pair else _TOP_PAIR
    return _ACE_HIGH if cards & ALL_DEUCES << _ACE else _NOTHING


@kernel
def _draw(kind: int, cards: int, board: int) -> int:
    to_flush, outs = False, 0
    if kind < Category.FLUSH:
        for shift in range(0, 64, 16):
            to_flush |= (
                cards >> shift & ALL_RANKS != 0 and count_bits((cards | board) >> shift & ALL_RANKS) == 4
            )
    if kind < Category.STRAIGHT:
        held, common = _ranks(cards | board), _ranks(board)
        for out in range(13):  # an out gives the hand a better straight than it gives the board
            outs += straight_tops(held | 1 << out) > straight_tops(common | 1 << out)
    if to_flush:
        return _COMBO_DRAW if outs else _FLUSH_DRAW
    return _OPEN_ENDED if outs > 1 else _GUTSHOT if outs else _NO_DRAW
