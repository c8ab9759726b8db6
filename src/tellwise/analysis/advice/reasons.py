"""Why a plan is as it is: the break-even point, how the opponents depart from sound play, the evidence."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tellwise.analysis.advice.options import label_at
from tellwise.analysis.advice.planner import Planner, Question, Step
from tellwise.analysis.spots.spot import Spot
from tellwise.cards.card import Card
from tellwise.cards.classes import range_classes
from tellwise.cards.combos import COMBO_INDEX, N_COMBOS, Weights
from tellwise.cards.equity import equity
from tellwise.cards.range import Range, live_weights
from tellwise.features.habits import decisions_seen
from tellwise.features.spots import spot_of
from tellwise.game.batch import Record
from tellwise.game.payoff import Payoff, baseline, showdown_values
from tellwise.game.payout import claim
from tellwise.game.play import CALL, FOLD, RAISE, Play, action_of
from tellwise.game.rules import NOBODY, call_price
from tellwise.models.policy.node import Node

_EQUITY_DEALS = 40_000
_SOME_EQUITY = 0.15
_FEW_CHANCES = 10


class Answers(NamedTuple):
    """How the model expects the others to answer a bet or raise."""

    all_fold: float
    calling: Range
    """The hands of the first to call or raise."""
    last: Node
    """The decision of the last to answer."""


def answers_to(node: Node, play: Play, cards: Sequence[Card] = ()) -> Answers:
    """Let each opponent in turn fold. They cannot hold ``cards``."""
    all_fold, calling = 1.0, np.zeros(N_COMBOS)
    after = last = node.after(play, narrowing=False)
    while after.actor not in (None, node.actor):
        folds = after.strategy.choices[:, FOLD]
        weights = live_weights(Range(after.ranges[after.actor]), cards)
        calling += all_fold * weights * (1 - folds)
        all_fold *= float(weights @ folds)
        last, after = after, after.after(Play(FOLD), narrowing=False)
    return Answers(all_fold, Range(calling).normalized(), last)


def equity_of(cards: Sequence[Card], against: Sequence[Range | Weights], board: Sequence[Card]) -> float:
    own = np.zeros(N_COMBOS)
    own[COMBO_INDEX[cards[0], cards[1]]] = 1
    exact = len(against) == 1 and bool(board)
    return equity(
        [Range(own), *map(Range, against)], board, samples=None if exact else _EQUITY_DEALS
    ).equities[0]


def reasons_for(question: Question, planner: Planner, frequencies: Sequence[float]) -> tuple[str, ...]:
    """Explain these frequencies of the planner's plays: those of a range, or of the question's cards."""
    node = question.spot.node
    raises = [index for index, play in enumerate(planner.plays) if play.choice == RAISE]
    bets = [step for step in question.steps if step.node.street == node.street and step.play.choice == RAISE]
    facing = bool(bets and call_price(node.state))
    reasons = [_facing(question, planner, bets[-1])] if facing else []
    if raises and (not facing or sum(frequencies[index] for index in raises) > 0.5):
        reasons.append(_betting(question, planner, max(raises, key=lambda index: frequencies[index])))
    return tuple(reasons)


def _facing(question: Question, planner: Planner, bet: Step) -> str:
    spot, node, seat = question.spot, question.spot.node, int(bet.node.state["actor"])
    called = node.after(Play(CALL), narrowing=False).state
    needed = call_price(node.state) / claim(called, int(node.state["actor"]))
    read, sound, board = node.ranges[seat], planner.ranges[seat], node.board.cards
    words = f"A call needs {needed:.0%} equity"
    if spot.prizes is not None:
        words += f" in chips, and {_needed_in_prizes(node, called, spot.prizes):.0%} in prizes"
    words += " and more for the betting to come" * bool(called["actor"] != NOBODY)
    if question.cards:
        against = [equity_of(question.cards, [each], board) for each in (read, sound)]
        words += (
            f"; this hand has {against[0]:.0%} against their range, and {against[1]:.0%} against a sound one"
        )
    verb = "raises" if bet.node.state["bet"] else "bets"
    words += f". {_name(spot, seat)} {verb} here about {bet.node.strategy.frequencies[RAISE]:.0%} of the time"
    if board:
        weak = [_unpaired(each, board) for each in (read, sound)]
        words += f", and {weak[0]:.0%} of that is without a pair, against {weak[1]:.0%} in sound play"
    return f"{words} ({_evidence(spot, bet.node)})."


def _needed_in_prizes(node: Node, called: Record, payoff: Payoff) -> float:
    seat = int(node.state["actor"])
    losing, _, winning = showdown_values(called, payoff, seat)
    return min(max((baseline(node.state, payoff, seat) - losing) / max(winning - losing, 1e-9), 0), 1)


def _unpaired(weights: Weights, board: Sequence[Card]) -> float:
    made = range_classes(Range(weights), board).made
    return made["ace high"] + made["nothing"]


def _betting(question: Question, planner: Planner, index: int) -> str:
    spot, node, play = question.spot, question.spot.node, planner.plays[index]
    paid = action_of(node.state, play).paid
    answers = answers_to(node, play, question.cards)
    assert answers.last.actor is not None  # a raise is allowed only where someone can answer it
    alone = len(node.rivals) == 1
    who = f"{_name(spot, answers.last.actor)} folds" if alone else "All fold"
    bet, board = label_at(spot.hand, node.state, play, in_bb=True), node.board.cards
    when_called = equity_of(question.cards, [answers.calling], board) if question.cards else 0.0
    unit = " in chips" * (spot.prizes is not None)
    needs = f"needs {paid / (paid + int(node.state['pot'])):.0%} folds{unit}"
    if when_called > 0.5:
        words = f'"{bet.capitalize()}" is for value: this hand has {when_called:.0%} if they go on.'
    elif when_called > _SOME_EQUITY:
        words = f'"{bet.capitalize()}" keeps {when_called:.0%} equity if they go on; with none it {needs}.'
    else:
        words = f'As a pure bluff, "{bet}" {needs}.'
    words += f" {who} about {answers.all_fold:.0%} of the time"
    if (sound := planner.sound_folds(index)) is not None:
        words += f", against {sound:.0%} in sound play"
    evidence = _evidence(spot, answers.last)
    return f"{words} ({evidence if alone else f'{_name(spot, answers.last.actor)}: {evidence}'})."


def _name(spot: Spot, seat: int) -> str:
    return spot.hand.seats[seat].name


def _evidence(spot: Spot, decision: Node) -> str:
    seat, reads = int(decision.state["actor"]), spot.reads
    if not (hands := reads.hands_seen(seat)):
        return "no earlier hand is known, so that is how strangers play"
    chances = round(decisions_seen(reads.habits["spots"][reads.rows[seat]], spot_of(decision.betting)))
    seen = f"{chances:,} chance{'s' * (chances != 1)} like this one, in {hands:,} hand{'s' * (hands != 1)}"
    return f"from {seen}" if chances >= _FEW_CHANCES else f"mostly from players like them: {seen}"
