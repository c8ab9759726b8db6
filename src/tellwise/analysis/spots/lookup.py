"""Finding a spot's hand and players in a library."""

import dataclasses
from collections import Counter

from tellwise.analysis.spots.spot import Spot
from tellwise.analysis.spots.stand_ins import history_of, names_group, stand_in
from tellwise.errors import NotFoundError
from tellwise.game.hand import Hand, Player
from tellwise.library.filter import StatFilter
from tellwise.library.library import Library, load_batch
from tellwise.library.search import Found, hand_by_id
from tellwise.models.model import Model
from tellwise.models.timeline import history_at


def find_spot(
    library: Library, hand: Hand | str, *, site: str | None = None, model: Model | None = None
) -> Spot:
    """Return the spot at the end of the stored hand with an id, or of a typed hand."""
    if isinstance(hand, str):
        return stored_spot(library, hand_by_id(library, hand, site), model)
    return _typed_spot(library, hand, site, model)


def stored_spot(library: Library, found: Found, model: Model | None) -> Spot:
    """Return the spot at the end of a stored hand, with what was known before it."""
    history = history_at(library, found.position, players=found.players, model=model)
    return Spot.of(found.hand, history, history.model, players=found.players, position=found.position)


def _typed_spot(library: Library, hand: Hand, site: str | None, model: Model | None) -> Spot:
    """Names are looked up on ``site``, else on the hand's own site, else wherever they are.

    The pool is that of the players found, or failing that of the library's latest hand. A name such as
    ``group:regulars`` seats that group.
    """
    found: dict[str, Player] = {}
    notes = []
    if site is None and len(load_batch(library, StatFilter(site=hand.site), last=1)):
        site = hand.site
    for seat in hand.seats:
        if not seat.anonymous:
            try:
                found[seat.name] = library.player(seat.name, site=site)
            except NotFoundError as error:
                if not names_group(seat.name):
                    notes.append(f"{seat.name} is read as an unknown player. {error}")
    sites = Counter(player.site for player in found.values()).most_common(1)
    latest = [each.site for each in load_batch(library, last=1)]
    site = site.lower() if site else sites[0][0] if sites else latest[0] if latest else hand.site
    for seat in hand.seats:
        if names_group(seat.name) and seat.name not in found:
            found[seat.name] = stand_in(library, seat.name, site)
    players = [found.get(seat.name, Player("", seat.name)) for seat in hand.seats]
    history = history_of(library, players, model=model)
    spot = Spot.of(dataclasses.replace(hand, site=site), history, history.model, players=players)
    return dataclasses.replace(spot, notes=tuple(notes))
