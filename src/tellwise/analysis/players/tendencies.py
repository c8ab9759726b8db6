"""Tendencies: the decisions at which a player departs from good play beyond chance, and one plan for them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from itertools import islice
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.special import betainc, expit, logit

from tellwise.analysis.players.baselines import Baseline, Baselines, baselines_for
from tellwise.analysis.players.mix import shift_for_mix
from tellwise.analysis.players.sound_play import worth_in_pots
from tellwise.analysis.players.tendency_words import WORDS, Adjustment, Tip, capitalised, said_of
from tellwise.analysis.stats.definitions import INDEX, STATS
from tellwise.analysis.stats.groups import PREFIX, Group, keys_of
from tellwise.analysis.stats.history import Occasion, chances_in, occasions
from tellwise.analysis.stats.kinds import one_kind
from tellwise.analysis.stats.pool import Comparison, Floats
from tellwise.analysis.stats.rows import NET
from tellwise.analysis.stats.store import Counts, counts_of
from tellwise.analysis.stats.summary import Stat, compared, estimate, find
from tellwise.game.hand import Player
from tellwise.library.filter import EVERY_HAND, StatFilter
from tellwise.library.library import Library

FALSE_DISCOVERY_RATE = 0.05
VALUE_METHOD = (
    "The value is what the counter-plan wins over sound play in 100 of their hands, shared among those who "
    "face them. It is the solver's gain for a gap of this size in a typical spot, at their own pots."
)
COST_METHOD = (
    "The cost is what a gap of this size loses in 100 hands to opponents who play against it. "
    "It is the solver's figure for a typical spot, at your own pots."
)

_FEWEST_CHANCES = 10
_SMALLEST_GAP = 0.02
_SMALLEST_ODDS_RATIO = 1.25
_RANGE_CARRIED = {True: 1.0, False: 0.3}  # before and after the flop: the power by which a tight entry counts
_LARGEST_POT = 100  # in big blinds, so that one wild hand does not set a value
_ENOUGH_HANDS = 500
_EXAMPLES, _MOST_STEPS, _PARTS_OF_A_GROUP = 5, 3, 3


@dataclass(frozen=True, slots=True, kw_only=True)
class TendencyDetail:
    """What a further statistic shows of a tendency's decision. The fields are as in ``Tendency``."""

    key: str
    more: bool
    title: str
    sentence: str
    stat: Stat
    baselines: tuple[Baseline, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Tendency:
    """One decision at which a player departs from good play, and how to play against that."""

    key: str
    """The statistic that shows it best, as a key of ``PlayerStats.stats``."""
    more: bool
    """They do it more than every baseline, not less."""
    title: str
    sentence: str
    counter_play: str
    stat: Stat
    """Its ``pool`` is the rate of the nearest baseline, from which the gap is measured."""
    chances_per_100: float
    value_bb_per_100: float
    """What the counter-plan gains over sound play in 100 of their hands, for the whole table."""
    p_value: float
    examples: tuple[Occasion, ...]
    """The latest decisions that show it."""
    spot: str = ""
    """The decision, such as ``Facing a 3-bet``. No two tendencies of a player share one."""
    baselines: tuple[Baseline, ...] = ()
    cost_bb_per_100: float = 0.0
    """What the player loses by it to opponents who play the counter-plan."""
    fix: str = ""
    """What the player should do about it."""
    also: tuple[TendencyDetail, ...] = ()
    """What other statistics show of the same decision. This ``counter_play`` and ``fix`` cover them."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Tendencies:
    """A player's tendencies, the most valuable first; for the user, the costliest."""

    player: Player
    """A group has a name such as ``group:regulars``."""
    hero: bool
    """The player is the user, so each counter-play is what others can do to them."""
    hands: int
    found: tuple[Tendency, ...]
    note: str
    """Says why little or nothing was found; else empty."""
    against: str | None = None
    """The name of the group among the baselines."""
    baselines: tuple[str, ...] = ()
    """The titles of all that were used."""


class _Gap(NamedTuple):
    key: str
    stat: Stat
    baselines: tuple[Baseline, ...]
    """The library's own group, if there is one, comes last."""
    nearest: Baseline

    @property
    def size(self) -> float:
        return self.stat.estimate - self.nearest.rate


def tendencies(
    library: Library,
    player: Player | Group | str,
    *,
    where: StatFilter = EVERY_HAND,
    against: str | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Tendencies:
    """Find where a player or a group departs from good play. For the user, these are leaks.

    By default a rate has to lie beyond both sound play and the library's winners, or the best group that
    there is. ``against`` names one group to compare with instead, or is ``"sound"``.
    """
    who = player if isinstance(player, Group) else find(library, player, where)
    counts = counts_of(library, progress=progress)
    where = one_kind(library, who, where).where
    hero = isinstance(who, Player) and bool(counts.totals(who, EVERY_HAND).keys["hero"].any())
    comparison, baselines = (
        compared(counts, who, where),
        baselines_for(library, who, where, against, hero=hero),
    )
    hands = int(comparison.chances[NET])
    pronoun = "You" if hero else "They" if isinstance(who, Group) else ""
    gaps = [gap for key in WORDS if (gap := _gap(comparison, baselines, key))]
    p_values = np.array([_p_value(gap, gap.baselines[-1]) for gap in gaps])
    kept = [
        (gap, p_value)
        for gap, p_value, passed in zip(gaps, p_values.tolist(), _discoveries(p_values), strict=True)
        if passed and _tip(gap.key, gap.size > 0) and _matters(gap, comparison, baselines)
    ]
    like_for_like = ((_with_mix(library, who, where, gap), gap.size, p_value) for gap, p_value in kept)
    kept = [
        (gap, p_value)
        for gap, size, p_value in like_for_like
        if gap.size * size > 0 and _matters(gap, comparison, baselines)
    ]
    rows = _rows(counts, who, where) if kept else pl.DataFrame()
    found = [_describe(gap, p_value, pronoun, counts, rows, hands) for gap, p_value in kept]
    found.sort(key=lambda each: -(each.cost_bb_per_100 if hero else each.value_bb_per_100))
    notes = one_plan(found, hero=hero)
    return Tendencies(
        player=who if isinstance(who, Player) else Player(where.site or "", PREFIX + who.name),
        hero=hero,
        hands=hands,
        found=notes,
        note=_note(hands, bool(gaps), bool(notes)),
        against=baselines.group.name if baselines.group else None,
        baselines=tuple(dict.fromkeys(each.title for key in WORDS for each in baselines.of(key))),
    )


def one_plan(found: Sequence[Tendency], *, hero: bool = False) -> tuple[Tendency, ...]:
    """Merge ranked findings into one note for each decision.

    A step that goes against one of a higher rank is left out, and so is an opponent's finding that this
    leaves with nothing to do.
    """
    directions: dict[str, int] = {}
    findings: dict[str, list[Tendency]] = {}
    plans: dict[str, dict[str, Adjustment]] = {}
    for each in found:
        tip = _tip(each.key, each.more)
        steps = [
            step
            for step in (tip.steps if tip else ())
            if directions.get(step.lever, step.direction) == step.direction
        ]
        if steps or hero:
            findings.setdefault(each.spot, []).append(each)
            plan = plans.setdefault(each.spot, {})
            for step in steps:
                if len(plan) < _MOST_STEPS:
                    directions[step.lever] = plan.setdefault(step.lever, step).direction
    return tuple(
        replace(
            first,
            counter_play=_in_sentences(list(plans[spot].values())),
            fix=" ".join(each.fix for each in (first, *others)),
            also=tuple(map(_as_detail, others)),
        )
        for spot, (first, *others) in findings.items()
    )


def _as_detail(finding: Tendency) -> TendencyDetail:
    return TendencyDetail(**{field.name: getattr(finding, field.name) for field in fields(TendencyDetail)})


def _in_sentences(steps: Sequence[Adjustment]) -> str:
    return " ".join(f"{capitalised(step.text)}." for step in steps)


def _tip(key: str, more: bool) -> Tip | None:
    return WORDS[key].more if more else WORDS[key].less


def _gap(comparison: Comparison, baselines: Baselines, key: str) -> _Gap | None:
    if comparison.chances[INDEX[key]] < _FEWEST_CHANCES or not (known := baselines.of(key)):
        return None
    stat = estimate(comparison, key)
    return _Gap(key, stat, known, min(known, key=lambda each: abs(each.rate - stat.estimate)))


def _with_mix(library: Library, who: Player | Group, where: StatFilter, gap: _Gap) -> _Gap:
    """Whoever meets larger bets, or more opponents, is right to fold more and to bet less."""
    definition = STATS[gap.key]
    if definition.group == "Preflop" or not definition.counts:
        return gap
    subject = frozenset([who] if isinstance(who, Player) else who.members)
    shift = shift_for_mix(library, subject, where, WORDS[gap.key].spot, definition.counts)
    known = tuple(replace(each, rate=float(expit(logit(each.rate) + shift))) for each in gap.baselines)
    return gap._replace(
        baselines=known, nearest=min(known, key=lambda each: abs(each.rate - gap.stat.estimate))
    )


def _p_value(gap: _Gap, baseline: Baseline) -> float:
    """A two-sided binomial test, on fewer chances the less sure the baseline is. 1 if on its other side."""
    rate = (baseline.rate * baseline.chances + 0.5) / (baseline.chances + 1)
    worth = baseline.chances / (baseline.chances + gap.stat.chances)
    yes, no = gap.stat.count * worth, (gap.stat.chances - gap.stat.count) * worth
    if gap.size < 0:
        yes, no, rate = no, yes, 1 - rate
    return min(1.0, 2 * float(betainc(yes, no + 1, rate))) if yes > 0 else 1.0


def _discoveries(p_values: Floats) -> list[bool]:
    """The Benjamini-Hochberg procedure."""
    ordered = np.sort(p_values)
    within = ordered * len(ordered) <= FALSE_DISCOVERY_RATE * np.arange(1, len(ordered) + 1)
    return (p_values <= ordered[within].max(initial=-1)).tolist()


def _matters(gap: _Gap, comparison: Comparison, baselines: Baselines) -> bool:
    """With enough hands any gap is beyond chance; only some are worth playing differently for."""
    if any(_p_value(gap, each) > FALSE_DISCOVERY_RATE for each in gap.baselines):
        return False
    rate, usual, entry = gap.stat.estimate, gap.nearest.rate, WORDS[gap.key].entry
    if abs(gap.size) < _SMALLEST_GAP or abs(logit(rate) - logit(usual)) < np.log(_SMALLEST_ODDS_RATIO):
        return False
    if STATS[gap.key].counts == "fold":
        rate, usual = 1 - rate, 1 - usual
    if rate < usual or not entry or not (others := baselines.of(entry)):
        return True
    # Whoever gets here with a tight range is right to play on with more of it.
    tightness = min(1.0, estimate(comparison, entry).estimate / max(others[0].rate, _SMALLEST_GAP))
    return bool(
        rate * tightness ** _RANGE_CARRIED[STATS[gap.key].group == "Preflop"] >= usual + _SMALLEST_GAP
    )


def _rows(counts: Counts, who: Player | Group, where: StatFilter) -> pl.DataFrame:
    """Of a group, the latest rows are enough for the pots and the examples."""
    if isinstance(who, Player):
        return counts.rows(who, where)
    latest = islice(filter(len, counts.pool_rows(where, keys_of(who))), _PARTS_OF_A_GROUP)
    return pl.concat(list(latest)[::-1])


def _describe(
    gap: _Gap, p_value: float, pronoun: str, counts: Counts, rows: pl.DataFrame, hands: int
) -> Tendency:
    key, stat, more, show = gap.key, gap.stat, gap.size > 0, STATS[gap.key].format
    tip, per_100 = _tip(key, more) or WORDS[key].more, 100 * stat.chances / hands
    pots = rows["pot"].to_numpy()[chances_in(rows, key)].clip(0, _LARGEST_POT)
    gain, cost = (
        per_100 * float(pots.sum()) / max(len(pots), 1) * each for each in worth_in_pots(key, gap.size)
    )
    others = " and ".join(f"{show(each.rate)} for {each.title}" for each in gap.baselines)
    return Tendency(
        key=key,
        more=more,
        title=said_of(tip.title, pronoun),
        sentence=(
            f"{said_of(WORDS[key].does, pronoun)} {show(stat.observed)} of the time "
            f"({stat.count:,} of {stat.chances:,}), against {others}."
        ),
        counter_play=_in_sentences(tip.steps),
        stat=replace(stat, pool=gap.nearest.rate),
        chances_per_100=per_100,
        value_bb_per_100=gain,
        p_value=p_value,
        examples=tuple(occasions(counts, rows[chances_in(rows, key, counted=more)[::-1][:_EXAMPLES]], key)),
        spot=WORDS[key].spot,
        baselines=gap.baselines,
        cost_bb_per_100=cost,
        fix=tip.fix,
    )


def _note(hands: int, tested: bool, found: bool) -> str:
    if hands < _ENOUGH_HANDS and found:
        return f"With {hands:,} hands only large gaps in common spots can show."
    if hands < _ENOUGH_HANDS:
        return f"Too few hands ({hands:,}) to tell a tendency from chance. Most take {_ENOUGH_HANDS} or more."
    if not tested:
        return "There is nothing to compare with: too few hands of other players in the same games."
    return "" if found else f"In {hands:,} hands, no gap is beyond chance and worth playing against."
