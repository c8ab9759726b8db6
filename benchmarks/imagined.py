"""A heads-up result, averaged over all the cards with which both bots would have played the hand alike.

With such imaginary observations the mean stays that of the arena's figure, and some of the luck of the hole
cards is gone. For the plan, so is the luck of which decision came, as in AIVAT (Burch and others, 2018).

python benchmarks/imagined.py    compares the two on a match between two quick bots
"""

import dataclasses
import tempfile
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from arena import cell

from tellwise.analysis.advice.planning import Planning
from tellwise.cards.combos import COMBO_CARDS, COMBO_INDEX, COMBO_MASKS, N_COMBOS
from tellwise.cards.evaluator import card_mask
from tellwise.game.hand import Hand
from tellwise.game.table import Table
from tellwise.library.library import Library
from tellwise.play.arena import play_match
from tellwise.play.bot import Bot, Decision, View
from tellwise.play.luck import board_luck
from tellwise.play.model_bots import PlanBot, decision_of
from tellwise.play.styles import MANIAC, STATION

OTHER_CARDS, DEALS = 150, 32
HELD = 1e-3  # of the likeliest combo's weight


class Draw(NamedTuple):
    """One decision of the plan. Arrays are by combo, and values are the plan's own, in chips."""

    weights: np.ndarray
    chances: np.ndarray
    """Of the decision that was taken."""
    taken: np.ndarray
    """Its value, times that chance."""
    expected: np.ndarray

    def luck(self, rivals_cards: Sequence[int]) -> float:
        """Return how much better the range stands for this decision having come. Its mean is 0."""
        weights = self.weights * (COMBO_MASKS & card_mask(rivals_cards) == 0)
        return weights @ self.taken / (weights @ self.chances) - np.average(self.expected, weights=weights)


@dataclasses.dataclass
class Seen:
    """What the bots have told, by hand id and seat."""

    ranges: dict[tuple[str, int], np.ndarray] = dataclasses.field(default_factory=dict)
    """Each combo's weight, given all that the bot did. An absent seat is not varied."""
    draws: dict[tuple[str, int], list[Draw]] = dataclasses.field(default_factory=lambda: defaultdict(list))


class Asked:
    """Any bot that keeps no notes, asked at each decision what it does with some other cards too."""

    def __init__(self, bot: Bot, seen: Seen) -> None:
        self._bot, self._ranges = bot, seen.ranges

    def act(self, view: View) -> Decision:
        key, seed = (view.hand.hand_id, view.seat), view.random.integers(2**62)
        if key not in self._ranges:
            others = view.random.integers(N_COMBOS, size=OTHER_CARDS)
            self._ranges[key] = np.bincount([COMBO_INDEX[view.cards], *others], minlength=N_COMBOS)

        def with_cards(combo: int) -> Decision:
            cards = tuple(COMBO_CARDS[combo].tolist())
            return self._bot.act(dataclasses.replace(view, cards=cards, random=np.random.default_rng(seed)))

        weights, decision = self._ranges[key], with_cards(COMBO_INDEX[view.cards])
        weights *= COMBO_MASKS & card_mask(view.board) == 0
        for combo in np.flatnonzero(weights):
            weights[combo] *= with_cards(combo) == decision
        return decision


class OpenPlan(PlanBot):
    """The plan bot, which knows anyway what it does with every combo, and what that is worth."""

    def __init__(self, trust: float | None, seen: Seen) -> None:
        super().__init__(trust=trust)
        self._seen = seen

    def _planning(self, view: View) -> Planning:
        self._latest = super()._planning(view)
        return self._latest

    def act(self, view: View) -> Decision:
        decision, key = super().act(view), (view.hand.hand_id, view.seat)
        planning, sound = self._latest, self._latest.sound
        weights = self._seen.ranges.setdefault(key, np.ones(N_COMBOS))
        if view.board:  # a combo outside the sound range is solved only when it is dealt, so it stands alone
            held, own = sound.ranges[view.seat], COMBO_INDEX[view.cards]
            held = held >= HELD * held.max()
            weights *= held if held[own] else np.arange(N_COMBOS) == own
        trust, frequencies = planning.dial.setting(self._trust), self._frequencies(planning)
        values = frequencies * np.nan_to_num(planning.dial.respond(trust).values if trust else sound.values)
        alike = [decision_of(view, play) == decision for play in sound.plays]
        draw = Draw(
            weights.copy(), frequencies[alike].sum(axis=0), values[alike].sum(axis=0), values.sum(axis=0)
        )
        self._seen.draws[key].append(draw)
        weights *= draw.chances
        return decision


def imagined_result(hand: Hand, seat: int, seen: Seen, random: np.random.Generator) -> float:
    """Return the seat's big blinds, less luck, as a mean over deals from the ranges."""
    combos, weights = [], []
    for index, each in enumerate(hand.seats):
        held = seen.ranges.get((hand.hand_id, index), np.arange(N_COMBOS) == COMBO_INDEX[each.cards])
        combos.append(np.flatnonzero(held * (COMBO_MASKS & card_mask(hand.board) == 0)))
        weights.append(held[combos[-1]])
    pairs = np.outer(*weights) * (np.bitwise_and.outer(*(COMBO_MASKS[each] for each in combos)) == 0)
    drawn = random.choice(pairs.size, DEALS, p=pairs.ravel() / pairs.sum())
    results = []
    for first, second in zip(*np.unravel_index(drawn, pairs.shape), strict=True):
        cards = COMBO_CARDS[[combos[0][first], combos[1][second]]].tolist()
        seats = tuple(dataclasses.replace(each, cards=()) for each in hand.seats)
        other = Table(dataclasses.replace(hand, seats=seats)).finish(list(map(tuple, cards)), [hand.board])
        results.append(other.seats[seat].net - board_luck(other)[seat])
    luck = sum(draw.luck(hand.seats[1 - seat].cards) for draw in seen.draws[hand.hand_id, seat])
    return float(np.mean(results) - luck) / hand.big_blind


def play_imagining(
    bots: list[str | Callable[[], Bot]], seen: Seen, *, deals: int, seed: int, unscored: int = 0
) -> tuple[np.ndarray, np.ndarray]:
    """Play one sitting. Return the first bot's results by deal: the arena's, and the imagined ones."""
    with tempfile.TemporaryDirectory() as folder:
        path, total = Path(folder) / "match.phhs", unscored + deals
        match = play_match(bots, hands=2 * total, sitting=total, seed=seed, out=path)
        library = Library(Path(folder) / "library")
        library.import_paths([path])
        hands = sorted(library.hands(), key=lambda hand: hand.hand_id)
    by_deal, random = defaultdict(float), np.random.default_rng(seed)
    for index, hand in enumerate(hands):
        rotation, deal = divmod(index, total)
        if deal >= unscored:
            by_deal[deal] += imagined_result(hand, (deal + rotation) % 2, seen, random) / 2
    return match.by_deal[unscored:, 0], np.array([*by_deal.values()])


if __name__ == "__main__":
    seen = Seen()
    plain, imagined = play_imagining(
        [lambda: Asked(STATION, seen), lambda: Asked(MANIAC, seen)], seen, deals=150, seed=1
    )
    print(f"arena {cell(plain)}, imagined {cell(imagined)}, difference {cell(imagined - plain)}")
