"""The network that ships: a hand's edge over all flops, taught by the network for one flop."""

from itertools import combinations
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

from flop_values import one_flop
from flop_values.draws import Draw
from flop_values.learning import Layers, minimise, new_layer, softsign, through
from flop_values.outlook import Boards, outlooks
from flop_values.teacher import BEST, GOOD
from tellwise.cards.combos import COMBO_CARDS, COMBO_CLASS, N_CLASSES
from tellwise.solver.dealing import deal_boards
from tellwise.solver.preflop.flop_values import HIDDEN, N_INPUTS, OF_EQUITY, PATTERNS, SEATING, TRAITS
from tellwise.solver.preflop.tables import COMBOS, PAIRINGS, equities

_STEPS, _BATCH = 45_000, 256
_BY_CLASS = np.eye(N_CLASSES, dtype=np.float32)[COMBO_CLASS]
_BY_CARD = np.eye(52, dtype=np.float32)[COMBO_CARDS].sum(axis=1)
_IN_CHIPS = np.array([not name.endswith(("side", "rake")) for name in SEATING.names], np.float32)


def spread_flops(count: int, random: np.random.Generator) -> np.ndarray:
    """Return flops at even steps through all 22,100 by rank, so that any stride through them is even."""
    flops = random.permutation(np.array(list(combinations(range(51, -1, -1), 3))))
    flops = flops[np.lexsort(flops.T[::-1] // 4)]
    return flops[((random.random() + np.arange(count)) * len(flops) / count).astype(int)]


def flop_chances(weights: Any, free: Any) -> Any:
    """Return ``[pot, player, combo]``: how likely the flop is beside the combo, up to a factor by hand."""
    live = weights * free
    met = live.sum(axis=2, keepdims=True) - live @ _BY_CARD @ _BY_CARD.T + live
    met = jnp.maximum(met / weights.sum(axis=2, keepdims=True), 1e-6)
    return met.prod(axis=1, keepdims=True) / met * free


@jax.jit
def _on_flop(layers: Layers, outlook: Any, weights: Any, seatings: Any, free: Any) -> tuple[Any, Any]:
    chances, live = flop_chances(weights, free), weights * free + 1e-9 * free

    def edges(seatings: Any) -> Any:
        return one_flop.edges(layers, one_flop.contexts(outlook, live, seatings, BEST), outlook)

    guess = edges(seatings)
    if weights.shape[1] > 2:  # taught less here, or not at all: so hold it to this, that in chips they cancel
        shares = live * chances / (live * chances).sum(axis=2, keepdims=True)
        excess = (edges(seatings * _IN_CHIPS) * shares).sum(axis=(1, 2), keepdims=True)
        guess -= excess * outlook[..., 0] / (outlook[..., 0] * shares).sum(axis=(1, 2), keepdims=True)
    return (guess * chances) @ _BY_CLASS, chances @ _BY_CLASS + 1e-9


def edges_by_flop(layers: Layers, draws: list[Draw], flops: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return ``[flop, pot, player, hand]``: the sums of weighted edges, and of the weights."""
    weights = np.array([draw.ranges for draw in draws])[:, :, COMBO_CLASS]
    seatings, found = np.array([draw.seatings() for draw in draws]), []
    for flop in flops.tolist():
        boards = Boards.of(
            flop, np.array([each.cards[3:] for each in deal_boards(flop, [0], GOOD.sample).streets[2]])
        )
        free = (boards.ranks[0] > 0).astype(np.float32)
        found.append(np.array(_on_flop(layers, outlooks(boards, weights), weights, seatings, free)))
    sums, chances = np.stack(found, axis=1)
    return sums, chances


class Examples(NamedTuple):
    """A row for each player of each pot."""

    ranges: np.ndarray
    """``[row, 3, hand]``: the shares of the player's range, and of the rivals' before and after them."""
    seatings: np.ndarray
    leads: np.ndarray
    edges: np.ndarray

    @classmethod
    def of(cls, draws: list[Draw], edges: np.ndarray) -> "Examples":
        held = np.array([draw.ranges for draw in draws])
        shares, players = held * COMBOS / (held @ COMBOS)[:, :, None], np.arange(held.shape[1])
        groups = np.array(
            [players[:, None] == players, players[:, None] > players, players[:, None] < players]
        )
        ranges = np.einsum("gpq,nqh->npgh", groups / np.maximum(groups.sum(axis=2, keepdims=True), 1), shares)
        against = held @ (equities() * PAIRINGS).T / (held @ PAIRINGS.T)
        leads = (against.sum(axis=1, keepdims=True) - against) / (len(players) - 1) - 0.5
        seatings = np.array([draw.seatings() for draw in draws])
        return cls(*(np.concatenate(each).astype(np.float32) for each in (ranges, seatings, leads, edges)))

    @classmethod
    def joined(cls, parts: list["Examples"]) -> "Examples":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))


def average(
    layers: Layers, draws: list[Draw], *, groups: int, each: int, random: np.random.Generator
) -> Examples:
    """Average the edges of pots of one size. Each of the ``groups`` of pots gets its own ``each`` flops.

    What a group's flops do for a hand, beside all the flops, is a control variate.
    """
    flops, size = spread_flops(groups * each, random), len(draws) // groups
    found = [
        edges_by_flop(layers, draws[at * size : (at + 1) * size], flops[at::groups]) for at in range(groups)
    ]
    sums, chances = np.stack(found, axis=1)
    edges = sums.sum(axis=1) / chances.sum(axis=1)
    swings = sums - edges[:, None] * chances
    usual = sums.sum(axis=(2, 3)) / chances.sum(axis=(2, 3))
    weights = chances.sum(axis=(2, 3))
    of_group = (usual * weights).sum(axis=1) / weights.sum(axis=1)
    usual_swings = (usual - of_group[:, None]) * weights / weights.mean(axis=1, keepdims=True)
    slopes = np.einsum("gfnph,gfh->gnp", swings / chances.mean(axis=1, keepdims=True), usual_swings)
    slopes /= (usual_swings**2).sum(axis=(1, 2))[:, None, None]
    luck = of_group - np.average(of_group, axis=0, weights=weights.sum(axis=1))
    edges -= slopes[..., None] * luck[:, None, None]
    return Examples.of(draws[: groups * size], np.concatenate(edges))


def predict(layers: Layers, rows: Examples) -> Any:
    """As ``fill_edges`` in the package, times ``in_play``."""
    traits = (rows.ranges @ layers["traits"].T).reshape(len(rows.ranges), -1)
    hidden = softsign(through(layers["first"], jnp.concatenate([traits, rows.seatings], axis=1)))
    weights = through(layers["weights"], softsign(through(layers["second"], hidden)))
    of_equity = rows.leads * (weights[:, PATTERNS, None] + rows.leads * weights[:, PATTERNS + 1, None])
    return (through(layers["patterns"], weights[:, :PATTERNS]) + of_equity) * rows.seatings[:, :1]


def new_layers(random: np.random.Generator) -> Layers:
    """A network whose edges are all 0."""
    traits = np.linalg.svd(equities() - 0.5)[2][:TRAITS] * N_CLASSES**0.5
    return {
        "traits": np.ascontiguousarray(traits, np.float32),
        "first": new_layer(N_INPUTS, HIDDEN, random),
        "second": new_layer(HIDDEN, HIDDEN, random),
        "weights": new_layer(HIDDEN, PATTERNS + OF_EQUITY, random, 0),
        "patterns": new_layer(PATTERNS, N_CLASSES, random, 0.3),
    }


def fit(examples: Examples, random: np.random.Generator) -> Layers:
    def batch() -> Examples:
        rows = random.integers(len(examples.edges), size=_BATCH)
        return Examples(*(each[rows] for each in examples))

    def loss(layers: Layers, rows: Examples) -> Any:
        # The hands of the range count most, and large edges are the least certain.
        guess = predict(layers, rows)
        weights = (COMBOS / COMBOS.sum() + rows.ranges[:, 0]) / (0.1 + jnp.abs(jax.lax.stop_gradient(guess)))
        return jnp.mean(jnp.sum(weights * (guess - rows.edges) ** 2, axis=1))

    return minimise(loss, new_layers(random), batch, steps=_STEPS, rate=6e-3, decay=0.01)
