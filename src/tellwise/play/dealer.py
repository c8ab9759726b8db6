"""Dealing hands to bots."""

import contextlib
import dataclasses
import traceback
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import overload

import numpy as np

from tellwise.cards.card import Card
from tellwise.errors import IllegalActionError, InputError, TellwiseError
from tellwise.game.games import fresh_hand, read_game
from tellwise.game.hand import BOARD_SIZE, Hand, Move, Structure
from tellwise.game.play import CALL, RAISE
from tellwise.game.table import Table, make_move, move_for
from tellwise.play.bot import Bot, Decision, View

SITE = "simulated"
_MAX_STACK_BB = 1_000_000


def structure_of(game: str) -> Structure:
    """Read ``nolimit`` or ``limit``, in any of their usual spellings."""
    with contextlib.suppress(InputError):
        if (structure := read_game(game)) != Structure.POT_LIMIT:
            return structure
    raise InputError(f"The game is nolimit or limit, not {game!r}.")


def new_table(game: str, n_seats: int, *, stack_bb: int = 100) -> Hand:
    """Return a hand with blinds of 0.50 and 1 posted from equal stacks, and no cards."""
    if not 2 <= stack_bb <= _MAX_STACK_BB:
        raise InputError(f"Stacks are 2 to {_MAX_STACK_BB:,} big blinds, not {stack_bb}.")
    hand = fresh_hand([stack_bb] * n_seats, structure_of(game), site=SITE)
    return dataclasses.replace(hand, table="Simulated", table_size=n_seats)


def failure(error: Exception) -> str:
    """Say what went wrong in a bot's own code, and where."""
    frames = [
        each for each in traceback.extract_tb(error.__traceback__)[1:] if "importlib" not in each.filename
    ]
    where = f" ({frames[-1].filename}, line {frames[-1].lineno})" if frames else ""
    return f"{type(error).__name__}: {error}{where}"


@dataclass(frozen=True, slots=True)
class Deal:
    hole_cards: tuple[tuple[Card, ...], ...]
    board: tuple[Card, ...]

    @classmethod
    def shuffled(cls, random: np.random.Generator, n_seats: int) -> "Deal":
        deck = random.permutation(52).tolist()
        return cls(tuple((deck[2 * seat], deck[2 * seat + 1]) for seat in range(n_seats)), tuple(deck[-5:]))


def as_seen_by(hand: Hand, name: str) -> Hand:
    """Return a finished hand with the named player as its hero, and no cards but theirs and those shown."""
    seats = tuple(
        dataclasses.replace(
            seat, hero=seat.name == name, cards=seat.cards * (seat.shown or seat.name == name)
        )
        for seat in hand.seats
    )
    return dataclasses.replace(hand, seats=seats)


class _Past(Sequence[Hand]):
    """Hides the cards of a hand only when it is asked for, since most bots never ask."""

    def __init__(self, hands: list[Hand], name: str) -> None:
        self._hands, self._name = hands, name

    def __len__(self) -> int:
        return len(self._hands)

    @overload
    def __getitem__(self, index: int) -> Hand: ...
    @overload
    def __getitem__(self, index: slice) -> list[Hand]: ...
    def __getitem__(self, index: int | slice) -> Hand | list[Hand]:
        if isinstance(index, slice):
            return [as_seen_by(hand, self._name) for hand in self._hands[index]]
        return as_seen_by(self._hands[index], self._name)


@dataclass(eq=False)
class Entrant:
    """A bot at a table, with its own random numbers and the hands that it has played there."""

    name: str
    bot: Bot
    random: np.random.Generator
    hands: list[Hand] = field(default_factory=list)

    def decide(self, start: Hand, table: Table, cards: Sequence[Card], board: Sequence[Card]) -> Decision:
        """Ask the bot, which is the table's actor. ``start`` is the hand as dealt, without any cards."""
        assert table.actor is not None
        street = table.street
        view = View(
            seat=table.actor,
            cards=tuple(cards),
            board=tuple(board[: BOARD_SIZE[street]]),
            street=street,
            fixed_limit=start.structure == Structure.FIXED_LIMIT,
            big_blind=start.big_blind,
            pot=table.pot,
            call_price=table.call_price,
            raise_bounds=table.raise_bounds,
            stacks=table.stacks,
            bets=table.bets,
            live=table.live,
            actions=table.actions,
            past=_Past(self.hands, self.name),
            random=self.random,
            _start=start,
            _passive=move_for(table, CALL),
            _aggressive=move_for(table, RAISE),
        )
        try:
            decision = self.bot.act(view)
        except Exception as error:
            raise TellwiseError(f"The bot {self.name} failed: {failure(error)}") from error
        if not isinstance(decision, Decision):
            raise IllegalActionError(
                f"The bot {self.name} answered {decision!r}. It must return view.fold(), view.call(), "
                "view.raise_to(total) or view.raise_pot(share)."
            )
        low, high = view.raise_bounds or (1, 0)
        if decision.move in (Move.BET, Move.RAISE) and not low <= decision.to <= high:
            allowed = f"to between {low} and {high}" if view.raise_bounds else "not at all"
            raise IllegalActionError(f"The bot {self.name} raised to {decision.to}; it may raise {allowed}.")
        return view.fold() if decision.move in (Move.FOLD, Move.LEAVE) else decision


def carry_out(table: Table, decision: Decision) -> None:
    make_move(table, decision.move, int(decision.to))


def seat_players(start: Hand, names: Sequence[str], **changes: object) -> Hand:
    """Return a dealt hand with these names in its seats, and other fields changed."""
    seats = tuple(dataclasses.replace(seat, name=name) for seat, name in zip(start.seats, names, strict=True))
    return dataclasses.replace(start, seats=seats, **changes)  # type: ignore[arg-type]


def play_hand(start: Hand, entrants: Sequence[Entrant], deal: Deal) -> Hand:
    """Play a hand from its posts, with an entrant for each seat. The result holds everyone's cards."""
    table = Table(start)
    while (seat := table.actor) is not None:
        carry_out(table, entrants[seat].decide(start, table, deal.hole_cards[seat], deal.board))
    hand = table.finish(deal.hole_cards, [deal.board])
    for entrant in entrants:
        entrant.hands.append(hand)
    return hand
