"""Finding the players of a typed spot in the library."""

import dataclasses
from collections import Counter

from tellwise.errors import NotFoundError
from tellwise.features.timeline import history_at
from tellwise.game.hand import Hand, Player
from tellwise.library.filter import HandFilter
from tellwise.library.library import Library, load_batch
from tellwise.models.model import Model
from tellwise.models.policy.follower import Follower


def follow_spot(
    library: Library, spot: Hand, *, site: str | None = None, model: Model | None = None
) -> tuple[Follower, tuple[str, ...]]:
    """Start to follow a spot, and return a sentence for each name that the library does not know.

    Names are looked up on ``site``, else on the spot's own site, else wherever they are. The pool is that
    of the players found, or failing that of the library's latest hand.
    """
    found: dict[str, Player] = {}
    notes = []
    if site is None and len(load_batch(library, HandFilter(site=spot.site), last=1)):
        site = spot.site
    for seat in spot.seats:
        if not seat.anonymous:
            try:
                found[seat.name] = library.player(seat.name, site=site)
            except NotFoundError as error:
                notes.append(f"{seat.name} is read as an unknown player. {error}")
    sites = Counter(player.site for player in found.values()).most_common(1)
    latest = [hand.site for hand in load_batch(library, last=1)]
    site = site.lower() if site else sites[0][0] if sites else latest[0] if latest else spot.site
    players = [found.get(seat.name, Player("", seat.name)) for seat in spot.seats]
    history = history_at(library, players=players)
    follower = Follower(
        model or Model.of(library), dataclasses.replace(spot, site=site), history, players=players
    )
    return follower, tuple(notes)
