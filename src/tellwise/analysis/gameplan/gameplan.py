"""Making a game plan, and keeping it."""

import contextlib
import dataclasses
import functools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import NDArray
from pydantic import TypeAdapter, ValidationError

from tellwise.analysis.advice.asking import find_decision
from tellwise.analysis.flops.boards import Board, representative_flops
from tellwise.analysis.flops.planned import PlanStudy, story
from tellwise.analysis.gameplan.meetings import Meeting, meetings
from tellwise.analysis.gameplan.records import GamePlan, GamePlanSpot
from tellwise.analysis.gameplan.rules import Lesson, Rules, candidates, rule_for
from tellwise.analysis.gameplan.trials import Outcome, Trial, learn, try_out
from tellwise.analysis.gameplan.words import rule_words
from tellwise.analysis.research.matches import Subject
from tellwise.analysis.stats.groups import POOL, PREFIX, Group, find_group, player_or_group
from tellwise.analysis.stats.kinds import OneKind, one_kind
from tellwise.errors import InputError, NotFoundError
from tellwise.files import digest, write_whole
from tellwise.game.hand import Player
from tellwise.library.filter import EVERY_HAND, StatFilter
from tellwise.library.library import Library, load_batch
from tellwise.parallel import workers
from tellwise.progress import Progress

Result = TypeVar("Result")

SPOTS = 4
FITTED, CHOSEN, TESTED = 20, 4, 12
"""The flops on which rules are fitted, those on which one set is chosen, and those that give its figures."""
_TO_KEEP = 0.75  # of the plan's gain: a set of rules that keeps less is chosen only if all do
_RISK_FOR_GAIN = 1.5  # unless keeping it risks more than so many times the gain
_LEARNING = 0.0003  # of the pot, for each rule: of two sets that do about as well, the shorter is chosen
_MOST_SPOTS = 12
_STUDENT = 2.2  # for a 95% margin, on about a dozen flops


@dataclass(frozen=True, slots=True)
class Opponent:
    """Whom a game plan is against."""

    who: Player | Group
    seat: Player
    """The player, or the group's stand-in."""
    kind: OneKind

    @classmethod
    def of(
        cls, library: Library, who: Player | Group | str | None, site: str | None, where: StatFilter
    ) -> Self:
        site = site or where.site
        if isinstance(who, str):
            who = player_or_group(library, who, site, where)
        if isinstance(who, Player):
            who = library.player(who)
            return cls(who, who, one_kind(library, who, where))
        site = site or next((each.site for each in (who and who.members) or load_batch(library, last=1)), "")
        where = dataclasses.replace(where, site=site.lower())
        if not len(load_batch(library, StatFilter(site=where.site), last=1)):
            raise NotFoundError(f"The library has no hands{f' from {site}' if site else ''}.")
        kind = one_kind(library, who, where)
        group = find_group(library, who.name if who else POOL, where=kind.where)
        return cls(group, Player(site.lower(), PREFIX + group.name), kind)

    @property
    def key(self) -> str:
        return digest(repr((self.seat, self.kind.kind)).encode())

    @property
    def members(self) -> Subject:
        if isinstance(self.who, Player):
            return frozenset([self.who])
        return None if self.who.name == POOL else frozenset(self.who.members)


@dataclass(frozen=True, slots=True)
class _Kept:
    plan: GamePlan
    keys: tuple[str, ...]
    """Of each spot's study."""


_KEPT = TypeAdapter(_Kept)


def game_plan(
    library: Library,
    player: Player | Group | str | None,
    *,
    site: str | None = None,
    where: StatFilter = EVERY_HAND,
    spots: int = SPOTS,
    jobs: int | None = 1,
    scheduler: str | None = None,
    progress: Progress | None = None,
    on_spot: Callable[[GamePlanSpot], None] | None = None,
) -> GamePlan:
    """Give at most eight rules for each of the flop's ``spots`` in which the user meets an opponent most.

    That is a player, a group or, for None, the pool. ``where`` chooses the hands in which meetings are
    counted. Each spot goes to ``on_spot`` once it is ready, and the library keeps it while the read holds.
    """
    if not 1 <= spots <= _MOST_SPOTS:
        raise InputError(f"Ask for 1 to {_MOST_SPOTS} spots, not {spots}.")
    opponent = Opponent.of(library, player, site, where)
    who, seat, kind = opponent.who, opponent.seat, opponent.kind
    if any(each.hero and each.player == seat for each in library.players(site=seat.site, search=seat.name)):
        raise InputError(f"{seat.name} is you. Choose an opponent.")
    met = meetings(library, opponent.members, seat.name, kind.where, spots)
    if not met:
        name = who.name if isinstance(who, Player) else who.title
        raise NotFoundError(f"The library has no flop that {name} played against one other player.")
    studies = [PlanStudy.of(find_decision(library, each.hand, None, seat.site)) for each in met]
    path, keys = _path(library, opponent), tuple(study.key for study in studies)
    known = dict(zip(old.keys, old.plan.spots, strict=False)) if (old := _read(path)) else {}
    plan = GamePlan(
        player=seat.name, site=seat.site, kind=kind.kind, hands=len(library), spots=(), missing=len(met)
    )
    done, total = 0, (FITTED + CHOSEN + TESTED) * sum(key not in known for key in keys)

    with workers(jobs=jobs, scheduler=scheduler) as pool:

        def on_each(work: Callable[[Board], Result], flops: Sequence[Board]) -> Iterator[Result]:
            nonlocal done
            for result in pool.map(work, flops):
                done += 1
                if progress:
                    progress(done, total)
                yield result

        for meeting, study in zip(met, studies, strict=True):
            spot = known.get(study.key) or _work_out(meeting, study, on_each)
            spot = dataclasses.replace(spot, meetings=meeting.count)
            plan = dataclasses.replace(plan, spots=(*plan.spots, spot), missing=plan.missing - 1)
            write_whole(path, _KEPT.dump_json(_Kept(plan, keys)), durable=False)
            if on_spot:
                on_spot(spot)
    return plan


def kept_game_plan(library: Library, opponent: Opponent) -> GamePlan | None:
    """Return the latest. One from before a removal is dropped."""
    kept = _read(_path(library, opponent))
    return kept.plan if kept and kept.plan.hands <= len(library) else None


def _work_out(meeting: Meeting, study: PlanStudy, on_each: Callable[..., Iterator[Any]]) -> GamePlanSpot:
    flops, state = representative_flops(FITTED + CHOSEN + TESTED), study.on(study.spot.hand.board).node.state
    # Each stretch of the list is about as varied as the whole.
    tested, chosen, fitted = flops[:TESTED], flops[TESTED:-FITTED], flops[-FITTED:]
    plays, lessons = zip(*on_each(functools.partial(learn, study), fitted), strict=True)
    lesson = Lesson.joined(lessons)
    tried = candidates(lesson, facing=bool(state["bet"]))
    pot_bb = int(state["pot"]) / meeting.hand.big_blind
    rules = _best(tried, list(on_each(functools.partial(try_out, study, tried), chosen)), pot_bb)
    trials: list[Trial] = list(on_each(functools.partial(try_out, study, [rules]), tested))
    weights = _weights(trials)
    gains = np.array([each.rules[0].gain for each in trials])
    own = Outcome(*(weights @ [each.rules[0] for each in trials]).tolist())
    full = Outcome(*(weights @ [each.plan for each in trials]).tolist())
    shares = np.bincount(rule_for(rules, lesson.traits), lesson.weights, len(rules)) / lesson.weights.sum()
    depth = max(seat.stack for seat in meeting.hand.seats) / meeting.hand.big_blind
    return GamePlanSpot(
        spot=meeting.title,
        example=f"{len(meeting.hand.seats)} seats, {depth:g} bb. {story(meeting.hand)}.",
        pot_bb=pot_bb,
        meetings=meeting.count,
        question=meeting.question,
        lab=dict(study.lab),
        rules=rule_words(rules, state, plays[0]),
        shares=tuple(shares.tolist()),
        gain_bb=own.gain,
        margin_bb=_STUDENT * float(np.sqrt(weights**2 @ (gains - own.gain) ** 2 / (1 - weights @ weights))),
        risk_bb=own.risk,
        full_gain_bb=full.gain,
        full_risk_bb=full.risk,
        alone_gain_bb=own.alone,
        full_alone_gain_bb=full.alone,
    )


def _best(tried: Sequence[Rules], trials: Sequence[Trial], pot_bb: float) -> Rules:
    """Choose as the plan itself weighs gain and risk, among the sets that keep most of its gain."""
    weights = _weights(trials)
    trust, full = weights @ [each.trust for each in trials], weights @ [each.plan.gain for each in trials]
    gains, risks, _ = np.tensordot(weights, [each.rules for each in trials], 1).T
    worths = trust * gains - (1 - trust) * risks - _LEARNING * pot_bb * np.array(list(map(len, tried)))
    keeping = (gains >= _TO_KEEP * full) & (risks <= _RISK_FOR_GAIN * gains)
    return tried[max(range(len(tried)), key=lambda at: (keeping[at], worths[at]))]


def _weights(trials: Sequence[Trial]) -> NDArray[np.float64]:
    weights = np.array([each.weight for each in trials])
    return weights / weights.sum()


def _path(library: Library, opponent: Opponent) -> Path:
    return library.path / "cache" / "gameplans" / f"{opponent.key}.json"


def _read(path: Path) -> _Kept | None:
    with contextlib.suppress(OSError, ValidationError):  # absent, damaged, or of another version's shape
        return _KEPT.validate_json(path.read_bytes())
    return None
