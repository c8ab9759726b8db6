"""A group at the table: one stand-in, who has the mean of the members' habits."""

from collections.abc import Collection

import numpy as np

from tellwise.analysis.stats.groups import POOL, PREFIX, RECREATIONAL, REGULARS, WINNERS, find_group
from tellwise.errors import NotFoundError
from tellwise.features.history import KINDS
from tellwise.game.batch import Records
from tellwise.game.hand import Player
from tellwise.library.filter import StatFilter
from tellwise.library.library import Library
from tellwise.models.corrections import CorrectedHistory
from tellwise.models.model import Model
from tellwise.models.timeline import history_at

_MEMBERS = {POOL: "opponent", REGULARS: "regular", RECREATIONAL: "recreational player", WINNERS: "winner"}
_MOST_MEMBERS = 2000
_HANDS_REMEMBERED = 3000


def names_group(name: str) -> bool:
    return name.strip().lower().startswith(PREFIX)


def spoken_name(name: str) -> str:
    """Return a seat's name as it begins a sentence."""
    if (group := name.removeprefix(PREFIX)) == name:
        return name
    return "The average " + _MEMBERS.get(group, f"player labelled “{group}”")


def seat_title(name: str) -> str:
    """Return a seat's name as it fits on a table."""
    group = name.removeprefix(PREFIX)
    return name if group == name else _MEMBERS.get(group, group).removesuffix(" player").capitalize()


def stand_in(library: Library, group: str, site: str) -> Player:
    """Return the player who stands for a group's members on a site. Several seats may have the same one."""
    found = find_group(library, group, where=StatFilter(site=site))
    if not found.members and found.name != POOL:
        raise NotFoundError(f"The library has no {found.title} on {site}.")
    return Player(site, PREFIX + found.name)


def history_of(
    library: Library, players: Collection[Player], position: int | None = None, *, model: Model | None = None
) -> CorrectedHistory:
    """Return ``history_at`` for these players, any of whom may be a stand-in."""
    members = {
        player: find_group(library, player.name, where=StatFilter(site=player.site)).members[:_MOST_MEMBERS]
        for player in set(players)
        if player.name.startswith(PREFIX) and player.site and not _is_real(library, player)
    }
    everyone = [*players, *(member for some in members.values() for member in some)]
    history = history_at(library, position, players=everyone, model=model)
    for player, some in members.items():
        for kind in KINDS:
            if rows := [history.player_rows[one, kind] for one in some if (one, kind) in history.player_rows]:
                history.set_players([(player, kind)], _mean_habits(history.players.take(rows)))
    return history.only(players) if members else history


def _is_real(library: Library, player: Player) -> bool:
    return any(each.player == player for each in library.players(site=player.site, search=player.name))


def _mean_habits(habits: Records) -> Records:
    """The member whom one meets on average: each counts by their hands."""
    mean, hands = np.zeros(1, habits.dtype), habits["hands"].clip(1)
    for name in habits.dtype.names or ():
        if habits[name].dtype.kind == "f":
            # A table of counts has grown with the hands already, until its oldest counts faded.
            weights = hands if habits[name].ndim == 1 else hands.clip(_HANDS_REMEMBERED)
            mean[name] = np.average(habits[name], axis=0, weights=weights)
        else:
            mean[name] = habits[name].max(axis=0)
    return mean
