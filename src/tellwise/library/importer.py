"""An import from end to end. Workers parse; this process opens the files, verifies and stores."""

import codecs
import contextlib
import dataclasses
import functools
import time
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from tellwise.formats.parsing import Parsed, locate, parse
from tellwise.formats.sources import MIB, Document, Source, documents
from tellwise.game.batch import HandBatch
from tellwise.game.draft import Skip, Staged
from tellwise.library.aliases import merged_but_met
from tellwise.library.backlog import Backlog
from tellwise.library.files_read import Entry, FilesRead, readers_digest
from tellwise.library.gaps import home_logs, record_gaps
from tellwise.library.manifest import ImportRun
from tellwise.library.segments import segments_in
from tellwise.library.tournaments.importing import EventImport
from tellwise.library.writer import Writer
from tellwise.parallel import Workers

TASK_BYTES = MIB
COMMIT_HANDS = 50_000
"""How many hands are held in memory before they are stored."""
EXAMPLES_KEPT = 20
_REWRITE_FACTOR = 2
_COUNTED = ("imported", "duplicates", "replaced", "completed", "updated", "other_games")


@dataclass(frozen=True, slots=True, kw_only=True)
class ImportReport:
    """What ``Library.import_paths`` did."""

    imported: int
    """Hands stored, of which ``replaced`` took the place of an earlier record."""
    duplicates: int
    """Hands that were there already, of which ``completed`` gained hole cards."""
    skipped: dict[str, int]
    """Hands and files by reason, the most frequent first."""
    replaced: int
    completed: int
    updated: int
    """Of the duplicates, those that now read differently than when their file was last imported."""
    other_games: int
    """New hands of other games, such as Omaha, of which the money is kept. They are in ``skipped`` too."""
    summaries: int
    """Tournament summaries that were read, whether or not they were there already."""
    unchanged_files: int
    """Files not read again. What they gave before is counted in ``duplicates`` and ``skipped``."""
    examples: tuple[Skip, ...]
    """The first skips of each reason."""
    undecodable_files: tuple[str, ...]
    """Histories in which some bytes, and so perhaps some names or cards, could not be decoded."""
    warnings: tuple[str, ...]
    """Sentences on merged names that play each other, and on summaries that contradict their hands."""


@dataclass(frozen=True, slots=True)
class _Place:
    """Where a document of a task comes from."""

    source: str
    file: str


class Import:
    """One run. Results are taken in the order of the sources, so the library is the same for any workers."""

    def __init__(
        self, writer: Writer, *, encoding: str, replace: bool, on_skip: Callable[[Skip], None] | None
    ) -> None:
        self._writer, self._encoding, self._replace, self._on_skip = writer, encoding, replace, on_skip
        self._files_read = FilesRead(writer.root, writer.manifest.files_read)
        self._places: deque[list[_Place]] = deque()
        self._entries: dict[str, Entry] = {}
        self._batches: list[HandBatch] = []
        self._backlog = Backlog(writer.root)
        self._counts, self._skipped = Counter[str](), Counter[str]()
        self._examples: dict[str, list[Skip]] = {}
        self._undecodable: list[str] = []
        self._home_logs: dict[str, list[Skip]] = {}
        self._earlier = writer.manifest.imports
        self._run = ImportRun(self._earlier[-1].number + 1 if self._earlier else 1, int(time.time()))
        self._events = EventImport(writer, self._run.number)

    def run(
        self, sources: Sequence[Source], workers: Workers, progress: Callable[[int, int], None] | None
    ) -> ImportReport:
        stamps = {s.name: f"{s.size} {s.modified} {self._encoding} {readers_digest()}" for s in sources}
        changed = self._pass_over_unchanged(sources, stamps)
        tasks = self._tasks(changed, progress or (lambda done, total: None))
        read = functools.partial(parse, encoding=self._encoding)
        with contextlib.closing(self._backlog):
            for parsed in workers.map(read, tasks, size=lambda task: sum(map(_size, task))):
                places = self._places.popleft()
                for place in places:
                    self._entries.setdefault(place.source, Entry(stamps[place.source]))
                self._take(parsed, places)
                del parsed  # a large file's hands would otherwise be held twice while they are stored
                if sum(map(len, self._batches)) >= COMMIT_HANDS:
                    self._store(unfinished=places[-1].source)
            if changed:
                self._store(unfinished=None)
        return ImportReport(
            **{name: self._counts[name] for name in _COUNTED},
            skipped=dict(sorted(self._skipped.items(), key=lambda item: (-item[1], item[0]))),
            unchanged_files=len(sources) - len(changed),
            examples=tuple(skip for skips in self._examples.values() for skip in skips),
            undecodable_files=tuple(self._undecodable),
            summaries=self._events.summaries,
            warnings=(*(self._warnings() if self._counts["imported"] else ()), *self._events.problems()),
        )

    def _warnings(self) -> Iterator[str]:
        manifest = self._writer.manifest
        segments = segments_in(self._writer.root, manifest, other_games=True)
        for (one, other), hand_id in merged_but_met(segments, manifest.aliases).items():
            yield f"{one.name} and {other.name} are merged, but both play in hand {hand_id}. Separate them."

    def _pass_over_unchanged(self, sources: Sequence[Source], stamps: dict[str, str]) -> list[Source]:
        known = {} if self._replace else self._files_read.unchanged(stamps)
        if self._on_skip:
            known = {name: entry for name, entry in known.items() if not entry.skipped}
        for entry in known.values():
            self._counts["duplicates"] += entry.hands
            self._skipped += entry.skipped
        return [source for source in sources if source.name not in known]

    def _tasks(
        self, sources: Sequence[Source], progress: Callable[[int, int], None]
    ) -> Iterator[list[Document | Skip]]:
        """Gather small files into tasks, and note in ``_places`` where each is from."""
        task: list[Document | Skip] = []
        size, done, total = 0, 0, sum(source.size for source in sources)

        def advance(within: int) -> None:
            progress(done + within, total)

        for source in sources:
            for item in documents(source, progress=advance):
                if not task:
                    self._places.append([])
                task.append(item)
                self._places[-1].append(
                    _Place(source.name, item.file if isinstance(item, Skip) else item.name)
                )
                size += _size(item)
                if size >= TASK_BYTES:
                    yield task
                    task, size = [], 0
            done += source.size
        if task:
            yield task

    def _take(self, parsed: Parsed, places: list[_Place]) -> None:
        from tellwise.game.verify import verify  # loading Numba now overlaps with the workers' parsing

        skips = parsed.skips
        self._events.take(parsed.events, [place.file for place in places])
        for staged in parsed.staged:
            batch, failed = verify(self._with_origin(staged, places))
            read = Counter(locate(line)[0] for line in staged.lines.tolist())
            read.subtract(locate(skip.line)[0] for skip in failed[len(staged.skips) :])
            for index, count in read.items():
                self._entries[places[index].source].hands += count
            self._batches.append(batch)
            skips += failed
        money_kept = set[int]()
        for staged in parsed.other_games:
            batch, failed = verify(self._with_origin(staged, places))
            money_kept |= set(staged.lines.tolist()) - {skip.line for skip in failed}
            self._batches.append(batch)
        for skip in sorted(skips, key=lambda skip: skip.line):
            index, line = locate(skip.line)
            self._entries[places[index].source].skipped[skip.reason] += 1
            self._note(placed := dataclasses.replace(skip, file=places[index].file, line=line))
            if placed.file in self._home_logs and skip.line not in money_kept:
                self._home_logs[placed.file].append(placed)
        self._undecodable += [places[index].file for index in parsed.undecodable]

    def _with_origin(self, staged: Staged, places: list[_Place]) -> Staged:
        files = np.array([place.file for place in places], object)
        staged.batch.texts["file"] = files[[locate(line)[0] for line in staged.lines.tolist()]]
        staged.batch.hands["import_number"] = self._run.number
        for file in home_logs(staged.batch):
            self._home_logs.setdefault(file, [])
        return staged

    def _note(self, skip: Skip) -> None:
        self._skipped[skip.reason] += 1
        if len(examples := self._examples.setdefault(skip.reason, [])) < EXAMPLES_KEPT:
            examples.append(skip)
        if self._on_skip:
            self._on_skip(skip)

    def _store(self, *, unfinished: str | None) -> None:
        """Commit the hands in memory, unless that would rewrite far more and others are still to come."""
        batch, self._batches = HandBatch.concat(self._batches), []
        times = batch.hands["time"]
        in_the_way = self._writer.hands_between(times.min(), times.max()) if len(batch) else 0
        if self._backlog.hands or (unfinished and in_the_way > _REWRITE_FACTOR * len(batch)):
            self._backlog.put(batch)
            if unfinished and in_the_way > _REWRITE_FACTOR * self._backlog.hands:
                return
            for batch in self._backlog.drain(at_once=COMMIT_HANDS):
                self._add(batch)
                self._writer.commit()
        else:
            self._add(batch)
        if self._home_logs:
            record_gaps(self._writer, self._home_logs)
            self._home_logs = {}
        if self._events.store():
            self._writer.change(imports=(*self._earlier, self._run))
        finished = {name: self._entries.pop(name) for name in list(self._entries) if name != unfinished}
        # What kept a file from being read may pass without a change to the file.
        sound = {name: entry for name, entry in finished.items() if "unreadable" not in entry.skipped}
        self._writer.commit(files_read=self._files_read.record(sound))

    def _add(self, batch: HandBatch) -> None:
        # Text that decodes as UTF-8 is almost surely that, while any bytes decode as some other encodings.
        may_rename = codecs.lookup(self._encoding).name == "utf-8"
        self._counts.update(self._writer.add(batch, replace=self._replace, may_rename=may_rename))
        if self._counts["imported"] - self._counts["replaced"] + self._counts["other_games"]:
            self._writer.change(imports=(*self._earlier, self._run))


def _size(item: Document | Skip) -> int:
    return 200 if isinstance(item, Skip) else 200 + len(item.content)
