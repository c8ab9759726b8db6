"""The verdict on one hand: whether a decision was a mistake or a missed exploit, and what it cost."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from tellwise.analysis.advice.menu import legal_play
from tellwise.analysis.advice.options import label_at
from tellwise.analysis.advice.planner import anchor_for, likeliest
from tellwise.analysis.advice.planning import Planning
from tellwise.analysis.spots.spot import Spot
from tellwise.cards.card import format_cards
from tellwise.cards.combos import COMBO_CLASS, COMBO_INDEX
from tellwise.game.hand import Action, Street
from tellwise.game.play import RAISE, Play, play_of
from tellwise.game.rules import call_price
from tellwise.solver.preflop.options import situation, usual_raises
from tellwise.solver.preflop.sound import PreflopLine
from tellwise.solver.tree import all_in_total

LEAST_LOSS = 0.25
"""In big blinds. Smaller losses are within the model's own error, and are not listed."""
MIXED = 0.05
"""A play that sound play or the plan makes this often with these cards is no mistake."""
SELDOM = 0.25
"""A play that the plan makes this often misses no exploit."""
NOISE = {Street.PREFLOP: 0.05, Street.FLOP: 0.06, Street.TURN: 0.05, Street.RIVER: 0.04}
"""How far off a quick solve can be, as a share of the pot. On the flop it samples runouts."""
_NEAR = 1.6  # times a usual size before the flop, or a part of it: such a raise counts as the usual one
_CLOSE = 0.1  # of the pot: before the flop, no read is asked to make up for more

Kind: TypeAlias = Literal["mistake", "missed_exploit"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Mistake:
    """A decision at which another option was worth more, by what was known then."""

    site: str
    hand_id: str
    step: int
    street: str
    cards: str
    board: str
    pot_bb: float
    taken: str
    best: str
    """What the plan, or else sound play, does most often with these cards."""
    loss_bb: float
    """For a mistake, the smaller of its two losses; for a missed exploit, the loss against the read."""
    error_bb: float
    """How far off the loss can be: the quick solver's noise, or half of a simulation's 95% interval."""
    kind: Kind = "mistake"
    """A mistake loses against sound play and against the read; a missed exploit, against the read alone."""
    unit: Literal["chips", "prizes"] = "chips"
    loss_money: float | None = None
    """In prizes, the money that the loss stands for."""


class Column(NamedTuple):
    """What one holding does at a decision and what that earns, in chips, for each play."""

    frequencies: NDArray[np.float64]
    values: NDArray[np.float64]


class Charge(NamedTuple):
    kind: Kind
    better: int
    loss: float
    error: float


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Weighing:
    """The figures on one decision, and the rules that turn them into a charge. Amounts are chips."""

    plays: Sequence[Play]
    taken: int
    sound: Column
    read: Column
    """The plan's frequencies, and the values against the read."""
    trust: float
    noise: float
    errors: NDArray[np.float64]
    """Of each play's value, where that is simulated."""
    blind: int

    def charge(self) -> Charge | None:
        return self._mistake() or self._missed_exploit()

    def _mistake(self) -> Charge | None:
        """One and the same play must do better against both."""
        if max(self.sound.frequencies[self.taken], self.read.frequencies[self.taken]) >= MIXED:
            return None
        for column in (self.read, self.sound):
            better = likeliest(self.plays, column.frequencies)
            loss = np.minimum(*self._losses(better))
            if self._is_clear(loss, better):
                return Charge("mistake", better, float(loss), self._error(better))
        return None

    def _missed_exploit(self) -> Charge | None:
        """The gain must be clear with the read trusted only as far as the plan trusts it."""
        better = likeliest(self.plays, self.read.frequencies)
        against_sound, against_read = self._losses(better)
        if (
            self.read.frequencies[self.taken] < SELDOM
            and self._is_clear(self.trust * against_read + (1 - self.trust) * against_sound, better)
            and self._is_clear(against_read - max(against_sound, 0), better)  # else it is a small slip
        ):
            return Charge("missed_exploit", better, against_read, self._error(better))
        return None

    def _losses(self, better: int) -> tuple[float, float]:
        sound, read = self.sound.values, self.read.values
        return float(sound[better] - sound[self.taken]), float(read[better] - read[self.taken])

    def _error(self, better: int) -> float:
        """A tree has few sizes, so it is least sure of which of two is better."""
        sizes = 2 if self.plays[better].choice == self.plays[self.taken].choice else 1
        return max(sizes * self.noise, math.hypot(self.errors[better], self.errors[self.taken]))

    def _is_clear(self, loss: float, better: int) -> bool:
        """A loss that is not known, NaN, is not."""
        return loss > max(self._error(better), LEAST_LOSS * self.blind)


def judge_hand(spot: Spot, seat: int, seed: int) -> Mistake | None:
    """Return a seat's costliest mistake, or else their costliest missed exploit.

    A hand is charged once, since its later errors mostly follow from an earlier one or repeat it.
    """
    line, found = PreflopLine(spot.hand, spot.payoff()), []
    for step, action in enumerate(spot.hand.decisions):
        if action.seat == seat and not (step < len(line) and _is_routine(spot, line, step)):
            found.append(_judge(spot.at(step), action, step, seed))
    return max(filter(None, found), key=lambda each: (each.kind == "mistake", each.loss_bb), default=None)


def _is_routine(spot: Spot, line: PreflopLine, step: int) -> bool:
    """Clear most decisions before the flop from solutions that many hands share."""
    state, play = line.state(step), line.played(step)
    if play and play.choice == RAISE:
        # Below, the size that was played is the only one on offer, and would be mixed in however absurd.
        usual = usual_raises(state, situation(state, line.blind))
        if not any(total / _NEAR <= legal_play(state, play).to <= total * _NEAR for total in usual):
            return False
    decision = line.decision(step, with_played=True)
    hand_class = COMBO_CLASS[COMBO_INDEX[spot.hand.seats[decision.seat].cards]]
    frequency, values = decision.frequencies[decision.played, hand_class], decision.values[:, hand_class]
    if frequency < MIXED:
        return False
    close = values >= values[decision.played] - _CLOSE * (state["pot"] + call_price(state))
    return close.sum() == 1 or _stays_in_the_plan(float(frequency), Planning(spot.at(step)))


def _stays_in_the_plan(sound_frequency: float, planning: Planning) -> bool:
    """Tell, before the read is worked out, that it has too little trust to displace a sound play."""
    return bool(anchor_for(planning.evidence.trust) * sound_frequency >= SELDOM)


def _weigh(spot: Spot, action: Action, seed: int) -> Weighing | None:
    state, cards = spot.node.state, spot.hand.seats[action.seat].cards
    play = legal_play(state, play_of(action.move, action.to))
    planning = Planning(spot, cards=cards, extra=[play], quick=True, seed=seed)
    planner, combo = planning.planner, COMBO_INDEX[cards]
    plays = list(dict.fromkeys([*planner.plays, play]))
    taken = plays.index(play)

    def own(table: NDArray[np.float64]) -> NDArray[np.float64]:
        """A fold where a check is free is in no tree. It is never mixed in, and it is worth 0."""
        return np.append(table[:, combo], 0)[: len(plays)]

    if _stays_in_the_plan(own(planner.sound)[taken], planning):
        return None
    trust = planning.trust(None)
    response = planning.respond(trust)
    # A raise is valued by the play that follows it, in a pot that it has grown. Nothing follows an all-in.
    paid = action.paid if play.choice == RAISE and play.to < all_in_total(state) else call_price(state)
    return Weighing(
        plays=plays,
        taken=taken,
        sound=Column(own(planner.sound), own(planner.sound_values)),
        read=Column(own(response.frequencies), own(response.values)),
        trust=trust,
        noise=NOISE[action.street] * (int(state["pot"]) + paid),
        errors=np.zeros(len(plays)) if response.errors is None else own(response.errors),
        blind=spot.hand.big_blind,
    )


def _judge(spot: Spot, action: Action, step: int, seed: int) -> Mistake | None:
    weighing = _weigh(spot, action, seed)
    if weighing is None or (charge := weighing.charge()) is None:
        return None
    hand, node = spot.hand, spot.node
    return Mistake(
        site=hand.site,
        hand_id=hand.hand_id,
        step=step,
        street=action.street.name.lower(),
        cards=format_cards(hand.seats[action.seat].cards),
        board=format_cards(node.board.cards),
        pot_bb=node.pot_bb,
        taken=label_at(hand, node.state, weighing.plays[weighing.taken], in_bb=True),
        best=label_at(hand, node.state, weighing.plays[charge.better], in_bb=True),
        loss_bb=charge.loss / hand.big_blind,
        error_bb=charge.error / hand.big_blind,
        kind=charge.kind,
        unit=spot.payoff().unit,
        loss_money=spot.money(charge.loss / hand.big_blind),
    )
