"""What a game plan's rules keep of the plan's gain: python benchmarks/gameplan.py LIBRARY

The subjects are the five regulars with most hands, and the recreational players. A game plan's own figures
are from flops that played no part in choosing its rules. Plans that the library has kept are not made again,
so their times mean nothing: use a copy without ``cache/gameplans``.
"""

import argparse
import time
from pathlib import Path

import numpy as np

from tellwise import GamePlan, Library, find_group, game_plan

_FIELDS = ("gain_bb", "full_gain_bb", "risk_bb", "full_risk_bb", "alone_gain_bb", "full_alone_gain_bb")


def summary(figures: list[float]) -> str:
    gain, full, risk, full_risk, alone, full_alone = figures
    return (
        f"gain {gain:.2f} of {full:.2f} ({gain / full:.0%}), risk {risk:.2f} and {full_risk:.2f}, "
        f"with sound play afterwards {alone:.2f} of {full_alone:.2f}"
    )


def show(plan: GamePlan, seconds: float) -> None:
    rows = [[getattr(spot, name) for name in _FIELDS] for spot in plan.spots]
    means = np.average(rows, axis=0, weights=[spot.meetings for spot in plan.spots])
    print(f"{plan.player}, {seconds:.0f} CPU s: {summary(means.tolist())}")
    for spot, row in zip(plan.spots, rows, strict=True):
        print(f"  {spot.spot}: {len(spot.rules)} rules, {summary(row)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Path)
    parser.add_argument("--skip", type=int, default=0, help="leave out so many of the first regulars")
    args = parser.parse_args()
    library = Library(args.library)
    regulars = find_group(library, "regulars").members[args.skip :][:5]
    for subject in (find_group(library, "recreational"), *regulars):
        start = time.process_time()
        show(game_plan(library, subject), time.process_time() - start)


if __name__ == "__main__":
    main()
