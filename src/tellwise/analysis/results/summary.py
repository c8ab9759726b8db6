"""How the user, or any player, did."""

import dataclasses
from dataclasses import dataclass
from typing import get_args

from tellwise.analysis.results.cash import CashResult, Grouping, cash_result, sums
from tellwise.analysis.results.rows import money_of
from tellwise.analysis.results.tournaments import (
    EventGrouping,
    TournamentResult,
    list_tournaments,
    tournament_results,
)
from tellwise.analysis.stats.summary import find
from tellwise.errors import InputError
from tellwise.game.hand import Player
from tellwise.library.filter import EVERY_HAND, StatFilter, on_events, on_play
from tellwise.library.library import Library

_EVENT_GROUPS: dict[Grouping | None, EventGrouping] = {
    "month": "month",
    "stake": "buy-in",
    "player": "player",
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Results:
    """What ``results`` found."""

    cash: tuple[CashResult, ...]
    """One for each currency and group. The currency with most hands comes first."""
    tournaments: tuple[TournamentResult, ...] = ()
    """One for each currency and, by month, stake or player, for each group. A stake is then a buy-in.

    There are none under a filter that only single hands can meet, such as a position.
    """
    tournament_hands: int
    """Hands that passed the filter but are left out of ``cash``, as their chips are not money."""
    players: tuple[Player, ...] = ()
    """The names whose cash hands are added up, unless everyone is listed."""


def results(
    library: Library,
    player: Player | str | None = None,
    *,
    by: Grouping | None = None,
    where: StatFilter = EVERY_HAND,
) -> Results:
    """Add up the money of a player or, by default, of the user under all of their names.

    ``by`` splits each currency's total. By ``player``, with no player given, it lists everyone.
    """
    if by not in (None, *get_args(Grouping)):
        raise InputError(f"Results go by {', '.join(get_args(Grouping))}, not by {by!r}.")
    money, who = money_of(library), None if player is None else find(library, player, where)
    names: list[Player | None] = []
    if everyone := by == "player" and who is None:
        rows = sums(money.everyone(where), by)
        in_tournaments = money.everyone(dataclasses.replace(where, tournament=True))
        left_out = 0 if where.tournament is False else sum(part["hand"].n_unique() for part in in_tournaments)
    else:
        own = money.rows(who, where)
        rows, left_out = sums([own], by), int(own["tournament"].sum())
        names = money.players(own.filter(~own["tournament"])["player"].unique().to_list())
    players = money.players([row["key"] for row in rows]) if by == "player" else [None] * len(rows)
    timed = not (everyone or by in ("position", "hand") or where.positions or on_play(where))
    cash = (cash_result(row, by, timed=timed, player=each) for row, each in zip(rows, players, strict=True))
    played = list_tournaments(library, who, where=where) if on_events(where) == where else []
    tournaments = tournament_results(library, played, by=_EVENT_GROUPS.get(by))
    return Results(
        cash=tuple(cash),
        tournaments=tuple(tournaments),
        tournament_hands=left_out,
        players=tuple(sorted(filter(None, names))),
    )
