"""``tellwise serve``"""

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
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    token: Annotated[
        str | None,
        typer.Option(envvar="TELLWISE_TOKEN", help="Asked of every request. By default see tellwise token."),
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
            terminal.print_json({"url": address, "token": address.partition("?token=")[2]})
        else:
            terminal.say(f"Tellwise is at {address}", style="bold")
            terminal.note("Keep this window open while you study. Ctrl-C ends it.")

    browser = browser and not as_json
    serve(library, host=host, port=port, token=token, on_ready=announce, compile_ahead=True, browser=browser)
