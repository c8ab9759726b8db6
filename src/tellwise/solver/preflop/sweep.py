"""One pass over a tree: ranges down, values up. A value is the mean given the node and the hand held.

Each range has a row: first those of the seats at the root, then one for each node, which is the range of
the seat whose play led to it. A hand's card removal counts against each other range, but the others are
not set against each other; heads-up that is exact.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tellwise.cards.combos import N_CLASSES
from tellwise.cards.evaluator import count_bits
from tellwise.game.rules import NOBODY
from tellwise.jit import kernel
from tellwise.solver.lanes import LANES, load, splat, store
from tellwise.solver.preflop.endings import EDGE, Endings
from tellwise.solver.preflop.flop_values import HIDDEN, N_INPUTS, N_SEATING, TRAITS, Floats, fill_edges
from tellwise.solver.preflop.tables import COMBOS, EQUITY, FIRST_BAND, N_BANDS, N_TABLES, WIDTH, Matchups

_ROW, _COLUMN = np.divmod(np.arange(N_CLASSES), 13)
_PER_CARD = (COMBOS / 4).astype(np.float32)  # a hand's combos that hold one given card of one of its ranks
_TINY = np.float32(1e-18)
_NEGLIGIBLE = np.float32(1e-3)  # of a range's largest weight
_ONE = np.float32(1)
_SHARED_OUTS = np.float32(0.1)  # rivals hold each other's outs, which helps a hand against them all
_SUMMED = 1 << N_TABLES  # the range sees a flop, so its traits are needed


class PreflopGame(NamedTuple):
    """A tree with its values, as the kernels read it."""

    actor: NDArray[np.int64]
    parent: NDArray[np.int64]
    depth: NDArray[np.int64]
    children: NDArray[np.int64]
    pots: Floats
    live: NDArray[np.int64]
    valued: NDArray[np.int64]
    """A bit for each seat whose value at the node is needed above it."""
    rows: NDArray[np.int64]
    """``[node, seat]``: the row of the seat's range."""
    needs: NDArray[np.int64]
    """For each row, a bit for each table that some ending reads against it, and ``_SUMMED``."""
    endings: Endings
    matchups: Matchups


class Sweep(NamedTuple):
    """The arrays that a pass fills."""

    reach: Floats
    """``[row, hand]``: the range, as the chance of holding a combo and playing to here."""
    mass: Floats
    """``[row, hand]``: the weight of the range that is left if another seat holds that hand."""
    means: Floats
    """``[row, table, hand]``: each table's mean for that hand against the range."""
    traits: Floats
    """``[row, trait]``: the range as the flop network takes it."""
    values: Floats
    """``[node, hand]``: the value of the play that led to the node, to the seat that made it."""
    chances: Floats
    """``[node, hand]``: the chance that the others play to the node, if its actor holds that hand."""


def new_sweep(game: PreflopGame, ranges: Floats) -> Sweep:
    """Make room for passes that start from ``ranges[seat, hand]``, none of them empty."""
    n_rows, n_nodes = len(game.needs), len(game.actor)
    reach, mass, values, chances = (
        np.zeros((n, N_CLASSES), np.float32) for n in (n_rows, n_rows, n_nodes, n_nodes)
    )
    reach[: len(ranges)] = ranges / (ranges @ COMBOS / COMBOS.sum())[:, None]
    means = np.zeros((n_rows, N_TABLES, N_CLASSES), np.float32)
    return Sweep(reach, mass, means, np.zeros((n_rows, TRAITS), np.float32), values, chances)


@kernel
def list_rows(
    actor: NDArray[np.int64], parent: NDArray[np.int64], valued: NDArray[np.int64], endings: Endings
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Return ``PreflopGame.rows`` and ``PreflopGame.needs``."""
    n_nodes, n_seats = endings.floor.shape
    rows, needs = np.empty((n_nodes, n_seats), np.int64), np.zeros(n_seats + n_nodes, np.int64)
    for node in range(n_nodes):
        for seat in range(n_seats):
            moved = node > 0 and actor[parent[node]] == seat
            rows[node, seat] = n_seats + node if moved else rows[parent[node], seat] if node else seat
        for index in range(endings.first_term[node], endings.first_term[node + 1]):
            term = endings.terms[index]
            tables = _SUMMED if term.table == EDGE else 1 << term.table
            if term.table == FIRST_BAND:
                tables = (1 << N_BANDS) - 1 << FIRST_BAND
            for seat in range(n_seats):
                if valued[node] and term.rivals >> seat & 1:
                    needs[rows[node, seat]] |= tables | 1 << EQUITY
    return rows, needs


@kernel(fastmath=True, inline="always")
def _weigh(reach: Floats, mass: Floats, row: int, per_rank: Floats) -> None:
    """Fill a row of ``mass`` by inclusion and exclusion: all combos, less those with either card."""
    total = np.float32(0)
    for rank in range(13):
        holding = np.float32(0)
        for other in range(13):
            holding += reach[row, 13 * rank + other] * _PER_CARD[13 * rank + other]
            holding += reach[row, 13 * other + rank] * _PER_CARD[13 * other + rank]
        per_rank[rank] = holding
        total += 2 * holding
    for first in range(13):
        for second in range(13):
            left = total - per_rank[first] - per_rank[second] + reach[row, 13 * first + second]
            mass[row, 13 * first + second] = max(left * np.float32(1 / 1225), _TINY)


@kernel(fastmath=True, inline="always")
def _sum_up(reach: Floats, row: int, of_hands: Floats, traits: Floats) -> None:
    total = _TINY
    for hand in range(N_CLASSES):
        total += reach[row, hand] * COMBOS[hand]
    for trait in range(TRAITS):
        weighted = np.float32(0)
        for hand in range(N_CLASSES):
            weighted += reach[row, hand] * COMBOS[hand] * of_hands[trait, hand]
        traits[row, trait] = weighted / total


@kernel(fastmath=True)
def _add_rows(tables: Floats, start: int, held: NDArray[np.uint8], weights: Floats, total: Floats) -> None:
    """Sum the ``held`` rows of a table, times their weights. Half a row is as much as registers hold."""
    for half in (0, WIDTH // 2):
        a = b = c = d = e = f = splat(np.float32(0))
        for rival in held:
            weight, at = splat(weights[rival]), (start + rival) * WIDTH + half
            a += weight * load(tables, at)
            b += weight * load(tables, at + 1)
            c += weight * load(tables, at + 2)
            d += weight * load(tables, at + 3)
            e += weight * load(tables, at + 4)
            f += weight * load(tables, at + 5)
        for at, part in enumerate((a, b, c, d, e, f)):
            store(total, half + at, part)


@kernel(fastmath=True)
def spread(game: PreflopGame, strategy: Floats, sweep: Sweep) -> None:
    """Work out every range, and the means against it, from ``strategy[node, hand]``."""
    reach, mass, means, matchups = sweep.reach, sweep.mass, sweep.means, game.matchups.tables
    n_seats = game.rows.shape[1]
    per_rank, total = np.empty(13, np.float32), np.empty(WIDTH * LANES, np.float32)
    held, counts = np.empty(reach.shape, np.uint8), np.empty(len(reach), np.int64)
    for row in range(len(reach)):
        node = row - n_seats
        if node > 0:
            before, least = game.rows[game.parent[node], game.actor[game.parent[node]]], np.float32(0)
            for hand in range(N_CLASSES):
                total[hand] = reach[before, hand] * strategy[node, hand]
                least = max(least, total[hand])
            least = max(least * _NEGLIGIBLE, _TINY)
            for hand in range(N_CLASSES):
                reach[row, hand] = total[hand] if total[hand] > least else 0
        _weigh(reach, mass, row, per_rank)
        if not game.needs[row]:
            continue
        if game.needs[row] & _SUMMED:
            _sum_up(reach, row, game.matchups.network.traits, sweep.traits)
        count = 0  # most ranges hold few hands
        for hand in range(N_CLASSES):
            held[row, count] = hand
            count += reach[row, hand] > 0
        counts[row] = count
    for table in range(N_TABLES):  # the processor's cache holds one table, but not all
        for row in range(len(reach)):
            if game.needs[row] >> table & 1:
                _add_rows(matchups, table * N_CLASSES, held[row, : counts[row]], reach[row], total)
                for hand in range(N_CLASSES):
                    means[row, table, hand] = total[hand] / mass[row, hand]


@kernel(fastmath=True)
def beat_all(
    rows: NDArray[np.int64], rivals: int, means: Floats, bands: Floats, part: Floats, won: Floats
) -> None:
    """Fill ``won[hand]``, the share of a pot against several rivals.

    Once it is known how good the hand ends up, beating one rival says little about beating the next.
    """
    for hand in range(N_CLASSES):
        won[hand] = 0
    for band in range(N_BANDS):
        for hand in range(N_CLASSES):
            part[hand] = bands[band, hand]
        for seat in range(len(rows)):
            if rivals >> seat & 1:
                row = rows[seat]
                for hand in range(N_CLASSES):
                    part[hand] = max(part[hand] * means[row, FIRST_BAND + band, hand], _TINY)
        for hand in range(N_CLASSES):
            won[hand] += part[hand]
    for hand in range(N_CLASSES):
        won[hand] += _SHARED_OUTS * won[hand] * (_ONE - won[hand])


@kernel(fastmath=True, inline="always")
def _describe_flop(
    rows: NDArray[np.int64],
    node: int,
    seat: int,
    rivals: int,
    traits: Floats,
    means: Floats,
    seatings: Floats,
    inputs: Floats,
    lead: Floats,
) -> None:
    """Fill in what ``fill_edges`` takes."""
    before = rivals & (1 << seat) - 1
    for trait in range(TRAITS):
        inputs[trait] = traits[rows[node, seat], trait]
        inputs[TRAITS + trait] = inputs[2 * TRAITS + trait] = 0
    for at in range(N_SEATING):
        inputs[3 * TRAITS + at] = seatings[node, seat, at]
    for hand in range(N_CLASSES):
        lead[hand] = -0.5
    for other in range(rows.shape[1]):
        if rivals >> other & 1:
            row, start = rows[node, other], TRAITS if other < seat else 2 * TRAITS
            share = _ONE / np.float32(count_bits(before if other < seat else rivals ^ before))
            for trait in range(TRAITS):
                inputs[start + trait] += share * traits[row, trait]
            share = _ONE / np.float32(count_bits(rivals))
            for hand in range(N_CLASSES):
                lead[hand] += share * means[row, EQUITY, hand]


@kernel(fastmath=True)
def _duel(sweep: Sweep, own: int, against: int) -> float:
    """Return the equity of one row's range against another's."""
    won = deals = _TINY
    for hand in range(N_CLASSES):
        weight = sweep.reach[own, hand] * COMBOS[hand] * sweep.mass[against, hand]
        won += weight * sweep.means[against, EQUITY, hand]
        deals += weight
    return float(won / deals)


@kernel(fastmath=True)
def _value_folded(game: PreflopGame, sweep: Sweep, node: int, value: Floats) -> None:
    """In prizes it matters to a seat that has folded who wins. The odds come from range against range."""
    n_seats, live = len(value), game.live[node]
    odds = np.zeros(n_seats, np.float32)
    for seat in range(n_seats):
        odds[seat] = live >> seat & 1
        for other in range(n_seats):
            if other != seat and live >> seat & live >> other & 1:
                odds[seat] *= max(_duel(sweep, game.rows[node, seat], game.rows[node, other]), _NEGLIGIBLE)
    for seat in range(n_seats):
        if not live >> seat & 1:
            mean = total = np.float32(0)
            for winner in range(n_seats):
                mean += odds[winner] * game.endings.if_won[node, winner, seat]
                total += odds[winner]
            for hand in range(N_CLASSES):
                value[seat, hand] = mean / total


@kernel(fastmath=True)
def gather(game: PreflopGame, strategy: Floats, sweep: Sweep, best: bool) -> None:
    """Fill in values and chances after ``spread``. With ``best``, each seat's later plays are its best."""
    mass, means, rows, endings = sweep.mass, sweep.means, game.rows, game.endings
    bands, n_seats = game.matchups.bands, rows.shape[1]
    # Going backwards, all nodes under one come just before it, so one sum for each depth is enough.
    sums = np.zeros((game.depth.max() + 1, n_seats, N_CLASSES), np.float32)
    part, won = np.empty(N_CLASSES, np.float32), np.empty(N_CLASSES, np.float32)
    inputs, hidden = np.empty(N_INPUTS, np.float32), np.empty(HIDDEN, np.float32)
    started = np.zeros(len(sums), np.bool_)
    for node in range(len(rows) - 1, -1, -1):
        depth, valued = game.depth[node], game.valued[node]
        above = game.parent[node]
        wanted = game.valued[above] | 1 << game.actor[above] if node else 0
        for seat in range(n_seats):
            if wanted >> seat & 1 and (game.actor[node] == NOBODY or not valued >> seat & 1):
                floor = endings.floor[node, seat]
                for hand in range(N_CLASSES):
                    sums[depth, seat, hand] = floor
        if game.actor[node] != NOBODY:
            for hand in range(N_CLASSES):
                part[hand] = 1
            for seat in range(n_seats):
                row = rows[node, seat]
                if seat != game.actor[node] and row != seat:
                    for hand in range(N_CLASSES):
                        part[hand] = max(part[hand] * mass[row, hand] / mass[seat, hand], _TINY)
            for hand in range(N_CLASSES):
                sweep.chances[node, hand] = part[hand]
        elif valued & ~game.live[node]:
            _value_folded(game, sweep, node, sums[depth])
        for index in range(endings.first_term[node], endings.first_term[node + 1]):
            term = endings.terms[index]
            seat, rivals, table, weight = term.seat, term.rivals, term.table, term.weight
            if not valued >> seat & 1:
                continue
            if term.duel:
                both = game.live[node] ^ 1 << seat
                first = count_bits((both & -both) - 1)
                second = count_bits((both ^ 1 << first) - 1)
                weight *= np.float32(_duel(sweep, rows[node, first], rows[node, second]) - 0.5)
            if table == EDGE:
                _describe_flop(rows, node, seat, rivals, sweep.traits, means, endings.seatings, inputs, part)
                fill_edges(game.matchups.network, inputs, part, hidden, won)
            elif table == FIRST_BAND:
                beat_all(rows[node], rivals, means, bands, part, won)
            else:
                row = rows[node, count_bits(rivals - 1)]
                for hand in range(N_CLASSES):
                    won[hand] = means[row, table, hand]
            for hand in range(N_CLASSES):
                sums[depth, seat, hand] += weight * won[hand]
        if not node:
            break
        mover = game.actor[above]
        is_last = not started[depth - 1]
        started[depth - 1], started[depth] = True, False
        for hand in range(N_CLASSES):
            sweep.values[node, hand] = sums[depth, mover, hand]
        before = rows[above, mover]
        for seat in range(n_seats):
            if not wanted >> seat & 1:
                continue
            if seat != mover:
                for hand in range(N_CLASSES):
                    part[hand] = sums[depth, seat, hand] * (mass[n_seats + node, hand] / mass[before, hand])
            else:
                for hand in range(N_CLASSES):
                    part[hand] = sums[depth, seat, hand] * (_ONE if best else strategy[node, hand])
            if is_last:
                for hand in range(N_CLASSES):
                    sums[depth - 1, seat, hand] = part[hand]
            elif best and seat == mover:
                for hand in range(N_CLASSES):
                    sums[depth - 1, seat, hand] = max(sums[depth - 1, seat, hand], part[hand])
            else:
                for hand in range(N_CLASSES):
                    sums[depth - 1, seat, hand] += part[hand]
