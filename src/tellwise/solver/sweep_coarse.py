"""What 16 ends of the hand are worth on a coarse river, against one rival or two.

A family's reach is spread evenly over its combos, so a card blocks the same share of all that hold its label.
There are about as many strengths as families, and a loop over the hands of each would be all branches. So the
rival's running sums are all stored, and each of the player's hands is told beforehand which to read.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tellwise.game.batch import Record, Records
from tellwise.jit import kernel
from tellwise.solver.boards import Deal
from tellwise.solver.families import N_LABELS, Rivers, family_size
from tellwise.solver.lanes import larger, load, splat, store
from tellwise.solver.outcomes import BOTH_BETTER, BOTH_WORSE, LOSE, TIE, WIN
from tellwise.solver.seating import Seating
from tellwise.solver.sweep import inner

_ADDING = np.dtype(
    [
        ("hand", "u2"),
        ("high", "u1"),  # labels
        ("low", "u1"),
        ("high_before", "u2"),  # the latest sum for the label
        ("low_before", "u2"),
        ("weight", "f4"),
        ("high_share", "f4"),  # of the reach, that holds any one card of the label
        ("low_share", "f4"),
    ]
)
_READING = np.dtype(
    [
        ("sums", "u2", (9,)),  # in all, with the high card and with the low: beaten, not lost to, and met
        ("twin", "u2"),
        ("twin_share", "f4"),  # of the reach of the rival's same family, that holds the same two cards
        ("weight", "f4"),
    ]
)
_BEATEN, _NOT_LOST, _MET = 0, 3, 6
MOST_SUMS = 1 + 3 * N_LABELS * (N_LABELS + 1) // 2
_LEAST, _LEAST_SHARE = 1e-17, 1e-6  # the product of two reaches is still a normal float


class Contest(NamedTuple):
    """A player against one rival, on each coarse board. The lists of the boards follow each other."""

    adding: Records
    """The rival's hands that can be held, from the weakest. Sum 0 is empty; each hand makes three more."""
    reading: Records
    """All of the player's hands, in their order."""
    starts: NDArray[np.int64]
    """By board: where each of the two lists begins."""


@kernel
def _list_board(
    rivers: Rivers, board: int, own: NDArray[np.int64], rival: NDArray[np.int64], sizes: Any, out: Contest
) -> None:
    left, survival, levels = rivers.left[board], rivers.survival[board], rivers.levels[board]
    adding, reading = out.adding[out.starts[board, 0] :], out.reading[out.starts[board, 1] :]
    # The hands of each level, as linked lists from 1: the rival's, and the player's.
    heads, following = np.zeros((2, N_LABELS**2), np.int16), np.zeros((2, N_LABELS**2), np.int16)
    twins, latest, top = np.zeros(N_LABELS**2, np.int16), np.zeros(N_LABELS, np.int16), 0
    for side, families in enumerate((rival, own)):
        for hand in range(len(families)):
            level = levels[families[hand]]
            following[side, hand + 1], heads[side, level] = heads[side, level], hand + 1
            top = max(top, level)
    count = 0
    for moment in range(3, 3 * top + 3):
        level, phase = divmod(moment, 3)
        link = heads[1 - phase % 2, level]
        while link:
            if phase == 1:
                entry, family = adding[count], rival[link - 1]
                high, low = divmod(family, N_LABELS)
                entry.hand, entry.high, entry.low = link - 1, high, low
                entry.weight = sizes[link - 1] * survival[family]
                entry.high_share, entry.low_share = 1 / left[high], 1 / left[low]
                entry.high_before, latest[high] = latest[high], 3 * count + 2
                entry.low_before, latest[low] = latest[low], 3 * count + 3
                twins[family] = link
                count += 1
            else:
                high, low = divmod(own[link - 1], N_LABELS)
                sums, at = reading[link - 1].sums, _NOT_LOST if phase else _BEATEN
                sums[at], sums[at + 1], sums[at + 2] = max(0, 3 * count - 2), latest[high], latest[low]
            link = following[1 - phase % 2, link]
    for hand in range(len(own)):
        read, family = reading[hand], own[hand]
        high, low = divmod(family, N_LABELS)
        read.sums[_MET], read.sums[_MET + 1] = max(0, 3 * count - 2), latest[high]
        read.sums[_MET + 2], read.weight = latest[low], survival[family]
        if twins[family]:
            read.twin = twins[family] - 1
            read.twin_share = sizes[read.twin] * survival[family] / family_size(left, family)
    out.starts[board + 1, 0] = out.starts[board, 0] + count
    out.starts[board + 1, 1] = out.starts[board, 1] + len(own)


@kernel
def _list_boards(
    rivers: Rivers, suits: Any, own: Any, rival: Any, sizes: Any, counts: Any, out: Contest
) -> None:
    for board, suit in enumerate(suits):
        _list_board(
            rivers, board, own[suit][: counts[0][suit]], rival[suit][: counts[1][suit]], sizes[suit], out
        )


def list_contest(deal: Deal, own: Seating, rival: Seating, *, showdowns: bool) -> Contest:
    """List the rivers that are played, and with ``showdowns`` the others too."""
    end = len(deal.suits) - len(deal.showdowns) * (not showdowns)
    suits, counts = deal.suits[deal.n_exact : end], (own.counts, rival.counts)
    contest = Contest(
        np.zeros(rival.counts[suits].sum(), _ADDING),
        np.zeros(own.counts[suits].sum(), _READING),
        np.zeros((len(suits) + 1, 2), np.int64),
    )
    if len(suits):
        _list_boards(deal.rivers, suits, own.families, rival.families, rival.sizes, counts, contest)
    return contest


@inner
def _lists(contest: Contest, board: int) -> tuple[Records, Records]:
    starts = contest.starts
    return (
        contest.adding[starts[board, 0] : starts[board + 1, 0]],
        contest.reading[starts[board, 1] : starts[board + 1, 1]],
    )


@inner
def _add_up(adding: Records, arriving: Any, sums: Any) -> Any:
    total, at = splat(0), 1
    store(sums, 0, total)
    for entry in adding:
        reach = splat(entry.weight) * load(arriving, entry.hand)
        total += reach
        store(sums, at, total)
        store(sums, at + 1, load(sums, entry.high_before) + splat(entry.high_share) * reach)
        store(sums, at + 2, load(sums, entry.low_before) + splat(entry.low_share) * reach)
        at += 3
    return total


@inner
def _read(sums: Any, entry: Record, at: int) -> Any:
    """The rival's reach that shares no card with a hand. Its twin is taken off twice."""
    return load(sums, entry.sums[at]) - load(sums, entry.sums[at + 1]) - load(sums, entry.sums[at + 2])


@inner
def sweep_coarsely(
    contest: Contest, board: int, winning: Any, tying: Any, losing: Any, arriving: Any, sums: Any, worth: Any
) -> None:
    """Fill ``worth`` against one rival. The three payoffs are those of ``outcomes.coefficients``."""
    adding, reading = _lists(contest, board)
    total, tie = _add_up(adding, arriving, sums), tying + losing
    for hand in range(np.uint64(len(reading))):
        entry = reading[hand]
        value = losing * (total - load(sums, entry.sums[_MET + 1]) - load(sums, entry.sums[_MET + 2]))
        value += tie * (splat(entry.twin_share) * load(arriving, entry.twin))
        value += winning * _read(sums, entry, _BEATEN) + tying * _read(sums, entry, _NOT_LOST)
        store(worth, hand, splat(entry.weight) * value)


@inner
def _hold(adding: Records, arriving: Any, held: Any) -> Any:
    """Add up a rival's reach in all, and by the label of a card."""
    total = splat(0)
    for label in range(N_LABELS):
        store(held, label, total)
    for entry in adding:
        reach = splat(entry.weight) * load(arriving, entry.hand)
        total += reach
        store(held, entry.high, load(held, entry.high) + splat(entry.high_share) * reach)
        store(held, entry.low, load(held, entry.low) + splat(entry.low_share) * reach)
    return total + splat(_LEAST)


@inner
def _weigh(adding: Records, arriving: Any, held: Any, others: Any) -> None:
    """Weigh a rival's reach by the share of the other's that it misses."""
    each = splat(1) / others
    for entry in adding:
        missed = each * (others - load(held, entry.high) - load(held, entry.low))
        reach = larger(missed, splat(_LEAST_SHARE)) * load(arriving, entry.hand)
        store(arriving, entry.hand, larger(reach, splat(_LEAST)))


@inner
def _by_outcome(entry: Record, arriving: Any, sums: Any) -> tuple[Any, ...]:
    """Return the rival's reach that a hand loses to, ties and beats."""
    beaten, not_lost = _read(sums, entry, _BEATEN), _read(sums, entry, _NOT_LOST)
    twin = splat(entry.twin_share) * load(arriving, entry.twin)
    return _read(sums, entry, _MET) - not_lost, not_lost + twin - beaten, beaten


@inner
def paid(payoffs: Any, first: int, second: tuple[Any, ...]) -> Any:
    """The worth of an outcome against the first rival, given the second's reach by outcome."""
    some = load(payoffs, 3 * first + LOSE) * second[LOSE] + load(payoffs, 3 * first + TIE) * second[TIE]
    return some + load(payoffs, 3 * first + WIN) * second[WIN]


@kernel(_nrt=False)
def sweep_two_coarsely(
    contests: tuple[Contest, Contest], board: int, payoffs: Any, arriving: Any, sums: Any, worth: Any
) -> None:
    """Fill ``worth`` against two rivals, whose cards clash only on average, as in the rough sweep.

    ``arriving`` and ``sums`` are pairs, one for each rival. Either is as likely to have the better hand.
    """
    (firsts, reading), (seconds, also_reading) = _lists(contests[0], board), _lists(contests[1], board)
    ones, others = _hold(firsts, arriving[0], sums[0]), _hold(seconds, arriving[1], sums[1])
    _weigh(firsts, arriving[0], sums[1], others)
    _weigh(seconds, arriving[1], sums[0], ones)
    # Both ranges have been weighed by the chance that they miss each other, which should count once.
    once = ones / (_add_up(firsts, arriving[0], sums[0]) + splat(_LEAST))
    _add_up(seconds, arriving[1], sums[1])
    for both, order in ((4 * LOSE, BOTH_BETTER), (4 * WIN, BOTH_WORSE)):
        either = splat(0.5) * (load(payoffs, order) + load(payoffs, order + 1))
        store(payoffs, both, load(payoffs, both) + either)
    for hand in range(np.uint64(len(reading))):
        met = _by_outcome(reading[hand], arriving[0], sums[0])
        also = _by_outcome(also_reading[hand], arriving[1], sums[1])
        value = met[LOSE] * paid(payoffs, LOSE, also) + met[TIE] * paid(payoffs, TIE, also)
        value += met[WIN] * paid(payoffs, WIN, also)
        store(worth, hand, splat(reading[hand].weight) * once * value)
