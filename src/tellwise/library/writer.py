"""Changing a library: one writer at a time, new files first, the manifest last."""

import contextlib
import dataclasses
import logging
import os
import re
import shutil
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import filelock
import numpy as np
import polars as pl
from numpy.typing import NDArray

from tellwise.errors import StorageError
from tellwise.formats.sites.keys import FORMER_KEYS
from tellwise.game.batch import HandBatch
from tellwise.game.hand import Player
from tellwise.library.aliases import respelt
from tellwise.library.duplicates import find_copies, reconcile, share_cards
from tellwise.library.files import DamageError
from tellwise.library.hand_notes import mark_hand_notes
from tellwise.library.labels import copy_labels
from tellwise.library.manifest import Manifest, read_manifest, write_manifest
from tellwise.library.notes import copy_notes
from tellwise.library.parts import (
    MANIFEST,
    OTHER_GAMES,
    RETIRED_SUFFIX,
    TABLES,
    Part,
    id_spans,
    keys_of,
    read_part,
    read_table,
    time_order,
    without_idle_players,
    write_part,
)
from tellwise.library.side_tables import SIDE_TABLES, SideTable

VERDICTS = "verdicts"
"""The folder in the cache that has review's verdicts. They quote no hand, so they outlast a removal."""
PART_HANDS = 16_000
"""The most hands in a part. All but the last hold at least half as many."""
_KEEP_SECONDS = 3600
_KEEP_INTERIM_SECONDS = 60
"""For a part that one long import both wrote and replaced: these would otherwise pile up."""
_OWN_NAME = re.compile(r"[0-9a-f]{20}(?:\..*)?")


@contextlib.contextmanager
def locked(root: Path) -> Iterator[None]:
    """Wait for other writers. The system frees the lock of a process that dies."""
    lock = filelock.FileLock(root / "write.lock")
    try:
        root.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire(timeout=1)
        except filelock.Timeout:
            logging.getLogger("tellwise").info("Waiting for another change to this library to end.")
            lock.acquire()
    except OSError as error:
        raise StorageError(f"The library {root} cannot be written: {error.strerror or error}.") from error
    try:
        yield
    finally:
        lock.release()


@contextlib.contextmanager
def writing(root: Path) -> Iterator["Writer"]:
    """Open a library for change. What is not committed when the block ends is undone."""
    read_manifest(root)  # a library of a newer format must not even get a lock file
    with locked(root):
        writer = Writer(root, read_manifest(root))
        if not (root / MANIFEST).exists():
            writer.commit()
        with contextlib.suppress(DamageError):  # damaged hands must not stop a change elsewhere
            mark_hand_notes(root)
        try:
            yield writer
        finally:
            _sweep(root, read_manifest(root))


class Writer:
    """Holds the next manifest. Nobody sees its changes before ``commit``."""

    def __init__(self, root: Path, manifest: Manifest) -> None:
        self.root = root
        self.manifest = manifest
        self._committed = self._original = _files_of(manifest)

    def add(self, batch: HandBatch, *, replace: bool = False, may_rename: bool = True) -> Counter[str]:
        """Store verified hands, and count them by the fields of ``ImportReport``.

        A stored hand gives way to its copy if ``replace``, or if it was read anew: see ``reconcile``.
        """
        for site, former in FORMER_KEYS.items():
            if any(former in part.ids for part in self.manifest.parts):
                self._move_site(keys_of(batch).filter(site=site).with_columns(site=pl.lit(former)), site)
        other = batch.texts["variant"] != ""
        if not other.any():
            return self._add("parts", batch, replace, may_rename)
        counts = self._add("parts", batch.take(~other), replace, may_rename)
        others = self._add("other_games", batch.take(other), replace, may_rename)
        counts["other_games"] = others["imported"] - others["replaced"]
        return counts

    def _add(self, field: str, batch: HandBatch, replace: bool, may_rename: bool) -> Counter[str]:
        """Add hands to the parts in this field of the manifest."""
        parts = getattr(self.manifest, field)
        copies, originals = find_copies(batch)
        share_cards(batch, givers=copies, takers=originals)
        counts = Counter(duplicates=len(copies))
        pending = np.ones(len(batch), bool)
        pending[copies] = False

        # A stored hand that changes is taken out of its part and put in again, as its time may be another.
        changed, dropped = [], {}
        for part, rows in self._parts_sharing_ids(parts, keys_of(batch).with_row_index("row")):
            rows = rows[pending[rows]]
            both = HandBatch.concat([read_part(self.root, part), without_idle_players(batch.take(rows))])
            outcome = reconcile(both, part.hands, replace=replace, may_rename=may_rename)
            pending[rows[outcome.known - part.hands]] = False
            dropped[part.name] = outcome.dropped
            changed.append(without_idle_players(both.take(outcome.written)))
            counts.update(outcome.counts)
            self._respell(outcome.respelt)
        counts["imported"] = int(pending.sum()) + counts["replaced"]
        if not pending.all():
            batch = HandBatch.concat([*changed, batch.take(pending)])
        if len(batch):
            self.change(**{field: tuple(self._merged(parts, batch, dropped))})
        return counts

    def _move_site(self, keys: pl.DataFrame, site: str) -> None:
        """Put the stored hands that have these keys under another site, with their players."""
        moved, dropped = [], {}
        for part, _ in self._parts_sharing_ids(self.manifest.parts, keys.with_row_index("row")):
            stored = read_part(self.root, part)
            rows = keys_of(stored).with_row_index().join(keys, on=keys.columns, how="semi")["index"]
            dropped[part.name] = rows.to_numpy()
            hands = without_idle_players(stored.take(dropped[part.name]))
            hands.texts["site"] = site
            players = {player: Player(site, player.name) for player in hands.players}
            moved.append(hands.renamed(list(players.values())))
            self._respell(players)
        if moved:
            self.change(parts=tuple(self._merged(self.manifest.parts, HandBatch.concat(moved), dropped)))

    def _respell(self, spellings: dict[Player, Player]) -> None:
        if spellings:
            copy_notes(self.root, spellings)
            copy_labels(self.root, spellings)
            self.change(merges=respelt(self.manifest.merges, spellings))

    def drop(self, rows_of_part: dict[str, NDArray[np.int64]]) -> None:
        """Take out these rows of the parts with these names."""
        for field in ("parts", "other_games"):
            parts = getattr(self.manifest, field)
            self.change(**{field: tuple(self._merged(parts, HandBatch.of([]), rows_of_part))})

    def set_table(self, table: SideTable, rows: pl.DataFrame) -> None:
        """Replace a side table."""
        self.change(tables={**self.manifest.tables, table.name: table.write(self.root, rows)})

    def change(self, **changes: Any) -> None:
        """Set fields of the next manifest."""
        self.manifest = dataclasses.replace(self.manifest, **changes)

    def hands_between(self, first: int, last: int) -> int:
        """Count the hands of the parts that reach into this span of time."""
        return sum(
            part.hands for part in self.manifest.parts if part.first[0] <= last and first <= part.last_time
        )

    def commit(self, **changes: Any) -> None:
        """Publish the hands added so far, together with these changes to fields of the manifest."""
        now, live = time.time(), _files_of(dataclasses.replace(self.manifest, **changes))
        retired = {name: end for name, end in self.manifest.retired.items() if end > now and name not in live}
        for name in self._committed - live:
            retired[name] = now + (_KEEP_SECONDS if name in self._original else _KEEP_INTERIM_SECONDS)
        self.change(retired=retired, **changes)
        write_manifest(self.root, self.manifest)
        self._committed = live
        _sweep(self.root, self.manifest)

    def commit_and_erase(self, **changes: Any) -> None:
        """Commit, and keep nothing for earlier readers, nor any cache that may quote what was taken out."""
        self._committed = set()
        self.change(retired={})
        self.commit(**changes)
        for folder in (self.root / "cache").glob("*/"):
            if folder.name not in (*self._committed, VERDICTS):
                shutil.rmtree(folder, ignore_errors=True)

    def _parts_sharing_ids(
        self, parts: Sequence[Part], keys: pl.DataFrame
    ) -> Iterator[tuple[Part, NDArray[np.int64]]]:
        spans = id_spans(keys)
        for part in parts:
            if any(part.may_hold(site, *span) for site, span in spans.items()):
                stored = read_table(self.root, part, "hands", ["site", "hand_id"])
                rows = keys.join(stored, on=["site", "hand_id"], how="semi")["row"].sort().to_numpy()
                if len(rows):
                    yield part, rows.astype(np.int64)

    def _merged(
        self, parts: Sequence[Part], batch: HandBatch, dropped: dict[str, NDArray[np.int64]]
    ) -> Iterator[Part]:
        """Yield the parts with the hands put in their places. Only those that change are read."""
        keys = keys_of(batch)
        starts = pl.DataFrame([part.first for part in parts[1:]], schema=keys.schema, orient="row")
        order = time_order(pl.concat([starts, keys])) - len(starts)
        shares = [rows[rows >= 0] for rows in np.split(order, np.flatnonzero(order < 0))]
        if not parts:
            yield from self._written(batch, shares[0], at_end=True)
        carried: list[HandBatch] = []
        for part, share in zip(parts, shares, strict=False):
            gone = dropped.get(part.name, share[:0])
            if not (len(share) or len(gone) or carried):
                yield part
                continue
            stored = read_part(self.root, part).take(np.delete(np.arange(part.hands), gone))
            hands = HandBatch.concat([*carried, stored, without_idle_players(batch.take(share))])
            at_end = part is parts[-1]
            carried = [hands] if len(hands) < PART_HANDS // 2 and not at_end else []
            if not carried:
                yield from self._written(hands, time_order(keys_of(hands)), at_end=at_end)

    def _written(self, batch: HandBatch, order: NDArray[np.int64], *, at_end: bool) -> Iterator[Part]:
        """Parts at the end are filled up, so that later hands leave them alone. Others are left room."""
        count = -(-len(order) // PART_HANDS)
        if count:
            cuts = list(range(PART_HANDS, len(order), PART_HANDS)) if at_end else count
            for rows in np.array_split(order, cuts):
                yield write_part(self.root, batch.take(rows))


def _files_of(manifest: Manifest) -> set[str]:
    """The names of the files that a reader of this manifest may open."""
    return {*(part.name for part in manifest.all_parts), *manifest.tables.values()}


def _sweep(root: Path, manifest: Manifest) -> None:
    """Remove what the manifest on disk does not need, and nothing that the library did not make.

    A file that cannot go now, as on Windows while it is read, goes the next time.
    """
    live = _files_of(manifest)
    needed = {f"{name}.parquet" for name in (*live, manifest.files_read)}
    folders = (*TABLES, *(f"{OTHER_GAMES}/{table}" for table in TABLES), "sources", SIDE_TABLES)
    spare = [path for folder in folders for path in _own_but(root / folder, needed)]
    for path in spare:
        with contextlib.suppress(OSError):
            if path.stem not in manifest.retired:
                path.unlink()
            elif path.suffix != RETIRED_SUFFIX:
                path.replace(path.with_suffix(RETIRED_SUFFIX))
    for folder in _own_but(root / "cache", live):
        shutil.rmtree(folder, ignore_errors=True)


def _own_but(folder: Path, needed: set[str]) -> list[Path]:
    names = os.listdir(folder) if folder.is_dir() else []  # noqa: PTH208  (Paths are slow to make)
    return [folder / name for name in names if name not in needed and _OWN_NAME.fullmatch(name)]
