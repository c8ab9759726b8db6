"""``plan`` for a whole range, and ``advise`` for one hand, which is its part of that plan."""

import dataclasses
from collections.abc import Sequence

import numpy as np

from tellwise.analysis.advice.asking import find_decision, plays_asked
from tellwise.analysis.advice.insights import insights
from tellwise.analysis.advice.planning import Planning
from tellwise.analysis.advice.reasons import (
    CLEAR,
    MIXED,
    equity_at,
    equity_of,
    hand_notes,
    hand_reasons,
    replies_to,
)
from tellwise.analysis.advice.records import Advice, Option, Plan
from tellwise.cards.card import Card, Cards
from tellwise.cards.combos import COMBO_INDEX
from tellwise.errors import InputError
from tellwise.game.hand import Hand
from tellwise.game.payoff import Rake
from tellwise.game.play import RAISE
from tellwise.library.library import Library
from tellwise.models.model import Model


def plan(
    library: Library,
    hand: Hand | str,
    step: int | None = None,
    *,
    site: str | None = None,
    trust: float | None = None,
    sizes: Sequence[float] = (),
    rake: Rake | None = None,
    payouts: Sequence[float] | None = None,
    model: Model | None = None,
    quick: bool = False,
    seed: int = 0,
) -> Plan:
    """Plan the whole range of the player to act, at a decision as ``advise`` takes it. No cards are needed.

    ``trust`` runs from 0, sound play, to 1, the best response to the read. By default the evidence sets it.
    ``quick`` gives a rougher answer in about a fifth of the time. ``payouts``, from first place down, value
    the hand in prizes by ICM. By default they are those of its stored tournament; ``()`` asks for chips.
    No ``seed`` changes the answer.
    """
    spot = find_decision(library, hand, step, site, rake, model, payouts)
    extra = plays_asked(spot, sizes)
    return Planning(spot, extra=extra, quick=quick).plan(trust)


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
    seed: int = 0,
) -> Advice:
    """Advise on decision ``step`` of a stored hand, given by its id, or on the last of a spot.

    ``cards`` are by default those on record for the player to act, and ``rake`` is what earlier hands on
    the site suggest. ``sizes`` are further totals to bet or raise to, in the table's own unit. ``trust``,
    ``payouts`` and ``quick`` are those of ``plan``.
    """
    spot = find_decision(library, hand, step, site, rake, model, payouts)
    if cards is None and spot.node.actor is not None:
        seat = spot.hand.seats[spot.node.actor]
        if len(cards := seat.cards) < 2:
            raise InputError(
                f"{seat.name} is to act, and their cards are not on record. Give them with `cards`."
            )
    planning = Planning(spot, cards=cards or (), extra=plays_asked(spot, sizes), quick=quick)
    return advice_from(planning, trust)


def advice_from(planning: Planning, trust: float | None = None, cards: tuple[Card, ...] = ()) -> Advice:
    """Advise on some cards, by default the ``Planning``'s. It keeps its work for other cards and trusts."""
    if not (cards := cards or planning.question.cards):
        raise InputError("A player holds two cards, not 0.")
    planning = planning.for_cards(cards)
    spot, grounds = planning.spot, planning.grounds(trust)
    setting, options = grounds["trust"], weigh(planning, grounds["trust"], cards)
    options = _with_replies(planning, options, cards)
    best, pool_best = most_played(options), None
    if any(map(spot.reads.hands_seen, spot.node.rivals)):
        values = np.nan_to_num(planning.pool_values(setting)[:, COMBO_INDEX[cards]]).tolist()
        options = [dataclasses.replace(each, pool_ev_bb=ev) for each, ev in zip(options, values, strict=True)]
        pool_best = _best_against_the_pool(options, best, setting, spot.node.pot_bb)
    question = dataclasses.replace(planning.question, cards=cards)
    on_record = set(cards) == set(spot.hand.seats[planning.seat].cards)
    return Advice(
        **grounds,
        reasons=(
            *hand_reasons(question, planning.sound, options, best),
            *insights(spot, planning.sound, cards, options, best),
        ),
        notes=(*hand_notes(options, best, pool_best, spot.node.pot_bb), *grounds["cautions"]),
        cards=cards,
        equity=equity_at(question, spot.node.ranges),
        options=tuple(options),
        best=best,
        pool_best=pool_best,
        played=planning.plays.index(planning.played) if planning.played and on_record else None,
    )


def weigh(planning: Planning, trust: float, cards: tuple[Card, ...]) -> list[Option]:
    """Return a hand's options with their frequencies and values, but without what explains them."""
    combo = COMBO_INDEX[cards]
    tables = (*planning.figures(trust), planning.sound_values)
    frequencies, sound, values, sound_values = (np.nan_to_num(each[:, combo]).tolist() for each in tables)
    best = frequencies.index(max(frequencies))
    return [
        Option(
            **planning.fields_of(play),
            frequency=frequencies[index],
            sound_frequency=sound[index],
            ev_bb=values[index],
            sound_ev_bb=sound_values[index],
            ev_money=planning.spot.money(values[index]),
            close=frequencies[index] >= MIXED and index != best,
        )
        for index, play in enumerate(planning.plays)
    ]


def most_played(options: Sequence[Option]) -> int:
    return max(range(len(options)), key=lambda index: options[index].frequency)


def _with_replies(planning: Planning, options: list[Option], cards: tuple[Card, ...]) -> list[Option]:
    node, options = planning.spot.node, list(options)
    for index, play in enumerate(planning.plays):
        if play.choice == RAISE:
            replies = replies_to(node, play, cards)
            options[index] = dataclasses.replace(
                options[index],
                fold_chance=replies.all_fold,
                calling_range=replies.calling,
                equity_when_called=equity_of(cards, [replies.calling], node.board.cards),
            )
    return options


def _best_against_the_pool(options: list[Option], best: int, trust: float, pot_bb: float) -> int:
    """Another choice counts only if it is clearly better against the pool, and is not against the read."""
    worths = [dataclasses.replace(each, ev_bb=each.pool_ev_bb or 0).worth_bb(trust) for each in options]
    leader = max(range(len(options)), key=lambda index: (options[index].familiar, worths[index]))
    own, other = options[best], options[leader]
    differs = other.action != own.action and own.worth_bb(trust) >= other.worth_bb(trust)
    return leader if differs and worths[leader] - worths[best] > CLEAR * pot_bb else best
