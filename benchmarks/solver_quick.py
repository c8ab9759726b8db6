"""How near sampled flops come to exact ones: python benchmarks/solver_quick.py DATA

On random flops, with narrow ranges and with wide ones, it compares each hand's value of each play at three
decisions. That is for a quick solve, and for the samples and iterations of quick and full plans. The loss is
what the sampled strategy gives up at those decisions, by the exact values.
"""

import argparse
import dataclasses
import json
import random
import time
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
from solver import WARM_UP, spot_of

from tellwise.analysis.strategy import effort
from tellwise.cards.card import CARD_NAMES
from tellwise.solver import PostflopSpot, solve
from tellwise.solver.boards import Sample
from tellwise.solver.cfr import Goal
from tellwise.solver.locks import lay_out_spot
from tellwise.solver.solving import ACCURACY, QUICK
from tellwise.solver.stages import solve_in_stages
from tellwise.solver.traversal import EVALUATE, Pass
from tellwise.solver.walk import Place

EXACT = None, Goal(0.003)
WAYS = {
    "quick solve": (QUICK[2], Goal(ACCURACY)),
    "full plan": (effort.FULL.samples[0], effort.FULL.sound[0]),
    "quick plan": (effort.QUICK.samples[0], effort.QUICK.sound[0]),
}
RANGES, FLOPS = ("flop-3-bet", "flop-wide"), 4


def first_decisions(spot: PostflopSpot, sample: Sample | None, goal: Goal) -> tuple[list[Any], float]:
    """Return each one's values in pots, strategy and range, and the CPU seconds of the solve."""
    start = time.process_time()
    root = Place.root(solve_in_stages(lay_out_spot(spot, {}, sample), goal, 1).engine)
    seconds, found = time.process_time() - start, []
    for place in (root, root.after(0), root.after(0).after(1)):
        values = place.values(Pass(place.node.turn, EVALUATE)) / int(place.node.state["pot"])
        found.append((values, place.strategy, place.shares(place.node.turn)))
    return found, seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with solved-spots.json")
    records = json.loads((parser.parse_args().data / "solved-spots.json").read_text(encoding="utf-8"))
    deck, tallies = random.Random(1), defaultdict(lambda: defaultdict(list))
    solve(WARM_UP)
    for record in (each for each in records if each["name"] in RANGES for _ in range(FLOPS)):
        board = "".join(deck.sample(CARD_NAMES, 3))
        spot = dataclasses.replace(spot_of(record), board=board, stack=4000, max_raises=1)
        exact, exact_seconds = first_decisions(spot, *EXACT)
        for name, way in WAYS.items():
            sampled, seconds = first_decisions(spot, *way)
            tallies[name]["time"].append(seconds / exact_seconds)
            for (truth, _, shares), (values, strategy, _) in zip(exact, sampled, strict=True):
                known = np.isfinite(truth + values).all(axis=0)
                plays = np.nanmax(np.abs(truth), axis=1) > 0  # a fold's value is never wrong
                for row in np.abs(values - truth)[plays]:
                    tallies[name]["errors"].extend(row[known])
                    tallies[name]["weights"].extend(shares[known] / plays.sum())
                lost = truth.max(axis=0) - (truth * strategy).sum(axis=0)
                tallies[name]["loss"].append(lost[known] @ shares[known])
        print(record["name"], board, f"{exact_seconds:.1f} s exactly", flush=True)
    for name, tally in tallies.items():
        error = np.quantile(tally["errors"], 0.95, weights=tally["weights"], method="inverted_cdf")
        print(
            f"{name}: 19 in 20 values within {error:.1%} of the pot; loss {np.mean(tally['loss']):.2%};",
            f"{np.mean(tally['time']):.2f} of the exact time",
        )


if __name__ == "__main__":
    main()
