"""GGPoker and the other rooms of its network, as PokerCraft exports them, and ClubGG."""

import re

from tellwise.formats.events import LEVEL
from tellwise.formats.grammar import ignore
from tellwise.formats.sites.stars_layout import ALL_IN, StarsTranscript
from tellwise.formats.transcript import Transcript


class GGPoker(StarsTranscript):
    SITE = "ggpoker"
    # A word before "Poker" would make it another brand.
    START = re.compile(
        r"Poker Hand #(?<![A-Za-z] Poker Hand #)(?<![A-Za-z]Poker Hand #)"
        r"((?:[A-Z]{0,3}|[a-z]{1,9}_)\d{1,30}):"
    )
    FAST_FOLD = ("#RC",)
    EVENT = (
        r"Tournament #(?P<id>\d+), (?P<price>(?P<name>.*)) (?:Hold'em|Omaha|PLO|Short ?Deck|NLH)",
        r"Tournament #(?P<id>\d+)",
        LEVEL,
    )

    def read_summary(self, text: str) -> None:
        super().read_summary(text)
        draft = self.draft
        if "_" in draft.hand_id:
            draft.site = "clubgg"
        if draft.fees:  # a tax is listed even where it is taken from the account and not from the pot
            taken = self.chips[self.total_pot] - sum(self.collected.values()) - draft.rake
            draft.fees = taken if 0 <= taken < draft.fees else draft.fees

    # Whoever cashes out still collects the pot, and settles the difference on the side.
    PHRASES = StarsTranscript.PHRASES.extended(
        {
            "posts missed blind {amount}" + ALL_IN: Transcript.post_dead,
            r"Pays Cashout Risk \({amount}\)": Transcript.pay,
            r"Receives Cashout \({amount}\)": Transcript.receive,
            r"pays? premium of all-in insurance \({amount}\)": Transcript.pay,
            r"gets? compensation of all-in insurance \({amount}\)": Transcript.receive,
            "Bet & Muck {amount}" + ALL_IN: Transcript.bet,
            "Bet & Muck folds": Transcript.fold,
            "Chooses to EV Cashout|get an all-in insurance .*": ignore,
        }
    )
    LINES = StarsTranscript.LINES.extended({"Cash Drop to Pot ?: total {amount}": Transcript.add_to_pot})


recognises = GGPoker.recognises
read = GGPoker.read
