"""The Preflop page."""

import numpy as np
from fastapi import APIRouter, Response

from tellwise.analysis.charts.chart import Charting
from tellwise.analysis.charts.typed import typed_table
from tellwise.analysis.spots.stand_ins import spoken_name
from tellwise.cards.combos import COMBO_CLASS
from tellwise.report.strategy import RangeStrategy, range_strategy
from tellwise.web.preflop import api
from tellwise.web.queries import url
from tellwise.web.rendering import render
from tellwise.web.workspace import Work, WorkSoFar

router = APIRouter()


@router.get("/preflop")
def preflop_page(work: WorkSoFar, query: api.BesideParams) -> Response:
    charting = api.charting_of(work, query)
    spot, chart = charting.spot, charting.chart
    typed = api.ChartQuery(**typed_table(spot.hand, spot.payoff())) if query.hand else query
    return render(
        "preflop.html",
        work,
        tab="/preflop",
        query=query,
        typed=typed,
        chart=chart,
        now=charting.step,
        to_the_flop=bool(spot.node.street) and spot.node.actor is not None and len(spot.node.rivals) < 3,
        hands=_as_range(charting),
        here=lambda line, path="/preflop", **changes: url(
            path, **query.given(line=line, step=None, **changes)
        ),
        names=work.names(query.site),
    )


def _as_range(charting: Charting) -> RangeStrategy | None:
    if charting.state is None:
        return None
    weights, strategy, values = (
        np.take(each, COMBO_CLASS, axis=-1)
        for each in (charting.ranges[charting.state["actor"]], charting.frequencies, charting.values)
    )
    return range_strategy(weights, strategy, values=values)


@router.get("/preflop/beside")
def beside_part(work: Work, query: api.BesideParams) -> Response:
    charting = api.charting_of(work, query)
    return render(
        "preflop_beside.html",
        work,
        query=query,
        chart=charting.chart,
        beside=api.get_beside_chart(work, query),
        name=spoken_name(query.player),
        tournament=api.in_tournaments(charting.spot, query),
    )
