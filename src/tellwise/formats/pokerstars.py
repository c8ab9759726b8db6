"""PokerStars: cash games, Zoom, tournaments and home games."""

import re

from tellwise.formats.stars_layout import StarsTranscript
from tellwise.formats.times import EASTERN

_POSITION = re.compile(r"Small Blind|Big Blind|Dealer|UTG(?:(?:plus|\+)\d)?")


class PokerStars(StarsTranscript):
    SITE = "pokerstars"
    START = re.compile(r"PokerStars (?:[A-Z][A-Za-z]{1,12} ){0,3}(?:Hand|Game) #(\d{1,30}):")
    ZONE = EASTERN
    FAST_FOLD = ("Zoom ",)

    def finish(self) -> None:
        super().finish()
        # Converters write hands from anonymous sites in this format, with positions or seats for names.
        if "Big Blind" in self.seats or "Small Blind" in self.seats:
            for name in filter(_POSITION.fullmatch, self.seats):
                self.seats[name].anonymous = True
        if "Hero" in self.seats:
            for seat in self.draft.seats:
                seat.anonymous |= seat.name == f"Seat {seat.number}"


recognises = PokerStars.recognises
read = PokerStars.read
