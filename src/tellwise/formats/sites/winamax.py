"""Winamax: cash games, Go Fast, Hold-up, Expresso and other tournaments."""

import re

from tellwise.formats.amounts import AMOUNT
from tellwise.formats.events import BUY_IN, LEVEL, PLAY, EventDraft
from tellwise.formats.grammar import ignore
from tellwise.formats.sites.stars_layout import ALL_IN, StarsTranscript
from tellwise.formats.transcript import Transcript
from tellwise.game.draft import SeatDraft

_ANTE_IN_STAKES = re.compile(r"\([^()/]+/(?=[^()/]+/[^()/]+\))")
_INCOGNITO = re.compile(r"Incognito[ -]?\d+")


class Winamax(StarsTranscript):
    SITE = "winamax"
    START = re.compile(r"Winamax Poker - .{1,200}? - HandId: #([\d-]{1,60})")
    FAST_FOLD = ("- Go Fast", "- HOLD-UP", "- ESCAPE")
    SEAT = re.compile(rf"\nSeat (\d\d?): (.{{1,80}}) \(({AMOUNT})(?:, [^()\n]*)?\) *(?=\n)")
    AFTER_NAME = " "
    EVENT = (rf'Tournament "(?P<name>.*)"(?: buyIn: {BUY_IN})?', r"\((?P<id>\d+)\)#\d+'", LEVEL)

    def raise_by_to(self, seat: SeatDraft, by: str, amount: str) -> None:
        """Before the flop, the total may count the raiser's dead blind. The size of the raise tells."""
        self.raise_to(seat, amount)
        if seat.dead_blind and not self.street:
            *earlier, (_, street, move, to, paid) = self.draft.actions
            bet = max([*(each.blind for each in self.draft.seats), *(action[3] for action in earlier)])
            if to == bet + self.chips[by] + seat.dead_blind:
                self.draft.actions[-1] = seat, street, move, to - seat.dead_blind, paid

    PHRASES = StarsTranscript.PHRASES.extended(
        {
            "raises {amount} to {amount}" + ALL_IN: raise_by_to,
            "posts small blind {amount} out of position" + ALL_IN: Transcript.post_both,
            "posts big blind {amount} out of position" + ALL_IN: Transcript.post_live,
            "denies (?:the )?(?:small |big )?blind": ignore,
        }
    )
    LINES = StarsTranscript.LINES.extended(
        {"(?:Hold-up|Escape) to Pot: total {amount}": Transcript.add_to_pot}
    )

    def read_header(self, line: str) -> None:
        # The euro is the site's only currency, so a sign that could not be decoded is that.
        super().read_header(_ANTE_IN_STAKES.sub("(", line).replace("\ufffd", "€"))

    def read_event(self, draft: EventDraft, text: str) -> None:
        super().read_event(draft, text.replace("\ufffd", "€"))
        # Some headers lack the euro's sign. The table tells which money it is.
        draft.play_money = "(play money)" in self.table_line
        draft.terms = {**draft.terms, "currency": PLAY if draft.play_money else "EUR"}

    def read_summary(self, text: str) -> None:
        super().read_summary(text.replace("| No rake", "| Rake 0"))

    def finish(self) -> None:
        super().finish()
        for name in filter(_INCOGNITO.fullmatch, self.seats):
            self.seats[name].anonymous = True


recognises = Winamax.recognises
read = Winamax.read
