"""Push or fold and ICM: the JSON API."""

import dataclasses
import functools
from dataclasses import dataclass
from typing import Annotated

from fastapi import Query
from pydantic import Field

from tellwise.analysis.advice.push_fold_plan import PushFoldPlan, plan_push_fold
from tellwise.formats.number_list import read_numbers
from tellwise.game.hand import Hand, Player
from tellwise.game.payoff import Payoff
from tellwise.game.prizes import PrizeValues, icm
from tellwise.solver.preflop.dealing import MAX_PLAYERS, in_seat_order, payoff_for
from tellwise.solver.pushfold import PushFold, PushFoldDecision, solve_table
from tellwise.web.api import new_router
from tellwise.web.preflop.table import TableQuery, seated
from tellwise.web.queries import _Query
from tellwise.web.workspace import Work

router = new_router()


class IcmQuery(_Query):
    stacks: str
    """Of every player left, such as `5000,3000,2000`."""
    payouts: str
    """Those still to be won, from first place down."""
    bounties: str = ""
    """The bounty on each player's head."""


class PushFoldQuery(TableQuery):
    stacks: str = "10, 10, 10"
    """In big blinds before posting, from the first to act to the big blind."""


class PushFoldPlanQuery(PushFoldQuery):
    position: str = ""
    """Who is to act. By default the first player."""
    after: str = ""
    """The positions that are all-in, such as `CO,SB`."""
    player: tuple[str, ...] = Field(default=(), max_length=MAX_PLAYERS)
    """Once for each stack: a name, or nothing for a stranger."""
    site: str | None = None
    trust: float | None = Field(default=None, ge=0, le=1)
    """From 0, the equilibrium, to 1, the best response. By default the evidence sets it."""


PlanParams = Annotated[PushFoldPlanQuery, Query()]


@dataclass(frozen=True)
class SolvedTable:
    hand: Hand
    payoff: Payoff
    solution: PushFold

    @classmethod
    def of(cls, query: PushFoldQuery) -> "SolvedTable":
        hand = query.dealt()
        payoff = payoff_for(hand, **query.prizes())
        return cls(hand, payoff, _solved(hand, payoff))

    def chosen(self, query: PushFoldPlanQuery) -> PushFoldDecision:
        if not query.position:
            return self.solution.decisions[0]
        return self.solution.decision(query.position, [name for name in query.after.split(",") if name])

    def names(self, query: PushFoldPlanQuery) -> list[str]:
        count = len(self.hand.seats)
        return [name.strip() for name in (*query.player, *[""] * count)[:count]]


_solved = functools.lru_cache(maxsize=8)(solve_table)  # ten players' solution takes about 15 MB


@router.get("/icm")
def get_icm(query: Annotated[IcmQuery, Query()]) -> PrizeValues:
    """What each stack is worth in prizes, by the Independent Chip Model."""
    stacks, payouts = read_numbers(query.stacks, "stacks"), read_numbers(query.payouts, "payouts")
    return icm(stacks, payouts, bounties=read_numbers(query.bounties, "bounties"))


@router.get("/pushfold")
def get_push_fold(query: Annotated[PushFoldQuery, Query()]) -> PushFold:
    """The equilibrium of a table at which everyone goes all-in or folds."""
    return SolvedTable.of(query).solution


@router.get("/pushfold/plan")
def get_push_fold_plan(work: Work, query: PlanParams) -> PushFoldPlan:
    """The plan for one decision of push or fold against these players, with its gain and risk."""
    table = SolvedTable.of(query)
    found = [seated(work, name, query.site) if name else None for name in table.names(query)]
    site = query.site or next((each.site for each in found if each), next(iter(work.sites), ""))
    players = [
        each or Player("", seat.name)
        for each, seat in zip(in_seat_order(found), table.hand.seats, strict=True)
    ]
    spot = work.spot(dataclasses.replace(table.hand, site=site, tournament=True), players, None)
    return plan_push_fold(spot, table.payoff, table.solution, table.chosen(query), trust=query.trust)
