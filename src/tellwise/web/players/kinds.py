"""Cash games, play money and tournaments are different games, so a page of statistics shows one of them."""

from typing import TypeVar

from tellwise.analysis.stats.kinds import kinds_counted
from tellwise.game.hand import Player
from tellwise.web.players import lists
from tellwise.web.queries import FilterQuery, PlayersQuery
from tellwise.web.workspace import Workspace

Asked = TypeVar("Asked", bound=FilterQuery)


def hands_by_kind(work: Workspace, player: Player | None, query: FilterQuery) -> dict[str, int]:
    """Count a player's hands, or the pool's, that pass the rest of the filter, the most first."""
    where = query.model_copy(update={"kind": None}).where()
    return work.kept(("kinds", player, where), lambda: kinds_counted(work.library, player, where))


def players_by_kind(work: Workspace, query: PlayersQuery) -> dict[str, int]:
    """Count the listed players of each kind, so that a search finds a name wherever it has played."""
    kinds = hands_by_kind(work, None, FilterQuery())
    if len(kinds) < 2:
        return {}
    totals = {kind: lists.list_players(work, query.model_copy(update={"kind": kind})).total for kind in kinds}
    return {kind: total for kind, total in totals.items() if total}


def of_one_kind(query: Asked, kinds: dict[str, int]) -> Asked:
    """Where there are several kinds and none was asked for, ask for the first."""
    return (
        query.model_copy(update={"kind": next(iter(kinds))}) if len(kinds) > 1 and not query.kind else query
    )
