"""The ``History`` at any point of a library, without reading all the hands before it.

After each segment, the habits and corrections of those who played in it are kept in the library's cache. A
player's habits at a position are then their latest such entry, and the hands since. Corrections cost twenty
times as much to learn, so they are also kept at marks within a segment.
"""

import functools
import hashlib
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from tellwise.features.decisions import Decisions
from tellwise.features.habits import HABITS, PLAYER_CORRECTION, POOL
from tellwise.features.history import KINDS, History, PoolKey
from tellwise.game.batch import HandBatch, Records
from tellwise.game.hand import Player
from tellwise.jit import source_digest
from tellwise.library.library import Library, batches_of, segments_of
from tellwise.library.segments import Segment
from tellwise.models.corrections import CorrectedHistory
from tellwise.models.model import Model, digest_of
from tellwise.models.policy.lessons import learn_corrections

_KEPT_IN_MEMORY = 80  # checkpoints: about a million hands, and 500 MB at most
_STRIDE = 500  # hands from one mark to the next
_CORRECTION = np.dtype([(name, HABITS[name]) for name in PLAYER_CORRECTION])
_SCHEMA = {"mark": int, "name": str, "kind": int, **PoolKey.__annotations__, "record": bytes}


@dataclass(frozen=True, slots=True)
class _Checkpoint:
    player_rows: dict[tuple[str, str, int], int]
    players: Records
    pool_keys: list[PoolKey]
    pools: Records

    @classmethod
    def of(cls, frame: pl.DataFrame, dtype: np.dtype[Any]) -> "_Checkpoint":
        """Of several rows for one player or pool, the last counts."""
        players = frame.drop_nulls("name")
        pools = frame.drop_nulls("tournament").unique(PoolKey._fields, keep="last", maintain_order=True)
        return cls(
            {key: row for row, key in enumerate(players["site", "name", "kind"].rows())},
            np.frombuffer(b"".join(players["record"].to_list()), dtype),
            [PoolKey(*key) for key in pools.select(PoolKey._fields).rows()],
            np.frombuffer(b"".join(pools["record"].to_list()), POOL),
        )


_recent: dict[str, _Checkpoint] = {}


class Moment(NamedTuple):
    """A stored hand, ``batch[row]``, and what was known before it."""

    batch: HandBatch
    row: int
    history: CorrectedHistory


def history_at(
    library: Library,
    position: int | None = None,
    *,
    players: Collection[Player] | None = None,
    model: Model | None = None,
) -> CorrectedHistory:
    """Return what the hands before ``position`` say, by default all hands. Naming ``players`` is quicker.

    The corrections are those of ``model``, by default the library's.
    """
    model = model or Model.of(library)
    links = [each for each in _links(library, model) if position is None or each.segment.start < position]
    if not links or position is None or position >= links[-1].segment.start + len(links[-1].segment):
        return _restore(links, players, model)
    walk = _Walk(links[-1], players)
    history = walk.to(position - links[-1].segment.start)
    return history if players is None else history.only(players)


def moments_at(
    library: Library, positions: Sequence[int], model: Model, *, exact: bool = True
) -> Iterator[Moment]:
    """Yield the hands at rising positions, in one pass. A history is valid until the next one is asked for.

    Unless ``exact``, the corrections are up to 500 hands old, which saves about 0.1 s for each position.
    """
    for link in _links(library, model):
        start, size = link.segment.start, len(link.segment)
        if rows := [each - start for each in positions if 0 <= each - start < size]:
            walk = _Walk(link, ())
            yield from (Moment(walk.batch, row, walk.to(row, exact=exact)) for row in rows)


def described(library: Library, model: Model, *, start: int = 0) -> Iterator[Decisions]:
    """Yield the corrected decisions of the hands from a position on, in time order and in bounded memory."""
    history = history_at(library, start, model=model)
    for batch in batches_of(library, start=start):
        yield history.describe(batch)


@dataclass(frozen=True, eq=False)
class _Link:
    """A segment with all before it, as one model reads them."""

    segment: Segment
    earlier: list["_Link"]
    model: Model
    name: str
    key: str

    @functools.cached_property
    def checkpoint(self) -> _Checkpoint:
        """The habits and pools after the segment."""
        if (checkpoint := _recent.get(self.key)) is None:
            frame = self.segment.cached(self.name, self._habits_and_keep_marks, key=self.key)
            checkpoint = _Checkpoint.of(frame, HABITS)
            if len(_recent) >= _KEPT_IN_MEMORY:
                _recent.clear()
            _recent[self.key] = checkpoint
        return checkpoint

    @functools.cached_property
    def marks(self) -> pl.DataFrame:
        """At each mark, the corrections of the players and pools that played since the one before."""
        return self.segment.cached(f"{self.name}_marks", lambda: self._read()[1], key=self.key)

    def _habits_and_keep_marks(self) -> pl.DataFrame:
        habits, marks = self._read()
        self.segment.cached(f"{self.name}_marks", lambda: marks, key=self.key)
        return habits

    def _read(self) -> tuple[pl.DataFrame, pl.DataFrame]:
        batch, marks = self.segment.load(), []
        history = _restore(self.earlier, batch.players, self.model)
        for mark in range(_STRIDE, len(batch) + _STRIDE, _STRIDE):
            run = batch.take(slice(mark - _STRIDE, mark))
            history.learn(run)
            if mark < len(batch):
                index = history.index(run)
                marks.append(_frame(history, mark, index.player_rows, index.pool_rows, _CORRECTION))
        habits = _frame(history, len(batch), history.player_rows.values(), history.pool_rows.values(), HABITS)
        return habits, pl.concat([habits.clear(), *marks])


class _Walk:
    """Goes forward through one segment. It knows the ``players`` named, and all who play in the segment."""

    def __init__(self, link: _Link, players: Collection[Player] | None) -> None:
        self.batch, self._link, self._row = link.segment.load(), link, 0
        # The others count too: whether they are newcomers goes into the pool.
        everyone = None if players is None else [*players, *self.batch.players]
        self._history = _restore(link.earlier, everyone, link.model)

    def to(self, row: int, *, exact: bool = True) -> CorrectedHistory:
        history, mark = self._history, row - row % _STRIDE
        if mark > self._row:
            History.learn(history, self.batch.take(slice(self._row, mark)))
            passed = self._link.marks.filter(pl.col("mark").is_between(self._row, mark, closed="right"))
            kept, self._row = _Checkpoint.of(passed, _CORRECTION), mark
            rows = [history.player_rows[Player(site, name), kind] for site, name, kind in kept.player_rows]
            for name in PLAYER_CORRECTION:
                history.players[name][rows] = kept.players[name][list(kept.player_rows.values())]
            history.set_pools(kept.pool_keys, kept.pools)
        (CorrectedHistory if exact else History).learn(history, self.batch.take(slice(self._row, row)))
        self._row = row
        return history


def _links(library: Library, model: Model) -> list[_Link]:
    """The cache keeps one table for the bundled model, and one for the latest other."""
    digest = digest_of(model)
    name = "habits" if digest == digest_of(Model.bundled()) else "habits_own"
    key = f"{source_digest(learn_corrections.__module__)} {digest}"
    links: list[_Link] = []
    for segment in segments_of(library):
        key = hashlib.sha256(f"{key} {segment.fingerprint}".encode()).hexdigest()
        links.append(_Link(segment, links.copy(), model, name, key))
    return links


def _frame(
    history: History, mark: int, players: Iterable[int], pools: Iterable[int], dtype: np.dtype[Any]
) -> pl.DataFrame:
    """Return a row for each of the history's players and pools with these indices."""
    players, pools = set(players), set(pools)
    named = {key: row for key, row in history.player_rows.items() if row in players}
    records = history.players.take(list(named.values()))[list(dtype.names or ())].astype(dtype)
    rows: list[tuple[Any, ...]] = [
        (mark, player.name, kind, player.site, None, None, None, record.tobytes())
        for (player, kind), record in zip(named, records, strict=True)
    ]
    rows += [
        (mark, None, None, *key, history.pools[row].tobytes())
        for key, row in history.pool_rows.items()
        if row in pools
    ]
    return pl.DataFrame(rows, _SCHEMA, orient="row")


def _restore(links: list[_Link], players: Collection[Player] | None, model: Model) -> CorrectedHistory:
    history, checkpoints = CorrectedHistory(model), [link.checkpoint for link in links]
    if players is None:
        missing = {key for checkpoint in checkpoints for key in checkpoint.player_rows}
    else:
        missing = {(player.site, player.name, kind) for player in players for kind in KINDS}
    for checkpoint in reversed(checkpoints):
        found = sorted(checkpoint.player_rows.keys() & missing)
        missing.difference_update(found)
        habits = checkpoint.players.take([checkpoint.player_rows[key] for key in found])
        history.set_players([(Player(site, name), kind) for site, name, kind in found], habits)
    if checkpoints:
        history.set_pools(checkpoints[-1].pool_keys, checkpoints[-1].pools)
    return history
