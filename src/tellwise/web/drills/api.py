"""The JSON API of drills."""

from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Literal

from fastapi import Body, Query

from tellwise.analysis.drills.deciding import Drill, DrillSpot
from tellwise.analysis.drills.progress import DrillProgress, drill_progress
from tellwise.analysis.drills.reading import ReadDrill, ReadScore
from tellwise.analysis.review.grader import Grade
from tellwise.analysis.spots.stand_ins import names_group
from tellwise.errors import NotFoundError
from tellwise.formats.phh_writer import format_phh
from tellwise.report.drill_words import option_words, reason_words
from tellwise.web.api import new_router
from tellwise.web.drills.desk import Dealer
from tellwise.web.research.api import QUESTION_FIELDS, LineQuery
from tellwise.web.workspace import Work, Workspace

router = new_router()


class DrillQuery(LineQuery):
    drill: Literal["line", "mistakes", "missed", "move", "range"] = "line"
    """Play the spots of a question, your mistakes, or those due again; or guess a move or a range."""
    name: str | None = None
    """The opponent: a player, or a group such as `group:regulars`."""


class DealQuery(DrillQuery):
    deal: str = ""
    """From `/api/drill/deal`."""


DrillParams = Annotated[DrillQuery, Query()]
DealParams = Annotated[DealQuery, Query()]


@dataclass(frozen=True, slots=True)
class Dealt:
    deal: str
    phh: str
    """The hand so far."""
    seat: int
    """Yours, or the one to guess about."""
    options: list[str]


@dataclass(frozen=True, slots=True, kw_only=True)
class Answered:
    shares: list[float]
    """For each option: the plan's frequency, or the model's chance."""
    grade: Grade | None = None
    returns: datetime | None = None
    """When a spot comes back."""
    reasons: tuple[str, ...] = ()
    score: ReadScore | None = None
    truth: int | None = None


def plain(query: DrillQuery) -> DrillQuery:
    """Leave out all but what chooses the drill."""
    return DrillQuery(**query.model_dump(include=set(DrillQuery.model_fields), exclude_defaults=True))


def dealer_of(work: Workspace, query: DrillQuery) -> Dealer:
    def start() -> Dealer:
        library, where, model = work.library, query.where(), work.model
        who = query.name if not query.name or names_group(query.name) else work.player(query.name, query.site)
        if query.drill == "move" or query.drill == "range":
            question = query.question() if any(getattr(query, name) for name in QUESTION_FIELDS) else None
            return Dealer(
                ReadDrill(library, query.drill, player=who, question=question, where=where, model=model),
                model,
            )
        if query.drill == "line":
            return Dealer(Drill(library, query.question(), against=who, where=where, model=model), model)
        return Dealer(Drill(library, query.drill, where=where, model=model), model)

    return work.kept(("drill", plain(query)), start)


@router.post("/drill/deal")
def post_drill_deal(work: Work, query: DrillParams) -> Dealt:
    """Deal the next spot of a drill, without its answer."""
    dealer = dealer_of(work, query)
    if not (deal := dealer.at_once(0) or dealer.next()):
        raise NotFoundError("This drill has no spot to deal.")
    spot = deal.spot
    if isinstance(spot, DrillSpot):
        return Dealt(deal.token, format_phh(spot.hand), spot.advice.seat, option_words(spot))
    return Dealt(deal.token, format_phh(spot.hand), spot.seat, list(spot.options))


@router.post("/drill/answer")
def post_drill_answer(
    work: Work,
    query: DealParams,
    option: Annotated[int | None, Body()] = None,
    weights: Annotated[list[float] | None, Body()] = None,
) -> Answered:
    """Answer with an `option` from 0, or in a guess with `weights`. Give the drill's query again.

    Only the first answer counts.
    """
    deal = dealer_of(work, query).dealt(query.deal)
    outcome, spot = deal.answer(option, weights), deal.spot
    if isinstance(spot, DrillSpot):
        assert isinstance(outcome, Grade)
        shares = [each.frequency for each in spot.advice.options]
        return Answered(shares=shares, grade=outcome, returns=deal.returns, reasons=reason_words(spot))
    assert isinstance(outcome, ReadScore)
    return Answered(shares=list(spot.model), score=outcome, truth=spot.truth)


@router.get("/drill/progress")
def get_drill_progress(work: Work) -> DrillProgress:
    """The tally of every day, and how many missed spots are due."""
    return drill_progress(work.library)
