"""How well and how quickly `explain` describes a library's regulars: python benchmarks/explain.py LIBRARY"""

import argparse
import statistics
import time

from tellwise.analysis.players.explain import explain
from tellwise.library.library import Library


def main(library: Library) -> None:
    players = [summary.player for summary in library.players(min_hands=1000, limit=20)]
    if not players:
        raise SystemExit(f"{library.path} has no player with 1,000 hands.")
    explain(library, players[-1])  # compiles
    found, seconds = [], []
    for player in players:
        start = time.process_time()
        found.append(explain(library, player))
        seconds.append(time.process_time() - start)
    accuracy = statistics.mean(each.accuracy or 0 for each in found)
    baseline = statistics.mean(each.baseline or 0 for each in found)
    print(f"{len(library):,} hands; the {len(players)} players with most of them")
    print(f"mean accuracy on later hands {accuracy:.1%}; most-chosen action {baseline:.1%}")
    print(f"CPU seconds a player: median {statistics.median(seconds):.1f}, most {max(seconds):.1f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Library)
    main(parser.parse_args().library)
