"""The solver in the JSON API."""

import functools
import shutil
import tempfile
from dataclasses import dataclass
from http import HTTPStatus
from pathlib import Path
from typing import Annotated

import numpy as np
from fastapi import APIRouter, Body, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse
from starlette.background import BackgroundTask

from tellwise.analysis.spots.street_game import street_game
from tellwise.cards.card import format_cards
from tellwise.cards.range import Range
from tellwise.errors import InputError, StorageError
from tellwise.report.strategy import RangeStrategy, range_strategy
from tellwise.solver import Solution, SolvedAction, SolvedNode
from tellwise.solver.solution import shares_of
from tellwise.solver.spot import cards_of, players_of
from tellwise.web import api
from tellwise.web.guards import SOLUTION_PATH
from tellwise.web.hands import answers, spots
from tellwise.web.queries import SpotParams
from tellwise.web.solver.form import EXAMPLE, EXAMPLE_OF_THREE, SolveForm, form_of
from tellwise.web.solver.locking import LockForm, with_lock
from tellwise.web.solver.order import Need, Order
from tellwise.web.solver.solves import AppSolves, Run
from tellwise.web.workspace import Work

router = APIRouter(prefix="/api", responses=api.router.responses)
start = functools.partial(router.post, status_code=HTTPStatus.ACCEPTED)


@dataclass(frozen=True, slots=True, kw_only=True)
class SolveView:
    id: str
    state: str
    """waiting, running, done, stopped or failed."""
    error: str | None
    board: str
    pot: float
    memory: int
    """In bytes."""
    accuracy: float
    iterations: int
    seconds: float | None
    progress: float | None
    """A guess at the share of the work that is done, while it runs."""
    exploitability: float | None
    """As last measured, as a share of the pot."""
    ev: tuple[float, ...] | None
    """Of each player in the order of acting, once there is a solution."""
    gains: tuple[float, ...] | None
    """With three players, what each would gain by a best response, as a share of the pot."""
    players: tuple[str, ...]
    money_per_chip: float | None
    """With payouts, the prize money that 1 of any value stands for."""
    approximate: bool
    locks: list[str]
    """The lines after which the strategy is locked."""
    unkept: str | None
    """Why the solution could not be written to the disk, so that it ends with the app."""


@dataclass(frozen=True, slots=True, kw_only=True)
class NodeView:
    line: tuple[str, ...]
    board: str
    pot: float
    players: tuple[str, ...]
    folded: tuple[str, ...]
    stacks: tuple[float, ...]
    player: str | None
    """`oop`, `mid` or `ip`; null if a card is due or the betting is over."""
    next_cards: list[str]
    actions: tuple[SolvedAction, ...]
    value: float | None
    """What the player to act gains from here on, over their whole range."""
    oop: RangeStrategy
    ip: RangeStrategy
    mid: RangeStrategy | None = None


@dataclass(frozen=True, slots=True)
class RangePicture:
    combos: float
    grid: list[list[float]]


@dataclass(frozen=True, slots=True, kw_only=True)
class Prefilled:
    form: SolveForm
    line: tuple[str, ...]
    """What has been played on this street."""
    names: list[str]
    """In the order of acting."""
    crowded: bool
    """Others were in the hand as the street began. What they put in counts as part of the pot."""


@router.get("/spot/solver")
def get_solver_spot(work: Work, query: SpotParams) -> Prefilled:
    """A spot after the flop as a form to solve, with the model's ranges as the street began."""
    lab = spots.resolve(work, query)
    game = street_game(answers.raked_spot(work, lab), EXAMPLE, EXAMPLE_OF_THREE)
    cards = format_cards(lab.cards) if lab.hero in game.seats and len(lab.cards) == 2 else ""
    return Prefilled(
        form=form_of(Order(spot=game.spot, quick=True, cards=cards)),
        line=game.line,
        names=[lab.hand.seats[seat].name for seat in game.seats],
        crowded=game.crowded,
    )


@router.post("/solver/range")
def read_range(text: Annotated[str, Body()], board: Annotated[str, Body()] = "") -> RangePicture:
    """Read a range: its grid, and how many of its combos a board leaves."""
    hands = Range(text)
    return RangePicture(hands.without(board).size, hands.scaled().grid().tolist())


@router.post("/solver/memory")
def get_memory(form: SolveForm) -> Need:
    """Check a spot, and tell how much memory solving it takes."""
    return form.order().need()


@start("/solves")
def start_solve(solves: AppSolves, form: SolveForm) -> SolveView:
    """Solve a spot in the background."""
    return solve_view(solves.start(form.order()))


@router.get("/solves")
def get_solves(solves: AppSolves) -> list[SolveView]:
    """The solves that are kept, the latest first."""
    return [solve_view(run) for run in solves.all()]


@router.post(SOLUTION_PATH.removeprefix(router.prefix), openapi_extra=api.BINARY_BODY)
async def open_solution(solves: AppSolves, request: Request) -> SolveView:
    """Open the solution file that is the request's body."""
    with tempfile.TemporaryDirectory(prefix="tellwise-upload-") as folder:
        await api.save_body(request, path := Path(folder, "solution"))
        try:
            solution = await run_in_threadpool(Solution.load, path)
        except StorageError as error:
            raise InputError(str(error).replace(str(path), "That file")) from error
    return solve_view(await run_in_threadpool(solves.add, solution))


@router.get("/solves/{solve_id}")
def get_solve(solves: AppSolves, solve_id: str) -> SolveView:
    """How far a solve is."""
    return solve_view(solves.get(solve_id))


@router.post("/solves/{solve_id}/stop")
def stop_solve(solves: AppSolves, solve_id: str) -> SolveView:
    """Stop a solve after its current iteration, and keep the result so far."""
    solves.stop(run := solves.get(solve_id))
    return solve_view(run)


@router.delete("/solves/{solve_id}", status_code=HTTPStatus.NO_CONTENT)
def forget_solve(solves: AppSolves, solve_id: str) -> None:
    """Drop a solve, from memory and from the disk."""
    solves.forget(solves.get(solve_id))


@router.get("/solves/{solve_id}/node")
def get_node(solves: AppSolves, solve_id: str, line: str = "") -> NodeView:
    """All ranges after a line such as `check, bet 330, call, Qh`, with strategy, values and equity."""
    return node_view(solves.solution(solve_id).node(line))


@router.get("/solves/{solve_id}/ranges/{player}")
def get_node_range(solves: AppSolves, solve_id: str, player: str, line: str = "") -> answers.RangeText:
    """The range of `oop`, `mid` or `ip` after a line, as text for solvers."""
    node = solves.solution(solve_id).node(line)
    if player not in node.players:
        raise InputError(f"A player is {' or '.join(node.players)}, not {player!r}.")
    return answers.as_text(node.ranges[node.players.index(player)].normalized())


@start("/solves/{solve_id}/lock")
def start_locked_solve(solves: AppSolves, solve_id: str, lock: LockForm) -> SolveView:
    """Solve again, as a new solve, with the frequencies after a line locked or freed."""
    solution = solves.solution(solve_id)
    return solve_view(solves.start(with_lock(solves.get(solve_id).order, solution, lock)))


@router.get("/solves/{solve_id}/file", response_class=FileResponse)
def get_solution_file(solves: AppSolves, solve_id: str) -> FileResponse:
    """The solution as a file, which Python and the command line open too."""
    solution = solves.solution(solve_id)
    folder = tempfile.mkdtemp(prefix="tellwise-solution-")
    tidy = functools.partial(shutil.rmtree, folder, ignore_errors=True)
    path = Path(folder, f"{format_cards(cards_of(solution.spot))}.solution")
    try:
        solution.save(path)
    except BaseException:
        tidy()
        raise
    return FileResponse(
        path, media_type="application/octet-stream", filename=path.name, background=BackgroundTask(tidy)
    )


def solve_view(run: Run) -> SolveView:
    state = run.state  # read first: a solve gets its solution before it counts as ended
    order, result, progress = run.order, run.result, run.progress
    measured = progress.exploitability if progress else None
    board = cards_of(order.spot)
    return SolveView(
        id=run.id,
        state=state,
        error=run.error,
        board=format_cards(board),
        pot=order.spot.pot,
        memory=run.memory,
        accuracy=order.accuracy,
        iterations=result.iterations if result else progress.iterations if progress else 0,
        seconds=progress.seconds if progress else None,
        progress=run.share_done(),
        exploitability=result.exploitability if result else measured,
        ev=result.ev if result else None,
        gains=result.gains if result else None,
        players=players_of(order.spot),
        money_per_chip=result.money_per_chip if result else None,
        approximate=order.quick and len(board) == 3,
        locks=run.locked,
        unkept=run.unkept,
    )


def node_view(node: SolvedNode) -> NodeView:
    ranges, value = {}, None
    for player, hands, equities in zip(node.players, node.ranges, node.equities, strict=True):
        shares = shares_of(node, player)
        strategy, values = (node.strategy, node.values) if player == node.player else (None, None)
        equity = float(np.nansum(equities * shares)) if np.isfinite(equities).any() else None
        ranges[player] = range_strategy(
            hands.weights, strategy, node.board, values=values, equities=equities, equity=equity
        )
        if strategy is not None and values is not None:
            value = float(np.nansum(strategy * values * shares))
    return NodeView(
        line=node.line,
        board=format_cards(node.board),
        pot=node.pot,
        players=node.players,
        folded=node.folded,
        stacks=node.stacks,
        player=node.player,
        next_cards=[format_cards([card]) for card in node.next_cards],
        actions=node.actions,
        value=value,
        **ranges,
    )
