"""``tellwise token``"""

import os

import typer

from tellwise.access import own_token
from tellwise.cli import terminal


def run(as_json: terminal.JsonFlag = False) -> None:
    """Print the token that a script sends to the app on this computer."""
    token = os.environ.get("TELLWISE_TOKEN") or own_token()
    if as_json:
        terminal.print_json({"token": token})
    else:
        typer.echo(token)
