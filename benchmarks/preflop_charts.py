"""Sound play before the flop beside other solvers' charts: python benchmarks/preflop_charts.py DATA

Each spot counts by the chance of its line, and each hand by its part of the referee's range. "Differs" is the
share of the range that takes another choice: fold, call or raise. "Loses" is by the referee's own values.
"""

import argparse
import json
import lzma
from collections import defaultdict

import numpy as np
from public_sets import add_arguments

from tellwise.analysis.spots.what_if import what_if, write_line
from tellwise.cards.combos import CLASS_NAMES
from tellwise.formats.phh import parse_spot
from tellwise.solver.preflop.sound import PreflopLine
from tellwise.solver.preflop.tables import COMBOS
from tellwise.solver.tree import all_in_total

CHOICES = ("fold", "call", "raise", "allin")
AS_THREE = np.eye(3)[[0, 1, 2, 2]].T


def compare(row: dict, three_bets: float) -> np.ndarray:
    """Return what differs, what is lost in big blinds, and then both solvers' shares of each choice."""
    hand = parse_spot(row["spot"])
    moves = write_line(hand)
    raises = [step for step, move in enumerate(moves) if move.startswith("r")]
    if row["source"] == "mtt-8max" and len(raises) == 2:
        moves[raises[1]] = f"r{float(moves[raises[1]][1:]) * three_bets:.2f}"
        hand = what_if(hand, line=moves, hero=0, cards=(), board=())
    line = PreflopLine(hand)
    decision = line.decision(len(line) - 1)
    most = all_in_total(line.state(len(line) - 1))
    ours = np.eye(4)[[play.choice + (play.to >= most) for play in decision.plays]].T @ decision.frequencies
    hands = [row["hands"].get(name, {}) for name in CLASS_NAMES]
    shares = COMBOS * np.array([hand.get("reach", 0) for hand in hands])
    theirs, values = (
        np.array([[hand.get(key, {}).get(choice, blank) for hand in hands] for choice in CHOICES], float)
        for key, blank in (("freq", 0), ("ev_bb", np.nan))
    )
    loss = np.full(len(hands), np.nan)
    if not np.isnan(values).all():
        # A kind of raise that the referee lacks counts as its other kind, and any other play as its worst.
        values[2:] = np.where(np.isnan(values[2:]), values[:1:-1], values[2:])
        values[:, np.isnan(values).all(axis=0)] = 0
        values = np.where(np.isnan(values), np.nanmin(values, axis=0), values)
        loss = values.max(axis=0) - (ours * values).sum(axis=0)
    ours, theirs = AS_THREE @ ours, AS_THREE @ theirs
    return np.array([np.abs(ours - theirs).sum(axis=0) / 2, loss, *ours, *theirs]) @ shares / shares.sum()


def described(found: np.ndarray) -> str:
    ours, theirs = ("/".join(f"{100 * share:.0f}" for share in each) for each in (found[2:5], found[5:]))
    loses = "" if np.isnan(found[1]) else f"loses {found[1]:.4f} bb"
    return f"differs {found[0]:5.1%}  fold/call/raise {ours:9} against {theirs:9} {loses}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    add_arguments(parser)
    parser.add_argument("--each", action="store_true", help="list every spot too")
    parser.add_argument(
        "--three-bets", type=float, default=1, help="scale the sizes that mtt-8max only guesses"
    )
    arguments, kinds = parser.parse_args(), defaultdict(list)
    with lzma.open(arguments.data / "preflop-charts.jsonl.xz", "rt") as rows:
        for row in map(json.loads, rows):
            if arguments.three_bets != 1 and "3-bet" not in row["kind"]:
                continue
            found = compare(row, arguments.three_bets)
            kinds[row["source"].partition("-")[0], row["kind"]].append((found, row["chance"]))
            if arguments.each:
                print(
                    row["source"],
                    row["stack_bb"],
                    row["position"],
                    row["kind"],
                    row["chance"],
                    described(found),
                )
    for (source, kind), each in sorted(kinds.items()):
        found, chances = zip(*each, strict=True)
        print(f"{source:7}{kind:23}{len(each):3}", described(np.average(found, axis=0, weights=chances)))
