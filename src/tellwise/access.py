"""The token that the app asks of every request, so that other accounts on the computer are kept out."""

import contextlib
import os
import secrets
import tempfile
from pathlib import Path

import platformdirs

from tellwise.errors import StorageError


def new_token() -> str:
    return secrets.token_hex(24)


def own_token() -> str:
    """Return this account's token, which is made on first use and then lasts, as bookmarks and scripts do."""
    path = platformdirs.user_data_path("tellwise", appauthor=False) / "token"
    with contextlib.suppress(OSError, ValueError):
        if (token := path.read_text(encoding="ascii").strip()).isalnum():
            return token
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        descriptor, unfinished = tempfile.mkstemp(dir=path.parent)  # which only its owner can read
        with os.fdopen(descriptor, "w", encoding="ascii") as file:
            file.write(token := new_token())
        Path(unfinished).replace(path)
    except OSError as error:
        raise StorageError(f"{path} cannot be written: {error.strerror}. Give a `token` instead.") from error
    return token
