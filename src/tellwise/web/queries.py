"""The query strings that the pages and the API share."""

import dataclasses
import math
from typing import Annotated, Any, Literal
from urllib.parse import quote, urlencode

from fastapi import Query
from pydantic import BaseModel, ConfigDict, Field, model_validator

from tellwise.game.hand import MAX_SEATS, Street
from tellwise.library.filter import HandFilter

_FAR = 10**9


def url(path: str, /, **query: object) -> str:
    """Return a link within the app. Names go in the query, where any character is safe."""
    given = {
        key: int(value) if isinstance(value, bool) else value
        for key, value in query.items()
        if value is not None and value != ""
    }
    return f"{path}?{urlencode(given, doseq=True, safe=',', quote_via=quote)}" if given else path


class _Query(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False, use_attribute_docstrings=True)

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, values: dict[str, Any]) -> dict[str, Any]:
        """A form sends its empty fields too."""
        return {key: value for key, value in values.items() if value != ""}

    def given(self, **changes: object) -> dict[str, Any]:
        """The values that a link must carry."""
        return self.model_dump(exclude_defaults=True) | changes


class PlayersQuery(_Query):
    search: str = ""
    """Part of a name or of a note."""
    site: str | None = None
    style: str | None = None
    """Such as `loose-passive`."""
    min_hands: int = Field(default=1, ge=0, le=_FAR)
    sort: Literal["name", "hands", "vpip", "pfr", "three_bet", "afq", "wtsd", "bb_per_100"] = "hands"
    ascending: bool = False
    offset: int = Field(default=0, ge=0, le=_FAR)
    limit: int = Field(default=30, ge=1, le=1000)


class PlayerQuery(_Query):
    site: str | None = None
    name: str | None = None
    """Without a name: the site's pool."""
    position: str = ""
    """Such as `BTN` or `CO,BTN`."""
    stakes: str = ""
    """Such as `0.25/0.50`."""
    table_size: str = ""
    """Such as `6` or `2-4`."""
    game: str = ""
    """`no-limit`, `pot-limit` or `fixed-limit`."""
    since: str = ""
    """A day, month or year, such as `2021-07`."""
    until: str = ""
    """Included."""

    def where(self) -> HandFilter:
        filters = self.model_dump(include={"position", "stakes", "table_size", "game", "since", "until"})
        # A player's site says who they are: hands under their names on other sites count too.
        return HandFilter.parse(site=None if self.name else self.site, **filters)


class HandsQuery(PlayerQuery):
    street: Literal["preflop", "flop", "turn", "river"] | None = None
    """The player was still in on this street."""
    line: str = ""
    """The player's first moves on that street, or on any, such as `check-raise`."""
    raises: int | None = Field(default=None, ge=0, le=3)
    """Raises before the flop; 3 for three or more."""
    min_pot: float | None = None
    """In big blinds."""
    max_pot: float | None = None
    showdown: bool = False
    stat: str | None = None
    """Instead of the filters from `street` on: the chances behind this statistic."""
    counted: bool | None = None
    """With `stat`: only the chances that were taken, or only the others."""
    rule: int | None = Field(default=None, ge=0)
    """Instead of any filter: the latest decisions behind this one of the player's rules, from 0."""
    offset: int = Field(default=0, ge=0, le=_FAR)
    limit: int = Field(default=40, ge=1, le=1000)

    def search(self) -> HandFilter:
        """The filter, with the conditions on how the hand was played."""
        return dataclasses.replace(
            self.where(),
            street=Street[self.street.upper()] if self.street else None,
            line=self.line,
            raises=self.raises,
            pot_bb=(self.min_pot or 0, math.inf if self.max_pot is None else self.max_pot),
            showdown=self.showdown,
        )


class HandStepQuery(_Query):
    id: str
    site: str | None = None
    step: int = Field(default=0, ge=0, le=_FAR)
    """Just before this decision, from 0. The number of decisions gives the end."""


class SpotQuery(_Query):
    hand: str | None = None
    """The id of a stored hand to start from."""
    site: str | None = None
    step: int = Field(default=0, ge=0, le=_FAR)
    """Without `line`: take so many of that hand's decisions."""
    game: Literal["no-limit", "pot-limit", "fixed-limit"] | None = None
    """This, `seats` and `stack` set up a table if no hand is given. By default the site's latest game."""
    seats: int = Field(default=6, ge=2, le=MAX_SEATS)
    stack: float = Field(default=100, ge=2, le=10_000)
    """In big blinds."""
    player: tuple[str, ...] = Field(default=(), max_length=MAX_SEATS)
    """Once for each seat, from the small blind to the button: a name, or nothing for a stranger."""
    hero: int | None = Field(default=None, ge=0, lt=MAX_SEATS)
    """Your seat. By default the stored hand's hero, else the button."""
    cards: str | None = None
    """Yours, such as `AsKd`."""
    board: str | None = None
    """Up to five cards. Each counts only once its street comes."""
    line: str | None = None
    """All decisions so far, such as `f,r2.5,c`: fold, bet or raise to so many big blinds, check or call."""


PlayersParams = Annotated[PlayersQuery, Query()]
PlayerParams = Annotated[PlayerQuery, Query()]
HandsParams = Annotated[HandsQuery, Query()]
HandStepParams = Annotated[HandStepQuery, Query()]
SpotParams = Annotated[SpotQuery, Query()]
