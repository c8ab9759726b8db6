"""PokerStars: cash games, Zoom, tournaments and home games."""

import re

from tellwise.formats import stars_note
from tellwise.formats.amounts import UNIT
from tellwise.formats.events import EventDraft
from tellwise.formats.sites.stars_languages import to_english
from tellwise.formats.sites.stars_layout import StarsTranscript
from tellwise.formats.times import EASTERN

HOME_CLUB = "{Home Game}"
"""The table of a Home Game is named after its club, which stands in braces. This is a club with no name."""

_HOME_GAME = re.compile(r"PokerStars Home Game (?:Hand )?#\d+: *(\{[^{}\n]{0,80}\})?")
_POSITION = re.compile(r"Small Blind|Big Blind|Dealer|UTG(?:(?:plus|\+)\d)?")


class PokerStars(StarsTranscript):
    SITE = "pokerstars"
    # PokerTracker 2 exports the first line in capitals.
    START = re.compile(
        r"P(?:okerStars (?:[A-Z][A-Za-z]{1,12} ){0,3}(?:Hand|Game)|OKERSTARS GAME) #(\d{1,30}):"
    )
    ZONE = EASTERN
    FAST_FOLD = ("Zoom ",)

    @classmethod
    def prepared(cls, text: str) -> str:
        return to_english(super().prepared(text))

    def follow(self, text: str) -> None:
        super().follow(text)
        if home := _HOME_GAME.match(text):
            self.draft.table = f"{home[1] or HOME_CLUB} {self.draft.table}"

    def conclude(self, draft: EventDraft, text: str) -> None:
        super().conclude(draft, text)
        if stars_note.MARK in text:
            stars_note.apply_note(draft, text, self.chips)

    def finish(self) -> None:
        super().finish()
        draft = self.draft
        # Zoom tables for play money do not say so, but no other Zoom table lacks the sign of a currency.
        if draft.fast_fold and not draft.tournament and not re.search(UNIT, self.total_pot):
            draft.play_money = not draft.currency
        # Converters write hands from anonymous sites in this format, with positions or seats for names.
        if "Big Blind" in self.seats or "Small Blind" in self.seats:
            for name in filter(_POSITION.fullmatch, self.seats):
                self.seats[name].anonymous = True
        if "Hero" in self.seats:
            for seat in draft.seats:
                seat.anonymous |= seat.name == f"Seat {seat.number}"


recognises = PokerStars.recognises
read = PokerStars.read
