"""A spot made by changing a hand: other cards, other stacks, another line.

A line is a list of moves, as ``game/notation.py`` reads them, with amounts in big blinds. It is written back
in short: ``f`` folds, ``c`` checks or calls, and ``r2.5`` bets or raises to 2.5.
A move goes to whoever is to act, unless it is pinned to a seat and a street: ``1f-c`` is seat 1's check or
call on the flop. Pinned moves stay with their players when something before them changes.
"""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tellwise.cards.card import Card, as_cards
from tellwise.errors import InputError
from tellwise.game.hand import BOARD_SIZE, Action, Hand, Move, Seat, Street
from tellwise.game.notation import STREET_LETTERS, Token, read_tokens
from tellwise.game.table import Table

_ALL_IN = "all-in"


class Intent(NamedTuple):
    """One move of a line, which the rules may yet change or leave out."""

    move: str
    turn: tuple[int, Street] | None = None
    """The seat and the street that it is pinned to."""

    @classmethod
    def of(cls, token: Token) -> "Intent":
        if token.all_in:
            return cls(_ALL_IN, token.turn)
        if token.move in (Move.BET, Move.RAISE) and token.amount:
            return cls(f"r{token.amount}", token.turn)
        if token.move == Move.CALL or (token.move in (Move.FOLD, Move.CHECK) and not token.amount):
            return cls("f" if token.move == Move.FOLD else "c", token.turn)
        raise InputError(
            f"{token.text!r} is not a move. Write f, c, or r and a total in big blinds, as in r2.5."
        )

    def __str__(self) -> str:
        return f"{self.turn[0]}{STREET_LETTERS[self.turn[1]]}-{self.move}" if self.turn else self.move

    def belongs_to(self, seat: int, street: Street) -> bool:
        return self.turn in (None, (seat, street))

    def chips(self, hand: Hand) -> int | None:
        """The total of a bet or raise; None for another move."""
        if self.move == _ALL_IN:
            return max(seat.stack for seat in hand.seats)
        return _chips(hand, self.move[1:]) if self.move.startswith("r") else None


@dataclass(frozen=True, slots=True)
class LineFit:
    """A line beside the decisions that came of it."""

    intents: tuple[Intent, ...]
    """Those that were played are pinned."""
    origins: tuple[int, ...]
    """For each decision, the index of its intent."""
    changed: tuple[int, ...]
    """The steps at which the rules did not allow what was meant."""

    @property
    def left_out(self) -> int:
        return len(self.intents) - len(self.origins)

    def pinned(self) -> list[str]:
        return list(map(str, self.intents))

    def with_move(self, step: int, move: str) -> list[str]:
        """Return the pinned line with another move at a step."""
        line, origin = self.pinned(), self.origins[step]
        line[origin] = str(self.intents[origin]._replace(move=move))
        return line


def write_line(hand: Hand) -> list[str]:
    """Spell the hand's decisions."""
    return [_write_move(hand, action) for action in hand.decisions]


def pinned_line(hand: Hand) -> list[str]:
    """Spell the hand's decisions, each pinned to its seat and street."""
    return fit_of(hand, write_line(hand)).pinned()


def write_raise(hand: Hand, to: int) -> str:
    """Spell a bet or raise with as few digits as give the same chips back."""
    texts = (f"{to / hand.big_blind:.{digits}f}" for digits in range(16))
    return "r" + next((text for text in texts if _chips(hand, text) == to), str(to // hand.big_blind))


def what_if(
    hand: Hand, *, line: Sequence[str], hero: int, cards: Sequence[Card], board: Sequence[Card]
) -> Hand:
    """Play ``line`` from the start of ``hand``, and return the spot that it leads to.

    Only the hero has cards. Each size is brought within the legal limits, a forbidden raise becomes a call,
    a pinned move that is no longer needed is left out, and the line stops where the betting or the board
    does, or where it lacks a move for the player to act. ``fit_of`` tells which of these happened.
    """
    cards, board = as_cards(cards, board)
    if not 0 <= hero < len(hand.seats):
        raise InputError(f"The hero must be one of the seats 0 to {len(hand.seats) - 1}, not {hero}.")
    if len(cards) > 2 or len(board) > BOARD_SIZE[-1]:
        raise InputError("A player holds two cards, and a board has up to five.")
    intents = list(map(Intent.of, read_tokens(line)))
    seats = tuple(
        dataclasses.replace(seat, hero=index == hero, cards=cards if index == hero else ())
        for index, seat in enumerate(hand.seats)
    )
    # What the line shares with the record is taken from there, with its odd sizes and players who left.
    shared = 0
    for intent, action in zip(intents, hand.decisions, strict=False):
        same = intent.move == _write_move(hand, action) and intent.belongs_to(action.seat, action.street)
        if not same or len(board) < BOARD_SIZE[action.street]:
            break
        shared += 1
    table = Table(dataclasses.replace(hand, seats=seats, boards=(board,)), step=shared)
    for intent in intents[shared:]:
        if table.actor is None or len(board) < BOARD_SIZE[table.street]:
            break
        if intent.belongs_to(table.actor, table.street):
            _play(table, intent, hand)
        elif intent.turn and _is_still_to_come(table, *intent.turn):
            break
    return table.spot()


def fit_of(spot: Hand, line: Sequence[str]) -> LineFit:
    """Compare a line with the spot that ``what_if`` made of it."""
    intents = list(map(Intent.of, read_tokens(line)))
    waiting, origins, changed = iter(range(len(intents))), [], []
    for step, action in enumerate(spot.decisions):
        origin = next(index for index in waiting if intents[index].belongs_to(action.seat, action.street))
        meant, played = intents[origin], Intent(_write_move(spot, action))
        same = (meant.move[0], meant.chips(spot)) == (played.move[0], played.chips(spot))
        if not (same or (meant.move == _ALL_IN and action.all_in)):
            changed.append(step)
        intents[origin] = Intent(meant.move, (action.seat, action.street))
        origins.append(origin)
    return LineFit(tuple(intents), tuple(origins), tuple(changed))


def redealt(hand: Hand, *, stacks: Sequence[int], antes: Sequence[int]) -> Hand:
    """Return the hand before its first decision, with other stacks and antes. A short stack posts less."""
    blinds = {"SB": hand.small_blind, "BB": hand.big_blind}
    blinds |= {"BTN": hand.small_blind} if len(hand.seats) == 2 else {}
    # A big blind who antes for the table pays the blind first; anyone else pays the ante first.
    for_the_table = sum(map(bool, antes)) == 1

    def posted(seat: Seat, position: str, stack: int, ante: int) -> Seat:
        was_short = seat.stack <= seat.ante + seat.dead_blind + seat.blind
        blind = max(seat.blind, blinds.get(position, 0)) if was_short else seat.blind
        ante = min(ante, max(stack - blind, 0) if for_the_table else stack)
        blind = min(blind, stack - ante)
        dead = min(seat.dead_blind, stack - ante - blind)
        return dataclasses.replace(seat, stack=stack, ante=ante, blind=blind, dead_blind=dead)

    seats = tuple(map(posted, hand.seats, hand.positions, stacks, antes))
    return dataclasses.replace(hand, seats=seats, actions=())


def _play(table: Table, intent: Intent, hand: Hand) -> None:
    if (to := intent.chips(hand)) is not None and (bounds := table.raise_bounds):
        table.bet_or_raise(min(max(to, bounds[0]), bounds[1]))
    elif intent.move == "f" and table.call_price:
        table.fold()
    else:
        table.check_or_call()


def _is_still_to_come(table: Table, seat: int, street: Street) -> bool:
    return seat < len(table.live) and table.live[seat] and table.stacks[seat] > 0 and street >= table.street


def _write_move(hand: Hand, action: Action) -> str:
    if action.move in (Move.BET, Move.RAISE):
        return write_raise(hand, action.to)
    return "f" if action.move == Move.FOLD else "c"


def _chips(hand: Hand, big_blinds: str) -> int:
    return round(float(big_blinds) * hand.big_blind)
