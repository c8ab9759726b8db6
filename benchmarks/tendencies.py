"""How far tendencies, groups and intervals can be trusted: on later real hands, and on leaks planted in bots.

python benchmarks/tendencies.py DATA_FOLDER
"""

import argparse
import dataclasses
import itertools
import random
import re
import tempfile
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path

from tellwise.analysis.players.tendencies import Tendency, tendencies
from tellwise.analysis.stats.definitions import STATS
from tellwise.analysis.stats.groups import Group, keys_of, player_groups
from tellwise.analysis.stats.history import winnings
from tellwise.analysis.stats.rows import ADJUSTED, ADJUSTED_SQUARED
from tellwise.analysis.stats.store import counts_of
from tellwise.analysis.stats.summary import player_stats
from tellwise.game.hand import Hand, Move, Player, Street
from tellwise.game.table import Table
from tellwise.library.filter import StatFilter
from tellwise.library.library import Library

SETS = ("pokerstars-2021", "ipoker-2022")
REGULAR = 1000
MOST_MET = 20

# Pairs of phrases that no page may hold together. {} is a street.
OPPOSITES = (
    ("open wider", "open tighter|drop your weakest steals"),
    ("3-bet (those|their) \\w+ (as a bluff )?more|3-bet wider when", "drop (your 3-bet bluffs|the 3-bets)"),
    ("call their 3-bets wider", "fold more to their 3-bets"),
    ("c-bet the {0} with more bluffs|bluff the {0} more", "bluff the {0} less"),
    ("bet the {0} thinner", "check more middling hands on the {0}"),
    ("go on wider against their {0} raises", "fold your bluff-catchers to their {0} raises"),
)

# A bot's chances to fold and to raise in each spot. A leak replaces those of the spot of the same name.
USUAL = {
    "unraised": (0.66, 0.28),
    "steal": (0.55, 0.40),
    "fold_to_steal": (0.50, 0.10),
    "three_bet": (0.68, 0.08),
    "fold_to_three_bet": (0.50, 0.10),
    "cbet_flop": (0, 0.60),
    "fold_to_cbet_flop": (0.45, 0.10),
    "unbet": (0, 0.30),
    "facing": (0.50, 0.08),
}
LEAKS = {
    "steal": (0.25, 0.70),
    "fold_to_steal": (0.80, 0.10),
    "three_bet": (0.56, 0.20),
    "fold_to_three_bet": (0.88, 0.05),
    "cbet_flop": (0, 0.25),
    "fold_to_cbet_flop": (0.78, 0.10),
}


def spot_of(table: Table) -> str:
    """Name the actor's spot at a table of six, without the code under test."""
    seat, street = table.actor, table.street
    raisers = [each.seat for each in table.actions if each.street == street and each.move >= Move.BET]
    called = any(each.move == Move.CALL for each in table.actions)
    if street == Street.PREFLOP:
        if not raisers:
            return "steal" if seat in (0, 4, 5) and not called else "unraised"
        if len(raisers) == 1:
            return (
                "fold_to_steal" if seat in (0, 1) and raisers[0] in (0, 4, 5) and not called else "three_bet"
            )
        return "fold_to_three_bet" if len(raisers) == 2 and seat == raisers[0] else "facing"
    leader = [each.seat for each in table.actions if each.street == 0 and each.move == Move.RAISE][-1:]
    if street == Street.FLOP and not raisers and leader == [seat]:
        return "cbet_flop"
    if street == Street.FLOP and raisers and raisers == leader:
        return "fold_to_cbet_flop"
    return "facing" if raisers else "unbet"


def simulate(
    leaks: Mapping[str, str | None],
    hands: int,
    *,
    seed: int,
    seen: Counter[tuple[str, str, Move]] | None = None,
) -> Iterator[Hand]:
    """Seat six of the named bots at a time. ``seen`` receives each bot's moves by spot."""
    rng = random.Random(seed)
    for number in range(hands):
        names = rng.sample(list(leaks), 6)
        table = Table.deal([2000] * 6, small_blind=5, big_blind=10, names=names)
        while table.actor is not None:
            name, spot, draw, bounds = names[table.actor], spot_of(table), rng.random(), table.raise_bounds
            fold, raise_ = (LEAKS if leaks[name] == spot else USUAL)[spot]
            if draw < raise_ and bounds:
                action = table.bet_or_raise(
                    min(max(max(table.bets) + table.pot * 2 // 3, bounds[0]), bounds[1])
                )
            else:
                action = table.fold() if draw > 1 - fold and table.call_price else table.check_or_call()
            if seen is not None:
                seen[name, spot, action.move] += 1
        deck = rng.sample(range(52), 17)
        hand = table.finish([deck[seat : seat + 2] for seat in range(0, 12, 2)], [deck[12:]])
        time = datetime(2024, 1, 1, tzinfo=UTC) + timedelta(minutes=number)
        yield dataclasses.replace(hand, site="simulated", hand_id=str(number), time=time)


def planted(folder: Path) -> None:
    leaks = {f"{leak} {copy}": leak for leak in LEAKS for copy in range(3)}
    sound = dict.fromkeys(f"sound {copy}" for copy in range(102))
    library = Library(folder / "planted")
    if not len(library):
        library.add(simulate(leaks | sound, 30_000, seed=1))
    found = {name: tendencies(library, Player("simulated", name)).found for name in leaks | sound}
    first = sum([each.key for each in found[name][:1]] == [leak] for name, leak in leaks.items())
    print(f"bots, about 1,500 hands each: planted leak ranked first for {first} of {len(leaks)}")
    print(f"  any tendency for {sum(bool(found[name]) for name in sound)} of {len(sound)} without one")


def opposite_advice(found: Sequence[Tendency]) -> list[tuple[str, str]]:
    """Read a page's words, without the levers by which the code under test keeps them apart."""
    page = " ".join(each.counter_play for each in found).lower()
    pairs = {
        (one.format(street), other.format(street))
        for one, other in OPPOSITES
        for street in ("flop", "turn", "river")
    }
    return [pair for pair in pairs if all(re.search(phrase, page) for phrase in pair)]


def variety(library: Library) -> None:
    opponents = [each.player for each in library.players(min_hands=REGULAR) if not each.hero]
    pages = [tendencies(library, player).found for player in opponents]
    titles = Counter(each.title for found in pages[:MOST_MET] for each in found[:3])
    print(f"  in the top three of the {MOST_MET} most met: {titles.most_common(4)}")
    print(f"  of those, with no note: {sum(not found for found in pages[:MOST_MET])}")
    torn = sum(bool(opposite_advice(found)) for found in pages)
    print(f"  pages with opposite advice: {torn} of {len(pages)}")


def groups_on_later_hands(library: Library) -> None:
    middle = next(itertools.islice(library.hands(), len(library) // 2, None)).time
    for group in player_groups(library, where=StatFilter(until=middle)):
        print(f"  {group.name} of the first half ({len(group.members)}): ", end="")
        print(
            *(win_rate(library, group, StatFilter(**{half: middle})) for half in ("until", "since")),
            sep=", then ",
        )


def win_rate(library: Library, group: Group, where: StatFilter) -> str:
    count, chances = counts_of(library).pool_totals(where, keys_of(group)).sums.sum(axis=0)
    hands = max(chances[ADJUSTED], 1)
    return f"{100 * count[ADJUSTED] / hands:+.1f} ±{196 * count[ADJUSTED_SQUARED] ** 0.5 / hands:.1f} bb/100"


def on_later_hands(name: str, library: Library) -> None:
    regulars = [each.player for each in library.players(min_hands=REGULAR)]
    agreed, covered = [], []
    for player in regulars:
        times = winnings(library, player, points=10**9).times
        middle, early = times[len(times) // 2], times[100]
        later = player_stats(library, player, where=StatFilter(since=middle)).stats
        for each in tendencies(library, player, where=StatFilter(until=middle)).found:
            stat, sign = later[each.key], 1 if each.more else -1
            rates = [baseline.rate for baseline in each.baselines]
            agreed.append(stat.chances > 0 and all((stat.observed - rate) * sign > 0 for rate in rates))
        for key, stat in player_stats(library, player, where=StatFilter(until=early)).stats.items():
            if STATS[key].unit == "share" and later[key].chances >= 300:
                covered.append(stat.low <= later[key].observed <= stat.high)
    print(f"{name}: {len(regulars)} regulars, {len(agreed)} tendencies in their first halves")
    print(f"  beyond every baseline in the second half too: {sum(agreed) / len(agreed):.1%}")
    print(f"  intervals from 100 hands that hold the second half's rate: {sum(covered) / len(covered):.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--libraries", type=Path, help="keep the imported sets here for the next run")
    arguments = parser.parse_args()
    if not all((arguments.data / f"{name}.tar.xz").is_file() for name in SETS):
        parser.error(f"{arguments.data} does not hold the sets that docs/benchmarks.md lists")
    with tempfile.TemporaryDirectory() as folder:
        for name in SETS:
            library = Library((arguments.libraries or Path(folder)) / name)
            if not len(library):
                library.import_paths(arguments.data / f"{name}.tar.xz")
            on_later_hands(name, library)
            variety(library)
            groups_on_later_hands(library)
        planted(arguments.libraries or Path(folder))


if __name__ == "__main__":
    main()
