"""The rules engine one decision at a time, for Python code that plays or walks through a hand."""

import dataclasses
import numbers
from collections.abc import Sequence

import numpy as np

from tellwise.cards.card import Cards, as_cards
from tellwise.errors import IllegalActionError, InputError, NotFoundError
from tellwise.game import rules
from tellwise.game.batch import HandBatch
from tellwise.game.draft import UNKNOWN, Draft, SeatDraft, draft_of
from tellwise.game.hand import BOARD_SIZE, Action, Hand, Move, Street, Structure
from tellwise.game.play import CALL, FOLD, RAISE, Play, action_of, move_of
from tellwise.game.verify import verify_one


class Table:
    """The betting of one hand, from its posts on. It holds no cards until ``finish``."""

    def __init__(self, hand: Hand, *, step: int | None = None) -> None:
        """Resume ``hand`` just before decision ``step``; by default after all its actions."""
        n_steps = len(hand.decisions)
        if step is not None and not 0 <= step <= n_steps:
            raise NotFoundError(f"Hand {hand.hand_id} has steps 0 to {n_steps - 1}, not {step}.")
        batch = HandBatch.of([hand])
        self._hand = hand
        self._actions: list[Action] = []
        self._state = np.zeros(1, rules.STATE)[0]
        rules.begin(self._state, batch.hands[0], batch.seats)
        decided = 0
        for action in hand.actions:
            if action.move != Move.LEAVE:
                if decided == step:
                    break
                decided += 1
            self._play(action)

    @classmethod
    def deal(
        cls,
        stacks: Sequence[int],
        *,
        small_blind: int,
        big_blind: int,
        structure: Structure = Structure.NO_LIMIT,
        ante: int = 0,
        straddles: Sequence[int] = (),
        names: Sequence[str] | None = None,
        max_bets: int | None = None,
    ) -> "Table":
        """Start a hand. ``stacks`` go clockwise and end with the button, who heads-up is the small blind.

        ``max_bets`` is by default 4 in fixed limit and unlimited otherwise.
        """
        names = names or [f"p{index + 1}" for index in range(len(stacks))]
        _check_chips(*stacks, small_blind, big_blind, ante, *straddles)
        if len(names) != len(stacks) or len(straddles) > max(0, len(stacks) - 2):
            raise InputError("Give one name for each stack, and straddles only for seats after the blinds.")
        posts = [big_blind, small_blind] if len(stacks) == 2 else [small_blind, big_blind, *straddles]
        seats = [
            SeatDraft(name, stack, ante=min(ante, stack)) for name, stack in zip(names, stacks, strict=True)
        ]
        for seat, post in zip(seats, posts, strict=False):
            seat.blind = min(post, seat.stack - seat.ante)
        draft = Draft(
            site="",
            hand_id="",
            seats=seats,
            structure=structure,
            small_blind=small_blind,
            big_blind=big_blind,
            bring_in=max(posts),
            opener=len(posts) % len(stacks) if len(stacks) > 2 else 1,
            max_bets=UNKNOWN if max_bets is None else max_bets,
            decimals=0,
            finished=False,
        )
        return cls(verify_one(draft))

    @property
    def actor(self) -> int | None:
        """The seat to act; None once all betting is over."""
        return None if self._state["actor"] == rules.NOBODY else int(self._state["actor"])

    @property
    def street(self) -> Street:
        return Street(self._state["street"])

    @property
    def pot(self) -> int:
        """All chips in the middle, this street's bets included."""
        return int(self._state["pot"])

    @property
    def stacks(self) -> tuple[int, ...]:
        return self._per_seat("stack")

    @property
    def bets(self) -> tuple[int, ...]:
        """Each seat's total on this street."""
        return self._per_seat("street_bet")

    @property
    def live(self) -> tuple[bool, ...]:
        return tuple(bool(self._state["live"] >> seat & 1) for seat in range(len(self._hand.seats)))

    @property
    def actions(self) -> tuple[Action, ...]:
        return tuple(self._actions)

    @property
    def call_price(self) -> int:
        """What a call costs the actor; 0 if they can check."""
        return 0 if self.actor is None else rules.call_price(self._state)

    @property
    def raise_bounds(self) -> tuple[int, int] | None:
        """The lowest and highest total that the actor may bet or raise to; None if they may not."""
        allowed = self.actor is not None and rules.can_raise(self._state)
        return rules.raise_bounds(self._state) if allowed else None

    def fold(self) -> Action:
        return self._decide(Play(FOLD))

    def check_or_call(self) -> Action:
        return self._decide(Play(CALL))

    def bet_or_raise(self, to: int) -> Action:
        """Bring the actor's total on this street to ``to``."""
        _check_chips(to)
        bounds = self.raise_bounds
        if bounds is None:
            raise IllegalActionError("No bet or raise is allowed here.")
        if not bounds[0] <= to <= bounds[1]:
            low, high, asked = (self._hand.amount(chips) for chips in (*bounds, to))
            raise IllegalActionError(f"A bet or raise must be to between {low} and {high}, not {asked}.")
        return self._decide(Play(RAISE, int(to)))

    def spot(self) -> Hand:
        """Return the hand so far: the actions taken here, no later board card, no result."""
        put_in = self._state["dead"] + self._state["wagered"]
        seats = tuple(
            dataclasses.replace(seat, put_in=int(chips), won=0, side_money=0, shown=False, showdown=False)
            for seat, chips in zip(self._hand.seats, put_in, strict=False)
        )
        boards = (self._hand.board[: BOARD_SIZE[self.street]],)
        return dataclasses.replace(
            self._hand, seats=seats, actions=self.actions, boards=boards, rake=0, fees=0, house_kept=0
        )

    def finish(self, hole_cards: Sequence[Cards], boards: Sequence[Cards], *, rake: int = 0) -> Hand:
        """Pay the hand out. Everyone left shows; board cards that the hand did not reach are dropped."""
        _check_chips(rake)
        if len(hole_cards) != len(self.live) or isinstance(boards, str) or not len(boards):
            raise InputError("Give a list of hole cards, one entry a seat, and a list of one or more boards.")
        draft, showdown = draft_of(self.spot()), sum(self.live) > 1
        draft.boards, draft.rake = [list(*as_cards(board)) for board in boards], rake
        for seat, cards, live in zip(draft.seats, hole_cards, self.live, strict=True):
            seat.cards, seat.shown, seat.won = as_cards(cards)[0], showdown and live, UNKNOWN
        return verify_one(draft)

    def _decide(self, play: Play) -> Action:
        if self.actor is None:
            raise IllegalActionError("The betting is over.")
        action = action_of(self._state, play)
        self._play(action)
        return action

    def _play(self, action: Action) -> None:
        rules.play(self._state, action.seat, int(action.move), action.to)
        self._actions.append(action)

    def _per_seat(self, name: str) -> tuple[int, ...]:
        return tuple(self._state[name][: len(self._hand.seats)].tolist())


def move_for(table: Table, choice: int) -> Move:
    """Return the move that a choice of the actor makes: a check or a call, a bet or a raise."""
    return Move(move_of(table._state, choice))


def make_move(table: Table, move: Move, to: int) -> Action:
    """Carry out a decision. Check and call are one here, as are bet and raise, which use ``to``."""
    if move in (Move.BET, Move.RAISE):
        return table.bet_or_raise(to)
    return table.fold() if move == Move.FOLD else table.check_or_call()


def _check_chips(*amounts: object) -> None:
    for amount in amounts:
        if not isinstance(amount, numbers.Integral):
            raise InputError(f"Amounts are whole chips, not {amount!r}. Count in cents: 0.5 is 50.")
