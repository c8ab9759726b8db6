"""What can be asked of a lab besides its plan: its spot with the usual rake, and a range as text."""

from dataclasses import dataclass

from tellwise.analysis.spots.spot import Spot
from tellwise.analysis.spots.usual_rake import usual_rake
from tellwise.cards.range import Range
from tellwise.errors import NotFoundError
from tellwise.web.hands.spots import Lab
from tellwise.web.workspace import Workspace


@dataclass(frozen=True, slots=True, kw_only=True)
class RangeText:
    weights: dict[str, float]
    """By combo, summing to 1."""
    pio: str
    gto_plus: str


def raked_spot(work: Workspace, lab: Lab) -> Spot:
    hand = lab.hand
    key = "rake", hand.site, hand.big_blind, hand.structure, hand.tournament, lab.position
    rake = work.kept(key, lambda: usual_rake(work.library, hand, position=lab.position))
    return lab.spot(work).with_rake(rake)


def range_text(work: Workspace, lab: Lab, seat: int) -> RangeText:
    if not 0 <= seat < len(lab.hand.seats):
        raise NotFoundError(f"The table has seats 0 to {len(lab.hand.seats) - 1}, not {seat}.")
    return as_text(lab.spot(work).follow().range(seat))


def as_text(hands: Range) -> RangeText:
    scaled = hands.scaled()
    return RangeText(weights=hands.as_dict(), pio=scaled.to_text(), gto_plus=scaled.to_text(style="gto+"))
