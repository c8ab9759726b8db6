"""Why a plan is as it is: the break-even point, how the opponents depart from sound play, the evidence."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tellwise.analysis.advice.options import action_fields
from tellwise.analysis.advice.records import Option
from tellwise.analysis.spots.pressure import needed_equity
from tellwise.analysis.spots.spot import Spot
from tellwise.analysis.spots.stand_ins import spoken_name
from tellwise.analysis.strategy.sound import Question, SoundPlay, Step
from tellwise.cards.card import Card
from tellwise.cards.classes import range_classes
from tellwise.cards.combos import COMBO_INDEX, N_COMBOS, Weights
from tellwise.cards.equity import equity
from tellwise.cards.range import Range, live_weights
from tellwise.features.habits import decisions_seen
from tellwise.features.spots import spot_of
from tellwise.game.payout import claim
from tellwise.game.play import CALL, FOLD, RAISE, Play
from tellwise.game.rules import NOBODY, call_price
from tellwise.models.policy.node import Node

MIXED = 0.15
"""An option that the plan takes this often is said to be mixed in."""
CLEAR = 0.03
"""Of the pot. A smaller difference in value is within a plan's own error."""
_EQUITY_DEALS = 40_000
_SOME_EQUITY = 0.15
_FEW_CHANCES = 10


class Replies(NamedTuple):
    """How the model expects the others to answer a bet or raise."""

    all_fold: float
    calling: Range
    """The hands of the first to call or raise."""
    last: Node
    """The decision of the last to answer."""


def replies_to(node: Node, play: Play, cards: Sequence[Card] = ()) -> Replies:
    """Let each opponent in turn fold. They cannot hold ``cards``."""
    all_fold, calling = 1.0, np.zeros(N_COMBOS)
    after = last = node.after(play, narrowing=False)
    while after.actor not in (None, node.actor):
        folds = after.strategy.choices[:, FOLD]
        weights = live_weights(Range(after.ranges[after.actor]), cards)
        calling += all_fold * weights * (1 - folds)
        all_fold *= float(weights @ folds)
        last, after = after, after.after(Play(FOLD), narrowing=False)
    return Replies(all_fold, Range(calling).normalized(), last)


def equity_of(cards: Sequence[Card], against: Sequence[Range | Weights], board: Sequence[Card]) -> float:
    own = np.zeros(N_COMBOS)
    own[COMBO_INDEX[cards[0], cards[1]]] = 1
    exact = len(against) == 1 and bool(board)
    return equity(
        [Range(own), *map(Range, against)], board, samples=None if exact else _EQUITY_DEALS
    ).equities[0]


def equity_at(question: Question, ranges: NDArray[np.float64]) -> float:
    """Return the cards' equity against those who have put in the bet faced, or else against all still in."""
    node = question.spot.node
    state, rivals = node.state, node.rivals
    if _bet_faced(question):
        rivals = [
            seat for seat in rivals if state["street_bet"][seat] >= state["bet"] or not state["stack"][seat]
        ] or rivals
    return equity_of(question.cards, list(ranges[rivals]), node.board.cards)


def plan_reasons(question: Question, sound: SoundPlay, frequencies: NDArray[np.float64]) -> tuple[str, ...]:
    """Explain a range that takes the sound plays with these frequencies."""
    spot, bet = question.spot, _bet_faced(question)
    reasons = [f"{_price(spot)[1]}. {_bettor(spot, sound, bet)}"] if bet else []
    raises = [index for index, play in enumerate(sound.plays) if play.choice == RAISE]
    if raises and (not bet or frequencies[raises].sum() > 0.5):
        play = sound.plays[max(raises, key=lambda index: frequencies[index])]
        label = action_fields(spot, play)["label"]
        reasons.append(
            f'As a pure bluff, "{label}" {_bluff_price(spot, play)[1]}. {_folding(spot, sound, play)}'
        )
    return tuple(reasons)


def hand_reasons(
    question: Question, sound: SoundPlay, options: Sequence[Option], best: int
) -> tuple[str, ...]:
    """Explain the best option. Where a rule of thumb points another way, the sentence says why it fails."""
    spot, bet, chosen = question.spot, _bet_faced(question), options[best]
    reasons = [f"{_calling(question, sound, options, chosen)} {_bettor(spot, sound, bet)}"] if bet else []
    bets = [each for each in options if each.fold_chance is not None and each.familiar]
    if chosen in bets:
        play = Play(RAISE, chosen.to)
        reasons.append(f"{_betting(spot, options, chosen)} {_folding(spot, sound, play, question.cards)}")
    elif bets and not bet:
        other = max(bets, key=lambda each: each.worth_bb(0.5))
        reasons.append(
            f'Against the read, "{chosen.label}" earns {_bb(chosen.ev_bb)} and "{other.label}" '
            f"{_bb(other.ev_bb)}; against sound play, {_bb(chosen.sound_ev_bb)} "
            f"and {_bb(other.sound_ev_bb)}. " + _folding(spot, sound, Play(RAISE, other.to), question.cards)
        )
    return tuple(reasons)


def hand_notes(options: Sequence[Option], best: int, pool_best: int | None, pot_bb: float) -> list[str]:
    notes, chosen = [], options[best]

    def is_level(option: Option) -> bool:
        return abs(option.ev_bb - chosen.ev_bb) <= CLEAR * pot_bb

    if level := ", ".join(f'"{each.label}"' for each in options if each.close and is_level(each)):
        notes.append(f'The plan mixes "{chosen.label}" with {level}: any of them is fine.')
    notes += [
        f'The plan mixes in "{each.label}" to stay hard to punish. By the read it earns '
        f"{_bb(chosen.ev_bb - each.ev_bb)} less."
        for each in options
        if each.close and not is_level(each) and each.ev_bb < chosen.ev_bb
    ]
    richest = max((each for each in options if each.familiar), key=lambda each: each.ev_bb)
    if not is_level(richest):
        notes.append(
            f'If the read is right and they never adjust, "{richest.label}" earns '
            f"{_bb(richest.ev_bb - chosen.ev_bb)} more. The plan gives that up to be safer."
        )
    if pool_best is None:
        notes.append(
            "No earlier hand of these opponents is known, so this is advice against unknown players."
        )
    elif pool_best != best:
        notes.append(f'This rests on the read: against the pool, "{options[pool_best].label}" would be best.')
    return notes + [
        f"Players hardly ever {each.label} here, so its value is a guess and it is not recommended."
        for each in options
        if not each.familiar and each.paid_bb
    ]


def _bet_faced(question: Question) -> Step | None:
    node = question.spot.node
    bets = [step for step in question.steps if step.node.street == node.street and step.play.choice == RAISE]
    return bets[-1] if bets and call_price(node.state) else None


def _price(spot: Spot) -> tuple[float, str]:
    """Return the equity that a call needs, and the words for it."""
    node = spot.node
    called = node.after(Play(CALL), narrowing=False).state
    needed = call_price(node.state) / claim(called, int(node.state["actor"]))
    words = f"A call needs {needed:.0%} equity"
    if spot.prizes is not None:
        needed = needed_equity(node.state, spot.prizes) or 0.0
        words += f" in chips, and {needed:.0%} in prizes"
    return needed, words


def _calling(question: Question, sound: SoundPlay, options: Sequence[Option], chosen: Option) -> str:
    node, (needed, words) = question.spot.node, _price(question.spot)
    read, if_sound = (equity_at(question, ranges) for ranges in (node.ranges, sound.ranges))
    words += f"; this hand has {read:.0%} by the read, and {if_sound:.0%} against sound play."
    call = next(each for each in options if each.action == "call")
    closes = node.after(Play(CALL), narrowing=False).state["actor"] == NOBODY
    cost = "the rake" if closes else "the betting to come"
    folds_enough, calls_short = chosen.action == "fold" and read > needed, chosen is call and read < needed
    if folds_enough and call.ev_bb > 0:
        words += (
            f" So a call wins {_bb(call.ev_bb)} if the read is right, but the plan does not rely on that."
        )
    elif folds_enough:
        words += f" With {cost}, a call still loses {_bb(-call.ev_bb)}."
    elif calls_short and call.ev_bb > 0:
        words += f" With what it can win later, a call still gains {_bb(call.ev_bb)}."
    elif calls_short:
        words += f" By the read a call loses {_bb(-call.ev_bb)}; the plan pays that so as not to be bluffed."
    return words


def _bettor(spot: Spot, sound: SoundPlay, bet: Step) -> str:
    node, seat = spot.node, int(bet.node.state["actor"])
    verb = "raises" if bet.node.state["bet"] else "bets"
    words = f"{_name(spot, seat)} {verb} here about {bet.node.strategy.frequencies[RAISE]:.0%} of the time"
    if board := node.board.cards:
        weak = [_unpaired(ranges[seat], board) for ranges in (node.ranges, sound.ranges)]
        words += f", and {weak[0]:.0%} of that is without a pair, against {weak[1]:.0%} in sound play"
    return f"{words} ({_evidence(spot, bet.node)})."


def _unpaired(weights: Weights, board: Sequence[Card]) -> float:
    made = range_classes(Range(weights), board).made
    return made["ace high"] + made["nothing"]


def _bluff_price(spot: Spot, play: Play) -> tuple[float, str]:
    """Return the share of folds that a bet needs if it never wins when called, and the words for it."""
    paid = action_fields(spot, play)["paid_bb"]
    needed = paid / (paid + spot.node.pot_bb)
    return needed, f"needs {needed:.0%} folds" + " in chips" * (spot.prizes is not None)


def _betting(spot: Spot, options: Sequence[Option], bet: Option) -> str:
    when_called, (needed, needs) = bet.equity_when_called or 0, _bluff_price(spot, Play(RAISE, bet.to))
    if when_called > 0.5:
        return f'"{bet.label.capitalize()}" is for value: this hand has {when_called:.0%} if they go on.'
    if when_called > _SOME_EQUITY:
        return f'"{bet.label.capitalize()}" keeps {when_called:.0%} equity if they go on.'
    words = f'As a pure bluff, "{bet.label}" {needs}.'
    if (bet.fold_chance or 0) >= needed:
        return words
    ahead = bet.ev_bb - max(each.ev_bb for each in options if each.fold_chance is None)
    if ahead > 0:
        return f"{words} It gets fewer, but with what it wins later it is still {_bb(ahead)} ahead."
    return f"{words} By the read it gets fewer; the plan keeps it so that its bets are not all value."


def _folding(spot: Spot, sound: SoundPlay, play: Play, cards: Sequence[Card] = ()) -> str:
    replies, alone = replies_to(spot.node, play, cards), len(spot.node.rivals) == 1
    assert replies.last.actor is not None  # a raise is allowed only where someone can answer it
    name, evidence = _name(spot, replies.last.actor), _evidence(spot, replies.last)
    words = f"{f'{name} folds' if alone else 'All fold'} to that about {replies.all_fold:.0%} of the time"
    if (folds := sound.folds(sound.plays.index(play))) is not None:
        words += f", against {folds:.0%} in sound play"
    return f"{words} ({evidence if alone else f'{name}: {evidence}'})."


def _bb(value: float) -> str:
    return f"{value:z.{1 if abs(value) >= 1 else 2}f} bb"


def _name(spot: Spot, seat: int) -> str:
    return spoken_name(spot.hand.seats[seat].name)


def _evidence(spot: Spot, decision: Node) -> str:
    seat, reads = int(decision.state["actor"]), spot.reads
    if not (hands := reads.hands_seen(seat)):
        return "no earlier hand is known, so that is how strangers play"
    chances = round(decisions_seen(reads.habits["spots"][reads.rows[seat]], spot_of(decision.betting)))
    # Habits are counted by kind of spot, whatever the size. The page counts the hands with this size.
    hands_seen = f"{hands:,} hand{'s' * (hands != 1)}"
    if not chances:
        return f"from players like them: never in this kind of spot in {hands_seen}"
    any_size = ", against any size" * bool(call_price(decision.state))
    seen = f"{chances:,} time{'s' * (chances != 1)} in this kind of spot{any_size}, in {hands_seen}"
    return f"from {seen}" if chances >= _FEW_CHANCES else f"mostly from players like them: {seen}"
