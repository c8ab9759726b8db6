"""A library as its readers see it: runs of hands in time order, each with a cache of derived tables."""

import contextlib
import io
import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from tellwise.errors import StorageError
from tellwise.files import digest, write_whole
from tellwise.game.batch import HandBatch
from tellwise.game.hand import Player
from tellwise.library.manifest import Manifest
from tellwise.library.parts import Part, read_part, read_table


@dataclass(frozen=True, eq=False)
class Segment:
    """Up to 16,000 hands that follow each other in time. Small, so it can be sent to a worker."""

    root: Path
    part: Part
    start: int
    """The position of its first hand in the library's time order."""
    aliases: Mapping[Player, Player]

    def __len__(self) -> int:
        return self.part.hands

    def __eq__(self, other: object) -> bool:
        """Segments are equal if they load the same hands under the same aliases."""
        return isinstance(other, Segment) and (self.part.name, self.aliases) == (
            other.part.name,
            other.aliases,
        )

    def __hash__(self) -> int:
        return hash(self.part.name)

    @cached_property
    def fingerprint(self) -> str:
        """Changes just when ``load()`` would give other hands, or other names in them."""
        applied = []
        if aliases := [alias for alias in self.aliases if alias.site in self.part.ids]:
            present = self.roster(aliases)["site", "name"].rows()
            applied = [(player, self.aliases[Player(*player)]) for player in present]
        return digest(repr((self.part.name, applied)).encode())

    def load(self, *, aliases: bool = True) -> HandBatch:
        batch = read_part(self.root, self.part)
        if aliases and any(alias.site in self.part.ids for alias in self.aliases):
            return batch.renamed([self.aliases.get(player, player) for player in batch.players])
        return batch

    def has(self, player: Player) -> bool:
        """Whether the player is in any of its hands. Far cheaper than loading them."""
        return len(self.roster(self._names_of(player))) > 0

    def rows_of(self, player: Player) -> NDArray[np.int64]:
        """The rows of the hands that the player is in."""
        indices = self.roster(self._names_of(player))["player"].to_list()
        if not indices:
            return np.empty(0, np.int64)
        seats = read_table(self.root, self.part, "seats", ["hand", "player", "anonymous"])
        rows = seats.filter(pl.col("player").is_in(indices), ~pl.col("anonymous"))["hand"]
        return np.unique(rows.to_numpy()).astype(np.int64)

    def cached(self, name: str, compute: Callable[[], pl.DataFrame], *, key: str = "") -> pl.DataFrame:
        """Return ``compute()``, from the library's cache if it was kept there.

        ``name`` is a plain word. ``key`` must cover all that the result depends on beyond these hands and
        their names, such as the version of the code. One table is kept under each name.
        """
        path = self.root / "cache" / self.part.name / f"{name}.arrow"
        label = digest(f"{self.fingerprint} {key} {pl.__version__}".encode()).encode()
        with contextlib.suppress(OSError):
            content = path.read_bytes()
            table, trailer = content[:-24], content[-24:]
            if trailer == _trailer(table, label):
                return pl.read_ipc(table)
        frame = compute()
        frame.write_ipc(buffer := io.BytesIO(), compression="lz4")
        with contextlib.suppress(StorageError):  # a library that is read-only or full works without
            write_whole(path, buffer.getvalue() + _trailer(buffer.getvalue(), label), durable=False)
        return frame

    def _names_of(self, player: Player) -> list[Player]:
        player = self.aliases.get(player, player)
        return [player, *(alias for alias, target in self.aliases.items() if target == player)]

    def roster(self, players: Sequence[Player]) -> pl.DataFrame:
        """Those of the players who are in this part, with their indices there."""
        wanted = pl.DataFrame(
            [(player.site, player.name) for player in players], {"site": str, "name": str}, orient="row"
        )
        roster = read_table(self.root, self.part, "players", ["player", "site", "name", "hands"])
        return roster.join(wanted, on=["site", "name"], how="semi").filter(pl.col("hands") > 0).sort("player")


def segments_in(root: Path, manifest: Manifest, *, other_games: bool = False) -> list[Segment]:
    """Return the segments of hold'em. With ``other_games``, those of other games follow them."""
    parts = manifest.all_parts if other_games else manifest.parts
    starts, aliases = accumulate((part.hands for part in parts), initial=0), manifest.aliases
    return [Segment(root, part, start, aliases) for part, start in zip(parts, starts, strict=False)]


def _trailer(table: bytes, label: bytes) -> bytes:
    return label + zlib.crc32(table).to_bytes(4)
