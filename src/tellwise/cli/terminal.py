"""What all commands share: options, the library, and output in which a player's name stays plain text."""

import contextlib
import dataclasses
import json
import logging
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich.console import Console

from tellwise.cli.flags import with_flags

if TYPE_CHECKING:
    from tellwise.library.library import Library

JsonFlag = Annotated[bool, typer.Option("--json", help="Print one JSON document and nothing else.")]
Site = Annotated[str | None, typer.Option(help="The site, where several have this name or hand number.")]
Jobs = Annotated[int | None, typer.Option(min=1, help="Worker processes; by default one a core, up to four.")]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler.")]
Seed = Annotated[int, typer.Option(min=0, help="The same seed gives the same result.")]

_stdout = Console(markup=False, emoji=False, highlight=False)
_stderr = Console(markup=False, emoji=False, highlight=False, stderr=True)
_CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def _plain(text: object) -> str:
    return _CONTROLS.sub("\ufffd", str(text))


def open_library(ctx: typer.Context) -> "Library":
    """Open the library that ``--library`` names, else the default one."""
    from tellwise.library.library import Library

    return Library(ctx.obj)


def say(text: str = "", *, style: str | None = None) -> None:
    """Print part of the result."""
    _stdout.print(_plain(text), style=style, soft_wrap=True)


def note(text: str, *, style: str | None = None) -> None:
    """Print a remark that is no part of the result, on stderr."""
    _stderr.print(_plain(text), style=style, soft_wrap=True)


def print_json(document: Any) -> None:
    typer.echo(json.dumps(document, allow_nan=False))


def document(record: Any) -> dict[str, Any]:
    """Return a dataclass as JSON takes it."""

    def plain(fields: list[tuple[str, Any]]) -> dict[str, Any]:
        return {name: value.isoformat() if isinstance(value, datetime) else value for name, value in fields}

    return dataclasses.asdict(record, dict_factory=plain)


def print_table(
    header: Sequence[str],
    rows: Iterable[Sequence[object]],
    *,
    title: str | None = None,
    text_columns: int = 1,
) -> None:
    """Print a table whose first ``text_columns`` are aligned left and the rest right."""
    from rich import box
    from rich.table import Table

    table = Table(title=title and _plain(title), title_justify="left", box=box.SIMPLE_HEAD)
    for index, name in enumerate(header):
        table.add_column(_plain(name), justify="left" if index < text_columns else "right", overflow="fold")
    for row in rows:
        table.add_row(*map(_plain, row))
    _stdout.print(table)


@contextlib.contextmanager
def progress(label: str) -> Iterator[Callable[[int, int], None]]:
    """Show a bar on stderr. Yields the callback ``(done, total)`` that long jobs take as ``progress``."""
    from rich.progress import Progress

    with Progress(console=_stderr, transient=True, disable=not _stderr.is_terminal) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total or None)


@contextlib.contextmanager
def status(text: str) -> Iterator[Callable[[str], None]]:
    """Show a line on stderr while work of unknown length goes on. Yields a function that rewrites it."""
    with _stderr.status(text) as line:
        yield line.update


class NoteHandler(logging.Handler):
    """Shows the package's log messages as notes."""

    def emit(self, record: logging.LogRecord) -> None:
        note(with_flags(record.getMessage()), style="yellow" if record.levelno >= logging.WARNING else "dim")
