"""Groups in the app: who a name stands for, what they are compared with, and the table of groups."""

from dataclasses import dataclass, replace
from typing import Any

from tellwise.analysis.players.tendencies import Tendencies, tendencies
from tellwise.analysis.spots.stand_ins import names_group
from tellwise.analysis.stats.groups import POOL, PREFIX, Group, find_group, player_groups
from tellwise.analysis.stats.summary import PlayerStats, player_stats
from tellwise.game.hand import Player
from tellwise.library.filter import StatFilter
from tellwise.web.queries import PlayerQuery
from tellwise.web.workspace import Workspace

_LISTED = ("vpip", "pfr", "three_bet", "adjusted_bb_per_100")


@dataclass(frozen=True, slots=True, kw_only=True)
class GroupRow:
    """A group on one site. Its statistics are as observed; None without a chance."""

    site: str
    name: str
    title: str
    players: int
    hands: int
    vpip: float | None
    pfr: float | None
    three_bet: float | None
    adjusted_bb_per_100: float | None


def is_group(work: Workspace, name: str | None, site: str | None) -> bool:
    """A player who is really called ``group:…`` comes first."""
    sites = [site.lower()] if site else work.sites
    return bool(name and names_group(name) and not any(Player(each, name) in work.roster for each in sites))


def subject_of(work: Workspace, query: PlayerQuery) -> tuple[Player | Group | None, StatFilter]:
    """Return the player or the group that is asked for, or None for the pool, and the filter for them."""
    if not is_group(work, query.name, query.site):
        return work.player_or_pool(query.name, query.site), query.where()
    site = query.site or query.played_on
    if not site:  # the main site need not have any members
        members = find_group(work.library, query.name or "", where=query.where()).members
        site = next((each for each in work.sites if any(one.site == each for one in members)), "")
    where = replace(query.where(), site=work.site(site))
    group = find_group(work.library, query.name or "", where=where)
    return None if group.name == POOL else group, where


def plan_of(
    work: Workspace, who: Player | Group | None, where: StatFilter, against: str | None
) -> Tendencies:
    def find() -> Tendencies:
        subject = who or find_group(work.library, POOL, where=where)
        return tendencies(work.library, subject, where=where, against=against)

    return work.kept(("tendencies", who, where, against), find)


def stats_beside(
    work: Workspace, who: Player | Group | None, where: StatFilter, against: str | None
) -> PlayerStats:
    group = against or POOL
    return work.kept(
        ("stats", who, where, group), lambda: player_stats(work.library, who, where=where, against=group)
    )


def groups_on(work: Workspace, site: str | None, where: StatFilter) -> list[Group]:
    """The pool, and those of a site's groups that have members."""
    groups = player_groups(work.library, where=replace(where, site=site))
    return [group for group in groups if group.members or group.name == POOL]


def group_rows(work: Workspace, site: str | None, where: StatFilter) -> list[GroupRow]:
    site = work.site(site or where.site)
    rows = []
    for group in groups_on(work, site, where):
        stats = stats_beside(work, group, replace(where, site=site), POOL)
        figures: dict[str, Any] = {key: stats.stats[key].observed for key in _LISTED}
        figures |= {"players": len(group.members), "hands": stats.hands}
        rows.append(GroupRow(site=site, name=group.name, title=group.title, **figures))
    return rows


def seat_names(work: Workspace, site: str) -> list[str]:
    """What to offer for a seat of the lab: the site's groups, then its players."""
    groups = groups_on(work, site, StatFilter()) if site in work.sites else []
    return [*(PREFIX + group.name for group in groups if group.name != POOL), *work.names(site)]
