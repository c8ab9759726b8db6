"""The options that choose hands, which several commands share."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from tellwise.library.filter import HandFilter


def _option(text: str, metavar: str) -> Any:
    return typer.Option(help=text, metavar=metavar, rich_help_panel="Filters", show_default=False)


Position = Annotated[str, _option("Like BTN, co,btn, EP or blinds.", "NAMES")]
Stakes = Annotated[str, _option("Like 0.25/0.50, 0.50 or NL50.", "BLINDS")]
TableSize = Annotated[str, _option("Seats at the table, like 6 or 7-10.", "N")]
Players = Annotated[str, _option("Players dealt in, like 2 or 5+.", "N")]
Game = Annotated[str, _option("no-limit, pot-limit or fixed-limit.", "NAME")]
Tournament = Annotated[
    bool | None, typer.Option("--tournament/--cash", help="Only one kind.", rich_help_panel="Filters")
]
Currency = Annotated[str, _option("Like EUR, or play for play money.", "CODE")]
Since = Annotated[str, _option("The first day, like 2021-07-30, in UTC.", "DATE")]
Until = Annotated[str, _option("The last day or month.", "DATE")]
Stack = Annotated[str, _option("Effective big blinds, like 40-100 or 100+.", "RANGE")]

_NAMES = (
    "site",
    "position",
    "stakes",
    "table_size",
    "players",
    "game",
    "tournament",
    "currency",
    "since",
    "until",
    "stack",
)


def chosen(ctx: typer.Context, *, of_player: bool = False) -> "HandFilter":
    """Read the running command's filters. For a player the site only tells namesakes apart."""
    from tellwise.library.filter import HandFilter

    given = {name: ctx.params[name] for name in _NAMES if name in ctx.params}
    if of_player:
        del given["site"]
    return HandFilter.parse(**given)
