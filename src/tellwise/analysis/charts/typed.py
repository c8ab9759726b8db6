"""A table's prizes as typed lists, and a stored hand's table written that way."""

import math
from collections.abc import Iterable
from itertools import groupby
from typing import Any

from tellwise.formats.number_list import read_numbers
from tellwise.game.hand import Hand
from tellwise.game.payoff import Payoff
from tellwise.solver.preflop.dealing import MAX_STACK_BB

_EXACT_PLACES = 30  # lower prizes are rounded, so that a long ladder is short to write


def read_prizes(payouts: str, bounties: str, elsewhere: str) -> dict[str, list[float]]:
    return {
        "payouts": read_numbers(payouts, "payouts"),
        "bounties": read_numbers(bounties, "bounties"),
        "elsewhere": read_numbers(elsewhere, "other stacks"),
    }


def typed_table(hand: Hand, payoff: Payoff) -> dict[str, Any]:
    """Return the fields of a form for the hand's table. A straddle or a dead blind has no place there."""
    blind, seats = hand.big_blind, range(len(hand.seats))
    order = seats[::-1] if len(seats) == 2 else [*seats[2:], *seats[:2]]
    antes = [seat.ante / blind for seat in hand.seats if seat.ante]
    fields: dict[str, Any] = {
        "stacks": _written(round(min(hand.seats[seat].stack / blind, MAX_STACK_BB), 2) for seat in order),
        "ante": round(max(antes), 3) if len(antes) > 1 else 0,
        "big_blind_ante": round(antes[0], 3) if len(antes) == 1 else 0,
    }
    if payoff.rake_share:
        cap = round(payoff.rake_cap / blind, 2) if math.isfinite(payoff.rake_cap) else None
        fields |= {"rake": round(100 * payoff.rake_share, 1), "rake_cap": cap}
    if len(payoff.payouts):
        ladder = [
            float(f"{prize:.{6 if place < _EXACT_PLACES else 2}g}")
            for place, prize in enumerate(payoff.payouts)
        ]
        fields["payouts"] = _written(
            sorted((round(prize, 4) for prize in ladder if prize >= 1e-4), reverse=True)
        )
        if payoff.bounties.any():
            fields["bounties"] = _written(round(payoff.bounties[seat], 4) for seat in order)
        if others := payoff.players_elsewhere:
            fields["elsewhere"] = _written([round(payoff.chips_elsewhere / others / blind, 2)] * others)
    return fields


def _written(numbers: Iterable[float]) -> str:
    """Write a list for ``read_numbers``. Three decimals could read as thousands, so they get four."""
    runs = [(f"{number:.4f}".rstrip("0").rstrip("."), len(list(run))) for number, run in groupby(numbers)]
    runs = [(text + "0" * (text[-4:-3] == "."), count) for text, count in runs]
    return ", ".join(f"{count}x{text}" if count > 2 else ", ".join([text] * count) for text, count in runs)
