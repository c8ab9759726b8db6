"""Rebuild what tendencies are worth: python scripts/build_sound_play.py LIBRARY

The library holds the Pluribus hands, of which only the sums of some statistics are kept. The rest is solved,
for no-limit at 100 big blinds, in about three CPU minutes. docs/leaks.md gives the method.
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit
from scipy.stats import rankdata

from tellwise.analysis.players.sound_play import GAPS, PATH
from tellwise.analysis.stats.definitions import STATS
from tellwise.analysis.stats.summary import player_stats
from tellwise.cards.card import parse_cards
from tellwise.cards.combos import COMBO_CLASS
from tellwise.features.starting_hands import PERCENTILE
from tellwise.game.batch import Record
from tellwise.game.games import fresh_hand
from tellwise.game.hand import Structure
from tellwise.game.payoff import Payoff, Rake
from tellwise.game.play import CALL, FOLD, RAISE, Play, make_play
from tellwise.game.table import Table
from tellwise.library.library import Library
from tellwise.solver.boards import Sample
from tellwise.solver.cfr import Goal, Minimiser
from tellwise.solver.engine import Engine
from tellwise.solver.layout import lay_out, live_range
from tellwise.solver.preflop import hedge
from tellwise.solver.preflop.options import situation, usual_plays
from tellwise.solver.preflop.sound import PreflopLine, solve_decision
from tellwise.solver.preflop.sweep import new_sweep
from tellwise.solver.response import trimmed
from tellwise.solver.sizes import Size
from tellwise.solver.traversal import EVALUATE, Pass
from tellwise.solver.tree import Tree, TreeNode
from tellwise.solver.walk import Place

Array = np.ndarray

BLIND = 100
PAYOFF = Payoff.after(Rake(0.05, 3, preflop=False), BLIND)
SHIFTS = (*(-gap for gap in GAPS), *GAPS)
MOST = 4
"""A gap takes at most this many times its own size, as a share, of the hands that it can come from."""
COMBOS = np.bincount(COMBO_CLASS)
BOARDS = (
    "Ks 9d 5d 2c 7h",
    "Ah 8c 3d Jc 4s",
    "Qh Jh 6s 9c 2h",
    "8s 6h 4c Kd 8d",
    "Tc Td 3c 5s Ad",
    "Jd 7s 2h 3h Qs",
)
BETS, RAISE_BY = (0.5, 0.66, 0.75), 0.55
SAMPLES, ITERATIONS = (Sample(13, 3), Sample(0, 13), None), (80, 100, 300)
PREFLOP_ITERATIONS = 200
ONLY_MORE = ("limp", "call_open", "donk")
CHOICE = {"fold": FOLD, "call": CALL, "raise": RAISE}


def by_choice(plays: Sequence[Play], strategy: Array) -> Array:
    return np.array([strategy[[play.choice == choice for play in plays]].sum(axis=0) for choice in range(3)])


def shifted(
    plays: Sequence[Play],
    strategy: Array,
    weights: Array,
    strength: Array,
    choice: int,
    shift: float,
    *,
    bluffing: bool = False,
) -> tuple[Array, float]:
    """Make a choice more or less often, with the hands at the margin. Return the strategy and the gap.

    The weakest hands go first and the strongest come first, but ``bluffing`` adds raises from all hands.
    """
    choices, more = np.array([play.choice for play in plays]), shift > 0
    looser = more != (choice == FOLD)
    if choice == RAISE:
        source, target = (choices != RAISE, RAISE) if more else (choices == RAISE, CALL)
    else:
        source, target = (choices == FOLD, CALL) if looser else (choices != FOLD, FOLD)
    target = target if target in choices else FOLD
    movable = strategy[source].sum(axis=0) * weights / weights.sum()
    gap, rank = abs(shift) * min(1, MOST * movable.sum()), rankdata(strength.round(3)) / len(strength)

    def share(edge: float) -> Array:
        return expit((rank - edge) / (0.03 if looser else -0.03))

    if bluffing and more and choice == RAISE:
        moved = gap / movable.sum()
    else:
        moved = share(brentq(lambda edge: share(edge) @ movable - gap, -1, 2))
    result = strategy * np.where(source[:, None], 1 - moved, 1)
    result[np.argmax(choices == target)] += strategy[source].sum(axis=0) * moved
    return result, gap


class Line:
    """Sound play before the flop after some moves, such as ``ffr``."""

    def __init__(self, moves: str, players: int = 6) -> None:
        table = Table(fresh_hand([100] * players, Structure.NO_LIMIT, site=""))
        for step, move in enumerate(moves):
            if move == "r":
                plays = PreflopLine(table.spot(), PAYOFF).decision(step).plays
                table.bet_or_raise(min(play.to for play in plays if play.choice == RAISE))
            else:
                table.fold() if move == "f" else table.check_or_call()
        self.moves, self.players, self.actor = moves, players, table.actor
        self.line, self.step = PreflopLine(table.spot(), PAYOFF), len(moves)

    def after(self, moves: str) -> "Line":
        return Line(self.moves + moves, self.players)


class BeforeFlop:
    """The game from a decision of the hero's on."""

    def __init__(self, line: Line, ranges: Array, plays: Sequence[Play] = ()) -> None:
        state, self.hero, self.ranges = line.line.state(line.step), line.actor, ranges.astype(np.float32)
        plays = list(plays or usual_plays(state, situation(state, BLIND)))
        self.tree, self.game, *_ = solve_decision(state, BLIND, plays, self.ranges, PAYOFF)
        self.sound = self._solved(self.ranges, {})

    def _solved(self, ranges: Array, locks: dict[int, Array]) -> Array:
        learner, sweep = hedge.new_learner(self.game), new_sweep(self.game, ranges)
        for iteration in range(1, PREFLOP_ITERATIONS + 1):
            hedge.evaluate(self.game, self._locked(learner.strategy, locks), sweep)
            hedge.advance(self.game, sweep.reach, sweep.values, learner, iteration)
        return self._locked(hedge.average(self.game, learner), locks)

    def _locked(self, strategy: Array, locks: dict[int, Array]) -> Array:
        for node, chances in locks.items():
            strategy[self.tree.children_of(node)] = chances
        return strategy

    def gain(self, ranges: Array, locks: dict[int, Array]) -> tuple[Array, float, float]:
        """Return the counter-plan, its gain and its value, in chips. All are free but for the locks."""
        ranges, first = ranges.astype(np.float32), self.tree.children_of(0)
        plan, own = self._solved(ranges, locks), self.tree.actor[self.tree.parent] == self.hero

        def value(strategy: Array) -> float:
            sweep = hedge.evaluate(self.game, strategy, new_sweep(self.game, ranges))
            values = (strategy[first] * sweep.values[first]).sum(axis=0)
            return BLIND * np.average(values, weights=hedge.dealt(sweep, self.hero, len(ranges)))

        return plan, value(plan) - value(np.where(own[:, None], self.sound, plan)), value(plan)


def gain_by_raising(moves: str, answer: str, key: str, shift: float) -> Array:
    """The rival makes the last of the ``moves``, and the hero answers after the seats between have folded.

    Returns the hero's gain and the rival's loss, in pots at each chance and divided by the gap.
    """
    line, move = Line(moves[:-1]), "c" if key == "limp" else "r"
    decision, hero = line.line.decision(line.step), line.after(move + answer)
    choice = CHOICE[STATS[key].counts]
    plays, strategy = decision.plays, decision.frequencies
    if key == "limp":
        plays, strategy = (plays[0], Play(CALL), *plays[1:]), np.insert(strategy, 1, 0, axis=0)
    leaky, gap = shifted(plays, strategy, COMBOS, PERCENTILE, choice, shift)
    ranges = hero.line.ranges(hero.step)
    game = BeforeFlop(hero, ranges)
    ranges[line.actor] = by_choice(plays, leaky)[choice]
    gain, own = game.gain(ranges, {})[1], BeforeFlop(line, line.line.ranges(line.step), plays)
    cost = own.gain(own.ranges, {0: strategy})[2] - own.gain(own.ranges, {0: leaky})[2]
    often = ranges[line.actor] @ COMBOS / COMBOS.sum()
    return np.array([gain * often, cost]) / line.line.state(line.step)["pot"] / gap


def gain_by_answering(moves: str, rival: int, key: str, shift: float) -> Array:
    """The hero raises after the ``moves``, and the rival is the next to play on."""
    line = Line(moves)
    ranges = line.line.ranges(line.step)
    if key == "limp_fold":
        ranges[rival] = (PERCENTILE > 0.5) & (PERCENTILE < 0.9)
    game = BeforeFlop(line, ranges)
    tree, path = game.tree, []
    while not path or tree.actor[path[-1]] != rival:
        at, move = (path[-1], FOLD) if path else (0, RAISE)
        path.append(next(each for each in tree.children_of(at) if tree.plays[each, 0] == move))
    node, choice = path[-1], CHOICE[STATS[key].counts]
    sound = game.sound[tree.children_of(node)]
    leaky, gap = shifted(tree.plays_at(node), sound, ranges[rival] * COMBOS, PERCENTILE, choice, shift)
    plan, *worth = game.gain(ranges, {node: leaky})

    def often(strategy: Array) -> float:
        holders = [ranges[tree.actor[tree.parent[each]]] * COMBOS for each in path]
        return np.prod(
            [np.average(strategy[each], weights=held) for each, held in zip(path, holders, strict=True)]
        )

    worth = np.subtract(worth, game.gain(ranges, {node: sound})[1:])
    return worth / max(often(plan), often(game.sound)) / tree.states[node]["pot"] / gap


def preflop_gains() -> dict[str, Array]:
    """Seats are the small blind, the big blind, and then under the gun to the button."""
    experiments = {
        "limp": (gain_by_raising, "ffc", ""),
        "open": (gain_by_raising, "fr", "f"),
        "steal": (gain_by_raising, "fffr", "f"),
        "isolate": (gain_by_raising, "ffcr", "f"),
        "limp_fold": (gain_by_answering, "ffc", 4),
        "fold_to_steal": (gain_by_answering, "fff", 1),
        "call_open": (gain_by_answering, "ff", 5),
        "three_bet": (gain_by_answering, "fff", 1),
        "fold_to_three_bet": (gain_by_answering, "ffr", 4),
        "four_bet_after_open": (gain_by_answering, "ffr", 4),
        "fold_to_four_bet": (gain_by_answering, "fffrfr", 1),
    }
    return {
        key: np.array(
            [(0, 0) if key in ONLY_MORE and shift < 0 else run(*line, key, shift) for shift in SHIFTS]
        )
        for key, (run, *line) in experiments.items()
    }


class Street:
    """One street of a heads-up pot, solved with one size of bet. Later streets have no raises."""

    def __init__(self, state: Record, board: Sequence[int], ranges: Sequence[Array], *, leads: bool) -> None:
        street = int(state["street"])

        def totals(node: TreeNode) -> list[int]:
            now = node.state
            if now["n_bets"] > (2 if now["street"] == street else 0) or not (leads or node.parent):
                return []
            return [Size(RAISE_BY if now["bet"] else BETS[now["street"] - 1]).total(now)]

        self.board, self.goal = board, Goal(0, iterations=ITERATIONS[street - 1])
        live = [trimmed(live_range(each, board[: street + 2])) for each in ranges]
        self.layout = lay_out(
            Tree(state, totals, PAYOFF), board[: street + 2], live, sample=SAMPLES[street - 1]
        )
        self.sound = self._solved({})

    def _solved(self, locks: dict[TreeNode, Array]) -> Engine:
        engine = self.layout.build(1)
        for node, strategy in locks.items():
            engine.lock(engine.boards[0][0], node, strategy)
        Minimiser(engine).run(self.goal)
        return engine

    def places(self, moves: str, engine: Engine | None = None) -> list[Place]:
        places = [Place.root(engine or self.sound)]
        for move in moves:
            choices = [play.choice for play in places[-1].node.plays]
            places.append(places[-1].after(choices.index("fcr".index(move))))
        return places

    def next(self, moves: str, *, leads: bool) -> "Street":
        end = self.places(moves)[-1]
        return Street(end.node.state, self.board, end.reach, leads=leads)

    def gains(self, moves: str, keys: Sequence[str]) -> Iterator[tuple[str, float, float, float, float]]:
        """For the player to act after the moves, who gets there soundly and is free everywhere else.

        Yields each key and shift, the gain and the loss in pots, and the gap times the node's chance.
        """
        *before, place = self.places(moves)
        node, hero, pot = place.node, 1 - place.node.turn, place.node.state["pot"]
        on_the_way = {each.node: each.strategy for each in before if each.node.turn != hero}

        def often(engine: Engine) -> float:
            steps = zip(self.places(moves, engine), [*before, place][1:], strict=False)
            return np.prod(
                [at.strategy[at.node.children.index(to.node)] @ at.shares(at.node.turn) for at, to in steps]
            )

        def gain(strategy: Array) -> tuple[Array, float]:
            engine = self._solved(on_the_way | {node: strategy})
            adapted, chance = engine.run(Pass(hero, EVALUATE)), max(often(engine), often(self.sound))
            engine.tables[hero].averages[:] = self.sound.tables[hero].averages
            return np.array([adapted - engine.run(Pass(hero, EVALUATE)), adapted]), chance

        noise, _ = gain(place.strategy)
        strength = np.nan_to_num(place.values(Pass(node.turn, EVALUATE))[node.plays.index(Play(CALL))]) / pot
        for key in keys:
            for shift in GAPS if key in ONLY_MORE else SHIFTS:
                choice, weights = CHOICE[STATS[f"{key}_flop"].counts], place.shares(node.turn)
                leaky, gap = shifted(
                    node.plays, place.strategy, weights, strength, choice, shift, bluffing=True
                )
                gained, chance = gain(leaky)
                yield key, shift, *(gained - noise) / pot, chance * gap


def at_the_flop(moves: str, board: Sequence[int], *, leads: bool) -> Street:
    line = Line(moves[:-1])
    state, ranges = line.line.state(line.step).copy(), line.after(moves[-1]).line.ranges()
    make_play(state, "fcr".index(moves[-1]), 0)
    live = [seat for seat in range(6) if state["live"] >> seat & 1]
    return Street(state, board, ranges[live][:, COMBO_CLASS], leads=leads)


def postflop_gains() -> dict[str, Array]:
    """The big blind has called the button and then its bets, or the button the cutoff and then checked."""
    sums = defaultdict(lambda: np.zeros((len(SHIFTS), 3)))
    for board in map(parse_cards, BOARDS):
        barrel, lead = (at_the_flop("fffrfc", board, leads=leads) for leads in (False, True))
        quiet = at_the_flop("ffrcff", board, leads=True)
        for street in ("flop", "turn", "river"):
            for game, moves, keys in (
                (barrel, "c", ["cbet"]),
                (barrel, "cr", ["fold_to_cbet", "check_raise"]),
                (barrel, "crr", ["fold_to_raise"]),
                (lead, "", ["donk"]),
                (quiet, "c", ["stab"]),
                (quiet, "cr", ["fold_to_bet"]),
                (quiet, "r", ["raise"]),
            ):
                for key, shift, *gain_cost_gap in game.gains(moves, keys):
                    sums[f"{key}_{street}"][SHIFTS.index(shift)] += gain_cost_gap
            if street != "river":
                barrel, lead = (barrel.next("crc", leads=leads) for leads in (False, True))
                quiet = quiet.next("cc", leads=True)
    return {key: each[:, :2] / each[:, 2:].clip(1e-9) for key, each in sums.items()}


def convex(slopes: Array) -> list[list[float]]:
    """A small gap is worth no more for its size than a large one. Where it seems so, that is noise."""
    falling = slopes.clip(0).round(3).reshape(2, -1)[:, ::-1]
    return np.minimum.accumulate(falling, axis=1)[:, ::-1].tolist()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("library", type=Library)
    stats = player_stats(parser.parse_args().library, None).stats
    after_flop = postflop_gains()
    gains = preflop_gains() | after_flop
    tables = {
        "gains": {key: convex(each[:, 0]) for key, each in gains.items()},
        "costs": {key: convex(each[:, 1]) for key, each in gains.items()},
        "professionals": {key: [stats[key].count, stats[key].chances] for key in after_flop},
    }
    rows = {
        name: [f"{json.dumps(key)}: {json.dumps(row)}" for key, row in table.items()]
        for name, table in tables.items()
    }
    parts = (f'"{name}": {{\n' + ",\n".join(lines) + "\n}" for name, lines in rows.items())
    PATH.write_text("{\n" + ",\n".join(parts) + "\n}\n", encoding="utf-8")
