"""The pages on hands: the list, the replayer and the spot lab."""

import contextlib
import threading
from http import HTTPStatus
from typing import Annotated, Literal

from anyio import from_thread
from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import RedirectResponse
from pydantic import Field

from tellwise.analysis.flops.planned import varied_at
from tellwise.analysis.spots.street_game import suits_the_solver
from tellwise.cards.card import format_cards
from tellwise.cards.classes import range_classes
from tellwise.errors import NotFoundError
from tellwise.game.games import game_name
from tellwise.game.hand import Hand, Structure
from tellwise.library.hand_notes import HandNotes
from tellwise.library.tournaments.listing import tournaments_of
from tellwise.report.grades import played_words
from tellwise.report.moments import moment
from tellwise.web.hands import plans, seating, spots
from tellwise.web.hands.evidence import evidence_of
from tellwise.web.library import api as library_api
from tellwise.web.players import groups, lists
from tellwise.web.queries import HandsParams, HandStepQuery, PlanQuery, SpotQuery, url
from tellwise.web.rendering import render
from tellwise.web.workspace import Work, WorkSoFar, Workspace

router = APIRouter()

_EXAMPLE = {"cards": "AhQd", "board": "Qs8h3c", "line": "f,f,f,r2.5,f,c,c"}
_REFINING = threading.Lock()  # a full plan takes all cores, and cannot be stopped once it has begun


class _ReplayQuery(HandStepQuery):
    seat: int | None = Field(default=None, ge=0)
    """The seat to draw at the bottom."""
    reveal: bool = False


class _LabQuery(SpotQuery):
    against: str | None = None
    """Starts from an example, with this player in the big blind."""
    pick: int | None = Field(default=None, ge=0)
    """The card that is being chosen: the hero's two, then the board's."""
    at: int = Field(default=0, ge=0)
    size: float | None = Field(default=None, ge=0, le=1e12)
    """Makes the decision ``at`` a bet or raise to so many big blinds."""


class _PanelQuery(PlanQuery):
    view: Literal["hand", "range"] = "hand"


@router.get("/hands")
def hands(work: Work, query: HandsParams) -> Response:
    found, group = lists.list_hands(work, query), groups.is_group(work, query.name, query.site)
    player = None if group else work.named(query.name, query.site)
    rule = (
        lists.rules_of(work, player, query.kind).rules[query.rule]
        if player and query.rule is not None
        else None
    )
    tags = sorted({tag for _, each in HandNotes(work.library.path) for tag in each.tags})
    context = {"query": query, "player": player, "found": found, "rule": rule, "tags": tags, "group": group}
    return render("hands.html", work, tab="/hands", names=work.names(query.played_on or None), **context)


@router.get("/hand")
def hand(work: WorkSoFar, query: Annotated[_ReplayQuery, Query()]) -> Response:
    try:
        record = work.hand(query.id, query.site).hand
    except NotFoundError:
        if sharing := lists.hands_sharing_id(work, query.id, query.site):
            return render("namesakes.html", work, tab="/hands", hand_id=query.id, hands=sharing)
        raise
    now = spots.replay(work, query)
    over = now.step == len(now.steps)
    known = {seat.seat for seat in now.seats if seat.cards}
    public = {index for index, seat in enumerate(record.seats) if seat.hero or (over and seat.shown)}
    shown = known if query.reveal else known & public
    hero = next((seat.seat for seat in now.seats if seat.hero), None)
    bottom = next(seat for seat in (hero, query.seat, len(now.seats) - 1) if seat is not None)
    spot = {"hand": query.id, "site": record.site, "step": now.step}
    # Without a hero everyone has a plan, and it is for their hand too if that is face up.
    advised = now.forecast and hero in (None, now.actor)
    has_cards = now.actor in shown and len(now.seats[now.actor or 0].cards) == 2
    # The lab shows the cards of the seat that it is given, so those that are face down here stay so.
    taken = next(seat for seat in (hero, now.actor, bottom % len(now.seats)) if seat is not None)
    own = {"hero": taken, "cards": None if taken in shown else spots.NO_CARDS}
    return render(
        "hand.html",
        work,
        tab="/hands",
        moment=now,
        exact=record.exact,
        key={"site": record.site, "id": query.id},
        annotation=library_api.get_hand_note(work, query.id, record.site),
        bottom=bottom,
        shown=shown,
        reveal=query.reveal,
        can_reveal=bool(known - public),
        here=lambda **changes: url("/hand", **query.given(**changes)),
        branch=url("/lab", **spot, **own),
        advice=advised and url("/lab/advice", **spot, **own, quick=True),
        has_cards=has_cards,
        solver=suits_the_solver(record, now.step) and url("/solver", **spot, **own),
        range_url=lambda seat: url(
            f"/api/spot/ranges/{seat}", **spot, hero=hero if hero is not None else seat
        ),
    )


@router.get("/lab")
def lab_page(work: WorkSoFar, request: Request, query: Annotated[_LabQuery, Query()]) -> Response:
    plain = SpotQuery(**query.model_dump(include=set(SpotQuery.model_fields)))
    if not request.query_params.keys() - {"site", "against"}:
        players = ("", query.against) if query.against else ()
        return RedirectResponse(
            spots.resolve(work, plain.model_copy(update=_EXAMPLE | {"player": players})).link()
        )
    lab = spots.resolve(work, plain)
    if query.size is not None:
        resized = plain.model_copy(update={"line": lab.line_with_size(query.at, query.size)})
        return RedirectResponse(spots.resolve(work, resized).link())
    spot = lab.spot(work)
    now, slots = moment(spot), lab.slots()
    missing = [index for index, card in enumerate(slots) if card is None]
    # Missing board cards hold everything up, so they are asked for at once; the hero's when it is their turn.
    asked = [index for index in missing if index >= 2 or now.actor == lab.hero or len(lab.cards) == 1]
    pick = query.pick if query.pick is not None and query.pick < len(slots) else next(iter(asked), None)
    return render(
        "lab.html",
        work,
        tab="/lab",
        spot=lab,
        moment=now,
        slots=slots,
        pick=pick,
        notes=spot.notes,
        game=game_name(lab.hand.structure),
        stacks=seating.stacks_bb(lab.hand),
        ante=seating.ante_bb(lab.hand),
        sized=lab.hand.structure != Structure.FIXED_LIMIT,
        names=groups.seat_names(work, lab.hand.site),
        advice=now.actor == lab.hero and now.forecast and lab.link("/lab/advice", quick=True),
        has_cards=not missing,
        solver=suits_the_solver(lab.hand) and lab.link("/solver"),
        across=varied_at(lab.hand),
        range_url=lambda seat: lab.link(f"/api/spot/ranges/{seat}"),
    )


@router.get("/lab/advice")
def advice(work: Work, request: Request, query: Annotated[_PanelQuery, Query()]) -> Response:
    decision = plans.PlanRequest(work, query)
    for_hand = decision.has_cards and query.view == "hand"
    with contextlib.nullcontext() if query.quick else _REFINING:
        if from_thread.run(request.is_disconnected):  # the user has stepped on while this waited its turn
            return Response(status_code=HTTPStatus.NO_CONTENT)
        found = decision.advice() if for_hand else None
        plan = decision.plan()
    cards = format_cards(sorted(decision.lab.cards, reverse=True)) if decision.has_cards else ""
    callers = [
        (option, range_classes(option.calling_range, found.board))
        for option in (found.options if found and found.board else ())
        if found and option.calling_range
    ]
    played = played_words(found) if found and not query.quick else ""  # a rough answer passes no verdict
    evidence = evidence_of(work, decision.spot, found) if found and not query.quick else []
    return render(
        "advice.html",
        work,
        advice=found,
        plan=plan,
        cards=cards,
        callers=callers,
        played=played,
        evidence=evidence,
        tournament=decision.lab.hand.tournament and _tournament_link(work, decision.lab.hand),
    )


def _tournament_link(work: Workspace, hand: Hand) -> str | None:
    """Only a tournament that the user played has a page."""
    hero = next((seat.name for seat in hand.seats if seat.hero), None)
    played = [
        url("/tournaments/event", id=each.tournament_id, site=each.site, player=each.player)
        for each in sorted(tournaments_of(work.library), key=lambda each: each.player != hero)
        if (each.site, each.tournament_id) == (hand.site, hand.tournament_id)
    ]
    return next(iter(played), None)
