"""What each combo is on a board, in a player's words, and how a range splits among those classes."""

import functools
from dataclasses import dataclass
from typing import NamedTuple

from tellwise.cards.card import Card, Cards, as_cards
from tellwise.cards.combos import COMBO_CARDS
from tellwise.cards.evaluator import Category, card_mask, category, evaluate, major_ranks, straight_tops
from tellwise.cards.range import Range, live_weights
from tellwise.errors import InputError

GROUPS = ("value", "marginal", "draw", "air")
MADE_HANDS = (
    *("straight flush", "four of a kind", "full house", "flush", "straight", "set", "trips", "two pair"),
    *("overpair", "top pair", "middle pair", "weak pair", "ace high", "nothing"),
)
DRAWS = ("combo draw", "flush draw", "open-ended draw", "gutshot")

_VALUE = MADE_HANDS[: MADE_HANDS.index("top pair") + 1]
_ACE = 12


class HandClass(NamedTuple):
    """One of ``GROUPS``, one of ``MADE_HANDS``, and one of ``DRAWS`` or None."""

    group: str
    made: str
    draw: str | None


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
    return _classify(cards, _checked(board))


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
    return tuple(
        None if high in board or low in board else _classify((high, low), board)
        for high, low in COMBO_CARDS.tolist()
    )


def _checked(board: tuple[Card, ...]) -> tuple[Card, ...]:
    if not 3 <= len(board) <= 5:
        raise InputError("Classes of hands need a board of three to five cards.")
    return board


def _classify(cards: tuple[Card, ...], board: tuple[Card, ...]) -> HandClass:
    rank = evaluate(card_mask(cards + board))
    made = _made(rank, cards, board)
    draw = _draw(category(rank), cards, board) if len(board) < 5 else None
    if made in _VALUE:
        return HandClass("value", made, draw)
    if made.endswith("pair"):
        return HandClass("draw" if draw and draw != "gutshot" else "marginal", made, draw)
    return HandClass("draw" if draw else "air", made, draw)


def _made(rank: int, cards: tuple[Card, ...], board: tuple[Card, ...]) -> str:
    own, common = [card >> 2 for card in cards], [card >> 2 for card in board]
    kind, pocket_pair = category(rank), own[0] == own[1]
    paired = sorted({each for each in own if each in common}, reverse=True)
    plays_the_board = len(board) == 5 and rank == evaluate(card_mask(board))
    if not plays_the_board and max(map(common.count, common)) < 4:
        if kind >= Category.STRAIGHT:
            return MADE_HANDS[Category.STRAIGHT_FLUSH - kind]
        if kind == Category.THREE_OF_A_KIND and paired:
            return "set" if pocket_pair else "trips"
        # A pair on the board is everyone's, and can push the lower of two own pairs out of the hand.
        playing = [each for each in set(own) if major_ranks(rank) >> each & 1]
        if len(playing) == 2:
            return "two pair"
        if playing:
            above = len({each for each in common if each > playing[0]})
            if above:
                return "middle pair" if above == 1 else "weak pair"
            return "overpair" if pocket_pair else "top pair"
    return "ace high" if _ACE in own and not plays_the_board else "nothing"


def _draw(kind: int, cards: tuple[Card, ...], board: tuple[Card, ...]) -> str | None:
    suits = [card & 3 for card in cards + board]
    to_flush = kind < Category.FLUSH and any(suits.count(card & 3) == 4 for card in cards)
    outs = 0
    if kind < Category.STRAIGHT:
        common, held = (sum({1 << (card >> 2) for card in each}) for each in (board, cards + board))
        outs = _straight_outs(held, common)
    if to_flush:
        return "combo draw" if outs else "flush draw"
    return "open-ended draw" if outs > 1 else "gutshot" if outs else None


@functools.lru_cache(maxsize=1024)
def _straight_outs(held: int, common: int) -> int:
    """How many ranks give the set ``held`` a better straight than they give the board's set."""
    return sum(straight_tops(held | 1 << out) > straight_tops(common | 1 << out) for out in range(13))
