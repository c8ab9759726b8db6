"""The Preflop page where everyone goes all-in or folds."""

from collections.abc import Collection

from fastapi import APIRouter, Response

from tellwise.formats.number_list import read_numbers
from tellwise.game.prizes import icm
from tellwise.web.preflop.push_fold_api import PlanParams, SolvedTable, get_push_fold_plan
from tellwise.web.queries import url
from tellwise.web.rendering import render
from tellwise.web.workspace import Work

router = APIRouter()


@router.get("/pushfold")
def push_fold_page(work: Work, query: PlanParams) -> Response:
    table = SolvedTable.of(query)
    solution, chosen = table.solution, table.chosen(query)
    known = {(each.position, each.after): each for each in solution.decisions}

    def link(position: str, after: Collection[str]) -> str | None:
        """Lead to a decision, where there is one."""
        pushed = tuple(name for name in solution.positions if name in after)
        address = url("/pushfold", **query.given(position=position, after=",".join(pushed)))
        return address if (position, pushed) in known else None

    stacks, payouts = read_numbers(query.stacks, "stacks"), read_numbers(query.payouts, "payouts")
    field = [*stacks, *read_numbers(query.elsewhere, "other stacks")]
    return render(
        "pushfold.html",
        work,
        tab="/preflop",
        query=query,
        solution=solution,
        chosen=chosen,
        known=known,
        link=link,
        stacks=stacks,
        worth=icm(field, payouts) if payouts else None,
        seated=table.names(query),
        names=work.names(query.site),
    )


@router.get("/pushfold/plan")
def push_fold_plan_part(work: Work, query: PlanParams) -> Response:
    chosen = SolvedTable.of(query).chosen(query)
    return render("pushfold_plan.html", work, plan=get_push_fold_plan(work, query), chosen=chosen)
