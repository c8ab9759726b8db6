"""What the end of a hand is worth to each seat. Whatever values a play does so through ``settle``."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tellwise.errors import InputError
from tellwise.game.batch import Record
from tellwise.game.hand import MAX_SEATS, Street
from tellwise.game.payout import pay_out, pay_out_exactly
from tellwise.game.rules import count_live
from tellwise.jit import kernel


class Rake(NamedTuple):
    """A share of the pot, up to a cap. Fees such as a jackpot drop count as rake."""

    share: float = 0.0
    cap_bb: float = np.inf
    preflop: bool = False
    """Whether a pot that is won without a flop is raked."""


NO_RAKE = Rake()


class Payoff(NamedTuple):
    """How results are valued: in chips, after rake. Kernels take it as it is. Make one with ``chips``."""

    rake_share: float
    rake_cap: float
    """In chips."""
    rake_preflop: bool
    whole_chips: bool
    """Round the rake and hand out odd chips, as a dealer does. Otherwise pots are split exactly."""

    @classmethod
    def chips(
        cls,
        *,
        rake_share: float = 0.0,
        rake_cap: float = math.inf,
        rake_preflop: bool = False,
        whole_chips: bool = False,
    ) -> "Payoff":
        """Check the values, and give them the types that the kernels are compiled for."""
        if not (0 <= rake_share < 1 and rake_cap >= 0):
            raise InputError(
                f"A rake is a share from 0 to 1 with a cap of 0 or more, not {rake_share:g} "
                f"with a cap of {rake_cap:g} chips."
            )
        return cls(float(rake_share), float(rake_cap), bool(rake_preflop), bool(whole_chips))

    @classmethod
    def after(cls, rake: Rake, big_blind: int, *, whole_chips: bool = False) -> "Payoff":
        """Return the payoff at a table with this rake and this big blind, in chips."""
        return cls.chips(
            rake_share=rake.share,
            rake_cap=rake.cap_bb * big_blind,
            rake_preflop=rake.preflop,
            whole_chips=whole_chips,
        )


CHIPS = Payoff.chips()
"""Chips, with no rake and no rounding."""


@kernel
def rake_taken(state: Record, payoff: Payoff) -> float:
    """Return the house's chips once the betting is over. By then uncalled bets have left the pot."""
    if state.street == Street.PREFLOP and count_live(state) == 1 and not payoff.rake_preflop:
        return 0.0
    return min(payoff.rake_share * state.pot, payoff.rake_cap)


@kernel
def baseline(state: Record, payoff: Payoff, seat: int) -> float:
    """Return the seat's value if it gave up now. A value less this is what it gains from now on."""
    return -float(state.wagered[seat] + state.dead[seat])


@kernel
def settle(state: Record, payoff: Payoff, ranks: NDArray[np.int64], values: NDArray[np.float64]) -> None:
    """Fill ``values[seat]`` with each seat's result over the whole hand, once the betting is over.

    ``ranks[board, seat]`` are 0 or more, and higher wins; those of folded seats do not matter. A folded
    seat's value is right even while the others play on.
    """
    rake = rake_taken(state, payoff)
    if payoff.whole_chips:
        pay_out(state, ranks, int(rake + 0.5), values)
    else:
        pay_out_exactly(state, ranks, rake, values)
    for seat in range(state.n_seats):
        values[seat] += baseline(state, payoff, seat)


@kernel
def showdown_values(state: Record, payoff: Payoff, seat: int) -> tuple[float, float, float]:
    """Return a seat's values from ``settle`` if its hand loses, ties and wins; equal after a fold."""
    ranks = np.ones((1, MAX_SEATS), np.int64)
    values = np.empty((3, MAX_SEATS))
    for rank in range(3):
        ranks[0, seat] = rank
        settle(state, payoff, ranks, values[rank])
    return values[0, seat], values[1, seat], values[2, seat]
