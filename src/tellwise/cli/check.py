"""``tellwise check``"""

import dataclasses
from typing import Annotated

import typer

from tellwise.cli import terminal
from tellwise.errors import NotFoundError


def run(
    ctx: typer.Context,
    repair: Annotated[
        bool, typer.Option("--repair", help="Set damaged files aside, and go on with what is sound.")
    ] = False,
    as_json: terminal.JsonFlag = False,
) -> None:
    """Verify the library's files. The exit status is 1 if any is damaged."""
    library = terminal.open_library(ctx)
    if not library.path.is_dir():
        raise NotFoundError(f"There is no library at {library.path}. Importing hands makes one.")
    with terminal.progress("Checking") as progress:
        report = library.check(repair=repair, progress=progress)
    sound = report.repaired or not report.problems
    if as_json:
        terminal.print_json({"ok": sound} | dataclasses.asdict(report))
    else:
        for problem in report.problems:
            terminal.say(problem, style="red")
        if report.repaired:
            outcome = "but not all could be saved" if report.lost else "and nothing was lost"
            terminal.say(f"The library {library.path} is repaired, {outcome}. Hands: {report.hands:,}.")
            for sentence in report.lost:
                terminal.say(sentence, style="yellow")
        elif sound and not report.parts:
            terminal.say(f"The folder {library.path} holds no hands.")
        elif sound:
            terminal.say(f"The library {library.path} is sound. Hands: {report.hands:,}.")
        else:
            terminal.say("Restore these files from a backup, or run `tellwise check --repair`.")
    if not sound:
        raise typer.Exit(1)
