"""A decision as numbers: the public state, the board, and what earlier hands say of the players."""

import math

import numpy as np
from numpy.typing import NDArray

from tellwise.features.betting import last_aggressor, main_rival
from tellwise.features.board import TEXTURE
from tellwise.features.habits import (
    MEMORIES,
    SHOWN,
    WELL_SEEN,
    Reads,
    decisions_seen,
    log_ratio,
    newcomers_ratio,
    pace_at,
    pool_chances,
    shown_difference,
    shrunk_ratio,
    size_chance,
    splits_of,
)
from tellwise.features.sizes import N_SIZES
from tellwise.features.spots import (
    FACING_RAISE,
    FLOP_FACING,
    GROUP_OF_SPOT,
    GROUPS,
    PHASES,
    size_group_of,
    spot_of,
    variant_of,
)
from tellwise.game.batch import Record
from tellwise.game.hand import Street, Structure
from tellwise.game.rules import NOBODY, call_price, can_raise, deepest_rival, is_live
from tellwise.jit import as_int, kernel

_N_GROUPS, _N_PHASES, _N_SHOWN, _N_TEXTURE = len(GROUPS), len(PHASES), len(SHOWN), len(TEXTURE)
_N_RECENT = _N_PHASES * len(MEMORIES)
_BLUFF = SHOWN.index("bluff")
_MAX_DEPTH = 400.0  # big blinds; deeper stacks, and unknown ones, play alike
_USUAL_LEVEL, _USUAL_TABLE_DEPTH = 6.0, 35.0

# A model file names its inputs. So one may be added, but a name must keep its meaning.
_WIDTHS = {
    **dict.fromkeys(
        ("pot_limit", "tournament", "fast_fold", "seats", "heads_up", "dead_money", "straddled"), 1
    ),
    "street": 4,
    **dict.fromkeys(("seats_behind", "button", "cutoff", "small_blind", "big_blind", "posted"), 1),
    **dict.fromkeys(("live", "two_live", "live_behind", "in_position", "first", "waiting", "closing"), 1),
    **dict.fromkeys(("facing", "can_raise", "pot_odds", "price", "price_of_stack", "pot", "invested"), 1),
    **dict.fromkeys(("stack", "effective_stack", "stack_to_pot", "committed", "all_ins"), 1),
    **dict.fromkeys(("depth", "topped_up", "short", "rival_depth"), 1),
    **dict.fromkeys(("level", "table_depth", "depth_of_table", "covered"), 1),  # 0 in cash games
    **dict.fromkeys(("callers", "checks", "limpers", "first_share", "overbet", "leading", "leader_waits"), 1),
    **dict.fromkeys(("rival_behind", "rival_seats_behind", "rival_blind", "rival_leading"), 1),
    # These run over the current street, the one before, and the preflop.
    **dict.fromkeys(("raised", "reraised", "raised_more", "last_share", "aggressor"), 3),
    **dict.fromkeys(
        ("own_checks", "own_calls", "own_raises", "rival_checks", "rival_calls", "rival_raises"), 3
    ),
    **dict.fromkeys(("flop_bets", "flop_own_raises", "flop_rival_raises"), 1),  # on the river
    "texture": _N_TEXTURE,
    "pool": 2,  # its log odds of folding and of raising
    # A lean is a ``log_ratio``, and facets are a group's splits. They come in threes: fold, call and raise.
    **dict.fromkeys(("spot_lean", "group_lean"), 3),
    **dict.fromkeys(("spot_seen", "hands", "pace", "last_net", "recent_net", "full_stack"), 1),
    "own_chances": 3,  # the pool's, moved by the player's habit in the spot
    "facets": 3 * 4,  # against the player's own habit in the whole group
    "groups": 3 * _N_GROUPS,
    "phases": 3 * _N_PHASES,
    "recent": 3 * _N_RECENT,
    "sizes": N_SIZES,
    "shown": _N_SHOWN,
    **dict.fromkeys(("rival_hands", "rival_pace", "rival_bluffs"), 1),
    **dict.fromkeys(("rival_phases", "field_phases"), 3 * _N_PHASES),
    **dict.fromkeys(("rival_defence", "field_defence"), 3),
}
INPUT_NAMES = tuple(
    f"{name}_{index}" if width > 1 else name for name, width in _WIDTHS.items() for index in range(width)
)
N_INPUTS = len(INPUT_NAMES)
_NAMED = np.dtype(
    [(name, "f4", (width,) if width > 1 else ()) for name, width in _WIDTHS.items()], align=True
)


@kernel(fastmath=True)
def _fill_table(x: Record, betting: Record, rival: int) -> None:
    state = betting.state
    seat, n_seats, big_blind = state.actor, state.n_seats, state.big_blind
    live = behind = waiting = all_ins = dead = 0
    x.straddled = 0
    for other in range(n_seats):
        dead += state.dead[other]
        if betting.posted[other] > 1:
            x.straddled = 1
        if other != seat and is_live(state, other):
            live += 1
            behind += other > seat
            all_ins += state.stack[other] == 0
            waiting += (state.waiting >> other) & 1 and state.stack[other] > 0
    x.pot_limit = state.structure == Structure.POT_LIMIT
    x.tournament, x.fast_fold = betting.tournament, betting.fast_fold
    x.seats, x.heads_up, x.dead_money = math.log(n_seats), n_seats == 2, math.log1p(dead / big_blind)
    for street in range(4):
        x.street[street] = state.street == street
    x.seats_behind = math.log(n_seats - seat)
    x.button, x.cutoff = seat == n_seats - 1, seat == n_seats - 2 and seat > 1
    x.small_blind, x.big_blind = 0 < betting.posted[seat] < 1, betting.posted[seat] >= 1 and seat < 2
    x.posted = betting.posted[seat] >= 1 and seat >= 2
    x.live, x.two_live, x.live_behind = math.log(live), live == 1, math.log1p(behind)
    x.in_position, x.first, x.waiting, x.closing = (
        behind == 0,
        behind == live,
        math.log1p(waiting),
        waiting == 0,
    )
    x.all_ins = all_ins / live
    x.rival_behind, x.rival_seats_behind = rival > seat, math.log(n_seats - rival)
    x.rival_blind = betting.posted[rival] > 0


@kernel(fastmath=True)
def _fill_money(x: Record, betting: Record, rival: int) -> None:
    state = betting.state
    seat, big_blind, price = state.actor, float(state.big_blind), call_price(state)
    stack = min(state.stack[seat], max(price, _MAX_DEPTH * big_blind))
    effective = min(stack, deepest_rival(state, seat) - state.street_bet[seat])
    pot = state.pot  # less what the actor is too short to win
    for other in range(state.n_seats):
        pot -= max(0, state.street_bet[other] - state.street_bet[seat] - state.stack[seat])
    against_rival = min(stack, state.stack[rival] + state.street_bet[rival] - state.street_bet[seat])
    x.facing, x.can_raise = price > 0, can_raise(state)
    x.pot_odds, x.price = price / max(1, pot + price), math.log1p(price / big_blind)
    x.price_of_stack = price / effective
    x.pot, x.invested = math.log1p(pot / big_blind), math.log1p(state.wagered[seat] / big_blind)
    x.stack, x.effective_stack = math.log1p(stack / big_blind), math.log1p(effective / big_blind)
    x.stack_to_pot = math.log(0.1 + max(0, against_rival - price) / max(1, pot + price))
    x.committed = state.wagered[seat] / (state.wagered[seat] + effective)
    depth = betting.depth[seat]
    x.depth, x.topped_up, x.short = math.log1p(min(depth, _MAX_DEPTH)), depth == 100, depth < 95
    x.rival_depth = math.log1p(min(betting.depth[rival], _MAX_DEPTH))


@kernel(fastmath=True)
def _fill_stage(x: Record, betting: Record) -> None:
    """How far a tournament has come, and how the actor's stack stands among the table's."""
    n_seats, own = betting.state.n_seats, min(betting.depth[betting.state.actor], _MAX_DEPTH)
    mean = covered = 0.0
    for seat in range(n_seats):
        depth = min(betting.depth[seat], _MAX_DEPTH)
        mean += depth / n_seats
        covered += np.sign(own - depth) / (n_seats - 1)
    x.level = math.log(betting.level / _USUAL_LEVEL) if betting.level > 0 else 0
    x.table_depth, x.depth_of_table = math.log(mean / _USUAL_TABLE_DEPTH), math.log((own + 1) / (mean + 1))
    x.covered = covered


@kernel(fastmath=True)
def _fill_lines(x: Record, betting: Record, rival: int) -> None:
    state = betting.state
    seat, now = state.actor, state.street
    for index, street in enumerate((now, now - 1, 0 if now else -1)):
        seen = street >= 0
        street = max(0, street)
        n_raises = seen * betting.n_raises[street]
        x.raised[index], x.reraised[index], x.raised_more[index] = n_raises > 0, n_raises > 1, n_raises > 2
        x.last_share[index] = seen * math.log1p(2 * min(8.0, betting.last_share[street]))
        x.aggressor[index] = seen and betting.aggressor[street] == seat
        x.own_checks[index] = seen * betting.checks[street, seat]
        x.own_calls[index] = seen * betting.calls[street, seat]
        x.own_raises[index] = seen * betting.raises[street, seat]
        x.rival_checks[index] = seen * betting.checks[street, rival]
        x.rival_calls[index] = seen * betting.calls[street, rival]
        x.rival_raises[index] = seen * betting.raises[street, rival]
    river = now == Street.RIVER
    x.flop_bets = river * betting.n_raises[1]
    x.flop_own_raises, x.flop_rival_raises = river * betting.raises[1, seat], river * betting.raises[1, rival]
    x.callers, x.checks, x.limpers = (
        math.log1p(betting.n_callers),
        math.log1p(betting.n_checks),
        math.log1p(betting.n_limpers),
    )
    x.first_share = math.log1p(2 * min(8.0, betting.first_share[now]))
    x.overbet = betting.last_share[now] > 1.1
    leader = last_aggressor(betting, now - 1)
    x.leading, x.rival_leading = leader == seat, leader == rival
    x.leader_waits = leader != NOBODY and leader != seat and (state.waiting >> leader) & 1 == 1


@kernel(fastmath=True)
def _add_log_ratios(
    out: NDArray[np.float32],
    own: NDArray[np.float32],
    newcomers: NDArray[np.float32],
    first: int,
    weight: float,
) -> None:
    for index in range(len(out) // 3):
        for choice in range(3):
            prior = newcomers_ratio(newcomers, first + index, choice)
            out[3 * index + choice] += weight * log_ratio(own, first + index, choice, prior)


@kernel(fastmath=True)
def _fill_shrunk_ratios(
    x: Record, betting: Record, player: Record, spot: int, usual: tuple[float, float, float]
) -> None:
    splits, total = splits_of(betting, GROUP_OF_SPOT[spot]), 0.0
    for choice in range(3):
        in_group = math.exp(x.group_lean[choice])
        x.own_chances[choice] = usual[choice] * shrunk_ratio(player.spots, spot, choice, in_group)
        total += x.own_chances[choice]
        for index, row in enumerate(splits):
            x.facets[3 * index + choice] = math.log(
                shrunk_ratio(player.splits, row, choice, in_group) / in_group
            )
    for choice in range(3):
        x.own_chances[choice] = math.log(x.own_chances[choice] / total + 0.01)


@kernel(fastmath=True)
def _fill_player(x: Record, betting: Record, player: Record, pool: Record, time: int) -> None:
    spot, zero = spot_of(betting), as_int(0)
    fold, raise_ = pool_chances(pool, spot, variant_of(betting))
    x.pool[0], x.pool[1] = (
        math.log((fold + 0.02) / (1.02 - fold)),
        math.log((raise_ + 0.02) / (1.02 - raise_)),
    )
    _add_log_ratios(x.spot_lean, player.spots, pool.newcomers.spots, spot, 1.0)
    _add_log_ratios(x.group_lean, player.groups, pool.newcomers.groups, GROUP_OF_SPOT[spot], 1.0)
    _add_log_ratios(x.groups, player.groups, pool.newcomers.groups, zero, 1.0)
    _add_log_ratios(x.phases, player.phases, pool.newcomers.phases, zero, 1.0)
    _fill_shrunk_ratios(x, betting, player, spot, (fold, 1 - fold - raise_, raise_))
    for row in range(_N_RECENT):
        for choice in range(3):
            x.recent[3 * row + choice] = log_ratio(player.recent, row, choice, 1.0)
    x.spot_seen = math.log1p(min(decisions_seen(player.spots, spot), 50))
    x.hands, x.pace = math.log1p(min(player.hands, WELL_SEEN)), math.log1p(pace_at(player, time))
    x.last_net, x.recent_net, x.full_stack = player.last_net, player.recent_net, player.full_stack
    group = size_group_of(betting)
    for size in range(N_SIZES):
        x.sizes[size] = math.log(size_chance(player, pool, group, size) + 0.01)
    for row in range(_N_SHOWN):
        x.shown[row] = shown_difference(player, pool, row)


@kernel(fastmath=True)
def fill_inputs(inputs: NDArray[np.float32], betting: Record, board: Record, reads: Reads) -> None:
    """Write the inputs for the actor of a ``BETTING``."""
    players, rows, pool, time = reads
    state, rival, zero = betting.state, main_rival(betting), as_int(0)
    for index in range(N_INPUTS):
        inputs[index] = 0
    x = inputs.view(_NAMED)[0]
    _fill_table(x, betting, rival)
    _fill_money(x, betting, rival)
    if betting.tournament:
        _fill_stage(x, betting)
    _fill_lines(x, betting, rival)
    for index in range(_N_TEXTURE):
        x.texture[index] = board.texture[index]
    _fill_player(x, betting, players[rows[state.actor]], pool, time)

    other = players[rows[rival]]
    defence = FLOP_FACING if state.street else FACING_RAISE
    x.rival_hands, x.rival_pace = math.log1p(min(other.hands, WELL_SEEN)), math.log1p(pace_at(other, time))
    x.rival_bluffs = shown_difference(other, pool, _BLUFF)
    _add_log_ratios(x.rival_phases, other.phases, pool.newcomers.phases, zero, 1.0)
    _add_log_ratios(x.rival_defence, other.groups, pool.newcomers.groups, defence, 1.0)
    weight = 1 / math.exp(x.live)
    for seat in range(state.n_seats):
        if seat != state.actor and is_live(state, seat):
            _add_log_ratios(x.field_phases, players[rows[seat]].phases, pool.newcomers.phases, zero, weight)
            _add_log_ratios(
                x.field_defence, players[rows[seat]].groups, pool.newcomers.groups, defence, weight
            )
