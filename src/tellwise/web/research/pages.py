"""The pages of line research."""

from typing import Any

import numpy as np
from fastapi import APIRouter, Response
from fastapi.responses import RedirectResponse

from tellwise.analysis.research.conditions import question_at
from tellwise.analysis.stats.groups import POOL, PREFIX, player_groups
from tellwise.cards.classes import DRAWS, GROUPS, MADE_HANDS
from tellwise.cards.combos import CLASS_NAMES, COMBO_CLASS
from tellwise.library.questions.question import CHOICES, fields_of, street_of
from tellwise.library.questions.saved import saved_questions
from tellwise.library.questions.textures import TEXTURES
from tellwise.report import line_words
from tellwise.web.hands import spots
from tellwise.web.queries import PlayerParams, SpotParams, url
from tellwise.web.rendering import render
from tellwise.web.research import api as research_api
from tellwise.web.research.api import CasesParams, LineParams, LineQuery
from tellwise.web.research.line_builder import EXAMPLES, Builder
from tellwise.web.workspace import Work, Workspace

router = APIRouter()

_TAB = "/research"


def group_names(work: Workspace) -> list[str]:
    """The groups to offer where a player's name is typed."""
    return [
        PREFIX + group.name for group in player_groups(work.library) if group.members and group.name != POOL
    ]


def _context(work: Workspace, query: LineQuery) -> dict[str, Any]:
    builder, (subject, title) = Builder(query), research_api.subject_of(work, query)
    return {
        "query": query,
        "builder": builder,
        "question": builder.question,
        "subject": title,
        "compared": subject is not None,
        "words": line_words,
    }


@router.get("/research")
def research(work: Work, query: LineParams) -> Response:
    query = research_api.in_one_kind(work, query)
    context = _context(work, query)
    street = street_of(context["question"])
    return render(
        "research.html",
        work,
        tab=_TAB,
        names=[*group_names(work), *work.names(query.site)],
        saved=saved_questions(work.library.path),
        textures={label: names for label, (dealt, names) in TEXTURES.items() if dealt <= street},
        EXAMPLES=EXAMPLES,
        CHOICES=CHOICES,
        **context,
    )


@router.get("/research/at")
def at_spot(work: Work, query: SpotParams) -> Response:
    """Lead from a spot of the replayer or the lab to the question whose hands are like it."""
    hand = spots.resolve(work, query).hand
    site = hand.site if hand.site in work.sites else None
    return RedirectResponse(url("/research", site=site, **fields_of(question_at(hand))))


@router.get("/research/counts")
def counts(work: Work, query: LineParams) -> Response:
    found = research_api.get_research(work, query)
    return render("research_counts.html", work, found=found, GROUPS=GROUPS, **_context(work, query))


@router.get("/research/sound")
def sound(work: Work, query: LineParams) -> Response:
    found, solved = research_api.get_research(work, query), research_api.get_research_sound(work, query)
    return render("research_sound.html", work, found=found, sound=solved, **_context(work, query))


@router.get("/research/holdings")
def holdings(work: Work, query: LineParams) -> Response:
    found = research_api.get_research(work, query)
    # As in every range grid, a starting hand is weighed by its combos.
    density = np.array([found.shown.get(name, 0) for name in CLASS_NAMES]) / np.bincount(COMBO_CLASS)
    return render(
        "research_holdings.html",
        work,
        found=found,
        model=research_api.get_research_range(work, query),
        CLASSES=(GROUPS, MADE_HANDS, DRAWS),
        cells=dict(zip(CLASS_NAMES, (density / (density.max() or 1)).tolist(), strict=True)),
        **_context(work, query),
    )


@router.get("/research/hands")
def hands(work: Work, query: CasesParams) -> Response:
    found = research_api.get_research_hands(work, query)
    return render("research_hands.html", work, tab=_TAB, found=found, **_context(work, query))


@router.get("/research/saved")
def saved(work: Work, query: PlayerParams) -> Response:
    """The section on a player's page."""
    stats = [
        (each.saved, each.findings, Builder(research_api.saved_query(each.saved, query)))
        for each in research_api.get_saved_stats(work, query)
    ]
    return render("research_saved.html", work, stats=stats, query=query)
