"""The decisions at which a whole range can be paid against real cards, with no model as the judge.

An opponent's cards must have come to light for a reason that says nothing about them. A call shows the
bettor's hand whatever it is. A bet shows nothing unless it is called, so bets count only where the record has
every player's cards. The user's own seat is never the opponent, since nobody needs a read on it.
"""

from collections.abc import Iterator
from typing import Literal, NamedTuple, TypeAlias

from tellwise.game.hand import Hand, Move, Street

Part: TypeAlias = Literal["calls", "all_ins", "bets", "callers"]


class Trial(NamedTuple):
    """``calls`` face a river bet or raise, and ``all_ins`` an earlier one that ends the betting. ``bets`` are
    made when checked to on the river. ``callers`` are calls of a river bet, seen from the bettor's side."""

    part: Part
    step: int
    shown: bool
    """Whether the cards that it needs are on record."""


def trials_in(hand: Hand, *, open_site: bool) -> Iterator[Trial]:
    """``open_site`` records everyone's cards as a rule. Elsewhere only a showdown gives them all."""
    decisions, seats = hand.decisions, hand.seats
    if not hand.exact or hand.bomb_pot or len(hand.board) < 5 or len(hand.actions) != len(decisions):
        return
    live = set(range(len(seats)))
    for step, action in enumerate(decisions):
        if len(live) == 2:
            (other,) = (seats[seat] for seat in live - {action.seat})
            before, river = decisions[step - 1], action.street == Street.RIVER
            faced = step > 0 and before.street == action.street and before.seat != action.seat
            if action.move == Move.CALL and faced and before.move >= Move.BET:
                shown = len(other.cards) == 2
                if not other.hero and step == len(decisions) - 1:
                    yield Trial("calls" if river else "all_ins", step, shown)
                if river and before.move == Move.BET and not seats[action.seat].hero:
                    yield Trial("callers", step, shown)
            checked_to = river and action.move == Move.BET and faced and before.seat in live
            if open_site and checked_to and not other.hero and all(len(seat.cards) == 2 for seat in seats):
                yield Trial("bets", step, True)
        if action.move == Move.FOLD:
            live.discard(action.seat)
