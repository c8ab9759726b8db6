"""Moves as text: the one grammar of a typed line, and the one label of an action."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from tellwise.cards.card import Card, parse_cards
from tellwise.game.hand import Move, Street

MOVE_WORDS = {move.name.lower(): move for move in Move if move != Move.LEAVE}
MOVE_WORDS |= {"f": Move.FOLD, "x": Move.CHECK, "c": Move.CALL, "b": Move.BET, "r": Move.RAISE}
MOVE_WORDS |= {"limp": Move.CALL}
STREET_LETTERS = "pftr"

_TOKEN = re.compile(
    r"(?P<card>(?:10|[2-9tjqka])[cdhs♣♦♥♠])(?![a-z])"
    rf"|(?:(?P<seat>\d\d?)(?P<street>[{STREET_LETTERS}])-)?(?P<word>all[ -]?in|[a-z]+)(?: +to)? *"
    rf"(?:(?P<amount>\d{{1,15}}(?:\.\d{{1,15}}|,\d\d?)?)(?![\d.cdhs♣♦♥♠]|[{STREET_LETTERS}]-)(?: *bb\b)?)?"
    r"|[^\s,;>-]+"
)


class Token(NamedTuple):
    """One part of a line: a move, a card, or else something that cannot be read."""

    text: str
    move: Move | None = None
    """RAISE for all-in."""
    all_in: bool = False
    amount: str | None = None
    """The total on the street, as it was written but for a decimal comma."""
    turn: tuple[int, Street] | None = None
    """The seat and the street that the move is pinned to, as in ``1f-c``."""
    card: Card | None = None


def read_tokens(line: str | Sequence[str]) -> list[Token]:
    """Read a line such as ``check, bet 3.5, call, Qh`` or ``x b3.5 c``."""
    text = line if isinstance(line, str) else ", ".join(line)
    return [_token(found) for found in _TOKEN.finditer(" ".join(text.lower().split()))]


def _token(found: re.Match[str]) -> Token:
    text, word = found[0].strip(), found["word"] or ""
    if found["card"]:
        return Token(text, card=parse_cards(text)[0])
    all_in = bool(re.fullmatch("all[ -]?in", word))
    turn = (int(found["seat"]), Street(STREET_LETTERS.index(found["street"]))) if found["seat"] else None
    amount = found["amount"] and found["amount"].replace(",", ".")
    return Token(text, Move.RAISE if all_in else MOVE_WORDS.get(word), all_in, amount, turn)


def label(move: Move, amount: str, *, all_in: bool = False, told: bool = False) -> str:
    """Name an action: ``call 2 bb``, ``raise to 20 bb, all-in`` or, ``told`` of someone, ``raises to 20``.

    ``amount`` is the price of a call, or the total of a bet or raise. A fold and a check show none.
    """
    words = move.name.lower() + "s" * told + " to" * (move == Move.RAISE)
    return words if move in (Move.FOLD, Move.CHECK) else f"{words} {amount}" + ", all-in" * all_in
