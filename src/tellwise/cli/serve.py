"""``tellwise serve``"""

import webbrowser
from typing import TYPE_CHECKING, Annotated

import typer

from tellwise.cli import terminal

if TYPE_CHECKING:
    from tellwise.library.library import Library


def run(
    ctx: typer.Context,
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="By default 8642, or any free one if that is taken.")
    ] = None,
    host: Annotated[
        str, typer.Option(help="The address to listen on. Any but loopback needs the token.")
    ] = "127.0.0.1",
    token: Annotated[
        str | None,
        typer.Option(
            envvar="TELLWISE_TOKEN", help="Asked of every request. One is made up where it is needed."
        ),
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the app in your browser.")] = True,
    as_json: terminal.JsonFlag = False,
) -> None:
    """Open the study app in your browser. It runs on this computer and needs no network."""
    launch(terminal.open_library(ctx), port=port, host=host, token=token, browser=browser, as_json=as_json)


def launch(
    library: "Library",
    *,
    port: int | None = None,
    host: str = "127.0.0.1",
    token: str | None = None,
    browser: bool = True,
    as_json: bool = False,
) -> None:
    """Serve until Ctrl-C."""
    from tellwise.web.server import serve

    def announce(address: str) -> None:
        if as_json:
            terminal.print_json({"url": address})
        else:
            terminal.say(f"Tellwise is at {address}", style="bold")
            terminal.note("Keep this window open while you study. Ctrl-C ends it.")
        if browser and not as_json and _has_window_browser():
            webbrowser.open(address)

    serve(library, host=host, port=port, token=token, on_ready=announce, compile_ahead=True)


def _has_window_browser() -> bool:
    """A text browser would take over the terminal, and block."""
    try:
        return type(webbrowser.get()) is not webbrowser.GenericBrowser
    except webbrowser.Error:
        return False
