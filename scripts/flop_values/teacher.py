"""Solving one flop for a draw, and reading what each combo gains there beyond its equity."""

from typing import NamedTuple

import numpy as np

from flop_values.draws import Draw
from tellwise.cards.combos import COMBO_CLASS, COMBO_MASKS, N_COMBOS
from tellwise.cards.evaluator import card_mask, evaluate
from tellwise.game.payoff import CHIPS, Payoff, baseline, showdown_values
from tellwise.solver.boards import Sample
from tellwise.solver.cfr import Goal, Minimiser
from tellwise.solver.layout import lay_out, live_range
from tellwise.solver.sizes import Size
from tellwise.solver.traversal import EVALUATE, Pass
from tellwise.solver.tree import Totals, Tree, TreeNode, all_in_total

_RICH_BETS, _PLAIN_BETS = ((0.27, 0.75), (0.4, 1.1), (0.45, 1.3)), ((0.35,), (0.7,), (0.9,))
_RAISE, _COMMITTED = Size(0.55), 0.6
_HELD, _STRAYS, _TRACE = {2: 192, 3: 128}, 32, 1e-4


class Effort(NamedTuple):
    sample: Sample
    iterations: int
    rich: bool

    @property
    def foresight(self) -> float:
        """How well turn play knows the river: 1 with four of them, and next to 0 with all."""
        return 4 / (48 if self.sample.coarse else self.sample.rivers)

    def totals(self, node: TreeNode) -> list[int]:
        state, everything = node.state, all_in_total(node.state)
        street, crowded = int(state["street"]) - 1, int(state["live"]).bit_count() > 2
        if state["max_bets"]:
            return [0] if state["n_bets"] < 3 - crowded else []
        if state["n_bets"] > (self.rich + 1 if street == 0 else not crowded):
            return [everything] * (everything <= Size(1).total(state))
        sizes = [_RAISE] if state["bet"] else map(Size, (_RICH_BETS if self.rich else _PLAIN_BETS)[street])
        totals = (size.total(state) for size in sizes)
        return [everything if total > _COMMITTED * everything else total for total in totals]


BEST = Effort(Sample(13, 48), 80, rich=True)
GOOD = Effort(Sample(13, 13), 64, rich=True)
FAIR, CHEAP = Effort(Sample(13, 3, coarse=True), 64, rich=True), Effort(Sample(13, 4), 50, rich=True)
FAIR_AND_PLAIN, PLAIN = (
    Effort(Sample(13, 2, coarse=True), 50, rich=False),
    Effort(Sample(13, 4), 50, rich=False),
)
"""Foresight helps weak hands and draws, and one size a street holds back the stronger range.

Each is worth about 2% of the pot. So the network for one flop is told the effort, learns what it changes, and
is then asked for the BEST solve. That way three players can be solved plainly.
"""


class Solve(NamedTuple):
    draw: Draw
    effort: Effort
    flop: list[int]
    runouts: np.ndarray
    weights: np.ndarray
    """``[player, combo]``: the ranges as they were solved."""
    edges: np.ndarray
    """``[player, combo]``: the share of the pot, less the equity on the same runouts. NaN where not held."""


def thinned(by_class: np.ndarray, flop: list[int], count: int, random: np.random.Generator) -> np.ndarray:
    """Keep a sample of a range's combos, even in strength, and a trace of some that it does not hold."""
    weights, board = live_range(by_class[COMBO_CLASS].astype(float), flop), card_mask(flop)
    free = np.flatnonzero(COMBO_MASKS & board == 0)
    order = free[np.lexsort((random.random(len(free)), [evaluate(COMBO_MASKS[at] | board) for at in free]))]
    chances = weights[order]
    for _ in range(8):
        chances = np.minimum(chances * count / chances.sum(), np.minimum(1, 20 * weights[order]))
    taken = np.diff(np.floor(random.random() + np.cumsum([0, *chances]))) > 0
    kept = np.zeros(N_COMBOS)
    kept[order[taken]] = weights[order[taken]] / chances[taken]
    odds = np.where(taken, 0, 1.05 - weights[order])
    kept[random.choice(order, _STRAYS, replace=False, p=odds / odds.sum())] = _TRACE * kept.max()
    return kept / kept.max()


def _shares(
    draw: Draw, payoff: Payoff, flop: list[int], ranges: np.ndarray, totals: Totals, effort: Effort
) -> tuple[np.ndarray, np.ndarray]:
    """Return each player's value for each combo, where 0 and 1 are losing and winning just this pot."""
    state = draw.states[0]
    tree = Tree(state, totals, payoff)
    engine = lay_out(tree, flop, list(ranges), sample=effort.sample).build(1)
    Minimiser(engine).run(Goal(0, iterations=effort.iterations))
    shares = np.zeros(ranges.shape, np.float32)
    for player, seat in enumerate(tree.seats):
        values = engine.root_values(Pass(player, EVALUATE)) + baseline(state, payoff, seat)
        lost, _, won = showdown_values(state, payoff, seat)
        shares[player] = (values - lost) / (won - lost)
    rivers = [*engine.boards[2], *engine.deal.showdowns]
    return shares, np.array(list(dict.fromkeys(river.cards[3:] for river in rivers)), np.int8)


def solve_flop(
    draw: Draw, flop: list[int], effort: Effort, random: np.random.Generator, *, held: int | None = None
) -> Solve:
    """Solve with about ``held`` combos of each range."""
    ranges = np.array([thinned(each, flop, held or _HELD[len(draw.ranges)], random) for each in draw.ranges])
    shares, runouts = _shares(draw, draw.payoff, flop, ranges, effort.totals, effort)
    equities, _ = _shares(draw, CHIPS, flop, ranges, lambda _: [], effort._replace(iterations=1))
    return Solve(draw, effort, flop, runouts, ranges.astype(np.float32), shares - equities)
