"""What a hand is played for: chips, or a tournament's prizes."""

import dataclasses
from collections.abc import Sequence

from tellwise.analysis.spots.spot import Spot
from tellwise.errors import InputError
from tellwise.formats.number_list import read_numbers
from tellwise.game.hand import MAX_CHIPS
from tellwise.game.payoff import NO_RAKE
from tellwise.game.prizes import MAX_PLAYERS, checked_payouts, prize_payoff
from tellwise.library.library import Library
from tellwise.library.tournaments.stage import Stage, stage_of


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
    stage = stage_of(library, hand) if hand.tournament else None
    stacks = [seat.stack for seat in hand.seats]
    elsewhere = _other_tables(stage, len(stacks))
    if max(stacks) >= MAX_CHIPS and payouts is not None:
        raise InputError("Values in prizes need every stack, and this hand does not give them all.")
    typed = payouts is not None and spot.position is None
    if payouts is None:
        if not (stage and stage.payouts and elsewhere is not None and max(stacks) < MAX_CHIPS):
            unknown = "the players left are" if stage and stage.payouts else "its payouts are"
            return _noted(spot, f"Values are in chips: {unknown} not known.") if hand.tournament else spot
        payouts = stage.payouts
    left = len(stacks) + len(elsewhere or ())
    # A stored hand may come after some places were paid. If all is typed, that is likelier a slip.
    prizes = checked_payouts(payouts, left if typed and not stage else MAX_PLAYERS)[:left].tolist()
    bounties = [each * stage.bounty_share for each in stage.bounties] if stage else []
    if len(prizes) == left and prizes[0] == prizes[-1] and not any(bounties):
        return _noted(spot, "Values are in chips: every player left gets the same prize.")
    payoff = prize_payoff(stacks, prizes, bounties=bounties, elsewhere=elsewhere or ())
    field = f"{left} players left"
    if elsewhere:
        field += f", of whom the {len(elsewhere):,} at other tables are taken to have equal stacks"
    elif elsewhere is None:
        field = f"these {left} players as the last ones left"
    note = f"Values are in prizes, by ICM, with {field}."
    if any(bounties):
        least, most = f"{min(bounties):,.2f}", f"{max(bounties):,.2f}"
        note += (
            f" A knockout pays {least}{f' to {most}' * (least != most)}, in the same money as the payouts."
        )
    return dataclasses.replace(_noted(spot, note), prizes=payoff, rake=NO_RAKE)


def _other_tables(stage: Stage | None, n_seats: int) -> list[float] | None:
    """Return the stacks away from this table; None if they are not known."""
    if stage is None or stage.players_left is None or not n_seats <= stage.players_left <= MAX_PLAYERS:
        return None
    if not (count := stage.players_left - n_seats):
        return []
    return [stage.chips_elsewhere / count] * count if stage.chips_elsewhere else None


def _noted(spot: Spot, note: str) -> Spot:
    return dataclasses.replace(spot, notes=(*spot.notes, note))
