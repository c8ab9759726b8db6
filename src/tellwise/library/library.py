"""The library: all the hands that have been imported, in time order."""

import os
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from datetime import date
from itertools import chain
from pathlib import Path
from typing import Literal, TypeAlias

import platformdirs
import polars as pl

from tellwise.errors import InputError
from tellwise.files import replacing
from tellwise.formats.readers import check_encoding
from tellwise.formats.sources import find_sources
from tellwise.game.batch import HandBatch
from tellwise.game.draft import Skip
from tellwise.game.hand import Hand, Player
from tellwise.library import aliases as merging, check, export, players
from tellwise.library.check import CheckReport
from tellwise.library.filter import EVERY_HAND, StatFilter, time_span
from tellwise.library.importer import Import, ImportReport
from tellwise.library.manifest import read_manifest
from tellwise.library.notes import read_notes, write_note
from tellwise.library.parts import without_idle_players
from tellwise.library.players import PlayerSummary
from tellwise.library.removal import Removal, count_removable, remove
from tellwise.library.replayed import replayed
from tellwise.library.segments import Segment, segments_in
from tellwise.library.selection import find_hand, select
from tellwise.library.writer import writing
from tellwise.parallel import workers
from tellwise.paths import user_path

PathLike: TypeAlias = str | os.PathLike[str]


class Library:
    """A folder of stored hands: ``path``, else ``TELLWISE_LIBRARY``, else the user's data folder.

    The folder is made by the first change. Each call sees the library as it is then, never half a change.
    Hands are in time order: by time (those without one first), then by id, then by site.
    """

    path: Path
    """The library's folder."""

    def __init__(self, path: PathLike | None = None) -> None:
        path = path or os.environ.get("TELLWISE_LIBRARY")
        default = platformdirs.user_data_path("tellwise", appauthor=False) / "library"
        self.path = user_path(path).absolute() if path else default

    def __repr__(self) -> str:
        return f"Library({str(self.path)!r})"

    def __len__(self) -> int:
        return sum(map(len, segments_of(self)))

    def __bool__(self) -> bool:
        return True

    def import_paths(
        self,
        paths: PathLike | Iterable[PathLike],
        *,
        encoding: str = "utf-8",
        replace: bool = False,
        jobs: int | None = 1,
        scheduler: str | None = None,
        on_skip: Callable[[Skip], None] | None = None,
        progress: Callable[[int, int], None] | None = None,
    ) -> ImportReport:
        """Read files, folders and archives, and store each hand that replays and is not there yet.

        ``encoding`` is that of files with no byte order mark. With ``replace``, unchanged files are read
        too, and their hands take the place of the stored ones. ``on_skip`` is called with every skip.
        ``jobs`` counts processes (None: one a core, up to four); ``scheduler`` is a Dask cluster's address.
        """
        check_encoding(encoding)
        paths = [paths] if isinstance(paths, str | os.PathLike) else paths
        sources = find_sources(paths, leave_out=self.path)
        with workers(jobs=jobs, scheduler=scheduler) as pool, writing(self.path) as writer:
            job = Import(writer, encoding=encoding, replace=replace, on_skip=on_skip)
            return job.run(sources, pool, progress)

    def add(self, hands: Iterable[Hand], *, replace: bool = False) -> int:
        """Replay and store finished hands, as from a ``Table`` or another library. Return how many were new.

        If one breaks the rules or does not balance, ``IllegalActionError`` names it and none is stored.
        """
        counts = Counter[str]()
        with writing(self.path) as writer:
            for batch in replayed(hands):
                counts.update(writer.add(batch, replace=replace))
            writer.commit()
        return counts["imported"] - counts["replaced"]

    def hands(
        self,
        *,
        player: Player | str | None = None,
        site: str | None = None,
        since: date | None = None,
        until: date | None = None,
        last: int | None = None,
        aliases: bool = True,
    ) -> Iterator[Hand]:
        """Yield the hands that pass the filters, or the ``last`` so many of them, in time order.

        ``since`` is included and ``until`` is not; a day, or a time without a zone, is in UTC. Hands without
        a time pass neither. Without ``aliases``, names are as the site recorded them.
        """
        if (where := _site_and_dates(site, since, until)) is None:
            return iter(())
        return chain.from_iterable(batches_of(self, where, player=player, last=last, aliases=aliases))

    def hand(self, hand_id: str, *, site: str | None = None) -> Hand:
        """Return the hand with this id. Of several that share one, ``ID~2`` is the second in time."""
        segment, row = find_hand(segments_of(self), hand_id, site)
        return segment.load()[row]

    def player(self, name: Player | str, *, site: str | None = None) -> Player:
        """Find a player by any of their names. A miss raises ``NotFoundError`` with suggestions."""
        [found] = self._as_recorded([name], site)
        return self.aliases().get(found, found)

    def players(
        self, *, site: str | None = None, search: str = "", min_hands: int = 1, limit: int | None = None
    ) -> list[PlayerSummary]:
        """List the players one of whose names contains ``search``, those with most hands first."""
        aliases = self.aliases()
        rows = players.roster(segments_of(self, other_games=True), aliases).filter(
            pl.col("hands") >= min_hands,
            players.named_like(search, aliases),
            pl.col("site") == site.lower() if site else True,
        )
        return players.summaries(rows[:limit], aliases)

    def aliases(self) -> Mapping[Player, Player]:
        """Map each merged name to the player that stands for it."""
        return read_manifest(self.path).aliases

    def merge_players(self, player: Player | str, *others: Player | str) -> Player:
        """Count the others' hands as those of ``player``, whom it returns. They must never have met."""
        into, *rest = self._as_recorded([player, *others])
        with writing(self.path) as writer:
            writer.change(merges=merging.merged(writer.manifest.merges, rest, into))
            names = [into, *(alias for alias, target in writer.manifest.aliases.items() if target == into)]
            merging.check_never_met(segments_of(self, other_games=True), names)
            writer.commit()
        return into

    def likely_aliases(self) -> list[list[Player]]:
        """Suggest groups for ``merge_players``: PokerNow names that share a nickname or an id."""
        everyone = [each.player for each in self.players(search=" @ ", min_hands=0)]
        return merging.likely_groups(segments_of(self, other_games=True), self.aliases(), everyone)

    def split_player(self, player: Player | str) -> Player:
        """Undo a merge: make this name a player again, with the names that it brought, and return it."""
        [alone] = [player] if isinstance(player, Player) else self._as_recorded([player])
        with writing(self.path) as writer:
            writer.commit(merges=merging.split(writer.manifest.merges, alone))
        return alone

    def notes(self) -> dict[Player, str]:
        """Return the user's note on each player who has one."""
        return read_notes(self.path)

    def set_note(self, player: Player | str, text: str) -> None:
        """Replace the note on a name. Empty text removes it. Names merged with it keep their own notes."""
        [name] = [player] if isinstance(player, Player) else self._as_recorded([player])
        write_note(self.path, name, text)

    def remove(self, *, where: StatFilter = EVERY_HAND, file: PathLike = "", dry_run: bool = False) -> int:
        """Take out the hands that pass the filter and came from this file, folder or archive.

        Return how many, those of other games included; with ``dry_run`` they are only counted. Tournament
        summaries that pass go too. Notes and aliases stay.
        """
        removal = Removal(where=where, file=os.fspath(file))
        return (count_removable if dry_run else remove)(self.path, removal).hands

    def export(
        self,
        out: PathLike,
        *,
        format: Literal["csv", "phh", "pokerstars"] | None = None,  # noqa: A002
        hand: str | None = None,
        player: Player | str | None = None,
        site: str | None = None,
        since: date | None = None,
        until: date | None = None,
        progress: Callable[[int, int], None] | None = None,
    ) -> int:
        """Write the hand with the id ``hand``, else all that pass the filters of ``hands``. Return how many.

        ``format`` is by default PHH for a ``.phh`` or ``.phhs`` file, else CSV. Only CSV has merged names.
        """
        suffix = Path(out).suffix.lower()
        if format not in (None, "csv", "phh", "pokerstars"):
            raise InputError(f"Hands can be exported as csv, phh or pokerstars, not as {format}.")
        kind = format or ("phh" if suffix in (".phh", ".phhs") else "csv")
        where = _site_and_dates(site, since, until)
        start = None if hand is None else position_of(self, hand, site=site)
        stop = None if start is None else start + 1
        batches = (
            batches_of(self, where, player=player, start=start, stop=stop, aliases=kind == "csv")
            if where
            else ()
        )
        written, total = 0, len(self) if (where, player, hand) == (EVERY_HAND, None, None) else 0

        def counted() -> Iterator[HandBatch]:
            nonlocal written
            for batch in batches:
                yield batch
                written += len(batch)
                if progress:
                    progress(written, total)

        with replacing(Path(out)) as file:
            if kind == "pokerstars":
                export.export_pokerstars(counted(), file)
            elif kind == "phh":
                export.export_phh(counted(), file, bare_if_alone=suffix == ".phh")
            else:
                export.export_csv(counted(), file)
        return written

    def check(
        self, *, repair: bool = False, progress: Callable[[int, int], None] | None = None
    ) -> CheckReport:
        """Test every stored file. With ``repair``, set the damaged ones aside and go on without them."""
        return (check.repair if repair else check.check)(self.path, progress)

    def _as_recorded(self, names: Iterable[Player | str], site: str | None = None) -> list[Player]:
        """Find players without following their aliases."""
        aliases = self.aliases()
        rows = players.with_merged_names(players.roster(segments_of(self, other_games=True), {}), aliases)
        asked = ((name.name, name.site) if isinstance(name, Player) else (name, site) for name in names)
        return [players.find_player(rows, name, site, aliases) for name, site in asked]


def _site_and_dates(site: str | None, since: date | None, until: date | None) -> StatFilter | None:
    """Return None for dates with no time between them, which a filter refuses."""
    span = time_span(since, until)
    return None if span and span[0] >= span[1] else StatFilter(site=site or None, since=since, until=until)


# What the rest of the package reads a library by. As methods, these would be public for good.


def segments_of(library: Library, *, other_games: bool = False) -> list[Segment]:
    """Return the library in runs of bounded size. Adding later hands changes only the last."""
    return segments_in(library.path, read_manifest(library.path), other_games=other_games)


def revision_of(library: Library) -> Hashable:
    """Return a value that changes just when the hands or the aliases do, in whichever process."""
    return library.path, read_manifest(library.path).revision


def batches_of(
    library: Library,
    where: StatFilter = EVERY_HAND,
    *,
    player: Player | str | None = None,
    start: int | None = None,
    stop: int | None = None,
    last: int | None = None,
    aliases: bool = True,
) -> Iterator[HandBatch]:
    """Yield the hands that ``select`` takes, in time order, at most 16,000 at once."""
    who = library.player(player, site=where.site) if isinstance(player, str) else player
    for segment, rows in select(segments_of(library), where, player=who, start=start, stop=stop, last=last):
        batch = segment.load(aliases=aliases)
        yield batch if len(rows) == len(batch) else without_idle_players(batch.take(rows))


def load_batch(
    library: Library,
    where: StatFilter = EVERY_HAND,
    *,
    player: Player | str | None = None,
    start: int | None = None,
    stop: int | None = None,
    last: int | None = None,
) -> HandBatch:
    """Return the same hands as one batch, which takes about 1 kB a hand."""
    return HandBatch.concat(batches_of(library, where, player=player, start=start, stop=stop, last=last))


def position_of(library: Library, hand_id: str, *, site: str | None = None) -> int:
    """Return how many hands come before the one that ``Library.hand`` finds."""
    segment, row = find_hand(segments_of(library), hand_id, site)
    return segment.start + row
