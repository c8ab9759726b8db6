"""What pages cost on all IRC months beside one of them: python benchmarks/app.py DATA

Each page is timed from a real server on loopback, for players and hands that it has not served yet.
The app prepares the players with very many hands in the background, so two more rows show what it does not.
"""

import argparse
import contextlib
import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import httpx2
import psutil
from public_sets import add_arguments, open_set

from tellwise.library.library import Library
from tellwise.web.background.warming import PREPARED_PLAYERS

MONTH = "holdem.199807.tgz"
SAMPLES = 7
SECTIONS = ("spots", "sizes", "rules", "trends", "stories")

Costs = dict[str, list[tuple[float, float]]]


@contextlib.contextmanager
def served(library: Path) -> Iterator[tuple[httpx2.Client, psutil.Process]]:
    command = [sys.executable, "-m", "tellwise", "--library", str(library), "serve", "--port", "0", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            address, _, token = json.loads(server.stdout.readline())["url"].partition("?token=")
            headers = {"Authorization": f"Bearer {token}"}
            with httpx2.Client(base_url=address, headers=headers, timeout=None) as client:
                process = psutil.Process(server.pid)
                client.get("/players").raise_for_status()
                while process.cpu_percent(2) > 2:  # it warms up in the background
                    pass
                yield client, process
        finally:
            server.terminate()


def measure(library: Path) -> Costs:
    costs: Costs = {}
    with served(library) as (client, process):

        def timed(name: str, path: str, /, **query: object) -> None:
            clock, cpu = time.perf_counter(), sum(process.cpu_times()[:2])
            client.get(path, params=query).raise_for_status()
            cost = time.perf_counter() - clock, sum(process.cpu_times()[:2]) - cpu
            costs.setdefault(name, []).append(cost)

        def listed(offset: int, limit: int) -> list[dict[str, str]]:
            rows = client.get("/api/players", params={"offset": offset, "limit": limit}).json()["players"]
            return [{"site": row["site"], "name": row["name"]} for row in rows]

        top = listed(1, 2 * SAMPLES)
        for who in listed(PREPARED_PLAYERS, SAMPLES):
            timed("opponent page, not prepared", "/player", **who)
        for who in top[1::2]:
            timed("top opponent, new filter", "/player", **who, game="fixed-limit")
        for index, who in enumerate(top[::2]):
            timed("players list", "/players", offset=30 * index, sort=("hands", "vpip", "name")[index % 3])
            timed("top opponent page", "/player", **who)
            for section in SECTIONS:
                timed(f"  then its {section}", f"/player/{section}", **who)
            hand = client.get("/api/hands", params=who | {"street": "turn", "offset": 50, "limit": 1}).json()[
                "hands"
            ][0]
            timed("replayer, opening a hand", "/hand", id=hand["hand_id"])
            for step in range(1, 6):
                timed("replayer step", "/hand", id=hand["hand_id"], step=step)
    return costs


def during_import(data: Path, folder: Path) -> list[float]:
    """Ask for the players list over and over while three more months are uploaded and imported."""
    Library(folder).import_paths(data / "irc" / MONTH, jobs=None)
    months, waits = sorted((data / "irc").glob("holdem.1999*.tgz"))[:3], []
    with served(folder) as (client, _):
        jobs = [client.post("/api/jobs/import", content=month.read_bytes()).json() for month in months]
        while (job := client.get(f"/api/jobs/{jobs[-1]['id']}").json())["state"] in ("waiting", "running"):
            start = time.perf_counter()
            client.get("/players").raise_for_status()
            waits.append(time.perf_counter() - start)
            time.sleep(0.2)
    assert job["state"] == "done", job
    return waits


def main(arguments: argparse.Namespace) -> None:
    costs = []
    for name in ("irc-199807", "irc"):
        library = open_set(name, arguments)
        print(f"{name}: {len(library):,} hands; the top player has {library.players(limit=1)[0].hands:,}")
        costs.append(measure(library.path))
    print(f"{'median ms (CPU ms)':28}{'one month':>14}{'all months':>14}{'ratio':>14}")
    for name in costs[0]:
        month, whole = (
            [1000 * statistics.median(each) for each in zip(*cost[name], strict=True)] for cost in costs
        )
        cells = [f"{wall:.0f} ({cpu:.0f})" for wall, cpu in (month, whole)]
        ratios = f"{whole[0] / month[0]:.1f} ({whole[1] / max(month[1], 10):.1f})"
        print(f"{name:28}{cells[0]:>14}{cells[1]:>14}{ratios:>14}")
    with tempfile.TemporaryDirectory() as scratch:
        waits = during_import(arguments.data, Path(scratch))
    print(
        f"players list during an import: {len(waits)} answers, "
        f"median {statistics.median(waits):.2f} s, slowest {max(waits):.2f} s"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    main(parser.parse_args())
