"""The ``History`` at any point of a library, without reading all the hands before it.

After each segment, the habits of those who played in it are kept in the library's cache. A player's
habits at a position are then their latest such entry, and the hands since.
"""

import hashlib
from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from tellwise.features.decisions import Decisions, describe
from tellwise.features.habits import HABITS, POOL, learn_hand
from tellwise.features.history import Game, History
from tellwise.game.batch import HandBatch, Records
from tellwise.game.hand import Player
from tellwise.jit import source_digest
from tellwise.library.library import Library, batches_of, segments_of
from tellwise.library.segments import Segment

_KEPT_IN_MEMORY = 80  # checkpoints: about a million hands, and 400 MB at most


@dataclass(frozen=True, slots=True)
class _Checkpoint:
    player_rows: dict[tuple[str, str, int], int]
    players: Records
    pool_keys: list[tuple[str, int, bool]]
    pools: Records


_recent: dict[str, _Checkpoint] = {}


def history_at(
    library: Library, position: int | None = None, *, players: Collection[Player] | None = None
) -> History:
    """Return what the hands before ``position`` say, by default all hands. Naming ``players`` is quicker."""
    segments = [each for each in segments_of(library) if position is None or each.start < position]
    rest = None
    if segments and position is not None and position < segments[-1].start + len(segments[-1]):
        last = segments.pop()
        rest = last.load().take(slice(position - last.start))
    checkpoints: list[_Checkpoint] = []
    chain = source_digest(learn_hand.__module__)
    for segment in segments:
        chain = hashlib.sha256(f"{chain} {segment.fingerprint}".encode()).hexdigest()
        checkpoints.append(_checkpoint(segment, chain, checkpoints))
    if rest is None:
        return _restore(checkpoints, players)
    # The others count too: whether they are newcomers goes into the pool.
    history = _restore(checkpoints, None if players is None else [*players, *rest.players])
    history.learn(rest)
    return history if players is None else history.only(players)


def described(library: Library, *, start: int = 0, stop: int | None = None) -> Iterator[Decisions]:
    """Yield the decisions of the hands between two positions, in time order and in bounded memory."""
    history = history_at(library, start)
    for batch in batches_of(library, start=start, stop=stop):
        yield describe(batch, history)


def _checkpoint(segment: Segment, chain: str, earlier: list[_Checkpoint]) -> _Checkpoint:
    def compute() -> pl.DataFrame:
        batch: HandBatch = segment.load()
        history = _restore(earlier, batch.players)
        history.learn(batch)
        rows = [
            (p.site, p.name, game, None, history.players[row])
            for (p, game), row in history.player_rows.items()
        ]
        pools = [
            (site, None, game, kind, history.pools[row])
            for (site, game, kind), row in history.pool_rows.items()
        ]
        schema = {"site": str, "name": str, "game": int, "tournament": bool, "habits": bytes}
        return pl.DataFrame([(*key, habits.tobytes()) for *key, habits in rows + pools], schema, orient="row")

    if (checkpoint := _recent.get(chain)) is None:
        frame = segment.cached("habits", compute, key=chain)
        players, pools = frame.drop_nulls("name"), frame.drop_nulls("tournament")
        checkpoint = _Checkpoint(
            {key: row for row, key in enumerate(players["site", "name", "game"].rows())},
            np.frombuffer(b"".join(players["habits"].to_list()), HABITS),
            pools["site", "game", "tournament"].rows(),
            np.frombuffer(b"".join(pools["habits"].to_list()), POOL),
        )
        if len(_recent) >= _KEPT_IN_MEMORY:
            _recent.clear()
        _recent[chain] = checkpoint
    return checkpoint


def _restore(checkpoints: list[_Checkpoint], players: Collection[Player] | None) -> History:
    history = History()
    if players is None:
        missing = {key for checkpoint in checkpoints for key in checkpoint.player_rows}
    else:
        missing = {(player.site, player.name, int(game)) for player in players for game in Game}
    for checkpoint in reversed(checkpoints):
        found = sorted(checkpoint.player_rows.keys() & missing)
        missing.difference_update(found)
        habits = checkpoint.players.take([checkpoint.player_rows[key] for key in found])
        history.set_players([(Player(site, name), game) for site, name, game in found], habits)
    if checkpoints:
        history.set_pools(checkpoints[-1].pool_keys, checkpoints[-1].pools)
    return history
