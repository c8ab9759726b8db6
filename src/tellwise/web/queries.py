"""The query strings that the pages and the API share."""

import dataclasses
import math
from collections.abc import Mapping
from contextvars import ContextVar
from datetime import datetime
from typing import Annotated, Any, Literal
from urllib.parse import quote, urlencode

from fastapi import Query, Request
from pydantic import BaseModel, ConfigDict, Field, model_validator

from tellwise.analysis.results.cash import Grouping
from tellwise.game.hand import MAX_SEATS, Street
from tellwise.library.filter import KIND_FILTERS, StatFilter

Kind = Literal["cash", "play", "tournament"]

_FAR = 10**9

FILTERED_PAGES = (
    "/players",
    "/player",
    "/hands",
    "/hand",
    "/research",
    "/me",
    "/leaks",
    "/session",
    "/home",
    "/tournaments",
    "/model",
    "/import",
)
"""The filter travels between these and the pages below them."""

_travelling: ContextVar[Mapping[str, str]] = ContextVar("filter")


async def carry_filter(request: Request) -> None:
    """Let ``url`` add this request's filter to links. A coroutine runs in the request's own context."""
    given = dict(request.query_params) if _is_filtered(request.url.path) else {}
    if request.url.path.startswith("/research"):
        given.pop("position", None)  # there it is a part of the question
    _travelling.set({name: given[name] for name in FilterQuery.model_fields if name in given})


def _is_filtered(path: str) -> bool:
    return f"/{path.split('/')[1]}" in FILTERED_PAGES


def url(path: str, /, **query: object) -> str:
    """Return a link within the app. Names go in the query, where any character is safe.

    The filter of the page that is being drawn goes along, but for the conditions that are given here.
    """
    query |= {
        name: value for name, value in _travelling.get({}).items() if _is_filtered(path) and name not in query
    }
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


class FilterQuery(_Query):
    played_on: str = ""
    """A site."""
    kind: Kind | None = None
    """Cash games but for play money, those for play money, or tournaments."""
    currency: str = ""
    """Such as `EUR`."""
    position: str = ""
    """Such as `BTN` or `CO,BTN`."""
    stakes: str = ""
    """Such as `0.25/0.50`."""
    table_size: str = ""
    """Such as `6` or `2-4`."""
    depth: str = ""
    """The effective stack in big blinds, such as `40-100` or `100+`."""
    stage: str = ""
    """Of a tournament: `early`, `middle`, `bubble`, `in the money` or `final table`."""
    game: str = ""
    """`no-limit`, `pot-limit` or `fixed-limit`."""
    since: str = ""
    """A year, month, day or time by this computer's clock, such as `2021-07-30T20:15`; with `Z`, in UTC."""
    until: str = ""
    """Included."""

    def where(self) -> StatFilter:
        alike = self.model_dump(
            include={"currency", "position", "stakes", "table_size", "stage", "game", "since", "until"}
        )
        where = StatFilter.parse(site=self.played_on, stack=self.depth, **alike)
        return dataclasses.replace(where, **KIND_FILTERS.get(self.kind or "", {}))

    def filters(self) -> dict[str, Any]:
        """The conditions that are set."""
        return self.model_dump(include=set(FilterQuery.model_fields), exclude_defaults=True)


class PlayersQuery(FilterQuery):
    search: str = ""
    """Part of a name or of a note."""
    site: str | None = None
    style: str | None = None
    """Such as `loose-passive`."""
    group: str | None = None
    """Such as `regulars`, or one of your labels."""
    min_hands: int = Field(default=1, ge=0, le=_FAR)
    sort: Literal["name", "hands", "vpip", "pfr", "three_bet", "afq", "wtsd", "bb_per_100"] = "hands"
    ascending: bool = False
    offset: int = Field(default=0, ge=0, le=_FAR)
    limit: int = Field(default=30, ge=1, le=1000)


class PlayerQuery(FilterQuery):
    site: str | None = None
    name: str | None = None
    """Without a name: the site's pool or, in results, you under all your names."""

    def where(self) -> StatFilter:
        # A player's site says who they are: hands under their names on other sites count too.
        where = super().where()
        return dataclasses.replace(where, site=self.site) if self.site and not self.name else where


class ProfileQuery(PlayerQuery):
    against: str | None = None
    """A group to compare with, or `sound`. By default tendencies go by both sound play and winners."""


class ResultsQuery(PlayerQuery):
    by: Grouping | None = None
    """Splits each currency's total."""


class SessionQuery(PlayerQuery):
    at: datetime | None = None
    """The last session that began by this time, in UTC. By default the latest."""


class ReviewQuery(PlayerQuery):
    last: int = Field(default=200, ge=1, le=_FAR)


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
    cards: str = ""
    """The player's hole cards, such as `AK`, `AKs` or `AhKh`, or any range."""
    own: bool = False
    """Without a name: your hands, under all your names."""
    starred: bool = False
    tag: str = ""
    note: str = ""
    """Part of your note on the hand."""
    stat: str | None = None
    """Instead of the filters from `street` on: the chances behind this statistic."""
    counted: bool | None = None
    """With `stat`: only the chances that were taken, or only the others."""
    rule: int | None = Field(default=None, ge=0)
    """Instead of any filter but `kind`: the latest decisions behind this rule of the player's, from 0."""
    offset: int = Field(default=0, ge=0, le=_FAR)
    limit: int = Field(default=40, ge=1, le=1000)

    def search(self) -> StatFilter:
        """The filter, with the conditions on how the hand was played."""
        return dataclasses.replace(
            self.where(),
            street=Street[self.street.upper()] if self.street else None,
            line=self.line,
            raises=self.raises,
            pot_bb=(self.min_pot or 0, math.inf if self.max_pot is None else self.max_pot),
            showdown=self.showdown,
            cards=self.cards,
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
    stacks: tuple[Annotated[float, Field(gt=0, le=_FAR)], ...] = Field(default=(), max_length=MAX_SEATS)
    """Once for each seat, from the small blind to the button: in big blinds, before posting."""
    ante: float | None = Field(default=None, ge=0, le=10_000)
    """In big blinds. By default the stored hand's."""
    bb_ante: bool = False
    """The big blind alone pays `ante`."""
    payouts: str | None = None
    """Values are then in prizes, such as `50,30,20`. By default the stored tournament's; `chips` for none."""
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


class PlanQuery(SpotQuery):
    trust: float | None = Field(default=None, ge=0, le=1)
    """From 0, sound play, to 1, the best response to the read. By default the evidence sets it."""
    quick: bool = False
    """A rougher answer, in about a fifth of the time."""


FilterParams = Annotated[FilterQuery, Query()]
ResultsParams = Annotated[ResultsQuery, Query()]
SessionParams = Annotated[SessionQuery, Query()]
ReviewParams = Annotated[ReviewQuery, Query()]
PlayersParams = Annotated[PlayersQuery, Query()]
ProfileParams = Annotated[ProfileQuery, Query()]
PlayerParams = Annotated[PlayerQuery, Query()]
HandsParams = Annotated[HandsQuery, Query()]
HandStepParams = Annotated[HandStepQuery, Query()]
PlanParams = Annotated[PlanQuery, Query()]
SpotParams = Annotated[SpotQuery, Query()]
