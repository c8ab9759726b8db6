"""One player's pass against two rivals. Only the ends of the hand differ from a pass against one."""

from tellwise.game.batch import Record, Records
from tellwise.jit import kernel
from tellwise.solver.hands import Hands
from tellwise.solver.lanes import LANES, load, store
from tellwise.solver.rivals import Overlaps, Room
from tellwise.solver.schedule import SWEEP, Steps
from tellwise.solver.sweep import Scratch, inner
from tellwise.solver.sweep_coarse import MOST_SUMS, Contest, sweep_two_coarsely
from tellwise.solver.sweep_exact import add_rivals_order, sweep_exactly
from tellwise.solver.sweep_rough import sweep_roughly
from tellwise.solver.traversal import Pass, Tables, into_lanes, into_rows, scale_of, steps_of, take_step

_OUTCOMES = 13


@inner
def _sweep(
    visit: Record,
    step: Record,
    plan: Steps,
    hands: Hands,
    rivals: tuple[Hands, Hands],
    contests: tuple[Contest, Contest],
    overlaps: Overlaps,
    work: Scratch,
    room: Room,
    task: Pass,
) -> None:
    (first, second), board = rivals, visit.board
    arriving = work.arriving, work.arriving[LANES * overlaps.second :]
    into_lanes(work.reach, plan.children, step.first, first.places[board].blocks, arriving[0])
    into_lanes(work.reach, plan.children, step.first + LANES, second.places[board].blocks, arriving[1])
    payoffs, scale = work.held, scale_of(visit, task)
    for outcome in range(_OUTCOMES):
        store(payoffs, outcome, scale * load(plan.payoffs, _OUTCOMES * step.row + outcome))
    coarse = board - len(hands.levels)
    if coarse >= 0:
        sums = work.sums, work.sums[LANES * MOST_SUMS :]
        sweep_two_coarsely(contests, coarse, payoffs, arriving, sums, work.worth)
    else:
        own, firsts, seconds, top = (
            hands.ranked[board],
            first.ranked[board],
            second.ranked[board],
            hands.levels[board],
        )
        if task.rough:
            sweep_roughly(payoffs, own, firsts, seconds, top, overlaps, work, room)
        else:
            sweep_exactly(payoffs, own, firsts, seconds, top, overlaps, work, room)
            if plan.ordered[step.row]:
                add_rivals_order(payoffs, own, firsts, seconds, top, overlaps, work, room)
    into_rows(work.values, plan.children, step.first + 2 * LANES, hands.places[board].blocks, work.worth)


@kernel(_nrt=False)
def traverse_three_way(
    visits: Records,
    plan: Steps,
    hands: Hands,
    own: Tables,
    rival_hands: tuple[Hands, Hands],
    rivals: tuple[Tables, Tables],
    contests: tuple[Contest, Contest],
    overlaps: Overlaps,
    room: Room,
    work: Scratch,
    task: Pass,
) -> None:
    """Take the steps of each ``VISIT``, for the player who has ``hands`` and the tables ``own``."""
    for visit in visits:
        for index in steps_of(visit, plan):
            step = plan.steps[index]
            if step.kind != SWEEP:
                side = step.player - (step.player > task.player)
                rival, tables = (rival_hands[1], rivals[1]) if side == 1 else (rival_hands[0], rivals[0])
                take_step(visit, step, plan, hands, own, rival, tables, work, task, step.averaged)
            elif task.free_weight:
                _sweep(visit, step, plan, hands, rival_hands, contests, overlaps, work, room, task)
