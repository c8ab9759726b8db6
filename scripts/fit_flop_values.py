"""Rebuild the network that values a flop for the preflop solver: python scripts/fit_flop_values.py FOLDER

It learns from Tellwise's own solves, and needs no data. Each round draws pots from preflop play with the last
round's network, solves a flop for each, fits a network that imitates the solver on one flop, averages that
over many flops for many more pots, and fits the network that ships to those means.

It takes about two CPU hours. Each step is kept in FOLDER, so it goes on where it was stopped.
"""

import argparse
import functools
import pickle
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import numpy as np
from flop_values import all_flops, one_flop
from flop_values.draws import Draw, crowd, draw_pots
from flop_values.learning import Layers
from flop_values.teacher import CHEAP, FAIR, FAIR_AND_PLAIN, GOOD, PLAIN, Solve, solve_flop
from safetensors.numpy import save_file

from tellwise.parallel import workers
from tellwise.solver.preflop.flop_values import FlopNetwork
from tellwise.solver.preflop.tables import FLOP_VALUES_FILE, matchups_with

Result = TypeVar("Result")

TABLES = (60, 60, 80, 100)
"""For each round, the tables that are solved for the teacher."""
EFFORTS = {2: (GOOD, FAIR, FAIR, CHEAP, CHEAP, FAIR_AND_PLAIN, PLAIN, PLAIN), 3: (FAIR_AND_PLAIN, PLAIN)}
"""The solves for one table, by the number of players."""
GROUPS, FLOPS, POTS = 120, 8, {2: 48, 3: 24, 4: 8, 5: 4, 6: 4}
"""In each round so many groups of pots are averaged, each on its own flops."""


def kept(path: Path, work: Callable[[], Result]) -> Result:
    if not path.exists():
        path.with_suffix(".part").write_bytes(pickle.dumps(work()))
        path.with_suffix(".part").replace(path)
    return pickle.loads(path.read_bytes())


def solve_table(folder: Path, network: Layers, seed: tuple[int, int]) -> list[Solve]:
    def solve() -> list[Solve]:
        random = np.random.default_rng(seed)
        counts = {players: len(efforts) for players, efforts in EFFORTS.items()}
        draws = draw_pots(matchups_with(FlopNetwork(**network)), counts, random)
        return [
            solve_flop(draw, random.choice(52, 3, replace=False).tolist(), effort, random)
            for players, efforts in EFFORTS.items()
            for draw, effort in zip(_of(players, draws), efforts, strict=False)
        ]

    return kept(folder / "solves-{}-{}.pickle".format(*seed), solve)


def _of(players: int, draws: list[Draw]) -> list[Draw]:
    return [draw for draw in draws if len(draw.ranges) == players]


def averaged(network: Layers, imitation: Layers, random: np.random.Generator) -> all_flops.Examples:
    matchups, draws, parts = matchups_with(FlopNetwork(**network)), [], []
    while short := {
        n: count // 4 + 2 for n, count in POTS.items() if n < 5 and len(_of(n, draws)) < count * GROUPS
    }:
        draws += draw_pots(matchups, short, random)
    for players, count in POTS.items():
        pots = (
            _of(players, draws)
            if players < 5
            else [crowd(players, _of(4, draws), random) for _ in range(count * GROUPS)]
        )
        pots = [pots[at] for at in random.permutation(count * GROUPS)]
        parts.append(all_flops.average(imitation, pots, groups=GROUPS, each=FLOPS, random=random))
    return all_flops.Examples.joined(parts)


def fit(folder: Path, jobs: int) -> Layers:
    network, lessons, examples = all_flops.new_layers(np.random.default_rng(0)), [], []
    for number, tables in enumerate(TABLES):
        with workers(jobs=jobs) as pool:
            seeds = [(number, table) for table in range(tables)]
            for solves in pool.map(functools.partial(solve_table, folder, network), seeds):
                lessons += [lesson for solve in solves for lesson in one_flop.lessons_of(solve)]
        first, second, third = np.random.default_rng(number).spawn(3)
        imitation = kept(
            folder / f"one-flop-{number}.pickle", functools.partial(one_flop.fit, lessons, first)
        )
        examples.append(
            kept(folder / f"means-{number}.pickle", functools.partial(averaged, network, imitation, second))
        )
        latest = all_flops.Examples.joined(examples[-2:])
        before, network = (
            network,
            kept(folder / f"network-{number}.pickle", functools.partial(all_flops.fit, latest, third)),
        )
        change = all_flops.predict(network, examples[-1]) - all_flops.predict(before, examples[-1])
        print(f"Round {number + 1}: edges moved by {np.abs(change).mean():.2%} of the pot.", flush=True)
    return network


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--jobs", type=int, help="processes that solve; by default one for each core")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    save_file(fit(arguments.folder, arguments.jobs), FLOP_VALUES_FILE)
    FLOP_VALUES_FILE.chmod(0o644)
