"""The plan against a read, at one decision, on each flop or on each last card."""

import dataclasses
import functools
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from tellwise.analysis.advice.options import action_fields
from tellwise.analysis.advice.trust import Dial, check_trust
from tellwise.analysis.flops.boards import Board, representative_flops
from tellwise.analysis.flops.records import FlopAction
from tellwise.analysis.flops.study import BoardDecision, SolvedBoard
from tellwise.analysis.spots.spot import Spot
from tellwise.analysis.spots.stand_ins import spoken_name
from tellwise.analysis.spots.what_if import fit_of, what_if, write_line
from tellwise.analysis.strategy.effort import QUICK, Effort
from tellwise.analysis.strategy.line import MOST_PLAYERS
from tellwise.analysis.strategy.menu import legal_total
from tellwise.analysis.strategy.solvers import solver_for
from tellwise.analysis.strategy.sound import Question, SoundPlay, steps_to
from tellwise.cards.card import format_cards
from tellwise.cards.combos import Weights
from tellwise.errors import InputError
from tellwise.files import digest
from tellwise.game.games import game_name
from tellwise.game.hand import Hand, Move, Street
from tellwise.game.play import RAISE, Play
from tellwise.game.rules import can_raise
from tellwise.game.table import Table
from tellwise.solver.equities import equities_of
from tellwise.solver.layout import live_range
from tellwise.solver.removal import meeting
from tellwise.solver.sizes import Size

_BETS = (1 / 3, 3 / 4)  # of the pot. A quick plan has one size, but "how big" is half of the question


@dataclass(frozen=True, kw_only=True, eq=False)
class PlanStudy:
    """A ``Study``. Make one with ``of``."""

    spot: Spot
    trust: float | None = None
    lab: Mapping[str, Any] = field(default_factory=dict)
    """The query that shows the spot in the lab."""

    @classmethod
    def of(cls, spot: Spot, *, trust: float | None = None, lab: Mapping[str, Any] | None = None) -> Self:
        """The cards of the decision's own street play no part, and need not be known."""
        table = Table(spot.hand, step=spot.step)
        if table.actor is None or table.street == Street.PREFLOP:
            raise InputError("A report across boards needs a decision on the flop, the turn or the river.")
        earlier = spot.hand.board[: table.street + 1] if table.street > Street.FLOP else ()
        if table.street > Street.FLOP and len(earlier) <= table.street:
            raise InputError("Choose the cards of the earlier streets first.")
        unused = next(card for card in range(52) if card not in earlier)
        seats = tuple(dataclasses.replace(seat, cards=()) for seat in spot.hand.seats)
        board = (*earlier, unused) if earlier else representative_flops(1)[0]
        hand = dataclasses.replace(table.spot(), seats=seats, boards=(board,))
        spot = dataclasses.replace(spot, hand=hand, step=None)
        if sum(table.live) > MOST_PLAYERS:
            raise InputError("A report across boards is for two or three players.")
        return cls(spot=spot, trust=check_trust(trust), lab=_lab_of(hand) if lab is None else lab)

    @property
    def recipe(self) -> dict[str, Any]:
        return {"lab": dict(self.lab), "trust": self.trust}

    @functools.cached_property
    def key(self) -> str:
        spot = self.on(self.spot.hand.board)
        node, hand = spot.node, spot.hand
        known = [node.reads.habits[node.reads.rows][node.rivals].tolist(), node.reads.pool.tolist()]
        table = [(seat.stack, seat.ante, seat.blind) for seat in hand.seats], hand.structure, hand.big_blind
        with np.printoptions(threshold=10**9):
            parts = known, table, write_line(hand), hand.board, spot.payoff(), node.policy.digest, self.trust
            return digest(repr((self.title, *parts)).encode())

    @property
    def title(self) -> str:
        hand, table = self.spot.hand, Table(self.spot.hand)
        rivals = [seat for seat, live in enumerate(table.live) if live and seat != table.actor]
        names = [self._name(seat) for seat in rivals]
        return f"The plan for {hand.positions[table.actor or 0]} against {' and '.join(names)}: {story(hand)}"

    @property
    def dealt(self) -> Board:
        board = self.spot.hand.board
        return board[:-1] if len(board) > 3 else ()

    @functools.cached_property
    def ranges(self) -> list[Weights]:
        spot = self.on(self.spot.hand.board)
        last = [step for step in steps_to(spot) if step.node.street < spot.node.street][-1]
        return list(last.node.after(last.play).ranges[[int(spot.node.state["actor"]), *spot.node.rivals]])

    def _name(self, seat: int) -> str:
        player, position = self.spot.players[seat], self.spot.hand.positions[seat]
        if not player.site or self.spot.hand.seats[seat].anonymous or player.name == position:
            return f"a stranger ({position})"
        spoken = spoken_name(player.name)
        return f"{spoken if spoken == player.name else spoken[0].lower() + spoken[1:]} ({position})"

    def on(self, board: Board) -> Spot:
        return dataclasses.replace(self.spot, hand=dataclasses.replace(self.spot.hand, boards=(board,)))

    def solve(self, board: Board) -> SolvedBoard:
        plan = BoardPlan(self.on(board), self.trust)
        spot, sound, shares = plan.spot, plan.sound, plan.shares
        response, blind = plan.dial.respond(plan.trust), spot.hand.big_blind
        actions = []
        for play, planned, usual in zip(
            sound.plays, response.frequencies @ shares, sound.frequencies @ shares, strict=True
        ):
            fields = action_fields(spot, play)
            actions.append(
                FlopAction(
                    action=fields["action"],
                    to=fields["to_bb"],
                    step=fields["action"] + f" {round(fields['to_bb'], 2):g}" * (play.choice == RAISE),
                    frequency=float(planned),
                    sound_frequency=float(usual),
                )
            )
        player = spot.hand.positions[plan.seat]
        ranges = [live_range(each, board) for each in (sound.ranges[plan.seat], *plan.read)]
        return SolvedBoard(
            board=format_cards(board),
            ev={player: float(np.nansum(response.frequencies * response.values * shares)) / blind},
            equity=(float(np.nansum(equities_of(ranges, board)[0] * shares)),),
            decisions={
                "": BoardDecision(
                    player=player, pot=spot.node.pot_bb, chance=plan.chance, actions=tuple(actions)
                )
            },
            gain=response.gain / blind,
            risk=response.risk / blind,
        )


class BoardPlan:
    """The quick plan on one board, with a small and a large bet."""

    def __init__(
        self, spot: Spot, trust: float | None, effort: Effort = QUICK, solver: type[SoundPlay] | None = None
    ) -> None:
        node = spot.node
        self.spot, self.seat, state = spot, int(node.state["actor"]), node.state
        betting = can_raise(state) and not state["bet"] and node.street < Street.RIVER
        bets = {Play(RAISE, legal_total(state, Size(share).total(state))) for share in _BETS if betting}
        steps = steps_to(spot)
        question = Question(spot, steps, effort, tuple(sorted(bets)), ())
        self.sound = (solver or solver_for(node))(question)
        self.dial, self._asked = Dial(spot, steps, lambda: self.sound), trust
        self.read = node.ranges[node.rivals]
        joint = self.sound.ranges[self.seat] * meeting(*self.read)
        self.shares: Weights = joint / joint.sum()
        """The chance of each of the player's combos."""
        self.chance = math.prod(
            float(step.node.strategy.frequencies[step.play.choice])
            for step in steps
            if step.node.street == node.street and step.node.actor != self.seat
        )
        """That the opponents play this street as they have."""

    @property
    def trust(self) -> float:
        return self.dial.setting(self._asked)


def varied_at(hand: Hand) -> str | None:
    """Name the boards that a report on a hand's next decision would go over, if there can be one."""
    table = Table(hand)
    if table.actor is None or not table.street or sum(table.live) > MOST_PLAYERS:
        return None
    return "flops" if table.street == Street.FLOP else f"{table.street.name.lower()} cards"


def story(hand: Hand) -> str:
    """Tell a hand's betting, but for the folds of those who put nothing in."""
    streets: dict[Street, list[str]] = {}
    entered = set()
    for action in hand.decisions:
        if action.move != Move.FOLD or action.seat in entered:
            entered.add(action.seat)
            total = f" {round(action.to / hand.big_blind, 2):g}" * (action.move >= Move.BET)
            move = f"{action.move.name.lower()}s{' to' * (action.move == Move.RAISE)}{total}"
            streets.setdefault(action.street, []).append(f"{hand.positions[action.seat]} {move}")
    return "; ".join(
        f"{street.name.lower()}: " * bool(street) + ", ".join(moves) for street, moves in streets.items()
    )


def seated(table: Hand, line: str, board: Board, opponent: str) -> Hand:
    """Play a line, and seat an opponent wherever the player who is then to act has a rival."""
    hand = what_if(table, line=[line], hero=0, cards=(), board=board)
    now, fit = Table(hand), fit_of(hand, [line])
    if fit.changed or fit.left_out:
        raise InputError(
            f"The rules, or the cards that are out, allow only {','.join(write_line(hand))} of that line."
        )
    names = {seat: opponent for seat, live in enumerate(now.live) if live and seat != now.actor and opponent}
    seats = tuple(
        dataclasses.replace(
            each,
            name=names.get(seat, position + "." * (position == opponent)),
            anonymous=seat not in names,
            hero=seat == now.actor,
        )
        for seat, (each, position) in enumerate(zip(hand.seats, hand.positions, strict=True))
    )
    return dataclasses.replace(hand, seats=seats)


def _lab_of(hand: Hand) -> dict[str, Any]:
    antes = [seat.ante / hand.big_blind for seat in hand.seats if seat.ante]
    return {
        "site": hand.site or None,
        "game": game_name(hand.structure),
        "seats": len(hand.seats),
        "stacks": [seat.stack / hand.big_blind for seat in hand.seats],
        "ante": max(antes, default=None),
        "bb_ante": len(antes) == 1,
        "player": ["" if seat.anonymous else seat.name for seat in hand.seats],
        "hero": Table(hand).actor,
        "board": format_cards(hand.board),
        "line": ",".join(write_line(hand)),
    }
