"""Hands as PHH text. Reading it back gives the same ``Hand``."""

import dataclasses
import json
from collections.abc import Iterable, Iterator
from datetime import UTC, time
from decimal import Decimal
from typing import Any

from tellwise.cards.card import Card, format_cards
from tellwise.errors import IllegalActionError
from tellwise.formats.phh_extras import EXTRAS, extras_of
from tellwise.game.hand import BOARD_SIZE, MAX_CHIPS, Action, Hand, Move, Structure
from tellwise.game.table import Table, make_move


def format_phh(hand: Hand) -> str:
    """Return the text of a ``.phh`` file. A spot is written as an unfinished hand."""
    return "".join(f"{name} = {_toml(value)}\n" for name, value in _fields(hand).items())


def format_phhs(hands: Iterable[Hand]) -> Iterator[str]:
    """Yield the text of a ``.phhs`` file, hand by hand."""
    for number, hand in enumerate(hands, 1):
        yield f"[{number}]\n{format_phh(hand)}\n"


def _fields(hand: Hand) -> dict[str, Any]:
    def amounts(chips: Iterable[int]) -> list[Decimal]:
        return [hand.amount(each) for each in chips]

    def stacks(changes: Iterable[int]) -> list[Decimal]:
        return [
            Decimal("inf") if seat.stack == MAX_CHIPS else hand.amount(seat.stack + change)
            for seat, change in zip(seats, changes, strict=True)
        ]

    seats, limit = hand.seats, hand.structure == Structure.FIXED_LIMIT
    order = -1 if len(seats) == 2 else 1  # heads-up, the format lists forced bets the other way round
    antes = sorted(seat.ante + seat.dead_blind for seat in seats)
    bets = {"small_bet": hand.min_bet, "big_bet": hand.big_bet} if limit else {"min_bet": hand.min_bet}
    fields: dict[str, Any] = {
        "variant": "FT" if limit else "NT",
        "ante_trimming_status": any(seat.stack == seat.ante < antes[-1] for seat in seats) and antes[0] > 0,
        "antes": amounts(seat.ante + seat.dead_blind for seat in seats)[::order],
        "blinds_or_straddles": amounts(_signed_blinds(hand))[::order],
        **{name: hand.amount(chips) for name, chips in bets.items()},
        "starting_stacks": stacks([0] * len(seats)),
        "actions": list(_actions(hand)),
        "venue": hand.site,
        "hand": int(hand.hand_id) if _is_plain_number(hand.hand_id) else hand.hand_id,
    }
    if hand.time is not None:
        start = hand.time.astimezone(UTC)
        fields |= {"time": start.time(), "time_zone": "UTC"}
        fields |= {"day": start.day, "month": start.month, "year": start.year}
    numbers = [seat.number for seat in seats]
    optional = {"table": hand.table, "seat_count": hand.table_size, "seats": any(numbers) and numbers}
    fields |= {name: value for name, value in (optional | {"currency": hand.currency}).items() if value}
    return fields | {
        "players": ["" if seat.anonymous else seat.name for seat in seats],
        "finishing_stacks": stacks(seat.net for seat in seats),
        "winnings": amounts(seat.won for seat in seats),
        EXTRAS: extras_of(hand),
    }


def _is_plain_number(text: str) -> bool:
    return text.isascii() and text.isdigit() and len(text) <= 18 and str(int(text)) == text


def _last_blind(hand: Hand) -> int:
    """Return the seat of the blind or straddle after which the betting starts."""
    n_seats = len(hand.seats)
    before_opener = ((hand.opener - 1 - back) % n_seats for back in range(n_seats))
    return next((index for index in before_opener if hand.seats[index].blind), n_seats - 1)


def _signed_blinds(hand: Hand) -> list[int]:
    """PokerKit starts the betting after the last of the highest blinds, unless that has a minus sign."""
    blinds, last = [seat.blind for seat in hand.seats], _last_blind(hand)
    return [-blind if (blind, index) > (blinds[last], last) else blind for index, blind in enumerate(blinds)]


def _actions(hand: Hand) -> Iterator[str]:
    for number, seat in enumerate(hand.seats, 1):
        yield f"d dh p{number} {_hole_cards(seat.cards)}"
    if hand.bomb_pot:
        yield from (f"p{n} cc" for n, seat in enumerate(hand.seats, 1) if seat.stack > seat.ante)
    street = 0
    for action in _in_turn(hand):
        if action.move == Move.LEAVE:
            yield f"# p{action.seat + 1} leaves"
            continue
        yield from _deals(hand, street, action.street)
        street = action.street
        if action.move in (Move.BET, Move.RAISE):
            yield f"p{action.seat + 1} cbr {_raise_amount(hand, action)}"
        else:
            yield f"p{action.seat + 1} {'f' if action.move == Move.FOLD else 'cc'}"

    # Once all but one are all-in, cards are shown before the rest of the board comes.
    left = [seat for seat in hand.seats if seat.showdown]
    deals = list(_deals(hand, street, 3))
    if deals and left and sum(seat.put_in < seat.stack for seat in left) < 2:
        yield from (*_shows(hand, muck=" ????"), *deals)
    else:
        yield from (*deals, *_shows(hand, muck=""))


def _raise_amount(hand: Hand, action: Action) -> str:
    """Some sites cut a raise down to what the rivals have left, which can be under the minimum."""
    written = f"{hand.amount(action.to):f}"
    faced = [each.to for each in hand.actions if each.street == action.street and each.to < action.to]
    if action.all_in or action.to >= max(hand.min_bet, 2 * max(faced, default=0)):
        return written
    table = Table(hand, step=hand.decisions.index(action))
    reach = sorted(
        bet + stack for bet, stack, live in zip(table.bets, table.stacks, table.live, strict=True) if live
    )
    bounds = table.raise_bounds
    if bounds and reach[-2] <= action.to < bounds[0]:
        return f"{hand.amount(bounds[0]):f} # really {written}"
    return written


def _in_turn(hand: Hand) -> list[Action]:
    """Add a fold, in turn, for each player who left: the format has no action out of turn."""
    if all(action.move != Move.LEAVE for action in hand.actions):
        return list(hand.actions)
    table = Table(dataclasses.replace(hand, actions=(), opener=(_last_blind(hand) + 1) % len(hand.seats)))
    actions: list[Action] = []
    gone: set[int] = set()

    def catch_up(seat: int | None) -> None:
        while table.actor not in (None, seat) and (table.actor in gone or not table.call_price):
            actions.append(table.fold() if table.actor in gone else table.check_or_call())

    try:
        for action in hand.actions:
            if action.move != Move.LEAVE:
                catch_up(action.seat)
            actions.append(action)
            if action.move == Move.LEAVE:
                gone.add(action.seat)
            else:
                make_move(table, action.move, action.to)
    except IllegalActionError:  # a house rule that the table does not play by
        return list(hand.actions)
    catch_up(Table(hand).actor)
    return actions


def _deals(hand: Hand, dealt: int, street: int) -> Iterator[str]:
    for each in range(dealt, street):
        if cards := hand.board[BOARD_SIZE[each] : BOARD_SIZE[each + 1]]:
            yield f"d db {format_cards(cards)}"


def _shows(hand: Hand, *, muck: str) -> Iterator[str]:
    """Those who show come first, so that nobody is left to win by the mucks of the others."""
    for number, seat in enumerate(hand.seats, 1):
        if (seat.showdown and (seat.shown or seat.won)) or (seat.won and seat.shown and len(seat.cards) == 2):
            yield f"p{number} sm {_hole_cards(seat.cards)}"
    for number, seat in enumerate(hand.seats, 1):
        if seat.showdown and not seat.shown and not seat.won:
            yield f"p{number} sm{muck}"


def _hole_cards(cards: tuple[Card, ...]) -> str:
    return format_cards(cards).ljust(4, "?")


def _toml(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_toml, value))}]"
    if isinstance(value, Decimal):
        return f"{value:f}" if value.is_finite() else "inf"
    if isinstance(value, dict):
        return f"{{{', '.join(f'{name} = {_toml(each)}' for name, each in value.items())}}}"
    if isinstance(value, time):
        return value.isoformat()
    # JSON spells strings, integers and booleans as TOML does, but for one control character.
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
