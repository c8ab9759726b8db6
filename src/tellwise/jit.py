"""Compiling hot loops with Numba, cached in the user's cache folder."""

import functools
import hashlib
import logging
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, overload

import numba
import numpy as np
import platformdirs
from numba.core import event

from tellwise.kernel_cache import keep_on_disk
from tellwise.kernel_compiler import Kernel

Function = TypeVar("Function", bound=Callable[..., Any])

# Numba compiles a kernel again for each width of integer that is passed to it.
# In a kernel these casts make such arguments alike.
as_int: Callable[[Any], int] = np.int64  # type: ignore[assignment]
as_bool: Callable[[Any], bool] = np.bool_  # type: ignore[assignment]

_ROOT = Path(__file__).parent.parent
_IMPORT = re.compile(rb"^from (tellwise[\w.]*) import (\w*)", re.MULTILINE)
CACHE = Path(
    os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_path("tellwise", appauthor=False) / "kernels"
)


@functools.cache
def source_digest(module: str) -> str:
    """Hash a module and all of Tellwise that it imports: Numba alone misses an edit to a callee's file."""
    path = _ROOT.joinpath(*module.split(".")).with_suffix(".py")
    if not path.is_file() or module == keep_on_disk.__module__:  # where code is kept does not change it
        return ""
    source = path.read_bytes()
    imported = (
        source_digest(parent.decode()) or source_digest(f"{parent.decode()}.{name.decode()}")
        for parent, name in _IMPORT.findall(source)
    )
    return hashlib.sha256(source + "".join(imported).encode()).hexdigest()[:16]


@overload
def kernel(function: Function, /) -> Function: ...
@overload
def kernel(**options: Any) -> Callable[[Function], Function]: ...
def kernel(function: Any = None, /, **options: Any) -> Any:
    """Compile a function on first use, as ``@kernel`` or ``@kernel(fastmath=True)``.

    Kernels release the GIL, divide by zero as NumPy does, and do not check bounds.
    """
    if function is None:
        return functools.partial(kernel, **options)
    if numba.config.DISABLE_JIT:
        return function
    dispatcher = Kernel(function, {"nopython": True, "nogil": True, "error_model": "numpy", **options})
    digest = source_digest(function.__module__)
    try:
        keep_on_disk(dispatcher, folder=CACHE / digest, stamp=digest)
        keep_on_disk(dispatcher.callee, folder=CACHE / digest, stamp=digest, suffix="-callee")
    except RuntimeError:
        _notice.outlook = "No cache folder can be written, so every run does: set NUMBA_CACHE_DIR to one."
    return dispatcher


class _FirstRunNotice(event.Listener):
    told = False
    outlook = "Later runs skip this step."

    def on_start(self, started: Any) -> None:
        if not self.told and started.data["dispatcher"].py_func.__module__.startswith("tellwise."):
            self.told = True
            logging.getLogger("tellwise").info("Compiling for this machine. %s", self.outlook)

    def on_end(self, ended: Any) -> None:
        pass


_notice = _FirstRunNotice()
event.register("numba:compile", _notice)
