"""What was at stake in a tournament's hand: the prizes, the bounties, and the players left."""

from dataclasses import dataclass

from tellwise.formats.events import FIXED
from tellwise.game.hand import Hand
from tellwise.library.library import Library
from tellwise.library.tournaments.event import Event
from tellwise.library.tournaments.listing import events_of


@dataclass(frozen=True, slots=True, kw_only=True)
class Stage:
    """A tournament as one of its hands began. Money is in ``currency``. What is unknown is None or empty."""

    currency: str | None
    payouts: tuple[float, ...]
    """The prize of each paid place, the first first. Those beyond ``players_left`` have been paid."""
    players_left: int | None
    """Known at a final table, and in a hand in which someone took a known place."""
    entrants: int | None
    chips_elsewhere: int | None
    """At the other tables, in the hand's chips: 0 at a final table."""
    bounties: tuple[float, ...]
    """On each seat's head. Where the hand does not list them, each is taken to be the one at the start."""
    bounty_share: float
    """The part of a bounty that is paid at once: a half in a progressive knockout, else all."""


def stage_of(library: Library, hand: Hand) -> Stage | None:
    """Return the stage of a stored hand's tournament. None for a cash hand, or one of no known event."""
    event = events_of(library).get((hand.site, hand.tournament_id)) if hand.tournament_id else None
    if event is None:
        return None
    at_table, scale = sum(seat.stack for seat in hand.seats), 10**hand.decimals
    total = _total_chips(event)
    elsewhere = None if total is None else round(total * scale) - at_table
    final = event.total_chips is not None and elsewhere == 0
    listed = [seat.bounty for seat in hand.seats]
    starting = 0 if event.is_spin else event.term("bounty") or 0
    heads = listed if any(listed) else [starting] * len(listed) * bool(starting)
    # Only progressive bounties are listed with the seats. GGPoker has no others, and lists none.
    progressive = (any(listed) or (bool(heads) and hand.site == "ggpoker")) and FIXED not in (
        event.term("kind") or ""
    )
    return Stage(
        currency=event.term("currency"),
        payouts=tuple(each / 100 for each in event.payouts),
        players_left=len(hand.seats) if final else event.players_left_at.get(hand.hand_id),
        entrants=event.entrants,
        chips_elsewhere=elsewhere if final or (elsewhere or 0) > 0 else None,
        bounties=tuple(each / 100 for each in heads),
        bounty_share=0.5 if progressive else 1.0,
    )


def _total_chips(event: Event) -> float | None:
    """Without a final table to count them at: the entrants times the stack that the hero began with."""
    if event.total_chips is not None:
        return event.total_chips
    first = event.hands[0] if event.hands else None
    no_rebuys = not any(fact.rebuys is not None for fact in (*event.summaries, *event.outcomes))
    return event.entrants * first.stack if first and first.hero and event.entrants and no_rebuys else None
