"""Heads-up on the river: the value of every option for every hand, by walking the whole tree."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tellwise.analysis.advice.options import usual_sizes
from tellwise.analysis.advice.playouts import keep_legal, take
from tellwise.analysis.advice.simulation import live_rivals
from tellwise.cards.combos import COMBO_MASKS, N_COMBOS, Weights
from tellwise.cards.showdown import BEATEN, MET, TIED, order_combos, sweep
from tellwise.features.scene import CALL, FOLD, RAISE
from tellwise.features.sizes import N_SIZES, NO_SIZE, typical_total
from tellwise.game.batch import Record
from tellwise.game.hand import Street
from tellwise.game.payoff import NO_RAKE, Payoff, Rake, baseline, showdown_values
from tellwise.game.play import Play
from tellwise.game.rules import NOBODY
from tellwise.models.policy.follower import Follower
from tellwise.models.policy.forecasts import embed_all, weigh_choices, weigh_sizes
from tellwise.models.policy.network import EMBEDDING, MIND, consider

RARE = 1e-3
"""On a line that the opponent takes less often than this, the hero does not raise again."""
_MAX_RAISES = 8  # of the hero's own; only fixed limit without a cap gets there


def is_heads_up_river(follower: Follower) -> bool:
    return follower.scene["state"]["street"] == Street.RIVER and len(live_rivals(follower)) == 1


def river_values(
    follower: Follower, plays: Sequence[Play], *, rake: Rake = NO_RAKE, best: bool = True, rare: float = RARE
) -> NDArray[np.float64]:
    """Return what each play gains from now on, in big blinds, for each of the actor's 1326 combos.

    Later in the hand the actor takes whatever earns most, or without ``best`` follows their own model.
    Combos that the board rules out get NaN.
    """
    return _Tree(follower, rake, best, rare).values(plays)


class _Tree:
    """The value of a node is, for each of the hero's combos, the sum over the rival's of reach × gain."""

    def __init__(self, follower: Follower, rake: Rake, best: bool, rare: float) -> None:
        assert follower.actor is not None
        self._follower, self._best, self._rare = follower, best, rare
        self._payoff = Payoff.after(rake, follower.hand.big_blind, whole_chips=True)
        self._hero, [self._rival] = follower.actor, live_rivals(follower)
        self._mind = np.zeros(1, MIND)[0]
        self._embeddings = np.zeros((N_COMBOS, EMBEDDING), np.float32)
        embed_all(follower.policy.network, self._mind, follower.board, self._embeddings)
        self._combos = np.flatnonzero(COMBO_MASKS & follower.board["mask"] == 0).astype(np.uint16)
        self._levels = np.zeros(N_COMBOS, np.uint16)
        self._top = order_combos(int(follower.board["mask"]), self._combos, self._levels)

    def values(self, plays: Sequence[Play]) -> NDArray[np.float64]:
        start, reach = self._follower.scene, self._follower.weights[self._rival]
        met = np.where(self._levels > 0, self._meetings(reach)[:, MET], np.nan)
        return (
            np.array([self._after(start, play, reach, 1.0) for play in plays])
            / met
            / start["state"]["big_blind"]
        )

    def _meetings(self, reach: Weights) -> NDArray[np.float64]:
        totals = np.zeros((N_COMBOS, 3))
        sweep(self._combos, self._levels, self._top, reach, 1.0, totals)
        return totals

    def _after(self, before: Record, play: Play, reach: Weights, own_reach: float) -> Weights:
        scene = before.copy()
        take(scene, *play)
        actor = scene["state"]["actor"]
        if actor == NOBODY:
            return self._settle(scene["state"], reach)
        if actor == self._rival:
            branches = self._branches(scene, reach, may_raise=True)
            return np.sum(
                [self._after(scene, each, reach * chance, own_reach) for each, chance in branches], axis=0
            )
        own = self._follower.weights[self._hero]
        may_raise = reach.sum() * own_reach >= self._rare and scene["raises"][-1, actor] < _MAX_RAISES
        if self._best:
            branches = self._branches(scene, own, may_raise=may_raise, only_usual=True)
            return np.max([self._after(scene, each, reach, own_reach) for each, _ in branches], axis=0)
        branches = self._branches(scene, own, may_raise=may_raise)
        values = [
            chance * self._after(scene, each, reach, own_reach * chance.max()) for each, chance in branches
        ]
        return np.sum(values, axis=0)

    def _branches(
        self, scene: Record, weights: Weights, *, may_raise: bool, only_usual: bool = False
    ) -> list[tuple[Play, NDArray[np.float32]]]:
        """List the actor's plays, with each combo's chance of making them."""
        follower, mind, state = self._follower, self._mind, scene["state"]
        network, options = follower.policy.network, mind["options"]
        consider(
            network, mind, scene, follower.board, follower.habits, follower.rows, follower.pool, follower.time
        )
        options["can_raise"] &= may_raise
        chances = np.zeros((N_COMBOS, 3), np.float32)
        weigh_choices(mind, self._embeddings, weights, chances, np.empty(3))
        keep_legal(mind, chances)
        branches = [(Play(FOLD), chances[:, FOLD]), (Play(CALL), chances[:, CALL])][not options["facing"] :]
        if not options["can_raise"]:
            return branches
        if not options["sizes"]:
            return [*branches, (Play(RAISE, typical_total(state, NO_SIZE)), chances[:, RAISE])]
        by_size, mean = np.zeros((N_COMBOS, N_SIZES), np.float32), np.empty(N_SIZES)
        weigh_sizes(mind, self._embeddings, weights, chances, by_size, mean)
        sizes = usual_sizes(mean.tolist()) if only_usual else np.flatnonzero(mean).tolist()
        return branches + [
            (Play(RAISE, typical_total(state, size)), chances[:, RAISE] * by_size[:, size]) for size in sizes
        ]

    def _settle(self, state: Record, reach: Weights) -> Weights:
        start = baseline(self._follower.scene["state"], self._payoff, self._hero)
        losing, tying, winning = (value - start for value in showdown_values(state, self._payoff, self._hero))
        totals = self._meetings(reach)
        return (
            losing * totals[:, MET]
            + (tying - losing) * totals[:, TIED]
            + (winning - losing) * totals[:, BEATEN]
        )
