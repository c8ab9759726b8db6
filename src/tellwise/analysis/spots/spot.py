"""A ``Spot``: one moment of a hand, with all that is known of it."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, replace

from tellwise.analysis.spots.tightening import under_pressure
from tellwise.features.habits import Reads
from tellwise.features.history import History, game_of
from tellwise.game.hand import Hand, Player
from tellwise.game.payoff import NO_RAKE, Payoff, Rake
from tellwise.library.tournaments.course import Stage
from tellwise.models.model import Model, policy_for
from tellwise.models.policy.follower import Follower, Prediction
from tellwise.models.policy.node import Node


@dataclass(frozen=True, eq=False, kw_only=True)
class Spot:
    """Advice, ranges and pages all start from one. ``lookup`` finds those of a library."""

    hand: Hand
    step: int | None
    """The decision that comes next; None for the moment after the last one on record."""
    players: tuple[Player, ...]
    """Who is in each seat. Through an alias, that can be a player of another site than the hand's."""
    reads: Reads
    """What earlier hands say of them."""
    model: Model
    rake: Rake = NO_RAKE
    prizes: Payoff | None = None
    """What a tournament's hand is valued by, in place of chips; see ``stakes.with_prizes``."""
    stage: Stage | None = None
    """What ``prizes`` rests on."""
    position: int | None = None
    """In the library's time order, of the stored hand that this is or branches from."""
    notes: tuple[str, ...] = ()
    """Sentences on names that the library does not know, and on what is played for."""

    @classmethod
    def of(
        cls,
        hand: Hand,
        history: History,
        model: Model,
        *,
        players: Sequence[Player] | None = None,
        position: int | None = None,
    ) -> "Spot":
        """Return the spot after the hand's last decision. ``history`` must hold only earlier hands.

        ``players`` are by default those whom the hand names. The history may go on learning afterwards.
        """
        seated = tuple(players or (Player(hand.site, seat.name) for seat in hand.seats))
        typed = position is None  # such a hand cannot say that it is for play money, or in which tournament
        reads = history.reads(hand, seated, any_kind=typed)
        if typed and not reads.pool["seats"]:
            reads = history.reads(replace(hand, play_money=True), seated, any_kind=True)
        return cls(hand=hand, step=None, players=seated, reads=reads, model=model, position=position)

    def at(self, step: int | None) -> "Spot":
        return replace(self, step=step)

    def with_rake(self, rake: Rake) -> "Spot":
        return replace(self, rake=rake)

    def like_the_pool(self, *, keep: int | None = None) -> "Spot":
        """Return the spot with every seat but ``keep`` playing just like the pool, from the start."""
        return replace(self, reads=self.reads.like_the_pool(keep=keep))

    def payoff(self, *, whole_chips: bool = False) -> Payoff:
        """Return how the end of this hand is valued."""
        if self.prizes is not None:
            return self.prizes._replace(whole_chips=whole_chips)
        return Payoff.after(self.rake, self.hand.big_blind, whole_chips=whole_chips)

    def money(self, big_blinds: float | None = 1.0) -> float | None:
        """Turn a value in big blinds into prize money; None where the hand is valued in chips."""
        if self.prizes is None or big_blinds is None:
            return None
        return big_blinds * self.hand.big_blind * self.prizes.chip_worth

    def start(self) -> Follower:
        """Return a new follower at the hand's first decision."""
        policy = policy_for(self.model, game_of(self.hand), tournament=self.hand.tournament)
        stacks = [seat.stack for seat in self.hand.seats]
        reads = self.reads if self.prizes is None else under_pressure(self.reads, self.prizes, stacks)
        return Follower(policy, self.hand, reads)

    def follow(self) -> Follower:
        """Return a new follower at this spot's step, with the cards that are due dealt."""
        return self._followed.copy()

    @property
    def node(self) -> Node:
        """The betting, the board and the ranges here, and through them the model's strategy."""
        return self._followed.node

    def predict(self) -> Prediction:
        return self._followed.predict()

    @functools.cached_property
    def _followed(self) -> Follower:
        return self.start().seek(self.step)
