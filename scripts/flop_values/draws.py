"""Drawing pots that see a flop: a random table, sound play on it, and one of the lines that it takes."""

from typing import NamedTuple

import numpy as np

from tellwise.cards.combos import N_CLASSES
from tellwise.game import rules
from tellwise.game.batch import Record
from tellwise.game.hand import Street, Structure
from tellwise.game.payoff import CHIPS, Payoff
from tellwise.game.play import CALL, RAISE, Play, make_play
from tellwise.game.prizes import prize_payoff
from tellwise.game.table import Table
from tellwise.solver.preflop import hedge
from tellwise.solver.preflop.flop_values import SEATING, describe_seating
from tellwise.solver.preflop.options import plays_with, situation, usual_plays
from tellwise.solver.preflop.sound import PreflopLine, solve_decision
from tellwise.solver.preflop.sweep import new_sweep
from tellwise.solver.preflop.tables import COMBOS, Matchups, equities

BLIND = 100
_SEATS = {2: 0.1, 3: 0.16, 4: 0.14, 5: 0.12, 6: 0.3, 8: 0.12, 9: 0.06}
_GAMES = {"chips": 0.4, "rake": 0.3, "prizes": 0.24, "fixed limit": 0.06}
_DEPTHS = {"chips": (7, 200), "rake": (30, 300), "prizes": (8, 80), "fixed limit": (20, 100)}
_ROW, _COLUMN = np.divmod(np.arange(N_CLASSES), 13)
_HIGH, _LOW = 12 - np.minimum(_ROW, _COLUMN), 12 - np.maximum(_ROW, _COLUMN)
_KINDS = np.array(
    [
        *(_HIGH == _LOW, _ROW < _COLUMN, _HIGH == 12, _HIGH / 6, _LOW / 6),
        *(np.clip(4 - (_HIGH - _LOW), 0, 4) / 3, 6 * equities() @ COMBOS / COMBOS.sum()),
    ]
)


class Draw(NamedTuple):
    packed: bytes
    """The ``STATE`` at the start of the flop. Everyone left has chips."""
    payoff: Payoff
    ranges: np.ndarray
    """``[player, hand]``, in the order of play."""

    @property
    def states(self) -> np.ndarray:
        return np.frombuffer(bytearray(self.packed), rules.STATE)

    def seatings(self) -> np.ndarray:
        """Return ``[player, field]``: each one's ``SEATING`` as numbers."""
        seatings = np.zeros(self.states[0]["n_seats"], SEATING)
        describe_seating(self.states, 0, self.payoff, seatings)
        return seatings[_live(self.states[0]), None].view(np.float32)


def _live(state: Record) -> list[int]:
    return [seat for seat in range(state["n_seats"]) if state["live"] >> seat & 1]


def _choose(chances: dict, random: np.random.Generator) -> object:
    return list(chances)[random.choice(len(chances), p=list(chances.values()))]


def _between(low: float, high: float, random: np.random.Generator) -> float:
    return low * (high / low) ** random.random()


def _rake(random: np.random.Generator) -> Payoff:
    return Payoff.chips(rake_share=random.uniform(0.025, 0.07), rake_cap=BLIND * _between(0.6, 16, random))


def _prizes(stacks: list[int], random: np.random.Generator) -> Payoff:
    """A final table or a bubble, with a flat or a steep ladder, and now and then bounties."""
    elsewhere = np.median(stacks) * random.lognormal(0, 0.5, random.choice([0, 0, 0, 6, 20]))
    left = len(stacks) + len(elsewhere)
    payouts = np.arange(1, random.integers(left // 2, left + 1) + 1) ** -random.uniform(0.15, 1.1)
    bounties = payouts.sum() / left * random.uniform(0.1, 0.6) * random.lognormal(0, 0.4, len(stacks))
    return prize_payoff(stacks, payouts, bounties=bounties * (random.random() < 0.3), elsewhere=elsewhere)


def _table(random: np.random.Generator) -> tuple[Table, Payoff]:
    n_seats, game = _choose(_SEATS, random), _choose(_GAMES, random)
    spread = 0.5 * (game == "prizes" or random.random() < 0.2)
    depths = _between(*_DEPTHS[game], random) * random.lognormal(0, spread, n_seats)
    stacks = (BLIND * depths.clip(5)).astype(int).tolist()
    table = Table.deal(
        stacks,
        small_blind=BLIND // 2,
        big_blind=BLIND,
        ante=int(random.choice([0, BLIND // n_seats, 12], p=[0.3, 0.5, 0.2])) * (game in ("chips", "prizes")),
        structure=Structure.FIXED_LIMIT if game == "fixed limit" else Structure.NO_LIMIT,
    )
    for _ in range(random.integers(n_seats - 1)):
        table.fold()
    if game == "rake":
        return table, _rake(random)
    return table, _prizes(stacks, random) if game == "prizes" else CHIPS


def _shaken(weights: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Soften a range and tilt it: solving passes through odd ranges, and real players bring them."""
    tilt = random.normal(0, 0.5, len(_KINDS)) @ _KINDS + random.normal(0, 0.3, N_CLASSES)
    shaken = weights ** random.uniform(0.3, 1.2) * np.exp(tilt)
    return np.minimum(shaken / np.quantile(shaken[shaken > 0.02 * shaken.max()], 0.7), 1)


def crowd(n_players: int, smaller: list[Draw], random: np.random.Generator) -> Draw:
    """Return a pot of more players than sound play brings to a flop. Their ranges come from smaller pots."""
    depths = _between(15, 200, random) * random.lognormal(0, 0.3 * random.integers(2), n_players)
    stacks = (BLIND * depths.clip(6)).astype(int).tolist()
    structure = Structure.FIXED_LIMIT if random.random() < 0.1 else Structure.NO_LIMIT
    table = Table.deal(stacks, small_blind=BLIND // 2, big_blind=BLIND, structure=structure)
    if random.random() < 0.6:
        table.bet_or_raise(min(round(BLIND * _between(2, 5, random)), table.raise_bounds[1]))
    while table.street == Street.PREFLOP:
        table.check_or_call()
    line = PreflopLine(table.spot())
    state = line.state(len(line) - 1).copy()
    make_play(state, CALL, 0)
    held = np.concatenate([smaller[at].ranges for at in random.choice(len(smaller), 2)])
    payoff = (CHIPS, _rake(random), _prizes(stacks, random))[random.integers(3)]
    return Draw(state.tobytes(), payoff, random.permutation(held)[:n_players])


def draw_pots(
    matchups: Matchups, counts: dict[int, int], random: np.random.Generator, *, shaken: float = 0.4
) -> list[Draw]:
    """Solve one table, and return so many pots for each number of players, where it has any.

    Rare lines are drawn more often than they are dealt. A share of the ranges is ``shaken``.
    """
    table, payoff = _table(random)
    line = PreflopLine(table.spot())
    state = line.state(len(line) - 1)
    now, plays = situation(state, BLIND), None
    if random.random() < 0.3 and table.raise_bounds:
        size = np.clip(round(BLIND * _between(2, 4.5, random)), *table.raise_bounds)
        plays = plays_with(state, now, Play(RAISE, int(size)))
    ranges = np.ones((state["n_seats"], N_CLASSES), np.float32)
    tree, game, _, strategy, _ = solve_decision(
        state, BLIND, plays or usual_plays(state, now), ranges, payoff, matchups
    )
    sweep = hedge.evaluate(game, strategy, new_sweep(game, ranges))
    odds = sweep.mass.mean(axis=1, dtype=float)[game.rows].prod(axis=1) ** 0.4
    states, found = tree.states, []
    players = np.bitwise_count(states["live"])
    with_chips = (states["live"][:, None] >> np.arange(states["stack"].shape[1]) & 1) * states["stack"] > 0
    at_flop = (states["street"] == Street.FLOP) & (with_chips.sum(axis=1) == players)
    for n_players, count in counts.items():
        nodes = np.flatnonzero(at_flop & (players == n_players))
        for node in random.choice(nodes, count, p=odds[nodes] / odds[nodes].sum()) if len(nodes) else ():
            held = sweep.reach[game.rows[node, _live(states[node])]].astype(float) + 1e-30
            held = (held / held.max(axis=1, keepdims=True)).clip(1e-4)
            held = [_shaken(each, random) if random.random() < shaken else each for each in held]
            found.append(Draw(states[node].tobytes(), payoff, np.array(held, np.float32)))
    return found
