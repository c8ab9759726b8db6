"""A play as an option at a decision: whether it was made, whether it may be advised, and its name."""

from typing import Any

from tellwise.analysis.spots.spot import Spot
from tellwise.analysis.strategy.before_flop import preflop_plays
from tellwise.analysis.strategy.menu import is_near, legal_play
from tellwise.analysis.strategy.solvers import menu_totals
from tellwise.features.sizes import size_of, typical_total
from tellwise.game.batch import Record
from tellwise.game.hand import Move
from tellwise.game.notation import label
from tellwise.game.play import FOLD, RAISE, Play, action_of, play_of
from tellwise.game.rules import call_price
from tellwise.solver.tree import all_in_total

FAMILIAR = 0.02
"""A size is familiar if at least this share of the pool's bets or raises in the spot have it."""


def played_at(spot: Spot) -> Play | None:
    """Return the play on record, as a tree has it; None where the record stops."""
    if spot.step is None or spot.step >= len(spot.hand.decisions):
        return None
    action = spot.hand.decisions[spot.step]
    return legal_play(spot.node.state, play_of(action.move, action.to))


def is_familiar(spot: Spot, play: Play) -> bool:
    """Tell whether a plan may make a play: it is on the menu, or nearly, or the pool often makes it."""
    state = spot.node.state
    if play.choice != RAISE and not spot.node.street:
        return play in preflop_plays(spot)
    if play.choice != RAISE:
        return play.choice != FOLD or bool(call_price(state))
    return any(is_near(total, play.to) for total in menu_totals(spot)) or any(
        size == size_of(state, play.to) or typical_total(state, size) == play.to
        for size, frequency in spot.like_the_pool().node.strategy.size_frequencies.items()
        if frequency >= FAMILIAR
    )


def action_fields(spot: Spot, play: Play) -> dict[str, Any]:
    return play_fields(spot.node.state, play)


def play_fields(state: Record, play: Play) -> dict[str, Any]:
    """Describe a play by the effective stack: a bet that puts the opponents all-in is all-in."""
    action, blind = action_of(state, play), int(state["big_blind"])
    all_in, chips = action.all_in, action.paid if action.move == Move.CALL else action.to
    if play.choice == RAISE and play.to >= all_in_total(state):
        all_in, chips = True, all_in_total(state)
    return {
        "action": action.move.name.lower(),
        "to": action.to,
        "to_bb": action.to / blind,
        "paid_bb": action.paid / blind,
        "all_in": all_in,
        "label": label(action.move, f"{round(chips / blind, 2):g} bb", all_in=all_in),
    }
