"""What a bot is: one method, which is shown only what its seat may see."""

import dataclasses
import functools
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from tellwise.cards.card import Card
from tellwise.game.hand import Action, Hand, Move, Street
from tellwise.game.table import Table


@dataclass(frozen=True, slots=True)
class Decision:
    """A bot's answer. ``View`` has methods that make legal ones."""

    move: Move
    to: int = 0
    """For a bet or raise, the total on this street in chips."""


@dataclass(frozen=True, kw_only=True)
class View:
    """A decision as the player who has to take it sees it. Amounts are chips; seats end with the button."""

    seat: int
    cards: tuple[Card, ...]
    board: tuple[Card, ...]
    street: Street
    fixed_limit: bool
    big_blind: int
    pot: int
    """All chips in the middle, this street's bets included."""
    call_price: int
    raise_bounds: tuple[int, int] | None
    """The lowest and highest total to bet or raise to; None if that is not allowed."""
    stacks: tuple[int, ...]
    bets: tuple[int, ...]
    """Each seat's total on this street."""
    live: tuple[bool, ...]
    actions: tuple[Action, ...]
    past: Sequence[Hand] = field(repr=False)
    """The finished hands of this sitting, oldest first, with only the cards that this player saw."""
    random: np.random.Generator = field(repr=False)
    """Draw from this, and a match can be repeated from its seed."""
    _start: Hand = field(repr=False)
    _passive: Move = field(repr=False)
    _aggressive: Move = field(repr=False)

    @functools.cached_property
    def hand(self) -> Hand:
        """The hand so far, with the stakes and everyone's names. This player is its hero."""
        seats = list(self._start.seats)
        seats[self.seat] = dataclasses.replace(seats[self.seat], cards=self.cards, hero=True)
        hand = dataclasses.replace(
            self._start, seats=tuple(seats), actions=self.actions, boards=(self.board,)
        )
        return Table(hand).spot()

    def fold(self) -> Decision:
        """Fold, or check if that is free."""
        return Decision(Move.FOLD) if self.call_price else self.call()

    def call(self) -> Decision:
        """Check or call."""
        return Decision(self._passive)

    def raise_to(self, total: float) -> Decision:
        """Bet or raise to the legal total nearest to this; call if no raise is allowed."""
        if self.raise_bounds is None:
            return self.call()
        low, high = self.raise_bounds
        return Decision(self._aggressive, min(max(round(total), low), high))

    def raise_pot(self, share: float) -> Decision:
        """Bet or raise by a share of what the pot would be after a call."""
        return self.raise_to(max(self.bets) + round(share * (self.pot + self.call_price)))


class Bot(Protocol):
    """Anything with this method can sit in the arena or at an ACPC dealer."""

    def act(self, view: View) -> Decision:
        """Take a decision. One object plays one seat through one sitting, so it may keep notes."""
        ...
