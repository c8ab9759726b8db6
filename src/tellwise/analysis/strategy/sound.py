"""The interface to sound play. Arrays are ``[play, combo]`` over all 1326 combos, and amounts are chips."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from tellwise.analysis.spots.spot import Spot
from tellwise.analysis.strategy.effort import Effort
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
    """The decision to solve."""

    spot: Spot
    steps: Sequence[Step]
    effort: Effort
    extra: tuple[Play, ...]
    """Legal plays that must be among the options."""
    cards: tuple[Card, ...]
    """None, or two for which there must be an answer, even if sound play never holds them here."""

    @property
    def totals(self) -> list[int]:
        return [play.to for play in self.extra if play.choice == RAISE]


@dataclass(frozen=True, slots=True, eq=False, kw_only=True)
class Response:
    """The answer to the read at one trust. Gain and risk are means over the actor's sound range."""

    frequencies: NDArray[np.float64]
    values: NDArray[np.float64]
    """Against the read, with later play by this response. NaN where they are not known."""
    gain: float
    max_gain: float
    risk: float

    def anchored(self, sound: NDArray[np.float64], anchor: float) -> "Response":
        """Mix in sound play afterwards, for a solver that cannot be held to it while it solves."""
        moved = 1 - anchor
        return replace(
            self,
            frequencies=anchor * sound + moved * self.frequencies,
            gain=moved * self.gain,
            risk=moved * self.risk,
        )


class Responder(Protocol):
    def respond(self, trust: float, anchor: float) -> Response:
        """Return what does best if, with chance ``trust``, the opponents play as the spot's model reads them,
        and else adapt. With chance ``anchor`` the decision itself is taken as in sound play.

        Both are chosen in ``advice/trust.py``. The answer must not depend on earlier calls.
        """


class SoundPlay(Responder, Protocol):
    """One decision, solved. ``solvers.py`` picks the class. One thread may use it at a time."""

    method: ClassVar[str]
    """What users are told that it was worked out by."""

    def __init__(self, question: Question) -> None: ...

    @property
    def plays(self) -> Sequence[Play]:
        """From a fold to the largest raise."""

    @property
    def ranges(self) -> NDArray[np.float64]:
        """Each seat's range here."""

    @property
    def frequencies(self) -> NDArray[np.float64]: ...

    @property
    def values(self) -> NDArray[np.float64]:
        """What each play gains from now on against sound play."""

    def folds(self, index: int) -> float | None:
        """Return how often a raise ends the hand, where that is known."""

    def values_against(self, other: Spot, trust: float) -> NDArray[np.float64]:
        """Just after ``respond`` at this trust, return the values against the players of another spot."""


def without_noise(frequencies: NDArray[np.float64]) -> NDArray[np.float64]:
    kept = np.where(frequencies < _NOISE, 0, frequencies)
    return kept / np.maximum(kept.sum(axis=0), _NOISE)
