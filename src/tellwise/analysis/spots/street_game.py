"""A heads-up moment after the flop, as a spot for the solver."""

import dataclasses
import itertools
import math
from dataclasses import dataclass

from tellwise.analysis.spots.spot import Spot
from tellwise.cards.range import Range
from tellwise.errors import InputError
from tellwise.game.hand import BOARD_SIZE, Hand, Move, Street
from tellwise.game.payoff import Payoff
from tellwise.game.play import FOLD
from tellwise.game.table import Table
from tellwise.solver.line import steps_at
from tellwise.solver.sizes import PLAYERS, Size, scope_for, write_sizes
from tellwise.solver.spot import PostflopSpot, rules_of, tree_of

_CHIP = 0.01
_ALIKE = 1.25  # a usual size gives way to one that was played within this ratio of it


@dataclass(frozen=True, slots=True)
class StreetGame:
    spot: PostflopSpot
    """From the start of the street, in big blinds."""
    line: tuple[str, ...]
    """What was played since."""
    seats: tuple[int, int]
    crowded: bool
    """Others were in the hand as the street began. What they put in counts as part of the pot."""


def is_heads_up(hand: Hand, step: int | None = None) -> bool:
    """Tell whether one of just two players is to act on a flop, turn or river that is known."""
    table = Table(hand, step=step)
    dealt = table.street > Street.PREFLOP and len(hand.board) >= BOARD_SIZE[table.street]
    return dealt and table.actor is not None and sum(table.live) == 2


def street_game(spot: Spot, usual: PostflopSpot) -> StreetGame:
    """Return the game from the start of the street, with the model's ranges there.

    Its sizes are those of ``usual``, and those that were played.
    """
    hand = spot.hand
    if not is_heads_up(hand, spot.step):
        raise InputError("The solver needs two players, one of them to act on a flop, turn or river.")
    now = Table(hand, step=spot.step)
    first = sum(action.street < now.street for action in hand.decisions)
    start, ranges = Table(hand, step=first), spot.at(first).node.ranges
    oop, ip = (seat for seat, live in enumerate(now.live) if live)
    dead = sum(now.bets) - now.bets[oop] - now.bets[ip]
    game = dataclasses.replace(
        usual,
        board=hand.board[: BOARD_SIZE[now.street]],
        oop=Range(ranges[oop]).scaled(),
        ip=Range(ranges[ip]).scaled(),
        pot=round((start.pot + dead) / hand.big_blind, 2),
        stack=round(min(start.stacks[oop], start.stacks[ip]) / hand.big_blind, 2),
        structure=hand.structure,
        min_bet=round(hand.min_bet / hand.big_blind, 2),
        chip=_CHIP,
        rake=round(spot.rake.share, 3),
        rake_cap=round(spot.rake.cap_bb, 2),
    )
    if spot.prizes is not None and len(spot.prizes.payouts):
        behind = [start.stacks[oop], start.stacks[ip]]
        behind += [stack for seat, stack in enumerate(now.stacks) if seat not in (oop, ip) and stack]
        game = _with_prizes(game, spot.prizes, [stack / hand.big_blind for stack in behind], (oop, ip), hand)
    totals = [
        round(action.to / hand.big_blind / _CHIP) if action.move >= Move.BET else 0
        for action in hand.decisions[first : spot.step]
        if action.seat in (oop, ip)
    ]
    game = _with_sizes(game, now.street, totals)
    return StreetGame(game, _line_of(game, totals), (oop, ip), sum(start.live) > 2)


def _with_prizes(
    game: PostflopSpot, prizes: Payoff, behind: list[float], seats: tuple[int, int], hand: Hand
) -> PostflopSpot:
    """Players at other tables get equal stacks."""
    if count := prizes.players_elsewhere:
        behind = behind + [prizes.chips_elsewhere / count / hand.big_blind] * count
    bounties = prizes.bounties[list(seats)]
    return dataclasses.replace(
        game,
        rake=0.0,
        payouts=prizes.payouts[: len(behind)].tolist(),
        stacks=[max(_CHIP, round(stack, 2)) for stack in behind],
        bounties=bounties.tolist() if bounties.any() else (),
    )


def _with_sizes(game: PostflopSpot, street: Street, totals: list[int]) -> PostflopSpot:
    """Add the sizes of a line. ``totals`` are those of its bets and raises in chips, and else 0."""
    pot, stack, bet = round(game.pot / _CHIP), round(game.stack / _CHIP), 0
    usual, played = rules_of(game).scopes, dict[tuple[str, str, str], set[Size]]()
    for index, total in enumerate(totals):
        if total > bet:
            where = PLAYERS[index % 2], street.name.lower(), "raises" if bet else "bets"
            share = math.inf if total >= stack else _shortest_share(total - bet, pot + 2 * bet)
            played.setdefault(where, set()).add(Size(share))
            bet = total
    sizes = dict(game.sizes)
    for where, own in played.items():
        others = [size for size in usual[scope_for(usual, *where)] if not any(_alike(size, o) for o in own)]
        sizes[" ".join(where)] = write_sizes(sorted({*own, *others}))
    nearly_all = any(game.all_in_above * stack < total < stack for total in totals)
    raises = sum(total > 0 for total in totals)  # those played, and one more
    return dataclasses.replace(
        game,
        sizes=sizes,
        all_in_above=1.0 if nearly_all else game.all_in_above,
        max_raises=None if game.max_raises is None else max(game.max_raises, raises),
    )


def _shortest_share(part: int, whole: int) -> float:
    """Return the share with the fewest digits that still gives ``part`` to the chip."""
    shares = (round(part / whole, digits) for digits in itertools.count(2))
    return next(share for share in shares if int(share * whole + 0.5) == part)


def _alike(one: Size, other: Size) -> bool:
    return one.of_bet == other.of_bet and 1 / _ALIKE < one.amount / other.amount < _ALIKE


def _line_of(game: PostflopSpot, totals: list[int]) -> tuple[str, ...]:
    """Write as much of the line as leaves someone to act on its street."""
    node, steps = tree_of(game).root, []
    for total in totals:
        misses = [abs(play.to - total) if play.choice != FOLD else math.inf for play in node.plays]
        index = misses.index(min(misses))
        if not node.children[index].plays:
            break
        steps.append(steps_at(node, _CHIP)[index])
        node = node.children[index]
    return tuple(steps)
