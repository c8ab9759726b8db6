"""The JSON API of line research."""

import dataclasses
from dataclasses import dataclass
from http import HTTPStatus
from typing import Annotated, Any

from fastapi import Body, Query
from pydantic import Field

from tellwise.analysis.research.findings import LineFindings, findings_of
from tellwise.analysis.research.matches import Answer, Matches, Narrowing, Subject
from tellwise.analysis.research.model_range import LineRange, range_of
from tellwise.analysis.review.sound_line import SoundLine, sound_of
from tellwise.analysis.spots.stand_ins import names_group
from tellwise.analysis.stats.groups import POOL, find_group
from tellwise.library.filter import StatFilter
from tellwise.library.questions.question import LineQuestion, without_move
from tellwise.library.questions.saved import SavedQuestion, delete_question, save_question, saved_questions
from tellwise.library.search import hands_at
from tellwise.web.api import new_router
from tellwise.web.players.kinds import hands_by_kind, of_one_kind
from tellwise.web.players.lists import HandList, annotated
from tellwise.web.queries import PlayerParams, PlayerQuery
from tellwise.web.turns import stop_if_abandoned
from tellwise.web.workspace import Work, Workspace

router = new_router()

QUESTION_FIELDS = tuple(field.name for field in dataclasses.fields(LineQuestion))


class LineQuery(PlayerQuery):
    name: str | None = None
    """A player, or a group such as `group:regulars`. Without a name: everyone but you."""
    preflop: str = ""
    """The moves from the player's side, such as `raise, opp raise, call`."""
    flop: str = ""
    """Such as `check, opp bet small, call`."""
    turn: str = ""
    river: str = ""
    street: str = ""
    """Of the decision. By default the last that has a line."""
    against: str = ""
    """The chief opponent's position, or `me`."""
    pot: str = ""
    """`unraised`, `single-raised`, `3-bet` or `4-bet`."""
    role: str = ""
    """`raiser` or `caller`, before the flop."""
    order: str = ""
    """`in-position` or `out-of-position`."""
    opponents: str = ""
    """`one` or `several`."""
    board: tuple[str, ...] = ()
    """Textures, such as `ace-high,rainbow,turn-blank`."""
    cards: str = ""
    """A range, such as `QQ+,AKs`."""
    holding: str = ""
    """Such as `value`, `top pair` or `flush draw`."""

    def question(self) -> LineQuestion:
        fields: dict[str, Any] = self.model_dump(include=set(QUESTION_FIELDS))
        return LineQuestion(**fields | {"board": ",".join(self.board)})

    def where(self) -> StatFilter:
        """The position is the question's."""
        where = dataclasses.replace(super().where(), positions=())
        return (
            dataclasses.replace(where, site=self.site)
            if self.site and names_group(self.name or "")
            else where
        )


class CasesQuery(LineQuery):
    answer: Answer | None = None
    """Only where this was the opponents' strongest reply."""
    known: bool = False
    """Only where the cards are on record."""
    others: bool = False
    """The decisions of those whom the player is compared with."""
    offset: int = Field(default=0, ge=0, le=10**9)
    limit: int = Field(default=40, ge=1, le=1000)


LineParams = Annotated[LineQuery, Query()]
CasesParams = Annotated[CasesQuery, Query()]


@dataclass(frozen=True, slots=True)
class SavedStat:
    saved: SavedQuestion
    findings: LineFindings


def subject_of(work: Workspace, query: LineQuery) -> tuple[Subject, str]:
    """Return whom a query is about, and what a page calls them."""
    if query.name and not names_group(query.name):
        player = work.player(query.name, query.site)
        return frozenset([player]), player.name
    if query.site:
        work.site(query.site)
    if not query.name or (group := find_group(work.library, query.name, where=query.where())).name == POOL:
        return None, "The pool"
    return frozenset(group.members), group.title[0].upper() + group.title[1:]


def in_one_kind(work: Workspace, query: LineQuery) -> LineQuery:
    if query.kind:
        return query
    player = None if names_group(query.name or "") else work.named(query.name, query.site)
    return of_one_kind(query, hands_by_kind(work, player, query))


def _asked(work: Workspace, query: LineQuery) -> tuple[LineQuestion, Subject, StatFilter]:
    query = in_one_kind(work, query)
    return query.question(), subject_of(work, query)[0], query.where()


@router.get("/research")
def get_research(work: Work, query: LineParams) -> LineFindings:
    """How often a line is taken, at what size, with what replies and with which cards."""
    asked = _asked(work, query)
    return work.kept(
        ("research", asked), lambda: findings_of(Matches(work.library, *asked), compared=asked[1] is not None)
    )


@router.get("/research/range")
def get_research_range(work: Work, query: LineParams) -> LineRange:
    """The model's range on a line, over its latest 100 decisions."""
    asked = _asked(work, query)
    return work.kept(("line range", asked), lambda: range_of(Matches(work.library, *asked), work.model))


@router.get("/research/sound")
def get_research_sound(work: Work, query: LineParams) -> SoundLine:
    """What sound play does in a sample of a line's decisions."""
    question, subject, where = _asked(work, query)
    asked = without_move(question), subject, where
    return work.kept(
        ("sound line", asked),
        lambda: sound_of(Matches(work.library, *asked), work.model, between=stop_if_abandoned),
    )


@router.get("/research/hands")
def get_research_hands(work: Work, query: CasesParams) -> HandList:
    """The decisions behind a count, newest first."""
    asked, narrowing = (
        _asked(work, query),
        Narrowing(answer=query.answer, known=query.known, others=query.others),
    )
    matches = Matches(work.library, *asked)
    total = work.kept(("line count", asked, narrowing), lambda: sum(map(len, matches.cases(narrowing))))
    cases = matches.page(narrowing, query.offset, query.limit)
    found = hands_at(work.library, [case[:2] for case in cases])
    rows = annotated(work, found, (step for *_, step in cases))
    return HandList(rows, query.offset + len(cases) < total, total)


@router.get("/research/saved")
def get_saved_stats(work: Work, query: PlayerParams) -> list[SavedStat]:
    """Your saved questions, answered for a player, a group or the pool."""
    asked = ((each, saved_query(each, query)) for each in saved_questions(work.library.path))
    # One site's pool or group has no figure for a question on another site.
    return [
        SavedStat(each, get_research(work, line))
        for each, line in asked
        if each.where().site in (None, line.where().site)
    ]


@router.post("/research/saved", status_code=HTTPStatus.NO_CONTENT)
def post_saved_stat(work: Work, query: LineParams, title: Annotated[str, Body(embed=True)]) -> None:
    """Save a question as a statistic. Its filter is kept with it."""
    filters = query.filters() | ({"played_on": site} if (site := query.where().site) else {})
    filters = {name: value for name, value in filters.items() if name not in ("position", "depth")}
    save_question(work.library.path, SavedQuestion(title, query.question(), query.depth.strip(), filters))


@router.delete("/research/saved", status_code=HTTPStatus.NO_CONTENT)
def delete_saved_stat(work: Work, title: str) -> None:
    """Delete a saved question."""
    delete_question(work.library.path, title)


def saved_query(saved: SavedQuestion, who: PlayerQuery) -> LineQuery:
    """Ask a saved question about a player. Where it sets no condition, the filter's holds."""
    fields = dataclasses.asdict(saved.question) | {"depth": saved.depth, **saved.filters}
    fields["board"] = [fields["board"]] if fields["board"] else ""
    own = who.model_dump(include=set(PlayerQuery.model_fields), exclude_defaults=True)
    return LineQuery.model_validate(own | {name: value for name, value in fields.items() if value})
