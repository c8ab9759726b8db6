"""Results in tournaments: profit, return on investment, finishes, and chips won in spins."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, TypeAlias

import numpy as np
from scipy.special import gammaincinv

from tellwise.analysis.results.rows import money_of
from tellwise.errors import InputError
from tellwise.formats.events import PLAY
from tellwise.game.hand import Player
from tellwise.library.filter import EVERY_HAND, StatFilter, period_of, time_span
from tellwise.library.library import Library
from tellwise.library.local_time import local
from tellwise.library.tournaments.listing import courses_of, events_of, tournaments_of
from tellwise.library.tournaments.tournament import KINDS, Tournament

EventGrouping: TypeAlias = Literal["buy-in", "kind", "month", "player"]

UNKNOWN = "unknown"
FINISHES = ("1st", "2nd", "3rd", "top 10%", "top 25%", "top half", "bottom half")
"""A finish counts for the first of these that it reaches."""

_Z = 1.96
_FEWEST_FOR_INTERVAL = 30
_FEWEST_PRIZES = 3
_KEYS: dict[EventGrouping | None, Callable[[Tournament], Any]] = {
    None: lambda each: "",
    "buy-in": lambda each: each.buy_in,
    "kind": lambda each: KINDS.index(each.kind),
    "month": lambda each: each.start and f"{local(each.start):%Y-%m}",
    "player": lambda each: each.player,
}


@dataclass(frozen=True, slots=True, kw_only=True)
class TournamentResult:
    """The sums over tournaments of one currency. They cover those whose cost and prize are both known."""

    currency: str
    """An ISO 4217 code, ``play`` for play money, or ``unknown``."""
    site: str | None
    """Only for play money and unknown money, which differ from site to site."""
    group: str | None
    players: tuple[str, ...]
    """The names whose tournaments these are."""
    count: int
    entries: int
    """With re-entries."""
    buy_ins: float
    """All that was paid: entries with their fees and bounties, rebuys and add-ons."""
    fees: float
    prizes: float
    """All that was won, of which ``bounties`` for knockouts and ``tickets`` as tickets at their value."""
    bounties: float
    tickets: float
    profit: float
    roi: float | None
    """``profit`` as a share of ``buy_ins``. ``low`` to ``high`` is its 95% interval."""
    low: float | None
    high: float | None
    in_the_money: float | None
    """The share of them in which a prize or ticket was won."""
    finishes: dict[str, int]
    """How many ended 1st, 2nd, 3rd, or else in the top 10%, the top 25%, the top half or the bottom half."""
    unknown: int
    """Tournaments left out of all the above, as their cost or prize is not known."""
    unknown_buy_ins: float
    """What those are known to have cost."""
    spins: int
    """Spins of which every hand is stored, whether or not their prize is known."""
    chips_per_spin: float | None
    adjusted_chips_per_spin: float | None
    """With each all-in before the river paid by equity. ``chips_margin`` either way is its 95% interval."""
    chips_margin: float | None


@dataclass(frozen=True, slots=True, kw_only=True)
class StackPoint:
    """The player's stack as a hand of a tournament began."""

    hand_id: str
    time: datetime | None
    level: int
    stack: float
    big_blind: float
    net: float
    position: int | None
    """The hand's place in the library's order; None if it is not hold'em."""
    seat: int
    stage: str
    players_left: int
    """Estimated, but for the hands at which the records tell it."""


def list_tournaments(
    library: Library, player: Player | str | None = None, *, where: StatFilter = EVERY_HAND
) -> list[Tournament]:
    """List the tournaments of a player or, by default, of the user under all names, the earliest first.

    Of the filter only the site, the dates and the kind of money apply. A tournament's date is its start.
    """
    found = tournaments_of(library) if where.tournament is not False else []
    if player is not None:
        aliases = library.aliases()
        who = (
            library.player(player, site=where.site)
            if isinstance(player, str)
            else aliases.get(player, player)
        )
        names = {who, *(alias for alias, target in aliases.items() if target == who)}
        found = [each for each in found if Player(each.site, each.player or "") in names]
    return [each for each in found if _passes(each, where)]


def tournament_results(
    library: Library, tournaments: Iterable[Tournament], *, by: EventGrouping | None = None
) -> list[TournamentResult]:
    """Add up tournaments, for each currency and group. The currency with most of them comes first."""
    if by not in _KEYS:
        raise InputError(f"Tournaments go by {', '.join(filter(None, _KEYS))}, not by {by!r}.")
    tournaments = list(tournaments)
    chips = _chips_won(library, [each for each in tournaments if each.kind == "spin"])
    groups: dict[tuple[tuple[str, str | None], Any], list[Tournament]] = defaultdict(list)
    for each in tournaments:
        groups[account_of(each), _KEYS[by](each)].append(each)
    accounts = [account for account, _ in Counter(map(account_of, tournaments)).most_common()]
    order = sorted(groups, key=lambda key: (accounts.index(key[0]), key[1] is None, key[1]))
    return [_total(*key[0], group_of(groups[key][0], by), groups[key], chips) for key in order]


def account_of(tournament: Tournament) -> tuple[str, str | None]:
    """Return the currency and, where that means another thing on each site, the site."""
    currency = tournament.currency or UNKNOWN
    return currency, tournament.site if currency in (PLAY, UNKNOWN) else None


def group_of(tournament: Tournament, by: EventGrouping | None) -> str | None:
    if by is None or (key := _KEYS[by](tournament)) is None:
        return by and UNKNOWN
    return f"{key:.2f}" if by == "buy-in" else tournament.kind if by == "kind" else str(key)


def stack_over_time(library: Library, tournament: Tournament) -> list[StackPoint]:
    if not (course := courses_of(library).get((tournament.site, tournament.tournament_id))):
        return []
    return [
        StackPoint(
            hand_id=hand.hand_id,
            time=hand.time,
            level=hand.level,
            stack=hand.stack,
            big_blind=hand.big_blind,
            net=hand.net,
            position=hand.position if hand.holdem else None,
            seat=hand.seat,
            stage=course.name_at(course.index[hand.hand_id]),
            players_left=int(course.field.left[course.index[hand.hand_id]]),
        )
        for hand in course.event.hands_of(tournament.player)
    ]


def key_points(points: Sequence[StackPoint], *, most: int = 8) -> list[StackPoint]:
    """Return, in order, the hands of hold'em that changed the stack most for its size. A bust is the most."""

    def swing(point: StackPoint) -> float:
        after = point.stack + point.net
        return abs(math.log(after / point.stack)) if after > 0 and point.stack > 0 else math.inf

    chosen = sorted((each for each in points if each.position is not None and each.net), key=swing)[-most:]
    return sorted(chosen, key=points.index)


def _passes(tournament: Tournament, where: StatFilter) -> bool:
    period, start = period_of(where), time_span(tournament.start, None)
    return (
        (not where.site or tournament.site == where.site.lower())
        and (not period or (start is not None and period[0] <= start[0] < period[1]))
        and where.currency in (None, tournament.currency or UNKNOWN.upper())
        and where.play_money in (None, tournament.currency == PLAY)
    )


def _chips_won(library: Library, spins: Sequence[Tournament]) -> dict[Tournament, tuple[float, float]]:
    """Return the chips won, as dealt and all-in adjusted, in each spin that is stored from start to end."""
    if not spins:
        return {}
    rows = money_of(library).rows(None, StatFilter(tournament=True))
    adjusted = dict(rows["hand", "adjusted"].iter_rows())
    events, won = events_of(library), {}
    for spin in spins:
        hands = events[spin.site, spin.tournament_id].hands_of(spin.player)
        if hands and hands[0].even and (hands[-1].bust or hands[-1].survivors == 1):
            net = sum(hand.net for hand in hands)
            if math.isclose(hands[0].stack + net, hands[-1].stack + hands[-1].net, abs_tol=0.01):
                won[spin] = net, sum(adjusted.get(hand.position, hand.net) for hand in hands)
    return won


def _total(
    currency: str,
    site: str | None,
    group: str | None,
    tournaments: Sequence[Tournament],
    chips: dict[Tournament, tuple[float, float]],
) -> TournamentResult:
    known = [each for each in tournaments if each.profit is not None]
    costs = np.array([each.cost for each in known], float)
    winnings = np.array([(each.prize or 0) + (each.bounties or 0) for each in known], float)
    paid, won = _sum(costs), _sum(winnings)
    low, high = _roi_interval(costs, winnings)
    spins = np.array([chips[each] for each in tournaments if each in chips]).reshape(-1, 2)
    finishes = Counter(map(_finish, known))
    return TournamentResult(
        currency=currency,
        site=site,
        group=group,
        players=tuple(sorted({each.player for each in tournaments if each.player})),
        count=len(known),
        entries=sum(each.entries for each in known),
        buy_ins=paid,
        fees=_sum((each.fee or 0) * each.entries for each in known),
        prizes=won,
        bounties=_sum(each.bounties or 0 for each in known),
        tickets=_sum(each.prize or 0 for each in known if each.ticket),
        profit=_sum([won, -paid]),
        roi=won / paid - 1 if paid else None,
        low=low,
        high=high,
        in_the_money=sum(bool(each.prize or each.ticket) for each in known) / len(known) if known else None,
        finishes={name: finishes[name] for name in FINISHES},
        unknown=len(tournaments) - len(known),
        unknown_buy_ins=_sum(each.cost or 0 for each in tournaments if each.profit is None),
        spins=len(spins),
        chips_per_spin=float(spins[:, 0].mean()) if len(spins) else None,
        adjusted_chips_per_spin=float(spins[:, 1].mean()) if len(spins) else None,
        chips_margin=_Z * _standard_error(spins[:, 1]) if len(spins) >= _FEWEST_FOR_INTERVAL else None,
    )


def _roi_interval(costs: Any, winnings: Any) -> tuple[float | None, float | None]:
    """A gamma interval for the winnings, with the variance of a ratio estimate.

    A few large prizes skew the sum. So one of them alone proves nothing, and the upper end allows for one
    more like the largest.
    """
    if np.count_nonzero(costs) < _FEWEST_FOR_INTERVAL or np.count_nonzero(winnings) < _FEWEST_PRIZES:
        return None, None
    paid, won, largest = costs.sum(), winnings.sum(), winnings.max()
    variance = (len(costs) * _standard_error(winnings - won / paid * costs)) ** 2

    def roi(share: float, mean: float, variance: float) -> float:
        quantile = gammaincinv(mean**2 / variance, share) * variance / mean if variance else mean
        return float(quantile / paid - 1)

    return roi(0.025, won, variance), roi(0.975, won + largest, variance + largest**2)


def _standard_error(values: Any) -> float:
    return float(values.std(ddof=1) / math.sqrt(len(values)))


def _finish(tournament: Tournament) -> str | None:
    place, entrants = tournament.place, tournament.entrants
    if place and place <= 3:
        return FINISHES[place - 1]
    if not (place and entrants):
        return None
    return FINISHES[3 + sum(place > share * entrants for share in (0.1, 0.25, 0.5))]


def _sum(amounts: Iterable[float]) -> float:
    return round(math.fsum(amounts), 2)
