"""The verdict on one hand: whether a decision was a mistake or a missed exploit, and what it cost."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from tellwise.analysis.advice.menu import legal_total
from tellwise.analysis.advice.options import label_at
from tellwise.analysis.advice.planner import likeliest
from tellwise.analysis.advice.planning import Planning
from tellwise.analysis.spots.spot import Spot
from tellwise.cards.card import format_cards
from tellwise.cards.combos import COMBO_CLASS, COMBO_INDEX
from tellwise.game.batch import Record
from tellwise.game.hand import Street
from tellwise.game.play import CALL, RAISE, Play, play_of
from tellwise.game.rules import call_price, can_raise
from tellwise.solver.preflop.options import situation, usual_raises
from tellwise.solver.preflop.sound import PreflopLine

LEAST_LOSS = 0.25
"""In big blinds. Smaller losses are within the model's own error, and are not listed."""
MIXED = 0.05
"""A play that sound play or the plan makes this often with these cards is never charged."""
NOISE = {Street.PREFLOP: 0.04, Street.FLOP: 0.06, Street.TURN: 0.05, Street.RIVER: 0.04}
"""How far off a quick solve can be, as a share of the pot after a call. On the flop it samples runouts."""
_NEAR = 1.6  # times a usual size before the flop, or a part of it: such a raise counts as the usual one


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
    """What the plan does most often with these cards."""
    loss_bb: float
    """For a mistake, the smaller of its two losses; for a missed exploit, the loss against the read."""
    error_bb: float
    """How far off the loss can be: the quick solver's noise, or half of a simulation's 95% interval."""
    kind: Literal["mistake", "missed_exploit"] = "mistake"
    """A mistake loses against sound play and against the read; a missed exploit, against the read alone."""
    unit: Literal["chips", "prizes"] = "chips"
    loss_money: float | None = None
    """In prizes, the money that the loss stands for."""


def judge_hand(spot: Spot, seat: int, seed: int) -> Mistake | None:
    """Return a seat's costliest mistake, or else their costliest missed exploit.

    A hand is charged once, since its later errors mostly follow from an earlier one or repeat it.
    """
    line, found = PreflopLine(spot.hand, spot.payoff()), []
    hand_class = COMBO_CLASS[COMBO_INDEX[spot.hand.seats[seat].cards]]
    for step, action in enumerate(spot.hand.decisions):
        if action.seat == seat and not (step < len(line) and _is_sound(line, step, hand_class)):
            found.append(_judge(spot.at(step), step, seed))
    return max(filter(None, found), key=lambda each: (each.kind == "mistake", each.loss_bb), default=None)


def _is_sound(line: PreflopLine, step: int, hand_class: int) -> bool:
    """Clear most decisions before the flop from solutions that many hands share."""
    state, play = line.state(step), line.played(step)
    if play and play.choice == RAISE:
        # Below, the size that was played is the only one on offer, and would be mixed in however absurd.
        usual = usual_raises(state, situation(state, line.blind))
        if not any(total / _NEAR <= _as_planned(state, play).to <= total * _NEAR for total in usual):
            return False
    decision = line.decision(step, with_played=True)
    return bool(decision.frequencies[decision.played, hand_class] >= MIXED)


def _as_planned(state: Record, play: Play) -> Play:
    if play.choice != RAISE:
        return play
    return Play(RAISE, legal_total(state, play.to)) if can_raise(state) else Play(CALL)


def _judge(spot: Spot, step: int, seed: int) -> Mistake | None:
    hand, state = spot.hand, spot.node.state
    action, blind = hand.decisions[step], hand.big_blind
    cards, play = hand.seats[action.seat].cards, _as_planned(state, play_of(action.move, action.to))
    planning = Planning(spot, cards=cards, extra=[play], quick=True, seed=seed)
    planner, combo = planning.planner, COMBO_INDEX[cards]
    plays = planner.plays
    # A fold where a check is free is in no tree. It is never mixed in, and it is worth 0.
    taken = np.array([each == play for each in plays])
    if planner.sound[taken, combo].sum() >= MIXED:
        return None
    response = planner.respond(planning.evidence.trust)
    if response.frequencies[taken, combo].sum() >= MIXED:
        return None
    best = likeliest(plays, response.frequencies[:, combo])
    error = NOISE[action.street] * (int(state["pot"]) + call_price(state))
    if response.errors is not None:
        error = max(error, math.hypot(response.errors[best, combo], response.errors[taken, combo].sum()))
    least = max(error, LEAST_LOSS * blind)
    against_read = response.values[best, combo] - response.values[taken, combo].sum()
    if not against_read > least:  # or it is not known
        return None
    values = planner.sound_values[:, combo]
    against_sound = values[likeliest(plays, planner.sound[:, combo])] - values[taken].sum()
    unsound = against_sound > least
    if not (unsound or against_read - max(against_sound, 0) > least):
        return None  # a slip too small to list, of which the read makes little more
    loss_bb = float(min(against_read, against_sound) if unsound else against_read) / blind
    return Mistake(
        site=hand.site,
        hand_id=hand.hand_id,
        step=step,
        street=action.street.name.lower(),
        cards=format_cards(cards),
        board=format_cards(spot.node.board.cards),
        pot_bb=spot.node.pot_bb,
        taken=label_at(hand, state, play, in_bb=True),
        best=label_at(hand, state, plays[best], in_bb=True),
        loss_bb=loss_bb,
        error_bb=float(error) / blind,
        kind="mistake" if unsound else "missed_exploit",
        unit=spot.payoff().unit,
        loss_money=spot.money(loss_bb),
    )
