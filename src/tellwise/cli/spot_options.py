"""The options that describe a spot to the solver, which ``solve`` and ``flops`` share."""

import dataclasses
import functools
import inspect
import math
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tellwise.cli import terminal
from tellwise.errors import InputError

if TYPE_CHECKING:
    from tellwise.solver import PostflopSpot
    from tellwise.solver.cfr import Goal

_DOUBTFUL = 0.1  # an accuracy from here up was probably meant in percent, and a rake up to here as a share


class Limit(StrEnum):
    NO_LIMIT = "no-limit"
    POT_LIMIT = "pot-limit"
    FIXED_LIMIT = "fixed-limit"


def option(panel: str, text: str, **settings: Any) -> Any:
    return typer.Option(help=text, rich_help_panel=panel, **settings)


@dataclass(frozen=True, kw_only=True)
class SpotOptions:
    oop: Annotated[
        str | None, option("Spot", "The range that acts first, or a .txt file of it.", metavar="RANGE")
    ] = None
    ip: Annotated[str | None, option("Spot", "The range in position, likewise.", metavar="RANGE")] = None
    mid: Annotated[
        str | None, option("Spot", "A third player's range, who acts between the two.", metavar="RANGE")
    ] = None
    pot: Annotated[float | None, option("Spot", "In any unit.")] = None
    stack: Annotated[float | None, option("Spot", "The smaller stack, in the pot's unit.")] = None
    game: Annotated[Limit, option("Spot", "The betting limit.", case_sensitive=False)] = Limit.NO_LIMIT
    min_bet: Annotated[float | None, option("Spot", "The big blind; in fixed limit the flop's bet.")] = None
    chip: Annotated[float | None, option("Spot", "Round to this; 1, or 0.01 if amounts have decimals.")] = (
        None
    )
    rake: Annotated[float, option("Spot", "Of the final pot.", min=0, max=50, metavar="PERCENT")] = 0
    rake_cap: Annotated[float | None, option("Spot", "In the pot's unit.", min=0, metavar="CHIPS")] = None
    payouts: Annotated[
        str, option("Spot", "Value by ICM: the prizes left, like 50,30,20.", metavar="LIST")
    ] = ""
    stacks: Annotated[
        str, option("Spot", "Each stack, in the order of acting; for ICM, then all others.", metavar="LIST")
    ] = ""
    bounties: Annotated[str, option("Spot", "For ICM: those on the players in the pot.", metavar="LIST")] = ""
    bets: Annotated[str, option("Tree", "Shares of the pot: 0.33,0.75,all-in.", metavar="SIZES")] = "0.5"
    raises: Annotated[str, option("Tree", "Of the pot after calling, or like 3x.", metavar="SIZES")] = "1"
    size: Annotated[
        list[str] | None,
        option("Tree", 'An exception, like "ip river bets=0.75,all-in"; repeatable.', metavar="WHERE=SIZES"),
    ] = None
    all_in_above: Annotated[float, option("Tree", "A bet past this share of the stack is all-in.")] = 1
    add_all_in_below: Annotated[float, option("Tree", "Offer all-in up to this share of the pot.")] = 0
    max_raises: Annotated[int | None, option("Tree", "On each street.", min=0)] = None
    lock: Annotated[
        list[str] | None,
        option(
            "Tree", 'Fix the chances of all hands after a line: "bet 500=0.6,0.4,0".', metavar="LINE=CHANCES"
        ),
    ] = None
    accuracy: Annotated[float, option("Solving", "Stop at this exploitability, a share of the pot.")] = 0.005
    seconds: Annotated[float | None, option("Solving", "Or after about this long.")] = None
    iterations: Annotated[int, option("Solving", "Or after so many.", min=1, max=10**6)] = 10_000

    def spot(self, board: str) -> "PostflopSpot | None":
        """Return None unless both ranges, the pot and the stack are given."""
        from tellwise.formats.number_list import read_numbers
        from tellwise.game.hand import Structure
        from tellwise.solver import PostflopSpot

        behind, stack = read_numbers(self.stacks, "stacks"), self.stack
        if stack is None and behind:
            stack = min(behind[:2]) if self.mid is None else max(behind[:3])
        if self.oop is None or self.ip is None or self.pot is None or stack is None:
            return None
        return PostflopSpot(
            board=board,
            oop=_range_text(self.oop),
            ip=_range_text(self.ip),
            mid=None if self.mid is None else _range_text(self.mid),
            pot=self.pot,
            stack=stack,
            structure=Structure[self.game.name],
            min_bet=self.min_bet,
            chip=self.chip,
            rake=self.rake / 100,
            rake_cap=math.inf if self.rake_cap is None else self.rake_cap,
            payouts=read_numbers(self.payouts, "payouts"),
            stacks=behind,
            bounties=read_numbers(self.bounties, "bounties"),
            **self.tree(),
        )

    def tree(self) -> dict[str, Any]:
        """Return the fields of a spot that say which sizes may be used."""
        names = "bets", "raises", "all_in_above", "add_all_in_below", "max_raises"
        sizes = dict(_halves(each, "--size") for each in self.size or ())
        return {name: getattr(self, name) for name in names} | {"sizes": sizes}

    def locks(self) -> dict[str, list[float]]:
        return dict(map(_lock, self.lock or ()))

    def goal(self) -> "Goal":
        from tellwise.solver.cfr import Goal

        _warn_of_units(self.accuracy, self.rake)
        return Goal(self.accuracy, math.inf if self.seconds is None else self.seconds, self.iterations)

    def given(self) -> list[str]:
        """Name those that differ from their defaults."""
        return [each.name for each in dataclasses.fields(self) if getattr(self, each.name) != each.default]


def offered(run: Callable[..., None]) -> Callable[..., None]:
    """Give a command all these options in place of its parameter ``options``."""
    added, signature = inspect.signature(SpotOptions).parameters, inspect.signature(run)

    @functools.wraps(run)
    def with_options(**given: Any) -> None:
        options = SpotOptions(**{name: given.pop(name) for name in added})
        run(options=options, **given)

    parameters = [
        each.replace(kind=each.KEYWORD_ONLY)
        for own in signature.parameters.values()
        for each in (added.values() if own.name == "options" else [own])
    ]
    vars(with_options)["__signature__"] = signature.replace(parameters=parameters)
    return with_options


def _range_text(given: str) -> str:
    """A range with a weight for each combo is too long for a command on Windows, so it may be a file."""
    from tellwise.formats.readers import decode

    if not given.lower().endswith(".txt"):
        return given
    if not Path(given).is_file():
        raise InputError(f"There is no range file {given}.")
    return decode(Path(given).read_bytes())


def _warn_of_units(accuracy: float, rake: float) -> None:
    if accuracy >= _DOUBTFUL:
        meant = f"For {accuracy:g}% write {accuracy / 100:g}."
        terminal.note(f"--accuracy {accuracy:g} is {accuracy:.0%} of the pot. {meant}", style="yellow")
    if 0 < rake <= _DOUBTFUL:
        terminal.note(f"--rake {rake:g} is {rake:g}%. For {rake:.1%} write {100 * rake:g}.", style="yellow")


def _halves(text: str, flag: str) -> tuple[str, str]:
    before, sign, after = text.partition("=")
    if not sign:
        raise InputError(f"{flag} {text!r} lacks its = sign. See tellwise solve --help.")
    return before, after


def _lock(text: str) -> tuple[str, list[float]]:
    line, chances = _halves(text, "--lock")
    try:
        words = chances.replace(",", " ").split()
        return line, [float(word[:-1]) / 100 if word.endswith("%") else float(word) for word in words]
    except ValueError as error:
        raise InputError(
            f"A lock's chances are numbers such as 0.6,0.4 or 60%,40%, not {chances!r}."
        ) from error
