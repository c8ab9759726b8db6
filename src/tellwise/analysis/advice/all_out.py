"""The best response for one hand, with no guard: exact heads-up on the river, and else simulated."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tellwise.analysis.advice.best_response import is_heads_up_river, river_values
from tellwise.analysis.advice.options import is_familiar, usual_plays
from tellwise.analysis.advice.simulation import Simulation, Values
from tellwise.analysis.spots.spot import Spot
from tellwise.cards.card import Card
from tellwise.cards.combos import COMBO_INDEX
from tellwise.game.payoff import Payoff
from tellwise.game.play import Play
from tellwise.models.policy.node import Node

NEGLIGIBLE = 1e-3
"""Of the pot."""
_STREAMS, _FIRST_DEALS, _MAX_DEALS = 4, 600, 2_000_000


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Weighed:
    """The plays of one hand, with an entry for each in the arrays. Values are in big blinds."""

    plays: Sequence[Play]
    values: NDArray[np.float64]
    errors: NDArray[np.float64]
    frequencies: NDArray[np.float64]
    familiar: NDArray[np.bool_]
    close: NDArray[np.bool_]
    best: int
    pool_values: NDArray[np.float64] | None
    pool_best: int | None
    deals: int
    by_combo: NDArray[np.float64] | None
    """Heads-up on the river: for each play, the part of the player's range with which it is best."""


def weigh_all_out(
    spot: Spot, cards: tuple[Card, ...], extra: Sequence[Play], *, seconds: float, precision: float, seed: int
) -> Weighed:
    """Weigh the pool's usual sizes. Later in the hand the player plays as they usually do."""
    node, usual = spot.node, spot.like_the_pool().node
    seat, pot_bb = int(node.state["actor"]), node.pot_bb
    plays = sorted({*usual_plays(usual), *extra})
    familiar = np.array([is_familiar(usual, play) for play in plays])
    known = any(map(spot.reads.hands_seen, node.rivals))
    valuation = _Valuation(cards, plays, familiar, spot.payoff(whole_chips=True), seed)
    values, deals, chosen = valuation.values(node, seconds * (0.7 if known else 1), precision * pot_bb)
    best, pool_values, pool_best = _best(values, familiar), None, None
    if known:
        pool = spot.like_the_pool(keep=seat).node
        pool_values, _, _ = valuation.values(pool, seconds * 0.3, 2 * precision * pot_bb)
        pool_best = _best(pool_values, familiar)
        lead = pool_values.means[pool_best] - pool_values.means[best]
        if lead <= pool_values.errors_against(best)[pool_best] + NEGLIGIBLE * pot_bb:
            pool_best = best
    each = np.arange(len(plays))
    return Weighed(
        plays=plays,
        values=values.means,
        errors=values.errors,
        frequencies=(each == best).astype(float),
        familiar=familiar,
        close=values.means[best] - values.means <= values.errors_against(best) + NEGLIGIBLE * pot_bb,
        best=best,
        pool_values=None if pool_values is None else pool_values.means,
        pool_best=pool_best,
        deals=deals,
        by_combo=None if chosen is None else node.ranges[seat] * (each[:, None] == chosen),
    )


@dataclass(frozen=True, slots=True)
class _Valuation:
    """The plays to value, and all that must be alike against these players and against the pool."""

    cards: tuple[Card, ...]
    plays: list[Play]
    familiar: NDArray[np.bool_]
    payoff: Payoff
    seed: int

    def values(
        self, node: Node, seconds: float, error_bb: float
    ) -> tuple[Values, int, NDArray[np.intp] | None]:
        """Return the values, the deals simulated and, where it is exact, the best play of every combo."""
        if is_heads_up_river(node):
            table = river_values(node, self.plays, self.payoff)
            values = Values(table[:, COMBO_INDEX[self.cards]], np.zeros((len(table), len(table))))
            return values, 0, np.where(self.familiar[:, None], np.nan_to_num(table), -np.inf).argmax(axis=0)
        simulation = Simulation(
            node, self.cards, self.plays, payoff=self.payoff, seed=self.seed, streams=_STREAMS
        )
        simulation.run(_STREAMS)  # compiling, the first time, is not part of the time allowed
        start, values = time.perf_counter(), simulation.run(_FIRST_DEALS)
        while (error := values.errors[self.familiar].max()) > error_bb and simulation.deals < _MAX_DEALS:
            spent, done = time.perf_counter() - start, simulation.deals
            needed = done * (1.05 * (error / error_bb) ** 2 - 1) if error_bb else done
            more = min(max(needed, _FIRST_DEALS / 3), done)
            affordable = done * (seconds / spent - 1)
            if affordable < min(more, done / 10):
                break
            values = simulation.run(int(min(more, affordable)))
        return values, simulation.deals, None


def _best(values: Values, familiar: NDArray[np.bool_]) -> int:
    return int(np.where(familiar, values.means, -np.inf).argmax())
