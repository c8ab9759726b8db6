"""Regret minimisation on a tree of the 169 hands, for all seats at once.

As in CFR, each decision learns by itself. The learner is optimistic Hedge (Syrgkanis and others, 2015) on
the plays' values, with later iterations weighing more and a step that shrinks where the values swing. On
these trees that gets about ten times as near an equilibrium as regret matching does in 60 iterations.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tellwise.cards.combos import N_CLASSES
from tellwise.game.payoff import Payoff
from tellwise.game.rules import NOBODY
from tellwise.jit import kernel
from tellwise.solver.preflop.endings import endings_of
from tellwise.solver.preflop.flop_values import Floats
from tellwise.solver.preflop.sweep import PreflopGame, Sweep, gather, list_rows, new_sweep, spread
from tellwise.solver.preflop.tables import COMBOS, Matchups
from tellwise.solver.preflop.tree import PreflopTree

_STEP, _CAUTION, _MEMORY = 12.0, 8.0, 0.7  # the step is 1 / (1 / _STEP + _CAUTION * recent swing), in pots
_LOWEST = np.float32(-8)  # of a score: each play keeps a trace of each hand, so the answer to it is defined
_ONE = np.float32(1)
_UNREACHED = np.float32(1e-6)  # gives a hand that never gets to a node a strategy there all the same


def game_of(tree: PreflopTree, payoff: Payoff, matchups: Matchups, *, blind: int) -> PreflopGame:
    """Value a tree in blinds. In prizes, a seat's value changes after it has folded."""
    endings = endings_of(tree.states, tree.actor, payoff, float(blind))
    live = tree.states["live"].copy()
    valued = tree.acted if payoff.chip_worth else tree.acted & live
    rows, needs = list_rows(tree.actor, tree.parent, valued, endings)
    pots = (tree.states["pot"] / blind).astype(np.float32)
    return PreflopGame(
        tree.actor, tree.parent, tree.depth, tree.children, pots, live, valued, rows, needs, endings, matchups
    )


class Learner(NamedTuple):
    """By ``[node, hand]``, for the play that leads to the node."""

    strategy: Floats
    scores: Floats
    """The discounted sum of the regrets, each times its step."""
    regrets: Floats
    """Of the last iteration, in pots."""
    totals: Floats
    """The weighted sum of the strategies so far."""
    swings: Floats
    """``[node]``: the recent mean square of the change in the regrets at a decision."""


def new_learner(game: PreflopGame) -> Learner:
    strategy, scores, regrets, totals = np.zeros((4, len(game.actor), N_CLASSES), np.float32)
    strategy[1:] = 1 / (game.children >= 0).sum(axis=1)[game.parent[1:], None]
    return Learner(strategy, scores, regrets, totals, np.zeros(len(game.actor), np.float32))


@kernel(fastmath=True, inline="always")
def _exp(x: np.float32) -> np.float32:
    """Nearly ``exp`` from -10 to 0, in a form that is vectorised."""
    y = _ONE + x * np.float32(1 / 32)
    for _ in range(5):
        y *= y
    return y


@kernel(fastmath=True)
def advance(game: PreflopGame, reach: Floats, values: Floats, learner: Learner, iteration: int) -> None:
    """Learn from ``values[node, hand]``, and choose the next strategy."""
    strategy, scores, regrets, totals, swings = learner
    discount = np.float32(iteration / (iteration + 1))
    fading = discount**6
    mean, top, held = np.empty(N_CLASSES, np.float32), np.empty(N_CLASSES, np.float32), np.empty_like(COMBOS)
    for node in range(len(game.actor)):
        actor = game.actor[node]
        if actor == NOBODY:
            continue
        own, per_pot = game.rows[node, actor], _ONE / game.pots[node]
        count, weight, swing = 0, np.float32(0), np.float32(0)
        while count < game.children.shape[1] and game.children[node, count] >= 0:
            count += 1
        for hand in range(N_CLASSES):
            mean[hand], top[hand] = 0, 2 * _LOWEST
            held[hand] = reach[own, hand] * COMBOS[hand] + np.float32(1e-20)
            weight += held[hand]
        for play in range(count):
            child = game.children[node, play]
            for hand in range(N_CLASSES):
                mean[hand] += strategy[child, hand] * values[child, hand]
                played = strategy[child, hand] * (reach[own, hand] + _UNREACHED)
                totals[child, hand] = totals[child, hand] * fading + played
        for play in range(count):
            child, squares = game.children[node, play], np.float32(0)
            for hand in range(N_CLASSES):
                regret = (values[child, hand] - mean[hand]) * per_pot
                change = regret - regrets[child, hand]
                squares += change * change * held[hand] * (strategy[child, hand] + np.float32(0.02))
                regrets[child, hand] = regret
            swing = max(swing, squares / weight)
        swings[node] = _MEMORY * swings[node] + (1 - _MEMORY) * swing * (iteration > 1)
        step = np.float32(1 / (1 / _STEP + _CAUTION * np.sqrt(swings[node])))

        # The next strategy counts the last regret twice: it is the guess at the next one.
        for play in range(count):
            child = game.children[node, play]
            for hand in range(N_CLASSES):
                push = min(max(step * regrets[child, hand], -_ONE), _ONE)
                scores[child, hand] = scores[child, hand] * discount + push
                strategy[child, hand] = scores[child, hand] + push
                top[hand] = max(top[hand], strategy[child, hand])
        for hand in range(N_CLASSES):
            mean[hand] = 0
        for play in range(count):
            child = game.children[node, play]
            for hand in range(N_CLASSES):
                scores[child, hand] = max(scores[child, hand] - top[hand], _LOWEST)
                strategy[child, hand] = _exp(max(strategy[child, hand] - top[hand], _LOWEST))
                mean[hand] += strategy[child, hand]
        for play in range(count):
            child = game.children[node, play]
            for hand in range(N_CLASSES):
                strategy[child, hand] /= mean[hand]


def average(game: PreflopGame, learner: Learner) -> Floats:
    """Return the mean strategy so far."""
    sums = np.full_like(learner.totals, 1e-30)
    for children in game.children.T:
        sums[children >= 0] += learner.totals[children[children >= 0]]
    return learner.totals / sums[game.parent]


def evaluate(game: PreflopGame, strategy: Floats, sweep: Sweep, *, best: bool = False) -> Sweep:
    spread(game, strategy, sweep)
    gather(game, strategy, sweep, best)
    return sweep


def solve(game: PreflopGame, ranges: Floats, *, iterations: int) -> Floats:
    """Approach an equilibrium from these ranges. Return ``[node, hand]``: the chance of the node's play."""
    learner, sweep = new_learner(game), new_sweep(game, ranges)
    for iteration in range(1, iterations + 1):
        evaluate(game, learner.strategy, sweep)
        advance(game, sweep.reach, sweep.values, learner, iteration)
    return average(game, learner)


def best_response_gains(game: PreflopGame, strategy: Floats, ranges: Floats) -> NDArray[np.float64]:
    """Return what each seat would gain, in units for each deal, if it alone changed to its best play."""
    sweep = new_sweep(game, ranges)
    kept = evaluate(game, strategy, sweep).values * strategy
    best = evaluate(game, strategy, sweep, best=True).values
    gains = np.zeros(len(ranges))
    for node in np.flatnonzero(game.actor != NOBODY):
        seat, children = game.actor[node], game.children[node][game.children[node] >= 0]
        if game.rows[node, seat] == seat:  # its first decision
            gain = sweep.chances[node] * (best[children].max(axis=0) - kept[children].sum(axis=0))
            gains[seat] += np.average(gain, weights=dealt(sweep, seat, len(ranges)))
    return gains


def dealt(sweep: Sweep, seat: int, n_seats: int) -> Floats:
    """Return the weight of each hand of a seat at the root, given the other ranges."""
    return sweep.reach[seat] * COMBOS * np.delete(sweep.mass[:n_seats], seat, axis=0).prod(axis=0)
