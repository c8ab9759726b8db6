"""All the IRC months against a tenth of them: an import, and then an evening's hands and a report.

pip install psutil; python benchmarks/scale.py DATA_FOLDER [import options, such as --jobs 1]
"""

import contextlib
import dataclasses
import os
import subprocess
import sys
import tempfile
import time
from datetime import timedelta
from pathlib import Path
from typing import NamedTuple

import psutil

from tellwise.library.library import Library, load_batch

EVENING_HANDS = 1000
TENTH = 2
"""Of the 21 months, the first two hold a tenth of the hands."""


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_bytes: int
    """Resident in all processes together."""

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.cpu_seconds:.1f} s of CPU, {self.peak_bytes / 1e9:.2f} GB"


def measure(library: Library, *arguments: object) -> Cost:
    command = [sys.executable, "-m", "tellwise", "--library", library.path, *arguments]
    start, cpu, peak = time.perf_counter(), sum(os.times()[2:4]), 0
    process = psutil.Popen(list(map(str, command)), stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with contextlib.suppress(psutil.Error):
            peak = max(peak, sum(each.memory_info().rss for each in [process, *process.children()]))
        time.sleep(0.05)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Cost(time.perf_counter() - start, sum(os.times()[2:4]) - cpu, peak)


def write_evening(library: Library, player: str, folder: Path) -> Path:
    """Copy some hands of the player to a time after all others."""
    later = timedelta(days=3650)
    hands = load_batch(library, player=player, last=EVENING_HANDS)
    evening = Library(folder / "evening")
    evening.add(
        dataclasses.replace(each, hand_id=f"new{each.hand_id}", time=each.time + later) for each in hands
    )
    evening.export(folder / "evening.phhs", format="phh")
    return folder / "evening.phhs"


def compare(label: str, small: Cost, large: Cost) -> None:
    ratios = (
        f"{large.seconds / small.seconds:.2f}× ({large.cpu_seconds / small.cpu_seconds:.2f}× in CPU time)"
    )
    print(f"{label}: {ratios}\n  the tenth: {small}\n  all:       {large}")


def main(data: Path, options: list[str], folder: Path) -> None:
    months = sorted((data / "irc").glob("holdem.*.tgz"))
    tenth, whole = Library(folder / "tenth"), Library(folder / "whole")
    measure(Library(folder / "compiled"), "import", data / "samples.tar.xz")
    costs = measure(tenth, "import", *options, *months[:TENTH]), measure(whole, "import", *options, *months)
    compare(f"Importing {len(whole):,} hands against {len(tenth):,}", *costs)
    stored = sum(path.stat().st_size for path in whole.path.rglob("*.parquet"))
    print(f"  {stored / len(whole):.0f} bytes a hand on disk")
    print(f"  the same files again: {measure(whole, 'import', *months)}")

    player = tenth.players(limit=1)[0].player.name
    evening = write_evening(tenth, player, folder)
    report = ("report", player, "--out", folder / "report.html")
    compare("The first report, which fills the cache", measure(tenth, *report), measure(whole, *report))
    totals = []
    for library in (tenth, whole):
        before = len(library)
        one, other = measure(library, "import", *options, evening), measure(library, *report)
        assert len(library) == before + EVENING_HANDS
        seconds, cpu_seconds = one.seconds + other.seconds, one.cpu_seconds + other.cpu_seconds
        totals.append(Cost(seconds, cpu_seconds, max(one.peak_bytes, other.peak_bytes)))
    compare(f"Importing {EVENING_HANDS:,} new hands and reporting on {player}", *totals)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), sys.argv[2:], Path(scratch))
