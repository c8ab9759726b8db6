"""From paths to documents: files, folders and archives, within limits. Nothing is ever unpacked to disk."""

import bz2
import gzip
import io
import lzma
import os
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from tellwise.errors import InputError
from tellwise.formats.irc import month_of
from tellwise.game.draft import Skip
from tellwise.paths import user_path

MIB = 2**20
MAX_FILE_BYTES = 512 * MIB
MAX_NESTING = 4
"""Archives within archives. A ``.tar.gz`` is one level."""
MAX_EXPANSION = 100
"""An archive may unpack to this many times its size, or to ``FREE_EXPANSION`` if that is more."""
FREE_EXPANSION = 256 * MIB

_HEAD_BYTES = 512
_MEMBER_BYTES = 2048
"""What a member counts beyond its content, which bounds the number of empty ones."""
_COMPRESSIONS: dict[bytes, Callable[[Any], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ\x00": lzma.open,
}
_ZIP_MARKS = (b"PK\x03\x04", b"PK\x05\x06")
_OFFICE = "This is a workbook or a word processor's document. Save it as CSV or as plain text."
_OFFICE_MEMBERS = {"[Content_Types].xml", "META-INF/manifest.xml"}
_FOREIGN = {
    b"Rar!\x1a": "This is a RAR archive. Unpack it first.",
    b"7z\xbc\xaf": "This is a 7-Zip archive. Unpack it first.",
    b"\x28\xb5\x2f\xfd": "This is a Zstandard archive. Unpack it first.",
    b"{\\rtf": "This is rich text (RTF). Save it as plain text.",
    b"\xd0\xcf\x11\xe0": _OFFICE,
}
_ARCHIVE_ERRORS = (tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError)
_DAMAGE = (OSError, EOFError, RuntimeError, ValueError, *_ARCHIVE_ERRORS)


@dataclass(frozen=True, slots=True)
class Source:
    """What is read as a whole, or not at all if unchanged: a file, or the files of an IRC month."""

    name: str
    files: tuple[Path, ...]
    size: int
    modified: int
    """In nanoseconds."""


@dataclass(frozen=True, slots=True)
class Document:
    name: str
    """The path; within an archive, the archive's and then the member's."""
    content: bytes


class _PastLimitError(Exception):
    pass


def find_sources(paths: Iterable[str | os.PathLike[str]], *, leave_out: Path | None = None) -> list[Source]:
    """List each source once, in a fixed order. Folders are searched in full, but for ``leave_out``."""
    files: dict[Path, None] = {}
    for given in paths:
        files.update(dict.fromkeys(_files(user_path(given), leave_out and leave_out.resolve())))
    groups: dict[str, list[Path]] = {}
    for file in files:
        groups.setdefault(month_of(str(file)) or str(file), []).append(file)
    return [_source(name, group) for name, group in groups.items()]


def _files(path: Path, leave_out: Path | None) -> list[Path]:
    if not path.exists():
        # The shells of Windows leave wildcards to the program.
        start = Path(path.anchor)
        # Two stars go through folders only where they stand alone. Within a name they mean what one does.
        parts = (
            part if part == "**" else re.sub(r"\*+", "*", part) for part in path.relative_to(start).parts
        )
        matches = sorted(start.glob("/".join(parts))) if set("*?") & set(str(path)) else []
        if not matches:
            raise InputError(f"There is no file or folder {path}.")
        return [file for match in matches if match.exists() for file in _files(match, leave_out)]
    if not path.is_dir():
        return [path.resolve() if path.is_file() else path]
    found: list[Path] = []
    seen = {leave_out}
    # A folder that cannot be listed is kept as a file: opening it then gives the skip that says why.
    walk = os.walk(path.resolve(), onerror=lambda error: found.append(Path(error.filename)), followlinks=True)
    for folder, subfolders, names in walk:
        if (real := Path(folder).resolve()) in seen:
            subfolders.clear()
            continue
        seen.add(real)
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        files = (real / name for name in sorted(names) if not _is_clutter(name))
        found += [file for file in files if file.is_file()]
    return found or [path.resolve()]


def _is_clutter(name: str) -> bool:
    """Whether this is a file that an operating system leaves about."""
    base = name.rpartition("/")[2]
    return base.startswith("._") or base.lower() in (".ds_store", "thumbs.db", "desktop.ini")


def _source(name: str, files: list[Path]) -> Source:
    stats = [file.stat() for file in files]
    return Source(name, tuple(files), sum(s.st_size for s in stats), max(s.st_mtime_ns for s in stats))


def documents(
    source: Source, *, progress: Callable[[int], None] = lambda done: None
) -> Iterator[Document | Skip]:
    """Yield the content of each file that the source holds, or why it cannot be had. Never nothing.

    ``progress`` is told how far into the file on disk it has read.
    """
    unpacker = _Unpacker(max(FREE_EXPANSION, MAX_EXPANSION * source.size), progress)
    found = _join_months(item for file in source.files for item in unpacker.from_disk(file))
    yield next(found, Skip("no_hands", "There are no files in it.", source.name))
    yield from found


def _join_months(items: Iterable[Document | Skip]) -> Iterator[Document | Skip]:
    """Make one document of the files of each IRC month, its table of hands first."""
    files: list[Document] = []
    for item in items:
        if isinstance(item, Skip) or (month := month_of(item.name)) is None:
            yield item
            continue
        if files and month_of(files[0].name) != month:
            yield _month(files)
            files = []
        files.append(item)
    if files:
        yield _month(files)


def _month(files: list[Document]) -> Document:
    files = sorted(files, key=lambda file: (not file.name.endswith("hdb"), file.name))
    return Document(files[0].name, b"\n".join(file.content for file in files))


class _Unpacker:
    """Opens one source, and counts what it unpacks to."""

    def __init__(self, allowance: int, progress: Callable[[int], None]) -> None:
        self.progress = progress
        self.allowance = allowance
        self.spent = 0

    def spend(self, size: int) -> None:
        self.spent += size
        if self.spent > self.allowance:
            raise _PastLimitError(f"It unpacks to over {self.allowance // MIB:,} MiB. Unpack it yourself.")

    def from_disk(self, path: Path) -> Iterator[Document | Skip]:
        try:
            if path.is_dir():
                os.scandir(path).close()
                return
            with path.open("rb") as stream:
                for item in self._open(str(path), stream, os.fstat(stream.fileno()).st_size, 0):
                    self.progress(stream.tell() if stream.seekable() else 0)
                    yield item
        except _PastLimitError as error:
            yield Skip("past_limit", str(error), str(path))
        except OSError as error:
            yield Skip("unreadable", f"It cannot be opened: {error.strerror}.", str(path))

    def _open(self, name: str, stream: IO[bytes], size: int, depth: int) -> Iterator[Document | Skip]:
        """Tell what a stream is from its first bytes, and unpack or read it."""
        try:
            head, stream = _peek(stream, rewind=depth == 0 and stream.seekable())
            if decompress := _by_mark(_COMPRESSIONS, head):
                head, stream = _peek(io.BufferedReader(_Stream(b"", decompress(stream), self.spend)))
            is_tar, is_zip = _is_tar(head), head.startswith(_ZIP_MARKS)
            still_packed = _by_mark(_COMPRESSIONS, head)
            if (is_tar or is_zip or still_packed) and depth >= MAX_NESTING:
                yield Skip("past_limit", f"Archives may be nested {MAX_NESTING} deep.", name)
            elif still_packed:
                yield from self._open(name, stream, size, depth + 1)
            elif is_tar:
                yield from self._tar(name, stream, depth + 1)
            elif is_zip and stream.seekable():
                yield from self._zip(name, stream, depth + 1)
            elif advice := _by_mark(_FOREIGN, head):
                yield Skip("unknown_format", advice, name)
            elif not is_zip and b"\0\0\0\0" in head:
                yield Skip("unknown_format", "This is not a text file.", name)
            elif (content := _read_all(stream, size)) is None:
                yield Skip("past_limit", f"A file may hold {MAX_FILE_BYTES // MIB} MiB. Split it.", name)
            elif is_zip:
                yield from self._zip(name, io.BytesIO(content), depth + 1)
            else:
                yield Document(name, content)
        except _DAMAGE as error:
            yield Skip("unreadable", f"It is damaged or cut short ({error}).", name)

    def _tar(self, name: str, stream: IO[bytes], depth: int) -> Iterator[Document | Skip]:
        with tarfile.open(fileobj=stream, mode="r|", errors="replace", bufsize=2**16) as archive:
            for member in archive:
                self.spend(_MEMBER_BYTES)
                if member.isfile() and not _is_clutter(member.name):
                    if member.issparse() or self.spent + member.size > self.allowance:
                        self.spend(member.size)
                    if content := archive.extractfile(member):
                        yield from self._open(f"{name}/{member.name}", content, member.size, depth)

    def _zip(self, name: str, stream: IO[bytes], depth: int) -> Iterator[Document | Skip]:
        with zipfile.ZipFile(stream) as archive:
            if _OFFICE_MEMBERS.intersection(archive.namelist()):
                yield Skip("unknown_format", _OFFICE, name)
                return
            for member in sorted(archive.infolist(), key=lambda member: member.filename):
                if member.is_dir() or _is_clutter(member.filename):
                    continue
                self.spend(_MEMBER_BYTES + member.file_size)
                inner = f"{name}/{member.filename}"
                if member.flag_bits & 1:
                    yield Skip("unreadable", "It is locked with a password. Unpack it first.", inner)
                    continue
                with archive.open(member) as content:
                    yield from self._open(inner, content, member.file_size, depth)


def _by_mark(table: dict[bytes, Any], head: bytes) -> Any:
    return next((value for mark, value in table.items() if head.startswith(mark)), None)


def _is_tar(head: bytes) -> bool:
    """Tar files from before POSIX have no mark, but every header has a checksum."""
    try:
        return b"\0" in head and bool(tarfile.TarInfo.frombuf(head, "utf-8", "replace"))
    except tarfile.HeaderError:
        return False


def _read_all(stream: IO[bytes], stated_size: int) -> bytes | None:
    """Return the rest of the stream, or None if it is past the limit for a file."""
    content = io.BytesIO()
    while max(stated_size, content.tell()) <= MAX_FILE_BYTES:
        if not content.write(stream.read(MIB)):
            return content.getvalue()
    return None


def _peek(stream: IO[bytes], *, rewind: bool = False) -> tuple[bytes, IO[bytes]]:
    """Return the first bytes, and a stream that still begins with them."""
    head = stream.read(_HEAD_BYTES)
    if rewind:
        stream.seek(0)
        return head, stream
    return head, io.BufferedReader(_Stream(head, stream, lambda size: None))


class _Stream(io.RawIOBase):
    """Gives ``head`` and then ``rest``, and reports each amount that it takes from ``rest``."""

    def __init__(self, head: bytes, rest: IO[bytes], report: Callable[[int], None]) -> None:
        self._head, self._rest, self._report = io.BytesIO(head), rest, report

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if not (size := self._head.readinto(buffer)):
            self._report(size := self._rest.readinto(buffer))  # type: ignore[attr-defined]
        return size
