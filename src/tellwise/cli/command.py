"""What every command does with its arguments before it runs."""

from typing import Any

import typer
from typer.core import TyperCommand

_MAX_COUNT = 2**63 - 1
_METAVARS = {
    "int": "N",
    "float": "NUMBER",
    "str": "TEXT",
    "Path": "PATH",
    "list[str]": "TEXT",
    "list[int]": "N",
}
_NAMES = {"player", "names", "search"}


def in_plain_words(parameters: list[Any]) -> list[Any]:
    """Keep Python's types, such as ``<bool>``, out of the help. A flag takes no value, so it shows none."""
    for each in parameters:
        if each.param_type_name == "argument" or each.is_flag:
            each.display_type_rich = lambda ctx: None
        elif each.metavar is None and hasattr(each, "bare_type"):  # an older Typer has words of its own
            each.metavar = _METAVARS.get(each.bare_type())
    return parameters


class Command(TyperCommand):
    def get_params(self, ctx: Any) -> list[Any]:
        return in_plain_words(super().get_params(ctx))

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        given = list(args)
        try:
            rest = super().parse_args(ctx, args)
        except Exception as error:  # Typer does not export NoSuchOption
            if type(error).__name__ == "NoSuchOption":
                self._hint_at_names(error, ctx, given)
            raise
        for parameter in self.params:
            value = ctx.params.get(parameter.name)
            if isinstance(value, int) and abs(value) > _MAX_COUNT and parameter.name != "seed":
                raise typer.BadParameter(f"{value} is too large.", ctx, param_hint=parameter.opts)
        return rest

    def _hint_at_names(self, error: Any, ctx: Any, given: list[str]) -> None:
        takes_names = any(each.param_type_name == "argument" and each.name in _NAMES for each in self.params)
        if takes_names and not error.possibilities:
            typed = next((each for each in given if each.startswith(error.option_name)), error.option_name)
            error.message += f'. If {typed} is a name, put it last, after --: {ctx.command_path} -- "{typed}"'
