"""What stacks are worth in a tournament's prizes, and the payoff that values a hand by it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tellwise.errors import InputError
from tellwise.game.hand import MAX_CHIPS, MAX_SEATS
from tellwise.game.icm import Amounts, exact_values
from tellwise.game.payoff import CHIPS, Payoff, _value_stacks

MAX_EXACT = 20
"""Up to so many players, values are exact."""
MAX_PLAYERS = 10_000
_DRAWS = 20_000_000  # players times sampled finishing orders, by default
_DRAWS_AT_ONCE = 1_000_000
_SPANS = 48


@dataclass(frozen=True)
class PrizeValues:
    """Each player's mean winnings, in the unit of the payouts."""

    values: tuple[float, ...]
    errors: tuple[float, ...]
    """The standard error of each; 0 where they are exact."""
    samples: int
    """How many finishing orders were drawn; 0 where the values are exact."""

    @property
    def exact(self) -> bool:
        return not self.samples


def icm(
    stacks: Sequence[float],
    payouts: Sequence[float],
    *,
    bounties: Sequence[float] = (),
    samples: int | None = None,
    seed: int = 0,
) -> PrizeValues:
    """Value stacks by the Independent Chip Model. ``payouts`` are those still to be won, first place first.

    It is exact for up to 20 players, and sampled for more or when ``samples`` is given. ``bounties``, one
    on each player's head, go to everyone in proportion to their chips.
    """
    chips = _stacks(stacks)
    prizes, heads = checked_payouts(payouts, len(chips)), _bounties(bounties, len(chips))
    if samples is not None and samples < 2:
        raise InputError("Sampling needs at least two finishing orders.")
    values, errors = np.zeros((2, len(chips)))
    if samples is None and len(chips) <= MAX_EXACT:
        exact_values(chips, prizes, values)
    else:
        samples = samples or min(_DRAWS // len(chips), 200_000)
        values, errors = _sampled(chips, prizes, samples, np.random.default_rng(seed))
    values += heads.sum() * chips / chips.sum()
    return PrizeValues(tuple(values.tolist()), tuple(errors.tolist()), samples or 0)


def _sampled(
    chips: Amounts, prizes: Amounts, samples: int, random: np.random.Generator
) -> tuple[Amounts, Amounts]:
    """Return means and standard errors. Equal stacks are worth the same, so they pool their draws."""
    _, kinds, alike = np.unique(chips, return_inverse=True, return_counts=True)
    sums, squares = np.zeros((2, len(alike)))
    for done in range(0, samples, batch := max(1, _DRAWS_AT_ONCE // len(chips))):
        races = min(batch, samples - done)
        paid = np.argsort(random.standard_exponential((races, len(chips))) / chips)[:, : len(prizes)]
        cells = np.arange(races)[:, None] * len(alike) + kinds[paid]
        won = (
            np.bincount(cells.ravel(), np.tile(prizes, races), races * len(alike)).reshape(races, -1) / alike
        )
        sums += won.sum(axis=0)
        squares += (won**2).sum(axis=0)
    means = sums / samples
    return means[kinds], np.sqrt(np.maximum(squares / samples - means**2, 0) / (samples - 1))[kinds]


def prize_payoff(
    stacks: Sequence[float],
    payouts: Sequence[float],
    *,
    bounties: Sequence[float] = (),
    elsewhere: Sequence[float] = (),
) -> Payoff:
    """Return the payoff of a tournament table with these stacks, in chips and before any post.

    ``bounties`` are what knocking out each seat pays. ``elsewhere`` are the stacks at the other tables.
    """
    everyone = _stacks([*stacks, *elsewhere])
    prizes, heads = checked_payouts(payouts, len(everyone)), _bounties(bounties, len(stacks))
    if len(stacks) > MAX_SEATS:
        raise InputError(f"A table has at most {MAX_SEATS} seats.")
    secured = prizes[-1] if len(prizes) == len(everyone) else 0
    at_stake = prizes.sum() - secured * len(everyone) + heads.sum()
    if at_stake <= 1e-9 * prizes.sum():
        raise InputError("Every player left gets the same prize, so there is nothing to play for.")
    payoff = CHIPS._replace(
        chip_worth=float(at_stake / everyone.sum()),
        payouts=np.trim_zeros(prizes - secured, "b"),
        bounties=heads,
        players_elsewhere=len(elsewhere),
        chips_elsewhere=float(everyone[len(stacks) :].sum()),
    )
    if not len(elsewhere):
        return payoff
    times = _race_times(everyone, payoff.payouts)
    spans = _race_prizes(everyone[len(stacks) :], payoff.payouts, times[1::2], len(stacks))
    return payoff._replace(race_times=times, race_prizes=spans)


def bubble_factors(payoff: Payoff, stacks: Sequence[float], seat: int) -> list[float | None]:
    """Return what a seat risks for each unit that it can gain, in an all-in against each other seat.

    It is 1 in chips, more under pressure, and less for a bounty. A call with no dead money needs the equity
    ``factor / (1 + factor)``. None stands for the seat itself, and where there is nothing to gain.
    """
    before = np.array(stacks, np.float64)

    def worth(rival: int, gain: float) -> float:
        after, values = before.copy(), np.zeros(len(before))
        after[seat] += gain
        after[rival] -= gain
        _value_stacks(before, after, payoff, values)
        return float(values[seat] + payoff.bounties[rival] * (after[rival] <= 0))

    now, factors = worth(seat, 0), list[float | None]()
    for rival, stack in enumerate(stacks):
        won, lost = (worth(rival, sign * min(stack, stacks[seat])) for sign in (1, -1))
        factors.append((now - lost) / (won - now) if rival != seat and won - now > 1e-9 * now else None)
    return factors


def _race_times(everyone: Amounts, prizes: Amounts) -> Amounts:
    """Split the race into spans that are short where the prize for finishing falls fast."""
    trial = np.geomspace(0.01 / everyone.sum(), 30 / everyone.min(), 300)
    stacks, alike = np.unique(everyone, return_counts=True)
    home = -np.expm1(-stacks[:, None] * trial)
    # Near enough for choosing spans: the number who are home is normal.
    mean, spread = alike @ home, np.sqrt(alike @ (home * (1 - home)) + 1)
    ladder = np.append(prizes, 0)
    places = mean + spread * np.array([[-2], [-1], [0], [1], [2]])
    prize = np.interp(places, np.arange(len(ladder)), np.sqrt(ladder / (ladder[0] or 1))).mean(axis=0)
    progress = np.maximum.accumulate(-prize) + np.linspace(0, 0.5, len(trial))
    times = np.exp(np.interp(np.linspace(progress[0], progress[-1], 2 * _SPANS + 1), progress, np.log(trial)))
    times[0], times[-1] = 0, 1e30
    return times


def _race_prizes(elsewhere: Amounts, prizes: Amounts, times: Amounts, n_seats: int) -> Amounts:
    """Return ``[time, ahead]``: the mean prize for finishing then, behind so many of one's own table."""
    # The many who are taken to have equal stacks come home by a binomial law. The others follow one by one.
    stacks, alike = np.unique(elsewhere, return_counts=True)
    usual, many = stacks[alike.argmax()], int(alike.max())
    counts, ahead = np.arange(min(many, len(prizes)) + 1)[:, None], np.zeros((len(prizes) + 1, len(times)))
    ways = np.cumsum(np.log((many - counts + 1) / counts.clip(1)) * (counts > 0), axis=0)
    ahead[: len(counts)] = np.exp(
        ways + counts * np.log(-np.expm1(-usual * times)) - (many - counts) * usual * times
    )
    for count, home in enumerate(-np.expm1(-elsewhere[elsewhere != usual, None] * times), many):
        moved = ahead[: count + 1][: len(prizes)] * home
        ahead[: len(moved)] -= moved
        ahead[1 : len(moved) + 1] += moved
    ladder = np.append(prizes, np.zeros(n_seats))
    return np.array([ladder[seats : seats + len(ahead)] @ ahead for seats in range(n_seats)]).T.copy()


def checked_payouts(payouts: Sequence[float], n_players: int) -> Amounts:
    """Return the paid places, or say what is wrong with them."""
    prizes = np.trim_zeros(_amounts(payouts, "payout"), "b")
    if not len(prizes):
        raise InputError("Give the payouts, first place first, like 50,30,20. At least one must be above 0.")
    for place in np.flatnonzero(np.diff(prizes) > 0)[:1]:
        raise InputError(
            f"Place {place + 2} pays {prizes[place + 1]:.10g}, more than place {place + 1} with "
            f"{prizes[place]:.10g}. Give the payouts from first place down."
        )
    if len(prizes) > n_players:
        raise InputError(
            f"{len(prizes)} places are paid, but only {n_players} players are left. "
            f"Give only the first {n_players}: the others have been paid out."
        )
    return prizes


def _stacks(stacks: Sequence[float]) -> Amounts:
    if not 2 <= len(stacks) <= MAX_PLAYERS:
        raise InputError(f"Give the stacks of 2 to {MAX_PLAYERS:,} players, not {len(stacks):,}.")
    chips = _amounts(stacks, "stack")
    if not chips.all():
        raise InputError(
            f"Stack {chips.argmin() + 1} is 0. Leave out the players who are out, and their places."
        )
    return chips


def _bounties(bounties: Sequence[float], n_players: int) -> Amounts:
    if len(bounties) not in (0, n_players):
        raise InputError(
            f"Give a bounty for each of the {n_players} players, not {len(bounties)}. Use 0 for none."
        )
    return _amounts(bounties, "bounty") if len(bounties) else np.zeros(n_players)


def _amounts(given: Sequence[float], name: str) -> Amounts:
    if isinstance(given, str):
        raise InputError(f"Give each {name} as a number in a list, not as text.")
    amounts = np.array(given, np.float64)
    for at in np.flatnonzero(~((amounts >= 0) & (amounts < MAX_CHIPS)))[:1]:
        raise InputError(
            f"{name.title()} {at + 1} is {amounts[at]:.10g}. It must be from 0 to below {MAX_CHIPS:.0e}."
        )
    return amounts
