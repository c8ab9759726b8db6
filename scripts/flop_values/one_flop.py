"""The network for one flop: it imitates the solver there, a thousand times as fast.

A hand's edge swings with the flop by tens of percent of the pot, so solves alone would give its mean only
roughly. But on a given flop, the outlook of the combo and of the ranges explains nearly all of it.
"""

from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

from flop_values.learning import Layers, minimise, new_layer, through
from flop_values.outlook import N_OUTLOOK, Boards, outlooks
from flop_values.teacher import Effort, Solve
from tellwise.solver.preflop.flop_values import N_SEATING, SEATING

_WIDTH, _CONTEXT = 48, 32
_STEPS, _PLAYERS, _COMBOS = 20_000, 48, 48  # a batch has so many combos of so many players
_IN_PLAY, _MEDIUM, _BEFORE, _AFTER = map(SEATING.names.index, ("in_play", "medium", "before", "after"))


class Lesson(NamedTuple):
    """What one solve shows of one player."""

    context: np.ndarray
    outlooks: np.ndarray
    edges: np.ndarray
    """For each row of ``outlooks``."""


def contexts(outlooks: Any, weights: Any, seatings: Any, effort: Effort) -> Any:
    """Return ``[pot, player, input]``: the seating, and the mean outlooks of the player and the rivals."""
    xp = outlooks.__array_namespace__()
    means = xp.einsum("npc,npco->npo", weights / weights.sum(axis=2, keepdims=True), outlooks)
    means = 3 * xp.sqrt(means + 1e-4) - 1.3
    n_rivals = means.shape[1] - 1
    rivals = (means.sum(axis=1, keepdims=True) - means) / n_rivals
    # No more than three are ever solved, so more must look like three.
    seatings = seatings / np.where(np.isin(np.arange(N_SEATING), (_BEFORE, _AFTER)), n_rivals, 1)
    how = xp.ones((*means.shape[:2], 1)) * np.array([n_rivals > 1, effort.foresight, not effort.rich])
    return xp.concatenate([seatings, how, means, rivals], axis=2).astype(np.float32)


def lessons_of(solve: Solve) -> list[Lesson]:
    outlook = outlooks(Boards.of(solve.flop, solve.runouts), solve.weights[None])
    context = contexts(outlook, solve.weights[None], solve.draw.seatings()[None], solve.effort)
    known = (solve.weights > 0) & np.isfinite(solve.edges)
    return [
        Lesson(context[0, at], outlook[0, at][held], solve.edges[at, held]) for at, held in enumerate(known)
    ]


def edges(layers: Layers, context: Any, outlooks: Any) -> Any:
    """Return ``[..., combo]`` from ``context[..., input]`` and ``outlooks[..., combo, input]``."""
    summed = jax.nn.silu(through(layers["context"], context))
    first, gate, second = jnp.split(through(layers["shifts"], summed)[..., None, :], 3, axis=-1)
    hidden = jax.nn.relu(through(layers["first"], 3 * outlooks - 0.7) + first) * (1 + gate)
    hidden = jax.nn.relu(through(layers["second"], hidden) + second)
    reach = context[..., _IN_PLAY] * (0.15 + context[..., _MEDIUM])
    return through(layers["last"], hidden)[..., 0] * reach[..., None]


def fit(lessons: list[Lesson], random: np.random.Generator) -> Layers:
    layers = {
        "context": new_layer(N_SEATING + 3 + 2 * N_OUTLOOK, _CONTEXT, random),
        "shifts": new_layer(_CONTEXT, 3 * _WIDTH, random, 0.3),
        "first": new_layer(N_OUTLOOK, _WIDTH, random),
        "second": new_layer(_WIDTH, _WIDTH, random),
        "last": new_layer(_WIDTH, 1, random, 0.1),
    }
    counts = np.array([len(each.edges) for each in lessons])
    starts, all_contexts = np.cumsum(counts) - counts, np.array([each.context for each in lessons])
    all_outlooks = np.concatenate([each.outlooks for each in lessons])
    all_edges = np.concatenate([each.edges for each in lessons])

    def batch() -> tuple[np.ndarray, ...]:
        players = random.integers(len(lessons), size=_PLAYERS)
        rows = starts[players, None] + (random.random((_PLAYERS, _COMBOS)) * counts[players, None]).astype(
            int
        )
        return all_contexts[players], all_outlooks[rows], all_edges[rows]

    def loss(layers: Layers, rows: Any) -> Any:
        context, outlooks, wanted = rows
        guess = edges(layers, context, outlooks)
        # Large edges are less certain. Weights that do not depend on the answer leave the mean unbiased.
        return jnp.mean((guess - wanted) ** 2 / (0.25 + jnp.abs(jax.lax.stop_gradient(guess))))

    return minimise(loss, layers, batch, steps=_STEPS, rate=8e-3, decay=0.03)
