"""Following one hand step by step: each player's range, and what the next one will do."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tellwise.cards.card import Card
from tellwise.cards.combos import COMBO_MASKS, N_COMBOS
from tellwise.cards.range import Range
from tellwise.errors import IllegalActionError, InputError, NotFoundError
from tellwise.features.board import BOARD, read_board
from tellwise.features.history import Game, History, games_of
from tellwise.features.scene import CHOICE_OF_MOVE, RAISE, SCENE, advance, begin_scene
from tellwise.features.sizes import N_SIZES, SIZE_NAMES, size_of, typical_total
from tellwise.game.batch import HandBatch
from tellwise.game.hand import BOARD_SIZE, Action, Hand, Move, Player, Street
from tellwise.game.rules import NOBODY
from tellwise.models.model import Model, policy_for
from tellwise.models.policy.cautions import novelties
from tellwise.models.policy.forecasts import embed_all, narrow, weigh_choices, weigh_sizes
from tellwise.models.policy.network import EMBEDDING, MIND, consider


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
    """Starts at a hand's first decision. It reads no hole cards, and board cards only as their street comes.

    ``history`` must hold only hands from before this one. ``players`` are those in the seats, if aliases
    make them others than the hand's names.
    """

    def __init__(
        self, model: Model, hand: Hand, history: History, *, players: Sequence[Player] | None = None
    ) -> None:
        batch = HandBatch.of([hand])
        reads = history.reads(batch if players is None else batch.renamed(players))
        self.hand, self.step = hand, 0
        self.policy = policy_for(model, Game(games_of(batch)[0]))
        # What kernels need, to carry on from here.
        self.scene, self.board, self.mind = (np.zeros(1, dtype)[0] for dtype in (SCENE, BOARD, MIND))
        self.habits, self.rows = reads.players.take(reads.player_rows), np.arange(len(hand.seats))
        self.pool, self.time = reads.pools.take(reads.pool_rows)[0], int(batch.hands["time"][0])
        self.weights = np.full((len(hand.seats), N_COMBOS), 1 / N_COMBOS)
        self._cards = hand.board
        self._n_played = 0
        self._embeddings: NDArray[np.float32] | None = None
        self._thought: tuple[Prediction, NDArray[np.float32]] | None = None
        begin_scene(self.scene, batch.hands[0], batch.seats)
        self._pass_leavers()

    @property
    def actor(self) -> int | None:
        """The seat to act; None once all betting is over."""
        seat = int(self.scene["state"]["actor"])
        return None if seat == NOBODY else seat

    @property
    def dealt(self) -> tuple[Card, ...]:
        """The board cards that have been turned up."""
        return self._cards[: self.board["n_cards"]]

    def range(self, seat: int) -> Range:
        """Return what the seat may hold, summing to 1. Others' ranges leave out the hero's cards."""
        others = (each for index, each in enumerate(self.hand.seats) if each.hero and index != seat)
        return (
            Range(self.weights[seat]).without([card for each in others for card in each.cards]).normalized()
        )

    def predict(self) -> Prediction:
        return self._think()[0]

    def seek(self, step: int | None = None) -> "Follower":
        """Go forward to just before decision ``step``, by default past the last, and deal what is due."""
        n_steps = len(self.hand.decisions)
        if step is not None and not self.step <= step <= n_steps:
            raise NotFoundError(f"Hand {self.hand.hand_id} has steps 0 to {n_steps - 1}, not {step}.")
        while self.step < (n_steps if step is None else step):
            self.advance()
        if len(self._cards) >= BOARD_SIZE[self.scene["state"]["street"]]:
            self.deal()
        return self

    def advance(self) -> Action:
        """Take in the hand's next decision. If that ends a street, the next card is not yet dealt."""
        action = self.hand.actions[self._n_played]
        self._n_played += 1
        self.observe(action)
        self._pass_leavers()
        return action

    def observe(self, action: Action) -> None:
        """Take in a decision of the actor, whether or not the hand records it."""
        prediction, by_size = self._think()
        weights, choice = self.weights[action.seat], int(CHOICE_OF_MOVE[action.move])
        size = size_of(self.scene["state"], action.to)
        if choice == RAISE and size >= 0 and self.mind["options"]["sizes"] >> size & 1:
            narrow(weights, by_size, size)
        narrow(weights, prediction.by_combo, choice)
        advance(self.scene, action.seat, int(action.move), action.to)
        self.step, self._thought = self.step + 1, None

    def deal(self, board: Sequence[Card] | None = None) -> None:
        """Turn up the current street's cards: the hand's own, or those of a whole ``board`` so far."""
        cards, street = self._cards if board is None else tuple(board), Street(self.scene["state"]["street"])
        if len(cards) < BOARD_SIZE[street]:
            raise InputError(f"The {street.name.lower()} has to be dealt first.")
        self._cards = cards
        if self._embeddings is None or self.board["n_cards"] != BOARD_SIZE[street]:
            read_board(self.board, np.array(self._cards, np.int8), BOARD_SIZE[street], True)
            self._embeddings = np.empty((N_COMBOS, EMBEDDING), np.float32)
            embed_all(self.policy.network, self.mind, self.board, self._embeddings)
            self.weights[:, (COMBO_MASKS & self.board["mask"]) != 0] = 0
            self.weights /= self.weights.sum(axis=1, keepdims=True)

    def copy(self) -> "Follower":
        """Return a follower that can go another way from here."""
        other = copy.copy(self)
        for name in ("scene", "board", "mind", "weights"):
            setattr(other, name, getattr(self, name).copy())
        return other

    def _pass_leavers(self) -> None:
        actions = self.hand.actions
        while self._n_played < len(actions) and actions[self._n_played].move == Move.LEAVE:
            advance(self.scene, actions[self._n_played].seat, int(Move.LEAVE), 0)
            self._n_played += 1

    def _think(self) -> tuple[Prediction, NDArray[np.float32]]:
        if self._thought is not None:
            return self._thought
        if (seat := self.actor) is None:
            raise IllegalActionError("The betting is over.")
        self.deal()
        assert self._embeddings is not None
        mind, weights, state = self.mind, self.weights[seat], self.scene["state"]
        consider(
            self.policy.network, mind, self.scene, self.board, self.habits, self.rows, self.pool, self.time
        )
        by_combo, by_size = np.zeros((N_COMBOS, 3), np.float32), np.zeros((N_COMBOS, N_SIZES), np.float32)
        triple, mean, possible = np.empty(3), np.empty(N_SIZES), int(mind["options"]["sizes"])
        weigh_choices(mind, self._embeddings, weights, by_combo, triple)
        if possible:
            weigh_sizes(mind, self._embeddings, weights, by_combo, by_size, mean)
        sizes = tuple(
            SizeChance(name, typical_total(state, size), float(mean[size]))
            for size, name in enumerate(SIZE_NAMES)
            if possible >> size & 1 and mind["options"]["can_raise"]
        )
        cautions = novelties(self.hand, self.policy, mind["inputs"])
        fold, call, raise_ = triple.tolist()
        self._thought = Prediction(seat, fold, call, raise_, sizes, by_combo, cautions), by_size
        return self._thought
