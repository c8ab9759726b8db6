"""A review's CPU time beside that of a release, and how soon a large library gets its first ranking.

python benchmarks/review_speed.py LIBRARY RELEASE_CHECKOUT [--hands 2000] [--release-hands 2000]

Each run is a new process on one thread, in its own copy of the library, with the hero's latest hands and no
kept verdict. Another review goes first and is not timed, so that kernels are compiled and players are read.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

RUN = """
import shutil, sys, time, tellwise
library, last = tellwise.Library(sys.argv[1]), int(sys.argv[2])
for folder in ("review", "verdicts"):
    shutil.rmtree(library.path / "cache" / folder, ignore_errors=True)
start = time.process_time()
found = tellwise.review(library, last=last) if last else tellwise.review(library, last=None, seconds=0)
print(time.process_time() - start, found.hands, getattr(found, "judged_hands", found.hands))
"""


def timed(source: Path, library: Path, *lasts: int) -> list[tuple[float, int, int]]:
    """Return the seconds, hands and judged hands of each run. 0 stands for the first round of all hands."""
    environment = os.environ | {"PYTHONPATH": str(source / "src"), "OMP_NUM_THREADS": "1"}
    with tempfile.TemporaryDirectory() as folder:
        copy = shutil.copytree(library, Path(folder) / "library")
        printed = [
            subprocess.check_output([sys.executable, "-c", RUN, copy, str(last)], env=environment).split()
            for last in (12, *lasts)
        ]
    return [(float(seconds), int(hands), int(judged)) for seconds, hands, judged in printed[1:]]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Path)
    parser.add_argument("release", type=Path)
    parser.add_argument("--hands", type=int, default=2000)
    parser.add_argument("--release-hands", type=int, default=2000)
    given = parser.parse_args()
    (now, hands, _), first = timed(Path(__file__).parents[1], given.library, given.hands, 0)
    print(f"{hands:,} hands: {now:.0f} s, {1000 * now / hands:.0f} ms each", flush=True)
    print("a first ranking: {:.0f} s, of {:,} hands from {:,}".format(*first), flush=True)
    [(then, fewer, _)] = timed(given.release, given.library, given.release_hands)
    print(
        f"the release, {fewer:,} hands: {then:.0f} s, {then / fewer / (now / hands):.1f} times as long a hand"
    )
