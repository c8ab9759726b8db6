"""Doing in the background what would otherwise hold up a page: loading, compiling and counting."""

import contextlib
import time
from itertools import islice

from tellwise.errors import TellwiseError
from tellwise.web import api
from tellwise.web.background.adapting import adapt_if_due
from tellwise.web.queries import PlanQuery, PlayersQuery, ProfileQuery, SpotQuery
from tellwise.web.results import api as results_api
from tellwise.web.review.reviews import review_if_due
from tellwise.web.workspace import Workspace

# A player's page costs time in proportion to their hands, so those with very many are worked out ahead.
PREPARED_PLAYERS, PREPARED_FROM_HANDS = 40, 10_000
_SPOT = SpotQuery(seats=2, cards="AsKd")


def keep_warm(work: Workspace) -> None:
    """Warm up now, and after each change of the library. Never returns."""
    work.starting = True
    while work.changed.wait():
        while work.importing:
            time.sleep(1)
        work.changed.clear()
        with contextlib.suppress(TellwiseError):  # the pages will tell of it
            if work.refresh().hands:
                for stage in STAGES:
                    stage(work)
                review_if_due(work)
                adapt_if_due(work)


def _count(work: Workspace) -> None:
    api.get_players(work, PlayersQuery())
    results_api.latest_session(work)
    work.starting = False


def _read_players(work: Workspace) -> None:
    work.read_players()
    api.get_spot(work, _SPOT)


def _prepare_pages(work: Workspace) -> None:
    for rank, (player, summary) in enumerate(islice(work.roster.items(), PREPARED_PLAYERS)):
        if work.changed.is_set():
            return
        if rank == 0 or summary.hands >= PREPARED_FROM_HANDS:
            api.get_player(work, ProfileQuery(site=player.site, name=player.name))
    if work.compiling.parts.done < work.compiling.parts.total:
        return  # while one thread waits for a kernel, no page can load another
    for player in islice(work.roster, 1):
        api.get_rules(work, player.name, player.site)
    api.get_advice(work, PlanQuery(**_SPOT.given(), quick=True))


STAGES = (_count, _read_players, _prepare_pages)
