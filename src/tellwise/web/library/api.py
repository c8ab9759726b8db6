"""The JSON API on the library itself: notes on hands, merging, removing and backing up."""

import tempfile
from collections.abc import Iterator
from datetime import UTC, datetime
from http import HTTPStatus
from typing import Annotated

from fastapi import Body, Query
from fastapi.responses import StreamingResponse
from pydantic import Field

from tellwise.library.backup import write_backup
from tellwise.library.hand_notes import HandNote, HandNotes, write_hand_note
from tellwise.library.removal import Removal, Removed, StoredImport, count_removable, remove, stored_imports
from tellwise.web.api import new_router
from tellwise.web.queries import FilterQuery
from tellwise.web.rendering import attachment
from tellwise.web.workspace import Work

router = new_router()

_CHUNK_BYTES = 2**20


class RemovalQuery(FilterQuery):
    file: str = ""
    """The name or path of a file, folder or archive that was imported."""
    import_number: int | None = Field(default=None, ge=0, lt=2**31)
    expected: int | None = None
    """Nothing is removed unless it is just so many hands."""

    def removal(self) -> Removal:
        return Removal(where=self.where(), file=self.file.strip(), import_number=self.import_number)


RemovalParams = Annotated[RemovalQuery, Query()]


@router.get("/hand/note")
def get_hand_note(work: Work, id: str, site: str | None = None) -> HandNote:  # noqa: A002
    """Your star, tags and note on a hand."""
    return HandNotes(work.library.path).on(work.hand(id, site).hand) or HandNote()


@router.put("/hand/note", status_code=HTTPStatus.NO_CONTENT)
def put_hand_note(
    work: Work,
    id: str,  # noqa: A002
    site: str | None = None,
    starred: Annotated[bool | None, Body()] = None,
    tags: Annotated[str | list[str] | None, Body()] = None,
    note: Annotated[str | None, Body()] = None,
    was: Annotated[str | None, Body()] = None,
) -> None:
    """Change those that are given. If the note no longer is as it `was`, both texts are kept."""
    typed = ",".join(tags) if isinstance(tags, list) else tags
    hand = work.hand(id, site).hand
    write_hand_note(work.library.path, hand, starred=starred, tags=typed, note=note, was=was)


@router.post("/aliases", status_code=HTTPStatus.NO_CONTENT)
def accept_merges(work: Work) -> None:
    """Merge all the names that are likely to be one person."""
    library = work.unless_importing()
    for group in library.likely_aliases():
        library.merge_players(*group)


@router.get("/imports")
def get_imports(work: Work) -> list[StoredImport]:
    """The imports of which hands are stored, the latest first."""
    return work.kept("imports", lambda: stored_imports(work.library.path))


@router.get("/removal")
def get_removal(work: Work, query: RemovalParams) -> Removed:
    """What a removal would take out."""
    return count_removable(work.library.path, query.removal())


@router.post("/removal")
def remove_hands(work: Work, query: RemovalParams) -> Removed:
    """Take that out. Notes and aliases stay."""
    return remove(work.unless_importing().path, query.removal(), expected=query.expected)


@router.get("/backup", response_class=StreamingResponse)
def get_backup(work: Work) -> StreamingResponse:
    """The library as a zip file."""

    def chunks() -> Iterator[bytes]:
        with tempfile.TemporaryFile() as file:
            write_backup(work.library.path, file)
            file.seek(0)
            yield b""
            yield from iter(lambda: file.read(_CHUNK_BYTES), b"")

    next(content := chunks())  # damage must be an error, not a download that stops half way
    name = f"tellwise-backup-{datetime.now(UTC).astimezone():%Y-%m-%d}.zip"
    return StreamingResponse(content, media_type="application/zip", headers=attachment(name))
