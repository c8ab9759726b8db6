"""The options that choose hands, which several commands share."""

import functools
import inspect
from collections.abc import Callable, Collection
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tellwise.cli import terminal

if TYPE_CHECKING:
    from tellwise.analysis.stats.groups import Group
    from tellwise.analysis.stats.kinds import OneKind
    from tellwise.game.hand import Player
    from tellwise.library.filter import StatFilter
    from tellwise.library.library import Library


Command = Callable[..., None]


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
Since = Annotated[str, _option("The first day, like 2021-07-30.", "DATE")]
Until = Annotated[str, _option("The last day or month.", "DATE")]
Stack = Annotated[str, _option("Effective big blinds, like 40-100 or 100+.", "RANGE")]
Stage = Annotated[str, _option("Early, middle, bubble, in-the-money or final-table.", "NAME")]

_OPTIONS = {
    "position": Position,
    "stakes": Stakes,
    "table_size": TableSize,
    "players": Players,
    "game": Game,
    "tournament": Tournament,
    "currency": Currency,
    "since": Since,
    "until": Until,
    "stack": Stack,
    "stage": Stage,
}


def offered(*, but: Collection[str] = ()) -> Callable[[Command], Command]:
    """Give a command all the filters' options. It reads them with ``chosen``."""

    def decorate(run: Command) -> Command:
        added = [
            inspect.Parameter(
                name,
                inspect.Parameter.KEYWORD_ONLY,
                default=None if option is Tournament else "",
                annotation=option,
            )
            for name, option in _OPTIONS.items()
            if name not in but
        ]

        @functools.wraps(run)
        def with_filters(**given: object) -> None:
            run(**{name: value for name, value in given.items() if name not in _OPTIONS})

        signature = inspect.signature(run)
        vars(with_filters)["__signature__"] = signature.replace(
            parameters=[*signature.parameters.values(), *added]
        )
        return with_filters

    return decorate


def of_one_kind(library: "Library", who: "Player | Group | None", where: "StatFilter") -> "OneKind":
    """Keep to the kind of game with most hands, and say so if that leaves any out."""
    from tellwise.analysis.stats.kinds import one_kind

    if (found := one_kind(library, who, where)).left_out:
        terminal.note(f"{found} Choose with --cash, --tournament or --currency play.", style="yellow")
    return found


def chosen(ctx: typer.Context, *, of_player: bool = False) -> "StatFilter":
    """Read the running command's filters. For a player the site only tells namesakes apart."""
    from tellwise.library.filter import StatFilter

    given = {name: ctx.params[name] for name in ("site", *_OPTIONS) if name in ctx.params}
    if of_player:
        del given["site"]
    return StatFilter.parse(**given)
