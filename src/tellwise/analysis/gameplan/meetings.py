"""The decisions on the flop at which the user meets an opponent most, each with its commonest case."""

import dataclasses
import statistics
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import polars as pl

from tellwise.analysis.flops.boards import representative_flops
from tellwise.analysis.flops.planned import seated
from tellwise.analysis.research.conditions import on_decision, on_lines
from tellwise.analysis.research.matches import Matches, Subject
from tellwise.analysis.spots.what_if import redealt, what_if, write_line
from tellwise.game.games import fresh_hand
from tellwise.game.hand import Hand, Move
from tellwise.game.table import Table
from tellwise.library.filter import StatFilter
from tellwise.library.library import Library
from tellwise.library.questions.lines import ANYTHING
from tellwise.library.questions.question import POTS, LineQuestion
from tellwise.library.search import hands_at

_ENOUGH = 30  # of the user's own decisions, to go by those alone
_LATEST = 100  # cases of a spot, among which the commonest is found
_MOST_ROWS = 50_000
_RAISED = {"single-raised": "raised", "3-bet": "3-bet", "4-bet": "4-bet"}
_CALLED = {
    "single-raised": "called their raise",
    "3-bet": "called their 3-bet",
    "4-bet": "called their 4-bet",
}
_LINES = {
    "in-position": {
        "opp check": "they check",
        "opp bet": "they bet",
        "opp check, bet, opp raise": "they check-raise",
    },
    "out-of-position": {
        "": "you act first",
        "check, opp bet": "you check and they bet",
        "bet, opp raise": "you bet and they raise",
    },
}


@dataclass(frozen=True, slots=True)
class Meeting:
    title: str
    question: LineQuestion
    count: int
    hand: Hand
    """Up to the decision, with the opponent seated."""


def _spots() -> dict[str, LineQuestion]:
    spots = {}
    for pot in POTS:
        roles = {"raiser": _RAISED[pot], "caller": _CALLED[pot]} if pot in _RAISED else {"": ""}
        for role, verb in roles.items():
            for order, lines in _LINES.items():
                for line, words in lines.items():
                    if role == "caller" and not line:
                        continue  # checking to the raiser needs no rules
                    before = f"You {verb}" if verb else "A limped pot,"
                    title = f"{before} {order.replace('-', ' ')}; {words}"
                    spots[title] = LineQuestion(
                        street="flop", flop=line, pot=pot, role=role, order=order, opponents="one"
                    )
    return spots


def meetings(library: Library, subject: Subject, name: str, where: StatFilter, most: int) -> list[Meeting]:
    """``name`` is that of the subject's seat.

    Two players seldom see a flop alone, so where the user's own meetings are few, everyone's fill in.
    """
    heads_up = LineQuestion(flop=ANYTHING, opponents="one")
    matches = Matches(library, heads_up, subject, where)
    heroes = frozenset(each.player for each in library.players(site=where.site) if each.hero)
    theirs = _latest(matches.chances(own=True, others=False))
    if theirs is None:
        return []
    seats = theirs.select("hand", their_seat="seat").unique()

    def against_them(parts: Iterable[pl.DataFrame]) -> pl.DataFrame:
        met = (rows.join(seats, on="hand").filter(pl.col("seat") != pl.col("their_seat")) for rows in parts)
        rows = _latest(each.drop("their_seat") for each in met)
        return theirs.clear() if rows is None else rows.unique(["hand", "step"]).sort("hand", "step")

    own = against_them(Matches(library, heads_up, heroes, where).chances(own=True, others=False))
    everyone = pl.concat([against_them(matches.chances(own=True, others=True)), own])
    cases = {
        (title, question): [
            on_lines(question, rows.filter(on_decision(question))) for rows in (own, everyone)
        ]
        for title, question in _spots().items()
    }
    likely = {
        spot: len(mine) + _ENOUGH * len(rest) / max(len(everyone), 1) for spot, (mine, rest) in cases.items()
    }
    found: list[Meeting] = []
    for title, question in sorted(filter(likely.get, likely), key=lambda spot: -likely[spot]):
        mine, rest = cases[title, question]
        latest = (mine if len(mine) >= _ENOUGH else rest.sort("hand")).tail(_LATEST)
        hands = [each.hand for each in hands_at(library, latest["hand", "seat"].rows())]
        if hand := _commonest(hands, latest["step"].to_list(), name):
            found.append(Meeting(title, question, len(mine if len(own) else rest), hand))
        if len(found) == most:
            break
    return found


def _latest(parts: Iterable[pl.DataFrame]) -> pl.DataFrame | None:
    taken = []
    for rows in parts:
        taken.append(rows)
        if sum(map(len, taken)) > _MOST_ROWS:
            break
    return pl.concat(taken) if taken else None


def _commonest(hands: Sequence[Hand], steps: Sequence[int], name: str) -> Hand | None:
    """Return the commonest line, with its median sizes and effective stack."""
    cases: dict[object, list[tuple[Hand, Table]]] = {}
    for hand, step in zip(hands, steps, strict=True):
        table = Table(hand, step=step)
        blinds = sum(bool(seat.blind) for seat in hand.seats)
        if hand.exact and not hand.bomb_pot and blinds == 2:
            shape = (
                hand.structure,
                len(hand.seats),
                *((each.seat, each.move) for each in hand.decisions[:step]),
            )
            cases.setdefault(shape, []).append((table.spot(), table))
    if not cases:
        return None
    alike = max(cases.values(), key=len)
    # One real hand's sizes fit together, as each size's own median might not.
    alike.sort(key=lambda case: case[1].pot / case[0].big_blind)
    like = alike[(len(alike) - 1) // 2][0]
    depth = statistics.median(
        min(seat.stack for seat, live in zip(hand.seats, table.live, strict=True) if live) / hand.big_blind
        for hand, table in alike
    )
    start = fresh_hand(
        [max(round(depth / 5) * 5, 5) if depth > 25 else round(depth)] * len(like.seats),
        like.structure,
        site=like.site,
    )
    antes = [round(seat.ante * start.big_blind / like.big_blind) for seat in like.seats]
    start = redealt(start, stacks=[seat.stack for seat in start.seats], antes=antes)
    start = dataclasses.replace(
        start, tournament=like.tournament, play_money=like.play_money, fast_fold=like.fast_fold
    )
    line = [
        f"r{action.to / like.big_blind:.1f}" if action.move >= Move.BET else move
        for action, move in zip(like.decisions, write_line(like), strict=True)
    ]
    (flop,) = representative_flops(1)
    played = what_if(start, line=line, hero=0, cards=(), board=flop)
    table = Table(played)
    if len(played.decisions) < len(line) or table.actor is None or sum(table.live) != 2:
        return None
    return seated(start, ",".join(write_line(played)), flop, name)
