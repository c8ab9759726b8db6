"""What to look at after an import: one place for each thing that a player comes to do."""

from typing import NamedTuple

from tellwise.report.words import count, site_name
from tellwise.web.library.api import get_imports
from tellwise.web.queries import url
from tellwise.web.workspace import Workspace

_READABLE_HANDS = 100
"""With fewer, a player's page says little that the pool's does not."""


class NextStep(NamedTuple):
    job: str
    title: str
    text: str
    href: str


def next_steps(work: Workspace) -> list[NextStep]:
    """Suggest pages that have something to show, on the site of the latest import."""
    sites = [site for each in get_imports(work)[:1] for site in each.sites]
    site = next((site for site in work.sites if site in sites), None)
    steps = _my_game(work)
    if not (site and work.hands):
        return steps
    rival = next((each for each in work.roster.values() if each.player.site == site and not each.hero), None)
    if rival and rival.hands >= _READABLE_HANDS:
        name, title = rival.player.name, rival.player.name
        text = f"You have {count(rival.hands, 'hand')} on them, the most on {site_name(site)}."
    else:
        name, title = None, f"The {site_name(site)} pool"
        text = "No opponent has many hands yet, so start with all of them taken as one."
    own = any(hero.site == site for hero in work.heroes) or None
    return [
        *steps,
        NextStep("Prepare for an opponent", title, text, url("/player", site=site, name=name)),
        NextStep(
            "Study a spot",
            "Hands with a flop",
            "Replay one to see everyone's range, and the plan at each decision.",
            url("/hands", played_on=site, own=own, street="flop"),
        ),
        NextStep(
            "Practise",
            "Drills",
            "Take decisions with fresh cards, and see at once how you did.",
            url("/drills", site=site, name=name),
        ),
    ]


def _my_game(work: Workspace) -> list[NextStep]:
    if work.heroes or work.has_tournaments:
        return [
            NextStep("Look at my game", "Your latest results", "See what you won, and review your play.", "/")
        ]
    if work.has_home_games:
        return [NextStep("Look at my game", "Home games", "See who won, and who pays whom.", "/home")]
    return []
