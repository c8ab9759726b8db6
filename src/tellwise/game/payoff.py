"""What the end of a hand is worth to each seat. Whatever values a play does so through ``settle``."""

import math
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tellwise.cards.evaluator import count_bits
from tellwise.errors import InputError
from tellwise.game.batch import Record
from tellwise.game.hand import MAX_SEATS, Street
from tellwise.game.icm import Amounts, add_last_places, exact_values, race_values
from tellwise.game.payout import claim, pay_out, pay_out_exactly
from tellwise.game.rules import count_live, is_live
from tellwise.jit import kernel


class Rake(NamedTuple):
    """A share of the pot, up to a cap. Fees such as a jackpot drop count as rake."""

    share: float = 0.0
    cap_bb: float = np.inf
    preflop: bool = False
    """Whether a pot that is won without a flop is raked."""


NO_RAKE = Rake()


class Payoff(NamedTuple):
    """How results are valued: in chips after rake, or in a tournament's prizes. Kernels take it as it is.

    Make one with ``chips`` or with ``prizes.prize_payoff``. Values in prizes are given in chips too, each of
    which stands for ``chip_worth`` of the prize money, so that solvers need not know the difference.
    """

    rake_share: float
    rake_cap: float
    """In chips."""
    rake_preflop: bool
    whole_chips: bool
    """Round the rake and hand out odd chips, as a dealer does. Otherwise pots are split exactly."""
    chip_worth: float = 0.0
    """The money that is still to be played for, divided by all chips; 0 where results are in chips."""
    payouts: Amounts = np.zeros(0)
    """Beyond what every player left is sure of."""
    bounties: Amounts = np.zeros(0)
    """What knocking out each seat pays."""
    players_elsewhere: int = 0
    chips_elsewhere: float = 0.0
    race_times: Amounts = np.zeros(0)
    race_prizes: Amounts = np.zeros((0, 0))
    """With ``race_times``, all that matters about the other tables; see ``icm.race_values``."""

    @property
    def unit(self) -> Literal["chips", "prizes"]:
        return "prizes" if self.chip_worth else "chips"

    def _contents(self) -> tuple[object, ...]:
        return tuple(each.tobytes() if isinstance(each, np.ndarray) else each for each in self)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Payoff) and self._contents() == other._contents()

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(self._contents())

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
    """Return the seat's value if it gave up now. A value less this is what it gains from now on.

    In prizes it matters who gets the pot: each rival is taken to be as likely to.
    """
    if not payoff.chip_worth:
        return -float(state.wagered[seat] + state.dead[seat])
    before, after, values = _stacks_before(state), np.empty(state.n_seats), np.empty(state.n_seats)
    total, rivals = 0.0, 0
    for rival in range(state.n_seats):
        if rival != seat and (is_live(state, rival) or not state.live & ~(1 << seat)):
            for each in range(state.n_seats):
                after[each] = state.stack[each]
            after[rival] += state.pot
            _value_stacks(before, after, payoff, values)
            total += values[seat]
            rivals += 1
    return total / rivals / payoff.chip_worth - before[seat]


@kernel
def _stacks_before(state: Record) -> Amounts:
    stacks = np.empty(state.n_seats)
    for seat in range(state.n_seats):
        stacks[seat] = state.stack[seat] + state.wagered[seat] + state.dead[seat]
    return stacks


@kernel
def _value_stacks(before: Amounts, after: Amounts, payoff: Payoff, values: Amounts) -> None:
    """Fill in the money that each stack is worth. Bounties not yet won go by the share of chips."""
    heads = 0.0
    for seat in range(len(after)):
        heads += payoff.bounties[seat] * (after[seat] > 0)
    per_chip = heads / (after.sum() + payoff.chips_elsewhere)
    for seat in range(len(after)):
        values[seat] = per_chip * after[seat]
    if payoff.players_elsewhere:
        race_values(after, payoff.race_times, payoff.race_prizes, values)
    else:
        exact_values(after, payoff.payouts, values)
    add_last_places(before, after, payoff.payouts, payoff.players_elsewhere, values)


@kernel
def _in_prizes(state: Record, payoff: Payoff, ranks: NDArray[np.int64], values: Amounts) -> None:
    """Turn the chips that each seat takes from the pot into its result in prizes."""
    before, after = _stacks_before(state), np.empty(state.n_seats)
    for seat in range(state.n_seats):
        after[seat] = state.stack[seat] + values[seat]
    _value_stacks(before, after, payoff, values)
    for out in range(state.n_seats):
        if after[out] > 0 or not payoff.bounties[out]:
            continue
        # A bounty goes to the winners of the last pot that its owner was in.
        best, winners, level = -1, 0, claim(state, out)
        for seat in range(state.n_seats):
            if (
                seat != out
                and is_live(state, seat)
                and claim(state, seat) >= level
                and ranks[0, seat] >= best
            ):
                winners = (winners if ranks[0, seat] == best else 0) | 1 << seat
                best = ranks[0, seat]
        for seat in range(state.n_seats):
            if winners >> seat & 1:
                values[seat] += payoff.bounties[out] / count_bits(winners)
    for seat in range(state.n_seats):
        values[seat] = values[seat] / payoff.chip_worth - before[seat]


@kernel
def settle(state: Record, payoff: Payoff, ranks: NDArray[np.int64], values: NDArray[np.float64]) -> None:
    """Fill ``values[seat]`` with each seat's result over the whole hand, once the betting is over.

    ``ranks[board, seat]`` are 0 or more, and higher wins; those of folded seats do not matter. In chips, a
    folded seat's value is right even while the others play on. In prizes, a result is what the stack is
    worth afterwards, less the chips that it began with.
    """
    rake = rake_taken(state, payoff)
    if payoff.whole_chips:
        pay_out(state, ranks, int(rake + 0.5), values)
    else:
        pay_out_exactly(state, ranks, rake, values)
    if payoff.chip_worth:
        _in_prizes(state, payoff, ranks, values)
        return
    for seat in range(state.n_seats):
        values[seat] -= state.wagered[seat] + state.dead[seat]


@kernel
def showdown_values(state: Record, payoff: Payoff, seat: int) -> tuple[float, float, float]:
    """Return a seat's values from ``settle`` if its hand loses, ties and wins; equal after a fold."""
    ranks = np.ones((1, MAX_SEATS), np.int64)
    values = np.empty((3, MAX_SEATS))
    for rank in range(3):
        ranks[0, seat] = rank
        settle(state, payoff, ranks, values[rank])
    return values[0, seat], values[1, seat], values[2, seat]
