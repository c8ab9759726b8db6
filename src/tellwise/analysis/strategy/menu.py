"""The sizes in a plan's tree: those that people use, and those that were really played."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from tellwise.game.batch import Record
from tellwise.game.hand import Street
from tellwise.game.play import CALL, RAISE, Play
from tellwise.game.rules import can_raise, raise_bounds
from tellwise.solver.sizes import Size
from tellwise.solver.tree import TreeNode, all_in_total

# Shares of the pot. Each street has a plain list and a rich one.
_BETS = {
    Street.FLOP: ((0.4,), (0.33, 0.75)),
    Street.TURN: ((0.66,), (0.33, 0.75, 1.25)),
    Street.RIVER: ((0.33, 0.75, 1.5), (0.33, 0.75, 1.5)),
}
_LATER_BET, _RAISE = 0.75, 0.55
_COMMITTED = 0.6  # of the stack: more than this is all-in
_SHOVE = 1.5  # pots: up to here, all-in is a size of its own on the river
_NEAR = 0.2  # the logarithm of the ratio within which two sizes do the same job
_RAISES_NOW = 2  # after the bet, or after the last one on record


def usual_totals(state: Record, *, rich: bool) -> list[int]:
    """Return the totals worth weighing for the actor after the flop. They may be illegal."""
    shares = (_RAISE,) if state["bet"] else _BETS[Street(state["street"])][rich]
    totals = [_total(state, share) for share in shares]
    if state["street"] == Street.RIVER and all_in_total(state) <= Size(_SHOVE).total(state):
        totals.append(all_in_total(state))
    return totals


def legal_total(state: Record, total: int) -> int:
    """Return the nearest legal total, without chips that nobody could call."""
    low, high = raise_bounds(state)
    return max(low, min(total, high, all_in_total(state)))


def legal_play(state: Record, play: Play) -> Play:
    """Return a play as a tree has it: no chips that nobody could call, and no raise that has no effect."""
    if play.choice != RAISE:
        return play
    return Play(RAISE, legal_total(state, play.to)) if can_raise(state) else Play(CALL)


def with_totals(totals: Sequence[int], asked: Sequence[int]) -> list[int]:
    """Add the totals asked for. A usual one that is nearly the same makes way."""
    return [*asked, *(each for each in totals if not any(is_near(each, to) for to in asked))]


def is_near(total: int, other: int) -> bool:
    return abs(math.log(total / other)) <= _NEAR


def _total(state: Record, share: float) -> int:
    """Round as a person would: to half a big blind, or to a tenth of one below five."""
    total, blind = Size(share).total(state), int(state["big_blind"])
    step = blind / (2 if total >= 5 * blind else 10)
    total = round(round(total / step) * step) if step >= 1 else total
    return all_in_total(state) if total > _COMMITTED * all_in_total(state) else max(total, 1)


@dataclass(frozen=True, slots=True)
class Menu:
    """A tree's ``Totals``, for a street on which ``line`` has been played since the root.

    Where the line bets or raises, that is the only size. So an odd size splits no range into parts.
    """

    street: Street
    line: tuple[Play, ...]
    asked: tuple[int, ...]
    """Further totals at the end of the line."""
    rich: bool
    raises_on_record: int
    players: int = 2
    """The tree of three is far larger, so it has a raise less on each street, and is rich only at the end of
    the line."""

    def __call__(self, node: TreeNode) -> list[int]:
        state, three = node.state, self.players > 2
        if state["street"] > self.street:
            may_raise = self.rich and not three and state["street"] == self.street + 1 and state["n_bets"] < 2
            return (
                [_total(state, _RAISE if state["bet"] else _LATER_BET)]
                if may_raise or not state["bet"]
                else []
            )
        path = node.path()
        if path == self.line:
            return with_totals(usual_totals(state, rich=self.rich), self.asked)
        if path == self.line[: len(path)] and self.line[len(path)].choice == RAISE:
            return [self.line[len(path)].to]
        if state["n_bets"] > max(1, self.raises_on_record) + _RAISES_NOW - (not self.rich) - three:
            return []
        return usual_totals(state, rich=self.rich and not three)
