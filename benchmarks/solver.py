"""The solver against a peer, to 0.5% of the pot: python benchmarks/solver.py DATA --peer COMMAND

The peer is a command of yours around another solver. It is given, in this order: board, OOP's range, IP's
range, pot, stack, bets, raises, rake as a share, its cap, accuracy and threads. It prints one JSON object
with ``seconds`` and ``bytes``, both counted from before it builds its tree, and ``iterations``.
Each solve has a process of its own. Tellwise's has loaded its kernels before the clock starts.
"""

import argparse
import json
import resource
import shlex
import subprocess
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import psutil

from tellwise.solver import PostflopSpot, solve

ACCURACY = 0.005


def spot_of(record: dict[str, Any]) -> PostflopSpot:
    given = {name: record[name] for name in ("board", "oop", "ip", "pot", "stack", "bets", "raises")}
    return PostflopSpot(**given, rake=record.get("rake", 0) / 100, rake_cap=record.get("rake_cap", 0))


def ours(record: dict[str, Any], threads: int, quick: bool = False) -> dict[str, Any]:
    solve(PostflopSpot(board="2c3d7h9s", oop="AA", ip="KK", pot=2, stack=1))
    before, start, cpu = psutil.Process().memory_info().rss, time.perf_counter(), time.process_time()
    solution = solve(spot_of(record), accuracy=ACCURACY, threads=threads, quick=quick)
    return {
        "seconds": time.perf_counter() - start,
        "cpu": time.process_time() - cpu,
        "bytes": psutil.Process().memory_info().rss - before,
        "before": before,
        "iterations": solution.iterations,
        "off": max(abs(one - other) for one, other in zip(solution.ev, record["ev"], strict=True)),
        "allowed": solution.exploitability + record["exploitability"],
    }


def theirs(command: str, record: dict[str, Any], threads: int) -> dict[str, Any]:
    spot = spot_of(record)
    sizes = (",".join(map(str, each)) for each in (spot.bets, spot.raises))
    words = spot.board, spot.oop, spot.ip, spot.pot, spot.stack, *sizes, spot.rake, spot.rake_cap
    printed = subprocess.check_output([*shlex.split(command), *map(str, (*words, ACCURACY, threads))])
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return json.loads(printed) | {"cpu": used.ru_utime + used.ru_stime}


def apart(function: Any, *arguments: Any) -> dict[str, Any]:
    with ProcessPoolExecutor(1) as process:
        return process.submit(function, *arguments).result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with solved-spots.json")
    parser.add_argument("--peer", required=True, metavar="COMMAND")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--spots", help="names, with commas; by default all")
    arguments = parser.parse_args()
    print("spot, then Tellwise / peer for: CPU seconds, seconds by the clock, MB, iterations")
    for record in json.loads((arguments.data / "solved-spots.json").read_text(encoding="utf-8")):
        if arguments.spots and record["name"] not in arguments.spots.split(","):
            continue
        own = apart(ours, record, arguments.threads)
        peer = apart(theirs, arguments.peer, record, arguments.threads)
        times = [
            f"{own[key]:.3g} / {peer[key]:.3g} = {peer[key] / own[key]:.1f}x" for key in ("cpu", "seconds")
        ]
        print(
            record["name"],
            *times,
            f"{own['bytes'] / 1e6:.1f} / {peer['bytes'] / 1e6:.1f} (Python: {own['before'] / 1e6:.0f} more)",
            f"{own['iterations']} / {peer['iterations']}",
            f"value off by {own['off']:.2f} of {own['allowed']:.2f} allowed",
            sep=" | ",
            flush=True,
        )
        if len(record["board"]) == 6:
            quick = apart(ours, record, arguments.threads, True)
            print(
                f"  quick: {quick['cpu']:.3g} CPU seconds, 1/{peer['cpu'] / quick['cpu']:.0f} of the peer's"
            )


if __name__ == "__main__":
    main()
