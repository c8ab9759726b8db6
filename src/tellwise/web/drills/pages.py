"""The pages of drills."""

import contextlib
from datetime import UTC, datetime
from typing import Annotated, Any

import numpy as np
from fastapi import APIRouter, Query, Response
from fastapi.responses import RedirectResponse
from pydantic import Field

from tellwise.analysis.drills.deciding import DrillSpot
from tellwise.analysis.drills.progress import drill_progress, kept_spots
from tellwise.analysis.drills.reading import ReadSpot
from tellwise.analysis.drills.sources import source_of
from tellwise.analysis.research.conditions import question_at
from tellwise.analysis.review.review import kept_mistakes
from tellwise.cards.card import format_cards
from tellwise.cards.classes import hand_class
from tellwise.cards.combos import CLASS_NAMES, COMBO_CLASS, COMBO_INDEX, N_CLASSES
from tellwise.cards.strategy_classes import class_names, strategy_by_class
from tellwise.errors import NotFoundError
from tellwise.game.table import Table
from tellwise.library.questions.question import LineQuestion, fields_of
from tellwise.report import drill_words
from tellwise.report.moments import card_names, grid_of, range_view, step_views
from tellwise.web.drills.api import DealQuery, DrillParams, DrillQuery, dealer_of, plain
from tellwise.web.drills.desk import DealtSpot
from tellwise.web.queries import PlayerParams, url
from tellwise.web.rendering import render
from tellwise.web.research.api import LineQuery, subject_of
from tellwise.web.research.pages import group_names
from tellwise.web.workspace import Work, Workspace

router = APIRouter()

MAX_CHIPS = 10
_TAB = "/drills"
_PATIENCE = 0.3  # seconds that a page waits for its spot before it is sent without
_CHOICES = {"fold": 0, "check": 1, "call": 1, "bet": 2, "raise": 2}
_RAISER = {"pot": "single-raised", "role": "raiser", "opponents": "one"}
_CALLER = _RAISER | {"role": "caller"}
_FACING = "…, opp bet"
SPOTS = {
    "Before the flop": {
        "First in": LineQuestion(position="UTG,UTG+1,LJ,HJ,CO,BTN,SB"),
        "Facing a raise": LineQuestion(preflop="opp raise", opponents="one"),
        "Defend the big blind": LineQuestion(position="BB", preflop="opp raise", opponents="one"),
        "Facing a 3-bet": LineQuestion(preflop="raise, opp raise", opponents="one"),
    },
    "Flop": {
        "C-bet or check": LineQuestion(**_RAISER, street="flop"),
        "Facing a c-bet": LineQuestion(**_CALLER, flop=_FACING),
        "3-bet pots": LineQuestion(pot="3-bet", opponents="one", flop="…"),
    },
    "Turn": {
        "Second barrel or check": LineQuestion(**_RAISER, flop="bet", street="turn"),
        "Facing a second barrel": LineQuestion(**_CALLER, flop="…, call", turn=_FACING),
    },
    "River": {
        "Bet or check the river": LineQuestion(pot="single-raised", opponents="one", street="river"),
        "Facing a river bet": LineQuestion(pot="single-raised", opponents="one", river=_FACING),
    },
}


class _PageQuery(DealQuery):
    chips: tuple[Annotated[int, Field(ge=0, le=MAX_CHIPS)], ...] = ()
    """Those placed so far on each option of a guess."""


@router.get("/drills")
def drills(work: Work, query: PlayerParams) -> Response:
    progress, met = drill_progress(work.library), kept_spots(work.library.path)
    mistakes = kept_mistakes(work.library)
    return render(
        "drills.html",
        work,
        tab=_TAB,
        query=query,
        opponent=subject_of(work, LineQuery(**query.given()))[1] if query.name else None,
        names=[*group_names(work), *work.names(query.site)],
        progress=progress,
        today=datetime.now().astimezone().date(),
        mistakes=len(mistakes),
        new=sum(source_of(work.library, each.site, each.hand_id, each.step) not in met for each in mistakes),
        spots={
            group: {title: fields_of(each) for title, each in some.items()} for group, some in SPOTS.items()
        },
        tally=drill_words.tally,
    )


@router.get("/drill")
def drill(work: Work, query: Annotated[_PageQuery, Query()]) -> Response:
    dealer, deal = dealer_of(work, query), None
    with contextlib.suppress(NotFoundError):
        deal = dealer.dealt(query.deal)
    if not deal and (deal := dealer.at_once(_PATIENCE)):
        return RedirectResponse(url("/drill", **plain(query).given(deal=deal.token)))
    return render("drill.html", work, tab=_TAB, waiting=not deal, **_context(work, query, deal, query.chips))


@router.get("/drill/next")
def next_spot(work: Work, query: DrillParams) -> Response:
    """The section that a page waits for, if its spot was not ready."""
    return render("drill_spot.html", work, **_context(work, query, dealer_of(work, query).next(), ()))


def _context(
    work: Workspace, query: DrillQuery, deal: DealtSpot | None, chips: tuple[int, ...]
) -> dict[str, Any]:
    progress, today = drill_progress(work.library), datetime.now().astimezone().date()
    kind = query.drill if query.drill in ("move", "range") else "decide"
    titles = {each: title for some in SPOTS.values() for title, each in some.items()}
    context = {
        "query": plain(query),
        "deal": deal,
        "title": titles.get(query.question()),
        "opponent": subject_of(work, query)[1] if query.name else None,
        "progress": progress,
        "today": drill_words.tally(each for each in progress.days if (each.day, each.kind) == (today, kind)),
        "link": lambda path="/drill", **changes: url(path, **plain(query).given(**changes)),
    }
    if deal is None:
        return context
    return context | (
        _decision(deal, deal.spot) if isinstance(deal.spot, DrillSpot) else _guess(deal.spot, chips)
    )


def _decision(deal: DealtSpot, spot: DrillSpot) -> dict[str, Any]:
    advice, plan, table = spot.advice, spot.plan, Table(spot.hand)
    context: dict[str, Any] = {
        "seat": advice.seat,
        "options": drill_words.option_words(spot),
        "shares": [
            option.to / table.pot if option.action == "bet" and not option.all_in else None
            for option in advice.options
        ],
        "held": advice.board and drill_words.class_words(hand_class(advice.cards, advice.board)),
    }
    if deal.outcome is None:
        return context
    choices, weights = np.zeros((3, len(COMBO_CLASS))), plan.range.weights
    np.add.at(choices, [_CHOICES[each.action] for each in plan.actions], plan.strategy)
    totals = np.maximum(np.bincount(COMBO_CLASS, weights, N_CLASSES), 1e-12)
    cells = np.array([np.bincount(COMBO_CLASS, each * weights, N_CLASSES) / totals for each in choices])
    combo = COMBO_INDEX[advice.cards]
    seated = [] if spot.against is None else ["" if each.anonymous else each.name for each in spot.hand.seats]
    lab = {"hand": spot.hand_id, "site": spot.site, "step": spot.step, "hero": advice.seat, "player": seated}
    return context | {
        "reasons": drill_words.reason_words(spot),
        "returns": deal.returns and drill_words.wait_words(deal.returns - datetime.now(UTC)),
        "grid": grid_of(plan.range),
        "cells": cells.T.reshape(13, 13, 3).tolist(),
        "own_cell": CLASS_NAMES[COMBO_CLASS[combo]],
        "classes": strategy_by_class(choices, weights, plan.board) if plan.board else [],
        "own_class": plan.board and class_names(plan.board)[combo],
        "lab": url("/lab", **lab, cards=format_cards(advice.cards)),
        "research": url("/research", site=spot.site, **fields_of(question_at(spot.hand))),
    }


def _guess(spot: ReadSpot, chips: tuple[int, ...]) -> dict[str, Any]:
    hand = spot.whole_hand
    return {
        "seat": spot.seat,
        "chips": chips if len(chips) == len(spot.options) else (0,) * len(spot.options),
        "MAX_CHIPS": MAX_CHIPS,
        "view": range_view(spot.range, hand, spot.seat, spot.hand.board),
        "true_cards": card_names(hand.seats[spot.seat].cards),
        "taken": next((each.text for each in step_views(hand) if each.step == spot.step), None),
    }
