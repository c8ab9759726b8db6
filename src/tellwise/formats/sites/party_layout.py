"""The layout that PartyPoker and 888 share: a starred title, a line each for game and table, the play."""

import re

from tellwise.errors import InputError
from tellwise.formats.amounts import AMOUNT
from tellwise.formats.grammar import Grammar, ignore
from tellwise.formats.limits import LONGEST_LINE
from tellwise.formats.skips import UnreadableError
from tellwise.formats.transcript import Transcript

SUM = r" ?[\[(] ?{amount} ?[\])]\.?"
"""An amount in brackets, as it follows a verb."""
STAKES = re.compile(rf"({AMOUNT}) ?/ ?({AMOUNT})")

_HEAD = re.compile(r"(.+)\n+(.+)\n+(.+)")
_BUTTON = re.compile(r"Seat (\d\d?) is the button")
_SPACES = re.compile(r"  +")


class PartyTranscript(Transcript):
    ONCE = "** Dealing down cards **"
    SEAT = re.compile(rf"\n[Ss]eat (\d\d?): (.{{1,80}}?) \( ?({AMOUNT}) ?\)(?: - .*| *)(?=\n)")

    def follow(self, text: str) -> None:
        text = _SPACES.sub(" ", text)  # runs of them come and go between versions
        if (head := _HEAD.match(text, 0, 3 * LONGEST_LINE)) is None:
            raise UnreadableError("incomplete", "The hand stops in its first lines.")
        self.read_header(*map(str.strip, head.groups()))
        play = self.read_seats(text[head.end() :] + "\n")
        if (button := _BUTTON.search(text)) is None:
            raise InputError("The button is not named.")
        self.draft.button = int(button[1])
        self.read_lines(play)
        if not any(seat.won or seat.side_money for seat in self.seats.values()):
            raise UnreadableError("incomplete", "The hand stops before anyone is paid.")

    def read_header(self, title: str, game: str, table: str) -> None:
        raise NotImplementedError

    def deal_hole_cards(self) -> None:
        self.draft.actions.clear()  # a fold before the deal only declines a blind

    PHRASES = Grammar(
        {
            r"folds\.?": Transcript.fold,
            r"checks\.?": Transcript.check,
            "calls" + SUM: Transcript.call,
            "(?:bets|raises)" + SUM: Transcript.bet,
            "posts small blind" + SUM: Transcript.post_small_blind,
            "posts big blind" + SUM: Transcript.post_big_blind,
            "posts ante(?: of)?" + SUM: Transcript.post_ante,
            "(?:posts straddle|straddles)" + SUM: Transcript.post_live,
            "shows {cards}.*": Transcript.show,
            "(?:mucks|doesn't show) {cards}.*": Transcript.hold,
            r"did not show his hand|does not show cards\.": ignore,
        }
    )
    LINES = Grammar(
        {
            r"\*\* Dealing (flop|turn|river) \*\*[ :]*{cards}": Transcript.deal,
            "Dealt to (.+) {cards}.*": Transcript.deal_to,
            r"\*\* Dealing down cards \*\*": deal_hole_cards,
            r"\*\* [a-z ]+ \*\*|": ignore,
        }
    )
