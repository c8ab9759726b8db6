"""``tellwise import``"""

import dataclasses
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tellwise.cli import terminal

if TYPE_CHECKING:
    from tellwise.game.draft import Skip
    from tellwise.library.importer import ImportReport


def run(
    ctx: typer.Context,
    paths: Annotated[
        list[Path],
        typer.Argument(metavar="PATH", readable=False, help="Files, folders, and zip or tar archives."),
    ],
    replace: Annotated[
        bool, typer.Option("--replace", help="Read every file again, and replace the stored hands.")
    ] = False,
    list_skips: Annotated[bool, typer.Option("--list-skips", help="List every skipped hand.")] = False,
    encoding: Annotated[str, typer.Option(help="Of files without a byte order mark.")] = "utf-8",
    jobs: terminal.Jobs = None,
    scheduler: terminal.Scheduler = None,
    as_json: terminal.JsonFlag = False,
) -> None:
    """Add hand histories to the library. The format is told from the content."""
    library = terminal.open_library(ctx)
    skips: list[Skip] = []
    with terminal.progress("Importing") as progress:
        report = library.import_paths(
            paths,
            encoding=encoding,
            replace=replace,
            jobs=jobs,
            scheduler=scheduler,
            on_skip=skips.append if list_skips else None,
            progress=progress,
        )
    if report.undecodable_files:
        terminal.note(
            f"{_count(len(report.undecodable_files), 'file')} had bytes that are not {encoding}, first "
            f"{report.undecodable_files[0]}. In a name, each stands as its code, like ‹E9›. To mend them, "
            "import again with the right --encoding, such as cp1252.",
            style="yellow",
        )
    for warning in report.warnings:
        terminal.note(warning, style="yellow")
    if as_json:
        listed = {"skips": [dataclasses.asdict(skip) for skip in skips]} if list_skips else {}
        terminal.print_json(dataclasses.asdict(report) | listed)
        return
    for skip in skips:
        terminal.say(f"{skip.reason}: {_describe(skip)}")
    _summarise(report, with_examples=not list_skips)
    terminal.say(f"The library {library.path} holds {_count(len(library), 'hand')}.")
    if report.imported:
        terminal.say("Next: tellwise serve opens the app. Or try tellwise results, or tellwise players.")


def _summarise(report: "ImportReport", *, with_examples: bool) -> None:
    from tellwise.report.import_words import import_headline

    headline = import_headline(report.imported - report.replaced, report.replaced, report.summaries)
    replaced = f" Replaced: {report.replaced:,}." if report.replaced else ""
    completed = f" ({report.completed:,} gained hole cards)" if report.completed else ""
    completed += f" ({report.updated:,} were brought up to date)" if report.updated else ""
    terminal.say(
        f"{headline}.{replaced} "
        f"Duplicates: {report.duplicates:,}{completed}. Skipped: {sum(report.skipped.values()):,}.",
        style="bold",
    )
    first = {skip.reason: skip for skip in reversed(report.examples)} if with_examples else {}
    for reason, count in report.skipped.items():
        terminal.say(f"{count:>9,} {reason}")
        if reason in first:
            terminal.say(f"{'':>9} {'first: ' * (count > 1)}{_describe(first[reason])}", style="dim")
    if report.summaries:
        terminal.say("tellwise tournaments shows the results.")
    if report.other_games:
        terminal.say(f"The money of {_count(report.other_games, 'hand')} of other games is kept for results.")
    if with_examples and sum(report.skipped.values()) > len(first):
        terminal.say("--list-skips lists them all.")
    if report.unchanged_files:
        terminal.say(f"Unchanged and not read again: {_count(report.unchanged_files, 'file')}.")


def _describe(skip: "Skip") -> str:
    line = f", line {skip.line}" if skip.line else ""
    hand = f", hand {skip.hand_id}" if skip.hand_id else ""
    return f"{skip.file}{line}{hand}: {skip.detail}"


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
