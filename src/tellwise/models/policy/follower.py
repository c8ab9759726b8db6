"""Following one hand step by step: each player's range, and what the next one will do."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tellwise.cards.card import Card
from tellwise.cards.range import Range
from tellwise.errors import NotFoundError
from tellwise.features.habits import Reads
from tellwise.features.sizes import SIZE_NAMES, typical_total
from tellwise.game.hand import BOARD_SIZE, Action, Hand, Move
from tellwise.game.play import play_of
from tellwise.models.policy.cautions import cautions_for
from tellwise.models.policy.node import Node
from tellwise.models.policy.parameters import Policy


@dataclass(frozen=True, slots=True)
class SizeChance:
    """One class of sizes that a bet or raise may have."""

    name: str
    to: int
    """A typical total of this size, in chips."""
    chance: float
    """Given a bet or raise."""


@dataclass(frozen=True, slots=True, eq=False)
class Prediction:
    """What the actor will do, from what is public. ``call`` includes a check, and ``raise_`` a bet."""

    seat: int
    fold: float
    call: float
    raise_: float
    sizes: tuple[SizeChance, ...]
    """Those that are possible; none in fixed limit."""
    by_combo: NDArray[np.float32]
    """Shape (1326, 3): each combo's chance to fold, call and raise; 0 for those that the board rules out."""
    cautions: tuple[str, ...]
    """Ways in which this decision is outside what the model has seen."""


class Follower:
    """Moves a ``Node`` along a hand's record. It reads no hole cards, and board cards only as they come."""

    def __init__(self, policy: Policy, hand: Hand, reads: Reads) -> None:
        self.hand, self.step = hand, 0
        self.node = Node.first(policy, hand, reads)
        self._cards = hand.board
        self._n_played = 0
        self._pass_leavers()

    def range(self, seat: int) -> Range:
        """Return what the seat may hold, summing to 1. Others' ranges leave out the hero's cards."""
        others = (each for index, each in enumerate(self.hand.seats) if each.hero and index != seat)
        return (
            Range(self.node.ranges[seat])
            .without([card for each in others for card in each.cards])
            .normalized()
        )

    def predict(self) -> Prediction:
        node = self._decision()
        strategy = node.strategy
        sizes = tuple(
            SizeChance(SIZE_NAMES[size], typical_total(node.state, size), chance)
            for size, chance in strategy.size_frequencies.items()
        )
        fold, call, raise_ = strategy.frequencies.tolist()
        cautions = cautions_for(self.hand, node.policy, strategy.inputs)
        return Prediction(
            int(node.state["actor"]), fold, call, raise_, sizes, strategy.choices.copy(), cautions
        )

    def seek(self, step: int | None = None) -> "Follower":
        """Go forward to just before decision ``step``, by default past the last, and deal what is due."""
        n_steps = len(self.hand.decisions)
        if step is not None and not self.step <= step <= n_steps:
            raise NotFoundError(f"Hand {self.hand.hand_id} has steps 0 to {n_steps - 1}, not {step}.")
        while self.step < (n_steps if step is None else step):
            self.advance()
        if len(self._cards) >= BOARD_SIZE[self.node.street]:
            self.deal()
        return self

    def advance(self) -> Action:
        """Take in the hand's next decision. If that ends a street, the next card is not yet dealt."""
        action = self.hand.actions[self._n_played]
        self.observe(action)
        self._n_played += 1
        self._pass_leavers()
        return action

    def observe(self, action: Action) -> None:
        """Take in a decision of the actor, whether or not the hand records it."""
        self.node = self._decision().after(play_of(action.move, action.to))
        self.step += 1

    def deal(self, board: Sequence[Card] | None = None) -> None:
        """Turn up the current street's cards: the hand's own, or those of a whole ``board`` so far."""
        cards = self._cards if board is None else tuple(board)
        self.node = self.node.deal(cards)
        self._cards = cards

    def copy(self) -> "Follower":
        """Return a follower that can go another way from here."""
        return copy.copy(self)

    def _decision(self) -> Node:
        if self.node.actor is not None:
            self.deal()
        return self.node

    def _pass_leavers(self) -> None:
        actions = self.hand.actions
        while self._n_played < len(actions) and actions[self._n_played].move == Move.LEAVE:
            self.node = self.node.after_leaving(actions[self._n_played].seat)
            self._n_played += 1
