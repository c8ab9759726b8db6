"""The verdict on one hand: whether a decision was a mistake or a missed exploit, and what it cost."""

from dataclasses import dataclass
from typing import Literal

from tellwise.analysis.advice.advise import most_played, weigh
from tellwise.analysis.advice.planning import Planning
from tellwise.analysis.advice.reasons import CLEAR
from tellwise.analysis.review.grader import Kind, grade_among
from tellwise.analysis.spots.spot import Spot
from tellwise.analysis.strategy.before_flop import routine_steps
from tellwise.cards.card import format_cards
from tellwise.game.hand import Street

LEAST_LOSS = 0.25
"""In big blinds. Smaller losses are not listed."""
QUICK_NOISE = {Street.PREFLOP: 0.05, Street.FLOP: 0.06, Street.TURN: 0.05, Street.RIVER: 0.04}
"""How far off a quick solve can be, as a share of the pot. On the flop it samples runouts."""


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
    """The ``loss_bb`` of its ``Grade``."""
    error_bb: float
    """The margin that the loss had to clear."""
    kind: Kind = "mistake"
    """A mistake loses against sound play too; a missed exploit, against the read alone."""
    unit: Literal["chips", "prizes"] = "chips"
    loss_money: float | None = None
    """In prizes, the money that the loss stands for."""


def judge_hand(spot: Spot, seat: int, seed: int, trust: float | None = None) -> Mistake | None:
    """Return a seat's costliest mistake, or else their costliest missed exploit.

    A hand is charged once, since its later errors mostly follow from an earlier one or repeat it. The quick
    plan finds the suspects, and the full one judges them, so the cost is the one that the advice shows.
    """
    routine = routine_steps(spot, seat)
    steps = [
        step for step, each in enumerate(spot.hand.decisions) if each.seat == seat and step not in routine
    ]
    suspects = [found for step in steps if (found := _judge(spot.at(step), seed, trust, quick=True))]
    suspects.sort(key=lambda each: (each.kind == "mistake", each.loss_bb), reverse=True)
    return next(
        filter(None, (_judge(spot.at(each.step), seed, trust, quick=False) for each in suspects)), None
    )


def _judge(spot: Spot, seed: int, asked: float | None, *, quick: bool) -> Mistake | None:
    hand, node = spot.hand, spot.node
    cards = hand.seats[int(node.state["actor"])].cards
    planning = Planning(spot, cards=cards, quick=quick, seed=seed)
    assert planning.played is not None and spot.step is not None
    trust, taken = planning.dial.setting(asked), planning.plays.index(planning.played)
    options, noise = weigh(planning, trust, cards), QUICK_NOISE[Street(node.street)] if quick else CLEAR
    graded = grade_among(options, taken, trust=trust, pot_bb=node.pot_bb, noise=noise)
    if graded.kind is None or graded.loss_bb <= LEAST_LOSS:
        return None
    return Mistake(
        site=hand.site,
        hand_id=hand.hand_id,
        step=spot.step,
        street=Street(node.street).name.lower(),
        cards=format_cards(cards),
        board=format_cards(node.board.cards),
        pot_bb=node.pot_bb,
        taken=options[taken].label,
        best=options[most_played(options)].label,
        loss_bb=graded.loss_bb,
        error_bb=graded.margin_bb,
        kind=graded.kind,
        unit=spot.payoff().unit,
        loss_money=spot.money(graded.loss_bb),
    )
