"""Groups of players: the pool, regulars, recreational players, winners, and the user's own labels."""

import functools
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import polars as pl

from tellwise.analysis.stats.player_kinds import kinds_of
from tellwise.analysis.stats.rows import player_key
from tellwise.analysis.stats.store import Counts, counts_of
from tellwise.errors import InputError, NotFoundError
from tellwise.game.hand import Player
from tellwise.library.filter import EVERY_HAND, StatFilter
from tellwise.library.labels import change_labels, parse_labels, read_labels
from tellwise.library.latest import Latest
from tellwise.library.library import Library

POOL, REGULARS, RECREATIONAL, WINNERS = "pool", "regulars", "recreational", "winners"
TITLES = {POOL: "the pool", REGULARS: "regulars", RECREATIONAL: "recreational players", WINNERS: "winners"}
"""Of the groups that every library has, as they stand in a sentence."""
PREFIX = "group:"
"""Where a player's name is asked for, this before a group's name stands for the group."""
SOUND = "sound"
"""Where a group to compare with is asked for: sound play."""

_SPELLINGS = {
    **dict.fromkeys(("the pool", "everyone"), POOL),
    **dict.fromkeys(("regular", "regs", "reg"), REGULARS),
    **dict.fromkeys(("recreational players", "recreationals", "recs", "rec"), RECREATIONAL),
    **dict.fromkeys(("winner", "winning regulars"), WINNERS),
}
_NO_LABELS = (POOL, SOUND, "sound play")
_judge = Latest[Callable[[StatFilter], dict[Player, tuple[str, ...]]]]()


@dataclass(frozen=True, slots=True, kw_only=True)
class Group:
    """Some players, taken as one. The user is in no group."""

    name: str
    """``pool``, ``regulars``, ``recreational``, ``winners``, or one of the user's labels."""
    title: str
    """As it stands in a sentence."""
    members: tuple[Player, ...]
    """Those with most hands first. The pool also takes in the seats that have no name."""


def player_groups(library: Library, *, where: StatFilter = EVERY_HAND) -> list[Group]:
    """List the four groups that every library has, then one for each label.

    Of the filter only the site, the kind of game and ``until`` decide who is a member: nobody is loose for
    being on the button. Sites are judged apart.
    """
    judged = StatFilter(
        site=where.site and where.site.lower(),
        structure=where.structure,
        tournament=where.tournament,
        play_money=where.play_money,
        until=where.until,
    )
    judge = _judge.of(library, lambda: functools.lru_cache(8)(functools.partial(_kinds, counts_of(library))))
    kinds, labels = judge(judged), read_labels(library.path)
    own = sorted({label for some in labels.values() for label in some} - set(TITLES))
    members: dict[str, list[Player]] = {name: [] for name in (*TITLES, *own)}
    for player, found in kinds.items():
        given = labels.get(player, ())
        for name in {POOL, *given, *_overruled(found, given)}:
            members[name].append(player)
    return [Group(name=name, title=title_of(name), members=tuple(some)) for name, some in members.items()]


def title_of(name: str) -> str:
    return TITLES.get(name, f"players labelled “{name}”")


def find_group(library: Library, name: str, *, where: StatFilter = EVERY_HAND) -> Group:
    """Find a group by its name in any case. It may have no members."""
    typed = " ".join(name.lower().strip().removeprefix(PREFIX).split())
    groups = {group.name: group for group in player_groups(library, where=where)}
    if (group := groups.get(_SPELLINGS.get(typed, typed))) is None:
        raise NotFoundError(f"There is no group {typed!r}. There are: {', '.join(groups)}.")
    return group


def player_labels(library: Library) -> dict[Player, tuple[str, ...]]:
    """Return the user's labels on each player who has any."""
    return read_labels(library.path)


def set_labels(library: Library, player: Player | str, labels: str | Iterable[str]) -> tuple[str, ...]:
    """Replace a player's labels, and return them as they are kept.

    ``regulars``, ``recreational`` and ``winners`` overrule what the player's hands say.
    """
    kept = labels_allowed(labels)
    return change_labels(library.path, library.player(player), lambda _: kept)


def labels_allowed(labels: str | Iterable[str]) -> tuple[str, ...]:
    """Read labels as typed, and refuse those that one player cannot have."""
    kept = labels_typed(labels)
    if taken := [label for label in kept if label in _NO_LABELS or label.startswith(PREFIX)]:
        raise InputError(f"“{taken[0]}” has a meaning of its own, so it cannot be a label.")
    if RECREATIONAL in kept and {REGULARS, WINNERS} & set(kept):
        raise InputError("A player cannot be both recreational and a regular or a winner.")
    return kept


def labels_typed(labels: str | Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(_SPELLINGS.get(label, label) for label in parse_labels(labels)))


def player_or_group(library: Library, name: str, site: str | None, where: StatFilter) -> Player | Group:
    """Find a player, or a group given as ``group:NAME``. A player who is really called that comes first."""
    try:
        return library.player(name, site=site)
    except NotFoundError:
        if not name.strip().lower().startswith(PREFIX):
            raise
    return find_group(library, name, where=replace(where, site=site or where.site))


def keys_of(group: Group | None) -> frozenset[int] | None:
    """The ``player`` of the group's rows in the counts; None for the pool, which is all but the hero's."""
    return None if group is None or group.name == POOL else frozenset(map(player_key, group.members))


def _overruled(found: tuple[str, ...], labels: tuple[str, ...]) -> tuple[str, ...]:
    if RECREATIONAL in labels:
        return ()
    if WINNERS in labels or (REGULARS in labels and REGULARS not in found):
        return (REGULARS,)
    return found


def _kinds(counts: Counts, where: StatFilter) -> dict[Player, tuple[str, ...]]:
    """The groups that each opponent's hands put them in, those with most hands first."""
    players = counts.players_passing(where).filter(~pl.col("hero"))
    if players.is_empty():
        return {}
    players = players.sort("players_chances", "site", "name", descending=[True, False, False])
    judged = pl.concat(map(kinds_of, players.with_row_index().partition_by("site"))).sort("index")
    names = (REGULARS, RECREATIONAL, WINNERS)
    return {
        Player(site, name): tuple(group for group, member in zip(names, found, strict=True) if member)
        for site, name, *found in judged["site", "name", "regular", "recreational", "winner"].rows()
    }
