"""How far a read deserves trust: by the hands behind it, and by how usual the opponents' line is."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from tellwise.analysis.advice.planner import Step
from tellwise.analysis.spots.spot import Spot
from tellwise.features.sizes import ALL_IN_SIZE, pot_share, size_of
from tellwise.game.play import RAISE

STRANGER, WELL_KNOWN = 0.2, 0.9
"""The trust in a player of whom no hand is known, and in one of whom very many are."""
HALF_WAY = 75
"""The hands that earn half of the difference."""
RARE = 0.03
"""A choice or a size that the model expects less often than this lowers the trust."""
MOST_RISK = 0.1
"""The share of the pot that a default plan of the solver may risk."""
_LEAST_SHARE = 0.25
_LARGEST_USUAL = 2.5  # pots: the last class of size has no upper edge, but its bets lie below this


class Evidence(NamedTuple):
    trust: float
    rare: str | None
    """``line`` or ``size``, if that has lowered the trust."""


def weigh_evidence(spot: Spot, steps: Sequence[Step]) -> Evidence:
    """Opponents who have put money in count; before anyone has, all who are left."""
    rivals = spot.node.rivals
    theirs = [step for step in steps if step.node.actor in rivals]
    hands = [
        spot.reads.hands_seen(seat)
        for seat in rivals
        if not theirs or any(s.node.actor == seat for s in theirs)
    ]
    known = sum(each / (each + HALF_WAY) for each in hands) / len(hands)
    rarest, kind = min((each for step in theirs for each in _chances(step)), default=(1.0, ""))
    share = min(1.0, max(_LEAST_SHARE, math.sqrt(rarest / RARE)))
    trust = round(share * (STRANGER + (WELL_KNOWN - STRANGER) * known), 2)
    return Evidence(trust, kind if share < 0.9 else None)


def _chances(step: Step) -> list[tuple[float, str]]:
    strategy, play = step.node.strategy, step.play
    chances = [(float(strategy.frequencies[play.choice]), "line")]
    if play.choice == RAISE and (sizes := strategy.size_frequencies):
        size = size_of(step.node.state, play.to)
        beyond = (
            1.0 if size == ALL_IN_SIZE else max(1.0, pot_share(step.node.state, play.to) / _LARGEST_USUAL)
        )
        chances.append((sizes.get(size, 0.0) / beyond**2, "size"))
    return chances
