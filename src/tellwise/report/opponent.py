"""The report on one player: a single HTML page that needs nothing else."""

import os
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any

from tellwise.analysis.gameplan.gameplan import Opponent, kept_game_plan
from tellwise.analysis.players.explain import explain
from tellwise.analysis.players.tendencies import tendencies
from tellwise.analysis.stats.groups import POOL
from tellwise.analysis.stats.kinds import one_kind
from tellwise.analysis.stats.summary import player_stats
from tellwise.files import write_whole
from tellwise.game.hand import Player
from tellwise.library.filter import EVERY_HAND, KIND_FILTERS, StatFilter
from tellwise.library.library import Library
from tellwise.library.search import hands_by_id
from tellwise.models.model import Model
from tellwise.report import gameplan_words
from tellwise.report.hands import hand_row, stories
from tellwise.report.page import render_page
from tellwise.report.profile import spot_views, trends


def report(
    library: Library,
    player: Player | str,
    *,
    site: str | None = None,
    model: Model | None = None,
    where: StatFilter = EVERY_HAND,
    against: str | None = None,
) -> str:
    """Return the page that ``write_report`` saves."""
    who, model = library.player(player, site=site), model or Model.of(library)
    # The model must read new hands in order, which takes most of the time. The rest is counted meanwhile.
    with ThreadPoolExecutor(1) as beside:
        counted = beside.submit(_counted_sections, library, who, where, against)
        spots = spot_views(library, model, who)
    sections = counted.result()
    told = stories(library, model, who, sections["where"])
    return render_page("opponent.html", player=who, spots=spots, stories=told, **sections)


def _counted_sections(
    library: Library, who: Player, where: StatFilter, against: str | None
) -> dict[str, Any]:
    kind = one_kind(library, who, where)
    where = kind.where
    found = tendencies(library, who, where=where, against=against)
    examples = [[(hand.site, hand.hand_id) for hand in each.examples] for each in found.found]
    hands = hands_by_id(library, (key for keys in examples for key in keys), who)
    rows = {(each.hand.site, each.hand.hand_id): hand_row(each) for each in hands}
    return {
        "where": where,
        "left_out": str(kind),
        "narrowed": replace(where, tournament=None, play_money=None) != EVERY_HAND,
        "stats": player_stats(library, who, where=where, against=found.against or POOL),
        "tendencies": found,
        "evidence": [[rows[key] for key in keys if key in rows] for keys in examples],
        "explanation": explain(library, who, where=StatFilter(**KIND_FILTERS.get(kind.kind or "", {}))),
        "game_plan": kept_game_plan(library, Opponent(who, who, kind)),
        "gameplan_words": gameplan_words,
        "trends": trends(library, who, where),
    }


def write_report(
    library: Library,
    player: Player | str,
    out: str | os.PathLike[str],
    *,
    site: str | None = None,
    model: Model | None = None,
    where: StatFilter = EVERY_HAND,
    against: str | None = None,
) -> None:
    """Save the report on a player as one HTML page that loads nothing. The user's notes are left out.

    Where cash, play-money and tournament hands pass the filter, it is on the kind with most hands.
    """
    write_whole(
        Path(out), report(library, player, site=site, model=model, where=where, against=against).encode()
    )


def file_name(player: Player) -> str:
    """A name for the report that every file system takes."""
    plain = re.sub(r"\W+", "_", player.name)[:60]
    return f"tellwise-{plain}.html"
