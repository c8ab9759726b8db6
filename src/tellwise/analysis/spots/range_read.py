"""What a player may hold at a point of a hand, by what the library knew at the time."""

from dataclasses import dataclass

from tellwise.analysis.spots.lookup import find_spot
from tellwise.cards.card import Card
from tellwise.cards.classes import RangeClasses, range_classes
from tellwise.cards.range import Range
from tellwise.cards.strength import Strength, hand_strength
from tellwise.errors import NotFoundError
from tellwise.game.hand import BOARD_SIZE, Hand
from tellwise.library.library import Library
from tellwise.models.model import Model


@dataclass(frozen=True, slots=True)
class RangeRead:
    """What a player may hold after one of the hand's decisions."""

    range: Range
    """Sums to 1, and leaves out the hero's cards."""
    step: int | None
    """None if the player never had to act."""
    board: tuple[Card, ...]
    classes: RangeClasses | None
    """From the flop on."""
    hero: Strength | None
    """How the hero's hand stands against this range, from the flop on."""
    cautions: tuple[str, ...]


def find_seat(library: Library, hand: Hand, name: str) -> int:
    """Find a player's seat by the name in the hand, in any letter case, or by another of their names."""
    for names in ([seat.name for seat in hand.seats], [seat.name.casefold() for seat in hand.seats]):
        for wanted in (name, name.casefold()):
            if names.count(wanted) == 1:
                return names.index(wanted)
    try:
        return hand.seat_of(library.player(name).name)
    except NotFoundError:
        return hand.seat_of(name)


def read_range(
    library: Library,
    hand: Hand | str,
    player: str,
    *,
    step: int | None = None,
    site: str | None = None,
    model: Model | None = None,
) -> RangeRead:
    """Return what a player may hold after ``step``, by default after their last decision."""
    follower = find_spot(library, hand, site=site, model=model).start()
    hand = follower.hand
    seat, decisions = find_seat(library, hand, player), hand.decisions
    if step is None:
        step = last_step(hand, seat)
    elif not 0 <= step < len(decisions):
        raise NotFoundError(f"Hand {hand.hand_id} has steps 0 to {len(decisions) - 1}, not {step}.")
    if step is None:
        return RangeRead(follower.range(seat), None, (), None, None, ())
    cautions = follower.seek(step).predict().cautions
    board = hand.board[: BOARD_SIZE[follower.advance().street]]
    held = follower.range(seat)
    if not board:
        return RangeRead(held, step, board, None, None, cautions)
    hero = next((each.cards for each in hand.seats if each.hero and each is not hand.seats[seat]), ())
    strength = hand_strength(hero, board, held) if len(hero) == 2 else None
    return RangeRead(held, step, board, range_classes(held, board), strength, cautions)


def last_step(hand: Hand, seat: int) -> int | None:
    """Return the step of a seat's last decision; None if it had none."""
    return max((step for step, action in enumerate(hand.decisions) if action.seat == seat), default=None)
