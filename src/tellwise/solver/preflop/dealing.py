"""A table as people type it: stacks and antes in big blinds, from the first to act to the big blind."""

import dataclasses
from collections.abc import Sequence
from typing import TypeVar

from tellwise.errors import InputError
from tellwise.game.hand import Hand
from tellwise.game.payoff import CHIPS, Payoff
from tellwise.game.prizes import prize_payoff
from tellwise.game.table import Table

Item = TypeVar("Item")

MAX_PLAYERS = 10
MAX_STACK_BB = 10_000
BLIND = 1000
"""The big blind in chips, so stacks count to a thousandth of it."""


def in_seat_order(values: Sequence[Item]) -> list[Item]:
    """Turn the order of play before the flop into that of ``Hand.seats``."""
    return list(values[::-1]) if len(values) == 2 else [*values[-2:], *values[:-2]]


def deal(
    stacks: Sequence[float], *, ante: float = 0, big_blind_ante: float = 0, names: Sequence[str] = ()
) -> Hand:
    """Return the spot after the posts. Stacks and names are in the order of play."""
    if not 2 <= len(stacks) <= MAX_PLAYERS:
        raise InputError(f"Give the stacks of 2 to {MAX_PLAYERS} players, not {len(stacks)}.")
    for place, stack in enumerate(stacks, 1):
        if not 1 / BLIND <= stack <= MAX_STACK_BB:
            raise InputError(
                f"Stack {place} is {stack:g}. Give it in big blinds, above 0 and up to {MAX_STACK_BB:,}."
            )
    if not all(0 <= each <= 10 for each in (ante, big_blind_ante)):
        raise InputError("Give an ante in big blinds, from 0 to 10: a tenth of the big blind is 0.1.")
    hand = Table.deal(
        [round(stack * BLIND) for stack in in_seat_order(stacks)],
        small_blind=BLIND // 2,
        big_blind=BLIND,
        ante=round(ante * BLIND),
        names=in_seat_order(names),
    ).spot()
    seats, last = list(hand.seats), int(len(stacks) > 2)
    # A big blind who cannot pay both posts the blind first.
    posted = min(seats[last].ante + round(big_blind_ante * BLIND), seats[last].stack - seats[last].blind)
    seats[last] = dataclasses.replace(seats[last], ante=posted)
    return Table(dataclasses.replace(hand, seats=tuple(seats))).spot()


def payoff_for(
    hand: Hand, *, payouts: Sequence[float], bounties: Sequence[float], elsewhere: Sequence[float]
) -> Payoff:
    """Return the payoff of a dealt table. ``bounties`` are in the order of play."""
    if not len(payouts):
        if len(bounties) or len(elsewhere):
            raise InputError("Bounties and other tables count only in prizes. Give the `payouts` too.")
        return CHIPS
    return prize_payoff(
        [seat.stack for seat in hand.seats],
        payouts,
        bounties=in_seat_order(bounties),
        elsewhere=[stack * BLIND for stack in elsewhere],
    )
