"""What one player's statistics cost on all the IRC months, against one month. In CPU time.

python benchmarks/statistics_scale.py DATA_FOLDER
"""

import argparse
import time
from collections.abc import Callable

from public_sets import add_arguments, open_set

from tellwise.analysis.players.tendencies import tendencies
from tellwise.analysis.stats.history import stats_over_time, winnings
from tellwise.analysis.stats.summary import player_stats, players_table
from tellwise.game.hand import Player
from tellwise.library.library import Library


def milliseconds(job: Callable[[], object]) -> float:
    start = time.process_time()
    job()
    return 1000 * (time.process_time() - start)


def measure(library: Library) -> dict[str, float]:
    table = players_table(library)

    def page(rank: int) -> None:
        player = Player(*table.row(rank)[:2])
        for job in (player_stats, tendencies, stats_over_time, winnings):
            job(library, player)

    page(1)
    print(f"{len(library):,} hands; the most frequent player has {table['hands'][0]:,}")
    return {
        "table of players": milliseconds(lambda: players_table(library)),
        "most frequent player": milliseconds(lambda: page(0)),
        "the same again": milliseconds(lambda: page(0)),
        "each of the next 50": sum(milliseconds(lambda rank=rank: page(rank)) for rank in range(2, 52)) / 50,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    arguments = parser.parse_args()
    month, whole = (measure(open_set(name, arguments)) for name in ("irc-199807", "irc"))
    for name in month:
        print(f"{name:22} {month[name]:6.0f} ms {whole[name]:6.0f} ms {whole[name] / month[name]:5.1f} x")


if __name__ == "__main__":
    main()
