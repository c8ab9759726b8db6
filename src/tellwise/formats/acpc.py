"""The Annual Computer Poker Competition's notation: a dealer's log, and the states sent to a client."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from tellwise.cards.card import Card, parse_cards
from tellwise.errors import InputError
from tellwise.formats import structured
from tellwise.formats.limits import OPENING
from tellwise.formats.skips import UnreadableError
from tellwise.game.draft import UNKNOWN, Draft, SeatDraft, Skip
from tellwise.game.hand import MAX_CHIPS, MAX_SEATS, Move, Structure

_START = re.compile(r"^[ \t]*(?:STATE:\d+:[fcr\d/]*:|# name/game/hands/seed )", re.MULTILINE)
_MATCH = re.compile(r"^(?=# name/game/hands/seed )", re.MULTILINE)
_BETTING = re.compile(r"(?:[fc/]|r[0-9]{0,15})*")
_TURN = re.compile(r"([fcr])([0-9]*)")
_ALL_FOLD = re.compile(r"^STATE:\d+:f+:[^:\n]*:([^:\n]*):", re.MULTILINE)
_ALL_IN = re.compile(r"^STATE:\d+:[fcr\d/]*r(\d{1,15})[fc]+/+:", re.MULTILINE)
_RAISE = re.compile(r"^STATE:\d+:[fcr/]*r(\d?)", re.MULTILINE)
_MOVES = {"f": Move.FOLD, "c": Move.CALL, "r": Move.RAISE}


class Turn(NamedTuple):
    street: int
    move: Move
    """FOLD, CALL (also for a check) or RAISE (also for a bet)."""
    total: int | None
    """For a no-limit raise, what the player has then put in over the whole hand."""


@dataclass(frozen=True, slots=True)
class State:
    """A hand so far. Seats are in the order of play after the flop, as in ``Hand.seats``."""

    hand_number: int
    turns: tuple[Turn, ...]
    hole_cards: tuple[tuple[Card, ...], ...]
    """Empty for a seat whose cards are hidden."""
    board: tuple[Card, ...]


@dataclass(frozen=True, slots=True)
class _Game:
    """A log names its game file but does not hold it."""

    name: str
    structure: Structure
    small_blind: int
    stack: int


def parse_match_state(line: str) -> tuple[int, State]:
    """Read ``MATCHSTATE:seat:hand:betting:cards`` into the client's seat and the state."""
    fields = line.strip().split(":")
    if len(fields) < 5 or fields[0] != "MATCHSTATE":
        raise InputError(f"{line.strip()[:80]!r} is not an ACPC match state.")
    seat, state = _count(fields[1]), _parse_state(*fields[2:5])
    if seat >= len(state.hole_cards):
        raise InputError(f"There is no seat {seat} among {len(state.hole_cards)} players.")
    return seat, state


def _count(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,18}", text):
        raise InputError(f"{text[:40]!r} is not the number of a seat or a hand.")
    return int(text)


def _parse_state(number: str, betting: str, cards: str) -> State:
    if not _BETTING.fullmatch(betting) or betting.count("/") > 3:
        raise InputError(f"{betting[:80]!r} is not the betting of a hold'em hand.")
    turns = tuple(
        Turn(street, _MOVES[letter], int(total) if total else None)
        for street, part in enumerate(betting.split("/"))
        for letter, total in _TURN.findall(part)
    )
    holes, _, board = cards.partition("/")
    hole_cards = tuple(map(parse_cards, holes.split("|")))
    if any(len(own) not in (0, 2) for own in hole_cards):
        raise UnreadableError("not_holdem", "The players do not hold two cards each.")
    if not 2 <= len(hole_cards) <= MAX_SEATS:
        raise InputError(f"A hand has 2 to {MAX_SEATS} players, not {len(hole_cards)}.")
    return State(_count(number), turns, hole_cards, parse_cards(board.replace("/", "")))


def recognises(text: str) -> bool:
    return _START.search(text, 0, OPENING) is not None


def read(text: str, *, file_name: str = "") -> Iterator[Draft | Skip]:
    """Read the log of one match, or of several one after another."""
    first_line = 1
    for match in _MATCH.split(text):
        lines = [line.strip() for line in match.split("\n")]
        game = _game_of(lines)
        if _is_cut_in_a_name(lines):
            lines[-1] = lines[-1].rpartition(":")[0]
        for number, line in enumerate(lines, first_line):
            if line.startswith("STATE") or ("|" in line and not line.startswith(("#", "SCORE"))):
                yield structured.draft_or_skip(partial(_draft, line, game), number)
        first_line += len(lines) - 1


def _is_cut_in_a_name(lines: list[str]) -> bool:
    """The names end a line, so only the hand before can tell that the last one stops short."""
    if len(lines) < 2 or not all(line.startswith("STATE") for line in lines[-2:]):
        return False
    before, last = (line.rpartition(":")[2].split("|") for line in lines[-2:])
    return last[-1] not in before and any(name.startswith(last[-1]) for name in before)


def _game_of(lines: list[str]) -> _Game:
    """Tell the game from the hands, and take the competition's usual values where they show nothing.

    A wrong guess cannot pass for long: every hand must add up to its recorded results.
    """
    header = lines[0].split() if lines[0].startswith("# name/") else []
    game_file, log = " ".join(header[3:-2]).rpartition("/")[2], "\n".join(lines)
    first_raise = _RAISE.search(log)
    limit = not first_raise[1] if first_raise else "limit" in game_file and "nolimit" not in game_file
    # When all fold to the big blind, the only loss is the small blind.
    walk = _ALL_FOLD.search(log)
    loss = re.search(r"-([1-9][0-9]{0,14})(?![0-9.])", walk[1]) if walk else None
    small_blind = int(loss[1]) if loss else 5 if limit else 50
    # A call that leaves later streets empty was for the whole stack.
    all_in = _ALL_IN.search(log)
    highest = max(map(int, re.findall(r"r([0-9]{1,15})[fcr]", log)), default=0)
    six_handed = any(line.rpartition(":")[2].count("|") == 5 for line in lines[:10])
    usual = 10_000 if six_handed and highest <= 10_000 else 20_000
    stack = MAX_CHIPS if limit else int(all_in[1]) if all_in else max(usual, highest)
    structure = Structure.FIXED_LIMIT if limit else Structure.NO_LIMIT
    return _Game(header[2] if len(header) > 2 else "", structure, small_blind, stack)


def _draft(line: str, game: _Game) -> Draft:
    fields = line.split(":", 5)
    if len(fields) < 6 or fields[0] != "STATE":
        raise UnreadableError("incomplete", "A hand needs STATE:number:betting:cards:results:players.")
    state, names = _parse_state(*fields[1:4]), fields[5].split("|")
    nets = [structured.as_number(net, "A result") for net in fields[4].split("|")]
    if not len(names) == len(nets) == len(state.hole_cards) or not all(names):
        raise UnreadableError("incomplete", "The cards, results and names are not of the same players.")
    decimals = structured.result_decimals(nets)
    scale, big_blind = 10**decimals, 2 * game.small_blind * 10**decimals
    draft = Draft(
        site="acpc",
        hand_id=structured.content_id(state.hand_number, game.name, line),
        table=game.name,
        seats=[
            SeatDraft(name, min(game.stack * scale, MAX_CHIPS), cards=cards)
            for name, cards in zip(names, state.hole_cards, strict=True)
        ],
        boards=[list(state.board)],
        structure=game.structure,
        small_blind=big_blind // 2,
        big_blind=big_blind,
        min_bet=big_blind,
        big_bet=big_blind * (2 if game.structure == Structure.FIXED_LIMIT else 1),
        bring_in=big_blind,
        decimals=decimals,
        rake=0,
    )
    small, big = draft.seats[::-1] if len(names) == 2 else draft.seats[:2]
    small.blind, big.blind = draft.small_blind, big_blind
    _take_turns(draft, state.turns, scale)
    structured.set_nets(draft, structured.whole_chips(nets, decimals))
    return draft


def _take_turns(draft: Draft, turns: tuple[Turn, ...], scale: int) -> None:
    """Give each turn to its seat. Stacks are equal, so nobody acts after being all-in."""
    live = list(draft.seats)
    at = 1 if len(live) == 2 else 2
    level, floor, current = draft.big_blind, 0, 0
    for street, move, total in turns:
        if street != current:
            at, floor, current = 0, level, street
        if len(live) < 2:
            raise UnreadableError("illegal_action", "The betting goes on after all but one have folded.")
        at %= len(live)
        level = level if total is None else total * scale
        to = UNKNOWN if total is None else max(0, level - floor)
        draft.actions.append((live[at], street, move, to, UNKNOWN))
        if move == Move.FOLD:
            del live[at]
        else:
            at += 1
    for seat in live:
        seat.shown = len(live) > 1 and bool(seat.cards)
