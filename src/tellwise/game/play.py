"""A play: what the actor decides, as a choice and a total. The state tells which move that makes."""

from typing import NamedTuple

import numpy as np

from tellwise.game import rules
from tellwise.game.batch import Record
from tellwise.game.hand import Action, Move, Street
from tellwise.jit import kernel

FOLD, CALL, RAISE = 0, 1, 2
"""The three choices: fold, check or call, bet or raise."""
CHOICE_OF_MOVE = np.array([FOLD, CALL, CALL, RAISE, RAISE, FOLD])


class Play(NamedTuple):
    """Plays sort from a fold to the largest raise."""

    choice: int
    """FOLD, CALL or RAISE."""
    to: int = 0
    """For RAISE, the actor's total on this street, in chips."""


def play_of(move: Move, to: int) -> Play:
    """Return the play behind a move. ``to`` counts only for a bet or raise."""
    choice = int(CHOICE_OF_MOVE[move])
    return Play(choice, int(to) if choice == RAISE else 0)


@kernel
def move_of(state: Record, choice: int) -> int:
    """Return the ``Move`` that a choice of the actor makes: a check or a call, a bet or a raise."""
    if choice == CALL:
        return Move.CALL.value if rules.call_price(state) else Move.CHECK.value
    if choice == RAISE:
        return Move.RAISE.value if state.bet else Move.BET.value
    return Move.FOLD.value


@kernel
def make_play(state: Record, choice: int, to: int) -> None:
    """Carry out a play of the actor on a ``STATE``, unchecked."""
    rules.play(state, state.actor, move_of(state, choice), to)


def action_of(state: Record, play: Play) -> Action:
    """Return the ``Action`` that a play of the actor would be. The state is not changed."""
    seat = int(state["actor"])
    before, paid = int(state["street_bet"][seat]), 0
    if play.choice == CALL:
        paid = rules.call_price(state)
    elif play.choice == RAISE:
        paid = play.to - before
    move = Move(move_of(state, play.choice))
    return Action(seat, Street(state["street"]), move, before + paid, paid, paid == int(state["stack"][seat]))
