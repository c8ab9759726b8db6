"""Playing at a dealer of the Annual Computer Poker Competition, by version 2.0.0 of its protocol."""

import socket
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from tellwise.errors import IllegalActionError, InputError, TellwiseError
from tellwise.formats.acpc import State, parse_match_state
from tellwise.game.hand import BOARD_SIZE, MAX_CHIPS, Hand, Move, Structure
from tellwise.game.table import Table
from tellwise.library.library import Library
from tellwise.models.model import Model
from tellwise.play.bot import Bot, Decision
from tellwise.play.dealer import Entrant, carry_out, structure_of
from tellwise.play.roster import Maker, find_bot

_CONNECT_SECONDS = 10
_MAX_LINE = 65_536
_NAME = "tellwise"


@dataclass(frozen=True, slots=True)
class DealerMatch:
    """The outcome of ``play_acpc``."""

    hands: int
    chips: int
    """Won, or lost if negative."""
    bb_per_100: float


def play_acpc(
    host: str,
    port: int,
    bot: str | Callable[[], Bot] = "adaptive",
    *,
    game: str = "nolimit",
    big_blind: int | None = None,
    stack: int | None = None,
    seed: int = 0,
    library: Library | None = None,
    model: Model | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> DealerMatch:
    """Play until the dealer closes the connection, which is an error unless it comes between hands.

    A dealer never says which game it deals. The defaults are the competition's: blinds of 50 and 100 with
    stacks of 20,000 in ``nolimit``, and blinds of 5 and 10 with no end to the stacks in ``limit``.
    """
    structure = structure_of(game)
    limit = structure == Structure.FIXED_LIMIT
    big_blind, stack = big_blind or (10 if limit else 100), stack or (MAX_CHIPS if limit else 20_000)
    if not 2 <= big_blind < stack <= MAX_CHIPS:
        raise InputError("The big blind must be 2 or more, and the stack larger than that.")
    make = find_bot(bot, game, library=library, model=model) if isinstance(bot, str) else bot
    client = _Client(Entrant(_NAME, make(), np.random.default_rng(seed)), structure, big_blind, stack)
    client.rehearse(make)
    try:
        connection = socket.create_connection((host, port), timeout=_CONNECT_SECONDS)
    except (OSError, OverflowError, UnicodeError) as error:
        raise TellwiseError(f"No dealer answers at {host}, port {port}: {error}") from error
    hands = client.entrant.hands
    with connection:
        connection.settimeout(None)  # the dealer waits for the other players as long as it likes
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        try:
            connection.sendall(b"VERSION:2.0.0\r\n")
            for line in _lines(connection):
                if answer := client.answer(line):
                    connection.sendall(f"{line}:{answer}\r\n".encode())
                if progress:
                    progress(len(hands), 0)
        except ConnectionError:
            pass  # a reset is told below, like any other close
    chips = sum(hand.seats[hand.seat_of(_NAME)].net for hand in hands)
    if client.in_hand:
        played = f"{len(hands):,} finished hands came to {chips:+,} chips"
        raise TellwiseError(f"The dealer closed the connection in the middle of a hand. {played}.")
    if not hands:
        raise TellwiseError("The dealer closed the connection before dealing a hand.")
    return DealerMatch(len(hands), chips, 100 * chips / big_blind / len(hands))


def _lines(connection: socket.socket) -> Iterator[str]:
    """Yield the dealer's messages, without its comments."""
    with connection.makefile("rb") as file:
        while data := file.readline(_MAX_LINE):
            if len(data) == _MAX_LINE:
                raise InputError(f"The dealer sent a line of over {_MAX_LINE:,} bytes.")
            if not data.endswith(b"\n"):
                raise ConnectionResetError
            line = data.decode(errors="replace").strip()
            if line and not line.startswith(("#", ";")):
                yield line


@dataclass(eq=False)
class _Client:
    entrant: Entrant
    structure: Structure
    big_blind: int
    stack: int
    in_hand: bool = False

    def rehearse(self, make: Maker) -> None:
        """Let a spare bot play first, so that compiling does not run down the dealer's clock."""
        spare = _Client(
            Entrant(_NAME, make(), np.random.default_rng(0)), self.structure, self.big_blind, self.stack
        )
        for state in ("0:0:cc/:AsKs|/2c7dJh", "0:0:cc/cc/cc/cc:AsKs|3c3d/2c7dJh/9c/9d", "1:1::|AsKs"):
            spare.answer(f"MATCHSTATE:{state}")

    def answer(self, line: str) -> str | None:
        """Take in a match state, and return the action if it is our turn."""
        seat, state = parse_match_state(line)
        start = self._dealt(seat, state)
        try:
            table = self._replay(start, state)
            self.in_hand = table.actor is not None
            if table.actor is None:
                self.entrant.hands.append(table.finish(state.hole_cards, [state.board]))
        except IllegalActionError as error:
            raise InputError(
                f"The dealer's state {line[:200]} does not fit the game. {error} "
                "Set `game`, `big_blind` and `stack` as in the dealer's game file."
            ) from error
        if table.actor != seat:
            return None
        cards = state.hole_cards[seat]
        if not cards or len(state.board) != BOARD_SIZE[table.street] or set(cards) & set(state.board):
            raise InputError(f"The dealer's state {line[:200]} does not have the cards of a hold'em hand.")
        decision = self.entrant.decide(start, table, cards, state.board)
        if decision.move not in (Move.BET, Move.RAISE):
            return "f" if decision.move == Move.FOLD else "c"
        return (
            "r" if self.structure == Structure.FIXED_LIMIT else f"r{decision.to + self._spent_before(table)}"
        )

    def _dealt(self, seat: int, state: State) -> Hand:
        # Seats rotate from hand to hand, but each opponent stays as far from ours.
        n_seats = len(state.hole_cards)
        names = [f"opponent {(each - seat) % n_seats}" if each != seat else _NAME for each in range(n_seats)]
        stacks, big = [self.stack] * n_seats, self.big_blind
        table = Table.deal(stacks, small_blind=big // 2, big_blind=big, structure=self.structure, names=names)
        return table.spot()

    def _spent_before(self, table: Table) -> int:
        """The protocol's totals are over the whole hand: return the actor's part from earlier streets."""
        assert table.actor is not None
        return self.stack - table.stacks[table.actor] - table.bets[table.actor]

    def _replay(self, start: Hand, state: State) -> Table:
        table = Table(start)
        for street, move, total in state.turns:
            if table.actor is None or street != table.street:
                raise IllegalActionError("A round of betting ends at another point.")
            to = 0
            if move == Move.RAISE:
                if (total is None) != (self.structure == Structure.FIXED_LIMIT):
                    raise IllegalActionError(f"It is a {'fixed' if total is None else 'no'}-limit raise.")
                to = (table.raise_bounds or (0,))[0] if total is None else total - self._spent_before(table)
            carry_out(table, Decision(move, to))
        return table
