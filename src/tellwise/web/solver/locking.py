"""Locks as the app takes them: frequencies for a range, a class or some hands."""

import dataclasses

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict

from tellwise.cards.combos import N_COMBOS
from tellwise.cards.range import Range
from tellwise.cards.strategy_classes import class_names
from tellwise.solver import Solution, SolvedNode
from tellwise.solver.frequency_lock import lock_as_it_is, lock_frequencies
from tellwise.solver.solution import shares_of
from tellwise.web.solver.order import Order, TypedLock

_NOTICEABLE = 0.015


class LockForm(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True)

    line: str = ""
    frequencies: list[float] | None = None
    """Of each action, over the chosen hands together. Without them, the lock after this line is lifted."""
    hands: str = ""
    """A class such as `top pair`, or a range. By default all."""
    hold: bool = False
    """Lock the player's earlier decisions in the line too, so that the same hands still get here."""


def with_lock(order: Order, solution: Solution, lock: LockForm) -> Order:
    """Return the order with the lock after a line set anew or lifted, and with it those that it held."""
    node = solution.node(lock.line)
    line = ", ".join(node.line)
    typed = {each: asked for each, asked in order.typed.items() if each != line}
    needed = {*typed, *(each for asked in typed.values() for each in asked.held)}
    lifted = {line, *(set(order.typed[line].held) - needed if line in order.typed else ())}
    locks = {each: least for each, least in order.locks.items() if each not in lifted}
    if lock.frequencies is not None:
        earlier = [solution.node(node.line[:depth]) for depth in range(len(node.line) * lock.hold)]
        own = {", ".join(each.line): each for each in earlier if each.player == node.player}
        held = [each for each in own if len(own[each].actions) > 1 and each not in typed]
        locks |= {each: lock_as_it_is(solution, own[each]) for each in held}
        locks[line] = lock_frequencies(solution, node, lock.frequencies, _chosen(lock.hands, node))
        typed[line] = TypedLock(frequencies=lock.frequencies, hands=lock.hands.strip(), held=held)
    return dataclasses.replace(order, locks=locks, typed=typed)


def drifted(node: SolvedNode, lock: TypedLock) -> list[float] | None:
    """Return the locked hands' frequencies if they are no longer those typed, since other hands get here."""
    weights = shares_of(node, node.player or "") * _chosen(lock.hands, node)
    now = node.strategy @ weights / (weights.sum() or 1)
    return now.tolist() if np.abs(now - lock.frequencies).max() > _NOTICEABLE else None


def _chosen(hands: str, node: SolvedNode) -> NDArray[np.bool_]:
    if not (text := hands.strip()):
        return np.ones(N_COMBOS, np.bool_)
    of_class = np.array(class_names(node.board)) == text.lower()
    return of_class if of_class.any() else Range(text).weights > 0
