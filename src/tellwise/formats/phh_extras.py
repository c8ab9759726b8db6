"""What a hand holds beyond the standard fields of PHH, kept in one user-defined field. Money is in chips."""

from typing import Any

from tellwise.cards.card import format_cards, parse_cards
from tellwise.errors import InputError
from tellwise.game.draft import Draft
from tellwise.game.hand import Hand, Structure

EXTRAS = "_tellwise"

# Each is left out where it is zero or false.
_OF_HAND = (
    *("structure", "small_blind", "big_blind", "bring_in", "opener", "max_bets", "cap"),
    *("rake", "fees", "house_added", "house_kept", "bomb_pot", "tournament", "fast_fold"),
    *("level", "play_money"),
)
_OF_SEATS = ("dead_blind", "side_money", "shown", "hero", "anonymous", "bounty")


def extras_of(hand: Hand) -> dict[str, Any]:
    extras: dict[str, Any] = {"site": hand.site, "decimals": hand.decimals}
    extras |= {name: int(value) for name in _OF_HAND if (value := getattr(hand, name))}
    for name in _OF_SEATS:
        if any(values := [int(getattr(seat, name)) for seat in hand.seats]):
            extras[name] = values
    if hand.tournament_id:
        extras["tournament_id"] = hand.tournament_id
    if "anonymous" in extras:
        extras["names"] = [seat.name for seat in hand.seats]
    if len(hand.boards) > 1:
        extras["boards"] = [format_cards(board) for board in hand.boards]
    if not hand.exact:
        extras["estimated_from"] = [seat.put_in for seat in hand.seats]
    return extras


def apply_extras(draft: Draft, extras: dict[str, Any], winnings: list[int]) -> None:
    """Complete a draft that was read from the standard fields."""
    draft.site, draft.tournament_id = str(extras["site"]), str(extras.get("tournament_id", ""))
    for name in _OF_HAND:
        setattr(draft, name, _whole(extras.get(name, 0)))
    draft.structure = Structure(draft.structure)
    for index, seat in enumerate(draft.seats):
        for name in _OF_SEATS:
            setattr(seat, name, _whole(extras[name][index]) if name in extras else 0)
        seat.ante -= seat.dead_blind
        seat.won = winnings[index]
        if "names" in extras:
            seat.name = str(extras["names"][index])
        if "estimated_from" in extras:
            draft.exact, seat.put_in = False, _whole(extras["estimated_from"][index])
    if extras.get("boards"):
        draft.boards = [list(parse_cards(board)) for board in extras["boards"]]


def _whole(value: object) -> int:
    if not isinstance(value, int):
        raise InputError(f"{EXTRAS} holds {str(value)[:40]!r} where a whole number belongs.")
    return value
