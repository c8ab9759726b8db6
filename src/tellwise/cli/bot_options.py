"""Options that the commands for bots share."""

from typing import Annotated

import typer

BOTS = (
    "plan, plan:TRUST, adaptive, static, rules, tree, station, maniac, nit, fit-or-fold, clone:PLAYER "
    "or module:name"
)

GameName = Annotated[str, typer.Option(metavar="nolimit|limit", help="The betting structure.")]
