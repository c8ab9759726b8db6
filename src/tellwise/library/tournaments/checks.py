"""Plain sentences on what is impossible or missing in the records of a tournament."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from tellwise.formats.events import EventFact
from tellwise.library.tournaments.hands import PlayedHand


def payout_problem(payouts: Sequence[int], entrants: int | None) -> str | None:
    """Say why these cannot be the payouts of a tournament with so many players, if they cannot."""
    if entrants and len(payouts) > entrants:
        return f"There are payouts for {len(payouts):,} places, but only {entrants:,} players."
    for place, (better, worse) in enumerate(pairwise(payouts), 1):
        if worse > better:
            return (
                f"Place {place + 1:,} is paid {_amount(worse)}, more than the {_amount(better)} "
                f"of place {place:,}. Payouts cannot rise with the place."
            )
    return None


def contradictions(
    summary: EventFact, headers: Sequence[EventFact], finish: Sequence[EventFact], hands: Sequence[PlayedHand]
) -> Iterator[str]:
    """Compare a summary with itself, with its hands' headers, and with how the player's hands end."""
    place, entrants = summary.place, summary.entrants
    if problem := payout_problem(summary.payouts or (), entrants):
        yield f"{problem} The summary's payouts are not used."
    if place and entrants and place > entrants:
        yield f"The summary gives place {place:,}, but only {entrants:,} players."
    if entrants and (seated := max((hand.players for hand in hands), default=0)) > entrants:
        yield f"The summary gives {entrants:,} players, but {seated} sat at one table."
    # A price without a fee was only taken from the event's name.
    for header in [header for header in headers if header.buy_in and header.fee is not None][:1]:
        if summary.currency and header.currency and summary.currency != header.currency:
            yield f"The summary is in {summary.currency}, but the hands in {header.currency}."
        elif summary.buy_in != header.buy_in and not lacks_bounty(summary):
            yield _differ("a buy-in of", _amount(summary.buy_in or 0), _amount(header.buy_in or 0))
    if finish and place and finish[0].place and place != finish[0].place:
        yield _differ("place", f"{place:,}", f"{finish[0].place:,}")
    elif finish and finish[0].prize and summary.prize is not None and summary.prize < finish[0].prize:
        yield _differ("a prize of", _amount(summary.prize), _amount(finish[0].prize))
    elif (
        place
        and hands
        and hands[-1].bust
        and _no_way_back(summary, hands)
        and place < hands[-1].survivors + 1
    ):
        last = hands[-1]
        yield (
            f"The summary gives place {place:,}, but the player is out in hand {last.hand_id}, "
            f"after which {last.survivors} at that table had chips."
        )


def lacks_bounty(summary: EventFact) -> bool:
    """Winamax's older summaries of knockout events tell only of the prize pool."""
    return "knockout" in (summary.kind or "") and summary.bounty is None and summary.bounties is None


def _no_way_back(summary: EventFact, hands: Sequence[PlayedHand]) -> bool:
    """Whether the last hand settles the place: the hands hold the end of each entry, so none can follow."""
    tied = summary.ticket is not None  # those who win the same ticket may be ranked in any way
    return not (summary.rebuys or tied) and sum(hand.bust for hand in hands) >= (summary.entries or 1)


def _differ(what: str, in_summary: str, in_hands: str) -> str:
    return f"The summary gives {what} {in_summary}, but the hands {in_hands}. The summary is used."


def _amount(hundredths: int) -> str:
    return f"{hundredths / 100:,.2f}"
