"""Cash games, play money and tournaments are different games, so statistics are shown for one at a time."""

from dataclasses import dataclass, replace
from typing import Any

from tellwise.analysis.stats.groups import Group
from tellwise.analysis.stats.summary import kinds_counted
from tellwise.game.hand import Player
from tellwise.library.filter import StatFilter
from tellwise.library.library import Library

KIND_FILTERS: dict[str, dict[str, Any]] = {
    "cash": {"tournament": False, "play_money": False},
    "play": {"tournament": False, "play_money": True},
    "tournament": {"tournament": True},
}
_WORDS = {"cash": "cash", "play": "play-money", "tournament": "tournament"}


@dataclass(frozen=True, slots=True)
class OneKind:
    where: StatFilter
    kind: str | None
    """None if no hand passes."""
    left_out: dict[str, int]
    """The hands of each other kind."""

    def __str__(self) -> str:
        if not (self.kind and self.left_out):
            return ""
        others = " and ".join(f"{hands:,} {_WORDS[kind]}" for kind, hands in self.left_out.items())
        return f"This counts {_WORDS[self.kind]} hands alone. Left out: {others} hands."


def one_kind(library: Library, who: Player | Group | None, where: StatFilter) -> OneKind:
    """Narrow a filter that lets several kinds of game through to the one with most hands."""
    kinds = kinds_counted(library, who, where)
    kind = next(iter(kinds), None)
    others = {name: hands for name, hands in kinds.items() if name != kind}
    return OneKind(replace(where, **KIND_FILTERS[kind]) if kind and others else where, kind, others)
