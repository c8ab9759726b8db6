"""A player's tournament, as all that is known of it says."""

from dataclasses import dataclass
from datetime import datetime

KINDS = ("spin", "satellite", "freeroll", "knockout", "sit and go", "regular")


@dataclass(frozen=True, slots=True, kw_only=True)
class Tournament:
    """One event, with one player's result in it. Money is in ``currency``. What is not known is None."""

    site: str
    tournament_id: str
    player: str | None
    """A summary from PokerStars does not always tell whose it is."""
    name: str
    kind: str
    """The first that fits of spin, satellite, freeroll, knockout, sit and go, and regular."""
    start: datetime | None
    """In UTC. Without a summary, the time of the first hand."""
    currency: str | None
    """An ISO 4217 code, or ``play`` for play money."""
    buy_in: float | None
    """The price of one entry, with ``fee`` and ``bounty``."""
    fee: float | None
    bounty: float | None
    entries: int
    """The player's own: more than one after a re-entry."""
    rebuys: float
    """What the player paid for rebuys and add-ons."""
    entrants: int | None
    prize_pool: float | None
    payouts: tuple[float, ...]
    """The prize of each paid place, the first first; empty unless all are known."""
    place: int | None
    prize: float | None
    """For the place. A ticket counts at its stated value, or else at the price of the event that it names."""
    ticket: str | None
    bounties: float | None
    """Won for knockouts. GGPoker counts them in ``prize``."""
    cost: float | None
    """All that the player paid."""
    profit: float | None
    """``prize`` and ``bounties``, less ``cost``."""
    source: str | None
    """Where ``prize`` is from: ``summary``, ``hands`` or ``typed``."""
    hands: int
    notes: tuple[str, ...]
    """Plain sentences on what the records leave out."""
    problems: tuple[str, ...]
    """Plain sentences on where the records contradict each other."""
