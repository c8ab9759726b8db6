"""What a hand holds that PokerStars' wording cannot say, kept in one line of JSON below an exported hand.

Other programs pass over the line. With it, the hand imports again as itself, under its own site and number.
"""

import json
from collections.abc import Callable, Collection, Mapping
from typing import Any

from tellwise.cards.card import format_cards
from tellwise.errors import InputError
from tellwise.formats.card_text import add_cards, read_cards
from tellwise.formats.structured import MAX_DECIMALS
from tellwise.game.draft import Draft
from tellwise.game.hand import Hand, Move, Structure

MARK = "\nTellwise: "
_TEXTS = ("site", "hand_id", "currency", "tournament_id")
_FLAGS = ("bomb_pot", "play_money", "fast_fold", "exact")
_COUNTS = {"opener": 12, "max_bets": 100, "decimals": MAX_DECIMALS}
_AMOUNTS = ("small_blind", "big_blind", "min_bet", "big_bet", "bring_in", "cap")
_HOUSE = ("rake", "fees", "house_added", "house_kept")


def format_note(
    hand: Hand, as_read: Mapping[str, Any], amount: Callable[[int], str], *, cashed_out: Collection[int]
) -> str:
    """Return the line, or nothing if none is needed.

    ``as_read`` holds what the wording will be read as, for the fields where that depends on the writer.
    The seats that are written as ``cashed_out`` collect no pot in the text.
    """
    limit, highest = hand.structure == Structure.FIXED_LIMIT, max(seat.blind for seat in hand.seats)
    first = next(iter(hand.decisions), None)
    usual = {
        "site": "pokerstars",
        "bomb_pot": False,
        "exact": True,
        "opener": first.seat if first and first.street == 0 else hand.opener,
        "max_bets": 4 * limit,
        "min_bet": hand.big_blind,
        "big_bet": hand.min_bet * (1 + limit),
        "bring_in": max(highest, hand.big_blind) if highest else 0,
        "rake": hand.rake + hand.fees,
        **dict.fromkeys(_HOUSE[1:], 0),
        **({"house_kept": None} if cashed_out else {}),
        **as_read,
    }
    differing = {name: value for name in usual if (value := getattr(hand, name)) != usual[name]}
    note = {name: amount(value) if name in _AMOUNTS + _HOUSE else value for name, value in differing.items()}
    seats = list(enumerate(hand.seats))
    listed = {
        "side_money": {at: amount(seat.side_money) for at, seat in seats if seat.side_money},
        "won": {at: amount(seat.won) for at, seat in seats if at in cashed_out and seat.won},
        "put_in": {at: amount(seat.put_in) for at, seat in seats if not hand.exact},
        "cards": {
            at: format_cards(seat.cards)
            for at, seat in seats
            if seat.cards and not (seat.hero or seat.shown or seat.showdown)
        },
        "anonymous": [at for at, seat in seats if seat.anonymous],
        "leaves": [at for at, action in enumerate(hand.actions) if action.move == Move.LEAVE],
    }
    note |= {name: value for name, value in listed.items() if value}
    return f"{MARK}{json.dumps(note)}" if note else ""


def apply_note(draft: Draft, text: str, chips: Mapping[str, int]) -> None:
    """Complete a draft from the line in its text."""
    try:
        _apply(draft, json.loads(text.partition(MARK)[2].partition("\n")[0]), chips)
    except InputError:
        raise
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
        raise InputError("The line that Tellwise wrote below this hand is damaged.") from None


def _apply(draft: Draft, note: dict[str, Any], chips: Mapping[str, int]) -> None:
    seats = sorted(draft.seats, key=lambda seat: seat.number <= (draft.button or 0))
    for name, value in note.items():
        if name in _TEXTS:
            setattr(draft, name, str(value)[:100].encode(errors="replace").decode())
        elif name in _FLAGS:
            setattr(draft, name, bool(value))
        elif name in _COUNTS:
            setattr(draft, name, range(_COUNTS[name] + 1).index(value))
        elif name in _AMOUNTS + _HOUSE:
            setattr(draft, name, chips[value])
    if "time" in note:
        draft.time = None
    for at, amount in note.get("side_money", {}).items():
        seats[int(at)].side_money = -chips[amount[1:]] if amount.startswith("-") else chips[amount]
    for at, amount in note.get("won", {}).items():
        seats[int(at)].won += chips[amount]
    for at, amount in note.get("put_in", {}).items():
        seats[int(at)].put_in, draft.won_includes_uncalled = chips[amount], False
    for at, cards in note.get("cards", {}).items():
        add_cards(seats[int(at)], read_cards(cards))
    for at, seat in enumerate(seats):
        seat.anonymous = at in note.get("anonymous", ())
    for at in note.get("leaves", ()):
        seat, street, _, to, paid = draft.actions[at]
        draft.actions[at] = seat, street, Move.LEAVE, to, paid
