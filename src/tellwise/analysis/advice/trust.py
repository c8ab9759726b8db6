"""How far a read is trusted, and the cap on risk. Every plan gets its response through a ``Dial``."""

import dataclasses
import functools
import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from tellwise.analysis.spots.spot import Spot
from tellwise.analysis.strategy.sound import Responder, Response, Step
from tellwise.errors import InputError
from tellwise.features.sizes import ALL_IN_SIZE, pot_share, size_of
from tellwise.game.hand import Street
from tellwise.game.play import RAISE

TRUST = {Street.PREFLOP: 0.55, Street.FLOP: 0.55, Street.TURN: 0.7, Street.RIVER: 0.72}
"""The default. The model already allows for how little it knows of a player, so a count of hands plays no
part. A budget limits trust: on the turn and river these risk 5 to 6% of the pot on average
(``benchmarks/advice_risk.py --tuning``). Earlier, a claim rests on streets that no backtest pays."""
RARE = 0.03
"""A choice or a size that the model expects less often than this lowers the trust: the model is
untested there."""
MOST_RISK = 0.2
"""The share of the pot that a default plan may risk."""
_LEAST_SHARE = 0.1  # of the usual odds, that the rarest line leaves
_LARGEST_USUAL = 2.5  # pots: the last class of size has no upper edge, but its bets lie below this


class Evidence(NamedTuple):
    trust: float
    rare: str | None
    """``line`` or ``size``, if that has lowered the trust."""


class Dial:
    """The responses at one decision, from trust 0 to 1. ``solved`` is called only when one is needed."""

    def __init__(self, spot: Spot, steps: Sequence[Step], solved: Callable[[], Responder]) -> None:
        self._spot, self._steps, self._solved = spot, steps, solved
        self._latest: dict[float, Response] = {}

    @functools.cached_property
    def evidence(self) -> Evidence:
        return weigh_evidence(self._spot, self._steps)

    def setting(self, asked: float | None) -> float:
        """Check a trust that was asked for, or give the default."""
        return self._default if check_trust(asked) is None else float(asked or 0)

    def respond(self, trust: float) -> Response:
        """The latest response is kept, so a hand and its range share the work."""
        if trust not in self._latest:
            found = self._solved().respond(trust, anchor_for(trust))
            most = max(0.0, found.max_gain)
            gain = min(max(0.0, found.gain), most)  # outside that, it is a solver's last inaccuracy
            self._latest = {trust: dataclasses.replace(found, gain=gain, max_gain=most)}
        return self._latest[trust]

    def notes(self, asked: float | None) -> list[str]:
        notes = []
        if asked is None and self.evidence.rare:
            notes.append(f"Their {self.evidence.rare} is a rare one, so the read gets less trust than usual.")
        if asked is None and self._default < self.evidence.trust:
            notes.append(
                f"The evidence allows a trust of {self.evidence.trust:.2f}, but that would risk more than "
                f"{MOST_RISK:.0%} of the pot."
            )
        return notes

    @functools.cached_property
    def _default(self) -> float:
        """That of the evidence. It is lowered until the risk is within the cap."""
        trust, cap = self.evidence.trust, MOST_RISK * int(self._spot.node.state["pot"])
        while trust and (risk := self.respond(trust).risk) > cap:
            odds = 0.9 * trust / (1 - trust) * math.sqrt(cap / risk)  # risk grows about as their square
            trust = math.floor(100 * odds / (1 + odds)) / 100
        return trust


def check_trust(asked: float | None) -> float | None:
    if asked is not None and not 0 <= asked <= 1:
        raise InputError(f"Trust is from 0 (sound) to 1 (all-out), not {asked:g}.")
    return asked


def anchor_for(trust: float) -> float:
    """Return how often a plan takes the decision just as sound play does.

    Sound play leaves many hands indifferent, so without this the faintest read would move them all.
    """
    return (1 - trust) ** 2


def weigh_evidence(spot: Spot, steps: Sequence[Step]) -> Evidence:
    """Return the street's trust, lowered if the opponents took a line or a size that is seldom seen."""
    theirs = [step for step in steps if step.node.actor in spot.node.rivals]
    rarest, kind = min((each for step in theirs for each in _chances(step)), default=(1.0, ""))
    share, usual = min(1.0, max(_LEAST_SHARE, rarest / RARE)), TRUST[spot.node.street]
    odds = share * usual / (1 - usual)
    return Evidence(round(odds / (1 + odds), 2), kind if share < 0.8 else None)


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
