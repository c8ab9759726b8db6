"""What was at stake in a tournament's hand: the prizes, the bounties, and the players left."""

import numpy as np
from numpy.typing import NDArray

from tellwise.game.hand import Hand
from tellwise.library.library import Library
from tellwise.library.parts import read_table
from tellwise.library.segments import Segment
from tellwise.library.tournaments.course import Stage
from tellwise.library.tournaments.listing import courses_of
from tellwise.library.tournaments.tournament import Tournament


def stage_of(library: Library, hand: Hand) -> Stage | None:
    """Return the stage of a stored hand, or of a changed copy. None unless it is of a known tournament."""
    course = courses_of(library).get((hand.site, hand.tournament_id)) if hand.tournament_id else None
    at = course.index.get(hand.hand_id) if course else None
    if course is None or at is None or course.event.hands[at].players != len(hand.seats):
        return None
    return course.stage_at(at, [seat.bounty for seat in hand.seats])


def opening_stage(library: Library, tournament: Tournament) -> Stage | None:
    """Return the stage at a tournament's first stored hand, which shows what its hands are valued by."""
    course = courses_of(library).get((tournament.site, tournament.tournament_id))
    return course.stage_at(0) if course else None


def stages_in(segment: Segment) -> NDArray[np.str_]:
    """Return the name of each hand's stage; nothing for a hand of no known tournament."""
    courses = courses_of(Library(segment.root))
    hands = read_table(segment.root, segment.part, "hands", ["site", "tournament_id", "hand_id"])
    return np.array(
        [
            course.names.get(hand_id, "") if (course := courses.get((site, number))) else ""
            for site, number, hand_id in hands.iter_rows()
        ]
    )
