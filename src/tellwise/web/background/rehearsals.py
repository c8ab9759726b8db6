"""A small run of each part of the app. Kernels compile on first use, so a run compiles all that it needs."""

from collections.abc import Callable
from pathlib import Path

from tellwise.analysis.advice.advise import advise
from tellwise.analysis.review.review import review
from tellwise.library.library import Library
from tellwise.play.simulated import FEATURED, simulated_hands
from tellwise.solver import PostflopSpot, solve
from tellwise.solver.pushfold import push_fold
from tellwise.web import api
from tellwise.web.hands import spots
from tellwise.web.queries import HandsQuery, HandStepQuery, PlayerQuery, PlayersQuery, ProfileQuery, SpotQuery
from tellwise.web.research import api as research_api
from tellwise.web.results import api as results_api
from tellwise.web.workspace import Workspace

_HANDS = 120


def _statistics(folder: Path) -> None:
    work = _simulated(folder)
    api.get_players(work, PlayersQuery())
    results_api.latest_session(work)
    api.get_player(work, ProfileQuery(name=FEATURED))
    api.get_hands(work, HandsQuery(line="check-call"))


def _replayer(folder: Path) -> None:
    work = _simulated(folder)
    api.get_hand(work, HandStepQuery(id=str(_HANDS)))
    api.get_stories(work, PlayerQuery(name=FEATURED))
    api.get_spots(work, FEATURED)


def _heads_up_advice(folder: Path) -> None:
    _advise(_simulated(folder), SpotQuery(seats=2, hero=0, cards="AhQd", board="Qs8h3c", line="r2.5,c"))


def _multiway_advice(folder: Path) -> None:
    work = _simulated(folder)
    _advise(work, SpotQuery(seats=3, cards="AhQd"))
    _advise(work, SpotQuery(seats=3, hero=0, cards="AhQd", board="Qs8h3c", line="r2.5,c,c"))


def _review(folder: Path) -> None:
    review(_simulated(folder).library, last=2)


def _solvers(folder: Path) -> None:
    spot = PostflopSpot(board="Qs8h3c", oop="AA,76s", ip="KK", pot=10, stack=5)
    for quick in (True, False):
        solve(spot, quick=quick, iterations=2, threads=1)
    push_fold([10, 10, 10], payouts=[2, 1])


def _rules_and_research(folder: Path) -> None:
    work, line = _simulated(folder), research_api.LineQuery(flop="bet")
    api.get_rules(work, FEATURED)
    research_api.get_research(work, line)
    research_api.get_research_range(work, line)


def _simulated(folder: Path) -> Workspace:
    library = Library(folder)
    library.add(simulated_hands(_HANDS))
    return Workspace(library).refresh()


def _advise(work: Workspace, query: SpotQuery) -> None:
    advise(work.library, spots.resolve(work, query).hand, quick=True)


REHEARSALS: tuple[Callable[[Path], None], ...] = (
    _statistics,
    _replayer,
    _solvers,
    _heads_up_advice,
    _multiway_advice,
    _rules_and_research,
    _review,
)
"""Each takes a folder of its own. What a user needs first comes first."""
