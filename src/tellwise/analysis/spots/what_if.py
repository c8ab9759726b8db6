"""A spot made by changing a hand: other cards, another line."""

import dataclasses
import re
from collections.abc import Sequence

from tellwise.cards.card import Card, as_cards
from tellwise.errors import InputError
from tellwise.game.hand import BOARD_SIZE, Action, Hand, Move
from tellwise.game.table import Table

_MOVE = re.compile(r"[fc]|r\d{1,15}(\.\d{1,15})?")


def write_line(hand: Hand) -> list[str]:
    """Spell the decisions: ``f`` folds, ``c`` checks or calls, ``r2.5`` bets or raises to 2.5 big blinds."""
    return [_write_move(hand, action) for action in hand.decisions]


def write_raise(hand: Hand, to: int) -> str:
    """Spell a bet or raise with as few digits as give the same chips back."""
    texts = (f"{to / hand.big_blind:.{digits}f}" for digits in range(16))
    return "r" + next((text for text in texts if _chips(hand, text) == to), str(to // hand.big_blind))


def what_if(
    hand: Hand, *, line: Sequence[str], hero: int, cards: Sequence[Card], board: Sequence[Card]
) -> Hand:
    """Play ``line`` from the start of ``hand``, and return the spot that it leads to.

    Only the hero has cards. So that an earlier size can change, each size is brought within the legal
    limits, a forbidden raise becomes a call, and the line stops where the betting or the board does.
    """
    cards, board = as_cards(cards, board)
    if not 0 <= hero < len(hand.seats):
        raise InputError(f"The hero must be one of the seats 0 to {len(hand.seats) - 1}, not {hero}.")
    if len(cards) > 2 or len(board) > BOARD_SIZE[-1]:
        raise InputError("A player holds two cards, and a board has up to five.")
    if wrong := [move for move in line if not _MOVE.fullmatch(move)]:
        raise InputError(
            f"{wrong[0]!r} is not a move. Write f, c, or r and a total in big blinds, as in r2.5."
        )
    seats = tuple(
        dataclasses.replace(seat, hero=index == hero, cards=cards if index == hero else ())
        for index, seat in enumerate(hand.seats)
    )
    # What the line shares with the record is taken from there, with its odd sizes and players who left.
    shared = 0
    for move, action in zip(line, hand.decisions, strict=False):
        if move != _write_move(hand, action) or len(board) < BOARD_SIZE[action.street]:
            break
        shared += 1
    table = Table(dataclasses.replace(hand, seats=seats, boards=(board,)), step=shared)
    for move in line[shared:]:
        if table.actor is None or len(board) < BOARD_SIZE[table.street]:
            break
        if move[0] == "r" and (bounds := table.raise_bounds):
            table.bet_or_raise(min(max(_chips(hand, move[1:]), bounds[0]), bounds[1]))
        elif move == "f" and table.call_price:
            table.fold()
        else:
            table.check_or_call()
    return table.spot()


def _write_move(hand: Hand, action: Action) -> str:
    if action.move in (Move.BET, Move.RAISE):
        return write_raise(hand, action.to)
    return "f" if action.move == Move.FOLD else "c"


def _chips(hand: Hand, big_blinds: str) -> int:
    return round(float(big_blinds) * hand.big_blind)
