"""Unibet's own client, in the layout of 2026 and the one before it."""

import re

from tellwise.errors import InputError
from tellwise.formats.amounts import AMOUNT, UNIT
from tellwise.formats.events import BUY_IN, EventDraft
from tellwise.formats.grammar import Grammar, ignore
from tellwise.formats.limits import LONGEST_LINE
from tellwise.formats.sites.stars_layout import ALL_IN, StarsTranscript
from tellwise.formats.skips import UnreadableError
from tellwise.formats.times import find_time
from tellwise.formats.transcript import Transcript
from tellwise.game.draft import UNKNOWN, SeatDraft

_HEADER = re.compile(rf"(.*) - ({AMOUNT})/({AMOUNT}) - (.*) - (?:UTC )?(\d\d?:.*)")
_TABLE = re.compile(r'\nTable "(.*)"(?: (\d\d?)-max)?|: Table (.*?) - ')
_ACCOUNT = re.compile(r"\[Unibet_\w{1,40}\]")
_HERO = re.compile(rf"\nSeat \d\d?: (.{{1,80}}){_ACCOUNT.pattern}")
_TOTAL = re.compile(rf"\nTotal pot {AMOUNT}(?: Rake ({AMOUNT}))?")


class Unibet(Transcript):
    SITE = "unibet"
    START = re.compile(
        r"(?:Unibet Hand #|Game #(?=\d+: Table .{1,200}\s{1,9}\*\*\* Seated players))(\d{1,30})"
    )
    ONCE = "*** Summary ***"
    SEAT = re.compile(rf"\nSeat (\d\d?): (.{{1,80}}) \(({AMOUNT})\)(?: \(sitting out\))? *(?=\n)")
    EVENT = (rf"Tournament #(?P<id>\d+), {BUY_IN}?", rf"Total prize (?P<pool>{AMOUNT})")
    OUTCOMES = StarsTranscript.OUTCOMES

    def read_event(self, draft: EventDraft, text: str) -> None:
        super().read_event(draft, _ACCOUNT.sub("", text))

    def follow(self, text: str) -> None:
        draft = self.draft
        hero = _HERO.search(text)  # the one name that carries its account
        head, seated, rest = _ACCOUNT.sub("", text).partition("*** Seated players ***")
        play, _, summary = rest.partition(self.ONCE)
        if (header := _HEADER.match(head, 0, LONGEST_LINE)) is None:
            raise InputError("The first line lacks the stakes, the game or the time.")
        title, low, high, game, time = header.groups()
        self.set_game(game)
        if not seated or (total := _TOTAL.search(summary)) is None:
            raise UnreadableError("incomplete", "The hand stops before its total pot.")
        draft.time, draft.fast_fold = find_time(time, zone=None), "Banzai" in game
        if table := _TABLE.search(head, 0, 2 * LONGEST_LINE):
            draft.table, draft.table_size = table[1] or table[3] or "", int(table[2] or 0)
        # The stakes have no sign, nor does the earlier layout name a tournament. The stacks tell.
        stack = first[3] if (first := self.SEAT.search(play)) else ""
        draft.tournament = "Tournament #" in title or not re.search(UNIT, stack)
        self.set_stakes(low, high, currency_in=stack)
        draft.won_includes_uncalled = UNKNOWN
        self.read_lines(self.read_seats(play))
        if draft.button is None:
            raise InputError("The button is not named.")
        if total[1]:
            draft.rake = self.chips[total[1]]
        if hero:
            self.dealt = [self.seat(hero[1])]
        elif len(self.dealt) > 1:
            self.dealt = [seat for seat in self.dealt if not seat.shown]

    def take_button(self, seat: SeatDraft) -> None:
        self.draft.button = seat.number

    PHRASES = Grammar(
        {
            "folds": Transcript.fold,
            "checks": Transcript.check,
            "calls {amount}" + ALL_IN: Transcript.call,
            "bets {amount}" + ALL_IN: Transcript.bet,
            "raises .+ to {amount}" + ALL_IN: Transcript.raise_to,
            "posts (?:the )?small blind {amount}" + ALL_IN: Transcript.post_small_blind,
            "posts (?:the )?big blind {amount}" + ALL_IN: Transcript.post_big_blind,
            "posts (?:the )?ante {amount}" + ALL_IN: Transcript.post_ante,
            r"wins (?:(?:main|side) pot(?: #\d+)?, )?{amount}(?: from .*pot.*)?": Transcript.collect,
            "shows {cards}.*": Transcript.show,
            "mucks {cards}.*": Transcript.hold,
            "has the button": take_button,
        }
    )
    LINES = Grammar(
        {
            r"\*\*\* (Flop|Turn|River) \*\*\* *(\[.*\])": Transcript.deal,
            "Dealt to (.+) {cards}": Transcript.deal_to,
            "Uncalled bet returned to (.+): {amount}": lambda self, name, amount: self.give_back_to(
                amount, name
            ),
            r"Dealt in .*|\*\*\* [a-z ]+ \*\*\*|": ignore,
        }
    )


recognises = Unibet.recognises
read = Unibet.read
