"""What a quick flop strategy loses in the exact game: python benchmarks/solver_quick.py DATA

One player's whole flop strategy is locked to the quick solve's. Both then play the turn and river, and the
other player the flop too, as well as they can.
"""

import argparse
import dataclasses
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from solver import spot_of

from tellwise.solver import Solution, solve

ACCURACY = 0.0025
FLOPS = ("Qs7h2d", "Th9h6c", "Ad5d5s")


def flop_strategy(solution: Solution, player: str, line: tuple[str, ...] = ()) -> Iterator[tuple[str, Any]]:
    node = solution.node(line)
    if node.player == player:
        yield ", ".join(line), node.strategy
    for action in node.actions:
        yield from flop_strategy(solution, player, (*line, action.step))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with solved-spots.json")
    records = json.loads((parser.parse_args().data / "solved-spots.json").read_text(encoding="utf-8"))
    base = spot_of(next(each for each in records if each["name"] == "flop-3-bet"))
    for flop in FLOPS:
        spot = dataclasses.replace(base, board=flop)
        exact, quick = solve(spot, accuracy=ACCURACY).ev, solve(spot, quick=True)
        for index, player in enumerate(("oop", "ip")):
            locked = solve(spot, accuracy=ACCURACY, locks=dict(flop_strategy(quick, player)))
            print(
                f"{flop} {player} loses {(exact[index] - locked.ev[index]) / spot.pot:.2%} of the pot",
                flush=True,
            )


if __name__ == "__main__":
    main()
