"""One player's pass over the game, as kernels: regret matching, best response and plain evaluation."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tellwise.game.batch import Record, Records
from tellwise.jit import kernel
from tellwise.solver.hands import Hands
from tellwise.solver.lanes import LANES, Packing, larger, load, prefetch, splat, store
from tellwise.solver.schedule import CLOSE, COMBINE, SPLIT, SWEEP, Steps
from tellwise.solver.sweep import Scratch, inner, sweep

REGRETS = Packing(least=2.0**-32, dropped=13)
"""Up to 2**32, with 10 bits after the point. A negative regret is not kept."""
AVERAGES = Packing(least=2.0**-29, dropped=12)
"""Up to 8, with 11 bits after the point."""
_load_regret, _store_regret = REGRETS.intrinsics()
_load_average, _store_average = AVERAGES.intrinsics()

# While learning, every hand reaches every node a little. So it has a sensible strategy there too, and the
# other player learns an answer to lines that nobody takes. In evaluation the floor only keeps floats normal.
_TREMBLE = 1e-6
LEAST_REACH = 1e-20

LEARN, EVALUATE, RESPOND, DIFFERENTIATE = range(4)
"""Update regrets; follow the average strategy; take the best play; store each play's own gain."""

VISIT = np.dtype(
    [
        ("board", "i8"),
        ("start", "i8"),  # the steps to take
        ("stop", "i8"),
        ("first_row", "i8", (3,)),  # of each player, on this board
        ("weight", "f4"),
        ("chance", "f4"),  # of each next card
        ("symmetric", "?"),
        ("together", "i8"),  # so many visits from here on are showdowns with the same steps; else 1
        ("shared", "i8"),  # the board that they all begin with
    ],
    align=True,
)


class Tables(NamedTuple):
    """What is stored of a player: a row for each board and play, with a number for each hand."""

    regrets: NDArray[np.uint16]
    averages: NDArray[np.uint16]
    """The mean of reach times strategy, over the iterations."""
    gradient: NDArray[np.float32]
    """What a play gains from a fixed rival before the player's next decision. Empty if there is none."""
    lock_of_row: NDArray[np.int32]
    """At a node's first row, where its rows start in ``locks``; 0 for none."""
    locks: NDArray[np.float32]
    """For each locked node: each play's least chance, then the chance that is left free."""


class Pass(NamedTuple):
    player: int
    mode: int
    free_weight: float = 1.0
    """On the values against the rival's strategy."""
    fixed_weight: float = 0.0
    """On the player's ``gradient``."""
    regret_decay: float = 1.0
    average_decay: float = 1.0
    dither: int = 0
    watched: int = -1
    """The board whose values of each play are copied to ``seen``."""
    seen: NDArray[np.float32] = np.zeros(0, np.float32)
    rough: bool = False
    """Against two rivals, whether to use the rough sweep."""


@inner
def _split(
    at: int, blocks: int, rival: Tables, step: Record, rows: Any, n: int, task: Pass, reach: Any, keep: bool
) -> None:
    """Share the rival's reach among their plays by regret matching, and ``keep`` that in their average."""
    regrets, averages, parent = rival.regrets, rival.averages, step.parent
    ahead = step.ahead * blocks
    old, new = splat(task.average_decay), splat(1 - task.average_decay)
    for block in range(blocks):
        total = _load_regret(regrets, at + block)
        for play in range(1, n):
            total += _load_regret(regrets, at + play * blocks + block)
        share = larger(load(reach, parent + block), splat(_TREMBLE)) / total
        for play in range(n):
            index = at + play * blocks + block
            prefetch(regrets, index + ahead)
            part = share * _load_regret(regrets, index)
            store(reach, rows[play] + block, part)
            if keep:
                prefetch(averages, index + ahead)
                _store_average(
                    averages, index, old * _load_average(averages, index) + new * part, task.dither
                )


@inner
def _split_by_average(at: int, blocks: int, averages: Any, step: Record, rows: Any, reach: Any) -> None:
    for block in range(blocks):
        total = splat(0)
        for play in range(step.count):
            total += _load_average(averages, at + play * blocks + block)
        share = larger(load(reach, step.parent + block), splat(LEAST_REACH)) / total
        for play in range(step.count):
            store(reach, rows[play] + block, share * _load_average(averages, at + play * blocks + block))


@inner
def _lock_reach(at: int, blocks: int, locks: Any, step: Record, rows: Any, reach: Any) -> None:
    for play in range(step.count):
        for block in range(blocks):
            forced = load(locks, at + play * blocks + block) * load(reach, step.parent + block)
            free = load(locks, at + step.count * blocks + block) * load(reach, rows[play] + block)
            store(reach, rows[play] + block, forced + free)


@inner
def _learn(
    at: int, blocks: int, regrets: Any, step: Record, rows: Any, n: int, task: Pass, values: Any
) -> None:
    """Pass up the value of the current strategy, and add each play's regret."""
    decay, parent, ahead = splat(task.regret_decay), step.parent, step.ahead * blocks
    for block in range(blocks):
        total, mean = splat(0), splat(0)
        for play in range(n):
            regret = _load_regret(regrets, at + play * blocks + block)
            total += regret
            mean += regret * load(values, rows[play] + block)
        mean = mean / total
        store(values, parent + block, load(values, parent + block) + mean)
        for play in range(n):
            index, row = at + play * blocks + block, rows[play] + block
            prefetch(regrets, index + ahead)
            regret = decay * _load_regret(regrets, index) + (load(values, row) - mean)
            _store_regret(regrets, index, regret, task.dither)
            store(values, row, splat(0))


@inner
def _evaluate(at: int, blocks: int, averages: Any, step: Record, rows: Any, best: bool, values: Any) -> None:
    for block in range(blocks):
        total, mean, most = splat(0), splat(0), splat(-np.inf)
        for play in range(step.count):
            value = load(values, rows[play] + block)
            store(values, rows[play] + block, splat(0))
            if best:
                most = larger(most, value)
            else:
                weight = _load_average(averages, at + play * blocks + block)
                total += weight
                mean += weight * value
        gain = most if best else mean / total
        store(values, step.parent + block, load(values, step.parent + block) + gain)


@inner
def _lock_values(at: int, blocks: int, locks: Any, step: Record, rows: Any, values: Any) -> None:
    """Pass up the value of what is forced, and leave the free share of each play's value."""
    for play in range(step.count):
        for block in range(blocks):
            value = load(values, rows[play] + block)
            forced = load(locks, at + play * blocks + block) * value
            store(values, step.parent + block, load(values, step.parent + block) + forced)
            store(values, rows[play] + block, load(locks, at + step.count * blocks + block) * value)


@inner
def _add_row(source: Any, start: int, factor: float, target: Any, at: int, blocks: int) -> None:
    for block in range(blocks):
        store(target, at + block, load(target, at + block) + splat(factor) * load(source, start + block))


@inner
def _copy_row(source: Any, start: int, target: Any, at: int, blocks: int) -> None:
    for block in range(blocks):
        store(target, at + block, load(source, start + block))


@inner
def _symmetrise(orbits: NDArray[np.uint16], row: NDArray[np.float32], room: NDArray[np.float32]) -> None:
    """Give hands that differ by a suit their mean value, since one card stood in for several."""
    n = len(orbits)
    for hand in range(2 * n):
        room[hand] = 0
    for hand in range(n):
        room[2 * orbits[hand]] += row[hand]
        room[2 * orbits[hand] + 1] += 1
    for hand in range(n):
        row[hand] = room[2 * orbits[hand]] / room[2 * orbits[hand] + 1]


@inner
def _rival_acts(
    visit: Record, step: Record, rows: Any, blocks: int, rival: Tables, task: Pass, reach: Any, keep: bool
) -> None:
    row = visit.first_row[step.player] + step.row
    # With the number of plays a constant, the loops over them unroll.
    if task.mode != LEARN:
        _split_by_average(row * blocks, blocks, rival.averages, step, rows, reach)
    elif step.count == 2:
        _split(row * blocks, blocks, rival, step, rows, 2, task, reach, keep)
    elif step.count == 3:
        _split(row * blocks, blocks, rival, step, rows, 3, task, reach, keep)
    else:
        _split(row * blocks, blocks, rival, step, rows, step.count, task, reach, keep)
    if rival.lock_of_row[row]:
        _lock_reach(rival.lock_of_row[row] * blocks, blocks, rival.locks, step, rows, reach)


@inner
def _player_acts(
    visit: Record, step: Record, rows: Any, hands: Hands, own: Tables, task: Pass, work: Scratch
) -> None:
    row, blocks, values = visit.first_row[task.player] + step.row, hands.blocks, work.values
    for play in range(step.count):
        if visit.symmetric:
            _symmetrise(hands.orbits[visit.board], values[LANES * rows[play] :], work.worth)
        if task.mode == DIFFERENTIATE:
            _copy_row(values, rows[play], own.gradient, (row + play) * blocks, blocks)
            _add_row(own.gradient, (row + play) * blocks, -1, values, rows[play], blocks)
        elif task.fixed_weight:
            _add_row(own.gradient, (row + play) * blocks, task.fixed_weight, values, rows[play], blocks)
        if visit.board == task.watched:
            _copy_row(values, rows[play], task.seen, (step.row + play) * blocks, blocks)
    if own.lock_of_row[row]:
        _lock_values(own.lock_of_row[row] * blocks, blocks, own.locks, step, rows, values)
    if task.mode != LEARN:
        _evaluate(row * blocks, blocks, own.averages, step, rows, task.mode == RESPOND, values)
    elif step.count == 2:
        _learn(row * blocks, blocks, own.regrets, step, rows, 2, task, values)
    elif step.count == 3:
        _learn(row * blocks, blocks, own.regrets, step, rows, 3, task, values)
    else:
        _learn(row * blocks, blocks, own.regrets, step, rows, step.count, task, values)


@inner
def take_step(
    visit: Record,
    step: Record,
    plan: Steps,
    hands: Hands,
    own: Tables,
    rival_hands: Hands,
    rival: Tables,
    work: Scratch,
    task: Pass,
    averaged: bool,
) -> None:
    """Take any step but a SWEEP. The rival is the one whom the step is about, if any."""
    reach, values, rows = work.reach, work.values, plan.children[step.first :]
    if step.kind == COMBINE:
        _player_acts(visit, step, rows, hands, own, task, work)
    elif step.kind == SPLIT:
        _rival_acts(visit, step, rows, rival_hands.blocks, rival, task, reach, averaged)
    elif step.kind == CLOSE:
        for block in range(hands.blocks):
            chance = splat(visit.chance) * load(hands.factors, visit.board * hands.blocks + block)
            value = chance * load(values, rows[0] + block)
            store(values, step.parent + block, load(values, step.parent + block) + value)
            store(values, rows[0] + block, splat(0))
    else:
        for block in range(rival_hands.blocks):
            factor = load(rival_hands.factors, visit.board * rival_hands.blocks + block)
            store(reach, rows[0] + block, factor * load(reach, step.parent + block))


@kernel(_nrt=False)
def traverse(
    visits: Records,
    plan: Steps,
    hands: Hands,
    own: Tables,
    rival_hands: Hands,
    rival: Tables,
    work: Scratch,
    task: Pass,
) -> None:
    """Take the steps of each ``VISIT``, for the player who has ``hands`` and the tables ``own``."""
    for visit in visits:
        for index in range(visit.start, visit.stop):
            step = plan.steps[index]
            if step.kind != SWEEP:
                take_step(visit, step, plan, hands, own, rival_hands, rival, work, task, True)
            elif task.free_weight:
                sweep(step, plan, hands, rival_hands, visit.board, visit.weight * task.free_weight, work)
