"""The backtest: what the advice would really have won on a library's later hands."""

import functools
import math
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from tellwise.analysis.advice.trust import check_trust
from tellwise.analysis.backtest.cases import Part, trials_in
from tellwise.analysis.backtest.paying import Payment, meet_caller, pay_bet, pay_call
from tellwise.analysis.backtest.sizes import SizeCheck, check_sizes
from tellwise.analysis.spots.spot import Spot
from tellwise.analysis.spots.usual_rake import RECENT_HANDS, rake_among
from tellwise.errors import InputError
from tellwise.features.sizes import size_of
from tellwise.library.library import Library, batches_of, load_batch
from tellwise.library.search import players_in
from tellwise.models.model import Model
from tellwise.models.scoring.evaluation import hold_out
from tellwise.models.timeline import moments_at
from tellwise.parallel import workers
from tellwise.progress import Progress, portion

MOST_BETS = 600
"""Of river calls, by default. That pins their gain to about 1% of the pot."""
SHARES: dict[Part, float] = {"calls": 1, "all_ins": 0.25, "bets": 1}  # of that: all-ins cost more to plan
_MANY_UNSHOWN = 0.05
_ALL_CARDS = 0.95  # of the seats, on a site that records them whatever happens


@dataclass(frozen=True, slots=True, kw_only=True)
class Proof:
    """What the plan won beyond sound play at one kind of decision. Amounts are means, in pots."""

    bets: int
    claimed: float
    """By the read."""
    real: float
    """Against the cards that were shown."""
    margin: float | None
    """Half the width of a 95% interval for ``real``; None with fewer than two bets."""
    best_claimed: float
    best_real: float
    best_margin: float | None
    """These three are the same for the best response."""
    real_bb: float
    """``real`` as a total in big blinds."""
    real_money: dict[str, float]
    """The same in each currency, over the cash hands among them."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Backtest:
    """The advice and the read behind it, against what really happened."""

    model: str
    scored_hands: int
    calls: Proof
    """Calling or folding to a heads-up river bet that was called."""
    all_ins: Proof
    """The same for an all-in before the river."""
    bets: Proof
    """Betting or checking down the river, where the record has everyone's cards."""
    sizes: tuple[SizeCheck, ...]
    notes: tuple[str, ...]


class _Task(NamedTuple):
    part: Part
    spot: Spot


def backtest(
    library: Library,
    *,
    model: Model | None = None,
    last: float = 0.3,
    trust: float | None = None,
    most: int = MOST_BETS,
    from_scratch: bool = False,
    seed: int = 0,
    jobs: int | None = 1,
    progress: Progress | None = None,
) -> Backtest:
    """Pay the plan's whole range against the cards shown in the ``last`` share of the hands.

    The model is chosen as in ``evaluate``, so it has not seen them. Of each kind of decision a seeded sample
    of at ``most`` so many is planned, and a quarter as many all-ins. Tournaments count in chips.
    """
    check_trust(trust)
    if most < 1:
        raise InputError("The number of bets must be 1 or more.")
    fitting = 0.4 if model is None else 0  # of all the work
    held = hold_out(
        library, model, last, from_scratch=from_scratch, seed=seed, progress=portion(progress, 0, fitting)
    )
    chosen, notes = _choose(library, held.first, most, seed)
    paid, callers = defaultdict[Part, list[tuple[Payment, _Pot]]](list), []

    def tasks() -> Iterator[_Task]:
        for task in _tasks(library, held.model, held.first, chosen):
            if task.part == "callers":
                callers.append((_size_called(task.spot), *meet_caller(task.spot)))
            else:
                yield task

    total = sum(part != "callers" for each in chosen.values() for part, _ in each)
    with workers(jobs=jobs) as pool:
        results = pool.map(functools.partial(_pay, trust=trust, seed=seed), tasks())
        for done, (part, payment, pot) in enumerate(results, 1):
            paid[part].append((payment, pot))
            portion(progress, fitting, 1)(done, total)
    return Backtest(
        model=held.about,
        scored_hands=len(library) - held.first,
        calls=_proof(paid["calls"]),
        all_ins=_proof(paid["all_ins"]),
        bets=_proof(paid["bets"]),
        sizes=check_sizes(library, held.model, held.first, callers),
        notes=notes,
    )


def _choose(
    library: Library, first: int, most: int, seed: int
) -> tuple[dict[int, list[tuple[Part, int]]], tuple[str, ...]]:
    """Return the parts and steps to try, by the position of their hand, and what may bias them."""
    found, unshown, position = defaultdict[Part, list[tuple[int, int]]](list), 0, first
    for batch in batches_of(library, start=first):
        sites, known = batch.texts["site"], batch.seats["cards"][:, 1] >= 0
        of_seats = sites[batch.hand_of_seats()]
        is_open = {site: bool(known[of_seats == site].mean() > _ALL_CARDS) for site in set(sites)}
        for row in np.flatnonzero(batch.hands["boards"][:, 0, 4] >= 0).tolist():
            for part, step, shown in trials_in(batch[row], open_site=is_open[sites[row]]):
                found[part] += [(position + row, step)] * shown
                unshown += part == "calls" and not shown
        position += len(batch)
    chosen = defaultdict[int, list[tuple[Part, int]]](list)
    for part, places in found.items():
        count = min(len(places), math.ceil(most * SHARES[part])) if part in SHARES else len(places)
        for position, step in random.Random(seed).sample(places, count):
            chosen[position].append((part, step))
    biased = unshown > _MANY_UNSHOWN * len(found["calls"])
    note = f"{unshown:,} called river bets are left out, as the bettor mucked. Those were mostly bluffs."
    return chosen, (note,) * biased


def _tasks(
    library: Library, model: Model, first: int, chosen: dict[int, list[tuple[Part, int]]]
) -> Iterator[_Task]:
    earlier, positions = load_batch(library, stop=first, last=RECENT_HANDS), sorted(chosen)
    for (batch, row, history), position in zip(moments_at(library, positions, model), positions, strict=True):
        spot = Spot.of(batch[row], history, model, players=players_in(batch, row), position=position)
        spot = spot.with_rake(rake_among(earlier, spot.hand))
        yield from (_Task(part, spot.at(step)) for part, step in chosen[position])


def _size_called(spot: Spot) -> int:
    assert spot.step is not None
    return size_of(spot.at(spot.step - 1).node.state, spot.hand.decisions[spot.step - 1].to)


class _Pot(NamedTuple):
    in_bb: float
    in_money: float
    currency: str
    """Empty unless the hand is for cash."""


def _pay(task: _Task, trust: float | None, seed: int) -> tuple[Part, Payment, _Pot]:
    spot, hand = task.spot, task.spot.hand
    currency = "" if hand.tournament or hand.play_money else hand.currency
    pot = _Pot(spot.node.pot_bb, float(hand.amount(int(spot.node.state["pot"]))), currency)
    return task.part, (pay_bet if task.part == "bets" else pay_call)(spot, trust, seed), pot


def _proof(paid: Sequence[tuple[Payment, _Pot]]) -> Proof:
    table, money = np.array([payment for payment, _ in paid]).reshape(-1, 4), defaultdict[str, float](float)
    for payment, pot in paid:
        money[pot.currency] += payment.real * pot.in_money
    means, margins = Payment(*(table.sum(axis=0) / max(len(paid), 1)).tolist()), None
    if len(paid) > 1:
        errors = table.std(axis=0, ddof=1) / np.sqrt(len(paid))
        margins = Payment(*(stdtrit(len(paid) - 1, 0.975) * errors).tolist())
    return Proof(
        bets=len(paid),
        **means._asdict(),
        margin=margins.real if margins else None,
        best_margin=margins.best_real if margins else None,
        real_bb=sum(payment.real * pot.in_bb for payment, pot in paid),
        real_money={currency: total for currency, total in money.items() if currency},
    )
