"""What a player's rates are held against: sound play where it is known, and the best group that there is."""

from dataclasses import dataclass
from typing import NamedTuple

import polars as pl
from scipy.special import betainc

from tellwise.analysis.players.sound_play import professional_rates, sound_rates
from tellwise.analysis.stats.definitions import INDEX
from tellwise.analysis.stats.groups import (
    POOL,
    REGULARS,
    SOUND,
    WINNERS,
    Group,
    find_group,
    keys_of,
    player_groups,
)
from tellwise.analysis.stats.pool import Comparison
from tellwise.analysis.stats.rows import NET, Totals
from tellwise.analysis.stats.store import counts_of
from tellwise.analysis.stats.summary import compared
from tellwise.game.hand import POSITIONS, Player
from tellwise.library.filter import StatFilter, on_play
from tellwise.library.library import Library

SOUND_PLAY, PROFESSIONALS = "sound play", "professionals"

_FEWEST_MEMBERS, _FEWEST_HANDS = 5, 1000
_FEWEST_CHANCES = 10
_SOLVER_CHANCES = (
    2000.0  # the solver's rates are for other sizes and ranges than were met: a point either way
)
_BESIDE_A_GROUP = 500  # chances of the professionals: fewer would only blur what good players here show
_DEFENCE, _BY_CHANCE = "fold_to_steal", 0.025
_MOSTLY_HEADS_UP = 0.4  # the share of flops that a player of the pool wins


@dataclass(frozen=True, slots=True)
class Baseline:
    """A rate that a tendency is held against."""

    title: str
    """Such as ``sound play`` or ``winners``."""
    rate: float
    chances: float
    """The number of chances that it is as sure as."""


class Baselines(NamedTuple):
    group: Group | None
    """The group among them."""
    comparison: Comparison | None
    """With that group."""
    solved: dict[str, Baseline]
    solver_alone: bool = False
    """Where the solver has a rate, the group's is left out."""

    def of(self, key: str) -> tuple[Baseline, ...]:
        found = [self.solved[key]] if key in self.solved else []
        alone = self.solver_alone and found and found[0].title == SOUND_PLAY
        if self.group and self.comparison and not alone:
            rate, chances = self.comparison.pool[INDEX[key]], self.comparison.pool_chances[INDEX[key]]
            found.append(Baseline(self.group.title, float(rate), float(chances)))
        return tuple(each for each in found if each.chances >= _FEWEST_CHANCES)


def baselines_for(
    library: Library, who: Player | Group, where: StatFilter, against: str | None, *, hero: bool
) -> Baselines:
    """``against`` is a group's name or ``SOUND``; by default, sound play and the best group together."""
    counts, sound_only = counts_of(library), (against or "").strip().lower() in (SOUND, SOUND_PLAY)
    if against and not sound_only:
        asked = find_group(library, against, where=where)
        return Baselines(asked, compared(counts, who, where, asked), {})
    group = None if sound_only else _best_group(library, who, where)
    beside = compared(counts, who, where, group) if group else None
    solved = {}
    if not on_play(where):
        totals = (
            counts.totals(who, where) if isinstance(who, Player) else counts.pool_totals(where, keys_of(who))
        )
        rates = sound_rates(totals)
        solved = {key: Baseline(SOUND_PLAY, rate, _SOLVER_CHANCES) for key, rate in rates.items()}
        if (
            beside
            and 0 < beside.pool[INDEX[_DEFENCE]] < rates.get(_DEFENCE, 0)
            and _gives_up_big_blind(totals)
        ):
            del solved[_DEFENCE]
        if _mostly_heads_up(compared(counts, who, where)):
            fewest = _BESIDE_A_GROUP if group and group.name != POOL else 0
            solved |= {
                key: Baseline(PROFESSIONALS, *each)
                for key, each in professional_rates(totals).items()
                if each[1] >= fewest
            }
    # What the whole pool gets wrong is on its own page, not each opponent's. It is no excuse for the user.
    solver_alone = hero and group is not None and group.name == POOL
    return Baselines(group, beside, solved, solver_alone)


def _best_group(library: Library, who: Player | Group, where: StatFilter) -> Group | None:
    """Winners, else regulars, else the pool: the first that has enough hands in the same games."""
    if isinstance(who, Group) and who.name in (WINNERS, REGULARS):
        return None
    groups = {group.name: group for group in player_groups(library, where=where)}
    for group in (groups[WINNERS], groups[REGULARS]):
        if len(set(group.members) - {who}) < _FEWEST_MEMBERS:
            continue
        if compared(counts_of(library), who, where, group).pool_chances[NET] >= _FEWEST_HANDS:
            return group
    return None if isinstance(who, Group) and who.name == POOL else groups[POOL]


def _gives_up_big_blind(totals: Totals) -> bool:
    """Sound play folds far more in the small blind, so its rate over both blinds is no excuse for this."""
    big_blind = totals.where(pl.col("position") == POSITIONS.index("BB"))
    folds, chances = big_blind.sums[:, :, INDEX[_DEFENCE]].sum(axis=0)
    rate = sound_rates(big_blind).get(_DEFENCE)
    return bool(rate and folds and betainc(folds, chances - folds + 1, rate) < _BY_CHANCE)


def _mostly_heads_up(comparison: Comparison) -> bool:
    """The professionals' pots were, and in others it is right to fold more and to bet less."""
    column = INDEX["wwsf"]
    if comparison.pool_chances[column]:
        return bool(comparison.pool[column] >= _MOSTLY_HEADS_UP)
    return bool(comparison.counts[column] >= _MOSTLY_HEADS_UP * comparison.chances[column])
