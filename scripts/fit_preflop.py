"""Fit how hands realise their equity after the flop, which is all that the preflop solver learns.

    python scripts/fit_preflop.py PLURIBUS_LIBRARY BOVADA_LIBRARY

Both sets show every card. Of each, only the first four fifths are used. Two things are fitted at once:
what hands really won in heads-up flops of both sets, and the choices of Pluribus and its professional
rivals before the flop, as noisy picks among the solver's values. A round solves their common lines, and
then refits with the strategies held still, which makes the values linear in the weights.
"""

import argparse
import itertools
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from preflop_features import patterns, play_out_boards
from safetensors.numpy import save_file
from scipy.optimize import minimize
from scipy.special import softmax

from tellwise.cards.combos import COMBO_CLASS, COMBO_INDEX, N_CLASSES
from tellwise.game.batch import Record
from tellwise.game.hand import Hand, Move, Street
from tellwise.game.payoff import CHIPS
from tellwise.game.play import CHOICE_OF_MOVE, FOLD, RAISE, Play, make_play
from tellwise.library.library import Library
from tellwise.solver.preflop import hedge
from tellwise.solver.preflop.endings import depth_weights
from tellwise.solver.preflop.options import plays_with, situation, usual_plays
from tellwise.solver.preflop.sound import PreflopLine, solve_subgame
from tellwise.solver.preflop.sweep import Game, new_sweep
from tellwise.solver.preflop.tables import (
    FOUR_BET,
    N_KINDS,
    REALISATION_FILE,
    Realisation,
    Tables,
    equities,
    tables_with,
)
from tellwise.solver.preflop.tree import Tree

TRAINING_SHARE = 0.8
ROUNDS = 8
COMMON = 6  # decisions that a line needs to be fitted
NOISE = 0.03  # in pots, before fitting: a play worth this much less is e times less likely
LAPSES = 0.01  # the share of choices that are taken to be random
MOST_CHOICES = 300  # that a line counts as: the same few players make them all, with the same errors
SHOVE = 3  # in a line, a raise of over half the stack
KEPT = 0.8  # of the way from the prior: these players call with more small suited hands than solvers do

# Where the fit starts, and is drawn back to: (shallow, deep), as in a game of bets of about half the pot.
PRIOR = {
    "wins at flop": (0.4, 0.0),
    "wins at turn": (0.8, 1.0),
    "wins at river": (0.5, 3.0),
    "wins at stacks": (0.0, 6.0),
    "stays to flop": (0.1, 0.0),
    "stays to turn": (0.2, 0.1),
    "stays to river": (0.0, 0.3),
    "stays to stacks": (0.0, 0.6),
}
SEATING_PRIOR = (0.04, 0.04, 0.02, 0.0)
SEATING_SPREAD = (0.04, 0.04, 0.03, 0.03)
# Each kind of pot has the shallow weights of a raised pot, and so much of each departure from them.
DEPARTURES = {
    "limped": (1, 0, 0, 0, 0, 0),
    "re-raised": (0, 0, 0.4, 1, 0, 0.6),
    "multiway": (0, 0, 0, 0, 1, 1),
}
DEPARTURE_SPREAD = 0.2


class Model:
    """Weights are rows: shallow, deep, then each departure. A row has the patterns, position, initiative."""

    def __init__(self, named: dict[str, np.ndarray]) -> None:
        self.names, self.patterns = [*named, "position", "initiative"], np.array(list(named.values()))
        pairs = np.array([PRIOR.get(name, (0, 0)) for name in named]).T
        prior, spread = np.zeros((2, 2 + len(DEPARTURES), len(self.names)))
        prior[:2] = np.hstack([pairs, np.reshape(SEATING_PRIOR, (2, 2)).T])
        spread[:2] = np.hstack([np.maximum(0.1, pairs / 2), np.reshape(SEATING_SPREAD, (2, 2)).T])
        spread[2:] = np.append(np.maximum(DEPARTURE_SPREAD, pairs[0] / 2), spread[0, -2:])
        spread[-1, -1] = 0.005  # else the few multiway choices would put all down to initiative
        self.prior, self.spread = prior.ravel(), spread.ravel()
        self.is_seating = np.tile(np.arange(len(self.names)) >= len(named), len(prior))
        self.shallow_rows = np.array([np.ones(N_KINDS), np.zeros(N_KINDS), *DEPARTURES.values()]).T

    def realisation(self, weights: np.ndarray) -> Realisation:
        rows = weights.reshape(-1, len(self.names))
        shallow, deep = self.shallow_rows @ rows, rows[1]
        seating = np.array([[each[-2], deep[-2], each[-1], deep[-1]] for each in shallow])
        return Realisation(
            *(np.tensordot(each[..., :-2], self.patterns, 1) for each in (shallow, deep)), seating
        )


def training_hands(library: Library) -> list[Hand]:
    return list(itertools.islice(library.hands(), int(TRAINING_SHARE * len(library))))


def hand_of(hand: Hand, seat: int) -> int:
    return COMBO_CLASS[COMBO_INDEX[hand.seats[seat].cards]]


def flop_results(hands: list[Hand], model: Model) -> tuple[np.ndarray, np.ndarray]:
    """Return inputs and results, beyond equity, of heads-up flops; rows are scaled to a noise of about 1."""
    inputs, results, equity = [], [], equities()
    for hand in hands:
        before = [action for action in hand.actions if action.street == Street.PREFLOP]
        seats = sorted({action.seat for action in hand.actions if action.street == Street.FLOP})
        left = len(hand.seats) - sum(action.move in (Move.FOLD, Move.LEAVE) for action in before)
        if len(seats) != 2 or left != 2 or any(len(hand.seats[seat].cards) < 2 for seat in seats):
            continue
        first, last = (hand.seats[seat] for seat in seats)
        bet = max(action.to for action in before)
        pot = sum(seat.put_in for seat in hand.seats) - first.put_in - last.put_in + 2 * bet
        depths = np.array(depth_weights((min(first.stack, last.stack) - bet) / pot))
        raiser = next((action.seat for action in reversed(before) if action.move == Move.RAISE), None)
        pair = hand_of(hand, seats[1]), hand_of(hand, seats[0])
        initiative = (raiser == seats[1]) - (raiser == seats[0])
        kind = min(sum(action.move == Move.RAISE for action in before), FOUR_BET)
        rows = depths[0] * model.shallow_rows[kind] + depths[1] * np.eye(2 + len(DEPARTURES))[1]
        row = np.outer(rows, [*model.patterns[:, *pair], 1, initiative]).ravel()
        noise = 0.5 + 3 * depths[1]
        inputs.append(row / noise)
        results.append((0.5 + (last.net - first.net) / (2 * pot) - equity[pair]) / noise)
    return np.array(inputs), np.array(results)


class Lines:
    """How often each hand made each choice, and the sizes raised to, after each sequence of choices."""

    def __init__(self, hands: list[Hand]) -> None:
        self.start, self.blind = PreflopLine(hands[0]).state(0), hands[0].big_blind
        self.counts = defaultdict(lambda: np.zeros((3, N_CLASSES)))
        self.sizes = defaultdict(list)
        for hand in hands:
            line = ()
            for action in hand.decisions:
                if action.street == Street.PREFLOP:
                    choice = int(CHOICE_OF_MOVE[action.move])
                    self.counts[line][choice, hand_of(hand, action.seat)] += 1
                    shove = choice == RAISE and 2 * action.to > hand.seats[action.seat].stack
                    self.sizes[line] += [action.to] * (choice == RAISE and not shove)
                    line += (SHOVE if shove else choice,)


class Choices(NamedTuple):
    """One common decision. The first axis is the play."""

    counts: np.ndarray
    choices: np.ndarray
    frequencies: np.ndarray
    values: np.ndarray
    """In multiples of the noise."""
    slopes: np.ndarray
    """``[play, hand, weight]``."""


class Probes:
    """Tables with no realisation, and with each weight alone. They give the slopes of the values."""

    def __init__(self, model: Model) -> None:
        self.none = tables_with(model.realisation(np.zeros(len(model.prior))))
        self.each = [tables_with(model.realisation(unit)) for unit in np.eye(len(model.prior))]
        self.is_seating = model.is_seating

    def games(self, tree: Tree, blind: int) -> Iterator[Game]:
        yield (plain := hedge.game_of(tree, CHIPS, self.none, blind=blind))
        for tables, seating in zip(self.each, self.is_seating, strict=True):
            yield (
                hedge.game_of(tree, CHIPS, tables, blind=blind) if seating else plain._replace(tables=tables)
            )


def solve_lines(
    lines: Lines, tables: Tables, probes: Probes, line: tuple[int, ...], state: Record, ranges: np.ndarray
) -> Iterator[Choices]:
    """Solve a line and all common ones after it."""
    if lines.counts[line].sum() < COMMON:
        return
    now, sizes = situation(state, lines.blind), lines.sizes[line]
    plays = usual_plays(state, now)
    if len(sizes) >= 5 and plays[-1].choice == RAISE:
        plays = plays_with(state, now, Play(RAISE, max(int(np.median(sizes)), 2 * int(state["bet"]))))
    tree, game, _, solved, _, unit = solve_subgame(state, lines.blind, plays, ranges, CHIPS, tables)
    first, sweep, strategy = tree.children_of(0), new_sweep(game, ranges), hedge.with_slips(game, *solved)
    games = (game, *probes.games(tree, lines.blind))
    values = np.array([hedge.evaluate(each, strategy, sweep).values[first] for each in games], float)
    values *= unit / (NOISE * (state["pot"] + now.price))
    choices = np.array([play.choice for play in plays])
    slopes = (values[2:] - values[1]).transpose(1, 2, 0)
    yield Choices(lines.counts[line], choices, solved.strategy[first], values[0], slopes)
    for play, node in zip(plays, first, strict=True):
        after, narrowed = state.copy(), ranges.copy()
        make_play(after, *play)
        if play.choice != FOLD:
            narrowed[now.seat] *= strategy[node]
        symbol = SHOVE if 2 * play.to > now.effective else play.choice
        yield from solve_lines(lines, tables, probes, (*line, symbol), after, narrowed)


def refit(
    model: Model, weights: np.ndarray, decisions: list[Choices], inputs: np.ndarray, results: np.ndarray
) -> np.ndarray:
    """Return the likeliest weights. The sharpness of the choices in each line is fitted with them."""

    def loss(found: np.ndarray) -> tuple[float, np.ndarray]:
        scaled, sharpness = np.split(found, [len(weights)])
        new = model.prior + scaled * model.spread
        missed = inputs @ new - results
        total, slope, by_line = missed @ missed / 2, missed @ inputs, []
        for (counts, choices, _, values, slopes), factor in zip(decisions, np.exp(sharpness), strict=True):
            scores = factor * (values + slopes @ (new - weights))
            chances = softmax(scores, axis=0)
            of_choice = np.eye(3)[choices].T @ chances + LAPSES
            weight = 1 / (1 + counts.sum() / MOST_CHOICES)
            total -= weight * (counts * np.log(of_choice)).sum()
            pull = (counts / of_choice)[choices] * chances
            by_score = weight * (chances * pull.sum(axis=0) - pull)
            slope += factor * np.tensordot(by_score, slopes, 2)
            by_line.append((by_score * scores).sum())
        return total + found @ found / 2, np.append(slope * model.spread, by_line) + found

    start = np.append((weights - model.prior) / model.spread, np.zeros(len(decisions)))
    return model.prior + minimize(loss, start, jac=True, method="L-BFGS-B").x[: len(weights)] * model.spread


def fit(model: Model, strong: list[Hand], others: list[Hand], weights: np.ndarray, rounds: int) -> np.ndarray:
    lines, (inputs, results) = Lines(strong), flop_results(strong + others, model)
    print(f"{len(results):,} heads-up flops")
    probes = Probes(model)
    for _ in range(rounds):
        tables = tables_with(model.realisation(weights))
        everything = np.ones((len(strong[0].seats), N_CLASSES), np.float32)
        decisions = list(solve_lines(lines, tables, probes, (), lines.start, everything))
        total = sum(each.counts.sum() for each in decisions)
        agreed = sum((each.counts[each.choices] * each.frequencies).sum() for each in decisions)
        print(
            f"{len(decisions)} lines, {total:,.0f} choices, {agreed / total:.2%} as the solver's", flush=True
        )
        # Half a step, as the rivals' strategies will answer it.
        weights = (weights + refit(model, weights, decisions, inputs, results)) / 2
    return model.prior + KEPT * (weights - model.prior)


def save(model: Model, weights: np.ndarray) -> None:
    fitted = model.realisation(weights)._asdict()
    save_file({name: table.astype(np.float16) for name, table in fitted.items()}, REALISATION_FILE)
    REALISATION_FILE.chmod(0o644)
    print(" " * 22, *(f"{name:>9}" for name in ("shallow", "deep", *DEPARTURES)))
    for name, column in zip(model.names, weights.reshape(-1, len(model.names)).T, strict=True):
        print(f"{name:22}", *(f"{weight:9.2f}" for weight in column))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("pluribus", type=Library)
    parser.add_argument("bovada", type=Library)
    given = parser.parse_args()
    chosen = Model(patterns(*play_out_boards()))
    save(
        chosen,
        fit(chosen, training_hands(given.pluribus), training_hands(given.bovada), chosen.prior, ROUNDS),
    )
