"""Writing a file so that it is whole or absent, whenever the process or the machine stops."""

import contextlib
import errno
import hashlib
import os
import re
import secrets
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, TypeVar

from tellwise.errors import StorageError

Result = TypeVar("Result")


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:20]


@contextlib.contextmanager
def replacing(path: Path, *, durable: bool = True) -> Iterator[IO[bytes]]:
    """Open a file that takes the place of ``path`` once the block ends well.

    If ``durable``, it is on the disk by then, and not only in the system's memory. What a killed attempt at
    the same path left behind is removed; so of two attempts at one time, the earlier may fail.
    """
    try:
        path = Path(os.path.expanduser(path))  # noqa: PTH111  (Path's own raises for a file named ~x)
        if path.exists() and not path.is_file():  # a device or a pipe is to be written to, not replaced
            with path.open("wb") as file:
                yield file
            return
        path = path.resolve()
        path.parent.mkdir(parents=True, exist_ok=True)
        with _unfinished(path) as unfinished:
            with unfinished.open("wb") as file:
                yield file
                if durable:
                    file.flush()
                    _sync(file.fileno())
            patiently(lambda: unfinished.replace(path))
        if durable:
            _sync_folder(path.parent)
    except OSError as error:
        raise StorageError(f"{path} cannot be written: {error.strerror or error}.") from error


@contextlib.contextmanager
def _unfinished(path: Path) -> Iterator[Path]:
    """Give a new name beside ``path``. No file of this or any earlier such name outlasts the block."""
    earlier = re.compile(rf"{re.escape(path.name)}\.[0-9a-f]{{8}}\.tmp")
    with contextlib.suppress(OSError):
        for name in filter(earlier.fullmatch, os.listdir(path.parent)):  # noqa: PTH208  (Paths are slow to make)
            path.with_name(name).unlink()
    unfinished = path.with_name(f"{path.name}.{secrets.token_hex(4)}.tmp")
    try:
        yield unfinished
    finally:
        with contextlib.suppress(OSError):
            unfinished.unlink()


def write_whole(path: Path, content: bytes, *, durable: bool = True) -> None:
    with replacing(path, durable=durable) as file:
        file.write(content)


def patiently(attempt: Callable[[], Result]) -> Result:
    """Try for a second: Windows denies access to a file while another process reads or replaces it."""
    for _ in range(20):
        try:
            return attempt()
        except PermissionError:
            time.sleep(0.05)
    return attempt()


def _sync_folder(folder: Path) -> None:
    with contextlib.suppress(OSError):  # Windows and some network drives cannot open a folder
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            _sync(descriptor)
        finally:
            os.close(descriptor)


def _sync(descriptor: int) -> None:
    os.fsync(descriptor)
    if sys.platform == "darwin":  # there fsync leaves the data in the drive's own cache
        import fcntl

        try:
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
        except OSError as error:
            if error.errno not in (errno.ENOTSUP, errno.ENOTTY, errno.EINVAL):  # as on a network drive
                raise
