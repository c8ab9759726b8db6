"""Sound play before the flop, against strong players' choices and a solver's answers, and what it costs.

    python benchmarks/preflop.py DATA [--only frequencies agreement cost equities push-fold]

The rival baseline is the policy network, fitted to the same first four fifths of ``pluribus`` and asked
what Pluribus would do. The blend is the mean of the two.
"""

import argparse
import itertools
import json
import lzma
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from public_sets import add_arguments, fit_across, open_set

from tellwise.analysis.spots.spot import Spot
from tellwise.cards.card import parse_cards
from tellwise.cards.combos import CLASS_NAMES, COMBO_CLASS, COMBO_INDEX
from tellwise.cards.equity import equity
from tellwise.cards.range import Range
from tellwise.features.history import Game
from tellwise.formats.phh import parse_spot
from tellwise.game.hand import Hand, Player
from tellwise.game.play import CALL, FOLD, RAISE
from tellwise.library.library import Library
from tellwise.models.model import Model
from tellwise.models.timeline import history_at
from tellwise.solver.preflop.sound import PreflopLine, SoundDecision
from tellwise.solver.preflop.sweep import beat_all
from tellwise.solver.preflop.tables import COMBOS, PAIRINGS, bundled_tables

TRAINING_SHARE = 0.8
CHOICES = {"fold": FOLD, "check": CALL, "call": CALL, "bet": RAISE, "raise": RAISE}
Case = tuple[Hand, PreflopLine, int, int, int]
"""A hand, its line, a step, the combo held and the right choice."""


def by_choice(decision: SoundDecision) -> np.ndarray:
    return np.eye(3)[[play.choice for play in decision.plays]].T @ decision.frequencies


def played_cases(hands: list[Hand]) -> Iterator[Case]:
    for hand in hands:
        line = PreflopLine(hand)
        for step in range(len(line)):
            cards = hand.seats[hand.decisions[step].seat].cards
            yield hand, line, step, COMBO_INDEX[cards], line.played(step).choice


def pokerbench_cases(arguments: argparse.Namespace) -> Iterator[Case]:
    with lzma.open(arguments.data / "pokerbench-half.jsonl.xz", "rt") as rows:
        for row in map(json.loads, rows):
            if row["street"] == "preflop":
                hand = parse_spot(row["spot"])
                combo = COMBO_INDEX[parse_cards(row["cards"])]
                yield hand, PreflopLine(hand), len(hand.decisions), combo, CHOICES[row["answer"]]


def split_pluribus(arguments: argparse.Namespace) -> tuple[list[Hand], list[Hand]]:
    hands = list(open_set("pluribus", arguments).hands())
    return hands[: int(TRAINING_SHARE * len(hands))], hands[int(TRAINING_SHARE * len(hands)) :]


def frequencies(arguments: argparse.Namespace) -> None:
    """The solver's mean chances with the hands really held, beside what was done, on the last fifth."""
    rows = defaultdict(list)
    for hand, line, step, combo, choice in played_cases(split_pluribus(arguments)[1]):
        before = [line.played(at).choice for at in range(step)]
        if CALL not in before and before.count(RAISE) < 3:
            seat = hand.decisions[step].seat
            again = any(action.seat == seat for action in hand.decisions[:step])
            spot = ("first in", "facing an open", "facing a 3-bet")[before.count(RAISE)]
            if again == (before.count(RAISE) == 2):
                chances = by_choice(line.decision(step))[:, COMBO_CLASS[combo]]
                rows[spot, "" if again else hand.positions[seat]].append([*chances, *np.eye(3)[choice]])
    print("spot, decisions, then fold, call and raise by the solver and by the players")
    for (spot, position), each in sorted(rows.items()):
        print(f"{spot:16}{position:4}{len(each):6}", *(f"{share:7.1%}" for share in np.mean(each, axis=0)))


def agreement(arguments: argparse.Namespace) -> None:
    earlier, later = split_pluribus(arguments)
    with tempfile.TemporaryDirectory() as folder:
        library = Library(folder)
        library.add(earlier)
        model = Model({Game.BIG_BET: fit_across([library], Game.BIG_BET, most=len(earlier))})
        history = history_at(library, model=model)
    bots = [Player(earlier[0].site, "Pluribus")] * 6
    for name, cases in (
        ("pluribus, last fifth", played_cases(later)),
        ("pokerbench", pokerbench_cases(arguments)),
    ):
        agreed = []
        for hand, line, step, combo, choice in cases:
            solver = by_choice(line.decision(step))[:, COMBO_CLASS[combo]]
            spot = Spot.of(hand, history, model, players=bots).at(
                step if step < len(hand.decisions) else None
            )
            policy = spot.node.strategy.choices[combo]
            agreed.append([each.argmax() == choice for each in (solver, policy, solver + policy)])
        shares = np.mean(agreed, axis=0)
        errors = 1.96 * np.sqrt(shares * (1 - shares) / len(agreed))
        rivals = zip(("solver", "policy", "blend"), shares, errors, strict=True)
        print(f"{name}, {len(agreed):,} decisions:", *(f"{a} {b:.1%} ±{c:.1%} " for a, b, c in rivals))


def cost(arguments: argparse.Namespace) -> None:
    """Time the hero's decisions, in order, as a review would ask for them."""
    hands = list(itertools.islice(open_set("ipoker-2022", arguments).hands(), 1001))
    PreflopLine(hands.pop()).ranges()
    seconds = []
    for hand in hands:
        line = PreflopLine(hand)
        for step in range(len(line)):
            if hand.seats[hand.decisions[step].seat].hero:
                start = time.process_time()
                line.decision(step, with_played=True)
                seconds.append(time.process_time() - start)
    start = time.process_time()
    equity(["random"] * 3)
    peer = time.process_time() - start
    print(f"{len(seconds):,} decisions; a million three-way showdowns take {peer:.2f} s")
    for name, part in (
        ("first fifth", seconds[: len(seconds) // 5]),
        ("last fifth", seconds[-len(seconds) // 5 :]),
    ):
        median, high = np.percentile(part, [50, 95])
        print(
            f"{name}: mean {np.mean(part):.3f} s, median {median:.3f}, 95% {high:.3f}, most {max(part):.2f}"
        )


def equities(_: argparse.Namespace) -> None:
    """The error of the multiway equities, against sampled deals."""
    tables, dealt = bundled_tables(), PAIRINGS / PAIRINGS.sum(axis=1, keepdims=True)
    for rivals in (["30%", "15%"], ["15%", "5%"], ["50%", "30%", "15%"]):
        grids = [Range(text).grid().ravel() for text in rivals]
        means = np.array([grid @ tables.matchups / (dealt @ grid) for grid in grids], np.float32)
        scratch, ours = np.empty((2, 169), np.float32)
        beat_all(np.arange(len(grids)), (1 << len(grids)) - 1, means, tables.bands, scratch, ours)
        errors = [
            ours[hand] - equity([CLASS_NAMES[hand], *rivals], samples=50_000).equities[0]
            for hand in np.random.default_rng(0).choice(169, 30, replace=False, p=COMBOS.astype(float) / 1326)
        ]
        spread = np.sqrt(np.mean(np.square(errors)))
        print(f"against {rivals}: mean {np.mean(errors):+.3f}, root mean square {spread:.3f}")


PARTS = {"frequencies": frequencies, "agreement": agreement, "cost": cost, "equities": equities}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    add_arguments(parser)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    given = parser.parse_args()
    for part in given.only:
        PARTS[part](given)
