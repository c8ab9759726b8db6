"""Microsoft's C++ runtime, which Numba, JAX and LightGBM need and a clean Windows lacks."""

import importlib.util
import os
from pathlib import Path

_RUNTIME = ("msvcp140.dll", "vcomp140.dll")


def lend_runtime() -> None:
    """Where Windows has none, let every library find the copy that scikit-learn's wheel brings."""
    system = Path(os.environ.get("SYSTEMROOT", r"C:\Windows"), "System32")
    if all((system / name).exists() for name in _RUNTIME):
        return
    spec = importlib.util.find_spec("sklearn")  # importing it would take a second
    if spec and spec.origin and (folder := Path(spec.origin).with_name(".libs")).is_dir():
        os.add_dll_directory(str(folder))  # type: ignore[attr-defined, unused-ignore]
