"""How far tendencies and intervals can be trusted: on later real hands, and on leaks planted in bots.

python benchmarks/tendencies.py DATA_FOLDER
"""

import argparse
import dataclasses
import random
import tempfile
from collections import Counter
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime, timedelta
from pathlib import Path

from tellwise.analysis.players.tendencies import tendencies
from tellwise.analysis.stats.definitions import STATS
from tellwise.analysis.stats.history import winnings
from tellwise.analysis.stats.summary import player_stats
from tellwise.game.hand import Hand, Move, Player, Street
from tellwise.game.table import Table
from tellwise.library.filter import StatFilter
from tellwise.library.library import Library

SETS = ("pokerstars-2021", "ipoker-2022")
REGULAR = 1000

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
    library.add(simulate(leaks | sound, 30_000, seed=1))
    found = {name: tendencies(library, Player("simulated", name)).found for name in leaks | sound}
    first = sum([each.key for each in found[name][:1]] == [leak] for name, leak in leaks.items())
    print(f"bots, about 1,500 hands each: planted leak ranked first for {first} of {len(leaks)}")
    print(f"  any tendency for {sum(bool(found[name]) for name in sound)} of {len(sound)} without one")


def on_later_hands(name: str, library: Library) -> None:
    regulars = [each.player for each in library.players(min_hands=REGULAR)]
    agreed, covered = [], []
    for player in regulars:
        times = winnings(library, player, points=10**9).times
        middle, early = times[len(times) // 2], times[100]
        later = player_stats(library, player, where=StatFilter(since=middle)).stats
        for each in tendencies(library, player, where=StatFilter(until=middle)).found:
            stat = later[each.key]
            agreed.append(stat.chances > 0 and (stat.observed - stat.pool) * (1 if each.more else -1) > 0)
        for key, stat in player_stats(library, player, where=StatFilter(until=early)).stats.items():
            if STATS[key].unit == "share" and later[key].chances >= 300:
                covered.append(stat.low <= later[key].observed <= stat.high)
    print(f"{name}: {len(regulars)} regulars, {len(agreed)} tendencies in their first halves")
    print(f"  the same way in the second half: {sum(agreed) / len(agreed):.1%}")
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
        planted(Path(folder))


if __name__ == "__main__":
    main()
