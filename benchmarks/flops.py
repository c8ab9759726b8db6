"""What a report on 100 flops costs, and how far its values are off: python benchmarks/flops.py DATA

The referee is an exact solve, at the default accuracy, of flops spread evenly through the report.
With ``--kept FILE`` its values and times are read from an earlier run where they can be.
"""

import argparse
import dataclasses
import json
import statistics
import tempfile
import time
from pathlib import Path

from solver import spot_of

from tellwise import Library, flop_report
from tellwise.solver import PostflopSpot, solve


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with solved-spots.json")
    parser.add_argument("--spot", default="flop-3-bet", help="whose ranges and sizes to take")
    parser.add_argument("--flops", type=int, default=100)
    parser.add_argument("--exact", type=int, default=12, help="how many of them to solve exactly")
    parser.add_argument("--kept", type=Path)
    args = parser.parse_args()
    records = json.loads((args.data / "solved-spots.json").read_text(encoding="utf-8"))
    spot = dataclasses.replace(spot_of(next(each for each in records if each["name"] == args.spot)), board="")
    kept = json.loads(args.kept.read_text()) if args.kept and args.kept.exists() else {}
    with tempfile.TemporaryDirectory() as folder:
        library = Library(folder)
        flop_report(library, PostflopSpot(board="", oop="AA", ip="KK", pot=2, stack=1), flops=1)
        start = time.process_time()
        report = flop_report(library, spot, flops=args.flops)
        cost = (time.process_time() - start) * 100 / args.flops
    errors, times = [], []
    for row in report.flops[:: -(args.flops // args.exact)][: args.exact]:
        if (key := f"{args.spot} {row.board}") not in kept:
            start = time.process_time()
            value = solve(dataclasses.replace(spot, board=row.board), threads=1).ev[0]
            kept[key] = value, time.process_time() - start
            if args.kept:
                args.kept.write_text(json.dumps(kept))
        errors.append((row.ev[0] - kept[key][0]) / spot.pot)
        times.append(kept[key][1])
        print(f"{row.board}: off by {errors[-1]:+.2%} of the pot; the exact solve took {times[-1]:.1f} s")
    print(f"100 flops take {cost:.0f} CPU s, which is {cost / statistics.fmean(times):.1f} exact solves.")
    sizes = list(map(abs, errors))
    print(f"The mean error is {statistics.fmean(sizes):.2%}, and the largest {max(sizes):.2%}.")


if __name__ == "__main__":
    main()
