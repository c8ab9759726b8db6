"""One player's pass against two rivals. Only the ends of the hand differ from a pass against one."""

from tellwise.game.batch import Record, Records
from tellwise.jit import kernel
from tellwise.solver.hands import Hands
from tellwise.solver.lanes import LANES, add_lanes_to_rows, load, rows_to_lanes, splat, store
from tellwise.solver.rivals import Overlaps, Room
from tellwise.solver.schedule import SWEEP, Steps
from tellwise.solver.sweep import Scratch, inner
from tellwise.solver.sweep_exact import add_rivals_order, sweep_exactly
from tellwise.solver.sweep_rough import add_roughly, weigh_rivals
from tellwise.solver.traversal import Pass, Tables, take_step

_OUTCOMES = 13


@inner
def _sweep(
    visits: Records,
    step: Record,
    plan: Steps,
    hands: Hands,
    rivals: tuple[Hands, Hands],
    overlaps: Overlaps,
    work: Scratch,
    room: Room,
    task: Pass,
) -> None:
    """Sweep a step's ends on the boards of some visits. The exact sweep takes one at a time."""
    first, second = rivals
    for side in range(2):
        arriving = work.arriving[LANES * side * overlaps.second :]
        for block in range(second.blocks if side else first.blocks):
            rows_to_lanes(work.reach, plan.children, step.first + LANES * side, block, arriving)
    if task.rough:
        shared = visits[0].shared
        weigh_rivals(first.ranked[shared], second.ranked[shared], overlaps, work, room)
        for hand in range(LANES * hands.blocks):
            store(work.worth, hand, splat(0))
    for visit in visits:
        payoffs, scale, top = work.held, splat(visit.weight * task.free_weight), hands.levels[visit.board]
        for outcome in range(_OUTCOMES):
            store(payoffs, outcome, scale * load(plan.payoffs, _OUTCOMES * step.row + outcome))
        own, firsts, seconds = (
            hands.ranked[visit.board],
            first.ranked[visit.board],
            second.ranked[visit.board],
        )
        if task.rough:
            add_roughly(payoffs, own, firsts, seconds, top, overlaps, work, room)
        else:
            sweep_exactly(payoffs, own, firsts, seconds, top, overlaps, work, room)
            if plan.ordered[step.row]:
                add_rivals_order(payoffs, own, firsts, seconds, top, overlaps, work, room)
    for block in range(hands.blocks):
        add_lanes_to_rows(work.values, plan.children, step.first + 2 * LANES, block, work.worth)


@kernel(_nrt=False)
def traverse_three_way(
    visits: Records,
    plan: Steps,
    hands: Hands,
    own: Tables,
    rival_hands: tuple[Hands, Hands],
    rivals: tuple[Tables, Tables],
    overlaps: Overlaps,
    room: Room,
    work: Scratch,
    task: Pass,
) -> None:
    """Take the steps of each ``VISIT``, for the player who has ``hands`` and the tables ``own``."""
    done = 0
    while done < len(visits):
        visit = visits[done]
        together = visits[done : done + (visit.together if task.rough else 1)]
        done += len(together)
        for index in range(visit.start, visit.stop):
            step = plan.steps[index]
            if step.kind != SWEEP:
                side = step.player - (step.player > task.player)
                rival, tables = (rival_hands[1], rivals[1]) if side == 1 else (rival_hands[0], rivals[0])
                take_step(visit, step, plan, hands, own, rival, tables, work, task, step.averaged)
            elif task.free_weight:
                _sweep(together, step, plan, hands, rival_hands, overlaps, work, room, task)
