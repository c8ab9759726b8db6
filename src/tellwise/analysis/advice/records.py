"""What a plan and advice hold. Python, the commands and the web API all give these records."""

from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, GetPydanticSchema

from tellwise.analysis.spots.pressure import Pressure
from tellwise.cards.card import Card
from tellwise.cards.range import Range
from tellwise.game.payoff import Rake

# The web API leaves out what is marked with these two.
_OPAQUE, _UNSENT = GetPydanticSchema(lambda _, handler: handler(Any)), Field(exclude=True)


@dataclass(frozen=True, slots=True, kw_only=True)
class PlanAction:
    """One thing that the player can do, and how often the plan does it."""

    action: str
    """fold, check, call, bet or raise."""
    to: int
    """The player's total on this street afterwards, in chips."""
    to_bb: float
    paid_bb: float
    """What it puts in now."""
    all_in: bool
    """By the effective stack."""
    label: str
    familiar: bool
    """False for a play that is only valued, and never planned: a size that hardly anyone uses here, to which
    the model's answer is a guess, or a fold where checking is free."""
    frequency: float
    sound_frequency: float


@dataclass(frozen=True, slots=True, kw_only=True)
class Option(PlanAction):
    """One thing that the player can do with their cards, how often the plan does it, and what it is worth."""

    ev_bb: float
    """What it gains from now on against the read, so folding is 0."""
    sound_ev_bb: float
    """The same against sound play."""
    ev_money: float | None
    """``ev_bb`` in prize money; None where the hand is valued in chips."""
    error_bb: float = 0.0
    """The error from simulating, which is 0 since every value is solved."""
    close: bool
    """It is not the plan's most frequent option, but the plan mixes it in."""
    pool_ev_bb: float | None = None
    """``ev_bb`` if the opponents were just like the pool; None if nothing is known of them."""
    fold_chance: float | None = None
    """For a bet or raise: that everyone folds."""
    calling_range: Annotated[Range | None, _OPAQUE, _UNSENT] = None
    """For a bet or raise: the hands of the first opponent to call or raise."""
    equity_when_called: float | None = None

    def worth_bb(self, trust: float) -> float:
        """Return the two values as one, with the read weighed by ``trust`` and sound play by the rest."""
        return trust * self.ev_bb + (1 - trust) * self.sound_ev_bb


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Grounds:
    """What a plan and advice share. Fields that end in ``_bb`` are in big blinds."""

    seat: int
    board: tuple[Card, ...]
    pot_bb: float
    method: str
    """What sound play was worked out by: ``solver``, ``preflop solver`` or ``estimate``."""
    trust: float
    evidence_trust: float
    """What the evidence supports. The default is lower where that would risk too much."""
    rake: Annotated[Rake, _OPAQUE, _UNSENT]
    unit: Literal["chips", "prizes"]
    money_per_bb: float | None
    """In prizes, the money that a big blind of any value stands for; None in chips."""
    pressure: Pressure | None
    """In prizes, the stage, what a call needs and the bubble factors; None in chips."""
    reasons: tuple[str, ...]
    """Sentences on break-even points, on how the opponents depart from sound play, and on the evidence."""
    notes: tuple[str, ...]
    """Sentences on mixing and on what the choice rests on, and then the ``cautions``."""
    cautions: tuple[str, ...]
    """Sentences on what the read cannot vouch for."""


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Plan(Grounds):
    """What each hand does at one decision. Arrays are ``[action, combo]``, over the 1326 combos."""

    gain_bb: float
    """What the plan wins against the read, over what sound play wins against it. A mean over the range."""
    max_gain_bb: float
    """The same for the best response."""
    risk_bb: float
    """What it loses beside sound play against an opponent who knows it."""
    gain_money: float | None
    risk_money: float | None
    actions: tuple[PlanAction, ...]
    range: Annotated[Range, _OPAQUE, _UNSENT]
    """The hands that sound play has here. The arrays are 0, or NaN, for other combos."""
    strategy: Annotated[NDArray[np.float64], _OPAQUE, _UNSENT]
    sound_strategy: Annotated[NDArray[np.float64], _OPAQUE, _UNSENT]
    values_bb: Annotated[NDArray[np.float64], _OPAQUE, _UNSENT]
    """What each action gains from now on against the read."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Advice(Grounds):
    """One hand's part of the plan."""

    cards: tuple[Card, ...]
    equity: float
    """The share of a showdown against those who have put in the bet faced, or else against all still in."""
    options: tuple[Option, ...]
    best: int
    """The index of the option that the plan takes most often."""
    pool_best: int | None
    """The best if the opponents were just like the pool. It differs from ``best`` only beyond doubt."""
    played: int | None = field(compare=False)
    """The option that was taken in the stored hand, if these are its cards."""
