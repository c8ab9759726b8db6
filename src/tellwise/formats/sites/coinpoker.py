"""CoinPoker."""

import re

from tellwise.formats.sites.stars_layout import ALL_IN, StarsTranscript
from tellwise.formats.transcript import Transcript
from tellwise.formats.wagers import reread_raises
from tellwise.game.draft import UNKNOWN, Draft, SeatDraft

_ONE_HAND_NAME = re.compile(r"[0-9a-f]{8}")


class CoinPoker(StarsTranscript):
    SITE = "coinpoker"
    START = re.compile(r"CoinPoker Hand #(\d{1,30}):")
    EVENT = (r"\nTournament '(?P<price>(?P<name>.*))' '(?P<id>\d+)'", *StarsTranscript.EVENT)

    def __init__(self, draft: Draft, *, fractions: bool) -> None:
        super().__init__(draft, fractions=fractions)
        self.came_in: list[SeatDraft] = []

    def read_header(self, line: str) -> None:
        self.draft.tournament = self.table_line.startswith("Tournament")
        if not self.draft.tournament:  # the stakes of 2025 lack the sign, which the table's name has
            self.set_currency(self.table_line)
        super().read_header(line)

    def read_table(self, line: str) -> None:
        super().read_table(line.removeprefix("Tournament ").replace("' '", " "))

    def post_to_come_in(self, seat: SeatDraft, amount: str) -> None:
        self.post_live(seat, amount)
        self.came_in.append(seat)

    def finish(self) -> None:
        super().finish()
        draft = self.draft
        if self.came_in:  # their raise "to" an amount may leave out what they posted
            reread_raises(draft, self.came_in, pot=self.chips[self.total_pot])
        # A splash goes to the winners on top of what they are said to collect.
        splash, collected = draft.house_added, sum(self.collected.values())
        for seat, amount in self.collected.items():
            share = splash * amount // max(1, collected)
            seat.won += share
            splash, collected = splash - share, collected - amount
        # Whoever cashes out of an all-in "collects" the price, with no word of the rest of the pot.
        cards_to_come = draft.actions and draft.actions[-1][1] < self.street
        if cards_to_come and draft.currency and draft.rake != UNKNOWN:
            draft.house_kept = UNKNOWN
        for name in filter(_ONE_HAND_NAME.fullmatch, self.seats):
            self.seats[name].anonymous = True

    PHRASES = StarsTranscript.PHRASES.extended(
        {
            "ALLIN {amount}": Transcript.go_all_in,
            "RETURN {amount}": Transcript.give_back,
            "(?:posts auto big blind|AUTOBB) {amount}" + ALL_IN: post_to_come_in,
        }
    )
    LINES = StarsTranscript.LINES.extended({"SPLASH dropped {amount}": Transcript.add_to_pot})


recognises = CoinPoker.recognises
read = CoinPoker.read
