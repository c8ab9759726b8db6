"""``tellwise shortcut``"""

import re
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import platformdirs
import typer

from tellwise.cli import terminal
from tellwise.files import write_whole


def run(
    ctx: typer.Context,
    serve: Annotated[bool, typer.Option("--serve", help="Then open the app.")] = False,
    as_json: terminal.JsonFlag = False,
) -> None:
    """Make a shortcut that opens the app: on the desktop, or on Linux in the menu of applications."""
    library = terminal.open_library(ctx)
    # Without -P, a folder beside the shortcut could be taken for a package.
    command = [sys.executable, "-P", "-m", "tellwise", "--library", str(library.path), "serve"]
    path, text = shortcut_for(sys.platform, command)
    write_whole(path, text.encode(errors="surrogateescape"))
    path.chmod(0o755)
    if as_json:
        terminal.print_json({"path": str(path)})
    else:
        place = "in your menu of applications" if path.suffix == ".desktop" else "on your desktop"
        terminal.say(f"From now on, open Tellwise with its shortcut {place} ({path}).")
    if serve:
        from tellwise.cli.serve import launch

        launch(library, browser=not as_json)


def shortcut_for(platform: str, command: Sequence[str]) -> tuple[Path, str]:
    """Return the place and the text of a file that runs a command in a window, which ends it when closed."""
    if platform == "win32":
        line = " ".join(f'"{word}"' for word in command).replace("%", "%%")
        # The user's name is where most letters beyond ASCII come from.
        line = line.replace(f'"{Path.home()}\\', '"%USERPROFILE%\\')
        # Code page 65001 is UTF-8, in which the next lines are read. The pause keeps an error in sight.
        lines = ("@echo off", "chcp 65001 >nul", "title Tellwise", line, "if errorlevel 1 pause", "")
        return platformdirs.user_desktop_path() / "Tellwise.cmd", "\r\n".join(lines)
    if platform == "darwin":
        return (
            platformdirs.user_desktop_path() / "Tellwise.command",
            f"#!/bin/sh\nexec {shlex.join(command)}\n",
        )
    lines = (
        "[Desktop Entry]",
        "Type=Application",
        "Name=Tellwise",
        "Comment=Study your poker opponents",
        f"Exec={' '.join(map(_desktop_word, command))}",
        "Terminal=true\n",
    )
    return platformdirs.user_data_path() / "applications" / "tellwise.desktop", "\n".join(lines)


def _desktop_word(word: str) -> str:
    """A desktop entry is unescaped twice: as a value, then as a command line."""
    quoted = re.sub(r'["`$\\]', r"\\\g<0>", word)
    return '"' + quoted.replace("\\", "\\\\").replace("%", "%%") + '"'
