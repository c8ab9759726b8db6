"""What earlier hands say of a player and of their pool, kept as running sums.

A player's habit is how often they folded, called and raised, against their pool in the same situations.
That takes table size, position and price out of it. Sums fade with each new observation, at several
speeds, so that a change of style shows within tens of hands. Only what was public is counted.

The records also have room for a model's corrections, which ``models/policy/correction.py`` explains. Counting
leaves those at 0.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tellwise.cards.combos import COMBO_CLASS, COMBO_INDEX
from tellwise.features.betting import advance_recorded, begin_betting
from tellwise.features.board import read_board, slot_of
from tellwise.features.sizes import N_SIZES, NO_SIZE, size_of
from tellwise.features.spots import (
    FLOP_UNBET,
    GROUP_OF_SPOT,
    GROUPS,
    N_PRICES,
    N_SEATINGS,
    N_SPOTS,
    N_VARIANTS,
    PHASES,
    ROUGH_CHANCES,
    SIZE_GROUPS,
    price_of,
    seating_of,
    size_group_of,
    spot_of,
    variant_of,
)
from tellwise.features.starting_hands import PERCENTILE
from tellwise.game.batch import NO_TIME, Record, Records
from tellwise.game.hand import BOARD_SIZE, Move, Street
from tellwise.game.play import CALL, CHOICE_OF_MOVE, FOLD, RAISE
from tellwise.jit import as_bool, as_int, kernel

NOBODY_KNOWN = 0
"""The row of habits that stays blank: anonymous players have it."""
DISCARD = 1
"""The row that takes what anonymous players do, and is never read."""

MEMORIES = np.array([2.0, 10.0, 50.0])
"""In decisions, for the recent habits."""
N_SPLITS = N_SEATINGS + N_PRICES + 2
"""A group's habit is also kept by seating, by price, and for about its last 10 and 50 decisions."""
SHOWN = ("preflop_call", "preflop_raise", "check", "call", "bet", "bluff", "trap")
"""Of hands shown down: mean strength by action; the share of weak bets, and of strong hands not bet."""
_PREFLOP_CALL, _CHECK, _BET, _BLUFF, _TRAP = map(
    SHOWN.index, ("preflop_call", "check", "bet", "bluff", "trap")
)

WELL_SEEN = 300
"""Past so many hands, a player's count of them would only tell a model the date."""
N_SHIFTS = N_SPOTS + 2 * len(PHASES)
"""A player's correction has a row for each spot, then one for each phase without and with a bet to call."""
N_TERMS = 64
"""Of the pool's correction of one logit."""
PLAYER_CORRECTION, POOL_CORRECTION = ("shifts", "evidence"), ("correction", "covariance", "variety")

_PLAYER_FADE, _POOL_FADE, _SIZE_FADE = 0.999, 0.9995, 0.98
_SPLIT_FADES = (_PLAYER_FADE, _PLAYER_FADE, 0.9, 0.98)
_POOL_PRIOR = 10.0  # observations' worth of the coarser estimate
_PLAYER_PRIOR = 2.0  # expected choices' worth of the belief that a player is like other newcomers
_OWN_PRIOR = 6.0  # and of the belief that they play a spot as they do those like it
_NEWCOMER_HANDS = 30
_SEATS_REMEMBERED = 5000
_MINUTE = 60e6

# A habit is a row: how often each choice was made, then how often the pool would have made it.
_EXPECTED, _WIDTH = 3, 6
_COUNT, _TOTAL = 0, 1  # the columns of a mean
_N_RECENT = len(MEMORIES)
_LASTING = [
    ("spots", "f4", (N_SPOTS, _WIDTH)),
    ("groups", "f4", (len(GROUPS), _WIDTH)),
    ("phases", "f4", (len(PHASES), _WIDTH)),
]
HABITS = np.dtype(
    [
        ("last_time", "i8"),
        ("hands", "f4"),
        ("pace", "f4"),  # hands in about the last ten minutes, which tells how many tables they play
        ("last_net", "f4"),  # results in big blinds, compressed
        ("recent_net", "f4"),
        ("full_stack", "f4"),  # recent share of hands begun with 100 big blinds or more
        *_LASTING,
        ("splits", "f4", (len(GROUPS) * N_SPLITS, _WIDTH)),
        ("recent", "f4", (len(PHASES) * _N_RECENT, _WIDTH)),
        ("sizes", "f4", (len(SIZE_GROUPS), N_SIZES)),
        ("shown", "f4", (len(SHOWN), 2)),
        ("shifts", "f4", (N_SHIFTS, 2)),  # of the logits of folding and of raising
        (
            "evidence",
            "f4",
            (N_SHIFTS, 4),
        ),  # the information on each, then that times its estimate
    ],
    align=True,
)
POOL = np.dtype(
    [
        ("spots", "f4", (N_SPOTS, 3)),
        ("variants", "f4", (N_SPOTS * N_VARIANTS, 3)),
        ("sizes", "f4", (len(SIZE_GROUPS), N_SIZES)),
        ("shown", "f4", (len(SHOWN), 2)),
        # Where regulars have names, a stranger is looser than the pool; where nobody has, they are the pool.
        ("newcomers", _LASTING),
        ("seats", "f8"),  # all that were ever dealt in, and their decisions in each spot
        ("visits", "f8", (N_SPOTS,)),
        # Means over the latest of those seats. Hands and pace are averaged as the inputs have them, in logs.
        *((name, "f4") for name in ("log_hands", "log_pace", "full_stack")),
        ("correction", "f4", (len(PHASES), 2 * N_TERMS)),
        ("covariance", "f4", (len(PHASES), 2 * N_TERMS, 2 * N_TERMS)),
        ("variety", "f4", (N_SHIFTS - N_SPOTS, 2)),  # the variance of its players' shifts for a whole phase
    ],
    align=True,
)


class Reads(NamedTuple):
    """All that the model is told about the players of one hand. Kernels take it as it is."""

    habits: Records
    rows: NDArray[np.int64]
    """``habits[rows[seat]]`` are a seat's ``HABITS``."""
    pool: Record
    time: int
    """When the hand began, as in a ``HAND``."""

    def hands_seen(self, seat: int) -> int:
        return int(self.habits["hands"][self.rows[seat]])

    def with_habits(self, seat: int, habits: Record) -> "Reads":
        """Return the reads with another player in a seat."""
        own = self._own_copy()
        own.habits[seat] = habits
        return own

    def like_the_pool(self, *, keep: int | None = None) -> "Reads":
        """Return the reads with the pool's typical player in every seat but ``keep``."""
        own = self._own_copy()
        own.habits[:] = _typical_player(self.pool, self.time)
        if keep is not None:
            own.habits[keep] = self.habits[self.rows[keep]]
        return own

    def _own_copy(self) -> "Reads":
        return self._replace(habits=self.habits.take(self.rows), rows=np.arange(len(self.rows)))


def _typical_player(pool: Record, time: int) -> Record:
    """Return ``HABITS`` with the pool's usual hands, pace and stack, and just the pool's choices."""
    player = np.zeros(1, HABITS)[0]
    player["hands"], player["pace"] = np.expm1(pool["log_hands"]), np.expm1(pool["log_pace"])
    player["full_stack"], player["last_time"] = pool["full_stack"], max(0, time)
    shares = pool["spots"] / pool["spots"].sum(axis=1, keepdims=True).clip(1e-6)
    player["spots"] = np.tile(shares * pool["visits"][:, None] / max(1, pool["seats"]) * player["hands"], 2)
    np.add.at(player["groups"], GROUP_OF_SPOT, player["spots"])
    np.add.at(player["phases"], (GROUP_OF_SPOT >= FLOP_UNBET).astype(int), player["spots"])
    return player


@kernel
def pool_chances(pool: Record, spot: int, variant: int) -> tuple[float, float]:
    """Return how often the pool folds and raises here, each count shrunk to the next coarser one."""
    coarse, fine, row = pool.spots, pool.variants, spot * N_VARIANTS + variant
    n_coarse = coarse[spot, FOLD] + coarse[spot, CALL] + coarse[spot, RAISE] + _POOL_PRIOR
    n_fine = fine[row, FOLD] + fine[row, CALL] + fine[row, RAISE] + _POOL_PRIOR
    fold = (coarse[spot, FOLD] + _POOL_PRIOR * ROUGH_CHANCES[spot, FOLD]) / n_coarse
    raise_ = (coarse[spot, RAISE] + _POOL_PRIOR * ROUGH_CHANCES[spot, RAISE]) / n_coarse
    return (fine[row, FOLD] + _POOL_PRIOR * fold) / n_fine, (fine[row, RAISE] + _POOL_PRIOR * raise_) / n_fine


@kernel
def splits_of(betting: Record, group: int) -> tuple[int, int, int, int]:
    """Return the rows of ``splits`` that the actor's decision belongs to."""
    first = group * N_SPLITS
    lately = first + N_SEATINGS + N_PRICES
    return first + seating_of(betting), first + N_SEATINGS + price_of(betting), lately, lately + 1


@kernel(fastmath=True, inline="always")
def log_ratio(own: NDArray[np.float32], row: int, choice: int, prior: float) -> float:
    """Return the log of a choice's count over the pool's expected count, a ratio shrunk to ``prior``."""
    return math.log(
        (own[row, choice] + _PLAYER_PRIOR * prior) / (own[row, _EXPECTED + choice] + _PLAYER_PRIOR)
    )


@kernel(fastmath=True, inline="always")
def shrunk_ratio(own: NDArray[np.float32], row: int, choice: int, coarser: float) -> float:
    """Return a choice's count over the pool's expected count, shrunk to the player's ``coarser`` ratio."""
    return (own[row, choice] + _OWN_PRIOR * coarser) / (own[row, _EXPECTED + choice] + _OWN_PRIOR)


@kernel(fastmath=True, inline="always")
def newcomers_ratio(newcomers: NDArray[np.float32], row: int, choice: int) -> float:
    return (newcomers[row, choice] + _POOL_PRIOR) / (newcomers[row, _EXPECTED + choice] + _POOL_PRIOR)


@kernel
def decisions_seen(habits: NDArray[np.float32], row: int) -> float:
    return habits[row, FOLD] + habits[row, CALL] + habits[row, RAISE]


@kernel
def shown_difference(player: Record, pool: Record, row: int) -> float:
    """Return one of ``SHOWN`` for the player less the pool's, shrunk to 0."""
    usual = (pool.shown[row, _TOTAL] + 0.5) / (pool.shown[row, _COUNT] + 1)
    return (player.shown[row, _TOTAL] - usual * player.shown[row, _COUNT]) / (player.shown[row, _COUNT] + 6)


@kernel
def size_chance(player: Record, pool: Record, group: int, size: int) -> float:
    """Return how often the player has lately used a size, shrunk to the pool."""
    n_own, n_pool = 2.0, float(N_SIZES)
    for each in range(N_SIZES):
        n_own += player.sizes[group, each]
        n_pool += pool.sizes[group, each]
    return (player.sizes[group, size] + 2 * (pool.sizes[group, size] + 1) / n_pool) / n_own


@kernel
def _add_habit(
    habits: NDArray[np.float32], row: int, fade: float, choice: int, usual: tuple[float, float]
) -> None:
    for column in range(_WIDTH):
        habits[row, column] *= fade
    habits[row, choice] += 1
    habits[row, _EXPECTED + FOLD] += usual[0]
    habits[row, _EXPECTED + CALL] += 1 - usual[0] - usual[1]
    habits[row, _EXPECTED + RAISE] += usual[1]


@kernel
def _add_count(counts: NDArray[np.float32], row: int, fade: float, column: int) -> None:
    for each in range(counts.shape[1]):
        counts[row, each] *= fade
    counts[row, column] += 1


@kernel
def _add_shown(player: Record, pool: Record, row: int, value: float) -> None:
    _add_count(player.shown, row, _PLAYER_FADE, _COUNT)
    _add_count(pool.shown, row, _POOL_FADE, _COUNT)
    player.shown[row, _TOTAL] += value
    pool.shown[row, _TOTAL] += value


@kernel
def _learn_decision(player: Record, pool: Record, betting: Record, action: Record) -> None:
    choice, spot, variant = CHOICE_OF_MOVE[action.move], spot_of(betting), variant_of(betting)
    usual, phase = pool_chances(pool, spot, variant), min(1, betting.state.street)
    _add_habit(player.spots, spot, _PLAYER_FADE, choice, usual)
    _add_habit(player.groups, GROUP_OF_SPOT[spot], _PLAYER_FADE, choice, usual)
    _add_habit(player.phases, phase, _PLAYER_FADE, choice, usual)
    for index, row in enumerate(splits_of(betting, GROUP_OF_SPOT[spot])):
        _add_habit(player.splits, row, _SPLIT_FADES[index], choice, usual)
    if player.hands < _NEWCOMER_HANDS:
        _add_habit(pool.newcomers.spots, spot, _PLAYER_FADE, choice, usual)
        _add_habit(pool.newcomers.groups, GROUP_OF_SPOT[spot], _PLAYER_FADE, choice, usual)
        _add_habit(pool.newcomers.phases, phase, _PLAYER_FADE, choice, usual)
    for speed in range(_N_RECENT):
        _add_habit(player.recent, phase * _N_RECENT + speed, 1 - 1 / MEMORIES[speed], choice, usual)
    pool.visits[spot] += 1
    _add_count(pool.spots, spot, _POOL_FADE, choice)
    _add_count(pool.variants, spot * N_VARIANTS + variant, _POOL_FADE, choice)
    size = size_of(betting.state, action.to) if choice == RAISE else NO_SIZE
    if size != NO_SIZE:
        _add_count(player.sizes, size_group_of(betting), _SIZE_FADE, size)
        _add_count(pool.sizes, size_group_of(betting), _POOL_FADE, size)


@kernel
def _learn_shown(player: Record, pool: Record, board: Record, combo: int, move: int) -> None:
    aggressive = CHOICE_OF_MOVE[move] == RAISE
    if board.n_cards == 0:
        if move != Move.CHECK:
            _add_shown(player, pool, _PREFLOP_CALL + aggressive, np.float64(PERCENTILE[COMBO_CLASS[combo]]))
        return
    strength = np.float64(board.played_strength[slot_of(board, combo)])
    _add_shown(player, pool, _BET if aggressive else _CHECK + (move == Move.CALL), strength)
    if aggressive:
        _add_shown(player, pool, _BLUFF, np.float64(strength < 0.5))
    if strength > 0.85:
        _add_shown(player, pool, _TRAP, np.float64(not aggressive))


@kernel
def pace_at(player: Record, time: int) -> float:
    """Return the player's ``pace`` at the start of a hand. One without a time follows right on their last."""
    if player.hands == 0 or player.last_time == NO_TIME:
        return 0.0
    return player.pace * math.exp(min(0, player.last_time - time) / (10 * _MINUTE))


@kernel
def _learn_seat(player: Record, pool: Record, time: int) -> None:
    pool.seats += 1
    share = 1 / min(pool.seats, _SEATS_REMEMBERED)
    pool.log_hands += share * (math.log1p(min(player.hands, WELL_SEEN)) - pool.log_hands)
    pool.log_pace += share * (math.log1p(pace_at(player, time)) - pool.log_pace)
    pool.full_stack += share * (player.full_stack - pool.full_stack)


@kernel
def _learn_result(player: Record, hand: Record, seat: Record) -> None:
    net = math.asinh((seat.won + seat.side_money - seat.put_in) / hand.big_blind / 5)
    player.pace, player.last_time = pace_at(player, hand.time) + 1, hand.time
    player.hands += 1
    player.last_net, player.recent_net = net, 0.9 * player.recent_net + net
    player.full_stack += ((seat.stack >= 100 * hand.big_blind) - player.full_stack) / min(player.hands, 100)


@kernel
def learn_hand(
    players: Records,
    rows: NDArray[np.int64],
    pool: Record,
    hand: Record,
    seats: Records,
    actions: Records,
    betting: Record,
    board: Record,
) -> None:
    """Add a finished hand to the ``HABITS`` at ``players[rows[seat]]`` and to their ``POOL``.

    ``betting`` and ``board`` are scratch.
    """
    begin_betting(betting, hand, seats)
    board.n_cards = board.mask = 0
    for index in range(len(actions)):
        action = actions[index]
        if action.move != Move.LEAVE:
            seat = seats[action.seat]
            player = players[rows[action.seat] if rows[action.seat] != NOBODY_KNOWN else DISCARD]
            _learn_decision(player, pool, betting, action)
            if seat.showdown and seat.shown and seat.cards[1] >= 0:
                if action.street != Street.PREFLOP and board.n_cards != BOARD_SIZE[action.street]:
                    read_board(board, hand.boards[0], BOARD_SIZE[action.street], as_bool(True))
                combo = as_int(COMBO_INDEX[seat.cards[0], seat.cards[1]])
                _learn_shown(player, pool, board, combo, as_int(action.move))
        advance_recorded(betting, action)
    for index in range(len(seats)):
        _learn_seat(players[rows[index]], pool, hand.time)
        if rows[index] != NOBODY_KNOWN:
            _learn_result(players[rows[index]], hand, seats[index])
