"""The lab's table as a query changes it: who sits where, and with which stacks and antes."""

import dataclasses

from tellwise.analysis.spots.stand_ins import stand_in
from tellwise.analysis.spots.what_if import redealt
from tellwise.errors import InputError
from tellwise.game.hand import MAX_CHIPS, Hand, Player
from tellwise.web.players.groups import is_group
from tellwise.web.queries import SpotQuery
from tellwise.web.workspace import Workspace


def stacks_bb(hand: Hand) -> tuple[float, ...]:
    """The stacks as a form shows them; none if the record has none."""
    known = all(seat.stack < MAX_CHIPS for seat in hand.seats)
    return tuple(_shown(hand, seat.stack) for seat in hand.seats) if known else ()


def ante_bb(hand: Hand) -> tuple[float, bool]:
    """The ante as a form shows it, and whether one seat pays it for the table."""
    antes = [seat.ante for seat in hand.seats if seat.ante]
    return _shown(hand, max(antes, default=0)), len(antes) == 1


def with_money(hand: Hand, query: SpotQuery) -> Hand:
    """Give the hand the query's stacks and ante. An amount that is as the form showed it stays exact."""
    if query.stacks and len(query.stacks) != len(hand.seats):
        raise InputError(f"Give a stack for each of the {len(hand.seats)} seats, not {len(query.stacks)}.")
    stacks = [seat.stack for seat in hand.seats]
    for index, stack in enumerate(query.stacks):
        if stack != _shown(hand, stacks[index]):
            stacks[index] = max(_chips(hand, stack), 1)
    antes = [seat.ante for seat in hand.seats]
    if query.ante is not None and (query.ante, query.bb_ante) != ante_bb(hand):
        antes = [_chips(hand, query.ante) * (each == "BB" or not query.bb_ante) for each in hand.positions]
    same = stacks == [seat.stack for seat in hand.seats] and antes == [seat.ante for seat in hand.seats]
    return hand if same else redealt(hand, stacks=stacks, antes=antes)


def with_players(
    work: Workspace, hand: Hand, seated: tuple[Player, ...], names: tuple[str, ...], hero: int
) -> tuple[Hand, list[Player]]:
    seats, players = list(hand.seats), list(seated)
    if names or not hand.hand_id:
        for index, name in enumerate((*names, *[""] * len(seats))[: len(seats)]):
            if not name.strip():
                label = "You" if index == hero else f"Stranger {index + 1}"
                label += " " * (label in names)  # seats are told apart by name
                seats[index] = dataclasses.replace(seats[index], name=label, anonymous=True)
            elif is_group(work, name, hand.site):
                players[index] = stand_in(work.library, name, hand.site)
                label = players[index].name + " " * players[:index].count(players[index])
                seats[index] = dataclasses.replace(seats[index], name=label, anonymous=False)
            elif name != seats[index].name or seats[index].anonymous or not hand.hand_id:
                players[index] = work.neighbour(name, hand.site)
                seats[index] = dataclasses.replace(seats[index], name=name, anonymous=False)
    named = [player for player, seat in zip(players, seats, strict=True) if not seat.anonymous]
    named = [player for player in named if player in work.roster]  # a group can take several seats
    if len(set(named)) < len(named):
        raise InputError("A player can take only one seat.")
    return dataclasses.replace(hand, seats=tuple(seats)), players


def _shown(hand: Hand, chips: int) -> float:
    return round(chips / hand.big_blind, 3)


def _chips(hand: Hand, big_blinds: float) -> int:
    return min(round(big_blinds * hand.big_blind), MAX_CHIPS)
