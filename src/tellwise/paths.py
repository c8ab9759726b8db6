"""Paths as people type them."""

import os
from pathlib import Path


def user_path(given: str | os.PathLike[str]) -> Path:
    """Expand ``~`` and ``~user``. Where there is no such user, the name is a file's, as in a shell."""
    return Path(os.path.expanduser(given))  # noqa: PTH111  (Path's own method raises there)
