"""The record of one hand of Texas hold'em. All money is integer chips."""

from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from enum import IntEnum
from typing import Any

from tellwise.cards.card import Card
from tellwise.errors import NotFoundError

MAX_SEATS = 12
MAX_BOARDS = 4
MAX_ACTIONS = 1000
MAX_CHIPS = 10**15
"""The largest amount, and the stack of a player whose stack is unknown or unlimited."""

_EARLY = ("UTG", "UTG+1", "UTG+2", "UTG+3", "UTG+4", "UTG+5")
_LATE = ("LJ", "HJ", "CO", "BTN")
POSITIONS = ("SB", "BB", *_EARLY, *_LATE)


class Structure(IntEnum):
    """How much may be bet."""

    NO_LIMIT = 0
    POT_LIMIT = 1
    FIXED_LIMIT = 2


class Street(IntEnum):
    """A round of betting."""

    PREFLOP = 0
    FLOP = 1
    TURN = 2
    RIVER = 3


BOARD_SIZE = (0, 3, 4, 5)
"""Board cards that are out on each street."""


class Move(IntEnum):
    """A player's voluntary move. Posting a blind is not a move."""

    FOLD = 0
    CHECK = 1
    CALL = 2
    BET = 3
    RAISE = 4
    LEAVE = 5
    """Gave up the hand out of turn, or was removed from it. Not a decision."""


@dataclass(frozen=True, slots=True, order=True)
class Player:
    """Who someone is: a name counts on one site only."""

    site: str
    name: str


@dataclass(frozen=True, slots=True)
class Action:
    """One move by one player, with its amounts in chips."""

    seat: int
    """Index into ``Hand.seats``."""
    street: Street
    move: Move
    to: int
    """The player's total on this street afterwards, live blinds included."""
    paid: int
    """What this action added."""
    all_in: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class Seat:
    """A player who was dealt in."""

    name: str
    stack: int
    """Chips before any post."""
    number: int = 0
    """The seat's number at the table, from 1; 0 if not recorded."""
    ante: int = 0
    dead_blind: int = 0
    blind: int = 0
    """Posted live: a blind, a straddle, or a post to come in."""
    cards: tuple[Card, ...] = ()
    """As far as the record knows them: none, one or both."""
    shown: bool = False
    """Turned the cards over, at showdown or by choice."""
    showdown: bool = False
    """Was one of several players left at the end."""
    hero: bool = False
    """The player from whose view the hand was recorded."""
    anonymous: bool = False
    """The name identifies nobody beyond this hand."""
    put_in: int = 0
    """Posts and bets, less any uncalled bet."""
    won: int = 0
    """Taken from the pot, after rake."""
    side_money: int = 0
    """Received (or paid, if negative) outside the pot: cash-outs, insurance, side bounties."""
    bounty: int = 0
    """In a tournament, the bounty on this player's head, in hundredths of the buy-in's currency."""

    @property
    def net(self) -> int:
        return self.won + self.side_money - self.put_in


@dataclass(frozen=True, slots=True, kw_only=True)
class Hand:
    """One hand. Its chips balance: ``put_in + house_added == won + rake + fees + house_kept``.

    A spot is a hand whose actions stop early, in which nothing is won yet.
    """

    site: str
    hand_id: str
    seats: tuple[Seat, ...]
    """In the order of play after the flop, so the button is last."""
    actions: tuple[Action, ...]
    boards: tuple[tuple[Card, ...], ...]
    """One board, empty if no flop came; several, each in full, if it was run more than once."""
    structure: Structure
    small_blind: int
    big_blind: int
    min_bet: int
    """The smallest bet; in fixed limit, the bet before the turn."""
    big_bet: int
    """In fixed limit the bet on turn and river, else ``min_bet``."""
    bring_in: int
    """The price to play before the flop: the big blind, even if it is short, or the last straddle."""
    opener: int
    """The seat that acts first before the flop."""
    max_bets: int = 0
    """Bets and raises allowed on a street, of which the big blind is one; 0 for any number."""
    cap: int = 0
    """In a capped game, the most that a player can put in; else 0."""
    bomb_pot: bool = False
    """There is no betting before the flop."""
    time: datetime | None = None
    """The start, in UTC."""
    table: str = ""
    table_size: int = 0
    tournament: bool = False
    tournament_id: str = ""
    """The site's number of the tournament; empty if the record has none."""
    level: int = 0
    """The tournament's level of blinds, from 1; 0 if not recorded."""
    play_money: bool = False
    """The record says that the game is not for real money."""
    fast_fold: bool = False
    currency: str = ""
    """An ISO 4217 code; empty for chips."""
    decimals: int = 0
    """A chip is ``10 ** -decimals`` of the table's own unit."""
    rake: int = 0
    fees: int = 0
    """Taken from the pot beyond rake, as for a jackpot."""
    house_added: int = 0
    house_kept: int = 0
    """Pots that went to the site because their winner had cashed out."""
    exact: bool = True
    """False where single amounts were never recorded: those in ``actions`` are then estimates."""

    @property
    def board(self) -> tuple[Card, ...]:
        return self.boards[0]

    @property
    def decisions(self) -> tuple[Action, ...]:
        """The actions that a ``step`` counts, from 0."""
        return tuple(action for action in self.actions if action.move != Move.LEAVE)

    @property
    def positions(self) -> tuple[str, ...]:
        """Each seat's position: SB, BB, UTG, …, CO, BTN."""
        n_seats, (first, second, *_) = len(self.seats), self.seats
        no_small = starts_with_big_blind(n_seats, first.blind, second.blind, self.small_blind, self.big_blind)
        return position_names(n_seats, big_blind_first=no_small)

    def amount(self, chips: int) -> Decimal:
        """Convert chips to the table's own unit."""
        return Decimal(chips).scaleb(-self.decimals)

    def seat_of(self, name: str) -> int:
        """Return the index of the player's seat."""
        names = [seat.name for seat in self.seats]
        if name not in names:
            raise NotFoundError(f"{name} is not in hand {self.hand_id}. Its players: {', '.join(names)}.")
        return names.index(name)


def starts_with_big_blind(n_seats: Any, first: Any, second: Any, small_blind: Any, big_blind: Any) -> Any:
    """Tell from the first two seats' posts whether the first is the big blind. Takes numbers or arrays.

    It is where the small blind is dead, and heads-up, except on IRC: there the blinds were never reversed.
    """
    full = first >= big_blind
    return (full & (second == 0)) | ((n_seats == 2) & (full | (second <= small_blind)))


def position_names(n_seats: int, *, big_blind_first: bool | None = None) -> tuple[str, ...]:
    """Name the positions in the order of ``Hand.seats``. Late seats are named back from the button."""
    blinds = ("BB",) if big_blind_first or (big_blind_first is None and n_seats == 2) else ("SB", "BB")
    others = n_seats - len(blinds)
    late = _LATE[len(_LATE) - min(others, 3 if others <= 4 else 4) :]
    early = tuple(_EARLY[min(index, len(_EARLY) - 1)] for index in range(others - len(late)))
    return blinds + early + late
