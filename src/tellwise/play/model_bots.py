"""Bots that use the model: the one that plays the advice, and clones of real players."""

import functools
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from tellwise.analysis.advice.planning import Planning
from tellwise.analysis.spots.spot import Spot
from tellwise.cards.combos import COMBO_INDEX
from tellwise.errors import NotFoundError
from tellwise.features.habits import POOL
from tellwise.features.history import Game, PoolKey, game_of
from tellwise.features.sizes import NO_SIZE, typical_total
from tellwise.game.batch import HandBatch, Record
from tellwise.game.hand import Player
from tellwise.game.play import RAISE, Play
from tellwise.library.library import Library
from tellwise.models.corrections import CorrectedHistory
from tellwise.models.model import Model
from tellwise.models.policy.follower import Follower
from tellwise.models.timeline import history_at
from tellwise.play.bot import Decision, View

BUNDLED = Path(__file__).parent / "bundled"


def pool_path(game: Game) -> Path:
    return BUNDLED / f"{game.name.lower()}_pool.safetensors"


@functools.cache
def usual_pool(game: Game) -> Record:
    """Return the ``POOL`` of an ordinary site. A few bots at one table are no pool to measure habits by."""
    pool = np.zeros(1, POOL)
    for name, counts in load_file(pool_path(game)).items():
        pool[name] = counts
    return pool[0]


class Observer:
    """Keeps a bot's reads of the table, and follows the current hand with them."""

    def __init__(self, model: Model, *, reads_rivals: bool = True, pool: Record | None = None) -> None:
        self._model, self._reads_rivals, self._pool = model, reads_rivals, pool
        self._history, self._n_learned = CorrectedHistory(model), 0
        self._follower: Follower | None = None

    def follow(self, view: View, *, own_habits: Record | None = None) -> Follower:
        """Return a follower that stands at the view's decision."""
        if self._follower is None or len(view.past) > self._n_learned:
            self._follower = self.spot(view, own_habits=own_habits).start()
        follower = self._follower
        follower.deal(view.board)
        for action in view.actions[follower.step :]:
            follower.observe(action)
        follower.deal()
        return follower

    def spot(self, view: View, *, own_habits: Record | None = None) -> Spot:
        """Return the view's decision, with what the sitting has shown of the players."""
        hand, history = view.hand, self._history
        game = game_of(hand)
        pool = usual_pool(game) if self._pool is None else self._pool
        history.set_pools([PoolKey(hand.site, game)], pool)
        history.learn(HandBatch.of(view.past[self._n_learned :]))
        self._n_learned = len(view.past)
        reads = history.reads(hand)._replace(pool=pool)
        if own_habits is not None:
            reads = reads.with_habits(view.seat, own_habits)
        if not self._reads_rivals:
            reads = reads.like_the_pool(keep=view.seat)
        players = tuple(Player(hand.site, seat.name) for seat in hand.seats)
        return Spot(hand=hand, step=None, players=players, reads=reads, model=self._model)


def decision_of(view: View, play: Play) -> Decision:
    return (view.fold(), view.call(), view.raise_to(play.to))[play.choice]


class PlanBot:
    """Plays the quick plan, and learns its opponents from the hands of the sitting.

    Without a fixed ``trust`` it has the advice's default. Unless ``adaptive``, opponents stay like the pool.
    """

    def __init__(
        self, model: Model | None = None, *, trust: float | None = None, adaptive: bool = True
    ) -> None:
        self._observer, self._trust = Observer(model or Model.bundled(), reads_rivals=adaptive), trust

    def act(self, view: View) -> Decision:
        planning = self._planning(view)
        chances = self._frequencies(planning)[:, COMBO_INDEX[view.cards]]
        return decision_of(view, planning.sound.plays[_draw(view, chances)])

    def _planning(self, view: View) -> Planning:
        return Planning(self._observer.spot(view), cards=view.cards, quick=True)

    def _frequencies(self, planning: Planning) -> NDArray[np.float64]:
        trust = planning.dial.setting(self._trust)
        return planning.dial.respond(trust).frequencies if trust else planning.sound.frequencies


@dataclass(frozen=True, eq=False)
class CloneMaker:
    """All that a clone needs of a player. Calling it makes a bot."""

    model: Model
    habits: Record
    pool: Record

    @classmethod
    def of(
        cls, library: Library, player: Player | str, game: Game, *, model: Model | None = None
    ) -> "CloneMaker":
        player, model = library.player(player), model or Model.of(library)
        history = history_at(library, players=[player], model=model)
        if (habits := history.usual_habits(player, game)) is None:
            kind = "fixed-limit" if game == Game.FIXED_LIMIT else "no-limit or pot-limit"
            raise NotFoundError(f"The library has no {kind} hand of {player.name} to make a clone from.")
        # A clone plays cash games, so it takes the site's cash pool if there is one.
        key = min(key for key in history.pool_rows if (key.site, key.game) == (player.site, game))
        pool = history.pools[history.pool_rows[key]].copy()
        if key.tournament:
            pool["correction"] = 0
        return cls(model, habits, pool)

    def __call__(self) -> "Clone":
        return Clone(self)


class Clone:
    """Draws each action and size from what the model expects of a library player with these cards."""

    def __init__(self, maker: CloneMaker) -> None:
        self._observer, self._habits = Observer(maker.model, pool=maker.pool), maker.habits

    def act(self, view: View) -> Decision:
        node = self._observer.follow(view, own_habits=self._habits).node
        combo, size = int(COMBO_INDEX[view.cards]), NO_SIZE
        choice = _draw(view, node.strategy.choices[combo])
        if choice == RAISE and node.strategy.size_frequencies:
            size = _draw(view, node.strategy.size_chances(combo))
        return decision_of(view, Play(choice, typical_total(node.state, size)))


def _draw(view: View, weights: NDArray[np.floating]) -> int:
    running = np.cumsum(weights, dtype=float)
    return int(running.searchsorted(view.random.random() * running[-1], side="right"))
