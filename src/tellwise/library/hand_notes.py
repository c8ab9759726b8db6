"""The user's stars, tags and notes on hands. They outlast a removal, and return with the hand.

Different hands can share a site and an id, so a note also keeps a mark of its hand.
"""

import contextlib
import dataclasses
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from tellwise.errors import InputError, NotFoundError
from tellwise.files import digest
from tellwise.game.hand import Hand
from tellwise.library.duplicates import zones_apart
from tellwise.library.json_files import edited, editing, joined, read_rows, site_of, text_of, write_rows
from tellwise.library.manifest import read_manifest
from tellwise.library.segments import segments_in
from tellwise.library.selection import find_hand, rows_with_ids

HAND_NOTES = "hand-notes.json"
MAX_TAGS, MAX_TAG_LENGTH = 20, 40


@dataclass(frozen=True, slots=True)
class HandNote:
    starred: bool = False
    tags: tuple[str, ...] = ()
    note: str = ""


class _Mark(NamedTuple):
    """What tells a hand from others of its id. As with duplicates, a new reading may change one of these."""

    time: int | None
    """In microseconds of Unix time."""
    players: str
    play: str

    @classmethod
    def of(cls, hand: Hand) -> "_Mark":
        names = [seat.name for seat in hand.seats]
        play = [int(action.move) for action in hand.actions], list(map(int, hand.board))
        time = round(hand.time.timestamp() * 10**6) if hand.time else None
        return cls(time, digest(ascii(names).encode()), digest(ascii(play).encode()))

    def fits(self, other: "_Mark") -> bool:
        if self.time is None or other.time is None:
            return self[1:] == other[1:]
        agreeing = sum(mine == its for mine, its in zip(self, other, strict=True))
        return agreeing >= 2 and bool(zones_apart(abs(self.time - other.time)))


class _Entry(NamedTuple):
    site: str
    hand_id: str
    mark: _Mark | None
    """None in the notes of the second release, where an id may also end in ``~2``."""
    note: HandNote


class HandNotes:
    """The notes of a library as they are now."""

    def __init__(self, root: Path) -> None:
        self._by_id: dict[tuple[str, str], list[_Entry]] = {}
        for stored in read_rows(root / HAND_NOTES, hand_note_from_row):
            entry = _marked(root, stored) if "~" in stored.hand_id else stored
            self._by_id.setdefault((entry.site, entry.hand_id), []).append(entry)

    def __iter__(self) -> Iterator[tuple[tuple[str, str], HandNote]]:
        """Yield each note with its hand's site and id."""
        return ((key, entry.note) for key, entries in self._by_id.items() for entry in entries)

    def on(self, hand: Hand) -> HandNote | None:
        return _together(_entries_on(hand, self._by_id.get((hand.site, hand.hand_id), [])))


def write_hand_note(
    root: Path,
    hand: Hand,
    *,
    starred: bool | None = None,
    tags: str | None = None,
    note: str | None = None,
    was: str | None = None,
) -> None:
    """Change what is given. ``tags`` are separated by commas; see ``edited`` for ``was``."""
    with editing(root):
        entries = [_marked(root, entry) for entry in read_rows(root / HAND_NOTES, hand_note_from_row)]
        own = _entries_on(hand, entries)
        old = _together(own) or HandNote()
        new = HandNote(
            old.starred if starred is None else starred,
            old.tags if tags is None else read_tags(tags),
            old.note if note is None else edited(old.note, note, was),
        )
        others = [entry for entry in entries if entry not in own]
        _write(root, [*others, _Entry(hand.site, hand.hand_id, _Mark.of(hand), new)])


def mark_hand_notes(root: Path) -> None:
    """Tie the notes that have no mark to their hands, before a change can give their ids to others."""
    if all(entry.mark for entry in read_rows(root / HAND_NOTES, hand_note_from_row)):
        return
    with editing(root):
        _write(root, [_marked(root, entry) for entry in read_rows(root / HAND_NOTES, hand_note_from_row)])


def read_tags(text: str) -> tuple[str, ...]:
    """Read tags as typed: in any case, with or without a ``#``, separated by commas or semicolons."""
    words = (
        " ".join(each.lower().split()) for each in re.split("[,;#\n]", text.encode(errors="replace").decode())
    )
    tags = tuple(dict.fromkeys(filter(None, words)))
    if len(tags) > MAX_TAGS or any(len(tag) > MAX_TAG_LENGTH for tag in tags):
        raise InputError(f"A hand takes {MAX_TAGS} tags of {MAX_TAG_LENGTH} characters, separated by commas.")
    return tags


def tags_of(stored: str | list[str] | None) -> tuple[str, ...]:
    """Read the tags or labels of a row, which a user may have edited."""
    typed = [stored] if isinstance(stored, str) else stored or ()
    return tuple(dict.fromkeys(tag for each in typed for tag in read_tags(text_of(each))))


def hand_note_from_row(row: dict[str, Any]) -> _Entry:
    if row["starred"] not in (True, False):
        raise ValueError
    note, mark = HandNote(bool(row["starred"]), tags_of(row["tags"]), text_of(row["note"])), row.get("mark")
    time = mark and mark[0] and int(mark[0])
    return _Entry(site_of(row), text_of(row["hand_id"]), mark and _Mark(time, *mark[1:]), note)


def _entries_on(hand: Hand, entries: list[_Entry]) -> list[_Entry]:
    same_id = [entry for entry in entries if (entry.site, entry.hand_id) == (hand.site, hand.hand_id)]
    return [entry for entry in same_id if not entry.mark or entry.mark.fits(_Mark.of(hand))]


def _together(entries: list[_Entry]) -> HandNote | None:
    total = None
    for *_, each in entries:
        old = total or HandNote()
        tags = tuple(dict.fromkeys(old.tags + each.tags))
        total = HandNote(old.starred or each.starred, tags, joined(old.note, each.note))
    return total


def _marked(root: Path, entry: _Entry) -> _Entry:
    """A bare id was that of one hand when the note was made: of those there now, the first imported."""
    if entry.mark:
        return entry
    segments = segments_in(root, read_manifest(root))
    places = [(each, row) for each in segments for row in rows_with_ids(each, [entry[:2]]).tolist()]
    with contextlib.suppress(NotFoundError):
        places = places or [find_hand(segments, entry.hand_id, entry.site)]
        loaded = [(segment.load(), row) for segment, row in places]
        batch, row = min(loaded, key=lambda place: place[0].hands["import_number"][place[1]])
        return entry._replace(hand_id=batch[row].hand_id, mark=_Mark.of(batch[row]))
    return entry


def _write(root: Path, entries: list[_Entry]) -> None:
    rows = [
        {"site": site, "hand_id": hand_id, **dataclasses.asdict(note), "mark": mark}
        for site, hand_id, mark, note in sorted(entries, key=lambda entry: entry[:2])
        if note != HandNote()
    ]
    write_rows(root / HAND_NOTES, rows)
