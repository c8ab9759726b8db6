"""What each feature costs through its page, Python and its command: at its first use, and again.

python benchmarks/waits.py DATA --hands 5000 [--through page,python,command] [--only FEATURE]

The library is the iPoker set, cut or repeated to that size. Figures are CPU seconds. Pages are asked for once
the app has done what it does in the background after an import, and Python and the commands start from the
cache that this leaves. A page counts until it shows; what fills in later is the figure after the plus.
"""

import argparse
import dataclasses
import functools
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

import numpy as np
from fastapi.testclient import TestClient
from lxml import html
from public_sets import add_arguments, open_set

import tellwise as tw
from tellwise.library.library import load_batch
from tellwise.solver import PostflopSpot, solve
from tellwise.web.background import warming
from tellwise.web.queries import url
from tellwise.web.server import create_app

SPOT = {"oop": "88+,AJs+", "ip": "JJ-55,KQs", "pot": 200, "stack": 400}


class Feature(NamedTuple):
    page: str = ""
    python: Callable[[], object] | None = None
    command: tuple[str, ...] = ()


def features(library: tw.Library) -> dict[str, Feature]:
    name = library.players(limit=3)[2].player.name  # the app prepares only players with far more hands
    hand, step = next(
        (hand, step)
        for hand in library.hands(last=300)
        for step, action in enumerate(hand.decisions)
        if action.street == tw.Street.FLOP and hand.seats[action.seat].hero
        if sum(each.move == tw.Move.FOLD for each in hand.decisions[:step]) == len(hand.seats) - 2
    )
    hero, out = hand.seats[hand.decisions[step].seat].name, str(library.path / "report.html")
    at, line = ("--hand", hand.hand_id, "--step", str(step)), tw.LineQuestion(turn="check", river="bet")

    flags = [f"--{key}={value}" for key, value in SPOT.items()]

    def call(function: str, *arguments: object, **options: object) -> Callable[[], object]:
        return lambda: getattr(tw, function)(library, *arguments, **options)

    return {
        "players": Feature("/players", library.players, ("players",)),
        "results": Feature("/me", call("results"), ("results",)),
        "the latest session": Feature("/session"),
        "your leaks": Feature("/leaks"),
        "an opponent": Feature(url("/player", name=name), call("tendencies", name), ("stats", name)),
        "their report": Feature(
            url("/player/report", name=name), call("write_report", name, out), ("report", name, "--out", out)
        ),
        "search for hands": Feature("/hands?own=1&line=check-raise"),
        "line research": Feature("/research?turn=check&river=bet", call("research_line", line)),
        "a hand's ranges": Feature(
            url("/hand", id=hand.hand_id, step=step),
            call("read_range", hand.hand_id, hero),
            ("range", *at, "--player", hero),
        ),
        "advice on a flop": Feature(
            url("/lab/advice", hand=hand.hand_id, step=step, quick=True),
            call("advise", hand.hand_id, step, quick=True),
            ("advise", *at, "--quick"),
        ),
        "spot lab": Feature("/lab"),
        "preflop chart": Feature(
            "/preflop", lambda: tw.preflop_chart([100] * 6), ("preflop", "--stacks", "6x100")
        ),
        "a drill": Feature(
            "/drill?position=BTN", lambda: tw.Drill(library, tw.LineQuestion(position="BTN")).deal()
        ),
        "review of 10 hands": Feature("", call("review", last=10), ("review", "--last", "10", "--jobs", "1")),
        "solving a turn": Feature(
            "",
            lambda: solve(PostflopSpot(board="Td9d6hQc", **SPOT)),
            ("solve", "--board", "Td9d6hQc", *flags),
        ),
        "a report on 10 flops": Feature(
            "",
            call("flop_report", PostflopSpot(board="Td9d6h", **SPOT), flops=10),
            ("flops", "--flops", "10", "--jobs", "1", *flags),
        ),
        "a game plan for a spot": Feature(
            "", call("game_plan", name, spots=1), ("gameplan", name, "--spots", "1", "--jobs", "1")
        ),
        "the other pages": Feature("/import /library /model /drills /solver /flops /pushfold"),
    }


def cpu(work: Callable[[], object]) -> float:
    start = time.process_time() + sum(os.times()[2:4])
    work()
    return time.process_time() + sum(os.times()[2:4]) - start


def through_pages(path: Path, only: str) -> None:
    library = tw.Library(path)
    client = TestClient(create_app(library), base_url="http://localhost")
    work = client.app.state.workspace.refresh()
    work.changed.clear()
    for stage in warming.STAGES:
        print(f"in the background: {stage.__name__.strip('_'):<20}{cpu(functools.partial(stage, work)):6.1f}")
    shutil.copytree(path, path.with_name("prepared"))

    def visit(address: str) -> tuple[float, float]:
        pages = []
        shown = cpu(lambda: pages.append(client.get(address).raise_for_status().text))
        parts = html.fromstring(pages[0]).xpath("//@data-load")
        return shown, sum(cpu(lambda part=part: client.get(part).raise_for_status()) for part in parts)

    for name, feature in features(library).items():
        if feature.page and only in name:
            visits = (max(map(visit, feature.page.split())) for _ in range(2))
            print(
                f"page     {name:<22}",
                *(f"{shown:7.2f} +{later:5.2f}" for shown, later in visits),
                flush=True,
            )


def through_python(path: Path, only: str) -> None:
    for name, feature in features(tw.Library(path)).items():
        if feature.python and only in name:
            print(f"python   {name:<22}", *(f"{cpu(feature.python):7.2f}" for _ in range(2)), flush=True)


def through_commands(path: Path, only: str) -> None:
    for name, feature in features(tw.Library(path)).items():
        if feature.command and only in name:
            command = [sys.executable, "-m", "tellwise", "--library", path, *feature.command]
            run = functools.partial(subprocess.run, command, check=True, capture_output=True)
            print(f"command  {name:<22}", *(f"{cpu(run):7.2f}" for _ in range(2)), flush=True)


def resized(arguments: argparse.Namespace) -> Path:
    """Each repeat of the set has the same players, after the end of the one before."""
    source = open_set("ipoker-2022", arguments)
    library = tw.Library(arguments.libraries / f"ipoker-{arguments.hands}")
    if len(library) < arguments.hands:
        batch = load_batch(source)
        for turn, start in enumerate(range(0, arguments.hands, len(batch))):
            part = batch.take(np.arange(min(len(batch), arguments.hands - start)))
            hands, texts = part.hands.copy(), part.texts.copy()
            hands["time"] += turn * (np.ptp(batch.hands["time"]) + 10**11)
            texts["hand_id"] = [f"{turn}{each}" for each in texts["hand_id"]]
            library.add(dataclasses.replace(part, hands=hands, texts=texts))
    return library.path


def main(arguments: argparse.Namespace) -> None:
    ways = {"page": through_pages, "python": through_python, "command": through_commands}
    with tempfile.TemporaryDirectory() as folder:
        for way in arguments.through.split(","):
            prepared = Path(folder, "prepared")
            path = shutil.copytree(prepared if prepared.exists() else resized(arguments), Path(folder, way))
            with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
                fresh.submit(ways[way], path, arguments.only).result()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    parser.add_argument("--hands", type=int, default=5000)
    parser.add_argument("--through", default="page,python,command")
    parser.add_argument("--only", default="", help="the features with this in their name")
    main(parser.parse_args())
