"""Several names for one person. Stored hands keep the site's names, so every merge can be undone."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise, product
from typing import TypeAlias

import polars as pl

from tellwise.errors import InputError
from tellwise.game.hand import Player
from tellwise.library.manifest import merge_chain
from tellwise.library.parts import read_table
from tellwise.library.segments import Segment

Aliases: TypeAlias = Mapping[Player, Player]


def merged(merges: Aliases, others: Iterable[Player], into: Player) -> Aliases:
    """Return the merges after which ``into`` stands for the others, and for all merged with any of them."""
    chain = merge_chain(merges, into)
    heads = {merge_chain(merges, player)[-1] for player in others} - {chain[-1]}
    if not heads and len(chain) == 1 and into not in merges.values():
        raise InputError(f"To merge, name someone other than {into.name} as well.")
    kept = {name: target for name, target in merges.items() if name != into}
    return kept | {above: below for below, above in pairwise(chain)} | dict.fromkeys(heads, into)


def split(merges: Aliases, player: Player) -> Aliases:
    """Undo the merge of this name, which keeps the names that it brought along; else the merges into it."""
    if player in merges:
        return {name: target for name, target in merges.items() if name != player}
    if player not in merges.values():
        raise InputError(f"{player.name} is not merged with anyone.")
    return {name: target for name, target in merges.items() if target != player}


def respelt(merges: Aliases, spellings: Aliases) -> Aliases:
    """Return the merges with names in their new spellings, unless those are merged already."""
    taken = {*merges, *merges.values()}
    new = {old: name for old, name in spellings.items() if name not in taken}
    return {new.get(name, name): new.get(target, target) for name, target in merges.items()}


def merged_but_met(segments: Sequence[Segment], aliases: Aliases) -> dict[tuple[Player, Player], str]:
    """Map each pair of names that count as one player, yet were dealt in together, to such a hand's id."""
    meetings = _meetings(segments, [*aliases, *aliases.values()]) if aliases else {}
    return {
        pair: hand for pair, hand in meetings.items() if len({aliases.get(name, name) for name in pair}) == 1
    }


def check_never_met(segments: Sequence[Segment], names: Sequence[Player]) -> None:
    """Refuse names of which two were dealt into one hand."""
    for (one, other), hand_id in _meetings(segments, names).items():
        raise InputError(f"{one.name} and {other.name} are two people: both play in hand {hand_id}.")


def likely_groups(
    segments: Sequence[Segment], aliases: Aliases, players: Sequence[Player]
) -> list[list[Player]]:
    """Group the players, most hands first, whose ``Nickname @ id`` shares either half and who never met."""
    names = [name for name in (*players, *aliases) if " @ " in name.name]
    met = {frozenset(aliases.get(name, name) for name in pair) for pair in _meetings(segments, names)}
    groups = {player: [player] for player in players}
    for half in (2, 0):  # an id is the better witness, so it has the first say
        first: dict[tuple[str, str], Player] = {}
        for name in names:
            player = aliases.get(name, name)
            namesake = first.setdefault((name.site, name.name.rpartition(" @ ")[half].casefold()), player)
            these, those = groups.get(namesake, []), groups.get(player, [])
            if these is not those and met.isdisjoint(map(frozenset, product(these, those))):
                groups.update(dict.fromkeys(both := these + those, both))
    ranked: dict[Player, list[Player]] = {}
    for player in players:
        ranked.setdefault(groups[player][0], []).append(player)
    return [group for group in ranked.values() if len(group) > 1]


def _meetings(segments: Sequence[Segment], names: Sequence[Player]) -> dict[tuple[Player, Player], str]:
    """Map each pair of the names that were dealt in together to the id of their first hand."""
    meetings: dict[tuple[Player, Player], str] = {}
    for segment in segments:
        if len(present := segment.roster(names)) < 2:
            continue
        seats = read_table(segment.root, segment.part, "seats", ["hand", "player", "anonymous"])
        seats = seats.filter(~pl.col("anonymous")).join(present, on="player")["hand", "site", "name"]
        pairs = seats.join(seats, on="hand").filter(pl.col("name") < pl.col("name_right"))
        firsts = pairs.group_by("site", "name", "name_right").agg(pl.min("hand")).sort("hand", "name")
        hand_ids = read_table(segment.root, segment.part, "hands", ["hand_id"])["hand_id"]
        for site, one, other, row in firsts.rows():
            meetings.setdefault((Player(site, one), Player(site, other)), hand_ids[row])
    return meetings
