"""Rebuild the rates of sound play before the flop: python scripts/build_sound_rates.py

They are for each statistic, seat, size of table and depth: with rake, without, and with antes. It takes about
three CPU minutes, and needs no data.
"""

from collections.abc import Iterator

import numpy as np
import polars as pl

from tellwise.analysis.players.sound_play import RATES_FILE
from tellwise.analysis.stats.definitions import INDEX, STATS
from tellwise.analysis.stats.flags import preflop_chances
from tellwise.analysis.stats.rows import DEPTHS
from tellwise.features.betting import BETTING, advance_play, begin_betting
from tellwise.game.batch import HandBatch, Record
from tellwise.game.hand import POSITIONS, position_names
from tellwise.game.payoff import NO_RAKE, Payoff, Rake
from tellwise.game.play import FOLD, RAISE
from tellwise.game.rules import NOBODY
from tellwise.game.table import Table
from tellwise.solver.preflop.dealing import BLIND, MAX_PLAYERS, deal
from tellwise.solver.preflop.sound import PreflopLine
from tellwise.solver.preflop.tables import COMBOS

KEYS = (
    *("limp", "open", "steal", "fold_to_steal", "call_open", "three_bet"),
    *("fold_to_three_bet", "four_bet_after_open", "fold_to_four_bet"),
)
GAMES = {(False, False): Rake(0.05, 3), (True, False): NO_RAKE, (True, True): NO_RAKE}
"""By whether it is a tournament, and has antes."""
_COUNTED = np.array([[STATS[key].counts == choice for key in KEYS] for choice in ("fold", "call", "raise")])
_RARE = 1e-5  # a line's chance


def first_in(table: Table, payoff: Payoff) -> tuple[float, np.ndarray]:
    """Return the chance of a fold, and ``[seat, count or chances, key]`` over all other lines."""
    line, batch = PreflopLine(table.spot(), payoff), HandBatch.of([table.spot()])
    step, n_seats = len(line) - 1, len(table.live)
    solved = line.solve(step, line.usual_plays(step))
    tree, ranges, strategy = solved.tree, solved.ranges, solved.strategy
    sums = np.zeros((n_seats, 2, len(KEYS)))

    def walk(node: int, betting: Record, held: np.ndarray, three_bettor: int) -> None:
        seat, chance = tree.actor[node], held.sum(axis=1).prod()
        if seat == NOBODY or chance < _RARE:
            return
        while betting["state"]["actor"] != seat:
            advance_play(betting, FOLD, 0)
        bits = preflop_chances(betting, 0 if n_seats > 2 else -1, three_bettor)
        chances = np.array([bits >> INDEX[key] & 1 for key in KEYS])
        for child, play in zip(tree.children_of(node), tree.plays_at(node), strict=True):
            after, ranges = betting.copy(), held.copy()
            ranges[seat] *= strategy[child]
            sums[seat] += ranges.sum(axis=1).prod() * np.array([chances * _COUNTED[play.choice], chances])
            raises_again = play.choice == RAISE and betting["n_raises"][0] == 1
            advance_play(after, *play)
            walk(child, after, ranges, seat if raises_again else three_bettor)

    betting = np.zeros(1, BETTING)[0]
    begin_betting(betting, batch.hands[0], batch.seats)
    shares = ranges.astype(float) * COMBOS / COMBOS.sum()
    walk(0, betting, shares, NOBODY)
    return float(strategy[1] @ shares[tree.actor[0]]), sums


def rates_at(n_seats: int, depth: float, antes: bool, rake: Rake) -> Iterator[dict]:
    """Yield a row for each seat of this table and, but for two, of each smaller one of three or more."""
    table = Table(deal([depth] * n_seats, big_blind_ante=float(antes)))
    solved = []
    while table.actor is not None:
        solved.append(first_in(table, Payoff.after(rake, BLIND)))
        table.fold()
    sums = np.zeros_like(solved[0][1])
    for players, (folds, own) in enumerate(reversed(solved), 2):
        sums = own + folds * sums
        if players > 2 or n_seats == 2:
            seats = [0, 1, *range(n_seats - players + 2, n_seats)]
            for name, (counts, chances) in zip(position_names(players), sums[seats], strict=True):
                rates = {
                    key: round(a / b, 3) if b > 1e-3 else None
                    for key, a, b in zip(KEYS, counts, chances, strict=True)
                }
                yield {"players": players, "position": POSITIONS.index(name), **rates}


if __name__ == "__main__":
    rows = [
        {"tournament": tournament, "antes": antes, "depth": depth, **row}
        for (tournament, antes), rake in GAMES.items()
        for depth in DEPTHS
        for n_seats in (2, MAX_PLAYERS)
        for row in rates_at(n_seats, depth, antes, rake)
    ]
    pl.DataFrame(rows, infer_schema_length=None).write_parquet(RATES_FILE)
