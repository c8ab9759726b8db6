"""What review charges the strongest player on record, and the bot `station`.

python benchmarks/review_totals.py PLURIBUS_LIBRARY [--hands 1000] [--station-hands 150] [--jobs N] [--list]

Pluribus's hands are drawn from the last 30% of the library. The preflop solver's tables and the strong
players' habits were fitted on the first 70%, and the bundled model on all of it.
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from scipy.stats import bootstrap

from tellwise.analysis.review.verdict import Mistake, judge_hand
from tellwise.analysis.spots.own_hands import latest_seats, spots_of
from tellwise.analysis.spots.spot import Spot
from tellwise.library.filter import EVERY_HAND
from tellwise.library.library import Library
from tellwise.models.model import Model
from tellwise.parallel import workers
from tellwise.play.arena import play_match

SEED = 1
SCORED = 0.3
STATIONS_TABLE = ["station", "rules", "rules", "rules", "rules", "rules"]
STATIONS_HANDS = 1200


def judge(task: tuple[Spot, int]) -> tuple[Mistake | None, float]:
    start = time.process_time()
    return judge_hand(*task, seed=0), time.process_time() - start


def sample(library: Library, name: str, count: int) -> list[tuple[Spot, int]]:
    """Neither table has a rake."""
    latest = latest_seats(library, library.player(name), EVERY_HAND, round(SCORED * len(library)))
    spots = list(spots_of(library, latest, Model.bundled()))
    return [spots[index] for index in np.random.default_rng(SEED).permutation(len(spots))[:count]]


def costs(charges: list[Mistake | None], kind: str) -> np.ndarray:
    return np.array([100 * each.loss_bb if each and each.kind == kind else 0 for each in charges])


def with_interval(statistic: Callable[..., float], *samples: np.ndarray) -> str:
    """A few large losses make up much of a total, so the interval is a bootstrap's."""
    low, high = bootstrap(samples, statistic, rng=np.random.default_rng(SEED)).confidence_interval
    return f"{statistic(*samples):.1f} [{low:.1f}, {high:.1f}]"


def measure(library: Library, name: str, count: int, given: argparse.Namespace) -> np.ndarray:
    with workers(jobs=given.jobs) as pool:
        charges, seconds = zip(*pool.map(judge, sample(library, name, count)), strict=True)
    mistakes, missed = costs(charges, "mistake"), costs(charges, "missed_exploit")
    cells = [f"{np.count_nonzero(each)} | {with_interval(np.mean, each)}" for each in (mistakes, missed)]
    print(f"| {name} | {len(charges):,} | {' | '.join(cells)} | {np.mean(seconds):.2f} s |", flush=True)
    if given.list:
        print(*sorted(filter(None, charges), key=lambda each: -each.loss_bb), sep="\n", flush=True)
    return mistakes


def stations_library(folder: Path) -> Library:
    play_match(STATIONS_TABLE, hands=STATIONS_HANDS, seed=SEED, out=folder / "match.phhs")
    library = Library(folder / "library")
    library.import_paths([folder / "match.phhs"])
    return library


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pluribus", type=Library)
    parser.add_argument("--hands", type=int, default=1000)
    parser.add_argument("--station-hands", type=int, default=150)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--list", action="store_true", help="print every finding")
    given = parser.parse_args()
    print("| player | hands | mistakes | bb/100 | missed exploits | bb/100 | CPU a hand |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        station = measure(stations_library(Path(folder)), "station", given.station_hands, given)
    pluribus = measure(given.pluribus, "Pluribus", given.hands, given)
    print("ratio of mistakes:", with_interval(lambda a, b: a.mean() / b.mean(), station, pluribus))
