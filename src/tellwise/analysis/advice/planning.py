"""A plan for the whole range at a decision: sound play, and as much of the read as the dial allows."""

import functools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from tellwise.analysis.advice.before_flop import BeforeFlopPlanner
from tellwise.analysis.advice.effort import FULL, QUICK
from tellwise.analysis.advice.evidence import MOST_RISK, Evidence, weigh_evidence
from tellwise.analysis.advice.heads_up import HeadsUpPlanner
from tellwise.analysis.advice.menu import legal_total
from tellwise.analysis.advice.multiway import MultiwayPlanner
from tellwise.analysis.advice.options import label_at
from tellwise.analysis.advice.planner import Planner, Question, Response, steps_to
from tellwise.analysis.advice.reasons import reasons_for
from tellwise.analysis.advice.sound_line import is_heads_up
from tellwise.analysis.spots.lookup import find_spot
from tellwise.analysis.spots.spot import Spot
from tellwise.analysis.spots.stakes import with_prizes
from tellwise.analysis.spots.usual_rake import usual_rake
from tellwise.cards.card import Card, Cards, as_cards
from tellwise.cards.range import Range
from tellwise.errors import InputError, NotFoundError
from tellwise.game.hand import Hand
from tellwise.game.payoff import Rake
from tellwise.game.play import RAISE, Play, action_of
from tellwise.game.rules import can_raise, raise_bounds
from tellwise.library.library import Library
from tellwise.models.model import Model

MAX_SIZES_ASKED = 12
_PLANNERS: dict[str, Callable[[Question], Planner]] = {
    "solver": HeadsUpPlanner,
    "preflop solver": BeforeFlopPlanner,
    "simulation": MultiwayPlanner,
}
_HELD = 1e-3  # of the likeliest combo's weight: the others are in a range by a slip alone


@dataclass(frozen=True, slots=True, kw_only=True)
class PlanAction:
    """One thing that the player can do, and how often their whole range does it."""

    action: str
    """fold, check, call, bet or raise."""
    to: int
    """The player's total on this street afterwards, in chips."""
    label: str
    frequency: float
    sound_frequency: float


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Plan:
    """What each hand does at one decision. Arrays are ``[action, combo]``, over the 1326 combos."""

    seat: int
    board: tuple[Card, ...]
    pot_bb: float
    method: str
    """``solver``, ``preflop solver`` or ``simulation``."""
    trust: float
    gain_bb: float
    """What the plan wins against the read, over what sound play wins against it. A mean over the range."""
    max_gain_bb: float
    """The same for the best response."""
    risk_bb: float | None
    """What it loses beside sound play against an opponent who knows it; None in a pot of three or more."""
    actions: tuple[PlanAction, ...]
    range: Range
    """The hands that sound play has here. The arrays are 0, or NaN, for other combos."""
    strategy: NDArray[np.float64]
    sound_strategy: NDArray[np.float64]
    values_bb: NDArray[np.float64]
    """What each action gains from now on against the read."""
    rake: Rake
    unit: Literal["chips", "prizes"]
    money_per_bb: float | None
    """In prizes, the money that a big blind of any value stands for; None in chips, as are the next two."""
    gain_money: float | None
    risk_money: float | None
    reasons: tuple[str, ...]
    """Sentences on break-even points, on how the opponents depart from sound play, and on the evidence."""
    notes: tuple[str, ...]


class Planning:
    """One decision, which can be answered at any trust. Sound play is worked out once, when first needed.

    ``extra`` plays are weighed besides the usual ones. With ``cards`` the answer is sure to hold for those,
    and in a pot of three or more it holds for those alone. One thread may use it at a time.
    """

    def __init__(
        self, spot: Spot, *, cards: Cards = (), extra: Sequence[Play] = (), quick: bool = False, seed: int = 0
    ) -> None:
        if spot.node.actor is None:
            raise InputError("The betting is over, so there is nothing to decide.")
        self.spot, node = spot, spot.node
        held, _ = as_cards(cards, node.board.cards)
        if len(held) not in (0, 2):
            raise InputError(f"A player holds two cards, not {len(held)}.")
        legal = [
            Play(RAISE, legal_total(node.state, to)) if choice == RAISE else Play(choice)
            for choice, to in extra
        ]
        self.question = Question(spot, steps_to(spot), QUICK if quick else FULL, tuple(legal), held, seed)
        self.method = "solver" if is_heads_up(node) else "simulation" if node.street else "preflop solver"
        self._latest: dict[float, Response] = {}

    @functools.cached_property
    def planner(self) -> Planner:
        return _PLANNERS[self.method](self.question)

    @functools.cached_property
    def evidence(self) -> Evidence:
        return weigh_evidence(self.spot, self.question.steps)

    @functools.cached_property
    def _default_trust(self) -> float:
        """That of the evidence. Where the risk is known, it is lowered until that is within bounds."""
        trust, bound = self.evidence.trust, MOST_RISK * int(self.spot.node.state["pot"])
        while self.method != "simulation" and (risk := self.respond(trust).risk or 0) > bound:
            odds = 0.9 * trust / (1 - trust) * math.sqrt(bound / risk)  # risk grows about as their square
            trust = math.floor(100 * odds / (1 + odds)) / 100
        return trust

    def trust(self, asked: float | None) -> float:
        """Check a setting of the dial, or give the default, which is at most that of the evidence."""
        if asked is not None and not 0 <= asked <= 1:
            raise InputError(f"Trust is from 0 (sound) to 1 (all-out), not {asked:g}.")
        return self._default_trust if asked is None else float(asked)

    def respond(self, trust: float) -> Response:
        """Return the planner's response. The latest is kept, so a hand and its range share the work."""
        if trust not in self._latest:
            self._latest = {trust: self.planner.respond(trust)}
        return self._latest[trust]

    def notes(self, asked: float | None) -> list[str]:
        notes = []
        if asked is None and self.evidence.rare:
            notes.append(f"Their {self.evidence.rare} is a rare one, so the read gets less trust than usual.")
        if asked is None and self._default_trust < self.evidence.trust:
            notes.append(
                f"The evidence allows a trust of {self.evidence.trust:.2f}, but that would risk more than "
                f"{MOST_RISK:.0%} of the pot."
            )
        return [*notes, *self.spot.predict().cautions, *self.spot.notes]

    def plan(self, trust: float | None = None) -> Plan:
        planner, node, hand = self.planner, self.spot.node, self.spot.hand
        response, seat = self.respond(self.trust(trust)), int(node.state["actor"])
        weights = planner.ranges[seat] / planner.ranges[seat].max()
        held = weights >= _HELD
        shares = weights * held / (weights @ held)
        frequencies = (response.frequencies @ shares).tolist()
        actions = []
        for play, frequency, sound in zip(planner.plays, frequencies, planner.sound @ shares, strict=True):
            action = action_of(node.state, play)
            name, words = action.move.name.lower(), label_at(hand, node.state, play)
            actions.append(
                PlanAction(
                    action=name, to=action.to, label=words, frequency=frequency, sound_frequency=float(sound)
                )
            )
        totals = _in_blinds(response, hand.big_blind)
        return Plan(
            seat=seat,
            board=node.board.cards,
            pot_bb=node.pot_bb,
            method=self.method,
            trust=self.trust(trust),
            **totals,
            actions=tuple(actions),
            range=Range(weights * held),
            strategy=response.frequencies * held,
            sound_strategy=planner.sound * held,
            values_bb=np.where(held, response.values / hand.big_blind, np.nan),
            rake=self.spot.rake,
            unit=self.spot.payoff().unit,
            money_per_bb=self.spot.money(),
            gain_money=self.spot.money(totals["gain_bb"]),
            risk_money=self.spot.money(totals["risk_bb"]),
            reasons=reasons_for(self.question, planner, frequencies),
            notes=tuple(self.notes(trust)),
        )


def _in_blinds(response: Response, blind: int) -> dict[str, Any]:
    most = max(0.0, response.max_gain)
    gain = min(max(0.0, response.gain), most)  # outside that, it is a solver's last inaccuracy
    risk = None if response.risk is None else response.risk / blind
    return {"gain_bb": gain / blind, "max_gain_bb": most / blind, "risk_bb": risk}


def find_decision(
    library: Library,
    hand: Hand | str,
    step: int | None,
    site: str | None,
    rake: Rake | None,
    model: Model | None,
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


def in_chips(hand: Hand, sizes: Sequence[float]) -> list[int]:
    if not all(map(math.isfinite, sizes)):
        raise InputError("A size must be a number.")
    return [round(size * 10**hand.decimals) for size in sizes]


def plays_asked(spot: Spot, sizes: Sequence[int]) -> list[Play]:
    """Check totals in chips that a user wants weighed."""
    state = spot.node.state
    if not sizes:
        return []
    if spot.node.actor is None or not can_raise(state):
        raise InputError("No bet or raise is allowed here.")
    if len(sizes) > MAX_SIZES_ASKED:
        raise InputError(f"Ask for at most {MAX_SIZES_ASKED} sizes at once.")
    low, high = raise_bounds(state)
    for size in sizes:
        if not low <= size <= high:
            least, most, asked = map(spot.hand.amount, (low, high, size))
            raise InputError(f"A bet or raise must be to between {least} and {most}, not {asked}.")
    return [Play(RAISE, size) for size in sizes]


def plan(
    library: Library,
    hand: Hand | str,
    step: int | None = None,
    *,
    site: str | None = None,
    trust: float | None = None,
    sizes: Sequence[float] = (),
    rake: Rake | None = None,
    payouts: Sequence[float] | None = None,
    model: Model | None = None,
    quick: bool = False,
    seed: int = 0,
) -> Plan:
    """Plan the whole range of the player to act, at a decision as ``advise`` takes it. No cards are needed.

    ``trust`` runs from 0, sound play, to 1, the best response to the read. By default the evidence sets it.
    ``quick`` gives a rougher answer in about a fifth of the time. ``payouts``, from first place down, value
    the hand in prizes by ICM. By default they are those of its stored tournament; ``()`` asks for chips.
    """
    spot = find_decision(library, hand, step, site, rake, model, payouts)
    extra = plays_asked(spot, in_chips(spot.hand, sizes))
    return Planning(spot, extra=extra, quick=quick, seed=seed).plan(trust)
