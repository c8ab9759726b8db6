"""Sound play before the flop, against strong players' choices, and what it costs.

python benchmarks/preflop.py DATA [--only PART ...]
"""

import argparse
import itertools
import time
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from public_sets import add_arguments, open_set

from tellwise.analysis.advice.planning import Planning
from tellwise.analysis.charts.chart import preflop_chart
from tellwise.analysis.spots.spot import Spot
from tellwise.cards.combos import CLASS_NAMES, COMBO_CLASS, COMBO_INDEX
from tellwise.cards.equity import equity
from tellwise.cards.range import Range
from tellwise.features.history import History
from tellwise.game.hand import Hand
from tellwise.game.play import CALL, RAISE, Play
from tellwise.game.table import Table
from tellwise.models.model import Model
from tellwise.solver import pushfold
from tellwise.solver.preflop.dealing import deal
from tellwise.solver.preflop.sound import PreflopLine, SoundDecision
from tellwise.solver.preflop.sweep import beat_all
from tellwise.solver.preflop.tables import COMBOS, PAIRINGS, bundled_matchups

TRAINING_SHARE = 0.8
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


def unseen_hands(arguments: argparse.Namespace) -> list[Hand]:
    hands = list(open_set("pluribus", arguments).hands())
    return hands[int(TRAINING_SHARE * len(hands)) :]


def frequencies(arguments: argparse.Namespace) -> None:
    """The solver's mean chances with the hands really held, beside what was done, on the last fifth."""
    rows = defaultdict(list)
    for hand, line, step, combo, choice in played_cases(unseen_hands(arguments)):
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


def strangers(_: argparse.Namespace) -> None:
    """How often the whole range raises at the default trust: first in, and against an open to 2.5."""
    for line in ("", "f", "ff", "fff", "ffff", "r", "frf", "ffr", "fffr", "fffrf"):
        table = Table.deal([10_000] * 6, small_blind=50, big_blind=100)
        for move in line:
            table.fold() if move == "f" else table.bet_or_raise(250)
        plan = Planning(Spot.of(hand := table.spot(), History(), Model.bundled())).plan()
        raises = [(each.frequency, each.sound_frequency) for each in plan.actions if each.action == "raise"]
        planned, sound = np.sum(raises, axis=0)
        print(f"{hand.positions[plan.seat]:4}after {line:6} plan {planned:.1%}, sound play {sound:.1%}")


def _share(agreed: list[bool]) -> str:
    return f"{np.mean(agreed):.1%} ±{1.96 * np.std(agreed) / len(agreed) ** 0.5:.1%}"


def pluribus(arguments: argparse.Namespace) -> None:
    """The solver's likeliest choice on the last 500 hands."""
    agreed = [
        by_choice(line.decision(step))[:, COMBO_CLASS[combo]].argmax() == choice
        for _, line, step, combo, choice in played_cases(unseen_hands(arguments)[-500:])
    ]
    print(f"pluribus, {len(agreed):,} decisions: solver {_share(agreed)}")


def limps(_: argparse.Namespace) -> None:
    """What the first player gains, in thousandths of a big blind a deal, by having a limp as an option."""

    def worth(line: PreflopLine, plays: list[Play]) -> float:
        frequencies, values = line.solve(0, plays).root()
        return np.average((frequencies * values).sum(axis=0), weights=COMBOS)

    for ante, seats in itertools.product((0, 1), (2, 3, 4, 6)):
        gains = {}
        for depth in (8, 12, 20, 35, 100):
            line = PreflopLine(deal([depth] * seats, big_blind_ante=ante))
            others = [play for play in line.usual_plays(0) if play.choice != CALL]
            gains[depth] = round(worth(line, sorted([*others, Play(CALL)])) - worth(line, others))
        print(f"{seats} seats, big blind ante {ante}, by depth: {gains}")


def charts(_: argparse.Namespace) -> None:
    """Time a chart with nothing kept, after one that loads the kernels."""
    uneven = [22, 31, 45, 9, 15, 60, 18, 26, 34]
    preflop_chart(uneven[:3], "r2", payouts=(2, 1))
    for stacks, line, table in (
        ([100] * 6, "", {"rake": 0.05, "rake_cap": 3}),
        ([100] * 6, "r2.5,f,c,f,f,r14", {}),
        ([25] * 6, "", {"big_blind_ante": 1}),
        ([40] * 9, "", {"big_blind_ante": 1}),
        (uneven, "", {"big_blind_ante": 1, "payouts": (40, 25, 15, 9, 5, 3, 2, 1)}),
        (
            uneven,
            "",
            {"big_blind_ante": 1, "payouts": [100 / place for place in range(1, 28)], "elsewhere": [30] * 21},
        ),
    ):
        start = time.process_time()
        preflop_chart(stacks, line, **table)
        seconds = time.process_time() - start
        print(f"{len(stacks)} seats from {stacks[0]} bb, {line!r}, {', '.join(table)}: {seconds:.2f} s")


def cost(arguments: argparse.Namespace) -> None:
    """Time the hero's decisions, in order, as a review would ask for them."""
    hands = list(itertools.islice(open_set("ipoker-2022", arguments).hands(), 601))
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
    tables, dealt = bundled_matchups(), PAIRINGS / PAIRINGS.sum(axis=1, keepdims=True)
    for rivals in (["30%", "15%"], ["15%", "5%"], ["50%", "30%", "15%"]):
        grids = [Range(text).grid().ravel() for text in rivals]
        means = np.array([grid @ tables.tables / (dealt @ grid) for grid in grids], np.float32)
        scratch, ours = np.empty((2, 169), np.float32)
        beat_all(np.arange(len(grids)), (1 << len(grids)) - 1, means, tables.bands, scratch, ours)
        errors = [
            ours[hand] - equity([CLASS_NAMES[hand], *rivals], samples=50_000).equities[0]
            for hand in np.random.default_rng(0).choice(169, 30, replace=False, p=COMBOS.astype(float) / 1326)
        ]
        spread = np.sqrt(np.mean(np.square(errors)))
        print(f"against {rivals}: mean {np.mean(errors):+.3f}, root mean square {spread:.3f}")


def push_fold(_: argparse.Namespace) -> None:
    print("heads-up at 10 bb:", *(f"{each.share:.1%}" for each in pushfold.push_fold([10, 10]).decisions))
    uneven = [12, 8, 25, 3, 15, 10, 18, 6, 14]
    for stacks, payouts in (
        ([10] * 2, ()),
        ([10] * 6, ()),
        ([10] * 9, ()),
        (uneven, (40, 25, 15, 9, 5, 3, 2, 1)),
    ):
        start = time.process_time()
        gains = pushfold.push_fold(stacks, ante=0.125, payouts=payouts).exploitability_bb
        print(f"{stacks}, {payouts}: {time.process_time() - start:.2f} s, at most {max(gains):.5f} bb")


PARTS = {
    part.__name__: part
    for part in (frequencies, strangers, pluribus, limps, charts, cost, equities, push_fold)
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    add_arguments(parser)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    given = parser.parse_args()
    for part in given.only:
        PARTS[part](given)
