"""Going through a player's hands for what their decisions lose, and where."""

import dataclasses
import math
import time
from collections.abc import Callable, Iterator, Sequence

import numpy as np
import polars as pl

from tellwise.analysis.advice.trust import check_trust
from tellwise.analysis.review.judging import Judge
from tellwise.analysis.review.kept import KeptVerdicts, method_digest, model_digest
from tellwise.analysis.review.records import Mistake, Review
from tellwise.analysis.review.sample import hands_in_order
from tellwise.analysis.review.screen import thinning_for
from tellwise.analysis.review.totals import costliest, mistakes_of, summed_up, with_verdicts
from tellwise.analysis.spots.own_hands import latest_seats
from tellwise.errors import InputError, NotFoundError
from tellwise.game.hand import Player
from tellwise.library.filter import EVERY_HAND, StatFilter
from tellwise.library.library import Library, segments_of
from tellwise.library.selection import passing_rows
from tellwise.models.model import Model
from tellwise.parallel import workers

_WORTH_PROCESSES = 100  # hands: each process takes seconds to load the kernels
_ROUND = 300  # hands for each worker, from one result to the next
_FIRST_LOOK = 50  # hands, for whoever watches the results come
_MOSTLY_KNOWN = 0.9
_MOST_DRILLED = 2000


def review(
    library: Library,
    player: Player | str | None = None,
    *,
    site: str | None = None,
    where: StatFilter = EVERY_HAND,
    last: int | None = 200,
    limit: int = 20,
    seconds: float | None = None,
    trust: float | None = None,
    payouts: Sequence[float] | None = None,
    model: Model | None = None,
    seed: int = 0,
    jobs: int | None = 1,
    scheduler: str | None = None,
    progress: Callable[[int, int], None] | None = None,
    so_far: Callable[[Review], object] | None = None,
) -> Review:
    """Weigh the decisions in the ``last`` hands whose cards are on record for a player, by default the hero.

    With None it takes them all. Each is judged by what was known at the time, never by how the hand ended.
    At most ``limit`` decisions are listed. Verdicts are kept, so a second run costs only the new hands.

    The hands are judged in rounds, as a sample that favours large pots. ``so_far`` gets the estimate after
    each round, and no round begins after ``seconds``. ``trust`` and ``payouts`` are as in ``plan``.
    """
    if (last is not None and last < 1) or limit < 1:
        raise InputError("The number of hands and the length of the list must be 1 or more.")
    if seconds is not None and not seconds >= 0:
        raise InputError(f"The `seconds` must be 0 or more, not {seconds:g}.")
    deadline = time.monotonic() + (math.inf if seconds is None else seconds)
    player = None if player is None else library.player(player, site=site)
    where = dataclasses.replace(where, site=site) if site and player is None else where
    if not (chosen := latest_seats(library, player, where, last or len(library))):
        whose = f"the cards of {player.name}" if player else "a hero. Name a player whose cards are on record"
        among = "in the library" if where == EVERY_HAND else "that passes the filter"
        raise NotFoundError(f"No hand {among} has {whose}.")
    model, prizes = model or Model.of(library), None if payouts is None else list(map(float, payouts))
    setting = f"{method_digest()} {model_digest(model)} {check_trust(trust)} {prizes}"
    hands = hands_in_order(library, chosen, setting, seed)
    judge = Judge(library, model, trust, payouts, thinning_for(len(hands)))
    due, new, dealt = judge.unjudged(hands), 0, _dealt(library, player, where, hands)

    def result() -> Review:
        found = summed_up(library, hands, _judged(hands, due), judge.kept.table, limit)
        return dataclasses.replace(found, new_hands=new, notes=tuple(_notes(found, dealt)))

    jobs = 1 if jobs is None and len(due) < _WORTH_PROCESSES else jobs
    try:
        with workers(jobs=jobs, scheduler=scheduler) as pool:
            while True:
                if so_far and len(due) and _judged(hands, due) >= min(_FIRST_LOOK, _ROUND):
                    so_far(result())
                looking = so_far is not None and not new
                size = min(_FIRST_LOOK, _ROUND) if looking else _ROUND * (pool.count if new else 1)
                for done, _ in enumerate(judge.judge(due.head(size), pool), 1):
                    if progress:
                        progress(len(hands) - len(due) + done, len(hands))
                new, due = new + min(size, len(due)), due.slice(size)
                over = due.is_empty() or time.monotonic() >= deadline
                if over or (so_far and not looking):
                    judge.confirm(hands.head(_judged(hands, due)), pool)
                if over:
                    return result()
    finally:
        judge.kept.save()


def kept_mistakes(
    library: Library, player: Player | None = None, *, where: StatFilter = EVERY_HAND
) -> list[Mistake]:
    """Return what earlier reviews found in the hands that pass, the costliest first. Nothing is solved."""
    charged = KeptVerdicts(library).table.filter(pl.col("kind") != "")
    if not (chosen := latest_seats(library, player, where, len(library) if len(charged) else 0)):
        return []
    hands = hands_in_order(library, chosen, "", 0)
    rows = with_verdicts(hands.with_columns(grounds=0), charged.with_columns(grounds=0))
    return list(mistakes_of(library, costliest(rows).head(_MOST_DRILLED)))


def _judged(hands: pl.DataFrame, due: pl.DataFrame) -> int:
    """Return how many of the first hands have a verdict."""
    return int(due["index"][0]) if len(due) else len(hands)


def _dealt(library: Library, player: Player | None, where: StatFilter, hands: pl.DataFrame) -> int:
    """Count the player's hands from the first of these on, whether or not their cards are known."""
    if player is None:
        return len(hands)
    places = np.concatenate([each.start + passing_rows(each, where, player) for each in segments_of(library)])
    return int(np.count_nonzero(places >= hands["place"].to_numpy().min()))


def _notes(found: Review, dealt: int) -> Iterator[str]:
    if found.judged_hands < found.hands:
        yield (
            f"These are estimates from {found.judged_hands:,} of {found.hands:,} hands, drawn so that large "
            "pots come first. The intervals narrow as more are judged."
        )
    if thinning_for(found.hands) > 1:
        yield (
            "In so long a review, routine plays and small pots are solved by a random sample. The totals "
            "allow for that, but a small mistake may not be listed."
        )
    if found.hands < _MOSTLY_KNOWN * dealt:
        yield (
            f"Their cards are known in {found.hands:,} of {dealt:,} hands, and the rates are for 100 of "
            "those. "
            "Hands that are shown have larger pots than most, and were never folded. So folding too much "
            "cannot be found, and loose calls and failed bluffs loom large. Spread over all their hands, the "
            f"loss found is {found.loss_bb_per_100 * found.hands / dealt:.1f} bb/100; the rest is unseen."
        )
