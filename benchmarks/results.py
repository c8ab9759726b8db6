"""Whether results add up, and what their pages cost: python benchmarks/results.py DATA

The sums are checked against each hand's own record, in exact decimals. Pages are timed from a real server on
all IRC months.
"""

import argparse
import statistics
from collections import Counter
from decimal import Decimal
from typing import get_args

from app import SAMPLES, served
from public_sets import add_arguments, open_set

from tellwise.analysis.results.cash import Grouping
from tellwise.analysis.results.home_games import home_games
from tellwise.analysis.results.rows import money_of
from tellwise.analysis.results.summary import results
from tellwise.game.hand import Player
from tellwise.library.filter import EVERY_HAND
from tellwise.library.library import Library, segments_of

SETS = ("ipoker-2022", "ggpoker-2025", "pokernow")


def check_sums(library: Library) -> None:
    own = {each.player for each in library.players(min_hands=0) if each.hero}
    nets = Counter[Player | None]()
    for segment in segments_of(library, other_games=True):
        for hand in segment.load():
            for seat in () if hand.tournament else hand.seats:
                nets[None if seat.anonymous else Player(hand.site, seat.name)] += hand.amount(seat.net)
    for by in get_args(Grouping):
        rows = results(library, by=by).cash
        expected = sum(net for player, net in nets.items() if by == "player" or player in own)
        found = sum(Decimal(str(row.net)) for row in rows)
        print(f"  by {by:9}{len(rows):7,} rows are off by {found - expected:.2f}")
    left = nets.copy()
    for row in rows:
        left.subtract({row.player: Decimal(str(row.net))})
    print(f"  {sum(map(bool, left.values()))} of {len(left):,} players are off")
    if nights := home_games(library, EVERY_HAND).nights:
        at_zero = sum(sum(Decimal(str(share.net)) for share in night.shares) == 0 for night in nights)
        lacking = sum(bool(night.lacking) for night in nights)
        print(f"  {len(nights)} nights, {at_zero} at zero, {lacking} naming hands that they lack")


def time_pages(library: Library) -> None:
    costs: dict[str, list[float]] = {}
    with served(library.path) as (client, process):

        def timed(label: str, path: str, /, **query: object) -> None:
            before = sum(process.cpu_times()[:2])
            client.get(path, params=query).raise_for_status()
            costs.setdefault(label, []).append(sum(process.cpu_times()[:2]) - before)

        money_of(library).rows(None, EVERY_HAND)  # fills the cache, as an import in the app does
        top = [each.player.name for each in library.players(limit=SAMPLES)]
        client.get("/me", params={"name": library.players(limit=50)[-1].player.name})
        for index, name in enumerate(top):
            timed("players list", "/players", offset=30 * index)
            timed("results, a top player's first", "/me", name=name)
            timed("results, the next page", "/me", name=name, offset=20)
            timed("results, another grouping", "/me", name=name, by="month")
            since = f"1999-{index + 1}"
            timed("results, a new filter", "/me", name=name, since=since)
            timed("players list, a new filter", "/players", since=since)
    for label, seconds in costs.items():
        print(f"  {label:32}{1000 * statistics.median(seconds):6.0f} ms of CPU")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    parser.add_argument("--sets", nargs="+", default=[*SETS, "irc"])
    arguments = parser.parse_args()
    for name in arguments.sets:
        print(f"{name}: {len(library := open_set(name, arguments)):,} hands", flush=True)
        (time_pages if name == "irc" else check_sums)(library)
