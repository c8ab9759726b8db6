"""The boards that a solve visits: all of them or a sample, and only one of those that differ by a suit."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count, cycle, islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tellwise.cards.card import Card
from tellwise.cards.combos import COMBO_CARDS, COMBO_MASKS
from tellwise.cards.evaluator import card_mask
from tellwise.cards.runouts import SUIT_SWAPS, SWAPPED_COMBOS

_SWAPPED = (np.arange(52) & ~3) + SUIT_SWAPS[:, np.arange(52) & 3]
SWAPPED_CARDS: list[list[Card]] = _SWAPPED.tolist()
# Steps of five ranks and one suit pass through the whole deck, and any stretch of them is evenly spread.
_SPREAD_DECK = [4 * (5 * index % 13) + index % 4 for index in range(52)]
_NO_CARDS = np.zeros(52)
_MOST_CORRECTION = 2.0
_SHOWDOWN_WEIGHT = 1.2  # betting swings a value further than a showdown does


class Sample(NamedTuple):
    """How many turn cards to deal, and how many rivers after each."""

    turns: int
    rivers: int
    showdowns: int = 0
    """13 or 26: so many rivers are dealt after each turn, and only ``rivers`` of them are played out.

    With few rivers, turn play would know whether a draw will come. So a showdown on all of these gives most
    of a value, and the rivers that are played give what betting adds: a control variate. Such a sample also
    has each rank alike, so ``turns`` is 13, 26 or 49. With 0 the cards are drawn in a row, at least 3.
    """


@dataclass(slots=True, eq=False)
class Runout:
    """One board."""

    index: int
    """Boards are numbered street by street."""
    dealt: int
    """How many cards have come since the first board."""
    cards: tuple[Card, ...]
    weight: float
    """How many boards it stands for."""
    swaps: Sequence[int]
    """The swaps of suits that change nothing here, as rows of ``SUIT_SWAPS``."""
    children: dict[Card, "Runout"] = field(default_factory=dict)
    showdowns: list["Runout"] = field(default_factory=list)
    """Rivers without betting, which correct the children's luck. Some have a weight below 0."""
    shares: NDArray[np.float64] = field(default_factory=lambda: _NO_CARDS)
    """How many next cards each one stands for."""
    pooled: bool = False
    """Whether hands that differ only by suits that hardly matter share their luck with the next card."""

    def next(self, card: Card) -> tuple["Runout", int]:
        """Return the board that stands for this one and ``card``, and the swap that leads to it."""
        swap = min(self.swaps, key=lambda each: SWAPPED_CARDS[each][card])
        return self.children[SWAPPED_CARDS[swap][card]], swap

    def orbits(self) -> NDArray[np.int16]:
        """Return for each combo the first that is the same to it here."""
        return SWAPPED_COMBOS[self.swaps].min(axis=0)

    def pools(self) -> NDArray[np.int64]:
        """Return a number for each combo. Those of one number get their mean value here."""
        if not self.pooled:
            return self.orbits().astype(np.int64)
        counts, (ranks, suits) = _suit_counts(self.cards), np.divmod(COMBO_CARDS.astype(np.int64), 4)
        backdoor = (suits[:, 0] == suits[:, 1]) & (counts[suits[:, 0]] == 1) & (len(self.cards) == 3)
        kinds = np.sort(5 * ranks + np.where(counts[suits] > 1, suits, 4), axis=1)
        blocked = COMBO_MASKS & card_mask(self.cards) != 0
        return np.where(blocked, -1, 2 * (65 * kinds[:, 0] + kinds[:, 1]) + backdoor)

    def chances(self, players: int = 2) -> tuple[float, NDArray[np.float64]]:
        """Return the chance of a next card, given all players' hands, and a factor on it for each combo.

        The factors are 1 unless cards are sampled. Then they make up for those that a combo holds itself.
        """
        left, dealt = 52 - len(self.cards), self.shares.sum()
        possible = np.maximum(dealt - self.shares[COMBO_CARDS].sum(axis=1), dealt / _MOST_CORRECTION)
        return left / (left - 2 * players) / dealt, dealt / possible * (left - 2) / left


def deal_boards(cards: Sequence[Card], swaps: Sequence[int], sample: Sample | None) -> list[list[Runout]]:
    """List the boards by the number of cards dealt. ``swaps`` must leave ``cards`` and the ranges alone."""
    streets = [[Runout(0, 0, tuple(cards), 1.0, list(swaps))]]
    deck, numbers = cycle(_SPREAD_DECK), count(1)
    corrections: dict[Runout, dict[Card, float]] = {}
    for size in range(len(cards), 5):
        streets.append([])
        wanted = min(52 - size, sample[size - 3]) if sample else 52 - size
        for place, board in enumerate(streets[-2]):
            if sample and sample.showdowns and wanted < 52 - size:
                dealt = _by_rank(board.cards, wanted if size == 3 else sample.showdowns, place * wanted)
                played = dict(
                    islice(dealt.items(), wanted if wanted < sample.showdowns and size > 3 else None)
                )
                scale = sum(dealt.values()) / sum(played.values())
                played = {card: scale * weight for card, weight in played.items()}
                corrections[board] = {card: dealt[card] - played.get(card, 0) for card in dealt}
                board.pooled = True
            else:
                dealt = played = dict.fromkeys(islice((c for c in deck if c not in board.cards), wanted), 1.0)
            by_card = np.bincount(list(dealt), list(dealt.values()), 52)
            board.shares = by_card[_SWAPPED[board.swaps]].mean(axis=0)
            board.children = {child.cards[-1]: child for child in _following(board, played, numbers)}
            streets[-1] += board.children.values()
    for board, weights in corrections.items():
        needed = {card: _SHOWDOWN_WEIGHT * weight for card, weight in weights.items() if weight}
        board.showdowns = list(_following(board, needed, numbers))
    return streets


def _following(board: Runout, weights: dict[Card, float], numbers: Iterator[int]) -> Iterator[Runout]:
    """Give the boards after some cards, one for all those that differ only by a suit."""
    stand_ins: dict[Card, float] = {}
    for card, weight in weights.items():
        stand_in = min(SWAPPED_CARDS[swap][card] for swap in board.swaps)
        stand_ins[stand_in] = stand_ins.get(stand_in, 0) + weight
    for card, weight in sorted(stand_ins.items()):
        kept = [swap for swap in board.swaps if SWAPPED_CARDS[swap][card] == card]
        yield Runout(next(numbers), board.dealt + 1, (*board.cards, card), board.weight * weight, kept)


def _suit_counts(cards: Sequence[Card]) -> NDArray[np.int64]:
    return np.bincount(np.array(cards) & 3, minlength=4)


def _by_rank(board: Sequence[Card], wanted: int, start: int) -> dict[Card, float]:
    """Draw one or two next cards of each rank, each with the number of cards that it stands for.

    The draw begins at a place in the spread deck. With two, every card that can make a flush is among them.
    """
    counts = _suit_counts(board).tolist()
    flushing = [suit for suit in range(4) if counts[suit] > 1]

    def draw(turn: int) -> dict[Card, float]:
        drawn: dict[Card, float] = {}
        for place in range(start, start + 13):
            first = _SPREAD_DECK[place % 52]
            of_rank = (first & ~3 | (first + turn + step) & 3 for step in (0, 2, 1, 3))
            left = [card for card in of_rank if card not in board]
            own = [card for card in left if wanted > 13 and card & 3 in flushing]
            others = [card for card in left if card not in own]
            some = others[: 2 if wanted > 13 and not flushing else 1]
            drawn |= {card: len(others) / len(some) for card in some} | dict.fromkeys(own, 1.0)
        return drawn

    def miss(drawn: dict[Card, float]) -> float:
        """How far the cards that can make a flush are from their true number."""
        totals = (sum(weight for card, weight in drawn.items() if card & 3 == suit) for suit in flushing)
        return sum(abs(total - 13 + counts[suit]) for suit, total in zip(flushing, totals, strict=True))

    return min(map(draw, range(4)), key=miss)
