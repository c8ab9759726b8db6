"""The restricted response before the flop: the best plan if the others follow a model with chance ``trust``.

Otherwise they know the plan and do their best for themselves, from their sound ranges.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tellwise.cards.combos import N_CLASSES
from tellwise.errors import InputError
from tellwise.game.batch import Record
from tellwise.game.play import FOLD, Play
from tellwise.game.rules import NOBODY
from tellwise.solver.preflop import hedge
from tellwise.solver.preflop.flop_values import Floats
from tellwise.solver.preflop.sound import SolvedDecision, iterations_for, without_noise
from tellwise.solver.preflop.sweep import Sweep, new_sweep

_TRACE = 1e-4  # of each hand is kept in a locked play, so that what follows it stays defined


class RivalNode(NamedTuple):
    """A decision of another seat that a model can be asked about."""

    node: int
    seat: int
    parent: int
    """The ``node`` of the decision before, which may be the hero's; 0 is the root."""
    path: tuple[Play, ...]
    """Every play from the root to here, by whoever was to act, with the folds that the tree forces."""
    plays: tuple[Play, ...]
    state: Record
    chance: float
    """Of getting here in sound play, if the hero made each of their own plays on the way."""


@dataclass(frozen=True)
class PreflopResponse:
    """A plan for the root, ``[play, hand]``, in the payoff's unit. Gain and risk are means over the range."""

    plays: tuple[Play, ...]
    frequencies: NDArray[np.float64]
    sound_frequencies: NDArray[np.float64]
    values: NDArray[np.float64]
    """Over giving up now, against the mixture of the model and the adapting rivals."""
    model_values: NDArray[np.float64]
    """Against the model alone."""
    gain: float
    """What the plan wins against the model, over what sound play does."""
    max_gain: float
    """The same for the best response."""
    risk: float
    """What the plan loses, beside sound play, once the others adapt to it."""


class LockableGame:
    """A solved decision, to be answered against a model of the other seats."""

    def __init__(self, sound: SolvedDecision) -> None:
        self.seat = int(sound.tree.actor[0])
        self.plays = tuple(sound.tree.plays_at(0))
        self.ranges = sound.ranges
        self._sound = sound
        self._strategy = sound.strategy
        self._first = self._sound.tree.children_of(0)
        self._own = self._sound.tree.actor[self._sound.tree.parent] == self.seat
        self._own[0] = False
        self._all_out: dict[bytes, Floats] = {}

    def rival_nodes(self, *, least: float = 0.0) -> list[RivalNode]:
        """List the others' decisions, parents first, down to a ``chance`` of ``least``."""
        tree, game = self._sound.tree, self._sound.game
        sweep = hedge.evaluate(game, self._strategy, new_sweep(game, self.ranges))
        masses, n_seats = sweep.mass.mean(axis=1), len(self.ranges)
        paths: dict[int, tuple[Play, ...]] = {0: ()}
        found = []
        for node in np.flatnonzero(tree.actor != NOBODY)[1:].tolist():
            parent, play = int(tree.parent[node]), Play(*tree.plays[node].tolist())
            folds = int(game.live[parent] ^ game.live[node]).bit_count() - (play.choice == FOLD)
            paths[node] = (*paths[parent], play, *[Play(FOLD)] * folds)
            chance = float(np.delete(masses[game.rows[node]] / masses[:n_seats], self.seat).prod())
            if tree.actor[node] != self.seat and chance >= least:
                plays, seat = tuple(tree.plays_at(node)), int(tree.actor[node])
                found.append(RivalNode(node, seat, parent, paths[node], plays, tree.states[node], chance))
        return found

    def sound_at(self, node: int) -> Floats:
        """Return ``[play, hand]``: sound play at a node, as a lock would give it."""
        return self._strategy[self._sound.tree.children_of(node)]

    def respond(
        self,
        locks: dict[int, NDArray[np.floating]],
        *,
        trust: float,
        ranges: NDArray[np.floating] | None = None,
        all_out: bool = True,
    ) -> PreflopResponse:
        """Find the plan.

        ``locks[node]`` is ``[play, hand]``: the model's chances of that node's plays, which are scaled to sum
        to 1. Elsewhere the model plays soundly. ``ranges[seat, hand]`` are the model's for the other seats at
        the root, by default the sound ones. Without ``all_out``, which takes half the time, ``max_gain`` is
        only a lower bound.
        """
        if not 0 <= trust <= 1:
            raise InputError(f"Trust is from 0 to 1, not {trust:g}.")
        game, unit, sound = self._sound.game, self._sound.unit, self._strategy
        model, read = self._locked(locks), self._read_ranges(ranges)
        in_model, in_free = new_sweep(game, read), new_sweep(game, self.ranges)
        # The value of a flop depends on the hero's own range, so the most to gain is that of trust 1.
        if (all_out or trust == 1) and (key := model.tobytes() + read.tobytes()) not in self._all_out:
            self._all_out = {key: self._learn(model, in_model, in_free, 1.0)}
        plan = self._learn(model, in_model, in_free, trust) if 0 < trust < 1 else sound
        boldest = self._all_out[key] if all_out or trust == 1 else plan
        plan = boldest if trust == 1 else plan
        chosen = plan[self._first]

        def root_values(
            rivals: Floats, own: Floats, sweep: Sweep, *, best: bool = False
        ) -> NDArray[np.float64]:
            hedge.evaluate(game, np.where(self._own[:, None], own, rivals), sweep, best=best)
            values = sweep.values[self._first].astype(float) * unit
            return values - values[0] * (self.plays[0].choice == FOLD)

        def mean(values: NDArray[np.float64], sweep: Sweep) -> float:
            return float(np.average(values, weights=hedge.dealt(sweep, self.seat, len(read))))

        against_model, against_free = root_values(model, plan, in_model), root_values(plan, plan, in_free)
        best = root_values(model, boldest, in_model, best=True)
        usual = (root_values(model, self._strategy, in_model) * sound[self._first]).sum(axis=0)
        safe = (root_values(self._strategy, self._strategy, in_free) * sound[self._first]).sum(axis=0)
        return PreflopResponse(
            plays=self.plays,
            frequencies=without_noise(chosen),
            sound_frequencies=without_noise(sound[self._first]),
            values=trust * against_model + (1 - trust) * against_free,
            model_values=against_model,
            gain=mean((against_model * chosen).sum(axis=0) - usual, in_model),
            max_gain=mean(best.max(axis=0) - usual, in_model),
            risk=max(0.0, mean(safe - (against_free * chosen).sum(axis=0), in_free)),
        )

    def _locked(self, locks: dict[int, NDArray[np.floating]]) -> Floats:
        tree, model = self._sound.tree, self._strategy.copy()
        for node, chances in locks.items():
            if not 0 < node < len(tree.actor) or tree.actor[node] in (NOBODY, self.seat):
                raise InputError(f"Node {node} is not a decision of another seat.")
            children = tree.children_of(node)
            if np.shape(chances) != (len(children), N_CLASSES) or not _are_weights(chances):
                raise InputError(f"The lock at node {node} needs {len(children)} × {N_CLASSES} chances.")
            model[children] = (chances + _TRACE) / (chances + _TRACE).sum(axis=0)
        return model

    def _read_ranges(self, ranges: NDArray[np.floating] | None) -> Floats:
        read = self.ranges.copy()
        if ranges is not None:
            if np.shape(ranges) != read.shape or not _are_weights(ranges):
                raise InputError(f"Give {N_CLASSES} weights for each of the {len(read)} seats.")
            given = ranges.any(axis=1) & (np.arange(len(read)) != self.seat)
            read[given] = ranges[given]
        return read

    def _learn(self, model: Floats, in_model: Sweep, in_free: Sweep, trust: float) -> Floats:
        """Return the hero's plan, together with the strategies of rivals who have adapted to it."""
        game, own = self._sound.game, np.flatnonzero(self._own)
        learner, above, model = (
            hedge.new_learner(game),
            game.parent[own],
            model.copy(),
        )
        for iteration in range(1, iterations_for(game, self._sound.work) + 1):
            model[own] = learner.strategy[own]
            hedge.evaluate(game, model, in_model)
            hedge.evaluate(game, learner.strategy, in_free)
            # At each of the hero's decisions, the two worlds count by how likely each is to have led there.
            believed = trust * in_model.chances[above]
            share = believed / (believed + (1 - trust) * in_free.chances[above] + 1e-30)
            in_free.values[own] += share * (in_model.values[own] - in_free.values[own])
            hedge.advance(game, in_free.reach, in_free.values, learner, iteration)
        return hedge.average(game, learner)


def _are_weights(array: NDArray[np.floating]) -> bool:
    return bool((np.isfinite(array) & (array >= 0)).all())
