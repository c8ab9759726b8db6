"""The one way to ask the model: a ``Node`` of the game, and its ``Strategy``."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from tellwise.cards.card import Card
from tellwise.cards.combos import COMBO_MASKS, N_COMBOS, Weights
from tellwise.errors import IllegalActionError, InputError
from tellwise.features.betting import BETTING, advance, advance_play, begin_betting
from tellwise.features.board import BOARD, read_board
from tellwise.features.habits import Reads
from tellwise.features.sizes import N_SIZES, NO_SIZE, pot_share, size_of, typical_total
from tellwise.game.batch import HandBatch, Record
from tellwise.game.hand import BOARD_SIZE, Hand, Move, Street
from tellwise.game.play import CALL, FOLD, RAISE, Play
from tellwise.game.rules import NOBODY
from tellwise.models.policy.network import ACTIVATIONS, EMBEDDING, Floats, forward_at
from tellwise.models.policy.parameters import Policy
from tellwise.models.policy.strategy import (
    STRATEGY,
    embed_all,
    keep_legal,
    narrow,
    weigh_choices,
    weigh_sizes,
)

_BOARDS_KEPT = 64  # all the rivers of one turn, at about 100 kB each


@dataclass(frozen=True, slots=True, eq=False)
class Board:
    """Board cards as a policy sees them."""

    cards: tuple[Card, ...]
    features: Record
    """A ``BOARD``."""
    embeddings: Floats
    blocked: NDArray[np.bool_]
    """The combos that hold one of the cards."""


@functools.lru_cache(_BOARDS_KEPT)
def board_of(policy: Policy, cards: tuple[Card, ...]) -> Board:
    features, embeddings = np.zeros(1, BOARD)[0], np.zeros((N_COMBOS, EMBEDDING), np.float32)
    read_board(features, np.array(cards, np.int8), len(cards), True)
    embed_all(policy.network, np.zeros(1, ACTIVATIONS)[0], features, embeddings)
    return Board(cards, features, embeddings, COMBO_MASKS & features["mask"] != 0)


@dataclass(frozen=True, eq=False)
class Node:
    """A public state of a hand: the betting, the board, and every seat's range. It knows no hole cards.

    A node never changes. ``after`` and ``deal`` give its children, so a tree can branch from it freely.
    Plays and cards are taken on trust. Its strategy is worked out lazily, by one thread at a time.
    """

    policy: Policy
    reads: Reads
    betting: Record
    """A ``BETTING``."""
    board: Board
    """As far as it has been dealt, which may lag behind the street."""
    ranges: NDArray[np.float64]
    """Shape (seats, 1326). Each sums to 1, and leaves out the board's cards only."""

    @classmethod
    def first(cls, policy: Policy, hand: Hand, reads: Reads) -> "Node":
        """Return the node just after the posts of a hand."""
        batch, betting = HandBatch.of([hand]), np.zeros(1, BETTING)[0]
        begin_betting(betting, batch.hands[0], batch.seats)
        return cls(
            policy, reads, betting, board_of(policy, ()), np.full((len(hand.seats), N_COMBOS), 1 / N_COMBOS)
        )

    @functools.cached_property
    def state(self) -> Record:
        """The ``STATE`` of the rules engine. Do not change it."""
        return self.betting["state"]

    @property
    def actor(self) -> int | None:
        """The seat to act; None once all betting is over."""
        seat = int(self.state["actor"])
        return None if seat == NOBODY else seat

    @property
    def street(self) -> Street:
        return Street(self.state["street"])

    @property
    def rivals(self) -> list[int]:
        """The seats that have not folded, other than the actor's."""
        live, actor = int(self.state["live"]), self.actor
        return [seat for seat in range(len(self.ranges)) if live >> seat & 1 and seat != actor]

    @property
    def pot_bb(self) -> float:
        return int(self.state["pot"]) / int(self.state["big_blind"])

    @property
    def is_dealt(self) -> bool:
        """Whether this street's cards are out."""
        return len(self.board.cards) == BOARD_SIZE[self.state["street"]]

    @functools.cached_property
    def strategy(self) -> "Strategy":
        """How the model expects the actor to play each combo here."""
        if (seat := self.actor) is None:
            raise IllegalActionError("The betting is over.")
        if not self.is_dealt:
            raise self._not_dealt()
        activations = np.zeros(1, ACTIVATIONS)[0]
        forward_at(self.policy.network, activations, self.betting, self.board.features, self.reads)
        return Strategy(self.state, activations, self.board.embeddings, self.ranges[seat])

    def after(self, play: Play, *, narrowing: bool = True) -> "Node":
        """Return the node after a play of the actor. If that ends a street, the next card is not yet dealt.

        Without ``narrowing`` the ranges stay as they are, and the model is not asked. Ranges never change
        how a combo is played, so that suits a walk that keeps its own reach probabilities.
        """
        ranges = self.ranges
        if narrowing:
            ranges = ranges.copy()
            ranges[self.actor] = self.strategy.range_after(play)
        betting = self.betting.copy()
        advance_play(betting, play.choice, play.to)
        return Node(self.policy, self.reads, betting, self.board, ranges)

    def after_leaving(self, seat: int) -> "Node":
        """Return the node after a seat has given up the hand out of turn."""
        betting = self.betting.copy()
        advance(betting, seat, int(Move.LEAVE), 0)
        return replace(self, betting=betting)

    def deal(self, cards: Sequence[Card]) -> "Node":
        """Return the node with this street's cards out. ``cards`` are the board from its first card on.

        A board that is new takes about a millisecond, and the last 64 are kept: walk a tree board by board.
        """
        if self.is_dealt:
            return self
        due = BOARD_SIZE[self.street]
        if len(cards) < due:
            raise self._not_dealt()
        board = board_of(self.policy, tuple(cards[:due]))
        ranges = self.ranges * ~board.blocked
        return Node(self.policy, self.reads, self.betting, board, ranges / ranges.sum(axis=1, keepdims=True))

    def with_range(self, seat: int, weights: Weights) -> "Node":
        """Return the node with another range for a seat. Some of it must be possible on the board."""
        ranges = self.ranges.copy()
        ranges[seat] = weights * ~self.board.blocked
        ranges[seat] /= ranges[seat].sum()
        return replace(self, ranges=ranges)

    def _not_dealt(self) -> InputError:
        return InputError(f"The {self.street.name.lower()} has to be dealt first.")


class Strategy:
    """Each combo's chance of each action at a node. Combos outside the actor's range have 0 throughout."""

    def __init__(self, state: Record, activations: Record, embeddings: Floats, weights: Weights) -> None:
        self._state, self._activations = state, activations
        self._embeddings, self._weights = embeddings, weights
        self._record = np.zeros(1, STRATEGY)[0]
        weigh_choices(activations, embeddings, weights, self._record)
        options = activations["options"]
        self._facing, self._can_raise = bool(options["facing"]), bool(options["can_raise"])
        possible = int(options["sizes"])
        self._possible = [size for size in range(N_SIZES) if possible >> size & 1]

    @property
    def choices(self) -> Floats:
        """Shape (1326, 3): fold, call and raise. Records hold illegal ones, so those keep a slight chance."""
        return self._record["choices"]

    @property
    def frequencies(self) -> Weights:
        """The same three over the whole range."""
        return self._record["choice_frequencies"]

    @property
    def inputs(self) -> Floats:
        """What the network was told, in the order of ``INPUT_NAMES``."""
        return self._activations["inputs"]

    @property
    def size_frequencies(self) -> dict[int, float]:
        """For each legal class of size, its share of the range's raises. Fixed limit has none."""
        if not self._can_raise:
            return {}
        frequencies = self._sized["size_frequencies"].tolist()
        return {size: frequencies[size] for size in self._possible}

    def size_chances(self, combo: int) -> Floats:
        """Return a combo's chance of each class of size, given that it raises."""
        return self._sized["sizes"][combo]

    def actions(self, *, may_raise: bool = True) -> tuple[list[Play], Floats]:
        """Return the model's own legal plays in rising order, and ``chances[play, combo]``, which sum to 1.

        There is one raise for each of ``size_frequencies``, to its typical total; two may share a total.
        Without ``may_raise`` the chance of raising goes to calling.
        """
        may_raise &= self._can_raise
        choices = self.choices.copy()
        keep_legal(choices, self._facing, may_raise)
        plays = [Play(FOLD), Play(CALL)] if self._facing else [Play(CALL)]
        chances = [choices[:, play.choice] for play in plays]
        for size in (self._possible or [NO_SIZE]) if may_raise else ():
            plays.append(Play(RAISE, typical_total(self._state, size)))
            chances.append(choices[:, RAISE] * (1 if size == NO_SIZE else self._sized["sizes"][:, size]))
        return plays, np.array(chances)

    def over(self, plays: Sequence[Play]) -> Floats:
        """Return ``chances[play, combo]`` for another tree's plays, as a solver's lock needs them.

        Each of the model's raises goes to the one offered that is nearest by ratio of size. A choice that
        is not offered goes to the call, which must be.
        """
        may_raise = plays[-1].choice == RAISE
        nearest = nearest_raises(self._state, plays) if may_raise else None
        sizes = iter(self._possible or [0])
        result = np.zeros((len(plays), N_COMBOS), np.float32)
        for play, chances in zip(*self.actions(may_raise=may_raise), strict=True):
            if nearest is not None and play.choice == RAISE:
                result[nearest[next(sizes)]] += chances
            else:
                result[plays.index(play if play in plays else Play(CALL))] += chances
        return result

    def range_after(self, play: Play) -> Weights:
        """Return the actor's range once they have made a play, of any size. It sums to 1."""
        weights = self._weights.copy()
        size = size_of(self._state, play.to) if play.choice == RAISE else NO_SIZE
        if size in self._possible:
            narrow(weights, self._sized, play.choice, size)
        else:
            narrow(weights, self._record, play.choice, NO_SIZE)
        return weights

    @functools.cached_property
    def _sized(self) -> Record:
        """The record with its sizes filled."""
        if self._possible:
            weigh_sizes(self._activations, self._embeddings, self._weights, self._record)
        return self._record


def nearest_raises(state: Record, plays: Sequence[Play]) -> NDArray[np.intp]:
    """For each class of size, return the index of the nearest raise by ratio. ``plays`` end with raises."""
    raises = np.flatnonzero([play.choice == RAISE for play in plays])
    if len(raises) == 1:
        return raises.repeat(N_SIZES)
    offered = np.log([pot_share(state, plays[index].to) for index in raises.tolist()])
    typical = np.log([pot_share(state, typical_total(state, size)) for size in range(N_SIZES)])
    return raises[np.abs(typical[:, None] - offered).argmin(axis=1)]
