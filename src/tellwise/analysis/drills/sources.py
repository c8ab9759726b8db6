"""Finding a drill's stored hand again. Several hands can share an id, and which is ``ID~2`` can change."""

import dataclasses

from tellwise.errors import NotFoundError
from tellwise.files import digest
from tellwise.game.hand import Hand
from tellwise.library.drill_rows import Source
from tellwise.library.library import Library
from tellwise.library.search import hands_by_id, ids_of


def source_of(library: Library, site: str, hand_id: str, step: int, against: str | None = None) -> Source:
    """``hand_id`` is one that finds the hand now."""
    source = Source(site=site, hand_id=hand_id, step=step, against=against)
    if "~" not in hand_id or (hand := library.hand(hand_id, site=site)).hand_id == hand_id:
        return source
    return dataclasses.replace(source, hand_id=hand.hand_id, mark=_mark(hand))


def id_of(library: Library, source: Source) -> str:
    """Return the id that finds a source's hand now. Without a mark it is the earliest with its id."""
    alike = hands_by_id(library, [(source.site, source.hand_id)], None)[::-1]
    if not (found := [each for each in alike if source.mark in ("", _mark(each.hand))]):
        raise NotFoundError(f"Hand {source.hand_id} has left the library.")
    return ids_of(library, found[:1])[0]


def _mark(hand: Hand) -> str:
    time = hand.time and hand.time.timestamp()
    return digest(f"{time} {[each.to for each in hand.actions]} {list(hand.board)}".encode())
