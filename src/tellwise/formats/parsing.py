"""The share of an import that workers do: decode documents, read them, and pack the drafts in columns."""

import dataclasses
import gc
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from tellwise.formats.events import EventCollector, EventDraft, EventFact, Summary
from tellwise.formats.readers import decode, read_text
from tellwise.formats.skips import OtherGame
from tellwise.formats.sources import Document
from tellwise.formats.unread import has_unread
from tellwise.game.draft import Draft, Skip, Staged, stage

_DRAFTS_AT_ONCE = 2000
_LINE_BITS = 32


@dataclass(frozen=True, slots=True, eq=False)
class Parsed:
    """The hands of several documents. Each line number also tells its document: see ``locate``."""

    staged: list[Staged]
    other_games: list[Staged]
    """Hands of Omaha and the like, whose money counts. Each is in ``skips`` too, as not hold'em."""
    events: list[EventFact]
    """What the hands and the summaries say about tournaments."""
    skips: list[Skip]
    undecodable: list[int]
    """The documents with bytes that are not of their encoding."""


def locate(line: int) -> tuple[int, int]:
    """Split a line number of ``Parsed`` into the document's index and its own line."""
    return divmod(line, 1 << _LINE_BITS)


def parse(documents: Sequence[Document | Skip], *, encoding: str) -> Parsed:
    """Read documents together, since packing costs as much for one hand as for dozens."""
    parsed = Parsed([], [], [], [], [])
    drafts = _drafts(documents, encoding, parsed)
    collecting = gc.isenabled()
    gc.disable()  # drafts hold no cycles, and looking for some costs a quarter of the time
    try:
        while some := list(islice(drafts, _DRAFTS_AT_ONCE)):
            if holdem := [draft for draft in some if not draft.variant]:
                parsed.staged.append(stage(holdem))
            if len(holdem) < len(some):
                parsed.other_games.append(stage(draft for draft in some if draft.variant))
    finally:
        if collecting:
            gc.enable()
    return parsed


def _drafts(documents: Sequence[Document | Skip], encoding: str, parsed: Parsed) -> Iterator[Draft]:
    for index, document in enumerate(documents):
        offset = index << _LINE_BITS
        if isinstance(document, Skip):
            parsed.skips.append(dataclasses.replace(document, line=offset))
            continue
        text, recognised = decode(document.content, encoding=encoding), True
        events = EventCollector()
        for item in read_text(text, file_name=document.name):
            if isinstance(item, Summary):
                parsed.events.append(dataclasses.replace(item.fact, line=offset + item.line))
            elif isinstance(item, Skip):
                recognised = item.reason != "unknown_format"
                parsed.skips.append(
                    Skip(item.reason, item.detail, line=offset + item.line, hand_id=item.hand_id)
                )
            if isinstance(draft := item.draft if isinstance(item, OtherGame) else item, Draft):
                draft.line += offset
                if isinstance(draft, EventDraft) and draft.tournament_id:
                    events.add(draft)
                yield draft
        parsed.events.extend(dataclasses.replace(fact, line=offset) for fact in events)
        if recognised and has_unread(text):
            parsed.undecodable.append(index)
