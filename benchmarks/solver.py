"""The solver against a peer, to 0.5% of the pot: python benchmarks/solver.py DATA --peer COMMAND

The peer is a command of yours around another solver; give --peer again for another mode of it. It is given,
in this order: board, OOP's range, IP's range, pot, stack, bets, raises, rake as a share, its cap, accuracy
and threads. It prints one JSON object with ``ev``, ``iterations``, ``bytes`` and ``seconds`` by the clock,
which count from before it reads its ranges. Each solve has a process of its own. Tellwise's has loaded its
kernels before the clock starts. ``--boards N`` plays each spot on N random boards instead of its own.
"""

import argparse
import json
import random
import resource
import shlex
import statistics
import subprocess
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import psutil

from tellwise.cards.card import CARD_NAMES
from tellwise.solver import PostflopSpot, solve

ACCURACY = 0.005
WARM_UP = PostflopSpot(board="2c3d7h9s", oop="22+", ip="A2s+", pot=2, stack=1)


def spot_of(record: dict[str, Any]) -> PostflopSpot:
    given = {name: record[name] for name in ("board", "oop", "ip", "pot", "stack", "bets", "raises")}
    return PostflopSpot(**given, rake=record.get("rake", 0) / 100, rake_cap=record.get("rake_cap", 0))


def ours(record: dict[str, Any], threads: int, quick: bool = False) -> dict[str, Any]:
    solve(WARM_UP)
    before, start, cpu = psutil.Process().memory_info().rss, time.perf_counter(), time.process_time()
    solution = solve(spot_of(record), accuracy=ACCURACY, threads=threads, quick=quick)
    return {
        "seconds": time.perf_counter() - start,
        "cpu": time.process_time() - cpu,
        "bytes": 1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before,
        "iterations": solution.iterations,
        "ev": solution.ev,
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


def compare(record: dict[str, Any], peers: list[str], threads: int) -> list[float]:
    """Print a row, and return each peer's time over ours: CPU time on one thread, else by the clock."""
    own, key, ratios = apart(ours, record, threads), "cpu" if threads == 1 else "seconds", []
    cells = [f"{own[key]:.3g} s, {own['bytes'] / 1e6:.0f} MB, {own['iterations']} iterations"]
    for command in peers:
        peer = apart(theirs, command, record, threads)
        off = max(abs(one - other) for one, other in zip(own["ev"], peer["ev"], strict=True)) / record["pot"]
        ratios.append(peer[key] / own[key])
        cells.append(
            f"{peer[key]:.3g} s = {ratios[-1]:.1f}x, {peer['bytes'] / 1e6:.0f} MB, value {off:.2%} apart"
        )
    if len(record["board"]) == 6:
        cells.append(f"quick {apart(ours, record, threads, True)[key]:.3g} s")
    print(record["name"], record["board"], *cells, sep=" | ", flush=True)
    return ratios


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with solved-spots.json")
    parser.add_argument("--peer", required=True, action="append", metavar="COMMAND")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--spots", help="names, with commas; by default all")
    parser.add_argument("--boards", type=int, default=0)
    arguments, deck = parser.parse_args(), random.Random(0)
    for record in json.loads((arguments.data / "solved-spots.json").read_text(encoding="utf-8")):
        if arguments.spots and record["name"] not in arguments.spots.split(","):
            continue
        boards = [
            "".join(deck.sample(CARD_NAMES, len(record["board"]) // 2)) for _ in range(arguments.boards)
        ]
        ratios = [
            compare(record | {"board": board}, arguments.peer, arguments.threads)
            for board in boards or [record["board"]]
        ]
        for each in zip(*ratios, strict=True) if boards else ():
            print(f"  from {min(each):.1f}x to {max(each):.1f}x, median {statistics.median(each):.1f}x")


if __name__ == "__main__":
    main()
