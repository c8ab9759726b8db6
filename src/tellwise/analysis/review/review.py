"""Going through a player's own hands for the decisions that cost the most."""

import dataclasses
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tellwise.analysis.advice.trust import check_trust
from tellwise.analysis.review.kept import (
    Case,
    KeptVerdicts,
    Verdict,
    grounds_of,
    method_digest,
    model_digest,
)
from tellwise.analysis.review.verdict import Mistake as Mistake, judge_hand
from tellwise.analysis.spots.own_hands import latest_seats, rows_and_seats, spots_of
from tellwise.analysis.spots.spot import Spot
from tellwise.analysis.spots.stakes import with_prizes
from tellwise.analysis.spots.usual_rake import usual_rake
from tellwise.errors import InputError, NotFoundError
from tellwise.files import digest
from tellwise.game.hand import Player
from tellwise.library.filter import EVERY_HAND, StatFilter
from tellwise.library.library import Library
from tellwise.library.tournaments.stage import stage_of
from tellwise.models.model import Model
from tellwise.parallel import workers

_WORTH_PROCESSES = 50  # hands: each process takes seconds to load the kernels


@dataclass(frozen=True, slots=True)
class Review:
    """How many hands and decisions were weighed, and which of them cost the most."""

    hands: int
    decisions: int
    mistakes: tuple[Mistake, ...]
    """Of both kinds, the costliest first, and at most one a hand. The figures below ignore ``limit``."""
    n_mistakes: int = 0
    mistakes_bb_per_100: float = 0.0
    n_missed_exploits: int = 0
    missed_exploits_bb_per_100: float = 0.0
    new_hands: int = dataclasses.field(default=0, compare=False)
    """How many were judged in this run. The verdicts on the others were kept from earlier ones."""


@dataclass(frozen=True, slots=True)
class Basis:
    """What a review of the latest hands rests on."""

    latest_hand: str
    position: int
    """Of that hand in the library."""
    payouts: str
    """Of that hand's tournament. This and the rest are digests."""
    aliases: str
    model: str
    method: str

    @classmethod
    def of(cls, library: Library, player: Player | None, where: StatFilter) -> "Basis":
        latest, position, stage = "", -1, None
        for segment, seats in latest_seats(library, player, where, 1):
            batch = segment.load()
            row = int(batch.hand_of_seats()[seats[0]])
            latest, position = batch.texts["hand_id"][row], segment.start + row
            stage = stage_of(library, batch[row])
        return cls(
            latest_hand=latest,
            position=position,
            payouts=digest(repr(stage).encode()),
            aliases=digest(repr(sorted(map(repr, library.aliases().items()))).encode()),
            model=model_digest(Model.of(library)),
            method=method_digest(),
        )

    def changes(self, now: "Basis") -> tuple[str, ...]:
        """Say why a review on this basis is out of date; nothing if it is not."""
        same_hand = self.latest_hand == now.latest_hand
        sentences = {
            "There are new hands.": not same_hand,
            "Earlier hands have been added or removed.": same_hand and self.position != now.position,
            "What is known of the tournament has changed.": same_hand and self.payouts != now.payouts,
            "Names have been merged or split.": self.aliases != now.aliases,
            "The model has changed.": self.model != now.model,
            "Tellwise has been updated.": self.method != now.method,
        }
        return tuple(sentence for sentence, holds in sentences.items() if holds)


def review(
    library: Library,
    player: Player | str | None = None,
    *,
    site: str | None = None,
    where: StatFilter = EVERY_HAND,
    last: int = 200,
    limit: int = 20,
    trust: float | None = None,
    payouts: Sequence[float] | None = None,
    model: Model | None = None,
    seed: int = 0,
    jobs: int | None = 1,
    progress: Callable[[int, int], None] | None = None,
) -> Review:
    """Weigh every decision in the ``last`` hands whose cards are on record for a player, by default the hero.

    Each is judged by what was known at the time, never by how the hand ended. Only losses beyond their
    error are listed, at most ``limit`` of them. Verdicts are kept, so a second run costs only the new hands.
    ``trust`` and ``payouts`` are as in ``plan``.
    """
    if last < 1 or limit < 1:
        raise InputError("The number of hands and the length of the list must be 1 or more.")
    player = None if player is None else library.player(player, site=site)
    where = dataclasses.replace(where, site=site) if site and player is None else where
    chosen, model = latest_seats(library, player, where, last), model or Model.of(library)
    total = sum(len(seats) for _, seats in chosen)
    if not total:
        whose = f"the cards of {player.name}" if player else "a hero. Name a player whose cards are on record"
        among = "in the library" if where == EVERY_HAND else "that passes the filter"
        raise NotFoundError(f"No hand {among} has {whose}.")
    kept, setting = KeptVerdicts(library), f"{model_digest(model)} {seed} {check_trust(trust)}"
    cases: dict[Case, int] = {}  # with the number of decisions in each
    done, new = itertools.count(1), 0

    def count_one() -> None:
        if progress:
            progress(next(done), total)

    def unjudged() -> Iterator[_Task]:
        for plain, seat in spots_of(library, chosen, model):
            spot = with_prizes(library, plain, payouts)
            case, grounds = Case.of(spot.hand, seat), grounds_of(spot, setting)
            cases[case] = sum(action.seat == seat for action in spot.hand.decisions)
            if case in kept.found and kept.found[case].grounds == grounds:
                count_one()
                continue
            if spot.prizes is None:  # only now: it is slow, and follows from the same hands as the read
                spot = spot.with_rake(usual_rake(library, spot.hand, position=spot.position))
            yield _Task(spot, seat, seed, trust, grounds)

    tasks = unjudged()
    first = list(itertools.islice(tasks, _WORTH_PROCESSES))
    try:
        with workers(jobs=1 if jobs is None and len(first) < _WORTH_PROCESSES else jobs) as pool:
            for case, verdict in pool.map(_judge, itertools.chain(first, tasks)):
                kept.add(case, verdict)
                new += 1
                count_one()
    finally:
        kept.save()
    charges = _costliest_first(kept.found[case] for case in cases)
    mistakes = [each.loss_bb for each in charges if each.kind == "mistake"]
    missed = [each.loss_bb for each in charges if each.kind == "missed_exploit"]
    return Review(
        hands=total,
        decisions=sum(cases.values()),
        mistakes=tuple(charges[:limit]),
        n_mistakes=len(mistakes),
        mistakes_bb_per_100=100 * sum(mistakes) / total,
        n_missed_exploits=len(missed),
        missed_exploits_bb_per_100=100 * sum(missed) / total,
        new_hands=new,
    )


def kept_mistakes(
    library: Library, player: Player | None = None, *, where: StatFilter = EVERY_HAND
) -> list[Mistake]:
    """Return what earlier reviews found in the hands that pass, the costliest first. Nothing is solved."""
    charged = {case: each for case, each in KeptVerdicts(library).found.items() if each.charge}
    ids, cases = {case.hand_id for case in charged}, set()
    for segment, seats in latest_seats(library, player, where, len(library) if ids else 0):
        batch = segment.load()
        names = batch.texts["hand_id"]
        cases |= {
            Case.of(batch[row], seat) for row, seat in rows_and_seats(batch, seats) if names[row] in ids
        }
    return _costliest_first(verdict for case, verdict in charged.items() if case in cases)


def _costliest_first(verdicts: Iterable[Verdict]) -> list[Mistake]:
    return sorted((each.charge for each in verdicts if each.charge), key=lambda each: -each.loss_bb)


class _Task(NamedTuple):
    spot: Spot
    seat: int
    seed: int
    trust: float | None
    grounds: str


def _judge(task: _Task) -> tuple[Case, Verdict]:
    charge = judge_hand(task.spot, task.seat, task.seed, task.trust)
    return Case.of(task.spot.hand, task.seat), Verdict(task.grounds, charge)
