"""A player's statistics at each stack depth, since short stacks are another game."""

import math
from dataclasses import dataclass, replace
from itertools import pairwise

from tellwise.analysis.stats.groups import Group, keys_of
from tellwise.analysis.stats.store import counts_of
from tellwise.analysis.stats.summary import PlayerStats, of_one_kind, player_stats
from tellwise.game.hand import Player
from tellwise.library.filter import EVERY_HAND, StatFilter, on_play
from tellwise.library.library import Library

DEPTH_STATS = ("vpip", "pfr", "steal", "open_shove", "three_bet", "reshove", "call_shove", "fold_to_steal")
"""The statistics that depth changes most."""

_EDGES = (0, 10, 15, 25, 40, 80, math.inf)
_JUST_OVER = 1e-6


@dataclass(frozen=True, slots=True, kw_only=True)
class DepthStats:
    label: str
    stack_bb: tuple[float, float | None]
    """The least and the most effective stack in big blinds, both included. None for no limit."""
    stats: PlayerStats


def stats_by_depth(
    library: Library, player: Player | Group | str | None, *, where: StatFilter = EVERY_HAND
) -> list[DepthStats]:
    """Split ``player_stats`` by effective stack, the shortest first. Depths without hands are left out.

    Each is compared with the pool at the same depth.
    """
    where, bands = of_one_kind(library, player, where), {}
    for below, top in pairwise(_EDGES):
        low, high = max(below and below + _JUST_OVER, where.stack_bb[0]), min(top, where.stack_bb[1])
        if low <= high:
            label = f"over {below}" if top == math.inf else f"{below} to {top}" if below else f"up to {top}"
            bands[label] = replace(where, stack_bb=(low, high))
    # Else each depth would read the whole library.
    counts_of(library).sum_everyone([on_play(each) or EVERY_HAND for each in bands.values()])
    if player is None or isinstance(player, Group):
        counts_of(library).sum_everyone(
            [replace(each, positions=()) for each in bands.values()], keys_of(player)
        )
    found = []
    for label, each in bands.items():
        if (stats := player_stats(library, player, where=each)).hands:
            low, high = each.stack_bb
            found.append(
                DepthStats(label=label, stack_bb=(low, None if high == math.inf else high), stats=stats)
            )
    return found
