"""What the three ways to make a plan have in common. Arrays are ``[play, combo]``, and amounts are chips."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from tellwise.analysis.advice.effort import Effort
from tellwise.analysis.spots.spot import Spot
from tellwise.cards.card import Card
from tellwise.game.play import RAISE, Play, play_of
from tellwise.models.policy.node import Node

_NOISE = 0.02  # a smaller frequency is what is left of a solver's first iterations


class Step(NamedTuple):
    """A decision on record, as the model saw it, and what was done."""

    node: Node
    play: Play


def steps_to(spot: Spot) -> list[Step]:
    follower, steps = spot.start(), []
    for action in spot.hand.decisions[: spot.step]:
        follower.deal()
        steps.append(Step(follower.node, play_of(action.move, action.to)))
        follower.advance()
    return steps


@dataclass(frozen=True, slots=True, eq=False)
class Question:
    """All that a planner is given. See ``Planning``."""

    spot: Spot
    steps: Sequence[Step]
    effort: Effort
    extra: tuple[Play, ...]
    cards: tuple[Card, ...]
    seed: int

    @property
    def totals(self) -> list[int]:
        return [play.to for play in self.extra if play.choice == RAISE]


@dataclass(frozen=True, slots=True, eq=False, kw_only=True)
class Response:
    """The plan at one setting of the dial."""

    frequencies: NDArray[np.float64]
    values: NDArray[np.float64]
    """Against the read, with later play by the plan. NaN where they are not known."""
    errors: NDArray[np.float64] | None = None
    """Where values are simulated: half the width of a 95% interval."""
    deals: int = 0
    gain: float
    max_gain: float
    risk: float | None


class Planner(Protocol):
    """One decision, with sound play worked out. One thread may use it at a time."""

    @property
    def plays(self) -> Sequence[Play]: ...

    @property
    def ranges(self) -> NDArray[np.float64]:
        """Each seat's range here in sound play."""

    @property
    def sound(self) -> NDArray[np.float64]:
        """Each play's frequency in sound play."""

    @property
    def sound_values(self) -> NDArray[np.float64]:
        """What each play gains from now on against sound play."""

    def sound_folds(self, index: int) -> float | None:
        """Return how often a raise ends the hand in sound play, where that is known."""

    def respond(self, trust: float) -> Response: ...

    def values_against(self, other: Spot, trust: float) -> NDArray[np.float64]:
        """After ``respond`` at this trust, return the values against the players of another spot."""


def anchor_for(trust: float) -> float:
    """Return how often a plan takes the decision just as sound play does.

    Sound play leaves many hands indifferent, so without this the faintest read would move them all.
    """
    return (1 - trust) ** 2


def without_noise(frequencies: NDArray[np.float64]) -> NDArray[np.float64]:
    kept = np.where(frequencies < _NOISE, 0, frequencies)
    return kept / np.maximum(kept.sum(axis=0), _NOISE)


def likeliest(plays: Sequence[Play], frequencies: NDArray[np.float64]) -> int:
    """Return the index of the likeliest size of the likeliest choice. Several sizes count together."""
    choices = np.array([play.choice for play in plays])
    return int(np.argmax(frequencies * (choices == np.bincount(choices, frequencies).argmax())))
