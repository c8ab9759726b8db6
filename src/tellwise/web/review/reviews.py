"""Reviews as the app starts them and finds them again."""

import functools
from collections import Counter
from typing import Any

from tellwise.game.hand import Player
from tellwise.web.background import tasks
from tellwise.web.background.jobs import Job
from tellwise.web.players.kinds import hands_by_kind, of_one_kind
from tellwise.web.queries import PlayerQuery, url
from tellwise.web.workspace import Workspace

_SECONDS_UNASKED = 600


def start(
    work: Workspace, player: Player | None, query: PlayerQuery, last: int | None, **options: Any
) -> Job:
    """``options`` are those of ``review``. Verdicts are kept, so the job gives way to any later one."""
    task = functools.partial(tasks.review_hands, work.library, player, query.where(), last, **options)
    return work.jobs.start_when_idle("review", task, subject=tasks.review_name(player, query.where()))


def review_if_due(work: Workspace) -> None:
    """After an import, fill the page of leaks as it first opens, with one core and for a limited time."""
    imported = next(iter(work.jobs.of_kind("import")), None)
    if not (imported and imported.hands_added and work.heroes):
        return
    query = of_one_kind(PlayerQuery(), kinds_played(work, PlayerQuery()))
    player = whose(work, query)
    latest = work.jobs.latest("review", tasks.review_name(player, query.where()))
    if not latest or latest.id < imported.id:
        start(work, player, query, None, jobs=1, seconds=_SECONDS_UNASKED)


def whose(work: Workspace, query: PlayerQuery) -> Player | None:
    """None is the user under all their names. With one name, their review is that of the name."""
    alone = not (query.name or query.site) and len(work.heroes) == 1
    return work.heroes[0] if alone else work.named(query.name, query.site)


def kinds_played(work: Workspace, query: PlayerQuery) -> dict[str, int]:
    players = [work.player(query.name, query.site)] if query.name else work.heroes
    return dict(sum((Counter(hands_by_kind(work, each, query)) for each in players), Counter()).most_common())


def context(work: Workspace, query: PlayerQuery) -> dict[str, Any]:
    """Return what the macros of ``review_parts.html`` need."""
    player = whose(work, query)
    asked = query.filters() | ({"site": player.site, "name": player.name} if player else {"site": query.site})
    return {
        "review": tasks.kept_review(work.library, player, query.where()),
        "review_url": lambda last: url("/api/jobs/review", **asked, last=last),
        "job": work.jobs.latest("review", tasks.review_name(player, query.where())),
    }
