"""One player's pass over the game, as kernels: regret matching, best response and plain evaluation."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tellwise.game.batch import Record, Records
from tellwise.jit import as_int, kernel
from tellwise.solver.correction import Corrections, correct
from tellwise.solver.hands import Hands
from tellwise.solver.lanes import (
    LANES,
    Packing,
    add_lanes_to_rows,
    larger,
    load,
    prefetch,
    rows_to_lanes,
    splat,
    store,
)
from tellwise.solver.schedule import CLOSE, COMBINE, SPLIT, SWEEP, Steps
from tellwise.solver.sweep import Scratch, inner, sweep
from tellwise.solver.sweep_coarse import Contest, sweep_coarsely
from tellwise.solver.visits import SHOWDOWN

REGRETS = Packing(least=2.0**-32, dropped=13)
"""Up to 2**32, with 10 bits after the point. A negative regret is not kept."""
AVERAGES = Packing(least=2.0**-29, dropped=12)
"""Up to 8, with 11 bits after the point."""
_load_regret, _store_regret = REGRETS.intrinsics()
_load_average, _store_average = AVERAGES.intrinsics()

LEAST_REACH = 1e-20  # in evaluation, to keep floats normal
_LEAST_REGRET = REGRETS.least
# A decision passes up this much of what its new strategy gains, so that earlier ones need not wait an
# iteration to hear of it. That saves a fifth of the iterations; at 1 the strategies overshoot.
_LEAD = 0.6

LEARN, EVALUATE, RESPOND, DIFFERENTIATE = range(4)
"""Update regrets; follow the average strategy; take the best play; store each play's own gain."""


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
    tremble: float = 0.0
    """The least reach of a hand, while learning."""
    watched: int = -1
    """The board whose values of each play are copied to ``seen``."""
    seen: NDArray[np.float32] = np.zeros(0, np.float32)
    rough: bool = False
    """Against two rivals, whether to use the rough sweep."""
    showdown_share: float = 1.0
    """How much of a sample's correction by showdowns is made."""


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
        share = larger(load(reach, parent + block), splat(task.tremble)) / total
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
    """Add each play's regret, and pass up a value between those of the old strategy and the new."""
    decay, parent, ahead = splat(task.regret_decay), step.parent, step.ahead * blocks
    for block in range(blocks):
        total, mean = splat(0), splat(0)
        for play in range(n):
            regret = _load_regret(regrets, at + play * blocks + block)
            total += regret
            mean += regret * load(values, rows[play] + block)
        mean = mean / total
        total, after = splat(0), splat(0)
        for play in range(n):
            index, row = at + play * blocks + block, rows[play] + block
            prefetch(regrets, index + ahead)
            regret = decay * _load_regret(regrets, index) + (load(values, row) - mean)
            _store_regret(regrets, index, regret, task.dither)
            regret = larger(regret, splat(_LEAST_REGRET))
            total += regret
            after += regret * load(values, row)
            store(values, row, splat(0))
        store(
            values,
            parent + block,
            load(values, parent + block) + mean + splat(_LEAD) * (after / total - mean),
        )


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
    place: Record, step: Record, rows: Any, rival: Tables, task: Pass, reach: Any, keep: bool
) -> None:
    blocks = place.blocks
    at = place.first_vector + step.row * blocks
    # With the number of plays a constant, the loops over them unroll.
    if task.mode != LEARN:
        _split_by_average(at, blocks, rival.averages, step, rows, reach)
    elif step.count == 2:
        _split(at, blocks, rival, step, rows, 2, task, reach, keep)
    elif step.count == 3:
        _split(at, blocks, rival, step, rows, 3, task, reach, keep)
    else:
        _split(at, blocks, rival, step, rows, step.count, task, reach, keep)
    lock = rival.lock_of_row[place.first_row + step.row]
    if lock:
        _lock_reach(lock * blocks, blocks, rival.locks, step, rows, reach)


@inner
def _player_acts(
    visit: Record, step: Record, rows: Any, hands: Hands, own: Tables, task: Pass, work: Scratch
) -> None:
    place, values = hands.places[visit.board], work.values
    blocks = place.blocks
    at = place.first_vector + step.row * blocks
    for play in range(step.count):
        if visit.symmetric:
            _symmetrise(hands.orbits[visit.board], values[LANES * rows[play] :], work.worth)
        if task.mode == DIFFERENTIATE:
            _copy_row(values, rows[play], own.gradient, at + play * blocks, blocks)
            _add_row(own.gradient, at + play * blocks, -1, values, rows[play], blocks)
        elif task.fixed_weight:
            _add_row(own.gradient, at + play * blocks, task.fixed_weight, values, rows[play], blocks)
        if visit.board == task.watched:
            _copy_row(values, rows[play], task.seen, (step.row + play) * blocks, blocks)
    lock = own.lock_of_row[place.first_row + step.row]
    if lock:
        _lock_values(lock * blocks, blocks, own.locks, step, rows, values)
    if task.mode != LEARN:
        _evaluate(at, blocks, own.averages, step, rows, task.mode == RESPOND, values)
    elif step.count == 2:
        _learn(at, blocks, own.regrets, step, rows, 2, task, values)
    elif step.count == 3:
        _learn(at, blocks, own.regrets, step, rows, 3, task, values)
    else:
        _learn(at, blocks, own.regrets, step, rows, step.count, task, values)


@kernel(_nrt=False)
def into_lanes(rows: Any, starts: NDArray[np.int64], first: int, blocks: int, lanes: Any) -> None:
    """Copy the 16 rows at ``starts[first:]`` to a vector for each hand."""
    for block in range(blocks):
        rows_to_lanes(rows, starts, first, block, lanes)


@kernel(_nrt=False)
def into_rows(rows: Any, starts: NDArray[np.int64], first: int, blocks: int, lanes: Any) -> None:
    """The way back from ``into_lanes``, which adds."""
    for block in range(blocks):
        add_lanes_to_rows(rows, starts, first, block, lanes)


@inner
def _clear(vectors: Any, starts: NDArray[np.int64], blocks: int) -> None:
    for start in starts:
        for block in range(blocks):
            store(vectors, start + block, splat(0))


@kernel(_nrt=False)
def _open(joins: Records, rows: Any, before: int, after: int, reach: Any, arriving: Any, merged: Any) -> None:
    """Take a rival's reach in 16 lines on to a branch. Rows have so many vectors ``before`` and ``after``."""
    into_lanes(reach, rows, as_int(0), before, arriving)
    for hand in range(LANES * after):
        store(merged, hand, splat(0))
    for hand in range(len(joins)):
        join = joins[hand]
        store(merged, join.hand, load(merged, join.hand) + splat(join.down) * load(arriving, hand))
    _clear(reach, rows[LANES : 2 * LANES], after)
    into_rows(reach, rows, as_int(LANES), after, merged)


@kernel(_nrt=False)
def _close(
    joins: Records, rows: Any, before: int, after: int, chance: float, values: Any, worth: Any, merged: Any
) -> None:
    """Bring the player's values in 16 lines back from a branch."""
    into_lanes(values, rows, as_int(LANES), after, merged)
    _clear(values, rows[LANES : 2 * LANES], after)
    for hand in range(len(joins)):
        store(worth, hand, splat(chance * joins[hand].up) * load(merged, joins[hand].hand))
    into_rows(values, rows, as_int(0), before, worth)


@inner
def steps_of(visit: Record, plan: Steps) -> range:
    return range(plan.spans[visit.street, visit.part, 0], plan.spans[visit.street, visit.part, 1])


@inner
def scale_of(visit: Record, task: Pass) -> Any:
    """The factor on the payoffs of a visit's sweeps."""
    return splat(visit.weight * task.free_weight * (task.showdown_share if visit.part == SHOWDOWN else 1.0))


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
    rows = plan.children[step.first :]
    if step.kind == COMBINE:
        _player_acts(visit, step, rows, hands, own, task, work)
    elif step.kind == SPLIT:
        _rival_acts(rival_hands.places[visit.board], step, rows, rival, task, work.reach, averaged)
    elif step.kind == CLOSE:
        joins, after = hands.joins[visit.branch], hands.places[visit.board].blocks
        _close(joins, rows, hands.blocks, after, visit.weight, work.values, work.worth, work.sums)
    else:
        joins, after = rival_hands.joins[visit.branch], rival_hands.places[visit.board].blocks
        _open(joins, rows, rival_hands.blocks, after, work.reach, work.arriving, work.sums)


@kernel(_nrt=False)
def traverse(
    visits: Records,
    plan: Steps,
    hands: Hands,
    own: Tables,
    rival_hands: Hands,
    rival: Tables,
    contest: Contest,
    corrections: Corrections,
    work: Scratch,
    task: Pass,
) -> None:
    """Take the steps of each ``VISIT``, for the player who has ``hands`` and the tables ``own``."""
    for visit in visits:
        board, scale = visit.board, scale_of(visit, task)
        coarse = board - len(hands.levels)
        for index in steps_of(visit, plan):
            step = plan.steps[index]
            if step.kind != SWEEP:
                take_step(visit, step, plan, hands, own, rival_hands, rival, work, task, True)
            elif task.free_weight:
                into_lanes(
                    work.reach, plan.children, step.first, rival_hands.places[board].blocks, work.arriving
                )
                winning = scale * load(plan.payoffs, 3 * step.row)
                tying = scale * load(plan.payoffs, 3 * step.row + 1)
                losing = scale * load(plan.payoffs, 3 * step.row + 2)
                if visit.part == SHOWDOWN:
                    correct(
                        corrections, visit.branch, splat(0.5) * (winning + tying), work.arriving, work.worth
                    )
                elif coarse < 0:
                    sweep(hands, rival_hands, board, winning, tying, losing, work)
                else:
                    sweep_coarsely(
                        contest, coarse, winning, tying, losing, work.arriving, work.sums, work.worth
                    )
                into_rows(
                    work.values, plan.children, step.first + LANES, hands.places[board].blocks, work.worth
                )
