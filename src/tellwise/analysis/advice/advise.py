"""The plan's answer for one hand: what to do, what each option earns, and why."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from tellwise.analysis.advice.all_out import Weighed, weigh_all_out
from tellwise.analysis.advice.best_response import is_heads_up_river
from tellwise.analysis.advice.options import is_familiar, label_at
from tellwise.analysis.advice.planner import Planner, likeliest
from tellwise.analysis.advice.planning import Planning, find_decision, in_chips, plays_asked
from tellwise.analysis.advice.reasons import answers_to, equity_of, reasons_for
from tellwise.analysis.spots.spot import Spot
from tellwise.cards.card import Card, Cards
from tellwise.cards.combos import COMBO_INDEX
from tellwise.cards.range import Range
from tellwise.errors import InputError
from tellwise.game.hand import Hand
from tellwise.game.payoff import Rake
from tellwise.game.play import RAISE, Play, action_of
from tellwise.library.library import Library
from tellwise.models.model import Model

SECONDS = 5.0
PRECISION = 0.02
_HURRIED_SECONDS, _ROUGH_PRECISION = 2.0, 0.05  # whoever asks for less than these gets the quick plan
_MIXED = 0.15
_BEYOND_DOUBT = 0.03  # of the pot


@dataclass(frozen=True, slots=True, kw_only=True)
class Option:
    """One thing that the player can do, and what it is worth."""

    action: str
    """fold, check, call, bet or raise."""
    to: int
    """The player's total on this street afterwards, in chips."""
    label: str
    ev_bb: float
    """What it gains from now on against the read, so folding is 0."""
    ev_money: float | None
    """The same in prize money; None where the hand is valued in chips."""
    error_bb: float
    """Half the width of a 95% interval for the sampling error. It leaves out the model's own error."""
    frequency: float
    """How often the plan does this with these cards."""
    sound_frequency: float
    sound_ev_bb: float | None
    """What it gains against sound play; None for a size that sound play was not worked out for."""
    close: bool
    """It is not the best option, but the plan mixes it in, or at trust 1 it cannot be told from the best."""
    familiar: bool
    """False for a size that players hardly use here. The model's answer is a guess, and is never best."""
    pool_ev_bb: float | None
    """``ev_bb`` if the opponents were just like the pool; None if nothing is known of them."""
    fold_chance: float | None = None
    """For a bet or raise: that everyone folds."""
    calling_range: Range | None = None
    """For a bet or raise: the hands of the first opponent to call or raise."""
    equity_when_called: float | None = None
    best_with: Range | None = None
    """Heads-up on the river: the part of the player's own range with which this is best."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Advice:
    """The options at one decision. Fields that end in ``_bb`` are in big blinds."""

    seat: int
    cards: tuple[Card, ...]
    board: tuple[Card, ...]
    pot_bb: float
    equity: float
    """The share of a showdown against the ranges of all who are still in."""
    trust: float
    method: str
    """That of the ``Plan``; at trust 1, ``best response``."""
    exact: bool
    """Heads-up on the river."""
    deals: int
    """How many were simulated; 0 for a solver."""
    rake: Rake
    unit: Literal["chips", "prizes"]
    money_per_bb: float | None
    """In prizes, the money that a big blind of any value stands for; None in chips."""
    options: tuple[Option, ...]
    best: int
    """The index of the option to take: the plan's likeliest, unless it mixes in one worth clearly more."""
    pool_best: int | None
    """The best if the opponents were just like the pool. It differs from ``best`` only beyond doubt."""
    reasons: tuple[str, ...]
    """Sentences on break-even points, on how the opponents depart from sound play, and on the evidence."""
    notes: tuple[str, ...]
    """Sentences on ties, on what the choice rests on, and on what the model has not seen."""


def advise(
    library: Library,
    hand: Hand | str,
    step: int | None = None,
    *,
    site: str | None = None,
    cards: Cards | None = None,
    trust: float | None = None,
    sizes: Sequence[float] = (),
    rake: Rake | None = None,
    payouts: Sequence[float] | None = None,
    model: Model | None = None,
    quick: bool = False,
    seconds: float = SECONDS,
    precision: float = PRECISION,
    seed: int = 0,
) -> Advice:
    """Advise on decision ``step`` of a stored hand, given by its id, or on the last of a spot.

    ``cards`` are by default those on record for the player to act, and ``rake`` is what earlier hands on
    the site suggest. ``sizes`` are further totals to bet or raise to, in the table's own unit. ``trust``,
    ``payouts`` and ``quick`` are those of ``plan``.

    Trust 1 simulates the best response until every error is within ``precision`` times the pot, or for
    about ``seconds``. Only the first way of stopping gives the same figures each time.
    """
    spot = find_decision(library, hand, step, site, rake, model, payouts)
    if cards is None and spot.node.actor is not None:
        seat = spot.hand.seats[spot.node.actor]
        if len(cards := seat.cards) < 2:
            raise InputError(
                f"{seat.name} is to act, and their cards are not on record. Give them with `cards`."
            )
    return advise_at(
        spot,
        cards or (),
        trust=trust,
        sizes=in_chips(spot.hand, sizes),
        quick=quick,
        seconds=seconds,
        precision=precision,
        seed=seed,
    )


def advise_at(
    spot: Spot,
    cards: Cards,
    *,
    trust: float | None = None,
    sizes: Sequence[int] = (),
    quick: bool = False,
    seconds: float = SECONDS,
    precision: float = PRECISION,
    seed: int = 0,
) -> Advice:
    """``advise`` the actor of a spot. ``sizes`` are in chips."""
    if not (seconds > 0 and precision >= 0):
        raise InputError("The time must be above 0, and the precision 0 or more.")
    quick |= is_hurried(seconds, precision) or trust == 1
    planning = Planning(spot, cards=cards, extra=plays_asked(spot, sizes), quick=quick, seed=seed)
    return advice_from(planning, trust, seconds=seconds, precision=precision)


def is_hurried(seconds: float, precision: float) -> bool:
    return seconds < _HURRIED_SECONDS or precision > _ROUGH_PRECISION


def advice_from(
    planning: Planning, trust: float | None = None, *, seconds: float = SECONDS, precision: float = PRECISION
) -> Advice:
    """Advise on the cards of a ``Planning``, which keeps its work for the next setting of the dial."""
    spot, node, question, dial = planning.spot, planning.spot.node, planning.question, planning.trust(trust)
    if not question.cards:
        raise InputError("A player holds two cards, not 0.")
    if dial == 1:
        weighed = weigh_all_out(
            spot, question.cards, question.extra, seconds=seconds, precision=precision, seed=question.seed
        )
    else:
        weighed = _weigh_plan(planning, dial)
    options = [_option(planning, weighed, index) for index in range(len(weighed.plays))]
    planned = _spread(weighed.plays, weighed.frequencies, planning.planner.plays)
    return Advice(
        seat=int(node.state["actor"]),
        cards=question.cards,
        board=node.board.cards,
        pot_bb=node.pot_bb,
        equity=equity_of(question.cards, list(node.ranges[node.rivals]), node.board.cards),
        trust=dial,
        method="best response" if dial == 1 else planning.method,
        exact=is_heads_up_river(node),
        deals=weighed.deals,
        rake=spot.rake,
        unit=spot.payoff().unit,
        money_per_bb=spot.money(),
        options=tuple(options),
        best=weighed.best,
        pool_best=weighed.pool_best,
        reasons=reasons_for(question, planning.planner, planned.tolist()),
        notes=(*_notes(options, weighed, dial, node.pot_bb), *planning.notes(trust)),
    )


def _weigh_plan(planning: Planning, trust: float) -> Weighed:
    spot, node, planner = planning.spot, planning.spot.node, planning.planner
    seat, blind, combo = int(node.state["actor"]), spot.hand.big_blind, COMBO_INDEX[planning.question.cards]
    response, plays, usual = planning.respond(trust), planner.plays, spot.like_the_pool().node
    asked = planning.question.totals
    familiar = np.array([play.to not in asked or is_familiar(usual, play) for play in plays])
    frequencies = response.frequencies[:, combo]
    known = [play for play, usual_size in zip(plays, familiar, strict=True) if usual_size]
    best = plays.index(known[likeliest(known, _spread(plays, frequencies, known))])
    values = _values_of(response.values, combo) / blind
    sound = (1 - trust) * _values_of(planner.sound_values, combo) / blind
    for_them = trust * values + sound
    ahead = (for_them - for_them[best]) * familiar * (frequencies >= _MIXED)
    if trust and ahead.max() > _BEYOND_DOUBT * node.pot_bb:
        best = int(ahead.argmax())
    pool_values, pool_best = None, None
    if any(map(spot.reads.hands_seen, node.rivals)):
        pool_values = _values_of(planner.values_against(spot.like_the_pool(keep=seat), trust), combo) / blind
        for_pool = trust * pool_values + sound
        leader = int(np.where(familiar, for_pool, -np.inf).argmax())
        differs = plays[leader].choice != plays[best].choice and for_them[best] >= for_them[leader]
        clearly = for_pool[leader] - for_pool[best] > _BEYOND_DOUBT * node.pot_bb
        pool_best = leader if differs and clearly else best
    chosen = np.arange(len(plays))[:, None] == response.frequencies.argmax(axis=0)
    return Weighed(
        plays=plays,
        values=values,
        errors=np.zeros(len(plays)) if response.errors is None else response.errors[:, combo] / blind,
        frequencies=frequencies,
        familiar=familiar,
        close=frequencies >= _MIXED,
        best=best,
        pool_values=pool_values,
        pool_best=pool_best,
        deals=response.deals,
        by_combo=planner.ranges[seat] * chosen if is_heads_up_river(node) else None,
    )


def _values_of(values: NDArray[np.float64], combo: int) -> NDArray[np.float64]:
    return np.nan_to_num(values[:, combo])


def _spread(plays: Sequence[Play], chances: NDArray[np.float64], onto: Sequence[Play]) -> NDArray[np.float64]:
    """Give each play's chance to the nearest of other plays."""
    spread = np.zeros(len(onto))
    for play, chance in zip(plays, chances, strict=True):
        distances = [(abs(other.choice - play.choice), abs(other.to - play.to)) for other in onto]
        spread[distances.index(min(distances))] += chance
    return spread


def _option(planning: Planning, weighed: Weighed, index: int) -> Option:
    spot, node, cards, play = planning.spot, planning.spot.node, planning.question.cards, weighed.plays[index]
    planner: Planner = planning.planner
    action, combo = action_of(node.state, play), COMBO_INDEX[cards]
    sound_values = dict(
        zip(planner.plays, _values_of(planner.sound_values, combo) / spot.hand.big_blind, strict=True)
    )
    option = Option(
        action=action.move.name.lower(),
        to=action.to,
        label=label_at(spot.hand, node.state, play),
        ev_bb=float(weighed.values[index]),
        ev_money=spot.money(float(weighed.values[index])),
        error_bb=float(weighed.errors[index]),
        frequency=float(weighed.frequencies[index]),
        sound_frequency=float(_spread(planner.plays, planner.sound[:, combo], weighed.plays)[index]),
        sound_ev_bb=float(sound_values[play]) if play in sound_values else None,
        close=bool(weighed.close[index] and weighed.familiar[index] and index != weighed.best),
        familiar=bool(weighed.familiar[index]),
        pool_ev_bb=None if weighed.pool_values is None else float(weighed.pool_values[index]),
        best_with=None if weighed.by_combo is None else Range(weighed.by_combo[index]),
    )
    if play.choice != RAISE:
        return option
    answers = answers_to(node, play, cards)
    return dataclasses.replace(
        option,
        fold_chance=answers.all_fold,
        calling_range=answers.calling,
        equity_when_called=equity_of(cards, [answers.calling], node.board.cards),
    )


def _notes(options: list[Option], weighed: Weighed, trust: float, pot_bb: float) -> list[str]:
    notes, best = [], options[weighed.best]
    if close := ", ".join(f'"{option.label}"' for option in options if option.close):
        tie = f'Too close to tell from "{best.label}": {close}.'
        notes.append(
            tie if trust == 1 else f'The plan mixes "{best.label}" with {close}: any of them is fine.'
        )
    richest = max((option for option in options if option.familiar), key=lambda option: option.ev_bb)
    more = richest.ev_bb - best.ev_bb
    if not richest.close and more > max(_BEYOND_DOUBT * pot_bb, richest.error_bb + best.error_bb):
        notes.append(
            f'If the read is right and they never adjust, "{richest.label}" earns {more:.1f} bb more. '
            "The plan gives that up to be safer; more trust would lean to it."
        )
    if weighed.pool_best is None:
        notes.append(
            "No earlier hand of these opponents is known, so this is advice against unknown players."
        )
    elif weighed.pool_best != weighed.best:
        notes.append(
            f'This rests on the read: against the pool, "{options[weighed.pool_best].label}" would be best.'
        )
    notes += [
        f"Players hardly ever {option.label} here, so its value is a guess and it is not recommended."
        for option in options
        if not option.familiar
    ]
    return notes
