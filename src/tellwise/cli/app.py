"""The ``tellwise`` command: its global options, its table of commands and how it ends."""

import gc
import importlib
import io
import logging
import sys
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from tellwise.cli import terminal
from tellwise.cli.command import Command, in_plain_words
from tellwise.cli.flags import with_flags
from tellwise.errors import TellwiseError
from tellwise.library.files import DamageError

_INTERRUPTED = 130

# Each command is the function ``run`` of a module in this package.
COMMANDS = {
    "Start": {
        "demo": "demo",
        "import": "importing",
        "serve": "serve",
        "shortcut": "shortcut",
        "token": "token",
    },
    "Study an opponent": {
        "players": "players",
        "groups": "groups",
        "report": "report",
        "stats": "stats",
        "explain": "explain",
        "gameplan": "gameplan",
        "range": "ranges",
    },
    "Your results": {"results": "results", "tournaments": "tournaments"},
    "Study a decision": {
        "advise": "advise",
        "plan": "plan",
        "review": "review",
        "preflop": "preflop",
        "solve": "solve",
        "flops": "flops",
        "equity": "equity",
    },
    "Tournaments": {"icm": "icm", "pushfold": "pushfold"},
    "Library": {"alias": "alias", "label": "label", "export": "export", "remove": "remove", "check": "check"},
    "Model": {"train": "train", "predict": "predict", "evaluate": "evaluate"},
    "Research": {"arena": "arena", "acpc": "acpc", "study": "study", "tree": "tree"},
}


class _LazyCommands(TyperGroup):
    """Imports only the command that is asked for."""

    def get_params(self, ctx: Any) -> list[Any]:
        return in_plain_words(super().get_params(ctx))

    def list_commands(self, ctx: Any) -> list[str]:
        return [name for modules in COMMANDS.values() for name in modules]

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        for panel, modules in COMMANDS.items():
            if cmd_name in modules:
                single = typer.Typer(add_completion=False)
                module = importlib.import_module(f"tellwise.cli.{modules[cmd_name]}")
                single.command(cmd_name, cls=Command, rich_help_panel=panel)(module.run)
                return typer.main.get_command(single)
        return None


app = typer.Typer(
    cls=_LazyCommands, add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False
)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"tellwise {version('tellwise')}")
        raise typer.Exit


@app.callback()
def _options(
    ctx: typer.Context,
    library: Annotated[
        Path | None,
        typer.Option(
            envvar="TELLWISE_LIBRARY",
            metavar="DIR",
            help="Where hands are kept; by default your data folder.",
        ),
    ] = None,
    as_json: terminal.JsonFlag = False,
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Learn how your poker opponents play, from finished Texas hold'em hands."""
    ctx.obj = library
    ctx.default_map = {str(ctx.invoked_subcommand): {"as_json": as_json}}


def main() -> None:
    """Run the command line. An expected failure is one message on stderr and exit status 1."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    logger = logging.getLogger("tellwise")
    logger.setLevel(logging.INFO)
    logger.addHandler(terminal.NoteHandler())
    try:
        # On Windows, Typer would expand every argument as a path, and so turn the player Ca$$h into Ca$h.
        app(prog_name="tellwise", windows_expand_args=False)
    except SystemExit as ending:
        if ending.code == _INTERRUPTED:
            terminal.note("Stopped. Nothing is half-written.")
        raise
    except (TellwiseError, OSError) as error:
        terminal.note(with_flags(f"Error: {error}"), style="red")
        if isinstance(error, DamageError):
            terminal.note("`tellwise check` does that.")
        sys.exit(1)
    finally:
        gc.freeze()  # on exit Python would search Numba's many objects for cycles, for a third of a second
