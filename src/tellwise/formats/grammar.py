"""Tables from the wording of a line to what it does."""

import re
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias, TypeVar

from tellwise.formats.amounts import AMOUNT
from tellwise.formats.limits import LONGEST_LINE

Handler: TypeAlias = Callable[..., object]
Rule: TypeAlias = tuple[Handler, tuple[Any, ...]]
Value = TypeVar("Value")

_MEMO_SIZE = 20_000


class Memo(dict[str, Value]):
    """The results of a function of text, at the cost of a dict lookup. It forgets them all when full."""

    def __init__(self, function: Callable[[str], Value]) -> None:
        self.function = function

    def __missing__(self, text: str) -> Value:
        if len(self) >= _MEMO_SIZE:
            self.clear()
        value = self[text] = self.function(text)
        return value


class Grammar(Memo[Rule | None]):
    """Maps a text to the handler and the groups of the first wording that matches all of it, or to None.

    A wording is a regular expression in which ``{amount}`` and ``{cards}`` each stand for a group. Letter
    case does not count. Histories repeat a few phrases endlessly, so most are matched only once.
    """

    def __init__(self, wordings: Mapping[str, Handler]) -> None:
        super().__init__(self._match)
        self.wordings = wordings
        self.rules: list[tuple[re.Pattern[str], Handler]] = []

    def extended(self, wordings: Mapping[str, Handler]) -> "Grammar":
        return Grammar({**self.wordings, **wordings})

    def _match(self, text: str) -> Rule | None:
        # Compiled on first use, since most runs meet one site only.
        self.rules = self.rules or [(_compile(each), handler) for each, handler in self.wordings.items()]
        text = text.strip()
        if len(text) <= LONGEST_LINE:
            for pattern, handler in self.rules:
                if found := pattern.fullmatch(text):
                    return handler, found.groups()
        return None


def ignore(*_: object) -> None:
    """Handle a line that has no bearing on the hand."""


def _compile(wording: str) -> re.Pattern[str]:
    wording = wording.replace("{amount}", f"((?-i:{AMOUNT}))").replace("{cards}", r"\[([^\]]*)\]")
    return re.compile(wording, re.IGNORECASE)
