"""Paying every hand of a range against one opponent's real cards (Bowling and others, 2008)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tellwise.analysis.advice.planning import Planning
from tellwise.analysis.spots.spot import Spot
from tellwise.cards.combos import COMBO_INDEX, N_COMBOS, Weights
from tellwise.cards.evaluator import card_bit, hand_rank
from tellwise.cards.showdown import BEATEN, MET, TIED, order_combos, sweep
from tellwise.game.hand import Move, Street
from tellwise.game.payoff import baseline, showdown_values
from tellwise.game.play import CALL, FOLD, RAISE, Play
from tellwise.models.policy.node import Node

_RUNOUTS = 120  # before the river. The same ones serve the claim and the payment
_COMBOS = np.arange(N_COMBOS, dtype=np.uint16)


class Payment(NamedTuple):
    """What a range wins beyond sound play, in pots: by the read, and against the real cards."""

    claimed: float
    real: float
    best_claimed: float
    best_real: float
    """These two are of the best response."""


class _Showdowns:
    """Sums, for each of the actor's combos, over the rival's: their weight times what the actor gains."""

    def __init__(self, spot: Spot, seed: int) -> None:
        self._spot, board, random = spot, spot.node.board.cards, np.random.default_rng(seed)
        deck = np.setdiff1d(np.arange(52), board)
        self._orders = []
        for _ in range(1 if len(board) == 5 else _RUNOUTS):
            cards = *board, *random.choice(deck, 5 - len(board), replace=False).tolist()
            levels = np.zeros(N_COMBOS, np.uint16)
            self._orders.append((levels, order_combos(sum(map(card_bit, cards)), _COMBOS, levels)))

    def met(self, weights: Weights) -> Weights:
        return self._totals(weights)[:, MET]

    def gains(self, end: Node, weights: Weights) -> Weights:
        node, payoff, totals = self._spot.node, self._spot.payoff(), self._totals(weights)
        seat = int(node.state["actor"])
        losing, tying, winning = np.array(showdown_values(end.state, payoff, seat)) - baseline(
            node.state, payoff, seat
        )
        return (
            losing * totals[:, MET]
            + (tying - losing) * totals[:, TIED]
            + (winning - losing) * totals[:, BEATEN]
        )

    def _totals(self, weights: Weights) -> NDArray[np.float64]:
        totals = np.zeros((N_COMBOS, 3))
        for levels, top in self._orders:
            sweep(_COMBOS, levels, top, weights, 1.0, totals)
        return totals


def pay_call(spot: Spot, trust: float | None, seed: int) -> Payment:
    """Pay the choice between folding and going on. A raise counts as a call: its answer is not on record."""
    node, showdowns = spot.node, _Showdowns(spot, seed)
    called = node.after(Play(CALL), narrowing=False)
    ranges = node.ranges[node.rivals[0]], _real_hand(spot)
    sums = [(showdowns.gains(called, each), showdowns.met(each)) for each in ranges]
    return _payment(spot, trust, (CALL, RAISE), *sums)


def pay_bet(spot: Spot, trust: float | None, seed: int) -> Payment:
    """Pay the choice between checking down and betting.

    Every bet counts as one of the size on record, and a raise of it as a call.
    """
    assert spot.step is not None
    node, showdowns, (bet, reply) = spot.node, _Showdowns(spot, seed), spot.hand.decisions[spot.step :][:2]
    facing = node.after(Play(RAISE, bet.to), narrowing=False)
    checked, folded = node.after(Play(CALL), narrowing=False), facing.after(Play(FOLD), narrowing=False)
    called = facing.after(Play(CALL), narrowing=False)

    def sums(weights: Weights, folds: Weights | bool) -> tuple[Weights, Weights]:
        betting = showdowns.gains(folded, weights * folds) + showdowns.gains(called, weights * (1 - folds))
        return betting - showdowns.gains(checked, weights), showdowns.met(weights)

    by_the_read = sums(node.ranges[reply.seat], facing.strategy.choices[:, FOLD].astype(np.float64))
    return _payment(spot, trust, (RAISE,), by_the_read, sums(_real_hand(spot), reply.move == Move.FOLD))


def meet_caller(spot: Spot) -> tuple[float, float]:
    """At a river call, return the bettor's share of the pot by the read of the caller, and in fact."""
    hand, node = spot.hand, spot.node
    caller, cards = int(node.state["actor"]), hand.seats[node.rivals[0]].cards
    levels, totals = np.zeros(N_COMBOS, np.uint16), np.zeros((N_COMBOS, 3))
    top = order_combos(sum(map(card_bit, hand.board)), _COMBOS, levels)
    sweep(_COMBOS, levels, top, node.strategy.range_after(Play(CALL)), 1.0, totals)
    beaten, tied, met = totals[COMBO_INDEX[cards], [BEATEN, TIED, MET]]
    if len(theirs := hand.seats[caller].cards) < 2:  # mucked
        return (beaten + tied / 2) / met, 1.0
    own, other = (hand_rank((*each, *hand.board)) for each in (cards, theirs))
    return (beaten + tied / 2) / met, (own > other) + (own == other) / 2


def _real_hand(spot: Spot) -> Weights:
    weights = np.zeros(N_COMBOS)
    weights[COMBO_INDEX[spot.hand.seats[spot.node.rivals[0]].cards]] = 1
    return weights


def _payment(
    spot: Spot,
    trust: float | None,
    choices: tuple[int, ...],
    by_the_read: tuple[Weights, Weights],
    really: tuple[Weights, Weights],
) -> Payment:
    """The two pairs are the sums of what the ``choices`` gain over the other one, and of the weight met."""
    planning = Planning(spot, quick=spot.node.street < Street.RIVER)
    sound, dial = planning.sound, planning.dial
    planned = dial.respond(dial.setting(trust)).frequencies
    held = sound.ranges[spot.node.actor] * (planned.sum(axis=0) > 0)
    taking = [play.choice in choices for play in sound.plays]
    usual = sound.frequencies[taking].sum(axis=0)
    moves = planned[taking].sum(axis=0) - usual, (by_the_read[0] > 0) - usual
    pot = int(spot.node.state["pot"])
    return Payment(
        *(
            float(held @ (moved * gains) / max(held @ met, 1e-30) / pot)
            for moved in moves
            for gains, met in (by_the_read, really)
        )
    )
