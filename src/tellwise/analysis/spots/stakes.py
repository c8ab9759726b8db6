"""What a hand is played for: chips, or a tournament's prizes."""

import dataclasses
from collections.abc import Sequence

from tellwise.analysis.spots.spot import Spot
from tellwise.analysis.spots.stage_payoff import stage_payoff
from tellwise.errors import InputError
from tellwise.formats.number_list import read_numbers
from tellwise.game.hand import MAX_CHIPS
from tellwise.game.payoff import NO_RAKE
from tellwise.game.prizes import MAX_PLAYERS, checked_payouts
from tellwise.library.library import Library
from tellwise.library.tournaments.course import FINAL_TABLE, Stage
from tellwise.library.tournaments.stage import stage_of


def read_payouts(text: str | None) -> list[float] | None:
    """Read typed payouts as ``with_prizes`` takes them: nothing for the stored ones, or the word chips."""
    if not (text := (text or "").strip()):
        return None
    return [] if text.lower() in ("chips", "chip") else read_numbers(text, "payouts")


def with_prizes(library: Library, spot: Spot, payouts: Sequence[float] | None = None) -> Spot:
    """Return the spot valued in prizes where it can be, with a note on what that rests on.

    ``payouts`` are by default those of the hand's stored tournament, stated or estimated; an empty list asks
    for chips. Unless the library knows the size of the field, given payouts are for this table alone.
    """
    hand = spot.hand
    if payouts is not None and not len(payouts):
        return spot
    if hand.currency and not hand.tournament:
        return spot if payouts is None else _noted(spot, "This is a cash game, so the payouts do not count.")
    stage = stage_of(library, hand) if hand.tournament else None
    stacks = [seat.stack for seat in hand.seats]
    if max(stacks) >= MAX_CHIPS:
        if payouts is not None:
            raise InputError("Values in prizes need every stack, and this hand does not give them all.")
        return _noted(spot, "Values are in chips: a stack is not known.") if hand.tournament else spot
    if payouts is not None:
        # A stored hand may come after some places were paid. If all is typed, that is likelier a slip.
        most = MAX_PLAYERS if stage or spot.position is not None else len(stacks)
        stage = _with_payouts(stage, tuple(checked_payouts(payouts, most).tolist()), len(stacks))
    elif stage is None:
        return _noted(spot, "Values are in chips: its payouts are not known.") if hand.tournament else spot
    elif len(stage.payouts) == 1 and not stage.bounty_kind:
        sure = " is taken to take" if "payouts" in stage.estimated else " takes"
        return _noted(spot, f"Values are in chips: the winner{sure} all, so each chip is worth the same.")
    payoff = stage_payoff(stage, stacks, chip=10.0**-hand.decimals)
    if payoff is None:
        return _noted(spot, "Values are in chips: every player left gets the same prize.")
    return dataclasses.replace(
        _noted(spot, describe(stage, len(stacks))), prizes=payoff, rake=NO_RAKE, stage=stage
    )


def describe(stage: Stage, n_seats: int) -> str:
    """Say what values in prizes rest on, and which of it is estimated."""

    def about(what: str) -> str:
        return "about " * (what in stage.estimated)

    method = ", by ICM" * (stage.players_left > 2)
    if stage.entrants:
        note = (
            f"Values are in prizes{method}, with {about('players left')}{stage.players_left:,} players left "
            f"of {about('entrants')}{stage.entrants:,} and {about('payouts')}{len(stage.payouts):,} paid."
        )
    else:
        note = f"Values are in prizes{method}, with these {n_seats} players as the last ones left."
    if any(stage.bounties):
        least, most = (f"{stage.bounty_share * pick(stage.bounties):,.2f}" for pick in (min, max))
        note += f" A knockout pays {about('bounties')}{least}{f' to {most}' * (least != most)}"
        note += {"progressive": ", and raises the winner's own bounty.", "mystery": " on average."}.get(
            stage.bounty_kind or "", "."
        )
    elif stage.bounty_kind:
        note += " Its mystery bounties are not paid yet."
    if stage.estimated:
        note += f" Estimated: {', '.join(stage.estimated)}. You can correct that for the tournament."
    if stage.currency is None and "payouts" in stage.estimated:
        note += " No buy-in is known, so money is in percent of the prize pool."
    return note


def _with_payouts(stage: Stage | None, payouts: tuple[float, ...], n_seats: int) -> Stage:
    """Return the stage with these payouts: at this table alone, unless the size of the field is known."""
    alone = Stage(
        name=FINAL_TABLE,
        currency=None,
        entrants=0,
        starting_stack=0,
        players_left=n_seats,
        payouts=payouts,
        chips_elsewhere=0,
        bounty_kind=None,
        starting_bounty=0,
        bounties=(),
        bounty_share=1,
        bounties_elsewhere=0,
        estimated=(),
        doubt=0,
    )
    if stage is None:
        return alone
    if {"entrants", "players left"} <= {*stage.estimated}:
        bounties = () if stage.bounty_kind == "mystery" else stage.bounties
        return dataclasses.replace(
            alone,
            bounty_kind=stage.bounty_kind if bounties else None,
            bounties=bounties,
            bounty_share=stage.bounty_share,
            estimated=tuple({*stage.estimated} & {"bounties"}) if bounties else (),
        )
    return dataclasses.replace(
        stage,
        payouts=payouts,
        estimated=tuple(each for each in stage.estimated if each != "payouts"),
        doubt=stage.doubt * ("players left" in stage.estimated),
    )


def _noted(spot: Spot, note: str) -> Spot:
    return dataclasses.replace(spot, notes=(*spot.notes, note))
