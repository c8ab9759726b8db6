"""Parts of the page on a player that take more than one call: common spots, and play by position and time."""

import dataclasses
from dataclasses import dataclass

from tellwise.analysis.players.common_spots import CommonSpot, common_spots
from tellwise.analysis.research.conditions import question_at
from tellwise.analysis.spots.what_if import write_line
from tellwise.analysis.stats.groups import Group
from tellwise.analysis.stats.history import Period, stats_over_time
from tellwise.analysis.stats.summary import PlayerStats, of_one_kind, player_stats
from tellwise.cards.card import format_cards
from tellwise.game.games import game_name
from tellwise.game.hand import POSITIONS, Move, Player, Street
from tellwise.game.table import Table
from tellwise.library.filter import EVERY_HAND, StatFilter
from tellwise.library.library import Library
from tellwise.library.questions.question import fields_of
from tellwise.models.model import Model
from tellwise.report.moments import Forecast, card_names, forecast_view, grid_of

TRACKED = ("vpip", "pfr", "three_bet", "afq")
"""The statistics that are shown by position and over time."""


@dataclass(frozen=True, slots=True, kw_only=True)
class SpotView:
    group: str
    title: str
    position: str
    street: str
    board: list[str]
    raises: int
    """Before the flop, so far."""
    grid: list[list[float]]
    """The range on getting here."""
    forecast: Forecast
    pool: list[float]
    """The pool's chances to fold, call and raise."""
    query: dict[str, str | int | list[str]]
    """Sets this spot up in the spot lab, with you as the opponent."""
    line: dict[str, str]
    """Asks line research for the real decisions in this spot."""


@dataclass(frozen=True, slots=True)
class Trends:
    positions: dict[str, PlayerStats]
    periods: list[Period]


def spot_views(
    library: Library, model: Model, player: Player | Group | None, *, site: str | None = None
) -> list[SpotView]:
    """Predict a player, or else a site's pool, in the common spots."""
    return [_spot_view(spot) for spot in common_spots(library, player, site=site, model=model)]


def _spot_view(spot: CommonSpot) -> SpotView:
    hand, table, pool = spot.hand, Table(spot.hand), spot.pool_prediction
    rivals = [seat for seat, live in enumerate(table.live) if live and seat != spot.seat]
    query: dict[str, str | int | list[str]] = {
        "site": hand.site,
        "game": game_name(hand.structure),
        "seats": len(hand.seats),
        "stack": round(hand.seats[spot.seat].stack / hand.big_blind),
        "player": ["" if seat.anonymous else seat.name for seat in hand.seats],
        "hero": max(rivals, key=lambda seat: hand.seats[seat].put_in),
        "board": format_cards(hand.board),
        "line": ",".join(write_line(hand)),
    }
    return SpotView(
        group=spot.group,
        title=spot.title,
        position=hand.positions[spot.seat],
        street=table.street.name.lower(),
        board=card_names(hand.board),
        raises=sum(each.move == Move.RAISE and each.street == Street.PREFLOP for each in hand.actions),
        grid=grid_of(spot.range),
        forecast=forecast_view(spot.prediction, spot.range, hand.big_blind),
        pool=[pool.fold, pool.call, pool.raise_],
        query=query,
        line=fields_of(question_at(hand)) | {"game": game_name(hand.structure)},
    )


def trends(library: Library, player: Player | Group | None, where: StatFilter = EVERY_HAND) -> Trends:
    """Split the ``TRACKED`` statistics by position, in the order of play, and for a player by time."""
    positions, where = {}, of_one_kind(library, player, where)
    for position in (*POSITIONS[2:], *POSITIONS[:2]):
        if where.positions and position not in where.positions:
            continue
        stats = player_stats(library, player, where=dataclasses.replace(where, positions=(position,)))
        if stats.hands:
            positions[position] = dataclasses.replace(stats, stats={key: stats.stats[key] for key in TRACKED})
    periods = (
        stats_over_time(library, player, where=where, stats=TRACKED) if isinstance(player, Player) else []
    )
    return Trends(positions, periods)
