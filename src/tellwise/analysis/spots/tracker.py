"""The public way to follow a hand. It checks what a caller gives, which a ``Follower`` takes on trust."""

import dataclasses
from dataclasses import dataclass

from tellwise.analysis.spots.lookup import find_spot
from tellwise.cards.card import Cards, as_cards, format_cards
from tellwise.cards.range import Range
from tellwise.errors import IllegalActionError, InputError, NotFoundError
from tellwise.game.hand import BOARD_SIZE, Action, Hand, Move, Street
from tellwise.game.table import Table, make_move
from tellwise.library.library import Library
from tellwise.models.model import Model
from tellwise.models.policy.follower import Follower, Prediction


@dataclass(slots=True, eq=False, repr=False)
class Tracker:
    """A hand, step by step. It reads no hole cards, and board cards only as their street comes."""

    _follower: Follower
    _actions: tuple[Action, ...] | None = None
    """All so far, once ``observe`` has left the record."""

    @property
    def hand(self) -> Hand:
        return self._follower.hand

    @property
    def step(self) -> int:
        """How many decisions have been taken in."""
        return self._follower.step

    @property
    def actor(self) -> int | None:
        """The seat to act; None once all betting is over."""
        return self._follower.node.actor

    def predict(self) -> Prediction:
        """Return what the actor will do."""
        return self._follower.predict()

    def range(self, seat: int) -> Range:
        """Return what the seat may hold, summing to 1. Others' ranges leave out the hero's cards."""
        if seat not in range(len(self.hand.seats)):
            raise NotFoundError(f"The hand has seats 0 to {len(self.hand.seats) - 1}, not {seat!r}.")
        return self._follower.range(seat)

    def advance(self) -> Action:
        """Take in the hand's next decision. If that ends a street, the next card is not yet dealt."""
        self._check_on_record()
        if self.step == len(self.hand.decisions):
            raise NotFoundError("The hand records no more decisions.")
        return self._follower.advance()

    def seek(self, step: int | None = None) -> "Tracker":
        """Go forward to just before decision ``step``, by default past the last, and deal what is due."""
        self._check_on_record()
        if step is not None and 0 <= step < self.step:
            raise InputError(f"A tracker only goes forward, and is at step {self.step}. Keep a copy().")
        self._follower.seek(step)
        return self

    def observe(self, action: Action) -> None:
        """Leave the record, and take in any legal decision of the actor. ``Table`` can make one."""
        if self._actions is None:
            table = Table(self.hand, step=self.step)
        else:
            table = Table(dataclasses.replace(self.hand, actions=self._actions))
        if table.actor not in (None, action.seat):
            raise IllegalActionError(f"Seat {table.actor} is to act, not seat {action.seat}.")
        allowed = Move.FOLD, Move.CALL, Move.BET, Move.RAISE, *([] if table.call_price else [Move.CHECK])
        if action.move not in allowed:
            raise IllegalActionError("The actor has to fold, call or raise.")
        self._follower.observe(make_move(table, action.move, action.to))
        self._actions = table.actions

    def deal(self, board: Cards | None = None) -> None:
        """Turn up the current street's cards: the hand's own, or those of a whole ``board`` so far."""
        if board is None:
            return self._follower.deal()
        cards, *_ = as_cards(board, *(seat.cards for seat in self.hand.seats if seat.hero))
        dealt = self._follower.node.board.cards
        if len(cards) > BOARD_SIZE[Street.RIVER]:
            raise InputError(f"A board has at most five cards, not {len(cards)}.")
        if cards[: len(dealt)] != dealt:
            raise InputError(f"Give the whole board, starting with {format_cards(dealt)}.")
        return self._follower.deal(cards)

    def copy(self) -> "Tracker":
        """Return a tracker that can go another way from here."""
        return Tracker(self._follower.copy(), self._actions)

    def _check_on_record(self) -> None:
        if self._actions is not None:
            raise InputError("This tracker has left the hand's record. Go on with observe().")


def track(
    library: Library, hand: Hand | str, *, site: str | None = None, model: Model | None = None
) -> Tracker:
    """Start to follow a hand, at its first decision.

    Given the id of a stored hand, the players are read from the hands before it. Given a ``Hand``, such as a
    typed spot, they are looked up by name and read from the whole library.
    """
    return Tracker(find_spot(library, hand, site=site, model=model).start())
