"""Keeping compiled kernels on disk, where several processes write at once and files get damaged.

Numba's own cache hands whatever it reads to LLVM, which aborts the process on a wrong byte. It also numbers
a kernel's files through one index, so two processes can give the same number to different signatures.
"""

import contextlib
import hashlib
import os
import pickle
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import filelock
import numba
from numba.core import caching, serialize
from numba.core.compiler_lock import global_compiler_lock
from numba.core.runtime import rtsys

_CHECKSUM_BYTES = 32
_PATIENCE = 180
"""Seconds to wait for another process that is compiling the same kernel."""


def keep_on_disk(dispatcher: Any, *, folder: Path, stamp: str, suffix: str = "") -> None:
    """Cache what a dispatcher compiles, for as long as ``stamp`` stays; without one, while its file does.

    The ``suffix`` keeps apart the files of two dispatchers of one function.
    Raises ``RuntimeError`` if neither ``folder`` nor any of Numba's own can be written.
    """
    # Numba reads the folder once, while it makes the cache.
    before, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        cache: Any = _Cache(dispatcher.py_func)
    finally:
        numba.config.CACHE_DIR = before
    # A stamp says all about the source, so copies of it in other places share what is compiled.
    place = Path(cache.cache_path)
    stem = (folder if stamp and folder in place.parents else place) / (cache._impl.filename_base + suffix)
    entries = _Entries(stem, stamp or cache._impl.locator.get_source_stamp())
    cache._cache_file, dispatcher._cache = entries, cache
    load_or_compile = dispatcher.compile

    def in_turn(signature: Any) -> Any:
        with global_compiler_lock, entries.turn(cache._index_key(signature, dispatcher.targetctx.codegen())):
            return load_or_compile(signature)

    dispatcher.compile = in_turn


class _Cache(caching.FunctionCache):
    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """Numba would first import its whole compiler, which takes longer than many a command."""
        rtsys.initialize(target_context)
        return self._load_overload(sig, target_context)


class _Entries:
    """Stands in for Numba's index and data files: one file for each signature, behind its checksum."""

    def __init__(self, stem: Path, stamp: object) -> None:
        self._stem, self._stamp = stem, (stamp, numba.__version__, sys.version)
        self._lock: filelock.BaseFileLock | None = None

    def load(self, key: Any) -> Any:
        """Return None if there is no sound entry, and Numba compiles one."""
        with contextlib.suppress(OSError, ImportError):  # an entry names its module, which may have moved
            content = self._path(key).read_bytes()
            checksum, pickled = content[:_CHECKSUM_BYTES], content[_CHECKSUM_BYTES:]
            if checksum == hashlib.sha256(pickled).digest():
                return pickle.loads(pickled)
        return None

    def save(self, key: Any, compiled: Any) -> None:
        pickled, path = serialize.dumps(compiled), self._path(key)
        unfinished = path.with_suffix(f".{os.getpid()}")
        with contextlib.suppress(OSError):  # a full disk costs the next run its time, and no more
            try:
                unfinished.write_bytes(hashlib.sha256(pickled).digest() + pickled)
                unfinished.replace(path)
            finally:
                unfinished.unlink(missing_ok=True)

    @contextlib.contextmanager
    def turn(self, key: Any) -> Iterator[None]:
        """Let one process at a time compile a missing entry, so that the others only load it.

        Callers are locked before their callees, so no two processes wait for each other.
        """
        with contextlib.ExitStack() as held:
            with contextlib.suppress(OSError, NotImplementedError):  # a timeout, or a drive without locks
                if not self._path(key).exists():
                    self._lock = self._lock or filelock.FileLock(f"{self._stem}.lock", timeout=_PATIENCE)
                    held.enter_context(self._lock)
            yield

    def _path(self, key: Any) -> Path:
        arguments, *build = key
        about = repr(([*map(str, getattr(arguments, "args", arguments))], build, self._stamp))
        return Path(f"{self._stem}.{hashlib.sha256(about.encode()).hexdigest()[:16]}.nbc")
