"""Which options are worth weighing at a decision."""

import dataclasses
from collections.abc import Sequence

from tellwise.features.sizes import size_of, typical_total
from tellwise.game.batch import Record
from tellwise.game.hand import Action, Hand, Move
from tellwise.game.play import CALL, FOLD, RAISE, Play, action_of
from tellwise.game.rules import call_price, can_raise, raise_bounds
from tellwise.models.policy.node import Node
from tellwise.solver.tree import all_in_total

FAMILIAR = 0.02
"""A size is familiar if at least this share of the bets or raises in the spot have it."""
MAX_SIZES = 4


def usual_sizes(chances: Sequence[float]) -> list[int]:
    """Pick among sizes in rising order: the likeliest, the largest and smallest familiar, then by chance."""
    familiar = [index for index, chance in enumerate(chances) if chance >= FAMILIAR]
    by_chance = sorted(familiar, key=lambda index: -chances[index])
    return sorted(list(dict.fromkeys([by_chance[0], familiar[-1], familiar[0], *by_chance]))[:MAX_SIZES])


def usual_plays(node: Node, *, may_raise: bool = True) -> list[Play]:
    """List a fold unless checking is free, a check or call, and the sizes that are usual for the actor."""
    state = node.state
    plays = [Play(FOLD), Play(CALL)] if call_price(state) else [Play(CALL)]
    if not (may_raise and can_raise(state)):
        return plays
    if not (frequencies := node.strategy.size_frequencies):
        return [*plays, Play(RAISE, raise_bounds(state)[0])]
    sizes = list(frequencies)
    totals = {typical_total(state, sizes[index]) for index in usual_sizes(list(frequencies.values()))}
    return plays + [Play(RAISE, to) for to in sorted(totals)]


def label(hand: Hand, action: Action, *, in_bb: bool = False) -> str:
    """Say an action, as in ``raise to 7.50`` in the table's own unit, or ``raise to 3.75 bb``."""
    words = "raise to" if action.move == Move.RAISE else action.move.name.lower()
    if action.paid:
        chips = action.paid if action.move == Move.CALL else action.to
        words += f" {round(chips / hand.big_blind, 2):g} bb" if in_bb else f" {hand.amount(chips)}"
    return words + ", all-in" * action.all_in


def label_at(hand: Hand, state: Record, play: Play, *, in_bb: bool = False) -> str:
    """``label`` a play by the effective stack: a bet that puts the opponents all-in is all-in."""
    action = action_of(state, play)
    if play.choice == RAISE and play.to >= (everything := all_in_total(state)):
        action = dataclasses.replace(action, to=everything, all_in=True)
    return label(hand, action, in_bb=in_bb)


def is_familiar(usual: Node, play: Play) -> bool:
    """Tell whether the actor of ``usual`` makes a play of this size now and then."""
    frequencies = usual.strategy.size_frequencies
    if play.choice != RAISE or not frequencies:
        return True
    return any(
        size == size_of(usual.state, play.to) or typical_total(usual.state, size) == play.to
        for size, frequency in frequencies.items()
        if frequency >= FAMILIAR
    )
