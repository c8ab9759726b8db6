"""What a hand is played for: chips, or a tournament's prizes."""

import dataclasses
from collections.abc import Sequence

from tellwise.analysis.number_list import read_numbers
from tellwise.analysis.spots.spot import Spot
from tellwise.errors import InputError
from tellwise.game.hand import MAX_CHIPS
from tellwise.game.payoff import NO_RAKE
from tellwise.game.prizes import prize_payoff
from tellwise.library.library import Library


def read_payouts(text: str | None) -> list[float] | None:
    """Read typed payouts as ``with_prizes`` takes them: nothing for the stored ones, or the word chips."""
    if not (text := (text or "").strip()):
        return None
    return [] if text.lower() in ("chips", "chip") else read_numbers(text, "payouts")


def with_prizes(library: Library, spot: Spot, payouts: Sequence[float] | None = None) -> Spot:
    """Return the spot valued in prizes where it can be, with a note on what that rests on.

    ``payouts`` are by default those of the hand's stored tournament; an empty list asks for chips. Where the
    library does not know how many players were left, given payouts are taken to be for this table alone.
    """
    hand = spot.hand
    if payouts is not None and not len(payouts):
        return spot
    if hand.currency and not hand.tournament:
        return spot if payouts is None else _noted(spot, "This is a cash game, so the payouts do not count.")
    if payouts is None:
        return _noted(spot, "Values are in chips: its payouts are not known.") if hand.tournament else spot
    stacks = [seat.stack for seat in hand.seats]
    if max(stacks) >= MAX_CHIPS:
        raise InputError("Values in prizes need every stack, and this hand does not give them all.")
    note = f"Values are in prizes, by ICM, with these {len(stacks)} players as the last ones left."
    return dataclasses.replace(_noted(spot, note), prizes=prize_payoff(stacks, payouts), rake=NO_RAKE)


def _noted(spot: Spot, note: str) -> Spot:
    return dataclasses.replace(spot, notes=(*spot.notes, note))
