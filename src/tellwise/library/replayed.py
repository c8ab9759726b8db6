"""Hands that come from Python code pass the same replay as those from files."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from tellwise.errors import IllegalActionError, InputError
from tellwise.game.batch import HandBatch
from tellwise.game.draft import draft_of, stage
from tellwise.game.hand import Hand, Move, Street, Structure

_HANDS_AT_ONCE = 16_000
_CARDS, _MOVES, _STREETS = frozenset(range(52)), frozenset(Move), frozenset(Street)


def replayed(hands: Iterable[Hand]) -> Iterator[HandBatch]:
    """Yield the hands in batches of bounded size, or raise for one that does not replay and balance."""
    from tellwise.game.verify import verify  # most uses of a library never load Numba

    hands = iter(hands)
    while some := [draft_of(_well_formed(hand)) for hand in islice(hands, _HANDS_AT_ONCE)]:
        batch, skips = verify(stage(some))
        if skips:
            raise IllegalActionError(f"Hand {skips[0].hand_id} does not replay. {skips[0].detail}")
        yield batch


def _well_formed(hand: Hand) -> Hand:
    """Refuse what no reader can produce, and the replay therefore does not look for."""
    cards = chain(*hand.boards, *(seat.cards for seat in hand.seats))
    seats = range(len(hand.seats))
    if not (hand.site and hand.hand_id and isinstance(hand.hand_id, str)) or hand.site != hand.site.lower():
        problem = "needs a site in lower case, and an id as text. Set them with dataclasses.replace"
    elif hand.time and hand.time.utcoffset() is None:
        problem = "has a time without a time zone"
    elif hand.structure not in list(Structure):
        problem = "has no known betting structure"
    elif not hand.boards:
        problem = "needs a board, which is empty if no flop came"
    elif not _CARDS.issuperset(cards):
        problem = "has a card that is not a number from 0 to 51"
    elif not all(act.seat in seats and act.move in _MOVES and act.street in _STREETS for act in hand.actions):
        problem = "has an action of no known seat, move or street"
    else:
        return hand
    raise InputError(f"Hand {hand.hand_id!r} on {hand.site!r} {problem}.")
