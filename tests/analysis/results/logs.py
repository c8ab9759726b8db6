"""Made-up PokerNow logs."""

import csv
from datetime import timedelta

from tests.library.histories import START

HOLDEM, OMAHA = "No Limit Texas Hold'em", "Pot Limit Omaha Hi"


def walk(number, loser, winner, *, game=HOLDEM, won="0.50"):
    """The entries of a hand in which the small blind folds, and so loses 0.25."""
    return [
        f'-- starting hand #{number}  ({game}) (dealer: "{loser}") --',
        f'Player stacks: #1 "{loser}" (20.00) | #2 "{winner}" (20.00)',
        f'"{loser}" posts a small blind of 0.25',
        f'"{winner}" posts a big blind of 0.50',
        f'"{loser}" folds',
        f'Uncalled bet of 0.25 returned to "{winner}"',
        f'"{winner}" collected {won} from pot',
        f"-- ending hand #{number} --",
    ]


def write_log(folder, table, *hands, day=0):
    """Write hands a minute apart, the newest line first."""
    rows = [
        (
            entry,
            f"{START + timedelta(days=day, minutes=minute):%Y-%m-%dT%H:%M:%S}.250Z",
            10**6 + 100 * minute + line,
        )
        for minute, entries in enumerate(hands)
        for line, entry in enumerate(entries)
    ]
    with (path := folder / f"poker_now_log_{table}.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("entry", "at", "order"), *reversed(rows)])
    return path
