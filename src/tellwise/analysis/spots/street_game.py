"""A moment of two or three players after the flop, as a spot for the solver."""

import dataclasses
import itertools
import math
from dataclasses import dataclass

from tellwise.analysis.spots.spot import Spot
from tellwise.cards.range import Range
from tellwise.errors import InputError
from tellwise.game.hand import BOARD_SIZE, Hand, Street
from tellwise.game.payoff import Payoff
from tellwise.game.play import RAISE, Play, make_play, play_of
from tellwise.game.rules import NOBODY
from tellwise.game.table import Table
from tellwise.solver.line import steps_at
from tellwise.solver.sizes import Size, scope_for, write_sizes
from tellwise.solver.spot import PostflopSpot, first_state, players_of, rules_of, tree_of
from tellwise.solver.tree import all_in_total

_CHIP = 0.01
_ALIKE = 1.25  # a usual size gives way to one that was played within this ratio of it


@dataclass(frozen=True, slots=True)
class StreetGame:
    spot: PostflopSpot
    """From the start of the street, in big blinds."""
    line: tuple[str, ...]
    """What was played since."""
    seats: tuple[int, ...]
    crowded: bool
    """Others were in the hand as the street began. What they put in counts as part of the pot."""


def suits_the_solver(hand: Hand, step: int | None = None) -> bool:
    """Tell whether one of two or three players is to act on a flop, turn or river that is known."""
    table = Table(hand, step=step)
    dealt = table.street > Street.PREFLOP and len(hand.board) >= BOARD_SIZE[table.street]
    return dealt and table.actor is not None and sum(table.live) <= 3


def street_game(spot: Spot, usual: PostflopSpot, usual_of_three: PostflopSpot) -> StreetGame:
    """Return the game from the start of the street, with the model's ranges there.

    Its sizes are the usual ones, and those that were played. If more than three began the street, it is the
    game of those who are left.
    """
    hand = spot.hand
    if not suits_the_solver(hand, spot.step):
        raise InputError(
            "The solver needs two or three players, one of them to act on a flop, turn or river."
        )
    now = Table(hand, step=spot.step)
    first = sum(action.street < now.street for action in hand.decisions)
    start, ranges = Table(hand, step=first), spot.at(first).node.ranges
    crowded = sum(start.live) > 3
    seats = tuple(seat for seat, live in enumerate((now if crowded else start).live) if live)
    oop, *mid, ip = (Range(ranges[seat]).scaled() for seat in seats)
    dead = sum(now.bets) - sum(now.bets[seat] for seat in seats)
    stacks = [round(start.stacks[seat] / hand.big_blind, 2) for seat in seats]
    game = dataclasses.replace(
        usual_of_three if mid else usual,
        board=hand.board[: BOARD_SIZE[now.street]],
        oop=oop,
        mid=mid[0] if mid else None,
        ip=ip,
        pot=round((start.pot + dead) / hand.big_blind, 2),
        stack=sorted(stacks)[-2],
        stacks=stacks if mid and len(set(stacks)) > 1 else (),
        structure=hand.structure,
        min_bet=round(hand.min_bet / hand.big_blind, 2),
        chip=_CHIP,
        rake=round(spot.rake.share, 3),
        rake_cap=round(spot.rake.cap_bb, 2),
    )
    if spot.prizes is not None and len(spot.prizes.payouts):
        others = [stack for seat, stack in enumerate(now.stacks) if seat not in seats and stack]
        game = _with_prizes(
            game, spot.prizes, stacks + [each / hand.big_blind for each in others], seats, hand
        )
    plays = [
        play_of(action.move, round(action.to / hand.big_blind / _CHIP))
        for action in hand.decisions[first : spot.step]
        if action.seat in seats
    ]
    game = _with_sizes(game, now.street, plays)
    return StreetGame(game, _line_of(game, plays), seats, crowded)


def _with_prizes(
    game: PostflopSpot, prizes: Payoff, behind: list[float], seats: tuple[int, ...], hand: Hand
) -> PostflopSpot:
    """Players at other tables get equal stacks."""
    if count := prizes.players_elsewhere:
        behind = behind + [prizes.chips_elsewhere / count / hand.big_blind] * count
    bounties = prizes.bounties[list(seats)]
    return dataclasses.replace(
        game,
        rake=0.0,
        payouts=prizes.payouts[: len(behind)].tolist(),
        stacks=[stack and max(_CHIP, round(stack, 2)) for stack in behind],
        bounties=bounties.tolist() if bounties.any() else (),
    )


def _with_sizes(game: PostflopSpot, street: Street, plays: list[Play]) -> PostflopSpot:
    """Add the sizes of a line, whose totals are in chips."""
    state, nearly_all = first_state(game), False
    usual, played = rules_of(game).scopes, dict[tuple[str, str, str], set[Size]]()
    for choice, total in plays:
        if state["street"] != street or state["actor"] == NOBODY:
            break
        if choice == RAISE:
            actor, bet, most = int(state["actor"]), int(state["bet"]), all_in_total(state)
            where = players_of(game)[actor], street.name.lower(), "raises" if bet else "bets"
            pot = int(state["pot"] + bet - state["street_bet"][actor])
            share = math.inf if total >= most else _shortest_share(total - bet, pot)
            played.setdefault(where, set()).add(Size(share))
            nearly_all |= game.all_in_above * most < total < most
        make_play(state, choice, min(total, all_in_total(state)))
    sizes = dict(game.sizes)
    for where, own in played.items():
        others = [size for size in usual[scope_for(usual, *where)] if not any(_alike(size, o) for o in own)]
        sizes[" ".join(where)] = write_sizes(sorted({*own, *others}))
    raises = sum(play.choice == RAISE for play in plays)  # those played, and one more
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


def _line_of(game: PostflopSpot, plays: list[Play]) -> tuple[str, ...]:
    """Write as much of the line as leaves someone to act on its street."""
    node, steps = tree_of(game, quick=True).root, []
    for choice, total in plays:
        misses = [(abs(play.choice - choice), abs(play.to - total)) for play in node.plays]
        index = misses.index(min(misses))
        if not node.children[index].plays:
            break
        steps.append(steps_at(node, _CHIP)[index])
        node = node.children[index]
    return tuple(steps)
