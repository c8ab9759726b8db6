"""A bot with one regression tree for each action, learned from simulated values."""

import functools
from collections.abc import Callable, Mapping
from pathlib import Path

import numpy as np

from tellwise.cards.classes import DRAWS, hand_class
from tellwise.cards.combos import COMBO_INDEX
from tellwise.features.board import BOARD, read_board, slot_of
from tellwise.features.history import Game
from tellwise.game.hand import Move, Street
from tellwise.game.play import CALL, RAISE, Play
from tellwise.models.model import Model
from tellwise.play.bot import Decision, View
from tellwise.play.dealer import Deal, Entrant, new_table, play_hand
from tellwise.play.model_bots import BUNDLED, Observer
from tellwise.play.simulation import Simulation
from tellwise.play.styles import REGULAR, raises_so_far, starting_place
from tellwise.trees import TreeRegressor

ACTIONS = ("call", "raise")
"""Folding needs no tree: it is worth 0. The tree for raising gives the gain over calling, since the values of
two trees with different leaves are too coarse to compare."""
_SIZE = 0.66
_TABLE_SIZES = (2, 2, 2, 3, 6)
_SITTING, _DEALS, _EXPLORING = 50, 32, 0.3


def attributes(view: View) -> dict[str, float]:
    """Describe a decision to the trees."""
    strength, draw = 1 - starting_place(view), None
    if view.street != Street.PREFLOP:
        board = np.zeros(1, BOARD)[0]
        read_board(board, np.array(view.board, np.int8), len(view.board), True)
        strength = float(board["played_strength"][slot_of(board, int(COMBO_INDEX[view.cards]))])
        draw = hand_class(view.cards, view.board).draw
    aggression = [each for each in view.actions if each.move in (Move.BET, Move.RAISE)]
    return {
        "strength": strength,
        "draw": len(DRAWS) - DRAWS.index(draw) if draw else 0,
        "street": int(view.street),
        "pot_odds": view.call_price / (view.pot + view.call_price),
        "pot_bb": view.pot / view.big_blind,
        "stack_to_pot": min(view.stacks[view.seat] / view.pot, 100),
        "rivals": sum(view.live) - 1,
        "rivals_behind": sum(view.live[view.seat + 1 :]),
        "raises": raises_so_far(view),
        "rivals_raises_in_hand": sum(each.seat != view.seat for each in aggression),
    }


def tree_path(game: Game, action: str) -> Path:
    return BUNDLED / f"{game.name.lower()}_{action}.json"


@functools.cache
def _bundled(game: Game) -> dict[str, TreeRegressor]:
    return {action: TreeRegressor.from_json(tree_path(game, action).read_bytes()) for action in ACTIONS}


class TreeBot:
    """Takes the action whose tree promises most. By default the trees are those that come with Tellwise."""

    def __init__(self, trees: Mapping[str, TreeRegressor] | None = None) -> None:
        self._trees = trees

    def act(self, view: View) -> Decision:
        trees = self._trees or _bundled(Game.FIXED_LIMIT if view.fixed_limit else Game.BIG_BET)
        row = [attributes(view)]
        call, gain = (trees[action].predict(row)[0] for action in ACTIONS)
        if view.raise_bounds and call + gain > max(call, 0):
            return view.raise_pot(_SIZE)
        return view.call() if call > 0 else view.fold()


class _Teacher:
    """Notes the simulated value of each action, as a share of the pot after a call, and plays on."""

    def __init__(self, model: Model, examples: dict[str, list[tuple[dict[str, float], float]]]) -> None:
        self._observer, self._examples = Observer(model, reads_rivals=False), examples

    def act(self, view: View) -> Decision:
        plays = [Play(CALL)] + [Play(RAISE, view.raise_pot(_SIZE).to)] * (view.raise_bounds is not None)
        node, seed = self._observer.follow(view).node, int(view.random.integers(2**62))
        values = Simulation(node, view.cards, plays, seed=seed).run(_DEALS).means
        described = attributes(view)
        for action, value in zip(ACTIONS, np.diff(values, prepend=0), strict=False):
            self._examples[action].append((described, value * view.big_blind / (view.pot + view.call_price)))
        # Straying reaches the spots that a sound player's own line would never teach.
        if view.random.random() < _EXPLORING:
            return view.call() if view.random.random() < 0.6 else view.raise_pot(_SIZE)
        return REGULAR.act(view)


def learn_trees(
    game: str,
    *,
    decisions: int = 10_000,
    model: Model | None = None,
    seed: int = 0,
    progress: Callable[[int, int], None] | None = None,
) -> dict[str, TreeRegressor]:
    """Simulate so many decisions of ``nolimit`` or ``limit`` play, and fit a tree to each action's value."""
    random, model = np.random.default_rng(seed), model or Model.bundled()
    examples: dict[str, list[tuple[dict[str, float], float]]] = {action: [] for action in ACTIONS}
    while len(examples["call"]) < decisions:
        start = new_table(game, int(random.choice(_TABLE_SIZES)))
        seated = [Entrant(seat.name, _Teacher(model, examples), random) for seat in start.seats]
        for _ in range(_SITTING // len(seated)):
            play_hand(start, seated, Deal.shuffled(random, len(seated)))
        if progress:
            progress(min(len(examples["call"]), decisions), decisions)
    return {
        action: TreeRegressor(min_samples_leaf=15, validation_fraction=0.2).fit(
            *map(list, zip(*rows, strict=True))
        )
        for action, rows in examples.items()
    }
