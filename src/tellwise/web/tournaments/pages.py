"""The pages on tournaments: all of them, one, and statistics by stack depth."""

import dataclasses
from collections import Counter
from itertools import accumulate
from typing import Annotated

from fastapi import APIRouter, Query, Response
from markupsafe import Markup
from pydantic import Field

from tellwise.analysis.results.tournaments import StackPoint, TournamentResult, account_of
from tellwise.analysis.stats.depths import DEPTH_STATS
from tellwise.game.hand import MAX_SEATS
from tellwise.library.tournaments.listing import courses_of, events_of
from tellwise.library.tournaments.tournament import Tournament
from tellwise.report import stage_words, words
from tellwise.report.charts import Series, bar_chart, line_chart
from tellwise.web.queries import PlayerParams
from tellwise.web.rendering import render
from tellwise.web.tournaments import api
from tellwise.web.tournaments.api import KeyParams, TournamentsQuery
from tellwise.web.workspace import Work

router = APIRouter()

_MOST_POINTS = 600


class _PageQuery(TournamentsQuery):
    account: int | None = Field(default=None, ge=0)
    """Which of the currencies is shown. By default that of the latest tournament."""


@router.get("/tournaments")
def tournaments(work: Work, query: Annotated[_PageQuery, Query()]) -> Response:
    accounts = api.totals(work, query, None)
    context: dict[str, object] = {"total": None}
    if accounts:
        passing, by = api.passing(work, query), query.by or "buy-in"
        known = [(each.currency, each.site) for each in accounts]
        index = known.index(account_of(passing[-1])) if query.account is None else query.account
        total = accounts[min(index, len(accounts) - 1)]
        account = total.currency, total.site
        own = [each for each in passing if account_of(each) == account]
        context = {
            "total": total,
            "by": by,
            "groups": [each for each in api.totals(work, query, by) if (each.currency, each.site) == account],
            "listed": api.narrowed(own, query.model_copy(update={"by": by})),
            "profit_chart": _profit_chart(own, total),
            "finish_chart": _finish_chart(total),
        }
    followed = words.conditions(dataclasses.replace(api.event_filter(query), tournament=True))
    unfollowed = [each for each in words.conditions(query.where()) if each not in followed]
    return render(
        "tournaments.html",
        work,
        tab="/tournaments",
        query=query,
        accounts=accounts,
        unfollowed=unfollowed,
        **context,
    )


@router.get("/tournaments/event")
def tournament(work: Work, key: KeyParams) -> Response:
    view = api.get_tournament(work, key)
    one = view.tournament
    event = events_of(work.library)[one.site, one.tournament_id]
    course = courses_of(work.library).get((one.site, one.tournament_id))
    return render(
        "tournament.html",
        work,
        tab="/tournaments",
        one=one,
        key={"id": one.tournament_id, "site": one.site, "player": one.player},
        key_hands=view.key_hands,
        outline=stage_words.outline(view.stage) if view.stage else [],
        stage=view.stage,
        corrected=bool(event.typed or event.typed_left),
        corrected_for_all=bool(course and course.series.rule),
        charts=_stack_charts(view.stacks),
        stages=Counter(point.stage for point in view.stacks),
    )


@router.get("/player/depths")
def depths(work: Work, query: PlayerParams) -> Response:
    return render(
        "depths.html", work, who=query.given(), depths=api.get_depths(work, query), keys=DEPTH_STATS
    )


def _profit_chart(tournaments: list[Tournament], total: TournamentResult) -> Markup | None:
    running = list(
        enumerate(accumulate((each.profit for each in tournaments if each.profit is not None), initial=0.0))
    )
    if len(running) < 3:
        return None
    counts, profits = zip(*running[: -1 : -(-len(running) // _MOST_POINTS)], running[-1], strict=True)
    return line_chart(
        [Series("Profit", counts, profits)],
        x_label="Tournaments",
        y_format=lambda amount: words.money(amount, total.currency, sign="").removesuffix(".00"),
    )


def _finish_chart(total: TournamentResult) -> Markup | None:
    reached = {name: count for name, count in total.finishes.items() if count}
    return (
        bar_chart(list(reached), {"Finishes": list(reached.values())}, value_format=",.0f")
        if reached
        else None
    )


def _stack_charts(points: list[StackPoint]) -> dict[str, Markup]:
    """The stack before each hand, and after the last."""
    if not points:
        return {}
    chips = [*(point.stack for point in points), points[-1].stack + points[-1].net]
    blinds = [*(point.big_blind for point in points), points[-1].big_blind]
    lines = {
        "Chips": chips,
        "Big blinds": [stack / blind for stack, blind in zip(chips, blinds, strict=True)],
    }
    if points[0].players_left > MAX_SEATS:
        lines["Players left, partly estimated"] = [point.players_left for point in (*points, points[-1])]
    return {
        name: line_chart(
            [Series(name, range(len(chips)), values)], x_label="Hands played", x_format=words.short
        )
        for name, values in lines.items()
    }
