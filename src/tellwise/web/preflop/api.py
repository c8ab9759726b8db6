"""Charts before the flop: the JSON API."""

import dataclasses
import math
from typing import Annotated, Literal

from fastapi import Query
from pydantic import Field

from tellwise.analysis.charts.beside import BesideChart, own_hands_beside, read_beside
from tellwise.analysis.charts.chart import Charting, PreflopChart, after_line, played_for
from tellwise.analysis.spots.spot import Spot
from tellwise.analysis.spots.what_if import write_line
from tellwise.game.hand import Player, Street
from tellwise.web.api import new_router
from tellwise.web.hands import answers, spots
from tellwise.web.preflop.table import TableQuery, seated
from tellwise.web.queries import SpotQuery
from tellwise.web.workspace import Work, Workspace

router = new_router()


class ChartQuery(TableQuery):
    rake: float = Field(default=0, ge=0, le=50)
    """In percent of each pot that sees a flop."""
    rake_cap: float | None = Field(default=None, ge=0)
    """In big blinds."""
    line: str = ""
    """The play so far, such as `f,f,r2.5,c`."""
    hand: str | None = None
    """The id of a stored hand. Its table, rake and prizes take the place of the typed ones."""
    site: str | None = None
    step: int = Field(default=0, ge=0)
    """Without `line`: take so many of that hand's decisions, at most to the end of those before the flop."""


class BesideQuery(ChartQuery):
    player: str = ""
    """A player or group, for the model's read of them. By default the hero's own hands are compared."""
    games: Literal["cash", "tournament", "all"] | None = None
    """Which of the hero's hands. By default tournaments with antes or prizes, cash with rake, else all."""


ChartParams = Annotated[ChartQuery, Query()]
BesideParams = Annotated[BesideQuery, Query()]


def spot_of(work: Workspace, query: ChartQuery, player: Player | None = None) -> Spot:
    """Return the spot at the end of the line, among strangers. A ``player`` takes the seat that is to act."""
    if query.hand:
        stored = answers.raked_spot(work, spots.resolve(work, SpotQuery(hand=query.hand, site=query.site)))
        record = work.hand(query.hand, query.site).hand
        before_flop = sum(action.street == Street.PREFLOP for action in record.decisions)
        hand = after_line(record, query.line or ",".join(write_line(record)[: min(query.step, before_flop)]))
    else:
        prizes = query.prizes()
        hand = after_line(query.dealt(), query.line)
        site = player.site if player else next(iter(work.sites), "")
        cash = query.rake or not (query.ante or query.big_blind_ante or prizes["payouts"])
        hand = dataclasses.replace(hand, site=site, tournament=not cash)
    players = [Player("", seat.name) for seat in hand.seats]
    spot = work.spot(hand, players, stored.position if query.hand and not player else None)
    if player and spot.node.actor is not None:
        players[spot.node.actor] = player
        spot = work.spot(hand, players, None)
    if query.hand:
        return dataclasses.replace(spot, rake=stored.rake, prizes=stored.prizes, notes=stored.notes)
    cap = math.inf if query.rake_cap is None else query.rake_cap
    return played_for(spot, rake=query.rake / 100, rake_cap=cap, **prizes)


def charting_of(work: Workspace, query: ChartQuery) -> Charting:
    key = "chart", *(getattr(query, name) for name in ChartQuery.model_fields)
    return work.kept(key, lambda: Charting(spot_of(work, query)))


@router.get("/preflop")
def get_preflop_chart(work: Work, query: ChartParams) -> PreflopChart:
    """Sound play with every starting hand, at any table and after any line before the flop."""
    return charting_of(work, query).chart


@router.get("/preflop/beside")
def get_beside_chart(work: Work, query: BesideParams) -> BesideChart:
    """The hero's own hands from a chart's spot, or a player's read there, with the differences priced."""
    charting = charting_of(work, query)
    if not query.player:
        kind = in_tournaments(charting.spot, query)
        return work.kept(query, lambda: own_hands_beside(work.library, charting, tournament=kind))
    return read_beside(charting, spot_of(work, query, seated(work, query.player, query.site)))


def in_tournaments(spot: Spot, query: BesideQuery) -> bool | None:
    """Tell which of the hero's hands suit the chart; None for all."""
    if query.games:
        return None if query.games == "all" else query.games == "tournament"
    return spot.hand.tournament if spot.hand.tournament or query.rake or query.hand else None
