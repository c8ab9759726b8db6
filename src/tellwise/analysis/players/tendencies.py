"""Tendencies: the spots in which a player differs from the pool beyond chance, the most valuable first."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.special import betainc, logit

from tellwise.analysis.players.tendency_words import WORDS, Tip
from tellwise.analysis.stats.definitions import INDEX, STATS
from tellwise.analysis.stats.history import Occasion, chances_in, occasions
from tellwise.analysis.stats.pool import Comparison, Floats
from tellwise.analysis.stats.rows import NET
from tellwise.analysis.stats.store import Counts, counts_of
from tellwise.analysis.stats.summary import Stat, estimate, find
from tellwise.game.hand import Player
from tellwise.library.filter import EVERY_HAND, HandFilter
from tellwise.library.library import Library

FALSE_DISCOVERY_RATE = 0.05
VALUE_METHOD = (
    "The value is a rough guide: how often the spot comes up in 100 hands, times the gap to the pool, "
    "times a fifth of the pot in that spot."
)

_FEWEST_CHANCES = 10
_SMALLEST_GAP = 0.02
_SMALLEST_ODDS_RATIO = 1.25
_SHARE_OF_POT = 0.2
_LARGEST_POT = 100  # in big blinds, so that one wild hand does not set a value
_ENOUGH_HANDS = 500
_EXAMPLES = 5


@dataclass(frozen=True, slots=True, kw_only=True)
class Tendency:
    """One spot in which a player differs from the pool, and how to play against that."""

    key: str
    """The statistic, as a key of ``PlayerStats.stats``."""
    more: bool
    """They do it more than the pool, not less."""
    title: str
    sentence: str
    counter_play: str
    stat: Stat
    chances_per_100: float
    value_bb_per_100: float
    """A rough guide: ``chances_per_100``, times the gap to the pool, times a fifth of the pot there."""
    p_value: float
    examples: tuple[Occasion, ...]
    """The latest decisions that show it."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Tendencies:
    """A player's tendencies, the most valuable first."""

    player: Player
    hero: bool
    """The player is the user, so each counter-play is what others can do to them."""
    hands: int
    found: tuple[Tendency, ...]
    note: str
    """Says why little or nothing was found; else empty."""


def tendencies(
    library: Library,
    player: Player | str,
    *,
    where: HandFilter = EVERY_HAND,
    progress: Callable[[int, int], None] | None = None,
) -> Tendencies:
    """Find what a player does unlike the others in the same games. For the user, these are leaks."""
    who = find(library, player, where)
    counts = counts_of(library, progress=progress)
    rows, comparison = counts.rows(who, where), counts.comparison(who, where)
    hands = int(comparison.chances[NET])
    enough = np.minimum(comparison.chances, comparison.pool_chances) >= _FEWEST_CHANCES
    tested = [key for key in WORDS if enough[INDEX[key]]]
    p_values = _p_values(comparison, [INDEX[key] for key in tested])
    candidates = []
    for key, p_value, passed in zip(tested, p_values.tolist(), _discoveries(p_values), strict=True):
        stat = estimate(comparison, key)
        tip = WORDS[key].more if stat.estimate > (stat.pool or 0) else WORDS[key].less
        if passed and tip and _matters(stat):
            candidates.append(_describe(key, stat, tip, p_value, counts, rows, hands))
    best_of_spot: dict[str, Tendency] = {}
    for each in sorted(candidates, key=lambda each: -each.value_bb_per_100):
        best_of_spot.setdefault(WORDS[each.key].spot, each)
    found = tuple(best_of_spot.values())
    hero = bool(counts.totals(who, EVERY_HAND).keys["hero"].any())
    note = _note(hands, bool(tested), bool(found))
    return Tendencies(player=who, hero=hero, hands=hands, found=found, note=note)


def _p_values(comparison: Comparison, columns: list[int]) -> Floats:
    """Two-sided binomial tests, on fewer chances the less sure the pool's own rate is."""
    pool_chances = comparison.pool_chances[columns]
    pool = (comparison.pool[columns] * pool_chances + 0.5) / (pool_chances + 1)
    worth = pool_chances / (pool_chances + comparison.chances[columns])
    yes = comparison.counts[columns] * worth
    no = comparison.chances[columns] * worth - yes
    at_least = np.where(yes > 0, betainc(yes.clip(1e-9), no + 1, pool), 1)
    at_most = np.where(no > 0, betainc(no.clip(1e-9), yes + 1, 1 - pool), 1)
    return (2 * np.minimum(at_least, at_most)).clip(0, 1)


def _discoveries(p_values: Floats) -> list[bool]:
    """The Benjamini-Hochberg procedure."""
    ordered = np.sort(p_values)
    within = ordered * len(ordered) <= FALSE_DISCOVERY_RATE * np.arange(1, len(ordered) + 1)
    return (p_values <= ordered[within].max(initial=-1)).tolist()


def _matters(stat: Stat) -> bool:
    """With enough hands any gap is beyond chance; only some are worth playing differently for."""
    pool = stat.pool or 0.0
    odds = abs(logit(stat.estimate) - logit(pool))
    return abs(stat.estimate - pool) >= _SMALLEST_GAP and odds >= np.log(_SMALLEST_ODDS_RATIO)


def _describe(
    key: str, stat: Stat, tip: Tip, p_value: float, counts: Counts, rows: pl.DataFrame, hands: int
) -> Tendency:
    gap, words, show = stat.estimate - (stat.pool or 0.0), WORDS[key], STATS[key].format
    pot = float(rows["pot"].to_numpy()[chances_in(rows, key)].clip(0, _LARGEST_POT).mean())
    latest = chances_in(rows, key, counted=gap > 0)[::-1][:_EXAMPLES]
    per_100 = 100 * stat.chances / hands
    return Tendency(
        key=key,
        more=gap > 0,
        title=tip.title,
        sentence=(
            f"{words.does} {show(stat.observed)} of the time ({stat.count:,} of {stat.chances:,}), "
            f"against {show(stat.pool)} for the pool."
        ),
        counter_play=tip.counter_play,
        stat=stat,
        chances_per_100=per_100,
        value_bb_per_100=per_100 * abs(gap) * pot * _SHARE_OF_POT,
        p_value=p_value,
        examples=tuple(occasions(counts, rows[latest], key)),
    )


def _note(hands: int, tested: bool, found: bool) -> str:
    if hands < _ENOUGH_HANDS and found:
        return f"With {hands:,} hands only large gaps in common spots can show."
    if hands < _ENOUGH_HANDS:
        return f"Too few hands ({hands:,}) to tell a tendency from chance. Most take {_ENOUGH_HANDS} or more."
    if not tested:
        return "Too few hands of other players in the same games to compare with."
    return "" if found else f"In {hands:,} hands, no gap to the pool is beyond chance and worth using."
