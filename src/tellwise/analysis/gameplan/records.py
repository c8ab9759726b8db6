"""A game plan, as Python, the command and the web API give it."""

from dataclasses import dataclass
from typing import Any

from tellwise.library.questions.question import LineQuestion


@dataclass(frozen=True, slots=True, kw_only=True)
class GamePlanSpot:
    """The rules for one decision on the flop.

    Gains and risks are beside sound play, in big blinds each time that the spot comes up. They are means over
    flops that played no part in choosing the rules.
    """

    spot: str
    example: str
    """The commonest case of it, for which the rules were worked out."""
    pot_bb: float
    meetings: int
    """How often the user has had this spot against them; in observed hands, how often anyone has."""
    question: LineQuestion
    """Finds those hands, and deals the spot in a ``Drill``."""
    lab: dict[str, Any]
    """The query with which the app's lab, or its API, shows the example."""
    rules: tuple[str, ...]
    """The first that fits is to be followed."""
    shares: tuple[float, ...]
    """How often each rule is the one."""
    gain_bb: float
    """Of the rules, with the plan that suits them for the rest of the hand."""
    margin_bb: float
    """Of that gain, at 95%, for the choice of flops."""
    risk_bb: float
    full_gain_bb: float
    """Of the plan itself, which treats every combo on every flop apart."""
    full_risk_bb: float
    alone_gain_bb: float
    """Of the rules, with sound play for the rest of the hand."""
    full_alone_gain_bb: float
    """Likewise of the plan's play at this decision."""


@dataclass(frozen=True, slots=True, kw_only=True)
class GamePlan:
    """Rules against one opponent, for the spots that come up most first."""

    player: str
    """A name, or ``group:NAME``."""
    site: str
    kind: str | None
    """Of game: cash, play or tournament."""
    hands: int
    """In the library at the time."""
    spots: tuple[GamePlanSpot, ...]
    missing: int
    """Spots that are not worked out yet."""
