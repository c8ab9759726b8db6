"""The share of an import that concerns tournaments."""

from collections.abc import Iterator, Sequence

import polars as pl

from tellwise.formats.events import EventFact
from tellwise.formats.parsing import locate
from tellwise.library.tournaments.events import EventKey, read_events, results_of
from tellwise.library.tournaments.facts import add_facts, fact_rows
from tellwise.library.writer import Writer


class EventImport:
    """Holds the facts that have been read until the import stores them with its hands."""

    def __init__(self, writer: Writer, import_number: int) -> None:
        self._writer, self._import_number = writer, import_number
        self._pending: list[pl.DataFrame] = []
        self._touched: set[EventKey] = set()
        self.summaries = 0

    def take(self, facts: Sequence[EventFact], files: Sequence[str]) -> None:
        """Note the facts of one task, whose documents are ``files``."""
        if facts:
            origins = [files[locate(fact.line)[0]] for fact in facts]
            self._pending.append(fact_rows(facts, origins, self._import_number))
            self._touched |= {(fact.site, fact.tournament_id) for fact in facts}
            self.summaries += sum(fact.source == "summary" for fact in facts)

    def store(self) -> bool:
        """Put the facts into the writer's next commit. Return whether any was new."""
        pending, self._pending = self._pending, []
        return bool(pending) and add_facts(self._writer, pl.concat(pending))

    def problems(self) -> Iterator[str]:
        """Say where the records of the events that this import touched contradict each other."""
        if self._touched:
            events = read_events(self._writer.root, self._writer.manifest, only=self._touched)
            for result in results_of([event for event in events.values() if event.summaries]):
                yield from (f"Tournament {result.tournament_id}: {problem}" for problem in result.problems)
