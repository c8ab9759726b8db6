"""From what a user asks to the decision and the plays that are meant."""

import math
from collections.abc import Sequence

from tellwise.analysis.spots.lookup import find_spot
from tellwise.analysis.spots.spot import Spot
from tellwise.analysis.spots.stakes import with_prizes
from tellwise.analysis.spots.usual_rake import usual_rake
from tellwise.errors import InputError, NotFoundError
from tellwise.game.hand import Hand
from tellwise.game.payoff import Rake
from tellwise.game.play import RAISE, Play
from tellwise.game.rules import can_raise, raise_bounds
from tellwise.library.library import Library
from tellwise.models.model import Model

MAX_SIZES_ASKED = 12


def find_decision(
    library: Library,
    hand: Hand | str,
    step: int | None,
    site: str | None = None,
    rake: Rake | None = None,
    model: Model | None = None,
    payouts: Sequence[float] | None = None,
) -> Spot:
    """Return the spot that ``advise`` and ``plan`` are asked about."""
    spot = find_spot(library, hand, site=site, model=model).at(step)
    if isinstance(hand, str) and (step is None or not 0 <= step < len(spot.hand.decisions)):
        raise NotFoundError(_steps_of(spot.hand))
    spot = spot.with_rake(usual_rake(library, spot.hand, position=spot.position) if rake is None else rake)
    return with_prizes(library, spot, payouts)


def _steps_of(hand: Hand) -> str:
    known = [
        str(step) for step, action in enumerate(hand.decisions) if len(hand.seats[action.seat].cards) == 2
    ]
    if not hand.decisions:
        return f"Nobody had a decision to take in hand {hand.hand_id}."
    steps = f"Give a step from 0 to {len(hand.decisions) - 1} of hand {hand.hand_id}."
    return f"{steps} The player's cards are known at: {', '.join(known) or 'none'}."


def plays_asked(spot: Spot, sizes: Sequence[float]) -> list[Play]:
    """Check the totals that a user wants weighed, which are in the table's own unit."""
    state = spot.node.state
    if not sizes:
        return []
    if spot.node.actor is None or not can_raise(state):
        raise InputError("No bet or raise is allowed here.")
    if len(sizes) > MAX_SIZES_ASKED:
        raise InputError(f"Ask for at most {MAX_SIZES_ASKED} sizes at once.")
    if not all(map(math.isfinite, sizes)):
        raise InputError("A size must be a number.")
    low, high = raise_bounds(state)
    totals = [round(size * 10**spot.hand.decimals) for size in sizes]
    for size in totals:
        if not low <= size <= high:
            least, most, asked = map(spot.hand.amount, (low, high, size))
            raise InputError(f"A bet or raise must be to between {least} and {most}, not {asked}.")
    return [Play(RAISE, size) for size in totals]
