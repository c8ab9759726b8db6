"""The page of leaks: a review's totals, with the notes that statistics give on the same decisions."""

from collections.abc import Sequence

from fastapi import APIRouter, Response
from markupsafe import Markup

from tellwise.analysis.players.tendencies import Tendency
from tellwise.analysis.review.labels import CHOICES, ERRORS, title_of
from tellwise.analysis.review.records import Leak, SpotLoss
from tellwise.analysis.stats.definitions import STATS
from tellwise.library.questions.question import fields_of
from tellwise.report.charts import Series, line_chart
from tellwise.web import api
from tellwise.web.players import lists
from tellwise.web.players.kinds import of_one_kind
from tellwise.web.queries import PlayerParams, ProfileQuery
from tellwise.web.rendering import render
from tellwise.web.review import reviews
from tellwise.web.workspace import Work

router = APIRouter()

_MOST_MONTHS, _MOST_TICKS = 24, 4


@router.get("/leaks")
def leaks(work: Work, query: PlayerParams) -> Response:
    kinds = reviews.kinds_played(work, query)
    query, player = of_one_kind(query, kinds), work.named(query.name, query.site)
    context = reviews.context(work, query)
    found: Sequence[Leak] = context["review"].result.leaks if context["review"] else ()
    # Statistics are those of one name: the one with most of these hands.
    main = player or max(
        work.heroes, key=lambda each: lists.stats_of(work, each, query.where()).hands, default=None
    )
    notes: Sequence[Tendency] = ()
    if main and kinds:
        site = {} if player or not query.site else {"played_on": query.site}
        named = ProfileQuery.model_validate(query.filters() | site | {"site": main.site, "name": main.name})
        habits, context["who"] = api.get_player(work, named).tendencies, named.given()
        notes = habits.found if habits else ()
    backed = {leak: next((note for note in notes if _backs(note, leak)), None) for leak in found}
    return render(
        "leaks.html",
        work,
        tab="/leaks",
        query=query,
        player=player,
        own=not player or player in work.heroes,
        kinds=kinds,
        names=work.names(),
        leaks=backed,
        other_notes=[note for note in notes if note not in backed.values()],
        ERRORS=ERRORS,
        leak_title=title_of,
        fields_of=fields_of,
        trend=_trend,
        **context,
    )


def _backs(note: Tendency, leak: Leak) -> bool:
    _, choice, too_often, _ = ERRORS[leak.error]
    return (note.spot, CHOICES.get(STATS[note.key].counts or ""), note.more) == (leak.spot, choice, too_often)


def _trend(months: Sequence[SpotLoss], height: int) -> Markup:
    months = months[-_MOST_MONTHS:]
    series = Series(
        "Lost, bb/100",
        range(len(months)),
        [each.loss_bb_per_100 for each in months],
        low=[max(0, each.loss_bb_per_100 - each.margin_bb_per_100) for each in months],
        high=[each.loss_bb_per_100 + each.margin_bb_per_100 for each in months],
    )
    ticks = {
        float(at): each.spot for at, each in enumerate(months) if not at % -(-len(months) // _MOST_TICKS)
    }
    return line_chart([series], x_ticks=ticks, height=height)
