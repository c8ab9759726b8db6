"""The share of each public set that imports, and why the rest does not.

Usage: python benchmarks/import_coverage.py DATA_FOLDER [NAME ...] [--jobs N] [--examples N]

Each archive in the folder goes through a whole import, into a library of its own. NAME picks archives by a
part of their path. Other games and IRC hands with a missing player file are left out of the share.
"""

import argparse
import tempfile
import time
from collections import Counter
from pathlib import Path

from tellwise.library.library import Library

LEFT_ASIDE = ("not_holdem", "missing_player_file")


def report(name: str, read: int, skipped: Counter[str], seconds: float) -> None:
    failed = sum(count for reason, count in skipped.items() if reason not in LEFT_ASIDE)
    reasons = ", ".join(f"{reason} {count:,}" for reason, count in skipped.most_common())
    print(f"{name:28} {read:9,} {read / max(1, read + failed):9.3%} {seconds:7.1f}  {reasons}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("names", nargs="*", default=[""])
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--examples", type=int, default=0, help="skips to show for each reason and archive")
    arguments = parser.parse_args()

    archives = sorted([*arguments.data.rglob("*.tar.xz"), *arguments.data.rglob("*.tgz")])
    all_read, all_skipped, started = 0, Counter[str](), time.perf_counter()
    print(f"{'set':28} {'hands':>9} {'share':>9} {'seconds':>7}  skipped")
    for archive in archives:
        name = archive.relative_to(arguments.data).as_posix()
        if not any(part in name for part in arguments.names):
            continue
        start = time.perf_counter()
        with tempfile.TemporaryDirectory() as folder:
            result = Library(Path(folder)).import_paths([archive], jobs=arguments.jobs)
        read = result.imported + result.duplicates
        report(name, read, Counter(result.skipped), time.perf_counter() - start)
        for reason in result.skipped:
            for skip in [each for each in result.examples if each.reason == reason][: arguments.examples]:
                print(f"    {reason}: {skip.file}:{skip.line}: {skip.detail}")
        all_read += read
        all_skipped.update(result.skipped)
    report("all", all_read, all_skipped, time.perf_counter() - started)


if __name__ == "__main__":
    main()
